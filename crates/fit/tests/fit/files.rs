use std::fs;
use std::path::PathBuf;

use berolina_engine::Weights;
use berolina_fit::Error;
use berolina_fit::linear::{Settings, Summary, Tuner};
use berolina_io::Random;
use berolina_records::{Ending, Fault, GameLog, GameRecord, Header, Ply, ReadOptions, pgn};
use berolina_rules::{Color, GameResult, Variant};
use tempfile::TempDir;

use crate::support::*;

/// Twelve random plies with no capture or check, so that every position is quiet.
fn quiet_game(index: u64, result: Option<GameResult>, ending: Ending) -> GameRecord {
    let (variant, mut random) = (Variant::berolina(), Random::new(5, index));
    let mut position = variant.start();
    let mut game = GameRecord::new(variant, position);
    for _ in 0..12 {
        let mut moves = position.legal_moves().to_vec();
        moves.retain(|&mv| !position.is_noisy(mv) && !position.play(mv).in_check());
        let mv = *random.choose(&moves).unwrap();
        game.push(Ply::new(mv));
        position = position.play(mv);
    }
    game.set_index(index);
    game.finish(result, ending);
    game
}

fn won(index: u64) -> GameRecord {
    quiet_game(index, Some(GameResult::WhiteWins), Ending::Resignation)
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn text(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    fn records(&self, name: &str, games: &[GameRecord]) -> PathBuf {
        let path = self.0.path().join(name);
        let mut log = GameLog::open(&path, &Header::new(Variant::berolina(), 1), |_| {}).unwrap();
        games.iter().for_each(|game| log.append(game).unwrap());
        log.sync().unwrap();
        path
    }
}

/// Fits all the files' games, with none held out. Returns the summary and what was said.
fn read(
    paths: &[PathBuf],
    weights: Variant,
    given: Option<Variant>,
) -> Result<(Summary, String), Error> {
    let settings: Settings = settings(|s| (s.validation, s.epochs, s.k) = (0.0, 1, Some(1.0)));
    let (tuner, (control, said)) =
        (Tuner::new(&Weights::material(&weights), &settings, 1, 2)?, listener());
    let data = tuner.read(paths, &ReadOptions::default().with_variant(given), &control)?;
    let summary = tuner.fit(&data, &control)?.summary().clone();
    Ok((summary, said.lock().unwrap().clone()))
}

fn read_berolina(paths: &[PathBuf]) -> Result<(Summary, String), Error> {
    read(paths, Variant::berolina(), Some(Variant::berolina()))
}

#[test]
fn records_pgn_and_labels_mix() {
    let folder = Folder::new();
    let mut written = Vec::new();
    pgn::write(&mut written, &won(2)).unwrap();
    let lines: String = (3..6)
        .flat_map(|index| won(index).quiet_positions().collect::<Vec<_>>())
        .map(|line| format!("{line}\n"))
        .collect();
    let paths = [
        folder.text("c.epd", lines),
        folder.records("a.games", &[won(0), won(1)]),
        folder.text("b.pgn", written),
    ];
    assert_eq!(read_berolina(&paths).unwrap().0.positions, 6 * 12);
}

#[test]
fn games_in_two_files_count_once_with_a_warning_that_names_both() {
    let (folder, games) = (Folder::new(), [won(0), won(1), won(2)]);
    let paths =
        [folder.records("first.games", &games[..2]), folder.records("second.games", &games)];
    let (summary, said) = read_berolina(&paths).unwrap();
    assert_eq!((summary.games, summary.positions), (3, 36));
    assert!(said.contains("first.games") && said.contains("second.games"), "{said}");
}

#[test]
fn games_without_a_result_are_counted_apart_and_never_as_draws() {
    let games =
        [won(0), quiet_game(1, None, Ending::LengthLimit), quiet_game(2, None, Ending::Unfinished)];
    let folder = Folder::new();
    let (summary, said) = read_berolina(&[folder.records("a.games", &games)]).unwrap();
    assert_eq!((summary.games, summary.positions), (1, 12));
    assert!(said.contains("unfinished: 1") && said.contains("stopped for length: 1"), "{said}");
}

#[test]
fn a_forfeit_is_counted_apart_and_gives_no_label() {
    let forfeit = |index, fault| {
        quiet_game(index, Some(GameResult::BlackWins), Ending::Fault(Color::White, fault))
    };
    let games = [won(0), forfeit(1, Fault::Time), forfeit(2, Fault::IllegalMove)];
    let (summary, said) = read_berolina(&[Folder::new().records("a.games", &games)]).unwrap();
    assert_eq!((summary.games, summary.positions), (1, 12));
    assert!(said.contains("forfeited: 2"), "{said}");
}

#[test]
fn a_game_counts_once_within_a_file_and_across_formats() {
    let (folder, mut twin, mut written) = (Folder::new(), won(0), Vec::new());
    twin.set_index(1);
    pgn::write(&mut written, &twin).unwrap();
    let paths = [folder.records("a.games", &[won(0), twin, won(2)]), folder.text("b.pgn", written)];
    let (summary, said) = read_berolina(&paths).unwrap();
    assert_eq!((summary.games, summary.positions), (2, 24));
    assert!(said.contains("duplicate") && said.contains("b.pgn"), "{said}");
}

/// White is a rook ahead, and wins. The labels are those of Black's turns.
fn rook_ahead(score: i32, result: f64) -> String {
    let board = "4k3/4p3/8/8/8/8/4P3/R3K3";
    format!("{board} w - - 0 1 | 500 | 1.0\n{board} b - - 0 1 | {score} | {result:?}\n").repeat(15)
}

#[test]
fn labels_from_the_wrong_side_are_refused_with_the_cause() {
    let tuner =
        Tuner::new(&Weights::material(&Variant::chess()), &Settings::default(), 1, 1).unwrap();
    for (text, side_to_move, refusal) in [
        (rook_ahead(500, 1.0), false, None),
        (rook_ahead(-500, 0.0), true, None),
        (rook_ahead(-500, 0.0), false, Some("give --side-to-move")),
        (rook_ahead(500, 1.0), true, Some("leave out --side-to-move")),
        (rook_ahead(-500, 1.0), false, Some("different sides")),
        (rook_ahead(-500, 1.0), true, Some("different sides")),
        // One game that the side behind went on to win.
        (rook_ahead(500, 1.0).replace("1.0", "0.0"), false, None),
    ] {
        let (folder, options) =
            (Folder::new(), ReadOptions::default().with_side_to_move(side_to_move));
        // A sound file must not outvote the other.
        let sound = if side_to_move { rook_ahead(-500, 0.0) } else { rook_ahead(500, 1.0) };
        let paths = [folder.text("a.epd", text), folder.text("b.epd", sound.repeat(5))];
        let read = tuner.read(&paths, &options.with_variant(Some(Variant::chess())), &listener().0);
        match (read.map_err(|error| error.to_string()), refusal) {
            (Ok(_), None) => {}
            (Err(said), Some(cause)) if said.contains("a.epd") && said.contains(cause) => {}
            (other, _) => panic!("{side_to_move}, {refusal:?}: {other:?}"),
        }
    }
}

/// Level in material, so piece values alone predict a half.
const LEVEL: &str = "4k3/4p3/8/8/8/8/4P3/4K3 b - -";

#[test]
fn every_labelled_form_gives_its_target_from_whites_side() {
    // A score of 35 predicts 1 / (1 + 10^(-35/400)) = 0.5502.
    let blended = 1.0 + Settings::default().score_share * (0.5502 - 1.0);
    let forms = [
        ("0 1 [0.55]", 0.55),
        ("0 1; [1-0]", 1.0),
        ("c9 \"1/2-1/2\";", 0.5),
        ("0 1 | 35 | 1.0", blended),
    ];
    for (label, target) in forms {
        let folder = Folder::new();
        let (summary, _) =
            read_berolina(&[folder.text("a.epd", format!("{LEVEL} {label}"))]).unwrap();
        let error = summary.history[0].training.sqrt();
        assert!((error - (target - 0.5)).abs() < 1e-3, "{label}: {error}");
    }
}

#[test]
fn a_bad_label_is_an_error_with_its_file_and_line() {
    for label in ["0 1", "0 1 [NaN]"] {
        let folder = Folder::new();
        let path = folder.text("bad.epd", format!("{LEVEL} [1.0]\n{LEVEL} {label}\n"));
        let message = read_berolina(&[path]).unwrap_err().to_string();
        assert!(message.contains("bad.epd") && message.contains("line 2"), "{message}");
    }
}

#[test]
fn a_labelled_file_splits_into_games_where_men_reappear() {
    let (folder, full) = (Folder::new(), Variant::berolina().start().fen());
    let path = folder.text("a.epd", format!("{full} [1.0]\n{LEVEL} [1.0]\n").repeat(3));
    assert_eq!(read_berolina(&[path]).unwrap().0.games, 3);
}

#[test]
fn the_variant_is_never_guessed() {
    let folder = Folder::new();
    let labels = [folder.text("a.epd", format!("{LEVEL} [1.0]"))];
    assert!(matches!(read(&labels, Variant::berolina(), None), Err(Error::NoVariant { .. })));
    let message = read(&[folder.records("a.games", &[won(0)])], Variant::chess(), None)
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("a.games: it has a game of berolina, but the weights are for chess"),
        "{message}"
    );
}
