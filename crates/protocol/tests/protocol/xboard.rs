use berolina_rules::Variant;

use crate::gui::{Gui, count, is_legal};

fn started() -> Gui {
    let mut gui = Gui::new();
    gui.ask("xboard\nprotover 2\nmemory 1", "feature done=1");
    gui
}

#[test]
fn variants_are_offered_without_hyphens() {
    let lines = Gui::new().ask("xboard\nprotover 2", "feature done=1");
    let list = lines.iter().find_map(|line| line.strip_prefix("feature variants=")).unwrap();
    let names: Vec<_> = list.trim_matches('"').split(',').collect();
    assert_eq!(names.len(), 17);
    assert!(!list.contains('-'));
    assert!(
        ["normal", "berolina", "berolinaplus", "sergeantvschess"]
            .iter()
            .all(|name| names.contains(name))
    );
}

#[test]
fn new_means_orthodox_chess_until_a_variant_follows() {
    let mut gui = started();
    let reply = gui.word_after("new\nvariant berolina\nsd 2\nusermove e2c4", "move ");
    assert!(is_legal(&Variant::berolina(), &["e2c4"], &reply));
    assert_eq!(gui.word_after("new\nsd 2\ne2c4", "Illegal move:"), "e2c4");
    assert!(is_legal(&Variant::chess(), &["e2e4"], &gui.word_after("e2e4", "move ")));
}

#[test]
fn other_variants_are_described() {
    let lines = started().ask("new\nvariant berolinavschess\nping 1", "pong 1");
    assert!(lines[0].starts_with("setup (PNBRQKpnbrqk) 8x8+0_fairy rnbqkbnr/"));
    assert_eq!(lines[1..3], ["piece P fmFfceWifmnA", "piece p fmWfceFifmnD"]);
}

#[test]
fn undo_right_after_setboard_changes_nothing() {
    let mut gui = started();
    let lines = gui.ask(
        "new\nforce\ne2e4\nsetboard 7k/8/6K1/8/8/8/8/R7 w - - 99 90\nundo\npost\nsd 3\ngo",
        "1-0",
    );
    assert_eq!(lines[lines.len() - 2..], ["move a1a8", "1-0 {White mates}"]);
    assert!(lines[lines.len() - 3].contains(" 100001 "), "{lines:?}");
}

#[test]
fn the_dummy_move_of_cute_chess_is_forgiven_only_before_setboard() {
    let (mut gui, opening) = (started(), "new\nvariant berolina\nforce\nusermove b2b3");
    let lines =
        gui.ask(&format!("{opening}\nsetboard 4k3/4p3/8/8/8/8/8/4K3 b - - 0 1\nping 1"), "pong");
    assert_eq!(lines, ["pong 1"]);
    assert_eq!(gui.ask(&format!("{opening}\nping 2"), "pong"), ["Illegal move: b2b3", "pong 2"]);
    assert_eq!(gui.ask(opening, "Illegal"), ["Illegal move: b2b3"]);
}

#[test]
fn undo_and_remove_take_back_moves() {
    let lines = started().ask("new\nforce\ne2e4\nundo\ne2e3\ne7e5\nremove\ne2e4\nping 1", "pong");
    assert_eq!(lines, ["pong 1"]);
}

#[test]
fn it_announces_a_repetition_that_an_unusable_en_passant_right_does_not_spoil() {
    let mut gui = started();
    gui.send("new\nvariant berolina\nforce\nsetboard 6bk/4p3/8/3P4/8/8/K7/8 b - - 0 1");
    gui.send(&"e7c5 a2b3 h8h7 b3a2 h7h8 a2b3 h8h7 b3a2 h7h8".replace(' ', "\n"));
    assert_eq!(gui.ask("go", "1/2-1/2"), ["1/2-1/2 {threefold repetition}"]);
}

#[test]
fn move_now_moves_and_force_does_not() {
    let mut gui = started();
    gui.ask("new\npost\nst 1000\ngo", "2 ");
    assert_eq!(count(&gui.ask("force\nping 1", "pong 1"), "move"), 0);
    assert_eq!(count(&gui.ask("go\n?\nping 2", "pong 2"), "move"), 1);
}

#[test]
fn analysis_follows_the_board_and_never_moves() {
    let mut gui = started();
    gui.ask("new\nforce\nanalyze", "2 ");
    gui.ask("setboard 7k/8/5K2/8/8/8/8/R7 w - - 0 1\nusermove f6g6\n.", "4 -100001 ");
    assert_eq!(count(&gui.ask("exit\nping 1", "pong 1"), "move"), 0);
    assert_eq!(gui.hang_up(), [""; 0]);
}

#[test]
fn bad_commands_are_named_and_survived() {
    let mut gui = started();
    assert_eq!(gui.ask("dance", "Error"), ["Error (unknown command): dance"]);
    assert_eq!(gui.ask("new\nvariant shogi", "Error"), ["Error (unknown variant): variant shogi"]);
    assert!(
        gui.word_after("new\nsetboard 8/8/8/8/8/8/8/8 w - - 0 1", "tellusererror").contains("king")
    );
    assert_eq!(gui.ask("e2e4", "Illegal"), ["Illegal move: e2e4"]);
    assert!(is_legal(
        &Variant::chess(),
        &[],
        &gui.word_after("new\nlevel 0 0:30 0.5\ntime 1\ngo", "move ")
    ));
}

#[test]
fn closing_the_input_ends_a_search_or_an_analysis() {
    for (command, moves) in [("st 1000\ngo", 1), ("analyze", 0)] {
        let mut gui = started();
        gui.ask(&format!("new\npost\n{command}"), "2 ");
        assert_eq!(count(&gui.hang_up(), "move"), moves);
    }
}

#[test]
fn a_pondering_engine_answers_ping_and_any_move() {
    let mut gui = started();
    let first = gui.word_after("new\nvariant berolina\nhard\nsd 4\ngo", "move ");
    assert_eq!(gui.ask("ping 1", "pong"), ["pong 1"]);
    let second = gui.word_after("time 1000\notim 1000\nusermove g8h6", "move ");
    assert!(is_legal(&Variant::berolina(), &[&first, "g8h6"], &second));
    // The guess has left no trace on its board.
    assert_eq!(gui.ask("force\nremove\nusermove g8f6\nping 2", "pong"), ["pong 2"]);
    assert_eq!(gui.hang_up(), [""; 0]);
}
