//! A report: one HTML file that needs nothing else.

use crate::html::{escape, link, picture};
use crate::{Chart, PlotError, Table, stored};

/// A page with this many headings gets a list of contents.
const HEADINGS_FOR_CONTENTS: usize = 4;

/// A report, built from top to bottom. Every string is shown as plain text.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Markup(String),
    Charts(Vec<Chart>),
    Table(Table),
    Folded(String, Table),
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.add(Block::Heading(text.as_ref().to_owned()))
    }

    /// Starts a part of a section.
    pub fn subheading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.element("h3", "", text.as_ref())
    }

    /// Adds the sentence that answers the page's question, in larger type.
    pub fn answer(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.element("p", " class=\"answer\"", text.as_ref())
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.element("p", "", text.as_ref())
    }

    /// Adds small print, such as the explanation of the chart above.
    pub fn caption(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.element("p", " class=\"caption\"", text.as_ref())
    }

    /// Adds a paragraph that stands out.
    pub fn warning(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.element("p", " class=\"warning\"", text.as_ref())
    }

    /// Adds preformatted text, such as a command.
    pub fn code(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.element("pre", "", text.as_ref())
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: impl IntoIterator<Item: AsRef<str>>) -> &mut Self {
        let items = items.into_iter().map(|item| format!("<li>{}</li>", escape(item.as_ref())));
        self.group("ul", "", items)
    }

    /// Adds headline figures as a row of cards, each a label and a value.
    pub fn facts(
        &mut self,
        facts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> &mut Self {
        self.group("dl", " class=\"facts\"", facts.into_iter().map(described))
    }

    /// Adds small print that gives each term its meaning, such as the columns of the table above.
    pub fn definitions(
        &mut self,
        terms: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> &mut Self {
        self.group("dl", " class=\"definitions\"", terms.into_iter().map(described))
    }

    /// Adds a row of links, each a text and a target such as a file beside the page.
    pub fn links(
        &mut self,
        links: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> &mut Self {
        let links = links.into_iter().map(|(text, target)| link(text.as_ref(), target.as_ref()));
        self.group("p", " class=\"links\"", links)
    }

    /// Adds a table. On a phone, each row of a wide one becomes a card.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        self.add(Block::Table(table.clone()))
    }

    /// Adds a table that stays folded away until its `summary` is clicked.
    pub fn folded_table(&mut self, summary: impl AsRef<str>, table: &Table) -> &mut Self {
        self.add(Block::Folded(summary.as_ref().to_owned(), table.clone()))
    }

    /// Adds one chart.
    pub fn chart(&mut self, chart: impl Into<Chart>) -> &mut Self {
        self.charts([chart])
    }

    /// Adds charts side by side, as many to a row as the screen holds.
    pub fn charts(&mut self, charts: impl IntoIterator<Item: Into<Chart>>) -> &mut Self {
        self.add(Block::Charts(charts.into_iter().map(Into::into).collect()))
    }

    /// Sets the last two things that were added beside each other, if the screen is wide enough.
    pub fn side_by_side(&mut self) -> &mut Self {
        let first = self.blocks.len().saturating_sub(2);
        self.blocks.insert(first, Block::Markup("<div class=\"beside\">".to_owned()));
        self.add(Block::Markup("</div>".to_owned()))
    }

    /// The charts added so far, apart from pictures inside tables.
    pub fn all_charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Charts(charts) => charts.as_slice(),
            _ => &[],
        })
    }

    /// The whole page. The same content always gives the same bytes.
    pub fn to_html(&self) -> Result<String, PlotError> {
        let all: Vec<&Chart> = self.all_charts().collect();
        let mut body = Vec::new();
        let mut contents = Vec::new();
        let mut first_heading = None;
        for block in &self.blocks {
            body.push(match block {
                Block::Heading(text) => {
                    let id = format!("section-{}", contents.len() + 1);
                    contents.push(link(text, &format!("#{id}")));
                    first_heading.get_or_insert(body.len());
                    format!("<h2 id=\"{id}\">{}</h2>", escape(text))
                }
                Block::Markup(markup) => markup.clone(),
                Block::Table(table) => table.to_html()?,
                Block::Folded(summary, table) => {
                    let (summary, table) = (escape(summary), table.to_html()?);
                    format!("<details><summary>{summary}</summary>{table}</details>")
                }
                Block::Charts(charts) => grid(charts, &all)?,
            });
        }
        if let Some(at) = first_heading.filter(|_| contents.len() >= HEADINGS_FOR_CONTENTS) {
            body.insert(at, format!("<nav class=\"links\">{}</nav>", contents.join("\n")));
        }
        Ok(format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n\
             <body>\n<main>\n<h1>{title}</h1>\n{body}\n</main>\n{data}\n</body>\n</html>\n",
            title = escape(&self.title),
            style = include_str!("page.css"),
            body = body.join("\n"),
            data = stored::to_html(&all)?,
        ))
    }

    fn element(&mut self, tag: &str, attributes: &str, text: &str) -> &mut Self {
        self.group(tag, attributes, [escape(text)].into_iter())
    }

    fn group(
        &mut self,
        tag: &str,
        attributes: &str,
        children: impl Iterator<Item = String>,
    ) -> &mut Self {
        let children = children.collect::<Vec<_>>().join("\n");
        self.add(Block::Markup(format!("<{tag}{attributes}>{children}</{tag}>")))
    }

    fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}

fn described((term, description): (impl AsRef<str>, impl AsRef<str>)) -> String {
    let (term, description) = (escape(term.as_ref()), escape(description.as_ref()));
    format!("<div><dt>{term}</dt><dd>{description}</dd></div>")
}

fn grid(charts: &[Chart], all: &[&Chart]) -> Result<String, PlotError> {
    let class = if charts.iter().all(Chart::is_board) { "charts boards" } else { "charts" };
    let pictures = charts.iter().map(|chart| picture(chart, all));
    let pictures: Vec<String> = pictures.collect::<Result<_, _>>()?;
    Ok(format!("<div class=\"{class}\">{}</div>", pictures.join("\n")))
}
