//! Finds a picture for a pawn term by asking the evaluation, so that it is right for any pawn.

use berolina_engine::{Term, Tracer, Weights};
use berolina_report::Diagram;
use berolina_rules::Color::{Black, White};
use berolina_rules::{Board, Color, Piece, Position, Role, Square, Variant};

type Man = (Square, Piece);

/// Squares for the men that a position needs and a diagram leaves out: the white king, the black
/// king, and a black pawn that keeps the position from being a known ending. A term must count
/// with each set, which shows that it is owed to the men that are drawn.
const EXTRAS: [[&str; 3]; 4] =
    [["a1", "h8", "h2"], ["h3", "b8", "a2"], ["b7", "h5", "g2"], ["g8", "f1", "b2"]];

/// A king that is left out may spoil the term on this many squares, as by standing in a pawn's way.
const MOST_KING_MISSES: usize = 4;

/// Draws the pawn-structure terms of one army, as White.
pub struct Illustrator {
    tracer: Tracer,
    /// With the army as White.
    variant: Variant,
    first_slot: usize,
    extras: [[Man; 3]; EXTRAS.len()],
    /// The men that may be drawn, the plainest first.
    men: Vec<Man>,
}

impl Illustrator {
    /// For the first or second army of these weights, whose values play no part.
    pub fn new(weights: &Weights, army: usize) -> Self {
        let variant = weights.variant();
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
            tracer: Tracer::new(weights),
            variant: if army == 0 { variant } else { variant.swapped() },
            first_slot: army * Term::slot_count(),
            extras,
            men: men
                .filter(|(square, piece)| {
                    piece.role != Role::Pawn || (1..7).contains(&square.rank())
                })
                .collect(),
        }
    }

    /// A smallest position in which the case counts. The man who earns it is ringed, and dots show
    /// where White's pawns step.
    pub fn diagram(&mut self, term: Term, case: usize) -> Option<Diagram> {
        let mut board = Board::EMPTY;
        let men = self.smallest(self.first_slot + term.slots().start + case)?;
        men.iter().for_each(|&(square, piece)| board.set(square, Some(piece)));

        let named: Vec<String> =
            men.iter().map(|(square, piece)| format!("{}{square}", piece.letter())).collect();
        let inverted = self.variant.rules().pawns().map(|kind| !kind.is_orthodox());
        let diagram = Diagram::new(named.join(" "), &board.placement())
            .inverted_pawns(inverted[White], inverted[Black]);
        let steps = self.variant.rules().pawn(White).steps(White, board.pieces(White, Role::Pawn));
        let position = self.position(&men, &self.extras[0])?;
        let subjects = self.tracer.subjects(&position, White, term, case) & board.occupied();
        let diagram =
            (steps & !board.occupied()).into_iter().map(Square::index).fold(diagram, Diagram::dot);
        Some(subjects.into_iter().map(Square::index).fold(diagram, Diagram::ring))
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
        placements.find(|men| self.shows(slot, men))
    }

    /// Whether the slot counts for these men, wherever the others stand.
    fn shows(&mut self, slot: usize, men: &[Man]) -> bool {
        let extras = self.extras;
        extras.iter().all(|extras| self.counts(slot, men, extras) == Some(true))
            && [0, 1].into_iter().all(|king| {
                let mut moved = extras[0];
                let misses = Square::all().filter(|&square| {
                    moved[king].0 = square;
                    self.counts(slot, men, &moved) == Some(false)
                });
                misses.count() <= MOST_KING_MISSES
            })
    }

    /// Whether the slot counts for White, unless the men and the extras make no position.
    fn counts(&mut self, slot: usize, men: &[Man], extras: &[Man]) -> Option<bool> {
        let trace = self.tracer.trace(&self.position(men, extras)?)?;
        Some(trace.side_counts(White).iter().any(|&(counted, _)| counted == slot))
    }

    fn position(&self, men: &[Man], extras: &[Man]) -> Option<Position> {
        let is_drawn =
            |piece: Piece| piece.role == Role::King && men.iter().any(|man| man.1 == piece);
        let extras = extras.iter().copied().filter(|&(_, piece)| !is_drawn(piece));
        let mut board = Board::EMPTY;
        for (square, piece) in men.iter().copied().chain(extras) {
            board.piece_at(square).is_none().then(|| board.set(square, Some(piece)))?;
        }
        Color::ALL
            .into_iter()
            .find_map(|turn| Position::from_board(&self.variant, &board, turn).ok())
    }
}
