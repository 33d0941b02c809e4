use berolina_engine::Weights;
use berolina_fit::Error;
use berolina_fit::linear::{Settings, Tuner};
use berolina_io::Control;
use berolina_records::LabelledPosition;
use berolina_rules::{Position, Variant};

use crate::support::*;

#[test]
fn tables_are_fitted_whole_from_any_start() {
    let variant = Variant::parse("sergeant-vs-chess", &[]).unwrap();
    let games = exact_games(&planted(&variant).to_tables(), 1.0, 100);
    let start = Weights::builtin(&variant);
    let asked = settings(|s| (s.tables, s.epochs) = (true, 10));
    let fitted = fit(&start, &asked, &games);
    let used: Vec<_> =
        berolina_engine::Term::all().filter(|&term| fitted.weights().uses(term)).collect();
    assert!(fitted.weights().is_tables());
    assert_eq!(used, fitted.weights().terms().collect::<Vec<_>>());
    assert!(fitted.summary().validation_loss < fitted.summary().history[0].validation);
    // Tables stay tables without being asked.
    assert_eq!(
        fit(&start.to_tables(), &settings(|s| s.epochs = 10), &games).weights(),
        fitted.weights()
    );
}

#[test]
fn a_bare_king_teaches_tables_and_no_other_weights() {
    let (variant, control) = (Variant::berolina(), Control::default());
    let position = Position::from_fen(&variant, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1").unwrap();
    let games = [vec![LabelledPosition::new(position, 1.0, None)]];
    let tuner = |tables| {
        Tuner::new(&Weights::material(&variant), &settings(|s| s.tables = tables), 1, 1).unwrap()
    };
    let data = tuner(true).collect(games.clone(), &control).unwrap();
    assert_eq!(data.positions(), 1);
    assert!(matches!(
        tuner(false).collect(games, &control),
        Err(Error::NoPositions { left_out: 1 })
    ));
    assert!(matches!(tuner(false).fit(&data, &control), Err(Error::OtherEvaluation)));
}

#[test]
fn a_term_that_tables_lack_cannot_be_asked_of_them() {
    let tables = Weights::material(&Variant::berolina()).to_tables();
    let error =
        Tuner::new(&tables, &settings(|s| s.only = vec!["outpost".into()]), 1, 1).unwrap_err();
    assert!(error.to_string().contains("`outpost` cannot be fitted"), "{error}");
}

#[test]
fn a_partial_fit_knows_the_terms_that_it_keeps() {
    let variant = Variant::berolina();
    let kept = |start: Weights, settings: &Settings| {
        Tuner::new(&start, settings, 1, 1).unwrap().kept_terms()
    };
    let partial = settings(|s| s.only = vec!["material".into(), "squares".into()]);
    assert_eq!(kept(Weights::builtin(&variant), &partial).len(), 42 - 7);
    assert_eq!(kept(Weights::material(&variant), &partial), []);
    assert_eq!(kept(Weights::builtin(&variant), &Settings::default()), []);
}
