//! An opening tree, from its settings to its folder.

use std::path::Path;

use berolina_io::{ContentHash, Control, InvalidSetting};
use berolina_play::{PlayerSpec, all_cores};
use berolina_rules::{Game, Position, Variant};

use crate::Error;
use crate::explorer::{Explorer, one_start};
use crate::openings::arena::FolderArena;
use crate::openings::summary::{JOB, VERSION};
use crate::openings::{Plan, Summary, report, search};
use crate::playouts::{Session, book_of};

/// The tree's lines as PGN, in a run's folder.
pub const BOOK_FILE: &str = "book.pgn";

/// A run that grows an opening tree and measures it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpeningSearch {
    explorer: Explorer,
    start: Position,
    plan: Plan,
    /// How many games to play at once; one for each core by default.
    pub threads: usize,
}

impl OpeningSearch {
    /// A tree from the games of one player against itself.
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
        let start = Position::from_fen(variant, one_start(variant, plan.fen.as_deref())?)
            .map_err(|error| InvalidSetting::new("fen", format!("cannot be used: {error}")))?;
        if Game::new(start).outcome().is_some() {
            return Err(InvalidSetting::new("fen", "cannot be used: the game is over").into());
        }
        let mut plan = plan.clone();
        (plan.fen, plan.fresh_games) = (Some(start.fen()), Some(plan.fresh_games()));
        let explorer =
            Explorer::new(variant, player, (plan.openings, plan.resign, &plan.adaptation), seed);
        Ok(Self { explorer, start, plan, threads: all_cores() })
    }

    /// A hash of all that decides the run, apart from its size and from which model is shipped.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        Ok(self.explorer.fingerprint(self.explorer.identity(JOB, &self.plan)?))
    }

    /// Starts, resumes or extends the run in `folder`, and writes its report and its book there.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let Self { ref explorer, start, ref plan, threads } = *self;
        let Explorer { ref variant, seed, .. } = *explorer;
        let engine = explorer.player.try_out(variant, &Game::new(start), control)?;
        let explorer = explorer.resuming(folder.as_ref(), control)?;
        let identity = explorer.identity(JOB, plan)?;
        let (job, explorer) = explorer.open(folder.as_ref(), identity, threads, control)?;
        let planned = (plan.games, plan.fresh_games());
        let is_finished = |it: &Summary| (it.search_games, it.fresh_games) == planned;
        if let Some(summary) = job.result_of_another_search(is_finished)? {
            return Ok(summary);
        }
        let session = Session { job: &job, explorer: &explorer, threads };
        let mut arena = FolderArena::open(session, start, plan)?;
        let tree = search::grow(start, plan, seed, &mut arena)?;
        let figures = search::measure(&tree, plan, seed, &mut arena)?;
        let forfeits = arena.finish()?;

        let positions = figures.branches(&tree);
        let mut summary = Summary {
            version: VERSION,
            answer: String::new(),
            variant: variant.to_string(),
            pawns: variant.clone(),
            fen: start.fen(),
            seed,
            limit: explorer.player.limit().to_string(),
            engine: engine.map(|introduction| introduction.name),
            adaptation: explorer.adaptation(&job)?,
            search_games: plan.games,
            fresh_games: plan.fresh_games(),
            forfeits,
            moves: positions[0].moves.clone(),
            main_lines: figures.main_lines(&tree),
            positions,
        };
        summary.answer = summary.in_words(&start, explorer.provisos(forfeits));
        let leaves = figures.leaves(&tree);
        job.write(BOOK_FILE, book_of(variant, start, leaves.iter().map(Vec::as_slice)))?;
        let method = explorer.in_words(summary.engine.as_deref());
        let report = report::build(&summary, &start, plan, &method)?;
        job.publish(&report.page, &report.files, &summary)?;
        Ok(summary)
    }
}
