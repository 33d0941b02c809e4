//! The board that every page draws, and the replay page, which is one file that needs nothing else.
//! Neither knows any rules.
//!
//! `assets/shared` is the board, which `berolina serve` uses too, and `assets/replay` is the page.
//! `.ci/pages.sh` lints the scripts and checks their types.
//!
//! ```
//! use berolina_report::replay::{Game, Replay};
//!
//! let game = Game { start: "e1Ke8k".into(), result: "1/2-1/2".into(), ..Game::default() };
//! let page = Replay { title: "Kings & nothing else", games: &[game], report: None }.to_html();
//! assert!(page.contains("<title>Kings &amp; nothing else</title>"));
//! ```

use serde::Serialize;

use crate::html::escape;

/// The files in `assets/shared`.
#[allow(missing_docs, reason = "each is named for its file")]
pub mod shared {
    pub const DOM_JS: &str = include_str!("../assets/shared/dom.js");
    pub const BOARD_JS: &str = include_str!("../assets/shared/board.js");
    pub const BOARD_CSS: &str = include_str!("../assets/shared/board.css");
    pub const PIECES_SVG: &str = include_str!("../assets/shared/pieces.svg");
}

/// A page with a board, a move list, an evaluation graph and a game picker.
#[derive(Clone, Copy, Debug)]
pub struct Replay<'a> {
    /// The page's heading.
    pub title: &'a str,
    /// The games to choose from.
    pub games: &'a [Game],
    /// The relative address of the report that the games belong to.
    pub report: Option<&'a str>,
}

/// A game to replay. A list of *changes* has three characters for each square that changes: its
/// name, then a FEN letter or `-`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Game {
    /// What links call it, in letters and digits after a letter. If empty, its place in the page.
    pub key: String,
    /// White's name and Black's. Either may be empty.
    pub players: [String; 2],
    /// PGN's `Round`.
    pub round: String,
    /// The variant's name.
    pub variant: String,
    /// The result, as PGN writes it.
    pub result: String,
    /// Why the game ended, or `unknown`.
    pub ending: String,
    /// Whether each side's pawns are drawn upside down.
    pub inverted: [bool; 2],
    /// The changes that set up the start on an empty board.
    pub start: String,
    /// The plies before the start, which number the moves.
    pub first_ply: u32,
    /// How many of the first moves were given to the players.
    pub opening_plies: usize,
    /// The moves.
    pub moves: Vec<Move>,
    /// Prose, each after so many plies.
    pub comments: Vec<(usize, String)>,
}

/// SAN, coordinates, changes, White's score in centipawns, and a remark such as that score as text.
///
/// It has no field names, because a page may hold a million.
#[derive(Clone, Debug, Serialize)]
pub struct Move(pub String, pub String, pub String, pub Option<i32>, pub String);

impl Replay<'_> {
    /// The whole page.
    pub fn to_html(&self) -> String {
        let json = serde_json::to_string(self.games).expect("text and numbers always serialise");
        let link =
            |href| format!("<a id=\"report\" href=\"{}\">Back to the report</a>", escape(href));
        format!(
            include_str!("../assets/replay/replay.html"),
            title = escape(self.title),
            report = self.report.map(link).unwrap_or_default(),
            style = [include_str!("../assets/replay/replay.css"), shared::BOARD_CSS].concat(),
            pieces = shared::PIECES_SVG,
            // With no `<`, nothing in a name can end the script element.
            data = json.replace('<', "\\u003c"),
            script = joined([
                shared::DOM_JS,
                shared::BOARD_JS,
                include_str!("../assets/replay/replay.js")
            ]),
        )
    }
}

/// One module made of several, which then have no need to import each other.
fn joined(modules: [&str; 3]) -> String {
    let lines = modules.into_iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
