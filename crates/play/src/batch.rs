//! A numbered batch of games from a source of openings, played into one file.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Model, Searcher, Tables, Weights};
use berolina_io::Control;
use berolina_records::{GameRecord, Header, Shard};
use berolina_rules::{ByColor, Color, Game, Variant};

use crate::job::Identity;
use crate::run_log::{header_for, stored_settings};
use crate::{
    DrawRule, Error, Limit, OpeningSource, PlayerPool, PlayerSpec, Referee, ResignRule, RunLog,
    all_cores,
};

/// The names of a duel's players in its file.
const NAMES: [&str; 2] = ["first", "second"];

/// The games of one player against itself, or of two who play each opening with both colours.
///
/// At a fixed depth or number of nodes the same settings give the same bytes, however the work is
/// spread over threads, shards and restarts.
#[derive(Clone)]
pub struct Batch<'a, const PLAYERS: usize> {
    variant: &'a Variant,
    players: [PlayerSpec; PLAYERS],
    /// The games in the whole run, of which this batch may be one shard.
    games: u64,
    /// The seed of the openings, for the record.
    pub seed: u64,
    /// Which of the games to play; all by default.
    pub shard: Shard,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
    /// Adjudication and the limit on length; none by default.
    pub referee: Referee,
    /// Endgame tables, which end a game that reaches them and which built-in players probe; none
    /// by default.
    pub tables: Tables,
}

/// Whether a game was found in the file or has just been played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Stored,
    Played,
}

impl<'a, const PLAYERS: usize> Batch<'a, PLAYERS> {
    pub(crate) fn new(
        variant: &'a Variant,
        players: [PlayerSpec; PLAYERS],
        seed: u64,
        games: u64,
    ) -> Self {
        let (shard, referee, tables) = (Shard::WHOLE, Referee::default(), Tables::default());
        Self { variant, players, games, seed, shard, threads: all_cores(), referee, tables }
    }

    /// Refuses a file that the built-in engine wrote for another run. It reads only the header.
    pub fn check_file(&self, path: &Path, openings: &impl OpeningSource) -> Result<(), Error> {
        header_for(path, self.header(), &self.identity(openings)?).map(drop)
    }

    /// Plays what the file lacks. `count` sees every game of the batch, old or new, in order.
    pub(crate) fn complete(
        &self,
        path: &Path,
        openings: &impl OpeningSource,
        control: &Control,
        mut count: impl FnMut(&GameRecord, Source),
    ) -> Result<(), Error> {
        let Self { variant, referee, threads, .. } = *self;
        let (first, stride) = (u64::from(self.shard.index()), u64::from(self.shard.count()));
        let index_of = |place: u64| first + place * stride;
        let total = self.games.saturating_sub(first).div_ceil(stride);

        let mut identity = self.identity(openings)?;
        stored_settings(path).inspect(|(_, stored)| identity.pin(stored, None, control));
        let players = self.players.each_ref().map(|player| identity.player(player));
        let hardest = openings.hardest().unwrap_or_else(|| Game::new(variant.start()));
        let pool = PlayerPool::open(variant, &players, referee, &hardest, threads, control)?
            .with_tables(&self.tables);
        for number in 0..PLAYERS {
            if let Some(introduction) = pool.introduction(number) {
                let name = introduction.name.chars().take(200).collect::<String>();
                identity = identity.with_text(&Self::key(number, "engine"), name);
            }
        }
        let (mut done, mut missing) = (0, None);
        let mut log = RunLog::open(path, self.header(), &identity, control, |game| {
            if game.index() != index_of(done) {
                missing.get_or_insert(index_of(done));
            }
            count(&game, Source::Stored);
            done += 1;
        })?;
        if let Some(index) = missing {
            return Err(Error::MissingGame { path: path.to_owned(), index });
        } else if done > total {
            return Err(Error::FewerGames { path: path.to_owned(), stored: done });
        }

        let model = openings.model().or(players[0].model()).cloned();
        let model = model.unwrap_or_else(|| Model::from(Weights::builtin(variant)));
        let new_searcher = || {
            let mut searcher = Searcher::new(&model, players[0].limit.suitable_hash_mb());
            searcher.set_tables(&self.tables);
            searcher
        };
        let play = |searcher: &mut Searcher, index: u64, stop: &AtomicBool| {
            let opening = openings.draw(index / PLAYERS as u64, searcher, stop);
            let white = index as usize % PLAYERS;
            let numbers = ByColor::new(white, PLAYERS - 1 - white);
            let mut game = pool.play(numbers, &opening, stop)?;
            for color in Color::ALL.into_iter().filter(|_| PLAYERS > 1) {
                game.set_player(color, NAMES[numbers[color]]);
            }
            Ok(game)
        };
        (log.total, log.threads) = (total, threads);
        log.play((done..total).map(index_of), new_searcher, play, |game, _| {
            count(game, Source::Played);
            Ok::<_, Error>(ControlFlow::Continue(()))
        })?;
        log.check_forfeits()
    }

    fn header(&self) -> Header {
        Header::new(self.variant.clone(), self.seed).with_shard(self.shard)
    }

    /// What else decides the games.
    fn identity(&self, openings: &impl OpeningSource) -> Result<Identity, Error> {
        let Referee { resign, draw, max_plies, .. } = self.referee;
        let resign = resign.map(|ResignRule { score, moves, one_sided }| {
            format!("{score} cp for {moves} moves{}", if one_sided { ", one-sided" } else { "" })
        });
        let draw = draw.map(|DrawRule { score, moves, from_move, restart }| {
            let restart = if restart { ", restarting" } else { "" };
            format!("{score} cp for {moves} moves from move {from_move}{restart}")
        });
        let tables =
            (!self.tables.is_empty()).then(|| format!("{:.16}", self.tables.fingerprint()));
        let rules = [
            ("resign", resign),
            ("draw", draw),
            ("max_plies", max_plies.map(|plies| plies.to_string())),
            ("tables", tables),
            ("openings", Some(openings.description())),
        ];
        let mut identity = Identity::default().read_from("openings", openings.file());
        for (name, rule) in rules {
            identity = rule.into_iter().fold(identity, |it, rule| it.with_text(name, rule));
        }
        for (number, player) in self.players.iter().enumerate() {
            identity = identity.with_player_as_text(&Self::key(number, ""), player)?;
            identity = match player.limit.nodes {
                Some(nodes) if PLAYERS == 1 && player.limit == Limit::nodes(nodes) => {
                    identity.with_text("nodes", nodes)
                }
                _ => identity.with_text(&Self::key(number, "limit"), player.limit),
            };
        }
        Ok(identity)
    }

    fn key(player: usize, name: &str) -> String {
        if PLAYERS == 1 { name.to_owned() } else { format!("{}.{name}", NAMES[player]) }
    }
}
