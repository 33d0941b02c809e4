//! The mean squared error of a set of positions, and its gradient, on all threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::kernel::{Kernel, Loss, Packed, Targets};
use super::prefetch::prefetch_all;
use crate::linear::data::{Block, Dataset, LANES, Label};
use crate::logistic::Logistic;

/// With fewer blocks than this, waking another thread costs more than it saves.
const MIN_BLOCKS_PER_THREAD: usize = 32;

/// The most blocks in a run.
pub(crate) const RUN: usize = 8;

/// Runs are shorter if there would be fewer than this, so that batches still vary.
const MIN_RUNS: usize = 1024;

/// Positions with the scores that they should predict.
#[derive(Clone)]
pub(crate) struct Sample<'a> {
    pub(crate) blocks: &'a [Block],
    pub(crate) targets: Vec<Targets>,
}

impl<'a> Sample<'a> {
    pub(crate) fn new(blocks: &'a [Block], target: impl Fn(Label) -> f32 + Sync) -> Self {
        let targets = blocks.par_iter().map(|block| {
            let mut targets = Targets { scores: [0; LANES], copies: [0; LANES] };
            for (lane, &label) in block.labels().iter().enumerate() {
                targets.scores[lane] = (target(label) * f32::from(Label::WIN) + 0.5) as u16;
                targets.copies[lane] = 1;
            }
            targets
        });
        Self { blocks, targets: targets.collect() }
    }

    /// All the blocks, in runs of neighbours, which the processor fetches ahead by itself.
    pub(crate) fn runs(&self) -> Vec<Range<usize>> {
        let len = (self.blocks.len() / MIN_RUNS).clamp(1, RUN);
        (0..self.blocks.len())
            .step_by(len)
            .map(|first| first..self.blocks.len().min(first + len))
            .collect()
    }

    /// Counts each position as many times as its game was drawn.
    pub(crate) fn resample(&mut self, copies_of_game: &[u8]) {
        for (block, targets) in self.blocks.iter().zip(&mut self.targets) {
            for (copies, label) in targets.copies.iter_mut().zip(block.labels()) {
                *copies = copies_of_game[usize::from(label.game)];
            }
        }
    }
}

/// Evaluates weights, given as a middlegame and an endgame value for each slot in turn.
pub(crate) struct Objective {
    kernels: Vec<Kernel>,
}

impl Objective {
    pub(crate) fn new(data: &Dataset, threads: usize) -> Self {
        Self { kernels: (0..threads).map(|_| Kernel::new(data)).collect() }
    }

    /// Calls `visit` with each position's evaluation, label and target, in a fixed order.
    pub(crate) fn each(
        &mut self,
        sample: &Sample,
        values: &[f32],
        mut visit: impl FnMut(f32, Label, f64),
    ) {
        let kernel = &mut self.kernels[0];
        kernel.set_weights(&Packed::new(values));
        for (block, targets) in sample.blocks.iter().zip(&sample.targets) {
            let evaluations = kernel.run(
                #[inline(always)]
                |kernel| kernel.evaluate(block),
            );
            for (lane, &label) in block.labels().iter().enumerate() {
                let target = f64::from(targets.scores[lane]) / f64::from(Label::WIN);
                visit(evaluations[lane], label, target);
            }
        }
    }

    /// The mean squared error, unless there are no positions.
    pub(crate) fn loss(&mut self, sample: &Sample, values: &[f32], curve: Logistic) -> Option<f64> {
        self.pass::<false>(sample, &sample.runs(), values, curve).0.mean()
    }

    /// The loss of the blocks in `batch`, and the gradient of its mean.
    pub(crate) fn gradient(
        &mut self,
        sample: &Sample,
        batch: &[Range<usize>],
        values: &[f32],
        curve: Logistic,
    ) -> (Loss, Vec<f32>) {
        let (loss, used) = self.pass::<true>(sample, batch, values, curve);
        let positions = loss.positions.max(1) as f64;
        (loss, Kernel::mean_gradient(&mut self.kernels[..used], curve, positions))
    }

    /// Lets kernels take runs until none is left. Returns the loss, and how many kernels took part.
    fn pass<const GRADIENT: bool>(
        &mut self,
        sample: &Sample,
        runs: &[Range<usize>],
        values: &[f32],
        curve: Logistic,
    ) -> (Loss, usize) {
        let blocks: usize = runs.iter().map(Range::len).sum();
        let used = (blocks / MIN_BLOCKS_PER_THREAD).clamp(1, self.kernels.len());
        let (weights, taken) = (Packed::new(values), AtomicUsize::new(0));
        let losses = self.kernels[..used].par_iter_mut().map(|kernel| {
            kernel.set_weights(&weights);
            let mut loss = Loss::default();
            let take_run = || runs.get(taken.fetch_add(1, Ordering::Relaxed)).cloned();
            let mut places = std::iter::from_fn(take_run).flatten().peekable();
            while let Some(at) = places.next() {
                let (block, targets) = (&sample.blocks[at], &sample.targets[at]);
                let following = places.peek().copied().unwrap_or(at);
                let next = &sample.blocks[following];
                prefetch_all(next);
                prefetch_all(&sample.targets[following]);
                loss = loss
                    + kernel.run(
                        #[inline(always)]
                        |kernel| match GRADIENT {
                            true => kernel.accumulate(block, targets, curve, next),
                            false => kernel.errors(block, targets, curve).0,
                        },
                    );
            }
            if GRADIENT {
                kernel.gather();
            }
            loss
        });
        (losses.reduce(Loss::default, |a, b| a + b), used)
    }
}
