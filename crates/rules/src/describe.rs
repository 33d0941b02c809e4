//! The rules in plain words.

use crate::Color::{Black, White};
use crate::{Bitboard, Change, Direction, Pawn, PawnKind, Square, Variant};

impl Variant {
    /// The rules for people: each pawn in a sentence and a diagram, and then every other change.
    pub fn description(&self) -> String {
        let mut text = String::new();
        for color in if self.is_symmetric() { &[White][..] } else { &[White, Black] } {
            let (pawn, kind) = (self.pawn(*color), self.rules().pawn(*color));
            let side = if self.is_symmetric() { String::new() } else { format!("{color}: ") };
            text += &format!("{side}{}\n\n{}\n", kind.description(pawn), kind.sketch());
        }
        let kinds = [White, Black].map(|color| self.rules().pawn(color));
        if kinds.iter().any(|kind| kind.takes_en_passant()) {
            text += "To take en passant, a pawn captures onto the square that an enemy pawn has \
                     just stepped over, and removes that pawn.\n";
        }
        if kinds.iter().any(|kind| kind.can_return()) {
            text += "A step that can be undone does not restart the fifty-move count.\n";
        }
        for change in self.changes().iter().filter(|change| !change.is_of_pawns()) {
            text += &format!("{}\n", change.description());
        }
        if self.rules().has(Change::StalemateWins) {
            text += "Only bare kings are then too little material to win.\n";
        }
        text + "Every other rule is that of orthodox chess.\n"
    }
}

impl PawnKind {
    /// How it moves, in a few sentences, under the name of `pawn`.
    pub fn description(self, pawn: &Pawn) -> String {
        let ways = |directions: Vec<Direction>| {
            let words = directions.into_iter().map(|direction| match direction {
                Direction::Forward => "straight ahead",
                Direction::Diagonal => "diagonally",
                Direction::Sideways => "sideways",
            });
            match words.collect::<Vec<_>>()[..] {
                [first, second, third] => format!("{first}, {second} or {third}"),
                ref fewer => fewer.join(" or "),
            }
        };
        let has = |change| self.changes().has(change);
        let origin = match (has(Change::SemiTorpedo), has(Change::Torpedo)) {
            (true, _) => "its second or third rank",
            (_, true) => "any rank",
            _ => "its second rank",
        };
        let double_step = match self.double_step_directions() {
            none if none.is_empty() => "has no double step".to_owned(),
            all if all == self.step_directions() => format!("may step twice from {origin}"),
            some => format!("may step twice {} from {origin}", ways(some)),
        };
        let when = |change, words| if has(change) { words } else { "" };
        format!(
            "The {} pawn steps {}, and captures {}. It {double_step}, and {} en passant.{}{}",
            pawn.name(),
            ways(self.step_directions()),
            ways(self.capture_directions()),
            if self.takes_en_passant() { "takes" } else { "never takes" },
            when(Change::Sideways, " It may also step along its rank."),
            when(Change::Back, " It may also step backwards, but not onto its first rank."),
        )
    }

    /// A square on which a white pawn shows all that it can do, and the squares that it steps to.
    pub fn example(self) -> (Square, Bitboard) {
        // On the second rank it cannot step back, and on the third it may not step twice.
        let home = Square::new(2, if self.changes().has(Change::Back) { 2 } else { 1 });
        let pawn = Bitboard::of(home);
        let single = self.steps(White, pawn) | self.other_steps(White, pawn);
        (home, single | self.double_steps(White, pawn, Bitboard::ALL))
    }

    /// Its [`example`](Self::example) for a terminal, with a key beside it.
    pub fn sketch(self) -> String {
        let (home, steps) = self.example();
        let captures = self.attacks(White, Bitboard::of(home));
        let mark = |square| match (steps.contains(square), captures.contains(square)) {
            _ if square == home => " P",
            (true, true) => " *",
            (true, false) => " o",
            (false, true) => " x",
            (false, false) => " .",
        };
        let both = if steps.meets(captures) { "    * does both" } else { "" };
        let place = "    P is on its third rank";
        let ranks = (1..=home.rank() + 2).rev().zip(["    o steps", "    x captures", both, place]);
        let line = |(rank, key)| {
            let squares: String = (0..5).map(|file| mark(Square::new(file, rank))).collect();
            format!("   {squares}{key}\n")
        };
        ranks.map(line).collect()
    }
}
