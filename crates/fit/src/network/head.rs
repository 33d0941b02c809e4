//! The layers that follow a network's first. The trainer takes them as a part, and the inputs as
//! another, in a [`Layout`].

use berolina_engine::network::inputs::BUCKETS;
use berolina_engine::network::{ACTIVATION_ONE, Layout, MAX_HIDDEN_WEIGHT, OUTPUT_ONE};

use crate::network::sample::Features;
use crate::network::tile::Row;

/// How the weights of a row are stored.
#[derive(Clone, Copy)]
pub(crate) struct Precision {
    /// The integer for 1.0.
    pub(crate) one: f32,
    /// The largest integer.
    pub(crate) most: f32,
}

impl Precision {
    #[inline(always)]
    pub(crate) fn clip(self, row: Row) -> Row {
        let limit = self.most / self.one;
        row.map(|_, weight| weight.max(-limit).min(limit))
    }

    /// The nearest weights that can be stored.
    #[inline(always)]
    pub(crate) fn round(self, row: Row) -> Row {
        row.map(|_, weight| (weight * self.one).round_ties_even() / self.one)
    }
}

/// What a network makes of both sides' clipped neurons.
///
/// Its first step is linear, so each tile has [`ROWS`](Head::ROWS) rows of it and adds its share to
/// some [`Sums`](Head::Sums). Its *tail* is what follows those, with weights of its own.
pub(crate) trait Head: Sync + Send {
    /// The outputs of the first step, or the loss's slope by each.
    type Sums: Copy + Default + Send + Sync + AsRef<[f32]> + AsMut<[f32]>;

    const ROWS: usize;
    /// While it trains, its row `n` has the shared row `n % SHARED_ROWS` added, if there are any.
    const SHARED_ROWS: usize;
    const FIRST_LAYER: Precision;
    const PRECISION: Precision;
    /// Whether its rows are those of a [`Network`](berolina_engine::Network), and so can start there.
    const IS_OURS: bool;
    /// The share of the steps, at the end, in which the weights are rounded as they will be stored.
    const ROUNDED_SHARE: f64;

    /// Starts a tile's rows, and then its shared ones. `draw` gives random weights within a bound.
    fn begin(rows: &mut [Row], draw: impl FnMut(f32) -> Row);

    /// A tile's share of the sums, from the neurons of the side to move and of the other.
    fn forward(rows: &[Row]) -> impl Fn(&[Row; 2], usize) -> Self::Sums;

    /// Adds to the gradient of a tile's rows, and returns the slope by each neuron before its clipping.
    fn backward(
        rows: &[Row],
        gradient: &mut [Row],
        neurons: &[Row; 2],
        bucket: usize,
        slopes: &Self::Sums,
    ) -> [Row; 2];

    /// The tail's first weights, and how each row is stored.
    fn tail(layout: Layout, draw: impl FnMut(f32) -> Row) -> Vec<(Row, Precision)>;

    /// The sums before any tile has added to them.
    fn first_sums(tail: &[Row], position: &Features) -> Self::Sums;

    /// The evaluation, in the network's unit. Given the loss's `slope` there, it adds to the tail's
    /// gradient, and replaces the sums by the slope by each.
    fn finish(
        tail: &[Row],
        gradient: &mut [Row],
        position: &Features,
        sums: &mut Self::Sums,
        slope: impl FnOnce(f32) -> f32,
    ) -> f32;
}

/// Our engine's head: the neurons are squared, and the number of men chooses one linear output.
pub(crate) struct SquaredOutput;

impl Head for SquaredOutput {
    type Sums = [f32; 1];

    const ROWS: usize = 2 * BUCKETS;
    const SHARED_ROWS: usize = 2;
    const FIRST_LAYER: Precision =
        Precision { one: ACTIVATION_ONE as f32, most: MAX_HIDDEN_WEIGHT as f32 };
    const PRECISION: Precision = Precision { one: OUTPUT_ONE as f32, most: OUTPUT_ONE as f32 };
    const IS_OURS: bool = true;
    const ROUNDED_SHARE: f64 = 0.0;

    /// Each neuron starts with opposite weights for the two views, as if neither side had the move.
    fn begin(rows: &mut [Row], mut draw: impl FnMut(f32) -> Row) {
        rows[Self::ROWS] = draw(0.1);
        rows[Self::ROWS + 1] = rows[Self::ROWS].map(|_, weight| -weight);
    }

    #[inline(always)]
    fn forward(rows: &[Row]) -> impl Fn(&[Row; 2], usize) -> [f32; 1] {
        #[inline(always)]
        |[ours, theirs], bucket| {
            let (for_ours, for_theirs) = (&rows[2 * bucket].0, &rows[2 * bucket + 1].0);
            let terms = ours.map(|column, active| {
                let other = theirs.0[column];
                active * active * for_ours[column] + other * other * for_theirs[column]
            });
            [terms.sum()]
        }
    }

    #[inline(always)]
    fn backward(
        rows: &[Row],
        gradient: &mut [Row],
        neurons: &[Row; 2],
        bucket: usize,
        &[slope]: &[f32; 1],
    ) -> [Row; 2] {
        let mut slopes = *neurons;
        for (row, neurons) in (2 * bucket..).zip(&mut slopes) {
            gradient[row].add(&neurons.map(|_, active| slope * active * active));
            *neurons = neurons.map(|column, active| {
                let unclipped = if active < 1.0 { active } else { 0.0 };
                2.0 * slope * unclipped * rows[row].0[column]
            });
        }
        slopes
    }

    fn tail(_: Layout, _: impl FnMut(f32) -> Row) -> Vec<(Row, Precision)> {
        Vec::new()
    }

    #[inline(always)]
    fn first_sums(_: &[Row], position: &Features) -> [f32; 1] {
        [position.base]
    }

    #[inline(always)]
    fn finish(
        _: &[Row],
        _: &mut [Row],
        _: &Features,
        [sum]: &mut [f32; 1],
        slope: impl FnOnce(f32) -> f32,
    ) -> f32 {
        std::mem::replace(sum, slope(*sum))
    }
}
