use std::time::Duration;

use berolina_records::{Ending, Fault, GameRecord, GamesReader, Ply};
use berolina_rules::{Color, GameResult, Pawn, PawnKind, Score, Variant};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use proptest::{array, collection, option};

use crate::support::*;

fn variants() -> impl Strategy<Value = Variant> {
    let own =
        array::uniform2(select(PawnKind::all().collect::<Vec<_>>())).prop_map(|[white, black]| {
            Variant::new(Pawn::new("one", white).unwrap(), Pawn::new("two", black).unwrap())
        });
    prop_oneof![select(Variant::builtin()), own]
}

/// The endings that the board does not show.
fn verdicts() -> impl Strategy<Value = (Option<GameResult>, Ending)> {
    let faults =
        select(&[Fault::Time, Fault::IllegalMove, Fault::FalseClaim, Fault::Exited, Fault::Silent]);
    let fault =
        (select(&Color::ALL), faults).prop_map(|(color, fault)| Ending::Fault(color, fault));
    let results =
        select(&[GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins]).prop_map(Some);
    prop_oneof![
        (Just(None), select(&[Ending::Unfinished, Ending::LengthLimit])),
        (
            results,
            prop_oneof![
                fault,
                select(&[Ending::Resignation, Ending::Adjudication, Ending::Unknown])
            ]
        ),
    ]
}

prop_compose! {
    fn reports()(
        score in option::of(prop_oneof![
            (-99_999..=99_999).prop_map(Score::Centipawns),
            (-300..300).prop_map(Score::Mate),
        ]),
        depth in any::<Option<u8>>(),
        milliseconds in option::of(0..10_000_000u64),
    ) -> (Option<Score>, Option<u8>, Option<Duration>) {
        (score, depth, milliseconds.map(Duration::from_millis))
    }
}

prop_compose! {
    fn games()(
        variant in variants(),
        seed: u64,
        skipped in prop_oneof![Just(0), 0..60usize],
        reports in collection::vec(reports(), 0..120),
        opening in 0..10usize,
        verdict in verdicts(),
        texts in array::uniform3(collection::vec(select(&["a b", "\"", "\\", "]", "{", "}", "é", "%"]), 0..5)),
    ) -> GameRecord {
        let played = random_game(&variant, seed, 0, skipped + reports.len());
        let start = played.positions().nth(skipped).map_or(variant.start(), |(position, _)| position);
        let mut game = GameRecord::new(variant, start);
        for (played, report) in played.plies().iter().skip(skipped).zip(reports) {
            let mut ply = Ply::new(played.mv);
            (ply.score, ply.depth, ply.time) = report;
            game.push(ply);
        }
        match game.plies().iter().fold(start, |position, ply| position.play(ply.mv)).outcome() {
            Some(outcome) => game.finish(Some(outcome.result()), outcome.into()),
            None => game.finish(verdict.0, verdict.1),
        }
        game.set_opening_plies(opening.min(game.plies().len()));
        game.set_player(Color::White, texts[0].concat());
        game.set_tag("Annotator", texts[1].concat());
        game.set_detail(texts[2].concat());
        game
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn both_formats_keep_everything(game in games()) {
        let games = [game];
        let bytes = to_binary(&header(1), &games);
        let stored: Vec<_> = GamesReader::new(&bytes[..], "a").unwrap().map(Result::unwrap).collect();
        prop_assert_eq!(&stored, &games);
        prop_assert_eq!(&from_pgn(to_pgn(&games)).unwrap(), &games);
    }
}
