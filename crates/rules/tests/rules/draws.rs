use berolina_rules::{Color, Outcome, Position};

use crate::{game, position};

#[test]
fn mate_on_the_hundredth_half_move_is_mate() {
    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 99 90";
    let mate = Outcome::Checkmate { winner: Color::White };
    assert_eq!(game("berolina", fen, "a1a8").outcome(), Some(mate));
    assert_eq!(game("berolina", fen, "a1a7").outcome(), Some(Outcome::FiftyMoves));
    assert_eq!(game("berolina", fen, "").outcome(), None);
}

#[test]
fn stalemate_depends_on_the_pawn() {
    let fen = "7k/7P/6K1/8/8/8/8/8 b - - 0 1";
    assert_eq!(position("chess", fen).outcome(), Some(Outcome::Stalemate));
    // This pawn checks on h8 and leaves g8 free.
    assert_eq!(position("berolina", fen).legal_moves().len(), 1);
}

#[test]
fn an_unusable_en_passant_right_does_not_delay_repetition() {
    let fen = "6bk/4p3/8/3P4/8/8/K7/8 b - - 0 1";
    let mut game = game("berolina", fen, "e7c5 a2b3 h8h7 b3a2 h7h8 a2b3 h8h7 b3a2 h7h8");
    assert_eq!(game.outcome(), Some(Outcome::Repetition));
    game.undo();
    assert_eq!(game.outcome(), None);
}

#[test]
fn a_usable_en_passant_right_makes_a_position_different() {
    let fen = "7k/4p3/8/3P4/8/8/K7/8 b - - 0 1";
    let moves = "e7c5 a2b3 h8h7 b3a2 h7h8 a2b3 h8h7 b3a2 h7h8";
    assert_eq!(game("berolina", fen, moves).outcome(), None);
    let longer = game("berolina", fen, &format!("{moves} a2b3"));
    assert_eq!(longer.outcome(), Some(Outcome::Repetition));
}

#[test]
fn lost_castling_rights_make_a_position_different() {
    let moves = "Nf3 Nf6 Rg1 Ng8 Rh1 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8";
    assert_eq!(game("chess", Position::START_FEN, moves).outcome(), None);
}

#[test]
fn insufficient_material_is_one_minor_or_bishops_of_one_colour() {
    for (first_rank, dead) in [
        ("K7", true),
        ("K1N5", true),
        ("K1b5", true),
        ("K1B1b1B1", true),
        ("K1Bb4", false),
        ("K1NN4", false),
        ("K1N1b3", false),
        ("K1R5", false),
    ] {
        let outcome = position("berolina", &format!("7k/8/8/8/8/8/8/{first_rank} w - -")).outcome();
        assert_eq!(outcome, dead.then_some(Outcome::InsufficientMaterial), "{first_rank}");
    }
}
