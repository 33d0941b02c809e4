//! Comments: what they tell of the moves, and what is left for people to read.

use std::borrow::Cow;
use std::fmt::Write;

use berolina_rules::{Color, Score};

use super::entry::COMMENT_END;
use super::report::{self, Report, Viewpoint};
use super::sides::negated;
use crate::Ply;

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
    reports(comments).any(|report| report.is_book)
}

/// What programs say in the comments after one move.
fn reports(comments: &str) -> impl Iterator<Item = Report> {
    let own = each(comments).filter_map(|comment| Some(report::split(&comment)?.0));
    comments.contains("[%").then(|| report::of_commands(comments)).into_iter().chain(own)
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
        for Report { score, viewpoint, depth, time, .. } in reports(comments) {
            plies[index].time = time.or(plies[index].time);
            let index = index + usize::from(viewpoint == Viewpoint::Annotator);
            if let Some(ply) = plies.get_mut(index).filter(|_| score.is_some() || depth.is_some()) {
                let is_movers = viewpoint == Viewpoint::Mover;
                ply.score = if is_movers { score } else { score.map(|it| for_mover(index, it)) };
                ply.depth = depth;
            }
        }
    }
}

/// Each of the comments, without commands such as `[%clk 0:01]`.
fn each(comments: &str) -> impl Iterator<Item = Cow<'_, str>> {
    comments.split_terminator(COMMENT_END).map(|comment| {
        let Some((first, commands)) = comment.split_once("[%") else { return comment.into() };
        let after = commands.split("[%").map(|it| it.split_once(']').map_or(it, |(_, rest)| rest));
        after.fold(first.to_owned(), |text, part| text + " " + part).into()
    })
}

/// Each of the comments, without a program's commands and report, and with single spaces.
pub(super) fn remarks(comments: &str) -> impl Iterator<Item = String> {
    each(comments).map(|comment| {
        let prose = report::split(&comment).map_or(&*comment, |(_, rest)| rest);
        prose.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

/// What a person would want to read of the comments.
pub(super) fn prose(comments: &str) -> String {
    remarks(comments).filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join(" ")
}
