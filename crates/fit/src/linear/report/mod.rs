//! The parts of a report that show a fit and explain weights.

mod army;
mod diagram;
mod pieces;
mod terms;

use berolina_engine::Weights;
use berolina_report::{Chart, Page, Point, XyChart};

use self::army::Army;
pub use self::diagram::Illustrator;
use crate::linear::evidence::Evidence;
use crate::linear::fit::{Fit, Summary};

/// Training and validation loss, epoch by epoch.
pub fn loss_chart(title: &str, summary: &Summary) -> Chart {
    summary.course().chart(title)
}

/// The whole report of one fit.
pub fn page(fit: &Fit, evidence: &Evidence) -> Page {
    let title = format!("Tuned weights for {}", fit.weights().variant());
    let mut page = fit.summary().course().page(title);
    explain(&mut page, fit.weights(), Some(evidence));
    page
}

/// Adds sections on piece values, piece-square tables, pawn structure and the other terms, each
/// beside the shipped weights for orthodox chess. With `evidence` from the fit that made the
/// weights, they have intervals and frequencies, and a last section checks the predictions.
pub fn explain(page: &mut Page, weights: &Weights, evidence: Option<&Evidence>) {
    let armies = Army::all(weights, evidence);
    pieces::values(page, &armies);
    page.definitions(armies[0].definitions());
    if let Some(Evidence { resamples: resamples @ 2.., games, .. }) = evidence {
        page.caption(format!(
            "Brackets and error bars, here and below, are 95% intervals from fitting again to \
             {resamples} resamples of the {games} games. They show how a value would vary with \
             other games like these, given the same starting weights. A rare or frozen term has none."
        ));
    }
    pieces::squares(page, &armies);
    if !weights.is_tables() {
        terms::pawn_structure(page, &armies);
    }
    terms::others(page, &armies);
    if let Some(evidence) = evidence {
        calibration(page, evidence);
    }
}

fn calibration(page: &mut Page, evidence: &Evidence) {
    let points = evidence.calibration.iter().map(|bin| {
        let point = Point::new(bin.predicted, bin.actual);
        let bounded =
            |margin: f64| ((bin.actual - margin).max(0.0), (bin.actual + margin).min(1.0));
        bin.margin.map(bounded).map_or(point, |(low, high)| point.within(low, high))
    });
    let games = if evidence.held_out { "held-out games" } else { "fitted games" };
    let chart = XyChart::new("Predicted against actual score", "Predicted for White", "Actual")
        .scatter(games, points)
        .diagonal()
        .percent_x()
        .percent_y();
    page.heading("Predictions").chart(chart).caption(format!(
        "Positions of the {games}, grouped by the score that the weights predict. Sound predictions \
         lie on the dashed line. The 95% intervals count each game once."
    ));
}
