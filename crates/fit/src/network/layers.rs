//! One tile's forward and backward passes through the first layer, in floats.

use berolina_engine::network::Layout;

use crate::network::dropout::Masks;
use crate::network::head::Head;
use crate::network::sample::Features;
use crate::network::tile::{Row, Tile};

/// A tile of zeros.
pub(crate) fn empty_tile<H: Head>(layout: Layout) -> Box<Tile> {
    vec![Row::default(); layout.bias_row() + 1 + H::ROWS].into()
}

/// What one tile makes of some positions.
pub(crate) struct Pass<H: Head> {
    layout: Layout,
    /// The clipped neurons of the side to move and of the other side.
    neurons: Vec<[Row; 2]>,
    /// This tile's share of each position's sums.
    pub(crate) shares: Vec<H::Sums>,
    pub(crate) gradient: Box<Tile>,
}

impl<H: Head> Pass<H> {
    pub(crate) fn new(layout: Layout) -> Self {
        Pass { layout, neurons: Vec::new(), shares: Vec::new(), gradient: empty_tile::<H>(layout) }
    }

    #[inline(always)]
    pub(crate) fn forward(&mut self, weights: &Tile, positions: &[Features], mut masks: Masks<'_>) {
        self.neurons.resize(positions.len(), Default::default());
        self.shares.resize(positions.len(), Default::default());
        let (inputs, rest) = weights.split_at(self.layout.bias_row());
        let (bias, head) = (rest[0], H::forward(&rest[1..]));
        let results = self.neurons.iter_mut().zip(&mut self.shares);
        for (position, (neurons, share)) in positions.iter().zip(results) {
            let [mut ours, mut theirs] = [bias; 2];
            for [our_row, their_row] in position.rows(&self.layout) {
                ours.add(&inputs[our_row]);
                theirs.add(&inputs[their_row]);
            }
            let mask = masks.draw();
            *neurons = [activate(ours, mask), activate(theirs, mask)];
            *share = head(neurons, position.bucket());
        }
    }

    /// Sets the gradient, given the loss's slope by the sums of the last forward pass.
    #[inline(always)]
    pub(crate) fn backward(&mut self, weights: &Tile, positions: &[Features], slopes: &[H::Sums]) {
        self.gradient.fill(Row::default());
        let (inputs, rest) = self.gradient.split_at_mut(self.layout.bias_row());
        let (bias, of_head) = rest.split_at_mut(1);
        let head = &weights[self.layout.bias_row() + 1..];
        for ((position, neurons), slopes) in positions.iter().zip(&self.neurons).zip(slopes) {
            let [ours, theirs] = H::backward(head, of_head, neurons, position.bucket(), slopes);
            bias[0].add(&ours.map(|column, ours| ours + theirs.0[column]));
            for [our_row, their_row] in position.rows(&self.layout) {
                inputs[our_row].add(&ours);
                inputs[their_row].add(&theirs);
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
