//! An SPSA run. Its log of games is its only record of progress: a resume learns from them again.

use std::ops::ControlFlow;
use std::path::Path;
use std::slice;
use std::sync::atomic::AtomicBool;

use berolina_engine::Model;
use berolina_io::{ContentHash, Control, named_seed, remove_if_present};
use berolina_play::job::{Identity, Job};
use berolina_play::{Duel, Openings, PlayerPool, PlayerSpec, RandomOpenings, all_cores};
use berolina_records::GameRecord;
use berolina_rules::{ByColor, Color, Variant};
use berolina_stats::PairCounts;

use super::parameters::Parameters;
use super::walk::Walk;
use super::{Constant, Plan, Summary, report};
use crate::files::{FORMAT_VERSION, check_fit};
use crate::{Elo, Error};

const GAMES_FILE: &str = "spsa.games";
const MEASURE_FILE: &str = "measure.games";

/// A run that tunes the built-in engine's search constants, or an outside engine's options.
#[derive(Clone)]
#[non_exhaustive]
pub struct Spsa<'a> {
    variant: &'a Variant,
    player: PlayerSpec,
    identity: Identity,
    plan: &'a Plan,
    seed: u64,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
}

/// The walk, and the games that have led to it.
struct Learner<'a> {
    walk: Walk<'a>,
    games: u64,
    forfeits: u64,
    first_leg: Option<f64>,
}

impl<'a> Learner<'a> {
    fn new(walk: Walk<'a>) -> Self {
        Self { walk, games: 0, forfeits: 0, first_leg: None }
    }

    /// Takes in the next game. The first player has White in the first game of a pair.
    fn add(&mut self, game: &GameRecord) {
        let points = |color| game.result().map(|result| result.points(color));
        if self.games.is_multiple_of(2) {
            self.first_leg = points(Color::White);
        } else {
            let both = self.first_leg.zip(points(Color::Black));
            self.walk.learn(both.map_or(0.0, |(first, second)| 2.0 * (first + second - 1.0)));
        }
        self.games += 1;
        self.forfeits += u64::from(game.result().is_none());
    }
}

impl<'a> Spsa<'a> {
    /// A run that starts from any player's constants or options, at the plan's limit.
    ///
    /// # Errors
    /// If the player's files cannot be read.
    pub fn of_player(
        variant: &'a Variant,
        player: PlayerSpec,
        plan: &'a Plan,
        seed: u64,
    ) -> Result<Self, Error> {
        let player = player.with_limit(plan.limit);
        let mut identity = Identity::new("spsa", plan).extendable(["games", "measure_pairs"]);
        if !player.is_plain() {
            identity = identity.with_player("engine", &player)?;
        }
        identity = identity.playing(variant, seed);
        if let Some(model) = player.model() {
            identity = identity.with_model("weights", model, player.weights_file());
        }
        Ok(Self { variant, player, identity, plan, seed, threads: all_cores() })
    }

    /// A hash of all that decides the run, apart from the number of games.
    pub fn fingerprint(&self) -> ContentHash {
        self.identity.fingerprint()
    }

    /// Starts, resumes or extends the run in `folder`, and gives the tuned player, or the starting
    /// one if that measured better.
    pub fn tune(
        &self,
        folder: impl AsRef<Path>,
        control: &Control,
    ) -> Result<(PlayerSpec, Summary), Error> {
        let identity = self.identity.clone().pinned(folder.as_ref(), control)?;
        Self { player: identity.player(&self.player), identity, ..*self }
            .run(folder.as_ref(), control)
    }

    fn run(&self, folder: &Path, control: &Control) -> Result<(PlayerSpec, Summary), Error> {
        let Self { variant, plan, threads, .. } = *self;
        plan.check()?;
        self.player.model().map_or(Ok(()), |model| check_fit(model, variant))?;
        let (players, openings) = (slice::from_ref(&self.player), self.openings("spsa"));
        let pool =
            PlayerPool::open(variant, players, plan.referee(), &openings.get(0), threads, control)?;
        let parameters =
            match (self.player.model(), self.player.program().zip(pool.introduction(0))) {
                (Some(model), _) => Parameters::of_model(model, plan)?,
                (_, Some((engine, said))) => Parameters::of_engine(engine, &said.options, plan)?,
                (None, None) => unreachable!("a player is built in or has introduced itself"),
            };

        let job = Job::open(folder, self.identity.clone(), control)?;
        let is_finished = |it: &Summary| it.games == plan.games;
        if let Some(summary) = job.result_of_another_search(is_finished)? {
            let tuned = |player: PlayerSpec, it: &Constant| {
                player.clone().with_option(&it.name, &it.tuned.to_string()).unwrap_or(player)
            };
            let tuned = summary.constants.iter().fold(self.noted_player(), tuned);
            return Ok((if summary.kept { tuned } else { self.player.clone() }, summary));
        }
        let Learner { walk, forfeits, .. } = self.learn(&pool, &parameters, &job)?;
        let engine = pool.introduction(0).map(|said| said.name.clone());
        drop(pool);
        let tuned = self.noted_player().with_values(&parameters.with(walk.values()));
        let pairs = self.measure(&job, &tuned)?;
        let gain = (pairs.pairs() > 0).then(|| Elo::of(&pairs));
        let kept = !gain.is_some_and(Elo::is_a_loss);
        let tuned = if kept { tuned } else { self.player.clone() };

        let outcomes = parameters.with(walk.values()).into_iter().zip(&parameters.axes);
        let constants =
            outcomes.map(|((name, tuned), it)| Constant { name, start: it.start, tuned });
        let summary = Summary {
            version: FORMAT_VERSION,
            variant: variant.to_string(),
            seed: self.seed,
            games: plan.games,
            forfeits,
            engine,
            constants: constants.collect(),
            pairs,
            gain,
            kept,
        };
        let weights_file = tuned.model().map(|model| format!("weights.{}", model.file_extension()));
        if let Some((name, model)) = weights_file.as_ref().zip(tuned.model()) {
            job.write(name, model.to_bytes())?;
        }
        let page = report::page(&summary, plan, &walk, weights_file.as_deref());
        job.publish(&page, &[], &summary)?;
        Ok((tuned, summary))
    }

    fn learn(
        &self,
        pool: &PlayerPool,
        parameters: &Parameters,
        job: &Job,
    ) -> Result<Learner<'a>, Error> {
        let walk = Walk::new(self.plan, parameters.axes.clone(), named_seed(self.seed, "pushes"));
        let mut learner = Learner::new(walk);
        let mut log = job.log(GAMES_FILE, (self.variant, self.seed), |game| learner.add(&game))?;

        let Plan { games: total, batch, .. } = *self.plan;
        (log.stage, log.total, log.threads) = ("Tuning", total, self.threads);
        if learner.games < total {
            // It measured the constants of a shorter run.
            remove_if_present(job.file(MEASURE_FILE))?;
        }
        let openings = self.openings("spsa");
        while learner.games < total {
            let games = learner.games..total.min((learner.games / batch + 1) * batch);
            let centre = learner.walk.batch();
            let play = |(): &mut (), index: u64, stop: &AtomicBool| {
                let mut values = centre.players(index / 2).map(|values| parameters.with(values));
                values.rotate_left((index % 2) as usize);
                let sides = ByColor::new((0, &*values[0]), (0, &*values[1]));
                pool.play_on(None, sides, &openings.get(index / 2), stop)
            };
            log.play(
                games,
                || (),
                play,
                |game, _| {
                    learner.add(game);
                    Ok::<_, Error>(ControlFlow::Continue(()))
                },
            )?;
        }
        log.check_forfeits()?;
        Ok(learner)
    }

    fn measure(&self, job: &Job, tuned: &PlayerSpec) -> Result<PairCounts, Error> {
        let players = [tuned.clone(), self.player.clone()];
        let mut duel = Duel::between(self.variant, players, self.seed, self.plan.measure_pairs);
        (duel.threads, duel.referee) = (self.threads, self.plan.referee());
        let (path, openings) = (job.file(MEASURE_FILE), self.openings("measure"));
        Ok(duel.run(path, &openings, &job.control().part("Measuring"))?)
    }

    /// The player, with a note of this run among those on the origin of its weights.
    fn noted_player(&self) -> PlayerSpec {
        let player = self.player.clone();
        let Some(mut weights) = player.model().and_then(Model::linear).cloned() else {
            return player;
        };
        let Plan { games, limit, .. } = self.plan;
        let note = format!("{games} games at {limit}, seed {}", self.seed);
        weights.origin_mut().insert("spsa".into(), note);
        player.with_model(weights.into())
    }

    fn openings(&self, purpose: &str) -> Openings {
        Openings::random(self.variant, named_seed(self.seed, purpose), RandomOpenings::default())
    }
}

#[cfg(test)]
mod tests {
    use berolina_records::Ending;
    use berolina_rules::GameResult::{BlackWins, WhiteWins};

    use super::super::walk::Axis;
    use super::*;

    #[test]
    fn the_constants_move_towards_the_player_who_won_with_both_colours() {
        let plan = Plan { learning_rate: 0.5, ..Plan::default() };
        let after = |results: [_; 2]| {
            let axis = Axis { start: 100, least: 0, most: 200, step: 10.0 };
            let mut learner = Learner::new(Walk::new(&plan, vec![axis], 1));
            let players = learner.walk.batch().players(0);
            for result in results {
                let mut game = GameRecord::new(Variant::chess(), Variant::chess().start());
                game.finish(Some(result), Ending::Resignation);
                learner.add(&game);
            }
            (learner.walk.values().collect::<Vec<_>>(), players)
        };
        // Two wins at half a push each go the whole way.
        let (values, [first, second]) = after([WhiteWins, BlackWins]);
        assert_eq!(values, first);
        assert_eq!(after([BlackWins, WhiteWins]).0, second);
        assert_eq!(after([WhiteWins, WhiteWins]).0, [100]);
    }
}
