//! Berolina chess on an array of FEN letters. Square 0 is a8 and 63 is h1, as in the tables.

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const EMPTY: u8 = b'.';

/// Files to the right, and rows down.
type Step = (i32, i32);
const STRAIGHT: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [Step; 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
const JUMPS: [Step; 8] = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];
const ALL_WAYS: [Step; 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

/// Each right to castle: its letter, and the squares of its king and rook.
const CASTLINGS: [(char, usize, usize); 4] =
    [('K', 60, 63), ('Q', 60, 56), ('k', 4, 7), ('q', 4, 0)];

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    pub promotion: Option<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub squares: [u8; 64],
    pub white_to_move: bool,
    castling: [bool; 4],
    /// The square that a double step skipped, and the one on which it ended.
    en_passant: Option<(usize, usize)>,
}

fn shift(square: usize, (right, down): Step) -> Option<usize> {
    let (file, row) = (square as i32 % 8 + right, square as i32 / 8 + down);
    ((0..8).contains(&file) && (0..8).contains(&row)).then_some((8 * row + file) as usize)
}

fn square_name(square: usize) -> [u8; 2] {
    [b'a' + square as u8 % 8, b'8' - square as u8 / 8]
}

impl Move {
    fn letters(self) -> impl Iterator<Item = u8> {
        square_name(self.from).into_iter().chain(square_name(self.to)).chain(self.promotion)
    }

    pub fn name(self) -> String {
        self.letters().map(char::from).collect()
    }

    pub fn is_named(self, name: &str) -> bool {
        self.letters().eq(name.bytes())
    }
}

impl Board {
    /// The en passant field names two squares, such as `d6c5`, since two double steps skip each square.
    pub fn from_fen(fields: &[&str]) -> Option<Board> {
        let mut squares = Vec::new();
        for letter in fields.first()?.bytes().filter(|&letter| letter != b'/') {
            match letter {
                b'1'..=b'8' => squares.extend((b'0'..letter).map(|_| EMPTY)),
                _ => squares.push(letter),
            }
        }
        let (rights, passing) = (fields.get(2)?, fields.get(3)?);
        let square = |name: Option<&str>| {
            (0..64).find(|&at| name.map(str::as_bytes) == Some(&square_name(at)))
        };
        Some(Board {
            squares: squares.try_into().ok()?,
            white_to_move: fields[1] == "w",
            castling: CASTLINGS.map(|(letter, ..)| rights.contains(letter)),
            en_passant: square(passing.get(..2)).zip(square(passing.get(2..))),
        })
    }

    fn holds(&self, square: usize, white: bool) -> bool {
        self.squares[square] != EMPTY && self.squares[square].is_ascii_uppercase() == white
    }

    fn is_attacked(&self, square: usize, by_white: bool) -> bool {
        let has = |at: Option<usize>, kinds: &[u8]| {
            at.is_some_and(|at| self.holds(at, by_white) && kinds.contains(&self.kind(at)))
        };
        let first_man = |step: Step| {
            let mut line = std::iter::successors(shift(square, step), |&at| shift(at, step));
            line.find(|&at| self.squares[at] != EMPTY)
        };
        has(shift(square, (0, if by_white { 1 } else { -1 })), b"p")
            || JUMPS.iter().any(|&step| has(shift(square, step), b"n"))
            || ALL_WAYS.iter().any(|&step| has(shift(square, step), b"k"))
            || DIAGONAL.iter().any(|&step| has(first_man(step), b"bq"))
            || STRAIGHT.iter().any(|&step| has(first_man(step), b"rq"))
    }

    pub fn in_check(&self, white: bool) -> bool {
        let king = self.squares.iter().position(|&man| man == if white { b'K' } else { b'k' });
        king.is_some_and(|king| self.is_attacked(king, !white))
    }

    /// The letter on a square, in lower case.
    pub fn kind(&self, square: usize) -> u8 {
        self.squares[square].to_ascii_lowercase()
    }

    /// The moves, some of which may leave the king in check.
    pub fn moves(&self) -> Vec<Move> {
        let (us, mut moves) = (self.white_to_move, Vec::with_capacity(64));
        for from in (0..64).filter(|&from| self.holds(from, us)) {
            let (steps, reach): (&[Step], usize) = match self.kind(from) {
                b'n' => (&JUMPS, 1),
                b'b' => (&DIAGONAL, 7),
                b'r' => (&STRAIGHT, 7),
                b'q' => (&ALL_WAYS, 7),
                b'k' => (&ALL_WAYS, 1),
                _ => {
                    self.add_pawn_moves(from, &mut moves);
                    continue;
                }
            };
            for &step in steps {
                let line = std::iter::successors(shift(from, step), |&at| shift(at, step));
                for to in line.take(reach).take_while(|&to| !self.holds(to, us)) {
                    moves.push(Move { from, to, promotion: None });
                    if self.holds(to, !us) {
                        break;
                    }
                }
            }
        }
        for (allowed, (_, king, rook)) in self.castling.into_iter().zip(CASTLINGS) {
            let to = if rook > king { king + 2 } else { king - 2 };
            let is_clear = (king.min(rook) + 1..king.max(rook)).all(|at| self.squares[at] == EMPTY);
            let is_safe = || [king, (king + to) / 2].iter().all(|&at| !self.is_attacked(at, !us));
            if allowed && self.holds(king, us) && is_clear && is_safe() {
                moves.push(Move { from: king, to, promotion: None });
            }
        }
        moves
    }

    /// A Berolina pawn steps diagonally, and captures straight ahead.
    fn add_pawn_moves(&self, from: usize, moves: &mut Vec<Move>) {
        let (ahead, home_row) = if self.white_to_move { (-1, 6) } else { (1, 1) };
        let mut add = |to: usize| match to / 8 {
            0 | 7 => moves.extend(b"qrbn".map(|kind| Move { from, to, promotion: Some(kind) })),
            _ => moves.push(Move { from, to, promotion: None }),
        };
        for step in [(-1, ahead), (1, ahead)] {
            let line = std::iter::successors(shift(from, step), |&at| shift(at, step));
            let reach = if from / 8 == home_row { 2 } else { 1 };
            line.take(reach).take_while(|&to| self.squares[to] == EMPTY).for_each(&mut add);
        }
        let is_skipped = |to: usize| self.en_passant.is_some_and(|(skipped, _)| skipped == to);
        let target = shift(from, (0, ahead));
        target
            .filter(|&to| self.holds(to, !self.white_to_move) || is_skipped(to))
            .into_iter()
            .for_each(add);
    }

    /// The board after a move, unless that leaves the mover in check.
    pub fn play(&self, Move { from, to, promotion }: Move) -> Option<Board> {
        let us = self.white_to_move;
        let mut next = Board { white_to_move: !us, en_passant: None, ..*self };
        let promoted = promotion.map(|kind| if us { kind.to_ascii_uppercase() } else { kind });
        (next.squares[to], next.squares[from]) = (promoted.unwrap_or(self.squares[from]), EMPTY);
        match (self.kind(from), from.abs_diff(to), self.en_passant) {
            (b'p', 14 | 18, _) => next.en_passant = Some(((from + to) / 2, to)),
            (b'p', 8, Some((skipped, pawn))) if to == skipped => next.squares[pawn] = EMPTY,
            (b'k', 2, _) => {
                next.squares.swap(if to > from { to + 1 } else { to - 2 }, (from + to) / 2)
            }
            _ => {}
        }
        for (allowed, (_, king, rook)) in next.castling.iter_mut().zip(CASTLINGS) {
            *allowed &= from != king && from != rook && to != rook;
        }
        (!next.in_check(us)).then_some(next)
    }
}
