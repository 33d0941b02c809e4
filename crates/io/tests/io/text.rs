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
fn a_western_line_may_be_valid_utf8_by_chance() {
    for clean in ["„Der Vorteil ist\ngroß“\n", "bien joué\u{A0}»\ndéjà perdu\n"] {
        assert_eq!(text(&WINDOWS_1252.encode(clean).0).unwrap(), clean);
    }
    assert_refused(&["Réti\n".as_bytes(), b"R\xE9ti\n"].concat(), "line 2: the text changes");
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

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect()
}

#[test]
fn files_of_two_encodings_cannot_be_joined() {
    let game = "[White \"Réti\"]\n[Black \"Euwe\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 1-0\n";
    let forms = [game.into(), utf16(game, u16::to_le_bytes), utf16(game, u16::to_be_bytes)];
    for first in &forms {
        for second in &forms {
            let joined = [&first[..], second].concat();
            match first == second {
                true => assert_eq!(text(&joined).unwrap(), game.repeat(2)),
                false => assert_refused(&joined, "line 5: the text changes its encoding"),
            }
        }
    }
    let long = [&forms[1][..], game.repeat(20_000).as_bytes()].concat();
    let error = Input::new(&long[..], "a").unwrap().read_text(1 << 22).unwrap_err();
    assert!(error.to_string().contains("changes its encoding"), "{error}");
}

#[test]
fn every_script_reads_in_utf16() {
    let clean = "白方不得不放弃中心，黑方马上获得优势并且在不久之后赢得了这盘棋\n\
                 ここでしろはまちがえてしまったのでくろがかちになりました…上手\n\
                 ††††††††††††††††††††\n════════════════════\n";
    assert_eq!(text(&utf16(clean, u16::to_le_bytes)).unwrap(), clean);
}

#[test]
fn a_known_format_is_named() {
    // The start position's key and 1. e4, from Polyglot's specification.
    let polyglot = b"\x46\x3B\x96\x18\x16\x91\xFC\x9C\x03\x1C\0\x01\0\0\0\0";
    // Kings on e1 and e8, a score of 0 and a draw.
    let bullet = [&b"\x10\0\0\0\0\0\0\x10\xD5"[..], &[0; 17], b"\x01\x04\x04\0\0\0"].concat();
    let tar = [&b"games.pgn"[..], &[0; 248], b"ustar\0"].concat();
    for (bytes, name) in [
        (&polyglot[..], "Polyglot"),
        (&bullet.repeat(20), "bullet"),
        (&tar, "tar archive"),
        (b"fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1\nmove e1e2\nscore 0\nply 1\nresult 0\ne\n", ".plain"),
        (b"BINP\x22\0\0\0", ".binpack"),
        (b"7z\xBC\xAF\x27\x1C\0\x04", "7-Zip"),
        (b"Scid.si\0\x01\x90", "Scid"),
        (b"\x20\x2F\xF3\x7A\x01\0", "NNUE"),
        (b"{\\rtf1\\ansi 1. e4}", "RTF"),
    ] {
        assert_refused(bytes, name);
    }
    let error = Input::new(&b"\0\0\x2C"[..], "Mega.CBH").unwrap().read_text(9).unwrap_err();
    assert!(error.to_string().starts_with("Mega.CBH: this is a ChessBase"), "{error}");
    assert_eq!(text(b"MZ Open\nBINP\n").unwrap(), "MZ Open\nBINP\n");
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
