//! The men of an ending.

use std::collections::BTreeSet;
use std::fmt;

use berolina_rules::{
    Change, Color, Direction, Pawn, PawnKind, Piece, Position, Role, Rules, Variant,
};

use crate::Error;

/// The most men, kings included, in an ending that can be solved.
pub const MAX_MEN: usize = 4;

/// In the order of an ending's name.
const ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// The men of an ending such as KRvKP, and how its pawns move. A side without pawns has no kind of
/// pawn, so variants share the endings in which they do not differ.
///
/// ```
/// use berolina_endings::Material;
/// use berolina_rules::Variant;
///
/// let [chess, berolina] = [Variant::chess(), Variant::berolina()];
/// assert_eq!(Material::parse("KQvKR", &chess)?, Material::parse("kqvkr", &berolina)?);
/// assert_ne!(Material::parse("KRvKP", &chess)?, Material::parse("KRvKP", &berolina)?);
/// assert_eq!(Material::all(&berolina, 4).len(), 35);
/// # Ok::<(), berolina_endings::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material {
    armies: [Army; 2],
    stalemate_wins: bool,
}

/// One side's men besides its king. The greater army has more men, or else the higher ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Army {
    /// Four bits for the count of each role from pawn to queen, and above them the total.
    counts: u32,
    pawn: Option<PawnKind>,
}

impl Army {
    const TOTAL_SHIFT: u32 = 20;

    fn count(self, role: Role) -> usize {
        (self.counts >> (4 * role as u32) & 15) as usize
    }
}

impl Material {
    /// Reads a name such as `KRvKP`, in either case. White's men come first.
    pub fn parse(name: &str, variant: &Variant) -> Result<Material, Error> {
        let malformed = || Error::Name(name.chars().take(40).collect());
        let (white, black) = name.trim().split_once(['v', 'V']).ok_or_else(malformed)?;
        let mut pieces = Vec::new();
        for (color, army) in [(Color::White, white), (Color::Black, black)] {
            for letter in army.strip_prefix(['K', 'k']).ok_or_else(malformed)?.chars() {
                let role = Role::from_letter(letter).filter(|&role| role != Role::King);
                pieces.push(Piece { color, role: role.ok_or_else(malformed)? });
            }
        }
        match pieces.len() + 2 {
            3..=MAX_MEN => Ok(Material::new(variant.rules(), pieces)),
            men => Err(Error::Men(men)),
        }
    }

    /// The men on the board.
    #[inline]
    pub fn of(position: &Position) -> Material {
        let board = position.board();
        let others = board.occupied() ^ board.by_role(Role::King);
        Material::new(position.rules(), others.into_iter().filter_map(|at| board.piece_at(at)))
    }

    /// Every ending of a variant with up to so many men, at most [`MAX_MEN`], each after those that
    /// it leads to. Of two endings that differ only in colour, the one with White stronger is listed.
    pub fn all(variant: &Variant, men: usize) -> Vec<Material> {
        Material::under(variant.rules(), men)
    }

    pub(crate) fn under(rules: Rules, men: usize) -> Vec<Material> {
        let mut all = vec![Material::new(rules, [])];
        for _ in 2..men.min(MAX_MEN) {
            let larger = all
                .iter()
                .flat_map(|smaller| every_piece().map(|piece| smaller.with(piece, rules)));
            all = all.iter().copied().chain(larger).collect();
        }
        let all: BTreeSet<Material> = all.into_iter().collect();
        let is_listed = |it: &&Material| it.is_canonical() || !all.contains(&it.swapped());
        in_solving_order(all.iter().filter(is_listed).copied())
    }

    /// The number of men, kings included.
    pub fn men(self) -> usize {
        self.armies.iter().map(|army| 1 + (army.counts >> Army::TOTAL_SHIFT) as usize).sum()
    }

    /// The number of pawns on both sides.
    pub fn pawns(self) -> usize {
        self.armies.iter().map(|army| army.count(Role::Pawn)).sum()
    }

    /// The side with more men, or else the higher ones. It is White if they are level.
    pub fn stronger_side(self) -> Color {
        if self.armies[0].counts >= self.armies[1].counts { Color::White } else { Color::Black }
    }

    /// Whether captures and promotions can turn this ending into `other`, or it is that already.
    pub fn leads_to(self, other: Material) -> bool {
        self.descendants().contains(&other)
    }

    /// The name of the table that holds this ending, such as `KRvKP.berolina`.
    pub fn table_name(self) -> String {
        let stored = self.canonical();
        let mut pawns: Vec<String> =
            stored.armies.iter().filter_map(|army| army.pawn.map(pawn_name)).collect();
        pawns.dedup();
        let pawns = Some(pawns.join("-vs-")).filter(|_| !pawns.is_empty());
        let change = self.stalemate_wins.then(|| Change::StalemateWins.to_string());
        [Some(stored.to_string()), pawns, change]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(".")
    }

    /// Refuses an ending that cannot be solved.
    pub(crate) fn check(self) -> Result<Material, Error> {
        match self.men() {
            men if men > MAX_MEN => Err(Error::Men(men)),
            _ if self.armies.iter().filter_map(|army| army.pawn).any(PawnKind::can_return) => {
                Err(Error::ReturningPawn(self))
            }
            _ => Ok(self),
        }
    }

    /// Counts some pieces, and ignores any king among them.
    #[inline]
    pub(crate) fn new(rules: Rules, pieces: impl IntoIterator<Item = Piece>) -> Self {
        let others = pieces.into_iter().filter(|piece| piece.role != Role::King);
        let bare =
            Material { stalemate_wins: rules.has(Change::StalemateWins), ..Default::default() };
        others.fold(bare, |material, piece| material.with(piece, rules))
    }

    #[inline]
    fn with(mut self, Piece { color, role }: Piece, rules: Rules) -> Material {
        let army = &mut self.armies[color as usize];
        army.counts += (1 << Army::TOTAL_SHIFT) + (1 << (4 * role as u32));
        if role == Role::Pawn {
            army.pawn = Some(rules.pawn(color));
        }
        self
    }

    /// The men besides the kings: White's and then Black's, each from queen to pawn.
    pub(crate) fn pieces(self) -> impl Iterator<Item = Piece> + Clone {
        every_piece().flat_map(move |piece| {
            std::iter::repeat_n(piece, self.armies[piece.color as usize].count(piece.role))
        })
    }

    /// How each side's pawns move. For a side that has none, any kind will do.
    pub(crate) fn rules(self) -> Rules {
        let [white, black] = self.armies.map(|army| army.pawn.unwrap_or(PawnKind::CHESS));
        let change = self.stalemate_wins.then_some(Change::StalemateWins);
        Rules::new(white, black).with(change).expect("the change is not of the pawns")
    }

    /// A number that tells endings apart by their men alone.
    #[inline]
    pub(crate) fn signature(self) -> u64 {
        u64::from(self.armies[0].counts) << 32 | u64::from(self.armies[1].counts)
    }

    #[inline]
    pub(crate) fn swapped(self) -> Material {
        Material { armies: [self.armies[1], self.armies[0]], ..self }
    }

    /// Whether this is the order of colours in which a table holds the ending.
    #[inline]
    pub(crate) fn is_canonical(self) -> bool {
        self.armies[0] >= self.armies[1]
    }

    #[inline]
    pub(crate) fn canonical(self) -> Material {
        if self.is_canonical() { self } else { self.swapped() }
    }

    /// The ending itself and all that it leads to, down to the bare kings.
    pub(crate) fn descendants(self) -> BTreeSet<Material> {
        let mut found = BTreeSet::from([self]);
        for (index, piece) in self.pieces().enumerate() {
            let others = self.pieces().take(index).chain(self.pieces().skip(index + 1));
            let captured = Material::new(self.rules(), others);
            found.extend(captured.descendants());
            for role in Role::PROMOTIONS.into_iter().filter(|_| piece.role == Role::Pawn) {
                found.extend(captured.with(Piece { role, ..piece }, self.rules()).descendants());
            }
        }
        found
    }

    /// An ending leads only to endings of an earlier stage.
    pub(crate) fn stage(self) -> (usize, usize) {
        (self.men(), self.pawns())
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] = Color::ALL.map(|color| {
            let army = self.pieces().filter(|piece| piece.color == color);
            army.map(|piece| piece.role.letter()).collect::<String>()
        });
        f.pad(&format!("K{white}vK{black}"))
    }
}

/// The distinct endings among these, by stage. The bare kings need no table and are left out.
pub(crate) fn in_solving_order(endings: impl IntoIterator<Item = Material>) -> Vec<Material> {
    let mut endings: Vec<Material> = endings.into_iter().filter(|it| it.men() > 2).collect();
    endings.sort_by_key(|&material| (material.stage(), std::cmp::Reverse(material)));
    endings.dedup();
    endings
}

fn every_piece() -> impl Iterator<Item = Piece> + Clone {
    Color::ALL.into_iter().flat_map(|color| ROLES.map(|role| Piece { color, role }))
}

/// A built-in pawn's name. Users may give one name to two pawns, so theirs are spelt out.
fn pawn_name(kind: PawnKind) -> String {
    let changes = kind.changes();
    if let Some(pawn) = Pawn::builtin().iter().find(|pawn| pawn.kind().with(changes) == Ok(kind)) {
        return format!("{}{changes}", pawn.name());
    }
    let initials = |directions: Vec<Direction>| -> String {
        directions.iter().flat_map(|direction| direction.to_string().chars().next()).collect()
    };
    format!(
        "s{}_c{}_d{}{}{changes}",
        initials(kind.step_directions()),
        initials(kind.capture_directions()),
        initials(kind.double_step_directions()),
        if kind.takes_en_passant() { "_ep" } else { "" }
    )
}
