//! `--config`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use berolina_rules::toml_text::{self, TomlError};
use serde::de::DeserializeOwned;

use super::read_settings_file;
use crate::presets;

#[derive(clap::Args)]
pub(crate) struct ConfigFlag {
    /// A config file, or the name of a preset if the command has any; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Where a config came from.
#[derive(Default)]
pub(crate) struct ConfigFile {
    path: PathBuf,
    text: String,
}

impl ConfigFlag {
    /// Reads the file, or else the preset `COMMAND-NAME`. Without the flag, gives the defaults.
    pub(crate) fn load<T>(&self, command: &str) -> Result<(T, ConfigFile)>
    where
        T: DeserializeOwned + Default,
    {
        let Some(path) = &self.config else { return Ok((T::default(), ConfigFile::default())) };
        let (name, prefix) = (path.to_string_lossy(), format!("{command}-"));
        let preset = presets::find(&format!("{prefix}{}", name.trim_start_matches(&prefix)));
        let known = presets::names_after(&prefix).join(", ");
        let text = match preset {
            Some(text) if !path.is_file() => text.to_owned(),
            _ if !path.exists() && path.extension().is_none() && !known.is_empty() => {
                bail!("{name} is neither a file nor a preset of `{command}` ({known})")
            }
            _ => read_settings_file(path)?,
        };
        if text.trim().is_empty() {
            bail!("{name}: the file is empty; for the defaults, leave out --config");
        }
        let values = toml_text::parse(&text).with_context(|| name.into_owned())?;
        Ok((values, ConfigFile { path: path.clone(), text }))
    }
}

impl ConfigFile {
    /// A path written in the config, which is relative to the config's own folder.
    pub(crate) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// Like [`resolve`](Self::resolve), but `builtin` and `material` stay as they are.
    pub(crate) fn resolve_weights(&self, weights: impl AsRef<Path>) -> PathBuf {
        let weights = weights.as_ref();
        if super::weights::is_keyword(weights) { weights.to_owned() } else { self.resolve(weights) }
    }

    /// An error about the value of a key such as `test.pairs`, with the file and the line.
    pub(crate) fn error_at(&self, key: &str, message: impl Display) -> anyhow::Error {
        if self.text.is_empty() {
            return anyhow!("{message}");
        }
        let key: Vec<_> = key.split('.').collect();
        let error = TomlError::at_key(&self.text, &key, message.to_string());
        anyhow!("{}: {error}", self.path.display())
    }
}
