//! EPD, labelled positions and books.
#![no_main]

use berolina_fuzz::variant_and_text;
use berolina_io::input::Input;
use berolina_records::{Book, LabelReader, LabelledPosition};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((variant, text)) = variant_and_text(data) else { return };
    for opening in Book::parse(text, "fuzz", &variant).iter().flat_map(Book::iter) {
        assert_eq!(opening.game().outcome(), None);
    }
    let Ok(input) = Input::new(text.as_bytes(), "fuzz") else { return };
    for labelled in LabelReader::new(input.lines(), &variant, false).flatten() {
        assert!((0.0..=1.0).contains(&labelled.result));
        let again = LabelledPosition::parse(&variant, &labelled.to_string()).unwrap();
        assert_eq!((again.position, again.result), (labelled.position, labelled.result));
    }
});
