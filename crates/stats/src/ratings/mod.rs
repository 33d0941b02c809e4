//! Ratings for any number of players, by maximum likelihood.

mod fit;
mod graph;

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::{Error, Interval};
use fit::Model;

/// The results to be rated. Players are numbered from 0, and a score is 0, ½ or 1.
///
/// The model is Bradley and Terry's, with a draw as half a win: White expects the logistic of the
/// rating difference plus White's advantage.
///
/// ```
/// use berolina_stats::{Rating, Results};
///
/// let mut results = Results::new(2);
/// results.add_pair(0, 1, 1.0, 0.5);
/// results.add_pair(0, 1, 0.5, 1.0);
/// let fit = results.fit(Some((1, 2000.0)), &false.into())?;
/// let Rating::Rated(strength) = fit.players[0] else { panic!("both players have points") };
/// assert_eq!(strength.elo.round(), 2191.0);
/// # Ok::<(), berolina_stats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Results {
    players: usize,
    games: Vec<Game>,
}

#[derive(Clone, Copy, Debug)]
struct Game {
    white: usize,
    black: usize,
    white_score: f64,
    /// Neighbouring games share this number when they share an opening.
    unit: usize,
}

impl Results {
    /// The most players that can be rated together; the work grows with the cube of their number.
    pub const MAX_PLAYERS: usize = 2000;

    /// No games yet, among this many players.
    pub fn new(players: usize) -> Self {
        Self { players, games: Vec::new() }
    }

    /// Adds a game that is independent of all others. A game against oneself tells only of White's
    /// advantage.
    ///
    /// # Panics
    /// If a player's number is out of range, or the score is not between 0 and 1.
    pub fn add_game(&mut self, white: usize, black: usize, white_score: f64) {
        self.push(Game { white, black, white_score, unit: self.games.len() });
    }

    /// Adds one opening played with both colours, given `player`'s two scores. The intervals then
    /// allow for what the two games have in common.
    ///
    /// # Panics
    /// As [`add_game`](Self::add_game).
    pub fn add_pair(&mut self, player: usize, opponent: usize, as_white: f64, as_black: f64) {
        let unit = self.games.len();
        self.push(Game { white: player, black: opponent, white_score: as_white, unit });
        self.push(Game { white: opponent, black: player, white_score: 1.0 - as_black, unit });
    }

    fn push(&mut self, game: Game) {
        assert!(game.white.max(game.black) < self.players, "no such player");
        assert!((0.0..=1.0).contains(&game.white_score), "a score is between 0 and 1");
        self.games.push(game);
    }

    /// Fits the ratings. `anchor` pins one player to a rating, and the intervals in that player's
    /// group are then for the difference from them. Every other group averages zero.
    ///
    /// # Errors
    /// With more than [`MAX_PLAYERS`](Self::MAX_PLAYERS) players, or soon after `cancel` is raised.
    pub fn fit(
        &self,
        anchor: Option<(usize, f64)>,
        cancel: &AtomicBool,
    ) -> Result<RatingFit, Error> {
        if self.players > Self::MAX_PLAYERS {
            return Err(Error::TooManyPlayers { players: self.players, limit: Self::MAX_PLAYERS });
        }
        let components = graph::strong_components(self.players, &self.games);
        let mut component_of = vec![0; self.players];
        for (number, members) in components.iter().enumerate() {
            members.iter().for_each(|&player| component_of[player] = number);
        }
        // Between components one side won everything, which an infinite gap explains perfectly.
        let within = |game: &&Game| component_of[game.white] == component_of[game.black];
        let games: Vec<Game> = self.games.iter().filter(within).copied().collect();
        let groups: Vec<_> = components.into_iter().filter(|members| members.len() > 1).collect();
        let with_advantage = graph::advantage_is_finite(self.players, &games);
        let solution = Model::new(self.players, &groups, &games, with_advantage, cancel).solve()?;

        let mut players = self.unrated();
        for members in &groups {
            let anchor = anchor.filter(|(player, _)| members.contains(player));
            let reference =
                anchor.as_ref().map_or(&members[..], |(player, _)| std::slice::from_ref(player));
            let origin = solution.origin(reference);
            let leads = members.par_iter().map(|&player| solution.lead(player, &origin));
            for (&player, mut strength) in members.iter().zip(leads.collect::<Result<Vec<_>, _>>()?)
            {
                strength.elo += anchor.map_or(0.0, |(_, elo)| elo);
                players[player] = Rating::Rated(strength);
            }
        }
        Ok(RatingFit { players, groups, white_advantage: solution.white_advantage() })
    }

    /// For each player, the reason they would have no rating.
    fn unrated(&self) -> Vec<Rating> {
        let mut gained_and_dropped = vec![(false, false); self.players];
        for game in self.games.iter().filter(|game| game.white != game.black) {
            for (player, score) in
                [(game.white, game.white_score), (game.black, 1.0 - game.white_score)]
            {
                gained_and_dropped[player].0 |= score > 0.0;
                gained_and_dropped[player].1 |= score < 1.0;
            }
        }
        let reason = |record| match record {
            (true, false) => Rating::PerfectScore,
            (false, true) => Rating::NoPoints,
            _ => Rating::Unconnected,
        };
        gained_and_dropped.into_iter().map(reason).collect()
    }
}

/// The ratings fitted to some [`Results`].
#[derive(Clone, Debug, PartialEq)]
pub struct RatingFit {
    /// Each player's rating, by number.
    pub players: Vec<Rating>,
    /// The rated players, in groups, largest first. Ratings compare only within a group: two groups
    /// either never met, or one took every point from the other.
    pub groups: Vec<Vec<usize>>,
    /// What having White is worth, or `None` if the games cannot tell and it was taken as zero.
    pub white_advantage: Option<Strength>,
}

/// One player's rating, or why there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rating {
    /// A finite rating within one of the [groups](RatingFit::groups).
    Rated(Strength),
    /// The player won every game, so no rating is high enough.
    PerfectScore,
    /// The player lost every game, so no rating is low enough.
    NoPoints,
    /// The player has no games against others, or only results that fix no finite distance to
    /// anyone.
    Unconnected,
}

/// An Elo figure with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    /// The estimate, in logistic Elo.
    pub elo: f64,
    /// Half the width of its 95% interval; zero for the anchor.
    pub elo_ci95: f64,
}

impl Strength {
    /// Its 95% interval.
    pub fn interval(&self) -> Interval {
        Interval::around(self.elo, self.elo_ci95)
    }
}
