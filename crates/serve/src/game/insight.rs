//! What is known of a position without a search.

use berolina_endings::Verdict;
use berolina_engine::{Tables, Term, Tracer};
use berolina_rules::{Color, Position};
use berolina_study::openings::{MoveScore, Summary};
use serde::Serialize;

use super::position::{GameSoFar, Step};
use crate::runs::Runs;
use crate::site::Site;

#[derive(Serialize)]
pub(crate) struct Insight {
    evaluation: Explanation,
    ending: Option<SolvedEnding>,
    /// One for each watched opening tree of these pawns.
    openings: Vec<OpeningMoves>,
}

/// The linear evaluation, in centipawns for White.
#[derive(Serialize)]
struct Explanation {
    weights: String,
    total: i32,
    /// None in a known ending, where the weights play no part.
    terms: Option<Vec<TermValue>>,
}

#[derive(Serialize)]
struct TermValue {
    name: &'static str,
    description: &'static str,
    value: f64,
}

#[derive(Serialize)]
struct SolvedEnding {
    #[serde(flatten)]
    solution: Solution,
    /// The best first.
    moves: Vec<SolvedMove>,
}

#[derive(Serialize)]
struct SolvedMove {
    step: Step,
    #[serde(flatten)]
    solution: Solution,
}

#[derive(Serialize)]
struct Solution {
    winner: Option<Color>,
    /// In moves of the winner, from the position on the board.
    mate_in: Option<u32>,
    /// False if the fifty-move rule may come first.
    certain: bool,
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
    Insight {
        evaluation: explain(site, so_far),
        ending: solve(site, position),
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
            TermValue { name: term.name(), description: term.description(), value: parts.sum() }
        };
        Term::all().map(value_of).filter(|term| term.value != 0.0).collect()
    });
    Explanation { weights: name, total: weights.evaluate(position), terms }
}

fn solve(site: &Site, position: &Position) -> Option<SolvedEnding> {
    let probe = |position: &Position| {
        site.tables.probe(position).or_else(|| Tables::probe_three_men(position))
    };
    let solution = Solution::of(probe(position)?, position);
    let mut moves = Vec::new();
    for &mv in position.legal_moves().iter() {
        let after = position.play(mv);
        let verdict = probe(&after)?;
        let mut solution = Solution::of(verdict, &after);
        if solution.winner == Some(position.turn()) {
            solution.mate_in = solution.mate_in.map(|moves| moves + 1);
        }
        moves.push((verdict, SolvedMove { step: Step::new(position, mv), solution }));
    }
    // The verdicts are the opponent's, so the least is the best.
    moves.sort_by_key(|(verdict, _)| *verdict);
    Some(SolvedEnding { solution, moves: moves.into_iter().map(|(_, solved)| solved).collect() })
}

impl Solution {
    fn of(verdict: Verdict, position: &Position) -> Self {
        Self {
            winner: verdict.result(position.turn()).winner(),
            mate_in: verdict.mate_in(),
            certain: verdict.is_certain(position.halfmove_clock()),
        }
    }
}
