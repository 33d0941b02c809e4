//! Which games to play, and which handicap to name. Nothing here plays a game.

use std::collections::{BTreeMap, HashSet};

use berolina_io::{Random, named_seed};
use berolina_rules::{Board, ByColor, Color};
use berolina_stats::Estimate;

use crate::Error;
use crate::handicap::Plan;
use crate::handicap::belief::{Belief, Lead};
use crate::handicap::handicap::Handicap;
use crate::playouts::{Playout, distinct_games, score_by_opening};

/// The pairs of games that a handicap gets if it is always tried.
const FIRST_PAIRS: usize = 2;
/// Each so many games, the search favours the likeliest handicaps by one more power.
const GAMES_TO_SHARPEN: f64 = 400.0;
/// A lead of about this much is as good as none.
const NEGLIGIBLE_ELO: f64 = 7.0;
/// The reach of a 97.5% interval over that of a 95% one, for a choice between two measurements.
const REACH_OF_TWO: f64 = 2.241_403 / 1.959_964;

/// What some games are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Search,
    /// Measuring the handicap with this number.
    Fresh {
        handicap: usize,
        is_runner_up: bool,
    },
}

/// Where games are played.
pub(crate) trait Arena {
    /// A game with each colour for each of these handicaps, by the colour of army A.
    fn play(&mut self, stage: Stage, pairs: &[usize]) -> Result<ByColor<Vec<Playout>>, Error>;
}

/// What a search found.
pub(crate) struct Outcome {
    /// The fresh games of the handicap that it names.
    pub(crate) chosen: Measurement,
    /// Those of the other, if it measured a runner-up too.
    pub(crate) rejected: Option<Measurement>,
    /// What all the games show, each counted once however often it was repeated.
    pub(crate) belief: Belief,
    /// For each handicap, its games in the search.
    pub(crate) games: Vec<u64>,
}

/// The fresh games of one handicap.
pub(crate) struct Measurement {
    pub(crate) handicap: usize,
    /// By the colour of army A.
    pub(crate) games: ByColor<Vec<Playout>>,
    pub(crate) is_runner_up: bool,
    is_one_of_two: bool,
}

impl Measurement {
    /// The games with a result in which army A had one of these colours, and its score in them.
    pub(crate) fn score(&self, colors: &[Color]) -> (u64, Estimate) {
        let mut points = Vec::new();
        for &color in colors {
            let scored = |game: &Playout| Some((game.opening, game.result?.points(color)));
            points.extend(self.games[color].iter().filter_map(scored));
        }
        let games = points.len() as u64;
        let score = score_by_opening(points).unwrap_or(Estimate::new(0.5, Some((0.0, 1.0))));
        let (value, reach) = (score.value(), if self.is_one_of_two { REACH_OF_TWO } else { 1.0 });
        let widened = |end: f64| (value + reach * (end - value)).clamp(0.0, 1.0);
        (games, Estimate::new(value, score.interval().map(|it| (widened(it.0), widened(it.1)))))
    }

    /// How many of the games with a result differ.
    pub(crate) fn distinct_games(&self) -> u64 {
        let games = Color::ALL.into_iter().flat_map(|color| &self.games[color]);
        distinct_games(games.filter(|game| game.result.is_some()).map(|game| game.opening))
    }

    /// How far its score lies from even.
    fn miss(&self) -> f64 {
        (self.score(&Color::ALL).1.value() - 0.5).abs()
    }
}

/// Searches, and measures the choice. If that misses, it measures a runner-up and names the nearer.
pub(crate) fn find(
    (base, handicaps): (&Board, &[Handicap]),
    plan: &Plan,
    seed: u64,
    arena: &mut impl Arena,
) -> Result<Outcome, Error> {
    let (belief, seen) = (Belief::new(base, handicaps), HashSet::new());
    let mut search = Search { handicaps, belief, seen, distinct: Totals::default(), arena };
    let games = search.explore(plan, named_seed(seed, "allocation"))?;

    let pairs = (plan.fresh_games() / 2) as usize;
    let first = search.nearest_to_even(None).expect("no list is empty");
    let mut chosen = search.measure(first, pairs, false)?;
    let mut rejected = None;
    if chosen.miss() > plan.tolerance
        && let Some(runner_up) = search.nearest_to_even(Some(first))
    {
        let mut other = search.measure(runner_up, pairs, true)?;
        (chosen.is_one_of_two, other.is_one_of_two) = (true, true);
        // The fresh games decide, and the model only breaks a tie.
        if (other.miss(), search.miss(runner_up)) < (chosen.miss(), search.miss(first)) {
            std::mem::swap(&mut chosen, &mut other);
        }
        rejected = Some(other);
    }
    let mut belief = Belief::new(base, handicaps);
    search.distinct.teach(&mut belief);
    Ok(Outcome { chosen, rejected, belief, games })
}

/// Games and army A's points in them, by handicap and by whether that army moved first.
#[derive(Default)]
struct Totals(BTreeMap<(usize, bool), (f64, f64)>);

impl Totals {
    fn add(&mut self, start: (usize, bool), points: f64) {
        let (games, sum) = self.0.entry(start).or_default();
        (*games, *sum) = (*games + 1.0, *sum + points);
    }

    fn teach(&self, belief: &mut Belief) {
        for (&(handicap, moves_first), &(games, points)) in &self.0 {
            belief.observe(handicap, moves_first, games, points);
        }
    }
}

struct Search<'a, A> {
    handicaps: &'a [Handicap],
    /// What steers the search. It takes in repeats too, or a start with few openings would seem to
    /// need games for ever.
    belief: Belief,
    /// The handicap, the colour and the opening of each game so far.
    seen: HashSet<(usize, Color, u64)>,
    distinct: Totals,
    arena: &'a mut A,
}

impl<A: Arena> Search<'_, A> {
    /// Plays the search's games, and counts each handicap's. No round depends on how many are to
    /// follow, so a longer search begins with the games of a shorter one.
    fn explore(&mut self, plan: &Plan, seed: u64) -> Result<Vec<u64>, Error> {
        let always = (0..self.handicaps.len()).filter(|&it| self.handicaps[it].is_always_tried);
        let first_pairs = always.collect::<Vec<_>>().repeat(FIRST_PAIRS);
        let (total, batch) = ((plan.games / 2) as usize, (plan.batch / 2) as usize);
        let mut games = vec![0; self.handicaps.len()];
        for done in (0..total).step_by(batch) {
            let lottery = self.lottery(2 * done);
            let choose = |pair: usize| {
                let ticket = Random::new(seed, pair as u64).unit() * lottery[lottery.len() - 1];
                let drawn = lottery.partition_point(|&sum| sum <= ticket).min(lottery.len() - 1);
                first_pairs.get(pair).copied().unwrap_or(drawn)
            };
            let pairs: Vec<usize> = (done..total.min(done + batch)).map(choose).collect();
            pairs.iter().for_each(|&handicap| games[handicap] += 2);
            self.play(Stage::Search, &pairs)?;
        }
        Ok(games)
    }

    /// The running sums of the handicaps' shares of the next games. A share is the likelihood that
    /// the handicap is even, to a power that grows with the games played. The likeliest gets no more
    /// than the second, or one run of luck would starve its rivals.
    fn lottery(&self, games: usize) -> Vec<f64> {
        let log_likelihood = |handicap| {
            let Lead { elo, variance } = self.belief.lead(handicap);
            let spread = variance + NEGLIGIBLE_ELO * NEGLIGIBLE_ELO;
            -(elo * elo / spread + libm::log(spread)) / 2.0
        };
        let logs: Vec<f64> = (0..self.handicaps.len()).map(log_likelihood).collect();
        let mut ranked = logs.clone();
        ranked.sort_by(|a, b| b.total_cmp(a));
        let ceiling = *ranked.get(1).unwrap_or(&ranked[0]);
        let power = 1.0 + games as f64 / GAMES_TO_SHARPEN;
        let add = |sum: &mut f64, log: &f64| {
            *sum += libm::exp(power * (log - ceiling).min(0.0));
            Some(*sum)
        };
        logs.iter().scan(0.0, add).collect()
    }

    /// The expected square of a handicap's lead.
    fn miss(&self, handicap: usize) -> f64 {
        let Lead { elo, variance } = self.belief.lead(handicap);
        elo * elo + variance
    }

    fn nearest_to_even(&self, except: Option<usize>) -> Option<usize> {
        let rivals = (0..self.handicaps.len()).filter(|&it| Some(it) != except);
        rivals.min_by(|&a, &b| self.miss(a).total_cmp(&self.miss(b)))
    }

    fn measure(
        &mut self,
        handicap: usize,
        pairs: usize,
        is_runner_up: bool,
    ) -> Result<Measurement, Error> {
        let games = self.play(Stage::Fresh { handicap, is_runner_up }, &vec![handicap; pairs])?;
        Ok(Measurement { handicap, games, is_runner_up, is_one_of_two: false })
    }

    /// Has the games played, and learns from them.
    fn play(&mut self, stage: Stage, pairs: &[usize]) -> Result<ByColor<Vec<Playout>>, Error> {
        let played = self.arena.play(stage, pairs)?;
        let mut totals = Totals::default();
        for color in Color::ALL {
            for (&handicap, game) in pairs.iter().zip(&played[color]) {
                let Some(result) = game.result else { continue };
                let start = (handicap, self.handicaps[handicap].moves_first(color));
                totals.add(start, result.points(color));
                if self.seen.insert((handicap, color, game.opening)) {
                    self.distinct.add(start, result.points(color));
                }
            }
        }
        totals.teach(&mut self.belief);
        Ok(played)
    }
}
