//! From estimates to the files that people read: the page, its tables and charts, and the summary.

mod balance;
mod endings;
pub(crate) mod exploratory;
mod findings;
mod games;
mod method;
mod moves;
mod openings;
pub(crate) mod text;
mod values;

use berolina_job::RunFolder;
use berolina_plot::{CategoryChart, Cell, Chart, Page, Table};
use berolina_records::view;
use berolina_stats::Estimate;

pub use endings::defence_map;

use crate::design::Design;
use crate::engines::EngineInfo;
use crate::measure::{Analysis, Sample};
use crate::{Error, Summary};

/// A study with fewer games than this in some primary sample is a preview. At this size the
/// interval for a score is about two points each way, well inside the usual margin.
const FULL_STUDY_GAMES: u64 = 2000;

/// Where the games came from.
pub(crate) enum Origin {
    /// The study played them, or all but the `missing` ones so far.
    Played { design: Box<Design>, engines: Vec<EngineInfo>, missing: u64 },
    /// They were read from files with these names. `apart` says which were not pooled with the rest.
    Files { names: Vec<String>, between_rivals: bool, apart: Vec<String> },
}

impl Origin {
    pub(crate) fn design(&self) -> Option<&Design> {
        match self {
            Self::Played { design, .. } => Some(design),
            Self::Files { .. } => None,
        }
    }

    /// The names that outside engines gave themselves, if any played.
    pub(crate) fn outside_engine(&self) -> Option<String> {
        let Self::Played { engines, .. } = self else { return None };
        let names = crate::distinct(engines.iter().filter_map(|engine| engine.name.clone()));
        (!names.is_empty()).then(|| text::series(names))
    }

    pub(crate) fn is_preview(&self) -> bool {
        self.design().is_some_and(|design| design.primary_games() < FULL_STUDY_GAMES)
    }
}

/// Writes the report and everything beside it. The summary comes last, so that it marks a whole
/// report.
pub(crate) fn write(
    analysis: &Analysis,
    origin: &Origin,
    folder: &RunFolder,
) -> Result<Summary, Error> {
    let (primary, exploratory) = (findings::primary(analysis), exploratory::findings(analysis));
    let cautions = method::cautions(analysis, origin);
    let title = if origin.is_preview() { "Balance study: a preview" } else { "Balance study" };
    let mut report = Report { page: Page::new(title), files: Vec::new() };
    for caution in &cautions {
        report.page.warning(caution);
    }
    report.page.subheading("Findings").list(&primary);
    if !exploratory.is_empty() {
        report.page.subheading("Exploratory findings").list(&exploratory);
    }
    report.page.caption(
        "Ranges in brackets, and all error bars, are 95% intervals. Exploratory figures have no \
         correction for their number, so about one interval in twenty will miss.",
    );

    balance::write(analysis, &mut report)?;
    if analysis.primaries().next().is_some() {
        games::write(analysis, &mut report)?;
        values::write(analysis, &mut report)?;
        openings::write(analysis, origin, &mut report)?;
        moves::write(analysis, &mut report)?;
        endings::write(analysis, &mut report)?;
        sample_games(analysis, &mut report);
    }
    method::write(analysis, origin, &mut report);

    for (name, contents) in &report.files {
        folder.write(name, contents)?;
    }
    let summary = Summary::new(analysis, origin, [cautions, primary, exploratory]);
    folder.publish(&report.page.to_html()?, &summary)?;
    Ok(summary)
}

/// The page, and the files that go beside it.
struct Report {
    page: Page,
    files: Vec<(String, String)>,
}

impl Report {
    /// Shows a table, and keeps it as CSV.
    fn table(&mut self, name: &str, table: &Table) {
        self.page.table(table);
        self.data(name, table);
    }

    /// Like [`table`](Self::table), but folded away until the reader opens it.
    fn details(&mut self, name: &str, table: &Table) {
        self.page.folded_table("The figures", table);
        self.data(name, table);
    }

    /// Links to a table that is too long to show.
    fn data(&mut self, name: &str, table: &Table) {
        let file = format!("{name}.csv");
        self.page.links([(&file, &file)]);
        self.files.push((file, table.to_csv()));
    }

    /// Shows charts side by side, and keeps each as SVG under its name.
    fn charts<C: Into<Chart>>(
        &mut self,
        charts: impl IntoIterator<Item = (impl AsRef<str>, C)>,
    ) -> Result<(), Error> {
        let mut row = Vec::new();
        for (name, chart) in charts {
            let chart: Chart = chart.into();
            self.files.push((format!("charts/{}.svg", name.as_ref()), chart.to_svg()?));
            row.push(chart);
        }
        self.page.charts(row);
        Ok(())
    }
}

fn sample_games(analysis: &Analysis, report: &mut Report) {
    let mut links = Vec::new();
    for sample in analysis.primaries() {
        let file = format!("samples/{}.html", sample.variant);
        let title = format!("Sample games of {}", sample.variant);
        report.files.push((
            file.clone(),
            view::page_with_report(&title, &sample.examples, "../report.html"),
        ));
        links.push((sample.variant.to_string(), file));
    }
    report.page.heading("Sample games");
    report
        .page
        .paragraph("The first games of each variant's primary sample, unselected, to replay.")
        .links(links);
}

/// Adds an estimate to a chart, if there is one.
fn plot(
    chart: CategoryChart,
    category: &str,
    series: &str,
    estimate: Option<Estimate>,
) -> CategoryChart {
    let value = estimate.map_or(f64::NAN, |estimate| estimate.value());
    chart.estimate(category, series, value, ends(estimate))
}

/// A chart of one measure, with a row for each variant and a dot for each budget.
fn by_budget(
    chart: CategoryChart,
    samples: &[Sample],
    measure: fn(&Sample) -> Option<Estimate>,
) -> CategoryChart {
    samples.iter().fold(chart, |chart, sample| {
        plot(chart, &sample.variant.to_string(), &text::budget(sample.nodes), measure(sample))
    })
}

fn ends(estimate: Option<Estimate>) -> (f64, f64) {
    estimate.and_then(|estimate| estimate.interval()).unwrap_or((f64::NAN, f64::NAN))
}

fn percent_cell(estimate: Option<Estimate>) -> Cell {
    let (low, high) = ends(estimate);
    Cell::percent(estimate.map_or(f64::NAN, |estimate| estimate.value()), 1).within(low, high)
}

fn number_cell(estimate: Option<Estimate>, decimals: u8) -> Cell {
    let (low, high) = ends(estimate);
    Cell::number(estimate.map_or(f64::NAN, |estimate| estimate.value()), decimals).within(low, high)
}

fn nodes_cell(nodes: Option<u64>) -> Cell {
    nodes.map_or(Cell::number(f64::NAN, 0), Cell::count)
}

/// A table row that begins with the sample's variant and nodes.
fn row_of(sample: &Sample, cells: impl IntoIterator<Item = Cell>) -> impl Iterator<Item = Cell> {
    [Cell::text(sample.variant.to_string()), nodes_cell(sample.nodes)].into_iter().chain(cells)
}
