//! Moves as text: standard algebraic notation, coordinates, and other programs' dialects.

use std::fmt::Write;

use thiserror::Error;

use crate::{Move, Position, Role, Square};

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
fn take_last<T>(text: &mut &[u8], read: impl Fn(u8) -> Option<T>) -> Option<T> {
    let (&last, rest) = text.split_last()?;
    read(last).inspect(|_| *text = rest)
}

impl Pattern {
    /// Reads from the end, where the fixed parts are.
    fn parse(text: &str) -> Option<Pattern> {
        let text = &mut text.as_bytes();
        let file = |byte: u8| matches!(byte, b'a'..=b'h').then(|| byte - b'a');
        let rank = |byte: u8| matches!(byte, b'1'..=b'8').then(|| byte - b'1');
        let role = |byte: u8| Role::from_letter(byte.into());
        let one_of = |marks: &'static [u8]| move |byte: u8| marks.contains(&byte).then_some(byte);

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

    fn is_coordinates(&self) -> bool {
        self.role.is_none() && self.from_file.and(self.from_rank).is_some()
    }

    /// Whether `mv` fits, promotion aside.
    fn fits(&self, position: &Position, mv: Move) -> bool {
        let (coordinates, role) = (self.is_coordinates(), self.role.unwrap_or(Role::Pawn));
        mv.to() == self.to
            && self.from_file.is_none_or(|file| file == mv.from().file())
            && self.from_rank.is_none_or(|rank| rank == mv.from().rank())
            && (coordinates
                || position.board().role_at(mv.from()) == Some(role) && !mv.is_castling())
            && match position.captured(mv) {
                None => !self.captures,
                // In orthodox SAN a lone square is always a step.
                Some(_) => {
                    self.role.is_some()
                        || self.from_file.is_some()
                        || self.captures
                        || !position.has_orthodox_pawns()
                }
            }
    }
}

impl Position {
    /// Reads a move in coordinates or SAN. Marks such as `+`, `!?` and `e.p.` are ignored. A piece
    /// may be a figurine, or a small letter where no pawn's move fits: `nf3`.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let marks = ['+', '#', '!', '?', ' '];
        let bare = text.trim().trim_end_matches(marks);
        let without_suffix = ["e.p.", "e.p", "ep"].iter().find_map(|it| bare.strip_suffix(it));
        let bare = without_suffix.unwrap_or(bare).trim_end_matches(marks);

        let as_written = self.read_move(bare, text);
        let is_unknown = matches!(as_written, Err(MoveError::Syntax(_) | MoveError::Illegal(_)));
        if !is_unknown || Pattern::parse(bare).is_some_and(|it| it.is_coordinates()) {
            return as_written;
        }
        match self.read_move(&respelled(bare), text) {
            Err(MoveError::Syntax(_)) => as_written,
            second => second,
        }
    }

    /// Reads `bare`, which is `text` without its marks.
    fn read_move(&self, bare: &str, text: &str) -> Result<Move, MoveError> {
        let quoted = || text.trim().chars().take(24).collect::<String>();
        if let Some(short) = read_castling(bare) {
            let mv = self.find_castling(|mv| mv.as_castling().is_short() == short);
            return mv.ok_or_else(|| MoveError::Illegal(quoted()));
        }
        let pattern = Pattern::parse(bare).ok_or_else(|| MoveError::Syntax(quoted()))?;
        let mut fitting: Vec<Move> =
            self.legal_moves().iter().copied().filter(|&mv| pattern.fits(self, mv)).collect();
        if pattern.promotion.is_none() && fitting.iter().any(|mv| mv.promotion().is_some()) {
            return Err(MoveError::MissingPromotion(quoted()));
        }
        fitting.retain(|mv| mv.promotion() == pattern.promotion);
        // One pawn may step onto a skipped square where another takes en passant.
        if fitting.iter().any(|mv| !mv.is_en_passant()) {
            fitting.retain(|mv| !mv.is_en_passant());
        }
        match fitting[..] {
            [] => Err(MoveError::Illegal(quoted())),
            [mv] => Ok(mv),
            _ => Err(MoveError::Ambiguous(
                quoted(),
                fitting.iter().map(|&mv| self.san(mv)).collect(),
            )),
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
        let (mut rivals, mut same_file, mut same_rank) = (false, false, false);
        for rival in self.board().pieces(self.turn(), role) {
            if rival != from && self.is_legal(Move::plain(rival, mv.to())) {
                rivals = true;
                same_file |= rival.file() == from.file();
                same_rank |= rival.rank() == from.rank();
            }
        }
        (rivals && (!same_file || same_rank), same_file)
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
