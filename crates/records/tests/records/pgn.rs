use std::time::Duration;

use berolina_records::{Ending, Fault, GameRecord, ReadOptions};
use berolina_rules::Color::{Black, White};
use berolina_rules::{GameResult, Score, Variant};

use crate::support::*;

fn lengths(games: &[GameRecord]) -> Vec<usize> {
    games.iter().map(|game| game.plies().len()).collect()
}

fn only(text: &str) -> GameRecord {
    let mut games = from_pgn(text).unwrap();
    assert_eq!(games.len(), 1, "{text}");
    games.remove(0)
}

fn notes(text: &str) -> String {
    let mut reader = pgn_reader(text.as_bytes());
    reader.by_ref().for_each(|entry| drop(entry.unwrap()));
    reader.take_notes().iter().map(|note| format!("{note}\n")).collect()
}

#[test]
fn reads_what_cute_chess_wrote() {
    let games = from_pgn(CUTE_CHESS).unwrap();
    let mut plies = lengths(&games);
    plies.sort();
    assert_eq!(plies, [35, 40, 64, 69]);
    let (game, first) = (&games[0], games[0].plies()[0]);
    assert_eq!((game.player(White), game.player(Black)), ("FSF", "FairyMax"));
    assert_eq!((game.result(), game.ending()), (Some(GameResult::WhiteWins), Ending::Checkmate));
    assert_eq!(game.tag("TimeControl"), Some("2+0.02"));
    assert_eq!((first.score, first.depth), (Some(Score::Centipawns(29)), Some(11)));
    assert_eq!(first.time, Some(Duration::from_millis(140)));
    let last_scores: Vec<_> = game.plies()[32..].iter().map(|ply| ply.score.unwrap()).collect();
    assert_eq!(last_scores, [Score::Mate(2), Score::Mate(-1), Score::Mate(1)]);
}

#[test]
fn reads_what_xboard_wrote() {
    let games = from_pgn(XBOARD).unwrap();
    assert_eq!(lengths(&games), [85, 61]);
    let plies = games[0].plies();
    assert_eq!((plies[0].depth, plies[0].time), (Some(7), None));
    assert_eq!(plies[1].time, Some(Duration::from_millis(100)));
    assert_eq!(plies[83].score, Some(Score::Mate(-1)));
    assert_eq!(games[0].ending(), Ending::Checkmate);
}

#[test]
fn any_way_of_saving_or_spacing_gives_the_same_games() {
    let clean = format!("{CUTE_CHESS}{XBOARD}").replace("FSF", "Réti");
    let expected = from_pgn(&clean).unwrap();
    assert_eq!(expected[0].player(White), "Réti");
    for (form, bytes) in typed_forms(&clean) {
        assert_eq!(from_pgn(bytes).unwrap(), expected, "{form}");
    }
}

#[test]
fn only_the_main_line_is_read() {
    let game = only(
        "{before} 1.e2c4 $1 {a ( in a\n[comment]} (1. d2f4 {)} (1. Nf3 1-0) d7f5) 1...e7c5!? ; Nf3\n\
         % Nc3\n2.Nf3$14 +- Nf6 3. Be2 3. ... Be7 4.0-0 O-O ½-½ {after}",
    );
    assert_eq!(coordinates(&game), "e2c4 e7c5 g1f3 g8f6 f1e2 f8e7 e1g1 e8g8");
    assert_eq!(game.result(), Some(GameResult::Draw));
    assert!(game.plies().iter().all(|ply| ply.score.is_none()));
}

#[test]
fn tags_may_hold_brackets_quotes_and_backslashes() {
    let game = only(concat!(
        r#"[Event "a]b"] [White "a\"b"][Black "Joe "Ace" Li"]"#,
        "\n[Site \"C:\\chess\\\"]\n[ Annotator  “x\\\\y” ]\n*",
    ));
    assert_eq!((game.player(White), game.player(Black)), ("a\"b", "Joe \"Ace\" Li"));
    let tags: Vec<_> = game.tags().collect();
    assert_eq!(tags, [("Event", "a]b"), ("Site", "C:\\chess\\"), ("Annotator", "x\\y")]);
}

#[test]
fn games_need_no_blank_line_moves_or_tags() {
    let text = "[Event \"1\"]\n1. e2c4 1-0\n[Event \"2\"]\n0-1[Event \"3\"]\n[Result \"1-0\"]\n\
                [Event \"4\"]\n1. Nf3 Nf6 * 1. Nc3 1/2-1/2";
    let games = from_pgn(text).unwrap();
    assert_eq!(lengths(&games), [1, 0, 0, 2, 1]);
    let results: Vec<_> =
        games.iter().map(|game| game.result().map_or("*", GameResult::as_str)).collect();
    assert_eq!(results, ["1-0", "0-1", "1-0", "*", "1/2-1/2"]);
}

#[test]
fn the_variant_comes_from_the_tag_then_the_option() {
    for (name, meant) in
        [("Berolina", "berolina"), ("Berolina Chess", "berolina"), ("Standard", "chess")]
    {
        assert_eq!(only(&format!("[Variant \"{name}\"]\n*")).variant().to_string(), meant);
    }
    let entry = pgn_reader(b"[Event \"?\"]\n\n1. e2c4 *").next().unwrap().unwrap();
    let plus =
        ReadOptions::default().with_variant(Some(Variant::parse("Berolina_Plus", &[]).unwrap()));
    assert_eq!(entry.replay(&plus).unwrap().variant().to_string(), "berolina-plus");
    assert_refused(entry.replay(&ReadOptions::default()), &["line 3", "e2c4", "--variant"]);
    assert_refused(from_pgn("[Event \"?\"]\n[Variant \"atomic\"]\n*"), &["line 2", "atomic"]);
}

#[test]
fn an_unfinished_game_is_kept_but_gives_no_labels() {
    let text = "[Result \"1-0\"]\n1. e2c4 e7c5 *";
    let game = only(text);
    assert_eq!((game.result(), game.ending()), (None, Ending::Unfinished));
    assert_eq!(game.quiet_positions().count(), 0);
    assert_says(notes(text), &["line 1", "ends in *"]);
}

#[test]
fn titles_are_skipped_with_a_note() {
    let text = format!("My games, 12/25/2026\n# from the club\n\n{XBOARD}");
    assert_eq!(from_pgn(&text).unwrap(), from_pgn(XBOARD).unwrap());
    assert_says(notes(&text), &["test.pgn: line 1: skipped `My games", "line 2: skipped `# from"]);
    assert_eq!(notes(XBOARD), "");
    assert_refused(from_pgn("a shopping list\n"), &["neither PGN"]);
    assert_eq!(from_pgn("").unwrap(), []);
}

#[test]
fn a_game_cut_short_is_noted() {
    assert_says(notes("[Result \"1-0\"]\n1. e2c4 e7c5"), &["cut short"]);
}

#[test]
fn other_programs_endings_are_understood() {
    for (text, ending) in [
        ("[Termination \"time forfeit\"] 1. e2c4 1-0", Ending::Fault(Black, Fault::Time)),
        ("1. e2c4 e7c5 {+0.1/3 1s, Draw by timeout} 1/2-1/2", Ending::Fault(White, Fault::Time)),
        ("[Termination \"stalled connection\"] 0-1", Ending::Fault(White, Fault::Silent)),
        (
            "1. e2c4 {Black makes an illegal move: e7e5} 1-0",
            Ending::Fault(Black, Fault::IllegalMove),
        ),
        ("[Termination \"adjudication\"] 1. e2c4 1-0", Ending::Adjudication),
        ("1. e2c4 {Black resigns} 1-0", Ending::Resignation),
        (
            "1. e2c4 {+0.1/3 0.1s, tl=0.2s, pv=\"e2c4 e7c5\", Black loses on\ntime (3ms overrun)} 1-0",
            Ending::Fault(Black, Fault::Time),
        ),
        ("1. e2c4 {book, White disconnects} 0-1", Ending::Fault(White, Fault::Exited)),
        ("1. e2c4 {+0.24/7 1:05} {White wins on time} 1-0", Ending::Fault(Black, Fault::Time)),
        (
            "1. e2c4 {Error: second chess program (./a b) exited unexpectedly} 1-0",
            Ending::Fault(Black, Fault::Exited),
        ),
        (
            "[Termination \"adjudication\"] {White wins by adjudication: Invalid result claim} 1-0",
            Ending::Fault(Black, Fault::FalseClaim),
        ),
        ("1. e2c4 {no answer by Black: 5 s} 1-0", Ending::Fault(Black, Fault::Silent)),
        ("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1/2-1/2", Ending::Repetition),
        ("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1-0", Ending::Unknown),
    ] {
        assert_eq!(only(text).ending(), ending, "{text}");
    }
}

#[test]
fn broken_games_name_the_line_and_the_cause() {
    let next = "\n[Event \"2\"]\n1. Nf3 {fine} *";
    for (text, phrases) in [
        ("1. e2c4\ne7e5 *".to_owned(), ["line 2", "Black's move 1", "e7e5 is illegal"]),
        ("\n1. c4 *".to_owned(), ["line 2", "a2c4", "e2c4"]),
        ("1. e2c4 -- *".to_owned(), ["line 1", "--", "not a move"]),
        (format!("1. e2c4 {{lost brace *{next}"), ["line 1", "comment", "never closed"]),
        (format!("1. e2c4\n(1. d2f4 *{next}"), ["line 2", "variation", "never closed"]),
        ("1. e2c4 ) *".to_owned(), ["line 1", "`)`", "no variation"]),
        ("[Event \"1\"]\n[White Joe]".to_owned(), ["line 2", "[White Joe]", "not a tag"]),
        ("[Result \"1-0\"]\n1. e2c4 0-1".to_owned(), ["line 2", "1-0", "0-1"]),
        ("[Result \"2-0\"]\n1. e2c4 *".to_owned(), ["line 1", "2-0", "result"]),
        ("[FEN \"8/8/8/8/8/8/8/K7 w - -\"] *".to_owned(), ["line 1", "FEN", "no king"]),
        (
            "[FEN \"7k/8/6K1/8/8/8/8/R7 w - -\"] 1. Ra8 0-1".to_owned(),
            ["line 1", "0-1", "White mates"],
        ),
    ] {
        assert_refused(from_pgn(&text), &phrases);
    }
}

#[test]
fn limits_are_named() {
    let nested = |depth| format!("1. e2c4 {}{} *", "(".repeat(depth), ")".repeat(depth));
    assert!(from_pgn(nested(100)).is_ok());
    assert_refused(from_pgn(nested(101)), &["limit of 100 nested variations"]);

    let longest = "Nf3 Nf6 Ng1 Ng8\n".repeat(5000);
    assert_eq!(only(&longest).plies().len(), 20_000);
    assert_refused(from_pgn(longest + "Nf3"), &["line 5001", "limit of 20000 plies"]);

    let tags: String = (0..257).map(|number| format!("[T{number} \"x\"]\n")).collect();
    assert_refused(from_pgn(tags), &["limit of 256 tags"]);
    let comment = format!("1. e2c4 {{{}", format!("{}\n", "x".repeat(1 << 16)).repeat(65));
    assert_refused(from_pgn(comment), &["limit of 4194304 bytes of text"]);
}

#[test]
fn users_text_stays_text() {
    for name in ["</script><b>", "a\"b", "=1+1", "a\\", "\"] [Result \"0-1", "} 0-1 {"] {
        let mut game = only("1. e2c4 {Black resigns} 1-0");
        game.set_player(White, name);
        game.set_detail(name);
        assert_eq!(only(&to_pgn(std::slice::from_ref(&game))), game);
    }
    let mut game = only("1. e2c4 1-0");
    game.set_player(White, "two\nlines");
    assert_eq!(only(&to_pgn(&[game])).player(White), "two lines");
}

#[test]
fn prose_gives_no_ending() {
    for prose in [
        "Black, who had come on time, resigned.",
        "Black loses on time more often than not",
        "Had he thought longer, Black loses on time",
        "White loses on time",
        "An illegal move was claimed, in vain; the game was later abandoned",
        "Book moves end here, Black resigns",
        "+0.31/5 no adjudication was needed",
    ] {
        assert_eq!(only(&format!("1. e2c4 {{{prose}}} 1-0")).ending(), Ending::Unknown, "{prose}");
    }
    let tagged = only("[Termination \"Not a time forfeit\"] 1. e2c4 1-0");
    assert_eq!(tagged.ending(), Ending::Unknown);
}

#[test]
fn a_tag_may_run_over_several_lines() {
    let game = only("[Event\n\"a long\n name\"] [\nWhite\n\"A\"\n]\n[Black \"B\"]\n1. e2c4 *");
    assert_eq!(game.tag("Event"), Some("a long name"));
    assert_eq!((game.player(White), game.player(Black), game.plies().len()), ("A", "B", 1));
    for after in ["\n[White \"A\"]\n*", "\n\n1. e2c4 *", ""] {
        assert_refused(from_pgn(format!("[Event \"open{after}")), &["line 1", "not a tag"]);
    }
}

#[test]
fn a_double_forfeit_is_no_result_and_no_castling() {
    let moves = "1. e2c4 e7c5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0";
    for (text, plies) in [("0-0", 0), (&*format!("{moves} 0-0"), 7), (&format!("{moves} *"), 7)] {
        let game = only(&format!("[Result \"0-0\"]\n{text}"));
        assert_eq!((game.result(), game.plies().len()), (None, plies), "{text}");
    }
}

#[test]
fn every_null_move_is_named() {
    for null in ["--", "Z0", "0000", "@@@@"] {
        assert_refused(from_pgn(format!("1. e2c4 {null} 2. Nf3 *")), &[null, "null move"]);
    }
}

#[test]
fn black_s_move_after_a_comment_has_its_number() {
    let text = to_pgn(&[only("1. e2c4 {+0.10} e7c5 2. Nf3 Nf6 *")]);
    assert!(text.ends_with("1. e2c4 {+0.10} 1... e7c5 2. Nf3 Nf6 *\n\n"), "{text}");
}

#[test]
fn prose_is_kept_on_request_without_the_programs_reports() {
    let text = "[Variant \"berolina\"] {At the\nclub} 1. e2c4 {book} e7c5 {+0.1/3 1s} {A [%clk 0:01] mistake}
                2. Nf3 ( 2. Nc3 {no} ) ; Better\n Nf6 {Book ends here} *";
    let entry = pgn_reader(text.as_bytes()).next().unwrap().unwrap();
    let game = entry.replay(&ReadOptions::default().with_comments(true)).unwrap();
    let expected = [(0, "At the club"), (2, "A mistake"), (3, "Better"), (4, "Book ends here")];
    assert_eq!(game.comments().collect::<Vec<_>>(), expected);
}

#[test]
fn positions_after_games_are_not_passed_over_as_titles() {
    let text = "1. e2c4 *\n4k3/8/8/8/8/8/4P3/4K3 b - - 0 1 [1.0]\n";
    assert_refused(from_pgn(text), &["line 2", "unlike files"]);
}

#[test]
fn a_file_of_another_format_has_no_line_at_fault() {
    let error = from_pgn(b"PK\x03\x04\x14\0").unwrap_err().to_string();
    assert!(error.starts_with("test.pgn: this is a zip archive"), "{error}");
}
