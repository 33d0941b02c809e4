//! An opening tree as it is published.

use std::path::Path;

use berolina_io::Control;
use berolina_play::job::{Job, SUMMARY_FILE};
use berolina_report::prose::{counted, number, percent};
use berolina_rules::{Position, Variant};
use berolina_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::openings::figures::numbered;

pub(crate) const JOB: &str = "openings";
pub(crate) const VERSION: u32 = 1;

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
    /// Those that White won.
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
    pub(crate) fn in_words(&self, start: &Position) -> String {
        let Some((best, others)) = self.moves.split_first() else { return String::new() };
        let answer = format!(
            "The best first move found is {}, after which White scored {} in {}.",
            numbered(start, &best.san),
            percent(best.estimate()),
            counted(best.games, "fresh game"),
        );
        let Some(second) = others.first() else { return answer };
        let lead = best.estimate().minus(&second.estimate());
        let lead = lead.map(|lead| 100.0 * start.turn().pick(lead, -lead));
        let second = numbered(start, &second.san);
        let comparison = match lead.interval() {
            Some((low, _)) if low > 0.0 => {
                format!("It beat the second choice, {second}, by {}.", number(lead, 1, " points"))
            }
            Some((_, high)) if high < 0.0 => {
                let lag = number(lead.map(|lead| -lead), 1, " points");
                format!("But the second choice, {second}, did better there, by {lag}.")
            }
            _ => format!("Those games cannot tell it from the second choice, {second}."),
        };
        format!("{answer} {comparison}")
    }
}
