//! A network in training: its factors in floats, and the optimizer's memory of them.

use berolina_engine::Network;
use berolina_engine::network::Layout;
use berolina_io::Random;
use berolina_rules::Cpu;
use rayon::prelude::*;

use crate::network::batch::Batch;
use crate::network::factors::Factors;
use crate::network::layers::{COLUMNS, Row, Tile, empty_tile};
use crate::network::optimizer::AdamW;

/// The bounds of a new neuron's random weights.
const FIRST_INPUT_WEIGHT: f32 = 0.015;
const FIRST_OUTPUT_WEIGHT: f32 = 0.1;
/// Above zero, so that every neuron starts active.
const FIRST_BIAS: f32 = 0.1;
/// The share of the inputs' weight decay that biases and outputs get. All positions inform them.
const DECAY_BEYOND_INPUTS: f32 = 0.1;

pub(crate) struct Parameters {
    layout: Layout,
    cpu: Cpu,
    factors: Factors,
    states: Vec<State>,
    /// The sums of the factors.
    pub(crate) weights: Vec<Box<Tile>>,
}

/// The factors of one tile.
struct State {
    /// The starting network, which the factors are added to. So weight decay leads back to it.
    anchor: Box<Tile>,
    values: Vec<Row>,
    first_moments: Vec<Row>,
    second_moments: Vec<Row>,
    gradient: Vec<Row>,
}

impl Parameters {
    /// The first neurons are those of `start`, and any others are random.
    pub(crate) fn new(layout: Layout, start: Option<&Network>, seed: u64, cpu: Cpu) -> Self {
        let factors = Factors::new(layout);
        let known: Vec<i16> = start.into_iter().flat_map(Network::values).collect();
        let known_columns = known.len() / layout.rows();
        let state = |tile: usize| {
            let zeros = || vec![Row::default(); factors.count()];
            let (mut anchor, mut values) = (empty_tile(), zeros());
            if tile * COLUMNS < known_columns {
                for (row, known) in known.chunks(known_columns).enumerate() {
                    let one = f32::from(layout.one_and_limit(row).0);
                    anchor[row] =
                        anchor[row].map(|at, _| f32::from(known[tile * COLUMNS + at]) / one);
                }
            } else {
                randomize(&mut values, &factors, layout, Random::new(seed, tile as u64));
            }
            State {
                anchor,
                values,
                first_moments: zeros(),
                second_moments: zeros(),
                gradient: zeros(),
            }
        };
        let states: Vec<State> = (0..layout.hidden() / COLUMNS).map(state).collect();
        let weights = states.iter().map(|_| empty_tile()).collect();
        let mut parameters = Parameters { layout, cpu, factors, states, weights };
        parameters.expand();
        parameters
    }

    fn expand(&mut self) {
        for (state, weights) in self.states.iter_mut().zip(&mut self.weights) {
            self.factors.expand(&state.anchor, &mut state.values, weights);
        }
    }

    /// Takes one step against the gradient of the last batch.
    pub(crate) fn descend(&mut self, batch: &Batch, adam: AdamW) {
        let gently = adam.with_share_of_decay(DECAY_BEYOND_INPUTS);
        let tiles = self.states.par_iter_mut().zip(&mut self.weights).enumerate();
        tiles.for_each(|(tile, (state, weights))| {
            self.cpu.run_wide(
                #[inline(always)]
                || {
                    self.factors.collect(&batch.gradient(tile), &mut state.gradient);
                    for (row, gradient) in state.gradient.iter().enumerate() {
                        let moments =
                            [&mut state.first_moments[row].0, &mut state.second_moments[row].0];
                        let adam = if self.factors.is_input(row) { adam } else { gently };
                        adam.apply(&mut state.values[row].0, moments, &gradient.0);
                    }
                    self.factors.expand(&state.anchor, &mut state.values, weights);
                },
            );
        });
    }

    /// The weights as the engine's integers, row by row.
    pub(crate) fn quantized(&self) -> Vec<i16> {
        let row = |row: usize| {
            let one = f32::from(self.layout.one_and_limit(row).0);
            let weights = self.weights.iter().flat_map(move |tile| tile[row].0);
            weights.map(move |weight| (weight * one).round() as i16)
        };
        (0..self.layout.rows()).flat_map(row).collect()
    }

    fn stored_rows(&mut self) -> impl Iterator<Item = &mut Row> {
        let lists = self.states.iter_mut().flat_map(|state| {
            [&mut state.values, &mut state.first_moments, &mut state.second_moments]
        });
        lists.flatten().chain(self.weights.iter_mut().flat_map(|tile| tile.iter_mut()))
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

/// Each neuron starts with opposite weights for the two views, as if neither side had the move.
fn randomize(values: &mut [Row], factors: &Factors, layout: Layout, mut random: Random) {
    let mut draw =
        |bound: f32| Row(std::array::from_fn(|_| (2.0 * random.unit() as f32 - 1.0) * bound));
    for factor in (0..factors.count()).filter(|&factor| factors.is_input(factor)) {
        values[factor] = draw(FIRST_INPUT_WEIGHT);
    }
    values[layout.bias_row()] = Row([FIRST_BIAS; COLUMNS]);
    let [ours, theirs] = factors.shared_outputs();
    values[ours] = draw(FIRST_OUTPUT_WEIGHT);
    values[theirs] = values[ours].map(|_, weight| -weight);
}
