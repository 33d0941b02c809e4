//! What the games so far say of every handicap, played or not.
//!
//! Army A's lead in Elo is taken to be jointly normal over the handicaps. Those that share men are
//! correlated, so a game without the c- and f-pawns also says something of each pawn alone. Every
//! set of men has an error of its own besides, so with enough games its own results prevail.
//!
//! The figures below only decide where the search looks first. No reported score rests on them.

use std::f64::consts::LN_10;

use berolina_rules::{Board, Color, Piece, Role, Square};
use berolina_stats::score_from_elo;

use crate::handicap::handicap::Handicap;

/// The deviation of the difference between the armies.
const ARMIES: f64 = 200.0;
/// The deviation of the worth of all material, as a share of it. It varies with the search.
const SCALE: f64 = 0.25;
/// The deviation of a man's worth from that of his fellows on other squares.
const SQUARE: f64 = 35.0;
/// The deviation from the sum of the parts, for each man after the first.
const INTERACTION: f64 = 20.0;
/// The worth of moving first, and its deviation.
const MOVE: (f64, f64) = (12.0, 15.0);
/// The variance of a game's score, as a share of what it would be without draws.
const DISPERSION: f64 = 0.8;
/// The slope of the log odds in Elo.
const LOGIT: f64 = LN_10 / 400.0;

/// The worth of an army's man at the start of a game, and its deviation.
fn worth(role: Role) -> (f64, f64) {
    match role {
        Role::Pawn => (90.0, 45.0),
        Role::Knight | Role::Bishop => (380.0, 60.0),
        Role::Rook => (530.0, 80.0),
        Role::Queen => (1100.0, 150.0),
        Role::King => (0.0, 0.0),
    }
}

/// A normal distribution of the lead with each set of men and, last, of the worth of the move.
#[derive(Clone)]
pub(crate) struct Belief {
    means: Vec<f64>,
    covariance: Vec<Vec<f64>>,
    /// For each handicap its set of men, and the share of its games that A begins less the rest.
    handicaps: Vec<(usize, f64)>,
}

/// A handicap's lead for army A.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub(crate) elo: f64,
    pub(crate) variance: f64,
}

impl Belief {
    /// The belief before any game.
    pub(crate) fn new(base: &Board, handicaps: &[Handicap]) -> Self {
        let mut boards: Vec<&Board> = Vec::new();
        let mut places = Vec::new();
        for handicap in handicaps {
            let board = handicap.starts[Color::White].board();
            let set = boards.iter().position(|&known| known == board).unwrap_or(boards.len());
            boards.extend((set == boards.len()).then_some(board));
            let firsts = Color::ALL.map(|color| sign(handicap.moves_first(color)));
            places.push((set, (firsts[0] + firsts[1]) / 2.0));
        }
        let sets: Vec<Men> = boards.into_iter().map(|board| Men::new(base, board)).collect();

        let mut covariance = vec![vec![0.0; sets.len() + 1]; sets.len() + 1];
        for (row, one) in sets.iter().enumerate() {
            for (column, other) in sets.iter().enumerate() {
                covariance[row][column] = one.covariance(other);
            }
            let further_men = one.changes.len().saturating_sub(1) as f64;
            covariance[row][row] += further_men * INTERACTION * INTERACTION;
        }
        covariance[sets.len()][sets.len()] = MOVE.1 * MOVE.1;
        let means = sets.iter().map(|men| men.lead).chain([MOVE.0]).collect();
        Self { means, covariance, handicaps: places }
    }

    /// The lead with a handicap, over both colours.
    pub(crate) fn lead(&self, handicap: usize) -> Lead {
        let (set, first) = self.handicaps[handicap];
        self.lead_with(set, first)
    }

    fn lead_with(&self, set: usize, first: f64) -> Lead {
        let (last, covariance) = (self.means.len() - 1, &self.covariance);
        let of_the_move = first * (2.0 * covariance[set][last] + first * covariance[last][last]);
        Lead {
            elo: self.means[set] + first * self.means[last],
            variance: covariance[set][set] + of_the_move,
        }
    }

    /// Takes in army A's points from some games of a handicap, all of which the same army began.
    /// This is a Kalman filter's step, with the likelihood taken as normal about the new mode.
    pub(crate) fn observe(&mut self, handicap: usize, moves_first: bool, games: f64, points: f64) {
        let (set, first, last) =
            (self.handicaps[handicap].0, sign(moves_first), self.means.len() - 1);
        let Lead { elo, variance } = self.lead_with(set, first);
        let pull =
            |lead: f64| variance * LOGIT * (points - games * score_from_elo(lead)) / DISPERSION;
        // Newton's steps would overshoot after a surprise, and the mode lies within the first one.
        let (mut low, mut high) = (elo + pull(elo).min(0.0), elo + pull(elo).max(0.0));
        while high - low > 0.01 {
            let middle = (low + high) / 2.0;
            *(if middle - elo < pull(middle) { &mut low } else { &mut high }) = middle;
        }
        let mode = (low + high) / 2.0;
        let score = score_from_elo(mode);
        let information = games * score * (1.0 - score) * LOGIT * LOGIT / DISPERSION;

        let ties: Vec<f64> =
            self.covariance.iter().map(|row| row[set] + first * row[last]).collect();
        let gain = information / (1.0 + variance * information);
        for ((mean, row), tie) in self.means.iter_mut().zip(&mut self.covariance).zip(&ties) {
            *mean += tie * (mode - elo) / variance;
            row.iter_mut().zip(&ties).for_each(|(cell, other)| *cell -= gain * tie * other);
        }
    }
}

fn sign(is_positive: bool) -> f64 {
    if is_positive { 1.0 } else { -1.0 }
}

/// A set of men, as it differs from the base position.
struct Men {
    /// What all its material is expected to be worth to army A.
    lead: f64,
    /// Each man that is added (+1) or taken off (−1).
    changes: Vec<(Square, Piece, f64)>,
}

impl Men {
    fn new(base: &Board, board: &Board) -> Self {
        let mut men = Self { lead: 0.0, changes: Vec::new() };
        for square in Square::all() {
            let (old, new) = (base.piece_at(square), board.piece_at(square));
            men.lead += new.map_or(0.0, |it| it.color.pick(1.0, -1.0) * worth(it.role).0);
            if old != new {
                men.changes.extend(old.map(|piece| (square, piece, -1.0)));
                men.changes.extend(new.map(|piece| (square, piece, 1.0)));
            }
        }
        men
    }

    fn covariance(&self, other: &Self) -> f64 {
        let mut sum = ARMIES * ARMIES + SCALE * SCALE * self.lead * other.lead;
        for &(square, piece, change) in &self.changes {
            for &(its_square, _, its_change) in other.changes.iter().filter(|it| it.1 == piece) {
                let of_the_square = if square == its_square { SQUARE * SQUARE } else { 0.0 };
                let of_the_role = worth(piece.role).1;
                sum += change * its_change * (of_the_role * of_the_role + of_the_square);
            }
        }
        sum
    }
}
