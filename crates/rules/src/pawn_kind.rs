use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Bitboard, Change, ChangeError, Changes, Color, PawnError, Square};

/// A way in which a pawn moves, to both left and right where that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    /// Straight towards the promotion rank.
    Forward,
    /// Diagonally towards the promotion rank.
    Diagonal,
    /// Along the rank; for captures only.
    Sideways,
}

impl Direction {
    const ALL: [Direction; 3] = [Direction::Forward, Direction::Diagonal, Direction::Sideways];
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["forward", "diagonal", "sideways"][*self as usize])
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Directions(u8);

impl Directions {
    const fn of(directions: &[Direction]) -> Directions {
        match directions {
            [] => Directions(0),
            [first, rest @ ..] => Directions(1 << *first as u8 | Directions::of(rest).0),
        }
    }

    #[inline(always)]
    pub(crate) const fn has(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 != 0
    }

    fn list(self) -> Vec<Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.has(direction)).collect()
    }

    /// The squares one move away from `from` in any of these directions.
    #[inline(always)]
    const fn reach(self, color: Color, from: Bitboard) -> Bitboard {
        let [forward, diagonal, sideways] = MASKS[self.index()];
        let beside = from.east().0 | from.west().0;
        Bitboard(
            Bitboard(from.0 & forward | beside & diagonal).forward(color).0 | beside & sideways,
        )
    }

    #[inline(always)]
    const fn index(self) -> usize {
        self.0 as usize % SETS
    }
}

const SETS: usize = 1 << Direction::ALL.len();

/// By set and direction: every square if the set has the direction, and otherwise none.
const MASKS: [[u64; 3]; SETS] = {
    let (mut masks, mut i) = ([[0; 3]; SETS], 0);
    while i < 3 * SETS {
        masks[i / 3][i % 3] = Bitboard::ALL.only_if((i / 3) >> (i % 3) & 1 != 0).0;
        i += 1;
    }
    masks
};

/// [`Directions::reach`] from one square, by set, colour and square.
static REACH: [[[Bitboard; 64]; 2]; SETS] = {
    let (mut table, mut i) = ([[[Bitboard::EMPTY; 64]; 2]; SETS], 0);
    while i < SETS * 2 * 64 {
        let (set, color, from) = (i / 128, i / 64 % 2, i % 64);
        table[set][color][from] =
            Directions(set as u8).reach(Color::ALL[color], Bitboard(1 << from));
        i += 1;
    }
    table
};

/// How a pawn moves. Move generation and evaluation derive everything from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PawnKind {
    pub(crate) steps: Directions,
    pub(crate) captures: Directions,
    pub(crate) double_steps: Directions,
    takes_en_passant: bool,
    /// Only those that make a difference. A single step shows in `double_steps` instead.
    changes: Changes,
}

use Direction::{Diagonal, Forward, Sideways};

impl PawnKind {
    /// The orthodox pawn.
    pub const CHESS: PawnKind = PawnKind::of(&[Forward], &[Diagonal], &[Forward], true);
    /// Steps diagonally and captures straight ahead.
    pub const BEROLINA: PawnKind = PawnKind::of(&[Diagonal], &[Forward], &[Diagonal], true);
    /// A Berolina pawn that also captures sideways.
    pub const BEROLINA_PLUS: PawnKind =
        PawnKind::of(&[Diagonal], &[Forward, Sideways], &[Diagonal], true);
    /// Steps and captures on all three squares ahead.
    pub const SERGEANT: PawnKind =
        PawnKind::of(&[Forward, Diagonal], &[Forward, Diagonal], &[Forward], false);

    const fn of(
        steps: &[Direction],
        captures: &[Direction],
        double_steps: &[Direction],
        takes_en_passant: bool,
    ) -> PawnKind {
        PawnKind {
            steps: Directions::of(steps),
            captures: Directions::of(captures),
            double_steps: Directions::of(double_steps),
            takes_en_passant,
            changes: Changes::NONE,
        }
    }

    /// Checks a definition.
    pub fn new(
        steps: &[Direction],
        captures: &[Direction],
        double_steps: &[Direction],
        takes_en_passant: bool,
    ) -> Result<PawnKind, PawnError> {
        let distinct = |given: &[Direction]| -> Vec<Direction> {
            Direction::ALL.into_iter().filter(|direction| given.contains(direction)).collect()
        };
        if steps.is_empty() || steps.contains(&Sideways) {
            return Err(PawnError::Steps);
        }
        if captures.is_empty() {
            return Err(PawnError::NoCaptures);
        }
        if let Some(&stray) = double_steps.iter().find(|direction| !steps.contains(direction)) {
            return Err(PawnError::DoubleStepWithoutStep(stray));
        }
        match distinct(steps).into_iter().find(|direction| captures.contains(direction)) {
            Some(shared) if takes_en_passant => Err(PawnError::AmbiguousEnPassant(shared)),
            _ => Ok(PawnKind::of(
                &distinct(steps),
                &distinct(captures),
                &distinct(double_steps),
                takes_en_passant,
            )),
        }
    }

    /// This pawn with some changes.
    pub fn with(self, changes: impl IntoIterator<Item = Change>) -> Result<PawnKind, ChangeError> {
        let changes = self.changes.iter().chain(changes).collect::<Changes>().check()?;
        if let Some(other) = changes.iter().find(|change| !change.is_of_pawns()) {
            return Err(ChangeError::NotOfPawns(other));
        }
        if changes.has(Change::Sideways) && self.takes_en_passant && self.captures.has(Sideways) {
            return Err(ChangeError::AmbiguousEnPassant);
        }
        let none = Directions::of(&[]);
        let double_steps = if changes.has(Change::SingleStep) { none } else { self.double_steps };
        let matters =
            |it: &Change| double_steps != none || matches!(it, Change::Sideways | Change::Back);
        Ok(PawnKind { double_steps, changes: changes.iter().filter(matters).collect(), ..self })
    }

    /// The changes that it has, beyond what its directions say.
    #[inline(always)]
    pub const fn changes(self) -> Changes {
        self.changes
    }

    /// Whether it steps and captures as the orthodox pawn does, whatever its changes.
    pub fn is_orthodox(self) -> bool {
        let ways = |kind: PawnKind| (kind.steps, kind.captures, kind.takes_en_passant);
        ways(self) == ways(PawnKind::CHESS)
    }

    /// Whether it can come back to a square that it has left.
    #[inline(always)]
    pub const fn can_return(self) -> bool {
        self.changes.has(Change::Sideways) | self.changes.has(Change::Back)
    }

    /// All 72 valid definitions that have no changes.
    pub fn all() -> impl Iterator<Item = PawnKind> {
        (0..1024_u16).filter_map(|bits| {
            let set = |shift: u16| Directions((bits >> shift & 7) as u8).list();
            PawnKind::new(&set(0), &set(3), &set(6), bits >> 9 != 0).ok()
        })
    }

    /// The directions in which it advances without capturing.
    pub fn step_directions(self) -> Vec<Direction> {
        self.steps.list()
    }

    /// Whether `direction` is one of its [`step_directions`](PawnKind::step_directions).
    #[inline(always)]
    pub const fn steps_in(self, direction: Direction) -> bool {
        self.steps.has(direction)
    }

    /// The directions of its captures.
    pub fn capture_directions(self) -> Vec<Direction> {
        self.captures.list()
    }

    /// The directions in which it may step twice.
    pub fn double_step_directions(self) -> Vec<Direction> {
        self.double_steps.list()
    }

    /// Whether it may capture en passant.
    #[inline(always)]
    pub const fn takes_en_passant(self) -> bool {
        self.takes_en_passant
    }

    /// The squares one step ahead of any of `pawns`, occupied or not.
    #[inline(always)]
    pub fn steps(self, color: Color, pawns: Bitboard) -> Bitboard {
        self.steps.reach(color, pawns)
    }

    /// The squares one step sideways or back from any of `pawns`, occupied or not.
    #[inline(always)]
    pub fn other_steps(self, color: Color, pawns: Bitboard) -> Bitboard {
        let behind = self.steps.reach(!color, pawns) & !Bitboard::rank(color, 0);
        (pawns.east() | pawns.west()).only_if(self.changes.has(Change::Sideways))
            | behind.only_if(self.changes.has(Change::Back))
    }

    /// The squares from which it may step twice.
    #[inline(always)]
    pub(crate) fn double_step_ranks(self, color: Color) -> Bitboard {
        Bitboard::rank(color, 1)
            | Bitboard::rank(color, 2).only_if(self.changes.has(Change::SemiTorpedo))
            | (!Bitboard::rank(color, 0)).only_if(self.changes.has(Change::Torpedo))
    }

    /// The squares that any of `pawns` attacks.
    #[inline(always)]
    pub fn attacks(self, color: Color, pawns: Bitboard) -> Bitboard {
        self.captures.reach(color, pawns)
    }

    /// The squares from which a pawn of `color` would attack any of `targets`.
    #[inline(always)]
    pub fn attackers(self, color: Color, targets: Bitboard) -> Bitboard {
        self.captures.reach(!color, targets)
    }

    /// The squares from which a pawn of `color` would attack `target`.
    #[inline(always)]
    pub fn attackers_of(self, color: Color, target: Square) -> Bitboard {
        REACH[self.captures.index()][!color as usize][target.index()]
    }

    /// The squares that any of `pawns` reaches by a double step through `empty` squares.
    #[inline(always)]
    pub fn double_steps(self, color: Color, pawns: Bitboard, empty: Bitboard) -> Bitboard {
        let ahead = (pawns & self.double_step_ranks(color)).forward(color);
        let straight = (ahead & empty).only_if(self.double_steps.has(Forward));
        let slanted = ((ahead.east() & empty).east() | (ahead.west() & empty).west())
            .only_if(self.double_steps.has(Diagonal));
        (straight | slanted).forward(color) & empty
    }

    /// How unlike two definitions are, 0 if equal. A difference in steps or forward-going captures
    /// counts 4, in sideways captures 3, and in a double step, en passant or a change 1.
    pub fn distance(self, other: PawnKind) -> u32 {
        let differences = |a: Directions, b: Directions| (a.0 ^ b.0).count_ones();
        let sideways = self.captures.has(Sideways) != other.captures.has(Sideways);
        4 * (differences(self.steps, other.steps) + differences(self.captures, other.captures))
            - u32::from(sideways)
            + differences(self.double_steps, other.double_steps)
            + u32::from(self.takes_en_passant != other.takes_en_passant)
            + Change::ALL
                .map(|it| u32::from(self.changes.has(it) != other.changes.has(it)))
                .iter()
                .sum::<u32>()
    }
}
