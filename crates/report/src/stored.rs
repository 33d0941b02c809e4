//! The charts' data, kept inside a page so that a report alone is enough to draw them again.

use serde::{Deserialize, Serialize};

use crate::{Chart, PlotError};

const VERSION: u32 = 1;
const OPEN: &str = "<script type=\"application/json\" id=\"chart-data\">";
const CLOSE: &str = "</script>";

#[derive(Serialize, Deserialize)]
struct Stored<Charts> {
    version: u32,
    charts: Charts,
}

pub(crate) fn to_html(charts: &[&Chart]) -> Result<String, PlotError> {
    let json = serde_json::to_string(&Stored { version: VERSION, charts });
    // With no `<` left, no text in the data can end the element.
    Ok(format!("{OPEN}{}{CLOSE}", json.map_err(PlotError::draw)?.replace('<', "\\u003c")))
}

/// The charts of a page written by [`Page::to_html`](crate::Page::to_html), in order.
/// Pictures inside tables are not among them.
pub fn charts_in_page(html: &str) -> Result<Vec<Chart>, PlotError> {
    let (_, rest) = html.rsplit_once(OPEN).ok_or(PlotError::NoChartData)?;
    let json = rest.split_once(CLOSE).map_or(rest, |(json, _)| json);
    let damaged = |error: serde_json::Error| PlotError::Damaged(error.to_string());
    let stored: Stored<serde_json::Value> = serde_json::from_str(json).map_err(damaged)?;
    if stored.version != VERSION {
        return Err(PlotError::Version(stored.version));
    }
    serde_json::from_value(stored.charts).map_err(damaged)
}
