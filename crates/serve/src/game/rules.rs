//! A variant from its name, as links and the page's lists give it, and what it means.

use berolina_rules::{Color, Pawn, Variant};
use serde::{Deserialize, Serialize};

use super::pawns::Lesson;
use super::position::Step;
use crate::error::Refusal;
use crate::site::Site;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Named {
    name: String,
    /// Definitions, which stand before the server's pawns of the same names.
    pawns: Vec<Pawn>,
}

#[derive(Serialize)]
pub(crate) struct Explained {
    variant: Variant,
    /// For White's pawn and Black's.
    lessons: [Lesson; 2],
}

pub(crate) fn explain_rules(site: &Site, named: Named) -> Result<Explained, Refusal> {
    let Named { name, mut pawns } = named;
    for pawn in site.all_pawns() {
        if pawns.iter().all(|given| given.name() != pawn.name()) {
            pawns.push(pawn);
        }
    }
    pawns.retain(|pawn| !pawn.is_builtin());
    let variant = Variant::parse(&name, &pawns).map_err(Refusal::invalid)?;
    Ok(Explained { lessons: Color::ALL.map(|color| Lesson::of(&variant, color)), variant })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Draw {
    variant: Variant,
    /// It chooses among the starts, if the variant has several.
    number: u64,
}

pub(crate) fn draw_start(Draw { variant, number }: &Draw) -> Step {
    Step::start(&variant.drawn_start(*number))
}
