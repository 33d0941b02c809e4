//! Where games start. An opening depends only on its index, so shards need not talk to each other.

mod book;
mod near_best;
mod random;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Model, Searcher};
use berolina_io::Control;
use berolina_records::Book;
use berolina_rules::{Game, Position, Variant};

use crate::Error;
use crate::parallel::run_in_order;
use book::Lines;
pub use near_best::{OpeningRule, sorted_moves};
use random::RandomMoves;
pub use random::{RandomOpenings, start_of};

/// Gives each game of a [`SelfPlay`](crate::SelfPlay), or pair of a [`Duel`](crate::Duel), its opening.
pub trait OpeningSource: Sync {
    /// The opening with this index, which must depend on nothing else that changes.
    ///
    /// The searcher has not been cleared. Once `stop` is set the game is dropped, so any will do.
    fn draw(&self, index: u64, searcher: &mut Searcher, stop: &AtomicBool) -> Game;

    /// Text that differs whenever the openings do. It is stored, and compared on a resume.
    fn description(&self) -> String;

    /// The model for the searcher, if not the first player's. Where that is an outside engine, the
    /// default is the shipped weights.
    fn model(&self) -> Option<&Model> {
        None
    }

    /// An opening from a set-up position, if there is one. Not every engine can take those, so each
    /// is tried on it before the first game.
    fn hardest(&self) -> Option<Game> {
        None
    }

    /// The file that the openings come from, to name if a resume finds them changed.
    fn file(&self) -> Option<&Path> {
        None
    }
}

/// Openings from a book, from random moves, or both.
pub struct Openings {
    book: Option<Lines>,
    /// Adds moves to the start position or, once the book has run out, to its lines.
    random: Option<RandomMoves>,
}

impl Openings {
    /// Endless playable openings of random moves. With the default eight plies, two alike are very
    /// rare; [`distinct`](Self::distinct) rules them out.
    pub fn random(variant: &Variant, seed: u64, settings: RandomOpenings) -> Self {
        Self { book: None, random: Some(RandomMoves::new(variant, seed, settings)) }
    }

    /// A book's distinct openings, in its own order or shuffled by a seed, and then the same again.
    pub fn book(book: &Book, shuffle: Option<u64>) -> Self {
        Self { book: Some(Lines::new(book, shuffle)), random: None }
    }

    /// A shuffled book, whose lines get random moves added once each has been played, since
    /// self-play at fixed nodes would only repeat its games. With no book, [`random`](Self::random).
    pub fn varied(
        variant: &Variant,
        book: Option<&Book>,
        seed: u64,
        settings: RandomOpenings,
    ) -> Self {
        let book = book.map(|book| Lines::new(book, Some(seed)));
        Self { book, ..Self::random(variant, seed, settings) }
    }

    /// Names the book's file, for the message of a resume that finds it changed.
    #[must_use]
    pub fn read_from(mut self, file: Option<&Path>) -> Self {
        self.book.iter_mut().for_each(|lines| lines.file = file.map(Path::to_owned));
        self
    }

    /// How many openings come before they repeat, unless they never do.
    pub fn count(&self) -> Option<usize> {
        let endless = self.random.as_ref().is_some_and(|random| random.settings.plies > 0);
        let starts = self.random.as_ref().map_or(1, |random| random.variant.start_count() as usize);
        (!endless).then_some(self.book.as_ref().map_or(starts, Lines::count))
    }

    /// The opening with this index.
    pub fn get(&self, index: u64) -> Game {
        self.get_rated(index).0
    }

    /// The positions of the first `count` openings that are playable and differ from all before.
    pub fn distinct(
        &self,
        count: usize,
        threads: usize,
        control: &Control,
    ) -> Result<Vec<Position>, Error> {
        const PATIENCE: u64 = 2000;
        // One opening takes little longer than handing it from thread to thread.
        const AT_A_TIME: u64 = 16;
        let (mut positions, mut seen, mut last_found) = (Vec::new(), HashSet::new(), 0);
        let make = |(): &mut (), first: u64, _: &AtomicBool| {
            let rated = (first..first + AT_A_TIME).map(|index| self.get_rated(index));
            Ok(rated.filter_map(|(game, playable)| playable.then(|| *game.position())).collect())
        };
        let keep = |first, playable: Vec<Position>| {
            for position in playable {
                if positions.len() < count && seen.insert(position.hash()) {
                    positions.push(position);
                    last_found = first;
                }
            }
            control.progress("Making openings", positions.len() as u64, count as u64);
            match positions.len() {
                found if found == count => Ok(ControlFlow::Break(())),
                found if first - last_found > PATIENCE => Err(Error::TooFewOpenings { found }),
                _ => Ok(ControlFlow::Continue(())),
            }
        };
        run_in_order((0..).step_by(AT_A_TIME as usize), threads, control, || (), make, keep)?;
        Ok(positions)
    }

    /// The opening, and whether it is as balanced as was asked.
    fn get_rated(&self, index: u64) -> (Game, bool) {
        match (&self.book, &self.random) {
            (None, Some(random)) => {
                random.extend(Game::new(start_of(&random.variant, random.seed, index)), index)
            }
            (Some(lines), Some(random)) if index >= lines.count() as u64 => {
                random.extend(lines.get(index).game(), index)
            }
            (Some(lines), _) => (lines.get(index).game(), true),
            (None, None) => unreachable!("each constructor sets one of the two"),
        }
    }
}

impl OpeningSource for Openings {
    fn draw(&self, index: u64, _: &mut Searcher, _: &AtomicBool) -> Game {
        self.get(index)
    }

    fn hardest(&self) -> Option<Game> {
        match (&self.book, &self.random) {
            (Some(lines), _) => Some(lines.book.first_set_up()?.game()),
            (None, random) => Some(Game::new(random.as_ref()?.variant.drawn_start(0))),
        }
    }

    fn file(&self) -> Option<&Path> {
        self.book.as_ref()?.file.as_deref()
    }

    fn description(&self) -> String {
        let book = self.book.as_ref().map(|lines| format!("book {:.16}", lines.hash()));
        let random = self.random.as_ref().map(|RandomMoves { seed, settings, .. }| {
            let RandomOpenings { plies, max_imbalance } = settings;
            format!("{plies} random plies within {max_imbalance} cp, seed {seed}")
        });
        [book, random].into_iter().flatten().collect::<Vec<_>>().join(", then ")
    }
}
