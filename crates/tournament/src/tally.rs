//! The results that count, by pairing. A match and a pool of files both count here.

use std::collections::BTreeMap;

use berolina_play::{HeadToHead, Leg};
use berolina_records::{Ending, Likeness};
use berolina_rules::{ByColor, Color, GameResult};
use berolina_stats::{Lead, PairCounts, Results};

/// A game with a result, between numbered players.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub(crate) players: ByColor<usize>,
    pub(crate) result: GameResult,
    pub(crate) ending: Ending,
    pub(crate) likeness: Likeness,
}

impl Played {
    /// Its players, the one with the lower number first.
    fn pairing(&self) -> [usize; 2] {
        let [white, black] = Color::ALL.map(|color| self.players[color]);
        [white.min(black), white.max(black)]
    }

    fn leg(&self) -> Leg {
        let is_white = self.players[Color::White] == self.pairing()[0];
        Leg {
            color: if is_white { Color::White } else { Color::Black },
            result: self.result,
            likeness: self.likeness,
            is_forfeit: matches!(self.ending, Ending::Fault(..)),
        }
    }
}

/// Decides which games count, and keeps their [`Scores`].
#[derive(Default)]
pub(crate) struct Tally {
    evidence: BTreeMap<[usize; 2], HeadToHead>,
    pub(crate) scores: Scores,
}

impl Tally {
    /// Takes in a single game or the two of a pair, and tells whether they count.
    pub(crate) fn add(&mut self, games: &[Played]) -> bool {
        let pairing = games[0].pairing();
        let evidence = self.evidence.entry(pairing).or_default();
        let counts = evidence.add(&games.iter().map(Played::leg).collect::<Vec<_>>());
        if counts {
            self.scores.count(games, evidence.weights());
        } else {
            self.scores.repeats += games.len() as u64;
        }
        counts
    }

    /// The evidence of each pairing that has met.
    pub(crate) fn evidence(&self) -> &BTreeMap<[usize; 2], HeadToHead> {
        &self.evidence
    }
}

/// The games that count, by pairing.
#[derive(Clone, Default)]
pub(crate) struct Scores {
    pub(crate) all: BTreeMap<[usize; 2], Counts>,
    /// The same without the forfeits and the games that are paired with them.
    pub(crate) over_the_board: BTreeMap<[usize; 2], Counts>,
    /// Each player's count of each kind of fault.
    pub(crate) faults: BTreeMap<(usize, &'static str), u64>,
    /// The games that do not count, being repeats or paired with one.
    pub(crate) repeats: u64,
}

impl Scores {
    /// Adds a game whose pair is not yet whole, unless it follows repeats and so may be one.
    pub(crate) fn count_early(&mut self, game: Played) {
        if self.repeats == 0 {
            let weights = self.all.get(&game.pairing()).map_or([1.0; 2], |counts| counts.weights);
            self.count(&[game], weights);
        }
    }

    fn count(&mut self, games: &[Played], weights: [f64; 2]) {
        let mut is_clean = true;
        for game in games {
            if let Ending::Fault(color, fault) = game.ending {
                *self.faults.entry((game.players[color], fault.name())).or_default() += 1;
                is_clean = false;
            }
        }
        self.all.entry(games[0].pairing()).or_default().add(games, weights);
        if is_clean {
            self.over_the_board.entry(games[0].pairing()).or_default().add(games, weights);
        }
    }
}

/// The games of two players, by the first one's half points.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    /// By those as White, and then by those as Black.
    pairs: [[u64; 3]; 3],
    /// By the first player's colour.
    singles: [[u64; 3]; 2],
    /// What a pair is worth, and a single game.
    weights: [f64; 2],
}

impl Counts {
    fn add(&mut self, games: &[Played], weights: [f64; 2]) {
        let mut halves = [None; 2];
        for Leg { color, result, .. } in games.iter().map(Played::leg) {
            halves[color.pick(0, 1)] = Some((2.0 * result.points(color)) as usize);
        }
        match halves {
            [Some(as_white), Some(as_black)] => self.pairs[as_white][as_black] += 1,
            [Some(as_white), None] => self.singles[0][as_white] += 1,
            [None, Some(as_black)] => self.singles[1][as_black] += 1,
            [None, None] => {}
        }
        self.weights = weights;
    }

    /// The same games, seen from the other player.
    pub(crate) fn reversed(&self) -> Self {
        Self {
            pairs: [2, 1, 0].map(|white| [2, 1, 0].map(|black| self.pairs[black][white])),
            singles: [1, 0].map(|color| [2, 1, 0].map(|halves| self.singles[color][halves])),
            weights: self.weights,
        }
    }

    fn each_pair(&self) -> impl Iterator<Item = ([usize; 2], u64)> {
        (0..3).flat_map(move |white| {
            (0..3).map(move |black| ([white, black], self.pairs[white][black]))
        })
    }

    pub(crate) fn pairs(&self) -> PairCounts {
        let mut counts = [0; 5];
        self.each_pair().for_each(|([white, black], pairs)| counts[white + black] += pairs);
        PairCounts::new(counts)
    }

    pub(crate) fn pair_weight(&self) -> f64 {
        if self.pairs().pairs() == 0 { 1.0 } else { self.weights[0] }
    }

    /// The losses, draws and wins with each colour.
    pub(crate) fn by_color(&self) -> [[u64; 3]; 2] {
        let mut games = self.singles;
        for ([white, black], pairs) in self.each_pair() {
            games[0][white] += pairs;
            games[1][black] += pairs;
        }
        games
    }

    /// The losses, draws and wins.
    pub(crate) fn results(&self) -> [u64; 3] {
        let [as_white, as_black] = self.by_color();
        [0, 1, 2].map(|halves| as_white[halves] + as_black[halves])
    }

    pub(crate) fn games(&self) -> u64 {
        self.results().iter().sum()
    }

    /// The lead with no regard to pairs, and what one game is worth in it.
    pub(crate) fn lead_by_games(&self) -> Option<(Lead, f64)> {
        let weight = self.weights[0].min(self.weights[1]);
        Some((Lead::from_games(self.by_color(), weight)?, weight))
    }

    pub(crate) fn add_to(&self, results: &mut Results, [first, second]: [usize; 2]) {
        let points = |halves: usize| halves as f64 / 2.0;
        for (halves, pairs) in self.each_pair().filter(|&(_, pairs)| pairs > 0) {
            results.add_pair(first, second, halves.map(points), pairs as f64 * self.weights[0]);
        }
        let singles =
            [(first, second, self.singles[0]), (second, first, self.reversed().singles[0])];
        for (white, black, counts) in singles {
            for (halves, games) in counts.into_iter().enumerate().filter(|&(_, games)| games > 0) {
                results.add_game(white, black, points(halves), games as f64 * self.weights[1]);
            }
        }
    }
}
