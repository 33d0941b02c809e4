//! Hands out moves best first, in stages, so that an early cutoff saves generating the rest.

use arrayvec::ArrayVec;
use berolina_rules::{Bitboard, MAX_MOVES, Move, Position, Role, attacks};

use super::exchange;
use super::history::{Context, History};

/// In history points: moving a piece off a square that a pawn attacks, or the cost of moving onto one.
const PAWN_ATTACK: i32 = 12_000;
/// In history points: giving check.
const CHECK: i32 = 14_000;
/// In history points, for each centipawn that a noisy move wins at once.
const GAIN_WEIGHT: i32 = 24;
/// A rank holds a move's merit above its place in the list.
const PLACE_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    FindNoisy,
    GoodNoisy,
    Killer,
    FindQuiet,
    Quiet,
    BadNoisy,
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    wants_bad: bool,
    moves: ArrayVec<Move, MAX_MOVES>,
    /// One for each move of this stage not yet handed out.
    ranks: ArrayVec<i32, MAX_MOVES>,
    /// The ranks of the noisy moves that lose material, best first, and how many are handed out.
    bad: ArrayVec<i32, MAX_MOVES>,
    bad_given: usize,
}

impl Picker {
    /// Every legal move.
    #[inline(always)]
    pub(super) fn new(table_move: Option<Move>, killer: Option<Move>) -> Picker {
        Picker {
            stage: Stage::TableMove,
            table_move,
            killer: killer.filter(|_| killer != table_move),
            wants_quiet: true,
            wants_bad: true,
            moves: ArrayVec::new(),
            ranks: ArrayVec::new(),
            bad: ArrayVec::new(),
            bad_given: 0,
        }
    }

    /// Leaves out the quiet moves that remain.
    #[inline(always)]
    pub(super) fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// Leaves out all but the noisy moves that lose nothing.
    #[inline(always)]
    pub(super) fn skip_all_but_good_noisy_moves(&mut self) {
        (self.wants_quiet, self.wants_bad) = (false, false);
    }

    #[inline(always)]
    pub(super) fn next(
        &mut self,
        position: &Position,
        history: &History,
        context: Context,
    ) -> Option<Move> {
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::FindNoisy;
                    if self.table_move.is_some() {
                        return self.table_move;
                    }
                }
                Stage::FindNoisy => {
                    self.find_noisy(position, history);
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match self.take_best() {
                    Some((_, mv)) if Some(mv) == self.table_move => {}
                    Some((_, mv)) if is_good(position, mv) => return Some(mv),
                    Some((rank, _)) => self.bad.push(rank),
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::FindQuiet | Stage::Quiet if !self.wants_quiet => {
                    self.stage = Stage::BadNoisy;
                }
                Stage::Killer => {
                    self.stage = Stage::FindQuiet;
                    if self.killer.is_some_and(|mv| !position.is_noisy(mv) && position.is_legal(mv))
                    {
                        return self.killer;
                    }
                }
                Stage::FindQuiet => {
                    self.find_quiet(position, history, context);
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match self.take_best() {
                    Some((_, mv)) if Some(mv) == self.table_move || Some(mv) == self.killer => {}
                    Some((_, mv)) => return Some(mv),
                    None => self.stage = Stage::BadNoisy,
                },
                Stage::BadNoisy => {
                    let &rank = self.bad.get(self.bad_given).filter(|_| self.wants_bad)?;
                    self.bad_given += 1;
                    return Some(self.move_of(rank));
                }
            }
        }
    }

    #[inline(always)]
    fn find_noisy(&mut self, position: &Position, history: &History) {
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| self.moves.push(mv),
        );
        self.rank_from(
            0,
            #[inline(always)]
            |mv| {
                let attacker = position.board().role_at(mv.from()).map_or(0, |role| role as i32);
                GAIN_WEIGHT * exchange::immediate_gain(position, mv)
                    + history.noisy(position, mv) / 4
                    - attacker
            },
        );
    }

    #[inline(always)]
    fn find_quiet(&mut self, position: &Position, history: &History, context: Context) {
        let (first, them, board) = (self.moves.len(), !position.turn(), position.board());
        position.for_each_quiet_move(
            #[inline(always)]
            |mv| self.moves.push(mv),
        );
        let attacked = position.pawn_kind(them).attacks(them, board.pieces(them, Role::Pawn));
        let checking = checking_squares(position);
        self.rank_from(
            first,
            #[inline(always)]
            |mv| {
                let role = board.role_at(mv.from()).unwrap_or(Role::Pawn);
                let checks = checking[role as usize].contains(mv.to());
                let escapes =
                    i32::from(attacked.contains(mv.from())) - i32::from(attacked.contains(mv.to()));
                history.quiet(position, mv, context)
                    + PAWN_ATTACK * escapes * i32::from(role != Role::Pawn)
                    + CHECK * i32::from(checks)
            },
        );
    }

    #[inline(always)]
    fn rank_from(&mut self, first: usize, merit: impl Fn(Move) -> i32) {
        for place in first..self.moves.len() {
            self.ranks.push(merit(self.moves[place]) << PLACE_BITS | place as i32);
        }
    }

    #[inline(always)]
    fn move_of(&self, rank: i32) -> Move {
        self.moves[(rank & ((1 << PLACE_BITS) - 1)) as usize]
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<(i32, Move)> {
        // One pass without branches carries the greatest rank off the end.
        let mut best = self.ranks.pop()?;
        for rank in &mut self.ranks {
            (best, *rank) = (best.max(*rank), best.min(*rank));
        }
        Some((best, self.move_of(best)))
    }
}

/// Whether a noisy move keeps its material and is no underpromotion.
#[inline(always)]
fn is_good(position: &Position, mv: Move) -> bool {
    mv.promotion().is_none_or(|role| role == Role::Queen)
        && exchange::wins_at_least(position, mv, 0)
}

/// By role: the squares from which a piece of the side to move would attack the enemy king.
#[inline(always)]
pub(super) fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let (us, occupied) = (position.turn(), position.board().occupied());
    let king = position.king(!us);
    let pawn = position.pawn_kind(us).attackers(us, Bitboard::of(king));
    let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    [pawn, attacks::knight(king), bishop, rook, bishop | rook, Bitboard::EMPTY]
}
