//! From a game with its variations to PGN.

use berolina_records::{Ending, GameRecord, Ply, pgn};
use berolina_rules::{Color, Game, GameResult, Move, Position};

use super::position::{check_length, move_number, read_fen};
use super::tree::{Branch, GameTree};
use crate::error::Refusal;

const LINE_WIDTH: usize = 79;
/// As deep as the PGN reader goes.
const MAX_NESTING: usize = 100;

pub(crate) fn export(tree: &GameTree) -> Result<String, Refusal> {
    let moves = CheckedMoves::of(tree).map_err(Refusal::invalid)?;
    let record = record(tree, &moves);

    // The records' own writer knows the tags, and no variations.
    let mut main_line = Vec::new();
    pgn::write(&mut main_line, &record).map_err(Refusal::failed)?;
    let main_line = String::from_utf8_lossy(&main_line);
    let tags = main_line.split("\n\n").next().unwrap_or_default();

    let mut words = [comment(&tree.data), comment(&tree.comment)].concat();
    moves.write_line(&moves.first, 0, &mut words)?;
    words.push(record.result().map_or("*", GameResult::as_str).to_owned());
    Ok(format!("{tags}\n\n{}\n", wrapped(&words)))
}

/// The tree's moves, found legal, and each with its continuations.
struct CheckedMoves<'a> {
    start: Position,
    first: Vec<usize>,
    moves: Vec<Checked<'a>>,
}

struct Checked<'a> {
    branch: &'a Branch,
    before: Position,
    mv: Move,
    next: Vec<usize>,
}

impl<'a> CheckedMoves<'a> {
    fn of(tree: &'a GameTree) -> Result<Self, String> {
        check_length(tree.moves.len())?;
        let start = read_fen(&tree.variant, &tree.start.fen)?;
        let (mut first, mut moves) = (Vec::new(), Vec::<Checked<'a>>::new());
        for (index, branch) in tree.moves.iter().enumerate() {
            let (before, siblings) = match branch.parent {
                None => (start, &mut first),
                Some(parent) => {
                    let parent = moves.get_mut(parent).ok_or("a move comes before its parent")?;
                    (parent.before.play(parent.mv), &mut parent.next)
                }
            };
            siblings.push(index);
            let mv = before.parse_move(&branch.step.uci).map_err(|error| error.to_string())?;
            moves.push(Checked { branch, before, mv, next: Vec::new() });
        }
        Ok(Self { start, first, moves })
    }

    fn main_line(&self) -> impl Iterator<Item = Move> {
        let indices = std::iter::successors(self.first.first(), |&&at| self.moves[at].next.first());
        indices.map(|&at| self.moves[at].mv)
    }

    /// Writes the first of the `choices`, the others in parentheses, and so on to the line's end.
    fn write_line<'s>(
        &'s self,
        mut choices: &'s [usize],
        depth: usize,
        words: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        if depth > MAX_NESTING {
            return Err(Refusal::invalid(format_args!(
                "variations are past the limit of {MAX_NESTING} deep"
            )));
        }
        let mut interrupted = true;
        while let [main, others @ ..] = choices {
            let Checked { branch, before, mv, next } = &self.moves[*main];
            let (mark, glyphs) = branch.notes.annotations();
            words.push(match interrupted || before.turn() == Color::White {
                true => format!("{} {}{mark}", move_number(before), before.san(*mv)),
                false => format!("{}{mark}", before.san(*mv)),
            });
            words.extend(glyphs);
            let after_move = words.len();
            words.extend(branch.notes.comments().iter().flat_map(|text| comment(text)));
            for other in others {
                let first = words.len();
                self.write_line(std::slice::from_ref(other), depth + 1, words)?;
                enclose(&mut words[first..], ['(', ')']);
            }
            (interrupted, choices) = (words.len() > after_move, next);
        }
        Ok(())
    }
}

fn record(tree: &GameTree, moves: &CheckedMoves<'_>) -> GameRecord {
    let mut record = GameRecord::new(tree.variant.clone(), moves.start);
    let mut game = Game::new(moves.start);
    for mv in moves.main_line() {
        game.play(mv);
        record.push(Ply::new(mv));
    }
    Color::ALL
        .into_iter()
        .zip(&tree.players)
        .for_each(|(color, name)| record.set_player(color, name));
    tree.tags.iter().for_each(|(name, value)| record.set_tag(name, value));
    record.set_detail(&tree.detail);
    match (GameResult::parse(&tree.result), game.outcome()) {
        (None, Some(outcome)) => record.finish(Some(outcome.result()), outcome.into()),
        (None, None) => {}
        (result, _) => {
            record.finish(result, Ending::named(&tree.ending).unwrap_or(Ending::Unknown))
        }
    }
    record
}

/// The words of a comment, in braces that nothing in it can close.
fn comment(text: &str) -> Vec<String> {
    let text = text.replace('{', "(").replace('}', ")");
    let mut words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
    enclose(&mut words, ['{', '}']);
    words
}

fn enclose(words: &mut [String], [open, close]: [char; 2]) {
    words.first_mut().into_iter().for_each(|first| first.insert(0, open));
    words.last_mut().into_iter().for_each(|last| last.push(close));
}

fn wrapped(words: &[String]) -> String {
    let mut lines = Vec::<String>::new();
    for word in words {
        // At the start of a line, these would begin an escape or a tag.
        let must_follow = word.starts_with(['%', '[']);
        match lines.last_mut() {
            Some(line) if must_follow || line.len() + 1 + word.len() <= LINE_WIDTH => {
                line.extend([" ", word])
            }
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
