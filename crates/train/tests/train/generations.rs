use berolina_engine::Weights;
use berolina_io::Control;
use berolina_records::GamesReader;
use berolina_rules::{Move, Variant};
use berolina_train::{Plan, Trained, Training, WEIGHTS_FILE};
use tempfile::{TempDir, tempdir};

fn small_plan(games: u64) -> Plan {
    let mut plan = Plan::default();
    plan.generations = 1;
    (plan.selfplay.games, plan.selfplay.nodes) = (games.into(), 100.into());
    plan.tune.epochs = 10;
    (plan.test.pairs, plan.test.nodes) = (100, 1);
    (plan.measure.pairs, plan.measure.nodes, plan.measure.resamples) = (30, 1, 0);
    plan
}

fn train(plan: &Plan) -> (Trained, TempDir) {
    let (variant, folder) = (Variant::berolina(), tempdir().unwrap());
    let start = Weights::material(&variant);
    let training = Training::new(&variant, &start, plan, 1);
    (training.run(&folder, &Control::default()).unwrap(), folder)
}

#[test]
fn a_candidate_that_learnt_is_kept_and_measured_on_fresh_openings() {
    let (trained, folder) = train(&small_plan(200));
    let (summary, first) = (trained.summary(), &trained.summary().generations[0]);
    assert!(first.kept && first.test.pairs() == 100, "{first}");
    assert_eq!(summary.best_generation, 1);
    assert_eq!(summary.strength.elo, first.measure.unwrap().estimate().unwrap().elo());
    let stored = std::fs::read_to_string(folder.path().join(WEIGHTS_FILE)).unwrap();
    assert_eq!(&Weights::from_toml(&stored).unwrap(), trained.weights());

    let [played, tested, measured] = ["selfplay", "test", "measure"].map(|name| {
        let games = GamesReader::open(folder.path().join(format!("generation-001/{name}.games")));
        let openings = games.unwrap().map(|game| {
            let game = game.unwrap();
            game.plies()[..game.opening_plies()].iter().map(|ply| ply.mv).collect()
        });
        openings.collect::<Vec<Vec<Move>>>()
    });
    assert!(measured.iter().all(|line| !played.contains(line) && !tested.contains(line)));
}

#[test]
fn a_candidate_that_only_draws_level_is_rejected() {
    // With so stiff a prior the candidate is the start again.
    let mut plan = small_plan(10);
    (plan.tune.prior, plan.tune.learning_rate, plan.tune.epochs) = (1e9, 0.001, 1);
    let (trained, _) = train(&plan);
    let first = &trained.summary().generations[0];
    assert_eq!(first.test.counts(), [0, 0, 100, 0, 0]);
    assert!(!first.kept && first.measure.is_none());
    assert_eq!(trained.weights(), &Weights::material(&Variant::berolina()));
}

#[test]
fn borrowed_weights_give_way_to_a_better_fit_that_draws_level() {
    let variant = Variant::parse("berolina+torpedo", &[]).unwrap();
    let borrowed = Weights::builtin(&variant);
    let mut own = borrowed.clone();
    own.origin_mut().clear();
    // A fitted tempo lowers the loss, and changes too little in play for a test to tell.
    let mut plan = small_plan(200);
    plan.tune.only = vec!["tempo".into()];
    for (start, is_replaced) in [(borrowed, true), (own, false)] {
        let training = Training::new(&variant, &start, &plan, 1);
        let trained = training.run(tempdir().unwrap(), &Control::default()).unwrap();
        let first = &trained.summary().generations[0];
        assert!(
            first.fit.validation_loss < first.fit.start_loss && first.kept == is_replaced,
            "{first}"
        );
        assert_eq!(trained.weights().borrowing(), None);
    }
}
