//! Each format's tests read it as saved in every encoding. These are the hard cases.

use std::io;

use berolina_io::input::Input;
use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

use crate::input::text;

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = text(bytes).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn line_endings_and_characters_may_be_split_across_reads() {
    let marked = "\u{FEFF}first\r\n\rRéti\r\n\u{FEFF}Łódź";
    for bytes in
        [marked.into(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()]
    {
        assert_eq!(text(&bytes).unwrap(), "first\n\nRéti\nŁódź\n");
    }
}

#[test]
fn one_western_name_is_enough_wherever_it_stands() {
    let names = "Réti,Møller,Muñoz,Šolak,Hübner,Þórhallsson,Åström,João,Çelik,Süß,Niccolò,Žarko,\
                 Lefèvre,Cœur,Bjørn Ærø,Jääskeläinen,É,½-½,“Max”,1–0,a\u{A0}b,±,1…,5 €,1º";
    let games = "1. e4 e5 *\n".repeat(7000);
    for name in names.split(',') {
        let clean = format!("{games}[White \"{name}\"]\n");
        let saved = WINDOWS_1252.encode(&clean).0;
        let read = Input::new(&saved[..], "a").unwrap().read_text(1 << 20).unwrap();
        assert_eq!(read[games.len()..], clean[games.len()..]);
    }
}

#[test]
fn another_code_page_is_told_by_its_words() {
    let clean = "[Event \"Чемпионат мира\"]\n[White \"Карпов, Анатолий\"]\n";
    assert_eq!(text(&WINDOWS_1251.encode(clean).0).unwrap(), clean);
}

#[test]
fn what_is_not_text_in_one_encoding_is_named() {
    assert_refused(
        &[&b"R\xE9ti\r\n"[..], "Łódź\n".as_bytes()].concat(),
        "line 2: the text changes",
    );
    assert_refused(b"PK\x03\x04\x14\0", "zip");
    assert_refused(b"\xFF\xFE\0\0a\0\0\0", "UTF-32");
    assert_refused(b"a\0b\0", "UTF-16 without");
    assert_refused(b"text\nmore\0\0", "line 2: this is not text");
}

#[test]
fn limits_are_named() {
    assert_eq!(text(&[b'x'; 999]).unwrap().len(), 1000);
    assert_refused(&[b'x'; 1000], "limit of 1000 bytes");
    let longest = vec![b'x'; 1 << 20];
    assert!(Input::new(&longest[..], "a").unwrap().lines().next_line().is_ok());
    let error = Input::new(io::repeat(b'x'), "a").unwrap().lines().next_line().unwrap_err();
    assert_eq!(error.to_string(), "a: line 1: past the limit of 1048576 bytes in a line");
}
