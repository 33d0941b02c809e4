//! `records export` and `records convert --san fairy`. `.ci/exports.sh` runs the ignored tests.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_contains};

/// A game with a book move, scores, a capture and a mate score; a forfeit; a game without a result.
const GAMES: &str = r#"
[Variant "berolina"] [White "=1+1"] [Black "a\"b, c"] [FEN "4k3/8/8/8/8/r7/P7/4K2R w - - 0 1"]
1. Rh2 {book} Kd7 {+0.50/3} 2. a2xa3 {+7.00/3} Kc6 {-M4} 1-0

[Variant "berolina"] 1. e2c4 {+0.10} {Black loses on time} 1-0

[Variant "berolina"] 1. Nf3 *
"#;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const QUIET: &str = "4k3/8/8/8/8/r7/P6R/4K3 b - - 1 1";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GAMES);
    sandbox
}

#[test]
fn positions_are_from_white_s_side_and_forfeits_have_no_label() {
    let sandbox = with_games();
    let export = |flags| sandbox.run(&format!("records export a.pgn {flags}"));
    let expected = [
        "game,ply,variant,fen,move,score,mate,result,quiet",
        "1,0,berolina,4k3/8/8/8/8/r7/P7/4K2R w - - 0 1,h1h2,,,1.0,false",
        &format!("1,1,berolina,{QUIET},e8d7,-50,,1.0,true"),
        "1,2,berolina,8/3k4/8/8/8/r7/P6R/4K3 w - - 2 2,a2a3,700,,1.0,false",
        "1,3,berolina,8/3k4/8/8/8/P7/7R/4K3 b - - 0 2,d7c6,,2,1.0,false",
        &format!("2,0,berolina,{START},e2c4,10,,,true"),
        &format!("3,0,berolina,{START},g1f3,,,,true"),
    ];
    assert_eq!(export("--all").stdout.lines().collect::<Vec<_>>(), expected);

    let quiet = export("--rows positions --format csv");
    assert_eq!(quiet.stdout.lines().collect::<Vec<_>>(), [expected[0], expected[2]]);
    assert_contains(&quiet.stderr, &["1 game without a result", "1 forfeited game"]);

    let row: Value = serde_json::from_str(&export("--format jsonl").stdout).unwrap();
    let names: Vec<_> = row.as_object().unwrap().keys().cloned().collect();
    assert_eq!(names.join(","), expected[0]);
    assert_eq!([&row["score"], &row["mate"]], [&json!(-50), &Value::Null]);

    assert_eq!(export("--format bullet").stdout, format!("{QUIET} | -50 | 1.0\n"));
    assert_contains(&export("--format bullet --all").stderr, &["2 positions without a score"]);
}

#[test]
fn each_extension_gets_its_format_and_trainers_get_scores_of_16_bits() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GAMES.replace("+0.50/3", "+999.00/3"));
    let epd = "4k3/8/8/8/8/r7/P6R/4K3 b - - hmvc 1; fmvn 1; ce 30000; c9 \"1-0\";";
    for (line, last) in [
        (
            "export a.pgn --out a.tsv",
            &*format!("1\t1\tberolina\t{QUIET}\te8d7\t-99900\t\t1.0\ttrue"),
        ),
        (
            "export a.pgn --rows games --out b.tsv",
            &format!("3\tberolina\t\t\t\tunfinished\t1\t0\t{START}\tg1f3"),
        ),
        ("export a.pgn --out a.txt", &format!("{QUIET} | -30000 | 1.0")),
        ("convert a.pgn b.txt", &format!("{QUIET} [1.0] -30000")),
        ("export a.pgn --out a.epd", epd),
        ("convert a.pgn b.epd", epd),
    ] {
        sandbox.run(&format!("records {line}"));
        assert_eq!(sandbox.text(line.rsplit(' ').next().unwrap()).lines().last(), Some(last));
    }
    for line in [
        "records export a.pgn --out c.parquet",
        "selfplay --games 1 --out c.txt",
        "tune a.pgn --out c.yaml",
        "book --count 1 --out c.bin",
        "view a.pgn --out c.pdf",
        "match builtin material --games 2 --nodes 9 --out c.pgn",
    ] {
        sandbox.misused(line, &[line.rsplit(' ').next().unwrap()]);
    }
}

#[test]
fn names_stay_text() {
    let sandbox = with_games();
    assert_eq!(sandbox.json("records export a.pgn --rows games --out a.csv")["rows"], 3);
    let expected = [
        "game,variant,white,black,result,ending,plies,opening_plies,start_fen,moves",
        r#"1,berolina,'=1+1,"a""b, c",1.0,unknown,4,1,4k3/8/8/8/8/r7/P7/4K2R w - - 0 1,h1h2 e8d7 a2a3 d7c6"#,
        &format!("2,berolina,,,1.0,time forfeit,1,0,{START},e2c4"),
        &format!("3,berolina,,,,unfinished,1,0,{START},g1f3"),
    ];
    assert_eq!(sandbox.text("a.csv").lines().collect::<Vec<_>>(), expected);

    sandbox.run("records export a.pgn --rows games --out a.jsonl");
    let row: Value = serde_json::from_str(sandbox.text("a.jsonl").lines().next().unwrap()).unwrap();
    let names: Vec<_> = row.as_object().unwrap().keys().cloned().collect();
    assert_eq!((names.join(",").as_str(), &row["white"]), (expected[0], &json!("=1+1")));
}

#[test]
fn a_duplicate_gives_no_positions_and_keeps_its_number() {
    let sandbox = Sandbox::new();
    let game = |first| format!("{first} e5 {} 1-0\n", "Nf3 Nf6 Ng1 Ng8 Nc3 Nc6 Nb1 Nb8");
    sandbox.write("a.pgn", [game("e4"), game("e4"), game("d3")].concat());
    let numbers = |rows| {
        let output = sandbox.run(&format!("records export a.pgn --rows {rows}"));
        assert_contains(&output.stderr, &["duplicate games: 1"]);
        let mut numbers: Vec<_> = output.stdout.lines().skip(1).map(|row| &row[..1]).collect();
        numbers.dedup();
        numbers.join(" ")
    };
    assert_eq!([numbers("games"), numbers("positions")], ["1 2 3", "1 3"]);
}

#[test]
fn flags_that_cannot_take_effect_are_refused() {
    let sandbox = with_games();
    for (flags, phrase) in [
        ("export a.pgn --rows games --format bullet", "holds positions"),
        ("export a.pgn --rows games --all", "--all"),
        ("export a.pgn --format jsonl --out a.csv", ".csv"),
        ("export a.pgn --out a.csv.gz", ".gz"),
        ("export a.pgn --json", "--out"),
        ("convert a.pgn b.games --san fairy", "--san"),
    ] {
        sandbox.misused(&format!("records {flags}"), &[phrase]);
    }
    sandbox.write("mixed.pgn", format!("{GAMES}1. e4 1-0"));
    sandbox.fails("records export mixed.pgn --format bullet", &["berolina and chess"]);
}

#[test]
fn a_reader_that_has_seen_enough_is_no_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "Nf3 Nf6 Ng1 Ng8\n".repeat(1000));
    for format in ["csv", "jsonl"] {
        let mut command = sandbox.command(&format!("records export a.pgn --all --format {format}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn fairy_spelling_is_written_and_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "[Variant \"berolina\"] 1. e2c4 e7c5 2. c4xc5 d7b5 3. a2b3 *");
    sandbox.run("records convert a.pgn fairy.pgn --san fairy");
    assert_contains(&sandbox.text("fairy.pgn"), &["1. Pec4 Pec5 2. Pxc5 Pb5 3. Pab3 *"]);
    sandbox.run("records convert a.pgn plain.pgn");
    sandbox.run("records convert fairy.pgn back.pgn");
    sandbox.assert_same("plain.pgn", "back.pgn");
}

/// How Fairy-Stockfish learns the pawns that it lacks.
const FAIRY_PAWNS: &str = "[berolina-plus:berolina]\ncustomPiece1 = p:mfFcfeWcseWimfnA\n\
                           [sergeant:berolina]\ncustomPiece1 = p:fKifmnD\nenPassantTypes = -\n";

/// Plays games of the four pawns, and gives the names of their files.
fn play_every_pawn(sandbox: &Sandbox) -> [String; 4] {
    sandbox.write("pawns.ini", FAIRY_PAWNS);
    ["berolina", "berolina-plus", "sergeant", "chess"].map(|variant| {
        let flags = "--games 25 --nodes 30 --plies 30 --max-imbalance 5000";
        sandbox.run(&format!("selfplay --variant {variant} {flags} --out {variant}.games"));
        format!("{variant}.games")
    })
}

fn run_script(sandbox: &Sandbox, program: &str, flag: &str, script: &str) {
    let mut command = Command::new(program);
    let output = command.args([flag, script]).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs pandas and pyffish"]
fn pandas_reads_the_tables_and_pyffish_accepts_their_moves() {
    let sandbox = Sandbox::new();
    let files = play_every_pawn(&sandbox).join(" ");
    for flags in ["--all --out p.csv", "--all --out p.jsonl", "--rows games --out g.csv"] {
        sandbox.run(&format!("records export {files} {flags}"));
    }
    let script = r#"
import pandas, pyffish
pyffish.load_variant_config(open("pawns.ini").read())
positions, games = pandas.read_csv("p.csv"), pandas.read_csv("g.csv")
pandas.testing.assert_frame_equal(positions, pandas.read_json("p.jsonl", lines=True))
assert len(games) == 100 and positions.quiet.dtype == bool
assert list(positions.groupby("game").size()) == list(games.plies)
for row in positions.sample(300, random_state=1).itertuples():
    assert row.move in pyffish.legal_moves(row.variant, row.fen, []), row
"#;
    run_script(&sandbox, "python3", "-c", script);
}

#[test]
#[ignore = "needs Node and ffish, which is Fairy-Stockfish's own PGN reader"]
fn fairy_stockfish_replays_every_move() {
    let sandbox = Sandbox::new();
    let (files, mut pgn) = (play_every_pawn(&sandbox), String::new());
    for file in &files {
        sandbox.run(&format!("records convert {file} {file}.pgn --san fairy"));
        pgn += &sandbox.text(&format!("{file}.pgn"));
    }
    sandbox.write("all.pgn", pgn);
    sandbox.run(&format!("records export {} --rows games --out g.jsonl", files.join(" ")));
    let script = r#"
// With `fetch`, ffish would look for its own WebAssembly on the web.
delete globalThis.fetch;
const [assert, fs, ffish] = ["assert", "fs", "ffish"].map(require);
const text = (file) => fs.readFileSync(file, "utf8");
process.exitCode = 1;
ffish.onRuntimeInitialized = () => {
  ffish.loadVariantConfig(text("pawns.ini"));
  const expected = text("g.jsonl").trim().split("\n").map((row) => JSON.parse(row).moves);
  const games = text("all.pgn").split(/(?=\[Event )/);
  assert.deepStrictEqual(games.map((game) => ffish.readGamePGN(game).mainlineMoves()), expected);
  process.exitCode = 0;
};
"#;
    run_script(&sandbox, "node", "-e", script);
}
