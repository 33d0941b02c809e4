//! Rewrites a file of games: in another format, or without its damage.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use berolina_io::Control;
use berolina_rules::Variant;

use crate::error::{Error, ErrorKind, Result};
use crate::export::{OneVariant, Positions, in_16_bits, write_epd};
use crate::totals::advance;
use crate::{
    GameFiles, GameRecord, GamesReader, GamesWriter, Header, ReadOptions, Totals, game_files, pgn,
};

/// What [`convert`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Binary game records.
    Games,
    /// Games as text, in this spelling.
    Pgn(pgn::San),
    /// `FEN [1.0] 35` on each line, as Texel tuners read, or without the score if there is none.
    Positions,
    /// The same positions as EPD, with the score as `ce` and the result as `c9`.
    Epd,
}

/// Writes the games of a record or PGN file as another kind of file.
///
/// A file of positions gets the quiet ones of the [distinct](GameFiles::distinct) games. An error
/// that names no file came from `sink`.
pub fn convert(
    input: impl AsRef<Path>,
    options: &ReadOptions,
    kind: FileKind,
    mut sink: impl Write,
    control: &Control,
) -> Result<Totals> {
    let mut games = GameFiles::new(&[input], options.clone());
    let write = |text: String| Ok(sink.write_all(text.as_bytes())?);
    match kind {
        FileKind::Pgn(san) => {
            games.render(control, |_, _| Ok(()), move |game, _| pgn::text_of(game, san), write)
        }
        FileKind::Games => {
            // The header comes first, but is known only once the first game has been read.
            let (mut sink, mut writer) = (Some(sink), None);
            let totals = games.tally(control, |game, games| {
                if let Some(sink) = sink.take() {
                    writer = Some(GamesWriter::new(sink, &header_for(games, game.variant()))?);
                }
                writer.iter_mut().try_for_each(|writer| writer.write(&game))
            })?;
            if let Some(sink) = sink {
                let variant = options.variant.clone().unwrap_or_default();
                GamesWriter::new(sink, &header_for(&games, &variant))?;
            }
            Ok(totals)
        }
        FileKind::Positions | FileKind::Epd => {
            let mut variant = OneVariant::default();
            let check = |game: &_, games: &_| variant.check(game, games);
            let render = move |game: &GameRecord, _| {
                let mut text = String::new();
                match kind {
                    FileKind::Epd => _ = write_epd(&mut text, game, Positions::Quiet),
                    _ => write_labelled(&mut text, game),
                }
                text
            };
            games.distinct().render(control, check, render, write)
        }
    }
}

fn write_labelled(text: &mut String, game: &GameRecord) {
    for position in game.quiet_positions() {
        let _ = match position.score.map(in_16_bits) {
            Some(score) => writeln!(text, "{position} {score}"),
            None => writeln!(text, "{position}"),
        };
    }
}

/// A record file keeps its header. Games from PGN or several files get one that no run matches.
fn header_for(games: &GameFiles, variant: &Variant) -> Header {
    let from = |source| Header::new(variant.clone(), 0).with_setting("source", source);
    match games.paths() {
        [_] => games.header().cloned().unwrap_or_else(|| from("PGN")),
        _ => from("several files"),
    }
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
    let [input] = &game_files(&input)?[..] else {
        let cause = "this folder holds several files of games; name the damaged one";
        return Err(Error::unusable(cause).in_file(input));
    };
    let reader = GamesReader::open(input)?;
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
                control.warn(format!("{}: left out {place}: {cause}", input.display()));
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
