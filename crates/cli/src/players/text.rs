//! A PLAYER as it is typed: `uci:./eng,name=new,option.Hash=64,tc=10+0.1`.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use berolina_engine::Model;
use berolina_io::input::is_standard_input;
use berolina_io::toml_text;
use berolina_protocol::{EngineSettings, Protocol};
use serde_aux::serde_introspection::serde_introspect;
use toml::{Table, Value};

use super::PlayerConfig;
use crate::cutechess_advice;
use crate::exit::Usage;

const PREFIXES: [(&str, Protocol); 2] = [("uci:", Protocol::Uci), ("xboard:", Protocol::Xboard)];

impl PlayerConfig {
    /// Reads a PLAYER, whose paths lie in `folder` and which may be the name of one of the `known`.
    pub(crate) fn parse(text: &str, folder: &Path, known: &[Self]) -> Result<Self> {
        // A name or a path may have commas of its own, so the longest that exists is meant.
        let mut ends = text.match_indices(',').map(|(end, _)| end).chain([text.len()]);
        let existing = |end| Some((Self::existing(&text[..end], folder, known)?, end));
        let (mut player, end) = match ends.clone().rev().find_map(existing) {
            Some(found) => found,
            None => {
                let end = ends.next().unwrap_or_default();
                (Self::program(&text[..end]).ok_or_else(|| no_such_player(&text[..end]))?, end)
            }
        };
        if player.cmd.as_deref() == Some(Path::new("")) {
            bail!(Usage::new(format!("`{text}` lacks the engine's path")));
        }
        let settings = settings(&text[end..]);
        for setting in &settings {
            player = player
                .with(setting)
                .map_err(|cause| Usage::new(format!("in `{text}`, {cause}")))?;
        }
        player.check().map_err(|cause| Usage::new(format!("the player `{text}` {cause}")))?;
        player.typed = settings;
        Ok(player)
    }

    fn existing(text: &str, folder: &Path, known: &[Self]) -> Option<Self> {
        let named = known.iter().find(|player| player.name.as_deref() == Some(text)).cloned();
        let exists = |path: &Path| !path.as_os_str().is_empty() && folder.join(path).exists();
        let path = Path::new(text);
        let is_model = Model::is_keyword(path) || is_standard_input(path) || exists(path);
        named
            .or(Self::program(text).filter(|player| player.cmd.as_deref().is_some_and(exists)))
            .or(is_model.then(|| Self::of_weights(path.into())))
    }

    fn program(text: &str) -> Option<Self> {
        let (path, protocol) =
            PREFIXES.iter().find_map(|&(prefix, it)| Some((text.strip_prefix(prefix)?, it)))?;
        let mut player = Self::default();
        (player.cmd, player.protocol) = (Some(path.into()), Some(protocol));
        Some(player)
    }

    fn with(mut self, setting: &str) -> Result<Self> {
        let (key, value) =
            setting.split_once('=').ok_or_else(|| anyhow!("`{setting}` is not KEY=VALUE"))?;
        let key = key.trim();
        if let Some(name) = key.strip_prefix("option.") {
            self.set_option(name, value);
        } else if ["arg", "args"].contains(&key) {
            self.args.push(value.to_owned());
        } else if key == "files" {
            self.files.get_or_insert_default().push(value.into());
        } else if let Some(advice) = cutechess_advice::on_player_key(key) {
            bail!("`{key}` is a key of fastchess or Cute Chess; here, {advice}");
        } else if !serde_introspect::<Self>().contains(&key) {
            let valid = [serde_introspect::<Self>(), &["option.NAME", "arg"]].concat();
            bail!("{}", toml_text::unknown_key(key, &valid));
        } else {
            let table = Table::try_from(&self)?;
            let set = |value: Value| {
                let mut table = table.clone();
                table.insert(key.to_owned(), value);
                table.try_into::<Self>()
            };
            // Nothing is quoted here, so `10` is a number or text as the key requires.
            let literal = value.trim().parse().ok().and_then(|value| set(value).ok());
            let player = literal.map_or_else(|| set(value.into()), Ok);
            return player.map_err(|error| anyhow!("`{setting}`: {}", error.message()));
        }
        Ok(self)
    }
}

/// The PLAYER that starts an engine with these settings.
pub(crate) fn text_of(engine: &EngineSettings) -> String {
    let mut parts = vec![format!("{}:{}", engine.protocol, engine.program.display())];
    parts.extend(engine.folder.iter().map(|folder| format!("folder={}", folder.display())));
    parts.extend(engine.assume_variant.then(|| "assume_variant=true".into()));
    parts.extend(engine.args.iter().map(|arg| format!("arg={arg}")));
    for (place, (name, value)) in engine.options.iter().enumerate() {
        if !engine.options[place + 1..].iter().any(|(later, _)| later.eq_ignore_ascii_case(name)) {
            parts.push(format!("option.{name}={value}"));
        }
    }
    parts.join(",")
}

/// Splits at commas, except where one belongs to the value of an option or an argument.
fn settings(text: &str) -> Vec<String> {
    let mut settings: Vec<String> = Vec::new();
    for piece in text.split(',').skip(1) {
        let is_free_text =
            |last: &&mut String| last.starts_with("option.") || last.starts_with("arg");
        match settings.last_mut().filter(is_free_text) {
            Some(last) if !piece.contains('=') => *last = format!("{last},{piece}"),
            _ => settings.push(piece.trim_start().to_owned()),
        }
    }
    settings
}

fn no_such_player(text: &str) -> anyhow::Error {
    if text.contains('=') {
        return Usage::new(format!(
            "`{text}` is a setting and no player; settings follow their player after commas, as in \
             uci:./eng,name=new,option.Hash=64"
        ))
        .into();
    }
    anyhow!(
        "there is no file {text}; a player is builtin, network, material, a weights or network \
         file, uci:PATH or xboard:PATH"
    )
}
