//! The search's games, played for real into a run's folder.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use berolina_io::{Control, Event, remove_if_present};
use berolina_play::{Conditions, Playout, Playouts};
use berolina_rules::{ByColor, Color, Game};

use crate::handicap::handicap::{Armies, Handicap};
use crate::handicap::search::{Arena, Stage};
use crate::handicap::{Error, Plan};

const GAMES_FOLDER: &str = "games";

/// A file holds one variant, so each stage has two. This reports their progress as one.
pub(crate) struct JointProgress {
    control: Control,
    games: Arc<AtomicU64>,
}

impl JointProgress {
    pub(crate) fn new(control: &Control) -> Self {
        let (outer, games) = (control.clone(), Arc::new(AtomicU64::new(0)));
        let count = Arc::clone(&games);
        let control = control.with_listener(move |event| match event {
            Event::Progress { stage, total, .. } => {
                outer.progress(stage, count.load(Relaxed), total)
            }
            other => {
                count.fetch_add(matches!(other, Event::Game { .. }).into(), Relaxed);
                outer.report(other);
            }
        });
        Self { control, games }
    }
}

pub(crate) struct FolderArena<'a> {
    conditions: Conditions<'a>,
    armies: &'a Armies,
    handicaps: &'a [Handicap],
    plan: &'a Plan,
    progress: &'a JointProgress,
    /// The files of the last of the `stages`, by the colour of army A.
    open: Vec<Playouts<'a>>,
    stages: Vec<Stage>,
    forfeits: u64,
}

impl<'a> FolderArena<'a> {
    pub(crate) fn new(
        conditions: Conditions<'a>,
        (armies, handicaps): (&'a Armies, &'a [Handicap]),
        plan: &'a Plan,
        progress: &'a JointProgress,
    ) -> Self {
        let (open, stages) = (Vec::new(), Vec::new());
        Self { conditions, armies, handicaps, plan, progress, open, stages, forfeits: 0 }
    }

    /// Counts the forfeits, and removes the fresh games of what a shorter run had chosen.
    pub(crate) fn finish(mut self) -> Result<u64, Error> {
        self.close()?;
        let (folder, stages) = (self.conditions.folder, &self.stages);
        let files = |&stage: &Stage| Color::ALL.map(|color| folder.file(file_name(stage, color)));
        let in_use: Vec<_> = stages.iter().flat_map(files).collect();
        for entry in fs::read_dir(folder.file(GAMES_FOLDER)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_fresh = name.starts_with("fresh-") && name.ends_with(".games");
            if is_fresh && !in_use.contains(&entry.path()) {
                remove_if_present(entry.path())?;
            }
        }
        Ok(self.forfeits)
    }

    fn begin(&mut self, stage: Stage) -> Result<(), Error> {
        self.close()?;
        self.stages.push(stage);
        let (label, total) = match stage {
            Stage::Search => ("Searching", self.plan.games),
            Stage::Fresh { is_runner_up: false, .. } => ("Confirming", self.plan.fresh_games()),
            Stage::Fresh { .. } => ("Confirming the runner-up", self.plan.fresh_games()),
        };
        for color in Color::ALL {
            let (name, variant) = (file_name(stage, color), &self.armies.variants[color]);
            let file = Playouts::open(self.conditions, &name, variant, &self.progress.control)?;
            self.open.push(file.reporting(label, total));
        }
        self.progress.games.store(self.open.iter().map(Playouts::stored).sum(), Relaxed);
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        for file in self.open.drain(..) {
            self.forfeits += file.finish()?;
        }
        Ok(())
    }
}

impl Arena for FolderArena<'_> {
    fn play(&mut self, stage: Stage, pairs: &[usize]) -> Result<ByColor<Vec<Playout>>, Error> {
        if self.stages.last() != Some(&stage) {
            self.begin(stage)?;
        }
        let (handicaps, mut played) = (self.handicaps, ByColor::<Vec<Playout>>::default());
        for (color, file) in Color::ALL.into_iter().zip(&mut self.open) {
            let start = |pair: usize| Game::new(handicaps[pairs[pair]].starts[color]);
            played[color] = file.play(pairs.len(), start)?.to_vec();
        }
        Ok(played)
    }
}

fn file_name(stage: Stage, color: Color) -> String {
    let color = color.pick("white", "black");
    match stage {
        Stage::Search => format!("{GAMES_FOLDER}/search-{color}.games"),
        Stage::Fresh { handicap, .. } => {
            format!("{GAMES_FOLDER}/fresh-{}-{color}.games", handicap + 1)
        }
    }
}
