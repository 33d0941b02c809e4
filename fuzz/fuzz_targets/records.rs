//! Record files as they are, and with their checksums mended so that the decoder is reached.
#![no_main]

use berolina_records::{GamesReader, GamesWriter, pgn};

const PREAMBLE: usize = 10;

fn with_sound_frames(data: &[u8]) -> Option<Vec<u8>> {
    let (preamble, mut rest) = data.split_at_checked(PREAMBLE)?;
    let mut mended = preamble.to_vec();
    while let Some((prefix, after)) = rest.split_first_chunk::<8>() {
        let content = &after[..after.len().min(u16::from_le_bytes([prefix[0], prefix[1]]).into())];
        for part in [&(content.len() as u32).to_le_bytes(), content] {
            mended.extend(part);
            mended.extend(crc32fast::hash(part).to_le_bytes());
        }
        rest = after.get(content.len() + 4..).unwrap_or_default();
    }
    Some(mended)
}

fn check(file: &[u8]) {
    let Ok(reader) = GamesReader::new(file, "fuzz") else { return };
    let header = reader.header().clone();
    for game in reader.flatten() {
        let mut bytes = Vec::new();
        GamesWriter::new(&mut bytes, &header).unwrap().write(&game).unwrap();
        let again = GamesReader::new(&bytes[..], "again").unwrap().next().unwrap().unwrap();
        assert_eq!((again.start(), again.plies()), (game.start(), game.plies()));
        pgn::write(&mut bytes, &game).unwrap();
        game.quiet_positions().for_each(drop);
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    check(data);
    check(&with_sound_frames(data).unwrap_or_default());
});
