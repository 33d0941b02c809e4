//! What an XBoard engine says to a GUI.

use berolina_rules::{GameResult, Score};

use super::MATE_BASE;
use super::command::looks_like_a_move;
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
        /// How long the engine says that it has searched.
        centiseconds: u64,
        nodes: u64,
        pv: &'a str,
    },
    Claim(GameResult),
    /// The engine says that it has given mate.
    ClaimWin,
    Resign,
    IllegalMove,
    /// A complaint about something other than a move, holding the first word of the command.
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
            "Illegal" | "illegal" if rest.starts_with("move") => match refused_word(rest) {
                command if COMMANDS.contains(&command) => Reply::Refusal(command),
                _ => Reply::IllegalMove,
            },
            "Error" | "Error:" => match refused_word(line) {
                text if text == "usermove" || looks_like_a_move(text) => Reply::IllegalMove,
                command => Reply::Refusal(command),
            },
            "tellusererror" => Reply::Error(rest),
            _ => parse_ending(line)
                .or_else(|| parse_numbered_move(word, rest))
                .or_else(|| parse_thinking(word, rest))
                .unwrap_or(Reply::Other),
        }
    }
}

/// What the client sends besides moves. Some engines call any word they do not know an illegal move.
const COMMANDS: [&str; 23] = [
    "xboard", "protover", "accepted", "rejected", "new", "variant", "force", "easy", "hard",
    "post", "setboard", "level", "st", "sd", "nps", "time", "otim", "ping", "result", "option",
    "memory", "cores", "?",
];

/// The first word of what a complaint quotes, after its `(REASON)` and colon. Either may be missing.
fn refused_word(complaint: &str) -> &str {
    let quoted = complaint.split_once(')').or(complaint.split_once(':')).unwrap_or_default().1;
    first_word(quoted.trim_start_matches([':', ' '])).0
}

/// Reads a result, or one of the older phrases that the protocol takes for one at the start of a line.
fn parse_ending<'a>(line: &str) -> Option<Reply<'a>> {
    use GameResult::{BlackWins, Draw, WhiteWins};
    let result =
        |result| if line.contains("resign") { Reply::Resign } else { Reply::Claim(result) };
    let begins = |phrases: &[&str]| phrases.iter().any(|phrase| line.starts_with(phrase));
    Some(match () {
        () if begins(&["1-0"]) => result(WhiteWins),
        () if begins(&["0-1"]) => result(BlackWins),
        () if begins(&["1/2-1/2"]) => result(Draw),
        // These are the prompts of a console, as in `White(12):`.
        () if begins(&["White(", "White (", "Black(", "Black ("]) => return None,
        () if begins(&["White resigns"]) => Reply::Claim(BlackWins),
        () if begins(&["Black resigns", "White"]) => Reply::Claim(WhiteWins),
        () if begins(&["Black"]) => Reply::Claim(BlackWins),
        () if begins(&["Draw", "game is a draw"]) => Reply::Claim(Draw),
        () if begins(&["computer mates"]) => Reply::ClaimWin,
        // An engine is heard on its own turn, so the side that is mated is its own.
        () if begins(&["computer resigns", "opponent mates", "checkmate"]) => Reply::Resign,
        () => return None,
    })
}

/// Reads `NUMBER ... MOVE`, the older way to move.
fn parse_numbered_move<'a>(number: &str, rest: &'a str) -> Option<Reply<'a>> {
    number.strip_suffix('.').unwrap_or(number).parse::<u64>().ok()?;
    let ("...", text) = first_word(rest) else { return None };
    matches!(first_word(text), (text, "") if !text.is_empty()).then_some(Reply::Move(text))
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

fn parse_thinking<'a>(depth: &str, rest: &'a str) -> Option<Reply<'a>> {
    // Some engines mark the depth with one more character, as in `9.` or `9&`.
    let depth = depth.strip_suffix(|c: char| !c.is_ascii_digit()).unwrap_or(depth).parse().ok()?;
    let mut fields = rest.split_whitespace().map(str::parse::<i64>);
    let (score, time, nodes) = (fields.next()?.ok()?, fields.next()?.ok()?, fields.next()?.ok()?);
    let score = score.clamp(-1_000_000, 1_000_000) as i32;
    let score = match score.abs() - MATE_BASE {
        moves @ 1.. => Score::Mate(moves * score.signum()),
        _ => Score::Centipawns(score),
    };
    let score = (!rest.ends_with(['?', '!'])).then_some(score);
    let pv = (0..3).fold(rest, |rest, _| first_word(rest).1);
    let centiseconds = time.try_into().unwrap_or(0);
    Some(Reply::Thinking { depth, score, centiseconds, nodes: nodes.try_into().ok()?, pv })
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
            let default = first_word(details).0.parse().ok();
            Some(Offer { name: self.value[..at].trim().into(), kind, default })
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
        let kind = Kind::Spin { min: -5, max: 9 };
        let offer = Offer { name: "Multi-PV Margin".into(), kind, default: Some(0) };
        assert_eq!(features[2].offer(), Some(offer));
    }

    #[test]
    fn thinking_gives_mates_and_drops_bounds() {
        let thinking = |depth, score, centiseconds, nodes, pv| Reply::Thinking {
            depth,
            score,
            centiseconds,
            nodes,
            pv,
        };
        let centipawns = Some(Score::Centipawns(156));
        assert_eq!(
            Reply::parse(" 9 156 1084 48000 Nf3 Nc6"),
            thinking(9, centipawns, 1084, 48000, "Nf3 Nc6")
        );
        assert_eq!(
            Reply::parse("3& -100007 0 89 d1d2"),
            thinking(3, Some(Score::Mate(-7)), 0, 89, "d1d2")
        );
        assert_eq!(Reply::parse("4 900 1 20 e2c4!"), thinking(4, None, 1, 20, "e2c4!"));
        assert_eq!(Reply::parse("8 r n b q k b n r"), Reply::Other);
    }

    #[test]
    fn results_are_claims_unless_they_resign() {
        assert_eq!(Reply::parse("1/2-1/2 {Stalemate}"), Reply::Claim(GameResult::Draw));
        assert_eq!(Reply::parse("0-1 {White resigns}"), Reply::Resign);
        assert_eq!(Reply::parse("Error (unknown command): nps 5"), Reply::Refusal("nps"));
    }

    #[test]
    fn the_older_phrases_of_the_specification_are_understood() {
        use GameResult::{BlackWins, Draw, WhiteWins};
        for (line, meaning) in [
            ("White resigns", Reply::Claim(BlackWins)),
            ("Black resigns", Reply::Claim(WhiteWins)),
            ("White mates", Reply::Claim(WhiteWins)),
            ("Black", Reply::Claim(BlackWins)),
            ("Draw by repetition", Reply::Claim(Draw)),
            ("game is a draw by the 50 move rule", Reply::Claim(Draw)),
            ("computer mates", Reply::ClaimWin),
            ("opponent mates", Reply::Resign),
            ("computer resigns", Reply::Resign),
            ("checkmate", Reply::Resign),
            ("1-0{White mates}", Reply::Claim(WhiteWins)),
            ("12. ... e2c4", Reply::Move("e2c4")),
            ("1 ... Nf3", Reply::Move("Nf3")),
            ("1. e2c4", Reply::Other),
            ("illegal move", Reply::IllegalMove),
            ("Illegal move (no matching move)e2e4", Reply::IllegalMove),
            ("Illegal move (in check): Nf3", Reply::IllegalMove),
            ("Error (ambiguous move): Nf3", Reply::IllegalMove),
            ("Illegal move: sd", Reply::Refusal("sd")),
            ("Illegal move (no matching move)otim 100", Reply::Refusal("otim")),
            ("Error (too many parameters): level 1 2 3 4 5", Reply::Refusal("level")),
            ("offer draw", Reply::Other),
            ("# White resigns", Reply::Other),
            ("tellopponent checkmate", Reply::Other),
            ("White(12):", Reply::Other),
        ] {
            assert_eq!(Reply::parse(line), meaning, "{line}");
        }
    }
}
