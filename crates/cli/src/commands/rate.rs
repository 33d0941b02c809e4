//! `berolina rate`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use berolina_stats::PairCounts;
use berolina_tournament::{PairStatistics, Pool};

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{SkipBad, SprtFlags, numbers};

/// Rate the players of any PGN, or give the statistics of a count of pairs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina rate games.pgn --anchor fairymax=1900
  berolina rate shard-*/match.games --sprt 0,5
  berolina rate --pairs 10,40,100,55,15 --sprt 0,5")]
pub(crate) struct Args {
    /// PGN or record files, of any variant
    #[arg(value_name = "FILE", required_unless_present = "pairs", conflicts_with = "pairs")]
    files: Vec<PathBuf>,

    /// Fix this player's rating, at 0 unless given [default: the average is 0]
    #[arg(long, value_name = "NAME[=ELO]", conflicts_with = "pairs")]
    anchor: Option<String>,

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
    pool.anchor = args.anchor.as_deref().map(anchor).map(|(name, elo)| (name.into(), elo));
    (pool.sprt, pool.read) = (sprt, args.skip_bad.options());
    let results = pool.rate(console.control())?;
    console.result(&results, &results)
}

/// Splits `NAME=ELO`. A name may itself hold an equals sign.
fn anchor(text: &str) -> (&str, f64) {
    let split =
        text.rsplit_once('=').and_then(|(name, elo)| Some((name, elo.parse::<f64>().ok()?)));
    split.filter(|(_, elo)| elo.is_finite()).unwrap_or((text, 0.0))
}
