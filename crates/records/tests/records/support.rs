use std::fmt::Debug;
use std::path::PathBuf;

use berolina_io::input::Input;
use berolina_records::{Ending, Error, GameRecord, GamesWriter, Header, Ply, ReadOptions, pgn};
use berolina_rules::{Game, GameResult, Score, Variant};
use tempfile::TempDir;

pub(crate) const CUTE_CHESS: &str = include_str!("data/cutechess.pgn");
pub(crate) const XBOARD: &str = include_str!("data/xboard.pgn");

/// Four fields of a FEN.
pub(crate) const F: &str = "4k3/8/8/8/8/8/4P3/4K3 b - -";

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

/// A game of pseudo-random moves and wandering scores, drawn by adjudication if the board has not ended it.
pub(crate) fn random_game(variant: &Variant, seed: u64, index: u64, plies: usize) -> GameRecord {
    let mut random = berolina_io::Random::new(seed, index);
    let mut game = Game::new(variant.start());
    let mut record = GameRecord::new(variant.clone(), variant.start());
    let mut score = 0;
    while game.moves().len() < plies && game.outcome().is_none() {
        let moves = game.position().legal_moves();
        let mut ply = Ply::new(moves[random.below(moves.len())]);
        score = -score + random.below(401) as i32 - 200;
        ply.score = Some(Score::Centipawns(score));
        game.play(ply.mv);
        record.push(ply);
    }
    match game.outcome() {
        Some(outcome) => record.finish(Some(outcome.result()), outcome.into()),
        None => record.finish(Some(GameResult::Draw), Ending::Adjudication),
    }
    record.set_index(index);
    record
}

pub(crate) fn header(seed: u64) -> Header {
    Header::new(Variant::berolina(), seed).with_signature(42).with_setting("nodes", 100)
}

/// The games that `header`'s shard has among the first `count` of its run.
pub(crate) fn run(header: &Header, count: u64) -> Vec<GameRecord> {
    let indices = (0..count).filter(|&index| header.shard().contains(index));
    indices.map(|index| random_game(header.variant(), header.seed(), index, 12)).collect()
}

pub(crate) fn to_binary(header: &Header, games: &[GameRecord]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = GamesWriter::new(&mut bytes, header).unwrap();
    games.iter().for_each(|game| writer.write(game).unwrap());
    bytes
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn to_pgn(games: &[GameRecord]) -> String {
    let mut bytes = Vec::new();
    games.iter().for_each(|game| pgn::write(&mut bytes, game).unwrap());
    String::from_utf8(bytes).unwrap()
}

pub(crate) fn pgn_reader(text: &[u8]) -> pgn::Reader<&[u8]> {
    pgn::Reader::new(Input::new(text, "test.pgn").unwrap().lines())
}

/// Reads games that are Berolina unless they say otherwise.
pub(crate) fn from_pgn(text: impl AsRef<[u8]>) -> Result<Vec<GameRecord>, Error> {
    let options = ReadOptions::default().with_variant(Some(Variant::berolina()));
    pgn_reader(text.as_ref()).map(|entry| entry?.replay(&options)).collect()
}

pub(crate) fn coordinates(game: &GameRecord) -> String {
    game.plies().iter().map(|ply| ply.mv.to_string()).collect::<Vec<_>>().join(" ")
}

/// The same text as editors on other systems save it.
pub(crate) fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    vec![
        ("byte order mark", format!("\u{FEFF}{text}").into()),
        ("CRLF", windows.clone().into()),
        ("lone CR", text.replace('\n', "\r").into()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1", text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
        ("no last newline", text.trim_end_matches('\n').into()),
        ("DOS end of file", format!("{windows}\x1A").into()),
    ]
}

/// [`saved_forms`], and the text with its spacing changed outside quotes.
pub(crate) fn typed_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let respace = |space: &str| {
        let parts = text.split('"').enumerate();
        let parts =
            parts.map(|(index, part)| part.replace(' ', if index % 2 == 0 { space } else { " " }));
        parts.collect::<Vec<_>>().join("\"").into_bytes()
    };
    let mut forms = saved_forms(text);
    forms.extend([
        ("tabs", respace("\t")),
        ("doubled spaces", respace("  ")),
        ("blank lines", format!("\n{}", text.replace('\n', "\n \n")).into()),
        ("indented", text.replace('\n', " \n  ").into()),
    ]);
    forms
}

#[track_caller]
pub(crate) fn assert_says(text: impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in: {text}");
    }
}

#[track_caller]
pub(crate) fn assert_refused(result: Result<impl Debug, Error>, phrases: &[&str]) {
    assert_says(result.unwrap_err(), phrases);
}
