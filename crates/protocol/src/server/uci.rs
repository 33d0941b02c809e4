//! The engine's side of UCI.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use berolina_engine::{Clock, SearchInfo};
use berolina_rules::{Color, Game, Position, Score};

use super::brain::{Brain, line_of, nodes_a_second};
use super::options::EMPTY;
use super::{Heard, Listen, NAME, Obey, Output, Searches, Signal};
use crate::Request;
use crate::offer::{Kind, Offer, Value};
use crate::uci::{Command, Go};

pub(super) enum Order {
    Search(Go, Arc<Signal>),
    Other(Command),
}

#[derive(Default)]
pub(super) struct Reader {
    searches: Searches,
}

impl Listen for Reader {
    type Order = Order;

    fn hear(&mut self, line: &str, output: &Output<'_>) -> Heard<Order> {
        match Command::parse(line) {
            Command::Go(go) => return Heard::Forward(Order::Search(go, self.searches.add())),
            Command::Quit => return Heard::Quit,
            Command::Stop => self.searches.stop(false),
            Command::IsReady if self.searches.any() => output.say("readyok"),
            command => return Heard::Forward(Order::Other(command)),
        }
        Heard::Done
    }

    fn hang_up(&mut self) {
        self.searches.stop(false);
    }
}

pub(super) struct Session<'a, 'w> {
    brain: Brain,
    output: &'a Output<'w>,
    /// The arguments of the `position` command that the game stands at, if it was sound.
    described: Option<(Option<String>, String)>,
}

impl Obey<Order> for Session<'_, '_> {
    fn obey(&mut self, order: Order) {
        let outcome = match order {
            Order::Search(go, signal) => return self.search(go, signal),
            Order::Other(Command::Uci) => return self.introduce(),
            Order::Other(Command::IsReady) => {
                self.prepare();
                return self.output.say("readyok");
            }
            Order::Other(Command::NewGame) => {
                self.described = None;
                self.brain.new_game();
                return self.prepare();
            }
            Order::Other(Command::SetOption { name, value }) => {
                self.described = None;
                self.brain.set_option(&name, &value).map_err(|error| error.to_string())
            }
            Order::Other(Command::Position { fen, moves }) => self.set_position(fen, moves),
            Order::Other(Command::Invalid(cause)) => Err(cause),
            Order::Other(_) => Ok(()),
        };
        outcome.unwrap_or_else(|cause| self.complain(&cause));
    }

    fn complain(&mut self, cause: &str) {
        self.output.say(format_args!("info string error: {}", cause.replace('\n', " ")));
    }
}

impl<'a, 'w> Session<'a, 'w> {
    pub(super) fn new(brain: Brain, output: &'a Output<'w>) -> Self {
        Self { brain, output, described: None }
    }

    fn introduce(&self) {
        self.output.hold(format_args!("id name {NAME}\nid author the Berolina project"));
        for (offer, value) in self.brain.options().list() {
            self.output.hold(describe_option(&offer, &value));
        }
        self.output.say("uciok");
    }

    fn prepare(&mut self) {
        if let Some(complaint) = self.brain.prepare() {
            self.complain(&complaint);
        }
    }

    /// After a bad FEN the game stays as it was, and after an illegal move it stops just before it.
    fn set_position(&mut self, fen: Option<String>, moves: String) -> Result<(), String> {
        // GUIs repeat the whole game at each move, so play only what is new.
        let known = self.described.take().filter(|(start, _)| *start == fen);
        let added = known.and_then(|(_, played)| moves.strip_prefix(&played));
        let added = added.filter(|added| added.is_empty() || added.starts_with(' '));
        if added.is_none() {
            let text = fen.as_deref().unwrap_or(Position::START_FEN);
            let start = Position::from_fen(&self.brain.options().variant, text);
            self.brain.game = Game::new(start.map_err(|error| error.to_string())?);
        }
        for text in added.unwrap_or(&moves).split_whitespace() {
            let mv =
                self.brain.game.position().parse_move(text).map_err(|error| error.to_string())?;
            self.brain.game.play(mv);
        }
        self.described = Some((fen, moves));
        Ok(())
    }

    fn search(&mut self, go: Go, signal: Arc<Signal>) {
        self.prepare();
        let position = *self.brain.game.position();
        let mut root_moves = Vec::new();
        for text in &go.search_moves {
            match position.parse_move(text) {
                Ok(mv) => root_moves.push(mv),
                Err(error) => self.complain(&error.to_string()),
            }
        }
        go.complaints.iter().for_each(|complaint| self.complain(complaint));

        let output = self.output;
        let request = if go.infinite { Request::default() } else { request(&go, position.turn()) };
        let best = self.brain.search(&request, &root_moves, &signal.stop, output, |info| {
            if let (Score::Mate(found @ 1..), Some(wanted)) = (info.score, go.mate)
                && found.unsigned_abs() <= wanted
            {
                signal.stop.store(true, Ordering::SeqCst);
            }
            Some(describe_info(info))
        });
        if best.is_none() {
            output.say(if position.in_check() {
                "info depth 0 score mate 0"
            } else {
                "info depth 0 score cp 0"
            });
        } else if go.infinite {
            output.flush();
        }
        while go.infinite && best.is_some() && !signal.stop.load(Ordering::SeqCst) {
            thread::sleep(Duration::from_millis(1));
        }
        // From here on, `isready` must wait its turn behind the commands that follow the move.
        drop(signal);
        output.say(format_args!(
            "bestmove {}",
            best.map_or_else(|| "0000".into(), |mv| mv.to_string())
        ));
    }
}

fn request(go: &Go, mover: Color) -> Request {
    let side = mover.pick(0, 1);
    // With only the opponent's clock given, moving soon is safer than never.
    let remaining = go.time[side].or(go.time[1 - side]);
    let clock =
        remaining.map(|remaining| Clock::new(remaining, go.increment[side], go.moves_to_go));
    Request {
        nodes: go.nodes,
        depth: go.depth,
        move_time: go.move_time,
        clock,
        ..Request::default()
    }
}

fn describe_option(Offer { name, kind, .. }: &Offer, value: &Value) -> String {
    let default = match value {
        Value::Number(number) => number.to_string(),
        Value::Flag(flag) => flag.to_string(),
        Value::Text(text) if !text.is_empty() => text.clone(),
        _ => EMPTY.into(),
    };
    let details = match kind {
        Kind::Spin { min, max } => format!("spin default {default} min {min} max {max}"),
        Kind::Combo(choices) => format!("combo default {default} var {}", choices.join(" var ")),
        Kind::Check => format!("check default {default}"),
        Kind::Text => format!("string default {default}"),
        Kind::Button => "button".into(),
    };
    format!("option name {name} type {details}")
}

fn describe_info(info: &SearchInfo) -> String {
    let SearchInfo { depth, selective_depth, rank, nodes, hash_full, .. } = info;
    let (unit, score) = match info.score {
        Score::Centipawns(centipawns) => ("cp", centipawns),
        Score::Mate(moves) => ("mate", moves),
    };
    let (speed, time, line) = (nodes_a_second(info), info.elapsed.as_millis(), line_of(info));
    format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {unit} {score} \
         nodes {nodes} nps {speed} hashfull {hash_full} time {time} pv {line}"
    )
}
