//! Comments: what they tell of the moves, and what is left for people to read.

use std::borrow::Cow;
use std::fmt::Write;

use berolina_rules::{Color, Score};

use super::entry::COMMENT_END;
use super::report::{self, Report, Viewpoint};
use super::sides::negated;
use crate::{Ply, scan};

/// `+0.29/11 0.14s`, as Cute Chess writes it, without the parts that are not known.
pub(super) fn describe(ply: &Ply, is_book: bool) -> String {
    let mut text = ply.score.map(|score| score.to_string()).unwrap_or_default();
    if let Some(depth) = ply.depth {
        let _ = write!(text, "/{depth}");
    }
    if let Some(time) = ply.time {
        let _ = write!(text, " {}.{:03}s", time.as_secs(), time.subsec_millis());
    }
    let mark = if is_book { "book" } else { "" };
    format!("{mark} {}", text.trim_start()).trim().to_owned()
}

/// Whether a move's comments say that it is from a book.
pub(super) fn is_book(comments: &str) -> bool {
    let mut is_book = false;
    visit_reports(comments, |report| is_book |= report.is_book);
    is_book
}

/// What programs say in the comments after one move.
#[inline(always)]
fn visit_reports(comments: &str, mut visit: impl FnMut(Report)) {
    if let Some(report) = comments.strip_suffix(COMMENT_END).and_then(report::plain) {
        return visit(report);
    }
    let has_commands = scan::has(comments, b'%') && comments.contains("[%");
    if has_commands {
        visit(report::of_commands(comments));
    }
    for comment in each(comments) {
        let comment = if has_commands { without_commands(comment) } else { comment.into() };
        if let Some((report, _)) = report::split(&comment) {
            visit(report);
        }
    }
}

/// Fills in a game's scores, depths and times. `comments` has those before the first move, and
/// then those after each.
pub(super) fn read<'a>(
    mut comments: impl Iterator<Item = &'a str>,
    first_mover: Color,
    plies: &mut [Ply],
) {
    let for_mover = |index: usize, score: Score| {
        let mover = if index.is_multiple_of(2) { first_mover } else { !first_mover };
        mover.pick(score, negated(score))
    };
    for (index, score) in report::profile(comments.next().unwrap_or_default()) {
        if let Some(ply) = plies.get_mut(index) {
            ply.score = Some(for_mover(index, score));
        }
    }
    for (index, comments) in comments.enumerate().filter(|(_, text)| !text.is_empty()) {
        visit_reports(comments, |Report { score, viewpoint, depth, time, .. }| {
            plies[index].time = time.or(plies[index].time);
            let index = index + usize::from(viewpoint == Viewpoint::Annotator);
            if let Some(ply) = plies.get_mut(index).filter(|_| score.is_some() || depth.is_some()) {
                let is_movers = viewpoint == Viewpoint::Mover;
                ply.score = if is_movers { score } else { score.map(|it| for_mover(index, it)) };
                ply.depth = depth;
            }
        });
    }
}

#[inline(always)]
fn each(mut comments: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = Some(comments).filter(|rest| !rest.is_empty())?;
        let (comment, rest) = scan::split_once(rest, COMMENT_END as u8).unwrap_or((rest, ""));
        comments = rest;
        Some(comment)
    })
}

/// A comment without commands such as `[%clk 0:01]`.
fn without_commands(comment: &str) -> Cow<'_, str> {
    let Some((first, commands)) = comment.split_once("[%") else { return comment.into() };
    let after = commands.split("[%").map(|it| it.split_once(']').map_or(it, |(_, rest)| rest));
    after.fold(first.to_owned(), |text, part| text + " " + part).into()
}

/// Each of the comments, without a program's commands and report, and with single spaces.
pub(super) fn remarks(comments: &str) -> impl Iterator<Item = String> {
    each(comments).map(without_commands).map(|comment| {
        let prose = report::split(&comment).map_or(&*comment, |(_, rest)| rest);
        prose.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

/// What a person would want to read of the comments.
pub(super) fn prose(comments: &str) -> String {
    remarks(comments).filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join(" ")
}
