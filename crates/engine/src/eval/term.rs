//! What a term of the evaluation is. The terms themselves are in `terms.rs`.

use std::fmt;
use std::ops::Range;

use berolina_rules::{Role, Square};

use super::terms;

/// A group of related terms, which the tuner can fit or freeze together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Piece values.
    Material,
    /// Piece-square tables.
    Squares,
    /// Safe mobility.
    Mobility,
    /// How pawns stand towards each other and towards bishops.
    PawnShape,
    /// Pawns on their way to promotion.
    Passers,
    /// Pawns around the king.
    Shelter,
    /// Pieces bearing on the enemy king.
    KingAttack,
    /// Attacks on pieces.
    Threats,
    /// Rook files, outposts and the bishop pair.
    Pieces,
    /// Having the move.
    Tempo,
}

impl Family {
    /// Every family, in the order of the terms.
    pub fn all() -> Vec<Family> {
        let mut families: Vec<Family> = Term::all().map(Term::family).collect();
        families.dedup();
        families
    }

    /// The name used on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Family::Material => "material",
            Family::Squares => "squares",
            Family::Mobility => "mobility",
            Family::PawnShape => "pawn_shape",
            Family::Passers => "passers",
            Family::Shelter => "king_shelter",
            Family::KingAttack => "king_attack",
            Family::Threats => "threats",
            Family::Pieces => "pieces",
            Family::Tempo => "tempo",
        }
    }

    /// Whether the family describes the pawn structure.
    pub fn is_pawn_structure(self) -> bool {
        matches!(self, Family::PawnShape | Family::Passers | Family::Shelter)
    }
}

/// One dimension of a term: what it measures, and a label for each step along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    title: &'static str,
    labels: &'static [&'static str],
}

const NUMERALS: &[&str] = &[
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16",
    "17", "18", "19", "20", "21", "22", "23", "24", "25", "26", "27",
];

impl Axis {
    pub(super) const fn named(title: &'static str, labels: &'static [&'static str]) -> Axis {
        Axis { title, labels }
    }

    pub(super) const fn counted(title: &'static str, first: u8, last: u8) -> Axis {
        Axis::named(title, NUMERALS.split_at(last as usize + 1).0.split_at(first as usize).1)
    }

    /// What the axis measures, such as "rank".
    pub const fn title(self) -> &'static str {
        self.title
    }

    /// A label for each step.
    pub const fn labels(self) -> &'static [&'static str] {
        self.labels
    }
}

/// How a term's values are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// One value.
    Scalar,
    /// A value for each step of an axis.
    List(Axis),
    /// A value for each cell, row by row.
    Table {
        /// The slower index.
        rows: Axis,
        /// The faster index.
        columns: Axis,
    },
    /// A value for each square by its index, seen from the army's own side of the board.
    Board,
}

impl Shape {
    /// The number of values.
    pub const fn size(self) -> usize {
        match self {
            Shape::Scalar => 1,
            Shape::List(axis) => axis.labels.len(),
            Shape::Table { rows, columns } => rows.labels.len() * columns.labels.len(),
            Shape::Board => 64,
        }
    }

    /// The number of values in a row.
    pub const fn width(self) -> usize {
        match self {
            Shape::Table { columns, .. } => columns.labels.len(),
            Shape::Board => 8,
            _ => self.size(),
        }
    }
}

/// An entry in the table of terms.
pub(super) struct Definition {
    pub(super) name: &'static str,
    pub(super) family: Family,
    pub(super) shape: Shape,
    pub(super) description: &'static str,
    pub(super) once_for_each: Option<Role>,
}

impl Definition {
    /// Declares that every piece with this role counts exactly one of the term's values.
    pub(super) const fn each(self, role: Role) -> Definition {
        Definition { once_for_each: Some(role), ..self }
    }
}

/// Makes a constant [`Term`] of each entry, and lists them all in order.
macro_rules! define_terms {
    ($($constant:ident = $definition:expr;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "named after the constants")]
        enum Order { $($constant),* }

        pub(super) const DEFINITIONS: &[Definition] = &[$($definition),*];
        pub(super) const ALL: &[Term] = &[$($constant),*];
        $(pub(crate) const $constant: Term = Term::nth(Order::$constant as usize);)*
    };
}
pub(super) use define_terms;

/// A feature of positions, with a middlegame and an endgame weight for each of its cases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    order: usize,
    first_slot: usize,
    width: usize,
}

/// The number of values in one army's weights.
pub(crate) const SLOTS: usize = slots_before(terms::DEFINITIONS.len());

const fn slots_before(order: usize) -> usize {
    let (mut slots, mut i) = (0, 0);
    while i < order {
        slots += terms::DEFINITIONS[i].shape.size();
        i += 1;
    }
    slots
}

impl Term {
    pub(super) const fn nth(order: usize) -> Term {
        Term {
            order,
            first_slot: slots_before(order),
            width: terms::DEFINITIONS[order].shape.width(),
        }
    }

    /// Every term, in the order of a weights file.
    pub fn all() -> impl Iterator<Item = Term> + Clone {
        terms::ALL.iter().copied()
    }

    /// The term with this name.
    pub fn by_name(name: &str) -> Option<Term> {
        Term::all().find(|term| term.name() == name)
    }

    /// The number of values in one army's weights.
    pub fn slot_count() -> usize {
        SLOTS
    }

    /// The name used in weights files and on the command line.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The group that it belongs to.
    pub fn family(self) -> Family {
        self.definition().family
    }

    /// What it counts, in a sentence.
    pub fn description(self) -> &'static str {
        self.definition().description
    }

    /// How its values are laid out.
    pub fn shape(self) -> Shape {
        self.definition().shape
    }

    /// Names one of its values, such as "e4" or "stoppers: 0, rank: 6". A scalar's name is empty.
    ///
    /// # Panics
    ///
    /// If there is no such value.
    pub fn case_name(self, index: usize) -> String {
        let step = |axis: Axis, index: usize| format!("{}: {}", axis.title, axis.labels[index]);
        match self.shape() {
            Shape::Scalar => String::new(),
            Shape::List(axis) => step(axis, index),
            Shape::Table { rows, columns } => {
                format!("{}, {}", step(rows, index / self.width), step(columns, index % self.width))
            }
            Shape::Board => Square::from_index(index).to_string(),
        }
    }

    /// The role, if every such piece counts exactly one of the term's values. A constant can then
    /// move between the term and that piece's material value without changing the evaluation.
    pub fn once_for_each(self) -> Option<Role> {
        self.definition().once_for_each
    }

    /// Where its values lie within one army's. Slots may move between releases; names do not.
    pub fn slots(self) -> Range<usize> {
        self.first_slot..self.first_slot + self.shape().size()
    }

    /// The slot of a list's or board's value, or with 0 of a scalar.
    #[inline(always)]
    pub(super) fn at(self, index: usize) -> Slot {
        debug_assert!(index < self.shape().size(), "{self:?} has no value {index}");
        Slot(self.first_slot + index)
    }

    /// The slot of a table's value.
    #[inline(always)]
    pub(super) fn cell(self, row: usize, column: usize) -> Slot {
        debug_assert!(column < self.width, "{self:?} has no column {column}");
        self.at(row * self.width + column)
    }

    fn definition(self) -> &'static Definition {
        &terms::DEFINITIONS[self.order]
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The place of one value within an army's weights.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot(pub(super) usize);
