//! Where games start. An opening depends only on its index, so shards need not talk to each other.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock, PoisonError};

use berolina_engine::{Limits, Model, Searcher, Weights};
use berolina_io::{ContentHash, Control, Random, named_seed};
use berolina_records::{Book, Opening};
use berolina_rules::{Game, Position, Variant};
use serde::{Deserialize, Serialize};

use crate::{Error, run_in_order, sorted_moves};

/// Gives each game of a [`SelfPlay`](crate::SelfPlay), or pair of a [`Duel`](crate::Duel), its opening.
pub trait OpeningSource: Sync {
    /// The opening with this index, which must depend on nothing else that changes.
    ///
    /// The searcher has just been cleared, and has the first player's weights.
    fn opening(&self, index: u64, searcher: &mut Searcher) -> Game;

    /// Text that differs whenever the openings do. It is stored, and compared on a resume.
    fn description(&self) -> String;

    /// Like [`opening`](Self::opening), from a searcher that has not been cleared. Once `stop` is
    /// set the game is dropped, so any will do.
    fn draw(&self, index: u64, searcher: &mut Searcher, _stop: &AtomicBool) -> Game {
        searcher.clear();
        self.opening(index, searcher)
    }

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

/// Openings from a book, from random moves, or both.
pub struct Openings {
    book: Option<Lines>,
    /// Adds moves to the start position or, once the book has run out, to its lines.
    random: Option<RandomMoves>,
}

/// A book's lines in playing order.
struct Lines {
    book: Book,
    /// The place in the book of each line, if they are shuffled.
    order: Option<Vec<u32>>,
    file: Option<PathBuf>,
    hash: OnceLock<ContentHash>,
}

impl Lines {
    fn new(book: &Book, shuffle: Option<u64>) -> Self {
        let order = shuffle.map(|seed| {
            let mut order: Vec<u32> = (0..book.len() as u32).collect();
            Random::new(named_seed(seed, "book"), 0).shuffle(&mut order);
            order
        });
        Self { book: book.clone(), order, file: None, hash: OnceLock::new() }
    }

    fn get(&self, index: u64) -> Opening {
        let place = (index % self.book.len() as u64) as usize;
        self.book.get(self.order.as_ref().map_or(place, |order| order[place] as usize))
    }

    fn hash(&self) -> ContentHash {
        let text = |opening: Opening| {
            let moves: String = opening.moves().iter().map(|mv| format!(" {mv}")).collect();
            format!("{}{moves}\n", opening.start().fen())
        };
        let lines = (0..self.book.len() as u64).map(|index| text(self.get(index)));
        *self.hash.get_or_init(|| ContentHash::of_parts(lines))
    }
}

impl Openings {
    /// Endless playable openings of random moves. With the default eight plies, two alike are very
    /// rare; [`distinct`](Self::distinct) rules them out.
    pub fn random(variant: &Variant, seed: u64, settings: RandomOpenings) -> Self {
        Self { book: None, random: Some(RandomMoves::new(variant, seed, settings)) }
    }

    /// A book's openings, in its own order or shuffled by a seed, and then the same again.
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
        (!endless).then_some(self.book.as_ref().map_or(1, |lines| lines.book.len()))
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
        let (mut positions, mut seen, mut last_found) = (Vec::new(), HashSet::new(), 0);
        let make = |(): &mut (), index, _: &AtomicBool| Ok(self.get_rated(index));
        let keep = |index, (game, playable): (Game, bool)| {
            if playable && positions.len() < count && seen.insert(game.position().hash()) {
                positions.push(*game.position());
                last_found = index;
                control.progress("Making openings", positions.len() as u64, count as u64);
            }
            match positions.len() {
                found if found == count => Ok(ControlFlow::Break(())),
                found if index - last_found > PATIENCE => Err(Error::TooFewOpenings { found }),
                _ => Ok(ControlFlow::Continue(())),
            }
        };
        run_in_order(0.., threads, control, || (), make, keep)?;
        Ok(positions)
    }

    /// The opening, and whether it is as balanced as was asked.
    fn get_rated(&self, index: u64) -> (Game, bool) {
        match (&self.book, &self.random) {
            (None, Some(random)) => random.extend(Game::new(random.start), index),
            (Some(lines), Some(random)) if index >= lines.book.len() as u64 => {
                random.extend(lines.get(index).game(), index)
            }
            (Some(lines), _) => (lines.get(index).game(), true),
            (None, None) => unreachable!("each constructor sets one of the two"),
        }
    }
}

impl OpeningSource for Openings {
    fn opening(&self, index: u64, _: &mut Searcher) -> Game {
        self.get(index)
    }

    fn draw(&self, index: u64, _: &mut Searcher, _: &AtomicBool) -> Game {
        self.get(index)
    }

    fn hardest(&self) -> Option<Game> {
        Some(self.book.as_ref()?.book.first_set_up()?.game())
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

/// Adds random moves to a game, and tries again if they give material away.
struct RandomMoves {
    start: Position,
    seed: u64,
    settings: RandomOpenings,
    /// Piece values alone judge openings, so that they favour no player's weights.
    material: Weights,
    idle_searchers: Mutex<Vec<Searcher>>,
}

impl RandomMoves {
    /// Enough that only settings that can hardly be met end in a lopsided opening.
    const ATTEMPTS: usize = 100;
    const NODES: u64 = 300;

    fn new(variant: &Variant, seed: u64, settings: RandomOpenings) -> Self {
        let (start, material) = (variant.start(), Weights::material(variant));
        Self { start, seed, settings, material, idle_searchers: Mutex::default() }
    }

    fn extend(&self, line: Game, index: u64) -> (Game, bool) {
        let idle = || self.idle_searchers.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        let mut searcher = reused.unwrap_or_else(|| Searcher::new(&self.material, 1));
        searcher.clear();
        let mut own_lead = 0;
        if *line.position() != self.start {
            own_lead = whites_lead(&mut searcher, &line);
            searcher.clear();
        }

        let mut random = Random::new(named_seed(self.seed, "openings"), index);
        let (mut best, mut least) = (None, u32::MAX);
        for _ in 0..Self::ATTEMPTS {
            let Some(game) = self.add_moves(line.clone(), &mut random) else { continue };
            let imbalance = whites_lead(&mut searcher, &game).abs_diff(own_lead);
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

fn whites_lead(searcher: &mut Searcher, game: &Game) -> i32 {
    let limits = Limits::nodes(RandomMoves::NODES);
    let result = searcher.search(game, &limits, &AtomicBool::new(false), &mut |_| {});
    result.score.to_centipawns() * game.position().turn().pick(1, -1)
}
