//! Hands out moves best first, in stages, so that an early cutoff saves generating the rest.

use berolina_rules::{Bitboard, Cpu, Move, Position, Role, attacks};

use super::history::{Context, History, QuietHistory};
use super::move_list::{MoveLists, NoisyMoves, QuietMoves};
use super::see;

/// In history points: giving check.
const CHECK: i32 = 14_000;
/// In history points: escaping the attack of a lesser man, or the cost of walking into one.
const ESCAPE: i32 = 10_000;
/// In history points, for each centipawn that a noisy move wins at once.
const GAIN_WEIGHT: i32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub(super) struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    wants_quiet: bool,
    wants_bad: bool,
    /// How many of the noisy moves that lose material are handed out.
    bad_given: usize,
}

impl MovePicker {
    /// Every legal move.
    #[inline(always)]
    pub(super) fn new(tt_move: Option<Move>, killer: Option<Move>) -> MovePicker {
        MovePicker {
            stage: Stage::TtMove,
            tt_move,
            killer: killer.filter(|_| killer != tt_move),
            wants_quiet: true,
            wants_bad: true,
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
        cpu: Cpu,
        position: &Position,
        lists: &mut MoveLists,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        loop {
            match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::GenerateNoisy;
                    if self.tt_move.is_some() {
                        return self.tt_move;
                    }
                }
                Stage::GenerateNoisy => {
                    lists.bad.clear();
                    cpu.run_on(
                        position,
                        &mut lists.noisy,
                        #[inline(always)]
                        |position, list| find_noisy(position, list, history),
                    );
                    self.stage = Stage::GoodNoisy;
                }
                Stage::GoodNoisy => match lists.noisy.take_best() {
                    Some(mv) if Some(mv) == self.tt_move => {}
                    Some(mv) if is_good(cpu, position, mv) => return Some(mv),
                    Some(mv) => lists.bad.push(mv),
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer | Stage::GenerateQuiet | Stage::Quiet if !self.wants_quiet => {
                    self.stage = Stage::BadNoisy;
                }
                Stage::Killer => {
                    self.stage = Stage::GenerateQuiet;
                    if self.killer.is_some_and(|mv| !position.is_noisy(mv) && position.is_legal(mv))
                    {
                        return self.killer;
                    }
                }
                Stage::GenerateQuiet => {
                    let history = history.quiet(position.turn(), context);
                    cpu.run_on(
                        position,
                        &mut lists.quiet,
                        #[inline(always)]
                        move |position, list| find_quiet(position, list, history),
                    );
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match lists.quiet.take_best() {
                    Some(mv) if Some(mv) == self.tt_move || Some(mv) == self.killer => {}
                    Some(mv) => return Some(mv),
                    None => self.stage = Stage::BadNoisy,
                },
                Stage::BadNoisy => {
                    let &mv = lists.bad.get(self.bad_given).filter(|_| self.wants_bad)?;
                    self.bad_given += 1;
                    return Some(mv);
                }
            }
        }
    }
}

#[inline(always)]
fn find_noisy(position: &Position, list: &mut NoisyMoves, history: &History) {
    list.clear();
    position.for_each_noisy_move(
        #[inline(always)]
        |mover, mv| {
            let gain = GAIN_WEIGHT * see::immediate_gain(position, mv);
            list.push(mv, gain + history.noisy(position, mv) / 4 - mover as i32);
        },
    );
}

#[inline(always)]
fn find_quiet(position: &Position, list: &mut QuietMoves, history: QuietHistory<'_>) {
    let checking = checking_squares(position);
    list.clear();
    position.for_each_quiet_move(
        #[inline(always)]
        |mover, mv| {
            let escapes = history.threats.escape(mover, mv);
            let checks = checking[mover as usize].contains(mv.to());
            let score = history.of(mover, mv) + ESCAPE * escapes + CHECK * i32::from(checks);
            list.push(mv, score);
        },
    );
}

/// Whether a noisy move keeps its material and is no underpromotion.
#[inline(always)]
fn is_good(cpu: Cpu, position: &Position, mv: Move) -> bool {
    mv.promotion().is_none_or(|role| role == Role::Queen) && see::ge(cpu, position, mv, 0)
}

/// By role: the squares from which a piece of the side to move would attack the enemy king.
#[inline(always)]
pub(super) fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let (us, occupied) = (position.turn(), position.board().occupied());
    let king = position.king(!us);
    let pawn = position.pawn_kind(us).attackers_of(us, king);
    let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    [pawn, attacks::knight(king), bishop, rook, bishop | rook, Bitboard::EMPTY]
}
