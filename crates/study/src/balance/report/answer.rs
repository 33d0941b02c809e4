//! What the report opens with: how the pawn moves, the verdict, one picture and a small table.

use berolina_report::{Cell, Report, Table};
use berolina_rules::{Color, GameResult, Variant};

use super::{balance, number_cell, pawns, rules, text, verdict};
use crate::Error;
use crate::balance::distinct;
use crate::balance::measure::{Analysis, Measure, Sample, USUAL_START};

/// The same answer for the page and for a terminal.
pub(super) struct Answer<'a> {
    analysis: &'a Analysis,
    pawns: Vec<Variant>,
    pub(super) verdict: Vec<String>,
    overview: Table,
    by_rule: Option<Table>,
}

impl<'a> Answer<'a> {
    pub(super) fn new(analysis: &'a Analysis) -> Self {
        // Every reader knows the orthodox pawn.
        let mut pawns = analysis.armies();
        if pawns.len() > 1 {
            pawns.retain(|pawn| *pawn != Variant::chess());
        }
        Self {
            analysis,
            pawns,
            verdict: verdict::paragraphs(analysis),
            overview: overview(analysis),
            by_rule: verdict::subjects(analysis)
                .first()
                .and_then(|it| rules::overview(analysis, it)),
        }
    }

    pub(super) fn write(&self, report: &mut Report) -> Result<(), Error> {
        if let Some(chief) = self.pawns.first() {
            show_pawn(chief, report);
            report.page.caption("Dots mark steps, and crosses captures. All else is as in chess.");
        }
        let (headline, rest) = self.verdict.split_first().expect("there is always a verdict");
        let (support, others) = rest.split_at(rest.len().min(1));
        report.page.answer(headline);
        for paragraph in support {
            report.page.paragraph(paragraph);
        }
        if !self.overview.is_empty() {
            report.charts([balance::opening_chart(self.analysis)])?;
            report.page.table(&self.overview).side_by_side().caption(
                "Nodes measure how far the engine searches for each move. The dashed lines bound a \
                 balanced game. Ranges in brackets, and all error bars, are 95% intervals. Normalized \
                 Elo is White's edge, allowing for the draw rate. The last row is exact: it counts \
                 every legal placement of king and pawn against king, with the pawn's side to move.",
            );
        }
        if let Some(by_rule) = &self.by_rule {
            report.page.table(by_rule);
        }
        for paragraph in others {
            report.page.paragraph(paragraph);
        }
        self.pawns.iter().skip(1).for_each(|pawn| show_pawn(pawn, report));
        Ok(())
    }

    /// The same for a terminal, in the same order.
    pub(super) fn to_text(&self) -> String {
        let mut pawns = self.pawns.iter().map(pawns::in_a_terminal);
        let mut verdict = self.verdict.iter().map(|paragraph| format!("{paragraph}\n"));
        let mut parts: Vec<_> = pawns.next().into_iter().chain(verdict.by_ref().take(2)).collect();
        parts.extend((!self.overview.is_empty()).then(|| self.overview.to_text()));
        parts.extend(self.by_rule.as_ref().map(Table::to_text));
        parts.into_iter().chain(verdict).chain(pawns).map(|part| part + "\n").collect()
    }
}

fn show_pawn(pawn: &Variant, report: &mut Report) {
    report.page.chart(pawns::diagram(pawn)).paragraph(pawns::sentences(pawn)).side_by_side();
}

/// The chief variant beside the control.
fn overview(analysis: &Analysis) -> Table {
    let chief = verdict::subjects(analysis).first().copied();
    let Some(primary) = analysis.primaries().find(|it| Some(&it.variant) == chief) else {
        return Table::new([""]);
    };
    let control = analysis.primaries().find(|it| it.is_control() && it.is_played_like(primary));
    let chief = &primary.variant;
    let variants = distinct([chief].into_iter().chain(control.map(|it| &it.variant)));
    // A FEN would make the column too wide, and the verdict has just given it.
    let start = if primary.start == USUAL_START { USUAL_START } else { "that start" };
    let names = variants.iter().map(|it| it.to_string());
    let mut table = Table::new([format!("From {start}")].into_iter().chain(names));
    let mut row = |name: String, cell: &dyn Fn(&Variant) -> Cell| {
        table.row([Cell::text(name)].into_iter().chain(variants.iter().map(|it| cell(it))));
    };
    let beside = |variant: &Variant, sample: &Sample, measure: Measure| {
        measure.of(analysis.evidence.budgets_of(variant).find(|it| it.nodes == sample.nodes)?)
    };
    let label = |name: &str, sample: &Sample| match sample.nodes {
        Some(_) => format!("{name} at {}", text::budget(sample.nodes)),
        None => name.to_owned(),
    };

    for (measure, name) in [(Measure::WhiteScore, "White's score"), (Measure::DrawRate, "Draws")] {
        for sample in analysis.evidence.budgets_of(chief) {
            row(label(name, sample), &|variant| Cell::share(beside(variant, sample, measure)));
        }
        if analysis.trend(chief, measure).is_some() {
            row("Trend, in points a doubling".to_owned(), &|variant| {
                let slope = analysis.trend(variant, measure).map(|it| it.per_doubling);
                number_cell(slope.map(|slope| slope.map(|share| 100.0 * share)), 1)
            });
        }
    }
    row(label("Normalized Elo", primary), &|variant| {
        number_cell(beside(variant, primary, Measure::NormalizedElo), 0)
    });
    row("King and pawn beat king".to_owned(), &|variant| {
        let census = super::endings::king_and_pawn(variant);
        let won = census.map(|it| it.to_move[Color::White].share(GameResult::WhiteWins));
        won.map_or(Cell::text("not solved"), |share| Cell::percent(share, 1))
    });
    table
}
