//! What a GUI says to a UCI engine.

use std::time::Duration;

use crate::lines::{excerpt, first_word, split_at_word};

/// A line from the GUI.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Position {
        fen: Option<String>,
        moves: String,
    },
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    /// `d`.
    Diagram,
    Eval,
    Bench,
    /// A command of the protocol that asks nothing of this engine.
    Ignored,
    /// A line that cannot be obeyed, and why.
    Invalid(String),
}

/// The arguments of `go`. Arrays hold White's value, then Black's.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    pub(crate) time: [Option<Duration>; 2],
    pub(crate) increment: [Duration; 2],
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) mate: Option<u32>,
    /// The answer must wait for `stop`.
    pub(crate) infinite: bool,
    /// The answer must wait for `stop` or `ponderhit`.
    pub(crate) ponder: bool,
    /// Count the paths of this length, and do not search.
    pub(crate) perft: Option<u32>,
    pub(crate) search_moves: Vec<String>,
    /// What was not understood. The search goes ahead, since the GUI is waiting for a move.
    pub(crate) complaints: Vec<String>,
}

impl Command {
    pub(crate) fn parse(line: &str) -> Command {
        // The protocol asks that unknown words before a command be skipped.
        let mut rest = line.trim();
        while !rest.is_empty() {
            let (word, arguments) = first_word(rest);
            return match word {
                "uci" => Command::Uci,
                "isready" => Command::IsReady,
                "ucinewgame" => Command::NewGame,
                "setoption" => parse_option(arguments),
                "position" => parse_position(arguments),
                "go" => Command::Go(Go::parse(arguments)),
                "stop" => Command::Stop,
                "ponderhit" => Command::PonderHit,
                "d" => Command::Diagram,
                "eval" => Command::Eval,
                "bench" if arguments.is_empty() => Command::Bench,
                "bench" => Command::Invalid("bench takes no arguments".into()),
                "perft" => Command::Go(Go::parse(rest)),
                "quit" => Command::Quit,
                "debug" | "register" => Command::Ignored,
                _ => {
                    rest = arguments;
                    continue;
                }
            };
        }
        Command::Invalid(format!("unknown command: {}", excerpt(line)))
    }
}

fn parse_option(arguments: &str) -> Command {
    let ("name", rest) = first_word(arguments) else {
        return Command::Invalid("expected: setoption name NAME value VALUE".into());
    };
    let (name, value) = split_at_word(rest, "value");
    Command::SetOption { name: name.into(), value: value.unwrap_or_default().into() }
}

fn parse_position(arguments: &str) -> Command {
    let (start, moves) = split_at_word(arguments, "moves");
    let fen = match first_word(start) {
        ("startpos", "") => None,
        ("fen", fen) => Some(fen.to_owned()),
        _ => return Command::Invalid("expected: position startpos|fen FEN [moves ...]".into()),
    };
    Command::Position { fen, moves: moves.unwrap_or_default().into() }
}

impl Go {
    fn parse(arguments: &str) -> Go {
        let mut go = Go::default();
        let mut listing_moves = false;
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut number = || {
                // A clock that has run out is sent as a negative number, and means "at once".
                let value = words.peek().and_then(|text| text.parse::<f64>().ok());
                match value {
                    Some(_) => drop(words.next()),
                    None => go.complaints.push(format!("go {word} needs a number")),
                }
                value.unwrap_or(0.0) as u64
            };
            let small = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
            let millis = |number: u64| Duration::from_millis(small(number).into());
            match word {
                "wtime" => go.time[0] = Some(millis(number())),
                "btime" => go.time[1] = Some(millis(number())),
                "winc" => go.increment[0] = millis(number()),
                "binc" => go.increment[1] = millis(number()),
                "movestogo" => go.moves_to_go = Some(small(number())).filter(|&moves| moves > 0),
                "movetime" => go.move_time = Some(millis(number())),
                "depth" => go.depth = Some(small(number())),
                "nodes" => go.nodes = Some(number()),
                "mate" => go.mate = Some(small(number())),
                "perft" => go.perft = Some(small(number())),
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => listing_moves = true,
                _ if listing_moves => go.search_moves.push(word.into()),
                _ => go.complaints.push(format!("go has no argument {}", excerpt(word))),
            }
        }
        go
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_words_before_a_command_are_skipped() {
        assert_eq!(Command::parse("joho \t isready"), Command::IsReady);
        assert_eq!(Command::parse("joho"), Command::Invalid("unknown command: joho".into()));
    }

    #[test]
    fn option_names_and_values_keep_their_spaces() {
        assert_eq!(
            Command::parse("setoption name Move Overhead value C:\\my  files\\value x"),
            Command::SetOption {
                name: "Move Overhead".into(),
                value: "C:\\my  files\\value x".into()
            }
        );
    }

    #[test]
    fn go_reads_clocks_and_moves() {
        let expected = Go {
            time: [Some(Duration::ZERO), Some(Duration::from_millis(900))],
            increment: [Duration::from_millis(5), Duration::ZERO],
            depth: Some(3),
            search_moves: vec!["e2c4".into(), "g1f3".into()],
            ..Go::default()
        };
        let line = "go wtime -20 btime 900 winc 5 movestogo 0 searchmoves e2c4 g1f3 depth 3";
        assert_eq!(Command::parse(line), Command::Go(expected));
    }
}
