//! UCI and XBoard, from both ends.
//!
//! A [`Server`] is this workspace's engine: it reads commands in either protocol and writes the
//! answers. An [`Engine`] is somebody else's program, started and questioned with a limit on every
//! wait.
//!
//! ```
//! use berolina_protocol::Server;
//!
//! let commands = "uci\nposition startpos moves e2c4\ngo depth 3\n";
//! let mut answers = Vec::new();
//! Server::new().run(commands.as_bytes(), &mut answers)?;
//! assert!(String::from_utf8_lossy(&answers).contains("bestmove"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod betza;
mod client;
mod fairy;
mod lines;
mod names;
mod offer;
mod server;
mod uci;
mod xboard;

pub use client::{
    BestMove, Engine, EngineSettings, Failure, Protocol, Request, TrafficLog, Variation,
};
pub use fairy::FairyVariant;
pub use offer::{IntegerOption, OptionError};
pub use server::{CommandError, SearchOptions, Server};

/// Runs every line parser of both protocols over some bytes. The fuzz targets call it.
pub fn parse_everything(mut bytes: &[u8]) {
    use std::hint::black_box;

    while let Ok(Some(line)) = lines::read_line(&mut bytes) {
        let lines::Line::Text(line) = line else { continue };
        black_box((uci::Command::parse(&line), uci::Reply::parse(&line)));
        black_box(xboard::Command::parse(&line));
        if let xboard::Reply::Features(features) = black_box(xboard::Reply::parse(&line)) {
            features.iter().for_each(|feature| drop(black_box(feature.offer())));
        }
    }
}
