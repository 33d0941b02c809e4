//! Where games start. An opening depends only on its index, so shards need not talk to each other.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use berolina_engine::{Limits, Searcher, Weights};
use berolina_job::{ContentHash, Control, Random, named_seed};
use berolina_records::{Book, Opening};
use berolina_rules::{Game, Position, Variant};
use serde::{Deserialize, Serialize};

use crate::{Error, run_in_order};

/// Gives each game of a [`SelfPlay`](crate::SelfPlay), or pair of a [`Duel`](crate::Duel), its opening.
pub trait OpeningSource: Sync {
    /// The opening with this index, which must depend on nothing else that changes.
    ///
    /// The searcher is the player's own. It is cleared before and after.
    fn opening(&self, index: u64, searcher: &mut Searcher) -> Game;

    /// Text that differs whenever the openings do. It is stored, and compared on a resume.
    fn description(&self) -> String;
}

/// How random openings are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RandomOpenings {
    /// The number of random moves.
    pub plies: u8,
    /// The greatest lead, in centipawns, that a short search on piece values may find after them.
    pub max_imbalance: u32,
}

impl Default for RandomOpenings {
    fn default() -> Self {
        Self { plies: 8, max_imbalance: 90 }
    }
}

/// Openings from a book, from random moves, or both.
pub struct Openings {
    /// The book's lines in playing order; none without a book.
    book: Vec<Opening>,
    /// Adds moves to the start position or, once the book has run out, to its lines.
    mixer: Option<Mixer>,
}

impl Openings {
    /// Endless playable openings of random moves. With the default eight plies, two alike are very
    /// rare; [`distinct`](Self::distinct) rules them out.
    pub fn random(variant: &Variant, seed: u64, settings: RandomOpenings) -> Self {
        Self { book: Vec::new(), mixer: Some(Mixer::new(variant, seed, settings)) }
    }

    /// A book's openings, in its own order or shuffled by a seed, and then the same again.
    pub fn book(book: &Book, shuffle: Option<u64>) -> Self {
        let mut book = book.openings().to_vec();
        if let Some(seed) = shuffle {
            Random::new(named_seed(seed, "book"), 0).shuffle(&mut book);
        }
        Self { book, mixer: None }
    }

    /// A shuffled book, whose lines get random moves added once each has been played, since
    /// self-play at fixed nodes would only repeat its games. With no book, [`random`](Self::random).
    pub fn varied(
        variant: &Variant,
        book: Option<&Book>,
        seed: u64,
        settings: RandomOpenings,
    ) -> Self {
        let book = book.map(|book| Self::book(book, Some(seed)).book).unwrap_or_default();
        Self { book, ..Self::random(variant, seed, settings) }
    }

    /// How many openings come before they repeat, unless they never do.
    pub fn count(&self) -> Option<usize> {
        let endless = self.mixer.as_ref().is_some_and(|mixer| mixer.settings.plies > 0);
        (!endless).then_some(self.book.len().max(1))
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
        let lines = self.book.len() as u64;
        let line = || self.book[(index % lines) as usize].game();
        match &self.mixer {
            Some(mixer) if lines == 0 => mixer.extend(Game::new(mixer.start), index),
            Some(mixer) if index >= lines => mixer.extend(line(), index),
            _ => (line(), true),
        }
    }
}

impl OpeningSource for Openings {
    fn opening(&self, index: u64, _: &mut Searcher) -> Game {
        self.get(index)
    }

    fn description(&self) -> String {
        let mut lines = String::new();
        for opening in &self.book {
            lines += &opening.start().fen();
            opening.moves().iter().for_each(|mv| write!(lines, " {mv}").expect("strings grow"));
            lines.push('\n');
        }
        let book = (!lines.is_empty()).then(|| format!("book {:.16}", ContentHash::of(lines)));
        let random = self.mixer.as_ref().map(|Mixer { seed, settings, .. }| {
            let RandomOpenings { plies, max_imbalance } = settings;
            format!("{plies} random plies within {max_imbalance} cp, seed {seed}")
        });
        [book, random].into_iter().flatten().collect::<Vec<_>>().join(", then ")
    }
}

/// Adds random moves to a game, and tries again if they give material away.
struct Mixer {
    start: Position,
    seed: u64,
    settings: RandomOpenings,
    /// Piece values alone judge openings, so that they favour no player's weights.
    material: Weights,
    idle_searchers: Mutex<Vec<Searcher>>,
}

impl Mixer {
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

        let mut random = Random::new(named_seed(self.seed, "openings"), index);
        let (mut best, mut least) = (None, u32::MAX);
        for _ in 0..Self::ATTEMPTS {
            let Some(game) = self.wander(line.clone(), &mut random) else { continue };
            let imbalance = imbalance(&mut searcher, &game);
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
    fn wander(&self, mut game: Game, random: &mut Random) -> Option<Game> {
        for _ in 0..self.settings.plies {
            // Sorted, so that a change to the move generator does not change the openings.
            let mut moves = game.position().legal_moves().to_vec();
            moves.sort_unstable_by_key(|mv| mv.to_bits());
            game.play(*random.choose(&moves)?);
            if game.outcome().is_some() {
                return None;
            }
        }
        Some(game)
    }
}

fn imbalance(searcher: &mut Searcher, game: &Game) -> u32 {
    let limits = Limits::nodes(Mixer::NODES);
    let result = searcher.search(game, &limits, &AtomicBool::new(false), &mut |_| {});
    result.score.to_centipawns().unsigned_abs()
}
