//! Verdicts on games in which the opening rule shifts the score.

use berolina_io::Random;
use berolina_rules::{Color, Variant};

use super::synthetic::*;
use crate::balance::measure::{Analysis, Balance, Evidence};
use crate::balance::report::verdict;

const TRIALS: usize = 150;

#[test]
fn a_verdict_is_wrong_no_more_often_than_it_claims_when_the_rule_shifts_the_score() {
    let favours_white = Balance::Favours(Color::White);
    // The true scores, and a verdict that only just fails to hold for them. In the first two cases
    // it holds by far for their mean.
    let cases = [
        ([0.50, 0.50, 0.551], Balance::Balanced),
        ([0.549, 0.62, 0.62], favours_white),
        ([0.50, 0.549, 0.549], Balance::DependsOnRule),
    ];
    let (mut wrong, mut wrong_if_pooled) = ([0; 3], [0; 3]);
    for seed in 1..=3 {
        let mut random = Random::new(seed, 0);
        let mut sample = by_three_rules(&Variant::berolina(), 2400, &mut random);
        for (case, (scores, false_claim)) in cases.into_iter().enumerate() {
            for _ in 0..TRIALS {
                replay_by_rule(&mut sample, scores, &mut random);
                wrong[case] += usize::from(Balance::of(&sample, 0.05) == false_claim);
                let others = sample.rules.split_off(1);
                wrong_if_pooled[case] += usize::from(Balance::of(&sample, 0.05) == false_claim);
                sample.rules.extend(others);
            }
        }
    }
    println!("wrong verdicts in {}: {wrong:?}; if pooled, {wrong_if_pooled:?}", 3 * TRIALS);
    assert!(wrong.iter().all(|&count| count <= 3 * TRIALS / 20), "{wrong:?}");
    assert!(wrong_if_pooled[..2].iter().all(|&count| count > 2 * TRIALS), "{wrong_if_pooled:?}");
}

#[test]
fn the_answer_gives_a_verdict_where_the_rules_agree_and_says_where_they_do_not() {
    let mut random = Random::new(4, 0);
    let samples = [(100, [0.5; 3]), (400, [0.5, 0.5, 0.65]), (1600, [0.62, 0.65, 0.7])];
    let samples = samples.map(|(nodes, scores)| {
        let mut sample = by_three_rules(&Variant::berolina(), 4500, &mut random);
        replay_by_rule(&mut sample, scores, &mut random);
        (sample.nodes, sample.primary) = (Some(nodes), nodes == 400);
        sample
    });
    let evidence = Evidence { samples: samples.into(), ..Evidence::default() };
    assert_eq!(
        verdict::paragraphs(&Analysis::new(evidence, 0.05))[0],
        "Berolina is balanced at 100 nodes a move, has a verdict that depends on the opening rule \
         at 400 nodes a move and favours White at 1,600 nodes a move."
    );
}
