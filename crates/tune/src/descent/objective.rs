//! The mean squared error of a set of positions, and its gradient, on all threads.

use berolina_rules::Cpu;
use rayon::prelude::*;

use super::kernel::{Kernel, Loss, Packed, Targets};
use crate::data::{Block, Dataset, Dictionary, LANES, Label};
use crate::logistic::Logistic;

/// With fewer blocks than this, waking another thread costs more than it saves.
const MIN_BLOCKS_PER_THREAD: usize = 16;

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
pub(crate) struct Objective<'a> {
    dictionary: &'a Dictionary,
    kernels: Vec<Kernel>,
    cpu: Cpu,
}

impl<'a> Objective<'a> {
    pub(crate) fn new(data: &'a Dataset, threads: usize) -> Self {
        let kernels = (0..threads).map(|_| Kernel::new(data.usage.len())).collect();
        Self { dictionary: &data.dictionary, kernels, cpu: Cpu::detect() }
    }

    /// Calls `visit` with each position's evaluation, label and target, in a fixed order.
    pub(crate) fn each(
        &mut self,
        sample: &Sample,
        values: &[f32],
        mut visit: impl FnMut(f32, Label, f64),
    ) {
        let kernel = &mut self.kernels[0];
        kernel.set_weights(self.dictionary, &Packed::new(values));
        for (block, targets) in sample.blocks.iter().zip(&sample.targets) {
            let evaluations = kernel.evaluate(block);
            for (lane, &label) in block.labels().iter().enumerate() {
                let target = f64::from(targets.scores[lane]) / f64::from(Label::WIN);
                visit(evaluations[lane], label, target);
            }
        }
    }

    /// The mean squared error, unless there are no positions.
    pub(crate) fn loss(&mut self, sample: &Sample, values: &[f32], curve: Logistic) -> Option<f64> {
        let all: Vec<usize> = (0..sample.blocks.len()).collect();
        let cpu = self.cpu;
        let (loss, _) = self.share_out(&all, values, |kernel, blocks| {
            cpu.run(
                #[inline(always)]
                || {
                    let mut loss = Loss::default();
                    for &at in blocks {
                        loss =
                            loss + kernel.errors(&sample.blocks[at], &sample.targets[at], curve).0;
                    }
                    loss
                },
            )
        });
        loss.mean()
    }

    /// The loss of the blocks in `batch`, and the gradient of its mean.
    pub(crate) fn gradient(
        &mut self,
        sample: &Sample,
        batch: &[usize],
        values: &[f32],
        curve: Logistic,
    ) -> (Loss, Vec<f32>) {
        let (cpu, dictionary) = (self.cpu, self.dictionary);
        let (loss, used) = self.share_out(batch, values, |kernel, blocks| {
            cpu.run(
                #[inline(always)]
                || {
                    let mut loss = Loss::default();
                    for &at in blocks {
                        loss = loss
                            + kernel.accumulate(&sample.blocks[at], &sample.targets[at], curve);
                    }
                    kernel.gather(dictionary);
                    loss
                },
            )
        });
        let positions = loss.positions.max(1) as f64;
        (loss, Kernel::mean_gradient(&mut self.kernels[..used], curve, positions))
    }

    /// Gives each kernel a part of the blocks. Returns the total loss and how many kernels worked.
    fn share_out(
        &mut self,
        blocks: &[usize],
        values: &[f32],
        work: impl Fn(&mut Kernel, &[usize]) -> Loss + Sync,
    ) -> (Loss, usize) {
        let weights = Packed::new(values);
        let each = blocks.len().div_ceil(self.kernels.len()).max(MIN_BLOCKS_PER_THREAD);
        let losses =
            self.kernels.par_iter_mut().zip(blocks.par_chunks(each)).map(|(kernel, part)| {
                kernel.set_weights(self.dictionary, &weights);
                work(kernel, part)
            });
        (losses.reduce(Loss::default, |a, b| a + b), blocks.len().div_ceil(each))
    }
}
