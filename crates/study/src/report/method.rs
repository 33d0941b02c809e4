//! How the figures were got, and what a reader should beware of.

use berolina_plot::Table;
use berolina_records::Ending;
use berolina_rules::Direction;

use super::text::{self, counted, series};
use super::{Origin, Report};
use crate::design::Design;
use crate::engines::{EngineInfo, same_training};
use crate::measure::{Analysis, Sample, unorthodox_first};

/// What must be read before the findings.
pub(super) fn cautions(analysis: &Analysis, origin: &Origin) -> Vec<String> {
    let samples = &analysis.evidence.samples;
    let total = |count: &dyn Fn(&Sample) -> u64| samples.iter().map(count).sum::<u64>();
    let ended = |test: fn(Ending) -> bool| {
        total(&|it| it.games.iter().filter(|game| test(game.ending)).count() as u64)
    };
    let mut cautions = Vec::new();
    let mut caution = |applies: bool, text: String| cautions.extend(applies.then_some(text));

    caution(
        origin.is_preview(),
        "This is a preview: its samples are small, so only large effects show. The preset \
         study-long is sized for publication."
            .to_owned(),
    );
    match origin {
        Origin::Played { engines, missing, design } => {
            design.exceptions().into_iter().for_each(|exception| caution(true, exception));
            let missing_games = counted(*missing, "game");
            caution(
                *missing > 0,
                format!(
                    "This study is unfinished, with {missing_games} still to play. Draw no \
                     conclusion yet."
                ),
            );
            if let Some(engine) = origin.outside_engine() {
                caution(
                    true,
                    format!(
                        "{engine} played these games. It may know one variant better than another, \
                         and its nodes are not the built-in engine's."
                    ),
                );
            }
            caution(
                origin.outside_engine().is_none() && !same_training(engines),
                "The variants' engines did not get the same training, so a difference between \
                 variants may be a difference between engines. The method lists them."
                    .to_owned(),
            );
        }
        Origin::Files { between_rivals, apart, .. } => {
            apart.iter().for_each(|games| caution(true, games.clone()));
            caution(
                true,
                "These games were read from files. The study did not choose their number, openings \
                 or players, and each of those can bias every figure."
                    .to_owned(),
            );
            caution(
                *between_rivals,
                "Some games are between different players. A gap in strength lowers the draw rate, \
                 and biases White's score unless the colours were shared evenly."
                    .to_owned(),
            );
            let has_control = analysis.primaries().all(|sample| {
                sample.is_control()
                    || analysis.contrasts.iter().any(|contrast| contrast.variant == sample.variant)
            });
            caution(
                !has_control,
                "There are no games of orthodox chess at the same budget to serve as a control."
                    .to_owned(),
            );
        }
    }
    let unfinished = total(&|sample| sample.unfinished);
    caution(
        unfinished > 0,
        format!("Left out of every figure: {} with no result.", counted(unfinished, "game")),
    );
    let forfeits = analysis.evidence.forfeits();
    caution(
        forfeits > 0,
        format!("Left out of every figure: {}.", counted(forfeits, "forfeited game")),
    );
    let cut_short = ended(|ending| matches!(ending, Ending::Adjudication | Ending::Resignation));
    caution(
        cut_short > 0,
        format!(
            "Counted as they stand: {} ended by adjudication or resignation.",
            counted(cut_short, "game")
        ),
    );
    let solved = ended(|ending| ending == Ending::Tablebase);
    caution(
        solved > 0,
        format!(
            "Endgame tables ended {}, with the result of best play. Lengths and promotions count \
             only the moves before that.",
            counted(solved, "game")
        ),
    );
    for sample in analysis.primaries().filter(|sample| !sample.variant.is_symmetric()) {
        let swapped = sample.variant.swapped();
        caution(
            samples.iter().all(|other| other.variant != swapped),
            format!(
                "Without games of {swapped}, White's score in {} mixes the army's worth with the \
                 first move's.",
                sample.variant
            ),
        );
        let other = samples.iter().find(|it| it.variant == swapped && it.nodes == sample.nodes);
        caution(
            sample.variant == unorthodox_first(&sample.variant)
                && other.is_some_and(|other| !other.games.is_empty() && !sample.mirrors(other)),
            format!(
                "In {} and {swapped}, the handicap stays with one colour and does not follow its \
                 army. So the two are not pooled, and neither army is given a score.",
                sample.variant
            ),
        );
    }
    cautions
}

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
            "They are grouped by variant, by kind of start, and by limit where a file says. Each \
             variant's largest group is its primary sample. Its size was not fixed by this study."
                .to_owned(),
        ],
    };
    points.extend([
        format!(
            "\"Balanced\" means that the 95% interval for White's score lies within {range}. Where \
             it crosses an edge, the report gives the games that would decide four times in five."
        ),
        "The primary contrasts are White's score and the draw rate of each variant against \
         orthodox chess, with Holm's correction. Everything else is exploratory."
            .to_owned(),
        "Errors are taken between openings, never between positions, so games that share an \
         opening count as one piece of evidence. With fewer than 30 openings they are taken \
         between distinct games. Scores and rates have Wilson's interval, other means Student's, \
         and piece values the jackknife's."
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
    let budgets = design.budgets.iter().map(|(&nodes, &games)| {
        format!("{} at {}", counted(games, "game"), counted(nodes, "node"))
    });
    let start = match (&design.fen, design.book_lines) {
        (Some(fen), _) => format!("Games start from {fen}."),
        (None, Some(lines)) => {
            format!("Games start in turn from a book of {}, shuffled.", counted(lines, "opening"))
        }
        (None, None) => "Games start from the usual position.".to_owned(),
    };
    let rule = design.openings;
    let opening = match rule.plies {
        0 => "No further moves are drawn, so each start is played at most once.".to_owned(),
        plies => format!(
            "Each of the next {plies} plies is drawn evenly from the moves that a search of depth \
             {} scores within {} centipawns of the best. The rule is the same for every variant, \
             and no opening is discarded for being unequal, since that would remove the edge being \
             measured.",
            rule.depth, rule.margin,
        ),
    };
    vec![
        format!(
            "The plan was stored before play began, and no result stops it early. For each \
             variant: {}. The primary budget is {} a move, and the seed is {}.",
            series(budgets),
            counted(design.primary_nodes, "node"),
            design.seed,
        ),
        format!("{start} {opening}"),
        "One engine plays both sides, so an opening is played once and not again with the colours \
         changed. Every game goes on until the rules end it: there is no adjudication and no limit \
         on length."
            .to_owned(),
    ]
}

fn engine_table(engines: &[EngineInfo], report: &mut Report) {
    if engines.iter().any(|engine| engine.name.is_some()) {
        let mut table = Table::new(["Variant", "Engine", "Weights that drew the openings"]);
        for EngineInfo { variant, name, source, .. } in engines {
            table.row([variant, name.as_deref().unwrap_or("built in"), source]);
        }
        report.page.subheading("The engines").paragraph(
            "The built-in engine drew the openings, so they are those of its own study with this \
             plan and seed. The engine named here played all later moves.",
        );
        return report.table("engines", &table);
    }
    let mut table = Table::new(["Variant", "Weights", "Training"]);
    for EngineInfo { variant, source, training, .. } in engines {
        table.row([
            variant,
            source,
            training.as_deref().unwrap_or("not known, or for another pawn"),
        ]);
    }
    report.page.subheading("The engines").paragraph(match same_training(engines) {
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
    for pawn in analysis.pawns() {
        let kind = pawn.kind();
        let moves =
            [kind.step_directions(), kind.capture_directions(), kind.double_step_directions()]
                .map(words);
        let en_passant = if kind.takes_en_passant() { "yes" } else { "no" };
        table.row([pawn.name().to_owned()].into_iter().chain(moves).chain([en_passant.to_owned()]));
    }
    if !table.is_empty() {
        report
            .page
            .subheading("The pawns")
            .paragraph("Every other rule is that of orthodox chess.");
        report.table("pawns", &table);
    }
}
