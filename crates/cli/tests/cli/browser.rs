//! The pages in a real browser. `.ci/browser.sh` runs these; `CHROMIUM` may name the program.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::Sandbox;
use crate::view::GAMES;

const WIDTHS: [u32; 2] = [1200, 360];

/// Opens `address` in a frame of this width, and returns what `script` makes of it.
///
/// A frame, because Chromium's window cannot be as narrow as a phone.
fn evaluate(sandbox: &Sandbox, address: &str, width: u32, script: &str) -> Value {
    let harness = format!(
        r#"<!DOCTYPE html><meta charset="utf-8"><pre></pre>
        <iframe src="{address}" width="{width}" height="800" frameborder="0"></iframe>
        <script>onload = () => {{
          const [view, page] = [frames[0], frames[0].document];
          const find = (selector) => page.querySelector(selector);
          const fits = page.documentElement.scrollWidth <= page.documentElement.clientWidth;
          let answer;
          try {{ answer = (() => {{ {script} }})(); }} catch (error) {{ answer = String(error); }}
          const bytes = new TextEncoder().encode(JSON.stringify(answer));
          document.querySelector("pre").textContent = JSON.stringify([...bytes]);
        }};</script>"#
    );
    sandbox.write("harness.html", harness);
    let mut chromium =
        Command::new(std::env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--allow-file-access-from-files", "--dump-dom"]);
    chromium.args(is_root(sandbox).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let output =
        chromium.arg(sandbox.path("harness.html")).output().expect("Chromium is installed");
    let dom = String::from_utf8_lossy(&output.stdout);
    // The answer comes as a list of bytes, which HTML has no need to escape.
    let bytes = dom
        .split_once("<pre>")
        .and_then(|(_, rest)| serde_json::from_str(rest.split_once('<')?.0).ok());
    let bytes: Vec<u8> =
        bytes.unwrap_or_else(|| panic!("{dom}{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_slice(&bytes).unwrap()
}

/// Chromium does not start as root with its sandbox on.
fn is_root(sandbox: &Sandbox) -> bool {
    use std::os::unix::fs::MetadataExt;
    sandbox.path("harness.html").metadata().unwrap().uid() == 0
}

#[test]
#[ignore = "needs Chromium"]
fn the_viewer_replays_games_on_a_desk_and_on_a_phone() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GAMES);
    sandbox.run("view a.pgn --out a.html");
    let script = r##"
        const press = (key) => page.body.dispatchEvent(new view.KeyboardEvent("keydown", { key, bubbles: true }));
        const pieces = () => [...page.querySelectorAll("#board use")]
          .map((piece) => `${piece.dataset.square} ${piece.classList} ${piece.href.baseVal.slice(7)}`).join(", ");
        const seen = { fits, linked: pieces(), graphWithoutScores: !find("#evaluation").hidden };
        press("ArrowRight");
        seen.afterEnPassant = pieces();
        find("#picker").selectedIndex = 0;
        find("#picker").dispatchEvent(new view.Event("change"));
        press("End");
        press("ArrowLeft");
        seen.afterCastling = pieces();
        seen.status = find("#status").textContent;
        find("#moves button:last-child").click();
        seen.address = view.location.hash;
        find("#flip").click();
        seen.onTop = [find("#top-player").textContent, find("#board use").dataset.square];
        seen.graphPoints = ["white", "black"].map((side) => find(`#graph .${side}`).points.length - 1);
        const board = find("#board").getBoundingClientRect();
        seen.boardIsLargeAndSquare = board.width > 300 && Math.abs(board.width - board.height) < 1;
        seen.injected = find("b") !== null;
        return seen;"##;
    let expected = json!({
        "fits": true,
        "linked": "e8 black k, d4 white inverted, e4 black inverted, e1 white k",
        "graphWithoutScores": false,
        "afterEnPassant": "e8 black k, e3 black inverted, e1 white k",
        "afterCastling": "e8 black k, b7 white inverted, e3 black p, e2 white inverted, f1 white r, g1 white k",
        "status": "7... e3 (+8.50, depth 4)",
        "address": "#1.3",
        "onTop": ["</script><b>", "g1"],
        "graphPoints": [2, 1],
        "boardIsLargeAndSquare": true,
        "injected": false,
    });
    for width in WIDTHS {
        assert_eq!(evaluate(&sandbox, "a.html#2.1", width, script), expected, "{width} pixels");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_keeps_the_flip_and_a_double_click_stays_on_its_move() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", format!("1. e4 {{<b>Bold</b>}} e5 {} *", "Nf3 Nf6 Ng1 Ng8 ".repeat(30)));
    sandbox.run("view a.pgn --out a.html");
    let script = r##"
        const seen = { fits, corner: find("#board use").dataset.square };
        find("#moves").scrollIntoView();
        const list = find("#moves").getBoundingClientRect();
        const click = () => {
          page.elementFromPoint(list.left + list.width / 2 - 30, list.bottom - 20).click();
          return view.location.hash;
        };
        const before = view.location.hash;
        const [first, second] = [click(), click()];
        seen.doubleClickStays = first !== before && first === second;
        find("#last").click();
        view.navigator.clipboard.writeText = async (text) => { seen.copied = text.split("/").pop(); };
        find("#copy").click();
        seen.comment = find("#moves .comment").textContent;
        return seen;"##;
    let expected = json!({
        "fits": true,
        "corner": "h1",
        "doubleClickStays": true,
        "copied": "a.html#1.122-flipped",
        "comment": "<b>Bold</b>",
    });
    for width in WIDTHS {
        assert_eq!(evaluate(&sandbox, "a.html#1.42-flipped", width, script), expected, "{width}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn reports_fit_the_screen_and_link_to_games_that_replay() {
    let sandbox = Sandbox::new();
    let player = |name| format!("[[players]]\nname = '{name}'\nweights = 'material'\n");
    sandbox.write("match.toml", player("</script><b>") + &player("a\"b"));
    sandbox.run("match --config match.toml --games 4 --nodes 30 --out match");
    sandbox.run("selfplay --games 6 --nodes 30 --out a.games");
    sandbox.run("study --from a.games --out study");
    sandbox.write("train.toml", crate::train::TINY);
    sandbox.run("train --config train.toml --generations 1 --out train");

    let script = r#"
        const link = find("a[href*='.html']")?.getAttribute("href");
        return { fits, link, injected: find("b") !== null, drawn: find("svg") !== null };"#;
    for (folder, has_games) in [("match", true), ("study", true), ("train", false)] {
        let [desk, phone] =
            WIDTHS.map(|width| evaluate(&sandbox, &format!("{folder}/report.html"), width, script));
        assert_eq!(desk, phone, "{folder}");
        assert_eq!(
            [&phone["fits"], &phone["drawn"], &phone["injected"]],
            [true, true, false],
            "{folder}"
        );
        if has_games {
            let address = format!("{folder}/{}", phone["link"].as_str().expect("a link to a game"));
            let script = r##"return fits && find("#board use") !== null && find("#moves button") !== null;"##;
            assert_eq!(evaluate(&sandbox, &address, WIDTHS[1], script), true, "{address}");
        }
    }
}
