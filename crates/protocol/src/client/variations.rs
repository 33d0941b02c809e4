//! The best lines of a search, kept as text since few callers want them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use berolina_rules::{Move, Position, Score};

/// More lines than any position has moves are not kept.
const MAX_LINES: u32 = 256;

/// A line of play that an engine reported.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// Its exact score, from the engine's side.
    pub score: Score,
    /// The depth of that score.
    pub depth: Option<u32>,
    /// Its moves, as far as they are legal.
    pub moves: Vec<Move>,
}

#[derive(Default)]
pub(super) struct Variations {
    by_multipv: BTreeMap<u32, (Score, Option<u32>, String)>,
    /// Whether the keys only give the order of arrival.
    unnumbered: bool,
}

impl Variations {
    pub(super) fn add_multipv(
        &mut self,
        multipv: u32,
        score: Score,
        depth: Option<u32>,
        moves: &str,
    ) {
        if multipv <= MAX_LINES {
            self.by_multipv.insert(multipv, (score, depth, moves.into()));
        }
    }

    /// XBoard does not number its lines, so each one outdates those of lesser depth. An iteration
    /// that is cut short may still follow its best line with shallower ones.
    pub(super) fn add_thinking(&mut self, score: Score, depth: u32, moves: &str) {
        self.unnumbered = true;
        let kept = std::mem::take(&mut self.by_multipv).into_values();
        self.by_multipv = (1..).zip(kept.filter(|(_, kept, _)| *kept >= Some(depth))).collect();
        self.add_multipv(self.by_multipv.len() as u32 + 1, score, Some(depth), moves);
    }

    /// The lines, best first, and each first move once.
    pub(super) fn read(&self, root: &Position) -> Vec<Variation> {
        let mut lines = Vec::<Variation>::new();
        for &(score, depth, ref text) in self.by_multipv.values() {
            let line = Variation { score, depth, moves: legal_moves(*root, text) };
            match lines.iter_mut().find(|known| known.moves.first() == line.moves.first()) {
                Some(known) if self.unnumbered => *known = line,
                Some(_) => {}
                None => lines.push(line),
            }
        }
        if self.unnumbered {
            lines.sort_by_key(|line| Reverse((line.depth, line.score.to_centipawns())));
        }
        lines
    }
}

pub(super) fn legal_moves(mut position: Position, text: &str) -> Vec<Move> {
    // XBoard allows further figures before the line, and move numbers within it.
    let words = text.split_whitespace().map(|word| word.rsplit('.').next().unwrap_or(word));
    let play = |word| {
        let mv = position.parse_move(word).ok()?;
        position = position.play(mv);
        Some(mv)
    };
    words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit())).map_while(play).collect()
}

#[cfg(test)]
mod tests {
    use berolina_rules::Variant;

    use super::*;

    #[test]
    fn an_unfinished_iteration_keeps_its_best_line_before_the_shallower_ones() {
        let mut variations = Variations::default();
        let lines = [(30, 4, "d4"), (20, 4, "c4"), (10, 5, "e4"), (20, 4, "c4")];
        for (centipawns, depth, moves) in lines {
            variations.add_thinking(Score::Centipawns(centipawns), depth, moves);
        }
        let lines = variations.read(&Variant::chess().start());
        let firsts: Vec<_> = lines.iter().map(|line| line.moves[0].to_string()).collect();
        assert_eq!(firsts, ["e2e4", "c2c4"]);
    }
}
