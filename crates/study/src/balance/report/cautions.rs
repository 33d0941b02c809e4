//! What a reader should beware of.

use berolina_records::Ending;
use berolina_report::prose::{counted, series};

use super::{Origin, ranking};
use crate::balance::design::Purpose;
use crate::balance::distinct;
use crate::balance::engines::{EngineInfo, by_training};
use crate::balance::measure::{Analysis, Sample, unorthodox_first};

fn unfinished(origin: &Origin) -> Option<String> {
    let games = counted(Some(origin.missing_games()).filter(|&games| games > 0)?, "game");
    Some(format!("This study is unfinished, with {games} still to play. Draw no conclusion yet."))
}

/// Names the groups of variants whose engines were trained alike, if there are several.
fn unequal_training(engines: &[EngineInfo]) -> Option<String> {
    let groups = Some(by_training(engines)).filter(|groups| groups.len() > 1)?;
    let alike = groups.iter().filter(|group| group.len() > 1);
    let alike: Vec<_> =
        alike.map(|group| series(group.iter().map(|it| it.variant.clone()))).collect();
    let within = match alike.is_empty() {
        true => String::new(),
        false => format!(" The training was equal only for {}.", alike.join("; and for ")),
    };
    Some(format!(
        "The variants' engines did not get the same training, so a difference between variants may be \
         a difference between engines.{within} The method lists them."
    ))
}

pub(super) fn all(analysis: &Analysis, origin: &Origin) -> Vec<String> {
    let samples = &analysis.evidence.samples;
    let total = |count: &dyn Fn(&Sample) -> u64| samples.iter().map(count).sum::<u64>();
    let ended = |test: fn(Ending) -> bool| {
        total(&|it| it.games.iter().filter(|game| test(game.ending)).count() as u64)
    };
    let mut cautions = Vec::from_iter(unfinished(origin));
    cautions.extend(ranking::left_out(analysis));
    let mut caution = |applies: bool, text: String| cautions.extend(applies.then_some(text));

    caution(
        origin.is_preview(),
        "This is a preview: its samples are small, so only large effects show. The preset \
         study-published is sized for publication."
            .to_owned(),
    );
    match origin {
        Origin::Played { engines, design, adaptations, .. } => {
            adaptations.iter().for_each(|outcome| caution(true, outcome.clone()));
            let borrowers =
                series(engines.iter().filter(|it| it.borrows()).map(|it| it.variant.clone()));
            caution(
                !borrowers.is_empty(),
                format!("The weights that played {borrowers} were made for another variant."),
            );
            let openers = series(distinct(engines.iter().filter_map(|it| it.opened_by.clone())));
            caution(
                !openers.is_empty(),
                format!("The own plies of the openings were chosen by {openers}."),
            );
            design.exceptions().into_iter().for_each(|exception| caution(true, exception));
            caution(
                analysis.evidence.replication.is_empty()
                    && !design.variants_for(Purpose::Replication).is_empty(),
                "The plan has games for a second engine, which has played none of them. It plays \
                 last, once it is named with --second-engine."
                    .to_owned(),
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
            if let Some(unequal) = unequal_training(engines) {
                caution(origin.outside_engine().is_none(), unequal);
            }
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
                !has_control && analysis.ranking.is_none(),
                "There are no games of orthodox chess with the same budget, start and openings, to \
                 serve as a control."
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
