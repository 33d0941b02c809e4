//! `berolina match`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use berolina_play::PlayerConfig;
use berolina_play::job::REPORT_FILE;
use berolina_play::{PlayerSpec, Seconds};
use berolina_records::Shard;
use berolina_tournament::{Format, Tournament};
use serde::{Serialize, Serializer};

use crate::config::{Config, ConfigFlag, unchecked};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    AdjudicationFlags, BookFlag, ForeignWeights, LimitFlags, OpeningFlags, OutFolder, OutsideFlags,
    Seed, SprtFlags, TablesFlag, Threads, VariantFlags, assignment,
};

/// Play a match or a tournament between built-in players, UCI engines and XBoard engines
#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.visible_alias("concurrency")))]
#[command(after_help = "Examples:
  berolina match builtin material --games 200 --nodes 5000
  berolina match uci:./new uci:./old --tc 2+0.02 --sprt 0,10 --out runs/new
  berolina match uci:./eng,option.Margin=1 uci:./eng,option.Margin=2 --tc 2+0.02 --sprt 0,10
  berolina match builtin xboard:sjaakii xboard:fairymax --games 34 --tc 2+0.02

A player's own settings follow it after commas: name, option.NAME, arg, folder, tc, move_time,
nodes, depth, ponder and assume_variant. They can also stand in a config file: see
`berolina preset match-odds`.")]
pub(crate) struct Args {
    /// builtin, network, material, a weights file, uci:PATH, xboard:PATH, or a name from the config
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,

    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    limit: LimitFlags,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    sprt: SprtFlags,

    /// Play the first player against each other one, not a round robin
    #[arg(long)]
    gauntlet: bool,

    /// Play only the pairs whose number mod N is I, from 0; each shard needs its own folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Set an option of every player; may repeat
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment::<String>)]
    options: Vec<(String, String)>,

    #[command(flatten)]
    outside: OutsideFlags,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    foreign: ForeignWeights,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    tables: TablesFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    out: OutFolder,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// Games for each pairing, an even number; optional with --sprt
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Shuffle the book
    #[arg(long)]
    shuffle: bool,

    /// Take at most this many plies from each line of the book
    #[arg(long, value_name = "N")]
    book_plies: Option<usize>,

    #[command(flatten)]
    openings: OpeningFlags,

    #[command(flatten)]
    #[serde(flatten)]
    adjudication: AdjudicationFlags,

    /// Stop a game at this length, with no result [default: no limit]
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// How far a player may overstep its time [default: 0, or 0.25 with a move time]
    #[arg(long, value_name = "SECONDS")]
    margin: Option<Seconds>,

    /// The hash table of each player that has one
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,

    /// Let every player think in its opponent's time
    #[arg(long)]
    ponder: bool,

    /// Give every game a PGN tag, such as Event=League; may repeat
    #[arg(long = "tag", value_name = "NAME=VALUE", value_parser = assignment::<String>)]
    #[serde(serialize_with = "as_table")]
    tags: Vec<(String, String)>,
}

/// The settings that are meant for every player.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Each {
    hash: Option<usize>,
    ponder: bool,
}

fn as_table<S: Serializer>(tags: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    tags.iter().cloned().collect::<BTreeMap<_, _>>().serialize(to)
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("match", &args.settings, console)?;
    let Args { variant, limit, book, sprt, outside, tables, seed, threads, .. } = &mut args;
    config.fill([variant, limit, book, sprt, outside, tables, seed, threads])?;
    let (each, referee): (Each, _) = (config.take(unchecked)?, config.take(unchecked)?);
    let configured = config.key("players")?.unwrap_or_default();
    let mut tournament: Tournament = config.finish(unchecked)?;

    (tournament.threads, tournament.sprt) = (args.threads.get()?, args.sprt.get(console)?);
    if !config.is_set("games") {
        tournament.games = match tournament.sprt {
            Some(_) => Tournament::MAX_GAMES,
            None => bail!(Usage::new("say how long to play, with --games or --sprt")),
        };
    }
    let players = args.players(configured, each.ponder, &config)?;
    let files = (&args.variant.pawn, &args.foreign);
    let factory = args.outside.factory(&players, files, args.out.given(), console)?;
    tournament.variant = factory.variant_of(&players, args.variant.given()?)?;
    for player in &players {
        let mut player = player.clone();
        if let Some(hash) = each.hash.filter(|_| player.is_builtin()) {
            player.inherit(&[("Hash".into(), hash.to_string())], false);
        }
        let limit = args.limit.get().unwrap_or_default();
        let spec = factory.make(&player, &players, &tournament.variant, limit)?;
        let hash = each.hash.filter(|_| !player.is_builtin());
        tournament.players.push(hash.into_iter().fold(spec, PlayerSpec::with_hash));
    }

    if !args.threads.is_given() {
        tournament.threads = tournament.threads.min(tournament.suitable_threads());
    }
    tournament.referee = referee;
    if !config.is_set("margin") {
        let margins = tournament.players.iter().map(|player| player.limit().usual_margin());
        tournament.referee.time_margin = margins.max().unwrap_or_default();
    }
    tournament.format = if args.gauntlet { Format::Gauntlet } else { tournament.format };
    tournament.book = args.book.path().map(Path::to_owned);
    (tournament.shard, tournament.seed) = (args.shard.unwrap_or_default(), args.seed.get(console));
    tournament.check().map_err(Usage::new)?;
    args.warn_of_idle_settings(&tournament, &players, &config, console);

    tournament.tables = args.tables.open([&tournament.variant])?;
    let prepared = tournament.prepare(console.control())?;
    let out = args.out.get("match", prepared.fingerprint(), console)?;
    let summary = prepared.run(&out, console.control())?;
    console.result(&summary, format_args!("{summary}Report: {}", out.join(REPORT_FILE).display()))
}

impl Args {
    /// The players on the command line, or else all of the config's.
    fn players(
        &self,
        configured: Vec<PlayerConfig>,
        ponder: bool,
        config: &Config<'_>,
    ) -> Result<Vec<PlayerConfig>> {
        let resolve = |(number, player): (usize, PlayerConfig)| {
            let place = |cause| config.error_at("players", format!("player {number} {cause}"));
            config.resolve_player(player).map_err(place)
        };
        let mut players: Vec<_> = (1..).zip(configured).map(resolve).collect::<Result<_>>()?;
        if !self.players.is_empty() {
            let parse = |text: &String| PlayerConfig::parse(text, Path::new(""), &players);
            players = self.players.iter().map(parse).collect::<Result<_, _>>()?;
        }
        players.iter_mut().for_each(|player| player.inherit(&self.options, ponder));
        Ok(players)
    }

    fn warn_of_idle_settings(
        &self,
        tournament: &Tournament,
        players: &[PlayerConfig],
        config: &Config<'_>,
        console: &Console,
    ) {
        let limits = || tournament.players.iter().map(PlayerSpec::limit);
        let (has_book, flags) = (tournament.book.is_some(), &self.settings);
        let idle = [
            (
                has_book && config.is_set("openings"),
                "--plies or --max-imbalance",
                "with a book, whose lines are played as they stand; --book-plies shortens them",
            ),
            (
                has_book && !tournament.shuffle && self.seed.is_given(),
                "--seed",
                "with a book that is not shuffled",
            ),
            (
                flags.hash.is_some()
                    && self.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Hash")),
                "--hash",
                "beside --option Hash",
            ),
            (
                !has_book
                    && tournament
                        .referee
                        .max_plies
                        .is_some_and(|most| most <= tournament.random_openings.plies.into()),
                "--max-plies",
                "on an opening, which is longer",
            ),
            (!has_book && tournament.shuffle, "--shuffle", "without a book"),
            (!has_book && tournament.book_plies.is_some(), "--book-plies", "without a book"),
            (
                flags.margin.is_some() && !limits().any(|limit| limit.is_timed()),
                "--margin",
                "without a clock or a move time",
            ),
            (
                self.limit.get().is_some() && players.iter().all(|player| player.limit().is_some()),
                "the common limit",
                "when every player has a limit of its own",
            ),
        ];
        let idle = idle.into_iter().filter(|(is_idle, ..)| *is_idle);
        idle.for_each(|(_, setting, reason)| console.no_effect(setting, reason));
    }
}
