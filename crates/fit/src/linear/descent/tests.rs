//! The fixed-point kernel against the engine and against plain calculus.

use berolina_engine::{Tracer, Value, Weights};
use berolina_io::{Control, Random};
use berolina_records::LabelledPosition;
use berolina_rules::{Pawn, PawnKind, Position, Variant};

use super::{Objective, Sample};
use crate::linear::avx512::Avx512;
use crate::linear::data::{Dataset, Label};
use crate::linear::values::flatten;
use crate::linear::{Settings, Tuner};
use crate::logistic::Logistic;

fn random_weights(variant: &Variant, random: &mut Random) -> Weights {
    let mut weights = Weights::material(variant);
    for value in weights.all_values_mut() {
        let mut nudge = || random.below(61) as i16 - 30;
        *value = Value { mg: value.mg + nudge(), eg: value.eg + nudge() };
    }
    weights
}

/// A game of random moves with random results. Each position's score is its place in the game.
fn random_game(variant: &Variant, random: &mut Random) -> Vec<LabelledPosition> {
    let next =
        |position: &Position| random.choose(&position.legal_moves()).map(|&mv| position.play(mv));
    let positions: Vec<Position> =
        std::iter::successors(Some(variant.start()), next).take(300).collect();
    (0..)
        .zip(positions)
        .map(|(ply, position)| LabelledPosition::new(position, random.unit(), Some(ply)))
        .collect()
}

fn dataset(weights: &Weights, game: &[LabelledPosition]) -> Dataset {
    let tuner = Tuner::new(weights, &Settings::default(), 1, 1).unwrap();
    tuner.collect([game.to_vec()], &Control::default()).unwrap()
}

fn results(label: Label) -> f32 {
    label.result() as f32
}

#[test]
fn the_tuners_sum_is_the_engines_evaluation_for_every_pawn() {
    for (index, kind) in (0..).zip(PawnKind::all()) {
        let pawn = Pawn::new("own", kind).unwrap();
        let mixed = Variant::new(pawn.clone(), Pawn::builtin()[index as usize % 4].clone());
        let alone = Variant::symmetric(pawn);
        for (tuned, played) in [(&alone, &alone), (&mixed, &mixed), (&mixed, &mixed.swapped())] {
            let mut random = Random::new(1, index);
            let (weights, game) =
                (random_weights(tuned, &mut random), random_game(played, &mut random));
            let data = dataset(&weights, &game);
            let sample = Sample::new(&data.training.blocks, results);
            let mut compared = 0;
            Objective::new(&data, 1).each(&sample, &flatten(&weights), |sum, label, _| {
                let position = &game[label.score as usize].position;
                // The engine rounds towards zero.
                let gap = (sum - weights.evaluate(position) as f32) * sum.signum();
                assert!((-0.01..1.01).contains(&gap), "{played} {}: {gap}", position.fen());
                compared += 1;
            });
            assert_eq!(compared, data.positions());
        }
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (variant, mut random) =
        (Variant::parse("berolina-vs-sergeant", &[]).unwrap(), Random::new(2, 0));
    let (mut weights, mut game) =
        (random_weights(&variant, &mut random), random_game(&variant, &mut random));
    let mut tracer = Tracer::new(&weights);
    game.retain(|line| !line.position.in_check() && tracer.trace(&line.position).is_some());
    let (data, curve) = (dataset(&weights, &game), Logistic { k: 0.5 });
    let sample = Sample::new(&data.training.blocks, results);
    let (loss, gradient) =
        Objective::new(&data, 1).gradient(&sample, &sample.runs(), &flatten(&weights), curve);

    // The loss in plain floating point, from the engine's traces alone.
    let traces: Vec<_> =
        game.iter().map(|line| tracer.trace(&line.position).unwrap().clone()).collect();
    let plain_loss = |values: &[Value]| {
        let errors = traces
            .iter()
            .zip(&game)
            .map(|(trace, line)| curve.score(trace.evaluate(values)) - line.result);
        errors.map(|error| error * error).sum::<f64>() / game.len() as f64
    };
    assert!((loss.mean().unwrap() - plain_loss(weights.all_values())).abs() < 1e-5);

    let largest = gradient.iter().fold(0.0f32, |most, slope| slope.abs().max(most));
    assert!(largest > 1e-5);
    for (at, &slope) in gradient.iter().enumerate() {
        let [up, down, _] = [1, -2, 1].map(|step| {
            let value = &mut weights.all_values_mut()[at / 2];
            *[&mut value.mg, &mut value.eg][at % 2] += step;
            plain_loss(weights.all_values())
        });
        let difference = ((up - down) / 2.0) as f32;
        assert!((slope - difference).abs() < 1e-3 * largest, "{at}: {slope} against {difference}");
    }
}

/// Without AVX-512 there are no tiles, and the golden test of a fit compares the machines instead.
#[test]
fn codes_and_tiles_give_the_same_bits() {
    let (variant, mut random) =
        (Variant::parse("berolina-vs-sergeant", &[]).unwrap(), Random::new(3, 0));
    let mut games: Vec<_> = (0..40).map(|_| random_game(&variant, &mut random)).collect();
    // The largest counts, changing sign from one position to the next.
    let queens = Position::from_fen(&variant, "6rk/6pp/8/8/8/QQQQQQQ1/QQQQQQQ1/K7 w - - 0 1");
    let queens = queens.map(|position| [position, position.mirrored()]).unwrap();
    games.push(
        queens.repeat(100).into_iter().map(|at| LabelledPosition::new(at, 0.5, None)).collect(),
    );

    let mut extreme = Weights::material(&variant);
    extreme.all_values_mut()[..2].copy_from_slice(&[Value { mg: i16::MIN, eg: i16::MAX }; 2]);
    for weights in [random_weights(&variant, &mut random), extreme] {
        let [codes, tiles] = [None, Avx512::detect()].map(|avx512| {
            let mut tuner = Tuner::new(&weights, &Settings::default(), 1, 2).unwrap();
            tuner.avx512 = avx512;
            let data = tuner.collect(games.clone(), &Control::default()).unwrap();
            assert_eq!(data.columns.is_some(), avx512.is_some());
            let mut sample = Sample::new(&data.training.blocks, results);
            sample.resample(&[1, 0, 9, 2].repeat(16));
            let (values, curve) = (flatten(&weights), Logistic { k: 0.3 });
            let (loss, gradient) =
                Objective::new(&data, 2).gradient(&sample, &sample.runs(), &values, curve);
            (loss.mean(), gradient)
        });
        assert!(codes.1.iter().any(|&slope| slope != 0.0));
        assert!(codes == tiles);
    }
}
