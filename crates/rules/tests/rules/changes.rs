use std::collections::BTreeSet;

use berolina_rules::{Color, Outcome, Pawn, Position, Variant};

use crate::{game, position};

fn variant(name: &str) -> Variant {
    Variant::parse(name, &[]).unwrap()
}

fn moves_from(position: &Position, square: &str) -> String {
    let names = position.legal_moves().iter().map(ToString::to_string).collect::<BTreeSet<_>>();
    names.into_iter().filter(|name| name.starts_with(square)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_name_lists_its_changes_in_one_order() {
    for (given, name) in [
        ("berolina+960+torpedo", "berolina+torpedo+960"),
        ("Berolina vs Chess + Stalemate_Wins", "berolina-vs-chess+stalemate-wins"),
        ("berolinasemitorpedoback", "berolina+semi-torpedo+back"),
        ("Chess960", "chess+960"),
        ("fischerandom", "chess+960"),
    ] {
        assert_eq!(variant(given).to_string(), name);
    }
}

#[test]
fn changes_that_cannot_be_played_are_refused() {
    for (name, cause) in [
        ("chess+torpedo+single-step", "single-step and torpedo contradict"),
        ("chess+torpedo+semi-torpedo", "semi-torpedo and torpedo contradict"),
        ("berolina-plus+sideways", "two meanings"),
        ("chess-vs-berolina-plus+sideways", "two meanings"),
        ("chess+torpedoes", "unknown rule change \"torpedoes\""),
        ("berolina+", "unknown rule change \"\""),
    ] {
        let error = Variant::parse(name, &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{name}: {error}");
    }
}

#[test]
fn a_pawn_file_gives_one_army_a_change() {
    let file = |changes: &str| {
        Pawn::from_toml(&format!(
            "name = 'fast'\nsteps = ['forward']\ncaptures = ['diagonal']\n\
             double_steps = ['forward']\ntakes_en_passant = true\nchanges = [{changes}]"
        ))
    };
    let own = [file("'torpedo'").unwrap()];
    let armies = Variant::parse("fast-vs-chess", &own).unwrap();
    let at = |turn| Position::from_fen(&armies, &format!("7k/8/1p6/8/8/4P3/8/7K {turn} - -"));
    assert_eq!(moves_from(&at("w").unwrap(), "e3"), "e3e4 e3e5");
    assert_eq!(moves_from(&at("b").unwrap(), "b6"), "b6b5");
    assert_eq!(Variant::parse("fast", &own).unwrap().rules(), variant("chess+torpedo").rules());
    assert!(Variant::parse("fast+single-step", &own).is_err());

    let error = file("'960'").unwrap_err().to_string();
    assert!(error.starts_with("line 6: the change 960 applies to both sides"), "{error}");
}

#[test]
fn a_double_step_that_promotes_cannot_be_taken_en_passant() {
    let promoted = game("chess+torpedo", "8/8/4P3/8/8/8/8/K6k w - -", "e6e8q");
    assert_eq!(promoted.position().fen(), "4Q3/8/8/8/8/8/8/K6k b - - 0 1");
    // The Berolina Plus pawn attacks the skipped square along its rank.
    let beside = game("berolina-plus+torpedo", "8/2p5/4P3/8/8/8/8/K6k w - -", "e6c8n");
    assert_eq!(moves_from(beside.position(), "c7"), "c7a5 c7b6 c7d6 c7e5");
    let taken = game("chess+torpedo", "8/3p4/8/4P3/8/8/8/K6k w - -", "e5e7 d7e6");
    assert_eq!(taken.position().fen(), "8/8/4p3/8/8/8/8/K6k w - - 0 2");
}

#[test]
fn only_a_move_that_cannot_be_undone_restarts_the_count() {
    let fen = "7k/1P6/8/8/3p4/4P3/8/K7 w - - 10 30";
    for (name, mv, clock) in [
        ("chess+sideways", "e3f3", 11),
        ("chess+sideways", "e3e4", 0),
        ("chess+back", "e3e4", 11),
        ("chess+back", "e3e2", 11),
        ("chess+back+torpedo", "e3e5", 11),
        ("chess+back", "e3d4", 0),
        ("chess+back", "b7b8n", 0),
    ] {
        assert_eq!(game(name, fen, mv).position().halfmove_clock(), clock, "{name} {mv}");
    }
    let shuffle = "e3f3 d4c4 f3e3 c4d4 e3f3 d4c4 f3e3 c4d4";
    assert_eq!(game("chess+sideways", fen, shuffle).outcome(), Some(Outcome::Repetition));
}

#[test]
fn a_pawn_that_has_gone_back_may_step_twice_again() {
    let back = game("berolina+back", "7k/8/8/8/8/3P4/8/K7 w - -", "d3e2 h8h7");
    assert_eq!(moves_from(back.position(), "e2"), "e2c4 e2d3 e2f3 e2g4");
}

#[test]
fn stalemate_can_win_and_then_a_knight_is_enough() {
    let outcome = |fen| position("chess+stalemate-wins", fen).outcome();
    let win = Outcome::StalemateWin { winner: Color::White };
    assert_eq!(outcome("7k/7P/6K1/8/8/8/8/8 b - - 100 90"), Some(win));
    assert_eq!(outcome("7k/8/8/8/8/8/8/KN6 w - -"), None);
    assert_eq!(outcome("7k/8/8/8/8/8/8/K7 w - -"), Some(Outcome::InsufficientMaterial));
}

#[test]
fn without_castling_no_position_has_the_right() {
    let open = position("berolina+no-castling", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1");
    assert_eq!(open.fen(), "r3k2r/8/8/8/8/8/8/R3K2R w - - 0 1");
    assert!(open.parse_move("O-O").is_err());
}

#[test]
fn the_960_arrays_have_their_usual_numbers() {
    let variant = variant("berolina+960");
    let array = |number| variant.drawn_start(number).fen()[..8].to_owned();
    assert_eq!([0, 518, 959].map(array), ["bbqnnrkr", "rnbqkbnr", "rkrnnqbb"]);
    assert_eq!((0..960).map(array).collect::<BTreeSet<_>>().len(), 960);
    assert_eq!(Variant::berolina().drawn_start(0), Variant::berolina().start());
}

#[test]
fn chess960_castles_onto_the_usual_squares() {
    let after = |fen, mv| game("chess+960", fen, mv).position().fen();
    // The king stays, the two change places, and an inner rook keeps its letter.
    assert_eq!(after("k7/8/8/8/8/8/8/6KR w H -", "g1h1"), "k7/8/8/8/8/8/8/5RK1 b - - 1 1");
    assert_eq!(after("k7/8/8/8/8/8/8/5KR1 w K -", "O-O"), "k7/8/8/8/8/8/8/5RK1 b - - 1 1");
    assert_eq!(after("k7/8/8/8/8/8/8/4KR1R w F -", "h1h2"), "k7/8/8/8/8/8/7R/4KR2 b K - 1 1");
    assert_eq!(after("k7/8/8/8/8/8/P7/4KR1R w F -", "a3"), "k7/8/8/8/8/P7/8/4KR1R b F - 0 1");
    // The rook on b1 screens c1 from the queen only until it castles.
    assert!(position("chess+960", "7k/8/8/8/8/8/8/qRK5 w B -").parse_move("O-O-O").is_err());

    let error = |fen| Position::from_fen(&variant("chess+960"), fen).unwrap_err().to_string();
    assert!(error("k7/8/8/8/8/8/8/RK6 w K -").contains("a rook on that side"));
    assert!(error("k7/8/8/8/8/8/8/4KR1R w FH -").contains("two castling rights on one side"));
}
