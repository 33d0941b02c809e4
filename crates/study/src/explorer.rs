//! What the searches for a handicap and for openings share: one player, who plays itself from lines
//! that the search chooses by the results so far.

use std::path::Path;

use berolina_engine::Model;
use berolina_io::{ContentHash, Control};
use berolina_play::job::{Identity, Job, shipped_name};
use berolina_play::{OpeningRule, PlayerSpec, ResignRule};
use berolina_report::Report;
use berolina_report::prose::counted;
use berolina_rules::Variant;
use serde::Serialize;

use crate::Error;

/// The stem of the model's copy in a run's folder.
const MODEL_FILE: &str = "weights";

/// A search's player, and the conditions of its games.
#[derive(Clone, Debug)]
pub(crate) struct Explorer {
    pub(crate) variant: Variant,
    pub(crate) player: PlayerSpec,
    /// What draws the openings: the player's own, or for an outside engine the strongest shipped.
    pub(crate) model: Model,
    shipped: Option<&'static str>,
    pub(crate) resign: Option<ResignRule>,
    /// The moves drawn after each line, which make its games differ.
    pub(crate) rule: OpeningRule,
    pub(crate) seed: u64,
}

impl Explorer {
    pub(crate) fn new(
        variant: &Variant,
        player: PlayerSpec,
        (rule, resign): (OpeningRule, Option<ResignRule>),
        seed: u64,
    ) -> Self {
        let model = player.model().cloned().unwrap_or_else(|| Model::default_for(variant));
        let shipped = shipped_name(&model, player.weights_file());
        Self { variant: variant.clone(), player, model, shipped, resign, rule, seed }
    }

    /// The identity of a run of `job` by this plan, whose numbers of games may grow.
    pub(crate) fn identity(&self, job: &str, plan: &impl Serialize) -> Result<Identity, Error> {
        let Self { variant, player, model, .. } = self;
        let mut identity = Identity::new(job, plan)
            .extendable(["games", "fresh_games"])
            .playing(variant, self.seed)
            .with_player("engine", player)?
            .with_model("weights", model, player.weights_file());
        if player.model().is_some() {
            identity = identity.with("engine.contents", [(); 0]);
        }
        Ok(match self.shipped {
            Some(_) => identity.keeping(model, MODEL_FILE),
            None => identity,
        })
    }

    /// A hash of the identity that does not change with the shipped model, so that a folder which
    /// is named after it is found again.
    pub(crate) fn fingerprint(&self, identity: Identity) -> ContentHash {
        self.shipped.iter().fold(identity, |it, name| it.with("weights", name)).fingerprint()
    }

    /// Starts or resumes the run in `folder`, and gives the explorer as that run has it.
    pub(crate) fn open(
        &self,
        folder: &Path,
        identity: Identity,
        control: &Control,
    ) -> Result<(Job, Self), Error> {
        let identity = identity.with("shipped", self.shipped).descriptive("shipped");
        let job = Job::open(folder, identity, control)?;
        let (player, model) =
            (job.identity().player(&self.player), job.identity().model(&self.model));
        Ok((job, Self { player, model, ..self.clone() }))
    }

    /// How the games are played, in sentences for a report. `engine` is an outside engine's name.
    pub(crate) fn in_words(&self, engine: Option<&str>) -> String {
        let evaluation = match (self.shipped.is_some(), self.model.network().is_some()) {
            (true, true) => "the shipped network",
            (true, false) => "the shipped weights",
            (false, true) => "a given network",
            (false, false) => "given weights",
        };
        let builtin = format!("built-in engine with {evaluation}");
        let (player, drawer) = match engine {
            Some(name) => (name.to_owned(), format!("the {builtin}")),
            None => (format!("The {builtin}"), "it".to_owned()),
        };
        let (limit, OpeningRule { plies, margin, depth, .. }) = (self.player.limit(), self.rule);
        let resignation = self.resign.map_or(String::new(), |ResignRule { score, moves, .. }| {
            format!(" A game was won once both sides had seen a lead of {score} centipawns for {moves} moves.")
        });
        format!(
            "{player} played both sides, with a limit of {limit}. So that the games differ, {plies} \
             plies of each opening were drawn by lot from the moves that {drawer} scored within \
             {margin} centipawns of the best, at depth {depth}.{resignation}"
        )
    }
}

/// A report that opens with its answer, after a warning of any forfeits.
pub(crate) fn begin_report(title: String, forfeits: u64, answer: &str) -> Report {
    let mut report = Report::new(title);
    if forfeits > 0 {
        let games = counted(forfeits, "game");
        report.page.warning(format!("The engine forfeited {games}, which enter no figure."));
    }
    report.page.answer(answer);
    report
}
