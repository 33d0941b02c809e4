//! Openings in two bytes a move, and about 35 for a start other than the usual one.

use std::fmt::Write;

use berolina_rules::{Bitboard, Board, Color, Piece, Position, Role, Variant};

use super::Opening;
use crate::error::{Error, Result, past_limit};

/// The most memory for the openings of one book.
const MAX_BYTES: usize = 500 << 20;

/// The bytes are kept in blocks of this many openings, so that growing copies little.
const BLOCK: usize = 1024;

/// Each opening is the length of its start's FEN after the board, or 0 for the usual start; unless
/// it is 0, that text, the occupied squares and half a byte for each piece; and then the moves.
#[derive(Debug)]
pub(super) struct PackedOpenings {
    variant: Variant,
    usual_start: Position,
    blocks: Vec<Block>,
    bytes: usize,
    pub(super) len: usize,
    /// The first opening whose start is not the usual one.
    pub(super) first_set_up: Option<usize>,
}

#[derive(Debug, Default)]
struct Block {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl PackedOpenings {
    pub(super) fn new(variant: &Variant) -> Self {
        let (variant, usual_start) = (variant.clone(), variant.start());
        Self { variant, usual_start, blocks: Vec::new(), bytes: 0, len: 0, first_set_up: None }
    }

    /// Adds an opening that has been through [`pack`].
    pub(super) fn push(&mut self, opening: &[u8]) -> Result<()> {
        if self.len.is_multiple_of(BLOCK) {
            self.blocks.last_mut().into_iter().for_each(|full| full.bytes.shrink_to_fit());
            self.blocks.push(Block::default());
        }
        let Block { bytes, ends } = &mut self.blocks[self.len / BLOCK];
        if opening[0] != 0 {
            self.first_set_up.get_or_insert(self.len);
        }
        bytes.extend_from_slice(opening);
        ends.push(bytes.len() as u32);
        self.len += 1;
        self.bytes += opening.len();
        if self.bytes > MAX_BYTES {
            return Err(Error::unusable(past_limit(
                MAX_BYTES,
                "bytes of memory for a book's openings",
            )));
        }
        Ok(())
    }

    pub(super) fn get(&self, index: usize) -> Opening {
        let (fen, moves) = self.unpack(index);
        let start = fen.map_or(self.usual_start, |fen| {
            Position::from_fen(&self.variant, &fen).expect("a packed position is legal")
        });
        let moves = moves.as_chunks().0.iter().scan(start, |position, &bits| {
            let mv = position.move_from_bits(u16::from_le_bytes(bits))?;
            position.play_in_place(mv);
            Some(mv)
        });
        Opening { start, moves: moves.collect() }
    }

    pub(super) fn line(&self, index: usize) -> String {
        let (fen, moves) = self.unpack(index);
        let mut line = fen.unwrap_or_else(|| self.usual_start.fen());
        // Only moves need a position to be set up, and the largest books have none.
        if !moves.is_empty() {
            for mv in self.get(index).moves() {
                let _ = write!(line, " {mv}");
            }
        }
        line
    }

    /// The FEN of an opening's start, unless that is the usual one, and the bytes of its moves.
    fn unpack(&self, index: usize) -> (Option<String>, &[u8]) {
        let (Block { bytes, ends }, place) = (&self.blocks[index / BLOCK], index % BLOCK);
        let from = place.checked_sub(1).map_or(0, |before| ends[before]);
        match &bytes[from as usize..ends[place] as usize] {
            [0, moves @ ..] => (None, moves),
            bytes => {
                let (fen, moves) = unpack_start(bytes).expect("a packed position unpacks");
                (Some(fen), moves)
            }
        }
    }
}

pub(super) fn pack(opening: &Opening, usual_start: &Position) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(48 + 2 * opening.moves.len());
    if opening.start == *usual_start {
        bytes.push(0);
    } else {
        pack_start(&opening.start, &mut bytes);
    }
    bytes.extend(opening.moves.iter().flat_map(|mv| mv.to_bits().to_le_bytes()));
    bytes
}

fn pack_start(position: &Position, bytes: &mut Vec<u8>) {
    let mut state = String::with_capacity(32);
    position.push_fen_state(&mut state);
    bytes.push(state.len() as u8);
    bytes.extend(state.as_bytes());

    let board = position.board();
    bytes.extend(board.occupied().0.to_le_bytes());
    let mut codes = (board.occupied().into_iter().filter_map(|square| board.piece_at(square)))
        .map(|piece| 2 * piece.role as u8 + piece.color.pick(0, 1));
    while let Some(low) = codes.next() {
        bytes.push(low | codes.next().unwrap_or(0) << 4);
    }
}

/// The FEN at the start of `bytes`, and the bytes after it.
fn unpack_start(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (state, rest) = bytes[1..].split_at(bytes[0].into());
    let (occupied, rest) = rest.split_first_chunk()?;
    let squares = Bitboard(u64::from_le_bytes(*occupied));
    let (pairs, rest) = rest.split_at(squares.count().div_ceil(2));
    let codes = pairs.iter().flat_map(|pair| [pair & 15, pair >> 4]).map(usize::from);
    let mut board = Board::EMPTY;
    for (square, code) in squares.into_iter().zip(codes) {
        board.set(square, Some(Piece { color: Color::ALL[code % 2], role: Role::ALL[code / 2] }));
    }
    Some((board.placement() + str::from_utf8(state).ok()?, rest))
}
