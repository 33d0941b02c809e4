//! Openings drawn from near-best moves.
//!
//! Uniformly random moves would measure blunders, and keeping only level positions would remove the
//! very edge that is being measured.

use std::num::NonZero;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Limits, Model, Searcher};
use berolina_job::{Random, named_seed};
use berolina_records::Book;
use berolina_rules::{Game, Move, Position, Variant};
use berolina_selfplay::{OpeningSource, Openings};

use super::odds;
use crate::design::{Batch, Design, Purpose};
use crate::{Error, OpeningRule};

/// The nodes that drawing one move may take at depth 1, doubled for each further ply. Ordinary
/// positions need a small part of this, and a board full of queens would need hours.
const NODES_FOR_A_MOVE: u64 = 40_000;

/// How the description of games after each first move begins.
pub(crate) const EVERY_MOVE: &str = "every move of";

/// The openings of one batch.
pub(super) struct NearBest {
    start: Start,
    rule: OpeningRule,
    seed: u64,
    model: Model,
}

/// What comes before the drawn moves.
enum Start {
    Fixed(Position),
    Book(Box<Openings>),
    Odds(Variant),
    /// Each legal move in turn, which takes the place of the first drawn one.
    EveryMove(Position),
}

impl NearBest {
    pub(super) fn new(
        design: &Design,
        batch: &Batch,
        book: Option<&Book>,
        model: Model,
    ) -> Result<Self, Error> {
        let seed = batch.seed(design.seed);
        let start = match (batch.purpose, book) {
            (Purpose::Odds, _) => Start::Odds(batch.variant.clone()),
            (Purpose::FirstMoves, _) => Start::EveryMove(design.start(batch.variant)?),
            (_, Some(book)) => Start::Book(Box::new(Openings::book(book, Some(seed)))),
            (_, None) => Start::Fixed(design.start(batch.variant)?),
        };
        Ok(Self { start, rule: design.openings, seed, model })
    }

    /// The first near-best move in a random order is an even draw from all of them, and costs only
    /// a few searches where scoring every move would cost dozens.
    fn draw_move(
        &self,
        game: &Game,
        searcher: &mut Searcher,
        random: &mut Random,
        stop: &AtomicBool,
    ) -> Option<Move> {
        let mut nodes_left = NODES_FOR_A_MOVE << (self.rule.depth - 1);
        let mut search = |only: Option<Move>| {
            let mut limits = Limits::depth(self.rule.depth.into());
            limits.nodes = Some(NonZero::new(nodes_left)?.get());
            limits.root_moves.extend(only);
            let found = searcher.search(game, &limits, stop, &mut |_| {});
            nodes_left = nodes_left.saturating_sub(found.nodes);
            Some(found)
        };
        let best = search(None)?;
        let least = best.score.to_centipawns() - i32::from(self.rule.margin);
        let mut moves = sorted_moves(game.position());
        random.shuffle(&mut moves);
        moves.into_iter().find(|&mv| {
            Some(mv) == best.best_move
                || search(Some(mv)).is_some_and(|found| found.score.to_centipawns() >= least)
        })
    }
}

impl OpeningSource for NearBest {
    fn opening(&self, index: u64, searcher: &mut Searcher) -> Game {
        self.draw(index, searcher, &AtomicBool::new(false))
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn draw(&self, index: u64, searcher: &mut Searcher, stop: &AtomicBool) -> Game {
        searcher.clear();
        let mut random = Random::new(named_seed(self.seed, "near-best"), index);
        let mut plies = self.rule.plies;
        let mut game = match &self.start {
            Start::Fixed(start) => Game::new(*start),
            Start::Book(book) => book.get(index),
            Start::Odds(variant) => Game::new(odds::start(variant, &mut random)),
            Start::EveryMove(start) => {
                let (mut game, moves) = (Game::new(*start), sorted_moves(start));
                game.play(moves[(index % moves.len() as u64) as usize]);
                plies = plies.saturating_sub(1);
                game
            }
        };
        for _ in 0..plies {
            let next = game
                .outcome()
                .is_none()
                .then(|| self.draw_move(&game, searcher, &mut random, stop));
            let Some(mv) = next.flatten() else { break };
            game.play(mv);
        }
        game
    }

    fn description(&self) -> String {
        let start = match &self.start {
            Start::Fixed(start) => start.fen(),
            Start::Book(book) => book.description(),
            Start::Odds(_) => "random odds".to_owned(),
            Start::EveryMove(start) => format!("{EVERY_MOVE} {}", start.fen()),
        };
        let OpeningRule { plies, margin, depth } = self.rule;
        format!("{start}, then {plies} plies within {margin} cp of the best at depth {depth}")
    }
}

/// In an order that does not depend on the move generator's.
fn sorted_moves(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves().to_vec();
    moves.sort_unstable_by_key(|mv| mv.to_bits());
    moves
}
