//! Games and positions as rows, for notebooks and for other people's trainers.

mod games;
mod one_variant;
mod options;
mod positions;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use berolina_io::Control;
use serde::Serialize;

use crate::error::Result;
use crate::{GameFiles, GameRecord, ReadOptions, Totals};
pub(crate) use one_variant::OneVariant;
pub use options::{Positions, TableFormat};
use positions::Layout;
pub(crate) use positions::{in_16_bits, write_epd};

/// A table to make of games.
///
/// ```no_run
/// use berolina_io::Control;
/// use berolina_records::{Export, Positions, ReadOptions, TableFormat};
///
/// let export = Export::Positions(Positions::Quiet, TableFormat::Csv);
/// let sink = std::io::stdout().lock();
/// let done = export.write(&["run.games"], &ReadOptions::default(), sink, &Control::default())?;
/// eprintln!("{} rows", done.rows);
/// # Ok::<(), berolina_records::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// A row for each game.
    Games(TableFormat),
    /// A row for each position of the [distinct](GameFiles::distinct) games.
    Positions(Positions, TableFormat),
    /// `FEN | score | result` for each such position that has a score and a label, as bullet reads.
    Bullet(Positions),
    /// A line of EPD for each such position that has a label.
    Epd(Positions),
}

/// What an [`Export`] wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The rows, without the line of names.
    pub rows: u64,
    /// The positions that bullet's format could not take for want of a score.
    pub unscored: u64,
    /// The games that they came from.
    #[serde(flatten)]
    pub totals: Totals,
}

impl Export {
    /// Streams the rows of these files' games to `sink`, which needs no buffer of its own.
    ///
    /// Games are numbered by their place in the files, from 1, so the two tables can be joined.
    /// An error that names no file came from `sink`.
    pub fn write(
        self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        sink: impl Write,
        control: &Control,
    ) -> Result<Exported> {
        let files = GameFiles::new(paths, options.clone());
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        let names = match self {
            Self::Games(format) => format.delimiter().map(|it| games::COLUMNS.join(it)),
            Self::Positions(_, format) => format.delimiter().map(|it| positions::COLUMNS.join(it)),
            Self::Bullet(_) | Self::Epd(_) => None,
        };
        names.map_or(Ok(()), |names| writeln!(sink, "{names}"))?;
        let mut files =
            if let Self::Games(_) = self { files.noting_duplicates() } else { files.distinct() };
        let (mut variant, mut done) = (OneVariant::default(), Exported::default());
        let check = |game: &_, files: &_| match self {
            Self::Bullet(_) | Self::Epd(_) => variant.check(game, files),
            Self::Games(_) | Self::Positions(..) => Ok(()),
        };
        let write = |rendered: io::Result<(String, u64, u64)>| {
            let (text, rows, unscored) = rendered?;
            done.rows += rows;
            done.unscored += unscored;
            Ok(sink.write_all(text.as_bytes())?)
        };
        done.totals =
            files.render(control, check, move |it, number| self.rows(it, number), write)?;
        sink.flush()?;
        Ok(done)
    }

    /// A game's rows, their number, and that of the positions left out for want of a score.
    fn rows(self, game: &GameRecord, number: u64) -> io::Result<(String, u64, u64)> {
        let mut text = String::new();
        let (rows, unscored) = match self {
            Self::Games(format) => return Ok((games::row(game, number, format)?, 1, 0)),
            Self::Positions(which, format) => {
                (Layout::of(format).write(&mut text, game, number, which), 0)
            }
            Self::Epd(which) => (write_epd(&mut text, game, which), 0),
            Self::Bullet(which) => positions::write_bullet(&mut text, game, which),
        };
        Ok((text, rows, unscored))
    }
}
