//! The measures, on games whose truth is known.

use berolina_job::Random;
use berolina_records::{Ending, GameRecord, Ply, Score};
use berolina_rules::{Color, GameResult, Position, Role, Square, Variant};
use berolina_stats::{Estimate, score_from_elo};

use super::facts::material;
use super::{
    Analysis, Balance, Event, Evidence, Facts, PieceValues, Sample, SampleBuilder, effective_lines,
};

/// The planted worth of a pawn, knight, bishop, rook and queen, and of having White, in Elo.
const WORTHS: [f64; 5] = [60.0, 180.0, 195.0, 300.0, 540.0];
const FIRST_MOVE: f64 = 40.0;

fn sample(variant: &Variant, games: impl IntoIterator<Item = GameRecord>) -> Sample {
    let mut builder = SampleBuilder::new(variant, None);
    games.into_iter().for_each(|game| builder.add(game));
    let mut sample = builder.finish();
    sample.primary = true;
    sample
}

/// Random quiet moves, and a result drawn so that White expects the score of this lead.
fn synthetic(
    variant: &Variant,
    start: Position,
    plies: usize,
    elo: f64,
    random: &mut Random,
) -> GameRecord {
    let (mut game, mut position) = (GameRecord::new(variant.clone(), start), start);
    for _ in 0..plies {
        let quiet: Vec<_> =
            position.legal_moves().iter().copied().filter(|&mv| !position.is_noisy(mv)).collect();
        let Some(&mv) = random.choose(&quiet) else { break };
        game.push(Ply::new(mv));
        position = position.play(mv);
    }
    let score = score_from_elo(elo);
    let draws = 1.2 * score * (1.0 - score);
    let result = match random.unit() {
        lot if lot < draws => GameResult::Draw,
        lot if lot < score + draws / 2.0 => GameResult::WhiteWins,
        _ => GameResult::BlackWins,
    };
    game.finish(Some(result), Ending::Unknown);
    game
}

/// Games from starts with random men missing. `pawns` is the planted worth of White's and of
/// Black's pawn.
fn planted_values(variant: &Variant, pawns: [f64; 2], games: usize, random: &mut Random) -> Sample {
    let full = *variant.start().board();
    let game = |_| {
        let mut board = full;
        for square in full.occupied() & !full.by_role(Role::King) {
            if random.below(6) == 0 {
                board.set(square, None);
            }
        }
        let start = Position::from_board(variant, &board, Color::White).unwrap();
        let total = |color: Color| -> f64 {
            let worth =
                |role: usize| if role == 0 { color.pick(pawns[0], pawns[1]) } else { WORTHS[role] };
            (0..5).map(|role| worth(role) * f64::from(material(&start)[color][role])).sum()
        };
        synthetic(variant, start, 2, FIRST_MOVE + total(Color::White) - total(Color::Black), random)
    };
    sample(variant, (0..games).map(game))
}

fn planted_lead(variant: &Variant, elo: f64, games: usize, random: &mut Random) -> Sample {
    let start = variant.start();
    sample(variant, (0..games).map(|_| synthetic(variant, start, 4, elo, random)))
}

fn covers(estimate: Option<Estimate>, truth: f64) -> bool {
    estimate
        .and_then(|estimate| estimate.interval())
        .is_some_and(|(low, high)| (low..=high).contains(&truth))
}

#[track_caller]
fn assert_near(estimate: Option<Estimate>, truth: f64, tolerance: f64) {
    assert!((estimate.unwrap().value() - truth).abs() < tolerance, "{estimate:?} is not {truth}");
}

#[track_caller]
fn assert_coverage(what: &str, covered: &[bool]) {
    let rate = covered.iter().filter(|&&covered| covered).count() as f64 / covered.len() as f64;
    println!("{what}: {rate:.3} of {} intervals cover the truth", covered.len());
    assert!((0.92..0.98).contains(&rate), "{what}: {rate}");
}

#[test]
fn planted_piece_values_are_recovered_and_covered() {
    let (variant, mut random) = (Variant::berolina(), Random::new(1, 0));
    let (mut in_elo, mut in_pawns, mut mean) = (Vec::new(), Vec::new(), [0.0; 5]);
    let trials = 150;
    for _ in 0..trials {
        let values =
            PieceValues::in_play(&[planted_values(&variant, [WORTHS[0]; 2], 400, &mut random)])
                .remove(0);
        for (role, worth) in values.worths.iter().enumerate() {
            mean[role] += worth.elo.value() / f64::from(trials);
            in_elo.push(covers(Some(worth.elo), WORTHS[role]));
            in_pawns.extend((role > 0).then(|| covers(worth.pawns, WORTHS[role] / WORTHS[0])));
        }
    }
    println!("mean estimates {mean:.0?} of {WORTHS:?}");
    assert!(
        mean.iter().zip(WORTHS).all(|(mean, truth)| (mean / truth - 1.0).abs() < 0.06),
        "{mean:?}"
    );
    assert_coverage("piece values in Elo", &in_elo);
    assert_coverage("piece values in pawns", &in_pawns);
}

#[test]
fn games_at_odds_expose_a_pawn_that_is_worth_less_than_in_play() {
    let (variant, mut random) = (Variant::berolina(), Random::new(8, 0));
    let mut planted = |pawn| vec![planted_values(&variant, [pawn; 2], 4000, &mut random)];
    let evidence = Evidence { samples: planted(120.0), odds: planted(60.0), ..Evidence::default() };
    let analysis = Analysis::new(evidence, 0.05);
    let [pawn, knight, ..] = &analysis.agreements[0].gaps[..] else { panic!("too few pieces") };
    assert!(pawn.is_clear() && !pawn.in_pawns && knight.is_clear() && knight.in_pawns);
    assert_near(Some(pawn.difference), -60.0, 15.0);
    assert_near(Some(knight.difference), WORTHS[1] / 60.0 - WORTHS[1] / 120.0, 0.5);

    let findings = crate::report::exploratory::findings(&analysis).join(" ");
    assert!(findings.contains("odds gave clearly different ones in berolina;"), "{findings}");
}

#[test]
fn a_planted_advantage_is_recovered_and_covered() {
    let (variant, mut random) = (Variant::berolina(), Random::new(2, 0));
    let score = score_from_elo(FIRST_MOVE);
    let (mut scores, mut draws) = (Vec::new(), Vec::new());
    for _ in 0..500 {
        let sample = planted_lead(&variant, FIRST_MOVE, 200, &mut random);
        scores.push(covers(sample.white_score(), score));
        draws.push(covers(sample.draw_rate(), 1.2 * score * (1.0 - score)));
    }
    assert_coverage("White's score", &scores);
    assert_coverage("the draw rate", &draws);
}

#[test]
fn one_pawn_is_valued_in_the_other_from_both_colour_orders() {
    let (variant, mut random) =
        (Variant::parse("chess-vs-berolina", &[]).unwrap(), Random::new(3, 0));
    let samples = [
        planted_values(&variant, [60.0, 90.0], 5000, &mut random),
        planted_values(&variant.swapped(), [90.0, 60.0], 5000, &mut random),
    ];
    let [values] = &PieceValues::in_play(&samples)[..] else { panic!("the orders are pooled") };
    assert_eq!(values.worths[0].piece, "chess pawn");
    assert_near(values.worth("berolina pawn").unwrap().pawns, 1.5, 0.25);
}

#[test]
fn an_armys_strength_is_told_from_the_first_move() {
    let (variant, mut random) =
        (Variant::parse("chess-vs-berolina", &[]).unwrap(), Random::new(4, 0));
    let samples = vec![
        planted_lead(&variant, FIRST_MOVE - 70.0, 4000, &mut random),
        planted_lead(&variant.swapped(), FIRST_MOVE + 70.0, 4000, &mut random),
    ];
    let analysis = Analysis::new(Evidence { samples, ..Evidence::default() }, 0.05);
    let [armies] = &analysis.armies[..] else { panic!("there is one pair of armies") };
    assert_eq!(armies.variant.to_string(), "berolina-vs-chess");
    assert_near(Some(armies.score()), score_from_elo(70.0), 0.015);
    assert_near(Some(armies.white_score()), score_from_elo(FIRST_MOVE), 0.015);
}

#[test]
fn the_verdict_follows_the_margin_and_holm_weakens_the_contrasts() {
    let mut random = Random::new(5, 0);
    let mut planted = |name, elo, games| {
        planted_lead(&Variant::parse(name, &[]).unwrap(), elo, games, &mut random)
    };
    let samples = vec![
        planted("berolina", -100.0, 2000),
        planted("sergeant", 0.0, 60),
        planted("chess", 0.0, 2000),
    ];
    assert_eq!(Balance::of(&samples[0], 0.05), Balance::Favours(Color::Black));
    // With 30% of level games drawn, the deviation is the root of 0.7 / 4, or 0.42.
    let undecided = Balance::of(&samples[1], 0.05);
    assert!(matches!(undecided, Balance::Undecided { deviation: 0.36..0.48, .. }), "{undecided:?}");
    assert_eq!(Balance::of(&samples[2], 0.05), Balance::Balanced);

    let contrasts = Analysis::new(Evidence { samples, ..Evidence::default() }, 0.05).contrasts;
    assert_eq!(contrasts.len(), 4);
    assert!(contrasts[0].is_significant() && contrasts[0].difference.value() < -0.1);
    assert_eq!(contrasts[0].holm, 4.0 * contrasts[0].p_value);
}

#[test]
fn copies_of_a_game_add_no_certainty() {
    let variant = Variant::berolina();
    let game = synthetic(&variant, variant.start(), 12, 0.0, &mut Random::new(6, 0));
    let (once, often) = (sample(&variant, [game.clone()]), sample(&variant, vec![game; 500]));
    assert_eq!((often.games.len(), often.distinct_games()), (500, 1));
    assert_eq!(often.white_score(), once.white_score());
}

#[test]
fn uniform_first_moves_give_as_many_effective_lines_as_there_are() {
    let (variant, mut random) = (Variant::chess(), Random::new(7, 0));
    let sample = planted_lead(&variant, 0.0, 3000, &mut random);
    assert!(covers(effective_lines(&sample, 1), 20.0));
    assert!(covers(effective_lines(&sample, 2), 400.0));
    assert_near(effective_lines(&sample, 2), 400.0, 15.0);
}

/// A won game whose moves are given as `e2c4` or, with the mover's score, `e2c4:30`.
fn facts(variant: &Variant, fen: &str, moves: &str) -> Facts {
    let mut game = GameRecord::new(variant.clone(), Position::from_fen(variant, fen).unwrap());
    for word in moves.split(' ') {
        let (text, score) = word.split_once(':').unzip();
        let mut ply = Ply::new(game.final_position().parse_move(text.unwrap_or(word)).unwrap());
        ply.score = score.map(|score| Score::Centipawns(score.parse().unwrap()));
        game.push(ply);
    }
    game.finish(Some(GameResult::WhiteWins), Ending::Unknown);
    Facts::of(&game).unwrap()
}

#[test]
fn special_moves_are_placed_as_the_mover_sees_them() {
    let facts =
        facts(&Variant::berolina(), "4k2r/1P6/8/8/4p3/8/5P2/K7 w k - 0 1", "f2d4 e4e3 b7a8n e8g8");
    let square = |name| Square::from_name(name).unwrap();
    let special: Vec<_> =
        facts.events.iter().copied().filter(|&(_, event, _)| event != Event::PawnMove).collect();
    let expected = [
        (Color::Black, Event::EnPassant, square("e6")),
        (Color::White, Event::Promotion, square("a8")),
        (Color::White, Event::Underpromotion, square("a8")),
        (Color::Black, Event::Castling, square("g1")),
    ];
    assert_eq!(special, expected);
    assert_eq!(facts.lead_changes, None);
}

#[test]
fn the_lead_changes_only_when_both_players_agree() {
    let changes = |moves| facts(&Variant::chess(), Position::START_FEN, moves).lead_changes;
    assert_eq!(changes("Nf3:80 Nf6:-70 Ng1:-90 Ng8:10 Nf3:80 Nf6:-70"), Some(0));
    assert_eq!(changes("Nf3:80 Nf6:-70 Ng1:-90 Ng8:60 Nf3:80 Nf6:-70"), Some(2));
}

#[test]
fn material_in_the_middle_of_an_exchange_is_not_counted() {
    let facts = facts(&Variant::chess(), Position::START_FEN, "e4 d5 exd5 Qxd5 Nc3 Qa5 Nf3 Nf6");
    let pawns: Vec<_> =
        facts.quiet_material.iter().map(|set| Color::ALL.map(|color| set[color][0])).collect();
    assert_eq!(pawns, [[8, 8], [7, 7]]);
}
