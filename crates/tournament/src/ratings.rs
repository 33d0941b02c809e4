//! Ratings for named players, from a tournament's games or from any files of games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use berolina_io::Control;
use berolina_stats::{Interval, Rating, Results, Strength};
use serde::Serialize;

use crate::tally::Counts;
use crate::{Error, Pairing, Pool};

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
    /// The first of the `anchors`.
    pub anchor: Option<String>,
    /// The players whose ratings are fixed. A group without one averages zero.
    pub anchors: Vec<String>,
    /// The number of groups. Ratings from different groups cannot be compared.
    pub groups: usize,
    /// The lead of the first group's best player over its next.
    #[serde(skip)]
    pub(crate) top_gap: Option<Strength>,
}

/// One player's score and rating.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatedPlayer {
    /// The name.
    pub name: String,
    /// The games that count.
    pub games: u64,
    /// The points scored.
    pub points: f64,
    /// The games drawn.
    pub draws: u64,
    /// The games that it forfeited.
    pub forfeits: u64,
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
    /// Whether it has no rating, and yet its wins put it above those who have.
    #[serde(skip)]
    pub(crate) is_above_the_rated: bool,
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
        pool.anchors.extend(anchor.map(|(name, elo)| (name.into(), elo)));
        Ok(pool.rate(control)?.ratings)
    }

    pub(crate) fn fit(
        names: &[String],
        pairings: &BTreeMap<[usize; 2], Counts>,
        anchors: &[(usize, f64)],
        control: &Control,
    ) -> Result<Ratings, Error> {
        let mut players: Vec<_> = names.iter().map(|name| RatedPlayer::new(name)).collect();
        let mut results = Results::new(players.len());
        for (&[first, second], counts) in pairings {
            counts.add_to(&mut results, [first, second]);
            players[first].count(counts.results());
            players[second].count(counts.reversed().results());
        }
        let fit = results.fit(anchors, control.cancel_flag());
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
        mark_those_above(&mut players, pairings);
        let rated = anchors.iter().filter(|&&(number, _)| players[number].elo.is_some());
        let anchors: Vec<_> = rated.map(|&(number, _)| names[number].clone()).collect();
        let mut ratings = Ratings {
            players,
            white_advantage: fit.white_advantage.map(|strength| strength.elo),
            white_advantage_ci95: fit.white_advantage.map(|strength| strength.elo_ci95),
            white_advantage_interval: fit.white_advantage.map(|strength| strength.interval()),
            anchor: anchors.first().cloned(),
            anchors,
            groups: fit.groups.len(),
            top_gap: fit.top_gap,
        };
        ratings.sort();
        Ok(ratings)
    }

    /// Takes the ratings of two players from their lead, so that it has one estimate and one interval.
    pub(crate) fn follow(&mut self, duel: &Pairing) {
        let Some((elo, interval)) = duel.statistics.elo.zip(duel.statistics.elo_interval) else {
            return;
        };
        if self.groups == 0 || self.anchors.len() > 1 {
            return;
        }
        let is_anchor = |player: &RatedPlayer| self.anchors.contains(&player.name);
        let origin = self.players.iter().find(|it| is_anchor(it)).and_then(|it| it.elo);
        for player in self.players.iter_mut().filter(|player| !is_anchor(player)) {
            let (lead, Interval { low, high }) = if player.name == duel.first {
                (elo, interval)
            } else {
                (-elo, interval.reversed())
            };
            let rating = |lead: f64| origin.map_or(lead / 2.0, |origin| origin + lead) + 0.0;
            let (low, high) = (low.map(rating), high.map(rating));
            // Where every pair is a sweep, the other games alone kept the fit finite.
            player.elo = duel.statistics.has_estimate().then(|| rating(lead));
            player.elo_interval = Some(Interval::new(low, high));
            player.elo_ci95 = low.zip(high).map(|(low, high)| (high - low) / 2.0);
        }
        self.sort();
    }

    fn sort(&mut self) {
        self.players.sort_by(|a, b| a.tier().cmp(&b.tier()).then(b.merit().total_cmp(&a.merit())));
    }
}

/// Marks the unrated players who beat the best rated one in every game, directly or through others.
/// A perfect score against weaker players shows no such thing.
fn mark_those_above(players: &mut [RatedPlayer], pairings: &BTreeMap<[usize; 2], Counts>) {
    let rated = (0..players.len()).filter(|&number| players[number].group == Some(1));
    let mut beaten =
        Vec::from_iter(rated.max_by(|&a, &b| players[a].merit().total_cmp(&players[b].merit())));
    while let Some(loser) = beaten.pop() {
        for (&[first, second], counts) in pairings {
            let [losses, _, wins] = counts.results();
            for (winner, other, wins) in [(first, second, wins), (second, first, losses)] {
                let player = &mut players[winner];
                if other == loser
                    && wins > 0
                    && player.group.is_none()
                    && !player.is_above_the_rated
                {
                    player.is_above_the_rated = true;
                    beaten.push(winner);
                }
            }
        }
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
            forfeits: 0,
            elo: None,
            elo_ci95: None,
            elo_interval: None,
            group: None,
            unrated: None,
            is_above_the_rated: false,
        }
    }

    fn count(&mut self, [losses, draws, wins]: [u64; 3]) {
        self.games += losses + draws + wins;
        self.points += wins as f64 + draws as f64 / 2.0;
        self.draws += draws;
    }

    /// The points a game, or zero with no games.
    pub(crate) fn score(&self) -> f64 {
        self.points / self.games.max(1) as f64
    }

    /// Unrated players stand below the groups, unless they are known to be above.
    fn tier(&self) -> usize {
        self.group.unwrap_or(if self.is_above_the_rated { 0 } else { usize::MAX })
    }

    fn merit(&self) -> f64 {
        self.elo.unwrap_or_else(|| self.score())
    }
}
