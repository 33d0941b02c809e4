//! Moves as text: standard algebraic notation, coordinates, and other programs' dialects.

use std::fmt::Write;

use thiserror::Error;

use crate::{Bitboard, Color, Move, Position, Role, Square};

/// Why a move's text is refused. Each case holds that text first.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// The text has the form of no move.
    #[error("{0:?} is not a move in coordinates or SAN")]
    Syntax(String),
    /// No legal move fits.
    #[error("{0} is illegal in this position")]
    Illegal(String),
    /// A pawn reaches the last rank, but the text names no piece.
    #[error("{0} must name the piece to promote to")]
    MissingPromotion(String),
    /// Several legal moves fit; they follow in SAN.
    #[error("{0} is ambiguous: it could be {choices}", choices = .1.join(" or "))]
    Ambiguous(String, Vec<String>),
}

/// A [`MoveError`] without its text, which only a refusal has to pay for.
#[derive(Clone, Copy)]
enum Flaw {
    Syntax,
    Illegal,
    MissingPromotion,
    /// One of the moves that fit, and where they all start.
    Ambiguous(Move, Bitboard),
}

/// What a move's text says, before it meets a position.
struct Pattern {
    role: Option<Role>,
    from_file: Option<u8>,
    from_rank: Option<u8>,
    captures: bool,
    to: Square,
    promotion: Option<Role>,
}

/// Removes the last byte if `read` makes something of it.
#[inline(always)]
fn take_last<T>(text: &mut &[u8], read: impl Fn(u8) -> Option<T>) -> Option<T> {
    let (&last, rest) = text.split_last()?;
    read(last).inspect(|_| *text = rest)
}

#[inline(always)]
fn one_of<const N: usize>(marks: &[u8; N]) -> impl Fn(u8) -> Option<u8> {
    |byte| marks.iter().copied().find(|&mark| mark == byte)
}

impl Pattern {
    /// Reads from the end, where the fixed parts are.
    #[inline(always)]
    fn parse(text: &str) -> Option<Pattern> {
        let text = &mut text.as_bytes();
        let file = |byte: u8| matches!(byte, b'a'..=b'h').then(|| byte - b'a');
        let rank = |byte: u8| matches!(byte, b'1'..=b'8').then(|| byte - b'1');
        let role = |byte: u8| Role::from_letter(byte.into());

        take_last(text, one_of(b")"));
        let promotion = take_last(text, role);
        if promotion.is_some() {
            take_last(text, one_of(b"=(/"));
        }
        let to_rank = take_last(text, rank)?;
        let to = Square::new(take_last(text, file)?, to_rank);
        let captures = take_last(text, one_of(b"xX:-")).is_some_and(|mark| mark != b'-');
        let from_rank = take_last(text, rank);
        let from_file = take_last(text, file);
        let role = take_last(text, |byte| role(byte).filter(|_| byte.is_ascii_uppercase()));
        text.is_empty().then_some(Pattern { role, from_file, from_rank, captures, to, promotion })
    }

    /// The origin, if the text is in coordinates.
    #[inline(always)]
    fn coordinates(&self) -> Option<Square> {
        Some(Square::new(self.from_file?, self.from_rank?)).filter(|_| self.role.is_none())
    }

    /// The one legal move that fits.
    #[inline(always)]
    fn resolve(&self, position: &Position) -> Result<Move, Flaw> {
        let (board, to) = (position.board(), self.to);
        let role = match self.coordinates() {
            Some(from) => board.role_at(from).ok_or(Flaw::Illegal)?,
            None => self.role.unwrap_or(Role::Pawn),
        };
        let named = self.from_file.map_or(Bitboard::ALL, Bitboard::file)
            & self.from_rank.map_or(Bitboard::ALL, |rank| Bitboard::rank(Color::White, rank));
        let fits =
            if board.occupied().contains(to) { self.may_capture(position) } else { !self.captures };
        let origins = (position.origins(role, to) & named).only_if(fits);
        // One pawn may step onto a skipped square where another takes en passant.
        let Some(from) = origins.first() else {
            return self.resolve_special(position, role, named);
        };
        let promotes = role == Role::Pawn && to.relative_to(position.turn()).rank() == 7;
        let mv = match (self.promotion, promotes) {
            (None, false) => Move::plain(from, to),
            (None, true) => return Err(Flaw::MissingPromotion),
            (Some(role), true) if Role::PROMOTIONS.contains(&role) => {
                Move::promoting(from, to, role)
            }
            (Some(_), _) => return Err(Flaw::Illegal),
        };
        if origins.several() { Err(Flaw::Ambiguous(mv, origins)) } else { Ok(mv) }
    }

    /// A capture en passant from the `named` squares, or castling in coordinates.
    #[cold]
    fn resolve_special(
        &self,
        position: &Position,
        role: Role,
        named: Bitboard,
    ) -> Result<Move, Flaw> {
        if self.promotion.is_some() {
            return Err(Flaw::Illegal);
        }
        let right = position.en_passant.filter(|right| right.skipped == self.to);
        if let Some(right) = right.filter(|_| role == Role::Pawn && self.may_capture(position)) {
            let takers = position.en_passant_takers(right) & named;
            let mv = Move::taking_en_passant(takers.first().ok_or(Flaw::Illegal)?, self.to);
            return if takers.several() { Err(Flaw::Ambiguous(mv, takers)) } else { Ok(mv) };
        }
        let from = self.coordinates().filter(|_| !self.captures);
        position
            .find_castling(|mv| (Some(mv.from()), mv.to()) == (from, self.to))
            .ok_or(Flaw::Illegal)
    }

    /// In orthodox SAN a lone square is always a step.
    #[inline(always)]
    fn may_capture(&self, position: &Position) -> bool {
        self.captures
            || self.role.is_some()
            || self.from_file.is_some()
            || !position.has_orthodox_pawns()
    }
}

impl Position {
    /// Reads a move in coordinates or SAN. Marks such as `+`, `!?` and `e.p.` are ignored. A piece
    /// may be a figurine, or a small letter where no pawn's move fits: `nf3`.
    #[inline]
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        // Nearly all moves are written plainly, and need none of the tidying.
        let plain = text.strip_suffix('+').unwrap_or(text);
        self.read_move(plain).or_else(|_| self.parse_untidy_move(text))
    }

    #[cold]
    fn parse_untidy_move(&self, text: &str) -> Result<Move, MoveError> {
        let marks = ['+', '#', '!', '?', ' '];
        let bare = text.trim().trim_end_matches(marks);
        let without_suffix = ["e.p.", "e.p", "ep"].iter().find_map(|it| bare.strip_suffix(it));
        let bare = without_suffix.unwrap_or(bare).trim_end_matches(marks);

        let mut found = self.read_move(bare);
        if matches!(found, Err(Flaw::Syntax | Flaw::Illegal))
            && Pattern::parse(bare).is_none_or(|it| it.coordinates().is_none())
        {
            found = match self.read_move(&respelled(bare)) {
                Err(Flaw::Syntax) => found,
                second => second,
            };
        }
        found.map_err(|flaw| self.explain(flaw, text))
    }

    /// Reads a move that has no marks.
    fn read_move(&self, bare: &str) -> Result<Move, Flaw> {
        if let Some(pattern) = Pattern::parse(bare) {
            return pattern.resolve(self);
        }
        let short = read_castling(bare).ok_or(Flaw::Syntax)?;
        self.find_castling(|mv| mv.as_castling().is_short() == short).ok_or(Flaw::Illegal)
    }

    fn explain(&self, flaw: Flaw, text: &str) -> MoveError {
        let quoted = text.trim().chars().take(24).collect();
        match flaw {
            Flaw::Syntax => MoveError::Syntax(quoted),
            Flaw::Illegal => MoveError::Illegal(quoted),
            Flaw::MissingPromotion => MoveError::MissingPromotion(quoted),
            Flaw::Ambiguous(one, origins) => {
                let goal = |mv: Move| (mv.to(), mv.promotion(), mv.is_en_passant());
                let moves = self.legal_moves();
                let fitting = moves
                    .iter()
                    .filter(|&&mv| origins.contains(mv.from()) && goal(mv) == goal(one));
                MoveError::Ambiguous(quoted, fitting.map(|&mv| self.san(mv)).collect())
            }
        }
    }

    /// Writes a legal move in SAN. An unorthodox pawn's move has its whole origin: `d5xd6`.
    pub fn san(&self, mv: Move) -> String {
        let mut san = String::with_capacity(8);
        if let Some(castling) = mv.castling_san() {
            san += castling;
        } else {
            let role = self.board().role_at(mv.from()).unwrap_or(Role::Pawn);
            let (file, rank) = self.origin_needed(role, mv);
            san.extend((role != Role::Pawn).then(|| role.letter()));
            san.extend(file.then(|| mv.from().file_letter()));
            san.extend(rank.then(|| mv.from().rank_digit()));
            san.extend(self.captured(mv).map(|_| 'x'));
            let _ = write!(san, "{}", mv.to());
            san.extend(mv.promotion().into_iter().flat_map(|role| ['=', role.letter()]));
        }
        let next = self.play(mv);
        if next.in_check() {
            san.push(if next.count_moves() == 0 { '#' } else { '+' });
        }
        san
    }

    /// Writes a line of legal moves in SAN.
    pub fn san_line(&self, moves: &[Move]) -> Vec<String> {
        let write = |now: &mut Position, &mv| Some(std::mem::replace(now, now.play(mv)).san(mv));
        moves.iter().scan(*self, write).collect()
    }

    fn has_orthodox_pawns(&self) -> bool {
        let kind = self.pawn_kind(self.turn());
        kind.is_orthodox() && !kind.can_return()
    }

    /// Whether SAN gives the origin's file, and whether its rank.
    fn origin_needed(&self, role: Role, mv: Move) -> (bool, bool) {
        if role == Role::Pawn {
            let whole = !self.has_orthodox_pawns();
            return (whole || self.captured(mv).is_some(), whole);
        }
        let from = mv.from();
        let rivals = self.origins(role, mv.to()) & !Bitboard::of(from);
        let same_file = rivals.meets(Bitboard::file(from.file()));
        let same_rank = rivals.meets(Bitboard::rank(Color::White, from.rank()));
        (rivals.any() && (!same_file || same_rank), same_file)
    }
}

/// The text with letters for figurines, hyphens for dashes, and a capital for a leading piece.
fn respelled(text: &str) -> String {
    let plain = |(place, letter): (usize, char)| match letter {
        '♔'..='♟' => char::from(b"KQRBNP"[(letter as usize - '♔' as usize) % 6]),
        '–' | '—' | '−' => '-',
        '×' => 'x',
        'k' | 'q' | 'r' | 'b' | 'n' | 'p' if place == 0 => letter.to_ascii_uppercase(),
        _ => letter,
    };
    text.char_indices().map(plain).collect()
}

/// Whether the text castles short, if it castles at all.
fn read_castling(text: &str) -> Option<bool> {
    match text {
        "O-O" | "0-0" | "o-o" | "OO" | "oo" | "00" => Some(true),
        "O-O-O" | "0-0-0" | "o-o-o" | "OOO" | "ooo" | "000" => Some(false),
        _ => None,
    }
}
