//! Looks up the FENs on standard input, and prints `win N`, `draw`, `loss N` or `unknown` for each:
//! the result for the side to move, and the plies to mate.
//!
//!     cargo run --release -p berolina-endings --example probe -- TABLES VARIANT < fens.txt

use std::error::Error;
use std::io::{self, BufWriter, Write};

use berolina_endings::{Tables, Verdict};
use berolina_rules::{Position, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, variant] = &arguments[..] else {
        return Err("usage: probe TABLES VARIANT".into());
    };
    let variant = Variant::parse(variant, &[])?;
    let tables = Tables::open(folder, [&variant])?;

    let mut out = BufWriter::new(io::stdout());
    for fen in io::stdin().lines() {
        match tables.probe(&Position::from_fen(&variant, &fen?)?) {
            Some(Verdict::Win { plies }) => writeln!(out, "win {plies}")?,
            Some(Verdict::Draw) => writeln!(out, "draw")?,
            Some(Verdict::Loss { plies }) => writeln!(out, "loss {plies}")?,
            None => writeln!(out, "unknown")?,
        }
    }
    Ok(out.flush()?)
}
