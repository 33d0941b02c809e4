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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PawnKind(
    /// From the top: steps, captures, double steps, en passant and changes. In one word, a single
    /// comparison picks the move generator's copy for a usual pawn.
    u16,
);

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
        let ways = [Directions::of(steps), Directions::of(captures), Directions::of(double_steps)];
        PawnKind::pack(ways, takes_en_passant, Changes::NONE)
    }

    const fn pack(ways: [Directions; 3], takes_en_passant: bool, changes: Changes) -> PawnKind {
        let [Directions(steps), Directions(captures), Directions(double_steps)] = ways;
        let ways = (steps as u16) << 6 | (captures as u16) << 3 | double_steps as u16;
        PawnKind(ways << 6 | (takes_en_passant as u16) << 5 | changes.0 as u16)
    }

    #[inline(always)]
    pub(crate) const fn step_set(self) -> Directions {
        Directions((self.0 >> 12) as u8 & 7)
    }

    #[inline(always)]
    pub(crate) const fn capture_set(self) -> Directions {
        Directions((self.0 >> 9) as u8 & 7)
    }

    #[inline(always)]
    pub(crate) const fn double_step_set(self) -> Directions {
        Directions((self.0 >> 6) as u8 & 7)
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
        let changes = self.changes().iter().chain(changes).collect::<Changes>().check()?;
        if let Some(other) = changes.iter().find(|change| !change.is_of_pawns()) {
            return Err(ChangeError::NotOfPawns(other));
        }
        if changes.has(Change::Sideways)
            && self.takes_en_passant()
            && self.capture_set().has(Sideways)
        {
            return Err(ChangeError::AmbiguousEnPassant);
        }
        let none = Directions::of(&[]);
        let double_steps =
            if changes.has(Change::SingleStep) { none } else { self.double_step_set() };
        let matters =
            |it: &Change| double_steps != none || matches!(it, Change::Sideways | Change::Back);
        let ways = [self.step_set(), self.capture_set(), double_steps];
        Ok(PawnKind::pack(ways, self.takes_en_passant(), changes.iter().filter(matters).collect()))
    }

    /// The changes that make a difference to it. A single step shows in its directions instead.
    #[inline(always)]
    pub const fn changes(self) -> Changes {
        Changes(self.0 as u8 & 0x1F)
    }

    /// Whether it steps and captures as the orthodox pawn does, whatever its changes.
    pub fn is_orthodox(self) -> bool {
        let ways = |kind: PawnKind| (kind.step_set(), kind.capture_set(), kind.takes_en_passant());
        ways(self) == ways(PawnKind::CHESS)
    }

    /// Whether it can come back to a square that it has left.
    #[inline(always)]
    pub const fn can_return(self) -> bool {
        self.changes().has(Change::Sideways) | self.changes().has(Change::Back)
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
        self.step_set().list()
    }

    /// Whether `direction` is one of its [`step_directions`](PawnKind::step_directions).
    #[inline(always)]
    pub const fn steps_in(self, direction: Direction) -> bool {
        self.step_set().has(direction)
    }

    /// The directions of its captures.
    pub fn capture_directions(self) -> Vec<Direction> {
        self.capture_set().list()
    }

    /// The directions in which it may step twice.
    pub fn double_step_directions(self) -> Vec<Direction> {
        self.double_step_set().list()
    }

    /// Whether it may capture en passant.
    #[inline(always)]
    pub const fn takes_en_passant(self) -> bool {
        self.0 >> 5 & 1 != 0
    }

    /// The squares one step ahead of any of `pawns`, occupied or not.
    #[inline(always)]
    pub fn steps(self, color: Color, pawns: Bitboard) -> Bitboard {
        self.step_set().reach(color, pawns)
    }

    /// The squares one step sideways or back from any of `pawns`, occupied or not.
    #[inline(always)]
    pub fn other_steps(self, color: Color, pawns: Bitboard) -> Bitboard {
        let behind = self.step_set().reach(!color, pawns) & !Bitboard::rank(color, 0);
        (pawns.east() | pawns.west()).only_if(self.changes().has(Change::Sideways))
            | behind.only_if(self.changes().has(Change::Back))
    }

    /// The squares from which it may step twice.
    #[inline(always)]
    pub(crate) fn double_step_ranks(self, color: Color) -> Bitboard {
        Bitboard::rank(color, 1)
            | Bitboard::rank(color, 2).only_if(self.changes().has(Change::SemiTorpedo))
            | (!Bitboard::rank(color, 0)).only_if(self.changes().has(Change::Torpedo))
    }

    /// The squares that any of `pawns` attacks.
    #[inline(always)]
    pub fn attacks(self, color: Color, pawns: Bitboard) -> Bitboard {
        self.capture_set().reach(color, pawns)
    }

    /// The squares from which a pawn of `color` would attack any of `targets`.
    #[inline(always)]
    pub fn attackers(self, color: Color, targets: Bitboard) -> Bitboard {
        self.capture_set().reach(!color, targets)
    }

    /// The squares from which a pawn of `color` would attack `target`.
    #[inline(always)]
    pub fn attackers_of(self, color: Color, target: Square) -> Bitboard {
        REACH[self.capture_set().index()][!color as usize][target.index()]
    }

    /// The squares that any of `pawns` reaches by a double step through `empty` squares.
    #[inline(always)]
    pub fn double_steps(self, color: Color, pawns: Bitboard, empty: Bitboard) -> Bitboard {
        let ahead = (pawns & self.double_step_ranks(color)).forward(color);
        let straight = (ahead & empty).only_if(self.double_step_set().has(Forward));
        let slanted = ((ahead.east() & empty).east() | (ahead.west() & empty).west())
            .only_if(self.double_step_set().has(Diagonal));
        (straight | slanted).forward(color) & empty
    }

    /// How unlike two definitions are, 0 if equal. A difference in steps or forward-going captures
    /// counts 4, in sideways captures 3, and in a double step, en passant or a change 1.
    pub fn distance(self, other: PawnKind) -> u32 {
        let differences = |a: Directions, b: Directions| (a.0 ^ b.0).count_ones();
        let sideways = self.capture_set().has(Sideways) != other.capture_set().has(Sideways);
        4 * (differences(self.step_set(), other.step_set())
            + differences(self.capture_set(), other.capture_set()))
            - u32::from(sideways)
            + differences(self.double_step_set(), other.double_step_set())
            + u32::from(self.takes_en_passant() != other.takes_en_passant())
            + Change::ALL
                .map(|it| u32::from(self.changes().has(it) != other.changes().has(it)))
                .iter()
                .sum::<u32>()
    }
}

impl fmt::Debug for PawnKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PawnKind")
            .field("steps", &self.step_directions())
            .field("captures", &self.capture_directions())
            .field("double_steps", &self.double_step_directions())
            .field("takes_en_passant", &self.takes_en_passant())
            .field("changes", &Vec::from(self.changes()))
            .finish()
    }
}
