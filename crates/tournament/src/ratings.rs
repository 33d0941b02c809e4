//! Ratings for named players, from a tournament's games or from any files of games.

use std::collections::HashMap;
use std::path::PathBuf;

use berolina_job::Control;
use berolina_records::{GameSummary, ResultFiles};
use berolina_rules::{Color, toml_text};
use berolina_stats::{Rating, Results};
use serde::Serialize;

use crate::Error;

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
    /// The group within which the rating holds, from 1.
    pub group: Option<usize>,
    /// Why there is no rating: `perfect score`, `no points` or `unconnected`.
    pub unrated: Option<&'static str>,
}

impl Ratings {
    /// Rates the players in PGN or record files of any variant. `anchor` fixes one player's rating.
    ///
    /// Two games in a row with colours reversed and the same `Round`, up to any full stop, count as
    /// a pair from one opening. Games without a result, and a player's games against itself, are
    /// left out, with a warning.
    ///
    /// # Errors
    /// If a file cannot be read, no game has a result, or no player has the anchor's name.
    pub fn from_files(
        paths: &[PathBuf],
        anchor: Option<(&str, f64)>,
        control: &Control,
    ) -> Result<Ratings, Error> {
        let mut files = ResultFiles::new(paths);
        let mut reader = Reader::default();
        for game in files.by_ref() {
            control.check()?;
            reader.add(&game?)?;
        }
        files.take_notes().iter().for_each(|note| control.warn(note.to_string()));
        if reader.unfinished > 0 {
            control.warn(format!("left out {} games that have no result", reader.unfinished));
        }
        if reader.self_played > 0 {
            control.warn(format!(
                "left out {} games whose players have the same name",
                reader.self_played
            ));
        }
        reader.flush();
        let tally = reader.tally;
        let anchor = anchor.map(|(name, elo)| match reader.numbers.get(name) {
            Some(&number) => Ok((number, elo)),
            None => {
                let nearest = toml_text::nearest(name, tally.names.iter().map(String::as_str));
                Err(Error::UnknownAnchor {
                    name: name.into(),
                    nearest: nearest.unwrap_or_default().into(),
                })
            }
        });
        if tally.names.is_empty() {
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            return Err(Error::NoGames(paths.join(", ")));
        }
        tally.fit(anchor.transpose()?)
    }
}

/// Numbers the players of a stream of games, and finds the pairs in it.
#[derive(Default)]
struct Reader {
    tally: Tally,
    numbers: HashMap<String, usize>,
    /// The last game, if it may be the first of a pair: White and Black, White's points, the round.
    waiting: Option<([usize; 2], f64, String)>,
    unfinished: u64,
    self_played: u64,
}

impl Reader {
    fn add(&mut self, game: &GameSummary) -> Result<(), Error> {
        let Some(result) = game.result() else {
            self.unfinished += 1;
            return Ok(());
        };
        if game.player(Color::White) == game.player(Color::Black) {
            self.self_played += 1;
            return Ok(());
        }
        let [white, black] = Color::ALL.map(|color| self.number(game.player(color)));
        let players = self.tally.names.len();
        if players > Results::MAX_PLAYERS {
            return Err(berolina_stats::Error::TooManyPlayers {
                players,
                limit: Results::MAX_PLAYERS,
            }
            .into());
        }
        let round = game.tag("Round").and_then(|round| round.split('.').next()).unwrap_or_default();
        let is_first_leg = |(players, _, earlier): &mut ([usize; 2], f64, String)| {
            *players == [black, white] && earlier == round && round.parse::<u64>().is_ok()
        };
        if let Some((players, as_white, _)) = self.waiting.take_if(is_first_leg) {
            self.tally.add_pair(players, as_white, result.points(Color::Black));
        } else {
            self.flush();
            self.waiting = Some(([white, black], result.points(Color::White), round.into()));
        }
        Ok(())
    }

    fn flush(&mut self) {
        if let Some(([white, black], points, _)) = self.waiting.take() {
            self.tally.add_game(white, black, points);
        }
    }

    fn number(&mut self, name: &str) -> usize {
        let name = if name.is_empty() { "?" } else { name };
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.into(), self.tally.names.len());
            self.tally.names.push(name.into());
            self.tally.names.len() - 1
        })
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

    pub(crate) fn fit(&self, anchor: Option<(usize, f64)>) -> Result<Ratings, Error> {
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
        let fit = results.fit(anchor)?;
        for (player, rating) in players.iter_mut().zip(fit.players()) {
            match rating {
                Rating::Rated(strength) => {
                    (player.elo, player.elo_ci95) =
                        (Some(strength.elo()), Some(strength.elo_ci95()));
                }
                Rating::PerfectScore => player.unrated = Some("perfect score"),
                Rating::NoPoints => player.unrated = Some("no points"),
                Rating::Unconnected => player.unrated = Some("unconnected"),
            }
        }
        for (group, members) in fit.groups().iter().enumerate() {
            members.iter().for_each(|&member| players[member].group = Some(group + 1));
        }
        let anchor =
            anchor.map(|(number, _)| &players[number]).filter(|player| player.elo.is_some());
        let anchor = anchor.map(|player| player.name.clone());
        players.sort_by(|a, b| a.tier().cmp(&b.tier()).then(b.merit().total_cmp(&a.merit())));
        Ok(Ratings {
            players,
            white_advantage: fit.white_advantage().map(|strength| strength.elo()),
            white_advantage_ci95: fit.white_advantage().map(|strength| strength.elo_ci95()),
            anchor,
            groups: fit.groups().len(),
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
