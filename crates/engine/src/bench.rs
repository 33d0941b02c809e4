//! A fixed set of searches, whose node count identifies the engine's play.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use berolina_rules::{Cpu, Game, Position, Variant};

use crate::{Limits, Model, Searcher, Weights};

/// What [`bench()`] counts. A test keeps it true, so any change to the search must change it.
const SIGNATURE: u64 = 1_987_683;
const HASH_MB: usize = 16;

/// Openings, middlegames and endings; most are Berolina, as most use is.
const POSITIONS: [(&str, &str); 12] = [
    ("berolina", Position::START_FEN),
    ("berolina", "r1bk1b1r/ppp1ppp1/2n2np1/5p2/5P2/2NP1N2/PPP2PPP/R1B1KB1R w KQ - 0 6"),
    ("berolina", "r2kn2r/1ppb2p1/2nbB1p1/2p1P3/4P3/pPN2N2/1P4PP/R1BR2K1 w - - 3 15"),
    ("berolina", "1nbqkb1r/1pp1p1p1/1p4p1/r1B2p2/2P1PPn1/2N2N2/1P2PPPP/Q3KB1R w Kk - 0 9"),
    ("berolina", "4n3/1p1k2p1/3b2p1/rP1NP3/3B4/pR5P/1P5P/2R3K1 b - - 4 27"),
    ("berolina", "8/2k2p2/1p2r1p1/8/2P2P2/3R2P1/5K2/8 w - - 0 40"),
    ("berolina", "8/1p3k2/3p2p1/8/2P2P2/2P1K3/8/8 w - - 0 50"),
    ("berolina-plus", "r1bqk2r/pp2bppp/2np1n2/4p3/2P2P2/2NP1N2/PP2B1PP/R1BQK2R w KQkq - 2 7"),
    ("sergeant", "r2qkb1r/pp1b1ppp/2nppn2/2p5/3PP3/2P2N2/PP1NBPPP/R1BQK2R w KQkq - 3 7"),
    ("berolina-vs-chess", "r1bq1rk1/pp2bppp/2n1pn2/3p4/3P1P2/2NP1N2/PP2BPPP/R1BQ1RK1 w - - 4 9"),
    ("chess", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"),
    ("chess", "8/5pk1/4b1p1/p2p3p/P6P/1P3PP1/3N1K2/8 w - - 0 38"),
];

/// The outcome of [`bench()`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bench {
    /// The moves made in all searches.
    pub nodes: u64,
    /// The time spent searching.
    pub elapsed: Duration,
}

impl Bench {
    /// The depth of [`bench()`].
    pub const DEPTH: u32 = 13;
}

/// Searches the fixed positions on one thread. It uses [`Weights::builtin_0_1`], so that the count
/// changes with the search and not with the shipped weights.
pub fn bench() -> Bench {
    bench_on(Cpu::detect())
}

/// The node count of [`bench()`], without running it. Runs store it, so that none is resumed by an
/// engine that plays differently.
pub fn search_signature() -> u64 {
    SIGNATURE
}

/// Searches the same positions to `depth`, but all with the pawns of `model`. Every [`Cpu`] gives
/// the same node count.
pub fn bench_model(model: &Model, depth: u32, cpu: Cpu) -> Bench {
    let variant = model.variant();
    // With other pawns, the side that is not to move may be in check.
    let positions = POSITIONS.iter().filter_map(|(_, fen)| Position::from_fen(&variant, fen).ok());
    search_all(positions.map(|position| (model.clone(), position)), depth, cpu)
}

fn bench_on(cpu: Cpu) -> Bench {
    let searches = POSITIONS.iter().map(|(name, fen)| {
        let variant = Variant::parse(name, &[]).expect("the bench names built-in variants");
        let position = Position::from_fen(&variant, fen).expect("the bench positions are legal");
        (Weights::builtin_0_1(&variant).into(), position)
    });
    search_all(searches, Bench::DEPTH, cpu)
}

fn search_all(searches: impl Iterator<Item = (Model, Position)>, depth: u32, cpu: Cpu) -> Bench {
    let mut total = Bench { nodes: 0, elapsed: Duration::ZERO };
    for (model, position) in searches {
        let mut searcher = Searcher::on_cpu(&model, HASH_MB, cpu);
        let (game, stop, start) = (Game::new(position), AtomicBool::new(false), Instant::now());
        total.nodes += searcher.search(&game, &Limits::depth(depth), &stop, &mut |_| {}).nodes;
        total.elapsed += start.elapsed();
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_the_node_count_on_either_instruction_set() {
        assert_eq!(bench().nodes, SIGNATURE);
        assert_eq!(bench_on(Cpu::available().next().unwrap()).nodes, SIGNATURE);
    }
}
