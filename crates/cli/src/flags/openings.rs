//! `--plies` and `--max-imbalance`.

#[derive(clap::Args, serde::Serialize)]
pub(crate) struct OpeningFlags {
    /// Random plies in an opening [default: 8]
    #[arg(long, value_name = "N")]
    plies: Option<u8>,

    /// The most material, in centipawns, that those plies may give away [default: 90]
    #[arg(long, value_name = "CP")]
    max_imbalance: Option<u32>,
}
