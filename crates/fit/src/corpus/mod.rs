//! Training games from any mixture of record files, PGN and labelled positions.
//!
//! Nothing here knows an evaluation, so the linear tuner and the network's trainer share it.

mod lookahead;
mod runs;
mod split;
mod viewpoint;

use std::path::{Path, PathBuf};

use berolina_io::Control;
use berolina_records::{
    DataFiles, Datum, Ending, ErrorKind, GameRecord, LabelledPosition, ReadOptions,
};
use berolina_rules::Variant;

use self::lookahead::look_ahead;
use self::runs::Runs;
pub use self::split::Split;
use crate::linear::Error;

/// Files or pipes of games and labelled positions, ready to be read once.
pub struct Corpus {
    files: DataFiles,
    variant: Option<Variant>,
    side_to_move: bool,
}

impl Corpus {
    /// Reads as far as the first game or position.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self, Error> {
        let mut files = DataFiles::new(paths, options.clone()).distinct();
        let variant = files.first_variant().map_err(unreadable)?;
        Ok(Self { files, variant, side_to_move: options.side_to_move() })
    }

    /// The variant of the first game or position, if the files hold any.
    pub fn variant(&self) -> Option<&Variant> {
        self.variant.as_ref()
    }

    /// The games that can teach, each once. All must be of `variant`, in either colour order.
    /// `lookahead` is [the setting](crate::linear::Settings::lookahead). What is left out is reported at the end.
    pub fn games<'a>(
        self,
        variant: &Variant,
        lookahead: f64,
        control: &'a Control,
    ) -> impl Iterator<Item = Result<TrainingGame, Error>> + Send + use<'a> {
        let mut games = Games {
            files: self.files,
            variant: variant.clone(),
            lookahead,
            control,
            runs: Runs::new(self.side_to_move),
            waiting: None,
            left_out: [0; 3],
        };
        std::iter::from_fn(move || games.next().transpose()).fuse()
    }
}

fn unreadable(error: berolina_records::Error) -> Error {
    match (error.kind(), error.path()) {
        (ErrorKind::NoVariant, Some(path)) => Error::NoVariant { path: path.to_owned() },
        _ => error.into(),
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
        let mut positions = Vec::with_capacity(self.size());
        self.append_to(&mut positions);
        positions
    }

    pub(crate) fn append_to(&self, positions: &mut Vec<LabelledPosition>) {
        match &self.0 {
            Source::Played { game, lookahead } => {
                let first = positions.len();
                game.quiet_positions().for_each(|position| positions.push(position));
                look_ahead(&mut positions[first..], *lookahead);
            }
            Source::Labelled(run) => positions.extend_from_slice(run),
        }
    }
}

impl From<Vec<LabelledPosition>> for TrainingGame {
    fn from(positions: Vec<LabelledPosition>) -> Self {
        Self(Source::Labelled(positions))
    }
}

const REASONS_TO_LEAVE_OUT: [&str; 3] = ["unfinished", "stopped for length", "forfeited"];

/// Why a game's result says nothing of its positions, as a place in [`REASONS_TO_LEAVE_OUT`].
fn reason_to_leave_out(game: &GameRecord) -> Option<usize> {
    match (game.result(), game.ending()) {
        _ if game.is_forfeit() => Some(2),
        (None, Ending::LengthLimit) => Some(1),
        (None, _) => Some(0),
        (Some(_), _) => None,
    }
}

struct Games<'a> {
    files: DataFiles,
    variant: Variant,
    lookahead: f64,
    control: &'a Control,
    runs: Runs,
    /// The game that ended a run of labelled positions.
    waiting: Option<TrainingGame>,
    left_out: [u64; 3],
}

impl Games<'_> {
    fn next(&mut self) -> Result<Option<TrainingGame>, Error> {
        while self.waiting.is_none() {
            let run = match self.files.next().transpose().map_err(unreadable)? {
                Some(Datum::Position(line)) => self.runs.push(
                    line,
                    self.files.path().unwrap_or(Path::new("")),
                    self.control,
                )?,
                Some(Datum::Game(game)) => {
                    self.waiting = Some(self.admit(game)?);
                    self.runs.end_file(self.control)?
                }
                None => {
                    self.report();
                    return Ok(self.runs.end_file(self.control)?.map(TrainingGame::from));
                }
            };
            if let Some(run) = run {
                return Ok(Some(run.into()));
            }
        }
        Ok(self.waiting.take())
    }

    /// A game that is left out has no positions.
    fn admit(&mut self, game: GameRecord) -> Result<TrainingGame, Error> {
        let rules = self.variant.rules();
        if !rules.same_but_for_colours(game.variant().rules()) {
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
    }

    fn report(&mut self) {
        self.files.take_notes().iter().for_each(|note| self.control.warn(note.to_string()));
        let left_out = std::mem::take(&mut self.left_out).into_iter().zip(REASONS_TO_LEAVE_OUT);
        for (games, why) in left_out.filter(|&(games, _)| games > 0) {
            self.control.note(format!("Games left out, being {why}: {games}"));
        }
    }
}
