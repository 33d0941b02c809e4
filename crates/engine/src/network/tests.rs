//! The incremental, vectorized evaluation against a plain one written from `docs/network.md`.

use berolina_io::Random;
use berolina_rules::{Change, Cpu, Pawn, PawnKind, Position};
use proptest::prelude::*;

use super::*;
use crate::eval::known;
use crate::evaluate::Evaluate;

fn filled(
    variant: &Variant,
    base: Option<&Weights>,
    (hidden, buckets): (usize, usize),
    mut value: impl FnMut(usize, i16) -> i16,
) -> Network {
    let layout = Layout::new(variant, hidden).unwrap();
    let layout = layout.with_king_buckets(KingBuckets::new(buckets).unwrap());
    let rows = (0..layout.rows() * hidden).map(|index| index / hidden);
    let values: Vec<i16> = rows.map(|row| value(row, layout.one_and_limit(row).1)).collect();
    Network::new(variant, base, layout, &values).unwrap()
}

fn random_network(variant: &Variant, base: Option<&Weights>, seed: u64) -> Network {
    let mut random = Random::new(seed, 0);
    filled(variant, base, (64, [1, 4, 1, 8][seed as usize % 4]), |_, _| {
        random.below(129) as i16 - 64
    })
}

/// The evaluation for the side to move, in wide integers and with nothing kept between calls.
fn reference(network: &Network, values: &[i16], position: &Position) -> i32 {
    let sign = position.turn().pick(1, -1);
    if let Some(for_white) = known::evaluate(position) {
        return sign * for_white;
    }
    let (board, hidden) = (position.board(), network.layout().hidden());
    let per_bucket = if network.variant().is_symmetric() { 768 } else { 896 };
    let buckets = <[u8; 32]>::from(network.layout().king_buckets());
    let inputs = per_bucket * (usize::from(buckets[31]) + 1);
    let at = |row: usize, column: usize| i64::from(values[row * hidden + column]);
    let mut sum = 0;
    for (half, viewer) in [position.turn(), !position.turn()].into_iter().enumerate() {
        let (mut rows, king) = (vec![inputs], position.king(viewer));
        let place =
            4 * viewer.pick(king.rank(), 7 - king.rank()) + king.file().min(7 - king.file());
        let first = per_bucket * usize::from(buckets[usize::from(place)]);
        for square in board.occupied() {
            let man = board.piece_at(square).unwrap();
            let is_first_army =
                position.pawn_kind(man.color) == network.variant().rules().pawn(Color::White);
            let kind = if man.role == Role::Pawn && !is_first_army { 6 } else { man.role as usize };
            let rank = viewer.pick(square.rank(), 7 - square.rank());
            let file =
                if position.king(viewer).file() > 3 { 7 - square.file() } else { square.file() };
            rows.push(
                first
                    + 128 * kind
                    + 64 * usize::from(man.color != viewer)
                    + usize::from(8 * rank + file),
            );
        }
        let output = inputs + 1 + 2 * ((board.occupied().count() - 1) / 4) + half;
        for column in 0..hidden {
            let neuron: i64 = rows.iter().map(|&row| at(row, column)).sum();
            sum += neuron.clamp(0, 255).pow(2) * at(output, column);
        }
    }
    let base = network.base().map_or(0, |base| sign * base.evaluate(position));
    (base + (sum * 217 / (255 * 255 * 128)) as i32).clamp(-25_000, 25_000)
}

/// Wanders up and down a tree as a search does, and evaluates only some of its positions.
fn wander(network: &Network, root: Position, seed: u64) {
    let values: Vec<i16> = network.values().collect();
    let new = |cpu| Evaluator::new(network, root.rules(), cpu);
    let mut evaluators: Vec<Evaluator> = Cpu::available().map(new).collect();
    evaluators.iter_mut().for_each(|evaluator| evaluator.reset(&root));
    let (mut line, mut random) = (vec![root], Random::new(seed, 1));
    for _ in 0..160 {
        let position = line[line.len() - 1];
        let moves = position.legal_moves();
        let rare = moves.iter().find(|mv| mv.is_castling() || mv.is_en_passant());
        let chosen = rare.filter(|_| random.below(2) == 0).or(random.choose(&moves));
        match chosen.filter(|_| line.len() == 1 || line.len() < 100 && random.below(4) > 0) {
            Some(&mv) => {
                evaluators.iter_mut().for_each(|evaluator| evaluator.push(&position, mv));
                line.push(position.play(mv));
            }
            None => {
                evaluators.iter_mut().for_each(Evaluate::pop);
                line.pop();
            }
        }
        if random.below(2) == 0 {
            let last = line[line.len() - 1];
            let last = last.pass().filter(|_| random.below(8) == 0).unwrap_or(last);
            let expected = reference(network, &values, &last);
            for evaluator in &mut evaluators {
                assert_eq!(evaluator.compute(&last), expected, "{}", last.fen());
            }
        }
    }
}

/// Castling, en passant and promotion are all a move or two away.
const EVENTFUL: &str = "r3k2r/1Ppp1pp1/8/2P1P1P1/1p1p1p2/8/2PPP1pP/R3K2R w KQkq - 0 1";

fn own_pawn(name: &str, kind: PawnKind) -> Pawn {
    Pawn::new(name, kind).unwrap()
}

#[test]
fn incremental_evaluations_equal_fresh_ones_for_every_pawn() {
    for (seed, kind) in (0..).zip(PawnKind::all()) {
        let variant = Variant::symmetric(own_pawn("own", kind));
        let root = Position::from_fen(&variant, EVENTFUL).unwrap();
        wander(&random_network(&variant, None, seed), root, seed);
    }
}

#[test]
fn and_under_every_change() {
    for (seed, (kind, change)) in (0..).zip(PawnKind::all().zip(Change::ALL.into_iter().cycle())) {
        let Ok(variant) = Variant::symmetric(own_pawn("own", kind)).with([change]) else {
            continue;
        };
        let network = random_network(&variant, Some(&Weights::builtin(&variant)), seed);
        // In Chess960 a king may castle across the middle, onto its rook, or without moving.
        let shuffled = "1r4kr/2pp1pp1/8/2P1P1P1/1p1p1p2/8/1PPPP2P/RK3R2 w KQkq - 0 1";
        let fen = if change == Change::Chess960 { shuffled } else { EVENTFUL };
        wander(&network, Position::from_fen(&variant, fen).unwrap(), seed);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn so_do_those_of_two_armies_and_of_a_linear_base(
        white in 0..72_usize, black in 0..72_usize, swapped: bool, added: bool, seed: u64,
    ) {
        let pawn = |name, index| own_pawn(name, PawnKind::all().nth(index).unwrap());
        let variant = Variant::new(pawn("first", white), pawn("second", black));
        let base = Weights::builtin(&variant);
        let network = random_network(&variant, added.then_some(&base), seed);
        let played = if swapped { variant.swapped() } else { variant };
        wander(&network, played.start(), seed);
        wander(&network, Position::from_fen(&played, EVENTFUL).unwrap(), seed);
    }
}

#[test]
fn the_largest_weights_of_the_widest_network_do_not_overflow() {
    let variant = Variant::berolina();
    for (hidden_sign, output_sign) in [(1, 1), (1, -1), (-1, 1)] {
        let sign = |row| if row <= 768 { hidden_sign } else { output_sign };
        let network =
            filled(&variant, None, (super::MAX_HIDDEN, 1), |row, limit| sign(row) * limit);
        for cpu in Cpu::available() {
            let mut evaluator = Evaluator::new(&network, variant.rules(), cpu);
            evaluator.reset(&variant.start());
            // All 2,048 activations are 1 or all are 0, and an overflow would flip either.
            let expected = if hidden_sign > 0 { 25_000 * i32::from(output_sign) } else { 0 };
            assert_eq!(evaluator.compute(&variant.start()), expected, "{cpu}");
        }
    }
}

#[test]
fn an_adapted_network_gives_each_army_its_closest_pawn() {
    let armies = Variant::new(Pawn::builtin()[1].clone(), Pawn::builtin()[0].clone());
    let at = |variant: &Variant| Position::from_fen(variant, EVENTFUL).unwrap();

    let mixed = random_network(&armies, None, 1);
    let swapped = mixed.adapted_to(&armies.swapped());
    assert_eq!(swapped.evaluate(&at(&armies)), mixed.evaluate(&at(&armies)));
    assert_eq!(swapped.borrowing(), None);

    let single = random_network(&Variant::berolina(), None, 2);
    let doubled = single.adapted_to(&armies);
    assert_eq!(doubled.evaluate(&at(&armies)), single.evaluate(&at(&Variant::berolina())));
    assert_eq!(doubled.borrowing(), Some("berolina-vs-chess borrows the network of berolina"));
}

#[test]
fn finer_king_buckets_begin_with_the_same_evaluation_and_are_stored() {
    let coarse = random_network(&Variant::berolina(), None, 1);
    let fine = coarse.with_king_buckets(KingBuckets::new(16).unwrap());
    for kings in ["K7/8/8/8/8/8/p1P5/7k", "4k3/p1P5/8/8/8/8/5K2/8", "8/p1P5/8/1k4K1/8/8/8/8"] {
        let position = Position::from_fen(&Variant::berolina(), &format!("{kings} w - -")).unwrap();
        assert_eq!(fine.evaluate(&position), coarse.evaluate(&position), "{kings}");
    }
    assert_eq!((fine.to_bytes()[8], Network::from_bytes(&fine.to_bytes())), (2, Ok(fine)));
}
