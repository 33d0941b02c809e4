//! Start positions with men taken off by lot.

use berolina_io::Random;
use berolina_rules::Role::{self, Bishop, Knight, Pawn, Queen, Rook};
use berolina_rules::{Color, Position, Setup, Square, Variant};

/// What one side gives, and what the other gives in return. Level trades compare the pieces
/// closely, and outright gifts fix the scale. Pawns alone come often, since every other value is
/// divided by theirs.
const ODDS: [(&[Role], &[Role]); 20] = [
    (&[Pawn], &[]),
    (&[Pawn, Pawn], &[]),
    (&[Pawn, Pawn], &[]),
    (&[Pawn, Pawn, Pawn], &[]),
    (&[Pawn, Pawn, Pawn], &[]),
    (&[Knight], &[]),
    (&[Knight], &[Pawn, Pawn]),
    (&[Knight], &[Pawn, Pawn, Pawn, Pawn]),
    (&[Bishop], &[]),
    (&[Bishop], &[Pawn, Pawn]),
    (&[Bishop], &[Pawn, Pawn, Pawn, Pawn]),
    (&[Rook], &[]),
    (&[Rook], &[Pawn, Pawn, Pawn]),
    (&[Rook], &[Knight]),
    (&[Rook], &[Bishop]),
    (&[Queen], &[Rook]),
    (&[Queen], &[Rook, Rook]),
    (&[Queen], &[Rook, Knight]),
    (&[Queen], &[Rook, Bishop, Pawn]),
    (&[Queen], &[Bishop, Knight, Pawn]),
];

/// The usual start at random odds: which odds, who gives them, and which of the men go.
pub(super) fn start(variant: &Variant, random: &mut Random) -> Position {
    let (given, returned) = ODDS[random.below(ODDS.len())];
    let giver = Color::ALL[random.below(2)];
    let mut setup = Setup::of(&variant.start());
    for (color, roles) in [(giver, given), (!giver, returned)] {
        for &role in roles {
            let men: Vec<Square> = setup.board.pieces(color, role).into_iter().collect();
            setup.remove(men[random.below(men.len())]);
        }
    }
    setup.position(variant).expect("no odds open a line to a king")
}
