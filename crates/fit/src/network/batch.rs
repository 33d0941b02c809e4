//! The loss of a batch of positions, and its gradient, on all threads.

use berolina_engine::network::Layout;
use berolina_rules::Cpu;
use rayon::prelude::*;

use crate::network::dropout::Dropout;
use crate::network::layers::{COLUMNS, Pass, Tile};
use crate::network::sample::{Features, Sample, logistic};
use crate::network::shuffle::Shuffle;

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

/// The working memory for a batch, and the results of the last one.
pub(crate) struct Batch {
    layout: Layout,
    cpu: Cpu,
    size: usize,
    parts: Vec<Part>,
    /// The parts that the last batch filled.
    used: usize,
}

struct Part {
    positions: Vec<Features>,
    /// In the network's unit, base included.
    evaluations: Vec<f32>,
    /// One for each tile.
    passes: Vec<Pass>,
    squared_error: f64,
}

impl Batch {
    pub(crate) fn new(layout: Layout, size: usize, cpu: Cpu) -> Batch {
        let part = |_| Part {
            positions: Vec::new(),
            evaluations: Vec::new(),
            passes: (0..layout.hidden() / COLUMNS).map(|_| Pass::new()).collect(),
            squared_error: 0.0,
        };
        Batch { layout, cpu, size, parts: (0..size.div_ceil(PART)).map(part).collect(), used: 0 }
    }

    /// Evaluates the batch that begins at `first`, and returns the sum of its squared errors.
    pub(crate) fn evaluate(
        &mut self,
        weights: &[Box<Tile>],
        data: Shuffled<'_>,
        first: usize,
    ) -> f64 {
        self.run(weights, data, first, &Dropout::none(), false)
    }

    /// Like [`evaluate`](Batch::evaluate), with dropout, and finds the gradient too.
    pub(crate) fn differentiate(
        &mut self,
        weights: &[Box<Tile>],
        data: Shuffled<'_>,
        first: usize,
        dropout: &Dropout,
    ) -> f64 {
        self.run(weights, data, first, dropout, true)
    }

    fn run(
        &mut self,
        weights: &[Box<Tile>],
        data: Shuffled<'_>,
        first: usize,
        dropout: &Dropout,
        with_gradient: bool,
    ) -> f64 {
        let (layout, cpu, size) = (self.layout, self.cpu, self.size as f32);
        let end = data.samples.len().min(first + self.size);
        self.used = (end - first).div_ceil(PART);
        let parts = &mut self.parts[..self.used];
        parts.par_iter_mut().enumerate().for_each(|(index, part)| {
            let first = first + index * PART;
            cpu.run_wide(
                #[inline(always)]
                || part.load(data, first..end.min(first + PART)),
            );
            part.passes.par_iter_mut().zip(weights).enumerate().for_each(
                |(index, (pass, tile))| {
                    let masks = dropout.masks(first, index);
                    cpu.run_wide(
                        #[inline(always)]
                        || pass.forward(tile, layout, &part.positions, masks),
                    );
                },
            );
            let slopes = part.compare(size, dropout.gain());
            if with_gradient {
                part.passes.par_iter_mut().zip(weights).for_each(|(pass, tile)| {
                    cpu.run_wide(
                        #[inline(always)]
                        || pass.backward(tile, layout, &part.positions, &slopes),
                    );
                });
            }
        });
        parts.iter().map(|part| part.squared_error).sum()
    }

    /// Where the batches of so many samples begin.
    pub(crate) fn starts(&self, samples: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        (0..samples).step_by(self.size)
    }

    /// One tile's gradient of the last batch's mean squared error, in parts that are to be summed.
    pub(crate) fn gradient(&self, tile: usize) -> Vec<&Tile> {
        self.parts[..self.used].iter().map(|part| &*part.passes[tile].gradient).collect()
    }

    /// The last batch's positions, each with its evaluation.
    pub(crate) fn evaluations(&self) -> impl Iterator<Item = (&Features, &f32)> {
        self.parts[..self.used].iter().flat_map(|part| part.positions.iter().zip(&part.evaluations))
    }
}

impl Part {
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

    /// Compares the outputs with their targets, and returns the slope of the loss by each.
    fn compare(&mut self, batch_size: f32, gain: f32) -> Vec<f32> {
        self.evaluations.clear();
        self.evaluations.extend(self.positions.iter().map(|position| position.base));
        for pass in &self.passes {
            self.evaluations
                .iter_mut()
                .zip(&pass.outputs)
                .for_each(|(sum, share)| *sum += gain * share);
        }
        let mut squared_error = 0.0;
        let slopes = self.positions.iter().zip(&self.evaluations).map(|(position, &evaluation)| {
            let expected = logistic(evaluation);
            let error = expected - position.target;
            squared_error += f64::from(error * error);
            2.0 * gain / batch_size * error * expected * (1.0 - expected)
        });
        let slopes = slopes.collect();
        self.squared_error = squared_error;
        slopes
    }
}
