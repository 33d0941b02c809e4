//! What a fit starts from, apart from its data.

use berolina_engine::{Model, Network};
use berolina_io::InvalidSetting;

use crate::network::settings::Settings;

const USUAL_HIDDEN: usize = 128;

#[derive(Debug)]
pub(crate) struct Setup {
    pub(crate) start: Model,
    /// A network of zeros with the pawns, size and base of the one to be fitted.
    pub(crate) blank: Network,
    pub(crate) settings: Settings,
    pub(crate) seed: u64,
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
        Ok(Self { start: start.clone(), blank, settings: settings.clone(), seed })
    }
}
