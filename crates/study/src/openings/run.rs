//! An opening tree, from its settings to its folder.

use std::path::Path;

use berolina_io::{Control, InvalidSetting};
use berolina_io::{Live, RunFolder, SUMMARY_FILE, Settings};
use berolina_play::{Conditions, PinnedPlayer, PlayerSpec, all_cores, book_of};
use berolina_rules::{Game, Position, Variant};

use crate::openings::arena::FolderArena;
use crate::openings::summary::{JOB, VERSION};
use crate::openings::{Error, Plan, Summary, report, search};

/// The tree's lines as PGN, in a run's folder.
pub const BOOK_FILE: &str = "book.pgn";

/// A run that grows an opening tree and measures it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpeningSearch {
    variant: Variant,
    start: Position,
    player: PinnedPlayer,
    plan: Plan,
    seed: u64,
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
        let start = Position::from_fen(variant, plan.fen.as_deref().unwrap_or(Position::START_FEN))
            .map_err(|error| InvalidSetting::new("fen", format!("cannot be used: {error}")))?;
        if Game::new(start).outcome().is_some() {
            return Err(InvalidSetting::new("fen", "cannot be used: the game is over").into());
        }
        let mut plan = plan.clone();
        (plan.fen, plan.fresh_games) = (Some(start.fen()), Some(plan.fresh_games()));
        let player = PinnedPlayer::new(player, variant);
        Ok(Self { variant: variant.clone(), start, player, plan, seed, threads: all_cores() })
    }

    /// All that decides the run, apart from which model is shipped.
    #[doc(hidden)]
    pub fn identity(&self) -> Result<Settings, Error> {
        Ok(self.player.describe_in(self.settings())?)
    }

    fn settings(&self) -> Settings {
        let settings = Settings::of(&self.plan).extendable("games").extendable("fresh_games");
        settings.with("variant", &self.variant).with("seed", self.seed)
    }

    /// Starts, resumes or extends the run in `folder`, and writes its report and its book there.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        let Self { ref variant, start, ref plan, seed, threads, .. } = *self;
        let engine = self.player.spec().try_out(variant, &Game::new(start), control)?;
        let engine = engine.map(|introduction| introduction.name);
        let mut player = self.player.clone();
        let folder = player.open_folder(folder.as_ref(), JOB, self.settings(), control)?;
        let live = Live::start(&folder, control);
        let control = live.control();
        if let Some(summary) = self.result_of_another_search(&folder)? {
            return Ok(summary);
        }
        let (resign, rule) = (plan.resign, plan.openings);
        let conditions =
            Conditions { job: JOB, folder: &folder, player: &player, resign, rule, seed, threads };
        let mut arena = FolderArena::open(conditions, (variant, start), plan, control)?;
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
            limit: player.spec().limit().to_string(),
            engine,
            search_games: plan.games,
            fresh_games: plan.fresh_games(),
            forfeits,
            moves: positions[0].moves.clone(),
            main_lines: figures.main_lines(&tree),
            positions,
        };
        summary.answer = summary.in_words(&start);
        let leaves = figures.leaves(&tree);
        folder.write(BOOK_FILE, book_of(variant, start, leaves.iter().map(Vec::as_slice)))?;
        let method = conditions.in_words(summary.engine.as_deref());
        let report = report::build(&summary, &start, plan, &method)?;
        report.files.iter().try_for_each(|(name, contents)| folder.write(name, contents))?;
        folder.publish(&report.page.to_html()?, &summary)?;
        Ok(summary)
    }

    /// Another search would propose other moves, so the tree cannot be made again from its games.
    /// A finished one still stands.
    fn result_of_another_search(&self, folder: &RunFolder) -> Result<Option<Summary>, Error> {
        let Err(refusal) = folder.check_search() else { return Ok(None) };
        let planned = (self.plan.games, self.plan.fresh_games());
        let stored: Option<Summary> = folder.read_json(SUMMARY_FILE)?;
        let finished = stored.filter(|it| (it.search_games, it.fresh_games) == planned);
        Ok(Some(finished.ok_or(refusal)?))
    }
}
