//! `--sprt` and the flags that go with it.

use anyhow::{Result, bail};
use berolina_stats::{EloModel, Sprt};
use serde::Deserialize;

use super::numbers;
use crate::config::{Config, Configurable};
use crate::console::Console;
use crate::exit::Usage;

const DEFAULT_ERROR_RATE: f64 = 0.05;

#[derive(clap::Args)]
pub(crate) struct SprtFlags {
    /// Test "the first player leads by E0 Elo" against "by E1"
    #[arg(long, value_name = "E0,E1", allow_hyphen_values = true, value_parser = numbers::<f64, 2>)]
    sprt: Option<[f64; 2]>,

    /// The scale of E0 and E1: normalized or logistic [default: normalized]
    #[arg(long, value_name = "MODEL")]
    elo_model: Option<EloModel>,

    /// The chance of accepting E1 when E0 is true [default: 0.05]
    #[arg(long, value_name = "RATE")]
    alpha: Option<f64>,

    /// The chance of accepting E0 when E1 is true [default: 0.05]
    #[arg(long, value_name = "RATE")]
    beta: Option<f64>,
}

/// A config's `[sprt]` table.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct SprtConfig {
    elo0: f64,
    elo1: f64,
    model: Option<EloModel>,
    alpha: Option<f64>,
    beta: Option<f64>,
}

impl SprtConfig {
    fn test(self) -> Result<Sprt, berolina_stats::Error> {
        let [alpha, beta] = [self.alpha, self.beta].map(|rate| rate.unwrap_or(DEFAULT_ERROR_RATE));
        Sprt::new(self.elo0, self.elo1, self.model.unwrap_or_default())?
            .with_error_rates(alpha, beta)
    }
}

impl Configurable for SprtFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let Some(test) = config.key::<SprtConfig>("sprt")? else { return Ok(()) };
        test.test().map_err(|error| config.error_at("sprt", error))?;
        self.sprt = self.sprt.or(Some([test.elo0, test.elo1]));
        self.elo_model = self.elo_model.or(test.model);
        (self.alpha, self.beta) = (self.alpha.or(test.alpha), self.beta.or(test.beta));
        Ok(())
    }
}

impl SprtFlags {
    pub(crate) fn get(&self, console: &Console) -> Result<Option<Sprt>> {
        let Self { sprt, elo_model: model, alpha, beta } = *self;
        let Some([elo0, elo1]) = sprt else {
            if alpha.or(beta).is_some() {
                bail!(Usage::new("--alpha and --beta need --sprt"));
            } else if model.is_some() {
                console.no_effect("--elo-model", "without --sprt");
            }
            return Ok(None);
        };
        Ok(Some(SprtConfig { elo0, elo1, model, alpha, beta }.test().map_err(Usage::new)?))
    }
}
