//! The report of an SPSA run.

use berolina_plot::{Cell, Page, Table, XyChart};

use super::walk::Walk;
use super::{Plan, Summary};
use crate::{SUMMARY_FILE, WEIGHTS_FILE};

const POINTS_IN_A_PATH: usize = 200;

pub(super) fn page(summary: &Summary, plan: &Plan, walk: &Walk<'_>) -> Page {
    let mut page = Page::new(format!("Tuning search constants for {}", summary.variant));
    page.paragraph(match summary.gain {
        Some(gain) => format!(
            "The tuned constants measure {gain} against the starting ones, over {} fresh pairs of \
             games.",
            summary.pairs.pairs()
        ),
        None => "The tuned constants were not measured against the starting ones.".to_owned(),
    });
    page.facts([
        ("Games", summary.games.to_string()),
        ("Limit", plan.limit.to_string()),
        ("Constants", summary.constants.len().to_string()),
        ("Seed", summary.seed.to_string()),
    ]);
    page.links([("Weights", WEIGHTS_FILE), ("Figures", SUMMARY_FILE), ("Settings", "run.json")]);

    let mut table = Table::new(["Constant", "Start", "Tuned", "Change"]);
    for constant in &summary.constants {
        let figures = [constant.start, constant.tuned, constant.tuned - constant.start];
        let [start, tuned, change] = figures.map(|figure| Cell::number(figure.into(), 0));
        table.row([Cell::text(&constant.name), start, tuned, change]);
    }
    page.heading("Constants").table(&table);

    let charts = summary.constants.iter().enumerate().map(|(axis, constant)| {
        let (start, push) = (f64::from(constant.start), walk.push_of(axis));
        XyChart::new(&constant.name, "Games", "Value")
            .line("", walk.path_of(axis, POINTS_IN_A_PATH))
            .horizontal(start, "start")
            .include_y(start - push, start + push)
    });
    page.heading("Paths").charts(charts).caption(
        "Each chart spans at least the push that its constant gets each way. A path that keeps its \
         direction has not arrived, and more games will move it further. One that wanders is \
         near its best value, or does not matter at this limit.",
    );
    page
}
