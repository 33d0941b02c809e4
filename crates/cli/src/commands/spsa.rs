//! `berolina spsa`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use berolina_engine::Model;
use berolina_play::PlayerSpec;
use berolina_play::job::REPORT_FILE;
use berolina_report::{Cell, Table};
use berolina_train::Error;
use berolina_train::spsa::{Plan, Spsa, Summary};
use serde::Serialize;

use crate::config::ConfigFlag;
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    EngineFlag, LimitFlags, OutFolder, Seed, Threads, VariantFlags, WeightsFlag, assignment,
};
use crate::players;

/// Tune the search's constants, or an outside engine's options, by playing games
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina spsa --games 10000 --nodes 5000 --out runs/spsa
  berolina spsa --engine uci:./eng --only Margin,Reduction --tc 1+0.01

The default limit is 2000 nodes a move. The same command resumes a run, and a larger --games
extends it. A weights file lists the constants, and `berolina preset spsa-default` prints every
setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,
    #[command(flatten)]
    settings: SettingFlags,

    /// Start a constant or an option from this value; may repeat
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment::<i32>)]
    set: Vec<(String, i32)>,

    #[command(flatten)]
    limit: LimitFlags,
    #[command(flatten)]
    engine: EngineFlag,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// How many games to tune with [default: 4000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// Tune only these constants or options, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Option<Vec<String>>,

    /// Fresh pairs of games that measure the gain [default: 250]
    #[arg(long, value_name = "N")]
    measure_pairs: Option<u64>,
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("spsa", &args.settings, console)?;
    args.engine.configure_with(&mut args.weights, &mut config)?;
    config.fill([&mut args.variant, &mut args.limit, &mut args.seed, &mut args.threads])?;
    let set: BTreeMap<String, i32> = config.key("set")?.unwrap_or_default();
    let mut plan = config.finish(Plan::check)?;

    let (files, limits) = ((&args.variant, &args.weights), (args.limit.get(), plan.limit));
    let player = args.engine.player(files, limits, args.out.given(), console)?;
    let mut start = player.spec.clone();
    plan.limit = start.limit();
    for (name, value) in set {
        let set = start.with_option(&name, &value.to_string());
        start = set.map_err(|error| config.error_at(&format!("set.{name}"), error))?;
    }
    for (name, value) in &args.set {
        start = start.with_option(name, &value.to_string()).map_err(Usage::new)?;
    }

    let mut spsa = Spsa::of_player(&player.variant, start, &plan, args.seed.get(console))?;
    spsa.threads = args.threads.get()?;
    let folder = args.out.get(&format!("spsa-{}", player.variant), spsa.fingerprint(), console)?;
    let weights = player.spec.model().map(Model::file_extension);
    let weights = weights.map(|extension| folder.join("weights").with_extension(extension));
    let (tuned, summary) = spsa.tune(&folder, console.control()).map_err(|error| match error {
        Error::Setting(setting) => config.blame(setting.key(), &setting),
        other => other.into(),
    })?;
    console.result(&summary, describe(&summary, &tuned, weights.as_deref(), &folder))
}

fn describe(
    summary: &Summary,
    tuned: &PlayerSpec,
    weights: Option<&Path>,
    folder: &Path,
) -> String {
    let mut table = Table::new(["", "Start", "Tuned"]);
    for constant in &summary.constants {
        let [start, tuned] = [constant.start, constant.tuned].map(|it| Cell::number(it.into(), 0));
        table.row([Cell::text(&constant.name), start, tuned]);
    }
    let mut text = format!("{}\n{}", summary.answer(), table.to_text());
    if summary.forfeits > 0 {
        text += &format!("Forfeited, and not learnt from: {} games\n", summary.forfeits);
    }
    text.extend(tuned.program().map(|engine| format!("Player:  {}\n", players::text_of(engine))));
    text.extend(weights.map(|file| format!("Weights: {}\n", file.display())));
    text + &format!("Report:  {}", folder.join(REPORT_FILE).display())
}
