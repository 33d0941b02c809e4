//! The network's forward and backward passes, in floats.
//!
//! Hidden neurons do not affect each other, so the matrix is cut into tiles of a few columns. A
//! tile's weights stay in the processor's nearest caches while thousands of positions pass through.
//! Every sum has a fixed order, so all processors and thread counts give the same bits.

use berolina_engine::network::Layout;
use berolina_engine::network::inputs::bucket;

use crate::network::dropout::Masks;
use crate::network::sample::Features;

/// The columns of a tile.
pub(crate) const COLUMNS: usize = berolina_engine::network::HIDDEN_STEP;
/// More than any network has, and a power of two, so that a mask replaces each bounds check.
const ROWS: usize = 1024;

/// One row of a tile.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Row(pub(crate) [f32; COLUMNS]);

impl Row {
    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Row) {
        for column in 0..COLUMNS {
            self.0[column] += other.0[column];
        }
    }

    #[inline(always)]
    pub(crate) fn map(mut self, change: impl Fn(usize, f32) -> f32) -> Row {
        for column in 0..COLUMNS {
            self.0[column] = change(column, self.0[column]);
        }
        self
    }

    /// Sums by halves, which vector instructions can follow.
    #[inline(always)]
    fn sum(self) -> f32 {
        let quarters: [f32; 8] = std::array::from_fn(|column| {
            (self.0[column] + self.0[column + 16]) + (self.0[column + 8] + self.0[column + 24])
        });
        let [a, b, c, d] = std::array::from_fn(|column| quarters[column] + quarters[column + 4]);
        (a + c) + (b + d)
    }
}

/// Some columns of the weights, or of their gradient, with rows as in a [`Layout`].
pub(crate) type Tile = [Row; ROWS];

pub(crate) fn empty_tile() -> Box<Tile> {
    vec![Row::default(); ROWS].try_into().expect("the vector has that many rows")
}

/// What one tile makes of some positions.
pub(crate) struct Pass {
    /// The clipped neurons of the side to move and of the other side.
    activations: Vec<[Row; 2]>,
    /// This tile's share of each position's output.
    pub(crate) outputs: Vec<f32>,
    pub(crate) gradient: Box<Tile>,
}

impl Pass {
    pub(crate) fn new() -> Pass {
        Pass { activations: Vec::new(), outputs: Vec::new(), gradient: empty_tile() }
    }

    #[inline(always)]
    pub(crate) fn forward(
        &mut self,
        weights: &Tile,
        layout: Layout,
        positions: &[Features],
        mut masks: Masks<'_>,
    ) {
        self.activations.resize(positions.len(), Default::default());
        self.outputs.resize(positions.len(), 0.0);
        let results = self.activations.iter_mut().zip(&mut self.outputs);
        for (position, (activations, output)) in positions.iter().zip(results) {
            let [mut ours, mut theirs] = [weights[layout.bias_row()]; 2];
            for &input in position.inputs() {
                ours.add(&weights[usize::from(input) % ROWS]);
                theirs.add(&weights[usize::from(input ^ position.to_other_view) % ROWS]);
            }
            let mask = masks.draw();
            let (ours, theirs) = (activate(ours, mask), activate(theirs, mask));
            let row = layout.output_row(bucket(position.inputs().len()));
            let (for_ours, for_theirs) = (&weights[row].0, &weights[row + 1].0);
            let terms = ours.map(|column, active| {
                let other = theirs.0[column];
                active * active * for_ours[column] + other * other * for_theirs[column]
            });
            (*activations, *output) = ([ours, theirs], terms.sum());
        }
    }

    /// Sets the gradient, given the loss's slope by each output of the last forward pass.
    #[inline(always)]
    pub(crate) fn backward(
        &mut self,
        weights: &Tile,
        layout: Layout,
        positions: &[Features],
        slopes: &[f32],
    ) {
        let gradient = &mut *self.gradient;
        gradient[..layout.rows()].fill(Row::default());
        for ((position, activations), &slope) in positions.iter().zip(&self.activations).zip(slopes)
        {
            let row = layout.output_row(bucket(position.inputs().len()));
            let ours = through_output(activations[0], slope, &weights[row], &mut gradient[row]);
            let theirs =
                through_output(activations[1], slope, &weights[row + 1], &mut gradient[row + 1]);
            gradient[layout.bias_row()].add(&ours.map(|column, ours| ours + theirs.0[column]));
            for &input in position.inputs() {
                gradient[usize::from(input) % ROWS].add(&ours);
                gradient[usize::from(input ^ position.to_other_view) % ROWS].add(&theirs);
            }
        }
    }
}

#[inline(always)]
fn activate(neurons: Row, mask: &Row) -> Row {
    // A dropped neuron is clipped to zero, so the backward pass need not know of it.
    neurons.map(|column, neuron| {
        let positive = if neuron > 0.0 { neuron } else { 0.0 };
        if positive < mask.0[column] { positive } else { mask.0[column] }
    })
}

/// Adds to the gradient of one view's output weights, and returns the slope by each of its neurons.
#[inline(always)]
fn through_output(activations: Row, slope: f32, weights: &Row, gradient: &mut Row) -> Row {
    gradient.add(&activations.map(|_, active| slope * active * active));
    activations.map(|column, active| {
        let unclipped = if active < 1.0 { active } else { 0.0 };
        2.0 * slope * unclipped * weights.0[column]
    })
}
