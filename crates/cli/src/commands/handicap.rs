//! `berolina handicap`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use berolina_io::input::{MAX_SETTINGS_BYTES, read_text};
use berolina_play::job::REPORT_FILE;
use berolina_report::{Cell, Table};
use berolina_study::Error;
use berolina_study::handicap::{HandicapSearch, Plan, Summary};
use serde::Serialize;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::flags::{OutFolder, PlayingFlags};

/// Find a start that makes two unequal armies even
#[derive(clap::Args)]
#[command(mut_arg("variant", |arg| arg.help(
    "The two armies, as A-vs-B [default: those of the weights, or else your pawn or the Berolina \
     against chess]"
)))]
#[command(after_help = "Examples:
  berolina handicap --variant berolina-vs-chess --out runs/handicap
  berolina handicap --pawn graz.toml --handicaps mine.txt

A list has one handicap on each line: a FEN, or words such as `chess gives its f-pawn and the
move` or `chess gives its b-knight for the a-pawn and h-pawn`.

By default the shipped network plays, at 1500 nodes a move. If none fits, the nearest is adapted
first. The same command resumes a run, and a larger --games or --fresh-games extends it.
`berolina preset handicap-default` prints every setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,
    #[command(flatten)]
    settings: SettingFlags,

    /// Try the handicaps in this list, in place of the usual ones
    #[arg(long, value_name = "FILE")]
    handicaps: Option<PathBuf>,

    #[command(flatten)]
    playing: PlayingFlags,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// How many games choose the handicap [default: 4000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// How many fresh games measure it [default: half as many]
    #[arg(long, value_name = "N")]
    fresh_games: Option<u64>,

    /// The position that men are taken from, with army A as White [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("handicap", &args.settings, console)?;
    config.fill([&mut args.playing])?;
    let configured = config.key::<PathBuf>("handicaps")?.map(|file| config.input(file));
    let list = args.handicaps.or(configured.transpose()?);
    let mut plan = config.finish(Plan::check)?;
    args.playing.settle(&mut plan.adaptation)?;
    let blame = |error| match error {
        Error::Setting(setting) => config.blame(setting.key(), &setting),
        other => anyhow::Error::from(other),
    };

    args.playing.default_to_two_armies(console)?;
    let player = args.playing.player(Plan::NODES, args.out.given(), console)?;
    let (variant, seed) = (&player.variant, args.playing.seed.get(console));
    let mut search =
        HandicapSearch::new(variant, player.spec.clone(), &plan, seed).map_err(blame)?;
    if let Some(file) = list {
        search = search.with_list(&read_text(&file, MAX_SETTINGS_BYTES)?, &file)?;
    }
    search.threads = args.playing.threads.get()?;
    let folder = args.out.get(&format!("handicap-{variant}"), search.fingerprint()?, console)?;
    let summary = search.run(&folder, console.control()).map_err(blame)?;
    console.result(&summary, describe(&summary, &folder))
}

fn describe(summary: &Summary, folder: &Path) -> String {
    let mut table = Table::new(["Variant", "Start", "Score"]);
    for start in &summary.starts {
        let (low, high) = start.score_interval;
        let score = Cell::percent(start.score, 1).within(low, high);
        table.row([Cell::text(&start.variant), Cell::text(&start.fen), score]);
    }
    let report = folder.join(REPORT_FILE);
    let answer = [&summary.answer].into_iter().chain(&summary.adaptation).cloned();
    format!(
        "{}\n\n{}\nReport: {}",
        Vec::from_iter(answer).join("\n"),
        table.to_text(),
        report.display()
    )
}
