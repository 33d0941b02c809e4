//! `berolina endgame`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use berolina_engine::endgame::{self, Census, Verdict};
use berolina_job::write_atomically;
use berolina_plot::{Chart, sheet_png, sheet_svg};
use berolina_rules::{Color, Pawn, Position, Square, Variant};
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, VariantFlags};

/// Solve king and pawn against king exactly, for any pawn
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina endgame KPvK --variant sergeant --out holds.svg
  berolina endgame KPvK --fen 'k7/8/1K6/P7/8/8/8/8 w - - 0 1'

The counts are for White's pawn. In a position given by --fen, either side may have the pawn.")]
pub(crate) struct Args {
    /// The ending
    #[arg(value_parser = ["KPvK"], ignore_case = true)]
    ending: String,

    /// Solve this position, and map the squares from which the defender's king holds it
    #[arg(long)]
    fen: Option<String>,

    /// Draw the map of where the defender holds, as SVG or PNG
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    out: Option<PathBuf>,

    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    variant: VariantFlags,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let variant = args.variant.get()?;
    if let Some(fen) = &args.fen {
        return solve_position(
            &Position::from_fen(&variant, fen).context("--fen")?,
            &variant,
            console,
        );
    }
    let pawn = variant.pawn(Color::White);
    if let Some(out) = &args.out {
        args.force.check(out)?;
        draw(pawn, out)?;
    }
    let table = endgame::king_and_pawn(pawn.kind());
    let mut text = format!("King and {} pawn against king\n", pawn.name());
    for turn in Color::ALL {
        let Census { legal, white_wins, longest_mate, .. } = table.census(turn);
        let share = 100.0 * f64::from(white_wins) / f64::from(legal);
        writeln!(
            text,
            "\n{turn} to move: White wins {white_wins} of {legal} placements ({share:.1}%)"
        )?;
        writeln!(
            text,
            "The longest mate takes {longest_mate} moves. Percent drawn, by the pawn's square:"
        )?;
        let drawn = table.draw_shares(turn);
        text += &board(|square| match drawn[square.index()] {
            share if share.is_nan() => ".".to_owned(),
            share => format!("{:.0}", 100.0 * share),
        });
    }
    console.result(&counts(pawn), text)
}

fn counts(pawn: &Pawn) -> serde_json::Value {
    let [white, black] = Color::ALL.map(|turn| endgame::king_and_pawn(pawn.kind()).census(turn));
    json!({
        "pawn": pawn.name(),
        "white_to_move": { "legal": white.legal, "white_wins": white.white_wins },
        "black_to_move": { "legal": black.legal, "white_wins": black.white_wins },
        "longest_mate": white.longest_mate.max(black.longest_mate),
    })
}

fn draw(pawn: &Pawn, out: &Path) -> Result<()> {
    let maps = Color::ALL.map(|turn| Chart::from(berolina_study::defence_map(pawn, turn)));
    let picture = match out.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "svg" => sheet_svg(&maps)?.into_bytes(),
        Some(extension) if extension == "png" => sheet_png(&maps)?,
        _ => bail!(Usage::new(format!("{} must end in .svg or .png", out.display()))),
    };
    Ok(write_atomically(out, picture)?)
}

fn solve_position(position: &Position, variant: &Variant, console: &Console) -> Result<()> {
    let Some(verdict) = endgame::probe(position) else {
        bail!("--fen must have the two kings, at most one other man, and no castling rights");
    };
    let (winner, mate_in) = match verdict {
        Verdict::Win { plies } => (Some(position.turn()), Some(plies.div_ceil(2))),
        Verdict::Loss { plies } => (Some(!position.turn()), Some(plies / 2)),
        Verdict::Draw => (None, None),
    };
    let mut line = Vec::new();
    let mut now = *position;
    // Best play in a draw goes on for ever, so one move is shown.
    while let Some(mv) = endgame::best_move(&now).filter(|_| winner.is_some() || line.is_empty()) {
        line.push((mv.to_string(), now.san(mv)));
        now = now.play(mv);
    }
    let (coordinates, sans): (Vec<_>, Vec<_>) = line.into_iter().unzip();

    let mut text = match winner.zip(mate_in) {
        Some((winner, 0)) => format!("{winner} has given mate\n"),
        Some((winner, moves)) => format!("{winner} mates in {moves}\n"),
        None => "Draw\n".to_owned(),
    };
    if !sans.is_empty() {
        writeln!(text, "Best play: {}", sans.join(" "))?;
    }
    let strong =
        if position.board().by_color(Color::Black).several() { Color::Black } else { Color::White };
    writeln!(
        text,
        "\nThe {} king holds on each =, and elsewhere is mated in:",
        strong.pick("black", "white")
    )?;
    text += &board(|square| with_defender_on(square, position, !strong, variant));

    let mut json = counts(variant.pawn(strong));
    json["fen"] = position.fen().into();
    json["result"] = winner.map_or("1/2-1/2", |winner| winner.pick("1-0", "0-1")).into();
    json["mate_in"] = mate_in.into();
    json["line"] = coordinates.into();
    console.result(&json, text)
}

/// What stands on a square, or else how the position ends with the defender's king moved there.
fn with_defender_on(
    square: Square,
    position: &Position,
    defender: Color,
    variant: &Variant,
) -> String {
    let mut board = *position.board();
    let king = board.piece_at(position.king(defender));
    board.set(position.king(defender), None);
    if let Some(piece) = board.piece_at(square) {
        return piece.letter().to_string();
    }
    board.set(square, king);
    match Position::from_board(variant, &board, position.turn())
        .ok()
        .and_then(|moved| endgame::probe(&moved))
    {
        Some(Verdict::Win { plies } | Verdict::Loss { plies }) => plies.div_ceil(2).to_string(),
        Some(Verdict::Draw) => "=".to_owned(),
        None => ".".to_owned(),
    }
}

fn board(label: impl Fn(Square) -> String) -> String {
    let row = |name: String, cells: [String; 8]| {
        name + &cells.map(|cell| format!("{cell:>4}")).concat() + "\n"
    };
    let rank = |rank: u8| {
        row(
            (rank + 1).to_string(),
            std::array::from_fn(|file| label(Square::new(file as u8, rank))),
        )
    };
    let files =
        row(" ".to_owned(), std::array::from_fn(|file| char::from(b'a' + file as u8).to_string()));
    (0..8).rev().map(rank).chain([files]).collect()
}
