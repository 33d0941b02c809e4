//! From games to a [`Dataset`], on all threads.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use berolina_engine::Weights;
use berolina_io::Control;
use rayon::prelude::*;

use super::dataset::{Dataset, Part, Usage};
use super::tracing::{GameTracer, Sifted};
use super::writer::{BlockWriter, Encoded};
use crate::Error;
use crate::corpus::{Census, Games, TrainingGame, take};
use crate::linear::avx512::Avx512;
use crate::linear::setup::Setup;
use crate::memory::READING_BYTES;

/// A thread takes games of about this many plies at a time.
const SHARE_PLIES: usize = 1024;

/// So many shares for each thread are read, traced and stored at a time.
const SHARES_PER_THREAD: usize = 16;

/// More threads than this would only wait for the one reader.
const MAX_THREADS: usize = 16;

/// What the lists of blocks may grow by at once, and what the fit adds to them.
const SPARE_BYTES_PER_POSITION: usize = 24;

/// Reads, traces and stores at once, each stage working on a different batch of games.
pub(crate) fn build(
    mut games: impl Games,
    setup: &Setup,
    avx512: Option<Avx512>,
    control: &Control,
) -> Result<Dataset, Error> {
    let weights = &setup.start;
    let (tracers, mut census) = (Tracers::new(weights), Census::new(setup.settings.validation));
    let (slots, columns) = (weights.all_values().len(), OnceLock::new());
    let mut writers = [(); 2].map(|()| BlockWriter::new(avx512, slots, &columns));
    let (mut read, mut given) = (next_batch(&mut games)?, Vec::new());
    let (mut traced, mut spent): (Vec<[Encoded; 2]>, Batch) = Default::default();
    while !(read.is_empty() && traced.is_empty()) {
        let bytes = READING_BYTES + SPARE_BYTES_PER_POSITION * census.positions();
        census.proceed(read.iter().map(Vec::len).sum(), bytes, control)?;
        // The reader frees its own games: other threads would queue for its allocator.
        let read_more = || {
            spent.clear();
            next_batch(&mut games)
        };
        let store = || {
            for parts in &traced {
                writers.iter_mut().zip(parts).for_each(|(writer, part)| writer.push(part));
            }
        };
        let trace = || {
            let sifted = tracers.sift_all(&read, &mut census)?;
            if let Some(model) = &setup.given {
                given.par_extend(sifted.par_iter().flat_map_iter(|it| it.evaluate_held_out(model)));
            }
            Ok::<_, Error>(tracers.trace_all(&sifted))
        };
        let ((next_read, ()), next_traced) = rayon::join(|| rayon::join(read_more, store), trace);
        (traced, spent, read) = (next_traced?, read, next_read?);
    }

    let ([fitted, held_out], [training, validation]) = (census.finish(control)?, writers);
    let training = Part { blocks: training.finish(), size: fitted };
    let validation = Part { blocks: validation.finish(), size: held_out };
    let (variant, is_tables) = (weights.variant(), weights.is_tables());
    let (columns, usage) = (columns.into_inner(), tracers.usage());
    Ok(Dataset { variant, is_tables, columns, training, validation, usage, given })
}

/// Games in shares.
type Batch = Vec<Vec<TrainingGame>>;

fn next_batch(games: &mut impl Games) -> Result<Batch, Error> {
    let mut batch = Vec::new();
    while batch.len() < SHARES_PER_THREAD * rayon::current_num_threads().min(MAX_THREADS) {
        let share = take(games, SHARE_PLIES)?;
        if share.is_empty() {
            break;
        }
        batch.push(share);
    }
    Ok(batch)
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

    fn sift_all(&self, batch: &Batch, census: &mut Census) -> Result<Vec<Sifted>, Error> {
        let shares = batch.par_iter().with_max_len(1);
        let sifted: Vec<_> = shares.map(|games| self.own().sift(games)).collect();
        let mut sifted = sifted.into_iter().collect::<Result<Vec<_>, _>>()?;
        for game in sifted.iter_mut().flat_map(|share| &mut share.games) {
            game.place = census.place(game.key, game.positions.len(), game.left_out);
        }
        Ok(sifted)
    }

    fn trace_all(&self, sifted: &[Sifted]) -> Vec<[Encoded; 2]> {
        sifted.par_iter().with_max_len(1).map(|share| self.own().trace(share)).collect()
    }

    fn usage(&self) -> Vec<Usage> {
        let mut total = self.get(0).usage().to_vec();
        for thread in 1..self.0.len() {
            total.iter_mut().zip(self.get(thread).usage()).for_each(|(sum, more)| sum.add(more));
        }
        total
    }
}
