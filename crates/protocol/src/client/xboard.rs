//! The GUI's side of the XBoard protocol.
//!
//! The engine is kept in force mode between its turns, so it thinks only when told to `go`.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_rules::{Game, GameResult, Position, Score, Variant};

use super::features::Features;
use super::link::Thought;
use super::{
    Answer, Dialect, EngineSettings, Failure, Link, Request, chosen_options, lacks_variant,
    listed_name,
};
use crate::lines::excerpt;
use crate::names;
use crate::xboard::Reply;

/// How long after claiming a draw an engine has to send the move that brings it about.
const CLAIM_GRACE: Duration = Duration::from_millis(250);
/// The protocol has no search without a time limit, so a search by depth gets a day.
const NO_TIME_LIMIT: Duration = Duration::from_secs(86_400);

pub(super) struct Xboard {
    features: Features,
    /// The lines that begin each game.
    new_game: String,
    usual_start: Position,
    /// The position on the engine's board, and how many of the game's moves lead to it.
    known: (Position, usize),
    pings: u64,
}

impl Xboard {
    pub(super) fn greet(
        link: &mut Link,
        settings: &EngineSettings,
        variant: &Variant,
        cancel: &AtomicBool,
    ) -> Result<Xboard, Failure> {
        link.process.send("xboard\n");
        let mut features = Features::ask(link, cancel)?;
        for (name, value) in chosen_options(settings, &features.offers)? {
            link.process.send(&features.set_option(name, &value));
        }
        let own_name = |features: &Features| match &features.variants {
            Some(listed) => listed_name(variant, listed).map(str::to_owned),
            None => Some(names::for_xboard(variant)),
        };
        if own_name(&features).is_none() {
            // An option, such as the path of a file of variants, may have lengthened the list.
            features.variants = Features::ask(link, cancel)?.variants;
        }
        let name = own_name(&features).ok_or_else(|| lacks_variant(variant))?;
        let choice =
            if names::is_orthodox(variant) { String::new() } else { format!("variant {name}\n") };
        let new_game = format!("new\n{choice}force\neasy\npost\n");
        let usual_start = variant.start();
        Ok(Xboard { features, new_game, usual_start, known: (usual_start, 0), pings: 0 })
    }

    /// The lines that pass on the moves which the engine has not seen.
    fn unseen_moves(&mut self, game: &Game) -> String {
        let prefix = if self.features.usermove { "usermove " } else { "" };
        let (position, seen) = &mut self.known;
        let mut lines = String::new();
        for &mv in game.moves().iter().skip(*seen) {
            let text =
                if self.features.san { position.san(mv).to_string() } else { mv.to_string() };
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

/// Reads a search to its end. A draw claim waits in `claimed_draw` for the move that may justify it.
fn await_move(
    link: &mut Link,
    mut thought: Thought,
    game: &Game,
    claimed_draw: &mut bool,
    cancel: &AtomicBool,
) -> Result<Answer, Failure> {
    loop {
        let line = link.hear(&mut thought, cancel)?;
        match Reply::parse(&line) {
            Reply::Move(text) => return thought.conclude(game, text),
            Reply::Thinking { depth, score, nodes } => {
                thought.nodes = nodes;
                // Lines of one depth are either improvements or lesser variations, so keep the best.
                if score.is_some()
                    && (Some(depth), score.map(Score::to_centipawns))
                        > (thought.depth, thought.score.map(Score::to_centipawns))
                {
                    (thought.depth, thought.score) = (Some(depth), score);
                }
            }
            Reply::Claim(GameResult::Draw) => {
                *claimed_draw = true;
                thought.cut_short(CLAIM_GRACE);
            }
            Reply::Claim(result) => return Err(Failure::Claimed(result)),
            Reply::Resign => return Err(Failure::Resigned),
            Reply::IllegalMove => return Err(Failure::RefusedMove(excerpt(&line))),
            _ => {}
        }
    }
}

fn draws(game: &Game, answer: &Answer) -> bool {
    let mut game = game.clone();
    game.play(answer.best);
    game.outcome().is_some_and(|outcome| outcome.result() == GameResult::Draw)
}

impl Dialect for Xboard {
    fn name(&self) -> Option<&str> {
        self.features.name.as_deref()
    }

    /// Without `ping` there is no telling where one game's output ends.
    fn is_reusable(&self) -> bool {
        self.features.reuse && self.features.ping
    }

    fn new_game(
        &mut self,
        link: &mut Link,
        opening: &Game,
        limits: &Request,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        let start = *opening.start();
        let mut lines = self.new_game.clone();
        if start != self.usual_start {
            if !self.features.setboard {
                let cause = "cannot set up a position, as it lacks setboard; use a book of moves";
                return Err(Failure::Unsupported(cause.into()));
            }
            let _ = writeln!(lines, "setboard {}", start.fen());
        }
        self.known = (start, 0);
        lines += &self.limits(limits)?;
        lines += &self.unseen_moves(opening);
        if !self.features.ping {
            link.process.send(&lines);
            return Ok(());
        }
        self.pings += 1;
        let number = self.pings.to_string();
        link.exchange(
            &format!("{lines}ping {number}\n"),
            "pong",
            cancel,
            |line| match Reply::parse(line) {
                Reply::Refusal("variant" | "setboard" | "option" | "nps") | Reply::Error(_) => {
                    Err(Failure::Unsupported(format!("reports: {}", excerpt(line))))
                }
                Reply::IllegalMove => Err(Failure::RefusedMove(excerpt(line))),
                reply => Ok(reply == Reply::Pong(&number)),
            },
        )
    }

    fn think(
        &mut self,
        link: &mut Link,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<Answer, Failure> {
        let lines = format!("force\n{}{}go\n", self.unseen_moves(game), self.clocks(request));
        let thought = link.ask(&lines, request);
        let mut claimed_draw = false;
        match await_move(link, thought, game, &mut claimed_draw, cancel) {
            Ok(answer) if !claimed_draw || draws(game, &answer) => {
                self.known = (self.known.0.play(answer.best), self.known.1 + 1);
                Ok(answer)
            }
            Ok(_) | Err(Failure::Late(_)) if claimed_draw => {
                Err(Failure::Claimed(GameResult::Draw))
            }
            outcome => outcome,
        }
    }

    fn end_game(&mut self, link: &mut Link, result: &str) {
        link.process.send(&format!("force\nresult {result} {{game over}}\n"));
    }
}
