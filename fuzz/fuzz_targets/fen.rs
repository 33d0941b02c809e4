//! FEN, for any pawn.
#![no_main]

use berolina_fuzz::{check_position, variant_and_text};
use berolina_rules::Position;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((variant, text)) = variant_and_text(data) else { return };
    if let Ok(position) = Position::from_fen(&variant, text) {
        check_position(&variant, &position);
    }
});
