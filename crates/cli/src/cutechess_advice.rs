//! What to write in place of the flags of fastchess and Cute Chess.

/// Their flags, without the dash, and our way. Those that we have under the same name are left out.
const FLAGS: [(&str, &str); 26] = [
    ("concurrency", "use --threads N, which `match` also takes as --concurrency N"),
    ("engine", "name each player: uci:./new,name=new,option.Hash=64 uci:./old"),
    (
        "each",
        "--tc, --nodes, --depth, --move-time, --hash and --option NAME=VALUE apply to each player",
    ),
    ("rounds", "use --games N, which is their rounds times their games"),
    ("repeat", "leave it out: each opening is always played with both colours"),
    ("noswap", "there is no such choice: each opening is always played with both colours"),
    ("recover", "leave it out: an engine that fails is always restarted"),
    ("openings", "use --book FILE, with --shuffle for order=random and --book-plies N for plies=N"),
    ("pgnout", "use --out DIR; the games are in DIR/games.pgn"),
    ("epdout", "use --out DIR, and then `berolina records export DIR/match.games`"),
    (
        "sprt",
        "use --sprt E0,E1, with --alpha and --beta; for the bounds of Cute Chess, which are not \
         normalized as those of fastchess are, add --elo-model logistic",
    ),
    ("draw", "use --draw CP,MOVES,FROM,restart for score, movecount and movenumber"),
    (
        "resign",
        "use --resign CP,MOVES,one-sided for score and movecount, or --resign CP,MOVES for twosided=true",
    ),
    (
        "maxmoves",
        "the nearest is --max-plies N, which counts each side's moves and gives no result, not a draw",
    ),
    ("event", "use --tag Event=TEXT"),
    ("site", "use --tag Site=TEXT"),
    ("srand", "use --seed N"),
    ("tournament", "a round robin is the default; use --gauntlet for the other kind"),
    ("tb", "use --tables DIR, with tables from `berolina endgame`; Syzygy files are not read"),
    ("debug", "use --log FILE"),
    ("log", "use --log FILE"),
    ("config", "the same command resumes a match; --config FILE reads settings from TOML"),
    (
        "autosaveinterval",
        "leave it out: each game is saved as it ends, and the same command resumes",
    ),
    ("ratinginterval", "leave it out: the standings are shown as they change"),
    ("scoreinterval", "leave it out: the standings are shown as they change"),
    ("output", "use --json for a result that a program can read"),
];

/// Advice on the first word of a refused command line that looks like one of their flags.
pub(crate) fn on_flags(words: &[String], program: &clap::Command) -> Option<String> {
    let command = words.iter().find_map(|word| program.find_subcommand(word)).unwrap_or(program);
    let is_ours = |name: &str| {
        let mut flags = command.get_arguments().filter_map(clap::Arg::get_long_and_visible_aliases);
        flags.any(|names| names.contains(&name))
    };
    words.iter().find_map(|word| {
        let name = word.strip_prefix('-')?.trim_start_matches('-').split('=').next()?;
        match (FLAGS.iter().find(|(theirs, _)| *theirs == name), is_ours(name)) {
            (_, true) if word.starts_with("--") => None,
            (Some((_, ours)), _) => {
                Some(format!("`{word}` is a flag of fastchess or Cute Chess; here, {ours}"))
            }
            (None, true) => Some(format!("`{word}` takes two dashes here: --{name}")),
            (None, false) => None,
        }
    })
}
