//! `berolina plot`.

use berolina_report::{Page, XyChart};

use crate::harness::{Sandbox, assert_contains};

fn with_run() -> Sandbox {
    let chart = |title| XyChart::new(title, "x", "y").line("", [(0.0, 1.0), (1.0, 2.0)]);
    let sandbox = Sandbox::new();
    let page = Page::new("A run").charts(["Elo by generation", "../<b>"].map(chart)).to_html();
    sandbox.write("run/report.html", page.unwrap());
    sandbox
}

#[test]
fn a_run_becomes_a_sheet_or_a_file_for_each_chart() {
    let sandbox = with_run();
    sandbox.run("plot run --out all.svg");
    assert_contains(&sandbox.text("all.svg"), &["Elo by generation", "&lt;b&gt;"]);
    sandbox.run("plot run/summary.json --out charts --format png");
    for name in ["charts/01-elo-by-generation.png", "charts/02-b.png"] {
        assert!(sandbox.bytes(name).starts_with(b"\x89PNG"));
    }
}

#[test]
fn weights_become_heat_maps() {
    let sandbox = Sandbox::new();
    sandbox.run("plot builtin --variant sergeant --chart 'king, endgame' --out kings.svg");
    let svg = sandbox.text("kings.svg");
    assert_contains(&svg, &["King, endgame: sergeant", "King, endgame: orthodox"]);
    assert!(!svg.contains("middlegame"));
}

#[test]
fn mistakes_are_named_and_nothing_is_overwritten() {
    let sandbox = with_run();
    sandbox.write("taken.svg", "mine");
    sandbox.write("unfinished/games.pgn", "");
    sandbox.fails("plot run --out taken.svg", &["taken.svg", "--force"]);
    sandbox.fails("plot run --chart loss --out a.svg", &["loss", "Elo by generation"]);
    sandbox.fails("plot unfinished --out a.svg", &["finished run", "report.html"]);
    sandbox.misused("plot run --out a.jpg", &[".svg or .png"]);
    sandbox.misused("plot run --out a.svg --format png", &["says png", "ends in .svg"]);
    assert_eq!(sandbox.text("taken.svg"), "mine");
}
