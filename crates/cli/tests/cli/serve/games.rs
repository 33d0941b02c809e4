//! Rules, FEN and PGN, and what is known without a search.

use super::*;

impl Served {
    fn import(&self, variant: &str, index: usize, text: impl AsRef<[u8]>) -> Response {
        let wanted = json!({ "variant": Variant::parse(variant, &[]).unwrap(), "index": index });
        let query: String = wanted.to_string().bytes().map(|byte| format!("%{byte:02x}")).collect();
        self.send("POST", &format!("/api/import?{query}"), text.as_ref())
    }
}

#[test]
fn a_position_comes_with_its_moves_and_its_outcome() {
    let served = Served::start(&Sandbox::new(), "");
    let start = served.post("position", game("berolina", START, "")).json();
    assert_eq!((start["legal"].as_array().unwrap().len(), &start["outcome"]), (30, &Value::Null));
    let mate = served.post("position", game("chess", START, "f3 e5 g4 Qh4")).json();
    assert_eq!(mate["outcome"], json!({ "result": "0-1", "ending": "checkmate" }));
    assert_eq!(mate["here"]["check"], "e1");
    served.post("position", game("chess", START, "e2c4")).assert_refused(400, &["e2c4"]);
}

#[test]
fn variations_comments_and_a_pawn_of_ones_own_come_back_as_they_went_in() {
    let served = Served::start(&Sandbox::new(), "");
    let pawn = "[WhitePawn \"graz steps=forward,diagonal captures=forward,diagonal \
                double_steps=forward,diagonal takes_en_passant=false\"]";
    let moves = "{Start} 1. e2e4 (1. e2c4 {A b} 1... e5 (1... d5) (1... c5)) 1... e5 2. Nf3 0-1";
    let text = format!(
        "[White \"a\\\"b\"]\n[Variant \"graz-vs-chess\"]\n{pawn}\n[EndReason \"resignation\"]\n\n{moves}"
    );
    let tree = served.import("berolina", 0, text).json()["game"].take();
    assert_eq!(column(&tree["moves"], "/step/san"), "e2e4 e5 Nf3 e2c4 e5 d5 c5");
    assert_eq!(column(&tree["moves"], "/parent"), "null 0 1 null 3 3 3");

    let pgn = served.post("export", tree).json()["pgn"].take();
    let phrases = [pawn, moves, "[White \"a\\\"b\"]", "[EndReason \"resignation\"]"];
    crate::harness::assert_contains(pgn.as_str().unwrap(), &phrases);
}

/// The moves of a game of chess, once it is imported and exported.
fn saved_again(served: &Served, moves: &str) -> String {
    let tree = served.import("chess", 0, moves).json()["game"].take();
    let pgn = served.post("export", tree).json()["pgn"].take();
    pgn.as_str().unwrap().split("\n\n").nth(1).unwrap().trim().replace('\n', " ")
}

#[test]
fn an_annotated_game_keeps_its_glyphs_its_remarks_and_its_threats() {
    let served = Served::start(&Sandbox::new(), "");
    for (read, saved) in [
        ("1. e4! e5?! $14 2. Nf3 $2 *", "1. e4! e5?! $14 2. Nf3? *"),
        ("1. e4 (1. d4!? $140 d5 ??) $1 e5 *", "1. e4! (1. d4!? $140 d5??) 1... e5 *"),
        ("1. e4 ({Better is} 1. d4 {here}) *", "1. e4 (1. d4 {Better is here}) *"),
        ("1. e4 ({No other move}) *", "1. e4 {No other move} *"),
        (
            "1. e4 e5 2. Nf3 (2. f4 -- 3. fxe5! (3. d4) {wins}) Nc6 (2... d6) *",
            "1. e4 e5 2. Nf3 (2. f4 {(-- fxe5 (d4) wins)}) 2... Nc6 (2... d6) *",
        ),
        ("1. e4 {Good.} (1. Z0 d5) *", "1. e4 {Good. (Z0 d5)} *"),
    ] {
        assert_eq!(saved_again(&served, read), saved);
    }
}

#[test]
fn figures_commands_and_a_review_are_saved_as_they_were_read() {
    let served = Served::start(&Sandbox::new(), "");
    let review = "1. f3 {[%eval -0.50]} {Odd. Inaccuracy. e4 was best.} 1... e5 {[%eval -0.60]} \
                  2. g4?? {[%eval #-1]} {Blunder. Nc3 was best.} 2... Qh4# 0-1";
    for moves in [
        "{[%evp 1,2]} {0.5 to start} 1. e4 {+0.5 for White} (1. d4 {-0.1}) 1... e5 {2.5/3 so far} *",
        "1. e4 {+0.29/11 0.14s} 1... e5 {[%clk 0:03:00]} {Solid} *",
        &review.replace("f3", "f3?!"),
    ] {
        assert_eq!(saved_again(&served, moves), moves);
    }

    let moves = served.import("chess", 0, review).json()["game"]["moves"].take();
    assert_eq!(column(&moves, "/evaluation/text"), "−0.50 −0.60 #−1 0-1");
    let first = ["/comment", "/judgement", "/better/uci"].map(|key| moves[0].pointer(key).unwrap());
    assert_eq!(first, ["Odd.", "inaccuracy", "e2e4"]);
    let reported = served.import("chess", 0, "1. e4 {+0.29/11} e5 {+0.10/9} *").json();
    assert_eq!(column(&reported["game"]["moves"], "/score"), "+0.29 −0.10");
}

#[test]
fn every_term_has_a_chess_players_words() {
    let words = Served::start(&Sandbox::new(), "").get("/analyse/term-words.js").text();
    for term in berolina_engine::Term::all() {
        assert!(words.contains(&format!("\n  {}: [", term.name())), "{}", term.name());
    }
}

#[test]
fn a_bad_game_leaves_the_others_within_reach() {
    let served = Served::start(&Sandbox::new(), "");
    let text = "1. e2c4 Ke3 *\n\n1. e2c4 d7f5 *";
    let first = served.import("berolina", 0, text).json();
    assert_eq!((&first["game"], first["games"].as_array().unwrap().len()), (&Value::Null, 2));
    assert!(first["notes"][0].as_str().unwrap().contains("Ke3"), "{first}");

    // The board holds chess, and the server was started for Berolina.
    let second = served.import("chess", 1, text).json();
    assert_eq!(column(&second["game"]["moves"], "/step/san"), "e2c4 d7f5");
    assert!(second["notes"][0].as_str().unwrap().contains("read as berolina"), "{second}");
}

#[test]
fn text_is_read_as_it_was_meant_or_refused_with_the_cause() {
    let served = Served::start(&Sandbox::new(), "");
    let second = served
        .import("berolina", 1, b"1. e2c4 *\r\n\r\n[White \"R\xE9ti\"]\r\n1. e4 e5 1-0")
        .json();
    assert_eq!(second["games"], json!(["? – ?, *", "Réti – ?, 1-0"]));
    assert_eq!(second["game"]["variant"]["white"]["name"], "chess");
    assert!(second["notes"][0].as_str().unwrap().contains("read as chess"));
    let position = served.import("sergeant", 0, "\n 4k3/8/8/8/8/8/4P3/4K3  b - -\n").json();
    assert_eq!(position["game"]["start"]["fen"], "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1");

    for (text, cause) in [
        ("", "no game"),
        ("hello there", "neither a FEN nor PGN"),
        ("8/8/8/8/8/8/8/4K3 w - -", "king"),
        ("1. e2c4\n(1. Ke3) *", "line 2: in a variation"),
        ("[Event \"?\"]\n(1. e2c4) 1. Nf3 *", "follows no move"),
        ("1. e2c4 {never closed", "never closed"),
        ("[Variant \"atomic\"]\n1. e4 *", "unknown variant"),
        ("1. e2c4 Ke3 *", "As berolina: line 1"),
    ] {
        served.import("berolina", 0, text).assert_refused(400, &[cause]);
    }
}

#[test]
fn terms_add_up_and_endings_are_exact() {
    let served = Served::start(&Sandbox::new(), "--weights material");
    let a_queen_up =
        served.post("insight", game("berolina", &START.replace("rnbq", "rnb1"), "")).json();
    let evaluation = &a_queen_up["evaluation"];
    assert_eq!(
        (column(&evaluation["terms"], "/name"), &evaluation["weights"]),
        ("material".into(), &json!("material"))
    );
    let [term, total] =
        [&evaluation["terms"][0]["value"], &evaluation["total"]].map(|it| it.as_f64().unwrap());
    assert!(total > 800.0 && (term - total).abs() < 1.0, "{evaluation}");
    assert_eq!(evaluation["extra_pawn"], 100.0);

    let ending = served.post("insight", game("chess", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "")).json()
        ["ending"]
        .take();
    assert_eq!((&ending["winner"], &ending["mate_in"]), (&json!("white"), &json!(1)));
    assert_eq!(
        (&ending["moves"][0]["step"]["san"], &ending["moves"][0]["mate_in"]),
        (&json!("Ra8#"), &json!(1))
    );
    // Black's one move, Kg8, allows the same mate.
    let ending = served.post("insight", game("chess", "7k/8/6K1/8/8/8/8/R7 b - - 0 1", "")).json()
        ["ending"]
        .take();
    assert_eq!(
        [column(&ending["moves"], "/step/san"), column(&ending["moves"], "/mate_in")],
        ["Kg8", "1"]
    );
}
