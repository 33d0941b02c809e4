//! Run folders, while they run and afterwards.

use super::*;

fn start(sandbox: &Sandbox, line: &str) -> Running {
    Running(sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

#[test]
fn a_match_shows_its_board_and_a_running_clock() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, "match");
    assert_eq!(served.get("/api/runs/0").json()["state"], "waiting");

    let _match =
        start(&sandbox, "match builtin material --tc 3600 --sprt 0,5 --threads 1 --out match");
    let run = eventually(|| {
        let run = served.get("/api/runs/0").json();
        let clock = run["live"]["details"]["boards"][0]["clocks_ms"][0].as_u64();
        clock.is_some_and(|left| left < 3_600_000).then_some(run)
    });
    let board = &run["live"]["details"]["boards"][0];
    assert_eq!(
        (&board["players"], &board["clocks_ms"][1]),
        (&json!(["builtin", "material"]), &json!(3_600_000))
    );
    assert_eq!(board["moves"].as_array().unwrap().len(), 8, "the opening");
    assert_eq!((&run["state"], &run["summary"]["verdict"]), (&json!("running"), &json!("open")));
    assert!((run["llr_bounds"][1].as_f64().unwrap() - 19_f64.ln()).abs() < 1e-9);
}

#[test]
fn watching_changes_no_byte_and_the_live_file_goes() {
    let sandbox = Sandbox::new();
    let line = "match builtin material --games 4 --nodes 1000 --threads 1 --out";
    sandbox.run(&format!("{line} alone"));
    let served = Served::start(&sandbox, "watched");
    let mut watched = start(&sandbox, &format!("{line} watched"));
    eventually(|| {
        served.get("/api/runs/0").json()["state"].as_str().and(watched.0.try_wait().unwrap())
    });
    assert_eq!(served.get("/api/runs/0").json()["state"], "finished");
    sandbox.assert_same("alone", "watched");
    assert!(!sandbox.path("watched/live.json").exists());
}

#[test]
fn a_live_file_of_version_1_counts_only_while_it_is_fresh() {
    let sandbox = Sandbox::new();
    sandbox.write("run/run.json", r#"{"version": 1, "job": "train"}"#);
    let served = Served::start(&sandbox, "run");
    let progress = json!({ "stage": "Playing", "done": 3, "total": 8 });
    let view_with = |written_ms: u128| {
        let live =
            json!({ "version": 1, "written_ms": written_ms, "progress": progress, "details": {} });
        sandbox.write("run/live.json", live.to_string());
        served.get("/api/runs/0").json()
    };
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis();
    assert_eq!(view_with(now)["live"]["progress"], progress);
    assert_eq!(view_with(now - 11_000)["state"], "idle");

    sandbox.write("run/summary.json", r#"{"version": 2}"#);
    served.get("/api/runs/0").assert_refused(500, &["summary.json", "newer"]);
    assert_eq!(column(&served.get("/api/runs").json(), "/state"), "unreadable");
}

#[test]
fn an_opening_tree_gives_its_figures_for_its_own_pawns() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tiny.toml",
        "nodes = 30\nbatch = 8\nreplies = { nodes = 100 }\nopenings = { depth = 1 }",
    );
    let tree = sandbox.json("openings --config tiny.toml --games 16 --out runs/tree");
    let served = Served::start(&sandbox, "runs");
    let openings =
        |variant| served.post("insight", game(variant, START, "")).json()["openings"].take();
    let shown = &openings("berolina")[0]["moves"];
    assert_eq!(column(shown, "/step/uci"), column(&tree["moves"], "/move"));
    assert_eq!(column(shown, "/games"), column(&tree["moves"], "/games"));
    assert_eq!(openings("chess"), json!([]));
}

#[test]
fn any_game_of_a_match_is_found_by_name_as_the_match_grows() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, "m");
    let page = |last: Value| served.post("games", json!({ "run": "0", "last": last })).json();
    let find = |round| {
        let game = json!({ "round": round, "players": ["material", "builtin"] });
        served.post("game", json!({ "run": "0", "game": game }))
    };
    sandbox.run("match builtin material --games 24 --nodes 20 --out m");
    let (latest, earliest) = (page(Value::Null), page(json!(4)));
    assert_eq!((&latest["total"], &latest["games"][0]["round"]), (&json!(24), &json!("12.2")));
    assert_eq!(column(&earliest["games"], "/round"), "2.2 2.1 1.2 1.1");
    let game = find("12.2").json();
    let pgn = sandbox.text("m/games.pgn");
    let plies = game["moves"].as_array().unwrap().len();
    let tags = [format!("[PlyCount \"{plies}\"]"), format!("[Result {}]", game["result"])];
    assert!(tags.iter().all(|tag| pgn.rsplit("[Event").next().unwrap().contains(tag)), "{tags:?}");
    find("13.2").assert_refused(404, &["no such game"]);

    sandbox.run("match builtin material builtin-0.1 --games 26 --nodes 20 --out m");
    assert_eq!((&page(Value::Null)["total"], find("12.2").json()), (&json!(78), game));
    assert_eq!(find("13.2").status, 200);

    std::fs::remove_dir_all(sandbox.path("m")).unwrap();
    sandbox.run("match builtin material --games 2 --nodes 20 --out m");
    assert_eq!(column(&page(Value::Null)["games"], "/round"), "1.2 1.1");
}

#[test]
fn a_run_that_was_extended_and_killed_is_not_finished() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, "m");
    let state = || served.get("/api/runs/0").json()["state"].take();
    let line = "match builtin material --nodes 20 --threads 1 --out m --games";
    sandbox.run(&format!("{line} 2"));
    assert_eq!(state(), "finished");
    let longer = start(&sandbox, &format!("{line} 1000000"));
    eventually(|| (state() == "running").then_some(()));
    drop(longer);
    std::fs::remove_file(sandbox.path("m/live.json")).unwrap();
    assert_eq!(state(), "idle");
}
