use std::fs;

use berolina_engine::{SearchConstant, Weights};
use berolina_rules::Variant;

use crate::gui::{GRAZ, Gui, count, is_legal};

#[test]
fn it_offers_its_options_and_every_variant() {
    let lines = Gui::new().ask("uci", "uciok");
    let own =
        ["Hash", "Threads", "MultiPV", "Move Overhead", "WeightsFile", "EvalFile", "PawnFile"];
    for name in own.into_iter().chain(SearchConstant::all().map(SearchConstant::name)) {
        assert_eq!(count(&lines, &format!("option name {name} type")), 1, "{name}");
    }
    let variants = lines.iter().find(|line| line.contains("UCI_Variant")).unwrap();
    assert_eq!(variants.matches(" var ").count(), 17);
    assert!(variants.contains("default berolina ") && variants.contains("var standard"));
}

#[test]
fn it_plays_both_colours_of_every_variant() {
    let mut gui = Gui::new();
    gui.send("setoption name Hash value 1");
    for variant in Variant::builtin() {
        gui.send(&format!("setoption name UCI_Variant value {variant}\nucinewgame"));
        let first = gui.word_after("position startpos\ngo depth 2", "bestmove");
        let second =
            gui.word_after(&format!("position startpos moves {first}\ngo depth 2"), "bestmove");
        assert!(
            is_legal(&variant, &[], &first) && is_legal(&variant, &[&first], &second),
            "{variant}"
        );
    }
}

#[test]
fn the_smallest_searches_give_exactly_one_legal_move() {
    for go in [
        "go movetime 0",
        "go nodes 1",
        "go wtime -20 btime 900",
        "go infinite\nstop",
        "go depth 0",
        "go nodes",
    ] {
        let mut gui = Gui::new();
        let best = gui.word_after(go, "bestmove");
        assert!(is_legal(&Variant::berolina(), &[], &best), "{go}: {best}");
        gui.send("stop");
        assert_eq!(count(&gui.hang_up(), "bestmove"), 0, "{go}");
    }
}

#[test]
fn a_stop_never_ends_a_later_search() {
    let lines = Gui::new().ask("stop\nstop\ngo depth 4", "bestmove");
    assert!(lines[lines.len() - 2].starts_with("info depth 4 "), "{lines:?}");
    assert!([" score ", " nodes ", " nps ", " pv "].iter().all(|field| lines[0].contains(field)));
}

#[test]
fn closing_the_input_or_quitting_ends_a_search() {
    for last in ["isready", "quit"] {
        let mut gui = Gui::new();
        gui.ask("go infinite", "info depth 2");
        gui.send(last);
        assert_eq!(count(&gui.hang_up(), "bestmove"), 1);
    }
}

#[test]
fn an_analysis_answers_isready_and_waits_for_stop_even_at_a_mate() {
    let mut gui = Gui::new();
    gui.ask("position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\ngo infinite", "info depth 9");
    assert_eq!(count(&gui.ask("isready", "readyok"), "bestmove"), 0);
    assert_eq!(gui.word_after("stop", "bestmove"), "a1a8");
}

#[test]
fn bad_commands_are_named_and_survived() {
    let mut gui = Gui::new();
    let too_long = "x".repeat(200_000);
    for (command, complaint) in [
        ("dance", "unknown command: dance"),
        ("position fen 8/8/8/8/8/8/8/8 w - - 0 1", "king"),
        ("setoption name Hsah value 1", "the nearest is \"Hash\""),
        ("setoption name Hash value 99999999", "from 1 to 65536"),
        ("setoption name Threads value 5000", "from 1 to 1024"),
        ("setoption name WeightsFile value missing.toml", "missing.toml"),
        ("setoption name UCI_Variant value shogi", "shogi"),
        (&too_long, "limit of 131072 bytes"),
        ("position startpos moves e2c4 e7e5", "e7e5"),
    ] {
        let answer = gui.word_after(command, "info string error");
        assert!(answer.contains(complaint), "{answer}");
    }
    gui.send("setoption name WeightsFile value auto\nsetoption name UCI_Variant value berolina");
    assert!(is_legal(&Variant::berolina(), &["e2c4"], &gui.word_after("go depth 1", "bestmove")));
}

#[test]
fn with_no_legal_move_it_answers_the_null_move() {
    let mut gui = Gui::new();
    for fen in ["R6k/8/6K1/8/8/8/8/8 b - - 0 1", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"] {
        assert_eq!(gui.word_after(&format!("position fen {fen}\ngo depth 3"), "bestmove"), "0000");
    }
}

#[test]
fn mate_on_the_hundredth_half_move_is_mate() {
    for go in ["go depth 4", "go mate 1"] {
        let lines = Gui::new()
            .ask(&format!("position fen 7k/8/6K1/8/8/8/8/R7 w - - 99 90\n{go}"), "bestmove");
        assert_eq!(lines.last().unwrap(), "bestmove a1a8");
        assert!(count(&lines, "score mate 1 ") > 0 && count(&lines, "score cp") == 0, "{lines:?}");
    }
}

#[test]
fn an_en_passant_right_that_cannot_be_used_does_not_spoil_a_repetition() {
    let position = "position fen 6bk/4p3/8/3P4/8/8/K7/8 b - - 0 1 moves e7c5 a2b3 h8h7 b3a2 h7h8 a2b3 h8h7 b3a2";
    let lines =
        Gui::new().ask(&format!("{position}\ngo depth 3 searchmoves h7h8"), "bestmove h7h8");
    assert!(lines[lines.len() - 2].contains("score cp 0 "), "{lines:?}");
}

#[test]
fn multi_pv_gives_that_many_different_lines() {
    let lines = Gui::new().ask("setoption name multipv value 3\ngo depth 2", "bestmove");
    let last_iteration = lines.iter().filter(|line| line.starts_with("info depth 2 "));
    let mut first_moves: Vec<_> =
        last_iteration.map(|line| &line.split(" pv ").nth(1).unwrap()[..4]).collect();
    first_moves.sort_unstable();
    first_moves.dedup();
    assert_eq!((first_moves.len(), count(&lines, "multipv 3")), (3, 2));
}

#[test]
fn a_position_that_only_looks_like_a_continuation_is_read_afresh() {
    let mut gui = Gui::new();
    let start = "position fen 8/1P6/8/8/8/7k/8/K7 w - - 0 1 moves";
    assert_eq!(
        count(
            &gui.ask(
                &format!("{start} a1b1\n{start} a1b1 h3h4 b7c8q\n{start} a1a2\nisready"),
                "readyok"
            ),
            "error"
        ),
        0
    );
    assert!(gui.word_after("go depth 1", "bestmove").starts_with("h3"));
}

#[test]
fn a_search_constant_can_be_set() {
    let constant = SearchConstant::all().next().unwrap();
    let (name, value) = (constant.name(), *constant.range().end());
    let lines = Gui::new().ask(&format!("setoption name {name} value {value}\nuci"), "uciok");
    assert_eq!(count(&lines, &format!("option name {name} type spin default {value} ")), 1);
}

#[test]
fn a_pawn_file_is_the_variant_and_joins_the_list() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my pawn.toml");
    fs::write(&path, GRAZ).unwrap();
    let mut gui = Gui::new();
    let lines = gui.ask(&format!("setoption name PawnFile value {}\nuci", path.display()), "uciok");
    assert_eq!((count(&lines, "default graz "), count(&lines, "var graz-vs-chess")), (1, 1));
    // Only this pawn has both double steps.
    assert_eq!(
        count(&gui.ask("position startpos moves e2e4 a7c5\ngo depth 1", "bestmove"), "error"),
        0
    );
}

#[test]
fn weights_of_another_variant_need_consent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chess.toml");
    fs::write(&path, Weights::material(&Variant::chess()).to_toml()).unwrap();
    let mut gui = Gui::new();
    let lines = gui
        .ask(&format!("setoption name WeightsFile value {}\nisready", path.display()), "readyok");
    assert_eq!(count(&lines, "holds weights for chess, not berolina"), 1);
    assert_eq!(gui.word_after("go depth 1", "bestmove"), "0000");
    assert_eq!(
        gui.ask("setoption name ForeignWeights value true\nisready", "readyok"),
        ["readyok"]
    );
}

#[test]
fn an_analysis_of_a_finished_game_waits_for_stop() {
    for (go, release) in [("go infinite", "stop"), ("go ponder wtime 10", "ponderhit")] {
        let mut gui = Gui::new();
        gui.ask(&format!("position fen R6k/8/6K1/8/8/8/8/8 b - - 0 1\n{go}"), "info depth 0");
        assert_eq!(gui.ask("isready", "readyok"), ["readyok"]);
        assert_eq!(gui.word_after(release, "bestmove"), "0000");
    }
}

#[test]
fn pondering_ignores_the_clock_until_the_hit() {
    let mut gui = Gui::new();
    // A search on this clock would end within its first iterations.
    let go = "setoption name Ponder value true\ngo ponder wtime 1 btime 1";
    assert_eq!(count(&gui.ask(go, "info depth 9"), "bestmove"), 0);
    let answer = gui.word_after("ponderhit", "bestmove");
    let (best, reply) = answer.split_once(" ponder ").unwrap();
    assert!(is_legal(&Variant::berolina(), &[best], reply), "{answer}");
}

#[test]
fn perft_counts_even_if_the_input_ends_and_stops_when_told() {
    let mut gui = Gui::new();
    gui.send("setoption name UCI_Variant value chess\ngo perft 4\nquit");
    let lines = gui.hang_up();
    assert_eq!(count(&lines, "e2e4: 13160"), 1);
    assert_eq!(count(&lines, "Nodes searched: 197281"), 1);
    assert_eq!(count(&lines, "bestmove"), 0);

    let mut gui = Gui::new();
    assert_eq!(gui.word_after("go perft 0", "Nodes searched:"), "1");
    assert!(gui.word_after("go perft 33", "info string error:").contains("32"));
    assert!(gui.word_after("go perft 20\nstop", "info string error:").contains("stopped"));
    gui.send("go perft 20");
    assert_eq!(count(&gui.hang_up(), "Nodes searched"), 0);
}

#[test]
fn the_position_and_its_evaluation_are_shown() {
    let mut gui = Gui::new();
    let fen = "4k3/p7/8/8/8/8/P7/4QK2 b - - 0 1";
    let lines = gui.ask(&format!("position fen {fen}\nd"), "Checkers");
    assert_eq!((count(&lines, &format!("Fen: {fen}")), count(&lines, "Checkers: e1")), (1, 1));
    // White is a queen ahead, and Black is to move.
    let answer = gui.word_after("setoption name WeightsFile value material\neval", "Evaluation:");
    assert!(answer.split(' ').next().unwrap().parse::<i32>().unwrap() > 500, "{answer}");
}

#[test]
fn chances_are_shown_on_request() {
    let mut gui = Gui::new();
    let mate = "position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\ngo depth 2";
    assert_eq!(count(&gui.ask(mate, "bestmove"), "wdl"), 0);
    gui.send("setoption name UCI_ShowWDL value true");
    assert!(count(&gui.ask(mate, "bestmove"), "score mate 1 wdl 1000 0 0 nodes") > 0);
    for drawn in ["8/8/4k3/8/8/3K4/8/8 w - - 0 1", "8/8/4k3/8/8/3K4/8/R7 w - - 90 100"] {
        let lines = gui.ask(&format!("position fen {drawn}\ngo depth 5"), "bestmove");
        assert_eq!(count(&lines, "score cp 0 wdl 0 1000 0 "), lines.len() - 1, "{lines:?}");
    }
}

#[test]
fn solved_endings_are_played_from_their_folder() {
    let folder = tempfile::tempdir().unwrap();
    let set = format!("setoption name TablesPath value {}", folder.path().display());
    let mut gui = Gui::new();
    assert!(count(&gui.ask(&format!("{set}/none\nisready"), "readyok"), "no such folder") > 0);
    assert_eq!(count(&gui.ask(&format!("{set}\nisready"), "readyok"), "is missing"), 1);

    berolina_endings::generate(
        folder.path(),
        &Variant::berolina(),
        3,
        &berolina_io::Control::default(),
    )
    .unwrap();
    let far_from_mate = "position fen 8/8/8/4k3/8/8/8/KR6 w - - 0 1\ngo depth 1";
    let lines = gui.ask(&format!("{set}\n{far_from_mate}"), "bestmove");
    assert_eq!((count(&lines, "error"), count(&lines, "score mate")), (0, 1), "{lines:?}");
}

#[test]
fn rule_changes_come_from_the_name_or_from_their_options() {
    let mut gui = Gui::new();
    gui.send("setoption name RuleChanges value torpedo\nsetoption name UCI_Chess960 value true");
    gui.send("setoption name UCI_Variant value chess+stalemate-wins");
    let castled = "position fen k7/8/8/8/8/8/8/6KR w H - 0 1 moves g1h1\nd";
    assert_eq!(gui.word_after(castled, "Variant:"), "chess+torpedo+stalemate-wins+960");
    assert_eq!(gui.word_after("", "Fen:"), "k7/8/8/8/8/8/8/5RK1 b - - 1 1");
    let refusal =
        gui.word_after("setoption name UCI_Variant value chess+single-step", "info string");
    assert!(refusal.contains("contradict"), "{refusal}");
}

#[test]
fn it_does_not_play_as_anything_but_what_was_asked() {
    for (name, wrong, right) in [
        ("WeightsFile", "missing.net", "material"),
        ("EvalFile", "missing.net", "<empty>"),
        ("TablesPath", "missing", ""),
        ("PawnFile", "missing.toml", ""),
        ("UCI_Variant", "shogi", "berolina"),
        ("RuleChanges", "drops", "torpedo"),
    ] {
        let mut gui = Gui::new();
        let mut play = |value| {
            gui.ask(&format!("setoption name {name} value {value}\ngo depth 1"), "bestmove")
        };
        let refused = play(wrong);
        assert_eq!(count(&refused, "error: no move"), 1, "{refused:?}");
        assert_eq!(refused.last().unwrap(), "bestmove 0000");
        assert_ne!(play(right).last().unwrap(), "bestmove 0000", "{name}");
    }
}

#[test]
fn the_default_of_one_name_for_the_weights_does_not_undo_the_other() {
    for (first, second) in
        [("EvalFile", "WeightsFile value auto"), ("WeightsFile", "EvalFile value <empty>")]
    {
        let commands =
            format!("setoption name {first} value material\nsetoption name {second}\neval");
        assert!(Gui::new().word_after(&commands, "Evaluation:").ends_with("(linear)"), "{first}");
    }
}

#[test]
fn a_search_for_mate_lists_its_keys_or_says_that_there_is_none() {
    let mut gui = Gui::new();
    gui.send("setoption name UCI_Variant value chess\nsetoption name MultiPV value 6");
    let lines = gui.ask("position fen 1K3R1Q/8/6k1/8/8/8/8/8 w - -\ngo mate 3", "bestmove");
    assert_eq!(count(&lines, "score mate"), 6);
    assert_eq!(lines[6].strip_prefix("info string keys ").unwrap().split(' ').count(), 17);
    let lines = gui.ask("position startpos\ngo mate 2", "bestmove");
    assert_eq!(count(&lines, "info string no mate in 2"), 1);
}
