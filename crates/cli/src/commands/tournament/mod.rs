//! `berolina match`.

mod config;
mod log;
mod players;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use berolina_protocol::TrafficLog;
use berolina_selfplay::{DrawRule, Limit, ResignRule, TimeControl};
use berolina_tournament::{Format, Tournament};

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    ConfigFile, ConfigFlag, ForeignWeights, OpeningFlags, OutFolder, Seed, SprtFlags, Threads,
    VariantFlags, numbers,
};
use config::{Config, Seconds, limit};
use players::Field;

/// An engine that is given a move time uses all of it, and then has to answer.
const MOVE_TIME_MARGIN: Duration = Duration::from_millis(250);

/// Play a match or a tournament between built-in players, UCI engines and XBoard engines
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina match builtin material --games 200 --nodes 5000
  berolina match uci:./new uci:./old --tc 2+0.02 --sprt 0,10 --out runs/new
  berolina match builtin xboard:sjaakii xboard:fairymax --games 34 --tc 2+0.02

A player's own name, arguments, folder, options and limits go in a config file:
see `berolina preset match-odds`.")]
pub(crate) struct Args {
    /// builtin, material, a weights file, uci:PATH, xboard:PATH, or a name from the config
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,

    /// Games for each pairing, an even number; optional with --sprt
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// A clock, in seconds: 2+0.02, 40/60 or 40/1:30+0.5
    #[arg(long, value_name = "TC")]
    tc: Option<TimeControl>,

    /// Nodes a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// Plies of search a move
    #[arg(long, value_name = "N")]
    depth: Option<u32>,

    /// Time a move
    #[arg(long, value_name = "SECONDS", alias = "movetime")]
    move_time: Option<Seconds>,

    /// Openings, as EPD, PGN or lines of moves [default: random ones]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// Shuffle the book
    #[arg(long)]
    shuffle: bool,

    #[command(flatten)]
    openings: OpeningFlags,

    /// Play the first player against each other one, not a round robin
    #[arg(long)]
    gauntlet: bool,

    #[command(flatten)]
    sprt: SprtFlags,

    /// Call a game won once both players see a lead of CP centipawns for MOVES moves
    #[arg(long, value_name = "CP,MOVES", value_parser = numbers::<u32, 2>)]
    resign: Option<[u32; 2]>,

    /// From move FROM, call a game drawn once both scores stay within CP for MOVES moves
    #[arg(long, value_name = "CP,MOVES,FROM", value_parser = numbers::<u32, 3>)]
    draw: Option<[u32; 3]>,

    /// How far a player may overstep its time [default: 0, or 0.25 with a move time]
    #[arg(long, value_name = "SECONDS")]
    margin: Option<Seconds>,

    /// The hash table of each player that has one
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,

    /// Set an option of every player; may repeat
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = option)]
    options: Vec<(String, String)>,

    /// How long an engine may take to start, or to get ready for a game [default: 30]
    #[arg(long, value_name = "SECONDS")]
    startup_limit: Option<Seconds>,

    /// How long an engine with no time limit may print nothing [default: 30]
    #[arg(long, value_name = "SECONDS")]
    silence_limit: Option<Seconds>,

    /// Append every line to and from the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    foreign: ForeignWeights,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    out: OutFolder,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let (config, file) = args.config.load::<Config>("match")?;
    let log_path = args.log.clone().or(config.log.as_ref().map(|path| file.resolve(path)));
    let log = log_path.as_deref().map(|path| log::open(path, args.out.given())).transpose()?;
    let tournament = tournament(&args, &config, &file, log.clone(), console)?;
    tournament.check().map_err(Usage::new)?;

    let out = args.out.get("match", tournament.fingerprint()?, console);
    let outcome = tournament.run(&out, console.control());
    if let Some((path, error)) = log_path.zip(log.and_then(|log| log.take_error())) {
        console.warn(format_args!("{} is incomplete: {error}", path.display()));
    }
    let summary = outcome?;
    console.result(&summary, format_args!("{summary}Report: {}", out.join("report.html").display()))
}

fn tournament(
    args: &Args,
    config: &Config,
    file: &ConfigFile,
    log: Option<TrafficLog>,
    console: &Console,
) -> Result<Tournament> {
    let threads = args.threads.get(config.threads)?;
    let sprt = args.sprt.get(config.sprt, file)?;
    let Some(games) = args.games.or(config.games).or(sprt.map(|_| Tournament::MAX_GAMES)) else {
        bail!(Usage::new("say how long to play, with --games or --sprt"));
    };
    let field = Field { args, config, file, log, console };
    let (variant, players) = field.enter()?;
    let has_move_time = players.iter().any(|player| player.limit().move_time.is_some());
    let usual_margin = if has_move_time { MOVE_TIME_MARGIN } else { Duration::ZERO };

    let mut tournament = Tournament::new(variant, players, games);
    tournament.format = if args.gauntlet { Format::Gauntlet } else { config.format };
    tournament.sprt = sprt;
    tournament.book = args.book.clone().or(config.book.as_ref().map(|book| file.resolve(book)));
    tournament.shuffle = args.shuffle || config.shuffle;
    tournament.random_openings = args.openings.over(config.openings);
    tournament.seed = args.seed.get(config.seed, console);
    tournament.threads = threads;
    let referee = &mut tournament.referee;
    referee.time_margin = args.margin.or(config.margin).map_or(usual_margin, Duration::from);
    referee.resign = args.resign.map(|[cp, moves]| ResignRule::new(cp, moves)).or(config.resign);
    referee.draw =
        args.draw.map(|[cp, moves, from]| DrawRule::new(cp, moves, from)).or(config.draw);
    Ok(tournament)
}

impl Args {
    /// The limit of each player that has none of its own. Any limit among the flags replaces all of
    /// the config's, so that `--nodes` does not leave a preset's clock running.
    fn common_limit(&self, config: &Config) -> Limit {
        limit(self.tc, self.move_time, self.nodes, self.depth)
            .or(limit(config.tc, config.move_time, config.nodes, config.depth))
            .unwrap_or_default()
    }
}
