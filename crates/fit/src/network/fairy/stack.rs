//! Fairy-Stockfish's layers: 16 and 32 clipped neurons and an output, with a linear term beside them.
//!
//! Its file has eight such stacks, chosen by the number of men. Here they share all but the output.

use berolina_engine::network::Layout;
use berolina_engine::network::inputs::{self, BUCKETS};
use berolina_rules::Color;

use crate::network::head::{Head, Precision};
use crate::network::sample::Features;
use crate::network::tile::{COLUMNS, Row};

/// The neurons of the first layer, for each side.
pub(crate) const FIRST: usize = 512;
/// Those of the second. The third has a row of them.
pub(crate) const SECOND: usize = 16;

// Where the tail's weights begin. The third layer has a row for each neuron of the second.
pub(crate) const SECOND_BIASES: usize = 0;
pub(crate) const THIRD_WEIGHTS: usize = SECOND_BIASES + 1;
pub(crate) const THIRD_BIASES: usize = THIRD_WEIGHTS + SECOND;
pub(crate) const OUTPUT_WEIGHTS: usize = THIRD_BIASES + 1;
pub(crate) const OUTPUT_BIASES: usize = OUTPUT_WEIGHTS + BUCKETS;
pub(crate) const LINEAR_WEIGHTS: usize = OUTPUT_BIASES + 1;

/// The integer at which every neuron is clipped.
const ACTIVATION_ONE: f32 = 127.0;
/// The integer for 1.0 in the second and third layers.
pub(crate) const WEIGHT_ONE: i32 = 64;
/// The output for an evaluation of 1.0: 600 of its units, times 16. A knight is then worth about what
/// its search's margins assume.
const OUTPUT_ONE: f32 = 600.0 * 16.0;

/// Its vector code adds four products in 16 bits, so larger weights could saturate.
const WEIGHTS: Precision = Precision { one: WEIGHT_ONE as f32, most: 64.0 };
const BIASES: Precision = Precision { one: WEIGHT_ONE as f32 * ACTIVATION_ONE, most: 1e6 };
const OF_OUTPUT: Precision = Precision { one: OUTPUT_ONE / ACTIVATION_ONE, most: 127.0 };
const AS_OUTPUT: Precision = Precision { one: OUTPUT_ONE, most: 1e6 };

/// The linear term's first weights, from pawn to king.
const PIECE_VALUES: [f32; 6] = [0.45, 1.4, 1.5, 2.3, 4.3, 0.0];

pub(crate) struct LayerStack;

impl Head for LayerStack {
    type Sums = [f32; SECOND];

    const ROWS: usize = 2 * SECOND;
    const SHARED_ROWS: usize = 0;
    const FIRST_LAYER: Precision = Precision { one: ACTIVATION_ONE, most: (i16::MAX / 33) as f32 };
    const PRECISION: Precision = WEIGHTS;
    const IS_OURS: bool = false;
    const ROUNDED_SHARE: f64 = 2.0 / 3.0;

    /// Opposite weights for the two views keep each neuron near its bias, and so unclipped.
    fn begin(rows: &mut [Row], mut draw: impl FnMut(f32) -> Row) {
        for neuron in 0..SECOND {
            rows[neuron] = draw(0.04);
            rows[SECOND + neuron] = rows[neuron].map(|_, weight| -weight);
        }
    }

    #[inline(always)]
    fn forward(rows: &[Row]) -> impl Fn(&[Row; 2], usize) -> [f32; SECOND] {
        // Transposed, a product needs no sum across a vector.
        let weights: [[[f32; SECOND]; COLUMNS]; 2] = [0, SECOND].map(|first| {
            std::array::from_fn(|column| {
                std::array::from_fn(|neuron| rows[first + neuron].0[column])
            })
        });
        #[inline(always)]
        move |neurons, _| {
            // Four sums, so that no addition waits for the one before.
            let mut sums = [[0.0; SECOND]; 4];
            for pair in 0..COLUMNS / 2 {
                for (place, sums) in sums.iter_mut().enumerate() {
                    let (view, column) = (place / 2, 2 * pair + place % 2);
                    for (sum, weight) in sums.iter_mut().zip(&weights[view][column]) {
                        *sum += neurons[view].0[column] * weight;
                    }
                }
            }
            let [mut total, b, c, d] = sums;
            for neuron in 0..SECOND {
                total[neuron] = (total[neuron] + b[neuron]) + (c[neuron] + d[neuron]);
            }
            total
        }
    }

    #[inline(always)]
    fn backward(
        rows: &[Row],
        gradient: &mut [Row],
        neurons: &[Row; 2],
        _: usize,
        slopes: &[f32; SECOND],
    ) -> [Row; 2] {
        let mut by_neuron = [Row::default(); 2];
        for (view, (&neurons, by_neuron)) in neurons.iter().zip(&mut by_neuron).enumerate() {
            let rows = rows[view * SECOND..][..SECOND].iter().zip(&mut gradient[view * SECOND..]);
            let mut sum = Row::default();
            for ((weights, gradient), &slope) in rows.zip(slopes) {
                gradient.add_scaled(&neurons, slope);
                sum.add_scaled(weights, slope);
            }
            *by_neuron = sum.map(|column, slope| through_clip(neurons.0[column], slope));
        }
        by_neuron
    }

    fn tail(layout: Layout, mut draw: impl FnMut(f32) -> Row) -> Vec<(Row, Precision)> {
        let mut tail = vec![(Row([0.5; COLUMNS]), BIASES)];
        tail.extend((0..SECOND).map(|_| (draw(0.25), WEIGHTS)));
        tail.push((Row([0.5; COLUMNS]), BIASES));
        tail.extend([(draw(0.5), OF_OUTPUT); BUCKETS]);
        tail.push((Row::default(), AS_OUTPUT));
        tail.extend((0..layout.inputs()).step_by(COLUMNS).map(|input| {
            let (_, man) = inputs::man(input as u16);
            let sign = if man.color == Color::White { 1.0 } else { -1.0 };
            (Row([sign * PIECE_VALUES[man.role as usize]; COLUMNS]), AS_OUTPUT)
        }));
        tail
    }

    #[inline(always)]
    fn first_sums(tail: &[Row], _: &Features) -> [f32; SECOND] {
        std::array::from_fn(|neuron| tail[SECOND_BIASES].0[neuron])
    }

    #[inline(always)]
    fn finish(
        tail: &[Row],
        gradient: &mut [Row],
        position: &Features,
        sums: &mut [f32; SECOND],
        slope: impl FnOnce(f32) -> f32,
    ) -> f32 {
        let (bucket, second) = (position.bucket(), sums.map(|sum| sum.clamp(0.0, 1.0)));
        let mut third = tail[THIRD_BIASES];
        for (weights, &neuron) in tail[THIRD_WEIGHTS..].iter().zip(&second) {
            third.add_scaled(weights, neuron);
        }
        let (third, output) =
            (third.map(|_, sum| sum.clamp(0.0, 1.0)), &tail[OUTPUT_WEIGHTS + bucket]);
        let mut evaluation =
            tail[OUTPUT_BIASES].0[bucket] + third.map(|at, it| it * output.0[at]).sum();
        // The linear term is half the difference between the two views.
        let place = |input: u16| {
            (LINEAR_WEIGHTS + usize::from(input) / COLUMNS, usize::from(input) % COLUMNS)
        };
        let terms =
            |&input: &u16| [(place(input), 0.5), (place(input ^ position.to_other_view), -0.5)];
        for ((row, column), half) in position.inputs().iter().flat_map(terms) {
            evaluation += half * tail[row].0[column];
        }

        let slope = slope(evaluation);
        for ((row, column), half) in position.inputs().iter().flat_map(terms) {
            gradient[row].0[column] += half * slope;
        }
        gradient[OUTPUT_BIASES].0[bucket] += slope;
        gradient[OUTPUT_WEIGHTS + bucket].add_scaled(&third, slope);
        let by_third = third.map(|at, neuron| through_clip(neuron, slope * output.0[at]));
        gradient[THIRD_BIASES].add(&by_third);
        for (index, &neuron) in second.iter().enumerate() {
            gradient[THIRD_WEIGHTS + index].add_scaled(&by_third, neuron);
            let weights = &tail[THIRD_WEIGHTS + index];
            sums[index] = through_clip(neuron, by_third.map(|at, it| it * weights.0[at]).sum());
            gradient[SECOND_BIASES].0[index] += sums[index];
        }
        evaluation
    }
}

#[inline(always)]
fn through_clip(neuron: f32, slope: f32) -> f32 {
    if (neuron > 0.0) & (neuron < 1.0) { slope } else { 0.0 }
}
