//! The moves of a game's variations, which only an analysis board wants.

use berolina_rules::{Move, Position};

use super::entry::COMMENT_END;
use super::{Entry, comment};
use crate::GameRecord;
use crate::error::{Error, Result};

/// A token within parentheses, as the reader met it.
#[derive(Clone, Debug)]
pub(super) enum Aside {
    /// A `(`, after so many moves of the main line.
    Open(usize),
    Close,
    Move(String),
    /// A line of a comment, and whether it is the last.
    Comment(String, bool),
}

/// A move in a tree of variations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeMove {
    /// The place of the move before it in the same list, unless it is played from the start.
    pub parent: Option<usize>,
    /// The position in which it is played.
    pub before: Position,
    /// The move.
    pub mv: Move,
    /// The prose that follows it.
    pub comment: String,
}

impl Entry {
    /// The main line of `game`, which is this entry replayed, and then the moves of the variations
    /// if the reader [kept them](super::Reader::with_variations).
    #[doc(hidden)]
    pub fn tree(&self, game: &GameRecord) -> Result<Vec<TreeMove>> {
        let mut tree = Vec::new();
        for (index, (before, ply)) in game.positions().enumerate() {
            let parent = index.checked_sub(1);
            tree.push(TreeMove { parent, before, mv: ply.mv, comment: String::new() });
        }
        for (plies, text) in game.comments().filter(|(plies, _)| *plies > 0) {
            text.clone_into(&mut tree[plies - 1].comment);
        }

        // The latest move of the line being read, and of each line that it branches from.
        let (mut latest, mut outer) = (None, Vec::new());
        for (aside, line) in &self.asides {
            match aside {
                Aside::Open(plies) => {
                    let replaced = if outer.is_empty() { plies.checked_sub(1) } else { latest };
                    let unplaced =
                        || Error::invalid("this variation follows no move").at_line(*line);
                    latest = tree[replaced.ok_or_else(unplaced)?].parent;
                    outer.push((replaced, tree.len()));
                }
                Aside::Close => latest = outer.pop().and_then(|(replaced, _)| replaced),
                Aside::Move(word) => {
                    let before =
                        latest.map_or(*game.start(), |at| tree[at].before.play(tree[at].mv));
                    let mv = before.parse_move(word).map_err(|error| {
                        Error::invalid(format_args!("in a variation: {error}")).at_line(*line)
                    })?;
                    tree.push(TreeMove { parent: latest, before, mv, comment: String::new() });
                    latest = Some(tree.len() - 1);
                }
                // A comment that opens a variation has no move to follow.
                Aside::Comment(text, ends) => {
                    let first = outer.last().map_or(0, |(_, first)| *first);
                    if let Some(at) = latest.filter(|at| *at >= first) {
                        tree[at].comment.push_str(text);
                        tree[at].comment.push(if *ends { COMMENT_END } else { ' ' });
                    }
                }
            }
        }
        for side_move in &mut tree[game.plies().len()..] {
            side_move.comment = comment::prose(&side_move.comment);
        }
        Ok(tree)
    }
}
