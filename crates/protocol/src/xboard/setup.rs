//! Teaching XBoard a variant that it does not know.

use berolina_rules::{Change, Color, Move, Variant};

use crate::betza::betza;
use crate::names;

/// The `setup` and `piece` lines that answer `variant`, unless XBoard knows the variant already.
/// Where its notation cannot say a rule it allows more, and the engine refuses the rest.
pub(crate) fn describe_variant(variant: &Variant) -> Option<String> {
    if ["normal", "berolina", names::FISCHER_RANDOM].contains(&&*names::for_xboard(variant)) {
        return None;
    }
    let [white, black] = Color::ALL.map(|color| {
        let kind = variant.rules().pawn(color);
        // To XBoard a move is initial only if the pawn has never moved.
        let repeats = [Change::SemiTorpedo, Change::Torpedo].map(|it| kind.changes().has(it));
        betza(kind, !repeats.contains(&true) && !kind.can_return())
    });
    // With `berolina` as the parent, XBoard would take a straight step for en passant.
    let parent = if variant.start_count() > 1 { names::FISCHER_RANDOM } else { "fairy" };
    let start = variant.start().fen();
    Some(format!("setup (PNBRQKpnbrqk) 8x8+0_{parent} {start}\npiece P {white}\npiece p {black}"))
}

/// A move as the protocol has it: in coordinates, but `O-O` or `O-O-O` in Chess960.
pub(crate) fn move_text(mv: Move) -> String {
    let names_the_rook = mv.castling_rook().is_some_and(|(rook, _)| rook == mv.to());
    mv.castling_san().filter(|_| names_the_rook).map_or_else(|| mv.to_string(), str::to_owned)
}
