//! The arrays of Chess960, in Scharnagl's numbering.

use crate::{Position, Role};

/// How many arrays there are.
pub(crate) const ARRAYS: u64 = 960;

/// The FEN of the array with this number. The usual one is 518.
pub(crate) fn fen(number: u64) -> String {
    let mut rest = number as usize;
    let mut digit = |base: usize| {
        let digit = rest % base;
        rest /= base;
        digit
    };
    let mut rank = [None; 8];
    rank[2 * digit(4) + 1] = Some(Role::Bishop);
    rank[2 * digit(4)] = Some(Role::Bishop);
    let queen = digit(6);
    let mut pairs = (0..4).flat_map(|first| (first + 1..5).map(move |second| (first, second)));
    let (first_knight, second_knight) = pairs.nth(digit(10)).expect("five squares have ten pairs");

    // Each takes the free square with that number. The king ends up between the rooks.
    let others = [
        (Role::Queen, queen),
        (Role::Knight, second_knight),
        (Role::Knight, first_knight),
        (Role::Rook, 0),
        (Role::King, 0),
        (Role::Rook, 0),
    ];
    for (role, place) in others {
        *rank.iter_mut().filter(|it| it.is_none()).nth(place).expect("a square is free") =
            Some(role);
    }
    let white: String = rank.into_iter().flatten().map(Role::letter).collect();
    Position::START_FEN.replace("RNBQKBNR", &white).replace("rnbqkbnr", &white.to_lowercase())
}
