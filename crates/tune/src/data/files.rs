//! Games from any mixture of record files, PGN and labelled positions.

use std::path::{Path, PathBuf};

use berolina_engine::Weights;
use berolina_job::Control;
use berolina_records::{
    Ending, FileKind, GameFiles, LabelReader, LabelledPosition, Note, ReadOptions,
};
use berolina_rules::Role;

use super::Game;
use super::lookahead::look_ahead;
use crate::Error;

/// A run of labelled positions is cut here, however much it looks like one game.
const LONGEST_RUN: usize = 500;

/// The games of record and PGN files, and then those of labelled files.
pub(crate) fn games_in_files<'a>(
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
    weights: &'a Weights,
    lookahead: f64,
    control: &'a Control,
) -> Result<impl Iterator<Item = Result<Game, Error>> + Send + 'a, Error> {
    let (mut played, mut labelled) = (Vec::new(), Vec::new());
    for path in paths.iter().map(|path| path.as_ref().to_owned()) {
        if FileKind::of(&path)? != FileKind::Positions {
            played.push(path);
            continue;
        }
        let variant = options.variant().ok_or_else(|| Error::NoVariant { path: path.clone() })?;
        labelled.push((path, variant.clone()));
    }
    let played = Played {
        files: GameFiles::new(&played, options.clone()),
        weights,
        lookahead,
        control,
        unfinished: 0,
        stopped: 0,
    };
    let labelled = labelled.into_iter().flat_map(|(path, variant)| {
        let (runs, error) = match LabelReader::open(path, &variant) {
            Ok(reader) => (Some(Runs { reader, run: Vec::new(), control }), None),
            Err(error) => (None, Some(Err(error.into()))),
        };
        runs.into_iter().flatten().chain(error)
    });
    Ok(played.chain(labelled))
}

fn warn_of(notes: Vec<Note>, control: &Control) {
    notes.iter().for_each(|note| control.warn(note.to_string()));
}

/// The quiet positions of each game that has a result.
struct Played<'a> {
    files: GameFiles,
    weights: &'a Weights,
    lookahead: f64,
    control: &'a Control,
    unfinished: u64,
    stopped: u64,
}

impl Iterator for Played<'_> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(game) = self.files.next() else {
            warn_of(self.files.take_notes(), self.control);
            let left_out = [(self.unfinished, "unfinished"), (self.stopped, "stopped for length")];
            for (games, why) in left_out.into_iter().filter(|&(games, _)| games > 0) {
                self.control.note(format!("Games left out, being {why}: {games}"));
            }
            return None;
        };
        Some(game.map_err(Error::from).and_then(|game| {
            if !self.weights.fits(game.variant()) {
                return Err(Error::OtherVariant {
                    path: self.files.path().map(PathBuf::from).unwrap_or_default(),
                    found: game.variant().to_string(),
                    weights: self.weights.variant().to_string(),
                });
            }
            match (game.result(), game.ending()) {
                (None, Ending::LengthLimit) => self.stopped += 1,
                (None, _) => self.unfinished += 1,
                (Some(_), _) => {}
            }
            let mut positions: Game = game.quiet_positions().collect();
            look_ahead(&mut positions, self.lookahead);
            Ok(positions)
        }))
    }
}

/// Labelled positions name no game, so each run of lines that could be one game is taken for one.
/// In a file that is in the order of play, that keeps every game on one side of the validation split.
struct Runs<'a> {
    reader: LabelReader,
    run: Game,
    control: &'a Control,
}

impl Iterator for Runs<'_> {
    type Item = Result<Game, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        for line in self.reader.by_ref() {
            let line = match line {
                Ok(line) => line,
                Err(error) => return Some(Err(error.into())),
            };
            let continues = self.run.last().is_none_or(|last| could_follow(last, &line));
            if !continues || self.run.len() == LONGEST_RUN {
                return Some(Ok(std::mem::replace(&mut self.run, vec![line])));
            }
            self.run.push(line);
        }
        warn_of(self.reader.take_notes(), self.control);
        (!self.run.is_empty()).then(|| Ok(std::mem::take(&mut self.run)))
    }
}

/// Within a game, neither pieces nor pawns ever grow in number.
fn could_follow(earlier: &LabelledPosition, later: &LabelledPosition) -> bool {
    let [earlier, later] = [earlier, later].map(|line| line.position.board());
    later.occupied().count() <= earlier.occupied().count()
        && later.by_role(Role::Pawn).count() <= earlier.by_role(Role::Pawn).count()
}
