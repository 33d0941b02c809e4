//! Which input each man sets, as each side sees the board.
//!
//! An input is `128 × kind + 64 × enemy + square`. So one side's inputs become the other's, or are
//! mirrored, by an exclusive or.

use berolina_rules::{ByColor, Color, Piece, Position, Role, Square};

/// The kinds of men are the six roles, and then the second army's pawn.
const SECOND_PAWN: usize = Role::ALL.len();
/// The inputs of one kind: 64 for the viewer's men, then 64 for the enemy's.
pub const INPUTS_PER_KIND: usize = 128;
/// The number of outputs, of which the number of men chooses one.
pub const BUCKETS: usize = 8;

const MIRROR_FILES: u16 = 7;
const SWAP_SIDES: u16 = 64 | 56;

/// The number of inputs of a network for one army or two.
pub const fn input_count(armies: usize) -> usize {
    INPUTS_PER_KIND * (SECOND_PAWN + armies - 1)
}

/// The kind of a man of army 0 or 1.
#[inline(always)]
pub fn kind(army: usize, role: Role) -> usize {
    if role == Role::Pawn { army * SECOND_PAWN } else { role as usize }
}

/// A man's input as White sees it, unmirrored.
#[inline(always)]
pub fn input(armies: ByColor<usize>, color: Color, role: Role, square: Square) -> u16 {
    (INPUTS_PER_KIND * kind(armies[color], role) + 64 * color as usize + square.index()) as u16
}

/// The man that an [`input`] stands for.
pub fn man(input: u16) -> (Square, Piece) {
    let input = usize::from(input);
    let role = Role::ALL[input / INPUTS_PER_KIND % SECOND_PAWN];
    (Square::from_index(input % 64), Piece { color: Color::ALL[input / 64 % 2], role })
}

/// The side that has this [`view`].
pub fn viewer(view: u16) -> Color {
    if view & SWAP_SIDES == 0 { Color::White } else { Color::Black }
}

/// What turns an [`input`] into `color`'s own, by exclusive or. Each side sees the board from its
/// first rank, mirrored so that its king is on files a to d.
#[inline(always)]
pub fn view(color: Color, king: Square) -> u16 {
    color.pick(0, SWAP_SIDES) | if king.file() >= 4 { MIRROR_FILES } else { 0 }
}

/// Both sides' [`view`]s of a position.
#[inline(always)]
pub fn views(position: &Position) -> ByColor<u16> {
    ByColor::from_fn(|color| view(color, position.king(color)))
}

/// The output for a position with so many men, from 2 to 32.
#[inline(always)]
pub fn bucket(men: usize) -> usize {
    (men - 1) / 4
}
