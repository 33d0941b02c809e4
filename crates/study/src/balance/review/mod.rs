//! A study of games that already exist.

mod conditions;
mod groups;
mod run;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berolina_io::{ContentHash, Control};
use berolina_play::all_cores;
use berolina_play::job::{Identity, Job};
use berolina_records::{GameFiles, GameRecord, Header, ReadOptions};
use berolina_report::prose::counted;
use berolina_rules::{Pawn, Variant};
use serde_json::json;

use crate::Error;
use crate::balance::design::check_margin;
use crate::balance::measure::{Analysis, GAMES_AT_A_TIME};
use crate::balance::report::{self, Origin};
use crate::balance::{Plan, Summary, on_threads, opening};
use groups::Groups;

const JOB: &str = "study --from";

/// The measures of a [`Study`](crate::balance::Study), as far as the games in some record or PGN files
/// support them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    files: Vec<PathBuf>,
    /// The variant of PGN games that name none; orthodox chess if not set.
    pub variant: Option<Variant>,
    /// The user's own pawns, for games that name one without defining it.
    pub pawns: Vec<Pawn>,
    /// The variant that every other is set against, if they are to be ranked.
    pub baseline: Option<Variant>,
    /// How far from ½ White's score may lie in a balanced game.
    pub margin: f64,
    /// Whether to pass over the games that cannot be read, with a warning that counts them.
    pub skip_bad: bool,
    /// How many threads measure the games; one for each core by default.
    pub threads: usize,
}

impl Review {
    /// A review of the games in these files, which may hold several variants.
    pub fn new(files: &[impl AsRef<Path>]) -> Self {
        let files = files.iter().map(|path| path.as_ref().to_owned()).collect();
        Self {
            files,
            variant: None,
            pawns: Vec::new(),
            baseline: None,
            margin: Plan::default().margin,
            skip_bad: false,
            threads: all_cores(),
        }
    }

    /// A hash of the settings and of the files' contents.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        Ok(self.read(&Control::default())?.fingerprint())
    }

    /// Reads the games and writes the report in `folder`. It refuses a folder that holds a
    /// different one.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        self.read(control)?.write(folder.as_ref(), control)
    }

    /// Reads each file once, for both the fingerprint and the report.
    pub fn read(&self, control: &Control) -> Result<Reading, Error> {
        check_margin(self.margin)?;
        on_threads(self.threads, || self.measure(control))
    }

    fn measure(&self, control: &Control) -> Result<Reading, Error> {
        let options = ReadOptions::default()
            .with_variant(self.variant.clone())
            .with_pawns(&self.pawns)
            .with_skip_bad(self.skip_bad);
        let mut files =
            GameFiles::new(&self.files, options).distinct_but_for(opening::were_drawn).hashing();
        let (mut groups, mut games) = (Groups::default(), 0);
        let mut batch = read_batch(&mut files)?;
        while !batch.is_empty() {
            games += batch.len() as u64;
            let measure = || {
                for (game, file) in batch {
                    groups.add(game, file.0.as_deref(), file.1.as_ref());
                }
            };
            batch = rayon::join(|| read_batch(&mut files), measure).0?;
            control.progress("Reading games", games, 0);
            control.check()?;
        }
        files.take_notes().iter().for_each(|note| control.warn(note.to_string()));

        let (from, Self { variant, margin, .. }) = (files.content_hashes(), self);
        let mut settings = json!({ "from": from, "variant": variant, "margin": margin });
        let name_file = |identity: Identity, (place, path): (_, &PathBuf)| {
            identity.read_from(&format!("from.{place}"), Some(path))
        };
        let paths = files.paths();
        let names = paths.iter().filter_map(|path| path.file_name());
        let names = names.map(|name| name.to_string_lossy().into_owned()).collect();
        let between_rivals = groups.between_rivals;
        let (mut evidence, apart) = groups.finish();
        if let Some(baseline) = &self.baseline {
            if evidence.budgets_of(baseline).next().is_none() {
                let problem = format!("is {baseline}, of which the files hold no finished game");
                return Err(Error::setting("baseline", problem));
            }
            (settings["baseline"], evidence.baseline) = (json!(baseline), Some(baseline.clone()));
        }
        if let skipped @ 1.. = files.skipped() {
            let proviso = format!("without {} that could not be read", counted(skipped, "game"));
            evidence.samples.iter_mut().for_each(|sample| sample.provisos.push(proviso.clone()));
        }
        Ok(Reading {
            identity: paths.iter().enumerate().fold(Identity::new(JOB, &settings), name_file),
            analysis: Analysis::new(evidence, self.margin),
            origin: Origin::Files { names, between_rivals, apart },
        })
    }
}

/// The path and the header of a game's file.
type Source = Arc<(Option<PathBuf>, Option<Header>)>;

/// The next games, which are read while as many are measured.
fn read_batch(files: &mut GameFiles) -> Result<Vec<(GameRecord, Source)>, Error> {
    let mut batch: Vec<(_, Source)> = Vec::new();
    while batch.len() < GAMES_AT_A_TIME
        && let Some(game) = files.next().transpose()?
    {
        let known = batch.last().map(|it| &it.1).filter(|it| it.0.as_deref() == files.path());
        let new = || Arc::new((files.path().map(Path::to_owned), files.header().cloned()));
        batch.push((game, known.map_or_else(new, Arc::clone)));
    }
    Ok(batch)
}

/// The games of a review, read and measured.
pub struct Reading {
    identity: Identity,
    analysis: Analysis,
    origin: Origin,
}

impl Reading {
    /// A hash of the settings and of the files' contents.
    pub fn fingerprint(&self) -> ContentHash {
        self.identity.fingerprint()
    }

    /// Writes the report in `folder`. It refuses a folder that holds a different one.
    pub fn write(&self, folder: &Path, control: &Control) -> Result<Summary, Error> {
        let job = Job::open(folder, self.identity.clone(), control)?;
        report::write(&self.analysis, &self.origin, &job)
    }
}
