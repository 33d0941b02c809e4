//! `berolina study`.

mod setup;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use berolina_play::PlayerConfig;
use berolina_play::job::REPORT_FILE;
use berolina_records::Shard;
use berolina_rules::Variant;
use berolina_study::Error;
use berolina_study::balance::{Plan, Review, Study, Summary};
use serde::Serialize;
use serde_json::json;

use crate::config::{Config, ConfigFlag, unchecked};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    BookFlag, EngineFlag, ForeignWeights, OutFolder, PawnFlags, Seed, SkipBad, TablesFlag, Threads,
};
use setup::Subjects;

/// The flags that only matter when the study plays its own games.
const PLAYING: [&str; 15] = [
    "starts",
    "games",
    "nodes",
    "primary_nodes",
    "fen",
    "book",
    "tables",
    "weights",
    "engine",
    "second_engine",
    "opener",
    "train",
    "no_control",
    "until",
    "shard",
];

/// Measure whether variants are balanced, beside orthodox chess
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina study
  berolina study --pawn graz.toml
  berolina study --config long --out runs/long
  berolina study --engine uci:./fairy-stockfish
  berolina study --config published --second-engine uci:./fairy-stockfish --out runs/published
  berolina study --baseline berolina --variant berolina+torpedo --variant berolina+back
  berolina study --from games.pgn

With no --variant, it studies the Berolina pawn, or each --pawn: against its own kind, and against
an orthodox army with both colours. A variant with no shipped network has the nearest one adapted to
it first. The same command resumes a study. `berolina preset study-preview` prints every setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,

    /// A variant to study; may repeat
    #[arg(long = "variant", value_name = "V")]
    variants: Vec<String>,

    /// Another start of the baseline, to rank with the variants; may repeat
    #[arg(long = "start", value_name = "NAME=FEN", value_parser = named_start)]
    starts: Vec<(String, String)>,

    #[command(flatten)]
    pawns: PawnFlags,

    /// Play nothing, and study the games in these record or PGN files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = PLAYING)]
    from: Vec<PathBuf>,

    #[command(flatten)]
    skip_bad: SkipBad,

    /// Games of each variant at each budget, and the most in any other experiment
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// The budgets, in nodes a move
    #[arg(long, value_name = "N,N,N", value_delimiter = ',')]
    nodes: Vec<u64>,

    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    engine: EngineFlag,

    /// A player who also plays the variants, so that the report can set two engines side by side
    #[arg(long, value_name = "PLAYER")]
    second_engine: Option<String>,

    /// A player who chooses the own plies of the openings, in place of whoever plays on
    #[arg(long, value_name = "PLAYER")]
    opener: Option<String>,

    /// Weights for the variants that they fit; may repeat. `network`, `builtin` or `material` serves
    /// the rest [default: network]
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,

    #[command(flatten)]
    foreign: ForeignWeights,

    /// Train linear weights for every variant first, by one recipe
    #[arg(long)]
    train: bool,

    /// Leave out orthodox chess
    #[arg(long)]
    no_control: bool,

    /// Pause before any of the study's games
    #[arg(long, value_name = "STEP", conflicts_with = "shard")]
    until: Option<Step>,

    /// Only play this shard, after --until engines; the command without it merges and reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Play nothing, and report on the games that the folder holds so far
    #[arg(long, requires = "out", conflicts_with_all = PLAYING)]
    #[arg(conflicts_with_all = ["from", "variants", "margin", "baseline"])]
    report: bool,

    #[command(flatten)]
    tables: TablesFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Step {
    /// Check the settings, and store them in the folder
    Plan,
    /// Also put the engines' weights there, training any that need it
    Engines,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// The budget of the contrasts and values [default: the middle one, or the larger of two in the
    /// middle]
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    primary_nodes: Option<u64>,

    /// How far from 0.5 White's score may lie in a balanced game [default: 0.05]
    #[arg(long, value_name = "X")]
    margin: Option<f64>,

    /// Start from this position
    #[arg(long, conflicts_with = "book")]
    fen: Option<String>,

    /// Rank the other variants, by default each rule change of V, by what they do to V's balance
    #[arg(long, value_name = "V")]
    baseline: Option<String>,
}

fn named_start(text: &str) -> Result<(String, String), &'static str> {
    let (name, fen) = text.split_once('=').ok_or("expected NAME=FEN")?;
    Ok((name.to_owned(), fen.to_owned()))
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("study", &args.settings, console)?;
    if let Some(folder) = args.out.given().filter(|_| args.report) {
        warn_of_idle_settings(&args, &config, &[], "--report", console);
        return conclude(&Study::report_stored(folder, console.control())?, folder, console);
    }
    // A start given as a flag replaces the config's, whichever kind each is.
    let (book_is_flag, fen_is_flag) = (args.book.path().is_some(), args.settings.fen.is_some());
    let Args { pawns, book, engine, tables, seed, threads, .. } = &mut args;
    config.fill([pawns, book, engine, tables, seed, threads])?;
    let subjects: Subjects = config.take(unchecked)?;
    let configured = (config.player("second_engine")?, config.player("opener")?);
    let mut plan = config.finish(Plan::check)?;
    if !args.from.is_empty() {
        let used = ["margin", "baseline", "pawns", "threads"];
        warn_of_idle_settings(&args, &config, &used, "--from", console);
        return review(&args, &plan, console);
    }

    if args.skip_bad.skip_bad {
        console.no_effect("--skip-bad", "without --from");
    }
    plan.starts.extend(args.starts.iter().cloned());
    plan.fen = plan.fen.filter(|_| !book_is_flag);
    let book = args.book.path().filter(|_| !fen_is_flag);
    if config.is_set("openings") {
        plan.opening_rules.get_or_insert_default();
    }
    let flagged = |flag: &Option<String>| {
        flag.as_ref().map(|it| PlayerConfig::parse(it, Path::new(""), &[])).transpose()
    };
    let players = [
        args.engine.given()?,
        flagged(&args.second_engine)?.or(configured.0),
        flagged(&args.opener)?.or(configured.1),
    ];
    let (study, _factory) = args.study(plan, &subjects, players, book, &config, console)?;
    let folder = args.out.get("study", study.fingerprint()?, console)?;
    if let Some(shard) = args.shard {
        study.play_shard(&folder, shard, console.control()).map_err(|error| match error {
            Error::NotReady { .. } => {
                anyhow!("{error}; run the command with `--until engines` first")
            }
            other => other.into(),
        })?;
        console.result(&json!({ "shard": shard.to_string() }), format_args!("Played shard {shard}"))
    } else if let Some(step) = args.until {
        match step {
            Step::Plan => study.set_up(&folder, console.control())?,
            Step::Engines => study.provide_engines(&folder, console.control())?,
        }
        console.result(
            &json!({ "games": study.games() }),
            format_args!("Set up a study of {} games", study.games()),
        )
    } else {
        conclude(&study.run(&folder, console.control())?, &folder, console)
    }
}

/// For a way of running that plays nothing, and so has a use only for the `used` keys.
fn warn_of_idle_settings(
    args: &Args,
    config: &Config<'_>,
    used: &[&str],
    way: &str,
    console: &Console,
) {
    let keys = config.keys().filter(|key| !used.contains(key) && *key != "seed");
    let idle: Vec<_> = keys.chain(args.seed.is_given().then_some("seed")).collect();
    if !idle.is_empty() {
        console.no_effect(format_args!("`{}`", idle.join("`, `")), format_args!("with {way}"));
    }
}

fn review(args: &Args, plan: &Plan, console: &Console) -> Result<()> {
    let (mut review, pawns) = (Review::new(&args.from), args.pawns.pawns()?);
    review.variant = match (&args.variants[..], &pawns[..]) {
        ([name], _) => Some(Variant::parse(name, &pawns).map_err(Usage::new)?),
        ([], [pawn]) => Some(Variant::symmetric(pawn.clone())),
        ([], _) => None,
        _ => bail!(Usage::new(
            "with --from, --variant is that of games that name none, so give it only once"
        )),
    };
    let baseline = plan.baseline.as_ref().map(|name| Variant::parse(name, &pawns));
    review.baseline = baseline.transpose().map_err(Usage::new)?;
    (review.pawns, review.margin, review.skip_bad) = (pawns, plan.margin, args.skip_bad.skip_bad);
    review.threads = args.threads.get()?;
    let reading = review.read(console.control())?;
    let folder = args.out.get("study", reading.fingerprint(), console)?;
    conclude(&reading.write(&folder, console.control())?, &folder, console)
}

fn conclude(summary: &Summary, folder: &Path, console: &Console) -> Result<()> {
    console
        .result(summary, format_args!("{summary}\nReport: {}", folder.join(REPORT_FILE).display()))
}
