//! Rewrites a file of games: in another format, or without its damage.

use std::io::Write;
use std::path::Path;

use berolina_job::Control;

use crate::error::{Error, ErrorKind, Result};
use crate::totals::advance;
use crate::{FileKind, GameFiles, GamesReader, GamesWriter, Header, ReadOptions, Totals, pgn};

/// Writes the games of a record or PGN file as another kind of file.
///
/// [`FileKind::Positions`] gets their quiet positions as `FEN [1.0]`. An error that names no file
/// came from `sink`.
pub fn convert(
    input: impl AsRef<Path>,
    options: &ReadOptions,
    kind: FileKind,
    mut sink: impl Write,
    control: &Control,
) -> Result<Totals> {
    let input = input.as_ref();
    let games = GameFiles::new(&[input], options.clone());
    match kind {
        FileKind::Pgn => games.visit(control, |game| Ok(pgn::write(&mut sink, &game)?)),
        FileKind::Games => {
            let mut writer = GamesWriter::new(sink, &header_for(input, options)?)?;
            games.visit(control, |game| writer.write(&game))
        }
        FileKind::Positions => {
            let mut first_variant = None;
            games.visit(control, |game| {
                let (first, own) = (first_variant.get_or_insert_with(|| game.variant().clone()), game.variant());
                if first.kinds() != own.kinds() {
                    let cause = format!("it mixes {first} and {own}, and a file of positions can be of only one variant");
                    return Err(Error::from(ErrorKind::Mismatch(cause)).in_file(input));
                }
                Ok(game.quiet_positions().try_for_each(|position| writeln!(sink, "{position}"))?)
            })
        }
    }
}

/// A record file keeps its header. PGN gets one with its first game's variant, which no run matches.
fn header_for(input: &Path, options: &ReadOptions) -> Result<Header> {
    // A pipe cannot be read twice, and need not be: each game can carry its own variant.
    let is_file = input.is_file();
    if is_file && FileKind::of(input)? == FileKind::Games {
        return Ok(GamesReader::open(input)?.header().clone());
    }
    let first =
        is_file.then(|| GameFiles::new(&[input], options.clone()).next()).flatten().transpose()?;
    let variant = first.map(|game| game.variant().clone()).or_else(|| options.variant.clone());
    Ok(Header::new(variant.unwrap_or_default(), 0).with_setting("source", "PGN"))
}

/// Which sound games [`recover`] keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// All of them, leaving gaps where the damage was.
    All,
    /// Those before the first damage, so that the run can resume and play the rest again.
    BeforeDamage,
}

/// What [`recover`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Recovery {
    /// The games saved.
    pub games: u64,
    /// The stretches of damage met. Each held one game or more.
    pub damaged: u64,
}

/// Copies a record file's header and sound games to `sink`, warning `control` of each damage.
pub fn recover(
    input: impl AsRef<Path>,
    keep: Keep,
    sink: impl Write,
    control: &Control,
) -> Result<Recovery> {
    let reader = GamesReader::open(&input)?;
    let mut writer = GamesWriter::new(sink, reader.header())?;
    let mut recovery = Recovery::default();
    for game in reader {
        match game {
            Ok(game) => {
                writer.write(&game)?;
                recovery.games += 1;
            }
            Err(error) => {
                let (cause, place) = match (error.kind(), error.place()) {
                    (ErrorKind::Damaged(cause), Some(place)) => (cause.as_str(), place),
                    (ErrorKind::HalfWritten, Some(place)) => ("it is half-written", place),
                    _ => return Err(error),
                };
                control.warn(format!("{}: left out {place}: {cause}", input.as_ref().display()));
                recovery.damaged += 1;
                if keep == Keep::BeforeDamage {
                    break;
                }
            }
        }
        advance(control, "games saved", recovery.games)?;
    }
    Ok(recovery)
}
