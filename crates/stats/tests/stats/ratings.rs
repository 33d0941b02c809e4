use berolina_stats::{Error, Rating, RatingFit, Results, Strength, score_from_elo};

use crate::simulation::{assert_rate, game_score, generator};

fn strength(fit: &RatingFit, player: usize) -> Strength {
    match fit.players[player] {
        Rating::Rated(strength) => strength,
        other => panic!("player {player} is {other:?}"),
    }
}

fn fit(players: usize, games: &[(usize, usize, f64)]) -> RatingFit {
    let mut results = Results::new(players);
    games.iter().for_each(|&(white, black, score)| results.add_game(white, black, score, 1.0));
    results.fit(&[], &false.into()).unwrap()
}

#[test]
fn two_players_get_the_ratings_worked_out_by_hand() {
    // Scores of ¾ as White and ½ as Black: lead + advantage = 400·log10(3), and lead = advantage.
    let fit = fit(2, &[(0, 1, 1.0), (0, 1, 0.5), (1, 0, 0.5), (1, 0, 0.5)]);
    let lead = 200.0 * 3_f64.log10();
    assert!((strength(&fit, 0).elo - lead / 2.0).abs() < 1e-6);
    assert!((strength(&fit, 1).elo + lead / 2.0).abs() < 1e-6);
    assert!((fit.white_advantage.unwrap().elo - lead).abs() < 1e-6);
}

#[test]
fn perfect_scores_and_separate_groups_are_named() {
    let games =
        [(0, 1, 0.5), (2, 3, 0.5), (3, 4, 0.5), (5, 0, 1.0), (6, 0, 0.0), (5, 7, 1.0), (7, 2, 1.0)];
    let fit = fit(9, &games);
    assert_eq!(fit.groups, [vec![2, 3, 4], vec![0, 1]]);
    let unrated =
        [Rating::PerfectScore, Rating::NoPoints, Rating::Unconnected, Rating::Unconnected];
    assert_eq!(fit.players[5..], unrated);
}

#[test]
fn an_advantage_that_the_games_cannot_fix_is_left_out() {
    let one_colour_each = fit(2, &[(0, 1, 1.0), (0, 1, 0.5)]);
    let white_won_all = fit(2, &[(0, 1, 1.0), (1, 0, 1.0)]);
    assert_eq!(one_colour_each.white_advantage, None);
    assert_eq!(white_won_all.white_advantage, None);
    assert!(strength(&white_won_all, 0).elo.abs() < 1e-9);
    let against_oneself = fit(1, &[(0, 0, 1.0), (0, 0, 0.5)]);
    assert!((against_oneself.white_advantage.unwrap().elo - 400.0 * 3_f64.log10()).abs() < 1e-6);
}

#[test]
fn draws_alone_give_no_false_certainty() {
    assert!(strength(&fit(2, &[(0, 1, 0.5), (1, 0, 0.5)]), 0).elo_ci95 > 100.0);
    assert!(fit(0, &[]).players.is_empty());
}

#[test]
fn too_many_players_are_refused() {
    assert!(matches!(
        Results::new(Results::MAX_PLAYERS + 1).fit(&[], &false.into()),
        Err(Error::TooManyPlayers { .. })
    ));
}

#[test]
fn any_small_set_of_results_has_a_finite_fit() {
    let mut rng = generator(3);
    for case in 0..3000 {
        let mut player = || rand::Rng::random_range(&mut rng, 0..5);
        let games: Vec<_> =
            (0..case % 14).map(|_| (player(), player(), (player() % 3) as f64 / 2.0)).collect();
        let fit = fit(5, &games);
        for &player in fit.groups.iter().flatten() {
            let strength = strength(&fit, player);
            assert!(strength.elo.abs() < 2000.0 && strength.elo_ci95 > 1.0, "{games:?}");
        }
    }
}

#[test]
fn the_intervals_cover_planted_ratings_and_advantage() {
    let (ratings, advantage) = ([1500.0, 1560.0, 1700.0, 1420.0], 35.0);
    let mut rng = generator(4);
    let trials = 1500;
    let mut covered = [0; 2];
    for _ in 0..trials {
        let mut results = Results::new(4);
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            for _ in 0..25 {
                let mut score =
                    |edge| game_score(score_from_elo(ratings[a] - ratings[b] + edge), &mut rng);
                results.add_pair(a, b, [score(advantage), score(-advantage)], 1.0);
            }
        }
        let fit = results.fit(&[(0, 1500.0)], &false.into()).unwrap();
        assert_eq!((strength(&fit, 0).elo, strength(&fit, 0).elo_ci95), (1500.0, 0.0));
        let estimates =
            [(strength(&fit, 2), ratings[2]), (fit.white_advantage.unwrap(), advantage)];
        for (count, (estimate, truth)) in covered.iter_mut().zip(estimates) {
            *count += usize::from((estimate.elo - truth).abs() < estimate.elo_ci95);
        }
    }
    assert_rate("rating interval coverage", covered[0], trials, 0.95);
    assert_rate("White's advantage interval coverage", covered[1], trials, 0.95);
}

#[test]
fn a_long_chain_of_players_is_fitted_exactly() {
    // Each takes three points in four from the next, with either colour.
    let mut results = berolina_stats::Results::new(150);
    for player in 0..149 {
        results.add_pair(player, player + 1, [1.0, 0.5], 1.0);
        results.add_pair(player, player + 1, [0.5, 1.0], 1.0);
    }
    let fit = results.fit(&[(149, 0.0)], &false.into()).unwrap();
    let (last_link, whole) = (strength(&fit, 148), strength(&fit, 0));
    assert!((whole.elo - 149.0 * 400.0 * 3f64.log10()).abs() < 1e-5, "{whole:?}");
    // No pair strays from the fit, so only the credited pair counts: twice as much at the two ends.
    let links = (147.0 / 2.0 + 2.0_f64).sqrt();
    assert!((whole.elo_ci95 / last_link.elo_ci95 - links).abs() < 1e-6);
    let cancelled = results.fit(&[], &true.into());
    assert_eq!(cancelled, Err(berolina_stats::Error::Cancelled));
}

#[test]
fn several_anchors_are_held_and_join_their_groups() {
    let mut results = Results::new(4);
    // Player 2 beats one anchor and loses to the other, and player 3 takes ¾ from the second.
    results.add_pair(2, 0, [1.0, 1.0], 5.0);
    results.add_pair(2, 1, [0.0, 0.0], 5.0);
    results.add_pair(3, 1, [1.0, 0.5], 5.0);
    results.add_pair(3, 1, [0.5, 1.0], 5.0);
    let fit = results.fit(&[(0, 1000.0), (1, 3000.0)], &false.into()).unwrap();
    assert_eq!(fit.groups, [[0, 1, 2, 3]]);
    for (player, elo) in [1000.0, 3000.0, 2000.0, 3190.85].into_iter().enumerate() {
        assert!((strength(&fit, player).elo - elo).abs() < 0.01, "{fit:?}");
    }
    assert_eq!(strength(&fit, 1).elo_ci95, 0.0);
    assert_eq!(fit.top_gap.unwrap().elo_ci95, strength(&fit, 3).elo_ci95);
}

#[test]
fn a_weight_stands_for_so_many_games() {
    let reach = |copies: usize, weight: f64| {
        let mut results = Results::new(2);
        for scores in [[1.0, 0.5], [0.0, 0.5], [1.0, 1.0]].repeat(copies) {
            results.add_pair(0, 1, scores, weight);
        }
        strength(&results.fit(&[], &false.into()).unwrap(), 0).elo_ci95
    };
    assert!((reach(1, 6.0) - reach(6, 1.0)).abs() + (reach(4, 0.25) - reach(1, 1.0)).abs() < 1e-6);
}
