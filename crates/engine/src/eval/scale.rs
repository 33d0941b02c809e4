//! The two parts of the evaluation that are not linear in the weights:
//!
//! `evaluation = (mg × phase + eg × (24 − phase) × scale / 64) / 24`
//!
//! Both depend on the position alone, so the tuner treats them as constants.

use berolina_rules::{Bitboard, Board, ByColor, Change, Color, Position, Role};

/// The phase with all pieces on the board.
pub(crate) const FULL_PHASE: i32 = 24;
/// The scale of an ending that is not drawish.
pub(crate) const FULL_SCALE: i32 = 64;

/// A position's phase and endgame scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Taper {
    pub(super) phase: i32,
    pub(super) scale: i32,
}

impl Taper {
    /// The factors of the middlegame and the endgame sum in the evaluation.
    pub(super) fn shares(self) -> (f64, f64) {
        let mg = f64::from(self.phase) / f64::from(FULL_PHASE);
        (mg, (1.0 - mg) * f64::from(self.scale) / f64::from(FULL_SCALE))
    }
}

/// The knights, bishops, rooks and queens among `squares`, weighted.
#[inline(always)]
fn weigh(board: &Board, squares: Bitboard, [minor, rook, queen]: [usize; 3]) -> i32 {
    let minors = board.by_role(Role::Knight) | board.by_role(Role::Bishop);
    (minor * (minors & squares).count()
        + rook * (board.by_role(Role::Rook) & squares).count()
        + queen * (board.by_role(Role::Queen) & squares).count()) as i32
}

#[inline(always)]
pub(super) fn phase(board: &Board) -> i32 {
    weigh(board, Bitboard::ALL, [1, 2, 4]).min(FULL_PHASE)
}

/// How much of the endgame sum counts, judged by what the side with more material has left.
#[inline(always)]
pub(super) fn endgame_scale(position: &Position) -> i32 {
    let board = position.board();
    let pawns = ByColor::from_fn(|color| board.pieces(color, Role::Pawn).count() as i32);
    let pawns_enough = pawns[Color::White].min(pawns[Color::Black]) >= 4;
    if pawns_enough && board.straight_sliders().any() {
        // Most positions end here, with what the rules below would give.
        return FULL_SCALE;
    }
    let pieces = ByColor::from_fn(|color| weigh(board, board.by_color(color), [3, 5, 9]));
    let strength = |color: Color| (pieces[color] + pawns[color], pawns[color]);
    let (white, black) = (strength(Color::White), strength(Color::Black));
    let strong = if white > black {
        Color::White
    } else if white < black {
        Color::Black
    } else {
        position.turn()
    };

    // These endings are drawn by stalemate, or for want of men to mate with.
    if position.rules().has(Change::StalemateWins) {
        return FULL_SCALE;
    }
    if pawns[strong] == 0 {
        let two_knights = pieces[strong] == 6 && board.pieces(strong, Role::Knight).several();
        let cannot_force_mate = pieces[strong] <= 3 || two_knights;
        let small_lead = pieces[strong] - pieces[!strong] <= 3;
        return match (cannot_force_mate, small_lead) {
            (true, _) => 2,
            (false, true) => 12,
            (false, false) => FULL_SCALE,
        };
    }
    if pieces == ByColor::new(3, 3) && bishop_can_blockade(position, strong) {
        return 20 + 4 * pawns[strong].min(8);
    }
    (48 + 4 * pawns[strong]).min(FULL_SCALE)
}

/// Whether the bishops are on opposite colours and the pawns of `strong` must cross the defender's.
#[inline(always)]
fn bishop_can_blockade(position: &Position, strong: Color) -> bool {
    let bishops = position.board().by_role(Role::Bishop);
    let can_keep_colour =
        position.pawn_kind(strong).steps(strong, Bitboard::DARK).meets(Bitboard::DARK);
    bishops.meets(Bitboard::DARK) && bishops.meets(!Bitboard::DARK) && !can_keep_colour
}
