//! Engines that are odd but within their rights, and what they are told.

use std::time::Duration;

use berolina_play::{DrawRule, Limit, PlayerSpec, ResignRule};
use berolina_protocol::Protocol;
use berolina_records::Ending;
use berolina_rules::{GameResult, Score};

use crate::arena::{Arena, PROTOCOLS, SHORT_DRAW, assert_contains, clock, tournament};

#[test]
fn no_clock_runs_while_an_engine_starts() {
    // Longer than the whole clock, and than XBoard's wait for features.
    let arena = Arena::new();
    let engine = arena.mock(Protocol::Xboard, &["delay=2200"]);
    assert_eq!(arena.run(&arena.pair(engine, clock("2"), SHORT_DRAW)).forfeits, []);
}

#[test]
fn the_first_of_several_lines_gives_the_score() {
    let uci = "info=info depth 5 multipv 1 score cp 40|info depth 5 multipv 2 score cp -300";
    for (protocol, info) in
        [(Protocol::Uci, uci), (Protocol::Xboard, "info=4 90 0 9 a|5 40 0 9 a|5 -300 0 9 b")]
    {
        let arena = Arena::new();
        arena.run(&arena.pair(arena.mock(protocol, &[info]), clock("60"), SHORT_DRAW));
        let ply = arena.games()[0].plies()[0];
        assert_eq!((ply.score, ply.depth), (Some(Score::Centipawns(40)), Some(5)));
        assert!(ply.time.is_some());
    }
}

#[test]
fn five_milliseconds_reach_both_protocols_and_the_pgn() {
    let uci = ["< go wtime 500 btime 500 winc 5 binc 5"];
    let xboard = ["< level 0 0:01 0.005", "< time 50\n"];
    for (protocol, lines) in [(Protocol::Uci, &uci[..]), (Protocol::Xboard, &xboard)] {
        let arena = Arena::new();
        arena.run(&arena.pair(arena.mock(protocol, &[]), clock("0.5+0.005"), SHORT_DRAW));
        assert_contains(&arena.text("traffic"), lines);
        assert_contains(&arena.text("out/games.pgn"), &["[WhiteTimeControl \"0.5+0.005\"]"]);
    }
}

#[test]
fn each_kind_of_limit_and_option_is_passed_on() {
    for (limit, uci, xboard) in [
        (Limit::nodes(77), "< go nodes 77", "< nps 77"),
        (Limit::depth(3), "< go depth 3", "< sd 3"),
        (Limit::move_time(Duration::from_millis(9500)), "< go movetime 9500", "< level 1 0:10 0\n"),
        (Limit::move_time(Duration::from_secs(9)), "< go movetime 9000", "< st 9\n"),
        (clock("40/90"), "movestogo 39", "< level 40 1:30 0\n"),
    ] {
        let arena = Arena::new();
        let player = |protocol| {
            let mut engine = arena.mock(protocol, &[]);
            engine.options.push(("level".into(), "4".into()));
            PlayerSpec::engine("mock", engine, limit)
        };
        let mut pair = tournament(PROTOCOLS.map(player), 2);
        pair.book = Some(arena.write("book.epd", SHORT_DRAW));
        assert_eq!(arena.run(&pair).forfeits, []);
        let options =
            ["< setoption name Level value 4", "< option Level=4", "UCI_Variant value berolina"];
        assert_contains(&arena.text("traffic"), &[&[uci, xboard][..], &options].concat());
    }
}

#[test]
fn opening_moves_count_towards_a_clocks_period() {
    let arena = Arena::new();
    let engine = arena.mock(Protocol::Uci, &["fault=exit"]);
    arena.run(&arena.pair(engine, clock("40/60"), "e2c4 e7c5 g1f3"));
    let traffic = arena.text("traffic");
    let to_go: Vec<_> =
        traffic.lines().filter_map(|line| line.split("movestogo ").nth(1)).collect();
    assert_eq!(to_go, ["38", "39"]);
}

#[test]
fn play_goes_on_through_gaps_split_lines_and_floods() {
    for protocol in PROTOCOLS {
        for order in [
            "info=info|info depth|info score||info  depth 2\tscore cp x pv|7 .",
            "fault=split",
            "fault=flood",
        ] {
            let arena = Arena::new();
            let summary =
                arena.run(&arena.pair(arena.mock(protocol, &[order]), clock("60"), SHORT_DRAW));
            assert_eq!(summary.endings["fifty moves"], 2, "{order}");
        }
    }
}

#[test]
fn an_engine_without_setboard_gets_moves_or_is_refused() {
    let arena = Arena::new();
    let engine = || arena.mock(Protocol::Xboard, &["greeting=feature setboard=0 ping=0"]);
    let mixed_book = format!("{}\n{SHORT_DRAW}", berolina_rules::Position::START_FEN);
    arena.refuses(&arena.pair(engine(), clock("60"), &mixed_book), &["mock", "setboard"]);
    assert_eq!(arena.run(&arena.pair(engine(), clock("60"), "e2c4 e7c5")).forfeits, []);
    assert_contains(&arena.text("traffic"), &["< usermove e2c4", "< usermove e7c5"]);
}

/// How each game of a pair ends when both players print these lines, as White and as Black.
fn adjudicated(protocol: Protocol, white: &str, black: &str) -> Vec<(GameResult, Ending)> {
    let arena = Arena::new();
    let orders = [format!("info_as_white={white}"), format!("info_as_black={black}")];
    let player =
        || PlayerSpec::engine("mock", arena.mock(protocol, &[&orders[0], &orders[1]]), clock("60"));
    let mut pair = tournament([player(), player()], 2);
    pair.book = Some(arena.write("book.epd", SHORT_DRAW));
    pair.referee.resign = Some(ResignRule::new(500, 1));
    pair.referee.draw = Some(DrawRule::new(10, 1, 0));
    arena.run(&pair);
    arena.games().iter().map(|game| (game.result().unwrap(), game.ending())).collect()
}

#[test]
fn mate_scores_are_adjudicated_with_the_right_sign() {
    let uci = (Protocol::Uci, "info score mate 7", "info score mate -7");
    for (protocol, mating, mated) in [uci, (Protocol::Xboard, "9 100007 0 1 a", "9 -100007 0 1 a")]
    {
        assert_eq!(
            adjudicated(protocol, mating, mated),
            [(GameResult::WhiteWins, Ending::Adjudication); 2]
        );
        assert_eq!(
            adjudicated(protocol, mated, mating),
            [(GameResult::BlackWins, Ending::Adjudication); 2]
        );
    }
}

#[test]
fn bounds_and_missing_scores_adjudicate_nothing() {
    let played_out = [(GameResult::Draw, Ending::FiftyMoves); 2];
    assert_eq!(
        adjudicated(Protocol::Uci, "info score cp 900 lowerbound", "info score cp -900"),
        played_out
    );
    assert_eq!(adjudicated(Protocol::Xboard, "9 900 0 1 a!", "9 -900 0 1 a"), played_out);
    assert_eq!(adjudicated(Protocol::Uci, "info depth 3", "info score cp 0"), played_out);
    let level = "info score cp 0";
    assert_eq!(
        adjudicated(Protocol::Uci, level, level),
        [(GameResult::Draw, Ending::Adjudication); 2]
    );
}
