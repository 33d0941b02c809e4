//! The steps of one generation. Each leaves a file, and is skipped or continued if that is there.

use std::path::PathBuf;

use berolina_engine::Weights;
use berolina_job::{Control, Event, RunFolder, derive_seed, named_seed};
use berolina_records::{ReadOptions, Shard};
use berolina_selfplay::{Duel, Openings, RandomOpenings, SelfPlay};
use berolina_stats::PairCounts;
use berolina_tune::{Dataset, Evidence, Fit, Tuner};

use super::{Baseline, Generation, Training};
use crate::files::read_weights;
use crate::{Elo, Error};

const GAMES_FILE: &str = "selfplay.games";
const CANDIDATE_FILE: &str = "candidate.toml";
const FIT_FILE: &str = "fit.json";
const RESULT_FILE: &str = "result.json";

/// One generation of a run whose folder is open.
pub(super) struct Steps<'a> {
    training: &'a Training<'a>,
    folder: &'a RunFolder,
    number: u32,
    control: &'a Control,
}

impl<'a> Steps<'a> {
    /// Generation 0 has no steps, but has weights: the starting ones.
    pub(super) fn new(
        training: &'a Training<'a>,
        folder: &'a RunFolder,
        number: u32,
        control: &'a Control,
    ) -> Self {
        Self { training, folder, number, control }
    }

    /// What the generation came to, if it is finished.
    pub(super) fn stored_result(&self) -> Result<Option<Generation>, Error> {
        Ok(self.folder.read_json(file_of(self.number, RESULT_FILE))?)
    }

    /// The weights that the generation fitted.
    pub(super) fn weights(&self) -> Result<Weights, Error> {
        self.weights_of(self.number)
    }

    /// Takes every step that is left. `parent` is the best generation so far, of this `strength`.
    pub(super) fn finish(&self, parent: u32, strength: Elo) -> Result<Generation, Error> {
        let Training { plan, start, .. } = *self.training;
        let best = self.weights_of(parent)?;
        let played = self.play(&best, Shard::WHOLE)?;
        let fit = self.tune(&best)?;
        let candidate = self.weights()?;

        let test = self.duel("test", [&candidate, &best], plan.test.pairs, plan.test.nodes)?;
        let kept = test.estimate().is_some_and(|estimate| estimate.los() >= plan.test.los);
        let baseline = if plan.measure.against == Baseline::Start { start } else { &best };
        let players = [&candidate, baseline];
        let measure = kept
            .then(|| self.duel("measure", players, plan.measure.pairs, plan.measure.nodes))
            .transpose()?;

        let strength = match (measure, plan.measure.against) {
            (None, _) => strength,
            (Some(pairs), Baseline::Start) => Elo::of(&pairs),
            (Some(pairs), Baseline::Previous) => strength.plus(Elo::of(&pairs)),
        };

        let result = Generation {
            generation: self.number,
            parent,
            games: played.games,
            positions: played.positions,
            nodes: plan.selfplay.nodes.at(self.number),
            draw_rate: played.draws as f64 / played.games as f64,
            fit,
            test,
            kept,
            measure,
            strength,
        };
        self.folder.write_json(file_of(self.number, RESULT_FILE), &result)?;
        Ok(result)
    }

    /// Plays the generation's games, or one shard of them into a file of its own.
    pub(super) fn play(
        &self,
        weights: &Weights,
        shard: Shard,
    ) -> Result<berolina_selfplay::Summary, Error> {
        let Training { variant, book, threads, .. } = *self.training;
        let (plan, seed) = (&self.training.plan.selfplay, self.seed("selfplay"));
        let (games, nodes) = (plan.games.at(self.number), plan.nodes.at(self.number));
        let mut job = SelfPlay::new(variant, weights, seed, games, nodes);
        (job.shard, job.threads, job.referee) = (shard, threads, plan.referee());

        let name = match shard {
            Shard::WHOLE => GAMES_FILE.to_owned(),
            _ => format!("shard-{}-of-{}.games", shard.index(), shard.count()),
        };
        let openings = Openings::varied(variant, book, seed, plan.openings);
        Ok(job.run(self.path(&name), &openings, &self.control("self-play"))?)
    }

    /// Fits the generation again, and resamples its games for the report's intervals.
    pub(super) fn evidence(&self, parent: u32) -> Result<Evidence, Error> {
        let parent = self.weights_of(parent)?;
        let tuner = self.tuner(&parent)?;
        let (data, fit) = self.fit(&tuner)?;
        Ok(tuner.evidence(
            &data,
            &fit,
            self.training.plan.measure.resamples,
            &self.control("intervals"),
        )?)
    }

    fn tune(&self, parent: &Weights) -> Result<berolina_tune::Summary, Error> {
        if let Some(summary) = self.folder.read_json(file_of(self.number, FIT_FILE))? {
            return Ok(summary);
        }
        let (_, fit) = self.fit(&self.tuner(parent)?)?;
        let mut candidate = fit.weights().clone();
        let origin = candidate.origin_mut();
        origin.insert("made_by".into(), "berolina train".into());
        origin.insert("generation".into(), self.number.to_string());
        origin.insert("recipe".into(), self.training.plan.recipe(self.number));
        origin.insert("seed".into(), self.training.seed.to_string());
        origin.insert("search_signature".into(), berolina_engine::search_signature().to_string());

        self.folder.write(file_of(self.number, CANDIDATE_FILE), candidate.to_toml())?;
        self.folder.write_json(file_of(self.number, FIT_FILE), fit.summary())?;
        Ok(fit.summary().clone())
    }

    /// One seed serves all generations, so that a held-out game stays held out.
    fn tuner(&self, parent: &Weights) -> Result<Tuner, Error> {
        let Training { plan, seed, threads, .. } = *self.training;
        Ok(Tuner::new(parent, &plan.tune, seed, threads)?)
    }

    fn fit(&self, tuner: &Tuner) -> Result<(Dataset, Fit), Error> {
        let oldest = self.number.saturating_sub(self.training.plan.selfplay.window) + 1;
        let games_of = |number| self.folder.file(file_of(number, GAMES_FILE));
        let files: Vec<_> = (oldest..=self.number).map(games_of).collect();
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

    fn weights_of(&self, number: u32) -> Result<Weights, Error> {
        match number {
            0 => Ok(self.training.start.clone()),
            _ => read_weights(&self.folder.file(file_of(number, CANDIDATE_FILE))),
        }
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
        self.folder.file(file_of(self.number, name))
    }
}

fn file_of(generation: u32, name: &str) -> PathBuf {
    [&format!("generation-{generation:03}"), name].iter().collect()
}
