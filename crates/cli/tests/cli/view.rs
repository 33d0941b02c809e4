use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_contains};

/// En passant after a diagonal double step, castling and a promotion; then two short games.
pub(crate) const GAMES: &str = r#"
[White "</script><b>"]
[Black "a\"b & <!--"]
[Variant "berolina-vs-chess"]
[FEN "4k3/1P6/8/8/4p3/8/4P3/4K2R w K - 0 7"]
7. O-O {+9.00/5} e3 {-8.50/4} 8. b7a8=Q+ {+M9} 1-0

[Variant "berolina"]
[FEN "4k3/8/8/8/4p3/8/5P2/4K3 w - - 0 1"]
1. f2d4 e4xe3 *

1. e4 0-1
"#;

fn games_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GAMES);
    sandbox
}

#[test]
fn the_page_holds_each_move_s_changes_and_white_s_score() {
    let sandbox = with_games();
    assert_eq!(sandbox.json("view a.pgn --out a.html")["games"], 3);
    let page = sandbox.text("a.html");
    let games = games_in(&page);
    let moves = json!([
        ["O-O", "e1g1", "e1-f1Rg1Kh1-", 900, "+9.00, depth 5"],
        ["e3", "e4e3", "e3pe4-", 850, "+8.50, depth 4"],
        ["b7a8=Q+", "b7a8q", "b7-a8Q", 99_999, "White mates in 5"],
    ]);
    assert_eq!(games[0]["moves"], moves);
    assert_eq!(games[1]["moves"][1][2], "e3pd4-e4-");
    assert_eq!(games[0]["inverted"], json!([true, false]));
    assert_eq!(games[0]["players"], json!(["</script><b>", "a\"b & <!--"]));
    assert!(!page.contains("<b>") && !page.contains("<!--") && !page.contains("://"));
}

#[test]
fn a_long_file_is_shown_in_parts() {
    let sandbox = with_games();
    assert_contains(
        &sandbox.run("view a.pgn --first 2 --games 1 --out a.html").stderr,
        &["--first 3"],
    );
    let games = games_in(&sandbox.text("a.html"));
    assert_eq!((games.as_array().unwrap().len(), &games[0]["round"]), (1, &json!("2")));

    sandbox.fails("view a.pgn --out a.html", &["--force"]);
    sandbox.fails("view a.pgn --first 4 --out b.html", &["ends at game 3"]);
    sandbox.misused("view a.pgn --games 5001 --out b.html", &["limit of 5000"]);
}

#[test]
fn comments_show_and_a_mate_on_the_board_is_no_mate_in_one() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. f3 {Weak, <b>} e5 2. g4 {-M2} Qh4# {+M1/2} 0-1");
    sandbox.run("view a.pgn --out a.html");
    let game = &games_in(&sandbox.text("a.html"))[0];
    assert_eq!(game["comments"], json!([[1, "Weak, <b>"]]));
    assert_eq!([&game["moves"][2][4], &game["moves"][3][4]], ["Black mates in 1", "checkmate"]);
}
