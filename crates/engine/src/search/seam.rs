//! The search's one seam to the evaluation.

use berolina_rules::{Cpu, Move, Position, Rules};

use crate::model::Kind;
use crate::network::{self, Simd};
use crate::{Model, eval};

/// Evaluates the positions along a line of play. The search is compiled once for each kind.
pub(crate) trait Evaluate {
    /// Starts a new line at `root`.
    fn reset(&mut self, root: &Position);

    /// Extends the line, which ends in `position`, by `mv`.
    fn push(&mut self, position: &Position, mv: Move);

    /// Takes back the line's last move.
    fn pop(&mut self);

    /// The value of the line's last position, in centipawns for the side to move.
    fn evaluate(&mut self, position: &Position) -> i32;
}

impl Evaluate for eval::Evaluator {
    fn reset(&mut self, root: &Position) {
        self.reset(root);
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, mv: Move) {
        self.push(position, mv);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.pop();
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluate(position)
    }
}

/// One thread's evaluator, of whichever kind the model is.
pub(super) enum AnyEvaluator {
    Linear(Box<eval::Evaluator>),
    Network(Box<network::Evaluator>),
}

impl AnyEvaluator {
    pub(super) fn new(model: &Model, rules: Rules, cpu: Cpu, simd: Simd) -> AnyEvaluator {
        match model.kind() {
            Kind::Linear(weights) => {
                AnyEvaluator::Linear(Box::new(eval::Evaluator::new(weights, rules, cpu)))
            }
            Kind::Network(network) => {
                AnyEvaluator::Network(Box::new(network::Evaluator::new(network, rules, cpu, simd)))
            }
        }
    }

    /// The value of a position on no line, in centipawns for the side to move.
    pub(super) fn evaluate_root(&mut self, root: &Position) -> i32 {
        let evaluator: &mut dyn Evaluate = match self {
            AnyEvaluator::Linear(evaluator) => &mut **evaluator,
            AnyEvaluator::Network(evaluator) => &mut **evaluator,
        };
        evaluator.reset(root);
        evaluator.evaluate(root)
    }
}

impl Model {
    /// Like [`evaluate`](Model::evaluate), and much faster for each of many positions, if those
    /// with the same pawns come together.
    pub fn evaluate_all(&self, positions: &[Position]) -> Vec<i32> {
        let runs = positions.chunk_by(|a, b| a.rules() == b.rules()).flat_map(|run| {
            let mut evaluator =
                AnyEvaluator::new(self, run[0].rules(), Cpu::detect(), Simd::detect());
            run.iter().map(move |position| {
                evaluator.evaluate_root(position) * position.turn().pick(1, -1)
            })
        });
        runs.collect()
    }
}
