//! A game's variations and annotation glyphs, which only an analysis board wants.

use berolina_rules::{Move, Position};

use super::entry::{Aside, COMMENT_END};
use super::token::NULL_MOVES;
use super::{Entry, Remarks};
use crate::GameRecord;
use crate::error::{Error, Result};

/// A move in a tree of variations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeMove {
    /// The place of the move before it in the same list, unless it is played from the start.
    pub parent: Option<usize>,
    /// The position in which it is played.
    pub before: Position,
    /// The move.
    pub mv: Move,
    /// The comments that go with it.
    pub remarks: Remarks,
    /// Its numeric annotation glyphs.
    pub glyphs: Vec<u8>,
}

impl TreeMove {
    fn new(parent: Option<usize>, before: Position, mv: Move) -> Self {
        Self { parent, before, mv, remarks: Remarks::default(), glyphs: Vec::new() }
    }

    fn take_comments(&mut self, comments: &mut String) {
        self.remarks.add(&std::mem::take(comments));
    }
}

/// A variation that is being read.
struct Variation {
    /// The move to which it gives an alternative.
    replaced: usize,
    latest: Option<usize>,
    /// The comments since its latest move. Those before its first go with that one.
    comments: String,
}

impl Entry {
    /// The comments before the first move.
    pub fn first_remarks(&self) -> Remarks {
        Remarks::of(self.first_comment())
    }

    /// The main line of `game`, which is this entry replayed, and then the moves of the variations
    /// if the reader [kept them](super::Reader::with_variations).
    pub fn tree(&self, game: &GameRecord) -> Result<Vec<TreeMove>> {
        let main_line = game.positions().enumerate();
        let mut tree: Vec<_> = main_line
            .map(|(index, (before, ply))| TreeMove::new(index.checked_sub(1), before, ply.mv))
            .collect();
        for (played, text) in tree.iter_mut().zip(self.commented_moves()) {
            played.remarks.add(text.comment);
        }

        let mut open = Vec::<Variation>::new();
        let mut asides = self.asides.iter();
        while let Some((aside, line)) = asides.next() {
            let latest = |plies: usize| match open.last() {
                Some(variation) => variation.latest,
                None => plies.min(game.plies().len()).checked_sub(1),
            };
            match aside {
                Aside::Open(plies) => {
                    let unplaced =
                        || Error::invalid("this variation follows no move").at_line(*line);
                    let replaced = latest(*plies).ok_or_else(unplaced)?;
                    open.push(Variation { replaced, latest: None, comments: String::new() });
                }
                Aside::Glyph(plies, nag) => {
                    if let Some(at) = latest(*plies) {
                        tree[at].glyphs.push(*nag);
                    }
                }
                Aside::Comment(text, ends) => {
                    let Some(variation) = open.last_mut() else { continue };
                    variation.comments.push_str(text);
                    variation.comments.push(if *ends { COMMENT_END } else { ' ' });
                }
                Aside::Move(word) if !NULL_MOVES.contains(&word.as_str()) => {
                    let Some(variation) = open.last_mut() else { continue };
                    variation.play(word, &mut tree).map_err(|error| error.at_line(*line))?;
                }
                // A null move shows a threat. No board can follow it, so the rest becomes prose.
                Aside::Move(_) | Aside::Close => {
                    let Some(mut variation) = open.pop() else { continue };
                    if let Aside::Move(pass) = aside {
                        let rest = rest_of_variation(asides.by_ref().map(|(aside, _)| aside));
                        variation.comments += &format!("({pass} {rest}{COMMENT_END}");
                    }
                    let last = variation.latest.unwrap_or(variation.replaced);
                    tree[last].take_comments(&mut variation.comments);
                }
            }
        }
        Ok(tree)
    }
}

impl Variation {
    fn play(&mut self, word: &str, tree: &mut Vec<TreeMove>) -> Result<()> {
        let (parent, before) = match self.latest {
            Some(at) => {
                tree[at].take_comments(&mut self.comments);
                (Some(at), tree[at].before.play(tree[at].mv))
            }
            None => (tree[self.replaced].parent, tree[self.replaced].before),
        };
        let mv = before
            .parse_move(word)
            .map_err(|error| Error::invalid(format_args!("in a variation: {error}")))?;
        self.latest = Some(tree.len());
        tree.push(TreeMove::new(parent, before, mv));
        Ok(())
    }
}

/// The tokens up to the `)` that closes the current variation, and that one, as text.
fn rest_of_variation<'a>(asides: impl Iterator<Item = &'a Aside>) -> String {
    let (mut words, mut depth) = (Vec::new(), 1);
    for aside in asides {
        let (word, deeper) = match aside {
            Aside::Open(_) => ("(", 1),
            Aside::Close => (")", -1),
            Aside::Move(text) | Aside::Comment(text, _) => (text.trim(), 0),
            Aside::Glyph(..) => continue,
        };
        words.push(word);
        depth += deeper;
        if depth == 0 {
            break;
        }
    }
    words.join(" ").replace("( ", "(").replace(" )", ")")
}
