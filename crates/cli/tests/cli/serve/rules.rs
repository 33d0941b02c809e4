//! What the server says of a variant's rules, and of a move that the user tries.

use super::*;

impl Served {
    /// What it teaches of White's pawn, and of Black's.
    fn lessons(&self, name: &str) -> Value {
        self.post("rules", json!({ "name": name, "pawns": [] })).json()["lessons"].take()
    }
}

#[test]
fn each_pawn_is_explained_with_its_en_passant() {
    let served = Served::start(&Sandbox::new(), "");
    let armies = served.lessons("berolina-vs-chess");
    assert_eq!(
        column(&armies, "/moves"),
        "The Berolina pawn steps diagonally, and captures straight ahead. \
         The Chess pawn steps straight ahead, and captures diagonally."
    );
    let marks = ["/kind", "/ahead"].map(|key| column(&armies[0]["marks"], key));
    assert_eq!(marks[0], "capture step step double-step double-step");
    assert_eq!(marks[1], "1 1 1 2 2");
    let said = |name, side: usize| served.lessons(name)[side]["en_passant"].to_string();
    assert!(said("berolina", 0).contains("after e7–c5, a pawn on d5 takes it by going to d6"));
    assert!(said("chess", 1).contains("after e2–e4, a pawn on d4 takes it by going to e3"));
    // The one square from which it attacks e6 is the one that the chess pawn lands on.
    assert!(said("berolina-vs-chess", 0).contains("never gets to take en passant"));
    let back = served.lessons("chess+back");
    assert_eq!(column(&back[0]["marks"], "/ahead"), "1 1 1 -1 2");
    served.post("rules", json!({ "name": "crab", "pawns": [] })).assert_refused(400, &["crab"]);
}

#[test]
fn a_move_that_is_none_is_refused_with_the_reason() {
    let served = Served::start(&Sandbox::new(), "");
    let attempt = |fen, text| {
        served.post("attempt", json!({ "game": game("berolina", fen, ""), "text": text }))
    };
    assert_eq!(attempt(START, "e2-c4").json()["san"], "e2c4");
    for (fen, text, reason) in [
        (START, "e2e4", "steps diagonally"),
        (START, "hello", "not a move"),
        ("4r2k/8/8/8/8/8/4N3/4K3 w - - 0 1", "e2c3", "pinned"),
        ("4r2k/8/8/8/8/8/N7/4K3 w - - 0 1", "Nc3", "in check"),
    ] {
        attempt(fen, text).assert_refused(400, &[reason]);
    }
}
