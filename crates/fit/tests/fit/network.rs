//! The trainer as its users see it.

use berolina_engine::{Model, Network, SearchConstant, Weights};
use berolina_fit::Error;
use berolina_fit::network::{Fit, Settings, Trainer};
use berolina_io::{Control, Event, Random};
use berolina_records::LabelledPosition;
use berolina_rules::{Color, Position, Role, Variant};

fn material() -> Model {
    Weights::material(&Variant::berolina()).into()
}

/// Piece values, and 150 for each side's having both knights: no sum of pieces can say that.
fn truth(position: &Position) -> i32 {
    let side = |color| {
        let count = |role| position.board().pieces(color, role).count() as i32;
        let values = Role::ALL.into_iter().zip([100, 300, 300, 500, 900, 0]);
        values.map(|(role, value)| value * count(role)).sum::<i32>()
            + 150 * i32::from(count(Role::Knight) > 1)
    };
    side(Color::White) - side(Color::Black)
}

/// Random games, scored by `truth`.
fn games(count: u64) -> Vec<Vec<LabelledPosition>> {
    let game = |index| {
        let mut random = Random::new(1, index);
        let next =
            move |last: &Position| random.choose(&last.legal_moves()).map(|&mv| last.play(mv));
        let positions = std::iter::successors(Some(Variant::berolina().start()), next);
        positions
            .skip(20)
            .step_by(3)
            .take(20)
            .map(|it| LabelledPosition::new(it, 0.5, Some(truth(&it))))
            .collect()
    };
    (0..count).map(game).collect()
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    (settings.hidden, settings.epochs, settings.batch) = (Some(64), 4, 2500);
    (settings.score_share, settings.validation, settings.weight_decay) = (1.0, 0.1, Some(0.5));
    settings
}

fn fit(start: &Model, settings: &Settings, seed: u64, threads: usize) -> Fit {
    let (trainer, control) =
        (Trainer::new(start, settings, seed, threads).unwrap(), Control::default());
    trainer.fit(&trainer.collect(games(600), &control).unwrap(), None, &control).unwrap()
}

#[test]
fn a_network_learns_what_its_base_cannot_and_can_be_continued_wider() {
    let mut settings = settings();
    (settings.batch, settings.epochs, settings.hidden) = (256, 8, Some(32));
    let mut start = material();
    let constant = SearchConstant::by_name("null_base").unwrap();
    start.set_constant(constant, 123).unwrap();
    let first = fit(&start, &settings, 1, 2);
    let loss = first.summary.validation_loss().unwrap();
    assert!(loss < first.summary.start_loss().unwrap() / 3.0, "{:?}", first.summary);
    assert_eq!(first.network.constant(constant), 123);

    (settings.epochs, settings.hidden) = (1, Some(64));
    let second = fit(&first.network, &settings, 1, 2);
    assert!(second.summary.start_loss().unwrap() < 1.3 * loss, "{:?}", second.summary);
    assert_eq!(second.network.network().unwrap().base(), start.linear());

    settings.hidden = Some(32);
    let error = Trainer::new(&second.network, &settings, 1, 1).unwrap_err();
    assert!(error.to_string().contains("at least the starting network's 64"), "{error}");
}

#[test]
fn a_network_takes_the_shipped_constants_unless_its_own_were_tuned() {
    let constants = |model: &Model| SearchConstant::all().map(|it| model.constant(it)).collect();
    let shipped: Vec<i32> = constants(&Network::nearest(&Variant::berolina()).into());
    assert_ne!(shipped, constants(&material()));
    let mut settings = settings();
    settings.epochs = 1;
    let mut blank = Model::from(Network::zero(&Variant::berolina(), None, 32).unwrap());
    for start in [&material(), &blank] {
        assert_eq!(constants(&fit(start, &settings, 1, 1).network), shipped);
    }
    blank.set_constant(SearchConstant::by_name("null_base").unwrap(), 123).unwrap();
    assert_eq!(constants(&fit(&blank, &settings, 1, 1).network), constants(&blank));
}

#[test]
fn a_network_that_gives_up_its_base_is_compared_with_the_model_that_had_it() {
    let mut settings = settings();
    let based = fit(&material(), &settings, 1, 1);
    (settings.standalone, settings.epochs) = (true, 1);
    let alone = fit(&based.network, &settings, 1, 1).summary;
    let (start, known) = (alone.start_loss().unwrap(), based.summary.validation_loss().unwrap());
    assert!((start / known - 1.0).abs() < 0.1, "{start} is not {known}");
    assert!(alone.answer().contains("worse than the start"), "{alone:?}");
}

#[test]
fn a_fit_that_learns_nothing_evaluates_as_its_start() {
    // The first game is fitted and the second held out, and they disagree.
    let start = Variant::berolina().start();
    let games = [1.0, 0.0].map(|result| vec![LabelledPosition::new(start, result, None)]);
    let (trainer, control) =
        (Trainer::new(&material(), &settings(), 1, 1).unwrap(), Control::default());
    let fit = trainer.fit(&trainer.collect(games, &control).unwrap(), None, &control).unwrap();
    let positions: Vec<_> = self::games(3).concat().iter().map(|line| line.position).collect();
    assert_eq!(fit.summary.best_epoch, 0);
    assert_eq!(fit.network.evaluate_all(&positions), material().evaluate_all(&positions));
}

#[test]
fn the_seed_decides_the_bytes_and_the_threads_do_not() {
    let bytes = |seed, threads| fit(&material(), &settings(), seed, threads).network.fingerprint();
    let alone = bytes(1, 1);
    assert_eq!(bytes(1, 3), alone);
    assert_ne!(bytes(2, 3), alone);
}

#[test]
fn an_interrupted_fit_resumes_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, quiet) = (folder.path().join("fit.checkpoint"), Control::default());
    let trainer = Trainer::new(&material(), &settings(), 1, 2).unwrap();
    let data = trainer.collect(games(600), &quiet).unwrap();

    let flag = Control::default();
    let interrupted = flag.clone().with_listener(move |event| {
        if matches!(event, Event::Progress { done, total, .. } if 3 * done > 2 * total) {
            flag.cancel();
        }
    });
    assert!(matches!(trainer.fit(&data, Some(&path), &interrupted), Err(Error::Cancelled(_))));

    let other = Trainer::new(&material(), &settings(), 2, 2).unwrap();
    let error = other.fit(&data, Some(&path), &quiet).unwrap_err().to_string();
    assert!(error.contains("fit.checkpoint is the checkpoint of a fit with other"), "{error}");

    let late = Control::new(|event| assert!(!matches!(event, Event::Progress { done: 0, .. })));
    let resumed = trainer.fit(&data, Some(&path), &late).unwrap();
    let whole = trainer.fit(&data, None, &quiet).unwrap();
    assert_eq!(resumed.summary, whole.summary);
    assert!(resumed.network.to_bytes() == whole.network.to_bytes());

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    let error = trainer.fit(&data, Some(&path), &quiet).unwrap_err().to_string();
    assert!(error.contains("fit.checkpoint is damaged"), "{error}");
}

#[test]
fn data_of_other_pawns_or_of_nothing_is_refused() {
    let (trainer, control) =
        (Trainer::new(&material(), &settings(), 1, 1).unwrap(), Control::default());
    let chess = vec![LabelledPosition::new(Variant::chess().start(), 0.5, None)];
    assert!(trainer.collect([chess], &control).unwrap_err().to_string().contains("other pawns"));
    assert!(trainer.collect([], &control).unwrap_err().to_string().contains("no position to fit"));
}
