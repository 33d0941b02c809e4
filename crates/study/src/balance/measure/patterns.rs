//! The pawn structures that a study counts: one for each such term of the evaluation.

use std::ops::Range;

use berolina_engine::{Term, Tracer, Weights};
use berolina_rules::{Position, Variant};

/// Some cases of one term, counted together. A term that is a list has one row, and a single value
/// has one column too.
#[derive(Debug, PartialEq)]
pub(crate) struct Pattern {
    /// The term's name in a weights file.
    pub(crate) term: &'static str,
    pub(crate) name: &'static str,
    pub(crate) meaning: &'static str,
    rows: Range<usize>,
    columns: Range<usize>,
    /// The row and column of the case that is drawn.
    example: (usize, usize),
}

const fn pattern(
    (term, rows, columns): (&'static str, Range<usize>, Range<usize>),
    example: (usize, usize),
    name: &'static str,
    meaning: &'static str,
) -> Pattern {
    Pattern { term, name, meaning, rows, columns, example }
}

/// The rarer ones stand last.
#[rustfmt::skip]
pub(crate) const PATTERNS: [Pattern; 17] = [
    pattern(("supported", 0..1, 0..6), (0, 2), "supported pawn",
        "A friendly pawn defends it."),
    pattern(("phalanx", 0..1, 0..6), (0, 2), "phalanx pawn",
        "It can step to a square that a friendly pawn attacks."),
    pattern(("isolated", 0..1, 0..1), (0, 0), "isolated pawn",
        "No friendly pawn can ever defend it, by steps alone."),
    pattern(("doubled", 0..1, 0..1), (0, 0), "doubled pawn",
        "A friendly pawn stands on a square that it can reach by steps."),
    pattern(("blocked", 0..1, 0..1), (0, 0), "blocked pawn",
        "Every square that it steps to is occupied."),
    // Pawns attack each other in pairs, so all levers together would cancel.
    pattern(("lever", 0..1, 3..6), (0, 3), "advanced lever",
        "It stands in the enemy's half and attacks an enemy pawn."),
    pattern(("bishop_pawns", 0..1, 0..1), (0, 0), "pawn on its bishop's colour",
        "It stands on a square colour that one of its own bishops travels."),
    pattern(("shelter", 1..3, 0..2), (1, 0), "sheltering pawn",
        "It stands one or two ranks ahead of its king, and at most one file aside."),
    pattern(("storm", 1..4, 0..2), (2, 0), "enemy pawn before the king",
        "It stands up to three ranks ahead of the king, and at most one file aside."),
    pattern(("king_file", 0..1, 0..2), (0, 1), "king on a file without its pawns",
        "No friendly pawn stands on the king's file."),
    pattern(("free_path", 0..1, 0..6), (0, 3), "pawn with a free path",
        "It has a route to promotion that no pawn holds and no enemy pawn attacks. From the fourth \
         rank on, it is a runner."),
    pattern(("stoppers", 0..1, 0..6), (0, 3), "passed pawn",
        "No enemy pawn can ever block or attack its way."),
    pattern(("runner_step", 3..4, 0..4), (3, 1), "runner with a safe step",
        "It can step to an empty square that the enemy does not attack."),
    pattern(("runner_own_king", 0..4, 0..2), (1, 0), "runner near its king",
        "Its own king is one or two moves away."),
    pattern(("runner_enemy_king", 0..4, 3..7), (1, 3), "runner far from the enemy king",
        "The enemy king is four or more moves away."),
    pattern(("runner_off_colour", 0..1, 0..1), (0, 0), "runner off the bishop's colour",
        "It stands on the square colour that the enemy's only bishop does not travel."),
    pattern(("unstoppable", 0..1, 0..1), (0, 0), "unstoppable runner",
        "The enemy king, with no piece to help it, could not catch it on an empty board."),
];

/// White's count less Black's, for each of the [`PATTERNS`].
pub(super) type Counts = [i8; PATTERNS.len()];

impl Pattern {
    fn term(&self) -> Term {
        Term::by_name(self.term).expect("a test finds every pattern's term")
    }

    /// The term, and the case of it to draw.
    pub(crate) fn example(&self) -> (Term, usize) {
        let (term, (row, column)) = (self.term(), self.example);
        (term, row * term.shape().width() + column)
    }
}

/// Counts the patterns by asking the evaluation, so that they are right for any pawn.
pub(super) struct PatternCounter {
    tracer: Tracer,
    /// For each slot of the weights, the pattern that it belongs to.
    pattern_of: Vec<Option<usize>>,
}

impl PatternCounter {
    /// Unlike armies have none, since one side's pattern is then not the other's.
    pub(super) fn new(variant: &Variant) -> Option<Self> {
        let weights = variant.is_symmetric().then(|| Weights::material(variant))?;
        let mut pattern_of = vec![None; Term::slot_count()];
        for (place, pattern) in PATTERNS.iter().enumerate() {
            let term = pattern.term();
            for row in pattern.rows.clone() {
                let first = term.slots().start + row * term.shape().width();
                pattern_of[first..][pattern.columns.clone()].fill(Some(place));
            }
        }
        Some(Self { tracer: Tracer::new(&weights), pattern_of })
    }

    /// The counts, unless the position is an ending that the evaluation knows by rule.
    pub(super) fn count(&mut self, position: &Position) -> Option<Counts> {
        let mut counts = Counts::default();
        for &(slot, count) in self.tracer.trace(position)?.counts() {
            if let Some(place) = self.pattern_of[slot % self.pattern_of.len()] {
                counts[place] += count as i8;
            }
        }
        Some(counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_structure_term_has_one_pattern_within_its_shape() {
        for term in Term::all().filter(|term| term.family().is_pawn_structure()) {
            let own: Vec<_> = PATTERNS.iter().filter(|it| it.term() == term).collect();
            let [pattern] = own[..] else { panic!("{term:?} has {} patterns", own.len()) };
            let (width, (row, column)) = (term.shape().width(), pattern.example);
            assert!(pattern.columns.end <= width && pattern.rows.end * width <= term.slots().len());
            assert!(pattern.rows.contains(&row) && pattern.columns.contains(&column), "{term:?}");
        }
    }

    #[test]
    fn a_position_has_the_patterns_that_can_be_counted_by_hand() {
        // White: a5, c2, c3 and h2, with the king on g1. Black: c4, f7, g7 and h7, with it on g8.
        let fen = "r5k1/5ppp/8/P7/2p5/2P5/2P4P/R5K1 w - - 0 1";
        let variant = Variant::chess();
        let position = Position::from_fen(&variant, fen).unwrap();
        let counts = PatternCounter::new(&variant).unwrap().count(&position).unwrap();
        let found: Vec<_> = PATTERNS.iter().map(|it| it.term).zip(counts).collect();
        let expected = [
            ("phalanx", -3),
            ("isolated", 4 - 1),
            ("doubled", 1),
            ("blocked", 2 - 1),
            ("shelter", 1 - 3),
            ("king_file", 1),
            ("stoppers", 1 - 1),
            ("runner_step", 0),
            ("runner_enemy_king", 1),
        ];
        assert!(expected.iter().all(|count| found.contains(count)), "{found:?}");
    }
}
