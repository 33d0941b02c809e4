//! The games of one variant at one budget, grouped into independent units.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use berolina_records::GameRecord;
use berolina_rules::{Color, GameResult, Position, Variant};
use berolina_stats::{Estimate, Mean, normalized_elo};
use rayon::prelude::*;

use super::Facts;
use super::patterns::PatternCounter;
use super::phase::material;
use crate::balance::opening;

/// Fewer openings than this are a fixed setting of the games and not a sample, so games become the
/// units.
const FEWEST_OPENINGS: usize = 30;

/// How many games are kept whole, for readers to replay.
const EXAMPLES: usize = 10;
/// How many are kept while a sample may yet be split by its starts.
const EXAMPLES_OF_ALL_STARTS: usize = 30 * EXAMPLES;

/// How many games are gathered to be measured on all threads, and how many a thread takes at a time.
pub(crate) const GAMES_AT_A_TIME: usize = 2048;
const GAMES_IN_A_SHARE: usize = 64;

pub(crate) const USUAL_START: &str = "the usual start";

/// The one start of some games: [`USUAL_START`], or a FEN.
pub(crate) fn start_in_words(variant: &Variant, start: &Position) -> String {
    let is_usual = variant.start_count() == 1 && start.hash() == variant.start().hash();
    if is_usual { USUAL_START.to_owned() } else { start.fen() }
}

pub(crate) struct Sample {
    pub(crate) variant: Variant,
    /// The nodes searched for each move, if known.
    pub(crate) nodes: Option<u64>,
    /// Who played, unless it was the built-in engine.
    pub(crate) engine: Option<String>,
    /// Where its games start, in words that can follow "from".
    pub(crate) start: String,
    /// The user's name for that start, if it is one of several.
    pub(crate) start_name: Option<String>,
    /// The names of the opening rules that took turns. There is at least one.
    pub(crate) rules: Vec<String>,
    /// Equal for samples whose openings and players allow one variant to be set against another.
    pub(crate) method: String,
    /// What limits a verdict on it, apart from its start and its forfeits.
    pub(crate) provisos: Vec<String>,
    /// Whether the variant's main findings rest on this sample.
    pub(crate) primary: bool,
    /// The finished games, in the order of their files.
    pub(crate) games: Vec<Facts>,
    /// The games with no result, which enter no measure.
    pub(crate) unfinished: u64,
    /// The forfeited games, which enter none either.
    pub(crate) forfeits: u64,
    /// The first few games, whole.
    pub(crate) examples: Vec<GameRecord>,
    /// For each unit, the places of its games.
    units: Vec<Vec<usize>>,
}

/// A [`Sample`] that is still being read.
pub(crate) struct SampleBuilder {
    sample: Sample,
    /// The start of each game with no result, and whether it was forfeited.
    void: Vec<(Position, bool)>,
    /// The games that have yet to be reduced to their facts.
    waiting: Vec<GameRecord>,
}

impl SampleBuilder {
    pub(crate) fn new(variant: &Variant, nodes: Option<u64>) -> Self {
        let (games, examples, units) = Default::default();
        let sample = Sample {
            variant: variant.clone(),
            nodes,
            engine: None,
            start: USUAL_START.to_owned(),
            start_name: None,
            rules: vec!["not known".to_owned()],
            method: String::new(),
            provisos: Vec::new(),
            primary: false,
            games,
            unfinished: 0,
            forfeits: 0,
            examples,
            units,
        };
        Self { sample, void: Vec::new(), waiting: Vec::new() }
    }

    pub(crate) fn add(&mut self, game: GameRecord) {
        self.waiting.push(game);
        if self.waiting.len() == GAMES_AT_A_TIME {
            self.measure_waiting();
        }
    }

    fn measure_waiting(&mut self) {
        let sample = &mut self.sample;
        let shares = self.waiting.par_chunks(GAMES_IN_A_SHARE).flat_map_iter(|games| {
            let mut counter = PatternCounter::new(&sample.variant);
            games.iter().map(move |game| Facts::of(game, counter.as_mut()))
        });
        let facts: Vec<_> = shares.collect();
        for (game, facts) in self.waiting.drain(..).zip(facts) {
            match facts {
                Some(facts) => sample.games.push(facts),
                None => self.void.push((*game.start(), game.is_forfeit())),
            }
            let alike = sample.examples.iter().filter(|it| it.start() == game.start());
            if sample.examples.len() < EXAMPLES_OF_ALL_STARTS && alike.count() < EXAMPLES {
                sample.examples.push(game);
            }
        }
    }

    /// The start of each game, in no order.
    pub(crate) fn starts(&self) -> impl Iterator<Item = &Position> {
        let measured = self.sample.games.iter().map(|game| &game.start);
        let void = self.void.iter().map(|it| &it.0);
        measured.chain(void).chain(self.waiting.iter().map(GameRecord::start))
    }

    /// Takes out the games from one start.
    pub(crate) fn split_off(&mut self, start: &Position) -> Self {
        self.measure_waiting();
        let is_it = |other: &Position| other.hash() == start.hash();
        let own = &mut self.sample;
        let mut part = Self::new(&own.variant, own.nodes);
        part.sample.games = match own.games.iter().all(|it| is_it(&it.start)) {
            true => std::mem::take(&mut own.games),
            false => own.games.extract_if(.., |it| is_it(&it.start)).collect(),
        };
        part.sample.examples = own.examples.extract_if(.., |it| is_it(it.start())).collect();
        part.void = self.void.extract_if(.., |it| is_it(&it.0)).collect();
        part
    }

    /// Adds the games of another.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.measure_waiting();
        other.measure_waiting();
        self.sample.games.extend(other.sample.games);
        self.sample.examples.extend(other.sample.examples);
        self.sample.examples.truncate(EXAMPLES);
        self.void.extend(other.void);
    }

    pub(crate) fn finish(mut self) -> Sample {
        self.measure_waiting();
        let mut sample = self.sample;
        sample.forfeits = self.void.iter().filter(|it| it.1).count() as u64;
        sample.unfinished = self.void.len() as u64 - sample.forfeits;
        sample.examples.truncate(EXAMPLES);
        sample.units = group(&sample.games, |game| Some(game.opening));
        if sample.units.len() < FEWEST_OPENINGS {
            sample.units = group(&sample.games, |game| game.identity);
        }
        sample
    }
}

/// The places of the games that share each key, in the order first met. A game with no key is
/// alone.
fn group<K: Eq + Hash>(games: &[Facts], key: impl Fn(&Facts) -> Option<K>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of = HashMap::new();
    for (place, game) in games.iter().enumerate() {
        let group =
            key(game).map_or(groups.len(), |key| *group_of.entry(key).or_insert(groups.len()));
        match groups.get_mut(group) {
            Some(group) => group.push(place),
            None => groups.push(vec![place]),
        }
    }
    groups
}

impl Sample {
    pub(crate) fn is_control(&self) -> bool {
        self.variant == Variant::chess()
    }

    /// Whether a difference between the two can be put down to their variants.
    pub(crate) fn is_played_like(&self, other: &Sample) -> bool {
        // A rule change may take away the rights to castle, which follow the men and the turn.
        let [ours, theirs] = [self, other].map(|it| it.start.split(' ').take(2));
        ours.eq(theirs) && self.method == other.method
    }

    /// The games of each independent unit: an opening, or the copies of one game.
    pub(crate) fn units(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = &Facts>> {
        self.units.iter().map(|places| places.iter().map(|&place| &self.games[place]))
    }

    /// For each game, the number of its unit.
    pub(crate) fn unit_of_each_game(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.games.len()];
        for (number, places) in self.units.iter().enumerate() {
            places.iter().for_each(|&place| numbers[place] = number);
        }
        numbers
    }

    /// The position from which every game starts, if there is one.
    pub(crate) fn common_start(&self) -> Option<Position> {
        let start = self.games.first()?.start;
        self.games.iter().all(|game| game.start == start).then_some(start)
    }

    /// Whether these are the games of `other` with the colours changed: the same budget, and each
    /// army starting with the same men. A book's captures may differ a little by chance.
    pub(crate) fn mirrors(&self, other: &Sample) -> bool {
        const MOST_MEN: f64 = 0.25;
        let lead = |sample: &Sample, role: usize| {
            let men = sample.games.iter().map(|game| material(&game.start));
            let leads =
                men.map(|it| f64::from(it[Color::White][role]) - f64::from(it[Color::Black][role]));
            leads.sum::<f64>() / sample.games.len().max(1) as f64
        };
        other.variant == self.variant.swapped()
            && other.nodes == self.nodes
            && other.method == self.method
            && (0..5).all(|role| (lead(self, role) + lead(other, role)).abs() <= MOST_MEN)
    }

    pub(crate) fn distinct_games(&self) -> u64 {
        let mut seen = HashSet::new();
        self.games
            .iter()
            .filter(|game| game.identity.is_none_or(|identity| seen.insert(identity)))
            .count() as u64
    }

    pub(crate) fn count(&self, result: GameResult) -> u64 {
        self.games.iter().filter(|game| game.result == result).count() as u64
    }

    /// The mean of a measure over the games that have it.
    pub(crate) fn mean(&self, measure: impl Fn(&Facts) -> Option<f64>) -> Mean {
        let mut mean = Mean::default();
        self.units().for_each(|games| mean.add_unit(games.filter_map(&measure)));
        mean
    }

    /// The share of games that pass a test.
    pub(crate) fn rate(&self, test: impl Fn(&Facts) -> bool) -> Option<Estimate> {
        self.mean(|game| Some(test(game).into())).share()
    }

    pub(crate) fn white_score(&self) -> Option<Estimate> {
        self.mean(|game| Some(game.white_score())).share()
    }

    /// The place of a game's opening rule.
    pub(crate) fn rule_of(&self, game: &Facts) -> usize {
        opening::turn(game.index, self.rules.len())
    }

    /// White's points under each opening rule.
    pub(crate) fn points_by_rule(&self) -> impl Iterator<Item = Mean> {
        (0..self.rules.len())
            .map(|rule| self.mean(|game| (self.rule_of(game) == rule).then(|| game.white_score())))
    }

    pub(crate) fn white_normalized_elo(&self) -> Option<Estimate> {
        let units = self.units().map(|games| games.map(Facts::white_score).collect::<Vec<_>>());
        normalized_elo(&units.collect::<Vec<_>>())
    }

    pub(crate) fn draw_rate(&self) -> Option<Estimate> {
        self.rate(|game| game.result == GameResult::Draw)
    }

    pub(crate) fn mean_plies(&self) -> Option<Estimate> {
        self.mean(|game| Some(game.plies.into()))
            .average()
            .map(|mean| mean.map(|plies| plies.max(0.0)))
    }

    pub(crate) fn lead_changes(&self) -> Option<Estimate> {
        self.mean(|game| game.lead_changes.map(f64::from))
            .average()
            .map(|mean| mean.map(|changes| changes.max(0.0)))
    }
}
