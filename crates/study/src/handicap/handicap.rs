//! A handicap, and the two starts in which it follows its army.
//!
//! An army is known by its colour in the variant that the user named, so "White" is army A.

use berolina_report::prose::series;
use berolina_rules::{Bitboard, ByColor, Color, Position, Role, Setup, Square, Variant};

/// Two armies, and the position that handicaps are taken from.
#[derive(Clone, Debug)]
pub(crate) struct Armies {
    /// By the colour of army A.
    pub(crate) variants: ByColor<Variant>,
    /// With army A as White.
    pub(crate) base: Position,
}

/// A candidate for the even start.
#[derive(Clone, Debug)]
pub(crate) struct Handicap {
    pub(crate) name: String,
    /// By the colour of army A.
    pub(crate) starts: ByColor<Position>,
    /// Whether it gets games however unlikely it is to be even.
    pub(crate) is_always_tried: bool,
}

/// What one army gives up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gift {
    pub(crate) men: Bitboard,
    /// Whether the other army moves first with either colour.
    pub(crate) the_move: bool,
}

impl Armies {
    pub(crate) fn new(variant: &Variant, base: Position) -> Self {
        Self { variants: ByColor::new(variant.clone(), variant.swapped()), base }
    }

    /// The name of its pawn or, if both have the same, of its colour.
    pub(crate) fn name(&self, army: Color) -> &str {
        let [own, other] = [army, !army].map(|army| self.variants[Color::White].pawn(army).name());
        if own == other { army.pick("white", "black") } else { own }
    }

    /// Whether nothing but the first move tells the two apart.
    pub(crate) fn are_alike(&self) -> bool {
        self.variants[Color::White].is_symmetric()
            && Setup::of(&self.base).mirrored().board == *self.base.board()
    }

    /// The handicap in which `giver` gives one thing, and the other army gives one in return.
    pub(crate) fn trade(
        &self,
        giver: Color,
        given: Gift,
        returned: Gift,
    ) -> Result<Handicap, String> {
        let mut setup = Setup::of(&self.base);
        for square in given.men | returned.men {
            setup.remove(square);
        }
        let mover = match (given.the_move, returned.the_move) {
            (true, true) => return Err("the move cannot be both given and returned".into()),
            (true, false) => Some(!giver),
            (false, true) => Some(giver),
            (false, false) => None,
        };
        let (army, other) = (self.name(giver), self.name(!giver));
        let name = match (self.words(giver, given, "its"), self.words(!giver, returned, "the")) {
            (None, None) => "no handicap".to_owned(),
            (Some(given), None) => format!("{army} gives {given}"),
            (None, Some(returned)) => format!("{other} gives {returned}"),
            (Some(given), Some(returned)) => format!("{army} gives {given} for {returned}"),
        };
        self.handicap(name, setup, mover)
    }

    /// The handicap with these men. Unless one army is always the `mover`, the same colour moves
    /// first in both starts.
    pub(crate) fn handicap(
        &self,
        name: String,
        setup: Setup,
        mover: Option<Color>,
    ) -> Result<Handicap, String> {
        let start = |color: Color| {
            let mut start = if color == Color::White { setup } else { setup.mirrored() };
            start.turn = mover.map_or(setup.turn, |army| color.pick(army, !army));
            let context = format!("with {} as {color}", self.name(Color::White));
            match start.position(&self.variants[color]) {
                Ok(start) if start.outcome().is_none() => Ok(start),
                Ok(_) => Err(format!("{context}, the game is over before it begins")),
                Err(error) => Err(format!("{context}, {error}")),
            }
        };
        let starts = ByColor::new(start(Color::White)?, start(Color::Black)?);
        Ok(Handicap { name, starts, is_always_tried: true })
    }

    /// The men of an army with this role, on one file or on all.
    pub(crate) fn men(&self, army: Color, role: Role, file: Option<u8>) -> Bitboard {
        self.base.board().pieces(army, role) & file.map_or(!Bitboard::EMPTY, Bitboard::file)
    }

    /// `its b-knight, f-pawn and the move`, as a list of handicaps has it.
    fn words(&self, army: Color, gift: Gift, article: &str) -> Option<String> {
        let mut words = Vec::new();
        for role in Role::ALL.into_iter().rev() {
            let men = self.men(army, role, None) & gift.men;
            words.extend(men.into_iter().map(|square| self.word(army, role, square)));
        }
        if let Some(first) = words.first_mut() {
            *first = format!("{article} {first}");
        }
        words.extend(gift.the_move.then(|| "the move".to_owned()));
        (!words.is_empty()).then(|| series(words))
    }

    fn word(&self, army: Color, role: Role, square: Square) -> String {
        if role != Role::Pawn && !self.men(army, role, None).several() {
            role.name().to_owned()
        } else if self.men(army, role, Some(square.file())).several() {
            square.to_string()
        } else {
            format!("{}-{}", char::from(b'a' + square.file()), role.name())
        }
    }
}

impl Handicap {
    /// Whether army A moves first when it has this colour.
    pub(crate) fn moves_first(&self, color: Color) -> bool {
        self.starts[color].turn() == color
    }
}

/// Reads the position that men are taken from, or a handicap that is given as a FEN.
pub(crate) fn read_fen(variant: &Variant, fen: &str) -> Result<Position, String> {
    let position = Position::from_fen(variant, fen).map_err(|error| error.to_string())?;
    match position.en_passant_pawn() {
        Some(_) => Err("an en passant right cannot hold with either army to move".into()),
        None => Ok(position),
    }
}
