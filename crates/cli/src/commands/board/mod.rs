//! `berolina board`.

mod analysis;
mod mate;

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use berolina_engine::{Limits, Model, Tables, Term, Tracer};
use berolina_play::{Limit, Seconds};
use berolina_report::{Cell, Table};
use berolina_rules::{Game, Move, Position};
use serde_json::{Map, Value, json};

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    BUILTIN, EngineFlag, FenFlag, LimitFlags, TablesFlag, VariantFlags, WeightsFlag,
};

/// Play moves, and show the board, the legal moves and the evaluation term by term
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina board e2c4 Nf6 --nodes 100000
  berolina board e2c4 --engine uci:./eng --move-time 2 --multipv 3
  berolina board --fen '7k/5K1p/8/p7/P5N1/8/8/3n4 w - -' --variant chess --mate 3")]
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

    /// Search this long for the best line
    #[arg(long, value_name = "SECONDS", alias = "movetime")]
    move_time: Option<Seconds>,

    /// List every first move that mates in at most N moves, or prove that there is none
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Limits::MAX_MATE.into()))]
    mate: Option<u32>,

    /// How many lines to find
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    multipv: Option<u8>,

    #[command(flatten)]
    engine: EngineFlag,

    #[command(flatten)]
    tables: TablesFlag,

    #[command(flatten)]
    fen: FenFlag,

    #[command(flatten)]
    variant: VariantFlags,

    #[command(flatten)]
    weights: WeightsFlag,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let Args { nodes, depth, move_time, .. } = args;
    let limit = LimitFlags { tc: None, nodes, depth, move_time }.get();
    let engine = args.engine.given()?;
    let searches = limit.or(engine.as_ref().and_then(|engine| engine.limit())).is_some();
    if !searches && (args.multipv.is_some() || engine.as_ref().is_some_and(|it| !it.is_builtin())) {
        bail!(Usage::new("a search needs --nodes, --depth or --move-time"));
    }
    let files = (&args.variant, &args.weights);
    let player = args.engine.player(files, (limit, Limit::depth(1)), None, console)?;
    let variant = &player.variant;
    // An outside engine does not show its evaluation, so the terms are those of --weights.
    let model = match player.spec.model() {
        Some(model) if engine.is_none() || !args.weights.is_given() => model.clone(),
        _ => args.weights.load(BUILTIN, Some(variant), console)?.weights,
    };
    let game = play(args.fen.get(variant)?, &args.moves)?;
    let (position, outcome) = (game.position(), game.outcome());
    let tables = args.tables.open([variant])?;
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
        if !tables.is_empty() {
            look_up(position, &tables, &mut json, &mut text)?;
        }
        explain(position, &model, &mut json, &mut text)?;
    }

    if let Some(moves) = args.mate {
        mate::describe(&game, moves, console.control(), &mut json, &mut text)?;
    }
    if outcome.is_none() && searches {
        let count = args.multipv.unwrap_or(1).into();
        let found =
            analysis::search(&game, variant, &player.spec, &tables, count, console.control())?;
        found.describe(position, &mut json, &mut text)?;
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

/// Adds what the endgame tables say, if they hold the position.
fn look_up(
    position: &Position,
    tables: &Tables,
    json: &mut Value,
    text: &mut String,
) -> Result<()> {
    json["tables"] = Value::Null;
    let certain = tables.certain_verdict(position);
    let Some(verdict) = certain.or(tables.probe(position)) else { return Ok(()) };
    let (result, best) = (verdict.result(position.turn()), tables.best_move(position));
    let is_certain = certain.is_some();
    json["tables"] = json!({
        "result": result.as_str(),
        "mate_in": verdict.mate_in(),
        "move": best.map(|mv| mv.to_string()),
        "certain": is_certain,
    });
    let said = super::endgame::in_words(verdict, position, is_certain);
    let best =
        best.map(|mv| format!("; the best move is {}", position.san(mv))).unwrap_or_default();
    Ok(writeln!(text, "Tables   {said}{best}")?)
}

/// Adds each term's part in the evaluation, from White's side.
fn explain(position: &Position, model: &Model, json: &mut Value, text: &mut String) -> Result<()> {
    let (total, mut terms) = (model.evaluate(position), Map::new());
    let mut tracer = model.linear().map(Tracer::new);
    match model.linear().zip(tracer.as_mut().map(|tracer| tracer.trace(position))) {
        None => writeln!(text, "\nA network, whose evaluation has no terms")?,
        Some((_, None)) => writeln!(text, "\nA known ending, in which the weights play no part")?,
        Some((weights, Some(trace))) => {
            let mut table = Table::new(["Term", "mg", "eg", "blended"]);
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
                terms.insert(term.name().into(), json!({ "mg": mg, "eg": eg, "blended": blended }));
                if (mg, eg) != (0, 0) {
                    let [mg, eg] = [mg, eg].map(|value| Cell::number(value.into(), 0));
                    table.row([term.name().into(), mg, eg, Cell::number(blended, 1)]);
                }
            }
            let (table, phase, scale) = (table.to_text(), trace.phase(), trace.scale());
            writeln!(text, "\n{table}Phase {phase} of 24, endgame scale {scale} of 64")?;
        }
    }
    writeln!(text, "Evaluation {total:+} centipawns for White")?;
    (json["evaluation"], json["terms"]) = (total.into(), terms.into());
    Ok(())
}
