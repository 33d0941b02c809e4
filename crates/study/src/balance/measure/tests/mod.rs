//! The measures, on games whose truth is known.

mod ranking;
mod rules;
mod strength;
mod structures;
mod synthetic;
mod values;

use berolina_io::Random;
use berolina_records::{Ending, GameRecord, Ply};
use berolina_rules::{Color, GameResult, Position, Score, Square, Variant};
use berolina_stats::score_from_elo;

use super::{Analysis, Balance, Event, Evidence, Facts, effective_lines};
use synthetic::*;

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
    let mut position = *game.start();
    for word in moves.split(' ') {
        let (text, score) = word.split_once(':').unzip();
        let mut ply = Ply::new(position.parse_move(text.unwrap_or(word)).unwrap());
        position.play_in_place(ply.mv);
        ply.score = score.map(|score| Score::Centipawns(score.parse().unwrap()));
        game.push(ply);
    }
    game.finish(Some(GameResult::WhiteWins), Ending::Unknown);
    Facts::of(&game, None).unwrap()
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
    let pawns: Vec<_> = facts
        .quiet_material
        .iter()
        .map(|set| Color::ALL.map(|color| set.material[color][0]))
        .collect();
    assert_eq!(pawns, [[8, 8], [7, 7]]);
}

#[test]
fn the_edge_after_the_opening_is_the_mean_of_both_players_scores_for_white() {
    let fen = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 b - - 0 1";
    assert_eq!(facts(&Variant::chess(), fen, "e5:-10 e4:40 d6:500").after_opening, Some(25.0));
}
