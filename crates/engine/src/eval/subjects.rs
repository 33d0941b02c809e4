//! The sink for pictures: it finds the men for whom a pawn-structure term counts.

use berolina_rules::{Bitboard, Color, Square};

use super::sink::Sink;
use crate::terms::Slot;

pub(super) struct Subjects {
    color: Color,
    slot: usize,
    subject: Bitboard,
    pub(super) men: Bitboard,
}

impl Subjects {
    pub(super) fn of(color: Color, slot: usize) -> Subjects {
        Subjects { color, slot, subject: Bitboard::EMPTY, men: Bitboard::EMPTY }
    }
}

impl Sink for Subjects {
    fn about(&mut self, man: Square) {
        self.subject = Bitboard::of(man);
    }

    fn add(&mut self, color: Color, slot: Slot, count: i32) {
        self.each(color, slot, self.subject.only_if(count != 0));
    }

    fn each(&mut self, color: Color, slot: Slot, squares: Bitboard) {
        self.men |= squares.only_if((color, slot.0) == (self.color, self.slot));
    }
}
