//! Unlike armies: which is the stronger, and what the first move is worth between them.

use berolina_report::prose::{percent, signed};
use berolina_report::{CategoryChart, Cell, Report, Table};
use berolina_rules::Color;
use berolina_stats::elo_from_score;

use super::{is_clear, nodes_cell, number_cell, plot, show, start_cell, text};
use crate::Error;
use crate::balance::measure::{Analysis, EXTRA_MOVES, FirstMove, UnlikeAndLike};

pub(super) fn write(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    if analysis.armies.is_empty() {
        return Ok(());
    }
    let mut army_chart =
        CategoryChart::new("Score of the first army, with both colours", "Share of the points");
    let mut move_chart =
        CategoryChart::new("White's score, with both armies", "Share of the points");
    let mut table = Table::new([
        "Army",
        "Opponent",
        "Nodes",
        "Games",
        "Score",
        "Elo",
        "White's score",
        "Start",
    ]);
    for armies in &analysis.armies {
        let (name, budget) = (armies.variant.to_string(), text::budget(armies.nodes));
        army_chart = plot(army_chart, &budget, &name, Some(armies.score()));
        move_chart = plot(move_chart, &budget, &name, Some(armies.white_score()));
        let names = Color::ALL.map(|color| Cell::text(armies.variant.pawn(color).name()));
        table.row(names.into_iter().chain([
            nodes_cell(armies.nodes),
            Cell::count(armies.games),
            Cell::share(Some(armies.score())),
            number_cell(Some(armies.score().map(elo_from_score)), 0),
            Cell::share(Some(armies.white_score())),
            start_cell(analysis, &armies.variant),
        ]));
    }
    report.page.heading("Army against army").paragraph(
        "In one colour order, White's score mixes the worth of the army with that of the first move. \
         Averaging the two orders separates them.",
    );
    let level = |chart: CategoryChart| chart.percent().reference(0.5, "level");
    report.charts([("armies", level(army_chart)), ("armies-first-move", level(move_chart))])?;
    show(
        report,
        "armies",
        &table,
        &["Army", "Nodes", "Score", "Elo", "Opponent", "White's score", "Games"],
    );
    first_move(&analysis.first_move, report);
    Ok(())
}

fn first_move(all: &[FirstMove], report: &mut Report) {
    if all.is_empty() {
        return;
    }
    report.page.subheading("The first move between unlike armies").paragraph(
        "Is the first move worth as much between unlike armies as where each army meets its own kind? \
         What one army gains by moving first, the other loses, so the two colour orders give one \
         figure for both armies. Only games in which an army is given extra moves can tell them apart.",
    );
    let mut table =
        Table::new(["Measure", "Unlike armies", "Like armies", "Difference", "Armies", "Nodes"]);
    for first in all {
        report.page.list(
            [Some(gap(first)), Some(flattening(first)), openings(first)]
                .into_iter()
                .flatten()
                .chain(extra_moves(first)),
        );
        let extra = Color::ALL.map(|army| {
            let name = first.armies.variant.pawn(army).name();
            (format!("Elo of an extra move to the {name} army"), first.extra_move[army as usize])
        });
        let figures = [
            ("White's score, in points".to_owned(), Some(first.score.map(|share| 100.0 * share))),
            ("White's edge, in Elo".to_owned(), Some(first.elo)),
            ("White's centipawns after the opening".to_owned(), first.after_opening),
        ];
        for (name, figure) in figures.into_iter().chain(extra) {
            let Some(figure) = figure else { continue };
            let cells = [figure.unlike, figure.like, figure.difference()]
                .map(|it| number_cell(Some(it), 1));
            let source = [first.armies.variant.to_string().into(), nodes_cell(first.armies.nodes)];
            table.row([Cell::text(name)].into_iter().chain(cells).chain(source));
        }
    }
    report.table("armies-first-move", &table);
}

/// The finding, in one sentence.
pub(super) fn gap(first: &FirstMove) -> String {
    let [one, other] = Color::ALL.map(|color| first.armies.variant.pawn(color).name());
    format!(
        "Between a {one} army and a {other} army White scored {}, and between like armies {}. {} The \
         difference is {}.",
        percent(first.score.unlike),
        percent(first.score.like),
        compared("The first move was worth", first.elo),
        signed(first.elo.difference(), 0, " Elo"),
    )
}

fn flattening(first: &FirstMove) -> String {
    format!(
        "A gap between the armies flattens any other edge, since a score cannot pass 0 or 100%. With \
         the edge in Elo that it has between like armies, White would score {} here. {}",
        percent(first.flattened),
        match is_clear(first.elo.difference()) {
            true => "So flattening does not explain the difference.",
            false => "So flattening and chance are enough to explain any difference.",
        },
    )
}

fn openings(first: &FirstMove) -> Option<String> {
    let edge = first.after_opening?;
    Some(format!(
        "The rule for drawing openings might throw the edge away. As the openings ended, the players \
         gave White {} between unlike armies and {} between like ones, each on its own scale. {}",
        signed(edge.unlike, 0, " centipawns"),
        signed(edge.like, 0, ""),
        compared("By their judgement White kept", edge),
    ))
}

fn extra_moves(first: &FirstMove) -> impl Iterator<Item = String> {
    Color::ALL.into_iter().filter_map(|army| {
        let gain = first.extra_move[army as usize]?;
        Some(format!(
            "Given {EXTRA_MOVES} moves beforehand, the {} army gained {} for each against the other \
             army, and {} against its own kind. {}",
            first.armies.variant.pawn(army).name(),
            signed(gain.unlike, 0, " Elo"),
            signed(gain.like, 0, ""),
            compared("A move gave it", gain),
        ))
    })
}

/// Ends a sentence with whether the figure was less or more between unlike armies.
fn compared(opening: &str, figure: UnlikeAndLike) -> String {
    let difference = figure.difference();
    match (is_clear(difference), difference.value() < 0.0) {
        (true, true) => format!("{opening} clearly less between unlike armies."),
        (true, false) => format!("{opening} clearly more between unlike armies."),
        (false, _) => "The two do not clearly differ.".to_owned(),
    }
}
