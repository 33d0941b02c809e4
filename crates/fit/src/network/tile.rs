//! Hidden neurons do not affect each other, so the first layer's matrix is cut into tiles of a few
//! columns. A tile's weights stay in the processor's nearest caches while thousands of positions pass
//! through. Every sum has a fixed order, so all processors and thread counts give the same bits.

/// The columns of a tile.
pub(crate) const COLUMNS: usize = berolina_engine::network::HIDDEN_STEP;

/// Some columns of the weights, or of their gradient: the inputs' rows, the biases, and the rows of
/// the [head](super::head::Head).
pub(crate) type Tile = [Row];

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

    /// Adds `other` times `factor`.
    #[inline(always)]
    pub(crate) fn add_scaled(&mut self, other: &Row, factor: f32) {
        // All is read before any is written. The compiler would otherwise fear that the rows overlap,
        // and use no vectors.
        self.add(&other.map(|_, value| factor * value));
    }

    /// Sums by halves, which vector instructions can follow.
    #[inline(always)]
    pub(crate) fn sum(self) -> f32 {
        let quarters: [f32; 8] = std::array::from_fn(|column| {
            (self.0[column] + self.0[column + 16]) + (self.0[column + 8] + self.0[column + 24])
        });
        let [a, b, c, d] = std::array::from_fn(|column| quarters[column] + quarters[column + 4]);
        (a + c) + (b + d)
    }
}
