//! The search's games, played for real into a run's folder.

use berolina_rules::{ByColor, Color, Game};

use crate::Error;
use crate::handicap::Plan;
use crate::handicap::handicap::{Armies, Handicap};
use crate::handicap::search::{Arena, Stage};
use crate::playouts::{Playout, Playouts, Session};

const GAMES_FOLDER: &str = "games";

pub(crate) struct FolderArena<'a> {
    session: Session<'a>,
    armies: &'a Armies,
    handicaps: &'a [Handicap],
    plan: &'a Plan,
    /// The files of the stage, by the colour of army A.
    open: Vec<Playouts<'a>>,
    stage: Option<Stage>,
    forfeits: u64,
}

impl<'a> FolderArena<'a> {
    pub(crate) fn new(
        session: Session<'a>,
        (armies, handicaps): (&'a Armies, &'a [Handicap]),
        plan: &'a Plan,
    ) -> Self {
        Self { session, armies, handicaps, plan, open: Vec::new(), stage: None, forfeits: 0 }
    }

    /// Counts the forfeits.
    pub(crate) fn finish(mut self) -> Result<u64, Error> {
        self.close()?;
        Ok(self.forfeits)
    }

    fn begin(&mut self, stage: Stage) -> Result<(), Error> {
        self.close()?;
        self.stage = Some(stage);
        let progress = match stage {
            Stage::Search => ("Searching", self.plan.games),
            Stage::Fresh { is_runner_up: false, .. } => ("Confirming", self.plan.fresh_games()),
            Stage::Fresh { .. } => ("Confirming the runner-up", self.plan.fresh_games()),
        };
        for color in Color::ALL {
            let (name, variant) = (file_name(stage, color), &self.armies.variants[color]);
            self.open.push(self.session.playouts(&name, variant, progress)?);
        }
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
        if self.stage != Some(stage) {
            self.begin(stage)?;
        }
        let (handicaps, mut played) = (self.handicaps, ByColor::<Vec<Playout>>::default());
        for color in Color::ALL {
            // A file holds one variant, so a stage has two, whose progress is reported as one.
            let elsewhere = self.open[color.pick(1, 0)].stored();
            let file = &mut self.open[color.pick(0, 1)];
            file.log.elsewhere = elsewhere;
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
