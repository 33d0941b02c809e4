//! The numbers that make an engine: a value for each case of each term, and the search constants.

mod builtin;
mod read;
mod write;

use std::collections::BTreeMap;

use berolina_rules::{ByColor, Changes, Color, Pawn, PawnKind, Rules, Variant};

use crate::constants::Constants;
use crate::terms::{self, SLOTS};
use crate::{ConstantError, SearchConstant, Term};

/// The key in [`Weights::origin`] that says whose values an army has taken.
const BORROWING: &str = "borrowing";

/// The textbook values of pawn, knight, bishop, rook and queen.
const PIECE_VALUES: [i16; 5] = [100, 300, 300, 500, 900];

/// The evaluation that weights are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Linear,
    Tables,
}

impl Kind {
    const ALL: [Kind; 2] = [Kind::Linear, Kind::Tables];

    /// The file's `evaluator`.
    fn name(self) -> &'static str {
        match self {
            Kind::Linear => "linear",
            Kind::Tables => "tables",
        }
    }

    /// The file's `format`: the first that will do, so that older programs read all they can.
    fn format(self, has_changes: bool) -> i64 {
        match self {
            _ if has_changes => 3,
            Kind::Linear => 1,
            Kind::Tables => 2,
        }
    }
}

/// The terms that a file lacked. Equal weights are equal whatever files they came from.
#[derive(Clone, Debug, Default, Eq)]
struct Missing(Vec<Term>);

impl PartialEq for Missing {
    fn eq(&self, _: &Missing) -> bool {
        true
    }
}

/// One weight, in centipawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    /// With all pieces on the board.
    pub mg: i16,
    /// With only kings and pawns.
    pub eg: i16,
}

/// Evaluation weights and search constants for a pair of pawns, in either colour order.
///
/// Two different pawns make two *armies*, each with values of its own. Army 0 is White's in
/// [`variant`](Weights::variant).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    kind: Kind,
    variant: Variant,
    armies: Vec<Pawn>,
    values: Vec<Value>,
    constants: Constants,
    origin: BTreeMap<String, String>,
    missing: Missing,
}

impl Weights {
    /// Piece values of 100, 300, 300, 500 and 900, and nothing else.
    pub fn material(variant: &Variant) -> Weights {
        let mut weights = Weights::zero(variant);
        for army in 0..weights.armies.len() {
            let values = PIECE_VALUES.map(|value| Value { mg: value, eg: value });
            weights.values_mut(army, terms::MATERIAL).copy_from_slice(&values);
        }
        weights
    }

    fn zero(variant: &Variant) -> Weights {
        let count = if variant.is_symmetric() { 1 } else { 2 };
        Weights {
            kind: Kind::Linear,
            variant: if count == 1 { variant.with_army_of(Color::White) } else { variant.clone() },
            armies: Color::ALL[..count].iter().map(|&color| variant.pawn(color).clone()).collect(),
            values: vec![Value::default(); count * SLOTS],
            constants: Constants::default(),
            origin: BTreeMap::new(),
            missing: Missing::default(),
        }
    }

    /// Whether these are tables: material, piece-square tables and tempo, blended by the phase.
    ///
    /// Their evaluation has no other term, no scale for drawish endings and no rule for a bare
    /// king, so any engine can reproduce it in a few lines.
    pub fn is_tables(&self) -> bool {
        self.kind == Kind::Tables
    }

    /// The material, squares and tempo of these weights, as [tables](Weights::is_tables).
    ///
    /// ```
    /// use berolina_engine::Weights;
    /// use berolina_rules::{Position, Variant};
    ///
    /// let variant = Variant::berolina();
    /// let tables = Weights::material(&variant).to_tables();
    /// let rook_ahead = Position::from_fen(&variant, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1")?;
    /// assert_eq!(tables.evaluate(&rook_ahead), 500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn to_tables(&self) -> Weights {
        let mut tables = Weights { kind: Kind::Tables, ..self.clone() };
        for term in Term::all().filter(|term| !term.family().is_in_tables()) {
            for army in 0..self.armies.len() {
                tables.values_mut(army, term).fill(Value::default());
            }
        }
        tables.missing.0.retain(|term| term.family().is_in_tables());
        tables
    }

    /// The terms that these weights evaluate: all of them, or those of [tables](Weights::is_tables).
    pub fn terms(&self) -> impl Iterator<Item = Term> + Clone + use<> {
        let is_tables = self.is_tables();
        Term::all().filter(move |term| !is_tables || term.family().is_in_tables())
    }

    /// Whether any army has a value other than zero for the term.
    pub fn uses(&self, term: Term) -> bool {
        let mut values = (0..self.armies.len()).flat_map(|army| self.values(army, term));
        values.any(|&value| value != Value::default())
    }

    /// The terms that the file of these weights lacked for some army, and that were taken as zero.
    pub fn missing_terms(&self) -> &[Term] {
        &self.missing.0
    }

    /// What to tell whoever loaded the file of these weights, if it lacked terms.
    pub fn caution(&self) -> Option<String> {
        let names: Vec<&str> = self.missing_terms().iter().map(|term| term.name()).collect();
        let (missing, all) = (names.len(), self.terms().count());
        (missing > 0).then(|| {
            format!("it lacks {missing} of {all} terms, which count as zero: {}", names.join(", "))
        })
    }

    /// The variant that the weights were made for.
    pub fn variant(&self) -> Variant {
        self.variant.clone()
    }

    /// Whether the weights were made for these rules, with the armies in either colour order.
    pub fn fits(&self, variant: &Variant) -> bool {
        self.variant.rules().same_but_for_colours(variant.rules())
    }

    /// The weights for another variant: each army takes the values of the closest pawn here.
    #[must_use]
    pub fn adapted_to(&self, variant: &Variant) -> Weights {
        Weights::borrowed(variant, |kind| (self.clone(), self.closest_army(kind)))
    }

    /// Assembles weights from the army that `lender` finds for each pawn.
    fn borrowed(variant: &Variant, lender: impl Fn(PawnKind) -> (Weights, usize)) -> Weights {
        let mut weights = Weights::zero(variant);
        let mut loans = Vec::new();
        for (army, pawn) in weights.armies.iter().enumerate().rev() {
            let (source, from) = lender(variant.rules().pawn(Color::ALL[army]));
            weights.values[army * SLOTS..][..SLOTS].copy_from_slice(source.army_values(from));
            if !source.fits(variant) {
                let (name, lent) = (pawn.name(), source.armies[from].name());
                let lender = source.variant();
                let loan = match variant.is_symmetric() && name == lent {
                    true => format!("{variant} borrows the weights of {lender}"),
                    false => format!("{name} borrows the {lent} army of {lender}"),
                };
                loans.insert(0, loan);
            }
            (weights.kind, weights.missing) = (source.kind, source.missing);
            (weights.constants, weights.origin) = (source.constants, source.origin);
        }
        if !loans.is_empty() {
            weights.origin = BTreeMap::from([(BORROWING.to_owned(), loans.join(", and "))]);
        }
        weights
    }

    /// Which armies use values tuned for another variant, in words, if any do.
    pub fn borrowing(&self) -> Option<&str> {
        self.origin.get(BORROWING).map(String::as_str)
    }

    /// The pawn of each army: one, or two if they differ.
    pub fn armies(&self) -> &[Pawn] {
        &self.armies
    }

    /// The army that plays each colour under these rules.
    pub fn armies_for(&self, rules: Rules) -> ByColor<usize> {
        rules.pawns().map(|kind| self.closest_army(kind))
    }

    fn closest_army(&self, kind: PawnKind) -> usize {
        (0..self.armies.len())
            .min_by_key(|&army| self.variant.rules().pawn(Color::ALL[army]).distance(kind))
            .unwrap_or(0)
    }

    /// One army's values for a term, in the order of its [`Shape`](crate::Shape).
    ///
    /// # Panics
    ///
    /// If there is no such army.
    pub fn values(&self, army: usize, term: Term) -> &[Value] {
        &self.army_values(army)[term.slots()]
    }

    /// Like [`values`](Weights::values), for changing them.
    pub fn values_mut(&mut self, army: usize, term: Term) -> &mut [Value] {
        &mut self.values[army * SLOTS..][term.slots()]
    }

    pub(crate) fn army_values(&self, army: usize) -> &[Value] {
        &self.values[army * SLOTS..][..SLOTS]
    }

    /// Every value: [`Term::slot_count`] for army 0, then as many for army 1 if there is one.
    pub fn all_values(&self) -> &[Value] {
        &self.values
    }

    /// Like [`all_values`](Weights::all_values), for changing them.
    pub fn all_values_mut(&mut self) -> &mut [Value] {
        &mut self.values
    }

    /// The value of a search constant.
    pub fn constant(&self, constant: SearchConstant) -> i32 {
        self.constants.get(constant)
    }

    /// Sets a search constant to a value within its range.
    pub fn set_constant(
        &mut self,
        constant: SearchConstant,
        value: i32,
    ) -> Result<(), ConstantError> {
        self.constants.set(constant, value)
    }

    pub(crate) fn constants(&self) -> &Constants {
        &self.constants
    }

    /// Notes on where the weights came from. They are stored, and play no part in a game.
    pub fn origin(&self) -> &BTreeMap<String, String> {
        &self.origin
    }

    /// Like [`origin`](Weights::origin), for changing the notes.
    pub fn origin_mut(&mut self) -> &mut BTreeMap<String, String> {
        &mut self.origin
    }
}

/// The variant of a file that lists a pawn for each army.
pub(crate) fn variant_of_armies(pawns: &[Pawn], changes: Changes) -> Result<Variant, String> {
    let wrong_count = || "there must be one army, or two whose pawns differ".to_owned();
    let ([white @ black] | [white, black]) = pawns else { return Err(wrong_count()) };
    let variant = Variant::new(white.clone(), black.clone()).with(changes);
    let variant = variant.map_err(|error| error.to_string())?;
    (variant.is_symmetric() == (pawns.len() == 1)).then_some(variant).ok_or_else(wrong_count)
}

/// Where the value at `index` in a file lies in the term. Files show a board with rank 8 first.
fn file_order(term: Term, index: usize) -> usize {
    if term.shape() == crate::Shape::Board { index ^ 56 } else { index }
}
