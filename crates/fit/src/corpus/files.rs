//! Reads files of games and labelled positions, and leaves out the games that cannot teach.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use berolina_io::Control;
use berolina_records::{DataFiles, Datum, Ending, ErrorKind, GameRecord, ReadOptions};
use berolina_rules::Variant;

use super::file::OpenFile;
use super::game::{Games, TrainingGame};
use super::repeats::Repeats;
use crate::Error;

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
    /// What is left out is reported at the end.
    pub(crate) fn games<'a>(
        self,
        variant: &Variant,
        lookahead: f64,
        control: &'a Control,
    ) -> impl Games + use<'a> {
        let mut reader = Reader {
            files: self.files,
            variant: variant.clone(),
            lookahead,
            control,
            side_to_move: self.side_to_move,
            file: None,
            repeats: Repeats::default(),
            ready: VecDeque::new(),
            left_out: [0; 3],
        };
        std::iter::from_fn(move || reader.next().transpose()).fuse()
    }
}

fn unreadable(error: berolina_records::Error) -> Error {
    match (error.kind(), error.path()) {
        (ErrorKind::NoVariant, Some(path)) => Error::NoVariant { path: path.to_owned() },
        _ => error.into(),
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

struct Reader<'a> {
    files: DataFiles,
    variant: Variant,
    lookahead: f64,
    control: &'a Control,
    side_to_move: bool,
    file: Option<Box<OpenFile>>,
    repeats: Repeats,
    ready: VecDeque<TrainingGame>,
    left_out: [u64; 3],
}

impl Reader<'_> {
    fn next(&mut self) -> Result<Option<TrainingGame>, Error> {
        while self.ready.is_empty() {
            self.control.check()?;
            let Some(datum) = self.files.next().transpose().map_err(unreadable)? else {
                self.end_file()?;
                self.report();
                break;
            };
            let mut file = self.current_file()?;
            match datum {
                Datum::Position(line) => file.add_line(line, &mut self.repeats)?,
                Datum::Game(game) if self.admits(&game)? => file.add_game(game),
                Datum::Game(_) => {}
            }
            file.release(&mut self.ready);
            self.file = Some(file);
        }
        Ok(self.ready.pop_front())
    }

    /// Takes out the file that the last item came from.
    fn current_file(&mut self) -> Result<Box<OpenFile>, Error> {
        let path = self.files.path().unwrap_or(Path::new(""));
        if let Some(file) = self.file.take_if(|file| file.path.as_os_str() == path.as_os_str()) {
            return Ok(file);
        }
        let file = OpenFile::new(path.to_owned(), self.lookahead);
        self.end_file()?;
        self.repeats.start_file()?;
        Ok(Box::new(file))
    }

    fn end_file(&mut self) -> Result<(), Error> {
        let Some(file) = self.file.take() else { return Ok(()) };
        file.finish(&mut self.ready, self.side_to_move, self.control)
    }

    fn admits(&mut self, game: &GameRecord) -> Result<bool, Error> {
        let rules = self.variant.rules();
        if !rules.same_but_for_colours(game.variant().rules()) {
            return Err(Error::OtherVariant {
                path: self.files.path().map(PathBuf::from).unwrap_or_default(),
                found: game.variant().to_string(),
                weights: self.variant.to_string(),
            });
        }
        Ok(reason_to_leave_out(game).inspect(|&reason| self.left_out[reason] += 1).is_none())
    }

    fn report(&mut self) {
        self.files.take_notes().iter().for_each(|note| self.control.warn(note.to_string()));
        let left_out = std::mem::take(&mut self.left_out).into_iter().zip(REASONS_TO_LEAVE_OUT);
        for (games, why) in left_out.filter(|&(games, _)| games > 0) {
            self.control.note(format!("Games left out, being {why}: {games}"));
        }
    }
}
