//! `berolina study`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use berolina_engine::Model;
use berolina_job::REPORT_FILE;
use berolina_protocol::Failure;
use berolina_records::Shard;
use berolina_rules::{Color, Game, Pawn, Variant};
use berolina_selfplay::Limit;
use berolina_study::{EngineSource, Error, Plan, Review, Study, Summary};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::config::{Config, ConfigFlag, unchecked};
use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    BUILTIN, BookFlag, EngineFlag, ForeignWeights, MATERIAL, OutFolder, PawnFlags, Seed, SkipBad,
    TablesFlag, Threads,
};
use crate::players::{PlayerConfig, PlayerFactory};

/// The flags that only matter when the study plays its own games.
const PLAYING: [&str; 12] = [
    "games",
    "nodes",
    "primary_nodes",
    "fen",
    "book",
    "tables",
    "weights",
    "engine",
    "train",
    "no_control",
    "until",
    "shard",
];

/// Measure whether variants are balanced, beside orthodox chess
#[derive(clap::Args)]
#[command(after_help = "Examples:
  berolina study
  berolina study --pawn graz.toml
  berolina study --config long --out runs/long
  berolina study --engine uci:./fairy-stockfish
  berolina study --from games.pgn

With no --variant, it studies the Berolina pawn, or each --pawn: against its own kind, and against
an orthodox army with both colours. A pawn of your own gets its engine trained first. The same
command resumes a study. `berolina preset study-preview` prints every setting.")]
pub(crate) struct Args {
    #[command(flatten)]
    out: OutFolder,

    /// A variant to study; may repeat
    #[arg(long = "variant", value_name = "V")]
    variants: Vec<String>,

    #[command(flatten)]
    pawns: PawnFlags,

    /// Play nothing, and study the games in these record or PGN files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = PLAYING)]
    from: Vec<PathBuf>,

    #[command(flatten)]
    skip_bad: SkipBad,

    /// Games of each variant at each budget, and the most in any other experiment
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// The budgets, in nodes a move
    #[arg(long, value_name = "N,N,N", value_delimiter = ',')]
    nodes: Vec<u64>,

    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    engine: EngineFlag,

    /// Weights for the variants that they fit; may repeat. `builtin` or `material` serves the rest
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,

    #[command(flatten)]
    foreign: ForeignWeights,

    /// Train every variant's engine first, by one recipe
    #[arg(long)]
    train: bool,

    /// Leave out orthodox chess
    #[arg(long)]
    no_control: bool,

    /// Pause before any of the study's games
    #[arg(long, value_name = "STEP", conflicts_with = "shard")]
    until: Option<Step>,

    /// Only play this shard, after --until engines; the command without it merges and reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Play nothing, and report on the games that the folder holds so far
    #[arg(long, requires = "out", conflicts_with_all = PLAYING)]
    #[arg(conflicts_with_all = ["from", "variants", "margin"])]
    report: bool,

    #[command(flatten)]
    tables: TablesFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Step {
    /// Check the settings, and store them in the folder
    Plan,
    /// Also put the engines' weights there, training any that need it
    Engines,
}

#[derive(clap::Args, Serialize)]
struct SettingFlags {
    /// The budget of the verdicts [default: the middle one, or the larger of two in the middle]
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    primary_nodes: Option<u64>,

    /// How far from 0.5 White's score may lie in a balanced game [default: 0.05]
    #[arg(long, value_name = "X")]
    margin: Option<f64>,

    /// Start from this position
    #[arg(long, conflicts_with = "book")]
    fen: Option<String>,
}

/// What is studied, and with which weights.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Subjects {
    variants: Vec<String>,
    control: Option<bool>,
    #[serde(deserialize_with = "one_or_more")]
    weights: Vec<PathBuf>,
}

/// Other commands take one file under this key, so a study does too.
fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a file or a list of files")]
    enum Files {
        One(PathBuf),
        More(Vec<PathBuf>),
    }
    Ok(match Files::deserialize(deserializer)? {
        Files::One(file) => vec![file],
        Files::More(files) => files,
    })
}

pub(crate) fn run(mut args: Args, console: &Console) -> Result<()> {
    let mut config = args.config.load("study", &args.settings, console)?;
    if let Some(folder) = args.out.given().filter(|_| args.report) {
        warn_of_idle_settings(&args, &config, &[], "--report", console);
        return conclude(&Study::report_stored(folder, console.control())?, folder, console);
    }
    // A start given as a flag replaces the config's, whichever kind each is.
    let (book_is_flag, fen_is_flag) = (args.book.path().is_some(), args.settings.fen.is_some());
    let Args { pawns, book, engine, tables, seed, threads, .. } = &mut args;
    config.fill([pawns, book, engine, tables, seed, threads])?;
    let subjects: Subjects = config.take(unchecked)?;
    let mut plan = config.finish(Plan::check)?;
    if !args.from.is_empty() {
        warn_of_idle_settings(&args, &config, &["margin", "pawns", "threads"], "--from", console);
        return review(&args, plan.margin, console);
    }

    if args.skip_bad.skip_bad {
        console.no_effect("--skip-bad", "without --from");
    }
    plan.fen = plan.fen.filter(|_| !book_is_flag);
    let book = args.book.path().filter(|_| !fen_is_flag);
    let (study, _players) = args.study(plan, &subjects, book, &config, console)?;
    let folder = args.out.get("study", &study.identity(), console)?;
    if let Some(shard) = args.shard {
        study.play_shard(&folder, shard, console.control()).map_err(|error| match error {
            Error::NotReady { .. } => {
                anyhow!("{error}; run the command with `--until engines` first")
            }
            other => other.into(),
        })?;
        console.result(&json!({ "shard": shard.to_string() }), format_args!("Played shard {shard}"))
    } else if let Some(step) = args.until {
        match step {
            Step::Plan => study.set_up(&folder, console.control())?,
            Step::Engines => study.provide_engines(&folder, console.control())?,
        }
        console.result(
            &json!({ "games": study.games() }),
            format_args!("Set up a study of {} games", study.games()),
        )
    } else {
        conclude(&study.run(&folder, console.control())?, &folder, console)
    }
}

impl Args {
    fn study<'a>(
        &'a self,
        mut plan: Plan,
        subjects: &Subjects,
        book: Option<&Path>,
        config: &Config<'_>,
        console: &'a Console,
    ) -> Result<(Study, PlayerFactory<'a>)> {
        let players = Vec::from_iter(self.engine.given()?);
        let files = (&self.pawns, &self.foreign);
        let factory = self.engine.outside.factory(&players, files, self.out.given(), console)?;
        let mut variants = self.variants(subjects, config)?;
        if let Some(player) = players.first() {
            let has_weights = !self.weights.is_empty() || !subjects.weights.is_empty();
            if player.is_builtin() && (self.train || has_weights) {
                console.no_effect("--weights or --train", "when --engine names the weights");
            } else if self.variants.is_empty() && subjects.variants.is_empty() {
                variants.retain(|it| it.is_symmetric() || offers(player, it, &factory, console));
            }
        }
        let mut given = Vec::new();
        let configured = subjects.weights.iter().map(|source| config.weights(source));
        let configured = configured.collect::<Result<Vec<_>>>()?;
        for source in if self.weights.is_empty() { &configured } else { &self.weights } {
            match source.to_str() {
                Some(BUILTIN) => plan.engines = EngineSource::Builtin,
                Some(MATERIAL) => plan.engines = EngineSource::Material,
                _ => given.extend(self.models(source, &variants, console)?),
            }
        }
        plan.engines = if self.train { EngineSource::Train } else { plan.engines };
        if !self.nodes.is_empty() {
            plan.set_nodes(&self.nodes);
        }
        plan.primary_nodes = self.settings.primary_nodes.or(plan.primary_nodes);
        self.games.inspect(|&games| plan.set_games(games));

        let mut study = Study::new(&variants, &plan, self.seed.get(console)).map_err(as_usage)?;
        study.threads = self.threads.get()?;
        study.tables = self.tables.open(&variants)?;
        given.into_iter().for_each(|model| study.add_weights(model));
        book.map_or(Ok(()), |book| study.read_book(book, console.control())).map_err(as_usage)?;

        for player in &players {
            if player.limit().is_some() {
                bail!(Usage::new(
                    "a study's player has no limit of its own; --nodes sets the budgets"
                ));
            }
            for variant in &variants {
                let player = factory.make(player, &players, variant, Limit::default())?;
                study.set_player(variant, player, console.control())?;
            }
        }
        Ok((study, factory))
    }

    /// A built-in model serves every variant, and a file those that it fits. One that fits none is
    /// taken as meant for the first after the control.
    fn models(&self, source: &Path, variants: &[Variant], console: &Console) -> Result<Vec<Model>> {
        let load = |variant| Ok(self.foreign.load(source, variant, console)?.weights);
        if Model::is_keyword(source) {
            return variants.iter().map(|variant| load(Some(variant))).collect();
        }
        let own = load(None)?;
        let meant = variants.iter().find(|variant| own.fits(variant));
        let meant = meant.or_else(|| variants.iter().find(|&variant| *variant != Variant::chess()));
        Ok(vec![load(meant.or(variants.first()))?])
    }

    /// The control comes first, so that a variant added later extends the list.
    fn variants(&self, subjects: &Subjects, config: &Config<'_>) -> Result<Vec<Variant>> {
        let pawns: &[Pawn] = &self.pawns.pawns()?;
        let with_control = !self.no_control && subjects.control.unwrap_or(true);
        let mut variants: Vec<Variant> = with_control.then(Variant::chess).into_iter().collect();
        let configured = subjects.variants.iter().map(|name| Variant::parse(name, pawns));
        let configured: Vec<_> =
            configured.collect::<Result<_, _>>().map_err(|e| config.error_at("variants", e))?;
        // A --pawn given alone is the subject, even with a preset that lists only built-in
        // variants.
        let overridden =
            self.pawns.flagged() > 0 && configured.iter().all(|it| Variant::builtin().contains(it));
        if !self.variants.is_empty() {
            for name in &self.variants {
                variants.push(Variant::parse(name, pawns).map_err(Usage::new)?);
            }
        } else if !configured.is_empty() && !overridden {
            variants.extend(configured);
        } else {
            let [berolina, orthodox] =
                [Variant::berolina(), Variant::chess()].map(|it| it.pawn(Color::White).clone());
            for pawn in if pawns.is_empty() { std::slice::from_ref(&berolina) } else { pawns } {
                let mixed = Variant::new(pawn.clone(), orthodox.clone());
                variants.extend([
                    Variant::parse(pawn.name(), pawns)?,
                    mixed.clone(),
                    mixed.swapped(),
                ]);
            }
        }
        Ok(variants)
    }
}

/// Few engines can set unlike armies against each other, so the default study goes on without them.
fn offers(
    player: &PlayerConfig,
    variant: &Variant,
    factory: &PlayerFactory<'_>,
    console: &Console,
) -> bool {
    let Ok(player) = factory.make(player, &[], variant, Limit::nodes(1)) else { return true };
    match player.try_out(variant, &Game::new(variant.start()), console.control()) {
        Err(berolina_selfplay::Error::Engine { player, cause, .. })
            if matches!(*cause, Failure::Unsupported(_)) =>
        {
            console.warn(format_args!("{variant} is left out: {player} {cause}"));
            false
        }
        // Any other fault comes again when the study tries the player.
        _ => true,
    }
}

/// For a way of running that plays nothing, and so has a use only for the `used` keys.
fn warn_of_idle_settings(
    args: &Args,
    config: &Config<'_>,
    used: &[&str],
    way: &str,
    console: &Console,
) {
    let keys = config.keys().filter(|key| !used.contains(key) && *key != "seed");
    let idle: Vec<_> = keys.chain(args.seed.is_given().then_some("seed")).collect();
    if !idle.is_empty() {
        console.no_effect(format_args!("`{}`", idle.join("`, `")), format_args!("with {way}"));
    }
}

fn review(args: &Args, margin: f64, console: &Console) -> Result<()> {
    let (mut review, pawns) = (Review::new(&args.from), args.pawns.pawns()?);
    review.variant = match (&args.variants[..], &pawns[..]) {
        ([name], _) => Some(Variant::parse(name, &pawns).map_err(Usage::new)?),
        ([], [pawn]) => Some(Variant::symmetric(pawn.clone())),
        ([], _) => None,
        _ => bail!(Usage::new(
            "with --from, --variant is that of games that name none, so give it only once"
        )),
    };
    (review.pawns, review.margin, review.skip_bad) = (pawns, margin, args.skip_bad.skip_bad);
    let reading = review.read(console.control())?;
    let folder = args.out.get("study", &reading.settings, console)?;
    conclude(&reading.write(&folder)?, &folder, console)
}

fn as_usage(error: Error) -> anyhow::Error {
    match error {
        Error::Setting { .. } => Usage::new(error).into(),
        other => other.into(),
    }
}

fn conclude(summary: &Summary, folder: &Path, console: &Console) -> Result<()> {
    console
        .result(summary, format_args!("{summary}\nReport: {}", folder.join(REPORT_FILE).display()))
}
