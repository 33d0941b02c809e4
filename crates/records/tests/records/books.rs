use berolina_records::{Book, Error, parse_epd, to_epd};
use berolina_rules::Variant;

use crate::support::*;

const AFTER_E2C4: &str = "rnbqkbnr/pppppppp/8/8/2P5/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
const AFTER_KNIGHTS: &str = "rnbqkb1r/pppppppp/5n2/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2";

fn read(bytes: impl AsRef<[u8]>) -> Result<Book, Error> {
    Book::read(Folder::new().file("book.txt", bytes), &Variant::berolina())
}

fn fens(book: &Book) -> Vec<String> {
    book.iter().map(|opening| opening.position().fen()).collect()
}

fn forms_of_one_book() -> [String; 7] {
    [
        format!("{AFTER_E2C4}\n{AFTER_KNIGHTS}\n"),
        format!("{AFTER_E2C4}\n{} moves g1f3 g8f6\n", berolina_rules::Position::START_FEN),
        "e2c4\nNf3 g8f6 # knights\n".to_owned(),
        "1. e2c4\n1.Nf3\nNf6\n".to_owned(),
        "1. e2c4 *\n1. Nf3 Nf6 *\n".to_owned(),
        "[Event \"Réti\"]\n\n1. e2c4 *\n\n[Variant \"Berolina\"]\n\n1. Nf3 Nf6 1/2-1/2\n"
            .to_owned(),
        format!("[FEN \"{AFTER_E2C4}\"]\n*\n[FEN \"{AFTER_KNIGHTS}\"]\n*\n"),
    ]
}

#[test]
fn every_form_however_saved_gives_the_same_openings() {
    for clean in forms_of_one_book() {
        for (form, bytes) in typed_forms(&clean) {
            let book = read(bytes).unwrap();
            assert_eq!(fens(&book), [AFTER_E2C4, AFTER_KNIGHTS], "{form}: {clean}");
            assert_eq!(book.notes(), []);
        }
    }
}

#[test]
fn titles_are_skipped_with_a_note() {
    for clean in forms_of_one_book() {
        for title in ["Openings of 12/25/2026", "# e2c4", "[my book]", "2026 edition", "fen,name"] {
            let book = read(format!("{title}\n{clean}")).unwrap();
            assert_eq!(fens(&book), [AFTER_E2C4, AFTER_KNIGHTS], "{title}: {clean}");
            assert_says(&book.notes()[0], &["book.txt: line 1: skipped", title]);
        }
    }
}

#[test]
fn epd_keeps_counters_and_en_passant() {
    let fen = |line: &str| parse_epd(&Variant::berolina(), line).unwrap().fen();
    let passing = "4k3/8/8/2pP4/8/8/8/4K3 w - d6c5";
    assert_eq!(fen(passing), format!("{passing} 0 1"));
    assert_eq!(fen(&format!("{passing} hmvc 7; fmvn 31; id \"a;b\";")), format!("{passing} 7 31"));
    assert_eq!(fen(&format!("{F} id \"a; hmvc 9\"; fmvn 31;")), format!("{F} 0 31"));
    assert_eq!(fen(&format!("\"{F} 7 31\",name")), format!("{F} 7 31"));
}

#[test]
fn a_book_that_cannot_serve_is_named() {
    assert_refused(read(""), &["book.txt", "empty"]);
    assert_refused(read("# nothing yet\n\n"), &["empty"]);
    assert_refused(read(b"\x1F\x8B\x08\0"), &["gzip"]);
    assert_refused(read("[Variant \"chess\"]\n1. e4 *"), &["line 1", "variant chess", "berolina"]);
    assert_refused(read("e2c4\ne2e4\n"), &["line 2", "e2e4 is illegal"]);
    assert_refused(read(format!("{F}\nstray words\n")), &["line 2", "stray"]);
    assert_refused(read(format!("{F} hmvc x;")), &["line 1", "hmvc"]);
    assert_refused(read("7k/5Q2/6K1/8/8/8/8/8 b - -"), &["line 1", "stalemate"]);
}

#[test]
#[ignore = "reads ten million lines, which takes a minute in a debug build"]
fn an_oversized_book_is_refused_before_its_openings_are_checked() {
    let packed = [gzip(b"e2e4\n"), gzip(&b"Nf3\n".repeat(100_000)).repeat(100)].concat();
    assert_refused(read(packed), &["line 10000001", "limit of 10000000 openings"]);
}

#[test]
fn packing_keeps_every_start_and_move() {
    let variant = Variant::berolina();
    let (mut text, mut expected) = (String::new(), Vec::new());
    for index in 0..40 {
        let game = random_game(&variant, 1, index, 80);
        let plies: Vec<_> = game.positions().collect();
        for three in plies.windows(3) {
            let moves = [three[0].1.mv, three[1].1.mv];
            text += &format!("{} moves {} {}\n", three[0].0.fen(), moves[0], moves[1]);
            expected.push((three[0].0, moves.to_vec()));
        }
    }
    assert!(expected.len() > 2048 && expected.iter().any(|it| it.0.en_passant_pawn().is_some()));
    let book = read(text).unwrap();
    let found: Vec<_> = book.iter().map(|it| (*it.start(), it.moves().to_vec())).collect();
    assert_eq!(found, expected);
    assert_eq!(book.first_set_up(), Some(book.get(1)));
}

#[test]
fn lines_are_cut_before_they_are_judged_and_compared() {
    let folder = Folder::new();
    let variants = [Variant::chess(), Variant::parse("sergeant", &[]).unwrap()];
    let path = folder.file("a", "1. f3 e6 2. g4 Qh4#\n1. f3 e6 2. Nc3\n1. Nc3 e6 2. f3\n");
    assert_refused(Book::read(&path, &variants[0]), &["line 1", "checkmate"]);
    for plies in [2, 3] {
        let path = folder.file("b", "f2f3 e7e6 g2g4 d8h4\nf2f3 e7e6 b1c3\nb1c3 e7e6 f2f3\n");
        for (book, variant) in
            Book::read_for(path, &variants, Some(plies)).unwrap().iter().zip(&variants)
        {
            assert_eq!((book.len(), book.duplicates(), book.get(0).moves().len()), (3, 1, plies));
            assert_eq!(book.get(0).start(), &variant.start());
            assert_says(&book.notes()[0], &["duplicate openings: 1 of 3"]);
        }
    }
    assert_eq!(Book::read_for(path, &variants[..1], Some(3)).unwrap()[0].len(), 3);
    let positions = Book::read_for(folder.file("c", F), &variants, Some(2)).unwrap();
    assert_says(&positions[0].notes()[0], &["does nothing"]);
}

#[test]
fn true_epd_has_its_counters_as_operations() {
    let position = parse_epd(&Variant::berolina(), &format!("{F} 7 31")).unwrap();
    assert_eq!(to_epd(&position), format!("{F} hmvc 7; fmvn 31;"));
}

#[test]
fn an_illegal_position_says_why_even_on_the_first_line() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/4P3/4K3 w - -", "no king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "last rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "in check"),
        ("4k3/8/8/8/8/8/4P3/4K3 w K -", "rook"),
        ("4k3/8/8/8/8/4P3/4K3 w - -", "7 ranks"),
    ] {
        assert_refused(read(format!("{fen}\n{F}\n")), &["book.txt: line 1", cause]);
    }
}
