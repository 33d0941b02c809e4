//! What an XBoard engine says to a GUI.

use berolina_rules::{GameResult, Score};

use super::MATE_BASE;
use crate::lines::first_word;
use crate::offer::{Kind, Offer};

/// A line from the engine.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Reply<'a> {
    Features(Vec<Feature<'a>>),
    Move(&'a str),
    Pong(&'a str),
    /// The score is absent where it is only a bound.
    Thinking {
        depth: u32,
        score: Option<Score>,
        nodes: u64,
    },
    Claim(GameResult),
    Resign,
    IllegalMove,
    /// `Error (KIND): COMMAND`, holding the first word of the command.
    Refusal(&'a str),
    /// `tellusererror MESSAGE`.
    Error(&'a str),
    Other,
}

/// One `NAME=VALUE` of a `feature` line.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Feature<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
}

impl Reply<'_> {
    pub(crate) fn parse(line: &str) -> Reply<'_> {
        let (word, rest) = first_word(line);
        match word {
            "feature" => Reply::Features(parse_features(rest)),
            "move" => Reply::Move(first_word(rest).0),
            "pong" => Reply::Pong(rest),
            "resign" => Reply::Resign,
            "1-0" | "0-1" | "1/2-1/2" if rest.contains("resign") => Reply::Resign,
            "1-0" => Reply::Claim(GameResult::WhiteWins),
            "0-1" => Reply::Claim(GameResult::BlackWins),
            "1/2-1/2" => Reply::Claim(GameResult::Draw),
            "Illegal" | "illegal" if rest.starts_with("move") => Reply::IllegalMove,
            "Error" => Reply::Refusal(first_word(rest.split_once("):").unwrap_or_default().1).0),
            "tellusererror" => Reply::Error(rest),
            _ => parse_thinking(word, rest).unwrap_or(Reply::Other),
        }
    }
}

fn parse_features(mut text: &str) -> Vec<Feature<'_>> {
    let mut features = Vec::new();
    while let Some((name, after)) = text.split_once('=') {
        let (value, rest) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => first_word(after),
        };
        features.push(Feature { name: name.trim(), value });
        text = rest;
    }
    features
}

fn parse_thinking<'a>(depth: &str, rest: &str) -> Option<Reply<'a>> {
    // Some engines mark the depth with one more character, as in `9.` or `9&`.
    let depth = depth.strip_suffix(|c: char| !c.is_ascii_digit()).unwrap_or(depth).parse().ok()?;
    let mut fields = rest.split_whitespace().map(str::parse::<i64>);
    let (score, _time, nodes) = (fields.next()?.ok()?, fields.next()?.ok()?, fields.next()?.ok()?);
    let score = score.clamp(-1_000_000, 1_000_000) as i32;
    let score = match score.abs() - MATE_BASE {
        moves @ 1.. => Score::Mate(moves * score.signum()),
        _ => Score::Centipawns(score),
    };
    let score = (!rest.ends_with(['?', '!'])).then_some(score);
    Some(Reply::Thinking { depth, score, nodes: nodes.try_into().ok()? })
}

impl Feature<'_> {
    /// Reads the value of an `option` feature, such as `Contempt -spin 0 -50 50`.
    pub(crate) fn offer(&self) -> Option<Offer> {
        self.value.match_indices(" -").find_map(|(at, _)| {
            let (kind, details) = first_word(&self.value[at + 2..]);
            let kind = match kind {
                "spin" | "slider" => {
                    let mut range = details.split_whitespace().skip(1).map(str::parse);
                    Kind::Spin { min: range.next()?.ok()?, max: range.next()?.ok()? }
                }
                "combo" => {
                    let choice = |text: &str| text.trim().trim_start_matches('*').to_owned();
                    Kind::Combo(details.split("///").map(choice).collect())
                }
                "check" => Kind::Check,
                "button" | "save" | "reset" => Kind::Button,
                "string" | "file" | "path" => Kind::Text,
                _ => return None,
            };
            Some(Offer { name: self.value[..at].trim().into(), kind })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_features_may_hold_spaces_and_signs() {
        let line =
            r#"feature ping=1 myname="A = B 2" option="Multi-PV Margin -spin 0 -5 9" done=1"#;
        let Reply::Features(features) = Reply::parse(line) else { panic!() };
        let names: Vec<_> = features.iter().map(|feature| feature.name).collect();
        assert_eq!(names, ["ping", "myname", "option", "done"]);
        assert_eq!(features[1].value, "A = B 2");
        let offer = Offer { name: "Multi-PV Margin".into(), kind: Kind::Spin { min: -5, max: 9 } };
        assert_eq!(features[2].offer(), Some(offer));
    }

    #[test]
    fn thinking_gives_mates_and_drops_bounds() {
        let thinking = |depth, score, nodes| Reply::Thinking { depth, score, nodes };
        let centipawns = Some(Score::Centipawns(156));
        assert_eq!(Reply::parse(" 9 156 1084 48000 Nf3 Nc6"), thinking(9, centipawns, 48000));
        assert_eq!(Reply::parse("3& -100007 0 89 d1d2"), thinking(3, Some(Score::Mate(-7)), 89));
        assert_eq!(Reply::parse("4 900 1 20 e2c4!"), thinking(4, None, 20));
        assert_eq!(Reply::parse("8 r n b q k b n r"), Reply::Other);
    }

    #[test]
    fn results_are_claims_unless_they_resign() {
        assert_eq!(Reply::parse("1/2-1/2 {Stalemate}"), Reply::Claim(GameResult::Draw));
        assert_eq!(Reply::parse("0-1 {White resigns}"), Reply::Resign);
        assert_eq!(Reply::parse("Error (unknown command): nps 5"), Reply::Refusal("nps"));
    }
}
