//! The answer of a study with a baseline: one sentence, one chart and the ranking.

use berolina_report::prose::{counted, percent, series};
use berolina_report::{CategoryChart, Cell, Report, Table};
use berolina_stats::Estimate;

use super::{Origin, number_cell, plot, text};
use crate::Error;
use crate::balance::distinct;
use crate::balance::measure::{Analysis, Change, Entry, Ranking};

/// The sentence that answers the study.
pub(super) fn sentence(ranking: &Ranking, analysis: &Analysis, origin: &Origin) -> String {
    let Entry { name: baseline, white_score, .. } = &ranking.baseline;
    let budget = text::at_budget(ranking.nodes);
    let baseline = format!("{baseline}, where White scores {}{budget}", percent(*white_score));
    let entries = match ranking.changes.len() {
        1 => String::new(),
        count => format!(" of the {count}"),
    };
    // Games from files leave none to play, so the intervals that allow for the choice must do.
    let (check, games) = match origin.design() {
        Some(_) => (ranking.confirmation.as_ref(), "fresh game"),
        None => (ranking.best(), "game"),
    };
    let finding = match (ranking.best(), check) {
        (None, _) => format!("No change{entries} keeps draws rare and evens {baseline}"),
        (Some(best), None) => {
            format!("The likeliest change{entries} to even {baseline}, is {}", best.entry.name)
        }
        (Some(_), Some(check @ Change { entry, white_score, draw_rate, .. })) => {
            let effect = format!(
                "in {} it moves White's score by {} and the draw rate by {}",
                counted(entry.games, games),
                text::points(*white_score),
                text::points(*draw_rate),
            );
            match check.evens() {
                true => format!(
                    "The change{entries} that best evens {baseline}, is {}: {effect}",
                    entry.name
                ),
                false => format!(
                    "No change{entries} is shown both to keep draws rare and to even {baseline}: {} \
                     led, but {effect}",
                    entry.name
                ),
            }
        }
    };
    let provisos = distinct(analysis.primaries().flat_map(|sample| sample.provisos.clone()));
    let limits: String = provisos.iter().map(|proviso| format!(", {proviso}")).collect();
    format!("{finding}{limits}.")
}

/// The baseline, and then each change in its place.
pub(super) fn table(ranking: &Ranking) -> Table {
    let mut table = Table::new([
        "Entry",
        "White's score",
        "Change in points",
        "Draw rate",
        "Change of draws",
        "Games",
    ]);
    let mut row = |name: String, entry: &Entry, change: Option<&Change>| {
        let points = |of: fn(&Change) -> Estimate| {
            number_cell(change.map(|it| of(it).map(|share| 100.0 * share)), 1)
        };
        table.row([
            Cell::text(name),
            Cell::percent(entry.white_score.value(), 1),
            points(|it| it.white_score),
            Cell::percent(entry.draw_rate.value(), 1),
            points(|it| it.draw_rate),
            Cell::count(entry.games),
        ]);
    };
    row(ranking.baseline.name.clone(), &ranking.baseline, None);
    for change in &ranking.changes {
        row(change.entry.name.clone(), &change.entry, Some(change));
    }
    if let Some(change) = &ranking.confirmation {
        row(format!("{}, in fresh games", change.entry.name), &change.entry, Some(change));
    }
    table
}

pub(super) fn write(
    ranking: &Ranking,
    sentence: &str,
    margin: f64,
    report: &mut Report,
) -> Result<(), Error> {
    let Entry { name, white_score, .. } = &ranking.baseline;
    let mut chart = CategoryChart::new(format!("What each change does to {name}"), "Change")
        .percent()
        .reference(0.5 - white_score.value(), "even score")
        .reference(0.0, "no change");
    for Change { entry, white_score, draw_rate, .. } in &ranking.changes {
        chart = plot(chart, &entry.name, "White's score", Some(*white_score));
        chart = plot(chart, &entry.name, "Draw rate", Some(*draw_rate));
    }
    report.page.answer(sentence);
    report.charts([("changes", chart)])?;
    report.table("changes", &table(ranking));
    report.page.caption(format!(
        "The most even entry comes first, and those that raise the draw rate by more than {} points \
         come last. The intervals are widened for the number of entries, so that all of a column hold \
         together 95% of the time. Fresh games are set against fresh games of {name}, and have plain \
         95% intervals.",
        (margin * 1e4).round() / 100.0
    ));
    Ok(())
}

/// A caution that names the variants whose games cannot be set against the baseline's.
pub(super) fn left_out(analysis: &Analysis) -> Option<String> {
    let Ranking { baseline, changes, .. } = analysis.ranking.as_ref()?;
    let ranked: Vec<_> =
        changes.iter().map(|it| &it.entry).chain([baseline]).map(|it| &it.variant).collect();
    let lacking = analysis.primaries().map(|it| &it.variant).filter(|it| !ranked.contains(it));
    let names = Some(series(lacking.map(ToString::to_string))).filter(|names| !names.is_empty())?;
    Some(format!("Not ranked, for want of games that were played like the baseline's: {names}."))
}
