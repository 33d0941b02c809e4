//! `--resign` and `--draw`.

use berolina_play::{DrawRule, ResignRule};

use super::numbers;

#[derive(clap::Args, serde::Serialize)]
pub(crate) struct AdjudicationFlags {
    /// Call a game won once both players see a lead of CP centipawns for MOVES moves; with
    /// `,one-sided` after them, once the loser does
    #[arg(long, value_name = "CP,MOVES", value_parser = resign_rule)]
    resign: Option<ResignRule>,

    /// From move FROM, call a game drawn once both scores stay within CP for MOVES moves; with
    /// `,restart` after them, a capture or a pawn move starts the count again
    #[arg(long, value_name = "CP,MOVES,FROM", value_parser = draw_rule)]
    draw: Option<DrawRule>,
}

fn resign_rule(text: &str) -> Result<ResignRule, String> {
    let bare = text.strip_suffix(",one-sided");
    let [score, moves] = numbers(bare.unwrap_or(text))?;
    let mut rule = ResignRule::new(score, moves);
    rule.one_sided = bare.is_some();
    Ok(rule)
}

fn draw_rule(text: &str) -> Result<DrawRule, String> {
    let bare = text.strip_suffix(",restart");
    let [score, moves, from] = numbers(bare.unwrap_or(text))?;
    let mut rule = DrawRule::new(score, moves, from);
    rule.restart = bare.is_some();
    Ok(rule)
}
