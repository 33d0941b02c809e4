//! How a run's settings say who played, so that a resume can tell whether that has changed.

use std::path::{Path, PathBuf};

use berolina_engine::{Model, Weights};
use berolina_io::ContentHash;
use berolina_io::Settings;
use berolina_protocol::Failure;
use serde_json::{Value, json};

use crate::spec::Kind;
use crate::{Error, PlayerSpec};

/// The hashes that stand for a model.
#[derive(Clone, Copy, Debug)]
pub struct ModelId {
    /// What a new run stores. Notes on the model's origin play no part in it.
    pub hash: ContentHash,
    /// The hash of the whole weights file, which older runs hold.
    former: ContentHash,
}

impl ModelId {
    /// The hashes of this model.
    pub fn of(model: &Model) -> Self {
        // The built-in weights of version 0.1 keep the hash that its runs have for them, so that old
        // and new shards merge.
        let (variant, fingerprint) = (model.variant(), model.fingerprint());
        let built_in =
            [Weights::builtin_0_1, Weights::material].map(|it| Model::from(it(&variant)));
        let built_in = built_in.iter().find(|other| other.fingerprint() == fingerprint);
        let hash = built_in.and_then(Model::release_fingerprint).unwrap_or(fingerprint);
        Self { hash, former: model.release_fingerprint().unwrap_or(hash) }
    }

    /// Tells the settings that the hash, wherever they hold it, is this model's.
    pub fn declare_in(self, settings: Settings) -> Settings {
        settings.with_model(self.hash, self.former)
    }

    /// Stores so many digits of the hash at `key`. A resume that finds others names `file`.
    pub fn store_in(
        self,
        settings: Settings,
        key: &str,
        digits: usize,
        file: Option<&Path>,
    ) -> Settings {
        let settings = self.declare_in(settings).with(key, format!("{:.digits$}", self.hash));
        file.into_iter().fold(settings, |settings, file| settings.read_from(key, file))
    }

    /// Whether a stored hash, or its first digits, is this model's.
    pub fn is(self, stored: &str) -> bool {
        [self.hash, self.former].iter().any(|hash| hash.to_string().starts_with(stored))
    }
}

/// All that decides a player's moves.
#[derive(Clone, Debug)]
pub struct Identity {
    /// What a run stores.
    pub value: Value,
    /// The file behind each entry of the value's `contents`.
    files: Vec<PathBuf>,
    model: Option<ModelId>,
}

impl Identity {
    /// Tells settings that hold the value at `key` which files and models it stands for.
    pub fn declare_in(&self, settings: Settings, key: &str) -> Settings {
        let settings = self.model.into_iter().fold(settings, |it, model| model.declare_in(it));
        (self.files.iter().enumerate()).fold(settings, |it, (place, file)| {
            it.read_from(&format!("{key}.contents.{place}"), file)
        })
    }
}

impl PlayerSpec {
    /// All that decides its moves. The name is left out, since it may come from a path and files
    /// may move.
    #[doc(hidden)]
    pub fn identity(&self) -> Result<Identity, Error> {
        let mut files = self.files.clone();
        let (mut value, model) = match &self.kind {
            Kind::Builtin { model, hash_mb, threads, .. } => {
                let model = ModelId::of(model);
                let value = json!({
                    "contents": [model.hash],
                    "limit": self.limit,
                    "hash": hash_mb,
                    "threads": threads,
                });
                (value, Some(model))
            }
            Kind::Outside(engine) => {
                files.insert(0, engine.locate().map_err(|e| self.blame(Failure::Spawn(e)))?);
                let contents: Result<Vec<_>, _> = files.iter().map(ContentHash::of_file).collect();
                let options = engine.options_if_offered.iter().chain(&engine.options);
                let options = options.map(|(name, value)| (name.clone(), json!(value)));
                let value = json!({
                    "contents": contents?,
                    "limit": self.limit,
                    "protocol": engine.protocol.to_string(),
                    "args": engine.args,
                    "options": Value::Object(options.collect()),
                });
                (value, None)
            }
        };
        if self.ponders() {
            value["ponder"] = true.into();
        }
        Ok(Identity { value, files, model })
    }

    /// Adds the player to the flat settings of a file of games, with `prefix` before each key.
    pub(crate) fn describe_in(&self, settings: Settings, prefix: &str) -> Result<Settings, Error> {
        let key = |name: &str| format!("{prefix}{name}");
        let Identity { value, files, model } = self.identity()?;
        let mut settings = settings;
        if let Some(model) = model {
            settings = model.store_in(settings, &key("weights"), 16, files.first().map(|it| &**it));
        } else {
            for (place, file) in files.iter().enumerate() {
                let key = key(&format!("contents.{place}"));
                let hash = value["contents"][place].as_str().unwrap_or_default();
                settings = settings.with(&key, &hash[..16]).read_from(&key, file);
            }
        }
        let usual = [Value::Null, json!(1), json!([]), json!({})];
        for name in ["hash", "threads", "protocol", "args", "options", "ponder"] {
            if !usual.contains(&value[name]) {
                let text = value[name].as_str().map_or_else(|| value[name].to_string(), Into::into);
                settings = settings.with(&key(name), text);
            }
        }
        Ok(settings)
    }
}
