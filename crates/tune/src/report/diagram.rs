//! Finds a picture for a pawn term by asking the evaluation, so that it is right for any pawn.

use berolina_engine::{Term, Tracer};
use berolina_plot::Diagram;
use berolina_rules::Color::{Black, White};
use berolina_rules::{Board, Color, PawnKind, Piece, Position, Role, Square, Variant};

use super::army::Army;

type Man = (Square, Piece);

/// Squares for the men that a position needs and a diagram leaves out: the white king, the black
/// king, and a black pawn that keeps the position from being a known ending. A term must count
/// with each set, which shows that it is owed to the men that are drawn.
const EXTRAS: [[&str; 3]; 4] =
    [["a1", "h8", "h2"], ["h3", "b8", "a2"], ["b7", "h5", "g2"], ["g8", "f1", "b2"]];

pub(super) struct Illustrator {
    tracer: Tracer,
    /// With the army as White.
    variant: Variant,
    first_slot: usize,
    extras: [[Man; 3]; EXTRAS.len()],
    /// The men that may be drawn, the plainest first.
    men: Vec<Man>,
}

impl Illustrator {
    pub(super) fn new(army: &Army) -> Self {
        let variant = army.weights.variant();
        let piece = |color, role| Piece { color, role };
        let extras = EXTRAS.map(|names| {
            let pieces =
                [piece(White, Role::King), piece(Black, Role::King), piece(Black, Role::Pawn)];
            std::array::from_fn(|at| (Square::from_name(names[at]).expect("a square"), pieces[at]))
        });

        let mut squares: Vec<Square> =
            Square::all().filter(|square| (2..6).contains(&square.file())).collect();
        squares.sort_by_key(|square| square.file().abs_diff(3) + square.rank().abs_diff(3));
        let pieces = [Role::Pawn, Role::Bishop, Role::King]
            .map(|role| Color::ALL.map(|color| piece(color, role)));
        let men = pieces
            .as_flattened()
            .iter()
            .flat_map(|&piece| squares.iter().map(move |&square| (square, piece)));
        Self {
            tracer: Tracer::new(army.weights),
            variant: if army.index == 0 { variant } else { variant.swapped() },
            first_slot: army.index * Term::slot_count(),
            extras,
            men: men
                .filter(|(square, piece)| {
                    piece.role != Role::Pawn || (1..7).contains(&square.rank())
                })
                .collect(),
        }
    }

    pub(super) fn diagram(&mut self, term: Term, case: usize) -> Option<Diagram> {
        let mut board = Board::EMPTY;
        let men = self.smallest(self.first_slot + term.slots().start + case)?;
        men.iter().for_each(|&(square, piece)| board.set(square, Some(piece)));

        let named: Vec<String> =
            men.iter().map(|(square, piece)| format!("{}{square}", piece.letter())).collect();
        let inverted = self.variant.kinds().map(|kind| kind != PawnKind::CHESS);
        Some(
            Diagram::new(named.join(" "), &board.placement())
                .inverted_pawns(inverted[White], inverted[Black]),
        )
    }

    /// A pawn on the d-file, and up to two more men, for which the slot counts for White.
    fn smallest(&mut self, slot: usize) -> Option<Vec<Man>> {
        let men = self.men.clone();
        let pawns = men.iter().copied().filter(|(_, piece)| piece.role == Role::Pawn);
        let ones = pawns.clone().filter(|(square, _)| square.file() == 3);
        let twos =
            men.iter().flat_map(|&second| ones.clone().map(move |first| vec![first, second]));
        let threes = twos
            .clone()
            .flat_map(|two| pawns.clone().map(move |third| [&two[..], &[third]].concat()));
        let mut placements = ones.clone().map(|first| vec![first]).chain(twos).chain(threes);
        placements
            .find(|men| (0..EXTRAS.len()).all(|set| self.counts(slot, men, set) == Some(true)))
    }

    /// Whether the slot counts for White, unless the men and this set of extras make no position.
    fn counts(&mut self, slot: usize, men: &[Man], set: usize) -> Option<bool> {
        let is_drawn =
            |piece: Piece| piece.role == Role::King && men.iter().any(|man| man.1 == piece);
        let extras = self.extras[set].into_iter().filter(|&(_, piece)| !is_drawn(piece));
        let mut board = Board::EMPTY;
        for (square, piece) in men.iter().copied().chain(extras) {
            board.piece_at(square).is_none().then(|| board.set(square, Some(piece)))?;
        }
        let position = Color::ALL
            .into_iter()
            .find_map(|turn| Position::from_board(&self.variant, &board, turn).ok())?;
        let trace = self.tracer.trace(&position)?;
        Some(trace.side_counts(White).iter().any(|&(counted, _)| counted == slot))
    }
}
