//! `berolina openings`.

use std::path::Path;

use anyhow::Result;
use berolina_play::job::REPORT_FILE;
use berolina_report::{Cell, Table};
use berolina_study::Error;
use berolina_study::openings::{BOOK_FILE, OpeningSearch, Plan, Summary};
use serde::Serialize;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::flags::{OutFolder, PlayingFlags};

/// Find the best openings, by growing a tree from games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina openings --out runs/openings
  berolina match network builtin --book runs/openings/book.pgn --games 200 --nodes 5000

By default the shipped network plays, at 1000 nodes a move. If none fits, the nearest is adapted
first. The same command resumes a run, and a larger --games or --fresh-games extends it.
`berolina preset openings-default` prints every setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    playing: PlayingFlags,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// How many games grow the tree [default: 4800]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// How many fresh games measure it [default: as many again]
    #[arg(long, value_name = "N")]
    fresh_games: Option<u64>,

    /// The most plies in a line of the tree [default: 8]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,

    /// The position to start from [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("openings", &args.settings, console)?;
    config.fill([&mut args.playing])?;
    let mut plan = config.finish(Plan::check)?;
    args.playing.settle(&mut plan.adaptation)?;
    let blame = |error| match error {
        Error::Setting(setting) => config.blame(setting.key(), &setting),
        other => anyhow::Error::from(other),
    };

    let player = args.playing.player(Plan::NODES, args.out.given(), console)?;
    let (variant, seed) = (&player.variant, args.playing.seed.get(console));
    let mut search =
        OpeningSearch::new(variant, player.spec.clone(), &plan, seed).map_err(blame)?;
    search.threads = args.playing.threads.get()?;
    let folder = args.out.get(&format!("openings-{variant}"), search.fingerprint()?, console)?;
    let summary = search.run(&folder, console.control())?;
    console.result(&summary, describe(&summary, &folder))
}

fn describe(summary: &Summary, folder: &Path) -> String {
    let mut table = Table::new(["First move", "Games", "White's score", "Main line"]);
    for main in &summary.main_lines {
        let first = &main.moves[0];
        let (low, high) = first.white_score_interval;
        let score = Cell::percent(first.white_score, 1).within(low, high);
        table.row([
            Cell::text(&first.san),
            Cell::count(first.games),
            score,
            Cell::text(&main.line),
        ]);
    }
    let [book, report] = [BOOK_FILE, REPORT_FILE].map(|name| folder.join(name));
    let answer = [&summary.answer].into_iter().chain(&summary.adaptation).cloned();
    let (answer, table) = (Vec::from_iter(answer).join("\n"), table.to_text());
    format!("{answer}\n\n{table}\nBook:   {}\nReport: {}", book.display(), report.display())
}
