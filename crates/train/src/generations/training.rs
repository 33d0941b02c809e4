//! A whole training run: its folder, and the chain of generations in it.

use std::path::Path;

use berolina_engine::{Weights, search_signature};
use berolina_job::{ContentHash, Control, RunFolder, Settings};
use berolina_records::{Book, Shard};
use berolina_rules::Variant;
use berolina_selfplay::{OpeningSource, Openings, all_cores};
use berolina_tune::Evidence;

use super::steps::Steps;
use super::{Generation, Plan, Summary, report};
use crate::error::require_within;
use crate::files::{FORMAT_VERSION, check_fit, publish, with_start};
use crate::{Elo, Error, InvalidSetting};

const JOB: &str = "train";
const EVIDENCE_FILE: &str = "evidence.json";

/// Generations of self-play, tuning and testing. The same settings give the same bytes in every
/// file, however the work is spread over threads, shards and restarts.
#[derive(Clone)]
#[non_exhaustive]
pub struct Training<'a> {
    pub(super) variant: &'a Variant,
    pub(super) start: &'a Weights,
    pub(super) plan: &'a Plan,
    pub(super) seed: u64,
    /// Openings for the self-play. Tests and measurements always start from random moves.
    pub book: Option<&'a Book>,
    /// The book's file, to name if a resume finds it changed.
    pub book_file: Option<&'a Path>,
    /// The starting weights' file, likewise.
    pub weights_file: Option<&'a Path>,
    /// How many threads to use; one for each core by default.
    pub threads: usize,
    /// The generation after which to pause. With 0, the run is only set up.
    pub until: Option<u32>,
}

/// The best weights of a run, and how they came about.
#[derive(Clone)]
pub struct Trained {
    weights: Weights,
    summary: Summary,
}

impl Trained {
    /// The weights kept last, or the starting ones if none was.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The figures of each generation.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl<'a> Training<'a> {
    /// A run that improves on the weights `start`.
    pub fn new(variant: &'a Variant, start: &'a Weights, plan: &'a Plan, seed: u64) -> Self {
        let (book, book_file, weights_file, until) = (None, None, None, None);
        let threads = all_cores();
        Self { variant, start, plan, seed, book, book_file, weights_file, threads, until }
    }

    /// A hash of all that decides the run, apart from the number of generations.
    pub fn fingerprint(&self) -> ContentHash {
        self.settings(self.plan).fingerprint()
    }

    /// Starts, resumes or extends the run in `folder`. The weights, summary and report there are
    /// brought up to date after every generation.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Trained, Error> {
        let folder = RunFolder::open(folder, JOB, &self.checked_settings()?)?;
        let mut summary = self.stored_summary(&folder, control)?;
        summary.generations.iter().for_each(|result| control.note(result.to_string()));

        let last = self.until.unwrap_or(self.plan.generations);
        for number in summary.generations.len() as u32 + 1..=last {
            let steps = Steps::new(self, &folder, number, control);
            let result = steps.finish(summary.best_generation, summary.strength)?;
            control.note(result.to_string());
            summary.add(result);
            if number < last {
                self.publish(&folder, &summary, None, control)?;
            }
        }

        let finished = summary.generations.len() == self.plan.generations as usize;
        if finished && summary.best_generation == 0 {
            control.warn("no candidate passed its test, so the result is the starting weights");
        }
        let evidence = if finished { self.evidence(&folder, &summary, control)? } else { None };
        let weights = self.publish(&folder, &summary, evidence.as_ref(), control)?;
        Ok(Trained { weights, summary })
    }

    /// Plays one shard of a generation's self-play into `generation-NNN/shard-I-of-N.games`, beside
    /// other processes that play the rest. All earlier generations must be finished. Merged into
    /// `selfplay.games` there, the shards are the games that [`run`](Self::run) would have played.
    pub fn play_shard(
        &self,
        folder: impl AsRef<Path>,
        generation: u32,
        shard: Shard,
        control: &Control,
    ) -> Result<berolina_selfplay::Summary, Error> {
        let settings = self.checked_settings()?;
        require_within("until", generation, 1, self.plan.generations)?;
        let folder = RunFolder::join(folder, JOB, &settings)?;
        let summary = self.stored_summary(&folder, control)?;
        let next = summary.generations.len() as u32 + 1;
        if generation > next {
            let problem = format!("is {generation}, but generation {next} is not finished");
            return Err(InvalidSetting::new("until", problem).into());
        }
        let earlier = &summary.generations[..generation as usize - 1];
        let parent = earlier.iter().rfind(|result| result.kept).map_or(0, |kept| kept.generation);
        let weights = Steps::new(self, &folder, parent, control).weights()?;
        Steps::new(self, &folder, generation, control).play(&weights, shard)
    }

    fn checked_settings(&self) -> Result<Settings, InvalidSetting> {
        self.plan.check()?;
        check_fit(self.start, self.variant)?;
        require_within("until", self.until.unwrap_or(0), 0, self.plan.generations)?;
        Ok(self.settings(&self.plan.spelled_out()))
    }

    fn settings(&self, plan: &Plan) -> Settings {
        let book = self.book.map(|book| Openings::book(book, None).description());
        let settings = Settings::of(plan)
            .extendable("generations")
            .extendable("selfplay.games")
            .extendable("selfplay.nodes")
            .with("book", book);
        let settings = self.book_file.iter().fold(settings, |s, path| s.read_from("book", path));
        with_start(settings, self.variant, self.start, self.weights_file, self.seed)
    }

    fn stored_summary(&self, folder: &RunFolder, control: &Control) -> Result<Summary, Error> {
        let mut summary = Summary {
            version: FORMAT_VERSION,
            variant: self.variant.to_string(),
            seed: self.seed,
            search_signature: search_signature(),
            planned_generations: self.plan.generations,
            best_generation: 0,
            strength: Elo::ZERO,
            generations: Vec::new(),
        };
        for number in 1..=self.plan.generations {
            match Steps::new(self, folder, number, control).stored_result()? {
                Some(result) => summary.add(result),
                None => break,
            }
        }
        Ok(summary)
    }

    /// The intervals of the best weights. They cost many fits, so they are stored.
    fn evidence(
        &self,
        folder: &RunFolder,
        summary: &Summary,
        control: &Control,
    ) -> Result<Option<Evidence>, Error> {
        let Some(best) = summary.generations.iter().rfind(|result| result.kept) else {
            return Ok(None);
        };
        let stored: Option<(u32, Evidence)> = folder.read_json(EVIDENCE_FILE)?;
        if let Some((_, evidence)) = stored.filter(|(number, _)| *number == best.generation) {
            return Ok(Some(evidence));
        }
        let evidence = Steps::new(self, folder, best.generation, control).evidence(best.parent)?;
        folder.write_json(EVIDENCE_FILE, &(best.generation, &evidence))?;
        Ok(Some(evidence))
    }

    fn publish(
        &self,
        folder: &RunFolder,
        summary: &Summary,
        evidence: Option<&Evidence>,
        control: &Control,
    ) -> Result<Weights, Error> {
        let weights = Steps::new(self, folder, summary.best_generation, control).weights()?;
        publish(folder, &weights, summary, &report::page(summary, self.plan, &weights, evidence))?;
        Ok(weights)
    }
}

impl Summary {
    fn add(&mut self, result: Generation) {
        if result.kept {
            self.best_generation = result.generation;
        }
        self.strength = result.strength;
        self.generations.push(result);
    }
}
