//! The report of a search for a handicap.

use berolina_play::job::SUMMARY_FILE;
use berolina_report::prose::{counted, percent, whole};
use berolina_report::{CategoryChart, Cell, Diagram, PlotError, Report, Table};
use berolina_rules::{Color, Position, Setup};
use berolina_stats::Estimate;

use crate::balance::distinct;
use crate::explorer::begin_report;
use crate::handicap::handicap::{Armies, Handicap};
use crate::handicap::{Candidate, Start, Summary};

/// How many of the other handicaps the page shows with a diagram.
const ALTERNATIVES: usize = 6;

pub(crate) fn book_name(color: Color) -> &'static str {
    color.pick("book-white.pgn", "book-black.pgn")
}

pub(crate) fn build(
    summary: &Summary,
    armies: &Armies,
    chosen: &Handicap,
    conditions: &str,
) -> Result<Report, PlotError> {
    let [army, other] = Color::ALL.map(|army| armies.name(army));
    let mut report = begin_report(
        format!("A handicap for {army} against {other}"),
        &summary.answer,
        summary.adaptation.as_deref(),
    );
    let start = diagram(armies, Color::White, &summary.handicap, &summary.starts[0].fen);
    report.charts([("start", start)])?;
    let the_move = match Color::ALL.map(|color| chosen.moves_first(color)) {
        [true, true] => format!("The {army} army moves first with either colour."),
        [false, false] => format!("The {other} army moves first with either colour."),
        _ => format!("{} moves first, whichever army that is.", chosen.starts[Color::White].turn()),
    };
    report.page.caption(format!(
        "The start with {army} as White. {the_move} A cross marks a man who is taken off, and \
         unorthodox pawns are drawn upside down. Ranges in brackets are 95% intervals."
    ));

    fresh_games(summary, armies, &mut report);
    other_handicaps(summary, armies, &mut report)?;
    method(summary, conditions, &mut report);
    Ok(report)
}

fn fresh_games(summary: &Summary, armies: &Armies, report: &mut Report) {
    let army = &summary.army;
    report.page.heading("The fresh games").paragraph(
        "A handicap is chosen because its games came out even, and some of that is luck. So its \
         score comes only from games that were played after the choice, half with each colour.",
    );
    if let Some(other) = &summary.rejected {
        let story = if other.runner_up {
            "This handicap missed its mark, but the runner-up proved no nearer. That was"
        } else {
            "This handicap is the runner-up, and the first choice proved no nearer. That was"
        };
        report.page.paragraph(format!(
            "{story} \"{}\", with which the {army} army scored {} in {}. The intervals are widened \
             to allow for the choice between the two.",
            other.handicap,
            percent(Estimate::new(other.score, Some(other.score_interval))),
            counted(other.games, "fresh game"),
        ));
    }
    let mut shown = Table::new(["Start", "Colours", &format!("Score of {army}"), "Games"]);
    let mut data = Table::new(["Variant", "FEN", "Games", "Score"]);
    for (color, start) in Color::ALL.into_iter().zip(&summary.starts) {
        let (games, score) = (Cell::count(start.games), share(start.score, start.score_interval));
        let colours = format!("{army} as {color}");
        let picture = Cell::picture(diagram(armies, color, &colours, &start.fen));
        shown.row([picture, colours.into(), score.clone(), games.clone()]);
        data.row([Cell::text(&start.variant), Cell::text(&start.fen), games, score]);
    }
    report.page.table(&shown);
    report.data("starts", &data);

    further_study(summary, report);
    let book = |color| (format!("Openings for a match, with {army} as {color}"), book_name(color));
    report.page.links(Color::ALL.map(book));
}

/// The commands that study the two starts, and the pawn files that they need.
fn further_study(summary: &Summary, report: &mut Report) {
    let mut flags = String::new();
    let pawns = Color::ALL.map(|color| summary.pawns.pawn(color));
    for pawn in distinct(pawns).into_iter().filter(|pawn| !pawn.is_builtin()) {
        let file = format!("pawns/{}.toml", pawn.name());
        flags = format!("{flags} --pawn {file}");
        report.files.push((file, toml::to_string(pawn).expect("a pawn has a file's form")));
    }
    if summary.adaptation.is_some() {
        flags += " --weights weights.net";
    }
    let study = |Start { variant, fen, .. }: &Start| {
        format!("berolina study --variant {variant}{flags} --fen '{fen}'")
    };
    report.page.paragraph("To study the two starts further, run these in this report's folder:");
    report.page.code(summary.starts.iter().map(study).collect::<Vec<_>>().join("\n"));
}

fn other_handicaps(
    summary: &Summary,
    armies: &Armies,
    report: &mut Report,
) -> Result<(), PlotError> {
    let Summary { army, candidates, .. } = summary;
    report.page.heading("The other handicaps").paragraph(format!(
        "The search played {} with {}. These figures come from its model, which pools the games of \
         handicaps that share men and assumes that their effects roughly add up. They show what \
         else is worth trying, and are not measurements.",
        counted(summary.search_games, "game"),
        counted(candidates.len() as u64, "handicap"),
    ));
    let charts = Color::ALL.map(|giver| pawn_chart(summary, armies, giver));
    report.charts(charts.into_iter().flatten())?;

    let miss = |it: &Candidate| (it.estimate_interval.1 - 0.5).max(0.5 - it.estimate_interval.0);
    let mut nearest: Vec<&Candidate> = candidates.iter().collect();
    nearest.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
    let expected = format!("Expected score of {army}");
    let mut shown = Table::new(["Start", "Handicap", &expected, "Games"]);
    let mut data = Table::new(["Handicap", "FEN", "Search games", "Expected score"]);
    let mut room = ALTERNATIVES;
    for Candidate { handicap, fen, search_games, estimate, estimate_interval } in nearest {
        let (games, score) = (Cell::count(*search_games), share(*estimate, *estimate_interval));
        if room > 0 && *handicap != summary.handicap {
            let picture = Cell::picture(diagram(armies, Color::White, handicap, fen));
            shown.row([picture, Cell::text(handicap), score.clone(), games.clone()]);
            room -= 1;
        }
        data.row([Cell::text(handicap), Cell::text(fen), games, score]);
    }
    if !shown.is_empty() {
        report.page.subheading("The next nearest to even").table(&shown);
    }
    report.data("handicaps", &data);
    Ok(())
}

/// What each of an army's pawns is worth alone, if that army is the stronger.
fn pawn_chart(
    summary: &Summary,
    armies: &Armies,
    giver: Color,
) -> Option<(&'static str, CategoryChart)> {
    let named = |name: &str| summary.candidates.iter().find(|it| it.handicap == name);
    let plain = named("no handicap").filter(|it| (it.estimate > 0.5) == (giver == Color::White))?;
    let title = format!("If {} gives one pawn", armies.name(giver));
    let chart = CategoryChart::new(title, format!("Expected score of {}", summary.army));
    let mut chart = chart.percent().reference(0.5, "even");
    chart = chart.estimate("none", "", plain.estimate, plain.estimate_interval);
    for pawn in ('a'..='h').map(|file| format!("{file}-pawn")) {
        let candidate = named(&format!("{} gives its {pawn}", armies.name(giver)))?;
        chart = chart.estimate(&pawn, "", candidate.estimate, candidate.estimate_interval);
    }
    Some(("pawns", chart))
}

fn method(summary: &Summary, conditions: &str, report: &mut Report) {
    report.page.heading("How the games were played").paragraph(conditions).paragraph(
        "The intervals cover the luck of sampling and nothing else. Another engine or a longer \
         search may need another handicap.",
    );
    report.page.facts([
        ("Games in the search", whole(summary.search_games)),
        ("Fresh games", whole(summary.games + summary.rejected.as_ref().map_or(0, |it| it.games))),
        ("Seed", summary.seed.to_string()),
    ]);
    report.page.links([("Figures", SUMMARY_FILE), ("Settings", "run.json")]);
}

/// A start in which army A has this colour, with a cross where a man of the base position is gone.
fn diagram(armies: &Armies, color: Color, title: &str, fen: &str) -> Diagram {
    let (variant, base) = (&armies.variants[color], Setup::of(&armies.base));
    let base = if color == Color::White { base } else { base.mirrored() };
    let start = Position::from_fen(variant, fen).expect("the run wrote this FEN");
    let gone = base.board.occupied() & !start.board().occupied();
    let [white, black] = Color::ALL.map(|side| !variant.rules().pawn(side).is_orthodox());
    let diagram = Diagram::new(title, fen).inverted_pawns(white, black);
    gone.into_iter().fold(diagram, |diagram, square| diagram.cross(square.index()))
}

fn share(value: f64, (low, high): (f64, f64)) -> Cell {
    Cell::percent(value, 1).within(low, high)
}
