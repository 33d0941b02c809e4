//! The loss of a batch of positions, and its gradient, on all threads.

use berolina_engine::network::Layout;
use berolina_rules::Cpu;
use rayon::prelude::*;

use crate::network::dropout::Dropout;
use crate::network::head::Head;
use crate::network::layers::Pass;
use crate::network::sample::{Features, Sample, logistic};
use crate::network::shuffle::Shuffle;
use crate::network::tile::{COLUMNS, Row, Tile};

/// A batch is cut into parts of this many positions, however many threads there are. Each part has
/// a gradient of its own, and they are summed in order.
const PART: usize = 2048;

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
    parts: Vec<Part<H>>,
    /// The parts that the last batch filled.
    used: usize,
}

struct Part<H: Head> {
    positions: Vec<Features>,
    /// In the network's unit, base included.
    evaluations: Vec<f32>,
    /// One for each tile.
    passes: Vec<Pass<H>>,
    tail_gradient: Vec<Row>,
    squared_error: f64,
}

impl<H: Head> Batch<H> {
    pub(crate) fn new(layout: Layout, size: usize, cpu: Cpu) -> Self {
        let part = |_| Part {
            positions: Vec::new(),
            evaluations: Vec::new(),
            passes: (0..layout.hidden() / COLUMNS).map(|_| Pass::new(layout)).collect(),
            tail_gradient: Vec::new(),
            squared_error: 0.0,
        };
        Batch { cpu, size, parts: (0..size.div_ceil(PART)).map(part).collect(), used: 0 }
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
        let (cpu, size) = (self.cpu, self.size as f32);
        let end = data.samples.len().min(first + self.size);
        self.used = (end - first).div_ceil(PART);
        let parts = &mut self.parts[..self.used];
        parts.par_iter_mut().enumerate().for_each(|(index, part)| {
            let first = first + index * PART;
            cpu.run_wide(
                #[inline(always)]
                || part.load(data, first..end.min(first + PART)),
            );
            part.passes.par_iter_mut().zip(&weights.tiles).enumerate().for_each(
                |(index, (pass, tile))| {
                    let masks = dropout.masks(first, index);
                    cpu.run_wide(
                        #[inline(always)]
                        || pass.forward(tile, &part.positions, masks),
                    );
                },
            );
            let slopes = cpu.run_wide(
                #[inline(always)]
                || part.compare(&weights.tail, size, dropout.gain()),
            );
            if with_gradient {
                part.passes.par_iter_mut().zip(&weights.tiles).for_each(|(pass, tile)| {
                    cpu.run_wide(
                        #[inline(always)]
                        || pass.backward(tile, &part.positions, &slopes),
                    );
                });
            }
        });
        parts.iter().map(|part| part.squared_error).sum()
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
        self.parts[..self.used].iter().map(|part| &*part.tail_gradient)
    }

    /// The last batch's positions, each with its evaluation.
    pub(crate) fn evaluations(&self) -> impl Iterator<Item = (&Features, &f32)> {
        self.parts[..self.used].iter().flat_map(|part| part.positions.iter().zip(&part.evaluations))
    }
}

impl<H: Head> Part<H> {
    /// Unpacks the positions, fewest men first, so that the processor can predict each loop over men.
    #[inline(always)]
    fn load(&mut self, data: Shuffled<'_>, range: std::ops::Range<usize>) {
        // Reads with no branch between them wait for memory together.
        let indices: Vec<usize> = range.map(|index| data.shuffle.at(index)).collect();
        let samples: Vec<Sample> = indices.iter().map(|&index| data.samples[index]).collect();
        let mut by_men: [Vec<&Sample>; 33] = std::array::from_fn(|_| Vec::with_capacity(PART / 8));
        for sample in &samples {
            by_men[sample.men()].push(sample);
        }
        self.positions.clear();
        for sample in by_men.iter().flatten() {
            self.positions.push(sample.unpack());
        }
    }

    /// Compares the evaluations with their targets, and returns the slope of the loss by each sum.
    #[inline(always)]
    fn compare(&mut self, tail: &[Row], batch_size: f32, gain: f32) -> Vec<H::Sums> {
        let mut sums: Vec<_> = self.positions.iter().map(|it| H::first_sums(tail, it)).collect();
        for pass in &self.passes {
            for (sums, shares) in sums.iter_mut().zip(&pass.shares) {
                let terms = sums.as_mut().iter_mut().zip(shares.as_ref());
                terms.for_each(|(sum, share)| *sum += gain * share);
            }
        }
        self.evaluations.clear();
        self.tail_gradient = vec![Row::default(); tail.len()];
        self.squared_error = 0.0;
        for (position, sums) in self.positions.iter().zip(&mut sums) {
            let slope = |evaluation| {
                let expected = logistic(evaluation);
                let error = expected - position.target;
                self.squared_error += f64::from(error * error);
                2.0 * gain / batch_size * error * expected * (1.0 - expected)
            };
            self.evaluations.push(H::finish(tail, &mut self.tail_gradient, position, sums, slope));
        }
        sums
    }
}
