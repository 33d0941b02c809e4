use berolina_rules::{Pawn, PawnKind, Variant};

const GRAZ: &str = r#"name = "graz"
steps = ["forward", "diagonal"]
captures = ["forward", "diagonal"]
double_steps = ["forward", "diagonal"]
takes_en_passant = false
"#;

#[test]
fn there_are_72_pawns_and_16_built_in_variants() {
    let kinds: Vec<PawnKind> = PawnKind::all().collect();
    assert_eq!(kinds.len(), 72);
    assert!(Pawn::builtin().iter().all(|pawn| kinds.contains(&pawn.kind())));
    assert_eq!(Variant::builtin().len(), 16);
}

#[test]
fn variant_names_are_read_as_people_write_them() {
    let own = [Pawn::from_toml(GRAZ).unwrap()];
    for (given, meant) in [
        ("Berolina Chess", "berolina"),
        ("Berolina_Plus", "berolina-plus"),
        ("berolinaplusvschess", "berolina-plus-vs-chess"),
        ("Standard", "chess"),
        ("chess-vs-chess", "chess"),
        ("graz-vs-chess", "graz-vs-chess"),
    ] {
        assert_eq!(Variant::parse(given, &own).unwrap().to_string(), meant);
    }
    let error = Variant::parse("atomic", &own).unwrap_err().to_string();
    assert!(error.contains("\"atomic\"") && error.contains("sergeant, graz"), "{error}");
}

#[test]
fn two_definitions_cannot_share_a_name() {
    let own = [PawnKind::CHESS, PawnKind::SERGEANT].map(|kind| Pawn::new("twin", kind).unwrap());
    assert!(Variant::parse("twin", &own).unwrap_err().to_string().contains("both named"));
}

#[test]
fn bad_pawn_files_name_the_line_and_the_cause() {
    for (old, new, line, cause) in [
        ("false", "true", 5, "two meanings"),
        ("\"graz\"", "\"Graz\"", 1, "lower-case"),
        ("\"graz\"", "\"sergeant\"", 1, "built-in"),
        ("\nsteps = [\"forward\", ", "\nsteps = [", 4, "not among `steps`"),
        ("\nsteps = [\"forward\"", "\nsteps = [\"sideways\"", 2, "`steps` must be"),
        ("captures = [\"forward\", \"diagonal\"]", "captures = []", 3, "at least one"),
        (
            "captures = [\"forward\"",
            "captures = [\"foward\"",
            3,
            "`foward`, expected one of `forward`",
        ),
        ("captures", "eats", 3, "`eats`, expected one of `name`"),
    ] {
        let error = Pawn::from_toml(&GRAZ.replace(old, new)).unwrap_err();
        assert!(error.to_string().contains(&format!("line {line}")), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}
