//! The handicaps that are tried when the user lists none.

use berolina_rules::Role::{self, Bishop, Knight, Pawn, Queen, Rook};
use berolina_rules::{Bitboard, Color};

use crate::handicap::handicap::{Armies, Gift, Handicap};

/// Men by role and file.
type Men = Vec<(Role, u8)>;

/// The pieces that are given alone, with a pawn, or for pawns.
const PIECES: [(Role, u8); 3] = [(Knight, 1), (Bishop, 2), (Rook, 0)];
/// The files of the pawns that are returned for a piece: the first one, two, three or four.
const PAWNS_RETURNED: [[u8; 4]; 2] = [[0, 7, 1, 6], [3, 4, 2, 5]];

/// Each army's handicaps, since which is the stronger is not yet known. Each set of men comes with
/// and without the move, which fills the gaps between them. A set that the base position cannot
/// supply is left out.
pub(crate) fn handicaps(armies: &Armies) -> Vec<Handicap> {
    let mut found: Vec<Handicap> = Vec::new();
    for (given, returned) in trades() {
        for giver in Color::ALL {
            let men = locate(armies, giver, &given).zip(locate(armies, !giver, &returned));
            let Some((given_men, returned_men)) = men else { continue };
            for moves in [[false, false], [true, false], [false, true]] {
                let given_gift = Gift { men: given_men, the_move: moves[0] };
                let returned_gift = Gift { men: returned_men, the_move: moves[1] };
                let Ok(mut handicap) = armies.trade(giver, given_gift, returned_gift) else {
                    continue;
                };
                let is_one_pawn = matches!(given[..], [(Pawn, _)]) && moves == [false, false];
                handicap.is_always_tried = given.is_empty() || is_one_pawn;
                if found.iter().all(|earlier| earlier.starts != handicap.starts) {
                    found.push(handicap);
                }
            }
        }
    }
    found
}

/// What one army gives and what it gets, the simplest first.
fn trades() -> Vec<(Men, Men)> {
    let pawns = |files: &[u8]| -> Men { files.iter().map(|&file| (Pawn, file)).collect() };
    let mut gifts = vec![Men::new()];
    gifts.extend((0..8).map(|file| pawns(&[file])));
    gifts.extend((0..8).flat_map(|one| (one + 1..8).map(move |other| pawns(&[one, other]))));
    gifts.extend((0..6).map(|file| pawns(&[file, file + 1, file + 2])));
    for piece in PIECES {
        gifts.push(vec![piece]);
        gifts.extend([0, 3, 5].map(|file| vec![piece, (Pawn, file)]));
    }
    let [knight, bishop, rook] = PIECES;
    let queen = (Queen, 3);
    gifts.extend([vec![knight, bishop], vec![rook, knight], vec![queen]]);

    let mut trades: Vec<_> = gifts.into_iter().map(|gift| (gift, Men::new())).collect();
    for (piece, files) in PIECES.iter().flat_map(|&piece| PAWNS_RETURNED.map(|it| (piece, it))) {
        trades.extend((1..=4).map(|count| (vec![piece], pawns(&files[..count]))));
    }
    let exchanges = [(rook, knight), (rook, bishop), (queen, rook), (queen, knight)];
    trades.extend(exchanges.map(|(given, returned)| (vec![given], vec![returned])));
    trades
}

fn locate(armies: &Armies, army: Color, men: &[(Role, u8)]) -> Option<Bitboard> {
    men.iter().try_fold(Bitboard::EMPTY, |found, &(role, file)| {
        Some(found | Bitboard::of(armies.men(army, role, Some(file)).first()?))
    })
}
