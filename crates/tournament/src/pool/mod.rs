//! The games of any files, taken together: their players, their pairs and what they show.

mod entrants;
mod folder;
mod pairs;
mod parts;
mod reader;

use std::path::PathBuf;

use berolina_io::Control;
use berolina_records::{ReadOptions, ResultFiles};
use berolina_stats::Sprt;
use serde::Serialize;

use crate::findings::{Figures, Question};
use crate::text::listed;
use crate::{Error, Pairing, Ratings, report};
use reader::Reader;

/// PGN files, record files and the folders of matches, to be rated as one set of games.
///
/// Players of one name are kept apart if they differ in their limits, programs, weights or options.
///
/// ```no_run
/// use berolina_io::Control;
/// use berolina_stats::{EloModel, Sprt};
/// use berolina_tournament::Pool;
///
/// let mut pool = Pool::new(["shard-0", "shard-1"]);
/// pool.sprt = Some(Sprt::new(0.0, 5.0, EloModel::Normalized)?);
/// println!("{}", pool.rate(&Control::default())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pool {
    /// The files and folders.
    pub files: Vec<PathBuf>,
    /// The players whose ratings are fixed, with those ratings. Of two players, the lead that is
    /// given is that of the one who is no anchor.
    pub anchors: Vec<(String, f64)>,
    /// A test of the first of two players against the second.
    pub sprt: Option<Sprt>,
    /// Whether a name alone makes a player, whatever its variant, limit or settings.
    pub pool_unlike: bool,
    /// How to read the files, such as whether to pass over bad games.
    pub read: ReadOptions,
}

/// What a [`Pool`] shows. It displays as the answer and a table of ratings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoolResults {
    /// What the games show, sentence by sentence.
    pub answer: Vec<String>,
    /// With two players, their pairing.
    #[serde(flatten)]
    pub duel: Option<Pairing>,
    /// Ratings fitted to all the games.
    #[serde(flatten)]
    pub ratings: Ratings,
    /// Whether a match is unfinished, or some of its shards are missing.
    pub partial: bool,
    /// The games that count in no figure, since their players had played them, or their pair, before.
    pub repeats: u64,
    /// Whether the answer would be another without the forfeits.
    pub forfeits_decide: bool,
    /// The unreadable games that were passed over.
    pub skipped: u64,
    #[serde(skip)]
    pub(crate) pairings: Vec<Pairing>,
    /// Each file, and the games that were read from it.
    #[serde(skip)]
    pub(crate) sources: Vec<(PathBuf, u64)>,
}

impl PoolResults {
    /// The rating list as a page that needs no other file.
    ///
    /// # Errors
    /// If a chart cannot be drawn.
    pub fn to_html(&self) -> Result<String, Error> {
        Ok(report::rating_list(self).to_html()?)
    }
}

impl Pool {
    /// These files and folders, with no anchor or test.
    pub fn new(files: impl IntoIterator<Item: Into<PathBuf>>) -> Pool {
        let (files, read) = (files.into_iter().map(Into::into).collect(), ReadOptions::default());
        Pool { files, anchors: Vec::new(), sprt: None, pool_unlike: false, read }
    }

    /// Reads and rates the games. It leaves out repeats, games without a result or a player's name,
    /// and a player's games against itself.
    ///
    /// # Errors
    /// If a file cannot be read, the games differ in variant, none can be rated, an anchor is no
    /// player, or a test is asked for without two players who have played pairs.
    pub fn rate(&self, control: &Control) -> Result<PoolResults, Error> {
        let mut files = ResultFiles::new(&self.files, self.read.clone());
        let mut reader = Reader::new(self.pool_unlike);
        while let Some(game) = files.next().transpose()? {
            control.check()?;
            reader.add(&game, files.path().expect("the game came from a file"))?;
        }
        files.take_notes().iter().for_each(|note| control.warn(note.to_string()));
        let (field, tally) = reader.count();
        let left_out = reader.left_out(files.skipped());
        if field.names.is_empty() {
            let paths = listed(self.files.iter().map(|path| path.display()));
            return Err(Error::NoGames(
                left_out.iter().fold(paths, |text, it| format!("{text}. {it}")),
            ));
        }

        let (names, anchors, sprt) = (&field.names, &field.find_all(&self.anchors)?, self.sprt);
        if sprt.is_some() && names.len() != 2 {
            let cause =
                format!("an SPRT compares two players, and these games have {}", names.len());
            return Err(Error::Settings(
                field.namesakes.iter().fold(cause + ".", |text, it| format!("{text} {it}")),
            ));
        } else if sprt.is_some() && tally.evidence().values().all(|it| it.pairs().pairs() == 0) {
            return Err(Error::Settings(
                "an SPRT needs pairs of games, and no two of these share a Round or an opening with \
                 the colours reversed"
                    .into(),
            ));
        }
        let question = Question { names, anchors, sprt, needs_pairs: sprt.is_some() };
        let findings = question.ask(&tally.scores, control)?;

        let gaps = reader.parts.gaps();
        let mut answer = findings.answer(names, &tally.scores, gaps.as_slice());
        let Figures { duel, ratings } = findings.figures;
        let idle =
            anchors.iter().map(|&(it, _)| &names[it]).filter(|it| !ratings.anchors.contains(it));
        answer
            .extend(idle.map(|name| format!("{name} has no finite rating, so it anchors nobody.")));
        answer.extend(field.namesakes.into_iter().chain(left_out));
        Ok(PoolResults {
            answer,
            duel,
            ratings,
            partial: gaps.is_some(),
            repeats: tally.scores.repeats,
            forfeits_decide: findings.over_the_board.is_some(),
            skipped: files.skipped(),
            pairings: findings.pairings,
            sources: reader.sources,
        })
    }
}
