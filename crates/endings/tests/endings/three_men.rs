use berolina_endings::{Material, Tables, Verdict};
use berolina_rules::{Board, Color, Pawn, PawnKind, Piece, Position, Role, Square, Variant};

fn probe(position: &Position) -> Option<Verdict> {
    Tables::probe_three_men(position)
}

#[test]
fn the_counts_are_those_of_an_independent_solver() {
    let expected = [
        (Variant::chess(), (124_960, 163_328), (97_604, 168_024), 28),
        (Variant::berolina(), (147_184, 165_326), (118_352, 168_024), 27),
    ];
    for (variant, white_to_move, black_to_move, longest_mate) in expected {
        let ending = Material::parse("KPvK", &variant).unwrap();
        let census = Tables::of_three_men(variant.rules()).census(ending).unwrap();
        let [white, black] = Color::ALL.map(|turn| census.to_move[turn]);
        assert_eq!((white.white_wins, white.legal), white_to_move);
        assert_eq!((black.white_wins, black.legal), black_to_move);
        assert_eq!(census.longest_mate(), longest_mate);
    }
}

#[test]
fn a_rook_is_chosen_where_a_queen_would_stalemate() {
    let position = Position::from_fen(&Variant::chess(), "8/k1P5/8/1K6/8/8/8/8 w - - 0 1").unwrap();
    let after = |promotion| probe(&position.play(position.parse_move(promotion).unwrap()));
    assert_eq!(after("c8=Q"), Some(Verdict::Draw));
    assert!(matches!(after("c8=R"), Some(Verdict::Loss { .. })));

    // 1. c8=R Ka6 2. Ra8#.
    let position = Position::from_fen(&Variant::chess(), "8/k1P5/2K5/8/8/8/8/8 w - - 0 1").unwrap();
    assert_eq!(probe(&position), Some(Verdict::Win { plies: 3 }));
    let best = Tables::of_three_men(position.rules()).best_move(&position);
    assert_eq!(best.unwrap().to_string(), "c7c8r");
}

#[test]
fn other_positions_have_no_verdict() {
    for fen in
        [Position::START_FEN, "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]
    {
        assert_eq!(probe(&Position::from_fen(&Variant::berolina(), fen).unwrap()), None);
    }
}

/// The verdict that follows from the real move generator and the verdicts one ply on.
fn verdict_by_lookahead(tables: &Tables, position: &Position) -> Verdict {
    let moves = position.legal_moves();
    let replies = moves.iter().map(|&mv| tables.probe(&position.play(mv)).unwrap());
    match replies.min() {
        None if position.in_check() => Verdict::Loss { plies: 0 },
        None | Some(Verdict::Draw) => Verdict::Draw,
        Some(Verdict::Loss { plies }) => Verdict::Win { plies: plies + 1 },
        Some(Verdict::Win { plies }) => Verdict::Loss { plies: plies + 1 },
    }
}

/// Checks every `stride`-th placement. A table that agrees everywhere with its own lookahead is
/// exact.
fn assert_consistent(kind: PawnKind, role: Role, strong: Color, stride: usize) {
    let pawn =
        |color| Pawn::new("any", if color == strong { kind } else { PawnKind::CHESS }).unwrap();
    let variant = Variant::new(pawn(Color::White), pawn(Color::Black));
    let men = [(strong, role), (strong, Role::King), (!strong, Role::King)];
    let (tables, mut checked) = (Tables::of_three_men(variant.rules()), 0);
    for code in (0..1 << 19).step_by(stride) {
        let mut board = Board::EMPTY;
        for (place, (color, role)) in men.into_iter().enumerate() {
            board.set(Square::from_index(code >> (6 * place) & 63), Some(Piece { color, role }));
        }
        if let Ok(position) = Position::from_board(&variant, &board, Color::ALL[code >> 18]) {
            assert_eq!(
                tables.probe(&position),
                Some(verdict_by_lookahead(&tables, &position)),
                "{kind:?} {position:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 300_000 / stride);
}

#[test]
fn every_verdict_follows_from_the_legal_moves() {
    assert_consistent(PawnKind::CHESS, Role::Queen, Color::White, 1);
    assert_consistent(PawnKind::CHESS, Role::Rook, Color::Black, 1);
    for (pawn, strong) in Pawn::builtin().iter().zip(Color::ALL.into_iter().cycle()) {
        assert_consistent(pawn.kind(), Role::Pawn, strong, 1);
    }
}

#[test]
fn so_does_a_sample_for_each_of_the_72_pawns() {
    for (kind, strong) in PawnKind::all().zip(Color::ALL.into_iter().cycle()) {
        assert_consistent(kind, Role::Pawn, strong, 37);
    }
}
