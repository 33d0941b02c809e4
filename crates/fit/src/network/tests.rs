//! The passes against finite differences, against each other and against the engine.

use berolina_engine::network::{CENTIPAWNS_PER_UNIT, KingBuckets, Layout};
use berolina_engine::{Model, Network, Weights};
use berolina_io::{Control, Random};
use berolina_records::LabelledPosition;
use berolina_rules::{Cpu, Position, Role, Square, Variant};

use crate::network::batch::{Batch, Floats, Shuffled};
use crate::network::dropout::Dropout;
use crate::network::factors::Factors;
use crate::network::fairy::LayerStack;
use crate::network::head::{Head, SquaredOutput};
use crate::network::layers::empty_tile;
use crate::network::optimizer::AdamW;
use crate::network::parameters::Parameters;
use crate::network::sample::Sample;
use crate::network::tile::{COLUMNS, Row};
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

fn layout(buckets: usize) -> Layout {
    Layout::new(&armies(), HIDDEN).unwrap().with_king_buckets(KingBuckets::new(buckets).unwrap())
}

/// Compares the gradient with finite differences, for some factors of a tile and rows of the tail.
fn check_gradient<H: Head>(layout: Layout, dropout: &Dropout, rows: &[usize], tail_rows: &[usize]) {
    let ((_, samples), mut random) = (samples(300), Random::new(2, 0));
    let (factors, anchor) = (Factors::new::<H>(layout), empty_tile::<H>(layout));
    let mut draw =
        |bound| Row(std::array::from_fn(|_| 2.0 * bound * (random.unit() as f32 - 0.48)));
    // Two tiles, and then the tail.
    let mut values: Vec<Vec<Row>> =
        (0..2).map(|_| (0..factors.count()).map(|_| draw(0.1)).collect()).collect();
    values.push(H::tail(layout, draw).into_iter().map(|(row, _)| row).collect());

    let loss = |batch: &mut Batch<H>, mut values: Vec<Vec<Row>>| {
        let mut weights = Floats { tiles: vec![anchor.clone(); 2], tail: values.pop().unwrap() };
        for (values, weights) in values.iter_mut().zip(&mut weights.tiles) {
            factors.expand(&anchor, values, weights, false);
        }
        batch.differentiate(&weights, Shuffled::new(&samples, 0), 0, dropout) / 300.0
    };
    let mut batch = Batch::new(layout, 300, Cpu::detect());
    loss(&mut batch, values.clone());
    let mut of_tile = vec![Row::default(); factors.count()];
    factors.collect(&batch.gradient(1), &mut of_tile);
    let of_tail = batch.tail_gradient().next().unwrap().to_vec();

    let places = rows.iter().map(|&row| (1, row, of_tile[row]));
    for (part, row, Row(slopes)) in
        places.chain(tail_rows.iter().map(|&row| (2, row, of_tail[row])))
    {
        let column =
            (0..COLUMNS).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
        // A longer step would cross the kinks of the clipped neurons.
        let [above, below] = [1e-4, -1e-4].map(|step| {
            let mut moved = values.clone();
            moved[part][row].0[column] += step;
            loss(&mut batch, moved)
        });
        let (measured, computed) = ((above - below) / 2e-4, f64::from(slopes[column]));
        assert!(
            (measured / computed - 1.0).abs() < 0.03,
            "{part}, {row}: {measured} and {computed}"
        );
    }
}

#[test]
fn gradients_match_finite_differences() {
    // Inputs of both armies' pawns and a king, the biases, outputs, and each kind of shared row.
    let (outputs, shared) = (layout(1).output_row(7), layout(1).rows());
    let own = [9, 768 + 14, 640 + 3, layout(1).bias_row(), outputs, outputs + 1];
    let rows = [&own[..], &[0, 1, 2, 4, 13].map(|offset| shared + offset)].concat();
    check_gradient::<SquaredOutput>(layout(1), &Dropout::new(0.25, 3), &rows, &[]);
}

#[test]
fn so_do_those_of_king_buckets_and_of_further_layers() {
    // A pawn with the king at home, the king off its first rank, the biases, both views' rows of the
    // second layer, and the row that the buckets share for that pawn.
    let (bias, factors) = (layout(2).bias_row(), Factors::new::<LayerStack>(layout(2)).count());
    let rows = [9, 896 + 640 + 11, bias, bias + 1, bias + 17, factors - 896 + 9];
    check_gradient::<LayerStack>(layout(2), &Dropout::none(), &rows, &[0, 1, 17, 25, 26, 27]);
}

#[test]
fn a_batch_of_several_parts_and_chunks_has_the_gradient_of_its_pieces() {
    let (_, samples) = samples(4500);
    let weights = Parameters::new::<LayerStack>(layout(2), None, 1, Cpu::detect()).weights;
    // The squared error, and the summed slopes by a bias of the first layer and of the second.
    let totals = |size: usize| {
        let (mut batch, mut totals) =
            (Batch::<LayerStack>::new(layout(2), size, Cpu::detect()), [0.0; 3]);
        for first in batch.starts(samples.len()) {
            totals[0] +=
                batch.differentiate(&weights, Shuffled::new(&samples, 0), first, &Dropout::none());
            let undo_mean = |row: Row| f64::from(row.0[0]) * size as f64;
            let of_tile = batch.gradient(1).into_iter().map(|it| it[layout(2).bias_row()]);
            totals[1] += of_tile.map(undo_mean).sum::<f64>();
            totals[2] += batch.tail_gradient().map(|it| undo_mean(it[0])).sum::<f64>();
        }
        totals
    };
    for (whole, pieces) in totals(4500).into_iter().zip(totals(500)) {
        assert!((whole / pieces - 1.0).abs() < 0.002, "{whole} and {pieces}");
    }
}

/// Forty steps, of two chunks each.
fn trained<H: Head>(samples: &[Sample], layout: Layout, cpu: Cpu) -> (Parameters, Batch<H>) {
    let (mut parameters, mut batch) =
        (Parameters::new::<H>(layout, None, 1, cpu), Batch::new(layout, 2100, cpu));
    for step in 1..=40 {
        let dropout = Dropout::new(0.2, step);
        batch.differentiate(&parameters.weights, Shuffled::new(samples, step), 0, &dropout);
        parameters.descend(&batch, AdamW::step(step, 0.003, 1.0), !H::IS_OURS);
    }
    (parameters, batch)
}

#[test]
fn every_instruction_set_gives_the_same_floats() {
    let (_, samples) = samples(2100);
    let fit = |cpu| {
        let ours = trained::<SquaredOutput>(&samples, layout(1), cpu).0.save();
        (ours, trained::<LayerStack>(&samples, layout(2), cpu).0.save())
    };
    let results: Vec<_> = Cpu::available().map(fit).collect();
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn the_engines_integers_stay_close_to_the_floats() {
    let (positions, samples) = samples(2100);
    let (parameters, mut batch) = trained::<SquaredOutput>(&samples, layout(4), Cpu::detect());
    let model =
        Model::from(Network::new(&armies(), None, layout(4), &parameters.quantized()).unwrap());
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
