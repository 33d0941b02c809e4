//! A move's comments, whole, for an analysis board that will write them back.

use super::comment;
use super::entry::COMMENT_END;

/// All that the comments say, parted by whom it is for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    /// What is for people, figures included.
    pub prose: String,
    /// What is for programs: reports such as `+0.29/11 0.14s`, and commands such as `[%clk 0:01]`.
    pub data: String,
}

impl Remarks {
    pub(super) fn of(comments: &str) -> Self {
        let mut remarks = Self::default();
        remarks.add(comments);
        remarks
    }

    pub(super) fn add(&mut self, comments: &str) {
        for mut rest in comments.split_terminator(COMMENT_END) {
            let (mut text, mut commands) = (String::new(), String::new());
            while let Some(start) = rest.find("[%") {
                let Some(end) = rest[start..].find(']').map(|end| start + end + 1) else { break };
                append(&mut text, &rest[..start]);
                append(&mut commands, &rest[start..end]);
                rest = &rest[end..];
            }
            append(&mut text, rest);
            append(if is_report(&text) { &mut self.data } else { &mut self.prose }, &text);
            append(&mut self.data, &commands);
        }
    }
}

/// A score without a depth may well be a person's.
fn is_report(text: &str) -> bool {
    let is_bare_score = text.starts_with(['+', '-']) && !text.contains('/');
    !is_bare_score && !text.contains("[%") && comment::prose(text).is_empty()
}

fn append(text: &mut String, more: &str) {
    for word in more.split_whitespace() {
        text.extend([if text.is_empty() { "" } else { " " }, word]);
    }
}
