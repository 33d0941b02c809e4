//! What a term of the evaluation is. The terms themselves are in `terms.rs`.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use berolina_rules::{Role, Square};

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

    /// Whether [tables](crate::Weights::is_tables) have the family: material, squares and tempo.
    pub fn is_in_tables(self) -> bool {
        matches!(self, Family::Material | Family::Squares | Family::Tempo)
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
    pub(crate) const fn named(title: &'static str, labels: &'static [&'static str]) -> Axis {
        Axis { title, labels }
    }

    pub(crate) const fn counted(title: &'static str, first: u8, last: u8) -> Axis {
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
pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) family: Family,
    pub(crate) shape: Shape,
    pub(crate) description: &'static str,
    pub(crate) once_for_each: Option<Role>,
}

impl Definition {
    /// Declares that every piece with this role counts exactly one of the term's values.
    pub(crate) const fn each(self, role: Role) -> Definition {
        Definition { once_for_each: Some(role), ..self }
    }
}

/// A feature of positions, with a middlegame and an endgame weight for each of its cases.
#[derive(Clone, Copy)]
pub struct Term {
    definition: &'static Definition,
    first_slot: usize,
    width: usize,
}

impl Term {
    /// The term at this place in a table, whose slots follow those of the entries before it.
    pub(crate) const fn nth(table: &'static [Definition], order: usize) -> Term {
        let (mut first_slot, mut earlier) = (0, 0);
        while earlier < order {
            first_slot += table[earlier].shape.size();
            earlier += 1;
        }
        Term { definition: &table[order], first_slot, width: table[order].shape.width() }
    }

    /// The name used in weights files and on the command line.
    pub fn name(self) -> &'static str {
        self.definition.name
    }

    /// The group that it belongs to.
    pub fn family(self) -> Family {
        self.definition.family
    }

    /// What it counts, in a sentence.
    pub fn description(self) -> &'static str {
        self.definition.description
    }

    /// How its values are laid out.
    pub fn shape(self) -> Shape {
        self.definition.shape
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
        self.definition.once_for_each
    }

    /// Where its values lie within one army's. Slots may move between releases; names do not.
    pub const fn slots(self) -> Range<usize> {
        self.first_slot..self.first_slot + self.definition.shape.size()
    }

    /// The slot of a list's or board's value, or with 0 of a scalar.
    #[inline(always)]
    pub(crate) fn at(self, index: usize) -> Slot {
        debug_assert!(index < self.shape().size(), "{self:?} has no value {index}");
        Slot(self.first_slot + index)
    }

    /// The slot of a table's value.
    #[inline(always)]
    pub(crate) fn cell(self, row: usize, column: usize) -> Slot {
        debug_assert!(column < self.width, "{self:?} has no column {column}");
        self.at(row * self.width + column)
    }
}

// A term is known by its first slot.

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.first_slot == other.first_slot
    }
}

impl Eq for Term {}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        self.first_slot.cmp(&other.first_slot)
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.first_slot.hash(state);
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The place of one value within an army's weights.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot(pub(crate) usize);
