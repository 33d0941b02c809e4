//! A numbered batch of games, kept in a file that a later run continues.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Weights, search_signature};
use berolina_job::{Cancelled, ContentHash, Control};
use berolina_records::{GameLog, GameRecord, Header, Shard};
use berolina_rules::Variant;

use crate::{DrawRule, Error, Referee, ResignRule, run_in_order};

pub(crate) struct Batch<'a> {
    pub(crate) path: &'a Path,
    pub(crate) header: Header,
    /// The games in the whole run, of which this batch is one shard.
    pub(crate) games: u64,
    pub(crate) shard: Shard,
    pub(crate) threads: usize,
    pub(crate) control: &'a Control,
}

/// Whether a game was found in the file or has just been played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Stored,
    Played,
}

impl Batch<'_> {
    /// Plays what the file lacks. `count` sees every game of the batch, old or new, in order.
    pub(crate) fn complete<S>(
        &self,
        new_players: impl Fn() -> S + Sync,
        play: impl Fn(&mut S, u64, &AtomicBool) -> Result<GameRecord, Cancelled> + Sync,
        mut count: impl FnMut(&GameRecord, Source),
    ) -> Result<(), Error> {
        let (first, stride) = (u64::from(self.shard.index()), u64::from(self.shard.count()));
        let index_of = |place: u64| first + place * stride;
        let total = self.games.saturating_sub(first).div_ceil(stride);

        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder).map_err(berolina_job::Error::io("create", folder))?;
        }
        let (mut done, mut missing) = (0, None);
        let mut log = GameLog::open(self.path, &self.header, |game| {
            if game.index() != index_of(done) {
                missing.get_or_insert(index_of(done));
            }
            count(&game, Source::Stored);
            done += 1;
        })?;
        if let Some(index) = missing {
            return Err(Error::MissingGame { path: self.path.to_owned(), index });
        }
        if done > total {
            return Err(Error::FewerGames { path: self.path.to_owned(), stored: done });
        }
        if done == total {
            return Ok(());
        }

        self.control.progress("Playing", done, total);
        let outcome = run_in_order(
            (done..total).map(index_of),
            self.threads,
            self.control,
            new_players,
            |players, index, stop| Ok::<_, Error>(play(players, index, stop)?),
            |index, mut game| {
                game.set_index(index);
                log.append(&game)?;
                count(&game, Source::Played);
                done += 1;
                self.control.progress("Playing", done, total);
                Ok(ControlFlow::Continue(()))
            },
        );
        let synced = log.sync();
        outcome.and(synced.map_err(Error::from))
    }
}

/// A header with what decides the games of any batch, apart from its players and openings.
pub(crate) fn header(variant: &Variant, seed: u64, referee: &Referee) -> Header {
    let rules = [
        (
            "resign",
            referee
                .resign
                .map(|ResignRule { score, moves }| format!("{score} cp for {moves} moves")),
        ),
        (
            "draw",
            referee.draw.map(|DrawRule { score, moves, from_move }| {
                format!("{score} cp for {moves} moves from move {from_move}")
            }),
        ),
        ("max_plies", referee.max_plies.map(|plies| plies.to_string())),
    ];
    let header = Header::new(variant.clone(), seed).with_signature(search_signature());
    rules.into_iter().fold(header, |header, (name, rule)| match rule {
        Some(rule) => header.with_setting(name, rule),
        None => header,
    })
}

/// The hash that stands for the weights in a header, if they can play the variant.
pub(crate) fn weights_setting(weights: &Weights, variant: &Variant) -> Result<String, Error> {
    if !weights.fits(variant) {
        let (weights, variant) = (weights.variant().to_string(), variant.to_string());
        return Err(Error::ForeignWeights { weights, variant });
    }
    Ok(format!("{:.16}", ContentHash::of(weights.to_toml())))
}
