use berolina_engine::{Family, Term, Tracer, Value, Weights};
use berolina_fit::Error;
use berolina_fit::linear::{Settings, Tuner};
use berolina_io::{ContentHash, Control};
use berolina_records::LabelledPosition;
use berolina_rules::{Color, Variant};

use crate::support::*;

/// The root mean square of the difference between two evaluations of the games' positions.
fn disagreement(a: &Weights, b: &Weights, games: &[Game]) -> f64 {
    let mut tracer = Tracer::new(a);
    let squares = games.iter().flatten().map(|line| {
        let trace = tracer.trace(&line.position).unwrap();
        (trace.evaluate(a.all_values()) - trace.evaluate(b.all_values())).powi(2)
    });
    (squares.sum::<f64>() / games.iter().flatten().count() as f64).sqrt()
}

#[test]
fn planted_weights_are_recovered_from_piece_values() {
    for name in ["berolina", "sergeant-vs-chess"] {
        let variant = Variant::parse(name, &[]).unwrap();
        let (start, truth) = (Weights::material(&variant), planted(&variant));
        let games = exact_games(&truth, 0.5, 1600);
        let (seen, unseen) = games.split_at(1500);
        let fit = fit(&start, &settings(|s| (s.k, s.prior) = (Some(0.5), 0.0)), seen);

        assert!(disagreement(&start, &truth, unseen) > 50.0);
        let error = disagreement(fit.weights(), &truth, unseen);
        assert!(error < 6.0, "{name}: {error}");
        for term in ["tempo", "bishop_pair", "king_zone_attacks"].map(term) {
            let (found, planted) = (fit.weights().values(0, term)[0], truth.values(0, term)[0]);
            let near = (found.mg - planted.mg).abs() <= 3 && (found.eg - planted.eg).abs() <= 3;
            // With two armies, only the sum of their tempi can be told from the kings' tables.
            assert!(
                near || !variant.is_symmetric() && term.name() == "tempo",
                "{name} {term:?}: {found:?}, not {planted:?}"
            );
        }
    }
}

#[test]
fn k_is_fitted_so_that_true_weights_stay_put() {
    let truth = planted(&Variant::berolina());
    let games = exact_games(&truth, 1.4, 300);
    let fit = fit(&truth, &Settings::default(), &games);
    assert!((fit.summary().k - 1.4).abs() < 0.01, "{}", fit.summary().k);
    assert!(disagreement(fit.weights(), &truth, &games) < 4.0);
}

#[test]
fn search_scores_on_any_scale_steady_the_fit_without_rescaling_it() {
    let truth = planted(&Variant::berolina());
    let exact = exact_games(&truth, 1.0, 600);
    let error = |score_share, scale| {
        let mut games = noisy_games(&exact, 1);
        let mut tracer = Tracer::new(&truth);
        for line in games.iter_mut().flatten() {
            let value = tracer.trace(&line.position).unwrap().evaluate(truth.all_values());
            line.score = Some((value * scale) as i32);
        }
        let fit = fit(&truth, &settings(|s| s.score_share = score_share), &games);
        disagreement(fit.weights(), &truth, &exact)
    };
    assert!(error(1.0, 3.0) < 5.0);
    assert!(error(0.0, 1.0) > 3.0 * error(0.9, 1.0));
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let variant = Variant::berolina();
    // Enough positions that every batch is shared among threads.
    let games = noisy_games(&exact_games(&planted(&variant), 1.0, 5000), 1);
    let run = |seed, threads| {
        let settings = settings(|s| s.epochs = 2);
        let tuner = Tuner::new(&Weights::material(&variant), &settings, seed, threads).unwrap();
        let control = Control::default();
        let data = tuner.collect(games.clone(), &control).unwrap();
        let fit = tuner.fit(&data, &control).unwrap();
        (fit.weights().all_values().to_vec(), fit.summary().clone())
    };
    let alone = run(1, 1);
    assert!(alone == run(1, 2) && alone == run(1, 5));
    assert!(alone.0 != run(2, 1).0);
}

/// A golden test: shards and resumed runs rely on every machine making the same fit. Update the
/// hash only for a deliberate change to the tuner or the terms.
#[test]
fn a_fit_is_the_same_on_every_machine() {
    let variant = Variant::berolina();
    let games = noisy_games(&exact_games(&planted(&variant), 1.0, 100), 1);
    let fit = fit(&Weights::material(&variant), &settings(|s| s.epochs = 5), &games);
    let values = fit.weights().all_values().iter().flat_map(|value| [value.mg, value.eg]);
    let bytes: Vec<u8> = values.flat_map(i16::to_le_bytes).collect();
    assert_ne!(fit.weights().all_values(), Weights::material(&variant).all_values());
    assert_eq!(format!("{:.16}", ContentHash::of(bytes)), "73c53a96b51c0481");
}

#[test]
fn whole_games_are_held_out_whatever_their_order() {
    let start = Weights::material(&Variant::berolina());
    let mut games = exact_games(&start, 1.0, 400);
    games.iter_mut().for_each(|game| game.retain(|line| !line.position.in_check()));
    games.retain(|game| game.len() >= 7);
    games.iter_mut().for_each(|game| game.truncate(7));
    let one_epoch = settings(|s| s.epochs = 1);
    let summary = fit(&start, &one_epoch, &games).summary().clone();
    assert_eq!(summary.validation_positions, 7 * summary.validation_games);
    assert!((20..60).contains(&summary.validation_games), "{}", summary.validation_games);

    games[2..].reverse();
    let (reordered, loss) = (fit(&start, &one_epoch, &games), summary.start_loss.unwrap());
    assert_eq!(reordered.summary().validation_games, summary.validation_games);
    assert!((reordered.summary().start_loss.unwrap() - loss).abs() < 1e-8);
}

#[test]
fn it_stops_early_and_keeps_the_best_epoch() {
    let truth = planted(&Variant::berolina());
    let games = noisy_games(&exact_games(&truth, 1.0, 100), 1);
    let overfitting = settings(|s| (s.prior, s.patience) = (0.0, 3));
    let summary = fit(&truth, &overfitting, &games).summary().clone();
    assert!(summary.epochs < 20 && summary.best_epoch < summary.epochs, "{summary:?}");
    let loss = |epoch: u32| summary.history[epoch as usize].validation.unwrap();
    assert!((1..=summary.epochs).all(|epoch| loss(epoch) >= 0.997 * loss(summary.best_epoch)));

    let endless = settings(|s| (s.prior, s.patience, s.epochs) = (0.0, 0, 30));
    assert_eq!(fit(&truth, &endless, &games).summary().epochs, 30);
}

#[test]
fn only_freeze_and_zero_take_terms_and_families() {
    let start = planted(&Variant::berolina());
    let games = exact_games(&Weights::material(&start.variant()), 1.0, 200);
    let names = |list: &str| list.split(',').map(String::from).collect();
    let settings = settings(|s| {
        (s.only, s.freeze, s.zero) =
            (names("squares,Tempo"), names("rook-squares"), names("threats"));
    });
    let fit = fit(&start, &settings, &games);
    for term in Term::all() {
        let (before, after) = (start.values(0, term), fit.weights().values(0, term));
        match (term.family(), term.name()) {
            (Family::Threats, _) => assert!(after.iter().all(|&value| value == Value::default())),
            (_, "rook_squares") => assert_eq!(before, after),
            (Family::Squares, _) | (_, "tempo") => assert_ne!(before, after, "{term:?}"),
            _ => assert_eq!(before, after, "{term:?}"),
        }
    }
}

#[test]
fn tables_are_centred_so_that_piece_values_can_be_read_off() {
    let mut truth = Weights::material(&Variant::berolina());
    truth.values_mut(0, term("knight_squares")).fill(Value { mg: 40, eg: -25 });
    let fit = fit(&truth, &settings(|s| s.k = Some(1.0)), &exact_games(&truth, 1.0, 400));
    let near =
        |value: Value, mg: i16, eg: i16| (value.mg - mg).abs() <= 2 && (value.eg - eg).abs() <= 2;
    assert!(near(fit.weights().values(0, term("material"))[1], 340, 275));
    assert!(fit.weights().values(0, term("knight_squares")).iter().all(|&value| near(value, 0, 0)));
}

#[test]
fn twenty_games_leave_unseen_terms_alone_and_rare_ones_near() {
    let start = planted(&Variant::berolina());
    let games = noisy_games(&exact_games(&start, 1.0, 20), 1);
    let fit = fit(&start, &Settings::default(), &games);

    let mut tracer = Tracer::new(&start);
    let mut seen_in = vec![std::collections::HashSet::new(); Term::slot_count()];
    for (index, game) in games.iter().enumerate() {
        for line in game {
            let trace = tracer.trace(&line.position).unwrap();
            for &(slot, _) in Color::ALL.iter().flat_map(|&color| trace.side_counts(color)) {
                seen_in[slot].insert(index);
            }
        }
    }
    let moved = |games: usize| {
        let slots = (0..Term::slot_count()).filter(|&slot| seen_in[slot].len() == games);
        let pairs = slots.map(|slot| (start.all_values()[slot], fit.weights().all_values()[slot]));
        pairs.map(|(a, b)| (a.mg - b.mg).abs().max((a.eg - b.eg).abs())).max().unwrap()
    };
    assert_eq!(moved(0), 0);
    assert!(moved(1) <= 30, "{}", moved(1));
}

#[test]
fn a_rise_in_validation_loss_leaves_the_starting_weights() {
    // The first game is fitted and the second held out, and they disagree.
    let variant = Variant::berolina();
    let games = [1.0, 0.0].map(|result| vec![LabelledPosition::new(variant.start(), result, None)]);
    let (control, said) = listener();
    let tuner = Tuner::new(&Weights::material(&variant), &Settings::default(), 1, 1).unwrap();
    let data = tuner.collect(games, &control).unwrap();
    let fit = tuner.fit(&data, &control).unwrap();
    assert!(said.lock().unwrap().contains("validation loss rose from 0.250000"));
    assert_eq!((fit.weights(), fit.summary().best_epoch), (&Weights::material(&variant), 0));
    assert!(fit.summary().answer().contains("the result is the start"));
    assert_ne!(tuner.for_a_match().fit(&data, &control).unwrap().weights(), fit.weights());
}

#[test]
fn a_fit_that_gives_terms_up_is_compared_with_the_weights_that_had_them() {
    let truth = planted(&Variant::berolina());
    let games = exact_games(&truth, 1.0, 200);
    for less in [settings(|s| s.tables = true), settings(|s| s.zero = vec!["mobility".into()])] {
        let mut less: Settings = less;
        (less.k, less.epochs) = (Some(1.0), 10);
        let summary = fit(&truth, &less, &games).summary().clone();
        assert!(summary.start_loss.unwrap() < 1e-5, "the labels are the start's own: {summary:?}");
        assert!(summary.answer().contains("worse than the start"), "{summary:?}");
    }
}

#[test]
fn bad_settings_and_data_are_refused_by_name() {
    let message = |settings: Settings| settings.check().unwrap_err().to_string();
    assert!(
        message(settings(|s| s.score_share = f64::NAN))
            .contains("`tune.score_share` must be from 0 to 1")
    );
    assert!(
        message(settings(|s| s.only = vec!["phalanks".into()])).contains("nearest is `phalanx`")
    );

    let start = Weights::material(&Variant::berolina());
    let (tuner, control) =
        (Tuner::new(&start, &Settings::default(), 1, 1).unwrap(), Control::default());
    let collect = |variant: Variant, result| {
        tuner.collect([vec![LabelledPosition::new(variant.start(), result, None)]], &control)
    };
    assert!(matches!(collect(Variant::chess(), 1.0), Err(Error::OtherPawns { .. })));
    assert!(matches!(collect(Variant::berolina(), f64::NAN), Err(Error::Label { .. })));
    assert!(matches!(tuner.collect([], &control), Err(Error::NoPositions { left_out: 0 })));

    let data = collect(Variant::berolina(), 1.0).unwrap();
    control.cancel();
    assert!(matches!(tuner.fit(&data, &control), Err(Error::Cancelled(_))));
}
