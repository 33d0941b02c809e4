//! What is known of a move, to and from PGN's comments. A review is written as Lichess writes it.

use berolina_records::pgn::{MOVE_MARKS, TreeMove};
use berolina_rules::Position;
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Judgement};
use super::position::Step;

const EVAL_COMMAND: &str = "[%eval ";
const ADVICE_END: &str = " was best.";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Notes {
    pub(super) comment: String,
    /// Comments that are for programs. They are saved as they were read.
    #[serde(skip_serializing_if = "String::is_empty")]
    data: String,
    /// The score that the move's player reported among those, for White.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) score: Option<String>,
    /// Numeric annotation glyphs.
    glyphs: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) evaluation: Option<Evaluation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<Judgement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<Step>,
}

impl Notes {
    pub(super) fn read(TreeMove { before, remarks, glyphs, .. }: TreeMove) -> Self {
        let mut notes =
            Self { comment: remarks.prose, data: remarks.data, glyphs, ..Self::default() };
        notes.take_evaluation();
        notes.take_advice(&before);
        notes
    }

    /// Whether a program reported on the move.
    pub(super) fn has_report(&self) -> bool {
        !self.data.is_empty() && !self.data.starts_with('[')
    }

    fn take_evaluation(&mut self) -> Option<()> {
        let (head, rest) = self.data.split_once(EVAL_COMMAND)?;
        let (value, tail) = rest.split_once(']')?;
        self.evaluation = Some(Evaluation::from_command(value)?);
        self.data = format!("{}{tail}", head.trim_end()).trim().to_owned();
        Some(())
    }

    fn take_advice(&mut self, before: &Position) -> Option<()> {
        let (rest, san) = self.comment.strip_suffix(ADVICE_END)?.rsplit_once(". ")?;
        let named = |it: Judgement| Some((it, rest.strip_suffix(it.name())?));
        let (judgement, prose) = Judgement::ALL.into_iter().find_map(named)?;
        self.better = Some(Step::new(before, before.parse_move(san).ok()?));
        self.judgement = Some(judgement);
        self.comment = prose.trim_end().to_owned();
        self.glyphs.retain(|&glyph| glyph != judgement.glyph());
        Some(())
    }

    /// The mark to join to the move, which is the author's or else the review's, and the other glyphs.
    pub(super) fn annotations(&self) -> (&'static str, impl Iterator<Item = String>) {
        let mark_of = |nag: u8| MOVE_MARKS.get(usize::from(nag).checked_sub(1)?).copied();
        let own = self.glyphs.iter().copied().find(|&nag| mark_of(nag).is_some());
        let mark = own.or(self.judgement.map(Judgement::glyph)).and_then(mark_of);
        let others = self.glyphs.iter().filter(move |&&nag| Some(nag) != own);
        (mark.unwrap_or_default(), others.map(|nag| format!("${nag}")))
    }

    /// The comment for programs, and that for people.
    pub(super) fn comments(&self) -> [String; 2] {
        let value = self.evaluation.as_ref().and_then(Evaluation::to_command);
        let command = value.map(|value| format!("{EVAL_COMMAND}{value}]"));
        let advice = self.judgement.zip(self.better.as_ref());
        let advice =
            advice.map(|(it, better)| format!("{}. {}{ADVICE_END}", it.name(), better.san));
        [(&self.data, command), (&self.comment, advice)]
            .map(|(text, more)| format!("{text} {}", more.unwrap_or_default()))
    }
}
