//! Charts, tables and offline report pages from plain numbers. This crate knows no chess rules.
//!
//! An [`XyChart`], [`CategoryChart`], [`HeatMap`] or [`Diagram`] converts into a [`Chart`], which a
//! [`Sheet`] draws as SVG or PNG with no system font. A [`Page`] gathers charts, [`Table`]s and text
//! into one HTML file, and keeps the charts' data in it so that [`charts_in_page`] can draw them
//! again. All text is escaped, and numbers that are not finite are left out.
//!
//! ```
//! use berolina_report::{Cell, Page, Point, Table, XyChart, charts_in_page};
//!
//! let elo = XyChart::new("Strength", "Generation", "Elo")
//!     .line("", [Point::new(0.0, 0.0), Point::new(1.0, 180.0).within(150.0, 210.0)])
//!     .horizontal(0.0, "piece values alone");
//! let mut table = Table::new(["Generation", "Elo"]);
//! table.row([Cell::count(1), Cell::number(180.0, 0).within(150.0, 210.0)]);
//!
//! let mut page = Page::new("Training");
//! page.heading("Results").chart(elo).table(&table);
//! let html = page.to_html()?;
//!
//! assert_eq!(table.to_csv(), "Generation,Elo,Elo low,Elo high\n1,180,150,210\n");
//! assert_eq!(charts_in_page(&html)?[0].title(), "Strength");
//! # Ok::<(), berolina_report::PlotError>(())
//! ```

mod axis;
mod canvas;
mod category;
mod cell;
mod chart;
mod diagram;
mod error;
mod heat_map;
mod html;
mod interval;
mod page;
mod palette;
pub mod prose;
pub mod replay;
mod report;
mod sheet;
mod stored;
mod table;
mod xy;

pub use category::CategoryChart;
pub use cell::Cell;
pub use chart::Chart;
pub use diagram::Diagram;
pub use error::PlotError;
pub use heat_map::HeatMap;
pub use page::Page;
pub use report::Report;
pub use sheet::Sheet;
pub use stored::charts_in_page;
pub use table::Table;
pub use xy::{Point, XyChart};
