//! Openings from random moves.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use berolina_engine::{Limits, SearchInfo, Searcher, Weights};
use berolina_io::{Random, named_seed};
use berolina_rules::{Game, Position, Score, Variant};
use serde::{Deserialize, Serialize};

use super::sorted_moves;

/// How random openings are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RandomOpenings {
    /// The number of random moves.
    pub plies: u8,
    /// The greatest lead, in centipawns, that a short search on piece values may find after them.
    /// After a book's line it is counted from the line's own lead, so that a handicap stands.
    pub max_imbalance: u32,
}

impl Default for RandomOpenings {
    fn default() -> Self {
        Self { plies: 8, max_imbalance: 90 }
    }
}

/// The starting position of the opening with this index. Under `+960` the seed shuffles the arrays,
/// so that each has its turn before any comes again.
pub fn start_of(variant: &Variant, seed: u64, index: u64) -> Position {
    let mut numbers: Vec<u64> = (0..variant.start_count()).collect();
    Random::new(named_seed(seed, "starts"), 0).shuffle(&mut numbers);
    variant.drawn_start(numbers[(index % variant.start_count()) as usize])
}

/// Adds random moves to a game, and tries again if they give material away.
pub(super) struct RandomMoves {
    pub(super) variant: Variant,
    usual_start: Position,
    pub(super) seed: u64,
    pub(super) settings: RandomOpenings,
    /// Piece values alone judge openings, so that they favour no player's weights.
    material: Weights,
    idle_searchers: Mutex<Vec<Searcher>>,
}

impl RandomMoves {
    /// Enough that only settings that can hardly be met end in a lopsided opening.
    const ATTEMPTS: usize = 100;
    const NODES: u64 = 300;

    pub(super) fn new(variant: &Variant, seed: u64, settings: RandomOpenings) -> Self {
        // As tables, they spare the search every term whose weight is zero.
        let (usual_start, material) = (variant.start(), Weights::material(variant).to_tables());
        let (variant, idle_searchers) = (variant.clone(), Mutex::default());
        Self { variant, usual_start, seed, settings, material, idle_searchers }
    }

    pub(super) fn extend(&self, line: Game, index: u64) -> (Game, bool) {
        let idle = || self.idle_searchers.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        let mut searcher = reused.unwrap_or_else(|| Searcher::new(&self.material, 0));
        searcher.clear();
        let mut own_lead = 0;
        if *line.position() != self.usual_start {
            own_lead = whites_lead(&mut searcher, &line, |_| false);
            searcher.clear();
        }

        let mut random = Random::new(named_seed(self.seed, "openings"), index);
        let is_lopsided = |lead: i32| lead.abs_diff(own_lead) > self.settings.max_imbalance;
        let (mut best, mut least) = (None, u32::MAX);
        for _ in 0..Self::ATTEMPTS {
            let Some(game) = self.add_moves(line.clone(), &mut random) else { continue };
            let imbalance = whites_lead(&mut searcher, &game, is_lopsided).abs_diff(own_lead);
            if imbalance < least {
                (best, least) = (Some(game), imbalance);
            }
            if least <= self.settings.max_imbalance {
                break;
            }
        }
        idle().push(searcher);
        (best.unwrap_or(line), least <= self.settings.max_imbalance)
    }

    /// The game after the random moves, unless they end it.
    fn add_moves(&self, mut game: Game, random: &mut Random) -> Option<Game> {
        for _ in 0..self.settings.plies {
            game.play(*random.choose(&sorted_moves(game.position()))?);
            if game.outcome().is_some() {
                return None;
            }
        }
        Some(game)
    }
}

/// Most random lines leave a man hanging, so the search ends at the first iteration that `is_enough`.
fn whites_lead(searcher: &mut Searcher, game: &Game, is_enough: impl Fn(i32) -> bool) -> i32 {
    let (limits, stop) = (Limits::nodes(RandomMoves::NODES), AtomicBool::new(false));
    let lead = |score: Score| score.to_centipawns() * game.position().turn().pick(1, -1);
    let mut judge = |info: &SearchInfo| stop.store(is_enough(lead(info.score)), Relaxed);
    lead(searcher.search(game, &limits, &stop, &mut judge).score)
}
