use berolina_rules::{Position, Variant};

use crate::{game, position};

fn fen_error(variant: &str, fen: &str) -> String {
    Position::from_fen(&Variant::parse(variant, &[]).unwrap(), fen).unwrap_err().to_string()
}

fn en_passant_field(position: &Position) -> String {
    position.fen().split(' ').nth(3).unwrap().to_owned()
}

#[test]
fn en_passant_fields_are_read_in_every_form() {
    for (variant, board, given, written) in [
        ("berolina", "4k3/8/8/2pPp3/8/8/8/4K3", "d6c5", "d6c5"),
        ("berolina", "4k3/8/8/2pPp3/8/8/8/4K3", "e5d6", "d6e5"),
        ("berolina", "4k3/8/8/2pP4/8/8/8/4K3", "d6", "d6c5"),
        ("berolina", "4k3/2p5/8/2pPp3/8/8/8/4K3", "d6", "d6c5"),
        ("berolina", "4k3/8/8/2p1p3/8/8/8/4K3", "d6", "-"),
        ("berolina", "6bk/8/8/2pP4/8/8/K7/8", "d6c5", "-"),
        ("chess", "4k3/8/8/3pP3/8/8/8/4K3", "d6", "d6"),
        ("sergeant", "4k3/8/8/3pP3/8/8/8/4K3", "d6", "-"),
    ] {
        let position = position(variant, &format!("{board} w - {given} 0 2"));
        assert_eq!(en_passant_field(&position), written, "{board} {given}");
    }
}

#[test]
fn bad_fens_say_what_is_wrong() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("4k3/8/8/8/8/8/8/3KK3 w - -", "more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a8, on the first or last rank"),
        ("4k3/4P3/8/8/8/8/8/4K3 w - -", "Black is in check"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "needs a rook on h1"),
        ("4k3/8/8/8/8/8/8/3K3R w K -", "needs a king on e1"),
        ("4k3/8/8/2pPp3/8/8/8/4K3 w - d6", "ambiguous: write d6c5 or d6e5"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "no double step explains"),
        ("4k3/4p3/8/2pP4/8/8/8/4K3 w - d6c5", "no double step explains"),
        ("4k3/8/8/8/8/8/8/4K3 w - é6", "en passant field"),
        ("4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 does not have 8 squares"),
        ("4k3/8/8/8/8/7x/8/4K3 w - -", "rank 3 has 'x'"),
        ("4k3/8/8/8/8/8/4K3 w - -", "7 ranks"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "half-move clock"),
        ("4k3/8/8/8/8/8/8/4K3 w", "4 to 6 fields"),
        ("4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 w - -", "limit of 16 pieces"),
    ] {
        let error = fen_error("berolina", fen);
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

#[test]
fn a_step_onto_the_skipped_square_removes_nothing() {
    let fen = "4k3/4p3/8/3PP3/8/8/8/4K3 b - - 0 1";
    let after = |moves| game("berolina", fen, moves).position().fen();
    assert_eq!(after("e7c5 e5d6"), "4k3/8/3P4/2pP4/8/8/8/4K3 b - - 0 2");
    assert_eq!(after("e7c5 d6"), after("e7c5 e5d6"));
    assert_eq!(after("e7c5 d5d6"), "4k3/8/3P4/4P3/8/8/8/4K3 b - - 0 2");
    assert_eq!(after("e7c5 dxd6"), after("e7c5 d5d6"));
}

#[test]
fn every_dialect_is_read_and_one_is_written() {
    let start = Position::START_FEN;
    let promotion = "1r4k1/1P6/8/8/8/8/8/R3K2R w KQ - 0 1";
    let queens = "6k1/8/8/8/Q2Q4/8/8/Q3K3 w - - 0 1";
    for (variant, fen, texts, san) in [
        ("berolina", start, "e2c4 ec4 Pec4 e2-c4 Pe2c4 e2c4# e2c4!?", "e2c4"),
        ("berolina", start, "h3 Ph3 g2h3", "g2h3"),
        ("berolina", start, "Nf3 g1f3 Ng1-f3 nf3 ♘f3 Ng1–f3", "Nf3"),
        ("berolina", promotion, "Pxb8=Q+ b7b8q bxb8Q b8=Q b7xb8(Q)", "b7xb8=Q+"),
        ("berolina", promotion, "b7c8b c8=B", "b7c8=B"),
        ("berolina", "1r4k1/8/8/8/8/8/8/R3K2R w KQ -", "0-0 O-O e1g1", "O-O"),
        ("chess", start, "e4 e2e4", "e4"),
        ("chess", "4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6 ed6 exd6e.p. exd6ep exd6ep+ e×d6", "exd6"),
        ("berolina", "4k3/8/8/8/8/1P6/8/4KB2 w - -", "bc4", "b3c4"),
        ("berolina", "4k3/8/8/8/8/8/8/4KB2 w - -", "bc4 Bc4", "Bc4"),
        ("chess+torpedo", "4k3/8/8/8/8/4P3/8/4K3 w - -", "e5 e3e5", "e5"),
        ("chess+sideways", "4k3/8/8/8/8/4P3/8/4K3 w - -", "d3 e3d3", "e3d3"),
        ("chess", queens, "a4d1", "Qa4d1"),
        ("chess", queens, "d4d1", "Qdd1"),
        ("chess", queens, "a1d1", "Q1d1"),
    ] {
        let position = position(variant, fen);
        for text in texts.split(' ') {
            assert_eq!(position.san(position.parse_move(text).unwrap()), san, "{text}");
        }
    }
}

#[test]
fn bad_moves_say_what_is_wrong() {
    let error =
        |variant, fen, text| position(variant, fen).parse_move(text).unwrap_err().to_string();
    let start = Position::START_FEN;
    assert_eq!(error("berolina", start, "c4"), "c4 is ambiguous: it could be a2c4 or e2c4");
    assert_eq!(error("berolina", start, "e2e4"), "e2e4 is illegal in this position");
    assert!(error("berolina", start, "Nxf3").contains("illegal"));
    assert!(error("berolina", start, "O-O").contains("illegal"));
    // Coordinates never become the move of a bishop from the first rank.
    assert!(error("chess", "4k3/8/8/8/8/8/8/B3K3 w - -", "b1c3").contains("illegal"));
    assert!(error("berolina", start, "é4").contains("not a move"));
    assert!(error("berolina", "7k/1P6/8/8/8/8/8/K7 w - -", "b7a8").contains("promote"));
    assert!(error("chess", "4k3/8/8/3p4/4P3/8/8/4K3 w - -", "d5").contains("illegal"));
}
