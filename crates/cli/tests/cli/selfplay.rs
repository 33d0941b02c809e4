use crate::harness::{Sandbox, assert_contains};

const SMALL: &str = "selfplay --games 6 --nodes 60 --weights material";
const GRAZ: &str = "name = 'graz'
steps = ['forward', 'diagonal']
captures = ['forward', 'diagonal']
double_steps = ['forward', 'diagonal']
takes_en_passant = false
";

#[test]
fn merged_shards_are_the_whole_run() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("{SMALL} --out new/whole.games"));
    let info = sandbox.json("records info new/whole.games");
    assert_eq!((&summary["games"], &summary["positions"]), (&6.into(), &info["plies"]));
    assert!(summary["nodes"].as_u64().unwrap() > 0 && summary["seconds"].is_f64());

    for shard in 0..4 {
        sandbox.run(&format!("{SMALL} --shard {shard}/4 --out {shard}.games"));
    }
    sandbox.run("records merge 3.games 1.games 0.games 2.games --out merged.games");
    assert_eq!(sandbox.bytes("merged.games"), sandbox.bytes("new/whole.games"));
}

#[test]
fn adjudication_is_the_same_by_flag_and_by_key() {
    let sandbox = Sandbox::new();
    sandbox.write("early.toml", "resign = { score = 300, moves = 1 }");
    let early = sandbox.json(&format!("{SMALL} --resign 300,1 --out flag.games"));
    sandbox.run(&format!("{SMALL} --config early.toml --out key.games"));
    assert_eq!(sandbox.bytes("flag.games"), sandbox.bytes("key.games"));
    let whole = sandbox.json(&format!("{SMALL} --out whole.games"));
    assert!(early["positions"].as_u64() < whole["positions"].as_u64());
}

#[test]
fn flags_override_a_config_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let stderr = sandbox.run(&format!("{SMALL} --seed 7 --out flags.games")).stderr;
    assert_contains(&stderr, &["Seed 7", "Playing 0/6"]);

    let config =
        "\u{feff}# Für später\r\ngames = 6\r\nnodes = 9\r\nseed = 7\r\nweights = 'material'";
    sandbox.write(
        "windows.toml",
        config.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    sandbox.run("selfplay --config windows.toml --nodes 60 --out config.games");
    assert_eq!(sandbox.bytes("config.games"), sandbox.bytes("flags.games"));
}

#[test]
fn a_configs_paths_are_relative_to_it_and_a_lone_pawn_is_the_variant() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/graz.toml", GRAZ);
    sandbox.write("lab/run.toml", "pawns = ['graz.toml']");
    sandbox.run(&format!("{SMALL} --config lab/run.toml --out config.games"));
    sandbox.run(&format!("{SMALL} --pawn lab/graz.toml --out flag.games"));
    assert_eq!(sandbox.bytes("config.games"), sandbox.bytes("flag.games"));
    assert_contains(&sandbox.run("records info flag.games").stdout, &["graz"]);
}

#[test]
fn a_resume_with_other_inputs_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let line = format!("{SMALL} --book lines.txt --out a.games");
    sandbox.write("lines.txt", "e2c4\nd2f4\n");
    sandbox.run(&line);
    let bytes = sandbox.bytes("a.games");
    sandbox.fails(&format!("{line} --seed 2"), &["a.games", "seed"]);
    sandbox.write("lines.txt", "e2c4\ng1f3\n");
    sandbox.fails(&line, &["`openings`", "lines.txt"]);
    assert_eq!(sandbox.bytes("a.games"), bytes);

    sandbox.write("notes", "precious");
    sandbox.fails(&format!("{SMALL} --out notes"), &["notes"]);
    assert_eq!(sandbox.text("notes"), "precious");
}

#[test]
fn bad_input_is_named_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.toml", "games = 2\nnodse = 5");
    sandbox.write("path.toml", r#"book = "C:\tools\new.epd""#);
    sandbox.write("variant.toml", "\n\nvariant = 'shogi'");
    sandbox.write("empty.epd", "");
    sandbox.write("pawn.toml", GRAZ.replace("false", "true"));
    let line = |flags| format!("{SMALL} --out a.games {flags}");
    sandbox.fails(&line("--config typo.toml"), &["typo.toml", "line 2", "`nodse`", "`nodes`"]);
    sandbox.fails(&line("--config path.toml"), &["single quotes"]);
    sandbox.fails(&line("--config variant.toml"), &["variant.toml", "line 3", "shogi"]);
    sandbox.fails(&line("--book empty.epd"), &["empty.epd"]);
    sandbox.fails(&line("--pawn pawn.toml"), &["pawn.toml", "line 5", "takes_en_passant"]);
    sandbox.misused(&line("--threads 100000"), &["1024"]);
    sandbox.misused(&line("--shard 4/4"), &["4/4"]);
    sandbox.misused(&format!("{SMALL} --out a.pgn"), &["records convert"]);
    assert!(!sandbox.path("a.games").exists());
}

#[test]
fn too_few_openings_get_a_warning() {
    let stderr = Sandbox::new().run(&format!("{SMALL} --plies 0 --out a.games")).stderr;
    assert_contains(&stderr, &["warning: ", "games will repeat"]);
}

#[test]
fn games_stopped_by_the_limit_on_length_are_counted_apart() {
    let summary = Sandbox::new().json(&format!("{SMALL} --max-plies 10 --out a.games"));
    assert_eq!((&summary["length_limited"], &summary["draws"]), (&6.into(), &0.into()));
}
