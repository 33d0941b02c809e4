//! The samples in `data` hold `TEXT`, as gzip, zstd, bzip2 and xz themselves packed it.

use std::io::{self, Read};

use berolina_io::input::Input;
use berolina_io::{ContentHash, Error};

const TEXT: &str = "first line\nRéti\n";

const PACKED: [(&str, &[u8]); 4] = [
    ("gzip", include_bytes!("data/text.gz")),
    ("zstd", include_bytes!("data/text.zst")),
    ("bzip2", include_bytes!("data/text.bz2")),
    ("xz", include_bytes!("data/text.xz")),
];

/// A pipe at its slowest.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

pub(crate) fn text(bytes: &[u8]) -> Result<String, Error> {
    Input::new(Trickle(bytes), "a")?.read_text(1000)
}

#[test]
fn joined_streams_are_read_to_their_end() {
    for (format, bytes) in PACKED {
        assert_eq!(text(bytes).unwrap(), TEXT, "{format}");
        assert_eq!(text(&bytes.repeat(3)).unwrap(), TEXT.repeat(3), "{format}");
    }
    // pzstd starts each frame with one that is to be skipped.
    let skippable = [b"\x50\x2A\x4D\x18\x02\0\0\0ab", PACKED[1].1].concat();
    assert_eq!(text(&skippable.repeat(2)).unwrap(), TEXT.repeat(2));
}

#[test]
fn zeros_may_pad_a_stream_but_nothing_else_may_follow_it() {
    for (format, bytes) in PACKED {
        for zeros in [1, 3, 512] {
            let padded = [bytes, &vec![0; zeros]].concat();
            assert_eq!(text(&padded).unwrap(), TEXT, "{format}");
            assert_eq!(text(&padded.repeat(2)).unwrap(), TEXT.repeat(2), "{format}");
            assert!(text(&[&padded, TEXT.as_bytes()].concat()).is_err(), "{format}");
        }
    }
}

#[test]
fn a_stream_cut_or_changed_at_any_byte_never_gives_other_text() {
    for (format, bytes) in PACKED {
        let twice = bytes.repeat(2);
        for cut in (6..twice.len()).filter(|&cut| cut != bytes.len()) {
            let error = text(&twice[..cut]).expect_err(&format!("{format} cut at {cut}"));
            assert!(error.to_string().starts_with(&format!("a: the {format} data")), "{error}");
        }
        for place in 6..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[place] ^= 4;
            assert!(text(&changed).ok().is_none_or(|text| text == TEXT), "{format} at {place}");
        }
    }
}

#[test]
fn an_endless_archive_stops_at_the_limit() {
    struct Endless(&'static [u8], usize);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = (&self.0[self.1 % self.0.len()..]).read(buffer)?;
            self.1 += count;
            Ok(count)
        }
    }
    for (_, bytes) in PACKED {
        let open = || Input::new(Endless(bytes, 0), "a").unwrap();
        for error in [open().read_text(100).unwrap_err(), open().read_bytes(100).unwrap_err()] {
            assert_eq!(error.to_string(), "a: past the limit of 100 bytes in a file");
        }
    }
}

#[test]
fn a_window_of_a_gigabyte_is_refused() {
    for bytes in [&include_bytes!("data/wide.zst")[..], include_bytes!("data/wide.xz")] {
        let error = text(bytes).unwrap_err().to_string();
        assert!(error.contains("limit of 128 MiB"), "{error}");
    }
}

#[test]
fn what_is_looked_at_is_still_read_and_hashed() {
    for bytes in PACKED.map(|(_, bytes)| bytes).into_iter().chain([TEXT.as_bytes()]) {
        let mut input = Input::new(Trickle(bytes), "a").unwrap();
        assert_eq!(input.peek(5).unwrap(), b"first");
        let digest = input.digest();
        let mut lines = input.lines();
        assert_eq!(lines.look_ahead(|line| line.find('é')).unwrap(), Some(1));
        assert_eq!(lines.look_ahead(|line| line.find('?')).unwrap(), None);
        assert_eq!(lines.next_line().unwrap(), Some("first line"));
        assert_eq!(lines.next_line().unwrap(), Some("Réti"));
        assert_eq!((lines.number(), lines.next_line().unwrap()), (2, None));
        assert_eq!(digest.so_far(), ContentHash::of(TEXT));
    }
}
