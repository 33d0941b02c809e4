//! An engine that speaks both protocols, plays arbitrary legal moves and misbehaves to order.
//!
//! It is this test program, started again to run only [`engine`]. Its orders follow as arguments,
//! which the test harness takes for further filters.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;
use std::{env, fs, process, thread};

use berolina_protocol::{EngineSettings, Protocol};
use berolina_rules::{Color, Game, Position, Variant};

/// A mock with orders such as `fault=exit`:
///
/// - `fault`: what it does in place of its move, or `say=TEXT` to print lines there;
/// - `once=FILE`: misbehave only if the file does not exist, and make it;
/// - `info=TEXT`: lines to print before each move, with `|` between them;
/// - `greeting=TEXT`, `delay=MS`: what it adds to its greeting, and how long that takes.
pub(crate) fn settings(protocol: Protocol, orders: &[&str]) -> EngineSettings {
    let mut settings = EngineSettings::new(protocol, env::current_exe().unwrap());
    let harness = ["--ignored", "--nocapture", "--exact", "mock::engine", "mock=yes"];
    settings.args = harness.iter().chain(orders).map(|&arg| arg.to_owned()).collect();
    settings
}

#[test]
#[ignore = "not a test: other tests start it as their engine"]
fn engine() {
    let order = |arg: String| arg.split_once('=').map(|(key, value)| (key.into(), value.into()));
    let orders: HashMap<String, String> = env::args().filter_map(order).collect();
    if orders.contains_key("mock") {
        // The harness has left a line unfinished.
        println!();
        let game = Game::new(Variant::berolina().start());
        let mut mock = Mock { orders, game, is_uci: false, is_playing: false };
        io::stdin().lines().for_each(|line| mock.obey(&line.unwrap()));
        process::exit(0);
    }
}

struct Mock {
    orders: HashMap<String, String>,
    game: Game,
    is_uci: bool,
    /// Whether it is out of XBoard's force mode.
    is_playing: bool,
}

impl Mock {
    fn order(&self, key: &str) -> &str {
        self.orders.get(key).map_or("", String::as_str)
    }

    fn print(&self, key: &str) {
        self.order(key).split('|').for_each(|line| println!("{line}"));
    }

    fn obey(&mut self, line: &str) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word {
            "uci" => {
                self.is_uci = true;
                println!("option name Level type spin default 1 min 1 max 9");
                println!("option name UCI_Variant type combo default chess var chess var berolina");
                self.greet("uciok");
            }
            "protover" => {
                println!(
                    "feature done=0 ping=1 setboard=1 usermove=1 variants=\"normal,berolina\""
                );
                println!("feature nps=1 option=\"Level -spin 1 1 9\"");
                self.greet("feature done=1");
            }
            "isready" => println!("readyok"),
            "ping" => println!("pong {rest}"),
            "new" => self.set_up(Position::START_FEN),
            "setboard" => self.set_up(rest),
            "force" => self.is_playing = false,
            "usermove" => {
                self.play(rest);
                if self.is_playing {
                    self.go();
                }
            }
            "position" => {
                let (start, moves) = rest.split_once(" moves ").unwrap_or((rest, ""));
                self.set_up(start.strip_prefix("fen ").unwrap_or(Position::START_FEN));
                moves.split_whitespace().for_each(|text| self.play(text));
            }
            "go" => self.go(),
            "quit" => process::exit(0),
            _ => {}
        }
    }

    fn greet(&self, last: &str) {
        thread::sleep(Duration::from_millis(self.order("delay").parse().unwrap_or(0)));
        self.print("greeting");
        println!("{last}");
    }

    fn set_up(&mut self, fen: &str) {
        self.game = Game::new(Position::from_fen(&Variant::berolina(), fen).unwrap());
    }

    fn play(&mut self, text: &str) {
        self.game.play(self.game.position().parse_move(text).unwrap());
    }

    fn go(&mut self) {
        self.is_playing = true;
        let once = self.order("once");
        let armed = once.is_empty() || fs::File::create_new(once).is_ok();
        match self.order("fault") {
            _ if !armed => {}
            "exit" => process::exit(3),
            "silence" => return,
            "say" => return self.print("say"),
            "late" => thread::sleep(Duration::from_millis(1500)),
            "flood" => (0..200).for_each(|_| eprintln!("{}", "noise ".repeat(100))),
            "chatter" => loop {
                println!("info string still here");
                thread::sleep(Duration::from_millis(1));
            },
            _ => {}
        }
        let position = *self.game.position();
        self.print("info");
        self.print(position.turn().pick("info_as_white", "info_as_black"));

        let moves = position.legal_moves();
        let text = moves[position.hash() as usize % moves.len()].to_string();
        self.play(&text);
        if self.order("claim") == "early" && self.game.outcome().is_some() {
            println!("1/2-1/2 {{by my next move}}");
        }
        let line = format!("{} {text}\r\n", if self.is_uci { "bestmove" } else { "move" });
        let (head, tail) = line.split_at(if self.order("fault") == "split" { 3 } else { 0 });
        for part in [head, tail] {
            print!("{part}");
            io::stdout().flush().unwrap();
            thread::sleep(Duration::from_millis(head.len() as u64));
        }
        if self.order("fault") == "exit_after_game" && position.turn() == Color::White {
            process::exit(0);
        }
    }
}
