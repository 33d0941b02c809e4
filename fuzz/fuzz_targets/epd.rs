//! EPD, labelled positions and books.
#![no_main]

use berolina_fuzz::variant_and_text;
use berolina_records::text::Lines;
use berolina_records::{Book, LabelReader, LabelledPosition};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((variant, text)) = variant_and_text(data) else { return };
    for opening in Book::parse(text, "fuzz", &variant).iter().flat_map(Book::openings) {
        assert_eq!(opening.game().outcome(), None);
    }
    let Ok(lines) = Lines::new(text.as_bytes(), "fuzz") else { return };
    for labelled in LabelReader::new(lines, &variant).flatten() {
        assert!((0.0..=1.0).contains(&labelled.result));
        let again = LabelledPosition::parse(&variant, &labelled.to_string()).unwrap();
        assert_eq!((again.position, again.result), (labelled.position, labelled.result));
    }
});
