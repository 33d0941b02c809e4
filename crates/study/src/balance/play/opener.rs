//! The player who chooses the own plies of openings.

use std::sync::atomic::AtomicBool;

use berolina_io::Control;
use berolina_play::{PlayerPool, PlayerSpec, Referee};
use berolina_rules::{Game, Variant};

use crate::Error;

pub(super) struct Opener {
    pool: PlayerPool,
    control: Control,
    /// Who it is, unless it also plays on.
    pub(super) name: Option<String>,
}

impl Opener {
    pub(super) fn start(
        variant: &Variant,
        (player, name): (PlayerSpec, Option<String>),
        threads: usize,
        control: &Control,
    ) -> Result<Self, Error> {
        let start = Game::new(variant.start());
        let pool =
            PlayerPool::open(variant, &[player], Referee::default(), &start, threads, control)?;
        Ok(Self { pool, control: control.clone(), name })
    }

    /// Adds so many plies to a game, and tells how many of them the player failed to give.
    pub(super) fn extend(&self, game: &mut Game, plies: u8, stop: &AtomicBool) -> u8 {
        let Ok(played) = self.pool.extend(0, game, plies.into(), stop) else { return 0 };
        let added = &played.plies()[game.moves().len()..];
        added.iter().for_each(|ply| game.play(ply.mv));
        let missing = if game.outcome().is_some() { 0 } else { plies - added.len() as u8 };
        if missing > 0 {
            let cause = played.ending().name();
            self.control.warn(format!("some own plies of an opening were drawn instead: {cause}"));
        }
        missing
    }
}
