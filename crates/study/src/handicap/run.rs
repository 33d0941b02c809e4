//! A search for a handicap, from its settings to its folder.

use std::path::{Path, PathBuf};

use berolina_io::{ContentHash, Control, InvalidSetting};
use berolina_play::job::{Identity, Job};
use berolina_play::{PlayerSpec, all_cores};
use berolina_rules::{Color, Game, Setup, Variant};

use crate::Error;
use crate::explorer::{Explorer, one_start};
use crate::handicap::arena::FolderArena;
use crate::handicap::handicap::{Armies, Handicap, read_fen};
use crate::handicap::search::{self, Measurement};
use crate::handicap::{Plan, Summary, list, report, usual};
use crate::playouts::{Session, book_of};

const JOB: &str = "handicap";

/// A run that looks for a start at which two armies are even. Army A has White in its variant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HandicapSearch {
    armies: Armies,
    explorer: Explorer,
    plan: Plan,
    handicaps: Vec<Handicap>,
    /// The name of the user's list, if the handicaps come from one.
    list: Option<PathBuf>,
    warnings: Vec<String>,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
}

impl HandicapSearch {
    /// A search among the usual handicaps, with one player for both armies.
    ///
    /// # Errors
    /// If a setting of the plan cannot be used.
    pub fn new(
        variant: &Variant,
        player: PlayerSpec,
        plan: &Plan,
        seed: u64,
    ) -> Result<Self, Error> {
        plan.check()?;
        let bad_fen = |cause| InvalidSetting::new("fen", format!("cannot be used: {cause}"));
        let base = read_fen(variant, one_start(variant, plan.fen.as_deref())?);
        let armies = Armies::new(variant, base.map_err(bad_fen)?);
        armies.handicap(String::new(), Setup::of(&armies.base), None).map_err(bad_fen)?;

        let mut plan = plan.clone();
        (plan.fen, plan.fresh_games) = (Some(armies.base.fen()), Some(plan.fresh_games()));
        Ok(Self {
            explorer: Explorer::new(
                variant,
                player,
                (plan.openings, plan.resign, &plan.adaptation),
                seed,
            ),
            handicaps: usual::handicaps(&armies),
            armies,
            plan,
            list: None,
            warnings: Vec::new(),
            threads: all_cores(),
        })
    }

    /// Tries the handicaps in `text` instead, which messages will call `name`. Each line is a FEN
    /// with army A as White, or words such as `chess gives its b-knight for the a-pawn`.
    ///
    /// # Errors
    /// If a line cannot be read, or there is none.
    pub fn with_list(mut self, text: &str, name: impl AsRef<Path>) -> Result<Self, Error> {
        (self.handicaps, self.warnings) = list::parse(&self.armies, text, name.as_ref())?;
        self.list = Some(name.as_ref().to_owned());
        Ok(self)
    }

    /// A hash of all that decides the run, apart from its size and from which model is shipped.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        Ok(self.explorer.fingerprint(self.identity(&self.explorer)?))
    }

    fn identity(&self, explorer: &Explorer) -> Result<Identity, Error> {
        let fens = |it: &Handicap| Color::ALL.map(|color| it.starts[color].fen()).join("\n") + "\n";
        let handicaps = ContentHash::of_parts(self.handicaps.iter().map(fens));
        let identity = explorer.identity(JOB, &self.plan)?;
        let identity = identity.with("handicaps", format!("{handicaps:.16}"));
        Ok(identity.read_from("handicaps", self.list.as_deref()))
    }

    /// Starts, resumes or extends the run in `folder`, and writes its report there.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let Self { armies, plan, handicaps, .. } = self;
        if self.list.is_none() && armies.are_alike() {
            let problem = "has two armies that are alike; name two, as in berolina-vs-chess";
            return Err(InvalidSetting::new("variant", problem).into());
        }
        self.warnings.iter().for_each(|warning| control.warn(warning));
        let engine = self.try_out(control)?;
        let explorer = self.explorer.resuming(folder.as_ref(), control)?;
        let identity = self.identity(&explorer)?;
        let (job, explorer) = explorer.open(folder.as_ref(), identity, self.threads, control)?;
        let session = Session { job: &job, explorer: &explorer, threads: self.threads };
        let mut arena = FolderArena::new(session, (armies, handicaps), plan);
        let outcome =
            search::find((armies.base.board(), handicaps), plan, explorer.seed, &mut arena)?;
        let forfeits = arena.finish()?;

        let method = explorer.in_words(engine.as_deref());
        let mut summary = Summary::new(armies, handicaps, &outcome, plan);
        (summary.seed, summary.limit) = (explorer.seed, explorer.player.limit().to_string());
        (summary.engine, summary.forfeits) = (engine, forfeits);
        summary.adaptation = explorer.adaptation(&job)?;
        summary.answer = summary.in_words(explorer.provisos(forfeits));
        self.write_books(&outcome.chosen, &job)?;
        let chosen = &handicaps[outcome.chosen.handicap];
        let report = report::build(&summary, armies, chosen, &method)?;
        job.publish(&report.page, &report.files, &summary)?;
        Ok(summary)
    }

    /// Checks that the player can take a set-up position with each colour, and gives the name of an
    /// outside engine.
    fn try_out(&self, control: &Control) -> Result<Option<String>, Error> {
        let mut name = None;
        for color in Color::ALL {
            let mut starts = self.handicaps.iter().map(|handicap| handicap.starts[color]);
            let variant = &self.armies.variants[color];
            let start = starts.find(|&start| start != variant.start()).unwrap_or(variant.start());
            name = self.explorer.player.try_out(variant, &Game::new(start), control)?;
        }
        Ok(name.map(|introduction| introduction.name))
    }

    /// The openings of the fresh games, from which a match can go on at any limit.
    fn write_books(&self, chosen: &Measurement, job: &Job) -> Result<(), Error> {
        for color in Color::ALL {
            let start = self.handicaps[chosen.handicap].starts[color];
            let openings = chosen.games[color].iter().map(|game| &*game.moves);
            let book = book_of(&self.armies.variants[color], start, openings);
            job.write(report::book_name(color), book)?;
        }
        Ok(())
    }
}
