//! A numbered batch of games from a source of openings: what self-play and duels have in common.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Model, Searcher, Tables, Weights};
use berolina_io::Control;
use berolina_records::{GameRecord, Shard};
use berolina_rules::{ByColor, Color, Game, Variant};

use crate::{
    DrawRule, Error, Limit, LogSettings, OpeningSource, PlayerPool, PlayerSpec, Referee,
    ResignRule, RunLog,
};

/// The names of a duel's players in its file.
const NAMES: [&str; 2] = ["first", "second"];

pub(crate) struct Batch<'a> {
    pub(crate) variant: &'a Variant,
    /// One player against itself, or two who play each opening with both colours.
    pub(crate) players: &'a [PlayerSpec],
    pub(crate) seed: u64,
    /// The games in the whole run, of which this batch is one shard.
    pub(crate) games: u64,
    pub(crate) shard: Shard,
    pub(crate) threads: usize,
    pub(crate) referee: Referee,
    pub(crate) tables: &'a Tables,
}

/// Whether a game was found in the file or has just been played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Stored,
    Played,
}

impl Batch<'_> {
    /// Plays what the file lacks. `count` sees every game of the batch, old or new, in order.
    pub(crate) fn complete(
        &self,
        path: &Path,
        openings: &impl OpeningSource,
        control: &Control,
        mut count: impl FnMut(&GameRecord, Source),
    ) -> Result<(), Error> {
        let Self { variant, players, referee, threads, .. } = *self;
        let (first, stride) = (u64::from(self.shard.index()), u64::from(self.shard.count()));
        let index_of = |place: u64| first + place * stride;
        let total = self.games.saturating_sub(first).div_ceil(stride);

        let hardest = openings.hardest().unwrap_or_else(|| Game::new(variant.start()));
        let pool = PlayerPool::open(variant, players, referee, &hardest, threads, control)?
            .with_tables(self.tables);
        let mut settings = self.settings(openings)?;
        for number in 0..players.len() {
            if let Some(introduction) = pool.introduction(number) {
                let name = introduction.name.chars().take(200).collect::<String>();
                settings.others = settings.others.with(&self.key(number, "engine"), name);
            }
        }
        let (mut done, mut missing) = (0, None);
        let mut log = RunLog::open(path, &settings, control, |game| {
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
            let mut searcher = Searcher::with_model(&model, players[0].limit.suitable_hash_mb());
            searcher.set_tables(self.tables);
            searcher
        };
        let play = |searcher: &mut Searcher, index: u64, stop: &AtomicBool| {
            let opening = openings.draw(index / players.len() as u64, searcher, stop);
            let white = index as usize % players.len();
            let numbers = ByColor::new(white, players.len() - 1 - white);
            let mut game = pool.play(numbers, &opening, stop)?;
            for color in Color::ALL.into_iter().filter(|_| players.len() > 1) {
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

    /// What decides the games.
    pub(crate) fn settings(&self, openings: &impl OpeningSource) -> Result<LogSettings, Error> {
        let Referee { resign, draw, max_plies, .. } = self.referee;
        let resign =
            resign.map(|ResignRule { score, moves }| format!("{score} cp for {moves} moves"));
        let draw = draw.map(|DrawRule { score, moves, from_move }| {
            format!("{score} cp for {moves} moves from move {from_move}")
        });
        let rules = [
            ("resign", resign),
            ("draw", draw),
            ("max_plies", max_plies.map(|plies| plies.to_string())),
            (
                "tables",
                (!self.tables.is_empty()).then(|| format!("{:.16}", self.tables.fingerprint())),
            ),
            ("openings", Some(openings.description())),
        ];
        let mut settings = LogSettings::new(self.variant, self.seed, self.shard);
        let mut others = settings.others;
        for (name, rule) in rules {
            others = rule.into_iter().fold(others, |others, rule| others.with(name, rule));
        }
        others =
            openings.file().into_iter().fold(others, |it, file| it.read_from("openings", file));
        for (number, player) in self.players.iter().enumerate() {
            others = player.describe_in(others, &self.key(number, ""))?;
            others = match player.limit.nodes {
                Some(nodes) if self.players.len() == 1 && player.limit == Limit::nodes(nodes) => {
                    others.with("nodes", nodes.to_string())
                }
                _ => others.with(&self.key(number, "limit"), player.limit),
            };
        }
        settings.others = others;
        Ok(settings)
    }

    fn key(&self, player: usize, name: &str) -> String {
        if self.players.len() == 1 { name.to_owned() } else { format!("{}.{name}", NAMES[player]) }
    }
}
