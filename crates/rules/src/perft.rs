use crate::{Cpu, MoveList, Position};

/// Counts the paths of `depth` legal moves, ignoring draws. The last ply is counted in bulk.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ => count_paths(Cpu::detect(), position, depth),
    }
}

fn count_paths(cpu: Cpu, position: &Position, depth: u32) -> u64 {
    cpu.run(
        #[inline(always)]
        || {
            let mut moves = MoveList::default();
            position.for_each_move(|mv| moves.0.push(mv));
            let mut paths = 0;
            if depth == 2 {
                for &mv in &moves {
                    paths += position.play(mv).count_moves() as u64;
                }
            } else {
                for &mv in &moves {
                    paths += count_paths(cpu, &position.play(mv), depth - 1);
                }
            }
            paths
        },
    )
}
