//! The line parsers of both protocols, including those that read other engines.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| berolina_protocol::parse_everything(data));
