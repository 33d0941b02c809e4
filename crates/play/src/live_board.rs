//! A game in progress, as another thread may see it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use berolina_records::GameRecord;
use berolina_rules::{ByColor, Color, Move, Position, Score};
use serde::Serialize;

use crate::clock::Clock;

/// The referee notes each turn here, before the clock starts, and a spectator looks when it likes.
#[derive(Debug, Default)]
pub struct LiveBoard(Mutex<Option<Playing>>);

#[derive(Clone, Debug)]
struct Playing {
    round: String,
    players: [String; 2],
    start: Position,
    moves: Vec<Move>,
    scores: ByColor<Option<Score>>,
    clocks: ByColor<Option<Clock>>,
    turn_started: Instant,
}

/// A moment of a game. Pairs have White's first.
#[derive(Clone, Debug, Serialize)]
pub struct LiveGame {
    round: String,
    players: [String; 2],
    start: String,
    moves: Vec<String>,
    fen: String,
    /// Each player's latest score, from its own side.
    scores: [Option<String>; 2],
    clocks_ms: [Option<u128>; 2],
}

impl LiveBoard {
    /// Shows a new game.
    pub fn begin(&self, round: String, players: [String; 2], start: Position) {
        let (moves, scores, clocks) = Default::default();
        let turn_started = Instant::now();
        *self.playing() =
            Some(Playing { round, players, start, moves, scores, clocks, turn_started });
    }

    /// Shows no game.
    pub fn clear(&self) {
        *self.playing() = None;
    }

    /// Takes note that `mover` is about to think.
    pub(crate) fn note(&self, game: &GameRecord, mover: Color, clocks: ByColor<Option<Clock>>) {
        let Some(playing) = &mut *self.playing() else { return };
        // A game that a pause spoilt starts again from its opening.
        playing.moves.truncate(game.plies().len());
        playing.moves.extend(game.plies()[playing.moves.len()..].iter().map(|ply| ply.mv));
        playing.scores[!mover] = game.plies().last().and_then(|ply| ply.score);
        (playing.clocks, playing.turn_started) = (clocks, Instant::now());
    }

    /// The game as it stands.
    pub fn look(&self) -> Option<LiveGame> {
        let playing = self.playing().clone()?;
        let position = playing.moves.iter().fold(playing.start, |position, &mv| position.play(mv));
        let mut clocks = playing.clocks.map(|clock| Some(clock?.remaining));
        if let Some(running) = &mut clocks[position.turn()] {
            *running = running.saturating_sub(playing.turn_started.elapsed());
        }
        Some(LiveGame {
            round: playing.round,
            players: playing.players,
            start: playing.start.fen(),
            moves: playing.moves.iter().map(Move::to_string).collect(),
            fen: position.fen(),
            scores: Color::ALL.map(|color| Some(playing.scores[color]?.to_string())),
            clocks_ms: Color::ALL.map(|color| Some(clocks[color]?.as_millis())),
        })
    }

    fn playing(&self) -> MutexGuard<'_, Option<Playing>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
