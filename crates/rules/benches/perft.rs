//! Orthodox perft on one thread, side by side with cozy-chess. Both count the last ply in bulk.
//!
//! Run it with `cargo bench -p berolina-rules`; `docs/performance.md` has the peer's best flags.

use std::hint::black_box;
use std::time::Instant;

use berolina_rules::{Position, Variant, perft};

const ROUNDS: usize = 7;
const CASES: [(&str, &str, u32); 3] = [
    ("start", Position::START_FEN, 6),
    ("middlegame", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("ending", "2R5/1p3pNk/5P2/4P3/1r6/1PP5/4NK1P/1R6 w - - 0 1", 6),
];

fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut paths = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            paths += moves.len() as u64;
        } else {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                paths += cozy_perft(&next, depth - 1);
            }
        }
        false
    });
    paths
}

/// The count, and its rate in millions a second.
fn timed(count: impl FnOnce() -> u64) -> (u64, f64) {
    let start = Instant::now();
    let paths = black_box(count());
    (paths, paths as f64 / start.elapsed().as_secs_f64() / 1e6)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, fen, depth) in CASES {
        let ours = Position::from_fen(&Variant::chess(), fen)?;
        let theirs = fen.parse().map_err(|error| format!("{error:?}"))?;
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let (paths, our_rate) = timed(|| perft(black_box(&ours), depth));
            let (peer_paths, peer_rate) = timed(|| cozy_perft(black_box(&theirs), depth));
            assert_eq!(paths, peer_paths);
            rounds.push((our_rate / peer_rate, our_rate, peer_rate));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, our_rate, peer_rate) = rounds[ROUNDS / 2];
        println!(
            "{name}, depth {depth}: {our_rate:.0}M/s against {peer_rate:.0}M/s, ratio {ratio:.2} \
             ({:.2} to {:.2} over {ROUNDS} rounds)",
            rounds[0].0,
            rounds[ROUNDS - 1].0
        );
    }
    Ok(())
}
