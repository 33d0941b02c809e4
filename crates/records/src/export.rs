//! Games and positions as rows, for notebooks and for other people's trainers.

use std::io::{self, Write};
use std::path::Path;

use berolina_job::Control;
use berolina_rules::{Color, Move, Score};
use serde::{Serialize, Serializer};

use crate::convert::OneVariant;
use crate::error::Result;
use crate::labels::for_white;
use crate::{GameFiles, GameRecord, ReadOptions, Totals, is_quiet};

/// A table to make of games.
///
/// ```no_run
/// use berolina_job::Control;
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
}

/// Which positions of a game are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Positions {
    /// Its [quiet positions](GameRecord::quiet_positions).
    Quiet,
    /// Every one in which a move was played.
    All,
}

/// How rows with named columns are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A line of names, and then the values. What is unknown is empty.
    Csv,
    /// A JSON object on each line. What is unknown is `null`.
    JsonLines,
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

#[derive(Serialize)]
struct GameRow<'a> {
    game: u64,
    variant: &'a str,
    white: String,
    black: String,
    result: Option<f64>,
    ending: &'static str,
    plies: usize,
    opening_plies: usize,
    start_fen: String,
    moves: String,
}

const GAME_COLUMNS: &str =
    "game,variant,white,black,result,ending,plies,opening_plies,start_fen,moves";

#[derive(Serialize)]
struct PositionRow<'a> {
    game: u64,
    ply: usize,
    variant: &'a str,
    fen: String,
    #[serde(rename = "move", serialize_with = "coordinates")]
    mv: Move,
    score: Option<i32>,
    mate: Option<i32>,
    result: Option<f64>,
    quiet: bool,
}

const POSITION_COLUMNS: &str = "game,ply,variant,fen,move,score,mate,result,quiet";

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
        let mut sink = io::BufWriter::with_capacity(1 << 16, sink);
        let (mut rows, mut unscored) = (0, 0);
        let totals = match self {
            Self::Games(format) => {
                let mut table = Table::new(format, GAME_COLUMNS, &mut sink)?;
                let totals = files.noting_duplicates().tally(control, |game, files| {
                    rows += 1;
                    let variant = game.variant().to_string();
                    Ok(table.write(&game_row(&game, files.number(), &variant, format))?)
                })?;
                table.finish()?;
                totals
            }
            Self::Positions(which, format) => {
                let mut table = Table::new(format, POSITION_COLUMNS, &mut sink)?;
                let totals = files.distinct().tally(control, |game, files| {
                    let variant = game.variant().to_string();
                    for row in position_rows(&game, files.number(), &variant, which) {
                        table.write(&row)?;
                        rows += 1;
                    }
                    Ok(())
                })?;
                table.finish()?;
                totals
            }
            Self::Bullet(which) => {
                let mut variant = OneVariant::default();
                files.distinct().tally(control, |game, files| {
                    variant.check(&game, files)?;
                    let Some(result) = game.label() else { return Ok(()) };
                    for PositionRow { fen, score, .. } in position_rows(&game, 0, "", which) {
                        if let Some(score) = score {
                            writeln!(sink, "{fen} | {score} | {result:.1}")?;
                        }
                        *if score.is_some() { &mut rows } else { &mut unscored } += 1;
                    }
                    Ok(())
                })?
            }
        };
        sink.flush()?;
        Ok(Exported { rows, unscored, totals })
    }
}

fn game_row<'a>(
    game: &GameRecord,
    number: u64,
    variant: &'a str,
    format: TableFormat,
) -> GameRow<'a> {
    let [white, black] = Color::ALL.map(|color| match game.player(color) {
        // A spreadsheet would run it as a formula.
        name if format == TableFormat::Csv
            && name.trim_start().starts_with(['=', '+', '-', '@']) =>
        {
            format!("'{name}")
        }
        name => name.to_owned(),
    });
    let moves: Vec<String> = game.plies().iter().map(|ply| ply.mv.to_string()).collect();
    GameRow {
        game: number,
        variant,
        white,
        black,
        result: game.result().map(|result| result.points(Color::White)),
        ending: game.ending().name(),
        plies: moves.len(),
        opening_plies: game.opening_plies(),
        start_fen: game.start().fen(),
        moves: moves.join(" "),
    }
}

fn position_rows<'a>(
    game: &'a GameRecord,
    number: u64,
    variant: &'a str,
    which: Positions,
) -> impl Iterator<Item = PositionRow<'a>> {
    let result = game.label();
    game.positions().enumerate().filter_map(move |(index, (position, ply))| {
        let quiet = index >= game.opening_plies() && is_quiet(&position, ply);
        if which == Positions::Quiet && !(quiet && result.is_some()) {
            return None;
        }
        let (score, mate) = match ply.score {
            Some(Score::Centipawns(score)) => (Some(for_white(score, position.turn())), None),
            Some(Score::Mate(moves)) => (None, Some(for_white(moves, position.turn()))),
            None => (None, None),
        };
        let (fen, mv) = (position.fen(), ply.mv);
        Some(PositionRow { game: number, ply: index, variant, fen, mv, score, mate, result, quiet })
    })
}

fn coordinates<S: Serializer>(mv: &Move, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(mv)
}

enum Table<W: Write> {
    Csv(Box<csv::Writer<W>>),
    JsonLines(W),
}

impl<W: Write> Table<W> {
    /// The names are written here, so that a table without rows has them too.
    fn new(format: TableFormat, columns: &str, mut sink: W) -> io::Result<Self> {
        if format == TableFormat::JsonLines {
            return Ok(Self::JsonLines(sink));
        }
        writeln!(sink, "{columns}")?;
        Ok(Self::Csv(csv::WriterBuilder::new().has_headers(false).from_writer(sink).into()))
    }

    fn write(&mut self, row: &impl Serialize) -> io::Result<()> {
        match self {
            // The caller must be able to tell a closed pipe by the error's kind.
            Self::Csv(writer) => writer.serialize(row).map_err(|error| match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => error.into(),
            }),
            Self::JsonLines(sink) => {
                serde_json::to_writer(&mut *sink, row)?;
                sink.write_all(b"\n")
            }
        }
    }

    /// Dropping a CSV writer would flush it too, but lose any error.
    fn finish(self) -> io::Result<()> {
        match self {
            Self::Csv(mut writer) => writer.flush(),
            Self::JsonLines(_) => Ok(()),
        }
    }
}
