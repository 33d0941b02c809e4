use std::io::{self, Read};

use berolina_records::text::{self, Lines, MAX_LINE_BYTES};

use crate::support::{Folder, assert_refused, saved_forms};

#[test]
fn every_way_of_saving_gives_the_same_text() {
    let clean = "name = \"Réti\"\n\n  x\t= 1\n";
    for (form, bytes) in saved_forms(clean) {
        assert_eq!(text::read(Folder::new().file("a", bytes), 1000).unwrap(), clean, "{form}");
    }
}

#[test]
fn line_endings_and_characters_may_be_split_across_reads() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(buffer)
        }
    }
    let clean = "the first line\n\nRéti\n";
    for (form, bytes) in saved_forms(clean) {
        let mut lines = Lines::new(Trickle(&bytes), "a").unwrap();
        for expected in clean.lines() {
            assert_eq!(lines.next_line().unwrap(), Some(expected), "{form}");
        }
        assert_eq!(lines.next_line().unwrap(), None, "{form}");
    }
}

#[test]
fn joined_files_may_mix_encodings_and_marks() {
    let joined = [&b"R\xE9ti\r\n"[..], "\u{FEFF}Łódź\n".as_bytes()].concat();
    assert_eq!(text::read(Folder::new().file("a", joined), 100).unwrap(), "Réti\nŁódź\n");
}

#[test]
fn what_is_not_text_is_named() {
    let folder = Folder::new();
    let read = |bytes: &[u8]| text::read(folder.file("a.epd", bytes), 1000);
    assert_refused(read(b"\x1F\x8B\x08\0\0\0"), &["a.epd", "gzip"]);
    assert_refused(read(b"PK\x03\x04\x14\0"), &["zip"]);
    assert_refused(read(b"\xFF\xFE\0\0a\0\0\0"), &["UTF-32"]);
    assert_refused(read(include_bytes!("data/version-1.games")), &["record file"]);
    assert_refused(read(b"text\nmore\0\0"), &["line 2", "not text"]);
    assert_refused(text::read(folder.path("missing"), 1000), &["missing"]);
}

#[test]
fn limits_are_named() {
    let folder = Folder::new();
    assert_eq!(text::read(folder.file("a", "123456789\n"), 10).unwrap().len(), 10);
    assert_refused(text::read(folder.file("a", "1234567890\n"), 10), &["limit of 10 bytes"]);

    let longest = vec![b'x'; MAX_LINE_BYTES];
    assert!(Lines::new(&longest[..], "a").unwrap().next_line().is_ok());
    let mut endless = Lines::new(io::repeat(b'x'), "a").unwrap();
    assert_refused(endless.next_line(), &["line 1", "limit of 1048576 bytes in a line"]);
}
