//! Two engines side by side, and where they disagree.

use berolina_report::prose::{percent, series};
use berolina_report::{CategoryChart, Cell, Report, Table};

use super::{nodes_cell, number_cell, p_cell, plot, text, yes_or_no};
use crate::Error;
use crate::balance::measure::{Analysis, Balance, Comparison, Measure, Sample};

const BUILT_IN: &str = "the built-in engine";

/// The second engine's name, if it has played.
pub(crate) fn second_name(analysis: &Analysis) -> Option<String> {
    Some(names(analysis)?[1].clone())
}

fn names(analysis: &Analysis) -> Option<[String; 2]> {
    let second = analysis.evidence.replication.first()?;
    let first = analysis.evidence.counterpart(second).and_then(|it| it.engine.as_deref());
    Some(match [first, second.engine.as_deref()].map(|name| name.unwrap_or(BUILT_IN)) {
        [first, second] if first == second => {
            ["the first engine", "the second engine"].map(str::to_owned)
        }
        names => names.map(str::to_owned),
    })
}

/// Where the engines disagree, in a sentence or two.
pub(super) fn conclusion(analysis: &Analysis) -> Option<String> {
    let [first, second] = names(analysis).filter(|_| !analysis.comparisons.is_empty())?;
    let (differing, agreeing): (Vec<_>, Vec<_>) =
        analysis.comparisons.iter().partition(|it| it.disagrees());
    let list = |comparisons: Vec<&Comparison>| series(comparisons.into_iter().map(topic));
    let second = text::capitalized(&second);
    Some(match (differing.is_empty(), agreeing.is_empty()) {
        (true, _) => format!(
            "{second} also played, and none of its figures differs clearly from those of {first}."
        ),
        (false, true) => format!("{second} disagrees with {first} on {}.", list(differing)),
        (false, false) => format!(
            "{second} disagrees with {first} on {}. The two do not clearly differ on {}.",
            list(differing),
            list(agreeing),
        ),
    })
}

fn topic(comparison: &Comparison) -> String {
    let Comparison { variant, measure, against_control, .. } = comparison;
    match against_control {
        true => format!("how far {} in {variant} is from that in chess", text::subject(*measure)),
        false => format!("{} in {variant}", text::subject(*measure)),
    }
}

fn disagreement(comparison: &Comparison, [first, second]: &[String; 2]) -> String {
    let figure = if comparison.against_control { text::points } else { percent };
    let side = |estimate: berolina_stats::Estimate| {
        super::is_clear(estimate).then(|| estimate.value() > 0.0)
    };
    let direction = match (side(comparison.first), side(comparison.second)) {
        _ if !comparison.against_control => "",
        (Some(one), Some(other)) if one == other => " They agree on its direction.",
        (Some(_), Some(_)) => " They contradict each other on its direction.",
        _ => " Only one of them finds a clear difference.",
    };
    format!(
        "They disagree on {}: {} for {first}, and {} for {second}.{direction}",
        topic(comparison),
        figure(comparison.first),
        figure(comparison.second),
    )
}

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let Some(names) = names(analysis) else { return Ok(()) };
    report.page.heading("A second engine").paragraph(
        "A finding that two unrelated engines share is more likely to belong to the game. One engine's \
         nodes are not another's, and stronger play draws more, so the two can differ in a figure and \
         still agree on how a variant differs from chess.",
    );
    let differing = analysis.comparisons.iter().filter(|it| it.disagrees());
    report.page.list(differing.map(|it| disagreement(it, &names)));
    side_by_side(analysis, &names, report)?;

    let mut table = Table::new([
        "Figure",
        "They disagree",
        "First engine",
        "Second engine",
        "Difference",
        "Holm-adjusted p",
    ]);
    for it in &analysis.comparisons {
        let minus = if it.against_control { " minus chess" } else { "" };
        let figure = format!("{} in {}{minus}", text::capitalized(it.measure.name()), it.variant);
        let shares = [it.first, it.second, it.difference()].map(|share| Cell::share(Some(share)));
        table.row(
            [figure.into(), yes_or_no(it.disagrees())]
                .into_iter()
                .chain(shares)
                .chain([p_cell(it.holm)]),
        );
    }
    report.table("second-engine-differences", &table);
    report.page.caption(format!(
        "The first engine is {}, and the second is {}. Holm's correction is over all these rows.",
        names[0], names[1],
    ));
    Ok(())
}

fn side_by_side(
    analysis: &Analysis,
    names: &[String; 2],
    report: &mut Report,
) -> Result<(), Error> {
    let mut table = Table::new([
        "Variant",
        "Engine",
        "White's score",
        "Verdict",
        "Draw rate",
        "White's normalized Elo",
        "Mean plies",
        "Nodes",
        "Games",
    ]);
    let mut rows: Vec<(&String, &Sample)> = Vec::new();
    for second in &analysis.evidence.replication {
        rows.extend(analysis.evidence.counterpart(second).map(|first| (&names[0], first)));
        rows.push((&names[1], second));
    }
    for &(engine, sample) in &rows {
        table.row([
            sample.variant.to_string().into(),
            Cell::text(engine),
            Cell::share(sample.white_score()),
            Balance::of(sample, analysis.margin).name().into(),
            Cell::share(sample.draw_rate()),
            number_cell(sample.white_normalized_elo(), 0),
            number_cell(sample.mean_plies(), 1),
            nodes_cell(sample.nodes),
            Cell::count(sample.games.len() as u64),
        ]);
    }
    let chart = |measure: Measure, axis: &str| {
        let chart =
            CategoryChart::new(format!("{} by engine", text::capitalized(measure.name())), axis)
                .percent();
        rows.iter().fold(chart, |chart, (engine, it)| {
            plot(chart, engine, &it.variant.to_string(), measure.of(it))
        })
    };
    report.charts([
        (
            "white-score-by-engine",
            chart(Measure::WhiteScore, "Share of the points").reference(0.5, ""),
        ),
        ("draw-rate-by-engine", chart(Measure::DrawRate, "Share of the games").include(0.0, 0.0)),
    ])?;
    report.table("second-engine", &table);
    Ok(())
}
