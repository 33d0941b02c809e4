//! The forms in which programs report on a move. Whatever fits none of them whole is prose.

use std::time::Duration;

use berolina_rules::Score;

use crate::scan;

/// XBoard engines report a mate in n moves as this many centipawns plus n.
const XBOARD_MATE: i32 = 100_000;

/// From here up, ChessBase's centipawns stand for a mate or for no score.
const CHESSBASE_CODES: i32 = 29_000;

/// What a score is a score of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Viewpoint {
    /// The player's own search, from its own side.
    #[default]
    Mover,
    /// The player's own search, from White's side.
    White,
    /// An annotator's search of the position after the move, from White's side.
    Annotator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Report {
    pub(super) is_book: bool,
    pub(super) score: Option<Score>,
    pub(super) viewpoint: Viewpoint,
    pub(super) depth: Option<u8>,
    pub(super) time: Option<Duration>,
}

/// The report in a comment without commands, and the prose that is left.
pub(super) fn split(comment: &str) -> Option<(Report, &str)> {
    let text = comment.trim();
    book(text).or_else(|| figures(text)).or_else(|| fields(text)).or_else(|| scid(text))
}

/// The report of a comment that is just `+0.29`, `+0.29/11` or `+0.29/11 0.14s`, as most are. It is
/// what [`split`] finds, in a fraction of the time.
#[inline(always)]
pub(super) fn plain(comment: &str) -> Option<Report> {
    /// Takes from one to three digits, and gives their value and number.
    #[inline(always)]
    fn digits(text: &mut &[u8]) -> Option<(u32, u32)> {
        let (mut value, mut count) = (0, 0);
        while let ([digit @ b'0'..=b'9', rest @ ..], 0..3) = (*text, count) {
            (value, count, *text) = (10 * value + u32::from(digit - b'0'), count + 1, rest);
        }
        (count > 0).then_some((value, count))
    }
    let digits_after = |mark: u8, text: &mut &[u8]| {
        *text = text.strip_prefix(&[mark])?;
        digits(text)
    };
    let (&sign @ (b'+' | b'-'), mut text) = comment.as_bytes().split_first()? else { return None };
    let (whole, _) = digits(&mut text)?;
    let (hundredths, 2) = digits_after(b'.', &mut text)? else { return None };
    let centipawns = (100 * whole + hundredths) as i32 * if sign == b'-' { -1 } else { 1 };
    let mut report = Report { score: Some(Score::Centipawns(centipawns)), ..Report::default() };
    if !text.is_empty() {
        report.depth = Some(digits_after(b'/', &mut text)?.0.try_into().ok()?);
    }
    if !text.is_empty() {
        let (seconds, _) = digits_after(b' ', &mut text)?;
        let (decimals, count) = digits_after(b'.', &mut text).filter(|_| text == b"s")?;
        let millis = 1000 * seconds + decimals * 10_u32.pow(3 - count);
        report.time = Some(Duration::from_millis(millis.into()));
    }
    Some(report)
}

/// The next word, and the text after it.
#[inline(always)]
fn word(text: &str) -> (&str, &str) {
    let text = scan::after(text, is_separator);
    let (word, _) = scan::until(text, char::is_whitespace);
    text.split_at(word.trim_end_matches(is_separator).len())
}

#[inline(always)]
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
}

/// `book`, but not as the start of a sentence. CCRL has a report of no search instead.
fn book(text: &str) -> Option<(Report, &str)> {
    if text.starts_with(['+', '-']) {
        let is_unsearched = text.strip_prefix("+0.00/1 ").is_some_and(|it| it.trim_start() == "0s");
        return is_unsearched.then(|| (Report { is_book: true, ..Report::default() }, ""));
    }
    let (first, rest) = word(text);
    let (report, rest) = if !first.trim_matches(['(', ')']).eq_ignore_ascii_case("book") {
        return None;
    } else if rest.is_empty() || (first == "book" && rest.starts_with(',')) {
        (Report::default(), after_fields(rest))
    } else {
        figures(rest)?
    };
    Some((Report { is_book: true, ..report }, rest))
}

/// `+0.29/11 0.14s` and its kin. Arena and CCRL put a line or the expected move in brackets.
fn figures(text: &str) -> Option<(Report, &str)> {
    let text = after_brackets(text);
    let (first, rest) = word(text);
    if first.ends_with('s') && (first.contains('.') || first == "0s") {
        let report = Report { time: Some(time(first)?), ..Report::default() };
        return (rest.is_empty() || rest.starts_with(',')).then(|| (report, after_fields(rest)));
    }
    let (written, depth) = match scan::split_once(first, b'/') {
        Some((written, rest)) => (written, Some(depth(scan::until(rest, |c| c == '/').0)?)),
        None => (first, None),
    };
    let is_signed = written.starts_with(['+', '-']);
    if is_signed && rest.is_empty() {
        return Some((Report { score: Some(pawns(written)?), depth, ..Report::default() }, rest));
    }
    let (second, after_time) = word(rest);
    let time = time(second).filter(|_| depth.is_some() || second.ends_with('s'));
    let rest = if time.is_some() { after_time } else { rest };
    // Banksia adds the nodes, and then gives the time in another unit.
    let (third, after_nodes) = word(rest);
    let has_nodes = time.is_some() && third.parse::<u64>().is_ok();
    let rest = after_fields(after_brackets(if has_nodes { after_nodes } else { rest }));

    let score = match written {
        "" if depth.is_some() => None,
        // c-chess-cli alone writes centipawns, and is known by its unit of time.
        _ if second.ends_with("ms") && !written.contains(['.', 'M']) => {
            Some(Score::Centipawns(written.parse().ok()?).clamped())
        }
        _ => Some(pawns(written)?),
    };
    let has_hundredths = || written.split_once(['.', ',']).is_none_or(|(_, it)| it.len() == 2);
    let has_unit = time.is_some() && second.ends_with('s');
    let is_report = match depth {
        Some(_) => {
            is_signed || has_unit || (rest.is_empty() && (has_hundredths() || time.is_some()))
        }
        None => {
            (is_signed && (has_unit || rest.is_empty())) || (written == "0.00" && rest.is_empty())
        }
    };
    let time = time.filter(|_| !has_nodes || has_unit);
    is_report.then_some((Report { score, depth, time, ..Report::default() }, rest))
}

#[inline(always)]
fn after_brackets(text: &str) -> &str {
    let inner = scan::after(text, char::is_whitespace)
        .strip_prefix('(')
        .and_then(|text| text.split_once(')'));
    let is_moves = |line: &str| line.contains(|c: char| c.is_ascii_digit()) || line.contains("O-O");
    inner.filter(|(line, _)| line.is_empty() || is_moves(line)).map_or(text, |(_, rest)| rest)
}

/// The name and value of a field such as `n=1234,` or `pv="e2e4 e7e5",`, and the text after it.
fn field(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = scan::split_once(scan::after(text, is_separator), b'=')?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let (value, rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.split_once(',').unwrap_or((rest, "")),
    };
    is_name.then_some((name, value.trim(), rest))
}

fn after_fields(mut text: &str) -> &str {
    while let Some((_, _, rest)) = field(text) {
        text = rest;
    }
    text.trim_start_matches(is_separator)
}

/// `d=21, mt=178275, wv=0.78,` of TCEC and Chess.com's engine events.
fn fields(text: &str) -> Option<(Report, &str)> {
    let value = |wanted: &str| {
        let all = std::iter::successors(field(text), |&(_, _, rest)| field(rest));
        all.filter(|&(name, ..)| name == wanted).map(|(_, value, _)| value).next()
    };
    let (written, viewpoint) = match value("wv") {
        Some(written) => (written, Viewpoint::White),
        None => (value("ev")?, Viewpoint::Mover),
    };
    let time = value("mt").and_then(|it| it.parse().map(Duration::from_millis).ok().or(time(it)));
    let (score, depth) = (pawns(written), value("d").and_then(depth));
    let is_book = depth == Some(1) && value("n") == Some("0");
    let report = Report { is_book, score: score.filter(|_| !is_book), viewpoint, depth, time };
    Some((report, after_fields(text)))
}

/// Scid's `21:+0.35`, which it puts last, after any name of an engine.
fn scid(text: &str) -> Option<(Report, &str)> {
    let (before, last) = text.rsplit_once(char::is_whitespace).unwrap_or(("", text));
    let (plies, written) = last.split_once(':').filter(|(_, it)| it.starts_with(['+', '-']))?;
    let (score, depth) = (Some(pawns(written)?), Some(depth(plies)?));
    Some((Report { score, depth, viewpoint: Viewpoint::Annotator, ..Report::default() }, before))
}

/// The operands of the command `[%NAME ...]`.
fn command<'a>(comments: &'a str, name: &str) -> Option<&'a str> {
    let starts = memchr::memchr_iter(b'%', comments.as_bytes());
    starts.filter(|&at| comments[..at].ends_with('[')).find_map(|at| {
        let (operands, _) = scan::split_once(comments[at + 1..].strip_prefix(name)?, b']')?;
        let is_closed = !scan::has(operands, b'%') || !operands.contains("[%");
        (is_closed && operands.starts_with(char::is_whitespace)).then(|| operands.trim())
    })
}

/// `[%eval 0.17]` and `[%eval #-3]` of Lichess and Chess.com, ChessBase's `[%eval 17,24]`, and `[%emt]`.
pub(super) fn of_commands(comments: &str) -> Report {
    let time = command(comments, "emt").and_then(time);
    let eval = command(comments, "eval").unwrap_or_default();
    let (written, depth) = eval.split_once(',').map_or((eval, None), |(a, b)| (a, depth(b.trim())));
    let score = match written.parse() {
        // Without a depth, a whole number may be pawns or centipawns.
        Ok(whole) => chessbase(whole).filter(|_| depth.is_some() || whole == 0),
        Err(_) => pawns(written),
    };
    // In ChessBase's engine games, the move's time marks the score as the player's own.
    let is_own = time.is_some() && depth.is_some();
    let viewpoint = if is_own { Viewpoint::White } else { Viewpoint::Annotator };
    Report { is_book: false, score, viewpoint, depth, time }
}

/// ChessBase's `[%evp FIRST,LAST,...]`: White's score after each number of plies from the first.
pub(super) fn profile(comments: &str) -> impl Iterator<Item = (usize, Score)> {
    let mut numbers = command(comments, "evp").unwrap_or_default().split(',').map(str::trim);
    let first = numbers.next().and_then(|first| first.parse::<u16>().ok());
    let plies = first.into_iter().flat_map(|first| usize::from(first)..);
    plies.zip(numbers.skip(1)).filter_map(|(ply, it)| Some((ply, chessbase(it.parse().ok()?)?)))
}

fn chessbase(centipawns: i32) -> Option<Score> {
    (1 - CHESSBASE_CODES..CHESSBASE_CODES)
        .contains(&centipawns)
        .then_some(Score::Centipawns(centipawns))
}

/// Pawns with decimals, `M` and the plies to a mate, or `#` and the moves.
#[inline]
fn pawns(text: &str) -> Option<Score> {
    let sign = if text.starts_with('-') || text.starts_with("#-") { -1 } else { 1 };
    let size = text.strip_prefix(['+', '-']).unwrap_or(text);
    let score = if let Some(plies) = size.strip_prefix('M') {
        Score::Mate(sign * i32::try_from(plies.parse::<u32>().ok()?.div_ceil(2)).ok()?)
    } else if let Some(moves) = size.strip_prefix('#') {
        Score::Mate(sign * moves.parse::<i32>().ok().filter(|&it| it != 0)?.checked_abs()?)
    } else {
        match hundredths(size)? {
            mate @ XBOARD_MATE.. => Score::Mate(sign * (mate - XBOARD_MATE)),
            centipawns => Score::Centipawns(sign * centipawns),
        }
    };
    Some(score.clamped())
}

/// Digits on both sides of a point or comma, in hundredths, to the nearest.
#[inline]
fn hundredths(text: &str) -> Option<i32> {
    let (whole, rest) = scan::until(text, |c| !c.is_ascii_digit());
    let decimals = rest.strip_prefix(['.', ','])?.as_bytes();
    if whole.is_empty() || decimals.is_empty() || !decimals.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let decimal = |place: usize| decimals.get(place).copied().unwrap_or(b'0');
    let append = |sum: i32, digit: u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
    let cut = append(append(whole.bytes().fold(0, append), decimal(0)), decimal(1));
    Some(cut.saturating_add((decimal(2) >= b'5').into()))
}

#[inline]
fn depth(text: &str) -> Option<u8> {
    text.parse::<u32>().ok().map(|depth| u8::try_from(depth).unwrap_or(u8::MAX))
}

/// `0.14s`, `338ms`, `0.1`, `1:05` or `0:01:05`.
fn time(text: &str) -> Option<Duration> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (text, unit) = match text.strip_suffix("ms") {
        Some(text) => (text, 1.0),
        None => (text.strip_suffix('s').unwrap_or(text), 1000.0),
    };
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.parse::<f64>().ok()?);
    let count = text.split([':']).try_fold(0.0, add)?;
    (0.0..1e9).contains(&count).then(|| Duration::from_millis((count * unit).round() as u64))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_short_cut_finds_what_the_long_way_does(
            text in r"[-+][0-9]{1,4}\.[0-9]{1,3}(/[0-9]{1,3}( [0-9]{1,4}(\.[0-9]{1,4})?m?s)?)?"
        ) {
            if let Some(report) = plain(&text) {
                prop_assert_eq!(Some((report, "")), split(&text));
            }
        }
    }

    #[test]
    fn the_short_cut_takes_the_usual_form() {
        let Report { score, depth, time, .. } = plain("-1.05/12 3.4s").unwrap();
        let expected = (Score::Centipawns(-105), 12, Duration::from_millis(3400));
        assert_eq!((score.unwrap(), depth.unwrap(), time.unwrap()), expected);
    }
}
