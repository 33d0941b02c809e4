use berolina_stats::{Estimate, Mean, normalized_elo, trend};

use crate::simulation::{assert_rate, covers, game_score, generator};

#[test]
fn a_trend_through_two_points_is_their_difference_and_one_point_has_none() {
    let [low, high] = [(0.5, 0.03), (0.58, 0.04)]
        .map(|(score, reach)| Estimate::new(score, Some((score - reach, score + reach))));
    let slope = trend(&[(10.0, 900.0, low), (12.0, 100.0, high)]).unwrap();
    let (from, to) = slope.interval().unwrap();
    // The reaches make a 3-4-5 triangle, and the points lie 2 apart.
    assert!((from - 0.015).abs() < 1e-12 && (to - 0.065).abs() < 1e-12, "{slope:?}");
    assert_eq!(trend(&[(10.0, 900.0, low), (10.0, 5.0, high), (12.0, 0.0, high)]), None);
    assert_eq!(trend(&[]), None);
}

#[test]
fn a_trends_interval_covers_a_planted_slope() {
    let (mut rng, trials) = (generator(21), 2000);
    let covered = (0..trials).filter(|_| {
        let points = [(0.0, 400), (2.0, 400), (4.0, 200)].map(|(doublings, games)| {
            let scores = (0..games).map(|_| game_score(0.51 + 0.01 * doublings, &mut rng));
            (doublings, f64::from(games), scores.collect::<Mean>().share().unwrap())
        });
        covers(trend(&points), 0.01)
    });
    assert_rate("trend coverage", covered.count(), trials, 0.95);
}

#[test]
fn normalized_elo_is_covered_when_games_share_an_opening() {
    // A mean of 0.7 with 33.6% drawn has a variance of 0.7 × 0.3 − 0.336 / 4 = 0.126.
    let truth = 800.0 / std::f64::consts::LN_10 * 0.2 / 0.126_f64.sqrt();
    let (mut rng, trials) = (generator(22), 2000);
    let covered = (0..trials).filter(|_| {
        let units: Vec<_> = (0..300).map(|_| [game_score(0.7, &mut rng); 2]).collect();
        covers(normalized_elo(&units), truth)
    });
    assert_rate("normalized Elo coverage", covered.count(), trials, 0.95);
    assert_eq!(normalized_elo(&[[0.5], [0.5]]), None);
}
