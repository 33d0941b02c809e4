//! Where each batch's games start, and the near-best moves that follow.

use std::sync::atomic::AtomicBool;

use berolina_engine::{Model, Searcher};
use berolina_io::{Random, named_seed};
use berolina_play::OpeningRule;
use berolina_play::{OpeningSource, Openings, sorted_moves};
use berolina_records::Book;
use berolina_rules::{Game, Position, Setup, Variant};

use super::odds;
use crate::Error;
use crate::balance::design::{Batch, Design, Purpose};
use crate::balance::measure::EXTRA_MOVES;

/// How the description of games after each first move begins.
pub(crate) const EVERY_MOVE: &str = "every move of";
/// How that of games after White's extra moves begins.
pub(crate) const AFTER_EXTRA_MOVES: &str = "extra moves for White";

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
    /// One of the variant's starts, by lot.
    Drawn(Variant),
    Book(Box<Openings>),
    Odds(Variant),
    /// Each legal move in turn, which takes the place of the first drawn one.
    EveryMove(Position),
    /// The usual start, after White has had some moves without a reply.
    ExtraMoves(Variant),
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
            (Purpose::ExtraMoves, _) => Start::ExtraMoves(batch.variant.clone()),
            (_, Some(book)) => Start::Book(Box::new(Openings::book(book, Some(seed)))),
            (_, None) if design.draws_starts(batch.variant) => Start::Drawn(batch.variant.clone()),
            (_, None) => Start::Fixed(design.start(batch.variant)?),
        };
        Ok(Self { start, rule: design.openings, seed, model })
    }

    /// Each extra move is drawn as if Black were to reply, so it develops and lays no trap. Black
    /// cannot pass in check, so a check is drawn again.
    fn after_extra_moves(
        &self,
        variant: &Variant,
        searcher: &mut Searcher,
        random: &mut Random,
        stop: &AtomicBool,
    ) -> Position {
        const MOST_DRAWS: usize = 20;
        (0..EXTRA_MOVES).fold(variant.start(), |position, _| {
            let mut draws = (0..MOST_DRAWS).filter_map(|_| {
                let mut game = Game::new(position);
                self.rule.extend(&mut game, 1, searcher, random, stop);
                let mut setup = Setup::of(game.position());
                setup.turn = position.turn();
                setup.position(variant).ok()
            });
            draws.next().unwrap_or(position)
        })
    }
}

impl OpeningSource for NearBest {
    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn draw(&self, index: u64, searcher: &mut Searcher, stop: &AtomicBool) -> Game {
        searcher.clear();
        let mut random = Random::new(named_seed(self.seed, "near-best"), index);
        let mut plies = self.rule.plies;
        let mut game = match &self.start {
            Start::Fixed(start) => Game::new(*start),
            Start::Drawn(variant) => Game::new(variant.drawn_start(random.next_u64())),
            Start::Book(book) => book.get(index),
            Start::Odds(variant) => Game::new(odds::start(variant, &mut random)),
            Start::ExtraMoves(variant) => {
                Game::new(self.after_extra_moves(variant, searcher, &mut random, stop))
            }
            Start::EveryMove(start) => {
                let (mut game, moves) = (Game::new(*start), sorted_moves(start));
                game.play(moves[(index % moves.len() as u64) as usize]);
                plies = plies.saturating_sub(1);
                game
            }
        };
        self.rule.extend(&mut game, plies, searcher, &mut random, stop);
        game
    }

    fn description(&self) -> String {
        let start = match &self.start {
            Start::Fixed(start) => start.fen(),
            Start::Drawn(_) => "a drawn start".to_owned(),
            Start::Book(book) => book.description(),
            Start::Odds(_) => "random odds".to_owned(),
            Start::ExtraMoves(_) => format!("{AFTER_EXTRA_MOVES}: {EXTRA_MOVES}"),
            Start::EveryMove(start) => format!("{EVERY_MOVE} {}", start.fen()),
        };
        let OpeningRule { plies, margin, depth, .. } = self.rule;
        format!("{start}, then {plies} plies within {margin} cp of the best at depth {depth}")
    }
}
