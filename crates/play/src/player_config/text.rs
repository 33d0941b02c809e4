//! A PLAYER as it is typed: `uci:./eng,name=new,option.Hash=64,tc=10+0.1`.

use std::path::Path;

use berolina_engine::Model;
use berolina_io::input::is_standard_input;
use berolina_io::toml_text;
use berolina_protocol::Protocol;
use serde_aux::serde_introspection::serde_introspect;
use toml::{Table, Value};

use super::PlayerConfig;
use super::PlayerError::{self, Invalid, NotFound};

const PREFIXES: [(&str, Protocol); 2] = [("uci:", Protocol::Uci), ("xboard:", Protocol::Xboard)];

/// The keys of an engine in fastchess and Cute Chess, and our way.
const FOREIGN_KEYS: [(&str, &str); 9] = [
    ("proto", "start the player with uci: or xboard:"),
    ("dir", "use folder=DIR"),
    ("st", "use move_time=SECONDS"),
    ("plies", "use depth=N"),
    ("timemargin", "use the flag --margin SECONDS, which is not in milliseconds"),
    ("restart", "leave it out: an engine is restarted when it fails or asks to be"),
    ("conf", "put the player in a [[players]] table of --config FILE"),
    ("initstr", "use option.NAME=VALUE"),
    ("stderr", "use the flag --log FILE"),
];

impl PlayerConfig {
    /// Reads a PLAYER, whose paths lie in `folder` and which may be the name of one of the `known`.
    pub fn parse(text: &str, folder: &Path, known: &[Self]) -> Result<Self, PlayerError> {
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
            return Err(Invalid(format!("`{text}` lacks the engine's path")));
        }
        let settings = settings(&text[end..]);
        for setting in &settings {
            player =
                player.with(setting).map_err(|cause| Invalid(format!("in `{text}`, {cause}")))?;
        }
        player.check().map_err(|cause| Invalid(format!("the player `{text}` {cause}")))?;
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

    fn with(mut self, setting: &str) -> Result<Self, String> {
        let (key, value) =
            setting.split_once('=').ok_or_else(|| format!("`{setting}` is not KEY=VALUE"))?;
        let key = key.trim();
        if let Some(name) = key.strip_prefix("option.") {
            self.set_option(name, value);
        } else if ["arg", "args"].contains(&key) {
            self.args.push(value.to_owned());
        } else if key == "files" {
            self.files.get_or_insert_default().push(value.into());
        } else if let Some((_, advice)) = FOREIGN_KEYS.iter().find(|(theirs, _)| *theirs == key) {
            return Err(format!("`{key}` is a key of fastchess or Cute Chess; here, {advice}"));
        } else if !serde_introspect::<Self>().contains(&key) {
            let valid = [serde_introspect::<Self>(), &["option.NAME", "arg"]].concat();
            return Err(toml_text::unknown_key(key, &valid));
        } else {
            let table = Table::try_from(&self).map_err(|error| error.to_string())?;
            let set = |value: Value| {
                let mut table = table.clone();
                table.insert(key.to_owned(), value);
                table.try_into::<Self>()
            };
            // Nothing is quoted here, so `10` is a number or text as the key requires.
            let literal = value.trim().parse().ok().and_then(|value| set(value).ok());
            let player = literal.map_or_else(|| set(value.into()), Ok);
            return player.map_err(|error| format!("`{setting}`: {}", error.message()));
        }
        Ok(self)
    }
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

fn no_such_player(text: &str) -> PlayerError {
    if !text.contains('=') {
        return NotFound(text.into());
    }
    Invalid(format!(
        "`{text}` is a setting and no player; settings follow their player after commas, as in \
         uci:./eng,name=new,option.Hash=64"
    ))
}
