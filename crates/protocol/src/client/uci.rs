//! The GUI's side of UCI.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use berolina_rules::{Color, Game, Position, Variant};

use super::{
    Answer, Dialect, EngineSettings, Failure, Link, Request, chosen_options, lacks_variant,
    listed_name,
};
use crate::lines::excerpt;
use crate::names;
use crate::offer::{self, Kind, Offer, Value};
use crate::uci::Reply;

const VARIANT_OPTION: &str = "UCI_Variant";

pub(super) struct Uci {
    name: Option<String>,
    usual_start: Position,
    /// The `position` command so far, which grows by a move or two at each turn.
    position: String,
    moves_in_position: usize,
}

impl Uci {
    pub(super) fn greet(
        link: &mut Link,
        settings: &EngineSettings,
        variant: &Variant,
        cancel: &AtomicBool,
    ) -> Result<Uci, Failure> {
        let (name, offers) = introduce(link, cancel)?;
        for (name, value) in chosen_options(settings, &offers)? {
            link.process.send(&set_option(name, &value));
        }
        let choice = match choose_variant(variant, &offers) {
            Some(choice) => choice,
            // An option, such as the path of a file of variants, may have lengthened the list.
            None => choose_variant(variant, &introduce(link, cancel)?.1)
                .ok_or_else(|| lacks_variant(variant))?,
        };
        link.exchange(&(choice + "isready\n"), "readyok", cancel, |line| {
            Ok(without_error(line)? == Reply::ReadyOk)
        })?;
        let usual_start = variant.start();
        Ok(Uci { name, usual_start, position: String::new(), moves_in_position: 0 })
    }
}

/// Asks for the engine's name and options.
fn introduce(
    link: &mut Link,
    cancel: &AtomicBool,
) -> Result<(Option<String>, Vec<Offer>), Failure> {
    let (mut name, mut offers) = (None, Vec::new());
    link.exchange("uci\n", "uciok", cancel, |line| {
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

/// The lines that select the variant, if the engine has it.
fn choose_variant(variant: &Variant, offers: &[Offer]) -> Option<String> {
    match offer::find(offers, VARIANT_OPTION) {
        Ok(Offer { kind: Kind::Combo(names), name }) => {
            Some(set_option(name, &Value::Text(listed_name(variant, names)?.into())))
        }
        _ => names::is_orthodox(variant).then(String::new),
    }
}

fn set_option(name: &str, value: &Value) -> String {
    match value {
        Value::Number(number) => format!("setoption name {name} value {number}\n"),
        Value::Flag(flag) => format!("setoption name {name} value {flag}\n"),
        Value::Text(text) => format!("setoption name {name} value {text}\n"),
        Value::Press => format!("setoption name {name}\n"),
    }
}

fn go(request: &Request, mover: Color) -> String {
    let mut line = String::from("go");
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
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn is_reusable(&self) -> bool {
        true
    }

    fn new_game(
        &mut self,
        link: &mut Link,
        opening: &Game,
        _limits: &Request,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.position = match opening.start() {
            start if *start == self.usual_start => "position startpos".into(),
            start => format!("position fen {}", start.fen()),
        };
        self.moves_in_position = 0;
        link.exchange("ucinewgame\nisready\n", "readyok", cancel, |line| {
            Ok(Reply::parse(line) == Reply::ReadyOk)
        })
    }

    fn think(
        &mut self,
        link: &mut Link,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<Answer, Failure> {
        for (index, mv) in game.moves().iter().enumerate().skip(self.moves_in_position) {
            let _ = write!(self.position, "{} {mv}", if index == 0 { " moves" } else { "" });
        }
        self.moves_in_position = game.moves().len();
        let lines = format!("{}\n{}\n", self.position, go(request, game.position().turn()));
        let mut thought = link.ask(&lines, request);
        loop {
            match Reply::parse(&link.hear(&mut thought, cancel)?) {
                Reply::BestMove(text) => return thought.conclude(game, text),
                Reply::Info(info) => {
                    thought.nodes = info.nodes.unwrap_or(thought.nodes);
                    if info.score.is_some() {
                        (thought.score, thought.depth) = (info.score, info.depth.or(thought.depth));
                    }
                }
                _ => {}
            }
        }
    }
}
