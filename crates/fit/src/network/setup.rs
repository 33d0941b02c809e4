//! What a fit starts from, apart from its data.

use berolina_engine::network::KingBuckets;
use berolina_engine::{Model, Network, SearchConstant};
use berolina_io::InvalidSetting;

use crate::memory::READING_BYTES;
use crate::network::settings::Settings;

const USUAL_HIDDEN: usize = 128;

/// A neuron's weights, the optimizer's memory of them, and their copies for a checkpoint.
const BYTES_PER_NEURON: usize = 96 << 10;
/// A neuron's activations and share of the gradient, for each position of a batch.
const BYTES_PER_ACTIVATION: usize = 12;
/// A position of a batch, unpacked.
const BYTES_PER_UNPACKED: usize = 96;

#[derive(Debug)]
pub(crate) struct Setup {
    pub(crate) start: Model,
    /// A network of zeros with the pawns, size and base of the one to be fitted.
    pub(crate) blank: Network,
    pub(crate) settings: Settings,
    pub(crate) seed: u64,
    /// Whether the start is the result if it has the lower validation loss.
    pub(crate) falls_back: bool,
}

impl Setup {
    pub(crate) fn new(
        start: &Model,
        settings: &Settings,
        seed: u64,
    ) -> Result<Self, InvalidSetting> {
        settings.check("tune")?;
        let had = start.network().map(|network| network.layout().hidden());
        let hidden = settings.hidden.or(had).unwrap_or(USUAL_HIDDEN);
        if let Some(had) = had.filter(|&had| had > hidden) {
            let problem = format!("must be at least the starting network's {had}, not {hidden}");
            return Err(InvalidSetting::new("tune.hidden", problem));
        }
        let base = start.network().map_or(start.linear(), Network::base);
        let blank = Network::zero(&start.variant(), base.filter(|_| !settings.standalone), hidden)
            .expect("the size has been checked");
        let had =
            start.network().map(|network| network.layout().king_buckets()).unwrap_or_default();
        let blank =
            blank.with_king_buckets(match settings.king_buckets.and_then(KingBuckets::new) {
                Some(wanted) if wanted.count() > had.count() => wanted,
                Some(wanted) if wanted.count() < had.count() => {
                    let problem =
                        format!("must be at least the starting network's {}", had.count());
                    return Err(InvalidSetting::new("tune.king_buckets", problem));
                }
                _ => had,
            });
        Ok(Self { start: start.clone(), blank, settings: settings.clone(), seed, falls_back: true })
    }

    /// The network whose neurons the fit starts from. Neurons that are all zero could never learn.
    pub(crate) fn neurons(&self) -> Option<&Network> {
        self.start.network().filter(|network| network.values().any(|value| value != 0))
    }

    /// Whether the start has linear weights that the result is to do without.
    pub(crate) fn drops_base(&self) -> bool {
        self.settings.standalone && self.start.network().is_none_or(|it| it.base().is_some())
    }

    /// The memory that the fit needs besides its positions.
    pub(crate) fn working_bytes(&self) -> usize {
        let (hidden, batch) = (self.blank.layout().hidden(), self.settings.batch);
        let buckets = self.blank.layout().king_buckets().count();
        READING_BYTES
            + hidden * buckets * BYTES_PER_NEURON
            + batch * (hidden * BYTES_PER_ACTIVATION + BYTES_PER_UNPACKED)
    }

    /// The search constants of the result: the start's where they were tuned, and otherwise those
    /// of the nearest shipped network. The defaults suit linear weights, and cost a network dearly.
    pub(crate) fn constants(&self) -> impl Iterator<Item = (SearchConstant, i32)> {
        let shipped = Model::from(Network::nearest(self.blank.variant()));
        let is_set = |it: SearchConstant| self.start.constant(it) != it.default_value();
        // Tuning may well leave some constants at their defaults.
        let is_tuned_network = self.start.network().is_some() && SearchConstant::all().any(is_set);
        SearchConstant::all().map(move |constant| {
            let source = if is_tuned_network || is_set(constant) { &self.start } else { &shipped };
            (constant, source.constant(constant))
        })
    }
}
