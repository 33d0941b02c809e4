//! The linear evaluation along a line of play.

use berolina_rules::{Bitboard, ByColor, Color, Cpu, Move, Position, Rules};

use super::geometry::PawnGeometry;
use super::sink::{Packed, PackedWeights, Sink};
use super::{Pawns, count_activity, count_play, count_structure, known, material, scale};
use crate::Weights;
use crate::evaluate::Evaluate;
use crate::memory::prefetch;
use crate::score::{MAX_EVALUATION, MAX_PLY};
use crate::terms::TEMPO;

const CACHE_ENTRIES: usize = 1 << 13;

/// The sum of the terms that depend on pawns and kings alone.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Structure {
    key: u64,
    sum: Packed,
    runners: Bitboard,
}

/// Evaluates the positions along a line of play, for one pair of pawns.
pub(crate) struct Evaluator {
    cpu: Cpu,
    rules: Rules,
    is_tables: bool,
    weights: Box<PackedWeights>,
    geometry: Box<ByColor<PawnGeometry>>,
    cache: Box<[Structure; CACHE_ENTRIES]>,
    /// The sum of material and squares for each position on the line.
    line: [Packed; MAX_PLY + 1],
    ply: usize,
}

impl Evaluator {
    pub(crate) fn new(weights: &Weights, rules: Rules, cpu: Cpu) -> Evaluator {
        Evaluator {
            cpu,
            rules,
            is_tables: weights.is_tables(),
            weights: Box::new(PackedWeights::new(weights, weights.armies_for(rules))),
            geometry: Box::new(PawnGeometry::of_both(rules)),
            cache: crate::memory::boxed_array(Structure::default()),
            line: [Packed::default(); MAX_PLY + 1],
            ply: 0,
        }
    }

    #[inline(never)]
    fn sum_tables(&self, position: &Position) -> i32 {
        let mut sum = self.weights.sum_from(self.line[self.ply]);
        sum.one(position.turn(), TEMPO.at(0));
        sum.total.taper(scale::phase(position.board()), scale::FULL_SCALE)
    }

    #[inline(always)]
    fn in_full(&mut self, position: &Position) -> i32 {
        known::evaluate(position).unwrap_or_else(|| {
            // A copy for the usual pawns turns their directions into constants.
            const USUAL: Rules = Rules::BEROLINA;
            match self.rules {
                USUAL => self.cpu.run_on(
                    self,
                    position,
                    #[inline(always)]
                    |this, position| this.sum_terms(position, &USUAL),
                ),
                _ => self.cpu.run_on(
                    self,
                    position,
                    #[inline(always)]
                    |this, position| this.sum_terms(position, &position.rules()),
                ),
            }
        })
    }

    #[inline(always)]
    fn sum_terms(&mut self, position: &Position, rules: &Rules) -> i32 {
        let pawns = Pawns::of(position, rules, &self.geometry);
        let key = structure_key(position);
        let entry = &mut self.cache[(key >> 32) as usize % CACHE_ENTRIES];
        // The pieces are counted while the entry loads.
        prefetch(entry);
        let mut sum = self.weights.sum_from(self.line[self.ply]);
        let attacks = count_activity(position, &pawns, &mut sum);
        if entry.key != key {
            let mut sum = self.weights.sum_from(Packed::default());
            let runners = count_structure(position, &pawns, &mut sum);
            *entry = Structure { key, sum: sum.total, runners };
        }
        sum.total += entry.sum;
        count_play(position, &pawns, entry.runners, &attacks, &mut sum);
        sum.total.taper(scale::phase(position.board()), scale::endgame_scale(position))
    }
}

impl Evaluate for Evaluator {
    fn reset(&mut self, root: &Position) {
        let mut sum = self.weights.sum_from(Packed::default());
        material::count(root, &mut sum);
        (self.line[0], self.ply) = (sum.total, 0);
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, mv: Move) {
        let mut sum = self.weights.sum_from(self.line[self.ply]);
        material::count_change(position, mv, &mut sum);
        self.ply += 1;
        self.line[self.ply] = sum.total;
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.ply -= 1;
    }

    #[inline(always)]
    fn compute(&mut self, position: &Position) -> i32 {
        let for_white =
            if self.is_tables { self.sum_tables(position) } else { self.in_full(position) };
        for_white.clamp(-MAX_EVALUATION, MAX_EVALUATION) * position.turn().pick(1, -1)
    }
}

/// A hash of the pawns and both kings.
#[inline(always)]
fn structure_key(position: &Position) -> u64 {
    let kings = position.king(Color::White).index() * 64 + position.king(Color::Black).index();
    position.pawn_hash() ^ (kings as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Weights {
    /// The static evaluation in centipawns, from White's side.
    ///
    /// Each call builds the pawn tables anew; for many positions, a [`Tracer`](crate::Tracer) is
    /// faster.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let mut evaluator = Evaluator::new(self, position.rules(), Cpu::detect());
        evaluator.reset(position);
        evaluator.compute(position) * position.turn().pick(1, -1)
    }
}
