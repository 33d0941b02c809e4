//! `--evaluator`.

use anyhow::Result;
use serde::Deserialize;

use crate::config::{Config, Configurable};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Evaluator {
    /// Weights that people can read
    Linear,
    /// A network, which plays better
    Network,
}

#[derive(clap::Args)]
pub(crate) struct EvaluatorFlag {
    /// The kind of evaluation to fit [default: linear]
    #[arg(long, value_name = "KIND")]
    pub(crate) evaluator: Option<Evaluator>,
}

impl Configurable for EvaluatorFlag {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.evaluator = self.evaluator.or(config.key("evaluator")?);
        Ok(())
    }
}

impl EvaluatorFlag {
    pub(crate) fn is_network(&self) -> bool {
        self.evaluator == Some(Evaluator::Network)
    }
}
