//! The GUI's side of UCI.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use berolina_rules::{Color, Game, Move, Position, Variant};

use super::selection::{Selection, lacks_variant};
use super::{
    BestMove, Connection, Dialect, EngineSettings, Failure, Handshake, Request, chosen_options,
};
use crate::lines::excerpt;
use crate::offer::{self, Kind, Offer, Value};
use crate::uci::Reply;

const VARIANT_OPTION: &str = "UCI_Variant";
const PONDER_OPTION: &str = "Ponder";

struct Uci {
    selection: Selection,
    usual_start: Position,
    /// The `position` command so far, which grows by a move or two at each turn.
    position: String,
    moves_in_position: usize,
    may_ponder: bool,
    /// The answer that the engine expects to its last move, if it may ponder.
    expected: Option<Move>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Idle,
    /// Searching as if this move had been played.
    Pondering(Move),
    /// Told to stop pondering, and still owing a `bestmove` for that.
    Stopping,
}

pub(super) fn handshake(
    connection: &mut Connection,
    settings: &EngineSettings,
    variant: &Variant,
    cancel: &AtomicBool,
) -> Result<Handshake, Failure> {
    let (name, offers) = identify(connection, cancel)?;
    for (name, value) in chosen_options(settings, &offers)? {
        connection.process.send(&set_option(name, &value));
    }
    if settings.ponder {
        let cause = "cannot ponder: it has no option Ponder";
        let offer = offer::find(&offers, PONDER_OPTION);
        let offer = offer.map_err(|_| Failure::Unsupported(cause.into()))?;
        connection.process.send(&set_option(&offer.name, &Value::Flag(true)));
    }
    let selection = match select(variant, &offers, settings) {
        Ok(selection) if !selection.is_taught() => selection,
        // An option, such as the path of a file of variants, may have lengthened the list.
        _ => select(variant, &identify(connection, cancel)?.1, settings)?,
    };
    let mut lines: String =
        selection.options.iter().map(|(name, it)| set_option(name, it)).collect();
    if let (Some(name), Ok(offer)) = (&selection.name, offer::find(&offers, VARIANT_OPTION)) {
        lines += &set_option(&offer.name, &Value::Text(name.clone()));
    }
    configure(connection, &lines, cancel)?;
    let uci = Uci {
        selection,
        usual_start: variant.start(),
        position: String::new(),
        moves_in_position: 0,
        may_ponder: settings.ponder,
        expected: None,
        state: State::Idle,
    };
    Ok((Box::new(uci), name, offers))
}

impl Uci {
    /// Brings the `position` command up to date.
    fn follow(&mut self, game: &Game) {
        for (index, mv) in game.moves().iter().enumerate().skip(self.moves_in_position) {
            let _ = write!(self.position, "{} {mv}", if index == 0 { " moves" } else { "" });
        }
        self.moves_in_position = game.moves().len();
    }

    fn stop_pondering(&mut self, connection: &mut Connection) {
        if let State::Pondering(_) = self.state {
            connection.process.send("stop\n");
            self.state = State::Stopping;
        }
    }

    /// Ends any pondering, and reads past the move that it yields.
    fn make_idle(
        &mut self,
        connection: &mut Connection,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.stop_pondering(connection);
        if std::mem::replace(&mut self.state, State::Idle) == State::Idle {
            return Ok(());
        }
        connection.exchange("", "bestmove after stop", cancel, |line| {
            Ok(matches!(Reply::parse(line), Reply::BestMove { .. }))
        })
    }
}

/// Sends options, and waits until the engine has taken them.
fn configure(connection: &mut Connection, lines: &str, cancel: &AtomicBool) -> Result<(), Failure> {
    connection.exchange(&format!("{lines}isready\n"), "readyok", cancel, |line| {
        Ok(without_error(line)? == Reply::ReadyOk)
    })
}

/// Asks for the engine's name and options.
fn identify(
    connection: &mut Connection,
    cancel: &AtomicBool,
) -> Result<(Option<String>, Vec<Offer>), Failure> {
    let (mut name, mut offers) = (None, Vec::new());
    connection.exchange("uci\n", "uciok", cancel, |line| {
        match without_error(line)? {
            Reply::Name(text) => name = Some(excerpt(text)),
            Reply::Option(offer) => offer::add(&mut offers, offer),
            reply => return Ok(reply == Reply::UciOk),
        }
        Ok(false)
    })?;
    Ok((name, offers))
}

/// An engine that could not load a file would play as something else than was meant.
fn without_error(line: &str) -> Result<Reply<'_>, Failure> {
    match Reply::parse(line) {
        Reply::Error(cause) => Err(Failure::Unsupported(format!("reports: {}", excerpt(cause)))),
        reply => Ok(reply),
    }
}

fn select(
    variant: &Variant,
    offers: &[Offer],
    settings: &EngineSettings,
) -> Result<Selection, Failure> {
    let listed = match offer::find(offers, VARIANT_OPTION) {
        Ok(Offer { kind: Kind::Combo(names), .. }) => names,
        _ => &vec!["chess".to_owned()],
    };
    let found = Selection::find(variant, listed, offers, settings)?;
    found.or(settings.assume_variant.then(Selection::default)).ok_or_else(|| lacks_variant(variant))
}

fn set_option(name: &str, value: &Value) -> String {
    match value {
        Value::Number(number) => format!("setoption name {name} value {number}\n"),
        Value::Flag(flag) => format!("setoption name {name} value {flag}\n"),
        Value::Text(text) => format!("setoption name {name} value {text}\n"),
        Value::Press => format!("setoption name {name}\n"),
    }
}

/// The arguments of `go`, each after a space.
fn limits(request: &Request, mover: Color) -> String {
    let mut line = String::new();
    let mut add = |name: &str, value: Option<u128>| {
        if let Some(value) = value {
            let _ = write!(line, " {name} {value}");
        }
    };
    if let Some(own) = request.clock {
        // Engines expect both clocks, even where the opponent plays without one.
        let other = request.opponent_clock.unwrap_or(own);
        let (white, black) = if mover == Color::White { (own, other) } else { (other, own) };
        // To many engines a time of zero means no limit.
        add("wtime", Some(white.remaining.as_millis().max(1)));
        add("btime", Some(black.remaining.as_millis().max(1)));
        add("winc", Some(white.increment.as_millis()).filter(|&millis| millis > 0));
        add("binc", Some(black.increment.as_millis()).filter(|&millis| millis > 0));
        add("movestogo", own.moves_to_go.map(Into::into));
    }
    add("movetime", request.move_time.map(|time| time.as_millis().max(1)));
    add("depth", request.depth.map(Into::into));
    add("nodes", request.nodes.map(Into::into));
    line
}

impl Dialect for Uci {
    fn set_option(
        &mut self,
        connection: &mut Connection,
        name: &str,
        value: &Value,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.make_idle(connection, cancel)?;
        configure(connection, &set_option(name, value), cancel)
    }

    fn new_game(
        &mut self,
        connection: &mut Connection,
        opening: &Game,
        _limits: &Request,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.make_idle(connection, cancel)?;
        self.expected = None;
        self.position = match opening.start() {
            start if *start == self.usual_start => "position startpos".into(),
            start => format!("position fen {}", self.selection.fen(start)),
        };
        self.moves_in_position = 0;
        connection.exchange("ucinewgame\nisready\n", "readyok", cancel, |line| {
            Ok(Reply::parse(line) == Reply::ReadyOk)
        })
    }

    fn go(
        &mut self,
        connection: &mut Connection,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<BestMove, Failure> {
        let unseen = game.moves().get(self.moves_in_position..);
        let hit = matches!(self.state, State::Pondering(guess) if unseen == Some(&[guess]));
        self.follow(game);
        let lines = if hit {
            self.state = State::Idle;
            "ponderhit\n".into()
        } else {
            self.make_idle(connection, cancel)?;
            format!("{}\ngo{}\n", self.position, limits(request, game.position().turn()))
        };
        let mut search = connection.start_search(&lines, request);
        loop {
            match Reply::parse(&connection.next_line(&mut search, cancel)?) {
                Reply::BestMove { best, ponder } => {
                    let answer = search.best_move(game, best)?;
                    self.expected = ponder
                        .filter(|_| self.may_ponder)
                        .and_then(|text| game.position().play(answer.best).parse_move(text).ok());
                    return Ok(answer);
                }
                Reply::Info(info) if hit || !search.is_in_backlog() => {
                    search.nodes = info.nodes.unwrap_or(search.nodes);
                    let Some(score) = info.score else { continue };
                    connection.variations.add_multipv(info.multipv, score, info.depth, info.pv);
                    if info.multipv == 1 {
                        (search.score, search.depth) = (info.score, info.depth.or(search.depth));
                    }
                }
                _ => {}
            }
        }
    }

    fn ponder(&mut self, connection: &mut Connection, game: &Game, request: &Request) {
        let Some(guess) = self.expected.take().filter(|&mv| game.position().is_legal(mv)) else {
            return;
        };
        let mut guessed = game.clone();
        guessed.play(guess);
        // With nothing to search, many engines would answer before they are asked.
        if guessed.outcome().is_none() {
            self.follow(game);
            let limits = limits(request, guessed.position().turn());
            connection.process.send(&format!("{} {guess}\ngo ponder{limits}\n", self.position));
            self.state = State::Pondering(guess);
        }
    }

    fn end_game(&mut self, connection: &mut Connection, _result: &str) {
        self.stop_pondering(connection);
    }
}
