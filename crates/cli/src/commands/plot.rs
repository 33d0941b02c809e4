//! `berolina plot`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use berolina_fit::linear::report;
use berolina_io::input::read_text;
use berolina_io::write_atomically;
use berolina_report::{Chart, Page, Sheet, charts_in_page};
use serde_json::json;

use super::weights::Source;
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::Force;

const MAX_PAGE_BYTES: usize = 64 << 20;

/// Draw a weights file or a finished run again, as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina plot builtin --chart 'pawn, ' --out pawns.png
  berolina plot runs/sergeant --out charts/")]
pub(crate) struct Args {
    /// A weights file, `builtin`, or a run's folder, report or summary
    file: PathBuf,

    /// FILE.svg or FILE.png for one sheet, a folder for a file a chart, or for weights FILE.html
    #[arg(long, value_name = "PATH")]
    out: PathBuf,

    /// Draw only the charts whose titles contain this; may repeat
    #[arg(long = "chart", value_name = "TEXT")]
    charts: Vec<String>,

    /// The format of the files in a folder [default: svg]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Png,
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }

    fn draw(self, charts: &[Chart], all: &[Chart]) -> Result<Vec<u8>> {
        let sheet = Sheet::of(charts).among(all);
        match self {
            Self::Svg => Ok(sheet.to_svg()?.into_bytes()),
            Self::Png => sheet.to_png().context("choose charts with --chart, or give a folder"),
        }
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let is_folder = args.out.is_dir() || args.out.to_string_lossy().ends_with(['/', '\\']);
    let ending = extension(&args.out).filter(|_| !is_folder);
    if let (Some(ending), Some(format)) = (&ending, args.format.map(Format::extension))
        && ending != format
    {
        bail!(Usage::new(format!("--format says {format}, but --out ends in .{ending}")));
    }
    let sheet = |format: Format| -> Result<_> {
        let (charts, all) = args.chosen(console)?;
        Ok(vec![(args.out.clone(), format.draw(&charts, &all)?)])
    };
    let files = match ending.as_deref() {
        Some("svg") => sheet(Format::Svg)?,
        Some("png") => sheet(Format::Png)?,
        Some("html") if args.report().is_none() => {
            vec![(args.out.clone(), args.weights_page(console)?.to_html()?.into_bytes())]
        }
        Some(_) => {
            let out = args.out.display();
            bail!(Usage::new(format!("{out} must end in .svg or .png, or with / for a folder")))
        }
        None => {
            let (charts, all) = args.chosen(console)?;
            let format = args.format.unwrap_or(Format::Svg);
            let file = |(number, chart): (usize, &Chart)| {
                let name = format!("{number:02}-{}.{}", slug(chart.title()), format.extension());
                Ok((args.out.join(name), format.draw(std::slice::from_ref(chart), &all)?))
            };
            (1..).zip(&charts).map(file).collect::<Result<_>>()?
        }
    };
    files.iter().try_for_each(|(path, _)| args.force.check_as_named(path, console))?;
    files.iter().try_for_each(|(path, bytes)| write_atomically(path, bytes))?;
    let paths: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    console.result(&json!({ "files": paths }), paths.join("\n"))
}

impl Args {
    /// The page that holds the charts, unless the file is a weights file.
    fn report(&self) -> Option<PathBuf> {
        match extension(&self.file).as_deref() {
            _ if self.file.is_dir() => Some(self.file.join("report.html")),
            Some("html") => Some(self.file.clone()),
            _ if self.file.ends_with("summary.json") => {
                Some(self.file.with_file_name("report.html"))
            }
            _ => None,
        }
    }

    fn weights_page(&self, console: &Console) -> Result<Page> {
        let weights = self.source.load(&self.file, None, console)?;
        let mut page = Page::new(format!("Weights for {}", weights.variant()));
        report::explain(&mut page, &weights, None);
        Ok(page)
    }

    /// The charts to draw, and all those among which they get their colours.
    fn chosen(&self, console: &Console) -> Result<(Vec<Chart>, Vec<Chart>)> {
        let all = match self.report() {
            Some(path) => {
                let html =
                    read_text(&path, MAX_PAGE_BYTES).context("only a finished run can be drawn")?;
                charts_in_page(&html).with_context(|| path.display().to_string())?
            }
            None => self.weights_page(console)?.all_charts().cloned().collect(),
        };
        ensure!(!all.is_empty(), "{} has no charts", self.file.display());
        let matches = |chart: &Chart, text: &String| {
            chart.title().to_lowercase().contains(&text.to_lowercase())
        };
        if let Some(text) =
            self.charts.iter().find(|text| !all.iter().any(|chart| matches(chart, text)))
        {
            let titles: Vec<&str> = all.iter().map(Chart::title).collect();
            bail!("no chart's title contains {text:?}; there are:\n  {}", titles.join("\n  "));
        }
        let wanted = |chart: &&Chart| {
            self.charts.is_empty() || self.charts.iter().any(|text| matches(chart, text))
        };
        Ok((all.iter().filter(wanted).cloned().collect(), all))
    }
}

fn extension(path: &Path) -> Option<String> {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase())
}

/// A title as part of a file's name.
fn slug(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(80).collect()
}
