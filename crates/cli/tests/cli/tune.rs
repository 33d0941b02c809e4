//! `berolina tune`.

use crate::harness::{Sandbox, assert_contains};

const LABELLED: &str = "4k3/3pp3/8/8/8/8/4P3/4K3 b - - 0 1 [0.3]\n\
                        4k3/3pp3/8/8/8/8/2PPP3/4K3 w - - 0 1; [1-0]\n";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --variant sergeant --games 12 --nodes 40 --out a.games");
    sandbox
}

#[test]
fn it_takes_the_variant_from_records_and_repeats_itself_on_any_threads() {
    let sandbox = with_games();
    let fit = sandbox.json("tune a.games --epochs 3 --threads 1 --out one.toml");
    sandbox.run("tune a.games --epochs 3 --threads 2 --out two.toml");
    assert_eq!(sandbox.text("one.toml"), sandbox.text("two.toml"));
    assert_eq!((&fit["variant"], &fit["epochs"]), (&"sergeant".into(), &3.into()));
    for key in ["positions", "load_seconds", "fit_seconds", "validation_loss"] {
        assert!(fit[key].as_f64().unwrap() > 0.0, "{key}");
    }
}

#[test]
fn flags_override_the_config_and_choose_the_terms() {
    let sandbox = with_games();
    sandbox.write("tune.toml", "weights = 'material'\n[tune]\nonly = ['threats']\nepochs = 2\n");
    sandbox
        .run("tune a.games --config tune.toml --only mobility --freeze rook_mobility --out b.toml");
    let diff = sandbox.json("weights diff material b.toml --top 1000");
    let mut terms: Vec<_> =
        diff["changes"].as_array().unwrap().iter().map(|c| c["term"].as_str().unwrap()).collect();
    terms.sort_unstable();
    terms.dedup();
    assert_eq!(terms, ["bishop_mobility", "knight_mobility", "queen_mobility"]);
}

#[test]
fn the_report_explains_the_weights_and_can_be_drawn_again() {
    let sandbox = with_games();
    sandbox.run("tune a.games --epochs 2 --out b.toml --report b.html");
    let phrases =
        ["Piece values", "Pawn, endgame: orthodox", "Free path", "Predicted against actual"];
    assert_contains(&sandbox.text("b.html"), &phrases);
    sandbox.run("plot b.html --chart loss --out loss.svg");
    assert_contains(&sandbox.text("loss.svg"), &["<svg", "training", "validation"]);
}

#[test]
fn weights_that_lack_a_term_start_with_it_at_zero() {
    let sandbox = Sandbox::new();
    sandbox.write("a.epd", LABELLED);
    sandbox.run(
        "tune a.epd --variant chess --weights material --only tempo --validation 0 --out new.toml",
    );
    let tempo = |file| {
        sandbox.json(&format!("weights show {file}"))["armies"][0]["terms"]["tempo"]["eg"][0]
            .clone()
    };
    assert_ne!(tempo("new.toml"), 0);

    sandbox.write("old.toml", sandbox.text("new.toml").split("[army.terms.tempo]").next().unwrap());
    sandbox.run("tune a.epd --variant chess --weights old.toml --freeze tempo --out again.toml");
    assert_eq!(tempo("again.toml"), 0);
}

#[test]
fn mistakes_are_named_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("a.epd", LABELLED);
    sandbox.write("taken.toml", "mine");
    sandbox.write("bad.toml", "[tune]\n\nprior = -1\n");
    sandbox.fails("tune a.epd --out b.toml", &["a.epd", "--variant"]);
    sandbox.fails("tune none.games --out b.toml", &["none.games"]);
    sandbox.fails("tune a.epd --variant chess --out taken.toml", &["taken.toml", "--force"]);
    sandbox.fails("tune a.epd --config bad.toml --out b.toml", &["bad.toml", "line 3", "prior"]);
    sandbox.misused("tune a.epd --variant chess --out ./a.epd --force", &["named twice"]);
    sandbox.misused("tune a.epd --only moblity --out b.toml", &["moblity", "`mobility`"]);
    assert_eq!(
        (sandbox.text("taken.toml"), sandbox.text("a.epd")),
        ("mine".into(), LABELLED.into())
    );
    assert!(!sandbox.path("b.toml").exists());
}

#[test]
fn a_partial_fit_and_a_partial_file_each_say_so() {
    let sandbox = with_games();
    let said =
        sandbox.run("tune a.games --epochs 1 --only material,squares --out part.toml").stderr;
    assert_contains(&said, &["partial", "knight_mobility", "--tables"]);
    assert_contains(&sandbox.text("part.toml"), &["not_fitted = \"knight_mobility, "]);
    for whole in ["", "--tables", "--only material,squares --weights material"] {
        let said =
            sandbox.run(&format!("tune a.games --epochs 1 {whole} --out b.toml --force")).stderr;
        assert!(!said.contains("partial"), "{whole}: {said}");
    }

    let text = sandbox.text("part.toml");
    sandbox.write("cut.toml", text.split("[army.terms.runner_enemy_king]").next().unwrap());
    let said = sandbox.run("board --weights cut.toml").stderr;
    assert_contains(&said, &["cut.toml", "lacks 21 of 42 terms", "tempo"]);
}

#[test]
fn labels_for_the_side_to_move_need_their_flag_and_then_give_the_same_weights() {
    let sandbox = with_games();
    sandbox.run("records convert a.games white.txt");
    let (mut flipped, mut c_chess_cli) = (String::new(), String::new());
    for line in sandbox.text("white.txt").lines() {
        let (fen, label) = line.split(']').next().unwrap().split_once(" [").unwrap();
        let for_white: f64 = label.parse().unwrap();
        let for_mover = if fen.contains(" w ") { for_white } else { 1.0 - for_white };
        flipped += &format!("{fen} [{for_mover:?}]\n");
        c_chess_cli += &format!("{fen},0,{}\n", 2.0 * for_mover);
    }
    sandbox.write("mover.epd", flipped);
    sandbox.write("mover.csv", c_chess_cli);

    let tune = "tune --variant sergeant --epochs 2 --seed 1 --score-share 0";
    sandbox.fails(&format!("{tune} mover.epd --out b.toml"), &["mover.epd", "give --side-to-move"]);
    sandbox.run(&format!("{tune} white.txt --out white.toml"));
    for file in ["mover.epd", "mover.csv"] {
        sandbox.run(&format!("{tune} {file} --side-to-move --out b.toml --force"));
        sandbox.assert_same("white.toml", "b.toml");
    }
}

#[test]
fn a_bad_line_stops_the_fit_unless_it_may_be_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("a.epd", format!("{LABELLED}8/8/8/8/8/8/8/8 w - - 0 1 [1.0]\n{LABELLED}"));
    let tune = "tune a.epd --variant chess --validation 0 --epochs 1 --out b.toml";
    sandbox.fails(tune, &["a.epd", "line 3", "--skip-bad"]);
    assert_eq!(sandbox.json(&format!("{tune} --skip-bad"))["positions"], 4);
}

#[test]
fn standard_input_gives_what_the_file_gives() {
    let sandbox = with_games();
    sandbox.run("records convert a.games a.epd");
    for (file, flags) in [("a.games", ""), ("a.epd", "--variant sergeant")] {
        let tune = format!("tune {flags} --epochs 1 --seed 1 --force");
        sandbox.run(&format!("{tune} {file} --out file.toml"));
        let mut piped = sandbox.command(&format!("{tune} - --out piped.toml"));
        let input = std::fs::File::open(sandbox.path(file)).unwrap();
        assert!(piped.stdin(input).output().unwrap().status.success());
        sandbox.assert_same("file.toml", "piped.toml");
    }
}
