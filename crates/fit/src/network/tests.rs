//! The passes against finite differences, against each other and against the engine.

use berolina_engine::network::{CENTIPAWNS_PER_UNIT, Layout};
use berolina_engine::{Model, Network, Weights};
use berolina_io::{Control, Random};
use berolina_records::LabelledPosition;
use berolina_rules::{Cpu, Position, Role, Square, Variant};

use crate::network::batch::{Batch, Shuffled};
use crate::network::dropout::Dropout;
use crate::network::factors::Factors;
use crate::network::layers::{COLUMNS, Row, Tile, empty_tile};
use crate::network::optimizer::AdamW;
use crate::network::parameters::Parameters;
use crate::network::sample::Sample;
use crate::network::{Settings, Trainer, Worth};

const HIDDEN: usize = 64;

fn armies() -> Variant {
    Variant::parse("berolina-vs-chess", &[]).unwrap()
}

/// Positions of random games in both colour orders, with random results.
fn samples(count: usize) -> (Vec<Position>, Vec<Sample>) {
    let (mut random, mut positions) = (Random::new(1, 0), vec![armies().start()]);
    while positions.len() < count {
        let last = positions[positions.len() - 1];
        let next = random.choose(&last.legal_moves()).map(|&mv| last.play(mv));
        let fresh = || if positions.len() % 2 == 0 { armies() } else { armies().swapped() }.start();
        positions
            .push(next.filter(|next| next.board().occupied().count() > 17).unwrap_or_else(fresh));
    }
    let pack = |position: &Position| {
        let second =
            |kind| usize::from(kind != armies().rules().pawn(berolina_rules::Color::White));
        let labelled = LabelledPosition::new(*position, random.unit(), None);
        Sample::new(&labelled, position.rules().pawns().map(second), 0, 0.0)
    };
    let samples = positions.iter().map(pack).collect();
    (positions, samples)
}

#[test]
fn gradients_match_finite_differences() {
    let (layout, (_, samples)) = (Layout::new(&armies(), HIDDEN).unwrap(), samples(300));
    let (factors, anchor, mut random) = (Factors::new(layout), empty_tile(), Random::new(2, 0));
    let mut draw = || Row(std::array::from_fn(|_| 0.2 * (random.unit() as f32 - 0.48)));
    let tiles: Vec<Vec<Row>> =
        (0..2).map(|_| (0..factors.count()).map(|_| draw()).collect()).collect();

    let (mut batch, dropout) = (Batch::new(layout, 300, Cpu::detect()), Dropout::new(0.25, 3));
    let loss = |batch: &mut Batch, mut tiles: Vec<Vec<Row>>| {
        let mut weights: Vec<Box<Tile>> = vec![empty_tile(), empty_tile()];
        for (values, weights) in tiles.iter_mut().zip(&mut weights) {
            factors.expand(&anchor, values, weights);
        }
        batch.differentiate(&weights, Shuffled::new(&samples, 0), 0, &dropout) / 300.0
    };
    loss(&mut batch, tiles.clone());
    let mut gradient = vec![Row::default(); factors.count()];
    factors.collect(&batch.gradient(1), &mut gradient);

    // Inputs of both armies' pawns and a king, the biases, outputs, and each kind of shared row.
    let (outputs, shared) = (layout.output_row(7), layout.rows());
    let rows = [9, 768 + 14, 640 + 3, layout.bias_row(), outputs, outputs + 1];
    for row in rows.into_iter().chain([0, 1, 2, 4, 13].map(|offset| shared + offset)) {
        let steepest =
            |&a: &usize, &b: &usize| gradient[row].0[a].abs().total_cmp(&gradient[row].0[b].abs());
        let column = (0..COLUMNS).max_by(steepest).unwrap();
        let [above, below] = [1e-3, -1e-3].map(|step| {
            let mut moved = tiles.clone();
            moved[1][row].0[column] += step;
            loss(&mut batch, moved)
        });
        let (measured, computed) = ((above - below) / 2e-3, f64::from(gradient[row].0[column]));
        assert!((measured / computed - 1.0).abs() < 0.03, "row {row}: {measured} and {computed}");
    }
}

/// Forty steps, of two parts each.
fn trained(samples: &[Sample], cpu: Cpu) -> (Parameters, Batch) {
    let layout = Layout::new(&armies(), HIDDEN).unwrap();
    let (mut parameters, mut batch) =
        (Parameters::new(layout, None, 1, cpu), Batch::new(layout, 2100, cpu));
    for step in 1..=40 {
        let dropout = Dropout::new(0.2, step);
        batch.differentiate(&parameters.weights, Shuffled::new(samples, step), 0, &dropout);
        parameters.descend(&batch, AdamW::step(step, 0.003, 1.0));
    }
    (parameters, batch)
}

#[test]
fn every_instruction_set_gives_the_same_floats() {
    let (_, samples) = samples(2100);
    let results: Vec<_> = Cpu::available().map(|cpu| trained(&samples, cpu).0.save()).collect();
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn the_engines_integers_stay_close_to_the_floats() {
    let (positions, samples) = samples(2100);
    let (parameters, mut batch) = trained(&samples, Cpu::detect());
    let model =
        Model::from(Network::new(&armies(), None, HIDDEN, &parameters.quantized()).unwrap());
    let (mut errors, mut size) = (Vec::new(), 0.0);
    for (position, sample) in positions.iter().zip(&samples).step_by(7) {
        assert_eq!(sample.board(), (*position.board(), position.turn()));
        batch.evaluate(&parameters.weights, Shuffled::new(&[*sample], 0), 0);
        let float = batch.evaluations().next().unwrap().1 * CENTIPAWNS_PER_UNIT as f32;
        let integer = model.evaluate(position) * position.turn().pick(1, -1);
        errors.push((float - integer as f32).abs());
        size += float.abs() / 300.0;
    }
    let (mean, worst) =
        (errors.iter().sum::<f32>() / 300.0, errors.into_iter().fold(0.0, f32::max));
    assert!(size > 20.0 && mean < 4.0 && worst < 20.0, "{mean} and {worst} of {size}");
}

#[test]
fn piece_values_alone_are_worth_their_values_on_every_square() {
    let material = Model::from(Weights::material(&armies()));
    let game = samples(2000).0.into_iter().map(|at| LabelledPosition::new(at, 0.5, None)).collect();
    let trainer = Trainer::new(&material, &Settings::default(), 1, 1).unwrap();
    let worth = Worth::measure(&material, &trainer.collect([game], &Control::default()).unwrap());
    for (role, value) in Role::ALL.into_iter().zip([100.0, 300.0, 300.0, 500.0, 900.0, 0.0]) {
        // The linear evaluation scales down an ending with few pawns.
        assert!((worth.overall(0, role).unwrap() - value).abs() < 5.0, "{role:?}");
    }
    assert!(worth.on(0, Role::Pawn, Square::from_name("b2").unwrap()).is_some());
    assert_eq!(worth.on(0, Role::Pawn, Square::from_name("b1").unwrap()), None);
}
