//! Labelled positions name no game, so each run of lines that could be one game is taken for one.
//! In a file that is in the order of play, that keeps every game on one side of the validation split.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use berolina_io::Control;
use berolina_records::LabelledPosition;
use berolina_rules::Role;

use super::census::key_of;
use super::viewpoint::ViewpointCheck;
use crate::Error;

/// A run is cut here, however much it looks like one game.
const LONGEST_RUN: usize = 500;

/// Shorter runs may be alike by chance.
const SHORTEST_REPEAT: usize = 20;

type Run = Vec<LabelledPosition>;

#[derive(Default)]
pub(super) struct Runs {
    side_to_move: bool,
    run: Run,
    /// The keys of the long runs of all files.
    seen: HashSet<u64>,
    /// The file being read, and what is known of it.
    path: PathBuf,
    viewpoint: ViewpointCheck,
    repeats: u64,
}

impl Runs {
    pub(super) fn new(side_to_move: bool) -> Self {
        Self { side_to_move, ..Self::default() }
    }

    /// Takes the next line, and returns the run that it ends.
    pub(super) fn push(
        &mut self,
        line: LabelledPosition,
        path: &Path,
        control: &Control,
    ) -> Result<Option<Run>, Error> {
        let ended = match self.run.last() {
            Some(last) if path.as_os_str() == self.path.as_os_str() => {
                let ends = !could_follow(last, &line) || self.run.len() == LONGEST_RUN;
                ends.then(|| self.take_run())
            }
            _ => {
                let ended = self.end_file(control)?;
                self.path = path.to_owned();
                ended
            }
        };
        self.viewpoint.add(&line);
        self.run.push(line);
        Ok(ended)
    }

    /// Checks the file that was being read, if any, and returns its last run.
    pub(super) fn end_file(&mut self, control: &Control) -> Result<Option<Run>, Error> {
        if self.run.is_empty() {
            return Ok(None);
        }
        let run = self.take_run();
        std::mem::take(&mut self.viewpoint).finish(&self.path, self.side_to_move)?;
        if let repeats @ 1.. = std::mem::take(&mut self.repeats) {
            let path = self.path.display();
            control.warn(format!(
                "{path}: runs of positions that repeat earlier ones, and are fitted again: {repeats}"
            ));
        }
        Ok(Some(run))
    }

    fn take_run(&mut self) -> Run {
        let is_long = self.run.len() >= SHORTEST_REPEAT;
        self.repeats += u64::from(is_long && !self.seen.insert(key_of(&self.run)));
        let run = self.run.clone();
        self.run.clear();
        run
    }
}

/// Within a game, neither pieces nor pawns ever grow in number.
fn could_follow(earlier: &LabelledPosition, later: &LabelledPosition) -> bool {
    let [earlier, later] = [earlier, later].map(|line| line.position.board());
    later.occupied().count() <= earlier.occupied().count()
        && later.by_role(Role::Pawn).count() <= earlier.by_role(Role::Pawn).count()
}
