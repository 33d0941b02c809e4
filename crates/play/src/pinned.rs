//! A run's one player, which keeps the shipped model that the run began with.

use std::path::Path;

use berolina_engine::{Model, Weights, search_signature};
use berolina_io::Control;
use berolina_io::{RunFolder, Settings};
use berolina_rules::Variant;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Error, ModelId, PlayerSpec};

/// A player, and the model that draws its openings: its own, or for an outside engine the
/// [strongest shipped one](Model::default_for).
///
/// A newer program may ship another model. A run that began with the shipped one therefore keeps a
/// copy in its folder, and goes on with that.
#[derive(Clone, Debug)]
pub struct PinnedPlayer {
    pub(crate) spec: PlayerSpec,
    model: Model,
    shipped: Option<Shipped>,
}

/// The shipped models that a newer program may replace.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shipped {
    Strongest,
    Builtin,
}

/// What a run's settings say of its model.
#[derive(Deserialize)]
struct Stored {
    weights: String,
    shipped: Shipped,
}

impl PinnedPlayer {
    /// The player of a run of `variant`.
    pub fn new(spec: PlayerSpec, variant: &Variant) -> Self {
        let strongest = Model::default_for(variant);
        let model = spec.model().unwrap_or(&strongest).clone();
        let is_from_a_file = spec.model().is_some() && !spec.files.is_empty();
        let all =
            [(Shipped::Strongest, strongest), (Shipped::Builtin, Weights::builtin(variant).into())];
        let same = all.into_iter().find(|(_, it)| it.fingerprint() == model.fingerprint());
        Self { spec, model, shipped: same.filter(|_| !is_from_a_file).map(|(shipped, _)| shipped) }
    }

    /// The player.
    pub fn spec(&self) -> &PlayerSpec {
        &self.spec
    }

    /// The model that draws the openings.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model in words, such as "the shipped network".
    pub fn evaluation(&self) -> &'static str {
        match (self.shipped.is_some(), self.model.network().is_some()) {
            (true, true) => "the shipped network",
            (true, false) => "the shipped weights",
            (false, true) => "a given network",
            (false, false) => "given weights",
        }
    }

    /// Adds the player to a run's settings. They do not change with the shipped model, so a folder
    /// that is named after them is found again.
    pub fn describe_in(&self, settings: Settings) -> Result<Settings, Error> {
        let mut identity = self.spec.identity()?;
        if self.spec.model().is_some() {
            identity.value["contents"] = json!([]);
        }
        let settings = identity.declare_in(settings, "engine").with("engine", &identity.value);
        let settings = settings.with_search(search_signature());
        Ok(match self.shipped {
            Some(shipped) => settings.with("weights", shipped),
            None => self.store_model_in(settings),
        })
    }

    fn store_model_in(&self, settings: Settings) -> Settings {
        let file = self.spec.files.first().filter(|_| self.spec.model().is_some());
        ModelId::of(&self.model).store_in(settings, "weights", 64, file.map(|file| &**file))
    }

    /// Starts or resumes a run whose settings, apart from the player, are `settings`.
    pub fn open_folder(
        &mut self,
        path: &Path,
        job: &str,
        settings: Settings,
        control: &Control,
    ) -> Result<RunFolder, Error> {
        let stored = RunFolder::stored_settings::<Stored>(path).ok();
        let is_ours = RunFolder::stored_job(path).is_ok_and(|found| found.as_deref() == Some(job));
        if let Some(Stored { weights, shipped }) = &stored
            && is_ours
            && self.shipped == Some(*shipped)
            && !ModelId::of(&self.model).is(weights)
        {
            self.model = kept_model(path, weights)?;
            self.spec = self.spec.clone().with_model(self.model.clone());
            control.note("This run goes on with the weights that were shipped when it began");
        }
        let settings = self.store_model_in(self.describe_in(settings)?);
        let settings = settings.with("shipped", self.shipped).descriptive("shipped");
        let folder = RunFolder::open(path, job, &settings)?;
        if self.shipped.is_some() && folder.check_search().is_ok() {
            folder.write(copy_name(self.model.file_extension()), self.model.to_bytes())?;
        }
        Ok(folder)
    }
}

fn copy_name(extension: &str) -> String {
    format!("weights.{extension}")
}

fn kept_model(folder: &Path, hash: &str) -> Result<Model, berolina_io::Error> {
    let [network, linear] = ["net", "toml"].map(|extension| folder.join(copy_name(extension)));
    let mut copies = [&network, &linear].into_iter().flat_map(|path| Model::load(path, None));
    let model = copies.find(|model| ModelId::of(model).is(hash));
    let path = if linear.exists() { &linear } else { &network }.clone();
    let cause = "it should hold the weights that the run began with, which are no longer shipped";
    model.ok_or(berolina_io::Error::Damaged { path, cause: cause.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limit;

    /// The default player of a program that ships `model`.
    fn default_player(model: impl Into<Model>) -> PinnedPlayer {
        let model = model.into();
        let spec = PlayerSpec::builtin("", &model, Limit::nodes(9));
        PinnedPlayer { spec, model, shipped: Some(Shipped::Strongest) }
    }

    fn open(mut player: PinnedPlayer, folder: &Path) -> Result<Model, Error> {
        player.open_folder(folder, "test", Settings::new(), &Control::default())?;
        assert_eq!(player.spec.model(), Some(&player.model));
        Ok(player.model)
    }

    #[test]
    fn a_run_keeps_the_model_that_was_shipped_when_it_began() {
        let variant = Variant::berolina();
        let (old, new) = (Model::default_for(&variant), Weights::material(&variant));
        let name =
            |player: PinnedPlayer| player.describe_in(Settings::new()).unwrap().fingerprint();
        assert_eq!(name(default_player(&old)), name(default_player(&new)));

        let folder = tempfile::tempdir().unwrap();
        let first = PinnedPlayer::new(PlayerSpec::builtin("", &old, Limit::nodes(9)), &variant);
        open(first, folder.path()).unwrap();
        let kept = open(default_player(&new), folder.path()).unwrap();
        assert_eq!(kept.fingerprint(), old.fingerprint());

        let chosen = PinnedPlayer::new(PlayerSpec::builtin("", &new, Limit::nodes(9)), &variant);
        assert!(open(chosen, folder.path()).unwrap_err().to_string().contains("`weights` was"));

        std::fs::write(folder.path().join("weights.net"), "cut short").unwrap();
        let error = open(default_player(&new), folder.path()).unwrap_err().to_string();
        assert!(error.contains("weights.net is damaged"), "{error}");
        // While the model is still shipped, its copy is remade.
        open(default_player(&old), folder.path()).unwrap();
        open(default_player(&new), folder.path()).unwrap();
    }
}
