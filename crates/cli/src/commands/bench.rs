//! `berolina bench`.

use anyhow::Result;
use serde_json::json;

use crate::console::Console;

/// Search fixed positions on one thread; the node count is the search's signature
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina bench --json")]
pub(crate) struct Args {}

pub(crate) fn run(_: Args, console: &Console) -> Result<()> {
    let bench = berolina_engine::bench();
    let (nodes, seconds) = (bench.nodes, bench.elapsed.as_secs_f64());
    let nps = (nodes as f64 / seconds) as u64;
    console.result(
        &json!({ "nodes": nodes, "nps": nps, "seconds": seconds }),
        format!("{nodes} nodes {nps} nps"),
    )
}
