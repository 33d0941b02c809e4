//! Teaching XBoard a variant that it does not know.

use berolina_rules::{Color, Direction, PawnKind, Position, Variant};

/// The `setup` and `piece` lines that answer `variant`, unless XBoard knows the variant already.
pub(crate) fn describe_variant(variant: &Variant) -> Option<String> {
    if [Variant::chess(), Variant::berolina()].contains(variant) {
        return None;
    }
    let [white, black] = Color::ALL.map(|color| betza(variant.pawn(color).kind()));
    // With `berolina` as the parent, XBoard would take a straight step for en passant.
    let start = Position::START_FEN;
    Some(format!("setup (PNBRQKpnbrqk) 8x8+0_fairy {start}\npiece P {white}\npiece p {black}"))
}

/// A pawn's moves in Betza's notation.
fn betza(kind: PawnKind) -> String {
    let capture = if kind.takes_en_passant() { "ce" } else { "c" };
    let single = |direction, mode: &str| match direction {
        Direction::Forward => format!("f{mode}W"),
        Direction::Diagonal => format!("f{mode}F"),
        _ => format!("s{mode}W"),
    };
    let double =
        |direction| if direction == Direction::Forward { "ifmnD" } else { "ifmnA" }.to_owned();
    let steps = kind.step_directions().into_iter().map(|direction| single(direction, "m"));
    let captures =
        kind.capture_directions().into_iter().map(|direction| single(direction, capture));
    steps.chain(captures).chain(kind.double_step_directions().into_iter().map(double)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pawns_are_described_as_other_engines_describe_them() {
        // Fairy-Max sends this for its own Berolina pawn.
        assert_eq!(betza(PawnKind::BEROLINA), "fmFfceWifmnA");
        assert_eq!(betza(PawnKind::BEROLINA_PLUS), "fmFfceWsceWifmnA");
        assert_eq!(betza(PawnKind::SERGEANT), "fmWfmFfcWfcFifmnD");
    }
}
