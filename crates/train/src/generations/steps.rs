//! The steps of one generation. Each leaves a file, and is skipped or continued if that is there.
//!
//! No file is taken on trust. A file of games has its settings in its header, the header of the
//! test's games has the candidate's hash, and a file of figures is [sealed](super::sealed).

use std::path::PathBuf;

use berolina_engine::Model;
use berolina_io::{Control, Event, derive_seed, named_seed};
use berolina_play::job::Job;
use berolina_play::{Duel, Limit, Openings, PlayerSpec, RandomOpenings, SelfPlay, ShardFiles};
use berolina_records::Shard;
use berolina_stats::PairCounts;

use super::{Baseline, Generation, Training};
use crate::effort::self_play_limit;
use crate::{Elo, Error};

pub(super) const GAMES_FILE: &str = "selfplay.games";
pub(super) const RESULT_FILE: &str = "result.json";

/// One generation of a run whose folder is open.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a> {
    pub(super) training: &'a Training<'a>,
    pub(super) job: &'a Job,
    /// The generations before this one.
    earlier: &'a [Generation],
    pub(super) number: u32,
}

impl<'a> Steps<'a> {
    /// The generation that follows the `earlier` ones.
    pub(super) fn after(
        earlier: &'a [Generation],
        training: &'a Training<'a>,
        job: &'a Job,
    ) -> Self {
        Self { training, job, earlier, number: earlier.len() as u32 + 1 }
    }

    /// What the generation came to, if its file says that it is finished.
    pub(super) fn stored_result(&self) -> Result<Option<Generation>, Error> {
        self.read_sealed(&self.path_in_folder(RESULT_FILE))
    }

    /// Takes every step that is left, and checks those that are not.
    pub(super) fn finish(&self) -> Result<Generation, Error> {
        let (plan, best) = (self.training.plan, self.best()?);
        let (games, positions, draw_rate) = self.figures_of_games(&best.model)?;
        let (candidate, (fit, network)) = self.tune(&best)?;

        let test = self.test(&candidate.model, &best.model)?;
        // Borrowed weights misjudge the variant even where a test cannot show it, as between unequal
        // armies. So against a candidate that fits the games better, the burden of proof is theirs.
        let losses = match &network {
            Some(fit) => fit.start_loss().zip(fit.validation_loss()),
            None => fit.start_loss.zip(fit.validation_loss),
        };
        let has_learnt = losses.is_some_and(|(before, after)| after < before);
        let kept = match has_learnt && best.model.borrowing().is_some() {
            true => !plan.test.is_clearly_lost(&test),
            false => plan.test.is_passed(&test),
        };
        let baseline = if plan.measure.against == Baseline::Start { &self.start() } else { &best };
        let players = [&candidate.model, &baseline.model];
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
            network,
            test,
            kept,
            measure,
            strength,
        };
        self.write_sealed(&self.path_in_folder(RESULT_FILE), &result)?;
        Ok(result)
    }

    /// Plays the generation's games, or one shard of them into a file of its own.
    pub(super) fn play(
        &self,
        weights: &Model,
        shard: Shard,
    ) -> Result<berolina_play::Summary, Error> {
        let (mut job, openings) = self.self_play(weights);
        job.shard = shard;
        let control = self.control("self-play");
        let files =
            ShardFiles { whole: self.path(GAMES_FILE), folder: self.path(""), prefix: "shard-" };
        if shard == Shard::WHOLE && !files.whole.exists() {
            match files.absorb(self.training.plan.selfplay.games.at(self.number), &control) {
                Err(berolina_play::Error::Records(error)) if !control.is_cancelled() => {
                    control.warn(format!("{error}; so this process plays all of those games"));
                }
                other => other?,
            }
        }
        Ok(job.run(files.file(shard), &openings, &control)?)
    }

    /// The games, their positions and their share of draws. Those of a finished generation are not
    /// read again, and may have been deleted to save space.
    fn figures_of_games(&self, weights: &Model) -> Result<(u64, u64, f64), Error> {
        if let Some(Generation { games, positions, draw_rate, .. }) = self.stored_result()? {
            let (job, openings) = self.self_play(weights);
            job.check_file(&self.path(GAMES_FILE), &openings)?;
            return Ok((games, positions, draw_rate));
        }
        let played = self.play(weights, Shard::WHOLE)?;
        Ok((played.games, played.positions, played.draws as f64 / played.games as f64))
    }

    fn self_play(&self, weights: &Model) -> (SelfPlay<'_>, Openings) {
        let plan = &self.training.plan.selfplay;
        let (games, nodes) = (plan.games.at(self.number), plan.nodes.at(self.number));
        self.training.self_play(weights, games, nodes, self.seed("selfplay"))
    }

    pub(super) fn duel(
        &self,
        name: &str,
        players: [&Model; 2],
        pairs: u64,
        nodes: u64,
    ) -> Result<PairCounts, Error> {
        let variant = self.training.variant;
        let player = |(name, model)| PlayerSpec::builtin(name, model, Limit::nodes(nodes));
        let players = [("first", players[0]), ("second", players[1])].map(player);
        let mut duel = Duel::between(variant, players, self.seed(name), pairs);
        duel.threads = self.training.threads;
        let openings = Openings::random(variant, duel.seed, RandomOpenings::default());
        Ok(duel.run(self.path(&format!("{name}.games")), &openings, &self.control(name))?)
    }

    /// The generation whose weights play this one's games; 0 for the start.
    pub(super) fn parent(&self) -> u32 {
        self.earlier.iter().rfind(|result| result.kept).map_or(0, |kept| kept.generation)
    }

    /// This generation or an earlier one.
    pub(super) fn generation(&self, number: u32) -> Self {
        Self { earlier: &self.earlier[..number as usize - 1], number, ..*self }
    }

    pub(super) fn control(&self, step: &str) -> Control {
        let generations = self.training.plan.generations;
        let part =
            self.job.control().part(&format!("Generation {}/{generations}, {step}", self.number));
        // A step's own notes would bury the one line that each generation reports.
        self.job.control().with_listener(move |event| {
            if !matches!(event, Event::Note(_)) {
                part.report(event);
            }
        })
    }

    fn seed(&self, step: &str) -> u64 {
        derive_seed(named_seed(self.training.seed, step), self.number.into())
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.job.file(self.path_in_folder(name))
    }

    pub(super) fn path_in_folder(&self, name: &str) -> PathBuf {
        [&format!("generation-{:03}", self.number), name].iter().collect()
    }
}

impl Training<'_> {
    pub(super) fn self_play(
        &self,
        weights: &Model,
        games: u64,
        nodes: u64,
        seed: u64,
    ) -> (SelfPlay<'_>, Openings) {
        let player = PlayerSpec::builtin("builtin", weights, self_play_limit(weights, nodes));
        let mut job = SelfPlay::by(self.variant, player, seed, games);
        (job.threads, job.referee) = (self.threads, self.plan.selfplay.referee());
        (job, Openings::varied(self.variant, self.book, seed, self.plan.selfplay.openings))
    }
}
