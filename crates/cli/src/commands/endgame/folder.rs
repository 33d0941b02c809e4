//! Work on a whole folder of tables: filling it, verifying it, and the atlas.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use berolina_endings::{Material, Tables, generate};
use berolina_io::write_atomically;
use berolina_rules::{Pawn, Variant};
use serde_json::{Value, json};

use crate::console::Console;
use crate::exit::Usage;

pub(super) fn fill(
    folder: &Path,
    variant: &Variant,
    men: usize,
    verifies: bool,
    console: &Console,
) -> Result<()> {
    let started = Instant::now();
    let generated = generate(folder, variant, men, console.control())?;
    let (seconds, endings) = (started.elapsed().as_secs_f64(), Material::all(variant, men));

    let mut json = json!({
        "variant": variant.to_string(),
        "tables": endings.len(),
        "solved": generated.solved.len(),
        "bytes": generated.bytes,
        "seconds": seconds,
    });
    let mut text = format!(
        "{} holds all {} endings of up to {men} men for {variant}, in {:.1} MB. Solved {} of them \
         in {seconds:.1} s.",
        folder.display(),
        endings.len(),
        generated.bytes as f64 / 1e6,
        generated.solved.len(),
    );
    if verifies {
        verify(&generated.tables, variant, &endings, console)?.report(&mut json, &mut text);
    }
    console.result(&json, text)
}

/// The number of positions that passed the verifier.
pub(super) struct Verified(u64);

impl Verified {
    pub(super) fn report(self, json: &mut Value, text: &mut String) {
        json["verified"] = self.0.into();
        *text =
            format!("{}\nAll {} positions agree with their successors.", text.trim_end(), self.0);
    }
}

pub(super) fn verify(
    tables: &Tables,
    variant: &Variant,
    endings: &[Material],
    console: &Console,
) -> Result<Verified> {
    let mut positions = 0;
    for (done, &material) in (0..).zip(endings) {
        console.control().progress("Verifying endings", done, endings.len() as u64);
        positions += berolina_endings::verify(tables, variant, material, console.control())?;
    }
    Ok(Verified(positions))
}

pub(super) fn write_atlas(
    folder: &Path,
    own_pawns: Vec<Pawn>,
    men: usize,
    out: &Path,
    console: &Console,
) -> Result<()> {
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
        bail!(Usage::new(format!("{} must end in .html", out.display())));
    }
    let pawns: Vec<Pawn> = Pawn::builtin().into_iter().chain(own_pawns).collect();
    let mut tables = Tables::default();
    for pawn in &pawns {
        let control = console.control().part(pawn.name());
        let generated = generate(folder, &Variant::symmetric(pawn.clone()), men, &control)?;
        tables = tables.union(&generated.tables);
    }
    write_atomically(
        out,
        berolina_study::atlas::page(&tables, &pawns, console.control())?.to_html()?,
    )?;
    console.result(&json!({ "atlas": out }), format!("Wrote {}", out.display()))
}
