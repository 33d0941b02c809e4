//! Whether a fallen flag loses. By FIDE's article 6.9 it draws if the opponent could never mate.

use berolina_rules::{Change, Color, Position, Role};

/// Whether the men on the board allow `side` to win, with all the help that the other can give.
pub(crate) fn could_ever_mate(position: &Position, side: Color) -> bool {
    let board = position.board();
    if position.rules().has(Change::StalemateWins) {
        // Any man can give stalemate, and so can a bare king with the help of the other's pawn.
        return board.by_color(side).several() || board.pieces(!side, Role::Pawn).any();
    }
    let own = |role| board.pieces(side, role).count();
    let theirs = |roles: &[Role]| roles.iter().any(|&role| board.pieces(!side, role).any());
    if own(Role::Pawn) + own(Role::Rook) + own(Role::Queen) > 0 {
        return true;
    }
    // A lone minor piece needs one of the king's own men to take its last square. A man that could
    // capture the piece, or step into its line, is no use.
    match (own(Role::Knight), own(Role::Bishop)) {
        (0, 0) => false,
        (1, 0) => theirs(&[Role::Pawn, Role::Knight, Role::Bishop, Role::Rook]),
        (0, _) => {
            let bishops = || board.by_role(Role::Bishop).into_iter();
            let on = |shade| bishops().any(|square| (square.file() + square.rank()) % 2 == shade);
            on(0) && on(1) || theirs(&[Role::Pawn, Role::Knight])
        }
        _ => true,
    }
}
