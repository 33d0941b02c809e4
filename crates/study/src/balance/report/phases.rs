//! Where and when a piece has its worth: by phase, the pawn's by rank and file, and play against odds.

use berolina_report::prose::{number, series, signed};
use berolina_report::{CategoryChart, Cell, Report, Table};
use berolina_rules::Role;

use super::{nodes_cell, number_cell, p_cell, plot, text, yes_or_no};
use crate::Error;
use crate::balance::measure::{Agreement, Analysis, Gap, PawnValues, Phase, PieceValues};

pub(super) fn by_phase(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    let mut table = Table::new([
        "Armies",
        "Piece",
        "Phase",
        "Elo",
        "Pawns",
        "Games",
        "Lowest phase",
        "Highest phase",
    ]);
    for PieceValues { armies, phase, games, worths, .. } in &analysis.values_by_phase {
        for worth in worths {
            let names = [&armies.to_string(), &worth.piece, phase.name].map(Cell::text);
            let figures = [number_cell(Some(worth.elo), 0), number_cell(worth.pawns, 2)];
            let counts = [*games, phase.low.into(), phase.high.into()].map(Cell::count);
            table.row(names.into_iter().chain(figures).chain(counts));
        }
    }
    if table.is_empty() {
        return Ok(());
    }
    report.page.subheading("By phase").paragraph(
        "The phase is 24 with all pieces on the board and 0 with none: a knight or bishop counts 1, a rook \
         2 and a queen 4. Each quarter of that range has a regression of its own. The values above are a \
         blend of these.",
    );
    let chart = |role: &Role| {
        let (piece, mut is_empty) = (role.name(), true);
        let mut chart =
            CategoryChart::new(format!("A {piece}'s worth by phase"), "Elo").include(0.0, 0.0);
        for values in analysis.values_by_phase.iter().filter(|it| it.armies.is_symmetric()) {
            let elo = values.worth(piece).map(|worth| worth.elo);
            chart = plot(chart, values.phase.name, &values.armies.to_string(), elo);
            is_empty &= elo.is_none();
        }
        (!is_empty).then(|| (format!("{piece}-by-phase"), chart))
    };
    report.charts(Role::ALL.iter().filter_map(chart))?;
    report.details("piece-values-by-phase", &table);
    Ok(())
}

pub(super) fn by_rank(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    if analysis.pawns_by_rank.is_empty() {
        return Ok(());
    }
    report.page.subheading("A pawn by its rank").paragraph(
        "Here the pawns on each rank are counted apart, and each side counts the ranks from its own. \
         Advanced pawns come late, when any pawn is worth more, so each half of the game has its own figures.",
    );
    let mut table = Table::new(["Variant", "Rank", "Elo", "Lowest phase", "Highest phase"]);
    for PawnValues { variant, phase, places, .. } in &analysis.pawns_by_rank {
        for &(rank, elo) in places {
            let [rank, low, high] =
                [rank + 1, phase.low, phase.high].map(|it| Cell::count(it.into()));
            table.row([variant.to_string().into(), rank, number_cell(Some(elo), 0), low, high]);
        }
    }
    let charts = Phase::HALVES.into_iter().filter_map(|half| {
        let values: Vec<_> = analysis.pawns_by_rank.iter().filter(|it| it.phase == half).collect();
        let title = format!("A pawn by rank, {}", text::phase(half));
        let chart =
            by_place(title, &values, (1..7).map(|rank| (rank, format!("rank {}", rank + 1))));
        (!values.is_empty())
            .then(|| (format!("pawn-by-rank-{}", half.name.replace(' ', "-")), chart))
    });
    report.charts(charts)?;
    report.details("pawn-values-by-rank", &table);
    Ok(())
}

pub(super) fn by_file(analysis: &Analysis, report: &mut Report) -> Result<(), Error> {
    if analysis.pawns_by_file.is_empty() {
        return Ok(());
    }
    report.page.subheading("A pawn at odds, by its file").paragraph(
        "The lot also chose which pawns were taken off, so each file has a worth of its own. Among eight \
         figures the highest and lowest are partly luck, so the sentences test whether the files differ at all.",
    );
    report.page.list(analysis.pawns_by_file.iter().filter_map(files_differ));
    let mut table = Table::new(["Variant", "File", "Elo"]);
    for PawnValues { variant, places, .. } in &analysis.pawns_by_file {
        for &(file, elo) in places {
            table.row([
                variant.to_string().into(),
                file_name(file).into(),
                number_cell(Some(elo), 0),
            ]);
        }
    }
    let values: Vec<_> = analysis.pawns_by_file.iter().collect();
    let files = (0..8).map(|file| (file, format!("{}-pawn", file_name(file))));
    report.charts([(
        "pawn-by-file",
        by_place("A pawn at odds, by file".to_owned(), &values, files),
    )])?;
    report.details("pawn-values-by-file", &table);
    Ok(())
}

pub(crate) fn file_name(file: u8) -> String {
    char::from(b'a' + file).to_string()
}

fn by_place(
    title: String,
    all: &[&PawnValues],
    places: impl Iterator<Item = (u8, String)>,
) -> CategoryChart {
    let mut chart = CategoryChart::new(title, "Elo").reference(0.0, "");
    for (place, name) in places {
        for values in all {
            let elo = values.places.iter().find(|it| it.0 == place).map(|it| it.1);
            chart = plot(chart, &name, &values.variant.to_string(), elo);
        }
    }
    chart
}

pub(super) fn files_differ(values: &PawnValues) -> Option<String> {
    let (variant, p) = (&values.variant, values.p_equal?);
    let mut places = values.places.clone();
    places.sort_by(|a, b| a.1.value().total_cmp(&b.1.value()));
    let [least, most] = [places.first()?, places.last()?]
        .map(|&(file, elo)| format!("{} for the {}-pawn", number(elo, 0, " Elo"), file_name(file)));
    Some(match p < 0.05 {
        true => format!(
            "At odds in {variant}, a pawn's worth depends on its file ({}), from {least} to {most}.",
            text::p_value(p)
        ),
        false => {
            format!("At odds in {variant}, the files do not clearly differ ({}).", text::p_value(p))
        }
    })
}

pub(super) fn against_odds(analysis: &Analysis, report: &mut Report) {
    if analysis.agreements.is_empty() {
        return;
    }
    report.page.subheading("Play against odds, in the opening").paragraph(format!(
        "Odds are given with nearly all pieces on the board, so they can check only that phase of ordinary \
         play. Both figures here rest on positions whose phase is {} or more. Holm's correction is over \
         each variant's pieces.",
        Phase::OPENING.low,
    ));
    report.page.list(analysis.agreements.iter().map(agreement));
    let mut table = Table::new([
        "Variant",
        "Piece",
        "Elo in play",
        "Elo at odds",
        "They differ",
        "Difference",
        "Holm-adjusted p",
        "Nodes in play",
        "Nodes at odds",
    ]);
    for Agreement { in_play, at_odds, gaps } in &analysis.agreements {
        for gap in gaps {
            let [play, odds, difference] =
                [gap.in_play, gap.at_odds, gap.difference()].map(|it| number_cell(Some(it), 0));
            let [variant, piece] = [&in_play.armies.to_string(), &gap.piece].map(Cell::text);
            let budgets = [in_play.nodes, at_odds.nodes].map(nodes_cell);
            table.row(
                [
                    variant,
                    piece,
                    play,
                    odds,
                    yes_or_no(gap.is_clear()),
                    difference,
                    p_cell(gap.holm),
                ]
                .into_iter()
                .chain(budgets),
            );
        }
    }
    report.table("play-against-odds", &table);
}

pub(super) fn agreement(Agreement { in_play, at_odds, gaps }: &Agreement) -> String {
    let (differing, agreeing): (Vec<_>, Vec<_>) = gaps.iter().partition(|gap| gap.is_clear());
    let amount =
        |gap: &Gap| format!("{} for the {}", signed(gap.difference(), 0, " Elo"), gap.piece);
    let agreeing = series(agreeing.into_iter().map(|gap| format!("the {}", gap.piece)));
    let differing = series(differing.into_iter().map(amount));
    let agree = (!agreeing.is_empty()).then(|| format!("do not clearly differ on {agreeing}"));
    let differ =
        (!differing.is_empty()).then(|| format!("differ, odds minus play, by {differing}"));
    let verdict = [agree, differ].into_iter().flatten().collect::<Vec<_>>().join(", but ");
    let budgets = match in_play.nodes == at_odds.nodes {
        true => "",
        false => {
            " No ordinary games were played at the budget of the odds, so strength may account for a difference."
        }
    };
    format!(
        "In the opening of {}, ordinary play and games at material odds {verdict}.{budgets}",
        in_play.armies
    )
}
