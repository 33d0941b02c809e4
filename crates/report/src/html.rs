//! The few pieces of markup that take a user's text.

use crate::{Chart, PlotError, Sheet};

/// Text made safe for an element's content or a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A link. A target with any scheme but HTTP's is taken for a file's name, so it cannot run.
pub(crate) fn link(text: &str, target: &str) -> String {
    let web = target.starts_with("https://") || target.starts_with("http://");
    let prefix = if target.contains(':') && !web { "./" } else { "" };
    format!("<a href=\"{prefix}{}\">{}</a>", escape(target), escape(text))
}

/// A chart as inline SVG, named for screen readers, in the colours that it has `among` others.
pub(crate) fn picture(chart: &Chart, among: &[&Chart]) -> Result<String, PlotError> {
    let (title, svg) =
        (escape(chart.title()), Sheet::of([chart]).among(among.iter().copied()).to_svg()?);
    Ok(format!("<div class=\"chart\" role=\"img\" aria-label=\"{title}\">{svg}</div>"))
}
