use std::collections::VecDeque;

use berolina_rules::Color::{Black, White};
use berolina_rules::GameResult::{BlackWins, Draw, WhiteWins};
use berolina_rules::{Position, Score};

use super::*;

const START: &str = Position::START_FEN;

/// Plays both sides from a script of words, each `MOVE[/SCORE][@MILLISECONDS]` or a keyword.
struct Script {
    words: VecDeque<&'static str>,
    /// White's milliseconds and moves to go before each of its turns, if it has a clock.
    whites_clock: Vec<(u128, Option<u32>)>,
}

impl Script {
    fn new(words: &'static str) -> Self {
        Self { words: words.split_whitespace().collect(), whites_clock: Vec::new() }
    }

    fn play(&mut self, referee: Referee, fen: &str, limit: Limit) -> Option<GameRecord> {
        let variant = Variant::chess();
        let opening = Game::new(Position::from_fen(&variant, fen).unwrap());
        let (players, limits, tables) =
            (vec![self as _], ByColor::new(limit, limit), &Tables::default());
        let pairing = Pairing { variant: &variant, opening, players, limits, tables, board: None };
        referee.play(pairing, &AtomicBool::new(false)).ok()
    }
}

impl Player for Script {
    fn begin_game(&mut self, _: &Game, _: &Limit) -> Result<(), Forfeit> {
        if self.words[0] == "dead" { Err(Forfeit::new(Fault::Exited, "status 3")) } else { Ok(()) }
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Reply {
        let position = turn.game.position();
        if let (White, Some(clock)) = (position.turn(), turn.clocks[White]) {
            self.whites_clock.push((clock.remaining.as_millis(), clock.moves_to_go));
        }
        let word = self.words.pop_front().unwrap_or("resign");
        turn.stop.store(word == "stop", Ordering::Relaxed);
        if let Some(result) = GameResult::parse(word) {
            return Reply::Claim(result);
        }
        if word == "resign" || word == "stop" {
            return Reply::Resign;
        }
        let (word, time) = word.split_once('@').unwrap_or((word, "0"));
        let (mv, score) = word.split_once('/').unwrap_or((word, ""));
        let mv = position.parse_move(mv).or_else(|_| Variant::chess().start().parse_move(mv));
        let mut ply = Ply::new(mv.unwrap());
        ply.time = Some(Duration::from_millis(time.parse().unwrap()));
        ply.score = match score.strip_prefix('M') {
            Some(moves) => moves.parse().ok().map(Score::Mate),
            None => score.parse().ok().map(Score::Centipawns),
        };
        Reply::Move { ply, nodes: 10 }
    }
}

fn summary(game: &GameRecord) -> (Option<GameResult>, Ending, usize) {
    (game.result(), game.ending(), game.plies().len())
}

fn outcome(referee: Referee, words: &'static str) -> (Option<GameResult>, Ending, usize) {
    summary(&Script::new(words).play(referee, START, Limit::nodes(1)).unwrap())
}

fn clock(text: &str) -> Limit {
    Limit::clock(text.parse().unwrap())
}

#[test]
fn each_way_to_end_has_its_own_reason() {
    for (words, result, ending, plies) in [
        ("f3 e5 g4 Qh4", BlackWins, Ending::Checkmate, 4),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", Draw, Ending::Repetition, 8),
        ("e4 resign", WhiteWins, Ending::Resignation, 1),
        ("e4 1-0", WhiteWins, Ending::Resignation, 1),
        ("e4 0-1", WhiteWins, Ending::Fault(Black, Fault::FalseClaim), 1),
        ("1/2-1/2", BlackWins, Ending::Fault(White, Fault::FalseClaim), 0),
        ("e4 e2e4", WhiteWins, Ending::Fault(Black, Fault::IllegalMove), 1),
        ("dead", BlackWins, Ending::Fault(White, Fault::Exited), 0),
    ] {
        assert_eq!(outcome(Referee::default(), words), (Some(result), ending, plies), "{words}");
    }
}

#[test]
fn a_stopped_game_is_dropped_whatever_the_player_said() {
    assert!(Script::new("e4 stop").play(Referee::default(), START, Limit::nodes(1)).is_none());
}

#[test]
fn the_limit_on_length_is_not_a_draw_and_does_not_hide_a_mate() {
    let referee = Referee { max_plies: Some(4), ..Referee::default() };
    assert_eq!(outcome(referee, "e4 e5 d4 d5"), (None, Ending::LengthLimit, 4));
    assert_eq!(outcome(referee, "f3 e5 g4 Qh4"), (Some(BlackWins), Ending::Checkmate, 4));
}

#[test]
fn clocks_gain_increments_and_new_periods() {
    let mut script = Script::new("e4@300 e5 d4@200 d5 c4@100 c5");
    script.play(Referee::default(), START, clock("2/1+0.005")).unwrap();
    let expected = [(1000, Some(2)), (705, Some(1)), (1510, Some(2)), (1415, Some(1))];
    assert_eq!(script.whites_clock, expected);
}

#[test]
fn a_late_move_loses_and_is_not_played() {
    let referee = Referee { time_margin: Duration::from_millis(50), ..Referee::default() };
    for limit in [clock("1"), Limit::move_time(Duration::from_secs(1))] {
        let game = Script::new("e4@1050 e5@1051").play(referee, START, limit).unwrap();
        assert_eq!(summary(&game), (Some(WhiteWins), Ending::Fault(Black, Fault::Time), 1));
        assert_eq!(game.plies()[0].time, None);
    }
}

#[test]
fn a_flag_that_falls_against_a_bare_king_draws() {
    let fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
    let play =
        |words| summary(&Script::new(words).play(Referee::default(), fen, clock("1")).unwrap());
    assert_eq!(play("e4@2000"), (Some(Draw), Ending::Fault(White, Fault::Time), 0));
    assert_eq!(play("e4 Ke7@2000"), (Some(WhiteWins), Ending::Fault(Black, Fault::Time), 1));
}

#[test]
fn a_win_is_adjudicated_only_when_both_sides_agree() {
    let referee = Referee { resign: Some(ResignRule::new(500, 1)), ..Referee::default() };
    for (words, winner, plies) in [
        ("e4/M7 e5/M-7", WhiteWins, 2),
        ("e4/M-7 e5/M7", BlackWins, 2),
        ("e4/499 e5/-500 d4/500", WhiteWins, 3),
        ("e4/900 e5/900 d4/-900", BlackWins, 3),
        ("e4/900 e5 d4/900 d5/-900", WhiteWins, 4),
    ] {
        assert_eq!(outcome(referee, words), (Some(winner), Ending::Adjudication, plies), "{words}");
    }
}

#[test]
fn a_one_sided_rule_believes_the_loser_alone() {
    let resign = Some(ResignRule { one_sided: true, ..ResignRule::new(500, 2) });
    let words = "e4/900 e5/-500 d4/900 d5/0 c4/0 c5/-500 b4/0 b5/-500";
    let ended = outcome(Referee { resign, ..Referee::default() }, words);
    assert_eq!(ended, (Some(WhiteWins), Ending::Adjudication, 8));
}

#[test]
fn a_pawn_move_can_restart_the_count_towards_a_draw() {
    let draw = Some(DrawRule { restart: true, ..DrawRule::new(10, 2, 0) });
    let words = "Nf3/0 Nf6/0 e4/0 Nc6/0 Nc3/0 Rb8/0";
    let ended = outcome(Referee { draw, ..Referee::default() }, words);
    assert_eq!(ended, (Some(Draw), Ending::Adjudication, 6));
}

#[test]
fn a_draw_is_adjudicated_only_from_its_move() {
    let referee = Referee { draw: Some(DrawRule::new(10, 1, 2)), ..Referee::default() };
    assert_eq!(outcome(referee, "e4/0 e5/0 d4/10 d5/-10"), (Some(Draw), Ending::Adjudication, 4));
    let words = "e4/0 e5/0 d4/11 d5/0 c4 c5/0 b4/0";
    assert_eq!(outcome(referee, words), (Some(Draw), Ending::Adjudication, 7));
}

#[test]
fn a_fallen_flag_draws_against_men_who_could_never_mate() {
    let flag = Limit::clock("1".parse().unwrap());
    for (men, result) in [
        ("4k3/4b3/8/8/8/8/8/R3K3", Draw),
        ("4k3/4n3/8/8/8/8/8/Q3K3", Draw),
        ("4k3/4b3/8/8/8/8/8/R1B1K3", Draw),
        ("4k3/4b3/8/8/8/8/8/RB2K3", BlackWins),
        ("4k3/4b3/8/8/8/8/P7/4K3", BlackWins),
        ("4k3/4n3/8/8/8/8/8/R3K3", BlackWins),
        ("4k3/3nn3/8/8/8/8/8/4K3", BlackWins),
        ("4k3/7p/8/8/8/8/8/Q3K3", BlackWins),
    ] {
        let game =
            Script::new("e1f1@2000").play(Referee::default(), &format!("{men} w - - 0 1"), flag);
        assert_eq!(
            summary(&game.unwrap()),
            (Some(result), Ending::Fault(White, Fault::Time), 0),
            "{men}"
        );
    }
}

#[test]
fn the_draw_rule_counts_moves_as_the_position_does() {
    let referee = Referee { draw: Some(DrawRule::new(10, 1, 12)), ..Referee::default() };
    let words = "a2a3/0 a7a6/0 b2b3/0 b7b6/0 c2c3/0 c7c6/0 d2d3/0 d7d6/0 e2e3/0 e7e6/0";
    let game = Script::new(words).play(referee, &START.replace("0 1", "0 9"), Limit::nodes(1));
    // Moves 9 to 12 are eight plies.
    assert_eq!(summary(&game.unwrap()), (Some(Draw), Ending::Adjudication, 8));
}
