//! What the steps of the search know about the node that they work on.

use berolina_rules::{Move, Position};

use super::history::Context;
use crate::score::INFINITE;

/// The scores that matter: those strictly between alpha and beta.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) alpha: i32,
    pub(super) beta: i32,
}

impl Window {
    pub(super) const FULL: Window = Window { alpha: -INFINITE, beta: INFINITE };

    /// Asks only whether the score exceeds `alpha`.
    #[inline(always)]
    pub(super) fn above(alpha: i32) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    /// The same window from the other side.
    #[inline(always)]
    pub(super) fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// Whether an exact score is wanted, as on the principal variation.
    #[inline(always)]
    pub(super) fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// What the parent expects of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expected {
    /// It lies on the principal variation.
    Exact,
    /// Some move will beat beta.
    Cutoff,
    /// No move will beat alpha.
    FailLow,
}

impl Expected {
    /// What to expect of a child searched with a closed window.
    #[inline(always)]
    pub(super) fn reply(self) -> Expected {
        if self == Expected::Cutoff { Expected::FailLow } else { Expected::Cutoff }
    }
}

pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    pub(super) depth: i32,
    pub(super) expected: Expected,
    pub(super) table_move: Option<Move>,
    /// The static evaluation; meaningless in check.
    pub(super) evaluation: i32,
    /// Whether the evaluation has risen since this side's last move.
    pub(super) improving: bool,
    pub(super) context: Context,
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn is_pv(&self) -> bool {
        self.expected == Expected::Exact
    }
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    /// How many moves came before it.
    pub(super) order: i32,
    pub(super) is_quiet: bool,
    pub(super) history: i32,
}
