//! Why a game ended, in the set words of the programs that write PGN. Prose tells nothing.

use berolina_rules::{Color, GameResult};

use crate::{Ending, Fault, scan};

#[derive(Clone, Copy)]
enum Cause {
    Forfeit(Fault),
    Adjudication,
    Resignation,
}

/// Values of the `Termination` tag: the standard's, and one of Cute Chess's.
const TERMINATIONS: [(&str, Cause); 6] = [
    ("time forfeit", Cause::Forfeit(Fault::Time)),
    ("rules infraction", Cause::Forfeit(Fault::IllegalMove)),
    ("illegal move", Cause::Forfeit(Fault::IllegalMove)),
    ("stalled connection", Cause::Forfeit(Fault::Silent)),
    ("abandoned", Cause::Forfeit(Fault::Exited)),
    ("adjudication", Cause::Adjudication),
];

/// Closing comments. `W` stands for the winner's colour, `L` for the loser's, and `*` for any text.
const PHRASES: [(&str, Cause); 22] = [
    // Cute Chess and fastchess.
    ("L loses on time", Cause::Forfeit(Fault::Time)),
    ("draw by timeout", Cause::Forfeit(Fault::Time)),
    ("L makes an illegal move", Cause::Forfeit(Fault::IllegalMove)),
    ("L disconnects", Cause::Forfeit(Fault::Exited)),
    ("draw by disconnection", Cause::Forfeit(Fault::Exited)),
    ("L's connection stalls", Cause::Forfeit(Fault::Silent)),
    ("draw by stalled connection", Cause::Forfeit(Fault::Silent)),
    ("W wins by adjudication: invalid result claim", Cause::Forfeit(Fault::FalseClaim)),
    ("W wins by adjudication", Cause::Adjudication),
    ("draw by adjudication", Cause::Adjudication),
    ("L resigns", Cause::Resignation),
    // XBoard.
    ("W wins on time", Cause::Forfeit(Fault::Time)),
    ("both players ran out of time", Cause::Forfeit(Fault::Time)),
    ("xboard: forfeit due to illegal move", Cause::Forfeit(Fault::IllegalMove)),
    ("xboard: forfeit due to invalid move", Cause::Forfeit(Fault::IllegalMove)),
    ("false win claim", Cause::Forfeit(Fault::FalseClaim)),
    ("false draw claim", Cause::Forfeit(Fault::FalseClaim)),
    ("false illegal-move claim", Cause::Forfeit(Fault::FalseClaim)),
    ("error: first chess program (*) exited unexpectedly", Cause::Forfeit(Fault::Exited)),
    ("error: second chess program (*) exited unexpectedly", Cause::Forfeit(Fault::Exited)),
    ("xboard adjudication", Cause::Adjudication),
    ("user adjudication", Cause::Adjudication),
];

/// The ending that one of the last `comments` states, or else the `Termination` tag.
pub(super) fn ending(
    comments: impl Iterator<Item = String>,
    termination: &str,
    result: GameResult,
    turn: Color,
) -> Option<Ending> {
    let at_fault = result.winner().map_or(turn, |winner| !winner);
    let ending = |cause| match cause {
        Cause::Forfeit(fault) => Ending::Fault(at_fault, fault),
        Cause::Adjudication => Ending::Adjudication,
        Cause::Resignation => Ending::Resignation,
    };
    let said = comments.filter(|comment| !comment.is_empty()).filter_map(|comment| {
        let comment = comment.to_ascii_lowercase();
        let foreign = PHRASES.iter().find(|(phrase, _)| says(&comment, phrase, result.winner()));
        // Our own closing comment survives a program that drops unknown tags.
        let is_own = |own: &Ending| {
            let fits = matches!(own, Ending::Resignation | Ending::Adjudication)
                || matches!(own, Ending::Fault(color, _) if *color == at_fault);
            fits && says(&comment, &own.to_string().to_ascii_lowercase(), None)
        };
        foreign.map(|&(_, cause)| ending(cause)).or_else(|| Ending::ALL.into_iter().find(is_own))
    });
    let tagged = TERMINATIONS.iter().find(|(value, _)| value.eq_ignore_ascii_case(termination));
    match (said.last(), tagged.map(|&(_, cause)| ending(cause))) {
        // A comment is the more exact, but cannot undo a forfeit.
        (Some(said @ Ending::Fault(..)), _) => Some(said),
        (said, tagged) => tagged.or(said),
    }
}

/// Whether the comment is the phrase, or the phrase and then details after a colon or in brackets.
fn says(comment: &str, phrase: &str, winner: Option<Color>) -> bool {
    let (side, phrase) = match phrase.split_at(1) {
        ("W", rest) => (Some(winner), rest),
        ("L", rest) => (Some(winner.map(|winner| !winner)), rest),
        _ => (None, phrase),
    };
    let comment = match side {
        None => Some(comment),
        Some(color) => color.and_then(|color| comment.strip_prefix(color.pick("white", "black"))),
    };
    let (start, end) = scan::split_once(phrase, b'*').unwrap_or((phrase, ""));
    comment.and_then(|comment| comment.strip_prefix(start)).is_some_and(|rest| match end {
        "" => {
            matches!(rest, "" | ".")
                || rest.starts_with(':')
                || (rest.starts_with(" (") && rest.ends_with(')'))
        }
        end => rest.ends_with(end),
    })
}
