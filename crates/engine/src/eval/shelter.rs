//! Pawns around the king. Unorthodox pawns change files freely, so offsets describe them best.

use berolina_rules::{Bitboard, Color, Position};

use super::Pawns;
use super::sink::Sink;
use crate::terms::{KING_FILE, SHELTER, STORM};

#[inline(always)]
pub(super) fn count(us: Color, position: &Position, pawns: &Pawns<'_>, sink: &mut impl Sink) {
    let king = position.king(us).relative_to(us);
    let widen = |files: Bitboard| files | files.east() | files.west();
    let four_ranks = Bitboard(0xFFFF_FFFF << (8 * king.rank()));
    let zone = widen(widen(Bitboard::file(king.file()))) & four_ranks;

    for (term, owned) in [(SHELTER, pawns.squares[us]), (STORM, pawns.squares[!us])] {
        for pawn in owned.relative_to(us) & zone {
            let (ahead, aside) = (pawn.rank() - king.rank(), pawn.file().abs_diff(king.file()));
            sink.about(pawn.relative_to(us));
            sink.one(us, term.cell(ahead.into(), aside.into()));
        }
    }
    sink.about(position.king(us));
    sink.one(us, KING_FILE.at(pawns.on_file(us, king)));
}
