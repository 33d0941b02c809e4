//! An opening tree as it is published.

use std::path::Path;

use berolina_io::Control;
use berolina_play::job::{Job, SUMMARY_FILE};
use berolina_report::prose::{number, percent};
use berolina_rules::{Position, Variant};
use berolina_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::openings::figures::numbered;
use crate::playouts::fresh_games_in_words;
use crate::sentence::qualified;

pub(crate) const JOB: &str = "openings";
pub(crate) const VERSION: u32 = 1;
/// How many of the next moves in the search's order are set against its choice.
const RIVALS: usize = 2;

/// The result of a run, as `summary.json` holds it. The search decides the order of the moves, and
/// fresh games give their figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format.
    pub version: u32,
    /// The result in words.
    pub answer: String,
    /// The variant's name.
    pub variant: String,
    /// The variant, with the definitions of its pawns.
    pub pawns: Variant,
    /// The start.
    pub fen: String,
    /// The seed.
    pub seed: u64,
    /// The limit on each move.
    pub limit: String,
    /// The name that an outside engine gave itself.
    pub engine: Option<String>,
    /// What came of adapting a network to the variant, in words, if the run did that.
    #[serde(default)]
    pub adaptation: Option<String>,
    /// The games that grew the tree.
    pub search_games: u64,
    /// The games that measured it.
    pub fresh_games: u64,
    /// The games of either kind that the player forfeited, which enter no figure.
    pub forfeits: u64,
    /// The first moves, with the search's choice first.
    pub moves: Vec<MoveScore>,
    /// The best first moves, each with its best continuation.
    pub main_lines: Vec<MainLine>,
    /// The whole tree: each position in which it has moves, once.
    pub positions: Vec<Branch>,
}

/// A move, and the fresh games that reached the position after it by any order of moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveScore {
    /// The move in coordinates, such as `g1f3`. Its key in JSON is `move`.
    #[serde(rename = "move")]
    pub mv: String,
    /// The move in SAN.
    pub san: String,
    /// The games; at least one.
    pub games: u64,
    /// Those that differ. Only they narrow the interval.
    #[serde(default)]
    pub distinct_games: u64,
    /// The games that White won.
    pub white_wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that Black won.
    pub black_wins: u64,
    /// White's score.
    pub white_score: f64,
    /// Its 95% interval.
    pub white_score_interval: (f64, f64),
    /// The games that the search gave the position, which enter none of the other figures.
    pub search_games: u64,
}

/// A position in which the tree has moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Branch {
    /// The position.
    pub fen: String,
    /// A shortest way to it, such as `1. e2c4 Nf6`.
    pub line: String,
    /// Its moves, with the search's choice first.
    pub moves: Vec<MoveScore>,
}

/// A first move, and then the search's choice for each side in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MainLine {
    /// The moves as text, such as `1. e2c4 Nf6`.
    pub line: String,
    /// The position after them.
    pub fen: String,
    /// Each of the moves with its figures.
    pub moves: Vec<MoveScore>,
}

impl MoveScore {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate::new(self.white_score, Some(self.white_score_interval))
    }
}

impl Summary {
    /// Reads the tree in a run's folder. It takes no lock.
    ///
    /// # Errors
    /// If the folder holds no such run, or one that has never finished.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let path = folder.as_ref().to_owned();
        let job = Job::visit(&path, JOB, &Control::default())?;
        job.read_json(SUMMARY_FILE)?.ok_or(Error::Unfinished { path })
    }

    /// The tree's moves in a position, however it was reached; none if it lies outside the tree.
    pub fn moves_from(&self, position: &Position) -> &[MoveScore] {
        let fen = position.fen();
        // The two counters depend on the way there.
        let is_it = |branch: &&Branch| branch.fen.split(' ').take(4).eq(fen.split(' ').take(4));
        let branch = self.positions.iter().find(is_it);
        let branch = branch.filter(|_| position.rules() == self.pawns.rules());
        branch.map_or(&[], |branch| &branch.moves)
    }

    /// The result in a few sentences.
    pub(crate) fn in_words(&self, start: &Position, provisos: Vec<String>) -> String {
        let Some((choice, others)) = self.moves.split_first() else { return String::new() };
        let name = |it: &MoveScore| numbered(start, &it.san);
        let scored = |it: &MoveScore| {
            let games = fresh_games_in_words(it.games, it.distinct_games);
            format!("{}, after which White scored {} in {games}", name(it), percent(it.estimate()))
        };
        let lead = |other: &MoveScore| {
            let lead = choice.estimate().minus(&other.estimate());
            lead.map(|lead| 100.0 * start.turn().pick(lead, -lead))
        };
        // Among all the moves one would often seem better by luck, so only the next few may object.
        let rivals = others.iter().take(RIVALS);
        let rivals = rivals.filter(|it| lead(it).interval().is_some_and(|(_, high)| high < 0.0));
        if let Some(better) = rivals.min_by(|a, b| lead(a).value().total_cmp(&lead(b).value())) {
            let claim = format!("the search's choice, {}, was not borne out.", name(choice));
            return format!(
                "{} The fresh games favour {}, by {}. More games in the search would settle it.",
                qualified(provisos, &claim),
                scored(better),
                number(lead(better).map(|lead| -lead), 1, " points"),
            );
        }
        let claim = format!("the best first move found is {}.", scored(choice));
        let comparison = others.first().map_or(String::new(), |second| {
            let (lead, second) = (lead(second), name(second));
            match lead.interval() {
                Some((low, _)) if low > 0.0 => {
                    format!(
                        " It beat the second choice, {second}, by {}.",
                        number(lead, 1, " points")
                    )
                }
                _ => format!(" Those games cannot tell it from the second choice, {second}."),
            }
        });
        qualified(provisos, &claim) + &comparison
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The answer where the search ranked three moves in order, each measured to within two points.
    fn answer(scores: [f64; 3], provisos: &[&str]) -> String {
        let each = |(san, score): (&str, f64)| {
            json!({
                "move": "", "san": san, "games": 900, "distinct_games": 90, "white_wins": 0,
                "draws": 0, "black_wins": 0, "white_score": score, "search_games": 0,
                "white_score_interval": [score - 0.02, score + 0.02],
            })
        };
        let summary = json!({
            "version": 1, "answer": "", "variant": "", "pawns": Variant::chess(), "fen": "",
            "seed": 1, "limit": "", "search_games": 0, "fresh_games": 0, "forfeits": 0,
            "main_lines": [], "positions": [],
            "moves": Vec::from_iter(["e4", "d4", "c4"].into_iter().zip(scores).map(each)),
        });
        let provisos = provisos.iter().map(ToString::to_string).collect();
        Summary::deserialize(summary).unwrap().in_words(&Variant::chess().start(), provisos)
    }

    #[test]
    fn no_move_is_called_best_against_its_own_figures() {
        assert_eq!(
            answer([0.55, 0.56, 0.50], &["leaving out 3 forfeited games"]),
            "Leaving out 3 forfeited games, the best first move found is 1. e4, after which White \
             scored 55.0% (53.0% to 57.0%) in 900 fresh games (90 distinct). Those games cannot \
             tell it from the second choice, 1. d4."
        );
        let refuted = answer([0.50, 0.45, 0.60], &[]);
        assert!(refuted.contains("favour 1. c4") && !refuted.contains("best"), "{refuted}");
    }
}
