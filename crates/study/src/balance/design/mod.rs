//! What a study will play, fixed and stored before its first game.

mod baseline;
mod batch;
mod check;

use std::collections::BTreeMap;

use berolina_play::OpeningRule;
use berolina_report::prose::counted;
use berolina_rules::{Color, Position, Variant};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::balance::measure::{USUAL_START, needs_extra_moves, start_in_words};
use crate::balance::{Budget, Experiment, Opening, Plan, distinct};
pub(crate) use batch::{Batch, Purpose};
use check::MAX_GAMES;
pub(crate) use check::check_margin;

/// The games at each number of nodes.
pub(crate) type Budgets = BTreeMap<u64, u64>;

/// A [`Plan`] that has been checked, with its defaults resolved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    pub(crate) seed: u64,
    pub(crate) variants: Vec<Variant>,
    pub(crate) margin: f64,
    pub(crate) primary_nodes: u64,
    /// What every variant plays.
    budgets: Budgets,
    /// What some of them play beyond that, by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    variant_budgets: BTreeMap<String, Budgets>,
    pub(crate) fen: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    baseline: Option<String>,
    /// The baseline's other starts, as FENs by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    starts: BTreeMap<String, String>,
    /// The number of openings in the book, if there is one.
    pub(crate) book_lines: Option<u64>,
    pub(crate) openings: OpeningRule,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    opening_rules: Vec<Opening>,
    /// Whether the plan left the `opening_rules` to the study.
    #[serde(skip)]
    has_usual_rules: bool,
    pub(crate) odds: Budget,
    pub(crate) doubling: Budget,
    pub(crate) first_moves: Budget,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extra_moves: Option<Budget>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replication: Option<Replicas>,
    /// Warnings of the plan's variants that the study lacks.
    #[serde(skip)]
    pub(crate) absent: Vec<String>,
}

/// The games of the second engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Replicas {
    nodes: u64,
    games: u64,
    variants: Vec<String>,
}

impl Design {
    /// Checks the plan.
    pub(crate) fn new(variants: &[Variant], plan: &Plan, seed: u64) -> Result<Self, Error> {
        check_margin(plan.margin)?;
        let Some(primary) = plan.primary() else {
            return Err(match plan.primary_nodes {
                Some(nodes) => Error::setting(
                    "primary_nodes",
                    format!("is {nodes}, but `budgets` has none with these nodes"),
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
        let has_usual_rules =
            plan.opening_rules.is_none() && plan.openings == OpeningRule::default();
        let usual_rules = has_usual_rules.then(Opening::usual);
        let mut design = Self {
            seed,
            variants: distinct(variants.iter().cloned()),
            margin: plan.margin,
            primary_nodes: primary.nodes,
            budgets: by_nodes(&plan.budgets),
            variant_budgets: BTreeMap::new(),
            fen: plan.fen.clone(),
            baseline: None,
            starts: plan.starts.clone(),
            book_lines: None,
            openings: plan.openings,
            opening_rules: plan.opening_rules.clone().or(usual_rules).unwrap_or_default(),
            has_usual_rules,
            odds: resolve(plan.odds, 1),
            doubling: resolve(plan.doubling, 2),
            first_moves: resolve(plan.first_moves, 4),
            extra_moves: Some(resolve(plan.extra_moves, 1)).filter(|it| it.games > 0),
            replication: None,
            absent: Vec::new(),
        };
        for (name, budgets) in &plan.variant_budgets {
            let Some(name) = design.find("variant_budgets", name)? else { continue };
            if design.variant_budgets.insert(name.clone(), by_nodes(budgets)).is_some() {
                return Err(Error::setting("variant_budgets", format!("names {name} twice")));
            }
        }
        if plan.replication.games > 0 {
            let (games, nodes) =
                (plan.replication.games, plan.replication.nodes.unwrap_or(primary.nodes));
            let variants = design.find_replicated(&plan.replication.variants)?;
            design.replication = Some(Replicas { nodes, games, variants });
        }
        baseline::check_starts(&plan.starts, plan.baseline.is_some())?;
        design.check(plan)?;
        plan.baseline.as_ref().map_or(Ok(()), |name| design.set_baseline(name))?;
        Ok(design)
    }

    /// Starts the games from a book, which is the user's choice of openings.
    pub(crate) fn use_book(&mut self, lines: Option<u64>) {
        self.book_lines = lines;
        if std::mem::take(&mut self.has_usual_rules) {
            self.opening_rules.clear();
        }
    }

    /// This design as it goes on with an `earlier` one, whose usual rules may have been others.
    pub(crate) fn continuing(&self, earlier: Option<&Self>) -> Self {
        let rules = &earlier.filter(|_| self.has_usual_rules).unwrap_or(self).opening_rules;
        Self { opening_rules: rules.clone(), ..self.clone() }
    }

    /// The rules that take turns to open the games for a purpose.
    pub(crate) fn rules_for(&self, purpose: Purpose) -> Vec<Opening> {
        match purpose.is_ordinary() && !self.opening_rules.is_empty() {
            true => self.opening_rules.clone(),
            false => vec![self.openings.into()],
        }
    }

    /// The study's own name for a variant that a setting names, if it has that variant.
    fn find(&mut self, key: &str, name: &str) -> Result<Option<String>, Error> {
        if self.variants.is_empty() {
            // The plan is being checked alone, and the name may be that of a user's pawn.
            return Ok(None);
        }
        let pawns =
            self.variants.iter().flat_map(|it| Color::ALL.map(|color| it.pawn(color).clone()));
        let own = distinct(pawns.filter(|pawn| !pawn.is_builtin()));
        let variant = Variant::parse(name, &own)
            .map_err(|cause| Error::setting(key, format!("is wrong: {cause}")))?;
        if !self.variants.contains(&variant) {
            self.absent.push(format!("`{key}` has no effect for {variant}, which is not studied"));
            return Ok(None);
        }
        Ok(Some(variant.to_string()))
    }

    /// Few engines can set unlike armies against each other, so those must be asked for.
    fn find_replicated(&mut self, names: &[String]) -> Result<Vec<String>, Error> {
        if names.is_empty() {
            let alike = self.variants.iter().filter(|variant| variant.is_symmetric());
            return Ok(alike.map(Variant::to_string).collect());
        }
        let found =
            names.iter().filter_map(|name| self.find("replication.variants", name).transpose());
        found.collect::<Result<Vec<_>, _>>().map(distinct)
    }

    /// The settings that may grow on a resume: a study may gain games, budgets, variants and
    /// experiments.
    pub(crate) fn extendable_keys(&self) -> Vec<String> {
        let tables =
            self.variant_budgets.iter().map(|(name, it)| (format!("variant_budgets.{name}"), it));
        let budgets =
            tables.chain([("budgets".to_owned(), &self.budgets)]).flat_map(|(key, budgets)| {
                budgets
                    .keys()
                    .map(|nodes| format!("{key}.{nodes}"))
                    .chain([key.clone()])
                    .collect::<Vec<_>>()
            });
        let games = ["odds", "doubling", "first_moves", "extra_moves", "replication"];
        let others = [
            "variants",
            "starts",
            "variant_budgets",
            "extra_moves",
            "replication",
            "replication.variants",
        ];
        budgets
            .chain(games.map(|experiment| format!("{experiment}.games")))
            .chain(others.map(str::to_owned))
            .collect()
    }

    /// Where games start unless there is a book.
    pub(crate) fn start(&self, variant: &Variant) -> Result<Position, Error> {
        playable(variant, self.fen.as_deref().unwrap_or(Position::START_FEN), "fen")
    }

    /// Whether each game has a start of its own, by the variant's rules.
    pub(crate) fn draws_starts(&self, variant: &Variant) -> bool {
        self.fen.is_none() && variant.start_count() > 1
    }

    /// Where a variant's ordinary games start, as a [`Sample`](super::measure::Sample) says it.
    pub(crate) fn start_in_words(&self, variant: &Variant) -> Result<String, Error> {
        Ok(match self.book_lines {
            Some(lines) => format!("a book of {}", counted(lines, "opening")),
            None if self.draws_starts(variant) => USUAL_START.to_owned(),
            None => start_in_words(variant, &self.start(variant)?),
        })
    }

    /// The ordinary games that the plan asks of one variant.
    pub(crate) fn budgets_of(&self, variant: &Variant) -> Budgets {
        let own = self.variant_budgets.get(&variant.to_string());
        self.budgets.clone().into_iter().chain(own.cloned().unwrap_or_default()).collect()
    }

    /// Everything to play, in order: the primary budget first, so that a part of a study already
    /// answers its main question.
    pub(crate) fn batches(&self) -> Vec<Batch<'_>> {
        let mut batches = Vec::new();
        for variant in &self.variants {
            for (nodes, asked) in self.budgets_of(variant) {
                let games = asked.min(self.most_openings(Purpose::Balance));
                batches.push(Batch {
                    variant,
                    start: None,
                    purpose: Purpose::Balance,
                    nodes,
                    games,
                });
            }
        }
        batches.extend(self.start_batches());
        batches.sort_by_key(|batch| (batch.nodes != self.primary_nodes, batch.nodes));
        let experiments = [
            (Purpose::Odds, Some(self.odds)),
            (Purpose::Doubling, Some(self.doubling)),
            (Purpose::FirstMoves, Some(self.first_moves)),
            (Purpose::ExtraMoves, self.extra_moves),
            (
                Purpose::Replication,
                self.replication.as_ref().map(|it| Budget::new(it.nodes, it.games)),
            ),
        ];
        for (purpose, budget) in experiments {
            let Some(Budget { nodes, games: asked }) = budget else { continue };
            let batch = |variant| Batch {
                variant,
                start: None,
                purpose,
                nodes,
                games: self.games(variant, purpose, asked),
            };
            batches.extend(self.variants.iter().map(batch).filter(|batch| batch.games > 0));
        }
        batches
    }

    /// The variants that have games for a purpose.
    pub(crate) fn variants_for(&self, purpose: Purpose) -> Vec<&Variant> {
        let batches = self.batches().into_iter().filter(|batch| batch.purpose == purpose);
        batches.map(|batch| batch.variant).collect()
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
        let lacks_extra_moves =
            self.extra_moves.is_some() && self.variants_for(Purpose::ExtraMoves).is_empty();
        let extra_moves = lacks_extra_moves.then(|| {
            "The games of `extra_moves` are not played, since they need unlike armies and the usual \
             start."
                .to_owned()
        });
        [odds, first_moves, extra_moves].into_iter().flatten().collect()
    }

    /// The size of each variant's primary sample.
    pub(crate) fn primary_games(&self) -> impl Iterator<Item = u64> {
        let is_primary =
            |it: &Batch| it.purpose == Purpose::Balance && it.nodes == self.primary_nodes;
        self.batches().into_iter().filter(is_primary).map(|batch| batch.games)
    }

    /// With no moves drawn, identical players would only repeat their games once the starts run
    /// out.
    pub(crate) fn most_openings(&self, purpose: Purpose) -> u64 {
        let draws_moves = self.rules_for(purpose).iter().any(|rule| rule.plies > 0);
        if draws_moves { MAX_GAMES } else { self.book_lines.unwrap_or(1) }
    }

    fn games(&self, variant: &Variant, purpose: Purpose, asked: u64) -> u64 {
        let has_usual_start = self.fen.is_none() && self.book_lines.is_none();
        let is_replicated =
            || self.replication.iter().any(|it| it.variants.contains(&variant.to_string()));
        match purpose {
            Purpose::Doubling => asked.min(2 * self.most_openings(purpose)),
            Purpose::Odds if variant.is_symmetric() => asked,
            Purpose::FirstMoves if self.book_lines.is_none() && !self.draws_starts(variant) => {
                let moves = self.start(variant).map_or(0, |start| start.count_moves() as u64);
                moves * if self.openings.plies > 1 { asked } else { asked.min(1) }
            }
            Purpose::ExtraMoves
                if has_usual_start
                    && !self.draws_starts(variant)
                    && needs_extra_moves(variant, &self.variants) =>
            {
                asked
            }
            Purpose::Replication if is_replicated() => asked.min(self.most_openings(purpose)),
            _ => 0,
        }
    }
}

/// The position that the setting `key` gives.
fn playable(variant: &Variant, fen: &str, key: &str) -> Result<Position, Error> {
    let start = Position::from_fen(variant, fen)
        .map_err(|cause| Error::setting(key, format!("is no position of {variant}: {cause}")))?;
    match start.outcome() {
        Some(outcome) => {
            Err(Error::setting(key, format!("is a finished game in {variant}: {outcome}")))
        }
        None => Ok(start),
    }
}

fn by_nodes(budgets: &[Budget]) -> Budgets {
    budgets.iter().map(|budget| (budget.nodes, budget.games)).collect()
}
