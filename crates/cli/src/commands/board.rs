//! `berolina board`.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use berolina_engine::{Limits, Score, Searcher, Term, Tracer, Weights};
use berolina_rules::{Game, Move, Position};
use serde_json::{Map, Value, json};

use crate::console::Console;
use crate::flags::{BUILTIN, FenFlag, Loaded, VariantFlags, WeightsFlag};

const HASH_MB: usize = 16;

/// Play moves, and show the board, the legal moves and the evaluation term by term
#[derive(clap::Args)]
#[command(after_help = "Example:
  berolina board e2c4 Nf6 --nodes 100000")]
pub(crate) struct Args {
    /// Moves to play first, as coordinates or SAN
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,

    /// Search this many nodes for the best line
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,

    /// Search this deep for the best line
    #[arg(long, value_name = "N")]
    depth: Option<u32>,

    #[command(flatten)]
    fen: FenFlag,

    #[command(flatten)]
    variant: VariantFlags,

    #[command(flatten)]
    weights: WeightsFlag,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let Loaded { variant, weights, .. } =
        args.weights.load(BUILTIN, args.variant.given()?.as_ref(), console)?;
    let game = play(args.fen.get(&variant)?, &args.moves)?;
    let (position, outcome) = (game.position(), game.outcome());
    let mut legal = position.legal_moves().to_vec();
    legal.sort_by_key(Move::to_string);

    let mut json = json!({
        "variant": variant.to_string(),
        "fen": position.fen(),
        "legal": legal.iter().map(Move::to_string).collect::<Vec<_>>(),
        "result": outcome.map_or("*", |outcome| outcome.result().as_str()),
        "ending": outcome.map(|outcome| outcome.to_string()),
    });
    let mut text =
        format!("{}\n\nVariant  {variant}\nFEN      {}\n", position.board(), position.fen());
    if let Some(outcome) = outcome {
        writeln!(text, "Result   {} ({outcome})", outcome.result())?;
    } else {
        let sans: Vec<String> = legal.iter().map(|&mv| position.san(mv)).collect();
        let rows: Vec<String> = sans.chunks(12).map(|row| row.join(" ")).collect();
        writeln!(text, "Moves    {}", rows.join("\n         "))?;
        explain(position, &weights, &mut json, &mut text)?;
    }

    if outcome.is_none() && (args.nodes.is_some() || args.depth.is_some()) {
        let mut limits = Limits::default();
        (limits.nodes, limits.depth) = (args.nodes, args.depth);
        analyse(&game, &weights, &limits, console, &mut json, &mut text)?;
    }
    console.result(&json, text)
}

fn play(start: Position, moves: &[String]) -> Result<Game> {
    let mut game = Game::new(start);
    for (number, text) in (1..).zip(moves.iter().flat_map(|text| text.split_whitespace())) {
        let place = || format!("move {number} of the list, in {}", game.position().fen());
        if let Some(outcome) = game.outcome() {
            bail!("{}: {text} comes after the end of the game ({outcome})", place());
        }
        let mv = game.position().parse_move(text).with_context(place)?;
        game.play(mv);
    }
    Ok(game)
}

/// Adds each term's part in the evaluation, from White's side.
fn explain(
    position: &Position,
    weights: &Weights,
    json: &mut Value,
    text: &mut String,
) -> Result<()> {
    let total = weights.evaluate(position);
    let mut terms = Map::new();
    if let Some(trace) = Tracer::new(weights).trace(position) {
        writeln!(text, "\n{:<20} {:>7} {:>7} {:>8}", "Term", "mg", "eg", "blended")?;
        let (mg_share, eg_share) = trace.shares();
        for term in Term::all() {
            let (mut mg, mut eg) = (0, 0);
            for &(slot, count) in trace.counts() {
                if term.slots().contains(&(slot % Term::slot_count())) {
                    mg += count * i32::from(weights.all_values()[slot].mg);
                    eg += count * i32::from(weights.all_values()[slot].eg);
                }
            }
            let blended = f64::from(mg) * mg_share + f64::from(eg) * eg_share;
            terms.insert(term.name().to_owned(), json!({ "mg": mg, "eg": eg, "blended": blended }));
            if (mg, eg) != (0, 0) {
                writeln!(text, "{:<20} {mg:>7} {eg:>7} {blended:>8.1}", term.name())?;
            }
        }
        writeln!(text, "Phase {} of 24, endgame scale {} of 64", trace.phase(), trace.scale())?;
    } else {
        writeln!(text, "\nA known ending, in which the weights play no part")?;
    }
    writeln!(text, "Evaluation {total:+} centipawns for White")?;
    (json["evaluation"], json["terms"]) = (total.into(), terms.into());
    Ok(())
}

fn analyse(
    game: &Game,
    weights: &Weights,
    limits: &Limits,
    console: &Console,
    json: &mut Value,
    text: &mut String,
) -> Result<()> {
    let control = console.control();
    let found =
        Searcher::new(weights, HASH_MB).search(game, limits, control.cancel_flag(), &mut |_| {});
    control.check()?;
    let Some(best) = found.lines.first() else { return Ok(()) };

    let mut position = *game.position();
    let mut sans = Vec::new();
    for &mv in &best.line {
        sans.push(position.san(mv));
        position = position.play(mv);
    }
    let (score, mover) = (best.score, game.position().turn());
    writeln!(
        text,
        "\nSearch   {score} for {mover} at depth {}, {} nodes",
        best.depth, found.nodes
    )?;
    writeln!(text, "Line     {}", sans.join(" "))?;
    let line: Vec<String> = best.line.iter().map(Move::to_string).collect();
    let for_white = |value: i32| Some(value * mover.pick(1, -1));
    let (centipawns, mate_in) = match score {
        Score::Centipawns(centipawns) => (for_white(centipawns), None),
        Score::Mate(moves) => (None, for_white(moves)),
    };
    json["search"] = json!({
        "centipawns": centipawns,
        "mate_in": mate_in,
        "depth": best.depth,
        "nodes": found.nodes,
        "line": line,
    });
    Ok(())
}
