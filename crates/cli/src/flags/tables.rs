//! `--tables`.

use std::path::PathBuf;

use anyhow::Result;
use berolina_endings::Tables;
use berolina_rules::Variant;

use crate::config::{Config, Configurable};

#[derive(clap::Args)]
pub(crate) struct TablesFlag {
    /// Endgame tables from `berolina endgame --men 4`, which decide the endings that they hold
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl Configurable for TablesFlag {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let configured = config.key::<PathBuf>("tables")?.map(|folder| config.resolve(folder));
        self.tables = self.tables.take().or(configured);
        Ok(())
    }
}

impl TablesFlag {
    /// The tables of these variants, or none without the flag.
    pub(crate) fn open<'a>(
        &self,
        variants: impl IntoIterator<Item = &'a Variant>,
    ) -> Result<Tables> {
        let tables = self.tables.as_ref().map(|folder| Tables::open(folder, variants));
        Ok(tables.transpose()?.unwrap_or_default())
    }
}
