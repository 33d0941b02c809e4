//! PGN in any encoding. An accepted game must survive being written and read.
#![no_main]

use berolina_io::input::Input;
use berolina_records::{GameRecord, ReadOptions, pgn, view};
use berolina_rules::Variant;

fn games(text: &[u8]) -> Vec<GameRecord> {
    let options = ReadOptions::default().with_variant(Some(Variant::berolina()));
    let entries = Input::new(text, "fuzz").into_iter().map(Input::lines).flat_map(pgn::Reader::new);
    entries.filter_map(|entry| entry.ok()?.replay(&options).ok()).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for game in games(data) {
        let mut text = Vec::new();
        pgn::write(&mut text, &game).unwrap();
        let again = games(&text);
        assert_eq!(again.len(), 1);
        assert_eq!((again[0].start(), again[0].plies()), (game.start(), game.plies()));
        assert_eq!((again[0].result(), again[0].ending()), (game.result(), game.ending()));
        assert_eq!(view::page("", &again).matches("</script").count(), 2);
    }
});
