//! `berolina bench`.

use anyhow::{Result, anyhow};
use berolina_engine::{Bench, Model, Weights, bench, bench_model};
use berolina_rules::Cpu;
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{BUILTIN_0_1, VariantFlags, WeightsFlag};

/// Search fixed positions on one thread; the node count is the search's signature
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina bench --json
  berolina bench --weights network

The default weights are `builtin-0.1`, which never change. With other weights, --variant or --depth,
every position has the pawns of the weights.")]
pub(crate) struct Args {
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    variant: VariantFlags,

    /// The depth of each search
    #[arg(long, value_name = "N", default_value_t = Bench::DEPTH, value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: u32,

    /// The network's vector instructions: portable, avx2, avx512 or avx512vnni [default: the fastest here]
    #[arg(long, value_name = "NAME", value_parser = instructions)]
    simd: Option<Cpu>,
}

fn instructions(name: &str) -> Result<Cpu> {
    Cpu::available().find(|simd| simd.to_string() == name).ok_or_else(|| {
        let names: Vec<String> = Cpu::available().map(|simd| simd.to_string()).collect();
        anyhow!("this processor has {}", names.join(", "))
    })
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let variant = args.variant.given()?;
    let loaded = args.weights.load(BUILTIN_0_1, variant.as_ref(), console)?;
    if args.simd.is_some() && loaded.weights.network().is_none() {
        return Err(Usage::new("--simd affects only a network; add --weights network").into());
    }
    let is_standard = variant.is_none()
        && args.depth == Bench::DEPTH
        && loaded.weights == Model::from(Weights::builtin_0_1(&Default::default()));
    let bench = match is_standard {
        true => bench(),
        false => bench_model(&loaded.weights, args.depth, args.simd.unwrap_or_else(Cpu::detect)),
    };
    let (nodes, seconds) = (bench.nodes, bench.elapsed.as_secs_f64());
    let nps = (nodes as f64 / seconds) as u64;
    console.result(
        &json!({ "nodes": nodes, "nps": nps, "seconds": seconds }),
        format!("{nodes} nodes {nps} nps"),
    )
}
