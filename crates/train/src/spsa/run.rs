//! An SPSA run. Its log of games is its only record of progress: a resume learns from them again.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::{fs, io};

use berolina_engine::{SearchConstant, Weights, search_signature};
use berolina_job::{ContentHash, Control, RunFolder, Settings, named_seed};
use berolina_records::{GameLog, GameRecord, Header};
use berolina_rules::{Color, Variant};
use berolina_selfplay::{
    BuiltinPlayer, Duel, Openings, RandomOpenings, Seat, all_cores, run_in_order,
};
use berolina_stats::PairCounts;
use serde::{Deserialize, Serialize};

use super::walk::{Axis, Walk};
use super::{Plan, report};
use crate::files::{FORMAT_VERSION, check_fit, publish, with_start};
use crate::{Elo, Error};

const GAMES_FILE: &str = "spsa.games";
const MEASURE_FILE: &str = "measure.games";

/// A run that tunes the search constants of some weights.
#[derive(Clone)]
#[non_exhaustive]
pub struct Spsa<'a> {
    variant: &'a Variant,
    start: &'a Weights,
    plan: &'a Plan,
    seed: u64,
    /// The starting weights' file, to name if a resume finds it changed.
    pub weights_file: Option<&'a Path>,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
}

/// The result of an SPSA run, as `summary.json` holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The variant's name.
    pub variant: String,
    /// The seed.
    pub seed: u64,
    /// The games tuned with.
    pub games: u64,
    /// The constants tuned.
    pub constants: Vec<Constant>,
    /// The fresh games of the tuned constants against the starting ones.
    pub pairs: PairCounts,
    /// The gain that those games show, if there were any.
    #[serde(flatten)]
    pub gain: Option<Elo>,
}

/// Where one constant started and ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its value before.
    pub start: i32,
    /// Its value after.
    pub tuned: i32,
}

/// The walk, and the games that have led to it.
struct Learner<'a> {
    walk: Walk<'a>,
    games: u64,
    first_leg: f64,
}

impl Learner<'_> {
    /// Takes in the next game. The first player has White in the first game of a pair.
    fn add(&mut self, game: &GameRecord) {
        let points = |color| game.result().map_or(0.5, |result| result.points(color));
        if self.games.is_multiple_of(2) {
            self.first_leg = points(Color::White);
        } else {
            self.walk.learn(2.0 * (self.first_leg + points(Color::Black) - 1.0));
        }
        self.games += 1;
    }
}

impl<'a> Spsa<'a> {
    /// A run that starts from the constants of `start`, and leaves its evaluation as it is.
    pub fn new(variant: &'a Variant, start: &'a Weights, plan: &'a Plan, seed: u64) -> Self {
        Self { variant, start, plan, seed, weights_file: None, threads: all_cores() }
    }

    /// A hash of all that decides the run, apart from the number of games.
    pub fn fingerprint(&self) -> ContentHash {
        self.settings().fingerprint()
    }

    /// Starts, resumes or extends the run in `folder`, and gives the tuned weights.
    pub fn run(
        &self,
        folder: impl AsRef<Path>,
        control: &Control,
    ) -> Result<(Weights, Summary), Error> {
        self.plan.check()?;
        check_fit(self.start, self.variant)?;
        let folder = RunFolder::open(folder, "spsa", &self.settings())?;
        let constants = self.plan.constants();
        let walk = self.tune(&folder, &constants, control)?;

        let mut weights = self.with_values(&constants, walk.values());
        let origin =
            format!("{} games at {}, seed {}", self.plan.games, self.plan.limit, self.seed);
        weights.origin_mut().insert("spsa".into(), origin);
        let pairs = self.measure(&folder, &weights, control)?;

        let outcome = |(&constant, tuned): (&SearchConstant, i32)| Constant {
            name: constant.name().to_owned(),
            start: self.start.constant(constant),
            tuned,
        };
        let summary = Summary {
            version: FORMAT_VERSION,
            variant: self.variant.to_string(),
            seed: self.seed,
            games: self.plan.games,
            constants: constants.iter().zip(walk.values()).map(outcome).collect(),
            pairs,
            gain: (pairs.pairs() > 0).then(|| Elo::of(&pairs)),
        };
        publish(&folder, &weights, &summary, &report::page(&summary, self.plan, &walk))?;
        Ok((weights, summary))
    }

    fn settings(&self) -> Settings {
        let settings = Settings::of(self.plan).extendable("games").extendable("measure_pairs");
        with_start(settings, self.variant, self.start, self.weights_file, self.seed)
    }

    fn tune(
        &self,
        folder: &RunFolder,
        constants: &[SearchConstant],
        control: &Control,
    ) -> Result<Walk<'a>, Error> {
        let axes = constants.iter().map(|&constant| self.axis(constant)).collect();
        let walk = Walk::new(self.plan, axes, named_seed(self.seed, "pushes"));
        let mut learner = Learner { walk, games: 0, first_leg: 0.0 };
        let header = Header::new(self.variant.clone(), self.seed)
            .with_signature(search_signature())
            .with_setting("spsa", format_args!("{:.16}", self.fingerprint()));
        let mut log = GameLog::open(folder.file(GAMES_FILE), &header, |game| learner.add(&game))?;

        let Plan { games: total, batch, .. } = *self.plan;
        if learner.games < total {
            // It measured the constants of a shorter run.
            remove_if_present(&folder.file(MEASURE_FILE))?;
            control.progress("Tuning", learner.games, total);
        }
        let openings = self.openings("spsa");
        while learner.games < total {
            let games = learner.games..total.min((learner.games / batch + 1) * batch);
            let centre = learner.walk.batch();
            let play = |(): &mut (), index: u64, stop: &AtomicBool| {
                let players = centre.players(index / 2).map(|v| self.with_values(constants, v));
                self.play(&players, &openings, index, stop)
            };
            let learn = |_, game: GameRecord| {
                log.append(&game)?;
                learner.add(&game);
                control.progress("Tuning", learner.games, total);
                Ok(ControlFlow::Continue(()))
            };
            run_in_order(games, self.threads, control, || (), play, learn)?;
        }
        log.sync()?;
        Ok(learner.walk)
    }

    fn play(
        &self,
        players: &[Weights; 2],
        openings: &Openings,
        index: u64,
        stop: &AtomicBool,
    ) -> Result<GameRecord, Error> {
        let limit = self.plan.limit;
        let mut players =
            players.each_ref().map(|weights| BuiltinPlayer::for_limit(weights, &limit));
        let mut seats = players.each_mut().map(|player| Seat::new(player, limit));
        seats.rotate_left((index % 2) as usize);
        let [white, black] = seats;
        let opening = openings.get(index / 2);
        let mut game = self.plan.referee().play(self.variant, opening, white, black, stop)?;
        game.set_index(index);
        Ok(game)
    }

    fn measure(
        &self,
        folder: &RunFolder,
        tuned: &Weights,
        control: &Control,
    ) -> Result<PairCounts, Error> {
        let Plan { limit, measure_pairs, .. } = *self.plan;
        let mut duel =
            Duel::with_limits(self.variant, [tuned, self.start], [limit; 2], measure_pairs);
        (duel.threads, duel.referee) = (self.threads, self.plan.referee());
        duel.seed = self.seed;
        let (path, openings) = (folder.file(MEASURE_FILE), self.openings("measure"));
        Ok(duel.run(path, &openings, &control.part("Measuring"))?)
    }

    fn axis(&self, constant: SearchConstant) -> Axis {
        let (least, most) = constant.range().into_inner();
        Axis { start: self.start.constant(constant), least, most, step: constant.step().into() }
    }

    fn with_values(
        &self,
        constants: &[SearchConstant],
        values: impl IntoIterator<Item = i32>,
    ) -> Weights {
        let mut weights = self.start.clone();
        for (&constant, value) in constants.iter().zip(values) {
            weights.set_constant(constant, value).expect("the walk stays within each range");
        }
        weights
    }

    fn openings(&self, purpose: &str) -> Openings {
        Openings::random(self.variant, named_seed(self.seed, purpose), RandomOpenings::default())
    }
}

fn remove_if_present(path: &Path) -> Result<(), berolina_job::Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.map_err(berolina_job::Error::io("remove", path)),
    }
}

#[cfg(test)]
mod tests {
    use berolina_records::Ending;
    use berolina_rules::GameResult::{BlackWins, WhiteWins};

    use super::*;

    #[test]
    fn the_constants_move_towards_the_player_who_won_with_both_colours() {
        let plan = Plan { learning_rate: 0.5, ..Plan::default() };
        let after = |results: [_; 2]| {
            let axis = Axis { start: 100, least: 0, most: 200, step: 10.0 };
            let mut learner =
                Learner { walk: Walk::new(&plan, vec![axis], 1), games: 0, first_leg: 0.0 };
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
