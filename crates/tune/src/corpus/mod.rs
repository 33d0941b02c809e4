//! Training games from any mixture of record files, PGN and labelled positions.
//!
//! Nothing here knows an evaluation, so the linear tuner and the network's trainer share it.

mod lookahead;
mod split;
mod viewpoint;

use std::path::{Path, PathBuf};

use berolina_job::Control;
use berolina_records::{
    Ending, FileKind, GameFiles, GameRecord, LabelReader, LabelledPosition, Note, ReadOptions,
};
use berolina_rules::{Role, Variant};

use self::lookahead::look_ahead;
pub use self::split::Split;
use self::viewpoint::ViewpointCheck;
use crate::Error;

/// A run of labelled positions is cut here, however much it looks like one game.
const LONGEST_RUN: usize = 500;

/// Files of games and labelled positions, ready to be read once.
pub struct Corpus {
    played: GameFiles,
    first: Option<GameRecord>,
    labelled: Vec<PathBuf>,
    options: ReadOptions,
}

impl Corpus {
    /// Opens the files, and reads as far as the first game.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, Error> {
        let (mut played, mut labelled) = (Vec::new(), Vec::new());
        for path in paths.iter().map(|path| path.as_ref().to_owned()) {
            match FileKind::of(&path)? {
                FileKind::Positions if options.variant().is_none() => {
                    return Err(Error::NoVariant { path });
                }
                FileKind::Positions => labelled.push(path),
                _ => played.push(path),
            }
        }
        let mut played = GameFiles::new(&played, options.clone());
        let first = played.next().transpose()?;
        Ok(Self { played, first, labelled, options: options.clone() })
    }

    /// The variant of the first game, if the files start with one.
    pub fn variant(&self) -> Option<&Variant> {
        self.first.as_ref().map(GameRecord::variant)
    }

    /// The games that can teach, all of which must be of `variant`, in either colour order.
    /// `lookahead` is [the setting](crate::Settings::lookahead). What is left out is reported at the end.
    pub fn games<'a>(
        self,
        variant: &Variant,
        lookahead: f64,
        control: &'a Control,
    ) -> impl Iterator<Item = Result<TrainingGame, Error>> + Send + use<'a> {
        let Self { played: files, first, labelled, options } = self;
        let variant = variant.clone();
        let played = Played { files, first, variant, lookahead, control, left_out: [0; 3] };
        let labelled = labelled.into_iter().flat_map(move |path| {
            let variant = options.variant().expect("checked on opening");
            let (runs, error) = match LabelReader::open(&path, variant) {
                Ok(reader) => {
                    let viewpoint = ViewpointCheck::default();
                    (Some(Runs { reader, path, viewpoint, run: Vec::new(), control }), None)
                }
                Err(error) => (None, Some(Err(error.into()))),
            };
            runs.into_iter().flatten().chain(error)
        });
        played.chain(labelled)
    }
}

/// A game whose positions are held out or fitted together.
pub struct TrainingGame(Source);

enum Source {
    Played { game: Box<GameRecord>, lookahead: f64 },
    Labelled(Vec<LabelledPosition>),
}

impl TrainingGame {
    /// At least as many as it has positions, and known without replaying it.
    pub fn size(&self) -> usize {
        match &self.0 {
            Source::Played { game, .. } => game.plies().len(),
            Source::Labelled(positions) => positions.len(),
        }
    }

    /// Its quiet positions, with their scores looked ahead. This replays the game, so give it to
    /// another thread than the one that reads.
    pub fn positions(self) -> Vec<LabelledPosition> {
        match self.0 {
            Source::Played { game, lookahead } => {
                let mut positions = Vec::with_capacity(game.plies().len());
                positions.extend(game.quiet_positions());
                look_ahead(&mut positions, lookahead);
                positions
            }
            Source::Labelled(positions) => positions,
        }
    }
}

impl From<Vec<LabelledPosition>> for TrainingGame {
    fn from(positions: Vec<LabelledPosition>) -> Self {
        Self(Source::Labelled(positions))
    }
}

fn warn_of(notes: Vec<Note>, control: &Control) {
    notes.iter().for_each(|note| control.warn(note.to_string()));
}

const REASONS_TO_LEAVE_OUT: [&str; 3] = ["unfinished", "stopped for length", "forfeited"];

/// Why a game's result says nothing of its positions, as a place in [`REASONS_TO_LEAVE_OUT`].
fn reason_to_leave_out(game: &GameRecord) -> Option<usize> {
    match (game.result(), game.ending()) {
        (_, Ending::Fault(..)) => Some(2),
        (None, Ending::LengthLimit) => Some(1),
        (None, _) => Some(0),
        (Some(_), _) => None,
    }
}

struct Played<'a> {
    files: GameFiles,
    first: Option<GameRecord>,
    variant: Variant,
    lookahead: f64,
    control: &'a Control,
    left_out: [u64; 3],
}

impl Iterator for Played<'_> {
    type Item = Result<TrainingGame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(game) = self.first.take().map(Ok).or_else(|| self.files.next()) else {
            warn_of(self.files.take_notes(), self.control);
            let left_out = std::mem::take(&mut self.left_out).into_iter().zip(REASONS_TO_LEAVE_OUT);
            for (games, why) in left_out.filter(|&(games, _)| games > 0) {
                self.control.note(format!("Games left out, being {why}: {games}"));
            }
            return None;
        };
        Some(game.map_err(Error::from).and_then(|game| {
            let kinds = self.variant.kinds();
            if ![kinds, kinds.swapped()].contains(&game.variant().kinds()) {
                return Err(Error::OtherVariant {
                    path: self.files.path().map(PathBuf::from).unwrap_or_default(),
                    found: game.variant().to_string(),
                    weights: self.variant.to_string(),
                });
            }
            if let Some(reason) = reason_to_leave_out(&game) {
                self.left_out[reason] += 1;
                return Ok(Vec::new().into());
            }
            Ok(TrainingGame(Source::Played { game: Box::new(game), lookahead: self.lookahead }))
        }))
    }
}

/// Labelled positions name no game, so each run of lines that could be one game is taken for one.
/// In a file that is in the order of play, that keeps every game on one side of the validation split.
struct Runs<'a> {
    reader: LabelReader,
    path: PathBuf,
    viewpoint: ViewpointCheck,
    run: Vec<LabelledPosition>,
    control: &'a Control,
}

impl Iterator for Runs<'_> {
    type Item = Result<TrainingGame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        for line in self.reader.by_ref() {
            let line = match line {
                Ok(line) => line,
                Err(error) => return Some(Err(error.into())),
            };
            self.viewpoint.add(&line);
            let continues = self.run.last().is_none_or(|last| could_follow(last, &line));
            if !continues || self.run.len() == LONGEST_RUN {
                return Some(Ok(std::mem::replace(&mut self.run, vec![line]).into()));
            }
            self.run.push(line);
        }
        warn_of(self.reader.take_notes(), self.control);
        if let Err(error) = std::mem::take(&mut self.viewpoint).finish(&self.path) {
            return Some(Err(error));
        }
        (!self.run.is_empty()).then(|| Ok(std::mem::take(&mut self.run).into()))
    }
}

/// Within a game, neither pieces nor pawns ever grow in number.
fn could_follow(earlier: &LabelledPosition, later: &LabelledPosition) -> bool {
    let [earlier, later] = [earlier, later].map(|line| line.position.board());
    later.occupied().count() <= earlier.occupied().count()
        && later.by_role(Role::Pawn).count() <= earlier.by_role(Role::Pawn).count()
}
