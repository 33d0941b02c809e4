//! Finds labels that are from another side than the one they were read for.
//!
//! The side with more material usually wins, whoever is to move. If that holds on White's turns and
//! the opposite on Black's, the labels change sides with the turn.

use std::cmp::Ordering;
use std::path::Path;

use berolina_records::LabelledPosition;
use berolina_rules::{ByColor, Color, Role};

use crate::Error;

const PAWNS_WORTH: [i32; 6] = [1, 3, 3, 5, 9, 0];

/// A smaller lead says little, since it may be about to be taken back.
const CLEAR_LEAD: i32 = 2;

/// Results and scores are checked apart, since a file may have them from different sides.
#[derive(Default)]
pub(super) struct ViewpointCheck {
    results: ByColor<Votes>,
    scores: ByColor<Votes>,
}

/// The labels that favour the side with more material, and those that favour the other.
#[derive(Clone, Copy, Default)]
struct Votes {
    with: u64,
    against: u64,
}

impl Votes {
    fn add(&mut self, lead: i32, label: Option<Ordering>) {
        self.with += u64::from(label == Some(lead.cmp(&0)));
        self.against += u64::from(label == Some(0.cmp(&lead)));
    }

    fn reversed(self) -> Self {
        Self { with: self.against, against: self.with }
    }

    /// Two to one, and three standard deviations from a coin's toss.
    fn clearly_against(self) -> bool {
        let (with, against) = (self.with as f64, self.against as f64);
        against > 2.0 * with && against - with > 3.0 * (against + with).sqrt()
    }
}

impl ViewpointCheck {
    pub(super) fn add(&mut self, line: &LabelledPosition) {
        let (board, turn) = (line.position.board(), line.position.turn());
        let worth = |color| -> i32 {
            let men = Role::ALL.map(|role| board.pieces(color, role).count() as i32);
            men.into_iter().zip(PAWNS_WORTH).map(|(men, worth)| men * worth).sum()
        };
        let lead = worth(Color::White) - worth(Color::Black);
        if lead.abs() >= CLEAR_LEAD {
            self.results[turn].add(lead, line.result.partial_cmp(&0.5));
            self.scores[turn].add(lead, line.score.map(|score| score.cmp(&0)));
        }
    }

    /// `side_to_move` says how the labels were read.
    pub(super) fn finish(self, path: &Path, side_to_move: bool) -> Result<(), Error> {
        let pairs = [(self.results, self.scores), (self.scores, self.results)];
        for (votes, others) in pairs {
            let (white, black) = (votes[Color::White], votes[Color::Black]);
            if !black.clearly_against() || white.with < white.against {
                continue;
            }
            let cause = match side_to_move {
                _ if others[Color::Black].reversed().clearly_against() => {
                    "Its results and its scores are from different sides; write both for White"
                }
                false => "They are for the side to move: give --side-to-move",
                true => "They are for White: leave out --side-to-move",
            };
            let (against, of) = (black.against, black.against + black.with);
            return Err(Error::Viewpoint { path: path.to_owned(), against, of, cause });
        }
        Ok(())
    }
}
