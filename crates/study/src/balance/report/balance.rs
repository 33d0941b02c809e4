//! White's score and the draw rate: by variant and budget, their trends, and against the control.

use berolina_report::prose::{counted, series};
use berolina_report::{CategoryChart, Cell, Chart, Point, Report, Table, XyChart};
use berolina_rules::GameResult;

use super::{
    by_budget, ends, number_cell, p_cell, plot, row_of, rules, show, start_cell, text, verdict,
    yes_or_no,
};
use crate::Error;
use crate::balance::distinct;
use crate::balance::measure::{Analysis, Balance, Measure, Sample};

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    report.page.heading("White's score and draws").paragraph(
        "Weak play pulls every score towards 50%, because blunders decide more games than the first \
         move does. So each budget has a verdict of its own, and the largest says most about good play.",
    );
    if analysis.primaries().next().is_some() {
        let mut charts = Vec::new();
        if has_trend(analysis) {
            charts.extend(Measure::ALL.map(|measure| across_budgets(analysis, measure)));
        }
        charts.extend(Measure::PRIMARY.map(|measure| at_each_budget(analysis, measure)));
        // The report has opened with the first.
        report.charts(charts.into_iter().skip(1))?;
    }
    write_table(analysis, report);
    rules::write(analysis, report)?;
    trends(analysis, report);
    contrasts(analysis, report)
}

pub(super) fn write_table(analysis: &Analysis, report: &mut Report) {
    let (samples, margin) = (&analysis.evidence.samples, analysis.margin);
    let columns = [
        "Variant",
        "Nodes",
        "White's score",
        "Verdict",
        "Draw rate",
        "White's normalized Elo",
        "Games",
    ];
    show(report, "results", &results(samples, margin), &columns);
    report.page.caption(starts(analysis));
    report.page.caption(
        "Normalized Elo is White's lead over 50%, divided by the standard deviation of one game and \
         multiplied by 347. A variant with fewer draws turns the same edge into more points, and this \
         figure allows for that.",
    );
}

/// Where each variant's games start, in sentences.
fn starts(analysis: &Analysis) -> String {
    let primaries = || analysis.evidence.samples.iter().filter(|it| it.primary);
    let sentence = |start: &String| {
        let variants = primaries().filter(|it| it.start == *start).map(|it| it.variant.to_string());
        format!("The games of {} are from {start}.", series(variants))
    };
    Vec::from_iter(distinct(primaries().map(|it| &it.start)).into_iter().map(sentence)).join(" ")
}

/// The picture that the report opens with, and its file's name.
pub(super) fn opening_chart(analysis: &Analysis) -> (String, Chart) {
    let draw = if has_trend(analysis) { across_budgets } else { at_each_budget };
    draw(analysis, Measure::WhiteScore)
}

fn has_trend(analysis: &Analysis) -> bool {
    !analysis.trends.is_empty()
}

/// A measure's title, its axis and the stem of its charts' files.
fn names(measure: Measure) -> (String, &'static str, &'static str) {
    let (axis, stem) = match measure {
        Measure::WhiteScore => ("Share of the points", "white-score"),
        Measure::DrawRate => ("Share of the games", "draw-rate"),
        Measure::NormalizedElo => ("Normalized Elo", "normalized-elo"),
    };
    (text::capitalized(measure.name()), axis, stem)
}

fn at_each_budget(analysis: &Analysis, measure: Measure) -> (String, Chart) {
    let ((title, axis, stem), margin) = (names(measure), analysis.margin);
    let chart = CategoryChart::new(title, axis);
    let chart = match measure {
        Measure::WhiteScore => {
            chart.percent().reference(0.5 - margin, "margin").reference(0.5 + margin, "margin")
        }
        Measure::DrawRate => chart.percent().include(0.0, 0.0),
        Measure::NormalizedElo => chart.reference(0.0, ""),
    };
    (stem.to_owned(), by_budget(chart, &analysis.evidence.samples, |it| measure.of(it)).into())
}

/// Unlike armies would flatten the others' lines, so they are drawn only if they are the subject.
fn across_budgets(analysis: &Analysis, measure: Measure) -> (String, Chart) {
    let ((title, axis, stem), margin) = (names(measure), analysis.margin);
    let chart = XyChart::new(format!("{title} by search budget"), "Nodes a move", axis).log_x();
    let mut chart = match measure {
        Measure::WhiteScore => {
            chart.percent_y().horizontal(0.5 - margin, "").horizontal(0.5 + margin, "")
        }
        Measure::DrawRate => chart.percent_y().include_y(0.0, 0.0),
        Measure::NormalizedElo => chart.horizontal(0.0, ""),
    };
    let subjects = verdict::subjects(analysis);
    for Sample { variant, .. } in
        analysis.primaries().filter(|it| it.is_control() || subjects.contains(&&it.variant))
    {
        let points = analysis.evidence.budgets_of(variant).filter_map(|sample| {
            let (estimate, nodes) = (measure.of(sample)?, sample.nodes?);
            let (low, high) = ends(Some(estimate));
            Some(Point::new(nodes as f64, estimate.value()).within(low, high))
        });
        chart = chart.line(&variant.to_string(), points);
    }
    (format!("{stem}-by-budget"), chart.into())
}

fn results(samples: &[Sample], margin: f64) -> Table {
    let mut table = Table::new([
        "Variant",
        "Nodes",
        "Games",
        "Distinct",
        "White wins",
        "Draws",
        "Black wins",
        "White's score",
        "Draw rate",
        "Verdict",
        "White's normalized Elo",
        "Start",
    ]);
    for sample in samples {
        let results = [GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins]
            .map(|it| sample.count(it));
        let counts =
            [sample.games.len() as u64, sample.distinct_games()].into_iter().chain(results);
        let figures = [
            Cell::share(sample.white_score()),
            Cell::share(sample.draw_rate()),
            Balance::of(sample, margin).name().into(),
            number_cell(sample.white_normalized_elo(), 0),
            Cell::text(&sample.start),
        ];
        table.row(row_of(sample, counts.map(Cell::count).chain(figures)));
    }
    table
}

fn trends(analysis: &Analysis, report: &mut Report) {
    let shown = [
        "Variant",
        "Measure",
        "Change a doubling",
        "Minus that of chess",
        "From nodes",
        "To nodes",
    ];
    let mut table = Table::new(shown.into_iter().chain(["Start"]));
    for trend in &analysis.trends {
        let cell = |change| match trend.measure {
            Measure::NormalizedElo => number_cell(change, 1),
            _ => Cell::share(change),
        };
        let span = [trend.budgets[0], trend.budgets[trend.budgets.len() - 1]].map(Cell::count);
        let [variant, measure] =
            [trend.variant.to_string(), trend.measure.name().to_owned()].map(Cell::text);
        table.row(
            [variant, measure, cell(Some(trend.per_doubling)), cell(trend.against_control)]
                .into_iter()
                .chain(span)
                .chain([start_cell(analysis, &trend.variant)]),
        );
    }
    if !table.is_empty() {
        report.page.subheading("The trend with strength").paragraph(
            "Each figure is the slope of a straight line through the budgets, for one doubling of the \
             nodes. It describes the range that was played, and need not continue beyond it.",
        );
        show(report, "trends", &table, &shown);
    }
}

fn contrasts(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    if analysis.contrasts.is_empty() {
        return Ok(());
    }
    let mut chart =
        CategoryChart::new("Difference from chess", "Percentage points").reference(0.0, "chess");
    let mut table = Table::new([
        "Variant",
        "Measure",
        "Difference",
        "p",
        "Holm-adjusted p",
        "Clear at 5%",
        "Start",
    ]);
    for contrast in &analysis.contrasts {
        let (variant, difference) = (contrast.variant.to_string(), contrast.difference);
        chart = plot(
            chart,
            contrast.measure.name(),
            &variant,
            Some(difference.map(|share| 100.0 * share)),
        );
        table.row([
            variant.into(),
            contrast.measure.name().into(),
            Cell::share(Some(difference)),
            p_cell(contrast.p_value),
            p_cell(contrast.holm),
            yes_or_no(contrast.is_significant()),
            start_cell(analysis, &contrast.variant),
        ]);
    }
    report.page.subheading("Against the control");
    report.charts([("contrasts", chart)])?;
    show(
        report,
        "contrasts",
        &table,
        &["Variant", "Measure", "Difference", "Clear at 5%", "Holm-adjusted p", "p"],
    );
    report.page.caption(format!(
        "These are at the primary budget, and Holm's correction is over these {}. The intervals are \
         not adjusted, and a p-value below 0.0001 is shown as 0.0001. No clear difference is not \
         evidence of none: the interval says how large one could be.",
        counted(analysis.contrasts.len() as u64, "contrast"),
    ));
    Ok(())
}
