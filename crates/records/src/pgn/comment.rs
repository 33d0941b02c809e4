//! The scores, depths and times that programs put in comments.

use std::fmt::Write;
use std::time::Duration;

use crate::{Ply, Score};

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
    let mut words = words(comment).skip(usize::from(is_book(comment)));
    let Some(first) = words.next() else { return };
    let (score, depth) = first.split_once('/').unwrap_or((first, ""));
    let (parsed_score, depth) = (parse_score(score), depth.parse::<u32>().ok());
    let is_signed = score.starts_with(['+', '-']);
    if (parsed_score.is_some() && (is_signed || depth.is_some()))
        || (score.is_empty() && depth.is_some())
    {
        ply.score = parsed_score;
        ply.depth = depth.map(|depth| u8::try_from(depth).unwrap_or(u8::MAX));
        ply.time = words.next().and_then(parse_time);
    } else if first.ends_with('s') && first.contains('.') {
        ply.time = parse_time(first);
    }
}

fn words(comment: &str) -> impl Iterator<Item = &str> {
    comment.split_whitespace().map(|word| word.trim_end_matches(','))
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
