//! Retrograde analysis, one move further from mate at a time.
//!
//! Each placement of White's two men holds a bitboard of squares for the black king, so one
//! operation settles 64 positions.

use berolina_rules::Color::{Black, White};
use berolina_rules::{Bitboard, PawnKind, Role, Square, attacks};

use super::{Table, Verdict};

/// The man that White has beside the king.
#[derive(Clone, Copy)]
pub(super) enum Attacker {
    Pawn(PawnKind),
    Piece(Role),
}

/// Squares of the black king, for each square of White's man and then of White's king.
type Layer = Vec<[Bitboard; 64]>;

/// Solves one ending, given those that its man can promote into.
pub(super) fn solve(attacker: Attacker, promotions: &[&Table]) -> Table {
    let placements = Placement::all(attacker);
    let mut table = Table::new();
    for at in &placements {
        table.set(at.man, at.king, at.legal, Black, None);
        table.set(at.man, at.king, at.legal & !at.attacked, White, None);
    }
    let promoted = promoted_losses(promotions);
    let mut won: Layer = vec![[Bitboard::EMPTY; 64]; 64];
    let mut lost = won.clone();
    for moves in 0.. {
        let plies = 2 * moves as u8;
        for at in &placements {
            let (man, king) = (at.man.index(), at.king.index());
            let new = at.losses(won[man][king]) & !lost[man][king];
            lost[man][king] |= new;
            table.set(at.man, at.king, new, Black, Some(plies));
        }
        for &(man, king, defender) in promoted.get(moves).into_iter().flatten() {
            lost[man.index()][king.index()] |= Bitboard::of(defender);
        }
        let mut progress = moves < promoted.len();
        for at in &placements {
            let known = &mut won[at.man.index()][at.king.index()];
            let new = at.wins(attacker, &lost) & !*known;
            *known |= new;
            table.set(at.man, at.king, new, White, Some(plies + 1));
            progress |= new.any();
        }
        if !progress {
            break;
        }
    }
    table
}

/// The (man, king, defender) that are lost just after a promotion, listed by White's moves to mate.
fn promoted_losses(promotions: &[&Table]) -> Vec<Vec<(Square, Square, Square)>> {
    let mut by_distance = Vec::new();
    for (table, man) in
        promotions.iter().flat_map(|table| last_rank().into_iter().map(move |man| (table, man)))
    {
        for (king, defender) in
            Square::all().flat_map(|king| Square::all().map(move |other| (king, other)))
        {
            if let Some(Verdict::Loss { plies }) = table.verdict(man, king, defender, Black) {
                let moves = usize::from(plies / 2);
                by_distance.resize(by_distance.len().max(moves + 1), Vec::new());
                by_distance[moves].push((man, king, defender));
            }
        }
    }
    by_distance
}

/// Where White's two men stand, and what that means for the black king.
struct Placement {
    man: Square,
    king: Square,
    /// Where it may stand with Black to move.
    legal: Bitboard,
    /// Where it is in check. Lines run through it, since it cannot shelter behind itself.
    attacked: Bitboard,
    /// Where it may move to, which includes the square of an undefended man.
    safe: Bitboard,
}

impl Placement {
    fn all(attacker: Attacker) -> Vec<Self> {
        let squares = match attacker {
            Attacker::Pawn(_) => !(Bitboard::rank(White, 0) | last_rank()),
            Attacker::Piece(_) => Bitboard::ALL,
        };
        let with_kings =
            |man| (!Bitboard::of(man)).into_iter().map(move |king| Self::new(attacker, man, king));
        squares.into_iter().flat_map(with_kings).collect()
    }

    fn new(attacker: Attacker, man: Square, king: Square) -> Self {
        let attacked = match attacker {
            Attacker::Pawn(kind) => kind.attacks(White, Bitboard::of(man)),
            Attacker::Piece(role) => attacks::piece(role, man, Bitboard::of(king)),
        };
        let apart = !(attacks::king(king) | Bitboard::of(king));
        Self { man, king, legal: apart & !Bitboard::of(man), attacked, safe: apart & !attacked }
    }

    /// Where Black, to move, is mated or can only walk into the positions already `won`.
    fn losses(&self, won: Bitboard) -> Bitboard {
        let not_stalemate = neighbours(self.safe) | self.attacked;
        self.legal & not_stalemate & !neighbours(self.safe & !won)
    }

    /// Where White can move into a position already `lost`.
    fn wins(&self, attacker: Attacker, lost: &Layer) -> Bitboard {
        let (man, king) = (Bitboard::of(self.man), Bitboard::of(self.king));
        let after_move = |to: Square| lost[to.index()][self.king.index()];
        let mut wins = Bitboard::EMPTY;
        for to in attacks::king(self.king) & !man {
            wins |= lost[self.man.index()][to.index()];
        }
        match attacker {
            // A black king in the way would be in check with White to move, which is masked out
            // below.
            Attacker::Piece(_) => {
                (self.attacked & !king).into_iter().for_each(|to| wins |= after_move(to))
            }
            Attacker::Pawn(kind) => {
                (kind.steps(White, man) & !king).into_iter().for_each(|to| wins |= after_move(to));
                for to in kind.double_steps(White, man, !king) {
                    wins |= after_move(to) & !attacks::between(self.man, to);
                }
            }
        }
        wins & self.legal & !self.attacked
    }
}

fn last_rank() -> Bitboard {
    Bitboard::rank(White, 7)
}

/// The squares one king's move from any of these.
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside = squares.east() | squares.west();
    let row = squares | beside;
    beside | row.forward(White) | row.forward(Black)
}
