use berolina_stats::{Clusters, EloModel, Lead, PairCounts, Sprt, elo_from_score, score_from_elo};

use crate::simulation::{assert_rate, draw, game_score, generator};

#[test]
fn every_row_matches_fishtest() {
    let rows: Vec<_> = include_str!("data/match-stats.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 32);
    for row in rows {
        let cells: Vec<f64> = row.split('\t').map(|cell| cell.parse().unwrap()).collect();
        let pairs = PairCounts::new(std::array::from_fn(|cell| cells[cell] as u64));
        let estimate = pairs.estimate().unwrap();
        let llr = |model| Sprt::new(cells[9], cells[10], model).unwrap().llr(&pairs);
        let figures = [
            (5, estimate.elo()),
            (6, estimate.elo_ci95()),
            (7, estimate.los()),
            (8, estimate.nelo()),
            (11, llr(EloModel::Logistic)),
            (12, llr(EloModel::Normalized)),
        ];
        for (column, figure) in figures {
            assert!((figure - cells[column]).abs() < 1e-6, "{figure} in column {column} of {row}");
        }
    }
}

#[test]
fn an_interval_is_printed_from_low_to_high() {
    let shown = |counts| PairCounts::new(counts).estimate().unwrap().to_string();
    // The score is 0.85 with a standard error of 0.0725, and 0.85 − 2.262 · √(10/9) · 0.0725 is 0.677.
    assert_eq!(shown([0, 0, 3, 0, 7]), "+301 Elo (95% interval +129 to +837)");
    // Clopper and Pearson's bound for 20 of 20 is 0.8316.
    assert_eq!(shown([0, 0, 0, 0, 10]), "at least +277 Elo (95% interval, unbounded above)");
    assert_eq!(shown([10, 0, 0, 0, 0]), "at most -277 Elo (95% interval, unbounded below)");
    assert_eq!(shown([0, 0, 1000, 0, 0]), "+0.0 Elo (95% interval -0.6 to +0.6)");
    assert!(shown([0, 0, 0, 1, 9]).ends_with("unbounded above)"));
    assert_eq!(PairCounts::default().estimate(), None);
}

#[test]
fn two_wins_of_two_say_less_than_twenty_of_twenty() {
    let lead = |pairs| PairCounts::new([0, 0, 0, 0, pairs]).estimate().unwrap().lead();
    assert!(lead(1).to_string().starts_with("at least -29"), "{}", lead(1));
    // From a flat prior, two wins give 7/8.
    assert!((lead(1).superiority() - 0.875).abs() < 0.01);
    assert!(lead(10).superiority() > 0.999);
    let unpaired = Lead::from_games([[0, 0, 10]; 2], 1.0).unwrap();
    assert_eq!(unpaired.interval().low.map(f64::round), Some(277.0));
    assert_eq!(
        Lead::from_games([[0, 0, 1], [0; 3]], 1.0).unwrap().interval().low.map(f64::round),
        Some(-636.0)
    );
    assert_eq!(Lead::from_games([[0; 3]; 2], 1.0), None);
}

#[test]
fn with_many_pairs_the_printed_interval_is_fishtests() {
    let estimate = PairCounts::new([110, 520, 1180, 870, 320]).estimate().unwrap();
    let (low, high) = estimate.interval().ends();
    assert!(((high - low) / 2.0 - estimate.elo_ci95()).abs() < 0.01);
}

#[test]
fn the_printed_interval_covers_the_truth_in_short_and_one_sided_matches() {
    let mut rng = generator(2);
    let trials = 10_000;
    for score in [0.8, 0.95, 0.99] {
        // The share of the dropped points that go in draws, and not in losses.
        for by_draws in [0.0, 0.5, 1.0] {
            let drawn = 2.0 * (1.0 - score) * by_draws;
            let chances = [1.0 - score - drawn / 2.0, drawn, score - drawn / 2.0];
            for size in [5, 10, 50] {
                let covered = (0..trials).filter(|_| {
                    let mut pairs = PairCounts::default();
                    let mut game = || draw(&chances, &mut rng) as f64 / 2.0;
                    (0..size).for_each(|_| pairs.record(game(), game()));
                    let (low, high) = pairs.estimate().unwrap().interval().ends();
                    // An interval could cover everything by saying nothing.
                    assert!(low.is_finite() || pairs.estimate().unwrap().elo() < 0.0);
                    (low..=high).contains(&elo_from_score(score))
                });
                let rate = covered.count() as f64 / f64::from(trials);
                println!("score {score}, {drawn:.2} drawn, {size} pairs: covers {rate:.4}");
                assert!(rate >= 0.93, "{rate} at {score} with {size} pairs");
            }
        }
    }
}

#[test]
fn pairs_are_counted_by_their_points() {
    let mut pairs = PairCounts::default();
    for (first, second) in [(1.0, 0.0), (0.5, 0.5), (0.0, 0.5), (1.0, 1.0)] {
        pairs.record(first, second);
    }
    assert_eq!(pairs.counts(), [0, 1, 2, 0, 1]);
    assert_eq!(pairs.pairs(), 4);
}

#[test]
fn the_elo_interval_covers_the_truth() {
    let mut rng = generator(1);
    let mean = score_from_elo(40.0);
    let trials = 4000;
    let covered = (0..trials).filter(|_| {
        let mut pairs = PairCounts::default();
        for _ in 0..200 {
            // A biased opening helps one game of the pair as much as it harms the other.
            pairs.record(game_score(mean + 0.2, &mut rng), game_score(mean - 0.2, &mut rng));
        }
        let (low, high) = pairs.estimate().unwrap().interval().ends();
        (low..high).contains(&40.0)
    });
    assert_rate("Elo interval coverage", covered.count(), trials, 0.95);
}

#[test]
fn having_white_more_often_is_no_lead() {
    // White takes three points in four, whoever has it.
    let lead = Lead::from_games([[0, 90, 90], [10, 10, 0]], 1.0).unwrap();
    assert!(lead.elo().abs() < 1e-9, "{lead}");
}

#[test]
fn short_level_matches_without_draws_are_covered() {
    // Summed exactly over every outcome of tossing a coin for each game.
    let choose =
        |n: u64, k: u64| (0..k).fold(1.0, |ways, i| ways * (n - i) as f64 / (i + 1) as f64);
    for size in 1..=12 {
        let mut covered = 0.0;
        for (lost, won) in (0..=size).flat_map(|lost| (0..=size - lost).map(move |won| (lost, won)))
        {
            let pairs = PairCounts::new([lost, 0, size - lost - won, 0, won]);
            let (low, high) = pairs.estimate().unwrap().interval().ends();
            if (low..=high).contains(&0.0) {
                let ways = choose(size, lost) * choose(size - lost, won);
                covered += ways / 2_f64.powi((size + lost + won) as i32);
            }
        }
        println!("{size} level pairs without draws: covers {covered:.4}");
        assert!(covered > 0.935, "{covered} with {size} pairs");
    }
}

#[test]
fn scores_of_one_opening_weigh_as_worked_out_by_hand() {
    let mut scores = Clusters::default();
    [(0, 1.0), (1, 0.0)].into_iter().for_each(|(key, score)| scores.add(Some(key), score));
    assert_eq!(scores.weight(), 1.0);
    [(0, 0.5), (1, 0.5)].into_iter().for_each(|(key, score)| scores.add(Some(key), score));
    // The mean squares are ¼ between and ⅛ within, so the correlation is ⅓, and ⅔ with its allowance.
    assert!((scores.weight() - 0.6).abs() < 1e-12);
}
