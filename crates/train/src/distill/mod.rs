//! Teaching one of our networks to Fairy-Stockfish.
//!
//! The teacher plays itself, or the user's games are read, and a network of Fairy-Stockfish's shape
//! is fitted to the games and to the teacher's evaluation of their positions.

mod plan;
mod summary;

use std::path::{Path, PathBuf};

use berolina_engine::{Model, Network};
use berolina_fit::Corpus;
use berolina_fit::network::Distiller;
use berolina_io::{ContentHash, Control, InvalidSetting, named_seed, remove_if_present};
use berolina_play::job::{Identity, Job, SUMMARY_FILE};
use berolina_play::{Openings, PlayerSpec, SelfPlay, all_cores};
use berolina_protocol::FairyVariant;
use berolina_records::{ReadOptions, game_files};
use berolina_rules::Variant;

pub use plan::Plan;
pub use summary::Summary;

use crate::effort::self_play_limit;
use crate::files::{FORMAT_VERSION, check_fit};
use crate::{Error, Training};

const GAMES_FILE: &str = "selfplay.games";
const VARIANTS_FILE: &str = "variants.ini";
const TEACHER_FOLDER: &str = "teacher";

/// The making of a network for Fairy-Stockfish. The same settings give the same bytes, on any number
/// of threads and after any restart.
#[derive(Clone)]
#[non_exhaustive]
pub struct Distillation<'a> {
    variant: &'a Variant,
    teacher: Model,
    plan: &'a Plan,
    seed: u64,
    /// Files or folders of games to learn from. With none, the teacher plays its own.
    pub games: &'a [PathBuf],
    /// How to read them.
    pub reading: ReadOptions,
    /// The teacher's file, to name if a resume finds it changed.
    pub weights_file: Option<&'a Path>,
    /// How many threads to use; one for each core by default.
    pub threads: usize,
}

impl<'a> Distillation<'a> {
    /// A teacher that [borrows](Model::borrowing) another variant's network, as
    /// [`Network::nearest`] may, is first adapted to this one.
    pub fn new(variant: &'a Variant, teacher: impl Into<Model>, plan: &'a Plan, seed: u64) -> Self {
        // In two armies' files the first army is White's.
        let teacher = teacher.into();
        let teacher = if teacher.fits(variant) { teacher.adapted_to(variant) } else { teacher };
        let (reading, threads) = (ReadOptions::default(), all_cores());
        Self { variant, teacher, plan, seed, games: &[], reading, weights_file: None, threads }
    }

    /// A hash of all that decides the run, apart from the number of games.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        Ok(self.identity()?.fingerprint())
    }

    /// Starts, resumes or extends the run in `folder`.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let job = Job::open(folder.as_ref(), self.identity()?, control)?;
        let games_played = if self.games.is_empty() { self.plan.games } else { 0 };
        let is_current = |it: &Summary| {
            let hash = ContentHash::of_file(job.file(&it.network));
            it.games_played == games_played && hash.is_ok_and(|hash| hash.to_string() == it.sha256)
        };
        let summary = match job.read_json(SUMMARY_FILE)?.filter(is_current) {
            Some(finished) => finished,
            None => self.distill(&job, games_played)?,
        };
        let fairy = FairyVariant::new(self.variant);
        let definition = (VARIANTS_FILE.to_owned(), fairy.section());
        let teacher = self.weights_file.and_then(Path::file_name).map(|it| it.to_string_lossy());
        job.publish(&summary.page(&fairy, teacher.as_deref()), &[definition], &summary)?;
        Ok(summary.in_folder(job.path()))
    }

    fn distill(&self, job: &Job, games_played: u64) -> Result<Summary, Error> {
        job.check_search()?;
        let mut teacher = job.identity().model(&self.teacher);
        let teacher_adapted = teacher.network().and_then(Network::borrowing).is_some();
        if teacher_adapted {
            teacher = self.adapt(teacher, job)?;
        }
        let (lessons, fit) = (self.plan.lessons(), self.plan.fit());
        // It is made before the games, so that a lack of memory is found before them too.
        let distiller = Distiller::new(&teacher, lessons, &fit, self.seed, self.threads)?;
        let files =
            if games_played > 0 { vec![self.play(&teacher, job)?] } else { self.games.to_vec() };
        let checkpoint = job.file(format!("fit-of-{games_played}.checkpoint"));
        let corpus = Corpus::open(&files, &self.reading)?;
        let (network, fit) = distiller.fit(corpus, Some(&checkpoint), job.control())?;

        let fairy = FairyVariant::new(self.variant);
        let (name, description) = (fairy.name(), format!("{}, by berolina distill", self.variant));
        let (file, bytes) =
            (format!("{name}.nnue"), network.to_bytes(fairy.native_pawn(), &description));
        job.write(&file, &bytes)?;
        remove_if_present(checkpoint)?;
        Ok(Summary {
            version: FORMAT_VERSION,
            variant: self.variant.to_string(),
            name,
            seed: self.seed,
            network: file.into(),
            variants_ini: VARIANTS_FILE.into(),
            sha256: ContentHash::of(bytes).to_string(),
            games_played,
            teacher_adapted,
            fit,
        })
    }

    fn adapt(&self, borrowed: Model, job: &Job) -> Result<Model, Error> {
        let plan = crate::Plan::adapting(self.plan.teacher_games.clone());
        let mut training =
            Training::new(self.variant, borrowed, &plan, named_seed(self.seed, "teacher"));
        training.threads = self.threads;
        Ok(training.run(job.file(TEACHER_FOLDER), &job.control().part("Teacher"))?.model().clone())
    }

    fn play(&self, teacher: &Model, job: &Job) -> Result<PathBuf, Error> {
        let Plan { games, nodes, openings, resign, .. } = *self.plan;
        let player = PlayerSpec::builtin("teacher", teacher, self_play_limit(teacher, nodes));
        let mut selfplay = SelfPlay::by(self.variant, player, self.seed, games);
        (selfplay.threads, selfplay.referee.resign) = (self.threads, Some(resign));
        let openings = Openings::random(self.variant, self.seed, openings);
        selfplay.run(job.file(GAMES_FILE), &openings, job.control())?;
        Ok(job.file(GAMES_FILE))
    }

    /// The fit would refuse another variant's games too, but only after the teacher's training.
    fn check_games(&self, files: &[PathBuf]) -> Result<(), Error> {
        for file in files {
            let corpus = Corpus::open(&[file], &self.reading)?;
            let is_other = |it: &&Variant| !it.rules().same_but_for_colours(self.variant.rules());
            if let Some(other) = corpus.variant().filter(is_other) {
                let (file, variant) = (file.display(), self.variant);
                let problem = format!("must be games of {variant}, but {file} has {other}");
                return Err(InvalidSetting::new("from", problem).into());
            }
        }
        Ok(())
    }

    fn identity(&self) -> Result<Identity, Error> {
        self.plan.check()?;
        check_fit(&self.teacher, self.variant)?;
        let mut identity = Identity::new("distill", self.plan)
            .extendable(["games"])
            .playing(self.variant, self.seed)
            .with_model("weights", &self.teacher, self.weights_file);
        if self.weights_file.is_none_or(Model::is_keyword) {
            identity = identity.keeping(&self.teacher, "shipped");
        }
        let files = self.games.iter().map(game_files).collect::<Result<Vec<_>, _>>()?.concat();
        identity = identity.with("from", vec![(); files.len()]);
        for (place, file) in files.iter().enumerate() {
            let key = format!("from.{place}");
            if !file.is_file() {
                let problem =
                    format!("must be files, to be found again on a resume, not {}", file.display());
                return Err(InvalidSetting::new("from", problem).into());
            }
            identity = identity.with(&key, ContentHash::of_file(file)?).read_from(&key, Some(file));
        }
        self.check_games(&files)?;
        Ok(identity)
    }
}
