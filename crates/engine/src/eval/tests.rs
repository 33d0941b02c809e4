//! The four ways to evaluate must agree, whatever the pawns and the weights.

use berolina_rules::{Change, Cpu, Pawn, PawnKind, Variant};
use proptest::prelude::{ProptestConfig, any};
use proptest::test_runner::RngSeed;
use proptest::{collection, prop_assert, prop_assert_eq, proptest};

use super::{Evaluator, Tally, Tracer};
use crate::evaluate::Evaluate;
use crate::terms::SLOTS;
use crate::{Value, Weights};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn incremental_full_and_traced_evaluations_agree(
        values in collection::vec((-200..200_i16, -200..200_i16), 2 * SLOTS),
        choices in collection::vec(any::<u16>(), 120),
        shift in 0..72_usize,
    ) {
        let kinds: Vec<PawnKind> = PawnKind::all().collect();
        for (index, &white) in kinds.iter().enumerate() {
            let black = if index % 4 == 0 { white } else { kinds[(index + shift) % kinds.len()] };
            let variant = Variant::new(Pawn::new("a", white)?, Pawn::new("b", black)?);
            let change = Change::ALL.get((index + shift) % 9).copied();
            let variant = variant.with(change).unwrap_or(variant);
            let mut weights = Weights::material(&variant);
            for (value, &(mg, eg)) in weights.all_values_mut().iter_mut().zip(&values) {
                *value = Value { mg, eg };
            }
            if index % 3 == 0 {
                weights = weights.to_tables();
            }
            let mut position = variant.drawn_start(choices[0].into());
            let mut tally = Tally::new(&weights);
            let mut tracer = Tracer::new(&weights);
            let mut incremental = Evaluator::new(&weights, variant.rules(), Cpu::available().next().unwrap());
            incremental.reset(&position);

            for (ply, &choice) in choices.iter().enumerate() {
                let moves = position.legal_moves();
                let Some(&mv) = moves.get(usize::from(choice) % moves.len().max(1)) else { break };
                incremental.push(&position, moves[0]);
                incremental.pop();
                incremental.push(&position, mv);
                position = position.play(mv);

                let for_white = incremental.compute(&position) * position.turn().pick(1, -1);
                if ply % 8 == index % 8 {
                    prop_assert_eq!(weights.evaluate(&position), for_white);
                    prop_assert_eq!(weights.evaluate(&position.mirrored()), -for_white);
                }
                let Some(trace) = tracer.trace(&position) else { continue };
                let traced = trace.evaluate(weights.all_values());
                prop_assert!((traced - f64::from(for_white)).abs() < 1.0, "{:?}", position);

                prop_assert_eq!(tally.count(&position), trace.shares());
                let net = tally.net().iter().map(|&count| i32::from(count)).enumerate();
                prop_assert_eq!(net.filter(|&(_, count)| count != 0).collect::<Vec<_>>(), trace.counts());

                for (term, role) in weights.terms().filter_map(|term| Some((term, term.once_for_each()?))) {
                    let counts = trace.side_counts(position.turn()).iter();
                    let counted: i32 = counts.filter(|(slot, _)| term.slots().contains(&(slot % SLOTS))).map(|(_, count)| count).sum();
                    prop_assert_eq!(counted as usize, position.board().pieces(position.turn(), role).count());
                }
            }
        }
    }
}
