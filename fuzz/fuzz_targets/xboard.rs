//! The engine, given XBoard commands.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| berolina_fuzz::converse("xboard\n", data));
