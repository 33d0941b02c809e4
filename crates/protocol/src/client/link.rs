//! Waiting for an engine: the limits on starting up, on silence and on a move.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use berolina_rules::{Game, Score};

use super::process::{Process, Received};
use super::{Answer, EngineSettings, Failure, Request};
use crate::lines::excerpt;

/// A move with no time limit may last this many silence limits, however much the engine prints.
const SILENCES_IN_A_MOVE: u32 = 20;
/// Longer limits are cut to this, which every platform can add to the present.
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) struct Link {
    pub(super) process: Process,
    startup_limit: Duration,
    silence_limit: Duration,
}

/// A search in progress, and what the engine has said of it so far.
pub(super) struct Thought {
    started: Instant,
    heard: Instant,
    allowed: Option<Duration>,
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u32>,
    pub(super) nodes: u64,
}

impl Link {
    pub(super) fn open(settings: &EngineSettings) -> Result<Link, Failure> {
        Ok(Link {
            process: Process::spawn(settings).map_err(Failure::Spawn)?,
            startup_limit: settings.startup_limit.min(LONGEST_WAIT),
            silence_limit: settings.silence_limit.min(LONGEST_WAIT),
        })
    }

    pub(super) fn startup_deadline(&self) -> Instant {
        Instant::now() + self.startup_limit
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
        mut is_last: impl FnMut(&str) -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        let deadline = self.startup_deadline();
        self.process.send(lines);
        while let Some(line) = self.process.receive(deadline, cancel)? {
            if is_last(&line.text)? {
                return Ok(());
            }
        }
        Err(self.slow_to_start(awaited))
    }

    /// Sends the lines that start a search, and starts its clock.
    pub(super) fn ask(&mut self, lines: &str, request: &Request) -> Thought {
        let started = Instant::now();
        self.process.send(lines);
        let allowed = request.allowed.map(|allowed| allowed.min(LONGEST_WAIT));
        Thought { started, heard: started, allowed, score: None, depth: None, nodes: 0 }
    }

    /// The next line of a search.
    pub(super) fn hear(
        &mut self,
        thought: &mut Thought,
        cancel: &AtomicBool,
    ) -> Result<String, Failure> {
        let silent = |awaited, limit| Failure::Silent { awaited, limit };
        let longest = self.silence_limit * SILENCES_IN_A_MOVE;
        let (deadline, failure) = match thought.allowed {
            Some(allowed) => (thought.started + allowed, Failure::Late(allowed)),
            None if thought.heard + self.silence_limit < thought.started + longest => {
                (thought.heard + self.silence_limit, silent("anything", self.silence_limit))
            }
            None => (thought.started + longest, silent("a move", longest)),
        };
        let Received { text, at } = self.process.receive(deadline, cancel)?.ok_or(failure)?;
        thought.heard = thought.heard.max(at);
        Ok(text)
    }
}

impl Thought {
    /// Stops waiting `grace` from now, if that is sooner.
    pub(super) fn cut_short(&mut self, grace: Duration) {
        let soon = self.started.elapsed() + grace;
        self.allowed = Some(self.allowed.map_or(soon, |allowed| allowed.min(soon)));
    }

    /// Ends the search with the move in the line last heard.
    pub(super) fn conclude(&self, game: &Game, text: &str) -> Result<Answer, Failure> {
        let best = game.position().parse_move(text);
        Ok(Answer {
            best: best.map_err(|_| Failure::IllegalMove(excerpt(text)))?,
            score: self.score,
            depth: self.depth,
            nodes: self.nodes,
            elapsed: self.heard - self.started,
        })
    }
}
