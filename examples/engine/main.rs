//! A small UCI engine for Berolina chess, to try exported tables in. It shares no code with the rest
//! of the project. docs/your-engine.md builds it:
//!
//!     berolina weights export TABLES.toml --format rust --evaluator > tables.rs
//!     rustc --edition 2024 -O main.rs -o engine

mod board;
mod search;
#[rustfmt::skip]
#[allow(dead_code, reason = "the engine reads the tables, and has no use for a FEN")]
mod tables;

use std::time::{Duration, Instant};

use board::{Board, START};
use search::{MATE, Search, evaluate, ordered};

const MAX_DEPTH: u64 = 40;

fn main() {
    let mut game = set_up(&["startpos"]).expect("the start is a position");
    let mut use_tables = true;
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["uci"] => {
                println!("id name Example\noption name Tables type check default true\nuciok")
            }
            ["isready"] => println!("readyok"),
            ["setoption", "name", "Tables", "value", value] => use_tables = value == "true",
            ["position", ref words @ ..] => match set_up(words) {
                Some(boards) => game = boards,
                None => println!("info string bad position"),
            },
            ["eval"] => println!("{}", evaluate(&game[game.len() - 1], use_tables)),
            ["go", ref words @ ..] => go(&game, words, use_tables),
            ["quit"] => return,
            _ => {}
        }
    }
}

/// Every position of the game that a `position` command gives.
fn set_up(words: &[&str]) -> Option<Vec<Board>> {
    let mut board = match words {
        ["fen", fields @ ..] => Board::from_fen(fields)?,
        _ => Board::from_fen(&START.split(' ').collect::<Vec<_>>())?,
    };
    let mut game = vec![board];
    for name in words.iter().skip_while(|&&word| word != "moves").skip(1) {
        board = board.play(board.moves().into_iter().find(|mv| mv.is_named(name))?)?;
        game.push(board);
    }
    Some(game)
}

/// Searches to the limit of nodes, depth or time that is given, and for at most five seconds.
fn go(game: &[Board], words: &[&str], use_tables: bool) {
    let number = |name: &str| words.windows(2).find(|pair| pair[0] == name)?[1].parse::<u64>().ok();
    let (board, history) = (game[game.len() - 1], game[..game.len() - 1].to_vec());
    let clock = number(if board.white_to_move { "wtime" } else { "btime" });
    let time = number("movetime").or(clock.map(|left| left / 30)).unwrap_or(u64::MAX).min(5000);
    let deadline = Instant::now() + Duration::from_millis(time);
    let most_nodes = number("nodes").unwrap_or(u64::MAX);
    let mut search = Search { use_tables, most_nodes, deadline, history, nodes: 0 };

    let Some(mut best) = ordered(&board).into_iter().find(|&mv| board.play(mv).is_some()) else {
        return println!("bestmove 0000");
    };
    for depth in 1..=number("depth").unwrap_or(MAX_DEPTH).min(MAX_DEPTH) {
        let Some((mv, score)) = search.root(&board, depth as i32, best) else { break };
        best = mv;
        // The tuner learns from these scores as well as from the results.
        let score = match MATE - score.abs() {
            plies @ ..100 => format!("mate {}", score.signum() * ((plies + 1) / 2)),
            _ => format!("cp {score}"),
        };
        println!("info depth {depth} score {score} nodes {} pv {}", search.nodes, best.name());
    }
    println!("bestmove {}", best.name());
}
