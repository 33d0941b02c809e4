use berolina_rules::{Color, FenError, Setup, Square, Variant};

use crate::position;

fn square(name: &str) -> Square {
    Square::from_name(name).unwrap()
}

#[test]
fn a_mirrored_setup_keeps_each_armys_men_and_rights() {
    let variant = Variant::parse("berolina-vs-chess", &[]).unwrap();
    let mut setup = Setup::of(&variant.start());
    setup.remove(square("f7"));
    setup.remove(square("h1"));
    assert_eq!(setup.remove(square("e4")), None);
    let fen = "rnbqkbn1/pppppppp/8/8/8/8/PPPPP1PP/RNBQKBNR b KQq - 0 1";
    assert_eq!(
        setup.mirrored().position(&variant.swapped()),
        Ok(position("chess-vs-berolina", fen))
    );
    assert_eq!(setup.mirrored().mirrored(), setup);
}

#[test]
fn a_setup_is_checked_as_a_fen_is() {
    let chess = Variant::chess();
    let mut checked = Setup::of(&position("chess", "4k3/8/8/8/8/8/8/K3R3 b - - 7 40"));
    assert_eq!(checked.position(&chess).unwrap().fen(), "4k3/8/8/8/8/8/8/K3R3 b - - 0 1");
    checked.turn = Color::White;
    assert_eq!(checked.position(&chess), Err(FenError::OpponentInCheck(Color::Black)));

    let mut rookless = Setup::of(&chess.start());
    rookless.board.set(square("a8"), None);
    assert!(matches!(rookless.position(&chess), Err(FenError::CastlingWithoutPiece('q', ..))));
}
