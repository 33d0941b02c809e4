//! How a fit of either kind went, in figures, words and a chart.

use berolina_report::{Chart, Page, XyChart};
use serde::{Deserialize, Serialize};

use crate::corpus::Size;

/// The losses of one epoch. A loss is a mean squared error in expected score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Losses {
    /// The mean over the epoch's batches.
    pub training: f64,
    /// On the held-out games, at the end of the epoch.
    pub validation: Option<f64>,
}

/// Named figures, for a table.
pub(crate) type Facts = [(&'static str, String); 5];

/// What the summaries of weights and of networks have in common.
pub(crate) struct Course<'a> {
    pub(crate) fitted: Size,
    pub(crate) held_out: Size,
    /// The result, as the subject of a sentence.
    pub(crate) subject: &'static str,
    /// The one figure that only this kind of fit has.
    pub(crate) own_fact: (&'static str, String),
    pub(crate) history: &'a [Losses],
    pub(crate) best_epoch: u32,
    /// On the held-out games, before and after.
    pub(crate) losses: Option<(f64, f64)>,
    /// The first epoch worth drawing.
    pub(crate) first_drawn: usize,
}

impl Course<'_> {
    pub(crate) fn facts(&self) -> Facts {
        let epochs = self.history.len().saturating_sub(1);
        let losses = self.losses.map(|(before, after)| format!("{before:.6} to {after:.6}"));
        [
            ("Fitted", self.fitted.to_string()),
            ("Held out", self.held_out.to_string()),
            self.own_fact.clone(),
            ("Epochs", format!("{epochs} (kept epoch {})", self.best_epoch)),
            ("Validation loss", losses.unwrap_or("none".into())),
        ]
    }

    pub(crate) fn chart(&self, title: &str) -> Chart {
        let epochs = || (0..).map(f64::from).zip(self.history).skip(self.first_drawn);
        let chart = XyChart::new(title, "Epoch", "Mean squared error")
            .line("training", epochs().map(|(epoch, losses)| (epoch, losses.training)))
            .vertical(f64::from(self.best_epoch), "kept");
        let validation = epochs().filter_map(|(epoch, losses)| Some((epoch, losses.validation?)));
        match self.losses {
            Some(_) => chart.line("validation (held-out games)", validation).into(),
            None => chart.into(),
        }
    }

    /// The first screen of a report.
    pub(crate) fn page(&self, title: String) -> Page {
        let mut page = Page::new(title);
        page.answer(self.answer()).chart(self.chart("Loss")).facts(self.facts());
        page
    }

    pub(crate) fn answer(&self) -> String {
        let what = self.subject;
        match self.losses {
            Some((before, after)) if after < before => format!(
                "{what} cut the error on held-out games by {:.1}%. Only a match can show what that \
                 is worth in play.",
                100.0 * (1.0 - after / before)
            ),
            Some((before, after)) if after > before => format!(
                "{what} did worse than the start, with {:.1}% more error on held-out games. Keep \
                 playing with the start.",
                100.0 * (after / before - 1.0)
            ),
            Some(_) => "The fit did no better than its start on held-out games, so the result is \
                        the start."
                .to_owned(),
            None => format!("{what} could not be checked, because no game was held out."),
        }
    }
}
