use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use berolina_engine::{Limits, Searcher, Weights};
use berolina_io::Control;
use berolina_play::{Error, Openings, RandomOpenings};
use berolina_records::Book;
use berolina_rules::{Position, Variant};

fn random(plies: u8) -> Openings {
    let mut settings = RandomOpenings::default();
    settings.plies = plies;
    Openings::random(&Variant::berolina(), 1, settings)
}

#[test]
fn an_opening_depends_only_on_the_seed_and_its_index() {
    let (openings, again) = (random(8), random(8));
    let games: Vec<_> = (0..30).map(|index| openings.get(index)).collect();
    for index in (0..30).rev() {
        assert_eq!(again.get(index), games[index as usize]);
    }
    assert!(games.iter().all(|game| game.moves().len() == 8 && game.outcome().is_none()));
    assert_eq!(games.iter().map(|game| game.position().hash()).collect::<HashSet<_>>().len(), 30);

    let reseeded = Openings::random(&Variant::berolina(), 2, RandomOpenings::default());
    assert_ne!(reseeded.get(0), games[0]);
}

#[test]
fn there_are_no_more_distinct_openings_than_positions() {
    let mut settings = RandomOpenings::default();
    (settings.plies, settings.max_imbalance) = (1, 1000);
    let first_moves = Openings::random(&Variant::chess(), 1, settings);
    let positions = first_moves.distinct(20, 2, &Control::default()).unwrap();
    assert_eq!(positions.iter().map(Position::fen).collect::<HashSet<_>>().len(), 20);
    let too_many = first_moves.distinct(21, 2, &Control::default());
    assert!(matches!(too_many, Err(Error::TooFewOpenings { found: 20 })));
}

#[test]
fn a_book_repeats_in_a_match_and_is_varied_in_self_play() {
    let variant = Variant::berolina();
    let book = Book::parse("e2c4\nd2f4\ng1f3\n", "book", &variant).unwrap();
    let plain = Openings::book(&book, None);
    assert_eq!(plain.count(), Some(3));
    assert_eq!(plain.get(4).moves()[0].to_string(), "d2f4");

    let varied = Openings::varied(&variant, Some(&book), 1, RandomOpenings::default());
    assert_eq!(varied.count(), None);
    let first_pass: HashSet<_> = (0..3).map(|index| varied.get(index).moves().to_vec()).collect();
    assert_eq!(first_pass, (0..3).map(|index| plain.get(index).moves().to_vec()).collect());
    assert_eq!(varied.get(3).moves()[..1], *varied.get(0).moves());
    assert_eq!(varied.get(3).moves().len(), 9);
}

#[test]
fn a_line_that_ends_as_an_earlier_one_is_not_played() {
    let variant = Variant::berolina();
    let book =
        Book::parse("Nf3 Nf6 Nc3\nNf3 Nf6 Nc3\nNc3 Nf6 Nf3\ne2c4\n", "book", &variant).unwrap();
    let first_moves =
        |openings: Openings| [0, 1].map(|index| openings.get(index).moves()[0].to_string());
    assert_eq!(Openings::book(&book, None).count(), Some(2));
    assert_eq!(first_moves(Openings::book(&book, None)), ["g1f3", "e2c4"]);
    for seed in 1..=3 {
        let varied = Openings::varied(&variant, Some(&book), seed, RandomOpenings::default());
        assert!(varied.get(2).moves().len() > 8, "the third game gets random moves");
        assert_eq!(HashSet::from(first_moves(varied)), ["g1f3", "e2c4"].map(String::from).into());
    }
}

#[test]
fn random_moves_do_not_win_back_the_handicap_of_a_books_line() {
    let variant = Variant::chess();
    let pawn_odds = "rnbqkbnr/ppppp1pp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let book = Book::parse(pawn_odds, "book", &variant).unwrap();
    let openings = Openings::varied(&variant, Some(&book), 1, RandomOpenings::default());
    let mut searcher = Searcher::new(Weights::material(&variant), 1);
    let keeps_the_pawn = |&index: &u64| {
        let stop = AtomicBool::new(false);
        let found = searcher.search(&openings.get(index), &Limits::depth(2), &stop, &mut |_| {});
        found.score.to_centipawns() > 50
    };
    assert!((1..=20).filter(keeps_the_pawn).count() >= 18);
}
