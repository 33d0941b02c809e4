//! Moves in SAN and coordinates, from the start or from a FEN on the first line.
#![no_main]

use berolina_fuzz::{check_position, variant_and_text};
use berolina_rules::Position;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((variant, text)) = variant_and_text(data) else { return };
    let fen = text.lines().next().unwrap_or_default();
    let mut position = Position::from_fen(&variant, fen).unwrap_or_else(|_| variant.start());
    for word in text.split([' ', '\n']) {
        if let Ok(mv) = position.parse_move(word) {
            assert!(position.legal_moves().contains(&mv));
            position = position.play(mv);
        }
    }
    check_position(&variant, &position);
});
