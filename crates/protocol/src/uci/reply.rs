//! What a UCI engine says to a GUI.

use berolina_rules::Score;

use crate::lines::{first_word, split_at_word};
use crate::offer::{Kind, Offer};

/// A line from the engine.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Reply<'a> {
    Name(&'a str),
    Option(Offer),
    UciOk,
    ReadyOk,
    BestMove {
        best: &'a str,
        /// The answer that the engine expects.
        ponder: Option<&'a str>,
    },
    Info(Info<'a>),
    /// `info string error ...`, by which engines report a file that they could not load.
    Error(&'a str),
    Other,
}

/// What a referee needs of an `info` line.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Info<'a> {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// Present only if exact.
    pub(crate) score: Option<Score>,
    /// The line's place among several, from 1.
    pub(crate) multipv: u32,
    pub(crate) pv: &'a str,
}

impl Reply<'_> {
    pub(crate) fn parse(line: &str) -> Reply<'_> {
        let (word, rest) = first_word(line);
        match (word, first_word(rest)) {
            ("info", ("string", text)) => match first_word(text) {
                (label, cause) if label.trim_end_matches(':').eq_ignore_ascii_case("error") => {
                    Reply::Error(cause)
                }
                _ => Reply::Other,
            },
            ("info", _) => Reply::Info(Info::parse(rest)),
            ("bestmove", (best, more)) => {
                let ponder = split_at_word(more, "ponder").1.map(|text| first_word(text).0);
                Reply::BestMove { best, ponder }
            }
            ("readyok", _) => Reply::ReadyOk,
            ("uciok", _) => Reply::UciOk,
            ("id", ("name", name)) => Reply::Name(name),
            ("option", ("name", description)) => Reply::Option(parse_offer(description)),
            _ => Reply::Other,
        }
    }
}

fn parse_offer(description: &str) -> Offer {
    let (name, details) = split_at_word(description, "type");
    let (kind, details) = first_word(details.unwrap_or_default());
    let number_after = |keyword| first_word(split_at_word(details, keyword).1?).0.parse().ok();
    let kind = match (kind, number_after("min"), number_after("max")) {
        ("spin", Some(min), Some(max)) => Kind::Spin { min, max },
        ("check", ..) => Kind::Check,
        ("button", ..) => Kind::Button,
        ("combo", ..) => {
            let mut choices = Vec::new();
            let mut rest = split_at_word(details, "var").1;
            while let Some(text) = rest {
                let (choice, after) = split_at_word(text, "var");
                choices.push(choice.to_owned());
                rest = after;
            }
            Kind::Combo(choices)
        }
        _ => Kind::Text,
    };
    Offer { name: name.into(), kind, default: number_after("default") }
}

impl Info<'_> {
    fn parse(fields: &str) -> Info<'_> {
        let mut info = Info { multipv: 1, ..Info::default() };
        let mut score_counts = true;
        let mut words = fields.split_whitespace().peekable();
        while let Some(word) = words.next() {
            // Peeking lets a field with a missing value leave the next field whole.
            let number = words.peek().and_then(|text| text.parse::<i64>().ok());
            let score = number.map(|value| value.clamp(-1_000_000, 1_000_000) as i32);
            match word {
                "depth" => info.depth = number.and_then(|value| value.try_into().ok()),
                "nodes" => info.nodes = number.and_then(|value| value.try_into().ok()),
                "cp" => info.score = score.map(Score::Centipawns),
                "mate" => info.score = score.filter(|&moves| moves != 0).map(Score::Mate),
                "multipv" => {
                    info.multipv = number.map_or(1, |multipv| multipv.clamp(1, 1 << 16) as u32)
                }
                "pv" => info.pv = fields.split_once(" pv ").unwrap_or_default().1,
                "lowerbound" | "upperbound" => score_counts = false,
                "string" => break,
                _ => {}
            }
        }
        info.score = info.score.filter(|_| score_counts);
        info
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(line: &str) -> Option<Score> {
        match Reply::parse(line) {
            Reply::Info(info) => info.score.filter(|_| info.multipv == 1),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn only_exact_scores_of_the_first_line_count() {
        assert_eq!(score("info depth 3 multipv 1 score cp -12"), Some(Score::Centipawns(-12)));
        assert_eq!(score("info  depth \t score mate -7 pv e2c4"), Some(Score::Mate(-7)));
        assert_eq!(score("info score cp 5 multipv 2"), None);
        assert_eq!(score("info score cp 5 lowerbound"), None);
        assert_eq!(score("info score cp"), None);
        assert_eq!(score("info depth 1 string score cp 5"), None);
    }

    #[test]
    fn options_give_their_ranges_and_choices() {
        let offer =
            |name: &str, kind, default| Reply::Option(Offer { name: name.into(), kind, default });
        assert_eq!(
            Reply::parse("option name Skill Level type spin default 20 min -20 max 20"),
            offer("Skill Level", Kind::Spin { min: -20, max: 20 }, Some(20))
        );
        assert_eq!(
            Reply::parse("option name Style type combo default Solid var Solid var Very Risky"),
            offer("Style", Kind::Combo(vec!["Solid".into(), "Very Risky".into()]), None)
        );
    }
}
