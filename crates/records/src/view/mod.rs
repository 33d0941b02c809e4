//! A web page that replays games, and needs nothing but itself.
//!
//! The page knows no rules: for each move it is told which squares change.

use berolina_rules::{Board, Color, PawnKind, Piece, Square};
use serde::Serialize;

use crate::{GameRecord, Ply, Score, pgn};

/// The HTML of a page with a board, a move list, an evaluation graph and a game picker.
///
/// A link ending in `#3` opens the third game, and `#3.20` opens it after twenty plies. The page
/// takes about 50 bytes a ply, so give it hundreds of games rather than millions.
pub fn page(title: &str, games: &[GameRecord]) -> String {
    let data: Vec<GameData> = games.iter().map(GameData::of).collect();
    let json = serde_json::to_string(&data).expect("text and numbers always serialise");
    format!(
        include_str!("page.html"),
        title = title.replace('&', "&amp;").replace('<', "&lt;"),
        style = include_str!("page.css"),
        pieces = include_str!("pieces.svg"),
        // With no `<`, nothing in a name can end the script element.
        data = json.replace('<', "\\u003c"),
        script = include_str!("page.js"),
    )
}

#[derive(Serialize)]
struct GameData<'a> {
    players: [&'a str; 2],
    round: String,
    variant: String,
    result: &'static str,
    ending: String,
    /// Whether each side's pawns are drawn upside down.
    inverted: [bool; 2],
    /// The changes that set up the start on an empty board.
    start: String,
    /// The plies before the start, which number the moves.
    first_ply: u32,
    opening_plies: usize,
    moves: Vec<MoveData>,
}

/// SAN, coordinates, changes, White's score in centipawns, and that score as text with its depth.
#[derive(Serialize)]
struct MoveData(String, String, String, Option<i32>, String);

impl<'a> GameData<'a> {
    fn of(game: &'a GameRecord) -> Self {
        let start = game.start();
        let moves = game.positions().map(|(position, ply)| {
            let changes = changes(position.board(), position.play(ply.mv).board());
            let (score, remark) = white_score(ply, position.turn());
            MoveData(position.san(ply.mv), ply.mv.to_string(), changes, score, remark)
        });
        let detail =
            if game.detail().is_empty() { String::new() } else { format!(": {}", game.detail()) };
        Self {
            players: Color::ALL.map(|color| game.player(color)),
            round: game.round(),
            variant: game.variant().to_string(),
            result: pgn::result_text(game.result()),
            ending: format!("{}{detail}", game.ending()),
            inverted: Color::ALL.map(|color| game.variant().pawn(color).kind() != PawnKind::CHESS),
            start: changes(&Board::EMPTY, start.board()),
            first_ply: 2 * (start.fullmove_number() - 1) + start.turn().pick(0, 1),
            opening_plies: game.opening_plies(),
            moves: moves.collect(),
        }
    }
}

/// Three characters for each square that differs: its name, then a FEN letter or `-`.
fn changes(before: &Board, after: &Board) -> String {
    let changed = Square::all().filter(|&square| before.piece_at(square) != after.piece_at(square));
    changed
        .map(|square| format!("{square}{}", after.piece_at(square).map_or('-', Piece::letter)))
        .collect()
}

fn white_score(ply: &Ply, mover: Color) -> (Option<i32>, String) {
    let sign = mover.pick(1, -1);
    let (height, text) = match ply.score.map(Score::clamped) {
        None => return (None, String::new()),
        Some(Score::Centipawns(score)) => {
            (sign * score, Score::Centipawns(sign * score).to_string())
        }
        Some(Score::Mate(moves)) => {
            let winner = if moves > 0 { mover } else { !mover };
            (winner.pick(Score::MAX, -Score::MAX), format!("{winner} mates in {}", moves.abs()))
        }
    };
    let depth = ply.depth.map(|depth| format!(", depth {depth}")).unwrap_or_default();
    (Some(height), text + &depth)
}
