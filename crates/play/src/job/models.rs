//! The models of a run. A newer program may ship other ones, so a run keeps a copy of each shipped
//! model that it plays, and goes on with that.

use std::fmt;
use std::path::Path;

use berolina_engine::{Model, Weights};
use berolina_io::{ContentHash, Control};
use serde_json::Value;

use super::{Identity, StoredRun};
use crate::{Error, PlayerSpec};

/// The stem of a shipped model's copy, unless the job names another.
const USUAL_COPY: &str = "shipped";
/// No run stores fewer digits of a hash.
const LEAST_DIGITS: usize = 16;

/// The hash that stands for a model in a run, which is what it displays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelId {
    hash: ContentHash,
    /// The hash of the whole weights file, which the runs of version 0.1 hold.
    of_file: ContentHash,
}

impl ModelId {
    /// The hash of this model. Notes on its origin play no part.
    pub fn of(model: &Model) -> Self {
        let of_file = |weights: &Weights| ContentHash::of(weights.to_toml());
        // The built-in weights of version 0.1 keep their hash, so that old and new shards merge.
        let (variant, fingerprint) = (model.variant(), model.fingerprint());
        let built_in = [Weights::builtin_0_1(&variant), Weights::material(&variant)];
        let built_in = built_in.iter().find(|&it| Model::from(it).fingerprint() == fingerprint);
        let hash = built_in.map_or(fingerprint, of_file);
        Self { hash, of_file: model.linear().map_or(hash, of_file) }
    }

    /// Whether a stored hash, or its first digits, is this model's.
    pub fn is(self, stored: &str) -> bool {
        stored.len() >= LEAST_DIGITS
            && [self.hash, self.of_file].iter().any(|hash| hash.to_string().starts_with(stored))
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hash.fmt(f)
    }
}

/// `strongest` or `builtin`, if this is the shipped model of that name and no file was read for it.
pub fn shipped_name(model: &Model, file: Option<&Path>) -> Option<&'static str> {
    if file.is_some_and(|file| !Model::is_keyword(file)) {
        return None;
    }
    let (variant, fingerprint) = (model.variant(), model.fingerprint());
    let all = [
        ("strongest", Model::default_for(&variant)),
        ("builtin", Weights::builtin(&variant).into()),
    ];
    all.into_iter().find(|(_, it)| it.fingerprint() == fingerprint).map(|(name, _)| name)
}

/// A model whose hash stands somewhere in an identity.
#[derive(Clone, Debug)]
pub(super) struct Played {
    /// The fingerprint of the model that the job asked for.
    asked: ContentHash,
    /// That model, or the one that was shipped in its place when the run began.
    model: Model,
    pub(super) id: ModelId,
    is_shipped: bool,
    /// The stems of its copies, if the job names them.
    copies: Vec<String>,
}

impl Played {
    /// The names of the files that keep a shipped model.
    fn copies(&self) -> Vec<String> {
        let usual = (self.is_shipped && self.copies.is_empty()).then_some(USUAL_COPY);
        let stems = self.copies.iter().map(String::as_str).chain(usual);
        stems.map(|stem| format!("{stem}.{}", self.model.file_extension())).collect()
    }
}

impl Identity {
    /// Adds a model's hash, and the file that it was read from.
    #[must_use]
    pub fn with_model(self, key: &str, model: &Model, file: Option<&Path>) -> Self {
        self.with(key, ModelId::of(model).to_string()).read_from(key, file).loaded(model, file)
    }

    /// Says that this model's hash, wherever it stands, is that of a model.
    #[must_use]
    pub fn knowing(mut self, model: &Model) -> Self {
        self.played(model);
        self
    }

    /// Like [`knowing`](Self::knowing), for a model that is kept if it is a shipped one.
    pub(super) fn loaded(mut self, model: &Model, file: Option<&Path>) -> Self {
        self.played(model).is_shipped |= shipped_name(model, file).is_some();
        self
    }

    /// Says that this model is a shipped one, whose copy in the folder has this stem.
    #[must_use]
    pub fn keeping(mut self, model: &Model, stem: impl Into<String>) -> Self {
        self.played(model).copies.push(stem.into());
        self
    }

    fn played(&mut self, model: &Model) -> &mut Played {
        let asked = model.fingerprint();
        let place = self.models.iter().position(|it| it.asked == asked).unwrap_or_else(|| {
            let (id, model) = (ModelId::of(model), model.clone());
            self.models.push(Played { asked, model, id, is_shipped: false, copies: Vec::new() });
            self.models.len() - 1
        });
        &mut self.models[place]
    }

    /// The model that plays in the place of this one.
    pub fn model(&self, asked: &Model) -> Model {
        let fingerprint = asked.fingerprint();
        let is_replaced =
            |it: &&Played| it.asked == fingerprint && it.model.fingerprint() != it.asked;
        self.models.iter().find(is_replaced).map_or(asked, |it| &it.model).clone()
    }

    /// The player, with the [`model`](Self::model) that plays in the place of its own.
    pub fn player(&self, asked: &PlayerSpec) -> PlayerSpec {
        asked.model().into_iter().fold(asked.clone(), |it, own| it.with_model(self.model(own)))
    }

    /// Takes the shipped models that the run in `folder` began with, if there is one. Opening a
    /// [`Job`](super::Job) does this too, so only a job that needs its players earlier calls it.
    pub fn pinned(mut self, folder: &Path, control: &Control) -> Result<Self, Error> {
        if let Some(stored) = StoredRun::read(folder)?.filter(|stored| stored.job == self.job) {
            self.pin(&stored.settings, Some(folder), control);
        }
        Ok(self)
    }

    /// A model that cannot be found is left as it is, for the comparison to refuse or excuse.
    pub(crate) fn pin(&mut self, stored: &Value, folder: Option<&Path>, control: &Control) {
        let mut is_changed = false;
        for place in 0..self.models.len() {
            let played = self.models[place].clone();
            let is_its = |value: &Value| value.as_str().is_some_and(|text| played.id.is(text));
            let mut places = Vec::new();
            self.visit(stored, &mut |key, old, new| {
                let old = old.and_then(Value::as_str).filter(|_| is_its(new));
                places.extend(old.map(|old| (key.to_owned(), old.to_owned())));
            });
            let (copies, Some((key, hash))) = (played.copies(), places.first()) else { continue };
            if copies.is_empty() || places.iter().any(|(_, hash)| played.id.is(hash)) {
                continue;
            }
            let copy = folder.map(|folder| folder.join(&copies[0])).filter(|copy| copy.exists());
            // Version 0.1 made no copies, so its weights stay built in.
            let released = played.model.linear().map(|it| Weights::builtin_0_1(&it.variant()));
            let copied = copy.iter().flat_map(|copy| Model::load(copy, None));
            let mut known = copied.chain(released.map(Model::from));
            let Some(model) = known.find(|model| ModelId::of(model).is(hash)) else {
                self.files.extend(copy.map(|copy| (key.clone(), copy)));
                continue;
            };
            let id = ModelId::of(&model);
            self.visit(stored, &mut |_, _, new| {
                if let Some(digits) = new.as_str().filter(|_| is_its(new)).map(str::len) {
                    *new = format!("{id:.digits$}").into();
                }
            });
            (self.models[place], is_changed) = (Played { model, id, ..played }, true);
        }
        if is_changed {
            control.note("This run goes on with the weights that were shipped when it began");
        }
    }

    /// The shipped models, each with the name of a file that is to keep it.
    pub(super) fn copies(&self) -> impl Iterator<Item = (String, &Model)> {
        self.models.iter().flat_map(|it| it.copies().into_iter().map(|name| (name, &it.model)))
    }
}

#[cfg(test)]
mod tests {
    use berolina_engine::Network;
    use berolina_rules::Variant;
    use serde_json::json;

    use super::*;
    use crate::job::Job;

    /// The model that plays in the folder, under a program that ships `shipped`.
    fn played(shipped: &Model, folder: &Path) -> Result<ContentHash, Error> {
        let identity = Identity::new("test", &json!({})).with_model("weights", shipped, None);
        let job = Job::open(folder, identity.keeping(shipped, "weights"), &Control::default())?;
        Ok(job.identity().model(shipped).fingerprint())
    }

    #[test]
    fn a_run_keeps_the_model_that_was_shipped_when_it_began() {
        let (variant, folder) = (Variant::berolina(), tempfile::tempdir().unwrap());
        let old = Model::default_for(&variant);
        let new = Model::from(Network::zero(&variant, None, 32).unwrap());
        let played = |shipped| played(shipped, folder.path()).map_err(|error| error.to_string());
        assert_eq!([played(&old), played(&new)], [(); 2].map(|()| Ok(old.fingerprint())));

        let linear = Weights::builtin(&variant).into();
        assert!(played(&linear).unwrap_err().contains("`weights` was"));

        std::fs::write(folder.path().join("weights.net"), "cut short").unwrap();
        assert!(played(&new).unwrap_err().contains("weights.net is not what the run used"));
        // While the model is still shipped, its copy is remade.
        assert_eq!([played(&old), played(&new)], [(); 2].map(|()| Ok(old.fingerprint())));
    }

    #[test]
    fn a_file_is_never_replaced_by_what_was_shipped() {
        let (variant, folder) = (Variant::berolina(), tempfile::tempdir().unwrap());
        let open = |model: Weights, file| {
            let identity = Identity::new("test", &json!({}));
            let identity = identity.with_model("weights", &model.into(), file);
            Job::open(folder.path(), identity, &Control::default()).map(drop)
        };
        open(Weights::builtin_0_1(&variant), None).unwrap();
        open(Weights::builtin(&variant), None).unwrap();
        let refusal = open(Weights::builtin(&variant), Some(Path::new("mine.toml")));
        assert!(refusal.unwrap_err().to_string().contains("mine.toml is not what the run used"));
    }
}
