//! A variant as Fairy-Stockfish's `variants.ini` defines it.

use berolina_rules::{Change, Color, PawnKind, Position, Variant};

use crate::betza::betza;

/// The letter of Black's pawn where it differs from White's.
const SECOND_PAWN: char = 's';

/// A variant for Fairy-Stockfish.
///
/// ```
/// use berolina_protocol::FairyVariant;
/// use berolina_rules::Variant;
///
/// let fairy = FairyVariant::new(&Variant::parse("berolina+no-castling", &[])?);
/// assert_eq!(fairy.name(), "berolina+no-castling");
/// assert!(fairy.section().contains("castling = false"));
/// # Ok::<(), berolina_rules::VariantError>(())
/// ```
#[derive(Clone, Debug)]
pub struct FairyVariant(Variant);

impl FairyVariant {
    /// The same game as `variant`, but for the [`differences`](Self::differences).
    pub fn new(variant: &Variant) -> FairyVariant {
        FairyVariant(variant.clone())
    }

    /// The value for `UCI_Variant`. A user's pawn might share its name with one of the variants that
    /// are built in, which would then be played instead, so it gets a prefix.
    pub fn name(&self) -> String {
        let is_builtin = Color::ALL.iter().all(|&color| self.0.pawn(color).is_builtin());
        format!("{}{}", if is_builtin { "" } else { "own-" }, self.0)
    }

    /// The section of `variants.ini`, with the differences as comments.
    pub fn section(&self) -> String {
        let (variant, rules) = (&self.0, self.0.rules());
        let mut lines = vec![format!("[{}:chess]", self.name())];
        lines.extend(self.differences().iter().map(|difference| format!("# {difference}")));

        let mut armies = vec![(self.letter(Color::White), rules.pawn(Color::White))];
        armies.extend((!variant.is_symmetric()).then(|| (SECOND_PAWN, rules.pawn(Color::Black))));
        let native = self.native_pawn().map(|color| color as usize);
        lines.push(format!("pawn = {}", native.map_or('-', |army| armies[army].0)));
        let custom = armies.iter().enumerate().filter(|&(army, _)| Some(army) != native);
        for (number, (army, &(letter, kind))) in (1..).zip(custom) {
            lines.push(format!("customPiece{number} = {letter}:{}", betza(kind, true)));
            let owners = Color::ALL.into_iter().skip(army).take(3 - armies.len());
            for color in owners.filter(|_| kind.changes().has(Change::Back)) {
                lines.push(format!(
                    "mobilityRegion{color}CustomPiece{number} = {}",
                    ranks(color, 2..=8)
                ));
            }
        }
        lines.extend(Color::ALL.into_iter().flat_map(|color| self.army(color)));

        let start = self.fen(&variant.start());
        lines.extend((start != Position::START_FEN).then(|| format!("startFen = {start}")));
        let others = [
            (Change::NoCastling, "castling = false"),
            (Change::StalemateWins, "stalemateValue = loss"),
            (Change::Chess960, "chess960 = true"),
        ];
        lines.extend(others.into_iter().filter(|&(it, _)| rules.has(it)).map(|it| it.1.to_owned()));
        lines.join("\n") + "\n"
    }

    /// The first army that plays with Fairy-Stockfish's own pawn. That is faster and better evaluated
    /// than a custom piece, but there is only one.
    pub fn native_pawn(&self) -> Option<Color> {
        let is_native = |kind: PawnKind| kind.is_orthodox() && !kind.can_return();
        Color::ALL.into_iter().find(|&color| is_native(self.0.rules().pawn(color)))
    }

    /// What a user must know to get the same game, in sentences.
    pub fn differences(&self) -> Vec<String> {
        let second_letter = format!(
            "Black's pawns have the letter {SECOND_PAWN} in a FEN, since each kind of man needs its own."
        );
        let arrays = "It does not draw an array: give it the FEN, and set UCI_Chess960 to true.";
        let built_in = "It has this variant built in, and keeps its own definition.";
        let all = [
            ([Variant::chess(), Variant::berolina()].contains(&self.0), built_in.to_owned()),
            (!self.0.is_symmetric(), second_letter),
            (self.0.start_count() > 1, arrays.to_owned()),
        ];
        all.into_iter().filter_map(|(holds, sentence)| holds.then_some(sentence)).collect()
    }

    /// A position's FEN as it reads it.
    pub fn fen(&self, position: &Position) -> String {
        let fen = position.fen();
        let (board, state) = fen.split_at(fen.find(' ').unwrap_or_default());
        board.replace('p', &self.letter(Color::Black).to_string()) + state
    }

    fn letter(&self, color: Color) -> char {
        if color == Color::White || self.0.is_symmetric() { 'p' } else { SECOND_PAWN }
    }

    fn army(&self, color: Color) -> [String; 4] {
        let (kind, letter) = (self.0.rules().pawn(color), self.letter(color));
        let has = |change| kind.changes().has(change);
        let letter_if = |condition| if condition { letter } else { '-' };
        let last = if has(Change::Torpedo) { 6 } else { 2 + u8::from(has(Change::SemiTorpedo)) };
        let has_double_step = !kind.double_step_directions().is_empty();
        let region = if has_double_step { ranks(color, 2..=last) } else { "-".into() };
        [
            format!("promotionPawnTypes{color} = {letter}"),
            format!("enPassantTypes{color} = {}", letter_if(kind.takes_en_passant())),
            format!("nMoveRuleTypes{color} = {}", letter_if(!has(Change::Back))),
            format!("doubleStepRegion{color} = {region}"),
        ]
    }
}

/// Some ranks, counted from one side's first.
fn ranks(color: Color, ranks: impl Iterator<Item = u8>) -> String {
    ranks.map(|rank| format!("*{}", color.pick(rank, 9 - rank))).collect::<Vec<_>>().join(" ")
}
