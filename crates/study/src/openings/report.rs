//! The report of an opening tree.

use berolina_play::job::SUMMARY_FILE;
use berolina_report::prose::{counted, whole};
use berolina_report::{CategoryChart, Cell, Diagram, PlotError, Report, Table};
use berolina_rules::{Color, Move, Position};

use crate::explorer::begin_report;
use crate::openings::figures::numbered;
use crate::openings::{BOOK_FILE, MainLine, MoveScore, Plan, Summary};

/// How many first moves the opening chart shows. The others have too few games to be worth a row.
const CHARTED_MOVES: usize = 6;

pub(crate) fn build(
    summary: &Summary,
    start: &Position,
    plan: &Plan,
    conditions: &str,
) -> Result<Report, PlotError> {
    let title = format!("Openings in {}", summary.variant);
    let mut report = begin_report(title, &summary.answer, summary.adaptation.as_deref());
    let chart = CategoryChart::new("The search's choices", "White's score in fresh games");
    let chart = summary.moves.iter().take(CHARTED_MOVES).fold(chart, |chart, first| {
        chart.estimate(
            &numbered(start, &first.san),
            "",
            first.white_score,
            first.white_score_interval,
        )
    });
    report.charts([("first-moves", chart.percent().reference(0.5, "even"))])?;
    report.page.caption(
        "The moves stand in the order in which the search ranked them. Their scores come from games \
         that were played afterwards, because the games that choose a move also flatter it. Error \
         bars and ranges in brackets are 95% intervals.",
    );

    main_lines(summary, start, &mut report);
    first_moves(summary, start, &mut report);
    method(summary, plan, conditions, &mut report);
    Ok(report)
}

fn main_lines(summary: &Summary, start: &Position, report: &mut Report) {
    report.page.heading("Main lines").paragraph(
        "Each line follows the search's choice for both sides, as far as it has enough fresh games. \
         A move's figures are those of the position after it, by whatever order of moves.",
    );
    let mut data = Table::new(["Line", "FEN", "Games", "White's score"]);
    for MainLine { line, fen, moves } in &summary.main_lines {
        let mut table = Table::new(["Move", "White's score", "Games", "Other moves tried"]);
        let (mut position, mut last) = (*start, None);
        for step in moves {
            let others = summary.moves_from(&position).iter().filter(|other| other.mv != step.mv);
            let others: Vec<_> = others.map(|other| &*other.san).collect();
            let others = if last.is_none() { String::new() } else { others.join(", ") };
            let name = numbered(&position, &step.san);
            table.row([name.into(), score(step), Cell::count(step.games), others.into()]);
            let mv = move_of(&position, step);
            (position, last) = (position.play(mv), Some((step, mv)));
        }
        let (step, mv) = last.expect("a main line has a first move");
        let picture =
            diagram(line, &position).highlight(mv.from().index()).highlight(mv.to().index());
        report.page.subheading(line).chart(picture).table(&table).side_by_side();
        data.row([Cell::text(line), Cell::text(fen), Cell::count(step.games), score(step)]);
    }
    report.data("main-lines", &data);
}

fn first_moves(summary: &Summary, start: &Position, report: &mut Report) {
    report.page.heading("Every first move").paragraph(
        "The lower a move was ranked, the fewer fresh games it got, and the wider its interval is. \
         Among so many, one or two will miss the truth, so a high score far down the table is most \
         likely luck.",
    );
    let mut table = Table::new(COLUMNS);
    for first in &summary.moves {
        table.row(cells(first));
    }
    report.page.table(&table.select(&["Move", "White's score", "Games", "Draws", "Search games"]));
    report.data("first-moves", &table);
    let unplayed = (start.legal_moves().len() - summary.moves.len()) as u64;
    if unplayed > 0 {
        report
            .page
            .caption(format!("No fresh game was left for {}.", counted(unplayed, "legal move")));
    }
}

fn method(summary: &Summary, plan: &Plan, conditions: &str, report: &mut Report) {
    report.page.heading("The tree").paragraph(format!(
        "Each of the search's games took a move with the probability that it was the best so far. \
         Every legal first move was open to it, and in each later position up to {} that the \
         built-in engine proposed. Each line ends in the position where the games became too few, or \
         after {} plies.",
        counted(plan.replies.count as u64, "move"),
        plan.plies,
    ));
    report.page.paragraph(conditions).paragraph(
        "The intervals cover the luck of sampling and nothing else. Another engine or a longer \
         search may prefer other moves.",
    );
    report.page.facts([
        ("Games in the search", whole(summary.search_games)),
        ("Fresh games", whole(summary.fresh_games)),
        ("Positions with moves", whole(summary.positions.len() as u64)),
        ("Seed", summary.seed.to_string()),
    ]);
    let mut tree = Table::new(["Line", "FEN"].into_iter().chain(COLUMNS));
    for branch in &summary.positions {
        let place = [Cell::text(&branch.line), Cell::text(&branch.fen)];
        for each in &branch.moves {
            tree.row(place.iter().cloned().chain(cells(each)));
        }
    }
    report.data("tree", &tree);
    let files = [("The book", BOOK_FILE), ("Figures", SUMMARY_FILE), ("Settings", "run.json")];
    report.page.links(files);
}

const COLUMNS: [&str; 8] = [
    "Move",
    "Coordinates",
    "Games",
    "White wins",
    "Draws",
    "Black wins",
    "White's score",
    "Search games",
];

fn cells(each: &MoveScore) -> impl Iterator<Item = Cell> {
    let counts = [each.games, each.white_wins, each.draws, each.black_wins].map(Cell::count);
    let names = [Cell::text(&each.san), Cell::text(&each.mv)];
    names.into_iter().chain(counts).chain([score(each), Cell::count(each.search_games)])
}

fn score(each: &MoveScore) -> Cell {
    Cell::share(Some(each.estimate()))
}

fn move_of(position: &Position, each: &MoveScore) -> Move {
    position.parse_move(&each.mv).expect("the tree's moves are legal")
}

fn diagram(title: &str, position: &Position) -> Diagram {
    let [white, black] = Color::ALL.map(|side| !position.pawn_kind(side).is_orthodox());
    Diagram::new(title, &position.fen()).inverted_pawns(white, black)
}
