//! What the fuzz targets share.

use berolina_protocol::Server;
use berolina_rules::{Pawn, PawnKind, Position, Variant};

/// Lets the first byte choose the pawns, and returns them with the rest as text.
pub fn variant_and_text(data: &[u8]) -> Option<(Variant, &str)> {
    let (&choice, text) = data.split_first()?;
    let builtin = Pawn::builtin();
    let pawn = |number: u8| builtin[usize::from(number % 4)].clone();
    let variant = match PawnKind::all().nth(usize::from(choice.wrapping_sub(128))) {
        Some(kind) => Variant::symmetric(Pawn::new("own", kind).unwrap()),
        None => Variant::new(pawn(choice), pawn(choice / 4)),
    };
    Some((variant, str::from_utf8(text).ok()?))
}

/// An accepted position must survive being written and read, and so must each of its moves.
pub fn check_position(variant: &Variant, position: &Position) {
    assert_eq!(Position::from_fen(variant, &position.fen()).as_ref(), Ok(position));
    for &mv in &position.legal_moves() {
        assert_eq!(position.parse_move(&position.san(mv)), Ok(mv));
        assert_eq!(position.parse_move(&mv.to_string()), Ok(mv));
        position.play(mv).outcome();
    }
}

/// Gives the engine `commands` after `greeting`, except those that name a file, size a resource or
/// run on after the input ends.
pub fn converse(greeting: &str, commands: &[u8]) {
    let text = String::from_utf8_lossy(commands).to_lowercase();
    let letters: String = text.chars().filter(|c| c.is_alphabetic()).collect();
    let left_out = ["file", "path", "hash", "memory", "threads", "cores", "bench", "perft"];
    if left_out.iter().any(|word| letters.contains(word)) {
        return;
    }
    let mut server = Server::new();
    server.set_option("Hash", "1").unwrap();
    let input = [greeting.as_bytes(), commands].concat();
    server.run(&input[..], std::io::sink()).unwrap();
}
