//! What a GUI says to an XBoard engine.

use std::time::Duration;

use crate::lines::first_word;

/// A line from the GUI.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Protover,
    New,
    Variant(String),
    SetBoard(String),
    Move(String),
    /// Takes back this many plies.
    Undo(usize),
    /// `force` or `result`: play neither side.
    Force,
    Go,
    PlayOther,
    MoveNow,
    Level(Level),
    MoveTime(Duration),
    Depth(u32),
    NodeRate(u64),
    Time(Duration),
    Ping(String),
    Post(bool),
    /// `hard` or `easy`.
    Ponder(bool),
    Analyze(bool),
    SetOption {
        name: String,
        value: String,
    },
    Quit,
    /// A command of the protocol that asks nothing of this engine.
    Ignored,
    /// A line that cannot be obeyed: the kind of error, and the line.
    Invalid(&'static str, String),
}

/// A time control. With `moves` at zero, `base` is for the whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub(crate) moves: u32,
    pub(crate) base: Duration,
    pub(crate) increment: Duration,
}

impl Command {
    pub(crate) fn parse(line: &str) -> Command {
        let (word, rest) = first_word(line);
        let option = |name: &str, value: &str| Command::SetOption {
            name: name.trim().into(),
            value: value.trim().into(),
        };
        let parsed = match word {
            "protover" => Some(Command::Protover),
            "new" => Some(Command::New),
            "variant" => Some(Command::Variant(rest.into())),
            "setboard" => Some(Command::SetBoard(rest.into())),
            "usermove" => Some(Command::Move(rest.into())),
            "undo" => Some(Command::Undo(1)),
            "remove" => Some(Command::Undo(2)),
            "force" | "result" => Some(Command::Force),
            "go" => Some(Command::Go),
            "playother" => Some(Command::PlayOther),
            "?" => Some(Command::MoveNow),
            "level" => Level::parse(rest).map(Command::Level),
            "st" => duration(rest, 1000.0).map(Command::MoveTime),
            "sd" => rest.parse().ok().map(Command::Depth),
            "nps" => rest.parse().ok().map(Command::NodeRate),
            "time" => duration(rest, 10.0).map(Command::Time),
            "ping" => Some(Command::Ping(rest.into())),
            "post" | "nopost" => Some(Command::Post(word == "post")),
            "hard" | "easy" => Some(Command::Ponder(word == "hard")),
            "analyze" | "exit" => Some(Command::Analyze(word == "analyze")),
            "memory" => Some(option("Hash", rest)),
            "cores" => Some(option("Threads", rest)),
            "option" => {
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                Some(option(name, value))
            }
            "quit" => Some(Command::Quit),
            "xboard" | "accepted" | "rejected" | "random" | "otim" | "draw" | "computer"
            | "name" | "rating" | "ics" | "hint" | "bk" | "." => Some(Command::Ignored),
            _ if rest.is_empty() && looks_like_a_move(word) => Some(Command::Move(word.into())),
            _ => return Command::Invalid("unknown command", line.into()),
        };
        parsed.unwrap_or_else(|| Command::Invalid("bad argument", line.into()))
    }
}

pub(super) fn looks_like_a_move(word: &str) -> bool {
    let names_a_square =
        word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    names_a_square || word.starts_with("O-O") || word.starts_with("0-0")
}

/// Reads a number of units, to the nearest millisecond. A negative time is none at all.
fn duration(text: &str, millis_per_unit: f64) -> Option<Duration> {
    let units = text.parse::<f64>().ok().filter(|units| units.is_finite())?;
    Some(Duration::from_millis(((units * millis_per_unit).round() as u32).into()))
}

impl Level {
    fn parse(arguments: &str) -> Option<Level> {
        let [moves, base, increment] = *arguments.split_whitespace().collect::<Vec<_>>() else {
            return None;
        };
        // The protocol reserves whatever follows the base time for later use.
        let base = base.split(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').next()?;
        let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
        Some(Level {
            moves: moves.parse().ok()?,
            base: duration(minutes, 60_000.0)? + duration(seconds, 1000.0)?,
            increment: duration(increment, 1000.0)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(moves: u32, base: u64, increment: u64) -> Command {
        let [base, increment] = [base, increment].map(Duration::from_millis);
        Command::Level(Level { moves, base, increment })
    }

    #[test]
    fn each_time_has_its_own_unit() {
        assert_eq!(Command::parse("st 2"), Command::MoveTime(Duration::from_secs(2)));
        assert_eq!(Command::parse("time 3000"), Command::Time(Duration::from_secs(30)));
        assert_eq!(Command::parse("time -4"), Command::Time(Duration::ZERO));
        assert_eq!(Command::parse("level 0 0:30 0.5"), level(0, 30_000, 500));
        assert_eq!(Command::parse("level 0 0:00.5 0.005"), level(0, 500, 5));
        assert_eq!(Command::parse("level 40 25+5 0"), level(40, 1_500_000, 0));
    }

    #[test]
    fn moves_are_told_from_unknown_commands() {
        assert_eq!(Command::parse("e2c4"), Command::Move("e2c4".into()));
        assert_eq!(Command::parse("O-O"), Command::Move("O-O".into()));
        assert_eq!(Command::parse("dance"), Command::Invalid("unknown command", "dance".into()));
        assert_eq!(Command::parse("level 1"), Command::Invalid("bad argument", "level 1".into()));
    }
}
