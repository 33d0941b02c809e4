//! The report of an SPSA run.

use berolina_play::job::SUMMARY_FILE;
use berolina_report::prose::whole;
use berolina_report::{CategoryChart, Cell, Page, Table, XyChart};

use super::walk::Walk;
use super::{Plan, Summary};

const POINTS_IN_A_PATH: usize = 200;

pub(super) fn page(
    summary: &Summary,
    plan: &Plan,
    walk: &Walk<'_>,
    weights_file: Option<&str>,
) -> Page {
    let subject = summary.engine.as_ref().map(|engine| format!("the options of {engine}"));
    let subject = subject.as_deref().unwrap_or("search constants");
    let mut page = Page::new(format!("Tuning {subject} for {}", summary.variant));
    if summary.forfeits > 0 {
        page.warning(format!(
            "The engine forfeited {} of the games. Nothing was learnt from their pairs.",
            summary.forfeits
        ));
    }
    page.answer(summary.answer());
    if let Some(gain) = summary.gain {
        let chart = CategoryChart::new("Gain over the starting values", "Elo")
            .estimate("tuned", "", gain.elo, gain.ends())
            .reference(0.0, "no gain");
        page.chart(chart);
    }
    page.facts([
        ("Games", whole(summary.games)),
        ("Limit", plan.limit.to_string()),
        ("Constants", summary.constants.len().to_string()),
        ("Seed", summary.seed.to_string()),
    ]);
    let weights = weights_file.map(|file| ("Weights", file));
    page.links(weights.into_iter().chain([("Figures", SUMMARY_FILE), ("Settings", "run.json")]));

    let mut table = Table::new(["Constant", "Start", "Tuned", "Change"]);
    for constant in &summary.constants {
        let [start, tuned] = [constant.start, constant.tuned].map(f64::from);
        let [start, tuned, change] = [start, tuned, tuned - start].map(|it| Cell::number(it, 0));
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
