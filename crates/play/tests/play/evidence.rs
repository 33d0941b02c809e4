//! Seeded matches between equal players, from small books.

use berolina_io::Random;
use berolina_play::{HeadToHead, Leg, sorted_moves};
use berolina_records::{Ending, GameRecord, Ply};
use berolina_rules::{Color, GameResult, Variant};
use berolina_stats::{EloModel, Sprt, Verdict};

const RESULTS: [GameResult; 3] = [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];
const TRIALS: u64 = 1000;

/// The game in which each move is the one at a given place in the list. Two are the book's.
fn game(choices: [usize; 4], result: GameResult) -> GameRecord {
    let mut position = Variant::berolina().start();
    let mut game = GameRecord::new(Variant::berolina(), position);
    for choice in choices {
        let mv = sorted_moves(&position)[choice];
        position = position.play(mv);
        game.push(Ply::new(mv));
    }
    game.set_opening_plies(2);
    game.finish(Some(result), Ending::Adjudication);
    game
}

/// For each of 100 openings, `versions` games with each result, in which the first player has White.
fn stock(versions: usize) -> Vec<Vec<[Leg; 3]>> {
    let leg = |line: usize, version: usize, result| {
        let game = game([line / 10, line % 10, version / 5, version % 5], result);
        Leg::of(&game, Color::White).unwrap()
    };
    let of_line = |line| (0..versions).map(|it| RESULTS.map(|end| leg(line, it, end))).collect();
    (0..100).map(of_line).collect()
}

/// How often a test accepts a lead, and how often the interval of a whole match covers none.
///
/// Each opening has two usual results, and a game has another at random `noise` times in 100. With
/// no noise the players are deterministic.
fn rates(lines: usize, noise: usize, passes: usize, seed: u64) -> (f64, f64) {
    let stock = stock(if noise == 0 { 1 } else { passes });
    let test = Sprt::new(0.0, 50.0, EloModel::Normalized).unwrap();
    let (mut accepted, mut covered) = (0, 0);
    for trial in 0..TRIALS {
        let mut random = Random::new(seed, trial);
        let usual: Vec<_> = (0..lines).map(|_| [random.below(3), random.below(3)]).collect();
        let (mut evidence, mut verdict) = (HeadToHead::default(), Verdict::Open);
        for round in 0..lines * passes {
            let (line, versions) = (round % lines, &stock[round % lines]);
            let legs = [0, 1].map(|leg| {
                let end =
                    if random.below(100) < noise { random.below(3) } else { usual[line][leg] };
                Leg { color: Color::ALL[leg], ..versions[round / lines % versions.len()][end] }
            });
            if evidence.add(&legs) && verdict == Verdict::Open {
                verdict = test.verdict(evidence.weights()[0] * test.llr(&evidence.pairs()));
            } else if evidence.only_repeats(Some(lines)) {
                break;
            }
        }
        assert!(noise > 0 || evidence.pairs().pairs() == lines as u64);
        let estimate = evidence.pairs().estimate().unwrap().discounted(evidence.weights()[0]);
        let (low, high) = estimate.interval().ends();
        accepted += u32::from(verdict == Verdict::H1);
        covered += u32::from((low..=high).contains(&0.0));
    }
    let [accepted, covered] = [accepted, covered].map(|hits| f64::from(hits) / TRIALS as f64);
    println!("{lines} lines, noise {noise}%, seed {seed}: accepted {accepted}, covered {covered}");
    (accepted, covered)
}

/// Three standard errors of a rate of 5%.
const SLACK: f64 = 0.021;

#[test]
fn repeats_give_equal_deterministic_players_no_false_lead() {
    for (lines, seed) in [2, 10, 100].into_iter().flat_map(|it| (1..=3).map(move |seed| (it, seed)))
    {
        let (accepted, covered) = rates(lines, 0, 20, seed);
        assert!(accepted <= 0.05 && covered > 0.95 - SLACK);
        assert!(lines < 100 || covered < 0.95 + SLACK, "the intervals are needlessly wide");
    }
}

#[test]
fn reused_openings_give_equal_varied_players_no_false_lead() {
    for (lines, passes) in [(2, 25), (10, 10), (100, 4)] {
        for (noise, seed) in [(20, 1), (50, 2), (100, 3)] {
            let (accepted, covered) = rates(lines, noise, passes, seed);
            // The correlation is itself an estimate, which costs a point or two.
            assert!(accepted <= 0.05 && covered > 0.935 - SLACK);
        }
    }
}

#[test]
fn a_pair_with_a_repeated_game_counts_only_for_a_new_forfeit() {
    let [[lost, drawn, won]] = stock(1)[0][..] else { unreachable!() };
    let black = |leg| Leg { color: Color::Black, ..leg };
    let mut evidence = HeadToHead::default();
    assert!(evidence.add(&[won, black(won)]), "the same moves with the other colour are new");
    assert!(!evidence.add(&[won, black(drawn)]));
    let forfeit = Leg { is_forfeit: true, ..black(lost) };
    assert!(evidence.add(&[won, forfeit]) && !evidence.add(&[won, forfeit]));
    assert_eq!(evidence.pairs().counts(), [0, 0, 1, 0, 1]);
}
