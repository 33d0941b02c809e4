//! A pawn's moves in Betza's notation, which XBoard and Fairy-Stockfish read.

use berolina_rules::{Change, Direction, PawnKind};

/// The notation cannot keep a pawn off its first rank. `initial` marks a double step as one that
/// only some ranks allow.
pub(crate) fn betza(kind: PawnKind, initial: bool) -> String {
    let capture = if kind.takes_en_passant() { "ce" } else { "c" };
    let single = |direction, ahead: &str, mode: &str| match direction {
        Direction::Forward => format!("{ahead}{mode}W"),
        Direction::Diagonal => format!("{ahead}{mode}F"),
        _ => format!("s{mode}W"),
    };
    let steps = |ahead| kind.step_directions().into_iter().map(move |way| single(way, ahead, "m"));
    let has = |change| kind.changes().has(change);
    let back = steps("b").filter(|_| has(Change::Back));
    let sideways = has(Change::Sideways).then(|| single(Direction::Sideways, "", "m"));
    let captures = kind.capture_directions().into_iter().map(|way| single(way, "f", capture));
    let doubles = kind.double_step_directions().into_iter().map(|way| {
        let leap = if way == Direction::Forward { "D" } else { "A" };
        format!("{}fmn{leap}", if initial { "i" } else { "" })
    });
    steps("f").chain(back).chain(sideways).chain(captures).chain(doubles).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pawns_are_described_as_other_engines_describe_them() {
        // Fairy-Max sends this for its own Berolina pawn.
        assert_eq!(betza(PawnKind::BEROLINA, true), "fmFfceWifmnA");
        assert_eq!(betza(PawnKind::BEROLINA_PLUS, true), "fmFfceWsceWifmnA");
        assert_eq!(betza(PawnKind::SERGEANT, true), "fmWfmFfcWfcFifmnD");
        let changed = PawnKind::CHESS.with([Change::Sideways, Change::Back]).unwrap();
        assert_eq!(betza(changed, false), "fmWbmWsmWfceFfmnD");
    }
}
