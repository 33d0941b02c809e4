//! The games of one file. They wait in a window, until enough have come to judge their scores.

use std::collections::VecDeque;
use std::path::PathBuf;

use berolina_io::Control;
use berolina_records::{GameRecord, LabelledPosition};

use super::game::{Source, TrainingGame};
use super::order::could_follow;
use super::repeats::Repeats;
use super::scores::ScoreFilter;
use super::sides::Sides;
use super::viewpoint::ViewpointCheck;
use crate::Error;

/// The plies in a window: a few hundred games.
const WINDOW: usize = 1 << 15;

/// A run of labelled positions is cut here, however much it looks like one game.
const LONGEST_RUN: usize = 500;

#[derive(Default)]
pub(super) struct OpenFile {
    pub(super) path: PathBuf,
    lookahead: f64,
    /// The labelled positions that may be the start of a game.
    run: Vec<LabelledPosition>,
    window: Vec<TrainingGame>,
    plies: usize,
    sides: Sides,
    viewpoint: ViewpointCheck,
    /// That of the last window.
    filter: Option<ScoreFilter>,
    repeated_lines: u64,
    reversed_games: u64,
    dropped_scores: u64,
}

impl OpenFile {
    pub(super) fn new(path: PathBuf, lookahead: f64) -> Self {
        Self { path, lookahead, ..Self::default() }
    }

    pub(super) fn add_game(&mut self, game: GameRecord) {
        self.sides.add(&game);
        self.add(Source::Played(Box::new(game)));
    }

    pub(super) fn add_line(
        &mut self,
        line: LabelledPosition,
        repeats: &mut Repeats,
    ) -> Result<(), Error> {
        self.viewpoint.add(&line);
        if !repeats.is_new(&line)? {
            self.repeated_lines += 1;
            return Ok(());
        }
        let is_full = self.run.len() == LONGEST_RUN;
        if self.run.last().is_some_and(|last| is_full || !could_follow(last, &line)) {
            self.end_run();
        }
        self.run.push(line);
        Ok(())
    }

    fn end_run(&mut self) {
        let run = self.run.clone();
        self.run.clear();
        self.add(Source::Labelled(run));
    }

    fn add(&mut self, source: Source) {
        let game = TrainingGame::new(source, self.lookahead);
        self.plies += game.size() + 1;
        self.window.push(game);
    }

    /// Hands on the games of the window, if it is full.
    pub(super) fn release(&mut self, ready: &mut VecDeque<TrainingGame>) {
        if self.plies >= WINDOW {
            self.judge_window(ready);
        }
    }

    fn judge_window(&mut self, ready: &mut VecDeque<TrainingGame>) {
        for game in &mut self.window {
            self.reversed_games += u64::from(game.correct_sides(&self.sides));
        }
        // The end of a file may be too short to be judged alone.
        let filter = self.filter.filter(|_| self.plies < WINDOW / 4).unwrap_or_else(|| {
            ScoreFilter::of(self.window.iter().flat_map(TrainingGame::labels), self.window.len())
        });
        for mut game in self.window.drain(..) {
            let dropped = game.labels().filter(|&(score, _)| !filter.keeps(score));
            self.dropped_scores += dropped.count() as u64;
            game.filter = filter;
            ready.push_back(game);
        }
        (self.filter, self.plies) = (Some(filter), 0);
    }

    /// Hands on the last games, and says what was not taken as it stood. `side_to_move` says how
    /// the labels were read.
    pub(super) fn finish(
        mut self,
        ready: &mut VecDeque<TrainingGame>,
        side_to_move: bool,
        control: &Control,
    ) -> Result<(), Error> {
        if !self.run.is_empty() {
            self.end_run();
        }
        self.judge_window(ready);
        self.viewpoint.finish(&self.path, side_to_move)?;
        let path = self.path.display();
        if self.repeated_lines > 0 {
            let count = self.repeated_lines;
            control.warn(format!("{path}: duplicate positions: {count}; each counts once"));
        }
        for (count, what) in [
            (self.reversed_games, "games whose scores were from the wrong side, and are turned"),
            (self.dropped_scores, "scores that mean nothing, and count as absent"),
        ] {
            if count > 0 {
                control.note(format!("{path}: {what}: {count}"));
            }
        }
        Ok(())
    }
}
