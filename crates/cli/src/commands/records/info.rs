//! `berolina records info`.

use std::path::PathBuf;

use anyhow::Result;
use berolina_records::{GameFiles, Header, Shard, Totals};
use berolina_report::Table;

use crate::console::Console;
use crate::flags::PgnFlags;

pub(super) fn run(files: &[PathBuf], pgn: &PgnFlags, console: &Console) -> Result<()> {
    let mut games = GameFiles::new(files, pgn.options()?).noting_duplicates();
    let totals = games.totals(console.control())?;
    let mut json = serde_json::to_value(&totals)?;
    let mut table = Table::new(["", ""]);
    let mut row = |name: &str, value: &dyn ToString| {
        table.row([name, &value.to_string()]);
    };
    add_totals(&totals, &mut row);
    if let (Some(header), [_]) = (games.header(), games.paths()) {
        let bytes = games.bytes();
        let each = format!(" ({:.2} a ply)", bytes as f64 / totals.plies as f64);
        row("Bytes", &format!("{bytes}{}", if totals.plies > 0 { &each } else { "" }));
        add_header(header, &mut row);
        json["bytes"] = bytes.into();
        json["seed"] = header.seed().into();
        json["signature"] = header.signature().into();
        json["shard"] = header.shard().to_string().into();
        json["settings"] = header.settings().collect();
    }
    console.result(&json, table.to_text())
}

fn add_totals(totals: &Totals, row: &mut impl FnMut(&str, &dyn ToString)) {
    let finished = totals.white_wins + totals.draws + totals.black_wins;
    let share = |games: u64| match finished {
        0 => games.to_string(),
        _ => format!("{games} ({:.1}%)", 100.0 * games as f64 / finished as f64),
    };
    row("Games", &totals.games);
    totals.variants.iter().for_each(|(variant, games)| row(&format!("  {variant}"), games));
    row("Plies", &totals.plies);
    row("Quiet positions", &totals.quiet_positions);
    row("White wins", &share(totals.white_wins));
    row("Draws", &share(totals.draws));
    row("Black wins", &share(totals.black_wins));
    let oddities = [
        ("No result", totals.games - finished),
        ("Forfeits", totals.forfeits),
        ("Duplicates", totals.duplicates),
        ("Skipped", totals.skipped),
    ];
    oddities.iter().filter(|(_, games)| *games > 0).for_each(|(name, games)| row(name, games));
    if totals.games > 0 {
        row("Endings", &"");
    }
    totals.endings.iter().for_each(|(ending, games)| row(&format!("  {ending}"), games));
}

fn add_header(header: &Header, row: &mut impl FnMut(&str, &dyn ToString)) {
    row("Run", &"");
    row("  seed", &header.seed());
    row("  search signature", &header.signature());
    if header.shard() != Shard::WHOLE {
        row("  shard", &header.shard());
    }
    header.settings().for_each(|(name, value)| row(&format!("  {name}"), &value));
}
