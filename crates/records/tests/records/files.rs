use std::path::PathBuf;

use berolina_job::Control;
use berolina_records::{Ending, FileKind, GameFiles, ReadOptions, ResultFiles};
use berolina_rules::{Color, GameResult};

use crate::support::*;

fn count_and_notes(paths: &[PathBuf]) -> (usize, Vec<String>) {
    let mut files = GameFiles::new(paths, ReadOptions::default());
    let count = files.by_ref().map(Result::unwrap).count();
    (count, files.take_notes().iter().map(ToString::to_string).collect())
}

#[test]
fn content_tells_the_kind() {
    let folder = Folder::new();
    let kind = |bytes: &[u8]| FileKind::of(folder.file("data", bytes)).unwrap();
    assert_eq!(kind(&to_binary(&header(1), &[])), FileKind::Games);
    assert_eq!(kind(format!("title\n{XBOARD}").as_bytes()), FileKind::Pgn);
    assert_eq!(kind(format!("title\n# note\n{F} [1.0]").as_bytes()), FileKind::Positions);
}

#[test]
fn games_of_one_seed_count_once_and_both_files_are_named() {
    let folder = Folder::new();
    let file =
        |name, seed, games| folder.file(name, to_binary(&header(seed), &run(&header(seed), games)));
    let (count, notes) = count_and_notes(&[file("short.games", 1, 3), file("long.games", 1, 5)]);
    assert_eq!((count, notes.len()), (5, 1));
    assert_says(&notes[0], &["short.games", "long.games", ": 3 "]);

    let as_pgn = folder.file("a.pgn", to_pgn(&run(&header(1), 3)));
    assert_eq!(count_and_notes(&[file("a.games", 1, 3), as_pgn]).0, 3);
    assert_eq!(count_and_notes(&[file("a.games", 1, 3), file("b.games", 2, 3)]), (6, vec![]));
}

#[test]
fn a_game_that_merely_recurs_is_kept() {
    let folder = Folder::new();
    let game = |round| format!("[Round \"{round}\"] {} 1-0\n", "Nf3 Nf6 Ng1 Ng8 ".repeat(3));
    let paths = [folder.file("a.pgn", game(1).repeat(2)), folder.file("b.pgn", game(2))];
    assert_eq!(count_and_notes(&paths), (3, vec![]));

    let forfeit = folder.file("c.pgn", "[White \"A\"] 1. e4 1-0");
    assert_eq!(count_and_notes(&[forfeit.clone(), forfeit]), (2, vec![]));
}

#[test]
fn games_without_a_result_are_counted_apart_and_never_as_draws() {
    let mut games = run(&header(1), 3);
    games[0].finish(None, Ending::LengthLimit);
    games[1].finish(None, Ending::Unfinished);
    let folder = Folder::new();
    for path in [
        folder.file("a.games", to_binary(&header(1), &games)),
        folder.file("a.pgn", to_pgn(&games)),
    ] {
        let totals = GameFiles::new(&[path], ReadOptions::default())
            .visit(&Control::default(), |_| Ok(()))
            .unwrap();
        assert_eq!(
            (totals.games, totals.draws, totals.length_limited, totals.unfinished),
            (3, 1, 1, 1)
        );
        assert_eq!(totals.quiet_positions, games[2].quiet_positions().count() as u64);
    }
}

#[test]
fn results_are_read_from_any_variant() {
    let folder = Folder::new();
    let text = "[White \"A\"]\n[Black \"?\"]\n[Variant \"crazyhouse\"]\n[FEN \"8/8[Pp] w\"]\n1. P@e4 @j10 a b c d e f g h 0-1\n";
    let games = folder.file("a.games", include_bytes!("data/version-1.games"));
    let paths = [folder.file("a.pgn", text), games, folder.file("copy.pgn", text)];
    let mut files = ResultFiles::new(&paths);
    let games: Vec<_> = files.by_ref().map(Result::unwrap).collect();
    let found: Vec<_> =
        games.iter().map(|game| (game.player(Color::White), game.result().unwrap())).collect();
    assert_eq!(
        found,
        [("A", GameResult::BlackWins), ("", GameResult::Draw), ("Réti", GameResult::WhiteWins)]
    );
    assert_eq!((games[0].player(Color::Black), games[0].tag("variant")), ("", Some("crazyhouse")));
    assert_says(&files.take_notes()[0], &["copy.pgn", "a.pgn"]);
}

#[test]
fn an_illegal_move_names_its_file() {
    let folder = Folder::new();
    let paths = [folder.file("good.pgn", XBOARD), folder.file("bad.pgn", "\n1. e5 *")];
    let games: Result<Vec<_>, _> = GameFiles::new(&paths, ReadOptions::default()).collect();
    assert_refused(games, &["bad.pgn: line 2", "e5"]);
}

#[test]
fn an_empty_file_among_others_is_named() {
    let folder = Folder::new();
    let (count, notes) = count_and_notes(&[folder.file("a.pgn", XBOARD), folder.file("b.pgn", "")]);
    assert_eq!((count, notes.len()), (2, 1));
    assert_says(&notes[0], &["b.pgn", "no games"]);
}
