use berolina_stats::{EloModel, PairCounts, Sprt, score_from_elo};

use crate::simulation::{assert_rate, game_score, generator};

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
fn an_interval_that_is_an_artefact_is_put_in_words() {
    let shown = |counts| PairCounts::new(counts).estimate().unwrap().to_string();
    assert_eq!(shown([0, 0, 0, 0, 20]), "unbounded Elo (every game won)");
    assert_eq!(shown([20, 0, 0, 0, 0]), "unbounded Elo (every game lost)");
    assert_eq!(shown([0, 0, 1000, 0, 0]), "+0.0 Elo (too little variation)");
    assert_eq!(shown([0, 0, 0, 25, 0]), "+190.8 Elo (too little variation)");
    assert!(shown([0, 0, 0, 1, 9]).ends_with("Elo (unbounded)"));
    assert_eq!(shown([1, 4, 8, 5, 2]), "+26.1 ± 79.0 Elo");
    assert_eq!(PairCounts::default().estimate(), None);
}

#[test]
fn pairs_are_counted_by_their_points() {
    let mut pairs = PairCounts::default();
    for (first, second) in [(1.0, 0.0), (0.5, 0.5), (0.0, 0.5), (1.0, 1.0)] {
        pairs.record(first, second);
    }
    assert_eq!(pairs.counts(), [0, 1, 2, 0, 1]);
    assert_eq!(pairs.reversed().counts(), [1, 0, 2, 1, 0]);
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
        let (low, high) = pairs.estimate().unwrap().elo_interval();
        (low..high).contains(&40.0)
    });
    assert_rate("Elo interval coverage", covered.count(), trials, 0.95);
}
