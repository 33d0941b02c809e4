//! What a study will play, fixed and stored before its first game.

use std::collections::BTreeMap;

use berolina_job::{InvalidSetting, Settings, named_seed};
use berolina_rules::{Position, Variant};
use serde::{Deserialize, Serialize};

use crate::{Budget, Error, Experiment, OpeningRule, Plan, distinct};

const MAX_GAMES: u64 = 10_000_000;
const MAX_NODES: u64 = 1_000_000_000;
const MAX_OPENING_PLIES: u64 = 40;
const MAX_OPENING_DEPTH: u64 = 12;

/// A [`Plan`] that has been checked, with its defaults resolved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    pub(crate) seed: u64,
    pub(crate) variants: Vec<Variant>,
    pub(crate) margin: f64,
    pub(crate) primary_nodes: u64,
    /// The games at each number of nodes.
    pub(crate) budgets: BTreeMap<u64, u64>,
    pub(crate) fen: Option<String>,
    /// The number of openings in the book, if there is one.
    pub(crate) book_lines: Option<u64>,
    pub(crate) openings: OpeningRule,
    pub(crate) odds: Budget,
    pub(crate) doubling: Budget,
    pub(crate) first_moves: Budget,
}

/// The question that a batch of games answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Balance,
    Odds,
    Doubling,
    FirstMoves,
}

/// The games of one variant for one purpose at one budget, which share a file and a seed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch<'a> {
    pub(crate) variant: &'a Variant,
    pub(crate) purpose: Purpose,
    pub(crate) nodes: u64,
    pub(crate) games: u64,
}

impl Plan {
    /// Finds the first setting that cannot be used with any variant.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        match Design::new(&[], self, 0) {
            Err(Error::Setting { key, problem }) => Err(InvalidSetting::new(key, problem)),
            _ => Ok(()),
        }
    }
}

impl Design {
    /// Checks the plan. The caller sets `book_lines`.
    pub(crate) fn new(variants: &[Variant], plan: &Plan, seed: u64) -> Result<Self, Error> {
        check_margin(plan.margin)?;
        let Some(primary) = plan.primary() else {
            return Err(match plan.primary_nodes {
                Some(nodes) => Error::setting(
                    "primary_nodes",
                    format!("is {nodes}, but no budget has these nodes"),
                ),
                None => Error::setting("budgets", "must hold at least one budget"),
            });
        };
        let resolve = |experiment: Experiment, divisor: u64| {
            Budget::new(
                experiment.nodes.unwrap_or((primary.nodes / divisor).max(1)),
                experiment.games,
            )
        };
        let design = Self {
            seed,
            variants: distinct(variants.iter().cloned()),
            margin: plan.margin,
            primary_nodes: primary.nodes,
            budgets: plan.budgets.iter().map(|budget| (budget.nodes, budget.games)).collect(),
            fen: plan.fen.clone(),
            book_lines: None,
            openings: plan.openings,
            odds: resolve(plan.odds, 1),
            doubling: resolve(plan.doubling, 2),
            first_moves: resolve(plan.first_moves, 4),
        };
        design.check(plan)?;
        Ok(design)
    }

    fn check(&self, plan: &Plan) -> Result<(), Error> {
        let experiments =
            [("odds", self.odds), ("doubling", self.doubling), ("first_moves", self.first_moves)];
        for (name, budget) in
            plan.budgets.iter().map(|&budget| ("budgets", budget)).chain(experiments)
        {
            InvalidSetting::unless_within(&format!("{name}.nodes"), budget.nodes, 1..=MAX_NODES)?;
            InvalidSetting::unless_within(&format!("{name}.games"), budget.games, 0..=MAX_GAMES)?;
        }
        InvalidSetting::unless_within(
            "openings.plies",
            self.openings.plies.into(),
            0..=MAX_OPENING_PLIES,
        )?;
        InvalidSetting::unless_within(
            "openings.depth",
            self.openings.depth.into(),
            1..=MAX_OPENING_DEPTH,
        )?;
        if self.budgets.len() < plan.budgets.len() {
            return Err(Error::setting("budgets", "has two with the same nodes"));
        }
        if self.doubling.games % 2 == 1 {
            return Err(Error::setting(
                "doubling.games",
                "must be even, since they are played in pairs",
            ));
        }
        plan.training
            .check()
            .map_err(|error| Error::setting("training", format!("is wrong: {error}")))?;
        self.variants.iter().try_for_each(|variant| self.start(variant).map(drop))
    }

    /// The design as settings to compare on a resume. A study may gain games, budgets and variants.
    pub(crate) fn settings(&self) -> Settings {
        let budgets = self.budgets.keys().map(|nodes| format!("budgets.{nodes}"));
        let others = ["variants", "budgets", "odds.games", "doubling.games", "first_moves.games"];
        budgets
            .chain(others.map(str::to_owned))
            .fold(Settings::of(self), |settings, key| settings.extendable(&key))
    }

    /// Where games start unless there is a book.
    pub(crate) fn start(&self, variant: &Variant) -> Result<Position, Error> {
        let fen = self.fen.as_deref().unwrap_or(Position::START_FEN);
        let start = Position::from_fen(variant, fen).map_err(|cause| {
            Error::setting("fen", format!("is no position of {variant}: {cause}"))
        })?;
        match start.outcome() {
            Some(outcome) => {
                Err(Error::setting("fen", format!("is a finished game in {variant}: {outcome}")))
            }
            None => Ok(start),
        }
    }

    /// Everything to play, in order: the primary budget first, so that a part of a study already
    /// answers its main question.
    pub(crate) fn batches(&self) -> Vec<Batch<'_>> {
        let mut budgets: Vec<_> =
            self.budgets.iter().map(|(&nodes, &games)| Budget::new(nodes, games)).collect();
        budgets.sort_by_key(|budget| budget.nodes != self.primary_nodes);
        let experiments = [
            (Purpose::Odds, self.odds),
            (Purpose::Doubling, self.doubling),
            (Purpose::FirstMoves, self.first_moves),
        ];
        let mut batches = Vec::new();
        for (purpose, budget) in
            budgets.into_iter().map(|budget| (Purpose::Balance, budget)).chain(experiments)
        {
            for variant in &self.variants {
                let games = self.games(variant, purpose, budget.games);
                if games > 0 || purpose == Purpose::Balance {
                    batches.push(Batch { variant, purpose, nodes: budget.nodes, games });
                }
            }
        }
        batches
    }

    /// The settings that do not reach every experiment, in sentences.
    pub(crate) fn exceptions(&self) -> Vec<String> {
        let start =
            self.fen.as_ref().map(|_| "the position").or(self.book_lines.map(|_| "the book"));
        let has_odds = self.odds.games > 0 && self.variants.iter().any(Variant::is_symmetric);
        let odds = start.filter(|_| has_odds).map(|start| {
            format!(
                "The games at odds take men off the usual start, so {start} given has no effect on \
                 them."
            )
        });
        let first_moves = (self.book_lines.is_some() && self.first_moves.games > 0).then(|| {
            "The games of `first_moves` are not played, since a book has no one start.".to_owned()
        });
        odds.into_iter().chain(first_moves).collect()
    }

    pub(crate) fn primary_games(&self) -> u64 {
        self.budgets.get(&self.primary_nodes).map_or(0, |&games| games.min(self.most_openings()))
    }

    /// With no moves drawn, identical players would only repeat their games once the starts run
    /// out.
    pub(crate) fn most_openings(&self) -> u64 {
        if self.openings.plies == 0 { self.book_lines.unwrap_or(1) } else { MAX_GAMES }
    }

    fn games(&self, variant: &Variant, purpose: Purpose, asked: u64) -> u64 {
        match purpose {
            Purpose::Balance => asked.min(self.most_openings()),
            Purpose::Doubling => asked.min(2 * self.most_openings()),
            Purpose::Odds if variant.is_symmetric() => asked,
            Purpose::FirstMoves if self.book_lines.is_none() => {
                let moves = self.start(variant).map_or(0, |start| start.count_moves() as u64);
                moves * if self.openings.plies > 1 { asked } else { asked.min(1) }
            }
            Purpose::Odds | Purpose::FirstMoves => 0,
        }
    }
}

impl Batch<'_> {
    /// The stem of its file. No variant's name has a dot, so no two batches share one.
    pub(crate) fn name(&self) -> String {
        let purpose = match self.purpose {
            Purpose::Balance => "",
            Purpose::Odds => "odds-",
            Purpose::Doubling => "doubling-",
            Purpose::FirstMoves => "first-moves-",
        };
        format!("{}.{purpose}{}", self.variant, self.nodes)
    }

    /// The batch in words, for a progress bar.
    pub(crate) fn label(&self) -> String {
        let purpose = match self.purpose {
            Purpose::Balance => "",
            Purpose::Odds => " at odds",
            Purpose::Doubling => " doubling",
            Purpose::FirstMoves => " first moves",
        };
        format!("{}{purpose}, {} nodes", self.variant, self.nodes)
    }

    /// Each batch draws its own openings, which makes the samples independent.
    pub(crate) fn seed(&self, study_seed: u64) -> u64 {
        named_seed(study_seed, &self.name())
    }
}

pub(crate) fn check_margin(margin: f64) -> Result<(), Error> {
    if margin > 0.0 && margin < 0.5 {
        return Ok(());
    }
    Err(Error::setting(
        "margin",
        format!("must be above 0 and below 0.5, not {margin}; 0.05 means 45% to 55%"),
    ))
}
