//! From flags and a config to a study: its variants, its size and its players.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berolina_engine::{Model, Network};
use berolina_play::{Limit, PlayerConfig, PlayerSpec};
use berolina_protocol::Failure;
use berolina_rules::{Change, Color, Game, Pawn, Variant};
use berolina_study::Error;
use berolina_study::balance::{EngineSource, Plan, Study};
use serde::{Deserialize, Deserializer};

use super::Args;
use crate::config::Config;
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{BUILTIN, MATERIAL};
use crate::players::PlayerFactory;

const NETWORK: &str = "network";

/// What is studied, and with which weights.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Subjects {
    variants: Vec<String>,
    control: Option<bool>,
    #[serde(deserialize_with = "one_or_more")]
    weights: Vec<PathBuf>,
}

/// Other commands take one file under this key, so a study does too.
fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a file or a list of files")]
    enum Files {
        One(PathBuf),
        More(Vec<PathBuf>),
    }
    Ok(match Files::deserialize(deserializer)? {
        Files::One(file) => vec![file],
        Files::More(files) => files,
    })
}

impl Args {
    /// The factory must outlive the games, for its log.
    pub(super) fn study<'a>(
        &'a self,
        mut plan: Plan,
        subjects: &Subjects,
        [first, second, opener]: [Option<PlayerConfig>; 3],
        book: Option<&Path>,
        config: &Config<'_>,
        console: &'a Console,
    ) -> Result<(Study, PlayerFactory<'a>)> {
        let players: Vec<_> = first.iter().chain(&second).chain(&opener).cloned().collect();
        if first.iter().chain(&second).any(|player| player.limit().is_some()) {
            bail!(Usage::new("a study's player has no limit of its own; --nodes sets the budgets"));
        }
        let files = (&self.pawns, &self.foreign);
        let factory = self.engine.outside.factory(&players, files, self.out.given(), console)?;
        let mut variants = self.variants(subjects, &plan, config)?;
        let has_usual_variants = self.variants.is_empty() && subjects.variants.is_empty();
        if let Some(player) = opener.as_ref().filter(|it| has_usual_variants && !it.is_builtin()) {
            variants.retain(|it| it.is_symmetric() || offers(player, it, &factory, console));
        }
        if let Some(player) = &first {
            let has_weights = !self.weights.is_empty() || !subjects.weights.is_empty();
            if player.is_builtin() && (self.train || has_weights) {
                console.no_effect("--weights or --train", "when --engine names the weights");
            } else if has_usual_variants {
                variants.retain(|it| it.is_symmetric() || offers(player, it, &factory, console));
            }
        }
        let mut given = self.choose_weights(&mut plan, subjects, &variants, config, console)?;
        self.resize(&mut plan);
        if second.is_some() {
            plan.replicate();
        }

        let make =
            |player, variant: &Variant| factory.make(player, &players, variant, Limit::default());
        let mut chosen = Vec::new();
        if let Some(player) = &first {
            for variant in &variants {
                chosen.push((variant, make(player, variant)?));
            }
            // As the plan's own choice, the shipped networks stay with a run when they are replaced.
            if chosen.iter().all(|(variant, spec)| is_shipped_network(player, spec, variant)) {
                (plan.engines, chosen, given) = (EngineSource::Network, Vec::new(), Vec::new());
            }
        }

        let study = Study::new(&variants, &plan, self.seed.get(console));
        let mut study = study.map_err(|error| blame(error, config))?;
        study.threads = self.threads.get()?;
        study.tables = self.tables.open(&variants)?;
        given.into_iter().for_each(|model| study.add_weights(model));
        book.map_or(Ok(()), |book| study.read_book(book, console.control())).map_err(as_usage)?;

        for (variant, player) in chosen {
            study.set_player(variant, player, console.control())?;
        }
        if let Some(player) = &opener {
            for variant in &variants {
                let opener = make(player, variant)?;
                study.set_opener(variant, opener, console.control()).map_err(as_usage)?;
            }
        }
        if let Some(player) = &second {
            let variants = study.replicated_variants();
            if variants.is_empty() {
                console.no_effect(
                    "the second engine",
                    "since `replication` has no games of these variants",
                );
            }
            for variant in &variants {
                study.set_second_engine(variant, make(player, variant)?, console.control())?;
            }
        }
        Ok((study, factory))
    }

    /// Sets the plan's source of weights, and returns the models that take its place.
    fn choose_weights(
        &self,
        plan: &mut Plan,
        subjects: &Subjects,
        variants: &[Variant],
        config: &Config<'_>,
        console: &Console,
    ) -> Result<Vec<Model>> {
        let mut given = Vec::new();
        let configured = subjects.weights.iter().map(|source| config.weights(source));
        let configured = configured.collect::<Result<Vec<_>>>()?;
        for source in if self.weights.is_empty() { &configured } else { &self.weights } {
            match source.to_str() {
                Some(BUILTIN) => plan.engines = EngineSource::Builtin,
                Some(NETWORK) if Model::is_keyword(source) => {
                    plan.engines = EngineSource::Network;
                    // Only --foreign-weights lets these load; otherwise the study adapts one.
                    let lacking = variants.iter().filter(|it| Network::shipped(it).is_none());
                    let borrowed =
                        lacking.flat_map(|it| self.foreign.load(source, Some(it), console));
                    given.extend(borrowed.map(|loaded| loaded.weights));
                }
                Some(MATERIAL) => plan.engines = EngineSource::Material,
                _ => given.extend(self.models(source, variants, console)?),
            }
        }
        plan.engines = if self.train { EngineSource::Train } else { plan.engines };
        Ok(given)
    }

    fn resize(&self, plan: &mut Plan) {
        if !self.nodes.is_empty() {
            plan.set_nodes(&self.nodes);
        }
        plan.primary_nodes = self.settings.primary_nodes.or(plan.primary_nodes);
        self.games.inspect(|&games| plan.set_games(games));
    }

    /// A built-in model serves every variant, and a file those that it fits. One that fits none is
    /// taken as meant for the first after the control.
    fn models(&self, source: &Path, variants: &[Variant], console: &Console) -> Result<Vec<Model>> {
        let load = |variant| Ok(self.foreign.load(source, variant, console)?.weights);
        if Model::is_keyword(source) {
            return variants.iter().map(|variant| load(Some(variant))).collect();
        }
        let own = load(None)?;
        let meant = variants.iter().find(|variant| own.fits(variant));
        let meant = meant.or_else(|| variants.iter().find(|&variant| *variant != Variant::chess()));
        Ok(vec![load(meant.or(variants.first()))?])
    }

    /// The control or the baseline comes first, so that a variant added later extends the list.
    fn variants(
        &self,
        subjects: &Subjects,
        plan: &Plan,
        config: &Config<'_>,
    ) -> Result<Vec<Variant>> {
        let pawns: &[Pawn] = &self.pawns.pawns()?;
        let with_control = !self.no_control && subjects.control.unwrap_or(true);
        let baseline = plan.baseline.as_ref().map(|name| Variant::parse(name, pawns));
        let baseline = baseline.transpose().map_err(Usage::new)?;
        let mut variants = Vec::from_iter(baseline.clone().or(with_control.then(Variant::chess)));
        let configured = subjects.variants.iter().map(|name| Variant::parse(name, pawns));
        let configured: Vec<_> =
            configured.collect::<Result<_, _>>().map_err(|e| config.error_at("variants", e))?;
        // A --pawn given alone is the subject, even with a preset that lists only built-in
        // variants.
        let overridden =
            self.pawns.flagged() > 0 && configured.iter().all(|it| Variant::builtin().contains(it));
        if !self.variants.is_empty() {
            for name in &self.variants {
                variants.push(Variant::parse(name, pawns).map_err(Usage::new)?);
            }
        } else if !configured.is_empty() && !overridden {
            variants.extend(configured);
        } else if let Some(baseline) = baseline {
            let changed = Change::ALL.into_iter().filter_map(|it| baseline.with([it]).ok());
            variants.extend(changed.filter(|_| plan.starts.is_empty()));
        } else {
            let [berolina, orthodox] =
                [Variant::berolina(), Variant::chess()].map(|it| it.pawn(Color::White).clone());
            for pawn in if pawns.is_empty() { std::slice::from_ref(&berolina) } else { pawns } {
                let mixed = Variant::new(pawn.clone(), orthodox.clone());
                variants.extend([
                    Variant::parse(pawn.name(), pawns)?,
                    mixed.clone(),
                    mixed.swapped(),
                ]);
            }
        }
        Ok(variants)
    }
}

/// Whether a player is the keyword `network`, with no setting.
fn is_shipped_network(player: &PlayerConfig, spec: &PlayerSpec, variant: &Variant) -> bool {
    let is_keyword =
        player.weights.as_deref().is_some_and(|it| it == NETWORK && Model::is_keyword(it));
    is_keyword && spec.is_plain() && spec.model() == Some(&Model::default_for(variant))
}

/// Few engines can set unlike armies against each other, so the default study goes on without them.
fn offers(
    player: &PlayerConfig,
    variant: &Variant,
    factory: &PlayerFactory<'_>,
    console: &Console,
) -> bool {
    let Ok(player) = factory.make(player, &[], variant, Limit::nodes(1)) else { return true };
    match player.try_out(variant, &Game::new(variant.start()), console.control()) {
        Err(berolina_play::Error::Engine { player, cause, .. })
            if matches!(*cause, Failure::Unsupported(_)) =>
        {
            console.warn(format_args!("{variant} is left out: {player} {cause}"));
            false
        }
        // Any other fault comes again when the study tries the player.
        _ => true,
    }
}

/// Only the config names variants under these keys, so a wrong name there has a line.
fn blame(error: Error, config: &Config<'_>) -> anyhow::Error {
    match &error {
        Error::Setting(it) if matches!(it.key(), "variant_budgets" | "replication.variants") => {
            config.error_at(it.key(), &error)
        }
        _ => as_usage(error),
    }
}

fn as_usage(error: Error) -> anyhow::Error {
    match error {
        Error::Setting(_) => Usage::new(error).into(),
        other => other.into(),
    }
}
