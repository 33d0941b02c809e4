//! The rules of thumb of orthodox endings, each as a set of positions and the result it promises.
//!
//! A survey has its first pawn on the files a to d, which stand for their reflections too.

use berolina_endings::KingMap;
use berolina_rules::Color::{Black, White};
use berolina_rules::GameResult::{Draw, WhiteWins};
use berolina_rules::Role::{Bishop, King, Pawn, Rook};
use berolina_rules::{Bitboard, Color, GameResult, Role, Square, attacks};

pub(crate) struct Maxim {
    pub(crate) saying: &'static str,
    /// The positions on which it is tried, in words.
    pub(crate) positions: &'static str,
    pub(crate) ending: &'static str,
    pub(crate) turn: Color,
    pub(crate) result: GameResult,
    /// The same positions, as the black king's squares in each placement.
    pub(crate) black_kings: fn(&KingMap) -> Bitboard,
}

const A8: Square = Square::new(0, 7);

pub(crate) static MAXIMS: &[Maxim] = &[
    Maxim {
        saying: "The wrong bishop draws",
        positions: "A rook's pawn next to its king, a bishop that cannot attack the corner ahead of \
                    it, and the black king in that corner",
        ending: "KBPvK",
        turn: White,
        result: Draw,
        black_kings: |map| {
            let is_wrong = is_dark(at(map, White, Bishop)) != is_dark(A8);
            let is_rooks_pawn = at(map, White, Pawn).file() == 0;
            Bitboard::of(A8).only_if(is_wrong && is_rooks_pawn && kings_distance(map) == 1)
        },
    },
    Maxim {
        saying: "A bishop and any other pawn win",
        positions: "No rook's pawn, the white king next to it, and the black king on the last rank",
        ending: "KBPvK",
        turn: White,
        result: WhiteWins,
        black_kings: |map| {
            let is_escorted = at(map, White, Pawn).file() > 0 && kings_distance(map) == 1;
            Bitboard::rank(White, 7).only_if(is_escorted)
        },
    },
    Maxim {
        saying: "A bishop guards its pawn until the king comes",
        positions: "No rook's pawn, the bishop on the other colour, the white king five or more \
                    squares away, and the black king two ranks ahead of the pawn and within a file",
        ending: "KBPvK",
        turn: White,
        result: WhiteWins,
        black_kings: |map| {
            let pawn = at(map, White, Pawn);
            let is_alone = pawn.file() > 0 && kings_distance(map) >= 5;
            let colours_differ = is_dark(at(map, White, Bishop)) != is_dark(pawn);
            squares(|king| is_two_ranks_ahead(king, pawn)).only_if(is_alone && colours_differ)
        },
    },
    Maxim {
        saying: "A queen beats a centre or knight's pawn on the seventh",
        positions: "The pawn on b2, d2, e2 or g2 next to its king, and the white king five or more \
                    squares away",
        ending: "KQvKP",
        turn: White,
        result: WhiteWins,
        black_kings: |map| escort_far_from_white_king(map, 1).only_if(pawn_file(map) % 2 == 1),
    },
    Maxim {
        saying: "A bishop's pawn on the seventh holds a queen",
        positions: "The pawn on c2 with its king on b1 or b2, and the white king five or more \
                    squares away",
        ending: "KQvKP",
        turn: White,
        result: Draw,
        black_kings: |map| escort_on_the_knights_file(map).only_if(pawn_file(map) == 2),
    },
    Maxim {
        saying: "A rook's pawn on the seventh holds a queen",
        positions: "The pawn on a2 with its king on b1 or b2, and the white king five or more \
                    squares away",
        ending: "KQvKP",
        turn: White,
        result: Draw,
        black_kings: |map| escort_on_the_knights_file(map).only_if(pawn_file(map) == 0),
    },
    Maxim {
        saying: "A queen beats a pawn on the sixth",
        positions: "The pawn on White's third rank next to its king, and the white king five or \
                    more squares away",
        ending: "KQvKP",
        turn: White,
        result: WhiteWins,
        black_kings: |map| escort_far_from_white_king(map, 2),
    },
    Maxim {
        saying: "A rook wins if its king stands in the pawn's path",
        positions: "The white king on the pawn's file, ahead of it",
        ending: "KRvKP",
        turn: White,
        result: WhiteWins,
        black_kings: king_in_the_path,
    },
    Maxim {
        saying: "A rook wins by cutting the king off on its third rank",
        positions: "The rook on the fifth rank, the black king behind it, and the pawn no further \
                    than that rank",
        ending: "KRvKP",
        turn: White,
        result: WhiteWins,
        black_kings: |map| {
            let is_cut_off = at(map, White, Rook).rank() == 4 && at(map, Black, Pawn).rank() >= 4;
            squares(|king| king.rank() > 4).only_if(is_cut_off)
        },
    },
    Maxim {
        saying: "A bishop holds a pawn that is short of the seventh",
        positions: "The pawn two or more steps from promotion",
        ending: "KBvKP",
        turn: White,
        result: Draw,
        black_kings: |map| Bitboard::ALL.only_if(at(map, Black, Pawn).rank() >= 2),
    },
    Maxim {
        saying: "A knight holds a pawn from in front of it",
        positions: "No rook's pawn, and the knight on the pawn's file, two or more squares ahead",
        ending: "KNvKP",
        turn: White,
        result: Draw,
        black_kings: |map| {
            let (knight, pawn) = (at(map, White, Role::Knight), at(map, Black, Pawn));
            let is_ahead = knight.file() == pawn.file() && knight.rank() + 1 < pawn.rank();
            Bitboard::ALL.only_if(is_ahead && pawn.file() > 0)
        },
    },
    Maxim {
        saying: "A king outside the square cannot catch the pawn",
        positions: "The black king outside the pawn's square, and the white king behind the pawn",
        ending: "KPvK",
        turn: White,
        result: WhiteWins,
        black_kings: |map| {
            let pawn = at(map, White, Pawn);
            (!square_of(pawn)).only_if(at(map, White, King).rank() < pawn.rank())
        },
    },
    Maxim {
        saying: "A king inside the square catches a lone pawn",
        positions: "The black king inside the pawn's square, and the white king four or more ranks \
                    behind the pawn",
        ending: "KPvK",
        turn: White,
        result: Draw,
        black_kings: |map| {
            let pawn = at(map, White, Pawn);
            square_of(pawn).only_if(at(map, White, King).rank() + 4 <= pawn.rank())
        },
    },
    Maxim {
        saying: "A king in the corner holds a rook's pawn",
        positions: "A rook's pawn, and the black king in the corner ahead of it",
        ending: "KPvK",
        turn: White,
        result: Draw,
        black_kings: |map| Bitboard::of(A8).only_if(at(map, White, Pawn).file() == 0),
    },
    Maxim {
        saying: "A king just in front of the pawn draws",
        positions: "The pawn short of the seventh rank, and the black king on the square ahead",
        ending: "KPvK",
        turn: Black,
        result: Draw,
        black_kings: |map| {
            let pawn = at(map, White, Pawn);
            Bitboard::of(pawn).forward(White).only_if(pawn.rank() < 6)
        },
    },
    Maxim {
        saying: "A king on a key square wins",
        positions: "No rook's pawn, and the white king two ranks ahead of it, on its file or the next",
        ending: "KPvK",
        turn: White,
        result: WhiteWins,
        black_kings: |map| {
            let (king, pawn) = (at(map, White, King), at(map, White, Pawn));
            Bitboard::ALL.only_if(is_two_ranks_ahead(king, pawn) && pawn.file() > 0)
        },
    },
];

fn at(map: &KingMap, color: Color, role: Role) -> Square {
    map.squares_of(color, role).first().expect("a rule names only men of its own ending")
}

fn squares(test: impl Fn(Square) -> bool) -> Bitboard {
    Square::all().filter(|&square| test(square)).collect()
}

fn is_dark(square: Square) -> bool {
    Bitboard::DARK.contains(square)
}

fn pawn_file(map: &KingMap) -> u8 {
    at(map, Black, Pawn).file()
}

/// The square of a white pawn: from it a king reaches the end of the pawn's file as soon as it does.
fn square_of(pawn: Square) -> Bitboard {
    let steps = (7 - pawn.rank()).min(5);
    squares(|king| king.distance(Square::new(pawn.file(), 7)) <= steps)
}

/// How far the white king is from its own pawn.
fn kings_distance(map: &KingMap) -> u8 {
    at(map, White, King).distance(at(map, White, Pawn))
}

fn is_two_ranks_ahead(king: Square, pawn: Square) -> bool {
    king.rank() == pawn.rank() + 2 && king.file().abs_diff(pawn.file()) <= 1
}

/// The squares next to a black pawn on this rank, if the white king is too far away to help.
fn escort_far_from_white_king(map: &KingMap, rank: u8) -> Bitboard {
    let pawn = at(map, Black, Pawn);
    attacks::king(pawn).only_if(pawn.rank() == rank && at(map, White, King).distance(pawn) >= 5)
}

fn escort_on_the_knights_file(map: &KingMap) -> Bitboard {
    escort_far_from_white_king(map, 1) & Bitboard::file(1) & !Bitboard::rank(White, 2)
}

fn king_in_the_path(map: &KingMap) -> Bitboard {
    let (king, pawn) = (at(map, White, King), at(map, Black, Pawn));
    Bitboard::ALL.only_if(king.file() == pawn.file() && king.rank() < pawn.rank())
}
