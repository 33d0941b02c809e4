//! Synthetic games, whose true weights are known.

use std::sync::{Arc, Mutex};

use berolina_engine::{Term, Value, Weights};
use berolina_fit::linear::{Fit, Settings, Tuner};
use berolina_io::{Control, Event, Random};
use berolina_records::LabelledPosition;
use berolina_rules::{Position, Variant};

pub(crate) type Game = Vec<LabelledPosition>;

pub(crate) fn term(name: &str) -> Term {
    Term::by_name(name).unwrap()
}

/// The positions of a game of random moves.
pub(crate) fn walk(variant: &Variant, random: &mut Random, plies: usize) -> Vec<Position> {
    let next =
        |position: &Position| random.choose(&position.legal_moves()).map(|&mv| position.play(mv));
    std::iter::successors(Some(variant.start()), next).take(plies).collect()
}

pub(crate) fn expected_score(k: f64, centipawns: i32) -> f64 {
    1.0 / (1.0 + 10f64.powf(-k * f64::from(centipawns) / 400.0))
}

/// Games in which every position is labelled with exactly the score that `truth` predicts.
pub(crate) fn exact_games(truth: &Weights, k: f64, count: u64) -> Vec<Game> {
    let mut tracer = berolina_engine::Tracer::new(truth);
    let game = |index| {
        let positions = walk(&truth.variant(), &mut Random::new(7, index), 200);
        let labelled = positions.into_iter().step_by(5).filter_map(|position| {
            let value = tracer.trace(&position)?.evaluate(truth.all_values());
            Some(LabelledPosition::new(position, expected_score(k, value.round() as i32), None))
        });
        labelled.collect()
    };
    (0..count).map(game).collect()
}

/// Games whose labels are a win or a loss, drawn with the odds that `exact` gives them. One throw
/// decides a whole game, so its positions are as dependent as those of a real one.
pub(crate) fn noisy_games(exact: &[Game], seed: u64) -> Vec<Game> {
    let mut random = Random::new(seed, 0);
    let mut games = exact.to_vec();
    for game in &mut games {
        let throw = random.unit();
        game.iter_mut().for_each(|line| line.result = f64::from(throw < line.result));
    }
    games
}

/// Piece values, and up to 20 centipawns either way on everything.
pub(crate) fn planted(variant: &Variant) -> Weights {
    let (mut weights, mut random) = (Weights::material(variant), Random::new(3, 0));
    for value in weights.all_values_mut() {
        let mut nudge = || random.below(41) as i16 - 20;
        *value = Value { mg: value.mg + nudge(), eg: value.eg + nudge() };
    }
    weights
}

pub(crate) fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// What the descent finds, even if the start does better on the held-out games.
pub(crate) fn fit(start: &Weights, settings: &Settings, games: &[Game]) -> Fit {
    let tuner = Tuner::new(start, settings, 1, 1).unwrap().for_a_match();
    let control = Control::default();
    tuner.fit(&tuner.collect(games.to_vec(), &control).unwrap(), &control).unwrap()
}

/// A control, and the notes and warnings that it has been given.
pub(crate) fn listener() -> (Control, Arc<Mutex<String>>) {
    let said = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&said);
    let control = Control::new(move |event| {
        if let Event::Note(text) | Event::Warning(text) = event {
            *log.lock().unwrap() += &format!("{text}\n");
        }
    });
    (control, said)
}
