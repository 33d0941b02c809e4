//! Games as the plain data of the [replay page](berolina_report::replay::Replay).
//!
//! The page knows no rules: for each move it is told which squares change.

use berolina_report::replay::{Game, Move, Replay};
use berolina_rules::{Board, Color, Outcome, Piece, Score, Square};

use crate::{GameRecord, Ply, pgn};

/// The HTML of a page with a board, a move list, an evaluation graph and a game picker.
///
/// A link ending in `#3` opens the third game, and `#3.20` opens it after twenty plies. The page
/// takes about 50 bytes a ply, so give it hundreds of games rather than millions.
pub fn page(title: &str, games: &[GameRecord]) -> String {
    Replay { title, games: &games.iter().map(plain).collect::<Vec<_>>(), report: None }.to_html()
}

/// Like [`page`], for a run's games, with a link back to the report at the relative address
/// `report`. The page changes as the run grows, so its links name each game by its [`key`].
pub fn page_with_report(title: &str, games: &[GameRecord], report: &str) -> String {
    let games: Vec<_> = games.iter().map(|game| Game { key: key(game), ..plain(game) }).collect();
    Replay { title, games: &games, report: Some(report) }.to_html()
}

/// What follows `#` in a link to this game of a run's page.
pub fn key(game: &GameRecord) -> String {
    let moves: String = game.plies().iter().map(|ply| ply.mv.to_string()).collect();
    let text = format!("{} {} {moves}", game.index(), game.start().fen());
    format!("g{:08x}", crc32fast::hash(text.as_bytes()))
}

fn plain(game: &GameRecord) -> Game {
    let start = game.start();
    let moves = game.positions().map(|(position, ply)| {
        let after = position.play(ply.mv);
        let (score, mut remark) = white_score(ply, position.turn());
        // The score is from before the move, and the page shows the board after it.
        if after.in_check() && matches!(after.outcome(), Some(Outcome::Checkmate { .. })) {
            remark = "checkmate".to_owned();
        }
        let changes = changes(position.board(), after.board());
        Move(position.san(ply.mv), ply.mv.to_string(), changes, score, remark)
    });
    let colon = if game.detail().is_empty() { "" } else { ": " };
    Game {
        key: String::new(),
        players: Color::ALL.map(|color| game.player(color).to_owned()),
        round: game.round(),
        variant: game.variant().to_string(),
        result: pgn::result_text(game.result()).to_owned(),
        ending: format!("{}{colon}{}", game.ending(), game.detail()),
        inverted: Color::ALL.map(|color| !start.pawn_kind(color).is_orthodox()),
        start: changes(&Board::EMPTY, start.board()),
        first_ply: 2 * (start.fullmove_number() - 1) + start.turn().pick(0, 1),
        opening_plies: game.opening_plies(),
        moves: moves.collect(),
        comments: game.comments().map(|(plies, text)| (plies, text.to_owned())).collect(),
    }
}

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
