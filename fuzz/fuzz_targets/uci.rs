//! The engine, given UCI commands.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| berolina_fuzz::converse("uci\n", data));
