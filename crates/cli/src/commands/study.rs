//! `berolina study`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use berolina_records::Shard;
use berolina_rules::{Color, Pawn, Variant};
use berolina_study::{
    Budget, EngineSource, Error, Experiment, OpeningRule, Plan, Review, Study, Summary,
};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::console::Console;
use crate::exit::Usage;
use crate::flags::{
    BUILTIN, ConfigFile, ConfigFlag, ForeignWeights, MATERIAL, OutFolder, PawnFlags, Seed, Threads,
    read_pawn,
};

/// The flags that only matter when the study plays its own games.
const PLAYING: [&str; 10] = [
    "games",
    "nodes",
    "primary_nodes",
    "fen",
    "book",
    "weights",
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

    /// Games of each variant at each budget, and the most in any other experiment
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// The budgets, in nodes a move
    #[arg(long, value_name = "N,N,N", value_delimiter = ',')]
    nodes: Vec<u64>,

    /// The budget of the verdicts [default: the middle one, or the larger of two in the middle]
    #[arg(long, value_name = "N")]
    primary_nodes: Option<u64>,

    /// How far from 0.5 White's score may lie in a balanced game [default: 0.05]
    #[arg(long, value_name = "X")]
    margin: Option<f64>,

    /// Start from this position
    #[arg(long, conflicts_with = "book")]
    fen: Option<String>,

    /// Start from the openings of an EPD or PGN book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    variants: Vec<String>,
    pawns: Vec<PathBuf>,
    control: Option<bool>,
    #[serde(deserialize_with = "one_or_more")]
    weights: Vec<PathBuf>,
    book: Option<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
    margin: Option<f64>,
    budgets: Option<Vec<Budget>>,
    primary_nodes: Option<u64>,
    fen: Option<String>,
    openings: OpeningRule,
    odds: Option<Experiment>,
    doubling: Option<Experiment>,
    first_moves: Option<Experiment>,
    engines: EngineSource,
    training: Option<berolina_train::Plan>,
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

impl Config {
    fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        plan.margin = self.margin.unwrap_or(plan.margin);
        plan.budgets = self.budgets.clone().unwrap_or(plan.budgets);
        plan.odds = self.odds.unwrap_or(plan.odds);
        plan.doubling = self.doubling.unwrap_or(plan.doubling);
        plan.first_moves = self.first_moves.unwrap_or(plan.first_moves);
        plan.training = self.training.clone().unwrap_or(plan.training);
        (plan.primary_nodes, plan.fen) = (self.primary_nodes, self.fen.clone());
        (plan.openings, plan.engines) = (self.openings, self.engines);
        plan
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    if let Some(folder) = args.out.given().filter(|_| args.report) {
        return conclude(&Study::report_stored(folder, console.control())?, folder, console);
    }
    let (config, file): (Config, _) = args.config.load("study")?;
    let mut pawns = args.pawns.pawns()?;
    for path in &config.pawns {
        pawns.push(read_pawn(&file.resolve(path))?);
    }
    // The config is checked alone first, so that its faults are given with their lines.
    Study::new(&[], &config.plan(), 0).map_err(|error| match &error {
        Error::Setting { key, .. } => file.error_at(key, &error),
        _ => error.into(),
    })?;
    if !args.from.is_empty() {
        return review(&args, &config, pawns, console);
    }

    let study = args.study(&config, &file, &pawns, console)?;
    let folder = args.out.get("study", study.fingerprint(), console);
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
    fn study(
        &self,
        config: &Config,
        file: &ConfigFile,
        pawns: &[Pawn],
        console: &Console,
    ) -> Result<Study> {
        let variants = self.variants(config, file, pawns)?;
        let sources: Vec<PathBuf> = match &self.weights[..] {
            [] => config.weights.iter().map(|path| file.resolve_weights(path)).collect(),
            flagged => flagged.to_vec(),
        };
        let mut plan = self.plan(config);
        let mut given = Vec::new();
        for source in &sources {
            if source == Path::new(BUILTIN) {
                plan.engines = EngineSource::Builtin;
            } else if source == Path::new(MATERIAL) {
                plan.engines = EngineSource::Material;
            } else {
                // A file that fits none of the variants is taken as meant for the first after the
                // control.
                let own = self.foreign.load(source, None, console)?.weights;
                let meant = variants.iter().find(|variant| own.fits(variant));
                let meant =
                    meant.or_else(|| variants.iter().find(|&variant| *variant != Variant::chess()));
                given.push(self.foreign.load(source, meant.or(variants.first()), console)?.weights);
            }
        }
        if self.train {
            plan.engines = EngineSource::Train;
        }

        let mut study =
            Study::new(&variants, &plan, self.seed.get(config.seed, console)).map_err(as_usage)?;
        given.into_iter().for_each(|weights| study.add_weights(weights));
        let configured_book = config.book.as_ref().filter(|_| self.fen.is_none());
        if let Some(book) = self.book.clone().or(configured_book.map(|book| file.resolve(book))) {
            study.read_book(book, console.control()).map_err(as_usage)?;
        }
        study.threads = self.threads.get(config.threads)?;
        Ok(study)
    }

    fn plan(&self, config: &Config) -> Plan {
        let mut plan = config.plan();
        plan.margin = self.margin.unwrap_or(plan.margin);
        plan.fen = self.fen.clone().or(plan.fen.filter(|_| self.book.is_none()));
        if !self.nodes.is_empty() {
            plan.set_nodes(&self.nodes);
        }
        plan.primary_nodes = self.primary_nodes.or(plan.primary_nodes);
        if let Some(games) = self.games {
            plan.set_games(games);
        }
        plan
    }

    /// The control comes first, so that a variant added later extends the list.
    fn variants(&self, config: &Config, file: &ConfigFile, pawns: &[Pawn]) -> Result<Vec<Variant>> {
        let with_control = !self.no_control && config.control.unwrap_or(true);
        let mut variants: Vec<Variant> = with_control.then(Variant::chess).into_iter().collect();
        let configured = config.variants.iter().map(|name| Variant::parse(name, pawns));
        let configured: Vec<_> =
            configured.collect::<Result<_, _>>().map_err(|e| file.error_at("variants", e))?;
        // A --pawn given alone is the subject, even with a preset that lists only built-in
        // variants.
        let overridden = pawns.len() > config.pawns.len()
            && configured.iter().all(|it| Variant::builtin().contains(it));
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

fn review(args: &Args, config: &Config, pawns: Vec<Pawn>, console: &Console) -> Result<()> {
    let mut review = Review::new(&args.from);
    review.variant = match (&args.variants[..], &pawns[..]) {
        ([name], _) => Some(Variant::parse(name, &pawns).map_err(Usage::new)?),
        ([], [pawn]) => Some(Variant::symmetric(pawn.clone())),
        ([], _) => None,
        _ => bail!(Usage::new(
            "with --from, --variant is that of games that name none, so give it only once"
        )),
    };
    (review.pawns, review.margin) = (pawns, args.plan(config).margin);
    let folder = args.out.get("study", review.fingerprint()?, console);
    conclude(&review.run(&folder, console.control()).map_err(as_usage)?, &folder, console)
}

fn as_usage(error: Error) -> anyhow::Error {
    match error {
        Error::Setting { .. } => Usage::new(error).into(),
        other => other.into(),
    }
}

fn conclude(summary: &Summary, folder: &Path, console: &Console) -> Result<()> {
    console.result(
        summary,
        format_args!("{summary}\nReport: {}", folder.join("report.html").display()),
    )
}
