//! Waiting for an engine: the limits on starting up, on silence and on a move.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_rules::{Game, Score};

use super::process::{Process, Received};
use super::stopwatch::Stopwatch;
use super::variations::Variations;
use super::{BestMove, EngineSettings, Failure, Request};
use crate::lines::excerpt;

/// A move with no time limit may last this many silence limits, however much the engine prints.
const SILENCES_IN_A_MOVE: u32 = 20;
/// How far an engine's own clock may run ahead of ours, by rounding or by coarse ticks.
const CLOCK_SLACK: Duration = Duration::from_millis(50);

pub(super) struct Connection {
    pub(super) process: Process,
    pub(super) startup_limit: Duration,
    silence_limit: Duration,
    /// What the engine has said of its latest search.
    pub(super) variations: Variations,
    /// Sees the variations and the nodes so far, after each line that the engine prints of a search.
    pub(super) listener: Option<Listener>,
}

type Listener = Box<dyn FnMut(&Variations, u64) + Send>;

/// A search in progress, and what the engine has said of it so far.
pub(super) struct Search {
    watch: Stopwatch,
    last_output: Duration,
    allowed: Option<Duration>,
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u32>,
    pub(super) nodes: u64,
}

impl Connection {
    pub(super) fn open(settings: &EngineSettings) -> Result<Connection, Failure> {
        Ok(Connection {
            process: Process::spawn(settings).map_err(Failure::Spawn)?,
            startup_limit: settings.startup_limit,
            silence_limit: settings.silence_limit,
            variations: Variations::default(),
            listener: None,
        })
    }

    pub(super) fn slow_to_start(&self, awaited: &'static str) -> Failure {
        Failure::Silent { awaited, limit: self.startup_limit }
    }

    /// Sends `lines`, then shows each reply to `is_last` until it says yes, within the start-up limit.
    pub(super) fn exchange(
        &mut self,
        lines: &str,
        awaited: &'static str,
        cancel: &AtomicBool,
        is_last: impl FnMut(&str) -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        self.process.send(lines);
        let ended = self.listen(self.startup_limit, cancel, is_last)?;
        if ended { Ok(()) } else { Err(self.slow_to_start(awaited)) }
    }

    /// Shows each reply to `is_last`, and says whether it said yes within `limit`.
    pub(super) fn listen(
        &mut self,
        limit: Duration,
        cancel: &AtomicBool,
        mut is_last: impl FnMut(&str) -> Result<bool, Failure>,
    ) -> Result<bool, Failure> {
        let mut watch = Stopwatch::start();
        while let Some(line) = self.process.receive(&mut watch, limit, cancel)? {
            if is_last(&line.text)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sends the lines that start a search, and starts its clock.
    pub(super) fn start_search(&mut self, lines: &str, request: &Request) -> Search {
        let watch = self.process.start_watch();
        self.process.send(lines);
        self.variations = Variations::default();
        let allowed = request.allowed;
        Search { watch, last_output: Duration::ZERO, allowed, score: None, depth: None, nodes: 0 }
    }

    /// The next line of a search.
    pub(super) fn next_line(
        &mut self,
        search: &mut Search,
        cancel: &AtomicBool,
    ) -> Result<String, Failure> {
        if let Some(listener) = &mut self.listener {
            listener(&self.variations, search.nodes);
        }
        let silent = |awaited, limit| Failure::Silent { awaited, limit };
        let longest = self.silence_limit.saturating_mul(SILENCES_IN_A_MOVE);
        let next_word = search.last_output.saturating_add(self.silence_limit);
        let (limit, failure) = match search.allowed {
            Some(allowed) => (allowed, Failure::Late(allowed)),
            None if next_word < longest => (next_word, silent("anything", self.silence_limit)),
            None => (longest, silent("a move", longest)),
        };
        let line = self.process.receive(&mut search.watch, limit, cancel)?;
        let Received { text, at } = line.ok_or(failure)?;
        search.last_output = search.last_output.max(at);
        Ok(text)
    }
}

impl Search {
    /// Whether the lines so far were all printed before the search was asked for.
    pub(super) fn is_in_backlog(&self) -> bool {
        self.last_output.is_zero()
    }

    /// Whether a search that had lasted this long at the latest line began before this one.
    pub(super) fn is_younger_than(&self, time: Duration) -> bool {
        time > self.last_output + CLOCK_SLACK
    }

    /// Stops waiting `grace` from now, if that is sooner.
    pub(super) fn cut_short(&mut self, grace: Duration) {
        let soon = self.watch.read() + grace;
        self.allowed = Some(self.allowed.map_or(soon, |allowed| allowed.min(soon)));
    }

    /// Ends the search with the move in the line last heard.
    pub(super) fn best_move(&self, game: &Game, text: &str) -> Result<BestMove, Failure> {
        let best = game.position().parse_move(text);
        Ok(BestMove {
            best: best.map_err(|_| Failure::IllegalMove(excerpt(text)))?,
            score: self.score,
            depth: self.depth,
            nodes: self.nodes,
            elapsed: self.last_output,
        })
    }
}
