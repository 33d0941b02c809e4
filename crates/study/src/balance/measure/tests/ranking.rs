//! Rankings of changes whose effects were planted.

use berolina_io::Random;

use super::synthetic::*;
use crate::balance::measure::{Evidence, Ranking, Sample};

const TRIALS: usize = 150;
const NAMES: [&str; 5] =
    ["berolina", "berolina+torpedo", "berolina+back", "berolina+sideways", "berolina+no-castling"];

/// Repeats a whole ranking and its confirmation, for White's true score in each variant.
fn trials(scores: [f64; 5], mut observe: impl FnMut(&Ranking, Option<f64>)) {
    for seed in 1..=3 {
        let random = &mut Random::new(seed, 0);
        let mut games = |name: &str| by_three_rules(&variant(name), 1500, random);
        let (samples, mut fresh) = (NAMES.map(&mut games), Vec::from([NAMES[0]; 2].map(games)));
        let baseline = Some(variant(NAMES[0]));
        let mut evidence = Evidence { baseline, samples: samples.into(), ..Evidence::default() };
        let mut replay = |samples: &mut [Sample], scores: &[f64]| {
            for (sample, &score) in samples.iter_mut().zip(scores) {
                replay_by_rule(sample, [score; 3], random);
            }
        };
        for _ in 0..TRIALS {
            replay(&mut evidence.samples, &scores);
            let ranking = Ranking::of(&evidence, 0.05).unwrap();
            let Some(best) = ranking.best() else {
                observe(&ranking, None);
                continue;
            };
            let score = scores[NAMES.iter().position(|&name| name == best.entry.name).unwrap()];
            replay(&mut fresh, &[score, scores[0]]);
            evidence.confirmation = fresh;
            observe(&Ranking::of(&evidence, 0.05).unwrap(), Some(score - scores[0]));
            fresh = std::mem::take(&mut evidence.confirmation);
        }
    }
}

#[test]
fn a_planted_best_change_is_found_and_its_confirmed_interval_covers_the_truth() {
    let scores = [0.60, 0.57, 0.51, 0.63, 0.38];
    let (mut found, mut confirmed, mut all_cover) = (0, Vec::new(), 0);
    trials(scores, |ranking, truth| {
        let confirmation = ranking.confirmation.as_ref().unwrap();
        found += usize::from(ranking.changes[0].entry.name == NAMES[2] && confirmation.evens());
        confirmed.push(covers(Some(confirmation.white_score), truth.unwrap()));
        all_cover += usize::from(NAMES.iter().zip(scores).skip(1).all(|(name, score)| {
            let change = ranking.changes.iter().find(|it| it.entry.name == *name).unwrap();
            covers(Some(change.white_score), score - scores[0])
        }));
    });
    println!("of {}: found {found}, all intervals cover {all_cover}", 3 * TRIALS);
    assert!(found > 3 * TRIALS * 95 / 100 && all_cover > 3 * TRIALS * 93 / 100);
    assert_coverage("the confirmed change", &confirmed);
}

#[test]
fn a_change_that_does_nothing_or_overshoots_is_rarely_confirmed() {
    let (mut confirmed, mut flattery, mut fresh) = (0, Vec::new(), Vec::new());
    trials([0.58, 0.58, 0.58, 0.58, 0.42], |ranking, truth| {
        let Some((change, truth)) = ranking.confirmation.as_ref().zip(truth) else { return };
        confirmed += usize::from(change.evens());
        if truth == 0.0 {
            flattery.push(ranking.changes[0].white_score.value());
            fresh.push(change.white_score.value());
        }
    });
    let mean = |changes: &[f64]| changes.iter().sum::<f64>() / changes.len() as f64;
    println!("confirmed {confirmed}; first {:.4}, fresh {:.4}", mean(&flattery), mean(&fresh));
    assert!(confirmed <= 3 * TRIALS / 20);
    assert!(mean(&flattery) < -0.01 && mean(&fresh).abs() < 0.004);
}

#[test]
fn a_change_that_evens_the_game_by_drawing_it_comes_last() {
    let random = &mut Random::new(1, 0);
    let mut samples = [0, 1, 2].map(|it| by_three_rules(&variant(NAMES[it]), 1500, random));
    for (sample, score) in samples.iter_mut().zip([0.6, 0.5, 0.55]) {
        replay_by_rule(sample, [score; 3], random);
    }
    let drawn = samples[1].games.iter_mut().filter(|game| game.index % 2 == 0);
    drawn.for_each(|game| game.result = berolina_rules::GameResult::Draw);
    let baseline = Some(variant(NAMES[0]));
    let evidence = Evidence { baseline, samples: samples.into(), ..Evidence::default() };
    let ranking = Ranking::of(&evidence, 0.05).unwrap();
    assert_eq!(ranking.best().unwrap().entry.name, NAMES[2]);
    assert!(!ranking.changes[1].evens());
}
