//! The table of terms. It gives each its name, its place in the weights and its layout in files
//! and charts. To add one, write its entry here and count it in its family's file.

mod term;

use berolina_rules::Role::{Bishop, King, Knight, Pawn, Queen, Rook};

use term::Definition;
use term::Family::*;
use term::Shape::{Board, List, Scalar};
pub(crate) use term::Slot;
pub use term::{Axis, Family, Shape, Term};

const MEN: Axis = Axis::named("piece", &["pawn", "knight", "bishop", "rook", "queen"]);
const OFFICERS: Axis = Axis::named("piece", &["knight", "bishop", "rook", "queen"]);
const MINORS: Axis = Axis::named("piece", &["knight", "bishop"]);
const PAWN_RANKS: Axis = Axis::counted("rank", 2, 7);
const RUNNER_RANKS: Axis = Axis::counted("rank", 4, 7);
const DISTANCES: Axis = Axis::counted("king moves", 1, 7);
const FILES_ASIDE: Axis = Axis::counted("files aside", 0, 2);
const FILE_PAWNS: Axis = Axis::named("pawns on the file", &["none", "enemy", "own", "both"]);
const TURN: Axis = Axis::named("to move", &["victim", "attacker"]);

const fn table(rows: Axis, columns: Axis) -> Shape {
    Shape::Table { rows, columns }
}

const fn safe_squares(most: u8) -> Shape {
    List(Axis::counted("safe squares", 0, most))
}

const fn term(name: &'static str, family: Family, shape: Shape, about: &'static str) -> Definition {
    Definition { name, family, shape, description: about, once_for_each: None }
}

/// Makes a constant [`Term`] of each entry, and lists them all in order.
macro_rules! define_terms {
    ($($constant:ident = $definition:expr;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "named after the constants")]
        enum Order { $($constant),* }

        const DEFINITIONS: &[Definition] = &[$($definition),*];
        const ALL: &[Term] = &[$($constant),*];
        $(pub(crate) const $constant: Term = Term::nth(DEFINITIONS, Order::$constant as usize);)*
    };
}

define_terms! {
    MATERIAL = term("material", Material, List(MEN), "Each piece on the board.");

    // These six stay together and in the order of `Role`.
    PAWN_SQUARES = term("pawn_squares", Squares, Board, "Where a pawn stands.").each(Pawn);
    KNIGHT_SQUARES = term("knight_squares", Squares, Board, "Where a knight stands.").each(Knight);
    BISHOP_SQUARES = term("bishop_squares", Squares, Board, "Where a bishop stands.").each(Bishop);
    ROOK_SQUARES = term("rook_squares", Squares, Board, "Where a rook stands.").each(Rook);
    QUEEN_SQUARES = term("queen_squares", Squares, Board, "Where the queen stands.").each(Queen);
    KING_SQUARES = term("king_squares", Squares, Board, "Where the king stands.").each(King);

    KNIGHT_MOBILITY = term("knight_mobility", Mobility, safe_squares(8),
        "Squares a knight attacks, less its own king's and pawns' and those enemy pawns attack.")
        .each(Knight);
    BISHOP_MOBILITY = term("bishop_mobility", Mobility, safe_squares(13),
        "The same for a bishop.").each(Bishop);
    ROOK_MOBILITY = term("rook_mobility", Mobility, safe_squares(14),
        "The same for a rook.").each(Rook);
    QUEEN_MOBILITY = term("queen_mobility", Mobility, safe_squares(27),
        "The same for a queen.").each(Queen);

    SUPPORTED = term("supported", PawnShape, List(PAWN_RANKS),
        "A pawn that a friendly pawn defends.");
    PHALANX = term("phalanx", PawnShape, List(PAWN_RANKS),
        "A pawn that can step to a square that a friendly pawn attacks.");
    LEVER = term("lever", PawnShape, List(PAWN_RANKS),
        "A pawn that attacks an enemy pawn.");
    ISOLATED = term("isolated", PawnShape, Scalar,
        "A pawn that no friendly pawn can ever defend, by steps alone.");
    DOUBLED = term("doubled", PawnShape, Scalar,
        "A pawn with a friendly pawn on a square that it can reach by steps.");
    BLOCKED = term("blocked", PawnShape, List(Axis::counted("empty step squares", 0, 3)),
        "A pawn, by how many of the squares it steps to are empty.").each(Pawn);
    BISHOP_PAWNS = term("bishop_pawns", PawnShape, List(Axis::named("pawn", &["own", "enemy"])),
        "A pawn on the square colour of a bishop.");

    STOPPERS = term("stoppers", Passers, table(Axis::named("stoppers", &["0", "1", "2+"]), PAWN_RANKS),
        "A pawn, by the enemy pawns that can ever block or attack its way. With none it is passed.")
        .each(Pawn);
    FREE_PATH = term("free_path", Passers, List(PAWN_RANKS),
        "A pawn with a route to promotion clear of all pawns and enemy pawn attacks. From the \
         fourth rank on, it is a runner.");
    RUNNER_OWN_KING = term("runner_own_king", Passers, table(RUNNER_RANKS, DISTANCES),
        "A runner, by the distance to its own king.");
    RUNNER_ENEMY_KING = term("runner_enemy_king", Passers, table(RUNNER_RANKS, DISTANCES),
        "A runner, by the distance to the enemy king.");
    RUNNER_STEP = term("runner_step", Passers,
        table(Axis::named("best step", &["none", "attacked", "contested", "safe"]), RUNNER_RANKS),
        "A runner, by its best empty step square: attacked by the enemy alone, by both sides, or \
         not by the enemy.");
    RUNNER_OFF_COLOUR = term("runner_off_colour", Passers, Scalar,
        "A runner on the square colour that the enemy's only bishop does not travel.");
    UNSTOPPABLE = term("unstoppable", Passers, Scalar,
        "A runner that the enemy king, with no piece to help it, could not catch on an empty board.");

    SHELTER = term("shelter", Shelter, table(Axis::counted("ranks ahead", 0, 3), FILES_ASIDE),
        "A pawn, by its offset from its own king.");
    STORM = term("storm", Shelter, table(Axis::counted("ranks ahead", 0, 3), FILES_ASIDE),
        "An enemy pawn, by its offset from the king.");
    KING_FILE = term("king_file", Shelter, List(FILE_PAWNS),
        "The king, by the pawns on its file.").each(King);

    KING_ZONE_ATTACKS = term("king_zone_attacks", KingAttack, List(OFFICERS),
        "Each attack on a square next to the enemy king.");
    KING_ATTACKERS = term("king_attackers", KingAttack,
        table(Axis::named("queen", &["no", "yes"]), Axis::named("attackers", &["0", "1", "2", "3", "4+"])),
        "The pieces that attack squares next to the enemy king, with or without a queen on the board.")
        .each(King);
    KING_WEAK_SQUARES = term("king_weak_squares", KingAttack,
        List(Axis::named("squares", &["0", "1", "2", "3", "4+"])),
        "Attacked squares next to the enemy king that only it defends.").each(King);
    KING_OPEN_LINES = term("king_open_lines", KingAttack, List(Axis::counted("pairs of squares", 0, 13)),
        "For a side with a queen: the empty squares on open lines from the enemy king, in pairs.");
    CHECKS = term("checks", KingAttack, table(Axis::named("square", &["defended", "safe"]), OFFICERS),
        "Each square from which a piece could give check next move.");

    PAWN_THREATS = term("pawn_threats", Threats, table(TURN, OFFICERS),
        "An enemy piece that a pawn attacks.");
    MINOR_THREATS = term("minor_threats", Threats, table(TURN, OFFICERS),
        "An enemy piece that a knight or bishop attacks.");
    ROOK_THREATS = term("rook_threats", Threats, table(TURN, OFFICERS),
        "An enemy piece that a rook attacks.");
    HANGING = term("hanging", Threats, table(TURN, Axis::named("victim", &["pawn", "piece"])),
        "An enemy pawn or piece that is attacked and not defended.");
    STEP_THREATS = term("step_threats", Threats, List(TURN),
        "An enemy piece that a pawn can attack by a safe step or double step.");

    ROOK_FILE = term("rook_file", Pieces, List(FILE_PAWNS),
        "A rook, by the pawns on its file.").each(Rook);
    OUTPOST = term("outpost", Pieces,
        table(MINORS, Axis::named("square", &["defended", "out of reach", "both"])),
        "A minor piece on ranks 4 to 6 that a pawn defends, or that no enemy pawn can ever attack.");
    BISHOP_PAIR = term("bishop_pair", Pieces, Scalar, "Bishops on both square colours.");

    TEMPO = term("tempo", Tempo, Scalar, "Having the move.");
}

/// The number of values in one army's weights.
pub(crate) const SLOTS: usize = ALL[ALL.len() - 1].slots().end;

impl Term {
    /// Every term, in the order of a weights file.
    pub fn all() -> impl Iterator<Item = Term> + Clone {
        ALL.iter().copied()
    }

    /// The term with this name.
    pub fn by_name(name: &str) -> Option<Term> {
        Term::all().find(|term| term.name() == name)
    }

    /// The number of values in one army's weights.
    pub fn slot_count() -> usize {
        SLOTS
    }
}

impl Family {
    /// Every family, in the order of the terms.
    pub fn all() -> Vec<Family> {
        let mut families: Vec<Family> = Term::all().map(Term::family).collect();
        families.dedup();
        families
    }
}
