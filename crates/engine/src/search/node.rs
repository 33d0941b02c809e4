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

    /// Whether the window holds a score, and lies within their range.
    pub(super) fn is_valid(self) -> bool {
        -INFINITE <= self.alpha && self.alpha < self.beta && self.beta <= INFINITE
    }

    /// Whether an exact score is wanted, as on the principal variation.
    #[inline(always)]
    pub(super) fn is_open(self) -> bool {
        self.beta - self.alpha > 1
    }
}

/// What the parent expects of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeType {
    /// It lies on the principal variation.
    Pv,
    /// Some move will beat beta.
    Cut,
    /// No move will beat alpha.
    All,
}

impl NodeType {
    /// What to expect of a child searched with a closed window.
    #[inline(always)]
    pub(super) fn reply(self) -> NodeType {
        if self == NodeType::Cut { NodeType::All } else { NodeType::Cut }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    pub(super) depth: i32,
    pub(super) node_type: NodeType,
    pub(super) tt_move: Option<Move>,
    /// The static evaluation; meaningless in check.
    pub(super) static_eval: i32,
    /// Whether the evaluation has risen since this side's last move, or is enough as it is.
    pub(super) improving: bool,
    /// The size of the evaluation's correction.
    pub(super) doubt: i32,
    /// Whether this or an earlier search had the node on its principal variation.
    pub(super) was_pv: bool,
    pub(super) context: Context,
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn is_pv(&self) -> bool {
        self.node_type == NodeType::Pv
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
