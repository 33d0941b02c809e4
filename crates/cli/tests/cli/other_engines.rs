//! Matches against real XBoard engines. `.ci/engines.sh` installs them and runs these.

use serde_json::json;

use crate::harness::Sandbox;
use crate::tournament::ENGINE;

#[test]
#[ignore = "needs sjaakii and fairymax on the PATH"]
fn sjaakii_fairy_max_and_our_engine_finish_their_games() {
    let sandbox = Sandbox::new();
    let players = format!("'uci:{ENGINE}' xboard:sjaakii xboard:fairymax");
    for (variant, limit) in [("berolina", "--tc 1+0.02 --margin 10"), ("chess", "--depth 3")] {
        let summary = sandbox
            .json(&format!("match {players} --variant {variant} --games 2 {limit} --hash 16"));
        assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(6), &json!([])), "{variant}");
    }
}

#[test]
#[ignore = "needs sjaakii and fairymax on the PATH"]
fn many_instant_games_bring_no_forfeit() {
    let line = "match xboard:sjaakii xboard:fairymax --games 40 --depth 2 --hash 4";
    let summary = Sandbox::new().json(line);
    assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(40), &json!([])));
}

#[test]
#[ignore = "needs sjaakii and fairymax on the PATH"]
fn what_fairy_max_cannot_do_is_refused_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", "4k3/4p3/8/8/8/8/4P3/R3K3 b - -");
    let pair = "match builtin xboard:fairymax --games 2";
    sandbox.fails(&format!("{pair} --depth 3 --book book.epd"), &["fairymax", "setboard"]);
    sandbox.fails(&format!("{pair} --depth 3 --variant sergeant"), &["fairymax", "sergeant"]);
    sandbox.fails(&format!("{pair} --nodes 100"), &["fairymax", "nodes"]);
    let summary = sandbox.json("match builtin xboard:sjaakii --games 2 --depth 3 --book book.epd");
    assert_eq!(summary["forfeits"], json!([]));
}
