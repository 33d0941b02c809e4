//! A network's evaluation along a line of play.

use berolina_rules::{Cpu, Move, Position, Rules};

use super::accumulators::Accumulators;
use super::simd::{Arithmetic, Task, dispatch};
use super::{ACTIVATION_ONE, CENTIPAWNS_PER_UNIT, Network, OUTPUT_ONE};
use crate::Weights;
use crate::eval::{self, known};
use crate::evaluate::Evaluate;
use crate::score::MAX_EVALUATION;

/// Evaluates the positions along a line of play, for one pair of pawns.
pub(crate) struct Evaluator {
    cpu: Cpu,
    accumulators: Accumulators,
    base: Option<eval::Evaluator>,
}

impl Evaluator {
    pub(crate) fn new(network: &Network, rules: Rules, cpu: Cpu) -> Evaluator {
        Evaluator {
            cpu,
            accumulators: Accumulators::new(network.matrix.clone(), network.armies_for(rules)),
            base: network.base().map(|weights| eval::Evaluator::new(weights, rules, cpu)),
        }
    }
}

impl Evaluate for Evaluator {
    fn reset(&mut self, root: &Position) {
        dispatch(self.cpu, Reset(&mut self.accumulators, root));
        if let Some(base) = &mut self.base {
            base.reset(root);
        }
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, mv: Move) {
        self.accumulators.push(position, mv);
        if let Some(base) = &mut self.base {
            base.push(position, mv);
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.accumulators.pop();
        if let Some(base) = &mut self.base {
            base.pop();
        }
    }

    #[inline(always)]
    fn compute(&mut self, position: &Position) -> i32 {
        if let Some(for_white) = known::evaluate(position) {
            return for_white * position.turn().pick(1, -1);
        }
        let one = i64::from(ACTIVATION_ONE).pow(2) * i64::from(OUTPUT_ONE);
        let sum = dispatch(self.cpu, Output(&mut self.accumulators, position));
        let output = (sum * i64::from(CENTIPAWNS_PER_UNIT) / one) as i32;
        let base = self.base.as_mut().map_or(0, |base| base.compute(position));
        (base + output).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

struct Reset<'a>(&'a mut Accumulators, &'a Position);

impl Task for Reset<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) {
        self.0.reset(self.1, arithmetic);
    }
}

struct Output<'a>(&'a mut Accumulators, &'a Position);

impl Task for Output<'_> {
    type Output = i64;

    #[inline(always)]
    fn run(self, arithmetic: impl Arithmetic) -> i64 {
        self.0.output(self.1, arithmetic)
    }
}

impl Network {
    /// The static evaluation in centipawns, from White's side.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let mut evaluator = Evaluator::new(self, position.rules(), Cpu::detect());
        evaluator.reset(position);
        evaluator.compute(position) * position.turn().pick(1, -1)
    }
}

/// What a network's output is added to, for a trainer that has many positions to prepare.
pub struct Baseline<'a> {
    base: Option<&'a Weights>,
    /// One for each colour order met so far.
    evaluators: Vec<(Rules, eval::Evaluator)>,
}

impl<'a> Baseline<'a> {
    /// The baseline of networks with this [`base`](Network::base).
    pub fn new(base: Option<&'a Weights>) -> Baseline<'a> {
        Baseline { base, evaluators: Vec::new() }
    }

    /// Centipawns for the side to move, or none in a known ending, where no network is asked.
    pub fn evaluate(&mut self, position: &Position) -> Option<i32> {
        if known::evaluate(position).is_some() {
            return None;
        }
        let Some(base) = self.base else { return Some(0) };
        let rules = position.rules();
        let index =
            self.evaluators.iter().position(|(met, _)| *met == rules).unwrap_or_else(|| {
                self.evaluators.push((rules, eval::Evaluator::new(base, rules, Cpu::detect())));
                self.evaluators.len() - 1
            });
        let (_, evaluator) = &mut self.evaluators[index];
        evaluator.reset(position);
        Some(evaluator.compute(position))
    }
}
