//! A page, and the tables and charts that go beside it as files.

use crate::{Chart, Page, PlotError, Sheet, Table};

/// A [`Page`] that also keeps each table as CSV and each chart as SVG.
#[derive(Clone, Debug)]
pub struct Report {
    /// The page, for everything that has no file of its own.
    pub page: Page,
    /// Each file's path from the page, and its contents.
    pub files: Vec<(String, String)>,
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self { page: Page::new(title), files: Vec::new() }
    }

    /// Shows a table, and keeps it as `NAME.csv`.
    pub fn table(&mut self, name: &str, table: &Table) {
        self.page.table(table);
        self.data(name, table);
    }

    /// Like [`table`](Self::table), but folded away until the reader opens it.
    pub fn details(&mut self, name: &str, table: &Table) {
        self.page.folded_table("The figures", table);
        self.data(name, table);
    }

    /// Links to a table that is too long to show.
    pub fn data(&mut self, name: &str, table: &Table) {
        let file = format!("{name}.csv");
        self.page.links([(&file, &file)]);
        self.files.push((file, table.to_csv()));
    }

    /// Shows charts side by side, and keeps each as `charts/NAME.svg`, in the page's colours.
    pub fn charts<C: Into<Chart>>(
        &mut self,
        charts: impl IntoIterator<Item = (impl AsRef<str>, C)>,
    ) -> Result<(), PlotError> {
        let (names, charts): (Vec<_>, Vec<Chart>) =
            charts.into_iter().map(|(name, chart)| (name, chart.into())).unzip();
        self.page.charts(charts.clone());
        for (name, chart) in names.iter().zip(&charts) {
            let svg = Sheet::of([chart]).among(self.page.all_charts()).to_svg()?;
            self.files.push((format!("charts/{}.svg", name.as_ref()), svg));
        }
        Ok(())
    }
}
