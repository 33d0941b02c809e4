//! Names the well-known formats that are mistaken for ones that can be read.

use std::path::Path;

use super::compression::Format;

/// How many bytes [`describe`] wants to see.
pub(super) const SAMPLE_BYTES: usize = 512;

const POLYGLOT: &str = "a Polyglot book; use the PGN or EPD that it was made from";
const BULLET: &str = "training data in bullet's binary form; use its text, `FEN | score | result`";
const STOCKFISH: &str = "training data in Stockfish's binary form, .bin or .binpack; \
                         use PGN, or lines of `FEN | score | result`";
const PLAIN: &str = "training data in Stockfish's .plain form; \
                     use PGN, or lines of `FEN | score | result`";
const NNUE: &str = "an NNUE network of Stockfish or Fairy-Stockfish, which only they can play";
const SCID: &str = "part of a Scid database; export its games as PGN";
const CHESSBASE: &str = "a ChessBase file; export its games as PGN";
const SYZYGY: &str = "a Syzygy tablebase; `berolina endgame` makes this program's own tables";
const PROGRAM: &str = "a program; as a player it is uci:PATH or xboard:PATH";

/// Binary files, by their first bytes.
const SIGNATURES: [(&[u8], &str); 20] = [
    (b"BRLG", "a record file, which `berolina records convert` can turn into PGN or EPD"),
    (b"BRLT", "an endgame table, whose folder `--tables` takes"),
    (b"BEROLNET", "a network, which `--weights` takes"),
    (b"PK\x03\x04", "a zip archive, or an Office document; unpack it, or save it as text"),
    (b"7z\xBC\xAF\x27\x1C", "a 7-Zip archive; unpack it first, or pipe `7z x -so` into `-`"),
    (b"Rar!", "a RAR archive; unpack it first"),
    (b"\x04\x22\x4D\x18", "LZ4 data; unpack it first"),
    (b"LZIP", "lzip data; unpack it first"),
    (b"\x5D\0\0", "LZMA data; unpack it first"),
    (b"\x1F\x9D", "the .Z data of `compress`; unpack it first"),
    (b"BINP", STOCKFISH),
    (b"Scid.s", SCID),
    (b"\x71\xE8\x23\x5D", SYZYGY),
    (b"\xD7\x66\x0C\xA5", SYZYGY),
    (b"SQLite format 3", "an SQLite database; export its games as PGN"),
    (b"PAR1", "a Parquet table; save it as text"),
    (b"\xD0\xCF\x11\xE0", "an Office document; save it as text"),
    (b"\x89PNG", "a PNG picture"),
    (b"\x7FELF", PROGRAM),
    (b"MZ", PROGRAM),
];

/// Files that start as text.
const TEXT_SIGNATURES: [(&[u8], &str); 3] = [
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "rich text (RTF); save it as plain text"),
    (b"version https://git-lfs", "a Git LFS pointer; `git lfs pull` fetches the file itself"),
];

/// What a file is and what to do about it, if its first unpacked bytes or its name tell.
pub(super) fn describe(start: &[u8], name: &Path) -> Option<&'static str> {
    let signed = |table: &[(&[u8], &'static str)]| {
        table.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, what)| what)
    };
    let holds = |text: &[u8]| memchr::memmem::find(start, text).is_some();
    if start.starts_with(b"fen ") && holds(b"\nmove ") && holds(b"\nscore ") {
        return Some(PLAIN);
    }
    signed(&TEXT_SIGNATURES).or_else(|| {
        let is_control = |&byte: &u8| byte < b'\t';
        if !start.iter().any(is_control) || encoding_rs::Encoding::for_bom(start).is_some() {
            return None;
        }
        by_tar_header(start)
            .or_else(|| signed(&SIGNATURES))
            .or_else(|| by_layout(start))
            .or_else(|| by_extension(name))
    })
}

/// An archive starts with the name of a file, which may look like anything.
fn by_tar_header(start: &[u8]) -> Option<&'static str> {
    let what = "a tar archive; unpack it first, or pipe `tar -xOf` into `-`";
    start.get(257..)?.starts_with(b"ustar").then_some(what)
}

fn by_layout(start: &[u8]) -> Option<&'static str> {
    if Format::of(start).is_some() {
        Some("compressed twice; unpack it once first")
    } else if matches!(start, [_, 0x2F, 0xF3, 0x7A, ..]) {
        Some(NNUE)
    } else if all_records(start, is_polyglot_entry)
        && start.as_chunks::<16>().0.is_sorted_by_key(|entry| &entry[..8])
    {
        Some(POLYGLOT)
    } else if all_records(start, is_bullet_position) {
        Some(BULLET)
    } else {
        all_records(start, is_stockfish_position).then_some(STOCKFISH)
    }
}

fn all_records<const BYTES: usize>(start: &[u8], fits: fn(&[u8; BYTES]) -> bool) -> bool {
    let (records, rest) = start.as_chunks();
    let is_whole = rest.is_empty() || start.len() == SAMPLE_BYTES;
    is_whole && !records.is_empty() && records.iter().all(fits)
}

/// A key of eight bytes, then a move of 15 bits whose squares differ, all big-endian.
fn is_polyglot_entry(entry: &[u8; 16]) -> bool {
    let mv = u16::from_be_bytes([entry[8], entry[9]]);
    mv >> 15 == 0 && mv & 63 != mv >> 6 & 63
}

/// The occupied squares come first; at the end are the result and the mover's king's square.
fn is_bullet_position(record: &[u8; 32]) -> bool {
    let (result, king) = (record[26], usize::from(record[27]));
    let men: u32 = record[..8].iter().map(|rank| rank.count_ones()).sum();
    (2..=32).contains(&men) && result <= 2 && king < 64 && record[king / 8] >> (king % 8) & 1 == 1
}

/// A packed position of 32 bytes, a score, a move, the ply, a result from -1 to 1, and padding.
fn is_stockfish_position(record: &[u8; 40]) -> bool {
    record[34..36] != [0, 0] && record[37] < 8 && matches!(record[38..], [0 | 1 | 255, 0 | 255])
}

fn by_extension(name: &Path) -> Option<&'static str> {
    let name = name.file_name()?.to_string_lossy().to_lowercase();
    name.split('.').skip(1).find_map(|extension| match extension {
        "cbh" | "cbg" | "cbv" | "cbz" | "cbf" | "cbone" | "2cbh" | "2cbg" => Some(CHESSBASE),
        "ctg" | "ctb" | "cto" => Some("a ChessBase book; use the PGN that it was made from"),
        "abk" => Some("an Arena book; use the PGN that it was made from"),
        "si4" | "sg4" | "sn4" | "si5" | "sg5" | "sn5" => Some(SCID),
        "nnue" => Some(NNUE),
        "bin" => Some("binary data, such as a Polyglot book or packed positions; use PGN or EPD"),
        _ => None,
    })
}
