//! How a run says who played, so that a resume can tell whether that has changed.

use std::path::PathBuf;

use berolina_io::ContentHash;
use berolina_protocol::Failure;
use serde_json::{Value, json};

use super::{Identity, ModelId};
use crate::spec::Kind;
use crate::{Error, PlayerSpec};

impl Identity {
    /// Adds all that decides a player's moves. Its name is left out, since that may come from a path
    /// and files may move.
    ///
    /// # Errors
    /// If one of the player's files cannot be read.
    pub fn with_player(self, key: &str, player: &PlayerSpec) -> Result<Self, Error> {
        let (value, files) = describe(player)?;
        let named = files.iter().enumerate().fold(self.with(key, value), |it, (place, file)| {
            it.read_from(&format!("{key}.contents.{place}"), Some(file))
        });
        Ok(player.model().into_iter().fold(named, |it, own| it.loaded(own, player.weights_file())))
    }

    /// Like [`with_player`](Self::with_player), for the header of a file of games, which holds only
    /// flat texts. Each key begins with `prefix`.
    pub(crate) fn with_player_as_text(
        mut self,
        prefix: &str,
        player: &PlayerSpec,
    ) -> Result<Self, Error> {
        let (value, files) = describe(player)?;
        for (place, hash) in value["contents"].as_array().into_iter().flatten().enumerate() {
            let key = match player.model() {
                Some(_) => format!("{prefix}weights"),
                None => format!("{prefix}contents.{place}"),
            };
            let hash = format!("{:.16}", hash.as_str().unwrap_or_default());
            self = self.with_text(&key, hash).read_from(&key, files.get(place).map(|it| &**it));
        }
        let usual = [Value::Null, json!(1), json!([]), json!({})];
        for name in ["hash", "threads", "protocol", "args", "options", "ponder"] {
            if !usual.contains(&value[name]) {
                let text = value[name].as_str().map_or_else(|| value[name].to_string(), Into::into);
                self = self.with_text(&format!("{prefix}{name}"), text);
            }
        }
        Ok(player.model().into_iter().fold(self, |it, own| it.loaded(own, player.weights_file())))
    }

    /// Adds a setting of a header, in whose key a dot is no more than a letter.
    pub(crate) fn with_text(mut self, key: &str, text: impl ToString) -> Self {
        self.values.insert(key.to_owned(), text.to_string().into());
        self
    }
}

/// What a run stores of a player, and the file behind each entry of its `contents`.
fn describe(player: &PlayerSpec) -> Result<(Value, Vec<PathBuf>), Error> {
    let mut files = player.files.clone();
    let mut value = match &player.kind {
        Kind::Builtin { model, hash_mb, threads, .. } => json!({
            "contents": [ModelId::of(model).to_string()],
            "limit": player.limit,
            "hash": hash_mb,
            "threads": threads,
        }),
        Kind::Outside(engine) => {
            files.insert(0, engine.locate().map_err(|e| player.blame(Failure::Spawn(e)))?);
            let contents: Result<Vec<_>, _> = files.iter().map(ContentHash::of_file).collect();
            let options = engine.options_if_offered.iter().chain(&engine.options);
            let options = options.map(|(name, value)| (name.clone(), json!(value)));
            json!({
                "contents": contents?,
                "limit": player.limit,
                "protocol": engine.protocol.to_string(),
                "args": engine.args,
                "options": Value::Object(options.collect()),
            })
        }
    };
    if player.ponders() {
        value["ponder"] = true.into();
    }
    Ok((value, files))
}
