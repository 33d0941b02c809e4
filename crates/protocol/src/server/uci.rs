//! The engine's side of UCI.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use berolina_engine::{Bench, Clock, Limits, SearchInfo, SearchResult};
use berolina_rules::{Color, Cpu, Game, Position, Score};

use super::inspect::{self, MAX_PERFT_DEPTH, SHORT_PERFT_DEPTH};
use super::options::EMPTY;
use super::state::{State, expected_reply, line_of, nodes_a_second};
use super::{Heard, Listen, NAME, Obey, Output, Searches, Signal};
use crate::offer::{Kind, Offer, Value};
use crate::uci::{Command, Go};

/// A search of so many nodes is over in a few milliseconds.
const BRIEF_NODES: u64 = 10_000;

pub(super) enum Order {
    Search(Go, Arc<Signal>),
    Other(Command),
}

#[derive(Default)]
pub(super) struct Reader {
    searches: Searches,
    /// Counts that are finished even if the input ends, as it does at once in a pipeline.
    short_counts: Searches,
}

impl Listen for Reader {
    type Order = Order;

    fn hear(&mut self, line: &str, output: &Output<'_>) -> Heard<Order> {
        match Command::parse(line) {
            Command::Go(go) => {
                let is_short = go.perft.is_some_and(|depth| depth <= SHORT_PERFT_DEPTH);
                let signal = if is_short { self.short_counts.add() } else { self.searches.add() };
                signal.pondering.store(go.ponder, Ordering::SeqCst);
                return Heard::Forward(Order::Search(go, signal));
            }
            Command::Quit => return Heard::Quit,
            Command::Stop => {
                self.searches.stop(false);
                self.short_counts.stop(false);
            }
            Command::PonderHit => self.searches.ponder_hit(),
            Command::IsReady if self.searches.any() => output.say("readyok"),
            command => return Heard::Forward(Order::Other(command)),
        }
        Heard::Done
    }

    fn is_brief(order: &Order) -> bool {
        match order {
            Order::Search(
                Go { nodes: Some(nodes), mate: None, perft: None, infinite, ponder, .. },
                _,
            ) => *nodes <= BRIEF_NODES && !infinite && !ponder,
            Order::Search(..) => false,
            Order::Other(command) => matches!(command, Command::Position { .. }),
        }
    }

    fn hang_up(&mut self) {
        self.searches.stop(false);
    }
}

pub(super) struct Session<'a, 'w> {
    state: State,
    output: &'a Output<'w>,
    /// The arguments of the `position` command that the game stands at, if it was sound.
    described: Option<(Option<String>, String)>,
}

impl Obey<Order> for Session<'_, '_> {
    fn obey(&mut self, order: Order) {
        self.execute(order).unwrap_or_else(|cause| self.complain(&cause));
    }

    fn complain(&mut self, cause: &str) {
        self.output.say(format_args!("info string error: {}", cause.replace('\n', " ")));
    }
}

impl<'a, 'w> Session<'a, 'w> {
    pub(super) fn new(state: State, output: &'a Output<'w>) -> Self {
        Self { state, output, described: None }
    }

    /// Obeys a command that nothing can interrupt, and says whether more may follow.
    pub(super) fn run(&mut self, line: &str) -> Result<bool, String> {
        let order = match Command::parse(line) {
            Command::Quit => return Ok(false),
            Command::Go(go) if go.perft.is_none() && !ends_by_itself(&go) => {
                return Err("go needs a limit here, since no stop can follow".into());
            }
            Command::Go(go) => {
                self.state.prepare()?;
                Order::Search(go, Arc::default())
            }
            command => Order::Other(command),
        };
        self.execute(order).map(|()| true)
    }

    fn execute(&mut self, order: Order) -> Result<(), String> {
        let command = match order {
            Order::Search(Go { perft: Some(depth), complaints, .. }, signal) => {
                return complaints
                    .into_iter()
                    .next()
                    .map_or_else(|| self.perft(depth, &signal), Err);
            }
            Order::Search(go, signal) => {
                self.search(go, signal);
                return Ok(());
            }
            Order::Other(command) => command,
        };
        match command {
            Command::Uci => self.introduce(),
            Command::IsReady => {
                self.prepare();
                self.output.say("readyok");
            }
            Command::NewGame => {
                self.described = None;
                self.state.new_game();
                self.prepare();
            }
            Command::SetOption { name, value } => {
                self.described = None;
                self.state.set_option(&name, &value).map_err(|error| error.to_string())?;
            }
            Command::Position { fen, moves } => self.set_position(fen, moves)?,
            Command::Diagram => {
                let variant = &self.state.options().variant;
                self.output.say(inspect::diagram(variant, self.state.game.position()));
            }
            Command::Eval => {
                self.state.prepare()?;
                self.output
                    .say(inspect::evaluation(self.state.model(), self.state.game.position()));
            }
            Command::Bench => self.bench()?,
            Command::Invalid(cause) => return Err(cause),
            _ => {}
        }
        Ok(())
    }

    fn perft(&self, depth: u32, signal: &Signal) -> Result<(), String> {
        if depth > MAX_PERFT_DEPTH {
            return Err(format!("the depth of perft is limited to {MAX_PERFT_DEPTH}"));
        }
        inspect::divide(self.state.game.position(), depth, &signal.stop, self.output)
            .ok_or_else(|| "perft was stopped before its total".into())
    }

    /// The signature of `berolina bench`, or that of the weights if some were chosen.
    fn bench(&self) -> Result<(), String> {
        let bench = match self.state.options().chosen_model() {
            None => berolina_engine::bench(),
            Some(model) => berolina_engine::bench_model(&model?, Bench::DEPTH, Cpu::detect()),
        };
        self.output.say(inspect::signature(bench));
        Ok(())
    }

    fn introduce(&self) {
        self.output.hold(format_args!("id name {NAME}\nid author the Berolina project"));
        for (offer, value) in self.state.options().list() {
            self.output.hold(describe_option(&offer, &value));
        }
        self.output.say("uciok");
    }

    fn prepare(&mut self) {
        self.state.prepare().unwrap_or_else(|cause| self.complain(&cause));
    }

    /// After a bad FEN the game stays as it was, and after an illegal move it stops just before it.
    fn set_position(&mut self, fen: Option<String>, moves: String) -> Result<(), String> {
        // GUIs repeat the whole game at each move, so play only what is new.
        let known = self.described.take().filter(|(start, _)| *start == fen);
        let added = known.and_then(|(_, played)| moves.strip_prefix(&played));
        let added = added.filter(|added| added.is_empty() || added.starts_with(' '));
        if added.is_none() {
            let text = fen.as_deref().unwrap_or(Position::START_FEN);
            let start = Position::from_fen(&self.state.options().variant, text);
            self.state.game = Game::new(start.map_err(|error| error.to_string())?);
        }
        for text in added.unwrap_or(&moves).split_whitespace() {
            let mv =
                self.state.game.position().parse_move(text).map_err(|error| error.to_string())?;
            self.state.game.play(mv);
        }
        self.described = Some((fen, moves));
        Ok(())
    }

    fn search(&mut self, go: Go, signal: Arc<Signal>) {
        let ready =
            self.state.prepare().map_err(|cause| self.complain(&format!("no move: {cause}")));
        let result = ready.ok().map(|()| self.think(&go, &signal));

        let may_answer = || !go.infinite && !signal.pondering.load(Ordering::SeqCst);
        while !may_answer() && !signal.stop.load(Ordering::SeqCst) {
            self.output.flush();
            thread::sleep(Duration::from_millis(1));
        }
        // From here on, `isready` must wait its turn behind the commands that follow the move.
        drop(signal);
        let reply =
            result.as_ref().and_then(expected_reply).filter(|_| self.state.options().ponder);
        match (result.and_then(|result| result.best_move), reply) {
            (Some(best), Some(reply)) => {
                self.output.say(format_args!("bestmove {best} ponder {reply}"))
            }
            (Some(best), None) => self.output.say(format_args!("bestmove {best}")),
            (None, _) => self.output.say("bestmove 0000"),
        }
    }

    fn think(&mut self, go: &Go, signal: &Signal) -> SearchResult {
        let position = *self.state.game.position();
        let mut limits = if go.infinite { Limits::default() } else { limits(go, position.turn()) };
        for text in &go.search_moves {
            match position.parse_move(text) {
                Ok(mv) => limits.root_moves.push(mv),
                Err(error) => self.complain(&error.to_string()),
            }
        }
        go.complaints.iter().for_each(|complaint| self.complain(complaint));

        let model = self.state.options().show_wdl.then(|| self.state.model().clone());
        let result = self.state.search(limits, signal, self.output, |info| {
            let chances = model.as_ref().map(|model| match info.is_certain_draw {
                true => [0, 1000, 0],
                false => model.wdl(&position, info.score),
            });
            Some(describe_info(info, chances))
        });
        if result.best_move.is_none() {
            let (unit, wdl) =
                if position.loses_if_stuck() { ("mate", "0 0 1000") } else { ("cp", "0 1000 0") };
            let wdl = model.map(|_| format!(" wdl {wdl}")).unwrap_or_default();
            self.output.hold(format_args!("info depth 0 score {unit} 0{wdl}"));
        }
        if let Some(moves) = go.mate.filter(|_| !go.infinite) {
            self.output.hold(describe_keys(&result, moves.min(Limits::MAX_MATE)));
        }
        result
    }
}

fn describe_keys(result: &SearchResult, moves: u32) -> String {
    match &result.keys {
        None => format!("info string not every first move was tried for a mate in {moves}"),
        Some(keys) if keys.is_empty() => format!("info string no mate in {moves}"),
        Some(keys) => {
            keys.iter().fold("info string keys".into(), |line, key| format!("{line} {key}"))
        }
    }
}

fn ends_by_itself(go: &Go) -> bool {
    !go.infinite && !go.ponder && limits(go, Color::White) != Limits::default()
}

fn limits(go: &Go, mover: Color) -> Limits {
    let side = mover.pick(0, 1);
    // With only the opponent's clock given, moving soon is safer than never.
    let remaining = go.time[side].or(go.time[1 - side]);
    let mut limits = Limits::default();
    limits.mate = go.mate;
    (limits.nodes, limits.depth, limits.move_time) = (go.nodes, go.depth, go.move_time);
    limits.clock = remaining.map(|time| Clock::new(time, go.increment[side], go.moves_to_go));
    limits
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

fn describe_info(info: &SearchInfo, chances: Option<[u32; 3]>) -> String {
    let SearchInfo { depth, selective_depth, rank, nodes, hash_full, .. } = info;
    let (unit, score) = match info.score {
        Score::Centipawns(centipawns) => ("cp", centipawns),
        Score::Mate(moves) => ("mate", moves),
    };
    let (speed, time, line) = (nodes_a_second(info), info.elapsed.as_millis(), line_of(info));
    let wdl =
        chances.map(|[win, draw, loss]| format!(" wdl {win} {draw} {loss}")).unwrap_or_default();
    format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {unit} {score}{wdl} \
         nodes {nodes} nps {speed} hashfull {hash_full} time {time} pv {line}"
    )
}
