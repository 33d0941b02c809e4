//! `berolina endgame`.

mod counts;
mod folder;
mod position;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use berolina_endings::{MAX_MEN, Material, Tables};
use berolina_io::{Control, write_atomically};
use berolina_report::Sheet;
use berolina_rules::{Position, Square, Variant};

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, Threads, VariantFlags};
use counts::Ending;
pub(super) use position::in_words;

/// Endings of this many men are solved on the spot, in some milliseconds.
const MEN_WITHOUT_TABLES: usize = 3;

/// Solve the endings of up to four men exactly, for any pawn
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina endgame KPvK --variant sergeant --out holds.svg
  berolina endgame --men 4 --tables tables
  berolina endgame KRvKP --tables tables
  berolina endgame KRvKP --fen '8/8/8/8/5R2/2pk4/5K2/8 b - - 0 1' --tables tables
  berolina endgame --atlas atlas.html --tables tables

An ending's name lists White's men and then Black's. In a position given by --fen, the colours may
be the other way round. Endings of three men need no tables.")]
#[command(group(clap::ArgGroup::new("task").required(true).multiple(true)))]
pub(crate) struct Args {
    /// The ending to count, such as KPvK or KRvKP
    #[arg(group = "task")]
    ending: Option<String>,

    /// Solve this position, and map the squares from which the defender's king holds it
    #[arg(long, group = "task")]
    fen: Option<String>,

    /// Draw the map of where the defender holds, as SVG or PNG
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "men", "atlas"])]
    out: Option<PathBuf>,

    /// The folder of endgame tables
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,

    /// Solve every ending of up to so many men that the folder lacks
    #[arg(long, value_name = "N", group = "task", requires = "tables")]
    #[arg(conflicts_with_all = ["ending", "fen"])]
    #[arg(value_parser = clap::value_parser!(u8).range(3..=MAX_MEN as i64))]
    men: Option<u8>,

    /// Write a page that compares the endings of the four pawns and of any --pawn, solving what
    /// the folder lacks
    #[arg(long, value_name = "FILE", group = "task", requires = "tables")]
    #[arg(conflicts_with_all = ["ending", "fen", "variant", "verify"])]
    atlas: Option<PathBuf>,

    /// Check every position of the ending, or of all with --men, against its successors
    #[arg(long, conflicts_with = "fen")]
    verify: bool,

    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.get()?).build()?;
    pool.install(|| match (&args.tables, &args.atlas, args.men.map(usize::from)) {
        (Some(tables), Some(out), men) => {
            args.force.check_as_named(out, console)?;
            folder::write_atlas(tables, args.variant.pawns()?, men.unwrap_or(MAX_MEN), out, console)
        }
        (Some(tables), None, Some(men)) => {
            folder::fill(tables, &args.variant.get()?, men, args.verify, console)
        }
        _ => match &args.fen {
            Some(fen) => show_position(&args, fen, console),
            None => show_ending(&args, console),
        },
    })
}

fn show_ending(args: &Args, console: &Console) -> Result<()> {
    let variant = args.variant.get()?;
    let material = parse(args.ending.as_deref().unwrap_or_default(), &variant)?;
    args.out.as_deref().map(|out| args.force.check_as_named(out, console)).transpose()?;
    let tables = tables_for(material, &variant, args.tables.as_deref())?;
    let ending = Ending::new(&tables, material, &variant, args.tables.is_some())?;
    args.out.as_deref().map(|out| draw(&ending, out)).transpose()?;

    let (mut json, mut text) = (ending.json(), ending.text());
    if args.verify {
        folder::verify(&tables, &variant, &[material], console)?.report(&mut json, &mut text);
    }
    console.result(&json, text)
}

fn show_position(args: &Args, fen: &str, console: &Console) -> Result<()> {
    let variant = args.variant.get()?;
    let position = Position::from_fen(&variant, fen).context("--fen")?;
    let (found, has_tables) = (Material::of(&position), args.tables.is_some());
    ensure!(
        has_tables || found.men() <= MEN_WITHOUT_TABLES,
        "without --tables, --fen must have the two kings and at most one other man"
    );
    ensure!(found.men() <= MAX_MEN, "--fen has {} men, and tables go up to {MAX_MEN}", found.men());
    ensure!(!position.has_castling_rights(), "--fen must have no castling rights");

    // The counts are of the named ending, played by whichever armies the position gives its men.
    let (material, armies) = match &args.ending {
        None => (found, variant.clone()),
        Some(name) => {
            let mut fits = None;
            for (armies, seen) in
                [(variant.swapped(), position.mirrored()), (variant.clone(), position)]
            {
                let named = parse(name, &armies)?;
                fits = named.leads_to(Material::of(&seen)).then_some((named, armies)).or(fits);
            }
            fits.with_context(|| format!("--fen has {found}, which cannot arise from {name}"))?
        }
    };
    let tables = tables_for(material, &variant, args.tables.as_deref())?;
    let mut json = match material.men() {
        2 => serde_json::json!({}),
        _ => Ending::new(&tables, material, &armies, has_tables)?.json(),
    };
    let text = position::solve(&tables, &position, &variant, &mut json)?;
    console.result(&json, text)
}

fn parse(name: &str, variant: &Variant) -> Result<Material> {
    Ok(Material::parse(name, variant).map_err(Usage::new)?)
}

fn tables_for(material: Material, variant: &Variant, folder: Option<&Path>) -> Result<Tables> {
    Ok(match folder {
        Some(folder) => Tables::open_ending(folder, variant, material)?,
        None if material.men() <= MEN_WITHOUT_TABLES => {
            Tables::solve(material, &Control::default())?
        }
        None => bail!(Usage::new(format!(
            "{material} needs --tables DIR, which `berolina endgame --men {MAX_MEN} --variant \
             {variant} --tables DIR` fills; only three men, as in KPvK, are solved without"
        ))),
    })
}

fn draw(ending: &Ending, out: &Path) -> Result<()> {
    let picture = match out.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "svg" => Sheet::of(&ending.maps()).to_svg()?.into_bytes(),
        Some(extension) if extension == "png" => Sheet::of(&ending.maps()).to_png()?,
        _ => bail!(Usage::new(format!("{} must end in .svg or .png", out.display()))),
    };
    Ok(write_atomically(out, picture)?)
}

/// A board in text, with a label on each square.
fn board(label: impl Fn(Square) -> String) -> String {
    let row = |name: String, cells: [String; 8]| {
        name + &cells.map(|cell| format!("{cell:>4}")).concat() + "\n"
    };
    let rank = |rank: u8| {
        row(
            (rank + 1).to_string(),
            std::array::from_fn(|file| label(Square::new(file as u8, rank))),
        )
    };
    let files =
        row(" ".to_owned(), std::array::from_fn(|file| char::from(b'a' + file as u8).to_string()));
    (0..8).rev().map(rank).chain([files]).collect()
}
