//! White's score and the draw rate: by variant and budget, against the control, and between unlike
//! armies.

use berolina_plot::{CategoryChart, Cell, Point, Table, XyChart};
use berolina_rules::{Color, GameResult};
use berolina_stats::elo_from_score;

use super::{Report, by_budget, ends, nodes_cell, number_cell, percent_cell, plot, row_of, text};
use crate::Error;
use crate::measure::{Analysis, Balance, Sample};

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let (samples, margin) = (&analysis.evidence.samples, analysis.margin);
    report.page.heading("White's score and draws");
    if analysis.primaries().next().is_some() {
        let score = CategoryChart::new("White's score", "Share of the points").percent();
        let score = score.reference(0.5 - margin, "margin").reference(0.5 + margin, "margin");
        let draws =
            CategoryChart::new("Draw rate", "Share of the games").percent().include(0.0, 0.0);
        report.charts([
            ("white-score", by_budget(score, samples, Sample::white_score)),
            ("draw-rate", by_budget(draws, samples, Sample::draw_rate)),
        ])?;
    }
    report.table("results", &results(samples, margin));
    report.page.caption(
        "Only the primary sample of each variant is given a verdict. The others show how both \
         figures move with the strength of play.",
    );
    trend(analysis, report)?;
    contrasts(analysis, report)?;
    armies(analysis, report)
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
    ]);
    for sample in samples {
        let results = [GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins]
            .map(|it| sample.count(it));
        let counts =
            [sample.games.len() as u64, sample.distinct_games()].into_iter().chain(results);
        let verdict = if sample.primary { Balance::of(sample, margin).name() } else { "" };
        let figures =
            [percent_cell(sample.white_score()), percent_cell(sample.draw_rate()), verdict.into()];
        table.row(row_of(sample, counts.map(Cell::count).chain(figures)));
    }
    table
}

fn trend(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let by_variant = || analysis.evidence.samples.chunk_by(|a, b| a.variant == b.variant);
    if by_variant()
        .all(|samples| samples.iter().filter(|sample| sample.nodes.is_some()).count() < 2)
    {
        return Ok(());
    }
    let chart = |title: &str, measure: fn(&Sample) -> _| {
        let chart = XyChart::new(format!("{title} by search budget"), "Nodes a move", title)
            .log_x()
            .percent_y();
        by_variant().fold(chart, |chart, samples| {
            let points = samples.iter().filter_map(|sample| {
                let (low, high) = ends(measure(sample));
                Some(Point::new(sample.nodes? as f64, measure(sample)?.value()).within(low, high))
            });
            chart.line(&samples[0].variant.to_string(), points)
        })
    };
    report.charts([
        ("white-score-by-budget", chart("White's score", Sample::white_score).horizontal(0.5, "")),
        ("draw-rate-by-budget", chart("Draw rate", Sample::draw_rate).include_y(0.0, 0.0)),
    ])
}

fn contrasts(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    if analysis.contrasts.is_empty() {
        return Ok(());
    }
    let mut chart =
        CategoryChart::new("Difference from chess", "Percentage points").reference(0.0, "chess");
    let mut table =
        Table::new(["Variant", "Measure", "Difference", "p", "Holm-adjusted p", "Clear at 5%"]);
    for contrast in &analysis.contrasts {
        let (variant, difference) = (contrast.variant.to_string(), contrast.difference);
        chart = plot(
            chart,
            &variant,
            contrast.measure.name(),
            Some(difference.map(|share| 100.0 * share)),
        );
        table.row([
            variant.into(),
            contrast.measure.name().into(),
            percent_cell(Some(difference)),
            Cell::number(contrast.p_value.max(1e-4), 4),
            Cell::number(contrast.holm.max(1e-4), 4),
            Cell::text(if contrast.is_significant() { "yes" } else { "no" }),
        ]);
    }
    report.page.subheading("Against the control");
    report.charts([("contrasts", chart)])?;
    report.table("contrasts", &table);
    report.page.caption(format!(
        "Holm's correction is over these {}. The intervals are not adjusted, and a p-value below \
         0.0001 is shown as 0.0001. No clear difference is not evidence of none: the interval says \
         how large one could be.",
        text::counted(analysis.contrasts.len() as u64, "contrast"),
    ));
    Ok(())
}

fn armies(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    if analysis.armies.is_empty() {
        return Ok(());
    }
    let mut army_chart =
        CategoryChart::new("Score of the first army, with both colours", "Share of the points");
    let mut move_chart =
        CategoryChart::new("White's score, with both armies", "Share of the points");
    let mut table =
        Table::new(["Army", "Opponent", "Nodes", "Games", "Score", "Elo", "White's score"]);
    for armies in &analysis.armies {
        let (name, budget) = (armies.variant.to_string(), text::budget(armies.nodes));
        army_chart = plot(army_chart, &name, &budget, Some(armies.score()));
        move_chart = plot(move_chart, &name, &budget, Some(armies.white_score()));
        let names = Color::ALL.map(|color| Cell::text(armies.variant.pawn(color).name()));
        table.row(names.into_iter().chain([
            nodes_cell(armies.nodes),
            Cell::count(armies.games),
            percent_cell(Some(armies.score())),
            number_cell(Some(armies.score().map(elo_from_score)), 0),
            percent_cell(Some(armies.white_score())),
        ]));
    }
    report.page.heading("Army against army").paragraph(
        "Exploratory. In one colour order, White's score mixes the worth of the army with that of \
         the first move. Averaging the two orders separates them.",
    );
    let level = |chart: CategoryChart| chart.percent().reference(0.5, "level");
    report.charts([("armies", level(army_chart)), ("armies-first-move", level(move_chart))])?;
    report.table("armies", &table);
    Ok(())
}
