//! What is known of a position without a search.

use berolina_engine::{Term, Tracer};
use berolina_rules::{Color, Position, Role, Setup};
use berolina_study::openings::{MoveScore, Summary};
use serde::Serialize;

use super::position::{GameSoFar, Step};
use super::solved::{SolvedEnding, solve, why_unsolved};
use crate::site::Site;
use crate::watch::Runs;

#[derive(Serialize)]
pub(crate) struct Insight {
    evaluation: Explanation,
    ending: Option<SolvedEnding>,
    /// Why there is none, if so few men are left that one might be expected.
    unsolved: Option<&'static str>,
    /// One for each watched opening tree of these pawns.
    openings: Vec<OpeningMoves>,
}

/// The linear evaluation, in centipawns for White.
#[derive(Serialize)]
struct Explanation {
    weights: String,
    total: i32,
    /// What an extra pawn and an extra knight add to it in the usual start, all terms counted.
    extra_pawn: f64,
    extra_knight: f64,
    /// None in a known ending, where the weights play no part.
    terms: Option<Vec<TermValue>>,
}

#[derive(Serialize)]
struct TermValue {
    name: &'static str,
    value: f64,
}

#[derive(Serialize)]
struct OpeningMoves {
    name: String,
    moves: Vec<OpeningMove>,
}

#[derive(Serialize)]
struct OpeningMove {
    step: Step,
    #[serde(flatten)]
    score: MoveScore,
}

pub(crate) fn insight(site: &Site, runs: &Runs, so_far: &GameSoFar) -> Insight {
    let position = so_far.game.position();
    let trees = runs
        .summaries::<Summary>("openings")
        .filter(|(_, tree)| tree.pawns.rules() == position.rules());
    let ending = solve(&site.tables, &so_far.game);
    Insight {
        evaluation: explain(site, so_far),
        unsolved: why_unsolved(position).filter(|_| ending.is_none()),
        ending,
        openings: trees
            .map(|(name, tree)| OpeningMoves { name, moves: look_up(&tree, position) })
            .collect(),
    }
}

fn look_up(tree: &Summary, position: &Position) -> Vec<OpeningMove> {
    let with_step = |score: &MoveScore| {
        let step = Step::new(position, position.parse_move(&score.mv).ok()?);
        Some(OpeningMove { step, score: score.clone() })
    };
    tree.moves_from(position).iter().filter_map(with_step).collect()
}

fn explain(site: &Site, GameSoFar { variant, game }: &GameSoFar) -> Explanation {
    let ((name, weights), position) = (site.weights_for(variant), game.position());
    let terms = Tracer::new(&weights).trace(position).map(|trace| {
        let (mg_share, eg_share) = trace.shares();
        let value_of = |term: Term| {
            let is_ours = |slot: usize| term.slots().contains(&(slot % Term::slot_count()));
            let parts =
                trace.counts().iter().filter(|(slot, _)| is_ours(*slot)).map(|&(slot, count)| {
                    let weight = weights.all_values()[slot];
                    f64::from(count)
                        * (f64::from(weight.mg) * mg_share + f64::from(weight.eg) * eg_share)
                });
            TermValue { name: term.name(), value: parts.sum() }
        };
        Term::all().map(value_of).filter(|term| term.value != 0.0).collect()
    });
    let [extra_pawn, extra_knight] = [Role::Pawn, Role::Knight].map(|role| {
        let start = variant.start();
        let losses = Color::ALL.into_iter().flat_map(|color| {
            start.board().pieces(color, role).into_iter().map(move |square| (color, square))
        });
        let losses = losses.filter_map(|(color, square)| {
            let mut setup = Setup::of(&start);
            setup.remove(square);
            let change =
                weights.evaluate(&setup.position(variant).ok()?) - weights.evaluate(&start);
            Some(f64::from(color.pick(-change, change)))
        });
        let losses: Vec<f64> = losses.collect();
        losses.iter().sum::<f64>() / losses.len() as f64
    });
    Explanation {
        weights: name,
        total: weights.evaluate(position),
        extra_pawn,
        extra_knight,
        terms,
    }
}
