//! The scores, depths and times that programs put in comments.

use std::fmt::Write;
use std::time::Duration;

use berolina_rules::Score;

use super::entry::COMMENT_END;
use crate::Ply;

/// XBoard engines report a mate in n moves as this many centipawns plus n.
const XBOARD_MATE: i32 = 100_000;

const BOOK: &str = "book";

/// `+0.29/11 0.14s`, as Cute Chess writes it, without the parts that are not known.
pub(super) fn describe(ply: &Ply, is_book: bool) -> String {
    let mut text = ply.score.map(|score| score.to_string()).unwrap_or_default();
    if let Some(depth) = ply.depth {
        let _ = write!(text, "/{depth}");
    }
    if let Some(time) = ply.time {
        let _ = write!(text, " {}.{:03}s", time.as_secs(), time.subsec_millis());
    }
    let mark = if is_book { BOOK } else { "" };
    format!("{mark} {}", text.trim_start()).trim().to_owned()
}

pub(super) fn is_book(comment: &str) -> bool {
    words(comment).next().is_some_and(|word| word.eq_ignore_ascii_case(BOOK))
}

/// Fills in what a comment of ours, of Cute Chess, of fastchess or of XBoard tells. Prose tells nothing.
pub(super) fn read(comment: &str, ply: &mut Ply) {
    (ply.score, ply.depth, ply.time) = report(comment).unwrap_or_default();
}

/// Each of the comments, without a program's report on the move, and with single spaces.
pub(super) fn remarks(comments: &str) -> impl Iterator<Item = String> {
    comments.split_terminator(COMMENT_END).map(|comment| {
        let mut words = comment.split_whitespace().peekable();
        if is_book_mark(comment) || report(comment).is_some() {
            let is_figure = |word: &&str| {
                word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '/' | 'M'))
                    && word.contains(|c: char| c.is_ascii_digit())
            };
            words.next();
            // fastchess adds fields such as `n=1234,`, and `pv="e2e4 e7e5",`.
            let mut quoted = false;
            while let Some(word) =
                words.next_if(|word| quoted || is_figure(word) || word.contains('='))
            {
                quoted ^= word.matches('"').count() % 2 == 1;
            }
        }
        words.collect::<Vec<_>>().join(" ")
    })
}

/// What a person would want to read of the comments: no reports, and no commands such as `[%clk 0:01]`.
pub(super) fn prose(comments: &str) -> String {
    let text = remarks(comments).collect::<Vec<_>>().join(" ");
    let mut parts = text.split("[%");
    let first = parts.next();
    let rest = parts.map(|part| part.split_once(']').map_or(part, |(_, after)| after));
    first.into_iter().chain(rest).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Whether the comment says `book` as programs do, and not as the start of a sentence.
fn is_book_mark(comment: &str) -> bool {
    matches!(comment.split_whitespace().collect::<Vec<_>>()[..], [BOOK] | ["book,", ..])
}

/// The score, depth and time, if the comment starts with any.
fn report(comment: &str) -> Option<(Option<Score>, Option<u8>, Option<Duration>)> {
    let mut words = words(comment).skip(usize::from(is_book(comment)));
    let first = words.next()?;
    let (score, depth) = first.split_once('/').unwrap_or((first, ""));
    let (parsed_score, depth) = (parse_score(score), depth.parse::<u32>().ok());
    let is_signed = score.starts_with(['+', '-']);
    if (parsed_score.is_some() && (is_signed || depth.is_some()))
        || (score.is_empty() && depth.is_some())
    {
        let depth = depth.map(|depth| u8::try_from(depth).unwrap_or(u8::MAX));
        Some((parsed_score, depth, words.next().and_then(parse_time)))
    } else if first.ends_with('s') && first.contains('.') {
        Some((None, None, Some(parse_time(first)?)))
    } else {
        None
    }
}

fn words(comment: &str) -> impl Iterator<Item = &str> {
    let words = comment.split(|c: char| c.is_whitespace() || c == COMMENT_END);
    words.filter(|word| !word.is_empty()).map(|word| word.trim_end_matches(','))
}

fn parse_score(text: &str) -> Option<Score> {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let size = text.strip_prefix(['+', '-']).unwrap_or(text);
    if let Some(plies) = size.strip_prefix('M') {
        let moves = i32::try_from(plies.parse::<u32>().ok()?.div_ceil(2)).ok()?;
        return Some(Score::Mate(sign * moves).clamped());
    }
    if !size.contains('.') || !size.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let score = match (size.parse::<f64>().ok()? * 100.0).round() as i32 {
        mate @ XBOARD_MATE.. => Score::Mate(sign * (mate - XBOARD_MATE)),
        centipawns => Score::Centipawns(sign * centipawns),
    };
    Some(score.clamped())
}

/// `0.14s`, `0.1`, or XBoard's `1:05`.
fn parse_time(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = f64::from(minutes.parse::<u16>().ok()?) * 60.0
        + seconds.trim_end_matches('s').parse::<f64>().ok()?;
    (0.0..1e9).contains(&seconds).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}
