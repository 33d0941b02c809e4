//! Rows of cells, written as HTML, CSV or plain text.

use comfy_table::CellAlignment;

use crate::cell::inert;
use crate::html::escape;
use crate::{Cell, PlotError};

const COLUMNS_ON_A_PHONE: usize = 3;

/// A table with named columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows.
    pub fn new(columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, padded or cut to the number of columns.
    pub fn row(&mut self, cells: impl IntoIterator<Item: Into<Cell>>) -> &mut Self {
        let mut row: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        row.resize(self.columns.len(), Cell::text(""));
        self.rows.push(row);
        self
    }

    /// The columns with these names, in this order. A name that the table lacks is passed over.
    ///
    /// ```
    /// let mut table = berolina_report::Table::new(["Games", "Player", "Elo"]);
    /// table.row(["8", "new", "120"]);
    /// assert_eq!(table.select(&["Player", "Elo"]).to_csv(), "Player,Elo\nnew,120\n");
    /// ```
    #[must_use]
    pub fn select(&self, names: &[&str]) -> Self {
        let place = |name: &&str| self.columns.iter().position(|column| column == name);
        let places: Vec<usize> = names.iter().filter_map(place).collect();
        let mut table = Self::new(places.iter().map(|&place| &self.columns[place]));
        for row in &self.rows {
            table.row(places.iter().map(|&place| row[place].clone()));
        }
        table
    }

    /// Whether the table has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The table as CSV. A column with intervals becomes `NAME`, `NAME low` and `NAME high`.
    /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
    pub fn to_csv(&self) -> String {
        let widths = self.columns_where(Cell::has_interval).map(|any| if any { 3 } else { 1 });
        let widths: Vec<usize> = widths.collect();
        let names = self.columns.iter().map(|name| inert(name));
        let header = names.map(|name| ["", " low", " high"].map(|end| format!("{name}{end}")));
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::to_fields).collect());

        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [header.collect::<Vec<_>>()].into_iter().chain(rows) {
            let fields = row.iter().zip(&widths).flat_map(|(fields, &width)| &fields[..width]);
            writer.write_record(fields).expect("rows of one length can be written to memory");
        }
        let bytes = writer.into_inner().expect("memory can be flushed");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The table for a terminal, with numbers aligned on the right. If no column has a name, there
    /// is no line of names.
    ///
    /// ```
    /// use berolina_report::{Cell, Table};
    ///
    /// let mut table = Table::new(["Player", "Games"]);
    /// table.row([Cell::text("new"), Cell::count(8)]);
    /// assert_eq!(table.to_text(), "Player  Games\nnew         8\n");
    /// ```
    pub fn to_text(&self) -> String {
        // Text comes from files, and must not be able to move the cursor or break a line.
        let printable = |text: &str| text.replace(char::is_control, " ");
        let mut table = comfy_table::Table::new();
        table.load_preset(comfy_table::presets::NOTHING);
        if self.columns.iter().any(|name| !name.is_empty()) {
            table.add_row(self.columns.iter().map(|name| printable(name)));
        }
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|it| printable(&it.to_text()))));
        for (column, numeric) in table.column_iter_mut().zip(self.columns_where(Cell::is_number)) {
            column.set_padding((0, 2));
            if numeric {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.lines().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    pub(crate) fn to_html(&self) -> Result<String, PlotError> {
        let class = |numeric| if numeric { " class=\"number\"" } else { "" };
        let classes: Vec<&str> = self.columns_where(Cell::is_number).map(class).collect();
        let is_wide = self.columns.len() > COLUMNS_ON_A_PHONE
            || self.columns_where(Cell::is_picture).any(|any| any);
        let mut html = format!(
            "<div class=\"table{}\"><table>\n<thead><tr>",
            if is_wide { " wide" } else { "" }
        );
        // A phone shows each row of a wide table as a card, whose cells need their columns' names.
        let label = |name: &String| match is_wide {
            true => format!(" data-column=\"{}\"", escape(name)),
            false => String::new(),
        };
        let labels: Vec<String> = self.columns.iter().map(label).collect();
        for (name, class) in self.columns.iter().zip(&classes) {
            html += &format!("<th{class}>{}</th>", escape(name));
        }
        html += "</tr></thead>\n<tbody>\n";
        for row in &self.rows {
            html += "<tr>";
            for ((cell, class), label) in row.iter().zip(&classes).zip(&labels) {
                html += &format!("<td{label}{class}>{}</td>", cell.to_html()?);
            }
            html += "</tr>\n";
        }
        Ok(html + "</tbody></table></div>")
    }

    /// For each column, whether any of its cells passes the test.
    fn columns_where(&self, test: fn(&Cell) -> bool) -> impl Iterator<Item = bool> {
        (0..self.columns.len()).map(move |column| self.rows.iter().any(|row| test(&row[column])))
    }
}
