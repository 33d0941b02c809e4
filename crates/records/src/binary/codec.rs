//! The bytes inside each frame, as `docs/formats.md` lays them out. Only this module knows bincode.
//!
//! The stored structs hold plain numbers and text, so that no change to another type alters the format.

use std::time::Duration;

use berolina_rules::{Changes, Color, GameResult, Position, Score, Variant};
use bincode::config::Config;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::frame::MAX_CONTENT_BYTES;
use super::{Header, Shard};
use crate::error::{Error, Result};
use crate::{Ending, GameRecord, Ply, pawn_text};

const RESULTS: [Option<GameResult>; 4] =
    [None, Some(GameResult::WhiteWins), Some(GameResult::Draw), Some(GameResult::BlackWins)];

/// A mate in n moves is stored as this plus n, and being mated as the negative.
const MATE: i64 = Score::MAX as i64 + 1;

#[derive(Serialize, Deserialize)]
struct StoredHeader {
    pawns: [String; 2],
    seed: u64,
    signature: u64,
    shard_index: u32,
    shard_count: u32,
    settings: Vec<(String, String)>,
}

/// Scores, depths and times are columns: empty if no move has one, and else 0 for a move without.
#[derive(Serialize, Deserialize)]
struct StoredGame {
    index: u64,
    result: u8,
    ending: u8,
    nodes: u64,
    /// Empty for the usual start.
    fen: String,
    opening_plies: u32,
    moves: Vec<[u8; 2]>,
    scores: Vec<u32>,
    depths: Vec<u32>,
    milliseconds: Vec<u32>,
    extras: Option<Extras>,
}

/// What self-play games lack.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Extras {
    /// Only if they are not the header's.
    pawns: Option<[String; 2]>,
    players: [String; 2],
    detail: String,
    tags: Vec<(String, String)>,
}

pub(super) fn encode_header(header: &Header) -> Result<Vec<u8>> {
    encode(&StoredHeader {
        pawns: encode_variant(header.variant()),
        seed: header.seed(),
        signature: header.signature(),
        shard_index: header.shard().index(),
        shard_count: header.shard().count(),
        settings: owned(header.settings()),
    })
}

pub(super) fn decode_header(bytes: &[u8]) -> Result<Header> {
    let stored: StoredHeader = decode(bytes)?;
    let header = Header::new(decode_variant(&stored.pawns)?, stored.seed)
        .with_signature(stored.signature)
        .with_shard(Shard::new(stored.shard_index, stored.shard_count)?);
    Ok(stored
        .settings
        .into_iter()
        .fold(header, |header, (name, value)| header.with_setting(name, value)))
}

pub(super) fn encode_game(game: &GameRecord, file_variant: &Variant) -> Result<Vec<u8>> {
    GameRecord::check_size(game.plies().len(), game.tags().count())?;
    let (ending, detail) = encode_ending(game.ending(), game.detail());
    let extras = Extras {
        pawns: (game.variant() != file_variant).then(|| encode_variant(game.variant())),
        players: Color::ALL.map(|color| game.player(color).to_owned()),
        detail,
        tags: owned(game.tags()),
    };
    let mut scores = ScoreChain::default();
    let milliseconds = |time: Duration| time.as_millis().try_into().unwrap_or(u32::MAX);
    encode(&StoredGame {
        index: game.index(),
        result: code_of(&RESULTS, game.result()),
        ending: code_of(&Ending::ALL, ending),
        nodes: game.nodes(),
        fen: game.unusual_start().unwrap_or_default(),
        opening_plies: game.opening_plies() as u32,
        moves: game.plies().iter().map(|ply| ply.mv.to_bits().to_le_bytes()).collect(),
        scores: column(game, |ply| ply.score.map(|score| scores.encode(score))),
        depths: column(game, |ply| ply.depth.map(u32::from)),
        milliseconds: column(game, |ply| ply.time.map(milliseconds)),
        extras: (extras != Extras::default()).then_some(extras),
    })
}

pub(super) fn decode_game(bytes: &[u8], file_variant: &Variant) -> Result<GameRecord> {
    let mut stored: StoredGame = decode(bytes)?;
    let extras = stored.extras.take().unwrap_or_default();
    GameRecord::check_size(stored.moves.len(), extras.tags.len())?;
    let variant = extras.pawns.as_ref().map_or_else(|| Ok(file_variant.clone()), decode_variant)?;
    let fen = if stored.fen.is_empty() { Position::START_FEN } else { &stored.fen };
    let start = Position::from_fen(&variant, fen).map_err(Error::invalid)?;

    let mut game = GameRecord::new(variant, start);
    decode_plies(&stored, &mut game)?;
    let codes =
        RESULTS.get(usize::from(stored.result)).zip(Ending::ALL.get(usize::from(stored.ending)));
    let (&result, &ending) =
        codes.ok_or_else(|| Error::invalid("its result or ending is unknown"))?;
    let (ending, detail) = decode_ending(ending, &extras.detail);
    game.finish(result, ending);
    game.set_index(stored.index);
    game.set_nodes(stored.nodes);
    game.set_opening_plies(stored.opening_plies as usize);
    game.set_detail(detail);
    Color::ALL
        .into_iter()
        .zip(extras.players)
        .for_each(|(color, name)| game.set_player(color, name));
    extras.tags.into_iter().for_each(|(name, value)| game.set_tag(name, value));
    Ok(game)
}

/// A tablebase ending is stored as an adjudication that gives this reason in its detail. So it needs
/// no new version of the format, and older programs read it as what it is.
fn encode_ending(ending: Ending, detail: &str) -> (Ending, String) {
    match (ending, detail) {
        (Ending::Tablebase, "") => (Ending::Adjudication, ending.to_string()),
        (Ending::Tablebase, _) => (Ending::Adjudication, format!("{ending}: {detail}")),
        _ => (ending, detail.to_owned()),
    }
}

fn decode_ending(ending: Ending, detail: &str) -> (Ending, &str) {
    let (reason, rest) = detail.split_once(": ").unwrap_or((detail, ""));
    match ending {
        Ending::Adjudication if reason == Ending::Tablebase.name() => (Ending::Tablebase, rest),
        _ => (ending, detail),
    }
}

fn decode_plies(stored: &StoredGame, game: &mut GameRecord) -> Result<()> {
    let columns = [&stored.scores, &stored.depths, &stored.milliseconds];
    if columns.iter().any(|column| !column.is_empty() && column.len() != stored.moves.len()) {
        return Err(Error::invalid("its scores, depths or times do not match its moves"));
    }
    let mut position = *game.start();
    let mut scores = ScoreChain::default();
    for (number, &bits) in stored.moves.iter().enumerate() {
        let mv = position.move_from_bits(u16::from_le_bytes(bits));
        let mv = mv.ok_or_else(|| Error::invalid(format_args!("ply {} is illegal", number + 1)))?;
        position.play_in_place(mv);
        let [score, depth, time] = columns.map(|column| column.get(number)?.checked_sub(1));
        game.push(Ply {
            mv,
            score: score.map(|code| scores.decode(code)),
            depth: depth.map(|depth| depth.try_into().unwrap_or(u8::MAX)),
            time: time.map(|time| Duration::from_millis(time.into())),
        });
    }
    Ok(())
}

/// Stores each score as its sum with the last one. The two sides' scores nearly cancel, so most
/// sums fit one byte.
#[derive(Default)]
struct ScoreChain {
    last: i64,
}

impl ScoreChain {
    fn encode(&mut self, score: Score) -> u32 {
        let value = match score.clamped() {
            Score::Centipawns(centipawns) => i64::from(centipawns),
            Score::Mate(moves @ 1..) => MATE + i64::from(moves),
            Score::Mate(moves) => -MATE + i64::from(moves),
        };
        let sum = value + std::mem::replace(&mut self.last, value);
        (if sum < 0 { -2 * sum - 1 } else { 2 * sum }) as u32
    }

    fn decode(&mut self, code: u32) -> Score {
        let half = i64::from(code / 2);
        let sum = if code % 2 == 1 { -half - 1 } else { half };
        self.last = (sum - self.last).clamp(1 - 2 * MATE, 2 * MATE - 1);
        match self.last {
            value if value.abs() >= MATE => Score::Mate((value - value.signum() * MATE) as i32),
            value => Score::Centipawns(value as i32),
        }
    }
}

fn column(game: &GameRecord, value: impl FnMut(&Ply) -> Option<u32>) -> Vec<u32> {
    let codes: Vec<u32> = game
        .plies()
        .iter()
        .map(value)
        .map(|value| value.map_or(0, |v| v.saturating_add(1)))
        .collect();
    if codes.iter().all(|&code| code == 0) { Vec::new() } else { codes }
}

fn code_of<T: PartialEq>(all: &[T], value: T) -> u8 {
    all.iter().position(|known| *known == value).expect("the table lists every value") as u8
}

fn owned<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<(String, String)> {
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Each pawn is followed by the changes, as in the variant's name.
fn encode_variant(variant: &Variant) -> [String; 2] {
    Color::ALL
        .map(|color| format!("{}{}", pawn_text::write(variant.pawn(color)), variant.changes()))
}

fn decode_variant([white, black]: &[String; 2]) -> Result<Variant> {
    let [(white, changes), (black, _)] =
        [white, black].map(|text| text.split_once('+').unwrap_or((text, "")));
    let plain = Variant::new(pawn_text::parse(white)?, pawn_text::parse(black)?);
    changes.parse().and_then(|changes: Changes| plain.with(changes)).map_err(Error::invalid)
}

/// The limit counts numbers at their size in memory, which is more than they take on disk.
fn config() -> impl Config {
    bincode::config::standard().with_limit::<{ 4 * MAX_CONTENT_BYTES }>()
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, config()).map_err(Error::invalid)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match bincode::serde::decode_from_slice(bytes, config()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        _ => Err(Error::invalid("its fields cannot be read")),
    }
}
