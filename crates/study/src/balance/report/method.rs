//! How the figures were got.

use berolina_report::prose::{counted, series};
use berolina_report::{Report, Table};
use berolina_rules::{Changes, Color, Direction, Variant};

use super::{Origin, text};
use crate::balance::design::{Design, Purpose};
use crate::balance::engines::{EngineInfo, by_training};
use crate::balance::measure::Analysis;
use crate::balance::{Opening, distinct};

pub(super) fn write(analysis: &Analysis, origin: &Origin, report: &mut Report) {
    let range = text::margin(analysis.margin);
    report.page.heading("Method");
    let mut points = match origin {
        Origin::Played { design, .. } => how_played(design),
        Origin::Files { names, .. } => vec![
            format!(
                "The games come from {}. A game that occurs twice counts once.",
                series(names.iter().cloned())
            ),
            "They are grouped by variant, start, opening rule, players and limit, as far as the files \
             show those. Each variant's largest group is its primary sample. Its size was not fixed \
             by this study."
                .to_owned(),
        ],
    };
    points.extend([
        format!(
            "\"Balanced\" means that the 95% interval for White's score lies within {range} under \
             every opening rule, and holds only for the budget that shows it. Where it crosses an edge, the report gives the games that would decide four times in five."
        ),
        "The primary contrasts are White's score and the draw rate of each variant against \
         orthodox chess, with Holm's correction. Apart from those, the verdicts and the trends, \
         everything is exploratory."
            .to_owned(),
        "Errors are taken between openings, never between positions, so games that share an \
         opening count as one piece of evidence. With fewer than 30 openings they are taken \
         between distinct games. Scores and rates have Wilson's interval, other means Student's, \
         and the worths of pieces and structures the jackknife's."
            .to_owned(),
        "The intervals cover the luck of sampling and nothing else. The figures describe these \
         players at this strength: they may not hold for stronger engines, for people, or for \
         perfect play."
            .to_owned(),
    ]);
    report.page.list(points);
    if let Origin::Played { engines, .. } = origin {
        engine_table(engines, report);
    }
    pawn_table(analysis, report);
}

fn how_played(design: &Design) -> Vec<String> {
    let plans = distinct(design.variants.iter().map(|variant| design.budgets_of(variant)));
    let plans = plans.iter().map(|plan| {
        let variants = design.variants.iter().filter(|variant| design.budgets_of(variant) == *plan);
        let budgets = plan.iter().map(|(&nodes, &games)| {
            format!("{} at {}", counted(games, "game"), counted(nodes, "node"))
        });
        format!("For {} it has {}.", series(variants.map(ToString::to_string)), series(budgets))
    });
    let start = match (&design.fen, design.book_lines) {
        (Some(fen), _) => format!("Games start from {fen}."),
        (None, Some(lines)) => {
            format!("Games start in turn from a book of {}, shuffled.", counted(lines, "opening"))
        }
        (None, None) if design.variants.iter().any(|it| design.draws_starts(it)) => {
            "Games start from the usual position, or with +960 from an array drawn by lot."
                .to_owned()
        }
        (None, None) => "Games start from the usual position.".to_owned(),
    };
    let opening = how_opened(&design.rules_for(Purpose::Balance));
    vec![
        format!(
            "The plan was stored before play began, and no result stops it early. {} \
             The primary budget is {} a move, and the seed is {}.",
            plans.collect::<Vec<_>>().join(" "),
            counted(design.primary_nodes, "node"),
            design.seed,
        ),
        format!("{start} {opening}"),
        "One engine plays both sides, so an opening is played once and not again with the colours \
         changed. Every game goes on until the rules end it, or endgame tables if the study has \
         any. No score ends one, and there is no limit on length."
            .to_owned(),
    ]
}

fn how_opened(rules: &[Opening]) -> String {
    let names = rules.iter().map(Opening::to_string).collect::<Vec<_>>().join("; ");
    let which = match rules {
        [Opening { plies: 0, .. }] => {
            return "No further moves are drawn, so each start is played at most once.".to_owned();
        }
        [_] => format!("The opening rule is {names}."),
        _ => format!("These opening rules take turns: {names}."),
    };
    let own = match rules.iter().any(|rule| rule.own > 0) {
        true => " Own plies are chosen by a player, and the drawn ones fall among them by lot.",
        false => "",
    };
    format!(
        "{which} Each such ply is drawn evenly from the moves that score within so many centipawns \
         of the best.{own} Every variant is opened alike, and no opening is discarded for being \
         unequal, since that would remove the edge being measured."
    )
}

fn engine_table(engines: &[EngineInfo], report: &mut Report) {
    if engines.iter().any(|engine| engine.name.is_some()) {
        let mut table = Table::new(["Variant", "Engine", "Weights that drew the openings"]);
        for EngineInfo { variant, name, source, .. } in engines {
            table.row([variant, name.as_deref().unwrap_or("built in"), source]);
        }
        report.page.subheading("The engines").paragraph(
            "The built-in engine judged the drawn plies of the openings. The engine named here played \
             on from them.",
        );
        return report.table("engines", &table);
    }
    let mut table = Table::new(["Variant", "Weights", "Training"]);
    for engine in engines {
        table.row([&*engine.variant, &engine.source, &engine.training()]);
    }
    report.page.subheading("The engines").paragraph(match by_training(engines).len() <= 1 {
        true => "One search plays every variant, and each variant's weights had the same training.",
        false => {
            "One search plays every variant, but their weights did not have the same training."
        }
    });
    report.table("engines", &table);
}

fn pawn_table(analysis: &Analysis, report: &mut Report) {
    let mut table = Table::new(["Pawn", "Steps", "Captures", "Double steps", "Takes en passant"]);
    let words = |directions: Vec<Direction>| match &directions[..] {
        [] => "none".to_owned(),
        some => series(some.iter().map(ToString::to_string)),
    };
    let armies = analysis.armies();
    for army in &armies {
        let kind = army.rules().pawn(Color::White);
        let moves =
            [kind.step_directions(), kind.capture_directions(), kind.double_step_directions()]
                .map(words);
        let en_passant = if kind.takes_en_passant() { "yes" } else { "no" };
        table.row([army.to_string()].into_iter().chain(moves).chain([en_passant.to_owned()]));
    }
    if !table.is_empty() {
        let own = |army: &Variant| army.pawn(Color::White).kind().changes();
        let changes: Changes =
            armies.iter().flat_map(|it| it.changes().iter().chain(own(it))).collect();
        let rules = changes.iter().map(|change| format!("+{change}: {} ", change.description()));
        let rules = rules.collect::<String>() + "Every other rule is that of orthodox chess.";
        report.page.subheading("The pawns").paragraph(rules);
        report.table("pawns", &table);
    }
}
