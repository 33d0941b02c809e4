//! Weights files and pawn files. Accepted weights must survive being written and read.
#![no_main]

use berolina_engine::Weights;
use berolina_rules::Pawn;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Pawn::from_toml(text);
    if let Ok(weights) = Weights::from_toml(text) {
        weights.evaluate(&weights.variant().start());
        let written = weights.to_toml();
        assert_eq!(Weights::from_toml(&written).unwrap().to_toml(), written);
    }
});
