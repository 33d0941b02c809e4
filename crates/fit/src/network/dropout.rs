//! Dropout (Srivastava and others, 2014): each position is fitted without some of the neurons, so
//! that the network cannot spend a few of them on remembering one game.

use berolina_io::{Random, derive_seed};

use crate::network::tile::{COLUMNS, Row};

/// Masks are drawn from this many, which is cheaper than a random number for each neuron. Each is
/// turned by every number of columns, so that all neurons are dropped equally often.
const MASKS: usize = 2 * COLUMNS;

pub(crate) struct Dropout {
    /// Each neuron's ceiling: 1 if it is kept, and 0 if it is dropped.
    masks: [Row; MASKS],
    gain: f32,
    seed: u64,
}

impl Dropout {
    pub(crate) fn none() -> Dropout {
        Dropout { masks: [Row([1.0; COLUMNS]); MASKS], gain: 1.0, seed: 0 }
    }

    /// Drops the whole number of each tile's neurons that is nearest to `share`.
    pub(crate) fn new(share: f64, seed: u64) -> Dropout {
        let kept = COLUMNS - (share * COLUMNS as f64).round() as usize;
        let mut mask = Row(std::array::from_fn(|column| f32::from(column < kept)));
        let mut random = Random::new(seed, 0);
        let masks = std::array::from_fn(|index| {
            if index % COLUMNS == 0 {
                random.shuffle(&mut mask.0);
            }
            mask.0.rotate_left(1);
            mask
        });
        Dropout { masks, gain: COLUMNS as f32 / kept as f32, seed }
    }

    /// The factor on the output that makes up for the dropped neurons.
    pub(crate) fn gain(&self) -> f32 {
        self.gain
    }

    /// One tile's masks for the positions from `first` on.
    pub(crate) fn masks(&self, first: usize, tile: usize) -> Masks<'_> {
        let state = derive_seed(derive_seed(self.seed, first as u64), tile as u64);
        Masks { masks: &self.masks, state }
    }
}

pub(crate) struct Masks<'a> {
    masks: &'a [Row; MASKS],
    state: u64,
}

impl<'a> Masks<'a> {
    /// The next mask, by the top bits of a linear congruential generator.
    #[inline(always)]
    pub(crate) fn draw(&mut self) -> &'a Row {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        &self.masks[(self.state >> (u64::BITS - MASKS.ilog2())) as usize]
    }
}
