//! A study of games that already exist.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use berolina_job::{ContentHash, Control, RunFolder, Settings};
use berolina_records::{GameFiles, GamesReader, ReadOptions};
use berolina_rules::{Color, Pawn, Variant};

use crate::design::check_margin;
use crate::measure::{Analysis, Evidence, Sample, SampleBuilder};
use crate::report::{self, Origin};
use crate::{Error, Plan, Summary};

const JOB: &str = "study --from";

/// The measures of a [`Study`](crate::Study), as far as the games in some record or PGN files
/// support them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    files: Vec<PathBuf>,
    /// The variant of PGN games that name none; orthodox chess if not set.
    pub variant: Option<Variant>,
    /// The user's own pawns, for games that name one without defining it.
    pub pawns: Vec<Pawn>,
    /// How far from ½ White's score may lie in a balanced game.
    pub margin: f64,
}

impl Review {
    /// A review of the games in these files, which may hold several variants.
    pub fn new(files: &[impl AsRef<Path>]) -> Self {
        let files = files.iter().map(|path| path.as_ref().to_owned()).collect();
        Self { files, variant: None, pawns: Vec::new(), margin: Plan::default().margin }
    }

    /// A hash of the settings and of the files' contents.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        Ok(self.settings()?.fingerprint())
    }

    /// Reads the games and writes the report in `folder`. It refuses a folder that holds a
    /// different one.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        check_margin(self.margin)?;
        let settings = self.settings()?;
        // Reading comes first, so that a bad file does not tie the folder to its contents.
        let (samples, between_rivals) = self.read(control)?;
        let folder = RunFolder::open(folder, JOB, &settings)?;
        let names = self
            .files
            .iter()
            .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let origin = Origin::Files { names: names.collect(), between_rivals };
        report::write(
            &Analysis::new(Evidence { samples, ..Evidence::default() }, self.margin),
            &origin,
            &folder,
        )
    }

    fn settings(&self) -> Result<Settings, Error> {
        let hashes: Vec<_> =
            self.files.iter().map(ContentHash::of_file).collect::<Result<_, _>>()?;
        let settings = Settings::new()
            .with("from", hashes)
            .with("variant", &self.variant)
            .with("margin", self.margin);
        let name_file =
            |settings: Settings, (place, path)| settings.read_from(&format!("from.{place}"), path);
        Ok(self.files.iter().enumerate().fold(settings, name_file))
    }

    /// The samples, and whether any game had two different players.
    fn read(&self, control: &Control) -> Result<(Vec<Sample>, bool), Error> {
        let options =
            ReadOptions::default().with_variant(self.variant.clone()).with_pawns(&self.pawns);
        let budgets: Vec<_> =
            self.files.iter().map(|path| (path.as_path(), nodes_of(path))).collect();
        let mut files = GameFiles::new(&self.files, options);
        let mut builders: Vec<SampleBuilder> = Vec::new();
        let (mut games, mut between_rivals) = (0, false);
        while let Some(game) = files.next().transpose()? {
            let nodes = budgets
                .iter()
                .find(|(path, _)| Some(*path) == files.path())
                .and_then(|&(_, nodes)| nodes);
            between_rivals |= game.player(Color::White) != game.player(Color::Black);
            let place = builders
                .iter()
                .position(|builder| builder.is_of(game.variant(), nodes))
                .unwrap_or_else(|| {
                    builders.push(SampleBuilder::new(game.variant(), nodes));
                    builders.len() - 1
                });
            builders[place].add(game);
            games += 1;
            control.progress("Reading games", games, 0);
            control.check()?;
        }
        files.take_notes().iter().for_each(|note| control.warn(note.to_string()));

        let mut samples: Vec<Sample> = builders.into_iter().map(SampleBuilder::finish).collect();
        for place in 0..samples.len() {
            let alike = (0..samples.len())
                .filter(|&other| samples[other].variant == samples[place].variant);
            let largest = alike
                .min_by_key(|&other| Reverse((samples[other].games.len(), samples[other].nodes)));
            samples[place].primary = largest == Some(place);
        }
        Ok((samples, between_rivals))
    }
}

/// The nodes a move of a file of self-play. Other files do not say.
fn nodes_of(path: &Path) -> Option<u64> {
    GamesReader::open(path).ok()?.header().setting("nodes")?.parse().ok()
}
