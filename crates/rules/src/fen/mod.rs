//! Forsyth-Edwards notation, with a two-square en passant field for diagonal double steps.

mod castling_field;
mod error;

use std::fmt::Write;

use arrayvec::ArrayVec;
pub use error::FenError;
use error::{MAX_PIECES, malformed};

use crate::castling::CastlingRights;
use crate::position::EnPassant;
use crate::{Bitboard, Board, Change, Color, Piece, Position, Role, Square, Variant};

impl Position {
    /// Reads a FEN. The two counters may be missing. Castling rights may be those of X-FEN or
    /// Shredder-FEN, and are ignored where the rules have no castling.
    pub fn from_fen(variant: &Variant, fen: &str) -> Result<Position, FenError> {
        let fields: ArrayVec<&str, 7> = fen.split_whitespace().take(7).collect();
        let &[board, turn, castling, en_passant, ref counters @ ..] = &fields[..] else {
            return Err(FenError::FieldCount(fields.len()));
        };
        if counters.len() > 2 {
            return Err(FenError::FieldCount(fen.split_whitespace().count()));
        }
        let board = read_board(board)?;
        let turn = match turn {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            _ => return Err(malformed("side to move", turn, "w or b")),
        };
        let rooks = castling_field::read(variant, &board, castling)?;
        let mut position = validate(variant, &board, turn, rooks)?;
        if let Some(right) = read_en_passant(&position, en_passant)? {
            position.offer_en_passant(right);
        }
        position.halfmove_clock = read_counter("half-move clock", counters.first())?;
        position.fullmove_number = read_counter("move number", counters.get(1))?.max(1);
        Ok(position)
    }

    /// Checks a board and makes it a position, with no castling or en passant right.
    pub fn from_board(variant: &Variant, board: &Board, turn: Color) -> Result<Position, FenError> {
        validate(variant, board, turn, Bitboard::EMPTY)
    }

    /// The FEN, with an en passant field only if the capture is legal.
    pub fn fen(&self) -> String {
        let mut fen = self.board().placement();
        self.push_fen_state(&mut fen);
        fen
    }

    /// Appends the five fields of the FEN that follow the board, each after a space.
    #[doc(hidden)]
    pub fn push_fen_state(&self, fen: &mut String) {
        fen.push_str(self.turn().pick(" w ", " b "));
        for color in Color::ALL {
            let rooks = self.castling.rooks(color);
            fen.extend(rooks.map(|rook| castling_field::letter_for(self.board(), color, rook)));
        }
        fen.push_str(if self.has_castling_rights() { " " } else { "- " });
        let _ = match self.en_passant {
            None => fen.write_char('-'),
            Some(EnPassant { skipped, pawn }) if skipped.file() == pawn.file() => {
                write!(fen, "{skipped}")
            }
            Some(EnPassant { skipped, pawn }) => write!(fen, "{skipped}{pawn}"),
        };
        let _ = write!(fen, " {} {}", self.halfmove_clock, self.fullmove_number);
    }
}

impl Board {
    /// The first field of a FEN.
    pub fn placement(&self) -> String {
        // There is room for the rest of a FEN.
        let mut text = String::with_capacity(96);
        let gap = |squares: u8| (squares > 0).then(|| char::from(b'0' + squares));
        for rank in (0..8).rev() {
            let mut file = 0;
            for square in self.occupied() & Bitboard::rank(Color::White, rank) {
                text.extend(gap(square.file() - file));
                text.extend(self.piece_at(square).map(Piece::letter));
                file = square.file() + 1;
            }
            text.extend(gap(8 - file));
            text.extend((rank > 0).then_some('/'));
        }
        text
    }
}

fn read_board(text: &str) -> Result<Board, FenError> {
    let ranks = 1 + text.bytes().filter(|&byte| byte == b'/').count();
    if ranks != 8 {
        return Err(FenError::RankCount(ranks));
    }
    let mut board = Board::EMPTY;
    let mut letters = text.chars();
    for rank in (0..8).rev() {
        let mut file = 0;
        for letter in letters.by_ref().take_while(|&letter| letter != '/') {
            if file >= 8 {
                return Err(FenError::RankWidth(rank + 1));
            } else if let Some(gap @ 1..) = letter.to_digit(10) {
                file += gap as u8;
            } else {
                let piece = Piece::from_letter(letter).ok_or(FenError::Letter(rank + 1, letter))?;
                board.put(piece.color, piece.role, Square::new(file, rank));
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankWidth(rank + 1));
        }
    }
    Ok(board)
}

fn read_counter(field: &'static str, text: Option<&&str>) -> Result<u16, FenError> {
    text.map_or(Ok(0), |text| {
        text.parse().map_err(|_| malformed(field, text, "a whole number from 0 to 65535"))
    })
}

pub(crate) fn validate(
    variant: &Variant,
    board: &Board,
    turn: Color,
    castling_rooks: Bitboard,
) -> Result<Position, FenError> {
    for color in Color::ALL {
        match board.pieces(color, Role::King).count() {
            0 => return Err(FenError::NoKing(color)),
            1 => {}
            _ => return Err(FenError::SeveralKings(color)),
        }
        if board.by_color(color).count() > MAX_PIECES {
            return Err(FenError::TooManyPieces(color));
        }
        if let Some(square) = (board.by_role(Role::Pawn) & Bitboard::rank(color, 0)).first() {
            return Err(FenError::PawnOnEdgeRank(square));
        }
    }
    let rules = variant.rules();
    let rooks = castling_rooks.only_if(!rules.has(Change::NoCastling));
    for color in Color::ALL {
        castling_field::check(
            board,
            color,
            rooks & Bitboard::rank(color, 0),
            rules.has(Change::Chess960),
        )?;
    }
    let position = Position::assemble(rules, board, turn, CastlingRights::of(rooks));
    if position.attackers(turn, position.king(!turn), board.occupied()).any() {
        return Err(FenError::OpponentInCheck(!turn));
    }
    Ok(position)
}

fn read_en_passant(position: &Position, text: &str) -> Result<Option<EnPassant>, FenError> {
    if text == "-" {
        return Ok(None);
    }
    let square = |name: &str| {
        Square::from_name(name)
            .ok_or_else(|| malformed("en passant field", text, "-, one square or two squares"))
    };
    let unexplained = || FenError::UnexplainedEnPassant(text.to_owned());

    if let Some((a, b)) = text.split_at_checked(2).filter(|(_, rest)| !rest.is_empty()) {
        let (a, b) = (square(a)?, square(b)?);
        let orders = [EnPassant { skipped: a, pawn: b }, EnPassant { skipped: b, pawn: a }];
        let right = orders.into_iter().find(|&right| follows_double_step(position, right));
        return right.map(Some).ok_or_else(unexplained);
    }

    let skipped = square(text)?;
    let [straight, west, east] = [0, -1, 1].map(|files| {
        let pawn = skipped.offset(files, position.turn().pick(-1, 1))?;
        Some(EnPassant { skipped, pawn }).filter(|&right| follows_double_step(position, right))
    });
    let usable = |right| position.en_passant_takers(right).any();
    match (straight, west, east) {
        (None, Some(west), Some(east)) if usable(west) || usable(east) => {
            Err(FenError::AmbiguousEnPassant(skipped, west.pawn, east.pawn))
        }
        _ => straight.or(west).or(east).map(Some).ok_or_else(unexplained),
    }
}

/// Whether the last move can have been the double step that `right` describes.
fn follows_double_step(position: &Position, EnPassant { skipped, pawn }: EnPassant) -> bool {
    let (mover, board) = (!position.turn(), position.board());
    let back = |skipped: u8, pawn: u8| skipped as i8 - pawn as i8;
    let origin =
        skipped.offset(back(skipped.file(), pawn.file()), back(skipped.rank(), pawn.rank()));
    origin.is_some_and(|origin| {
        let empty_before = !board.occupied() | Bitboard::of(pawn);
        board.pieces(mover, Role::Pawn).contains(pawn)
            && board.role_at(origin).is_none()
            && position
                .pawn_kind(mover)
                .double_steps(mover, Bitboard::of(origin), empty_before)
                .contains(pawn)
    })
}
