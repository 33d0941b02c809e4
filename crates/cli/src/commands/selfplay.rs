//! `berolina selfplay`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use berolina_play::{Limit, Openings, RandomOpenings, Referee, SelfPlay, Summary};
use berolina_records::Shard;
use serde::{Deserialize, Serialize};

use crate::config::{ConfigFlag, unchecked};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    AdjudicationFlags, BookFlag, EngineFlag, LimitFlags, OpeningFlags, Seed, TablesFlag, Threads,
    VariantFlags, WeightsFlag, check_game_log,
};

const DEFAULT_NODES: u64 = 5000;
/// A low guess at how many times each random ply multiplies the playable openings.
const FEW_MOVES: u64 = 10;

/// Play an engine against itself, and store the games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina selfplay --games 1000 --nodes 5000 --out berolina.games
  berolina selfplay --engine uci:./eng,option.Hash=1 --games 1000 --depth 6 --out eng.games

The default limit is 5000 nodes a move. The same command resumes the file, and a larger --games
extends it.")]
pub(crate) struct Args {
    #[command(flatten)]
    settings: SettingFlags,

    /// The record file, usually NAME.games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Play only the games whose index mod N is I, from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    limit: LimitFlags,
    #[command(flatten)]
    engine: EngineFlag,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    tables: TablesFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// How many games, in all shards together
    #[arg(long, value_name = "N", required_unless_present = "config")]
    games: Option<NonZeroU64>,

    #[command(flatten)]
    #[serde(flatten)]
    adjudication: AdjudicationFlags,

    /// Stop a game at this length, with no result [default: no limit]
    #[arg(long, value_name = "N")]
    max_plies: Option<NonZeroU64>,

    #[command(flatten)]
    openings: OpeningFlags,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Plan {
    games: Option<NonZeroU64>,
    openings: RandomOpenings,
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    check_game_log(&args.out, console)?;
    let mut config = args.config.load("selfplay", &args.settings, console)?;
    args.engine.configure_with(&mut args.weights, &mut config)?;
    let Args { variant, limit, book, tables, seed, threads, .. } = &mut args;
    config.fill([variant, limit, book, tables, seed, threads])?;
    let mut referee = config.take(Referee::check)?;
    let Plan { games, openings: random } = config.finish(unchecked)?;
    let games =
        games.ok_or_else(|| Usage::new("--games is needed, or `games` in the config"))?.get();

    let limits = (args.limit.get(), Limit::nodes(DEFAULT_NODES));
    let player = args.engine.player((&args.variant, &args.weights), limits, None, console)?;
    let (book, seed) = (args.book.load(&player.variant, console)?, args.seed.get(console));
    let lines = book.as_ref().map_or(1, |book| book.len() - book.duplicates()) as u64;
    if games > lines.saturating_mul(FEW_MOVES.saturating_pow(random.plies.into())) {
        console.warn(format_args!("{} random plies are too few: games will repeat", random.plies));
    } else if book.is_some() && games <= lines && config.is_set("openings") {
        console
            .no_effect("--plies or --max-imbalance", "until each line of the book has been played");
    }
    if book.is_none() && referee.max_plies.is_some_and(|most| most <= random.plies.into()) {
        console.no_effect("--max-plies", "on an opening, which is longer");
    }
    if !config.is_set("margin") {
        referee.time_margin = player.spec.limit().usual_margin();
    }

    let mut job = SelfPlay::by(&player.variant, player.spec.clone(), seed, games);
    (job.shard, job.threads, job.referee) =
        (args.shard.unwrap_or_default(), args.threads.get()?, referee);
    job.tables = args.tables.open([&player.variant])?;
    let openings = Openings::varied(&player.variant, book.as_ref(), seed, random);
    let started = Instant::now();
    let summary = job.run(&args.out, &openings.read_from(args.book.path()), console.control())?;
    report(&summary, started.elapsed().as_secs_f64(), console)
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
    if summary.forfeits > 0 {
        text += &format!(", {} forfeited and left without a result", summary.forfeits);
    }
    let played = games - summary.resumed_games;
    if played > 0 {
        let speed = (summary.nodes - summary.resumed_nodes) as f64 / seconds;
        text += &format!("\nPlayed {played} in {seconds:.1} s, at {speed:.0} nodes a second");
    }
    console.result(&Json { summary, seconds }, text)
}
