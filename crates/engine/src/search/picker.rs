//! Hands out moves best first.

use arrayvec::ArrayVec;
use berolina_rules::{MAX_MOVES, Move, Position, Role};

use super::history::History;

pub(super) struct Picker {
    moves: ArrayVec<(i32, Move), MAX_MOVES>,
}

impl Picker {
    /// The table's move, captures by victim and attacker, the killer, then quiet moves by history.
    pub(super) fn new(
        position: &Position,
        history: &History,
        table_move: Option<Move>,
        killer: Option<Move>,
        with_quiets: bool,
    ) -> Picker {
        let mut moves = ArrayVec::new();
        let rank = |role: Option<Role>| role.map_or(0, |role| role as i32 + 1);
        let mut add = |mv: Move| {
            let score = if Some(mv) == table_move {
                i32::MAX
            } else if position.is_noisy(mv) {
                let gain = rank(position.captured(mv)) + rank(mv.promotion());
                (1 << 20) + 8 * gain - rank(position.board().role_at(mv.from()))
            } else if Some(mv) == killer {
                1 << 19
            } else {
                history.quiet(position, mv)
            };
            moves.push((score, mv));
        };
        if with_quiets {
            position.for_each_move(&mut add);
        } else {
            position.for_each_noisy_move(&mut add);
        }
        Picker { moves }
    }

    pub(super) fn next(&mut self) -> Option<Move> {
        let best = (0..self.moves.len()).max_by_key(|&index| self.moves[index].0)?;
        Some(self.moves.swap_remove(best).1)
    }
}
