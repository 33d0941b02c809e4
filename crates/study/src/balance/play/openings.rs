//! Where each batch's games start, and the moves that open them.

use std::sync::atomic::AtomicBool;

use berolina_engine::{Model, Searcher};
use berolina_io::{Random, named_seed};
use berolina_play::{OpeningSource, Openings, sorted_moves};
use berolina_records::Book;
use berolina_rules::{Game, Position, Setup, Variant};

use super::odds;
use super::opener::Opener;
use crate::Error;
use crate::balance::design::{Batch, Design, Purpose};
use crate::balance::measure::EXTRA_MOVES;
use crate::balance::{Opening, opening};

/// How the description of games after each first move begins.
pub(crate) const EVERY_MOVE: &str = "every move of";
/// How that of games after White's extra moves begins.
pub(crate) const AFTER_EXTRA_MOVES: &str = "extra moves for White";

/// The openings of one batch.
pub(super) struct BatchOpenings {
    start: Start,
    /// They take turns.
    rules: Vec<Opening>,
    /// There is one if any rule has own plies.
    opener: Option<Opener>,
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

impl BatchOpenings {
    pub(super) fn new(
        design: &Design,
        batch: &Batch,
        book: Option<&Book>,
        model: Model,
        opener: Option<Opener>,
    ) -> Result<Self, Error> {
        let seed = batch.seed(design.seed);
        let start = match (batch.purpose, design.named_start(batch)?, book) {
            (_, Some(start), _) => Start::Fixed(start),
            (Purpose::Odds, ..) => Start::Odds(batch.variant.clone()),
            (Purpose::FirstMoves, ..) => Start::EveryMove(design.start(batch.variant)?),
            (Purpose::ExtraMoves, ..) => Start::ExtraMoves(batch.variant.clone()),
            (.., Some(book)) => Start::Book(Box::new(Openings::book(book, Some(seed)))),
            _ if design.draws_starts(batch.variant) => Start::Drawn(batch.variant.clone()),
            _ => Start::Fixed(design.start(batch.variant)?),
        };
        Ok(Self { start, rules: design.rules_for(batch.purpose), opener, seed, model })
    }

    /// Adds a rule's own and drawn plies to a game, in an order chosen by lot.
    fn open(
        &self,
        game: &mut Game,
        rule: Opening,
        searcher: &mut Searcher,
        random: &mut Random,
        stop: &AtomicBool,
    ) {
        let Some(opener) = self.opener.as_ref().filter(|_| rule.own > 0) else {
            return rule.near_best().extend(game, rule.plies, searcher, random, stop);
        };
        let mut is_own = [vec![true; rule.own.into()], vec![false; rule.plies.into()]].concat();
        random.shuffle(&mut is_own);
        for stretch in is_own.chunk_by(|one, next| one == next) {
            let plies = stretch.len() as u8;
            let to_draw = if stretch[0] { opener.extend(game, plies, stop) } else { plies };
            rule.near_best().extend(game, to_draw, searcher, random, stop);
        }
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
                self.rules[0].near_best().extend(&mut game, 1, searcher, random, stop);
                let mut setup = Setup::of(game.position());
                setup.turn = position.turn();
                setup.position(variant).ok()
            });
            draws.next().unwrap_or(position)
        })
    }
}

impl OpeningSource for BatchOpenings {
    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn draw(&self, index: u64, searcher: &mut Searcher, stop: &AtomicBool) -> Game {
        searcher.clear();
        let mut random = Random::new(named_seed(self.seed, "near-best"), index);
        let mut rule = self.rules[opening::turn(index, self.rules.len())];
        let mut game = match &self.start {
            Start::Fixed(start) => Game::new(*start),
            Start::Drawn(variant) => Game::new(variant.drawn_start(random.next_u64())),
            // Each line is played under every rule.
            Start::Book(book) => book.get(index / self.rules.len() as u64),
            Start::Odds(variant) => Game::new(odds::start(variant, &mut random)),
            Start::ExtraMoves(variant) => {
                Game::new(self.after_extra_moves(variant, searcher, &mut random, stop))
            }
            Start::EveryMove(start) => {
                let (mut game, moves) = (Game::new(*start), sorted_moves(start));
                game.play(moves[(index % moves.len() as u64) as usize]);
                rule.plies = rule.plies.saturating_sub(1);
                game
            }
        };
        self.open(&mut game, rule, searcher, &mut random, stop);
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
        let opener = self.opener.as_ref().and_then(|opener| opener.name.as_deref());
        opening::describe(&start, &self.rules, opener)
    }
}
