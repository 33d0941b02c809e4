//! An ending in numbers.

use std::collections::BTreeMap;

use berolina_rules::{Bitboard, Board, ByColor, Color, GameResult, Piece, Role, Square};

use crate::symmetry::Symmetry;
use crate::{Error, KingMap, Material, Tables, Verdict};

/// A count of positions with one side to move. No reflection is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The legal positions.
    pub legal: u64,
    /// Those that White wins.
    pub white_wins: u64,
    /// Those that Black wins.
    pub black_wins: u64,
}

impl Counts {
    /// Adds those of a map's positions that have the black king on one of `kings`.
    pub fn add(&mut self, map: &KingMap, turn: Color, kings: Bitboard) {
        self.legal += map.count(kings & map.legal(turn));
        self.white_wins += map.count(kings & map.ending_in(GameResult::WhiteWins, turn));
        self.black_wins += map.count(kings & map.ending_in(GameResult::BlackWins, turn));
    }

    /// The share of the legal positions that have this result, or NaN if there are none.
    pub fn share(self, result: GameResult) -> f64 {
        let count = match result {
            GameResult::WhiteWins => self.white_wins,
            GameResult::Draw => self.legal - self.white_wins - self.black_wins,
            GameResult::BlackWins => self.black_wins,
        };
        count as f64 / self.legal as f64
    }
}

/// The counts and the notable positions of one ending.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// The counts, by the side to move.
    pub to_move: ByColor<Counts>,
    /// The man whose square [`draw_shares`](Self::draw_shares) goes by: a pawn, White's if both
    /// sides have one; or else the black king.
    pub mapped: Piece,
    /// By the side to move and the mapped man's square, the share of positions that are drawn.
    /// It is NaN where that man cannot stand.
    pub draw_shares: ByColor<[f64; 64]>,
    /// By the winner, one of its longest mates: the board, the side to move and the verdict.
    pub longest: ByColor<Option<(Board, Color, Verdict)>>,
    /// By the side to move, the most moves that either side needs to mate.
    pub longest_by_turn: ByColor<u32>,
    /// The mutual zugzwangs, with one board for all the reflections of each. If the armies are
    /// alike, exchanging their colours counts as a reflection.
    pub zugzwangs: Vec<Board>,
}

impl Census {
    /// The most moves that either side needs to mate.
    pub fn longest_mate(&self) -> u32 {
        self.longest_by_turn[Color::White].max(self.longest_by_turn[Color::Black])
    }

    /// The longer of the two entries in [`longest`](Self::longest).
    pub fn longest_mate_position(&self) -> Option<(Board, Color, Verdict)> {
        let mates = [Color::Black, Color::White].into_iter().filter_map(|side| self.longest[side]);
        mates.max_by_key(|(_, _, verdict)| verdict.mate_in())
    }
}

impl Tables {
    /// Counts the positions of an ending. See [`solve`](Self::solve) for an example.
    pub fn census(&self, material: Material) -> Result<Census, Error> {
        let pawn = material.pieces().find(|piece| piece.role == Role::Pawn);
        let mut to_move = ByColor::<Counts>::default();
        let mut by_square = ByColor::from_fn(|_| [Counts::default(); 64]);
        let mut longest = ByColor::<ByColor<_>>::default();
        let mut zugzwangs = BTreeMap::new();
        for map in self.survey(material)? {
            for turn in Color::ALL {
                to_move[turn].add(&map, turn, Bitboard::ALL);
                count_by_square(&mut by_square[turn], &map, turn, pawn);
                note_longest(&mut longest[turn], &map, turn);
            }
            for board in map.zugzwangs().into_iter().map(|king| map.board(king)) {
                zugzwangs.entry(least_reflection(&board, material)).or_insert(board);
            }
        }
        Ok(Census {
            to_move,
            mapped: pawn.unwrap_or(Piece { color: Color::Black, role: Role::King }),
            draw_shares: by_square.map(|counts| draw_shares(&counts, pawn.is_some())),
            // Of equally long mates, one with the winner to move is the usual one to show.
            longest: ByColor::from_fn(|winner| {
                let mates = [!winner, winner].into_iter().filter_map(|turn| longest[turn][winner]);
                mates.max_by_key(|(_, _, verdict)| verdict.mate_in())
            }),
            longest_by_turn: longest.map(|mates| {
                let moves = Color::ALL.into_iter().filter_map(|winner| mates[winner]?.2.mate_in());
                moves.max().unwrap_or(0)
            }),
            zugzwangs: zugzwangs.into_values().collect(),
        })
    }
}

fn count_by_square(counts: &mut [Counts; 64], map: &KingMap, turn: Color, pawn: Option<Piece>) {
    if let Some(Piece { color, role }) = pawn {
        for square in map.squares_of(color, role) {
            counts[square.index()].add(map, turn, Bitboard::ALL);
        }
    } else {
        for king in map.legal(turn) {
            counts[king.index()].add(map, turn, Bitboard::of(king));
        }
    }
}

/// The survey leaves reflections out, so each square is pooled with its images.
fn draw_shares(counts: &[Counts; 64], has_pawns: bool) -> [f64; 64] {
    std::array::from_fn(|square| {
        let images = Symmetry::all(has_pawns).map(|it| it.square(Square::from_index(square)));
        let (legal, won) = images.map(|at| counts[at.index()]).fold((0, 0), |(legal, won), it| {
            (legal + it.legal, won + it.white_wins + it.black_wins)
        });
        (legal - won) as f64 / legal as f64
    })
}

fn note_longest(
    longest: &mut ByColor<Option<(Board, Color, Verdict)>>,
    map: &KingMap,
    turn: Color,
) {
    for winner in Color::ALL {
        let won = map.ending_in(GameResult::win_for(winner), turn).into_iter();
        let verdicts = won.filter_map(|king| Some((king, map.verdict(king, turn)?)));
        if let Some((king, verdict)) = verdicts.max_by_key(|(_, verdict)| verdict.plies())
            && longest[winner].as_ref().is_none_or(|old| old.2.plies() < verdict.plies())
        {
            longest[winner] = Some((map.board(king), turn, verdict));
        }
    }
}

/// A key that all the reflections of a board share.
fn least_reflection(board: &Board, material: Material) -> Option<[[u64; 6]; 2]> {
    let sides = Color::ALL.into_iter().take(if material == material.swapped() { 2 } else { 1 });
    let keys = sides.flat_map(|side| {
        Symmetry::all(material.pawns() > 0).map(move |symmetry| {
            let seen =
                |color, role| symmetry.squares(board.pieces(color, role).relative_to(side)).0;
            [side, !side].map(|color| Role::ALL.map(|role| seen(color, role)))
        })
    });
    keys.min()
}
