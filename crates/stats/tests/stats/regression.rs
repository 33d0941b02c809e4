use berolina_stats::{Error, Regression, score_from_elo};
use rand::Rng;

use crate::simulation::{assert_rate, covers, game_score, generator};

fn regression(observations: &[([f64; 2], f64)]) -> Regression {
    let mut regression = Regression::new(2);
    observations.iter().for_each(|&observation| regression.add_unit([observation]));
    regression
}

#[test]
fn a_worth_that_the_data_cannot_fix_is_an_error() {
    let level = [([1.0, 0.0], 0.0), ([1.0, 0.0], 1.0), ([1.0, 0.0], 0.5)];
    let always_wins = [([1.0, 1.0], 1.0), ([1.0, -1.0], 0.0), ([1.0, 1.0], 1.0)];
    let seen_once = [([1.0, 1.0], 0.5)];
    for extra in [&[][..], &always_wins, &seen_once] {
        assert_eq!(regression(&[&level, extra].concat()).fit().err(), Some(Error::Undetermined));
    }
    assert!(Regression::new(2).fit().is_err());
}

#[test]
fn draws_alone_give_no_interval_and_no_ratio() {
    let fit = regression(&[([1.0, 0.0], 0.5), ([1.0, 1.0], 0.5)].repeat(20)).fit().unwrap();
    assert_eq!((fit.elo(1).value(), fit.elo(1).interval(), fit.ratio(1, 0)), (0.0, None, None));
}

#[test]
fn intervals_cover_planted_values_when_positions_share_a_game() {
    let mut rng = generator(7);
    let trials = 1000;
    let mut covered = [0; 2];
    for _ in 0..trials {
        let mut regression = Regression::new(3);
        for _ in 0..300 {
            let features = [1, rng.random_range(-2..=2), rng.random_range(-1..=1)].map(f64::from);
            let elo = 20.0 + 90.0 * features[1] + 270.0 * features[2];
            let score = game_score(score_from_elo(elo), &mut rng);
            regression.add_unit(vec![(features, score); rng.random_range(1..6)]);
        }
        let fit = regression.fit().unwrap();
        covered[0] += usize::from(covers(Some(fit.elo(2)), 270.0));
        covered[1] += usize::from(covers(fit.ratio(2, 1), 3.0));
    }
    assert_rate("regression interval coverage", covered[0], trials, 0.95);
    assert_rate("ratio interval coverage", covered[1], trials, 0.95);
}

#[test]
fn equal_worths_are_called_unequal_one_time_in_twenty_and_unequal_ones_nearly_always() {
    let mut rng = generator(8);
    let mut rejections = |worths: [f64; 4], trials: usize| {
        let rejects = |_: &usize| {
            let mut regression = Regression::new(4);
            for _ in 0..300 {
                let features = [(); 4].map(|()| f64::from(rng.random_range(-1..=1)));
                let elo = features.iter().zip(worths).map(|(count, worth)| count * worth).sum();
                regression.add_unit([(features, game_score(score_from_elo(elo), &mut rng)); 2]);
            }
            regression.fit().unwrap().p_value_of_equality(&[0, 1, 2, 3]).unwrap() < 0.05
        };
        (0..trials).filter(rejects).count()
    };
    assert_rate("equal worths called unequal", rejections([60.0; 4], 1000), 1000, 0.05);
    assert!(rejections([0.0, 0.0, 120.0, 120.0], 50) >= 48);
}
