//! `berolina selfplay`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow};
use berolina_records::Shard;
use berolina_selfplay::{DrawRule, Openings, RandomOpenings, ResignRule, SelfPlay, Summary};
use serde::{Deserialize, Serialize};

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    BUILTIN, BookFlag, ConfigFlag, OpeningFlags, Seed, Threads, VariantFlags, WeightsFlag,
    check_name_of_records,
};

/// Play the engine against itself, and store the games
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina selfplay --games 1000 --nodes 5000 --out berolina.games

The same command resumes the file, and a larger --games extends it.")]
pub(crate) struct Args {
    /// How many games, in all shards together
    #[arg(long, value_name = "N", required_unless_present = "config")]
    games: Option<NonZeroU64>,

    /// Nodes a move [default: 5000]
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,

    /// The record file, usually NAME.games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Play only the games whose index mod N is I, from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Stop a game at this length, with no result [default: no limit]
    #[arg(long, value_name = "N")]
    max_plies: Option<NonZeroUsize>,

    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    variant: Option<String>,
    pawns: Vec<PathBuf>,
    weights: Option<PathBuf>,
    book: Option<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
    games: Option<NonZeroU64>,
    nodes: Option<NonZeroU64>,
    openings: RandomOpenings,
    resign: Option<ResignRule>,
    draw: Option<DrawRule>,
    max_plies: Option<NonZeroUsize>,
}

const DEFAULT_NODES: u64 = 5000;
/// A low guess at how many times each random ply multiplies the playable openings.
const FEW_MOVES: u64 = 10;

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    check_name_of_records(&args.out)?;
    let (config, file): (Config, _) = args.config.load("selfplay")?;
    let games = args.games.or(config.games);
    let games = games.ok_or_else(|| Usage::new("--games is needed, or `games` in the config"))?;
    let nodes = args.nodes.or(config.nodes).map_or(DEFAULT_NODES, NonZeroU64::get);
    let variant = args.variant.configured(config.variant.as_deref(), &config.pawns, &file)?;
    let weights = file.resolve_weights(config.weights.unwrap_or(BUILTIN.into()));
    let loaded = args.weights.load(weights, variant.as_ref(), console)?;
    let book =
        args.book.load(config.book.map(|book| file.resolve(book)), &loaded.variant, console)?;
    let seed = args.seed.get(config.seed, console);

    let mut job = SelfPlay::new(&loaded.variant, &loaded.weights, seed, games.get(), nodes);
    job.shard = args.shard.unwrap_or_default();
    job.threads = args.threads.get(config.threads)?;
    (job.referee.resign, job.referee.draw) = (config.resign, config.draw);
    job.referee.max_plies = args.max_plies.or(config.max_plies).map(NonZeroUsize::get);
    let (book, book_file) = book.unzip();
    let random = args.openings.over(config.openings);
    let openings = Openings::varied(&loaded.variant, book.as_ref(), seed, random);
    let lines = book.as_ref().map_or(1, |book| book.openings().len() as u64);
    if games.get() > lines.saturating_mul(FEW_MOVES.saturating_pow(random.plies.into())) {
        console.warn(format_args!("{} random plies are too few: games will repeat", random.plies));
    }

    let started = Instant::now();
    let inputs = [("weights", Some(loaded.source.clone())), ("openings", book_file)];
    let summary = job.run(&args.out, &openings, console.control());
    let summary = summary.map_err(|error| name_changed_files(&error, inputs))?;
    report(&summary, started.elapsed().as_secs_f64(), console)
}

/// A record file knows its inputs only by their hashes, so this adds the files that they came from.
fn name_changed_files(
    error: &berolina_selfplay::Error,
    inputs: [(&str, Option<PathBuf>); 2],
) -> anyhow::Error {
    let mut message = error.to_string();
    for (setting, source) in inputs {
        if let Some(source) = source.filter(|_| message.contains(&format!("`{setting}` is"))) {
            message += &format!("\n  `{setting}` now comes from {}", source.display());
        }
    }
    anyhow!(message)
}

pub(super) fn report(summary: &Summary, seconds: f64, console: &Console) -> Result<()> {
    #[derive(Serialize)]
    struct Json<'a> {
        #[serde(flatten)]
        summary: &'a Summary,
        seconds: f64,
    }

    let Summary { games, positions, white_wins, draws, black_wins, length_limited, .. } = *summary;
    let mut text = format!(
        "{games} games, {positions} positions: {white_wins} won by White, {draws} drawn, \
         {black_wins} won by Black"
    );
    if length_limited > 0 {
        text += &format!(", {length_limited} stopped by the limit on length");
    }
    let played = games - summary.resumed_games;
    if played > 0 {
        let speed = (summary.nodes - summary.resumed_nodes) as f64 / seconds;
        text += &format!("\nPlayed {played} in {seconds:.1} s, at {speed:.0} nodes a second");
    }
    console.result(&Json { summary, seconds }, text)
}
