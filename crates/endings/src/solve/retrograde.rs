//! Retrograde analysis of one slice, a bitboard of positions at a time.
//!
//! A position is won in n + 1 moves if a move leads to a loss in n. It is lost in n if every move
//! leads to a win in at most n. Only the neighbours of newly decided positions are examined, and
//! what is never decided is a draw.

use std::ops::Range;

use berolina_rules::{Bitboard, ByColor, Change, Color};

use super::exits::Solved;
use super::graph::Graph;
use crate::index::Index;
use crate::placement::Placement;
use crate::value::{self, DRAW, MAX_MOVES, NONE, Row, Value, loss_in, win_in};

/// Some positions, as rows of the slice with the black king's squares in each.
type Positions = Vec<(usize, Bitboard)>;

/// The values of these rows, for each side to move.
pub(super) fn solve_slice(solved: &Solved<'_>, rows: Range<usize>) -> ByColor<Vec<Row>> {
    let mut slice = Slice::new(solved, rows.clone());
    let mut lost = ByColor::from_fn(|turn| slice.find_mates(solved.index, rows.clone(), turn));
    for moves in 1.. {
        let is_settled = |turn| lost[turn].is_empty() && slice.sides[turn].waiting_exits == 0;
        if Color::ALL.into_iter().all(is_settled) {
            break;
        }
        assert!(moves <= MAX_MOVES, "a mate is too long for a table's bytes");
        let won = ByColor::from_fn(|turn| slice.find_wins(turn, moves, &lost[!turn]));
        lost = ByColor::from_fn(|turn| slice.find_losses(turn, moves, &won[!turn]));
    }
    slice.sides.map(|side| side.values)
}

struct Slice<'a> {
    graph: Graph<'a>,
    sides: ByColor<Side>,
    /// By row, the positions to examine in the current step. Empty between steps.
    candidates: Vec<Bitboard>,
}

/// What is known of the positions with one side to move. Each list but `exits` is by row.
struct Side {
    values: Vec<Row>,
    /// Legal, and neither won nor lost so far.
    undecided: Vec<Bitboard>,
    /// Legal, and not won so far: the opponent escapes defeat by moving here.
    not_won: Vec<Bitboard>,
    /// With an exit that is better than the losses being sought.
    held: Vec<Bitboard>,
    /// By value, the positions whose best exit has it. They wait until the search gets that far.
    exits: Vec<Positions>,
    waiting_exits: usize,
}

impl Side {
    fn new(solved: &Solved<'_>, rows: Range<usize>, turn: Color) -> Side {
        let mut values = Vec::with_capacity(rows.len());
        let mut legal = Vec::with_capacity(rows.len());
        let mut held = vec![Bitboard::EMPTY; rows.len()];
        let mut exits = vec![Positions::new(); usize::from(Value::MAX) + 1];
        for (row, number) in rows.enumerate() {
            let placement = Placement::of_row(solved.index, number);
            let kings = placement.legal(turn);
            legal.push(kings);
            values.push(value::mask(kings).map(|bits| bits & DRAW));
            if kings.is_empty() {
                continue;
            }
            let best = solved.best_exits(&placement, turn, kings);
            held[row] = value::squares_where(&best, |worth| worth != NONE);
            let mut decisive = held[row] & value::squares_where(&best, |worth| worth != DRAW);
            while let Some(king) = decisive.first() {
                let worth = best[king.index()];
                let alike = value::squares_where(&best, |other| other == worth);
                exits[usize::from(worth)].push((row, alike));
                decisive ^= alike;
            }
        }
        let waiting_exits = exits.iter().map(Vec::len).sum();
        Side { values, undecided: legal.clone(), not_won: legal, held, exits, waiting_exits }
    }

    fn take_exits(&mut self, worth: Value) -> Positions {
        let exits = std::mem::take(&mut self.exits[usize::from(worth)]);
        self.waiting_exits -= exits.len();
        exits
    }

    fn decide(&mut self, positions: &Positions, value: Value) {
        for &(row, kings) in positions {
            self.undecided[row] ^= kings;
            self.not_won[row] ^= kings.only_if(value > DRAW);
            kings.into_iter().for_each(|king| self.values[row][king.index()] = value);
        }
    }
}

impl<'a> Slice<'a> {
    fn new(solved: &Solved<'a>, rows: Range<usize>) -> Slice<'a> {
        Slice {
            sides: ByColor::from_fn(|turn| Side::new(solved, rows.clone(), turn)),
            candidates: vec![Bitboard::EMPTY; rows.len()],
            graph: Graph::new(solved.index, rows),
        }
    }

    fn find_mates(&mut self, index: &Index, rows: Range<usize>, turn: Color) -> Positions {
        let stalemates = Bitboard::ALL.only_if(index.rules().has(Change::StalemateWins));
        for (row, candidates) in rows.zip(&mut self.candidates) {
            *candidates = Placement::of_row(index, row).checks(turn) | stalemates;
        }
        self.find_losses(turn, 0, &Positions::new())
    }

    /// The wins in so many moves, given the opponent's losses in one move less.
    fn find_wins(&mut self, turn: Color, moves: u8, lost: &Positions) -> Positions {
        for (row, kings) in self.sides[turn].take_exits(win_in(moves)) {
            self.candidates[row] |= kings;
        }
        let won = self.undecided_candidates(turn, lost);
        self.sides[turn].decide(&won, win_in(moves));
        won
    }

    /// The losses in so many moves, given the opponent's wins in as many.
    fn find_losses(&mut self, turn: Color, moves: u8, won: &Positions) -> Positions {
        for (row, kings) in self.sides[turn].take_exits(loss_in(moves)) {
            self.sides[turn].held[row] ^= kings;
            self.candidates[row] |= kings;
        }
        let mut lost = self.undecided_candidates(turn, won);
        let (held, refuges) = (&self.sides[turn].held, &self.sides[!turn].not_won);
        lost.retain_mut(|(row, kings)| {
            *kings = self.graph.without_move_to(refuges, turn, *row, *kings & !held[*row]);
            kings.any()
        });
        self.sides[turn].decide(&lost, loss_in(moves));
        lost
    }

    /// Takes the undecided among the candidates and among the predecessors of `decided`.
    fn undecided_candidates(&mut self, turn: Color, decided: &Positions) -> Positions {
        for &(row, kings) in decided {
            self.graph.mark_predecessors(&mut self.candidates, turn, row, kings);
        }
        let rows = self.candidates.iter_mut().zip(&self.sides[turn].undecided);
        let found = rows.map(|(candidates, &undecided)| std::mem::take(candidates) & undecided);
        found.enumerate().filter(|(_, kings)| kings.any()).collect()
    }
}
