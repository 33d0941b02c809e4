//! `berolina view`.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use berolina_io::write_atomically;
use berolina_records::{GameFiles, view};
use berolina_rules::Color;
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{Force, PgnFlags};

const DEFAULT_GAMES: usize = 1000;
const MAX_GAMES: usize = 5000;
const MAX_PLIES: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

/// Write one offline page that replays games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  berolina view games.pgn --out games.html")]
pub(crate) struct Args {
    /// A .games or PGN file, or a run's folder
    file: PathBuf,

    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,

    /// Start with the file's Nth game
    #[arg(long, value_name = "N", default_value = "1")]
    first: NonZero<usize>,

    /// The most games to show
    #[arg(long, value_name = "N", default_value_t = DEFAULT_GAMES)]
    games: usize,

    #[command(flatten)]
    pgn: PgnFlags,

    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    if !(1..=MAX_GAMES).contains(&args.games) {
        bail!(Usage::new(format!("--games must be from 1 to the limit of {MAX_GAMES}")));
    }
    args.force.check(&args.out, "html", console)?;
    let (file, first) = (args.file.display(), args.first.get());
    let mut source = GameFiles::new(&[&args.file], args.pgn.options()?.with_comments(true));
    let mut games = Vec::new();
    let (mut met, mut plies, mut text_bytes) = (0, 0, 0);
    for game in source.by_ref() {
        met += 1;
        if games.len() == args.games {
            let last = met - 1;
            console.warn(format_args!(
                "the page ends at game {last}; --first {met} shows the next ones"
            ));
            break;
        }
        let game = game?;
        if met >= first {
            plies += game.plies().len();
            ensure!(
                plies <= MAX_PLIES,
                "{file}: past the limit of {MAX_PLIES} plies in a page; lower --games"
            );
            let texts = game.comments().map(|(_, text)| text).chain(game.tags().map(|tag| tag.1));
            text_bytes +=
                texts.chain(Color::ALL.map(|it| game.player(it))).map(str::len).sum::<usize>();
            ensure!(
                text_bytes <= MAX_TEXT_BYTES,
                "{file}: past the limit of {MAX_TEXT_BYTES} bytes of text in a page; lower --games"
            );
            games.push(game);
        }
    }
    source.finish().iter().for_each(|note| console.warn(note));
    ensure!(met > 0, "{file} holds no games");
    ensure!(!games.is_empty(), "{file} ends at game {met}, before --first {first}");

    let title = match args.file.file_name().unwrap_or_default().to_string_lossy() {
        name if name == "-" => "Games".into(),
        name => name,
    };
    write_atomically(&args.out, view::page(&title, &games))?;
    let text =
        format!("Wrote games {first} to {} to {}", first + games.len() - 1, args.out.display());
    console.result(&json!({ "games": games.len() }), text)
}
