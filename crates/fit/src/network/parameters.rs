//! A network in training: its factors in floats, and the optimizer's memory of them.

use berolina_engine::Network;
use berolina_engine::network::Layout;
use berolina_io::Random;
use berolina_rules::Cpu;
use rayon::prelude::*;

use crate::network::batch::{Batch, Floats};
use crate::network::factors::Factors;
use crate::network::head::{Head, Precision};
use crate::network::layers::empty_tile;
use crate::network::optimizer::AdamW;
use crate::network::tile::{COLUMNS, Row, Tile};

/// The bound of a new neuron's random weights.
const FIRST_INPUT_WEIGHT: f32 = 0.015;
/// Above zero, so that every neuron starts active.
const FIRST_BIAS: f32 = 0.1;
/// The share of the inputs' weight decay that biases and the head get. All positions inform them.
const DECAY_BEYOND_INPUTS: f32 = 0.1;

pub(crate) struct Parameters {
    cpu: Cpu,
    factors: Factors,
    /// For each tile, the starting network and the factors that are added to it. So weight decay
    /// leads back to the start.
    tiles: Vec<(Box<Tile>, State)>,
    tail: State,
    tail_precisions: Vec<Precision>,
    /// The sums of the factors.
    pub(crate) weights: Floats,
}

/// Some rows that are trained.
struct State {
    values: Vec<Row>,
    first_moments: Vec<Row>,
    second_moments: Vec<Row>,
    gradient: Vec<Row>,
}

impl State {
    fn new(values: Vec<Row>) -> State {
        let zeros = || vec![Row::default(); values.len()];
        State { first_moments: zeros(), second_moments: zeros(), gradient: zeros(), values }
    }

    #[inline(always)]
    fn descend(&mut self, adam: impl Fn(usize) -> AdamW) {
        for (row, gradient) in self.gradient.iter().enumerate() {
            let moments = [&mut self.first_moments[row].0, &mut self.second_moments[row].0];
            adam(row).apply(&mut self.values[row].0, moments, &gradient.0);
        }
    }
}

impl Parameters {
    /// The first neurons are those of `start`, and any others are random.
    pub(crate) fn new<H: Head>(
        layout: Layout,
        start: Option<&Network>,
        seed: u64,
        cpu: Cpu,
    ) -> Self {
        let factors = Factors::new::<H>(layout);
        let start = start.map(|network| network.with_king_buckets(layout.king_buckets()));
        let known: Vec<i16> = start.iter().flat_map(Network::values).collect();
        let known_columns = known.len() / layout.rows();
        let known_rows = if H::IS_OURS { layout.rows() } else { layout.bias_row() + 1 };
        let tile = |tile: usize| {
            let (mut anchor, mut values) =
                (empty_tile::<H>(layout), vec![Row::default(); factors.count()]);
            let (is_known, mut draw) = (tile * COLUMNS < known_columns, drawer(seed, tile));
            if is_known {
                for (row, known) in known.chunks(known_columns).take(known_rows).enumerate() {
                    let one = f32::from(layout.one_and_limit(row).0);
                    anchor[row] =
                        anchor[row].map(|at, _| f32::from(known[tile * COLUMNS + at]) / one);
                }
            } else {
                // A bucket's own rows hold only how it differs from the others.
                let own = if layout.king_buckets().count() > 1 { layout.bias_row() } else { 0 };
                for factor in (own..factors.count()).filter(|&factor| factors.is_input(factor)) {
                    values[factor] = draw(FIRST_INPUT_WEIGHT);
                }
                values[layout.bias_row()] = Row([FIRST_BIAS; COLUMNS]);
            }
            if !(is_known && H::IS_OURS) {
                H::begin(&mut values[factors.head.clone()], draw);
            }
            (anchor, State::new(values))
        };
        let count = layout.hidden() / COLUMNS;
        let tiles = (0..count).map(tile).collect();
        let (tail, tail_precisions): (Vec<_>, _) =
            H::tail(layout, drawer(seed, count)).into_iter().unzip();
        let weights = Floats { tiles: vec![empty_tile::<H>(layout); count], tail: tail.clone() };
        let mut parameters =
            Parameters { cpu, factors, tiles, tail: State::new(tail), tail_precisions, weights };
        for ((anchor, state), weights) in
            parameters.tiles.iter_mut().zip(&mut parameters.weights.tiles)
        {
            parameters.factors.expand(anchor, &mut state.values, weights, false);
        }
        parameters
    }

    /// Takes one step against the gradient of the last batch. If it `rounds`, the next batch meets
    /// the weights as they will be stored, and the factors keep the rest.
    pub(crate) fn descend<H: Head>(&mut self, batch: &Batch<H>, adam: AdamW, rounds: bool) {
        let (gently, factors) = (adam.with_share_of_decay(DECAY_BEYOND_INPUTS), &self.factors);
        let tiles = self.tiles.par_iter_mut().zip(&mut self.weights.tiles).enumerate();
        tiles.for_each(|(tile, ((anchor, state), weights))| {
            self.cpu.run_wide(
                #[inline(always)]
                || {
                    factors.collect(&batch.gradient(tile), &mut state.gradient);
                    state.descend(|row| if factors.is_input(row) { adam } else { gently });
                    factors.expand(anchor, &mut state.values, weights, rounds);
                },
            );
        });

        self.tail.gradient.fill(Row::default());
        for part in batch.tail_gradient() {
            self.tail.gradient.iter_mut().zip(part).for_each(|(sum, row)| sum.add(row));
        }
        self.tail.descend(|_| adam.with_share_of_decay(0.0));
        let rows = self.tail.values.iter_mut().zip(&self.tail_precisions);
        for ((values, precision), weights) in rows.zip(&mut self.weights.tail) {
            *values = precision.clip(*values);
            *weights = if rounds { precision.round(*values) } else { *values };
        }
    }

    /// The tiles' weights as integers, row by row.
    pub(crate) fn quantized(&self) -> Vec<i16> {
        let row = |row: usize| {
            let one = self.factors.precision(row).one;
            let weights = self.weights.tiles.iter().flat_map(move |tile| tile[row].0);
            weights.map(move |weight| (weight * one).round() as i16)
        };
        (0..self.weights.tiles[0].len()).flat_map(row).collect()
    }

    /// The tail's weights as integers.
    pub(crate) fn quantized_tail(&self) -> Vec<[i32; COLUMNS]> {
        let rows = self.weights.tail.iter().zip(&self.tail_precisions);
        rows.map(|(row, it)| row.0.map(|weight| (weight * it.one).round() as i32)).collect()
    }

    fn stored_rows(&mut self) -> impl Iterator<Item = &mut Row> {
        let states = self.tiles.iter_mut().map(|(_, state)| state).chain([&mut self.tail]);
        let lists =
            states.flat_map(|it| [&mut it.values, &mut it.first_moments, &mut it.second_moments]);
        let weights = self.weights.tiles.iter_mut().flat_map(|tile| tile.iter_mut());
        lists.flatten().chain(weights).chain(&mut self.weights.tail)
    }

    /// All that later steps depend on.
    pub(crate) fn save(&mut self) -> Vec<[f32; COLUMNS]> {
        self.stored_rows().map(|row| row.0).collect()
    }

    /// Takes back what [`save`](Parameters::save) gave.
    pub(crate) fn restore(&mut self, saved: &[[f32; COLUMNS]]) {
        self.stored_rows().zip(saved).for_each(|(row, &saved)| row.0 = saved);
    }
}

/// Draws rows of random weights within a bound.
fn drawer(seed: u64, stream: usize) -> impl FnMut(f32) -> Row {
    let mut random = Random::new(seed, stream as u64);
    move |bound| Row(std::array::from_fn(|_| (2.0 * random.unit() as f32 - 1.0) * bound))
}
