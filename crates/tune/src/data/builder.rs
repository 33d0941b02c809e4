//! From games to a [`Dataset`], on all threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use berolina_engine::Weights;
use berolina_job::Control;
use rayon::prelude::*;

use super::tracing::{GameTracer, Place, SiftedGame};
use super::writer::{BlockWriter, Encoded};
use super::{Dataset, Part, Usage};
use crate::{Error, Split, TrainingGame};

/// About this many plies for each thread are read, traced and stored at a time.
const BATCH_PLIES_PER_THREAD: usize = 8192;

/// More threads than this would only wait for the one reader.
const MAX_THREADS: usize = 16;

/// Reads, traces and stores at once, each stage working on a different batch of games.
pub(crate) fn build(
    mut games: impl Iterator<Item = Result<TrainingGame, Error>> + Send,
    weights: &Weights,
    validation: f64,
    control: &Control,
) -> Result<Dataset, Error> {
    let tracers = Tracers::new(weights);
    let mut census = Census { split: Split::new(validation), parts: Default::default(), seen: 0 };
    let mut writers: [BlockWriter; 2] = Default::default();
    let mut read = next_batch(&mut games)?;
    let mut traced: Vec<(Place, Encoded)> = Vec::new();
    while !(read.is_empty() && traced.is_empty()) {
        control.check()?;
        control.progress("Reading positions", census.seen, 0);
        let store = || {
            for (place, game) in &traced {
                writers[usize::from(place.held_out)].push(game);
            }
        };
        let ((next_read, ()), next_traced) = rayon::join(
            || rayon::join(|| next_batch(&mut games), store),
            || tracers.trace_all(read, &mut census),
        );
        (traced, read) = (next_traced?, next_read?);
    }

    let [mut training, mut validation] = census.parts;
    let left_out = census.seen - training.positions - validation.positions;
    if training.positions == 0 {
        return Err(Error::NoPositions { left_out });
    }
    if left_out > 0 {
        control.note(format!("Positions left out, being checks or known endings: {left_out}"));
    }
    [training.blocks, validation.blocks] = writers.map(BlockWriter::finish);
    let (variant, is_tables) = (weights.variant(), weights.is_tables());
    Ok(Dataset { variant, is_tables, training, validation, usage: tracers.usage() })
}

fn next_batch(
    games: &mut impl Iterator<Item = Result<TrainingGame, Error>>,
) -> Result<Vec<TrainingGame>, Error> {
    let (mut batch, mut size) = (Vec::new(), 0);
    while size < BATCH_PLIES_PER_THREAD * rayon::current_num_threads().min(MAX_THREADS) {
        let Some(game) = games.next().transpose()? else { break };
        size += game.size() + 1;
        batch.push(game);
    }
    Ok(batch)
}

/// Gives each game its place, in the order of reading.
struct Census {
    split: Split,
    /// The fitted part and the held-out one, as yet without their blocks.
    parts: [Part; 2],
    seen: u64,
}

impl Census {
    fn place(&mut self, game: &SiftedGame) -> Option<Place> {
        let positions = game.positions.len() as u64;
        self.seen += positions + game.left_out;
        let held_out = (positions > 0).then(|| self.split.holds_out(game.key))?;
        let part = &mut self.parts[usize::from(held_out)];
        let place = Place { held_out, game: part.games + 1, positions_before: part.positions };
        (part.games, part.positions) = (place.game, part.positions + positions);
        Some(place)
    }
}

/// A tracer for each thread of the pool, so no lock is ever waited for.
struct Tracers(Vec<Mutex<GameTracer>>);

impl Tracers {
    fn new(weights: &Weights) -> Self {
        let tracer = |_| Mutex::new(GameTracer::new(weights));
        Self((0..rayon::current_num_threads()).map(tracer).collect())
    }

    fn get(&self, thread: usize) -> MutexGuard<'_, GameTracer> {
        self.0[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn own(&self) -> MutexGuard<'_, GameTracer> {
        self.get(rayon::current_thread_index().unwrap_or(0))
    }

    fn trace_all(
        &self,
        games: Vec<TrainingGame>,
        census: &mut Census,
    ) -> Result<Vec<(Place, Encoded)>, Error> {
        let sifted: Vec<_> = games.into_par_iter().map(|game| self.own().sift(game)).collect();
        let mut placed = Vec::with_capacity(sifted.len());
        for game in sifted {
            let game = game?;
            placed.extend(census.place(&game).map(|place| (place, game.positions)));
        }
        let trace = |(place, game): (Place, Vec<_>)| (place, self.own().trace(&game, place));
        Ok(placed.into_par_iter().with_max_len(8).map(trace).collect())
    }

    fn usage(&self) -> Vec<Usage> {
        let mut total = self.get(0).usage().to_vec();
        for thread in 1..self.0.len() {
            total.iter_mut().zip(self.get(thread).usage()).for_each(|(sum, more)| sum.add(more));
        }
        total
    }
}
