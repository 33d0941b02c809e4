use berolina_engine::{SearchConstant, Term, Value, Weights};
use berolina_rules::{Direction, Pawn, PawnKind, Square, Variant};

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
        ("null_base", "nul_base", 9, "did you mean `null_base`"),
        ("340", "34000", 9, "must be from 100 to 700"),
        ("terms.material", "terms.materiel", 20, "did you mean `material`"),
        ("150, ", "", 21, "needs 5 values, not 4"),
        ("150", "150000", 21, "150000"),
        ("150", "nan", 21, "NaN"),
        ("takes_en_passant = false", "takes_en_passant = true", 13, "two meanings"),
    ] {
        let error = Weights::from_toml(&SAMPLE.replacen(old, new, 1)).unwrap_err();
        assert!(error.line() == line && error.to_string().contains(cause), "{new}: {error}");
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
