//! The rules by which a study opens its games, and their names in a file of games.

use std::fmt;

use berolina_io::InvalidSetting;
use berolina_play::OpeningRule;
use berolina_records::Header;
use serde::{Deserialize, Serialize};

use crate::balance::distinct;

const KEY: &str = "opening_rules";
const MAX_RULES: usize = 8;
const MAX_OWN_PLIES: u8 = 60;

/// What stands before the rules in a description of openings, between them, and before an opener.
const OF_THE_BEST: &str = " of the best";
const THEN: &str = ", then ";
const OR: &str = " | ";
const OPENED_BY: &str = ", opened by ";

/// One way to open games: some plies drawn evenly from the near-best moves, shuffled among some
/// that the player chooses itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Opening {
    /// How many plies are drawn.
    pub plies: u8,
    /// How many more the player chooses, at its own budget.
    pub own: u8,
    /// How many centipawns below the best a drawn move may score.
    pub margin: u16,
    /// The depth of the search that scores them.
    pub depth: u8,
}

impl Default for Opening {
    fn default() -> Self {
        OpeningRule::default().into()
    }
}

impl From<OpeningRule> for Opening {
    fn from(OpeningRule { plies, margin, depth, .. }: OpeningRule) -> Self {
        Self { plies, own: 0, margin, depth }
    }
}

impl Opening {
    /// A strict rule, a short and loose one, and the player's own moves. The last draws a fixed
    /// number of plies, since a chance at each ply would often draw none and so repeat one game.
    pub(crate) fn usual() -> Vec<Self> {
        let strict = Self::default();
        vec![strict, Self { plies: 4, margin: 60, ..strict }, Self { plies: 4, own: 16, ..strict }]
    }

    /// The rule of its drawn plies.
    pub(crate) fn near_best(self) -> OpeningRule {
        let mut rule = OpeningRule::default();
        (rule.plies, rule.margin, rule.depth) = (self.plies, self.margin, self.depth);
        rule
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { plies, own, margin, depth } = self;
        match own {
            0 => write!(f, "{plies} plies")?,
            _ => write!(f, "{own} own plies and {plies}")?,
        }
        write!(f, " within {margin} cp{OF_THE_BEST} at depth {depth}")
    }
}

pub(crate) fn check(rules: &[Opening]) -> Result<(), InvalidSetting> {
    if rules.len() > MAX_RULES {
        return Err(InvalidSetting::new(KEY, format!("may list at most {MAX_RULES} rules")));
    } else if distinct(rules).len() < rules.len() {
        return Err(InvalidSetting::new(KEY, "lists a rule twice"));
    }
    rules.iter().try_for_each(|rule| {
        let own = InvalidSetting::unless_within("own", rule.own, 0..=MAX_OWN_PLIES);
        let wrong = |cause| InvalidSetting::new(KEY, format!("has a wrong rule: {cause}"));
        rule.near_best().check_variety().and(own).map_err(wrong)
    })
}

/// The place of the rule that opens the game with this index. The rules take turns, so that any
/// stretch of a run is spread evenly over them.
pub(crate) fn turn(index: u64, rules: usize) -> usize {
    (index % rules as u64) as usize
}

/// The openings of a file of games, for its header.
pub(crate) fn describe(start: &str, rules: &[Opening], opener: Option<&str>) -> String {
    let rules: Vec<_> = rules.iter().map(Opening::to_string).collect();
    let opener = opener.map(|name| format!("{OPENED_BY}{name}")).unwrap_or_default();
    format!("{start}{THEN}{}{opener}", rules.join(OR))
}

/// Any run's description of its openings, as its start, which may be empty, and what follows.
pub(crate) fn split_start(description: &str) -> (&str, &str) {
    description.split_once(THEN).unwrap_or(("", description))
}

/// Whether a study's rules drew the openings of a file, each by its own chance.
pub(crate) fn were_drawn(header: &Header) -> bool {
    header.setting("openings").is_some_and(|it| split_start(it).1.contains(OF_THE_BEST))
}

/// The rules that a description names, in their turns.
pub(crate) fn rules_in(description: &str) -> Vec<String> {
    let (_, rules) = split_start(description);
    let rules = rules.split_once(OPENED_BY).map_or(rules, |(rules, _)| rules);
    rules.split(OR).map(str::to_owned).collect()
}

/// The rules' names, without the search that judges the moves if that is the same for all.
pub(crate) fn brief(rules: &[String]) -> Vec<&str> {
    let parts = || rules.iter().map(|rule| rule.split_once(OF_THE_BEST).unwrap_or((rule, "")));
    match distinct(parts().map(|(_, search)| search)).len() {
        1 => parts().map(|(name, _)| name).collect(),
        _ => rules.iter().map(String::as_str).collect(),
    }
}
