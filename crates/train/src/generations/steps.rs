//! The steps of one generation. Each leaves a file, and is skipped or continued if that is there.
//!
//! No file is taken on trust. A file of games has its settings in its header, and the header of the
//! test's games has the candidate's hash.

use std::path::PathBuf;

use berolina_engine::Weights;
use berolina_job::{Control, Event, RunFolder, derive_seed, named_seed};
use berolina_records::{GamesReader, ReadOptions, Shard};
use berolina_selfplay::{Duel, ModelId, Openings, RandomOpenings, SelfPlay, ShardFiles};
use berolina_stats::PairCounts;
use berolina_tune::{Dataset, Evidence, Fit, Tuner};

use super::{Baseline, Generation, Training};
use crate::files::{read_if_sound, read_weights};
use crate::{Elo, Error};

const GAMES_FILE: &str = "selfplay.games";
const CANDIDATE_FILE: &str = "candidate.toml";
const FIT_FILE: &str = "fit.json";
const TEST_FILE: &str = "test.games";
const RESULT_FILE: &str = "result.json";

/// One generation of a run whose folder is open.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    training: &'a Training<'a>,
    folder: &'a RunFolder,
    /// The generations before this one.
    earlier: &'a [Generation],
    number: u32,
    control: &'a Control,
}

impl<'a> Steps<'a> {
    /// The generation that follows the `earlier` ones.
    pub(super) fn after(
        earlier: &'a [Generation],
        training: &'a Training<'a>,
        folder: &'a RunFolder,
        control: &'a Control,
    ) -> Self {
        Self { training, folder, earlier, number: earlier.len() as u32 + 1, control }
    }

    /// What the generation came to, if its file says that it is finished.
    pub(super) fn stored_result(&self) -> Result<Option<Generation>, Error> {
        read_if_sound(self.folder, self.path_in_folder(RESULT_FILE))
    }

    /// The weights kept last before this generation, or the starting ones.
    pub(super) fn best_weights(&self) -> Result<Weights, Error> {
        match self.parent() {
            0 => Ok(self.start()),
            parent => self.generation(parent).tested_candidate(),
        }
    }

    /// Takes every step that is left, and checks those that are not.
    pub(super) fn finish(&self) -> Result<Generation, Error> {
        let (plan, best) = (self.training.plan, self.best_weights()?);
        let (games, positions, draw_rate) = self.figures_of_games(&best)?;
        let (candidate, fit) = self.tune(&best)?;

        let test = self.duel("test", [&candidate, &best], plan.test.pairs, plan.test.nodes)?;
        let kept = test.estimate().is_some_and(|estimate| estimate.los() >= plan.test.los);
        let baseline = if plan.measure.against == Baseline::Start { &self.start() } else { &best };
        let players = [&candidate, baseline];
        let measure = kept
            .then(|| self.duel("measure", players, plan.measure.pairs, plan.measure.nodes))
            .transpose()?;

        let strength = self.earlier.last().map_or(Elo::ZERO, |last| last.strength);
        let strength = match (measure, plan.measure.against) {
            (None, _) => strength,
            (Some(pairs), Baseline::Start) => Elo::of(&pairs),
            (Some(pairs), Baseline::Previous) => strength.plus(Elo::of(&pairs)),
        };

        let result = Generation {
            generation: self.number,
            parent: self.parent(),
            games,
            positions,
            nodes: plan.selfplay.nodes.at(self.number),
            draw_rate,
            fit,
            test,
            kept,
            measure,
            strength,
        };
        self.folder.write_versioned(self.path_in_folder(RESULT_FILE), &result)?;
        Ok(result)
    }

    /// Plays the generation's games, or one shard of them into a file of its own.
    pub(super) fn play(
        &self,
        weights: &Weights,
        shard: Shard,
    ) -> Result<berolina_selfplay::Summary, Error> {
        let (mut job, openings) = self.self_play(weights);
        job.shard = shard;
        let control = self.control("self-play");
        let files =
            ShardFiles { whole: self.path(GAMES_FILE), folder: self.path(""), prefix: "shard-" };
        if shard == Shard::WHOLE && !files.whole.exists() {
            match files.absorb(self.training.plan.selfplay.games.at(self.number), &control) {
                Err(berolina_selfplay::Error::Records(error)) if !control.is_cancelled() => {
                    control.warn(format!("{error}; so this process plays all of those games"));
                }
                other => other?,
            }
        }
        Ok(job.run(files.file(shard), &openings, &control)?)
    }

    /// Fits the generation again, and resamples its games for the report's intervals.
    pub(super) fn evidence(&self) -> Result<Evidence, Error> {
        let tuner = self.tuner(&self.best_weights()?)?;
        let (data, fit) = self.fit(&tuner)?;
        let resamples = self.training.plan.measure.resamples;
        Ok(tuner.evidence(&data, &fit, resamples, &self.control("intervals"))?)
    }

    /// The games, their positions and their share of draws. Those of a finished generation are not
    /// read again, and may have been deleted to save space.
    fn figures_of_games(&self, weights: &Weights) -> Result<(u64, u64, f64), Error> {
        if let Some(Generation { games, positions, draw_rate, .. }) = self.stored_result()? {
            let (job, openings) = self.self_play(weights);
            job.check_file(&self.path(GAMES_FILE), &openings)?;
            return Ok((games, positions, draw_rate));
        }
        let played = self.play(weights, Shard::WHOLE)?;
        Ok((played.games, played.positions, played.draws as f64 / played.games as f64))
    }

    fn self_play<'b>(&'b self, weights: &'b Weights) -> (SelfPlay<'b>, Openings) {
        let Training { variant, book, threads, .. } = *self.training;
        let (plan, seed) = (&self.training.plan.selfplay, self.seed("selfplay"));
        let (games, nodes) = (plan.games.at(self.number), plan.nodes.at(self.number));
        let mut job = SelfPlay::new(variant, weights, seed, games, nodes);
        (job.threads, job.referee) = (threads, plan.referee());
        (job, Openings::varied(variant, book, seed, plan.openings))
    }

    /// The candidate's file, if it holds the weights that played the test.
    fn tested_candidate(&self) -> Result<Weights, Error> {
        let path = self.path(CANDIDATE_FILE);
        let candidate = read_weights(&path)?;
        let test = GamesReader::open(self.path(TEST_FILE))?;
        let tested = test.header().setting("first.weights");
        if !tested.is_some_and(|hash| ModelId::of(&(&candidate).into()).is(hash)) {
            let cause = format!("these are not the weights that played in {TEST_FILE}");
            return Err(berolina_job::Error::Damaged { path, cause }.into());
        }
        Ok(candidate)
    }

    fn tune(&self, parent: &Weights) -> Result<(Weights, berolina_tune::Summary), Error> {
        let stored = read_if_sound(self.folder, self.path_in_folder(FIT_FILE))?;
        if let Some(stored) = self.tested_candidate().ok().zip(stored) {
            return Ok(stored);
        }
        let (_, fit) = self.fit(&self.tuner(parent)?)?;
        let mut candidate = fit.weights().clone();
        let origin = candidate.origin_mut();
        origin.insert("made_by".into(), "berolina train".into());
        origin.insert("generation".into(), self.number.to_string());
        origin.insert("recipe".into(), self.training.plan.recipe(self.number));
        origin.insert("seed".into(), self.training.seed.to_string());
        origin.insert("search_signature".into(), berolina_engine::search_signature().to_string());

        self.folder.write(self.path_in_folder(CANDIDATE_FILE), candidate.to_toml())?;
        self.folder.write_versioned(self.path_in_folder(FIT_FILE), fit.summary())?;
        Ok((candidate, fit.summary().clone()))
    }

    /// One seed serves all generations, so that a held-out game stays held out.
    fn tuner(&self, parent: &Weights) -> Result<Tuner, Error> {
        let Training { plan, seed, threads, .. } = *self.training;
        Ok(Tuner::new(parent, &plan.tune, seed, threads)?)
    }

    fn fit(&self, tuner: &Tuner) -> Result<(Dataset, Fit), Error> {
        let oldest = self.number.saturating_sub(self.training.plan.selfplay.window) + 1;
        let mut files = Vec::new();
        for steps in (oldest..=self.number).map(|number| self.generation(number)) {
            // It plays nothing unless games have gone missing.
            steps.play(&steps.best_weights()?, Shard::WHOLE)?;
            files.push(steps.path(GAMES_FILE));
        }
        let data = tuner.read(&files, &ReadOptions::default(), &self.control("tuning"))?;
        let fit = tuner.fit(&data, &self.control("tuning"))?;
        Ok((data, fit))
    }

    fn duel(
        &self,
        name: &str,
        players: [&Weights; 2],
        pairs: u64,
        nodes: u64,
    ) -> Result<PairCounts, Error> {
        let variant = self.training.variant;
        let mut duel = Duel::new(variant, players, [nodes; 2], pairs);
        (duel.seed, duel.threads) = (self.seed(name), self.training.threads);
        let openings = Openings::random(variant, duel.seed, RandomOpenings::default());
        Ok(duel.run(self.path(&format!("{name}.games")), &openings, &self.control(name))?)
    }

    fn start(&self) -> Weights {
        self.training.plan.tune.starting_weights(self.training.start)
    }

    /// The generation whose weights play this one's games; 0 for the start.
    fn parent(&self) -> u32 {
        self.earlier.iter().rfind(|result| result.kept).map_or(0, |kept| kept.generation)
    }

    /// This generation or an earlier one.
    pub(super) fn generation(&self, number: u32) -> Self {
        Self { earlier: &self.earlier[..number as usize - 1], number, ..*self }
    }

    fn control(&self, step: &str) -> Control {
        let generations = self.training.plan.generations;
        let part = self.control.part(&format!("Generation {}/{generations}, {step}", self.number));
        // A step's own notes would bury the one line that each generation reports.
        self.control.with_listener(move |event| {
            if !matches!(event, Event::Note(_)) {
                part.report(event);
            }
        })
    }

    fn seed(&self, step: &str) -> u64 {
        derive_seed(named_seed(self.training.seed, step), self.number.into())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.file(self.path_in_folder(name))
    }

    fn path_in_folder(&self, name: &str) -> PathBuf {
        [&format!("generation-{:03}", self.number), name].iter().collect()
    }
}
