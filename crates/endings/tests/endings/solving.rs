use berolina_endings::{Error, Material, Tables, Verdict, verify};
use berolina_io::{Control, Random};
use berolina_rules::{
    Bitboard, Board, Color, GameResult, Pawn, PawnKind, Piece, Position, Role, Square, Variant,
};

fn solve(name: &str, variant: &Variant) -> (Material, Tables) {
    let material = Material::parse(name, variant).unwrap();
    (material, Tables::solve(material, &Control::default()).unwrap())
}

fn position(variant: &Variant, fen: &str) -> Position {
    Position::from_fen(variant, fen).unwrap()
}

#[test]
fn the_longest_mates_are_the_known_ones() {
    for (name, moves) in [("KQvK", 10), ("KPvK", 28), ("KBBvK", 19), ("KBNvK", 33), ("KRvKQ", 35)] {
        let (material, tables) = solve(name, &Variant::chess());
        let census = tables.census(material).unwrap();
        assert_eq!(census.longest_mate(), moves, "{name}");

        let (board, turn, _) = census.longest[material.stronger_side()].unwrap();
        let mut now = Position::from_board(&Variant::chess(), &board, turn).unwrap();
        let line = tables.best_line(&now);
        assert_eq!(line.len().div_ceil(2), moves as usize, "{name}");
        line.into_iter().for_each(|mv| now.play_in_place(mv));
        assert!(now.in_check() && now.count_moves() == 0, "{name}");
    }
}

#[test]
fn the_mutual_zugzwangs_are_the_known_ones() {
    for (name, count) in [("KPvK", 80), ("KvKP", 80), ("KRvKB", 5)] {
        let (material, tables) = solve(name, &Variant::chess());
        assert_eq!(tables.census(material).unwrap().zugzwangs.len(), count, "{name}");
    }
}

#[test]
fn king_and_pawn_passes_the_verifier_for_many_pawns() {
    let own = PawnKind::all().step_by(29).map(|kind| Pawn::new("own", kind).unwrap());
    for pawn in Pawn::builtin().into_iter().chain(own) {
        let variant = Variant::symmetric(pawn);
        let (material, tables) = solve("KvKP", &variant);
        let checked = verify(&tables, &variant, material, &Control::default()).unwrap();
        let counts = tables.census(material).unwrap().to_move;
        assert_eq!(2 * checked, counts[Color::White].legal + counts[Color::Black].legal);
    }
}

/// The whole table takes too long, so this checks where a pawn can make a double step.
#[test]
fn unlike_pawns_take_each_other_en_passant() {
    let variant = Variant::parse("chess-vs-berolina-plus", &[]).unwrap();
    let (_, tables) = solve("KPvKP", &variant);
    let mut random = Random::new(1, 0);
    let mut decisive = [0; 2];
    for round in 0..100_000 {
        let mover = Color::ALL[round % 2];
        let mut board = Board::EMPTY;
        for (color, role, squares) in [
            (mover, Role::Pawn, Bitboard::rank(mover, 1)),
            (!mover, Role::Pawn, Bitboard::rank(mover, 2) | Bitboard::rank(mover, 3)),
            (mover, Role::King, Bitboard::ALL),
            (!mover, Role::King, Bitboard::ALL),
        ] {
            let free: Vec<Square> = (squares & !board.occupied()).into_iter().collect();
            board.set(free[random.below(free.len())], Some(Piece { color, role }));
        }
        let Ok(before) = Position::from_board(&variant, &board, mover) else { continue };
        let nexts: Vec<Position> = before.legal_moves().iter().map(|&mv| before.play(mv)).collect();
        let expected = match nexts.iter().map(|next| tables.probe(next).unwrap()).min() {
            Some(Verdict::Win { plies }) => Verdict::Loss { plies: plies + 1 },
            Some(Verdict::Loss { plies }) => Verdict::Win { plies: plies + 1 },
            Some(Verdict::Draw) => Verdict::Draw,
            None => continue,
        };
        assert_eq!(tables.probe(&before), Some(expected), "{}", before.fen());
        assert_eq!(tables.probe(&before.mirrored()), Some(expected), "{}", before.fen());

        for next in nexts.iter().filter(|next| next.en_passant_pawn().is_some()) {
            let lapsed = Position::from_board(&variant, next.board(), next.turn()).unwrap();
            decisive[round % 2] += u32::from(tables.adjudicate(next) != tables.adjudicate(&lapsed));
        }
    }
    assert!(decisive.iter().all(|&count| count > 20), "{decisive:?}");
}

#[test]
fn what_the_tables_cannot_know_is_left_open() {
    let chess = Variant::chess();
    let (_, tables) = solve("KPvK", &chess);
    let rook = |rest: &str| position(&chess, &format!("6k1/8/8/8/8/8/8/R3K3 w {rest}"));
    assert_eq!(tables.adjudicate(&rook("- - 0 1")), Some(GameResult::WhiteWins));
    assert_eq!(tables.probe(&rook("Q - 0 1")), None);
    assert_eq!(tables.adjudicate(&rook("- - 97 90")), Some(GameResult::Draw));
    assert_eq!(tables.adjudicate(&position(&chess, "7k/8/8/P7/8/8/8/K7 w - - 99 90")), None);

    let mate_in_one = position(&chess, "7k/8/6K1/8/8/8/8/R7 w - - 99 90");
    assert_eq!(tables.adjudicate(&mate_in_one), Some(GameResult::WhiteWins));

    let pawn = "k7/8/1K6/P7/8/8/8/8 w - - 0 1";
    assert_eq!(tables.probe(&position(&chess, pawn)), Some(Verdict::Draw));
    assert_eq!(tables.probe(&position(&Variant::berolina(), pawn)), None);
    assert_eq!(tables.probe(&chess.start()), None);
    assert_eq!(Tables::default().probe(&position(&chess, pawn)), None);
}

#[test]
fn endings_are_named_and_listed() {
    let mixed = Variant::parse("berolina-vs-chess", &[]).unwrap();
    let table = |name| Material::parse(name, &mixed).unwrap().table_name();
    assert_eq!(table("KPvKR"), "KRvKP.berolina");
    assert_eq!(table("KRvKP"), "KRvKP.chess");
    assert_eq!(table(" knbvk "), "KBNvK");
    assert_eq!(table("KPvKP"), "KPvKP.berolina-vs-chess");
    // 24 without pawns, 10 with each pawn alone, and pawn against pawn.
    assert_eq!(Material::all(&mixed, 4).len(), 45);

    for name in ["", "KR", "RvK", "KXvK", "KKvK", "KRvKvK"] {
        assert!(matches!(Material::parse(name, &mixed), Err(Error::Name(_))), "{name}");
    }
    assert!(matches!(Material::parse("KRPvKR", &mixed), Err(Error::Men(5))));

    let names = PawnKind::all().map(|kind| {
        let variant = Variant::symmetric(Pawn::new("own", kind).unwrap());
        Material::parse("KPvK", &variant).unwrap().table_name()
    });
    assert_eq!(names.collect::<std::collections::HashSet<_>>().len(), 72);
}

#[test]
fn changed_rules_pass_the_verifier_or_are_refused() {
    for (name, ending) in [
        ("berolina+torpedo", "KPvK"),
        ("chess+single-step", "KPvK"),
        ("sergeant+semi-torpedo+stalemate-wins", "KvKP"),
        ("chess+stalemate-wins", "KNvK"),
        ("chess+sideways", "KRvK"),
    ] {
        let variant = Variant::parse(name, &[]).unwrap();
        let (material, tables) = solve(ending, &variant);
        assert!(verify(&tables, &variant, material, &Control::default()).unwrap() > 0, "{name}");
    }
    let name = |variant, ending| {
        Material::parse(ending, &Variant::parse(variant, &[]).unwrap()).unwrap().table_name()
    };
    assert_eq!(name("berolina+torpedo+960", "KPvK"), "KPvK.berolina+torpedo");
    assert_eq!(name("berolina+stalemate-wins", "KRvK"), "KRvK.stalemate-wins");

    let returning = Material::parse("KPvK", &Variant::parse("chess+back", &[]).unwrap()).unwrap();
    assert!(matches!(Tables::solve(returning, &Control::default()), Err(Error::ReturningPawn(_))));
}
