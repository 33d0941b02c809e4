//! A quantized, incrementally updated network (NNUE), for any pawn and for two armies.
//!
//! Each side's [`inputs`], in the set that its king's square selects, feed the same hidden layer. Both sides' activations, clipped and squared,
//! feed one of eight outputs, chosen by the number of men. The package `berolina-fit` trains it.

mod accumulators;
mod error;
mod evaluator;
mod file;
pub mod inputs;
mod king_buckets;
mod matrix;
mod shipped;
mod simd;
#[cfg(test)]
mod tests;
mod wdl;

use std::collections::BTreeMap;

use berolina_rules::{ByColor, Color, Role, Rules, Variant};
pub use error::NetworkError;
pub use evaluator::Baseline;
pub(crate) use evaluator::Evaluator;
pub(crate) use file::{MAGIC, MAX_BYTES};
use inputs::INPUTS_PER_KIND;
pub use king_buckets::KingBuckets;
pub use matrix::{
    ACTIVATION_ONE, CENTIPAWNS_PER_UNIT, HIDDEN_STEP, Layout, MAX_HIDDEN, MAX_HIDDEN_WEIGHT,
    OUTPUT_ONE,
};
use matrix::{Block, Matrix};
pub use wdl::WdlModel;

use crate::Weights;
use crate::constants::Constants;

/// The key in [`Network::origin`] that says which network this one was adapted from.
const BORROWING: &str = "borrowing";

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
    /// A network with these `values`, row by row in the order of its [`Layout`]. Its search
    /// constants are the base's, or else the defaults.
    pub fn new(
        variant: &Variant,
        base: Option<&Weights>,
        layout: Layout,
        values: &[i16],
    ) -> Result<Network, NetworkError> {
        let hidden = layout.hidden();
        let layout = Layout::new(variant, hidden)?.with_king_buckets(layout.king_buckets());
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
        Ok(Network {
            variant: if variant.is_symmetric() {
                variant.with_army_of(Color::White)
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
        let layout = Layout::new(variant, hidden)?;
        Network::new(variant, base, layout, &vec![0; layout.rows() * hidden])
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

    /// The army that plays each colour under these rules.
    pub fn armies_for(&self, rules: Rules) -> ByColor<usize> {
        let own = self.variant.rules();
        rules.pawns().map(|kind| {
            usize::from(
                own.pawn(Color::Black).distance(kind) < own.pawn(Color::White).distance(kind),
            )
        })
    }

    /// The network with other king buckets, each of which begins as a copy of the one that held its
    /// first square. With finer buckets it evaluates as before.
    #[must_use]
    pub fn with_king_buckets(&self, king_buckets: KingBuckets) -> Network {
        let (old, layout) = (self.layout(), self.layout().with_king_buckets(king_buckets));
        let inputs = |king| old.first_row(king)..old.first_row(king) + old.inputs();
        let rows = king_buckets.examples().flat_map(inputs).chain(old.bias_row()..old.rows());
        let blocks = rows.flat_map(|row| self.matrix.row(row)).copied().collect();
        Network { matrix: Matrix { layout, blocks }, ..self.clone() }
    }

    /// The network for another variant: each army takes the inputs of the closest pawn here.
    #[must_use]
    pub fn adapted_to(&self, variant: &Variant) -> Network {
        let (lenders, layout) = (self.armies_for(variant.rules()), self.layout());
        let values: Vec<i16> = self.values().collect();
        let (inputs, rest) = values.split_at(layout.bias_row() * layout.hidden());
        let mut parts = Vec::new();
        for bucket in inputs.chunks(layout.inputs() * layout.hidden()) {
            let kinds: Vec<&[i16]> = bucket.chunks(INPUTS_PER_KIND * layout.hidden()).collect();
            parts.extend(Role::ALL.map(|role| kinds[inputs::kind(lenders[Color::White], role)]));
            if !variant.is_symmetric() {
                parts.push(kinds[inputs::kind(lenders[Color::Black], Role::Pawn)]);
            }
        }
        parts.push(rest);
        let base = self.base().map(|base| base.adapted_to(variant));
        let adapted = Network::new(variant, base.as_ref(), layout, &parts.concat())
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
