//! `--resign` and `--draw`.

use berolina_play::{DrawRule, ResignRule};

use super::numbers;

#[derive(clap::Args, serde::Serialize)]
pub(crate) struct AdjudicationFlags {
    /// Call a game won once both players see a lead of CP centipawns for MOVES moves
    #[arg(long, value_name = "CP,MOVES", value_parser = resign_rule)]
    resign: Option<ResignRule>,

    /// From move FROM, call a game drawn once both scores stay within CP for MOVES moves
    #[arg(long, value_name = "CP,MOVES,FROM", value_parser = draw_rule)]
    draw: Option<DrawRule>,
}

fn resign_rule(text: &str) -> Result<ResignRule, String> {
    numbers(text).map(|[score, moves]| ResignRule::new(score, moves))
}

fn draw_rule(text: &str) -> Result<DrawRule, String> {
    numbers(text).map(|[score, moves, from]| DrawRule::new(score, moves, from))
}
