//! The GUI's side of the XBoard protocol.
//!
//! As under a GUI, the engine is told to `go` once, and then answers each move that it is sent.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_rules::{Change, Color, Game, GameResult, Move, Position, Variant};

use super::connection::Search;
use super::features::Features;
use super::selection::{Selection, lacks_variant};
use super::thinking::Thinking;
use super::{
    BestMove, Connection, Dialect, EngineSettings, Failure, Handshake, Request, chosen_options,
};
use crate::lines::excerpt;
use crate::names;
use crate::offer::Value;
use crate::xboard::{Reply, move_text};

/// How long after claiming a draw an engine has to send the move that brings it about.
const CLAIM_GRACE: Duration = Duration::from_millis(250);
/// The protocol has no search without a time limit, so a search by depth gets a day.
const NO_TIME_LIMIT: Duration = Duration::from_secs(86_400);
/// How long an engine without `ping` has to object to its settings.
const TIME_TO_OBJECT: Duration = Duration::from_millis(100);

struct Xboard {
    features: Features,
    selection: Selection,
    /// The lines that begin each game.
    new_game: String,
    usual_start: Position,
    /// The position on the engine's board, and how many of the game's moves lead to it.
    known: (Position, usize),
    /// The side that the engine plays: none in force mode.
    side: Option<Color>,
    /// Whether its last move answered `go`, and so may be missing from its own board.
    unconfirmed: bool,
    /// The lines that set this game's limits.
    limits: String,
    ponders: bool,
    /// The reply that the engine expects to its last move.
    expected: Option<Move>,
    pings: u64,
}

pub(super) fn handshake(
    connection: &mut Connection,
    settings: &EngineSettings,
    variant: &Variant,
    cancel: &AtomicBool,
) -> Result<Handshake, Failure> {
    connection.process.send("xboard\n");
    let mut features = Features::ask(connection, cancel)?;
    for (name, value) in chosen_options(settings, &features.offers)? {
        connection.process.send(&features.set_option(name, &value));
    }
    let select = |features: &Features| match &features.variants {
        Some(listed) => Selection::find(variant, listed, &features.offers, settings),
        None if settings.assume_variant => Ok(None),
        None => Selection::find(variant, &[names::for_xboard(variant)], &[], settings),
    };
    if !settings.assume_variant
        && !select(&features).is_ok_and(|it| it.is_some_and(|it| !it.is_taught()))
    {
        // An option, such as the path of a file of variants, may have lengthened the list.
        features.variants = Features::ask(connection, cancel)?.variants;
    }
    let selection = select(&features)?.or(settings.assume_variant.then(Selection::default));
    let selection = selection.ok_or_else(|| lacks_variant(variant))?;
    for (name, value) in &selection.options {
        connection.process.send(&features.set_option(name, value));
    }
    let name = selection.name.as_ref().filter(|name| names::compact(name) != "chess");
    let choice = name.map(|name| format!("variant {name}\n")).unwrap_or_default();
    let pondering = if settings.ponder { "hard" } else { "easy" };
    let usual_start = variant.start();
    let (name, offers) = (features.name.take(), std::mem::take(&mut features.offers));
    let xboard = Xboard {
        features,
        selection,
        new_game: format!("new\n{choice}force\n{pondering}\npost\n"),
        usual_start,
        known: (usual_start, 0),
        side: None,
        unconfirmed: false,
        limits: String::new(),
        ponders: settings.ponder,
        expected: None,
        pings: 0,
    };
    Ok((Box::new(xboard), name, offers))
}

impl Xboard {
    /// Starts a game on the engine's board and plays it as far as `game` goes, in force mode.
    fn set_up(
        &mut self,
        connection: &mut Connection,
        game: &Game,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        let start = *game.start();
        let mut lines = self.new_game.clone();
        if start != self.usual_start || start.rules().has(Change::Chess960) {
            if !self.features.setboard {
                let cause = "cannot set up a position, as it lacks setboard; use a book of moves";
                return Err(Failure::Unsupported(cause.into()));
            }
            let _ = writeln!(lines, "setboard {}", self.selection.fen(&start));
        }
        (self.known, self.side) = ((start, 0), None);
        lines += &self.limits;
        lines += &self.unseen_moves(game);
        self.configure(connection, &lines, cancel)
    }

    /// Sends commands that need no answer, and waits for any objection to them.
    fn configure(
        &mut self,
        connection: &mut Connection,
        lines: &str,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.pings += 1;
        let number = self.pings.to_string();
        let is_pong = |line: &str| match Reply::parse(line) {
            Reply::Error(_) => Err(unsupported(line)),
            reply => check(&reply, line).map(|()| reply == Reply::Pong(&number)),
        };
        if self.features.ping {
            return connection.exchange(
                &format!("{lines}ping {number}\n"),
                "pong",
                cancel,
                is_pong,
            );
        }
        connection.process.send(lines);
        connection.listen(TIME_TO_OBJECT, cancel, is_pong).map(drop)
    }

    fn ask_for_move(
        &mut self,
        connection: &mut Connection,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<BestMove, Failure> {
        let turn = game.position().turn();
        let answers_unasked = self.side == Some(turn) && game.moves().len() == self.known.1 + 1;
        self.unconfirmed = !answers_unasked;
        let pondered_in = (self.ponders && answers_unasked).then_some(self.known.0);
        let thinking = Thinking::new(game, pondered_in, self.expected.take());
        let (moves, clocks) = (self.unseen_moves(game), self.clocks(request));
        let lines = match self.side.replace(turn) {
            _ if answers_unasked => clocks + &moves,
            Some(_) => format!("force\n{moves}{clocks}go\n"),
            None => format!("{moves}{clocks}go\n"),
        };
        let search = connection.start_search(&lines, request);
        let mut claimed_draw = false;
        match await_move(connection, search, game, thinking, &mut claimed_draw, cancel) {
            Ok((answer, expected)) if !claimed_draw || draws(game, &answer) => {
                self.expected = expected;
                self.known = (self.known.0.play(answer.best), self.known.1 + 1);
                Ok(answer)
            }
            Ok(_) | Err(Failure::Late(_)) if claimed_draw => {
                Err(Failure::Claimed(GameResult::Draw))
            }
            outcome => outcome.map(|(answer, _)| answer),
        }
    }

    /// The lines that pass on the moves which the engine has not seen.
    fn unseen_moves(&mut self, game: &Game) -> String {
        let prefix = if self.features.usermove { "usermove " } else { "" };
        let (position, seen) = &mut self.known;
        let mut lines = String::new();
        for &mv in game.moves().iter().skip(*seen) {
            let text = match self.features.san {
                true => position.san(mv),
                // Fairy-Stockfish castles as in UCI.
                false if self.selection.is_taught() => mv.to_string(),
                false => move_text(mv),
            };
            let _ = writeln!(lines, "{prefix}{text}");
            *position = position.play(mv);
        }
        *seen = game.moves().len();
        lines
    }

    fn limits(&self, limits: &Request) -> Result<String, Failure> {
        let unsupported = |cause: &str| Err(Failure::Unsupported(cause.into()));
        let mut lines = match (limits.clock, limits.move_time, limits.nodes) {
            (Some(clock), None, None) => {
                level(clock.moves_to_go.unwrap_or(0), clock.remaining, clock.increment)
            }
            // Many engines read `st` as a whole number, and `st 0` as no limit.
            (None, Some(time), None) if time.subsec_nanos() > 0 => level(1, time, Duration::ZERO),
            (None, time, None) => format!("st {}\n", time.unwrap_or(NO_TIME_LIMIT).as_secs()),
            (None, None, Some(_)) if !self.features.nps => {
                return unsupported("cannot be limited by nodes: it lacks the feature nps");
            }
            (None, None, Some(nodes)) => format!("st 1\nnps {nodes}\n"),
            _ => {
                return unsupported(
                    "speaks XBoard, which takes only one of a clock, a move time and nodes",
                );
            }
        };
        if let Some(depth) = limits.depth {
            let _ = writeln!(lines, "sd {depth}");
        }
        Ok(lines)
    }

    fn clocks(&self, request: &Request) -> String {
        let own = match (request.clock, request.nodes) {
            (Some(clock), _) => clock.remaining,
            (None, Some(_)) => Duration::from_secs(1),
            (None, None) => request.move_time.unwrap_or(NO_TIME_LIMIT),
        };
        let other = request.opponent_clock.map_or(own, |clock| clock.remaining);
        let [own, other] = [own, other].map(|time| (time.as_millis() / 10).max(1));
        if self.features.time { format!("time {own}\notim {other}\n") } else { String::new() }
    }
}

fn level(moves: u32, base: Duration, increment: Duration) -> String {
    // Few engines read a fraction of the base, and `time` gives the true figure before each move.
    let base = base.as_millis().div_ceil(1000);
    format!("level {moves} {}:{:02} {}\n", base / 60, base % 60, increment.as_secs_f64())
}

fn unsupported(line: &str) -> Failure {
    Failure::Unsupported(format!("reports: {}", excerpt(line)))
}

/// Fails if the engine has refused a move, or a command without which it would play under other
/// conditions than the ones reported.
fn check(reply: &Reply<'_>, line: &str) -> Result<(), Failure> {
    match reply {
        Reply::Refusal(
            "variant" | "setboard" | "option" | "memory" | "cores" | "hard" | "level" | "st" | "sd"
            | "nps",
        ) => Err(unsupported(line)),
        Reply::IllegalMove => Err(Failure::RefusedMove(excerpt(line))),
        _ => Ok(()),
    }
}

/// Whether a failure is what would follow if the engine had not made its own last move on its board.
fn suggests_a_lost_move(failure: &Failure, game: &Game) -> bool {
    match failure {
        Failure::RefusedMove(_) => true,
        Failure::IllegalMove(text) => {
            let mut before = game.clone();
            before.undo().is_some() && before.position().parse_move(text).is_ok()
        }
        _ => false,
    }
}

/// Reads a search to its move and the expected reply. A draw claim waits in `claimed_draw` for the
/// move that may justify it.
fn await_move(
    connection: &mut Connection,
    mut search: Search,
    game: &Game,
    mut thinking: Thinking,
    claimed_draw: &mut bool,
    cancel: &AtomicBool,
) -> Result<(BestMove, Option<Move>), Failure> {
    loop {
        let line = connection.next_line(&mut search, cancel)?;
        match Reply::parse(&line) {
            Reply::Move(text) => {
                let expected = thinking.conclude(text, &mut search);
                return Ok((search.best_move(game, text)?, expected));
            }
            Reply::Other => {
                line.strip_prefix("Hint:").into_iter().for_each(|it| thinking.hint(it.trim()))
            }
            Reply::Thinking { depth, score, centiseconds, nodes, pv } => {
                let figures =
                    (depth, score, Duration::from_millis(centiseconds.saturating_mul(10)), nodes);
                thinking.add(figures, pv, &mut search, &mut connection.variations);
            }
            Reply::Claim(GameResult::Draw) => {
                *claimed_draw = true;
                search.cut_short(CLAIM_GRACE);
            }
            Reply::Claim(result) => return Err(Failure::Claimed(result)),
            Reply::Resign => return Err(Failure::Resigned),
            Reply::ClaimWin => {
                return Err(Failure::Claimed(GameResult::win_for(game.position().turn())));
            }
            reply => check(&reply, &line)?,
        }
    }
}

fn draws(game: &Game, answer: &BestMove) -> bool {
    let mut game = game.clone();
    game.play(answer.best);
    game.outcome().is_some_and(|outcome| outcome.result() == GameResult::Draw)
}

impl Dialect for Xboard {
    /// Without `ping` there is no telling where one game's output ends. And Fairy-Stockfish can
    /// crash in the next game if it has lost the last move of this one.
    fn is_reusable(&self) -> bool {
        self.features.reuse && self.features.ping && !self.unconfirmed
    }

    fn set_option(
        &mut self,
        connection: &mut Connection,
        name: &str,
        value: &Value,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.configure(connection, &self.features.set_option(name, value), cancel)
    }

    fn new_game(
        &mut self,
        connection: &mut Connection,
        opening: &Game,
        limits: &Request,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.limits = self.limits(limits)?;
        self.set_up(connection, opening, cancel)
    }

    fn go(
        &mut self,
        connection: &mut Connection,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<BestMove, Failure> {
        let has_moved = self.side.is_some();
        match self.ask_for_move(connection, game, request, cancel) {
            // Fairy-Stockfish does not make its own move if the search ends before it has finished
            // obeying `go`. An engine is blamed only if it does no better with the game afresh.
            Err(failure)
                if has_moved && self.features.ping && suggests_a_lost_move(&failure, game) =>
            {
                // It may be searching the wrong position, and can crash if that is cut off.
                connection.process.send("?\nforce\n");
                self.set_up(connection, game, cancel)?;
                self.ask_for_move(connection, game, request, cancel)
            }
            outcome => outcome,
        }
    }

    fn end_game(&mut self, connection: &mut Connection, result: &str) {
        self.side = None;
        connection.process.send(&format!("force\nresult {result} {{game over}}\n"));
    }
}
