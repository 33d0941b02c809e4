//! What a fit starts from, apart from its data.

use berolina_engine::{Model, Term, Weights};
use berolina_io::InvalidSetting;

use crate::linear::settings::{Settings, Treatment};

#[derive(Debug)]
pub(crate) struct Setup {
    /// The given weights, without the terms that the settings take out.
    pub(crate) start: Weights,
    /// The given weights, if that changed them. They are what the result has to beat.
    pub(crate) given: Option<Model>,
    pub(crate) settings: Settings,
    treatments: Vec<(Term, Treatment)>,
    pub(crate) seed: u64,
    /// Whether the start is the result if it has the lower validation loss.
    pub(crate) falls_back: bool,
}

impl Setup {
    pub(crate) fn new(
        given: &Weights,
        settings: &Settings,
        seed: u64,
    ) -> Result<Self, InvalidSetting> {
        let settings =
            Settings { tables: settings.tables || given.is_tables(), ..settings.clone() };
        settings.check()?;
        let (mut start, treatments) = (settings.starting_weights(given), settings.treatments()?);
        for &(term, _) in treatments.iter().filter(|(_, how)| *how == Treatment::Zeroed) {
            for army in 0..start.armies().len() {
                start.values_mut(army, term).fill(Default::default());
            }
        }
        let given = (start != *given).then(|| given.into());
        Ok(Self { start, given, settings, treatments, seed, falls_back: true })
    }

    /// The terms that are treated in this way.
    pub(crate) fn terms(&self, wanted: Treatment) -> impl Iterator<Item = Term> {
        self.treatments.iter().filter(move |(_, how)| *how == wanted).map(|&(term, _)| term)
    }
}
