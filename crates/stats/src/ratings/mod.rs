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
/// results.add_pair(0, 1, [1.0, 0.5], 1.0);
/// results.add_pair(0, 1, [0.5, 1.0], 1.0);
/// let fit = results.fit(&[(1, 2000.0)], &false.into())?;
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
    /// How many independent games it stands for.
    weight: f64,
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

    /// Adds a result that stands for `weight` independent games. A game against oneself tells only
    /// of White's advantage.
    ///
    /// # Panics
    /// If a player's number is out of range, or the score is not between 0 and 1.
    pub fn add_game(&mut self, white: usize, black: usize, white_score: f64, weight: f64) {
        self.push(Game { white, black, white_score, weight, unit: self.games.len() });
    }

    /// Adds `weight` openings played with both colours, given `player`'s scores as White and as
    /// Black. The intervals then allow for what the two games have in common.
    ///
    /// # Panics
    /// As [`add_game`](Self::add_game).
    pub fn add_pair(&mut self, player: usize, opponent: usize, scores: [f64; 2], weight: f64) {
        let unit = self.games.len();
        let game = |white, black, white_score| Game { white, black, white_score, weight, unit };
        self.push(game(player, opponent, scores[0]));
        self.push(game(opponent, player, 1.0 - scores[1]));
    }

    fn push(&mut self, game: Game) {
        assert!(game.white.max(game.black) < self.players, "no such player");
        assert!((0.0..=1.0).contains(&game.white_score), "a score is between 0 and 1");
        self.games.push(game);
    }

    /// Fits the ratings. Each anchor pins a different player to a rating. The anchors are one
    /// group, whose intervals take those ratings as exact. Every other group averages zero.
    ///
    /// # Errors
    /// With more than [`MAX_PLAYERS`](Self::MAX_PLAYERS) players, or soon after `cancel` is raised.
    pub fn fit(&self, anchors: &[(usize, f64)], cancel: &AtomicBool) -> Result<RatingFit, Error> {
        if self.players > Self::MAX_PLAYERS {
            return Err(Error::TooManyPlayers { players: self.players, limit: Self::MAX_PLAYERS });
        }
        // The anchors cannot move apart, so to the graph they are one player.
        let mut node: Vec<usize> = (0..self.players).collect();
        anchors.iter().for_each(|&(player, _)| node[player] = anchors[0].0);
        let joined = |games: &[Game]| -> Vec<Game> {
            games
                .iter()
                .map(|&it| Game { white: node[it.white], black: node[it.black], ..it })
                .collect()
        };
        let mut groups = graph::strong_components(&node, &joined(&self.games));
        let mut group_of = vec![0; self.players];
        for (number, members) in groups.iter().enumerate() {
            members.iter().for_each(|&player| group_of[player] = number);
        }
        // Between groups one side won everything, which an infinite gap explains perfectly.
        let within = |game: &&Game| group_of[game.white] == group_of[game.black];
        let games: Vec<Game> = self.games.iter().filter(within).copied().collect();
        groups.retain(|members| members.len() > 1);
        let with_advantage = graph::advantage_is_finite(self.players, &joined(&games));
        let model = Model::new(self.players, &groups, anchors, &games, with_advantage, cancel);
        let solution = model.solve()?;

        let (mut players, mut top_gap) = (self.unrated(), None);
        for members in &groups {
            let anchor = anchors.first().filter(|(player, _)| members.contains(player));
            let reference = anchor.map_or(&members[..], |(player, _)| std::slice::from_ref(player));
            let origin = solution.origin(reference);
            let leads =
                members.par_iter().map(|&player| Ok((player, solution.lead(player, &origin)?)));
            let mut leads = leads.collect::<Result<Vec<_>, Error>>()?;
            for (player, strength) in &mut leads {
                let pinned = anchors.iter().find(|(anchor, _)| anchor == player);
                strength.elo =
                    pinned.map_or(strength.elo + anchor.map_or(0.0, |it| it.1), |it| it.1);
                players[*player] = Rating::Rated(*strength);
            }
            if top_gap.is_none() {
                leads.sort_by(|(_, a), (_, b)| b.elo.total_cmp(&a.elo));
                top_gap = Some(solution.lead(leads[0].0, &solution.origin(&[leads[1].0]))?);
            }
        }
        Ok(RatingFit { players, groups, top_gap, white_advantage: solution.white_advantage() })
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
    /// The lead of the best player of the first group over the next.
    pub top_gap: Option<Strength>,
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
    /// Half the width of its 95% interval; zero for an anchor.
    pub elo_ci95: f64,
}

impl Strength {
    /// Its 95% interval.
    pub fn interval(&self) -> Interval {
        Interval::around(self.elo, self.elo_ci95)
    }
}
