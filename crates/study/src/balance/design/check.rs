//! The settings that a plan cannot have.

use berolina_io::InvalidSetting;

use super::Design;
use crate::Error;
use crate::balance::{Budget, Plan, distinct, opening};

pub(super) const MAX_GAMES: u64 = 10_000_000;
const MAX_NODES: u64 = 1_000_000_000;

impl Plan {
    /// Finds the first setting that cannot be used with any variant.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        match Design::new(&[], self, 0) {
            Err(Error::Setting(setting)) => Err(setting),
            _ => Ok(()),
        }
    }
}

impl Design {
    pub(super) fn check(&self, plan: &Plan) -> Result<(), Error> {
        check_budgets("budgets", &plan.budgets)?;
        for (name, budgets) in &plan.variant_budgets {
            let key = format!("variant_budgets.{name}");
            check_budgets(&key, budgets)?;
            if let Some(fewer) =
                budgets.iter().find(|it| self.budgets.get(&it.nodes) > Some(&it.games))
            {
                let problem = format!(
                    "has fewer games at {} nodes than `budgets`, which every variant plays; it can only add",
                    fewer.nodes
                );
                return Err(Error::setting(&key, problem));
            }
        }
        let experiments = [
            ("odds", Some(self.odds)),
            ("doubling", Some(self.doubling)),
            ("first_moves", Some(self.first_moves)),
            ("extra_moves", self.extra_moves),
            ("replication", self.replication.as_ref().map(|it| Budget::new(it.nodes, it.games))),
        ];
        for (name, budget) in experiments {
            check_budgets(name, budget.as_slice())?;
        }
        self.openings.check()?;
        opening::check(&self.opening_rules)?;
        plan.adaptation.check()?;
        if self.doubling.games % 2 == 1 {
            return Err(Error::setting(
                "doubling.games",
                "must be even, since they are played in pairs",
            ));
        }
        if self.extra_moves.is_some_and(|extra| !self.budgets.contains_key(&extra.nodes)) {
            return Err(Error::setting(
                "extra_moves.nodes",
                "must be those of one of the `budgets`, with whose games these are compared",
            ));
        }
        plan.training
            .check()
            .map_err(|error| Error::setting("training", format!("is wrong: {error}")))?;
        self.variants.iter().try_for_each(|variant| self.start(variant).map(drop))
    }
}

fn check_budgets(name: &str, budgets: &[Budget]) -> Result<(), Error> {
    for budget in budgets {
        InvalidSetting::unless_within(&format!("{name}.nodes"), budget.nodes, 1..=MAX_NODES)?;
        InvalidSetting::unless_within(&format!("{name}.games"), budget.games, 0..=MAX_GAMES)?;
    }
    if distinct(budgets.iter().map(|budget| budget.nodes)).len() < budgets.len() {
        return Err(Error::setting(name, "has two with the same nodes"));
    }
    Ok(())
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
