//! A GUI's end of a conversation with the server.

use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use berolina_protocol::Server;
use berolina_rules::{Position, Variant};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) const GRAZ: &str = "name = 'graz'\nsteps = ['forward', 'diagonal']\n\
    captures = ['forward', 'diagonal']\ndouble_steps = ['forward', 'diagonal']\ntakes_en_passant = false";

pub(crate) struct Gui {
    commands: Option<PipeWriter>,
    answers: Receiver<String>,
}

impl Gui {
    pub(crate) fn new() -> Gui {
        let (input, commands) = io::pipe().unwrap();
        let (replies, output) = io::pipe().unwrap();
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || Server::new().run(BufReader::new(input), output));
        thread::spawn(move || {
            BufReader::new(replies).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Gui { commands: Some(commands), answers }
    }

    pub(crate) fn send(&mut self, lines: &str) {
        writeln!(self.commands.as_mut().unwrap(), "{lines}").unwrap();
    }

    /// Sends `lines`, and returns the answers up to the first that starts with `last`.
    #[track_caller]
    pub(crate) fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        self.send(lines);
        let mut answers: Vec<String> = Vec::new();
        while !answers.last().is_some_and(|line| line.starts_with(last)) {
            match self.answers.recv_timeout(PATIENCE) {
                Ok(line) => answers.push(line),
                Err(_) => panic!("no {last} after {lines}: {answers:#?}"),
            }
        }
        answers
    }

    /// What follows `last` in the first answer that starts with it.
    #[track_caller]
    pub(crate) fn word_after(&mut self, lines: &str, last: &str) -> String {
        self.ask(lines, last).pop().unwrap()[last.len()..].trim().to_owned()
    }

    /// Closes the engine's input, and returns what it says before it ends.
    #[track_caller]
    pub(crate) fn hang_up(mut self) -> Vec<String> {
        self.commands = None;
        let next = || match self.answers.recv_timeout(PATIENCE) {
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("the engine did not end"),
            answer => answer.ok(),
        };
        std::iter::from_fn(next).collect()
    }
}

pub(crate) fn count(lines: &[String], text: &str) -> usize {
    lines.iter().filter(|line| line.contains(text)).count()
}

/// Whether `mv` is legal after `moves` from the start of a variant.
pub(crate) fn is_legal(variant: &Variant, moves: &[&str], mv: &str) -> bool {
    let play = |position: Position, text: &&str| position.play(position.parse_move(text).unwrap());
    moves
        .iter()
        .fold(variant.start(), play)
        .legal_moves()
        .iter()
        .any(|legal| legal.to_string() == mv)
}
