//! Planted piece values: overall, by phase, and the pawn's by rank and by file.

use berolina_io::Random;
use berolina_rules::{Color, Position, Role, Square, Variant};

use super::synthetic::*;
use crate::balance::measure::values::Observed;
use crate::balance::measure::{Analysis, Evidence, Phase, Sample};

fn overall(sample: &Sample) -> crate::balance::measure::PieceValues {
    Observed::in_play(&[sample]).piece_values(Phase::WHOLE_GAME)
}

/// The phase, counted square by square.
fn phase_by_hand(position: &Position) -> usize {
    let worth = |square| match position.board().role_at(square) {
        Some(Role::Knight | Role::Bishop) => 1,
        Some(Role::Rook) => 2,
        Some(Role::Queen) => 4,
        _ => 0,
    };
    Square::all().map(worth).sum()
}

/// White's lead from pawns whose worth depends on the square, as their own side sees it.
fn pawn_lead(position: &Position, worth: impl Fn(Square) -> f64) -> f64 {
    let of = |color| {
        position
            .board()
            .pieces(color, Role::Pawn)
            .into_iter()
            .map(|it| worth(it.relative_to(color)))
            .sum::<f64>()
    };
    of(Color::White) - of(Color::Black)
}

fn piece_lead(position: &Position) -> f64 {
    (1..5).map(|role| WORTHS[role] * surplus(position, role)).sum()
}

#[test]
fn planted_piece_values_are_recovered_and_covered() {
    let (variant, mut random) = (Variant::berolina(), Random::new(1, 0));
    let (mut in_elo, mut in_pawns) = (Trials::default(), Vec::new());
    for _ in 0..150 {
        let values = overall(&planted_values(&variant, [WORTHS[0]; 2], 400, &mut random));
        in_elo.add(values.worths.iter().map(|worth| worth.elo).zip(WORTHS));
        let pieces = values.worths.iter().zip(WORTHS).skip(1);
        in_pawns.extend(pieces.map(|(worth, truth)| covers(worth.pawns, truth / WORTHS[0])));
    }
    in_elo.assert_recovered("piece values in Elo", 20.0);
    assert_coverage("piece values in pawns", &in_pawns);
}

#[test]
fn values_planted_by_phase_are_recovered_and_covered() {
    const PAWN: [f64; 4] = [40.0, 70.0, 95.0, 120.0];
    const KNIGHT: [f64; 4] = [240.0, 210.0, 180.0, 150.0];
    let (variant, mut random) = (Variant::berolina(), Random::new(9, 0));
    let starts: Vec<_> = (0..1200)
        .map(|number| {
            let missing = [0.12, 0.35, 0.6, 0.82][number % 4];
            thinned(&variant, |role| if role == Role::Pawn { 0.25 } else { missing }, &mut random)
        })
        .collect();
    let lead = |start: &Position| {
        let quarter = [19, 13, 7, 0].iter().position(|&low| phase_by_hand(start) >= low).unwrap();
        let knights = (KNIGHT[quarter] - WORTHS[1]) * surplus(start, 1);
        FIRST_MOVE + PAWN[quarter] * surplus(start, 0) + knights + piece_lead(start)
    };
    let (mut sample, leads) = from_starts(&variant, &starts, lead, &mut random);
    let mut trials = Trials::default();
    for _ in 0..60 {
        replay(&mut sample, &leads, &mut random);
        let observed = Observed::in_play(&[&sample]);
        trials.add(Phase::QUARTERS.into_iter().enumerate().flat_map(|(quarter, phase)| {
            let values = observed.piece_values(phase);
            [("pawn", PAWN), ("knight", KNIGHT)]
                .map(|(it, truth)| (values.worth(it).unwrap().elo, truth[quarter]))
        }));
    }
    trials.assert_recovered("pawn and knight by phase", 17.0);
}

#[test]
fn a_pawns_worth_planted_by_rank_is_recovered_and_covered() {
    const BY_RANK: [f64; 6] = [40.0, 45.0, 60.0, 90.0, 140.0, 220.0];
    let (variant, mut random) = (Variant::berolina(), Random::new(10, 0));
    let scattered = |_| {
        let mut board =
            *thinned(&variant, |role| if role == Role::Pawn { 0.5 } else { 0.1 }, &mut random)
                .board();
        for from in board.by_role(Role::Pawn) {
            let (pawn, to) =
                (board.piece_at(from), Square::new(from.file(), 1 + random.below(6) as u8));
            if board.piece_at(to).is_none() {
                board.set(from, None);
                board.set(to, pawn);
            }
        }
        Position::from_board(&variant, &board, Color::White).ok().filter(|it| !it.in_check())
    };
    let starts: Vec<_> = (0..900).filter_map(scattered).collect();
    let lead = |start: &Position| {
        piece_lead(start) + pawn_lead(start, |it| BY_RANK[usize::from(it.rank()) - 1])
    };
    let (mut sample, leads) = from_starts(&variant, &starts, lead, &mut random);
    let mut trials = Trials::default();
    for _ in 0..70 {
        replay(&mut sample, &leads, &mut random);
        let ranks = Observed::in_play(&[&sample]).pawns_by_rank(Phase::HALVES[0]).unwrap().places;
        trials.add(ranks.into_iter().map(|(rank, elo)| (elo, BY_RANK[usize::from(rank) - 1])));
    }
    trials.assert_recovered("the pawn by rank", 12.0);
}

#[test]
fn a_pawns_worth_planted_by_file_is_recovered_and_told_from_an_even_one() {
    const BY_FILE: [f64; 8] = [50.0, 60.0, 90.0, 0.0, 0.0, 110.0, 60.0, 30.0];
    let (variant, mut random) = (Variant::berolina(), Random::new(11, 0));
    let missing = |role| if role == Role::Pawn { 0.3 } else { 0.0 };
    let starts: Vec<_> = (0..700).map(|_| thinned(&variant, missing, &mut random)).collect();
    let lead =
        |start: &Position| FIRST_MOVE + pawn_lead(start, |it| BY_FILE[usize::from(it.file())]);
    let (mut sample, leads) = from_starts(&variant, &starts, lead, &mut random);
    let even: Vec<_> = sample.games.iter().map(|game| 50.0 * surplus(&game.start, 0)).collect();
    let (mut trials, mut differ) = (Trials::default(), [0, 0]);
    for _ in 0..50 {
        for (is_even, leads) in [&leads, &even].into_iter().enumerate() {
            replay(&mut sample, leads, &mut random);
            let values = Observed::at_odds(&sample).pawns_by_file().unwrap();
            differ[is_even] += usize::from(values.p_equal.unwrap() < 0.05);
            if is_even == 0 {
                trials.add(
                    values.places.into_iter().map(|(file, elo)| (elo, BY_FILE[usize::from(file)])),
                );
            }
        }
    }
    trials.assert_recovered("the pawn by file", 10.0);
    assert!(differ[0] >= 45 && differ[1] <= 6, "{differ:?}");
}

#[test]
fn odds_are_checked_against_the_opening_of_play_at_their_own_budget() {
    let (variant, mut random) = (Variant::berolina(), Random::new(8, 0));
    let mut planted = |pawn, nodes| {
        let mut sample = planted_values(&variant, [pawn; 2], 3000, &mut random);
        (sample.nodes, sample.primary) = (Some(nodes), nodes == 400);
        sample
    };
    let mut findings = |odds_nodes| {
        let (samples, odds) =
            (vec![planted(60.0, 100), planted(120.0, 400)], vec![planted(60.0, odds_nodes)]);
        let analysis = Analysis::new(Evidence { samples, odds, ..Evidence::default() }, 0.05);
        let pawn = analysis.agreements[0].gaps[0].difference();
        (pawn, crate::balance::report::exploratory::findings(&analysis).join(" "))
    };
    let (pawn, said) = findings(100);
    assert_near(Some(pawn), 0.0, 20.0);
    assert!(said.contains("odds do not clearly differ on the pawn"), "{said}");

    let (pawn, said) = findings(200);
    assert_near(Some(pawn), -60.0, 20.0);
    assert!(said.contains("for the pawn. No ordinary games were played at the budget"), "{said}");
}

#[test]
fn one_pawn_is_valued_in_the_other_from_both_colour_orders() {
    let (variant, mut random) = (variant("chess-vs-berolina"), Random::new(3, 0));
    let samples = [
        planted_values(&variant, [60.0, 90.0], 5000, &mut random),
        planted_values(&variant.swapped(), [90.0, 60.0], 5000, &mut random),
    ];
    let [observed] = &Observed::in_primaries(&samples)[..] else { panic!("the orders are pooled") };
    let values = observed.piece_values(Phase::WHOLE_GAME);
    assert_eq!(values.worths[0].piece, "chess pawn");
    assert_near(values.worth("berolina pawn").unwrap().pawns, 1.5, 0.25);
}

#[test]
fn a_pawn_that_overtakes_the_other_late_is_reported_in_both_phases() {
    let (variant, mut random) = (variant("berolina-vs-chess"), Random::new(12, 0));
    let mut planted = |variant: Variant, berolina: Color| {
        let starts: Vec<_> = (0..5000)
            .map(|number| {
                let missing = [0.05, 0.92][number % 2];
                thinned(&variant, |it| if it == Role::Pawn { 0.4 } else { missing }, &mut random)
            })
            .collect();
        let lead = |start: &Position| {
            let pawns = |color| start.board().pieces(color, Role::Pawn).into_iter().count() as f64;
            let worth = if phase_by_hand(start) > 12 { 50.0 } else { 150.0 };
            let lead = worth * pawns(berolina) - 100.0 * pawns(!berolina);
            berolina.pick(lead, -lead) + piece_lead(start)
        };
        from_starts(&variant, &starts, lead, &mut random).0
    };
    let samples =
        vec![planted(variant.clone(), Color::White), planted(variant.swapped(), Color::Black)];
    let analysis = Analysis::new(Evidence { samples, ..Evidence::default() }, 0.05);
    let said = crate::balance::report::exploratory::findings(&analysis).join(" ");
    for (phase, truth) in [(Phase::OPENING, 0.5), (Phase::ENDING, 1.5)] {
        let values = analysis.values_by_phase.iter().find(|it| it.phase == phase).unwrap();
        let ratio = values.worth("berolina pawn").unwrap().pawns;
        assert_near(ratio, truth, 0.2);
        let figure = berolina_report::prose::number(ratio.unwrap(), 2, "");
        assert!(said.contains(&format!("{figure} in the {}", phase.name)), "{said}");
    }
}
