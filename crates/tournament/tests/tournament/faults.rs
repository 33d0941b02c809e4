//! Engines that cannot play, or that fail in a game.

use std::time::Duration;

use berolina_play::{Limit, PlayerSpec};
use berolina_protocol::{EngineSettings, Protocol};
use berolina_records::{Ending, Fault};
use berolina_rules::{Color, GameResult, Variant};

use crate::arena::{Arena, PROTOCOLS, SHORT_DRAW, assert_contains, clock, tournament};

/// Plays a pair in which the mock misbehaves at its very first move, and only then. Checks that it
/// loses that game for the given reason, and that the next game is untouched.
#[track_caller]
fn loses_one_game(protocol: Protocol, orders: &[&str], limit: Limit, fault: Fault, words: &[&str]) {
    let arena = Arena::new();
    let once = format!("once={}", arena.path("marker").display());
    let mut engine = arena.mock(protocol, &[orders, &[&once]].concat());
    engine.silence_limit = Duration::from_secs(1);
    let summary = arena.run(&arena.pair(engine, limit, SHORT_DRAW));

    let games = arena.games();
    assert_eq!(games[0].ending(), Ending::Fault(Color::White, fault));
    assert_eq!(games[0].result(), Some(GameResult::BlackWins));
    assert_eq!((games[1].ending(), games[1].plies().len()), (Ending::FiftyMoves, 4));
    assert_contains(&arena.text("out/games.pgn"), words);

    assert_eq!(summary.duel.unwrap().statistics.pairs.counts(), [0, 1, 0, 0, 0]);
    assert_eq!((summary.forfeits.len(), &*summary.forfeits[0].player), (1, "mock"));
    assert_eq!(summary.endings.values().sum::<u64>(), 1);
    assert_contains(&arena.text("out/report.html"), &[fault.name(), "games.html#g"]);
    assert_contains(&arena.warnings(), &["mock loses to steady"]);
}

#[test]
fn an_engine_that_exits_loses_and_is_restarted() {
    for protocol in PROTOCOLS {
        loses_one_game(
            protocol,
            &["fault=exit"],
            clock("60"),
            Fault::Exited,
            &["\"abandoned\"", ": 3"],
        );
    }
}

#[test]
fn a_silent_engine_loses_even_under_a_node_limit() {
    for protocol in PROTOCOLS {
        loses_one_game(
            protocol,
            &["fault=silence"],
            Limit::nodes(9),
            Fault::Silent,
            &["\"abandoned\""],
        );
    }
}

#[test]
fn an_engine_that_talks_but_never_moves_loses_too() {
    let arena = Arena::new();
    let mut engine = arena.mock(Protocol::Uci, &["fault=chatter"]);
    engine.silence_limit = Duration::from_millis(20);
    let summary = arena.run(&arena.pair(engine, Limit::depth(3), SHORT_DRAW));
    assert_eq!(
        summary.forfeits.iter().map(|forfeit| forfeit.fault).collect::<Vec<_>>(),
        ["no answer"; 2]
    );
}

#[test]
fn an_illegal_move_loses_and_is_named() {
    let words = ["\"rules infraction\"", "a1a9"];
    loses_one_game(
        Protocol::Uci,
        &["fault=say", "say=bestmove a1a9"],
        clock("60"),
        Fault::IllegalMove,
        &words,
    );
    loses_one_game(
        Protocol::Xboard,
        &["fault=say", "say=move a1a9"],
        clock("60"),
        Fault::IllegalMove,
        &words,
    );
    loses_one_game(
        Protocol::Uci,
        &["fault=say", "say=bestmove 0000"],
        clock("60"),
        Fault::IllegalMove,
        &[],
    );
}

#[test]
fn a_late_move_loses_and_never_enters_the_next_game() {
    for protocol in PROTOCOLS {
        loses_one_game(protocol, &["fault=late"], clock("1"), Fault::Time, &["\"time forfeit\""]);
    }
}

#[test]
fn the_margin_forgives_a_late_move() {
    let arena = Arena::new();
    let once = format!("once={}", arena.path("marker").display());
    let mut pair =
        arena.pair(arena.mock(Protocol::Uci, &["fault=late", &once]), clock("1"), SHORT_DRAW);
    pair.referee.time_margin = Duration::from_secs(60);
    assert_eq!(arena.run(&pair).forfeits, []);
}

#[test]
fn a_flag_against_a_lone_king_draws_and_is_still_listed() {
    let arena = Arena::new();
    let engine = arena.mock(Protocol::Uci, &["fault=silence"]);
    let summary = arena.run(&arena.pair(engine, clock("0.05"), "k7/8/8/8/8/8/8/6RK w - - 0 1"));
    let results: Vec<_> = arena.games().iter().map(|game| game.result().unwrap()).collect();
    assert_eq!(results, [GameResult::Draw, GameResult::WhiteWins]);
    let faults: Vec<_> =
        summary.forfeits.iter().map(|forfeit| (forfeit.fault, forfeit.lost)).collect();
    assert_eq!(faults, [("time forfeit", false), ("time forfeit", true)]);
}

#[test]
fn a_false_claim_forfeits() {
    for say in [
        "say=1-0 {White mates}",
        "say=1/2-1/2 {Stalemate}",
        "say=1/2-1/2 {Soon}|move h1g1",
        "say=Illegal move: e2c4",
    ] {
        loses_one_game(
            Protocol::Xboard,
            &["fault=say", say],
            clock("60"),
            Fault::FalseClaim,
            &["\"rules infraction\""],
        );
    }
}

#[test]
fn a_draw_claim_that_the_next_move_makes_true_stands() {
    let arena = Arena::new();
    let summary = arena.run(&arena.pair(
        arena.mock(Protocol::Xboard, &["claim=early"]),
        clock("60"),
        SHORT_DRAW,
    ));
    assert_contains(&arena.text("traffic"), &["> 1/2-1/2"]);
    assert_eq!((summary.forfeits.len(), summary.endings["fifty moves"]), (0, 2));
}

#[test]
fn resigning_loses_but_is_no_forfeit() {
    for say in ["say=resign", "say=0-1 {White resigns}", "say=0-1 {Black mates}"] {
        let arena = Arena::new();
        arena.run(&arena.pair(
            arena.mock(Protocol::Xboard, &["fault=say", say]),
            clock("60"),
            SHORT_DRAW,
        ));
        let game = &arena.games()[0];
        assert_eq!(
            (game.result(), game.ending()),
            (Some(GameResult::BlackWins), Ending::Resignation)
        );
    }
}

#[test]
fn an_engine_that_exits_after_its_game_loses_nothing() {
    let arena = Arena::new();
    let engine = arena.mock(Protocol::Uci, &["fault=exit_after_game"]);
    let summary = arena.run(&arena.pair(engine, clock("60"), "k7/n7/8/8/8/8/7N/7K w - - 98 80"));
    assert_eq!(summary.forfeits, []);
}

#[test]
fn what_an_engine_lacks_is_named_before_any_game() {
    for protocol in PROTOCOLS {
        let arena = Arena::new();
        let refuses = |engine, phrases: &[&str]| {
            arena.refuses(&arena.pair(engine, clock("60"), SHORT_DRAW), phrases)
        };
        let with_option = |name: &str, value: &str| {
            let mut engine = arena.mock(protocol, &[]);
            engine.options.push((name.into(), value.into()));
            engine
        };
        refuses(
            EngineSettings::new(protocol, "no/such-engine"),
            &["mock", "such-engine", "no such program"],
        );
        refuses(with_option("Levle", "3"), &["mock", "\"Levle\"", "nearest is \"Level\""]);
        refuses(with_option("Level", "10"), &["mock", "from 1 to 9"]);

        let mut slow = arena.mock(protocol, &["delay=60000"]);
        slow.startup_limit = Duration::from_millis(100);
        refuses(slow, &["mock", "within 0.1 s"]);

        let mut sergeant = tournament(
            [0, 1].map(|_| PlayerSpec::engine("mock", arena.mock(protocol, &[]), clock("60"))),
            2,
        );
        sergeant.variant = Variant::parse("sergeant", &[]).unwrap();
        arena.refuses(&sergeant, &["mock", "does not offer the variant sergeant"]);
        assert!(!arena.path("out").exists());
    }
}

#[test]
fn an_engine_that_cannot_load_a_file_or_count_nodes_is_refused() {
    let arena = Arena::new();
    let engine = arena.mock(Protocol::Uci, &["greeting=info string ERROR: no network"]);
    arena.refuses(&arena.pair(engine, clock("60"), SHORT_DRAW), &["no network"]);
    let engine = arena.mock(Protocol::Xboard, &["greeting=feature nps=0"]);
    arena
        .refuses(&arena.pair(engine, Limit::nodes(9), SHORT_DRAW), &["cannot be limited by nodes"]);
}
