//! Reads a record file from start to end.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use berolina_io::input::Input;

use super::frame::{Flaw, Frame, Frames, MAGIC, VERSION};
use super::{Header, codec};
use crate::GameRecord;
use crate::error::{Error, ErrorKind, Place, Result, about};

/// Reads the games of a record file one at a time, checking every checksum and move.
///
/// After [damage](ErrorKind::Damaged) it goes on with the next sound game, so skipping those
/// errors recovers all that can be recovered.
pub struct GamesReader<R: Read = File> {
    frames: Frames<Input<R>>,
    header: Header,
    path: PathBuf,
    /// The games met so far. A damaged stretch counts as one.
    games: u64,
    stop: Option<Stop>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// No sound game follows the last error.
    UnreadableTail,
    Failed,
}

impl GamesReader {
    /// Opens a file, a pipe or `-`, and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(Input::open(path)?)
    }
}

impl<R: Read> GamesReader<R> {
    /// Reads from any source, which messages will call `name`.
    pub fn new(source: R, name: impl AsRef<Path>) -> Result<Self> {
        Self::of(Input::new(source, name)?)
    }

    pub(crate) fn of(mut source: Input<R>) -> Result<Self> {
        let path = &source.name().to_owned();
        about(path, || {
            if source.peek(4)? != &MAGIC[..4] {
                source.refuse_known_formats()?;
            }
            let mut preamble = Vec::new();
            source.by_ref().take(MAGIC.len() as u64 + 2).read_to_end(&mut preamble)?;
            check_preamble(&preamble)?;
            let mut frames = Frames::new(source, preamble.len() as u64);
            let header = match frames.next()? {
                Frame::Sound(content) => codec::decode_header(content).map_err(damaged_header)?,
                Frame::Unsound(Flaw::CutShort) | Frame::End => {
                    return Err(damaged_header("it is cut short"));
                }
                Frame::Unsound(_) => return Err(damaged_header("its checksum is wrong")),
            };
            Ok(Self { frames, header, path: path.to_owned(), games: 0, stop: None })
        })
    }

    /// What the file says about its run.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The byte at which the next game starts.
    pub fn offset(&self) -> u64 {
        self.frames.offset()
    }

    /// Whether nothing readable follows the last error, as when a crash cut the file short.
    pub(super) fn met_unreadable_tail(&self) -> bool {
        self.stop == Some(Stop::UnreadableTail)
    }

    fn read_game(&mut self) -> Result<Option<GameRecord>> {
        let flaw = match self.frames.next()? {
            Frame::End => return Ok(None),
            Frame::Sound(content) => {
                let game = codec::decode_game(content, self.header.variant());
                return game
                    .map(Some)
                    .map_err(|cause| ErrorKind::Damaged(cause.to_string()).into());
            }
            Frame::Unsound(flaw) => flaw,
        };
        if !self.frames.find_sound_frame()? {
            self.stop = Some(Stop::UnreadableTail);
        }
        Err(Error::from(match flaw {
            Flaw::CutShort if self.met_unreadable_tail() => ErrorKind::HalfWritten,
            Flaw::CutShort | Flaw::Length => ErrorKind::Damaged("its length is wrong".to_owned()),
            Flaw::Joined => ErrorKind::Damaged(
                "another record file starts here, as after `cat`, so give the files apart"
                    .to_owned(),
            ),
            Flaw::Content => ErrorKind::Damaged("its checksum is wrong".to_owned()),
        }))
    }
}

impl<R: Read> Iterator for GamesReader<R> {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.stop.is_some() {
            return None;
        }
        self.games += 1;
        let place = Place::Game { number: self.games, offset: self.offset() };
        let game = self.read_game().map_err(|error| error.at(place).in_file(&self.path));
        if game.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::Io(_))) {
            self.stop = Some(Stop::Failed);
        }
        game.transpose()
    }
}

fn check_preamble(preamble: &[u8]) -> Result<()> {
    let wrong_type = |cause: &str| Err(Error::wrong_type(cause));
    match preamble.strip_prefix(MAGIC) {
        Some(&[low, high]) => match u16::from_le_bytes([low, high]) {
            1..=VERSION => Ok(()),
            0 => Err(damaged_header("it gives format version 0")),
            newer => Err(Error::unusable(format_args!(
                "record format version {newer} is newer than this program reads; upgrade it"
            ))),
        },
        Some(_) => Err(damaged_header("it is cut short")),
        None if preamble.is_empty() => wrong_type("this is not a record file: it is empty"),
        None if preamble.starts_with(&MAGIC[..4]) => Err(damaged_header(
            "it is cut short, or a transfer in text mode has changed its line endings",
        )),
        None => wrong_type("this is not a record file: its first bytes are wrong"),
    }
}

fn damaged_header(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the header, at byte offset 0, is damaged: {cause}"))
}
