use serde_json::{Value, json};

use berolina_records::{GameRecord, GamesWriter, Header, Shard};
use berolina_rules::Variant;

use crate::harness::{Sandbox, assert_contains};

/// Nine plies in all: a win for each side, a draw and an unfinished game.
const GAMES: &str = "[Variant \"berolina\"]\n1. e2c4 e7c5 2. c4xc5 1-0\n\
                     [Variant \"berolina\"]\n1. Nf3 Nf6 0-1\n\
                     [Variant \"berolina\"]\n1. d2f4 1/2-1/2\n\
                     [Variant \"berolina\"]\n1. Nc3 Nc6 2. Nf3 *\n";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GAMES);
    sandbox
}

fn counts(info: &Value) -> Value {
    let keys = ["games", "plies", "white_wins", "draws", "black_wins", "unfinished"];
    keys.iter().map(|&key| info[key].clone()).collect()
}

#[test]
fn info_counts_the_same_in_every_format() {
    let sandbox = with_games();
    sandbox.run("records convert a.pgn b.games");
    sandbox.run("records convert b.games c.PGN");
    for file in ["a.pgn", "b.games", "c.PGN"] {
        assert_eq!(
            counts(&sandbox.json(&format!("records info {file}"))),
            json!([4, 9, 1, 1, 1, 1])
        );
    }
    assert_contains(
        &sandbox.run("records info b.games").stdout,
        &["1 (33.3%)", "No result", "a ply"],
    );
    sandbox.run("records convert b.games d.games");
    assert_contains(
        &sandbox.run("records info b.games d.games").stderr,
        &["duplicate", "b.games", "d.games"],
    );

    sandbox.write("empty.pgn", "");
    assert_eq!(counts(&sandbox.json("records info empty.pgn")), json!([0, 0, 0, 0, 0, 0]));
    assert!(!sandbox.run("records info empty.pgn").stdout.contains("NaN"));
}

#[test]
fn pgn_without_a_variant_takes_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "My games\n\n1. e2c4 *");
    sandbox.fails("records info a.pgn", &["a.pgn: line 3", "e2c4", "--variant"]);
    let output = sandbox.run("records info a.pgn --variant Berolina_Plus");
    assert_contains(&output.stdout, &["berolina-plus"]);
    assert_contains(&output.stderr, &["line 1: skipped `My games`"]);
}

#[test]
fn a_file_of_positions_gets_the_quiet_ones_of_finished_games() {
    let sandbox = with_games();
    assert_contains(
        &sandbox.run("records convert a.pgn a.txt").stderr,
        &["1 game without a result"],
    );
    let text = sandbox.text("a.txt");
    let labels: Vec<_> = text.lines().map(|line| line.rsplit_once(' ').unwrap().1).collect();
    assert_eq!(labels, ["[1.0]", "[1.0]", "[0.0]", "[0.0]", "[0.5]"]);
    assert!(text.starts_with("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 [1.0]\n"));

    sandbox.write("mixed.pgn", format!("{GAMES}1. e4 1-0"));
    sandbox.fails("records convert mixed.pgn mixed.epd", &["mixed.pgn", "berolina and chess"]);
    sandbox.fails("records convert a.txt back.pgn", &["a.txt", "neither PGN"]);
}

#[test]
fn output_is_replaced_only_with_force_and_only_when_whole() {
    let sandbox = with_games();
    sandbox.write("out.games", "precious");
    sandbox.write("bad.pgn", format!("{GAMES}1. e5 *"));
    sandbox.fails("records convert a.pgn out.games", &["out.games", "--force"]);
    sandbox.fails("records convert bad.pgn out.games --force", &["bad.pgn: line 9"]);
    assert_eq!(sandbox.text("out.games"), "precious");
    sandbox.run("records convert a.pgn out.games --force");
    sandbox.misused("records convert a.pgn out.csv", &[".games, .pgn, .epd or .txt"]);
}

#[test]
fn damage_is_placed_and_the_sound_games_are_recovered() {
    let sandbox = with_games();
    sandbox.run("records convert a.pgn a.games");
    let mut bytes = sandbox.bytes("a.games");
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("a.games", bytes);
    sandbox.fails("records info a.games", &["a.games: game 4 at byte offset", "records recover"]);
    assert_eq!(
        sandbox.json("records recover a.games --out b.games"),
        json!({"games": 3, "damaged": 1})
    );
    assert_eq!(counts(&sandbox.json("records info b.games")), json!([3, 6, 1, 1, 1, 0]));
}

#[test]
fn merge_joins_every_shard_or_writes_nothing() {
    let sandbox = Sandbox::new();
    for (name, shard) in [("0.games", "0/2"), ("1.games", "1/2"), ("whole.games", "0/1")] {
        let (variant, shard) = (Variant::berolina(), shard.parse::<Shard>().unwrap());
        let mut bytes = Vec::new();
        let mut writer =
            GamesWriter::new(&mut bytes, &Header::new(variant.clone(), 1).with_shard(shard))
                .unwrap();
        for index in (0..5).filter(|&index| shard.contains(index)) {
            let mut game = GameRecord::new(variant.clone(), variant.start());
            game.set_index(index);
            writer.write(&game).unwrap();
        }
        sandbox.write(name, bytes);
    }
    sandbox.fails("records merge 1.games --out all.games", &["shard 0/2 is missing"]);
    sandbox.misused("records merge 0.games 1.games --out all.pgn", &["records convert"]);
    assert!(!sandbox.path("all.games").exists());
    assert_eq!(sandbox.json("records merge 1.games 0.games --out all.games")["games"], 5);
    assert_eq!(sandbox.bytes("all.games"), sandbox.bytes("whole.games"));
}

#[test]
fn self_play_takes_at_most_five_bytes_a_ply_even_from_a_book() {
    let sandbox = Sandbox::new();
    sandbox.run("book --count 12 --out book.epd");
    sandbox.run("selfplay --games 12 --nodes 1000 --book book.epd --out a.games");
    let plies = sandbox.json("records info a.games")["plies"].as_u64().unwrap();
    assert!(sandbox.bytes("a.games").len() as u64 <= 5 * plies, "{plies} plies");
}
