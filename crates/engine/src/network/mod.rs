//! A quantized, incrementally updated network (NNUE), for any pawn and for two armies.
//!
//! Each side's [`inputs`] feed the same hidden layer. Both sides' activations, clipped and squared,
//! feed one of eight outputs, chosen by the number of men. The package `berolina-network` trains it.

mod accumulators;
mod evaluator;
mod file;
#[doc(hidden)]
pub mod inputs;
mod shipped;
mod simd;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use berolina_rules::{ByColor, Color, Role, Rules, Variant};
#[doc(hidden)]
pub use evaluator::Baseline;
pub(crate) use evaluator::Evaluator;
pub(crate) use file::MAGIC;
use inputs::{BUCKETS, INPUTS_PER_KIND};
use simd::Block;
pub use simd::Simd;
use thiserror::Error;

use crate::search::Constants;
use crate::{WdlModel, Weights};

/// What a hidden neuron is clipped to, and so the integer for 1.0 in the hidden layer.
pub const ACTIVATION_ONE: i16 = 255;
/// The integer for 1.0 in the output layer, and the largest weight there.
pub const OUTPUT_ONE: i16 = 128;
/// The largest weight in the hidden layer: a bias and 32 men then sum within 16 bits.
pub const MAX_HIDDEN_WEIGHT: i16 = i16::MAX / 33;
/// What an output of 1.0 is worth. It multiplies the odds of winning by e.
pub const CENTIPAWNS_PER_UNIT: i32 = 217;

/// The key in [`Network::origin`] that says which network this one was adapted from.
const BORROWING: &str = "borrowing";

/// Why some bytes or numbers are not a network.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum NetworkError {
    #[error("this is not a Berolina network: it does not begin with `BEROLNET`")]
    Foreign,

    #[error("the network has format {0}, and this release reads format {known}", known = file::VERSION)]
    Version(u32),

    #[error("the network is damaged or cut short: its checksum is wrong")]
    Checksum,

    #[error("the network's {part} is invalid: {cause}")]
    Invalid { part: &'static str, cause: String },
}

impl NetworkError {
    fn invalid(part: &'static str, cause: impl ToString) -> NetworkError {
        NetworkError::Invalid { part, cause: cause.to_string() }
    }
}

/// Where a network's weights lie. They form one matrix with a column for each hidden neuron: a row
/// for each input, then the biases, then two rows for each output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    inputs: usize,
    hidden: usize,
}

impl Layout {
    /// The layout for a variant. `hidden` is a multiple of 32, up to 1,024.
    pub fn new(variant: &Variant, hidden: usize) -> Result<Layout, NetworkError> {
        let (step, most) = (Network::HIDDEN_STEP, Network::MAX_HIDDEN);
        if !(step..=most).contains(&hidden) || !hidden.is_multiple_of(step) {
            let cause = format!("it must be a multiple of {step} up to {most}, not {hidden}");
            return Err(NetworkError::invalid("number of hidden neurons", cause));
        }
        Ok(Layout { inputs: inputs::input_count(army_count(variant)), hidden })
    }

    /// The number of hidden neurons, and so of columns.
    pub fn hidden(self) -> usize {
        self.hidden
    }

    /// The row of biases, which is also the number of inputs.
    #[inline(always)]
    pub fn bias_row(self) -> usize {
        self.inputs
    }

    /// The row of an output's weights for the side to move. The next row is for the other side.
    #[inline(always)]
    pub fn output_row(self, bucket: usize) -> usize {
        self.inputs + 1 + 2 * bucket
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.output_row(BUCKETS)
    }

    /// The integer that stands for 1.0 in a row, and the largest that the row may hold.
    pub fn one_and_limit(self, row: usize) -> (i16, i16) {
        match row <= self.bias_row() {
            true => (ACTIVATION_ONE, MAX_HIDDEN_WEIGHT),
            false => (OUTPUT_ONE, OUTPUT_ONE),
        }
    }
}

fn army_count(variant: &Variant) -> usize {
    if variant.is_symmetric() { 1 } else { 2 }
}

/// The weights, aligned for vector loads and shared by all threads.
#[derive(Clone, PartialEq, Eq)]
struct Matrix {
    layout: Layout,
    blocks: Arc<[Block]>,
}

impl Matrix {
    /// The blocks in a row.
    #[inline(always)]
    fn width(&self) -> usize {
        self.layout.hidden / Network::HIDDEN_STEP
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.width()..][..self.width()]
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}

/// A network and its search constants, for a pair of pawns in either colour order. It plays as a
/// [`Model`](crate::Model).
///
/// ```
/// use berolina_engine::{Network, Weights};
/// use berolina_rules::Variant;
///
/// // A network of zeros adds nothing to its base.
/// let variant = Variant::berolina();
/// let base = Weights::builtin(&variant);
/// let network = Network::zero(&variant, Some(&base), 32)?;
/// assert_eq!(network.evaluate(&variant.start()), base.evaluate(&variant.start()));
/// assert_eq!(Network::from_bytes(&network.to_bytes())?, network);
/// # Ok::<(), berolina_engine::NetworkError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    variant: Variant,
    matrix: Matrix,
    base: Option<Weights>,
    pub(crate) constants: Constants,
    wdl: WdlModel,
    origin: BTreeMap<String, String>,
}

impl Network {
    /// The number of hidden neurons is a multiple of this.
    pub const HIDDEN_STEP: usize = 32;
    /// The most hidden neurons.
    pub const MAX_HIDDEN: usize = 1024;

    /// A network with these `values`, row by row in the order of its [`Layout`]. Its search
    /// constants are the base's, or else the defaults.
    pub fn new(
        variant: &Variant,
        base: Option<&Weights>,
        hidden: usize,
        values: &[i16],
    ) -> Result<Network, NetworkError> {
        let layout = Layout::new(variant, hidden)?;
        if values.len() != layout.rows() * hidden {
            let cause = format!("it needs {} values, not {}", layout.rows() * hidden, values.len());
            return Err(NetworkError::invalid("matrix", cause));
        }
        for (row, values) in values.chunks(hidden).enumerate() {
            let (_, limit) = layout.one_and_limit(row);
            if let Some(value) = values.iter().find(|value| !(-limit..=limit).contains(value)) {
                let cause = format!("row {row} holds {value}, and its limit is ±{limit}");
                return Err(NetworkError::invalid("matrix", cause));
            }
        }
        if let Some(base) = base.filter(|base| !base.fits(variant)) {
            let cause = format!("it is for {}, not {variant}", base.variant());
            return Err(NetworkError::invalid("linear base", cause));
        }
        let blocks = values.as_chunks().0.iter().copied().map(Block).collect();
        let white = variant.pawn(Color::White).clone();
        Ok(Network {
            variant: if variant.is_symmetric() {
                Variant::symmetric(white)
            } else {
                variant.clone()
            },
            matrix: Matrix { layout, blocks },
            base: base.cloned(),
            constants: base.map(|base| base.constants().clone()).unwrap_or_default(),
            wdl: WdlModel::default(),
            origin: BTreeMap::new(),
        })
    }

    /// A network of zeros, which evaluates as its base does.
    pub fn zero(
        variant: &Variant,
        base: Option<&Weights>,
        hidden: usize,
    ) -> Result<Network, NetworkError> {
        Network::new(variant, base, hidden, &vec![0; Layout::new(variant, hidden)?.rows() * hidden])
    }

    /// The variant that the network was made for. Army 0 is White's in it.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The network's size, and the order of its [`values`](Network::values).
    pub fn layout(&self) -> Layout {
        self.matrix.layout
    }

    /// Every weight, row by row.
    pub fn values(&self) -> impl Iterator<Item = i16> {
        self.matrix.blocks.iter().flat_map(|block| block.0)
    }

    /// The linear weights whose evaluation the network's output is added to, if it has any.
    pub fn base(&self) -> Option<&Weights> {
        self.base.as_ref()
    }

    /// How the network's scores become chances of a win, a draw and a loss.
    pub fn wdl(&self) -> &WdlModel {
        &self.wdl
    }

    /// Like [`wdl`](Network::wdl), for changing it.
    pub fn wdl_mut(&mut self) -> &mut WdlModel {
        &mut self.wdl
    }

    /// Notes on where the network came from. They are stored, and play no part in a game.
    pub fn origin(&self) -> &BTreeMap<String, String> {
        &self.origin
    }

    /// Like [`origin`](Network::origin), for changing the notes.
    pub fn origin_mut(&mut self) -> &mut BTreeMap<String, String> {
        &mut self.origin
    }

    /// Which variant's network this one borrows, in words, if it was not made for its own.
    pub fn borrowing(&self) -> Option<&str> {
        self.origin.get(BORROWING).map(String::as_str)
    }

    /// The army that plays each colour when the pawns are `kinds`.
    pub fn armies_for(&self, rules: Rules) -> ByColor<usize> {
        let own = self.variant.rules();
        rules.pawns().map(|kind| {
            usize::from(
                own.pawn(Color::Black).distance(kind) < own.pawn(Color::White).distance(kind),
            )
        })
    }

    /// The network for another variant: each army takes the inputs of the closest pawn here.
    #[must_use]
    pub fn adapted_to(&self, variant: &Variant) -> Network {
        let (lenders, layout) = (self.armies_for(variant.rules()), self.layout());
        let values: Vec<i16> = self.values().collect();
        let (inputs, rest) = values.split_at(layout.bias_row() * layout.hidden);
        let rules: Vec<&[i16]> = inputs.chunks(INPUTS_PER_KIND * layout.hidden).collect();

        let mut parts =
            Role::ALL.map(|role| rules[inputs::kind(lenders[Color::White], role)]).to_vec();
        if !variant.is_symmetric() {
            parts.push(rules[inputs::kind(lenders[Color::Black], Role::Pawn)]);
        }
        parts.push(rest);
        let base = self.base().map(|base| base.adapted_to(variant));
        let adapted = Network::new(variant, base.as_ref(), layout.hidden, &parts.concat())
            .expect("the rows come from a valid network");

        let own = self.variant.rules();
        let origin = if own.same_but_for_colours(variant.rules()) {
            self.origin.clone()
        } else {
            let loan = format!("{variant} borrows the network of {}", self.variant);
            BTreeMap::from([(BORROWING.to_owned(), loan)])
        };
        Network { constants: self.constants.clone(), wdl: self.wdl, origin, ..adapted }
    }
}
