//! Static exchange evaluation (SEE): what a run of captures on one square wins, least piece first.

use berolina_rules::{Bitboard, Color, Cpu, Move, Position, Role, attacks};

const VALUES: [i32; 6] = [100, 300, 300, 500, 900, 0];

/// The material that a move wins at once.
#[inline(always)]
pub(super) fn immediate_gain(position: &Position, mv: Move) -> i32 {
    let promoted = mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn));
    position.captured(mv).map_or(0, value) + promoted
}

#[inline(always)]
fn value(role: Role) -> i32 {
    VALUES[role as usize]
}

/// Whether `mv` wins at least `threshold` if either side may stop capturing. Pins are ignored.
#[inline(always)]
pub(super) fn ge(cpu: Cpu, position: &Position, mv: Move, threshold: i32) -> bool {
    let mover = mv.promotion().unwrap_or(position.mover(mv));
    // How far the side that has just captured is above what it needs.
    let surplus = immediate_gain(position, mv) - threshold;
    let at_stake = value(mover);
    if surplus < 0 || surplus >= at_stake {
        return surplus >= 0;
    }
    cpu.run_on(
        position,
        mv,
        #[inline(always)]
        move |position, mv| survives_replies(position, mv, surplus, at_stake),
    )
}

/// Plays out the captures after `mv`, which leaves `surplus` to spare and `at_stake` on the square.
#[inline(always)]
fn survives_replies(position: &Position, mv: Move, mut surplus: i32, mut at_stake: i32) -> bool {
    let (board, target) = (position.board(), mv.to());
    let mut occupied = board.occupied() ^ Bitboard::of(mv.from());
    if let Some(pawn) = position.en_passant_pawn().filter(|_| mv.is_en_passant()) {
        occupied ^= Bitboard::of(pawn);
    }
    let pawns = |color| {
        position.pawn_kind(color).attackers_of(color, target) & board.pieces(color, Role::Pawn)
    };
    let leapers = pawns(Color::White)
        | pawns(Color::Black)
        | attacks::knight(target) & board.by_role(Role::Knight)
        | attacks::king(target) & board.by_role(Role::King);

    let mut leader = position.turn();
    loop {
        // A pawn may uncover a file, a rank or a diagonal, so look along every line again.
        let attackers = occupied
            & (leapers
                | attacks::bishop(target, occupied) & board.diagonal_sliders()
                | attacks::rook(target, occupied) & board.straight_sliders());
        let replies = attackers & board.by_color(!leader);
        let least = Role::ALL
            .into_iter()
            .find_map(|role| Some((role, (replies & board.by_role(role)).first()?)));
        let Some((role, from)) = least else { break };
        if role == Role::King && attackers.meets(board.by_color(leader)) {
            break;
        }
        (leader, surplus, at_stake) = (!leader, at_stake - surplus - 1, value(role));
        if surplus >= at_stake {
            break;
        }
        occupied ^= Bitboard::of(from);
    }
    leader == position.turn()
}

#[cfg(test)]
mod tests {
    use berolina_rules::Variant;

    use super::*;

    #[test]
    fn exchanges_follow_each_pawn() {
        for (variant, fen, mv, gain) in [
            // The pawn on d6 defends d5 only if it captures straight ahead.
            ("berolina", "7k/8/3p4/3p4/8/8/8/K2R4 w - -", "d1d5", 100 - 500),
            ("chess", "7k/8/3p4/3p4/8/8/8/K2R4 w - -", "d1d5", 100),
            ("berolina-plus", "7k/8/8/3pp3/8/8/8/K2R4 w - -", "d1d5", 100 - 500),
            // A straight capture uncovers the rook behind the pawn.
            ("berolina", "3r3k/8/8/3p4/3P4/8/8/K2R4 w - -", "d4d5", 100),
            ("berolina", "3r3k/8/8/3p4/3P4/8/8/K7 w - -", "d4d5", 0),
            // A sideways recapture uncovers the rank: NxP, PxN, and Rxd5 would lose the rook.
            ("berolina-plus", "7k/8/8/3pp2r/8/2N5/8/K2R4 w - -", "c3d5", 100 - 300),
            // The king cannot take back while the second rook looks on.
            ("berolina", "8/8/4k3/3p4/8/8/3R4/K2R4 w - -", "d2d5", 100),
            ("berolina", "4k3/8/8/2pP4/8/8/8/K7 w - d6c5", "d5d6", 100),
            ("berolina", "2r4k/1P6/8/8/8/8/8/K7 w - -", "b7a8q", 800 - 900),
        ] {
            let position = Position::from_fen(&Variant::parse(variant, &[]).unwrap(), fen).unwrap();
            let mv = position.parse_move(mv).unwrap();
            assert!(ge(Cpu::detect(), &position, mv, gain), "{variant} {fen}");
            assert!(!ge(Cpu::detect(), &position, mv, gain + 1), "{variant} {fen}");
        }
    }
}
