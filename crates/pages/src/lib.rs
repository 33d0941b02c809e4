//! The interactive web pages. Each is one file that needs nothing else, and knows no rules.
//!
//! `assets/board.*` and `assets/pieces.svg` draw a board for any page, and `assets/replay.*` are
//! the page that replays games. `.ci/pages.sh` lints the scripts and checks their types.
//!
//! ```
//! use berolina_pages::{Game, Replay};
//!
//! let game = Game { start: "e1Ke8k".into(), result: "1/2-1/2".into(), ..Game::default() };
//! let page = Replay { title: "Kings & nothing else", games: &[game], report: None }.to_html();
//! assert!(page.contains("<title>Kings &amp; nothing else</title>"));
//! ```

use serde::Serialize;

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
            include_str!("../assets/replay.html"),
            title = escape(self.title),
            report = self.report.map(link).unwrap_or_default(),
            style =
                concat!(include_str!("../assets/replay.css"), include_str!("../assets/board.css")),
            pieces = include_str!("../assets/pieces.svg"),
            // With no `<`, nothing in a name can end the script element.
            data = json.replace('<', "\\u003c"),
            script =
                concat!(include_str!("../assets/board.js"), include_str!("../assets/replay.js")),
        )
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
