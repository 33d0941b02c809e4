use berolina_rules::{Pawn, Position, Variant, perft};

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
fn built_in_variants_match_the_reference_counts() {
    let mut checked = 0;
    for row in rows(include_str!("data/perft.tsv")) {
        let position = crate::position(row[0], row[1]);
        for (depth, count) in (1..).zip(row[2].split(' ')) {
            assert_eq!(perft(&position, depth).to_string(), count, "{row:?} at depth {depth}");
        }
        checked += 1;
    }
    assert_eq!(checked, 133);
}

#[test]
fn own_pawns_match_the_reference_counts() {
    let mut checked = 0;
    for row in rows(include_str!("data/own-pawns.tsv")) {
        let [steps, captures, doubles] =
            [0, 1, 2].map(|i| row[i].split(',').filter(|&word| word != "-").collect::<Vec<_>>());
        let file = format!(
            "name = 'own'\nsteps = {steps:?}\ncaptures = {captures:?}\n\
             double_steps = {doubles:?}\ntakes_en_passant = {}",
            row[3]
        );
        let variant = Variant::symmetric(Pawn::from_toml(&file).unwrap());
        let position = Position::from_fen(&variant, row[4]).unwrap();
        assert_eq!(perft(&position, 3).to_string(), row[5], "{row:?}");
        checked += 1;
    }
    assert_eq!(checked, 19);
}
