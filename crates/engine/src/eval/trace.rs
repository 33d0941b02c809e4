//! The sink for tuning and explaining: it records how often each weight applies.

use berolina_rules::{Bitboard, ByColor, Color, Cpu, Position};

use super::counter::Counter;
use super::scale::Taper;
use super::sink::Sink;
use super::subjects::Subjects;
use crate::terms::{Slot, Term};
use crate::{Value, Weights};

/// A position as the evaluation sees it: linear in the weights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    counts: Vec<(usize, i32)>,
    by_side: ByColor<Vec<(usize, i32)>>,
    taper: Taper,
}

impl Trace {
    /// White's count less Black's for each slot of [`Weights::all_values`], in slot order and
    /// without zeros.
    pub fn counts(&self) -> &[(usize, i32)] {
        &self.counts
    }

    /// What one side alone reported, by slot of [`Weights::all_values`]. A slot may repeat.
    pub fn side_counts(&self, color: Color) -> &[(usize, i32)] {
        &self.by_side[color]
    }

    /// From 24 with all pieces on the board down to 0 with none.
    pub fn phase(&self) -> i32 {
        self.taper.phase
    }

    /// How much of the endgame sum counts, out of 64.
    pub fn scale(&self) -> i32 {
        self.taper.scale
    }

    /// The factors of the middlegame and the endgame sum in the evaluation.
    pub fn shares(&self) -> (f64, f64) {
        self.taper.shares()
    }

    /// The evaluation under `values`, from White's side, before the engine rounds it towards 0.
    pub fn evaluate(&self, values: &[Value]) -> f64 {
        let (mg_share, eg_share) = self.shares();
        let blend = |value: Value| f64::from(value.mg) * mg_share + f64::from(value.eg) * eg_share;
        self.counts.iter().map(|&(slot, count)| f64::from(count) * blend(values[slot])).sum()
    }
}

/// Finds the [`Trace`] of positions.
pub struct Tracer {
    cpu: Cpu,
    counter: Counter,
    /// All zero between positions.
    net: Vec<i32>,
    touched: Vec<u64>,
    trace: Trace,
}

impl Tracer {
    /// A tracer for the slots of `weights`, whose values play no part.
    pub fn new(weights: &Weights) -> Tracer {
        let slots = weights.all_values().len();
        Tracer {
            cpu: Cpu::detect(),
            counter: Counter::new(weights),
            net: vec![0; slots],
            touched: vec![0; slots.div_ceil(64)],
            trace: Trace::default(),
        }
    }

    /// The trace, or none for a known ending, in which the weights play no part.
    pub fn trace(&mut self, position: &Position) -> Option<&Trace> {
        if !self.counter.judges(position) {
            return None;
        }
        self.cpu.run(
            #[inline(always)]
            || self.record(position),
        );
        self.net_counts();
        Some(&self.trace)
    }

    /// The men for whom one case of a pawn-structure term counts on `color`'s side. They are pawns
    /// of either colour, or the king.
    #[doc(hidden)]
    pub fn subjects(
        &mut self,
        position: &Position,
        color: Color,
        term: Term,
        case: usize,
    ) -> Bitboard {
        let mut subjects = Subjects::of(color, term.slots().start + case);
        self.counter.count(position, &mut subjects);
        subjects.men
    }

    #[inline(always)]
    fn record(&mut self, position: &Position) {
        let first_slots = self.counter.first_slots(position);
        let mut sink = Recorder { first_slots, by_side: &mut self.trace.by_side };
        Color::ALL.into_iter().for_each(|color| sink.by_side[color].clear());
        self.trace.taper = self.counter.count(position, &mut sink);
    }

    /// Merges the sides' counts. A bit set of touched slots gives their order without a sort.
    fn net_counts(&mut self) {
        for color in Color::ALL {
            for &(slot, count) in &self.trace.by_side[color] {
                self.net[slot] += count * color.pick(1, -1);
                self.touched[slot / 64] |= 1 << (slot % 64);
            }
        }
        self.trace.counts.clear();
        for (word, bits) in self.touched.iter_mut().enumerate() {
            while *bits != 0 {
                let slot = 64 * word + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let count = std::mem::take(&mut self.net[slot]);
                self.trace.counts.extend((count != 0).then_some((slot, count)));
            }
        }
    }
}

struct Recorder<'a> {
    first_slots: ByColor<usize>,
    by_side: &'a mut ByColor<Vec<(usize, i32)>>,
}

impl Sink for Recorder<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, slot: Slot, count: i32) {
        if count != 0 {
            self.by_side[color].push((self.first_slots[color] + slot.0, count));
        }
    }
}
