//! The loss of a batch of positions, and its gradient, on all threads.

use std::ops::Range;

use berolina_engine::network::Layout;
use berolina_rules::Cpu;
use rayon::prelude::*;

use crate::network::dropout::Dropout;
use crate::network::head::Head;
use crate::network::layers::Pass;
use crate::network::sample::{Features, Sample, logistic};
use crate::network::shuffle::Shuffle;
use crate::network::tile::{COLUMNS, Row, Tile};

/// The positions that one thread unpacks, or compares with their targets.
const CHUNK: usize = 2048;

/// Some samples, in an order.
#[derive(Clone, Copy)]
pub(crate) struct Shuffled<'a> {
    pub(crate) samples: &'a [Sample],
    shuffle: Shuffle,
}

impl<'a> Shuffled<'a> {
    pub(crate) fn new(samples: &'a [Sample], seed: u64) -> Shuffled<'a> {
        Shuffled { samples, shuffle: Shuffle::new(samples.len(), seed) }
    }

    /// Unpacks some, fewest men first, so that the processor can predict each loop over men.
    #[inline(always)]
    fn unpack(self, range: Range<usize>) -> Vec<Features> {
        // Reads with no branch between them wait for memory together.
        let indices: Vec<usize> = range.map(|index| self.shuffle.at(index)).collect();
        let samples: Vec<Sample> = indices.iter().map(|&index| self.samples[index]).collect();
        let mut by_men: [Vec<&Sample>; 33] = std::array::from_fn(|_| Vec::with_capacity(CHUNK / 8));
        for sample in &samples {
            by_men[sample.men()].push(sample);
        }
        let mut positions = Vec::with_capacity(samples.len());
        for sample in by_men.iter().flatten() {
            positions.push(sample.unpack());
        }
        positions
    }
}

/// A network's weights, in floats.
pub(crate) struct Floats {
    pub(crate) tiles: Vec<Box<Tile>>,
    pub(crate) tail: Vec<Row>,
}

/// The working memory for a batch, and the results of the last one.
pub(crate) struct Batch<H: Head> {
    cpu: Cpu,
    size: usize,
    /// A batch is cut into parts of this many positions, however many threads there are. Each part
    /// has a gradient of its own, and they are summed in order.
    part_size: usize,
    parts: Vec<Part<H>>,
    /// The parts that the last batch filled.
    used: usize,
}

struct Part<H: Head> {
    positions: Vec<Features>,
    /// In the network's unit, base included.
    evaluations: Vec<f32>,
    slopes: Vec<H::Sums>,
    /// One for each tile.
    passes: Vec<Pass<H>>,
    /// One for each chunk.
    losses: Vec<Loss>,
}

struct Loss {
    squared_error: f64,
    tail_gradient: Vec<Row>,
}

impl<H: Head> Batch<H> {
    pub(crate) fn new(layout: Layout, size: usize, cpu: Cpu) -> Self {
        let part = |_| Part {
            positions: Vec::new(),
            evaluations: Vec::new(),
            slopes: Vec::new(),
            passes: (0..layout.hidden() / COLUMNS).map(|_| Pass::new(layout)).collect(),
            losses: Vec::new(),
        };
        // Each part fetches every weight, and clears a gradient for it. More weights need more
        // positions to pay for that.
        let part_size = CHUNK * layout.king_buckets().count();
        let parts = (0..size.div_ceil(part_size)).map(part).collect();
        Batch { cpu, size, part_size, parts, used: 0 }
    }

    /// Evaluates the batch that begins at `first`, and returns the sum of its squared errors.
    pub(crate) fn evaluate(&mut self, weights: &Floats, data: Shuffled<'_>, first: usize) -> f64 {
        self.run(weights, data, first, &Dropout::none(), false)
    }

    /// Like [`evaluate`](Batch::evaluate), with dropout, and finds the gradient too.
    pub(crate) fn differentiate(
        &mut self,
        weights: &Floats,
        data: Shuffled<'_>,
        first: usize,
        dropout: &Dropout,
    ) -> f64 {
        self.run(weights, data, first, dropout, true)
    }

    fn run(
        &mut self,
        weights: &Floats,
        data: Shuffled<'_>,
        first: usize,
        dropout: &Dropout,
        with_gradient: bool,
    ) -> f64 {
        let (cpu, size, part_size) = (self.cpu, self.size as f32, self.part_size);
        let end = data.samples.len().min(first + self.size);
        self.used = (end - first).div_ceil(part_size);
        let parts = &mut self.parts[..self.used];
        parts.par_iter_mut().enumerate().for_each(|(index, part)| {
            let first = first + index * part_size;
            part.load(data, first..end.min(first + part_size), cpu);
            part.passes.par_iter_mut().zip(&weights.tiles).enumerate().for_each(
                |(index, (pass, tile))| {
                    let masks = dropout.masks(first, index);
                    cpu.run_wide(
                        #[inline(always)]
                        || pass.forward(tile, &part.positions, masks),
                    );
                },
            );
            part.compare(&weights.tail, size, dropout.gain(), cpu);
            if with_gradient {
                part.passes.par_iter_mut().zip(&weights.tiles).for_each(|(pass, tile)| {
                    cpu.run_wide(
                        #[inline(always)]
                        || pass.backward(tile, &part.positions, &part.slopes),
                    );
                });
            }
        });
        self.losses().map(|loss| loss.squared_error).sum()
    }

    fn losses(&self) -> impl Iterator<Item = &Loss> {
        self.parts[..self.used].iter().flat_map(|part| &part.losses)
    }

    /// Where the batches of so many samples begin.
    pub(crate) fn starts(&self, samples: usize) -> impl ExactSizeIterator<Item = usize> + use<H> {
        (0..samples).step_by(self.size)
    }

    /// One tile's gradient of the last batch's mean squared error, in parts that are to be summed.
    pub(crate) fn gradient(&self, tile: usize) -> Vec<&Tile> {
        self.parts[..self.used].iter().map(|part| &*part.passes[tile].gradient).collect()
    }

    /// Like [`gradient`](Batch::gradient), for the tail.
    pub(crate) fn tail_gradient(&self) -> impl Iterator<Item = &[Row]> {
        self.losses().map(|loss| &*loss.tail_gradient)
    }

    /// The last batch's positions, each with its evaluation.
    pub(crate) fn evaluations(&self) -> impl Iterator<Item = (&Features, &f32)> {
        self.parts[..self.used].iter().flat_map(|part| part.positions.iter().zip(&part.evaluations))
    }
}

impl<H: Head> Part<H> {
    fn load(&mut self, data: Shuffled<'_>, range: Range<usize>, cpu: Cpu) {
        let starts = range.clone().into_par_iter().step_by(CHUNK);
        let chunks = starts.map(|first| {
            cpu.run_wide(
                #[inline(always)]
                || data.unpack(first..range.end.min(first + CHUNK)),
            )
        });
        self.positions.clear();
        self.positions.extend(chunks.collect::<Vec<_>>().iter().flatten());
    }

    /// Compares the evaluations with their targets, and finds the slope of the loss by each sum.
    fn compare(&mut self, tail: &[Row], batch_size: f32, gain: f32, cpu: Cpu) {
        let Part { positions, passes, evaluations, slopes, .. } = self;
        evaluations.resize(positions.len(), 0.0);
        slopes.resize(positions.len(), H::Sums::default());
        let results = evaluations.par_chunks_mut(CHUNK).zip(slopes.par_chunks_mut(CHUNK));
        let chunks = results.enumerate().map(|(chunk, (evaluations, slopes))| {
            let mut loss =
                Loss { squared_error: 0.0, tail_gradient: vec![Row::default(); tail.len()] };
            cpu.run_wide(
                #[inline(always)]
                || {
                    let results = evaluations.iter_mut().zip(slopes);
                    for (at, (evaluation, slopes)) in (chunk * CHUNK..).zip(results) {
                        let position = &positions[at];
                        let mut sums = H::first_sums(tail, position);
                        for pass in passes.iter() {
                            let terms = sums.as_mut().iter_mut().zip(pass.shares[at].as_ref());
                            terms.for_each(|(sum, share)| *sum += gain * share);
                        }
                        let slope = |evaluation| {
                            let expected = logistic(evaluation);
                            let error = expected - position.target;
                            loss.squared_error += f64::from(error * error);
                            2.0 * gain / batch_size * error * expected * (1.0 - expected)
                        };
                        *evaluation =
                            H::finish(tail, &mut loss.tail_gradient, position, &mut sums, slope);
                        *slopes = sums;
                    }
                },
            );
            loss
        });
        self.losses = chunks.collect();
    }
}
