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

#[test]
fn changed_rules_match_the_reference_counts() {
    let mut checked = 0;
    for row in rows(include_str!("data/rule-changes.tsv")) {
        assert_eq!(perft(&crate::position(row[0], row[1]), 4).to_string(), row[2], "{row:?}");
        checked += 1;
    }
    assert_eq!(checked, 136);
}

/// The first rows of the Chess Programming Wiki's "Chess960 Perft Results".
#[test]
fn chess960_matches_the_published_counts() {
    for (fen, counts) in [
        (
            "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9",
            [21, 528, 12_189, 326_672],
        ),
        (
            "2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9",
            [21, 807, 18_002, 667_366],
        ),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", [20, 479, 10_471, 273_318]),
        (
            "qbbnnrkr/2pp2pp/p7/1p2pp2/8/P3PP2/1PPP1KPP/QBBNNR1R w hf - 0 9",
            [22, 593, 13_440, 382_958],
        ),
        (
            "1nbbnrkr/p1p1ppp1/3p4/1p3P1p/3Pq2P/8/PPP1P1P1/QNBBNRKR w HFhf - 0 9",
            [28, 1120, 31_058, 1_171_749],
        ),
    ] {
        let position = crate::position("chess+960", fen);
        assert_eq!([1, 2, 3, 4].map(|depth| perft(&position, depth)), counts, "{fen}");
    }
}
