use berolina_stats::{Estimate, Mean, holm, observations_needed};

use crate::simulation::{assert_rate, covers, game_score, generator};

fn share(hits: usize, trials: usize) -> Estimate {
    (0..trials).map(|trial| f64::from(trial < hits)).collect::<Mean>().share().unwrap()
}

#[track_caller]
fn assert_interval(estimate: Estimate, low: f64, high: f64) {
    let ends = estimate.interval().unwrap();
    assert!((ends.0 - low).abs() < 1e-3 && (ends.1 - high).abs() < 1e-3, "{ends:?}");
}

#[test]
fn a_proportion_gets_wilsons_interval() {
    // The ends solve (p − hits/n)² = 1.96²·p(1 − p)/n.
    assert_interval(share(81, 263), 0.2553, 0.3662);
    assert_interval(share(0, 20), 0.0, 0.1611);
    assert_interval(share(56, 70).minus(&share(48, 80)), 0.0524, 0.3339);
}

#[test]
fn an_average_gets_students_interval() {
    // 1 to 7: mean 4, standard error √(28/6/7), and t is 2.447 at six degrees of freedom.
    assert_interval((1..=7).map(f64::from).collect::<Mean>().average().unwrap(), 2.002, 5.998);
}

#[test]
fn scant_data_give_no_false_certainty() {
    assert_eq!((Mean::default().share(), Mean::default().average()), (None, None));
    let draws = |games| std::iter::repeat_n(0.5, games).collect::<Mean>();
    assert_interval(draws(1).share().unwrap(), 0.1033, 0.8967);
    assert_interval(draws(100).share().unwrap(), 0.4815, 0.5185);
    assert_eq!(draws(100).average(), Some(Estimate::new(0.5, None)));
    assert_eq!(share(0, 9).minus(&share(0, 9)).p_value(), Some(1.0));
}

#[test]
fn repeating_each_game_within_its_unit_adds_no_certainty() {
    let mut doubled = Mean::default();
    (0..50).for_each(|game| doubled.add_unit([f64::from(game < 20); 2]));
    let (low, high) = share(20, 50).interval().unwrap();
    assert_interval(doubled.share().unwrap(), low, high);
}

#[test]
fn holm_multiplies_each_p_value_by_the_tests_that_remain() {
    assert_eq!(holm(&[0.04, 0.01, 0.03, 0.5]), [0.09, 0.04, 0.09, 0.5]);
    assert_eq!(holm(&[0.6, 0.7]), [1.0, 1.0]);
}

#[test]
fn intervals_cover_and_tests_keep_their_size_with_shared_openings() {
    let mut rng = generator(5);
    let mut sample = || {
        let mut mean = Mean::default();
        for _ in 0..500 {
            let opening = 0.25 + 0.6 * rand::Rng::random::<f64>(&mut rng);
            mean.add_unit([(); 3].map(|()| game_score(opening, &mut rng)));
        }
        mean.share().unwrap()
    };
    let trials = 4000;
    let samples: Vec<_> = (0..trials).map(|_| (sample(), sample())).collect();
    let covered = samples.iter().filter(|(first, _)| covers(Some(*first), 0.55)).count();
    assert_rate("score interval coverage", covered, trials, 0.95);
    let differing = samples.iter().filter(|(a, b)| a.minus(b).p_value().unwrap() < 0.05).count();
    assert_rate("false differences", differing, trials, 0.05);
}

#[test]
fn the_planned_sample_decides_four_times_in_five() {
    let mut rng = generator(6);
    // At a mean of ½ with 40% draws, a score has variance 0.15.
    let games = observations_needed(0.15_f64.sqrt(), 0.05);
    let decided = (0..2000).filter(|_| {
        !covers((0..games).map(|_| game_score(0.5, &mut rng)).collect::<Mean>().share(), 0.55)
    });
    assert_rate("power", decided.count(), 2000, 0.8);
}
