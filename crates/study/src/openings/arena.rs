//! The tree's games, played for real into a run's folder.

use std::fs;

use berolina_engine::{Limits, Searcher};
use berolina_io::Control;
use berolina_play::job::Job;
use berolina_play::sorted_moves;
use berolina_records::GamesReader;
use berolina_rules::{Game, Move, Position};

use crate::Error;
use crate::openings::Plan;
use crate::openings::search::{Arena, Stage};
use crate::openings::tree::Line;
use crate::playouts::{Playout, Playouts, Session, line_from};

const SEARCH_FILE: &str = "search.games";
const FRESH_FILE: &str = "fresh.games";
const HASH_MB: usize = 4;

pub(crate) struct FolderArena<'a> {
    start: Position,
    searcher: Searcher,
    nodes_a_move: u64,
    search: Playouts<'a>,
    fresh: Playouts<'a>,
    control: &'a Control,
}

impl<'a> FolderArena<'a> {
    pub(crate) fn open(session: Session<'a>, start: Position, plan: &Plan) -> Result<Self, Error> {
        let (Session { job, explorer, .. }, variant) = (session, &session.explorer.variant);
        let search = session.playouts(SEARCH_FILE, variant, ("Growing the tree", plan.games))?;
        if search.stored() < plan.games {
            set_aside(job, search.stored())?;
        }
        let fresh = session.playouts(FRESH_FILE, variant, ("Measuring", plan.fresh_games()))?;
        let searcher = Searcher::new(&explorer.model, HASH_MB);
        let (nodes_a_move, control) = (plan.replies.nodes, job.control());
        Ok(Self { start, searcher, nodes_a_move, search, fresh, control })
    }

    /// Counts the forfeits.
    pub(crate) fn finish(self) -> Result<u64, Error> {
        Ok(self.search.finish()? + self.fresh.finish()?)
    }
}

/// Keeps the fresh games that measured the tree of a shorter search under a name of their own.
fn set_aside(job: &Job, search_games: u64) -> Result<(), Error> {
    let path = job.file(FRESH_FILE);
    if !GamesReader::open(&path).is_ok_and(|mut games| games.next().is_some()) {
        return Ok(());
    }
    let mut kept = job.file(format!("earlier-fresh-{search_games}.games"));
    for copy in 2.. {
        if !kept.exists() {
            break;
        }
        kept = job.file(format!("earlier-fresh-{search_games}-{copy}.games"));
    }
    Ok(fs::rename(&path, kept).map_err(berolina_io::Error::io("rename", &path))?)
}

impl Arena for FolderArena<'_> {
    fn propose(&mut self, position: &Position, count: usize) -> Result<Vec<(Move, i32)>, Error> {
        self.searcher.clear();
        self.searcher.set_multi_pv(count);
        let (limits, stop) =
            (Limits::nodes(self.nodes_a_move * count as u64), self.control.cancel_flag());
        let found = self.searcher.search(&Game::new(*position), &limits, stop, &mut |_| {});
        self.control.check()?;

        let scores = found.lines.iter().map(|it| (it.line[0], it.score.to_centipawns()));
        let mut scores: Vec<(Move, i32)> = scores.collect();
        // A search that was cut short has scored fewer moves, and the others count as its worst.
        let worst = scores.iter().map(|it| it.1).min().unwrap_or(0);
        for mv in sorted_moves(position) {
            if scores.len() < count && scores.iter().all(|it| it.0 != mv) {
                scores.push((mv, worst));
            }
        }
        let best = scores.iter().map(|it| it.1).max().unwrap_or(0);
        Ok(scores.into_iter().map(|(mv, score)| (mv, best - score)).collect())
    }

    fn play(&mut self, stage: Stage, lines: &[Line]) -> Result<Vec<Playout>, Error> {
        let file = if stage == Stage::Search { &mut self.search } else { &mut self.fresh };
        let start = self.start;
        Ok(file.play(lines.len(), |index| line_from(start, &lines[index].moves))?.to_vec())
    }
}
