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
