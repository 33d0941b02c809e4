//! Endings against a bare king. Every such game is won or drawn whatever the weights say, so the
//! tuner could learn nothing here; the evaluation instead shows the way to mate.

use berolina_endings::{Tables, Verdict};
use berolina_rules::{Bitboard, Change, Color, Position, Role, Square};

/// Above any lead that the weights give the same material, so the search heads for these endings.
const WON: i32 = 2000;
const ROUGH_VALUES: [i32; 6] = [150, 400, 400, 700, 1400, 0];

/// The evaluation from White's side, if this is a known ending.
#[inline(always)]
pub(crate) fn evaluate(position: &Position) -> Option<i32> {
    let bare = |color| !position.board().by_color(color).several();
    let strong = match (bare(Color::White), bare(Color::Black)) {
        (false, false) => return None,
        (_, true) => Color::White,
        (true, false) => Color::Black,
    };
    against_bare_king(position, strong).map(|score| score * strong.pick(1, -1))
}

#[inline(never)]
fn against_bare_king(position: &Position, strong: Color) -> Option<i32> {
    let board = position.board();
    let stalemate_wins = position.rules().has(Change::StalemateWins);
    if position.count_moves() == 0 && !position.loses_if_stuck() {
        return Some(0);
    }
    match Tables::probe_three_men(position) {
        Some(Verdict::Draw) => return Some(0),
        Some(verdict @ (Verdict::Win { plies } | Verdict::Loss { plies })) => {
            // Where stalemate wins, a bare king can beat a king that its own pawn shuts in.
            let sign =
                if verdict.result(position.turn()).winner() == Some(strong) { 1 } else { -1 };
            return Some(sign * (WON - i32::from(plies)));
        }
        None => {}
    }
    let (bishops, knights) = (board.by_role(Role::Bishop), board.by_role(Role::Knight));
    let bishop_pair = bishops.meets(Bitboard::DARK) && bishops.meets(!Bitboard::DARK);
    let can_stalemate = stalemate_wins && (bishops | knights).several();
    let needs_corner = board.straight_sliders().is_empty() && !bishop_pair && !can_stalemate;
    if needs_corner && (bishops.is_empty() || knights.is_empty()) {
        return None;
    }

    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let material: i32 = Role::ALL
        .iter()
        .map(|&role| ROUGH_VALUES[role as usize] * board.by_role(role).count() as i32)
        .sum();
    let advance: i32 = board
        .by_role(Role::Pawn)
        .into_iter()
        .map(|pawn| i32::from(pawn.relative_to(strong).rank()))
        .sum();
    let cornered = if needs_corner {
        40 * towards_corners(prey, bishops.meets(Bitboard::DARK))
    } else {
        20 * from_centre(prey)
    };
    let gap = hunter.file().abs_diff(prey.file()) + hunter.rank().abs_diff(prey.rank());
    Some(WON + material + 20 * advance + cornered - 10 * i32::from(gap))
}

/// 0 on the four central squares, and 6 in a corner.
fn from_centre(square: Square) -> i32 {
    let outwards = |line: u8| i32::from(line.max(7 - line)) - 4;
    outwards(square.file()) + outwards(square.rank())
}

/// 7 in the two corners of one colour, and 0 on the long diagonal between the other two.
fn towards_corners(square: Square, dark: bool) -> i32 {
    let file = if dark { 7 - square.file() } else { square.file() };
    file.abs_diff(square.rank()).into()
}
