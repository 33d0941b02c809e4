use berolina_engine::{SearchConstant, Term, Value, Weights};
use berolina_rules::{Direction, Pawn, PawnKind, Position, Square, Variant};

use crate::variant;

const SAMPLE: &str = include_str!("data/weights-1.toml");

fn values<'a>(weights: &'a Weights, army: usize, term: &str) -> &'a [Value] {
    weights.values(army, Term::by_name(term).unwrap())
}

#[test]
fn the_first_format_loads_with_missing_terms_at_zero() {
    let weights = Weights::from_toml(SAMPLE).unwrap();
    assert_eq!(weights.variant().to_string(), "graz-vs-chess");
    assert_eq!(weights.origin()["note"], "a sample");
    assert_eq!(weights.constant(SearchConstant::by_name("null_base").unwrap()), 340);
    assert_eq!(values(&weights, 0, "material")[0], Value { mg: 150, eg: 200 });
    let king = |name| values(&weights, 0, "king_squares")[Square::from_name(name).unwrap().index()];
    assert_eq!((king("a8"), king("g1")), (Value { mg: 8, eg: 0 }, Value { mg: 25, eg: -9 }));
    assert_eq!(values(&weights, 1, "tempo"), [Value { mg: 14, eg: 3 }]);
    assert_eq!(values(&weights, 0, "tempo"), [Value::default()]);
}

#[test]
fn a_written_file_reads_back_whole() {
    let mut weights = Weights::from_toml(SAMPLE).unwrap();
    for (index, value) in (0..).zip(weights.all_values_mut()) {
        *value = Value { mg: index, eg: -7 * index };
    }
    weights.origin_mut().insert("odd key".to_owned(), "a \"b\"\nC:\\new # ]".to_owned());
    assert_eq!(Weights::from_toml(&weights.to_toml()), Ok(weights));
}

#[test]
fn bad_files_name_the_line_and_the_cause() {
    for (old, new, line, cause) in [
        ("format = 1", "format = 2\nnovelty = 1", 2, "has format 2"),
        ("format = 1", "", 1, "not a weights file"),
        ("linear", "neural", 3, "`evaluator` must be"),
        ("null_base", "nul_base", 9, "`null_base`"),
        ("340", "34000", 9, "must be from 100 to 700"),
        ("terms.material", "terms.materiel", 20, "did you mean `material`"),
        ("150, ", "", 21, "needs 5 values, not 4"),
        ("150", "150000", 21, "150000"),
        ("150", "nan", 21, "NaN"),
        ("takes_en_passant = false", "takes_en_passant = true", 13, "two meanings"),
    ] {
        let error = Weights::from_toml(&SAMPLE.replacen(old, new, 1)).unwrap_err();
        let (error, place) = (error.to_string(), format!("line {line},"));
        assert!(error.starts_with(&place) && error.contains(cause), "{new}: {error}");
    }
}

#[test]
fn one_file_serves_both_colour_orders() {
    let forward = Weights::builtin(&variant("berolina-vs-chess"));
    let backward = Weights::builtin(&variant("chess-vs-berolina"));
    assert!(forward.fits(&variant("chess-vs-berolina")) && !forward.fits(&variant("berolina")));
    assert_eq!(values(&forward, 0, "pawn_squares"), values(&backward, 1, "pawn_squares"));
    assert_eq!(backward.borrowing(), None);
}

#[test]
fn other_armies_borrow_from_the_closest_pawn() {
    let borrowers =
        Variant::builtin().into_iter().filter(|v| Weights::builtin(v).borrowing().is_some());
    assert_eq!(borrowers.count(), 16 - 6);

    let slow = PawnKind::new(&[Direction::Diagonal], &[Direction::Forward], &[], false).unwrap();
    let [.., sergeant] = Pawn::builtin();
    let weights = Weights::builtin(&Variant::new(Pawn::new("slow", slow).unwrap(), sergeant));
    assert!(weights.borrowing().unwrap().starts_with("slow borrows the berolina army"));
    for (army, lender) in [(0, "berolina"), (1, "sergeant")] {
        let lent = Weights::builtin(&variant(lender));
        assert_eq!(values(&weights, army, "stoppers"), values(&lent, 0, "stoppers"));
    }
}

const TABLES: &str = include_str!("data/weights-2.toml");

#[test]
fn tables_hide_no_rule_in_their_evaluation() {
    let tables = Weights::from_toml(TABLES).unwrap();
    assert!(tables.is_tables() && tables.adapted_to(&variant("sergeant")).is_tables());
    for (fen, by_hand) in [
        // A bare king: (500 + 10) × 2/24 + (600 + 4) × 22/24.
        ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", 596),
        // A solved draw: (300 - 10) × 1/24 + (320 - 4) × 23/24.
        ("4k3/8/8/8/8/8/8/N3K3 b - - 0 1", 314),
        // A drawish ending, rounded towards zero: (310 - 500 - 10) × 3/24 + (330 - 600 - 4) × 21/24.
        ("r3k3/8/8/8/8/8/8/B3K3 b - - 0 1", -264),
    ] {
        let position = Position::from_fen(&tables.variant(), fen).unwrap();
        assert_eq!(tables.evaluate(&position), by_hand, "{fen}");
    }
}

#[test]
fn tables_are_stored_in_the_second_format_with_their_own_terms_alone() {
    let tables = Weights::builtin(&variant("berolina-vs-chess")).to_tables();
    let text = tables.to_toml();
    assert!(text.contains("format = 2\nevaluator = \"tables\"") && !text.contains("mobility"));
    let read = Weights::from_toml(&text).unwrap();
    assert_eq!((read.caution(), read), (None, tables));

    for (old, new, cause) in [
        ("terms.tempo", "terms.isolated", "not `isolated`"),
        ("format = 2", "format = 1", "\"tables\" in format 2"),
        ("format = 2", "format = 4", "has format 4"),
    ] {
        let error = Weights::from_toml(&TABLES.replacen(old, new, 1)).unwrap_err();
        assert!(error.to_string().contains(cause), "{new}: {error}");
    }
}

#[test]
fn a_file_that_lacks_terms_says_which() {
    let whole = Weights::builtin(&variant("berolina-vs-chess")).to_toml();
    assert_eq!(Weights::from_toml(&whole).unwrap().caution(), None);
    let cut = &whole[..whole.rfind("[army.terms.bishop_pair]").unwrap()];
    let caution = Weights::from_toml(cut).unwrap().caution().unwrap();
    assert_eq!(caution, "it lacks 2 of 42 terms, which count as zero: bishop_pair, tempo");
}

#[test]
fn a_file_of_format_3_names_its_rule_changes() {
    let weights = Weights::from_toml(include_str!("data/weights-3.toml")).unwrap();
    assert_eq!(weights.variant().to_string(), "crab+stalemate-wins");
    assert!(weights.fits(&variant("berolina+sideways+stalemate-wins")));
    assert!(!weights.fits(&variant("berolina+sideways")) && !weights.fits(&variant("berolina")));
    assert!(weights.to_toml().contains("format = 3"));
    assert_eq!(Weights::from_toml(&weights.to_toml()).unwrap(), weights);
}
