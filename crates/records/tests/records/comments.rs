//! The scores in comments, as each program writes them.

use berolina_records::{GameFiles, GameRecord, Header, ReadOptions};
use berolina_rules::Score::{self, Centipawns, Mate};

use crate::support::{Folder, XBOARD, from_pgn, pgn_reader, to_binary, to_pgn};

fn read(moves: &str) -> GameRecord {
    let entry = pgn_reader(format!("{moves} *").as_bytes()).next().unwrap().unwrap();
    entry.replay(&ReadOptions::default().with_comments(true)).unwrap()
}

fn scores(game: &GameRecord) -> Vec<Option<Score>> {
    game.plies().iter().map(|ply| ply.score).collect()
}

#[test]
fn a_players_report_gives_its_own_score_depth_and_time() {
    for (comment, score, depth, millis) in [
        ("-0.27/22 9.5s", Centipawns(-27), 22, Some(9500)),
        ("0.00/45 1.1s", Centipawns(0), 45, Some(1100)),
        ("+M3/9 0s", Mate(2), 9, Some(0)),
        ("+0.29/11 0.140s, n=1234, pv=\"e7e5 g1f3\"", Centipawns(29), 11, Some(140)),
        ("-0.28/16/589355 221ms", Centipawns(-28), 16, Some(221)),
        ("-35/12 100ms", Centipawns(-35), 12, Some(100)),
        ("-1000.02/28 1:05", Mate(-2), 28, Some(65_000)),
        ("(c6) -0.27/22 9s", Centipawns(-27), 22, Some(9000)),
        ("(e7e5 g1f3\nb8c6) +0.20/6 1", Centipawns(20), 6, Some(1000)),
        ("+0,25/12 5s (Nf3)", Centipawns(25), 12, Some(5000)),
        ("+0.3/15 1.2", Centipawns(30), 15, Some(1200)),
        ("+0.3/15 1234 56789", Centipawns(30), 15, None),
        ("0.62/19", Centipawns(62), 19, None),
        // These are from White's side.
        (
            "d=16, pd=Qe2, mt=137082, pv=e5 Nf3, wv=0.40, R50=49,",
            Centipawns(-40),
            16,
            Some(137_082),
        ),
        ("ev=0.31, d=20, mt=00:01:02, s=9 kN/s, wv=-0.31,", Centipawns(31), 20, Some(62_000)),
        ("d=40, wv=-M5,", Mate(3), 40, None),
        ("[%eval -106,29] [%emt 0:00:07]", Centipawns(106), 29, Some(7000)),
    ] {
        let game = read(&format!("1. e4 e5 {{{comment}}}"));
        let ply = game.plies()[1];
        let seen = (ply.score, ply.depth, ply.time.map(|time| time.as_millis()));
        assert_eq!(seen, (Some(score), Some(depth), millis), "{comment}");
        assert_eq!(game.comments().count(), 0, "{comment}");
    }
}

#[test]
fn an_annotators_score_is_white_s_for_the_position_after_the_move() {
    for (comment, for_black) in [
        ("[%eval 0.17] [%clk 0:00:30]", Some(Centipawns(-17))),
        ("[%clk 0:03:00.2][%eval -1.5,20] A blunder.", Some(Centipawns(150))),
        ("[%eval #-3]", Some(Mate(3))),
        ("[%eval 81,28]", Some(Centipawns(-81))),
        ("Stockfish 16: 21:+0.35", Some(Centipawns(-35))),
        ("[%eval 3]", None),
        ("[%eval 32767,1]", None),
    ] {
        assert_eq!(
            scores(&read(&format!("1. e4 {{{comment}}} e5"))),
            [None, for_black],
            "{comment}"
        );
    }
    let profile = scores(&read("[Site \"?\"] {[%evp 1,4,17,32767,-20,9]} 1. e4 e5 2. Nf3 Nc6"));
    assert_eq!(profile, [None, Some(Centipawns(-17)), None, Some(Centipawns(20))]);
}

#[test]
fn prose_is_prose() {
    for prose in [
        "2.5/3 so far",
        "2.5/3",
        "1/2",
        "1.50/3 is his score",
        "+0.5 for White",
        "+0.5, I think",
        "+3 =2 -1",
        "1.5s left on the clock",
        "1.e4 is best",
        "(1.d4) was his habit",
        "Played at 14:30",
        "Book moves end here",
        "e8=Q wins",
    ] {
        let game = read(&format!("1. e4 {{{prose}}} e5"));
        assert!(game.plies().iter().all(|it| (it.score, it.depth, it.time) == (None, None, None)));
        assert_eq!(
            (game.comments().collect::<Vec<_>>(), game.opening_plies()),
            (vec![(1, prose)], 0)
        );
    }
}

#[test]
fn book_moves_have_no_score() {
    let game =
        read("1. e4 {book, mb=+0+0,} e5 {+0.00/1 0s} 2. Nf3 {d=1, n=0, wv=0.00,} Nc6 {+0.10/9}");
    assert_eq!(
        (game.opening_plies(), scores(&game)),
        (3, vec![None, None, None, Some(Centipawns(10))])
    );
}

#[test]
fn scores_that_are_all_white_s_become_the_movers() {
    let game = &from_pgn(XBOARD).unwrap()[0];
    let (mut for_white, mut expected) = (String::new(), Vec::new());
    for (position, ply) in game.positions() {
        let Some(Centipawns(score)) = ply.score else { break };
        let pawns = f64::from(position.turn().pick(score, -score)) / 100.0;
        for_white += &format!("{} {{{pawns:+.2}/9}} ", ply.mv);
        expected.push(ply.score);
    }
    let optimists = "Nf3 {+0.90/9} Nf6 {+0.80/9} Ng1 {+0.50/9} Ng8 {+1.20/9} ".repeat(9);
    let short = "Nf3 {+0.30/9} Nf6 {+0.20/9}";
    let folder = Folder::new();
    let in_file = |games: &[&str]| -> Vec<_> {
        let text = games.iter().map(|moves| format!("[Variant \"berolina\"] {moves} *\n"));
        let path = folder.file("a.pgn", text.collect::<String>());
        GameFiles::new(&[path], ReadOptions::default()).map(|it| scores(&it.unwrap())).collect()
    };
    // A game that is too short to tell does as those before it.
    let [thirty, twenty, turned] = [30, 20, -20].map(|it| Some(Centipawns(it)));
    assert_eq!(in_file(&[&for_white, short]), [expected, vec![thirty, turned]]);
    assert_eq!(in_file(&[short]), [[thirty, twenty]]);
    assert!(in_file(&[&optimists])[0].iter().all(|it| it.unwrap().to_centipawns() > 0));
}

#[test]
fn so_do_those_of_an_outside_engine_in_our_own_files() {
    let game = &from_pgn(XBOARD).unwrap()[0];
    let (mut for_white, mut expected) =
        (GameRecord::new(game.variant().clone(), *game.start()), Vec::new());
    for (position, &(mut ply)) in game.positions() {
        let Some(Centipawns(score)) = ply.score else { break };
        expected.push(ply.score);
        ply.score = Some(Centipawns(position.turn().pick(score, -score)));
        for_white.push(ply);
    }
    let mut in_a_match = for_white.clone();
    in_a_match.set_tag("BlackEngine", "Rival");
    let (folder, ours) = (Folder::new(), Header::new(game.variant().clone(), 1));
    let read = |bytes: Vec<u8>| {
        let mut games = GameFiles::new(&[folder.file("a", bytes)], ReadOptions::default());
        scores(&games.next().unwrap().unwrap())
    };
    let theirs = ours.clone().with_setting("engine", "Rival");
    assert_eq!(read(to_binary(&theirs, &[for_white.clone()])), expected);
    assert_eq!(read(to_binary(&ours, &[in_a_match.clone()])), expected);
    assert_eq!(read(to_pgn(&[in_a_match]).into()), expected);
    assert_eq!(read(to_binary(&ours, &[for_white.clone()])), scores(&for_white));
}
