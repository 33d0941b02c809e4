//! `berolina rate`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use berolina_io::write_atomically;
use berolina_stats::PairCounts;
use berolina_tournament::{PairStatistics, Pool};

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, SkipBad, SprtFlags, numbers};

/// Rate the players of any PGN or matches, or give the statistics of a count of pairs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina rate games.pgn --anchor fairymax=1900
  berolina rate runs/* --anchor fairymax=1900 --anchor sjaakii=2150 --out list.html
  berolina rate shard-* --sprt 0,5
  berolina rate --pairs 10,40,100,55,15 --sprt 0,5")]
pub(crate) struct Args {
    /// PGN files, record files or the folders of matches, of any one variant
    #[arg(value_name = "FILE", required_unless_present = "pairs", conflicts_with = "pairs")]
    files: Vec<PathBuf>,

    /// Fix this player's rating, at 0 unless given; may repeat [default: the average is 0]
    #[arg(long, value_name = "NAME[=ELO]", conflicts_with = "pairs")]
    anchor: Vec<String>,

    /// Take each name for one player, even across variants, limits, weights and options
    #[arg(long, conflicts_with = "pairs")]
    pool_unlike: bool,

    /// Also write the rating list as a page
    #[arg(long, value_name = "PAGE.html", conflicts_with = "pairs")]
    out: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    skip_bad: SkipBad,

    /// How many pairs of games gave the first player 0, ½, 1, 1½ and 2 points
    #[arg(long, value_name = "LL,LD,DD,WD,WW", conflicts_with = "skip_bad", value_parser = numbers::<u64, 5>)]
    pairs: Option<[u64; 5]>,

    #[command(flatten)]
    sprt: SprtFlags,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let sprt = args.sprt.get(console)?;
    if let Some(counts) = args.pairs {
        if counts == [0; 5] {
            bail!(Usage::new("--pairs counts no pair, so there is nothing to estimate"));
        }
        let statistics = PairStatistics::new(PairCounts::new(counts), sprt);
        return console.result(&statistics, &statistics);
    }
    let mut pool = Pool::new(args.files);
    for text in &args.anchor {
        let (name, elo) = anchor(text);
        if elo.is_none() && args.anchor.len() > 1 {
            bail!(Usage::new(format!("each of several anchors needs its rating: {name}=ELO")));
        }
        pool.anchors.push((name.into(), elo.unwrap_or(0.0)));
    }
    (pool.sprt, pool.pool_unlike, pool.read) = (sprt, args.pool_unlike, args.skip_bad.options());
    if let Some(out) = &args.out {
        args.force.check(out, "html", console)?;
    }
    let results = pool.rate(console.control())?;
    if let Some(out) = &args.out {
        write_atomically(out, results.to_html()?)?;
        console.note(format_args!("Wrote {}", out.display()));
    }
    console.result(&results, &results)
}

/// Splits `NAME=ELO`. A name may itself hold an equals sign.
fn anchor(text: &str) -> (&str, Option<f64>) {
    let split =
        text.rsplit_once('=').and_then(|(name, elo)| Some((name, elo.parse::<f64>().ok()?)));
    split.filter(|(_, elo)| elo.is_finite()).map_or((text, None), |(name, elo)| (name, Some(elo)))
}
