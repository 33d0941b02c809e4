//! Ratings for named players, from a tournament's games or from any files of games.

use std::path::PathBuf;

use berolina_io::Control;
use berolina_stats::{Interval, Lead, PairCounts, Rating, Results, Sprt};
use serde::Serialize;

use crate::{Error, PairStatistics, Pairing, Pool};

/// Ratings fitted by maximum likelihood, in logistic Elo. It displays as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ratings {
    /// The players, best first within each group.
    pub players: Vec<RatedPlayer>,
    /// What having White is worth, unless the games cannot tell.
    pub white_advantage: Option<f64>,
    /// Half the width of its 95% interval.
    pub white_advantage_ci95: Option<f64>,
    /// That interval.
    pub white_advantage_interval: Option<Interval>,
    /// The player whose rating is fixed. Without one, each group averages zero.
    pub anchor: Option<String>,
    /// The number of groups. Ratings from different groups cannot be compared.
    pub groups: usize,
}

/// One player's score and rating.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatedPlayer {
    /// The name.
    pub name: String,
    /// The games played.
    pub games: u64,
    /// The points scored.
    pub points: f64,
    /// The games drawn.
    pub draws: u64,
    /// The rating, if the games fix one.
    pub elo: Option<f64>,
    /// Half the width of its 95% interval.
    pub elo_ci95: Option<f64>,
    /// That interval.
    pub elo_interval: Option<Interval>,
    /// The group within which the rating holds, from 1.
    pub group: Option<usize>,
    /// Why there is no rating: `perfect score`, `no points` or `unconnected`.
    pub unrated: Option<&'static str>,
}

impl Ratings {
    /// Rates the players in PGN or record files of any variant. `anchor` fixes one player's rating.
    ///
    /// # Errors
    /// As [`Pool::rate`], which can do more.
    pub fn from_files(
        paths: &[PathBuf],
        anchor: Option<(&str, f64)>,
        control: &Control,
    ) -> Result<Ratings, Error> {
        let mut pool = Pool::new(paths);
        pool.anchor = anchor.map(|(name, elo)| (name.into(), elo));
        Ok(pool.rate(control)?.ratings)
    }
}

/// Results by player number.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    names: Vec<String>,
    meetings: Vec<Meeting>,
}

/// A game in which the first player had White and, if it is a pair, the return game.
#[derive(Clone, Copy)]
struct Meeting {
    players: [u16; 2],
    as_white: f32,
    as_black: Option<f32>,
}

impl Tally {
    pub(crate) fn new(names: Vec<String>) -> Tally {
        Tally { names, meetings: Vec::new() }
    }

    pub(crate) fn add_game(&mut self, white: usize, black: usize, points: f64) {
        let players = [white as u16, black as u16];
        self.meetings.push(Meeting { players, as_white: points as f32, as_black: None });
    }

    pub(crate) fn add_pair(&mut self, players: [usize; 2], as_white: f64, as_black: f64) {
        let players = players.map(|player| player as u16);
        self.meetings.push(Meeting {
            players,
            as_white: as_white as f32,
            as_black: Some(as_black as f32),
        });
    }

    pub(crate) fn pairs_and_single_games(&self) -> (usize, usize) {
        let pairs = self.meetings.iter().filter(|meeting| meeting.as_black.is_some()).count();
        (pairs, self.meetings.len() - pairs)
    }

    /// With two players, their games as seen from player number `first`.
    pub(crate) fn duel(&self, first: usize, sprt: Option<Sprt>) -> Option<Pairing> {
        let [_, _] = self.names[..] else { return None };
        let (mut results, mut pairs) = ([0; 3], PairCounts::default());
        for meeting in &self.meetings {
            let is_own = usize::from(meeting.players[0]) == first;
            let own = |points: f32| f64::from(if is_own { points } else { 1.0 - points });
            let (one, other) = (own(meeting.as_white), meeting.as_black.map(own));
            [one].into_iter().chain(other).for_each(|points| results[(2.0 * points) as usize] += 1);
            other.inspect(|&other| pairs.record(one, other));
        }
        let [losses, draws, wins] = results;
        let mut statistics = PairStatistics::new(pairs, sprt);
        // Where most games are in no pair, the few pairs would speak for too little.
        if sprt.is_none() && 4 * pairs.pairs() < wins + draws + losses {
            statistics = PairStatistics::of_single_games(Lead::from_games(wins, draws, losses)?);
        }
        let [first, second] = [first, 1 - first].map(|player| self.names[player].clone());
        Some(Pairing { first, second, wins, draws, losses, statistics })
    }

    pub(crate) fn fit(&self, anchor: Option<(usize, f64)>) -> Result<Ratings, Error> {
        self.fit_until(anchor, &Control::default())
    }

    pub(crate) fn fit_until(
        &self,
        anchor: Option<(usize, f64)>,
        control: &Control,
    ) -> Result<Ratings, Error> {
        let mut players: Vec<_> = self.names.iter().map(|name| RatedPlayer::new(name)).collect();
        let mut results = Results::new(players.len());
        for meeting in &self.meetings {
            let [first, second] = meeting.players.map(usize::from);
            let (as_white, as_black) =
                (f64::from(meeting.as_white), meeting.as_black.map(f64::from));
            match as_black {
                Some(as_black) => results.add_pair(first, second, as_white, as_black),
                None => results.add_game(first, second, as_white),
            }
            for points in [as_white].into_iter().chain(as_black) {
                players[first].count(points);
                players[second].count(1.0 - points);
            }
        }
        let fit = results.fit(anchor, control.cancel_flag());
        control.check()?;
        let fit = fit?;
        for (player, rating) in players.iter_mut().zip(&fit.players) {
            match rating {
                Rating::Rated(strength) => {
                    (player.elo, player.elo_ci95) = (Some(strength.elo), Some(strength.elo_ci95));
                    player.elo_interval = Some(strength.interval());
                }
                Rating::PerfectScore => player.unrated = Some("perfect score"),
                Rating::NoPoints => player.unrated = Some("no points"),
                Rating::Unconnected => player.unrated = Some("unconnected"),
            }
        }
        for (group, members) in fit.groups.iter().enumerate() {
            members.iter().for_each(|&member| players[member].group = Some(group + 1));
        }
        let anchor =
            anchor.map(|(number, _)| &players[number]).filter(|player| player.elo.is_some());
        let anchor = anchor.map(|player| player.name.clone());
        players.sort_by(|a, b| a.tier().cmp(&b.tier()).then(b.merit().total_cmp(&a.merit())));
        Ok(Ratings {
            players,
            white_advantage: fit.white_advantage.map(|strength| strength.elo),
            white_advantage_ci95: fit.white_advantage.map(|strength| strength.elo_ci95),
            white_advantage_interval: fit.white_advantage.map(|strength| strength.interval()),
            anchor,
            groups: fit.groups.len(),
        })
    }
}

impl RatedPlayer {
    fn new(name: &str) -> RatedPlayer {
        let name = name.into();
        RatedPlayer {
            name,
            games: 0,
            points: 0.0,
            draws: 0,
            elo: None,
            elo_ci95: None,
            elo_interval: None,
            group: None,
            unrated: None,
        }
    }

    fn count(&mut self, points: f64) {
        self.games += 1;
        self.points += points;
        self.draws += u64::from(points == 0.5);
    }

    /// The points a game, or zero with no games.
    pub(crate) fn score(&self) -> f64 {
        self.points / self.games.max(1) as f64
    }

    /// Unrated players with most of their points stand above the groups, and the rest below.
    fn tier(&self) -> usize {
        self.group.unwrap_or(if self.score() > 0.5 { 0 } else { usize::MAX })
    }

    fn merit(&self) -> f64 {
        self.elo.unwrap_or_else(|| self.score())
    }
}
