//! Self-play from lines that a job chooses as it goes, by the results so far.
//!
//! Such a job resumes by starting again. It asks for the same games in the same order, and gets
//! those that its file holds without playing them.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::slice;
use std::sync::atomic::AtomicBool;

use berolina_engine::Searcher;
use berolina_io::{Random, named_seed};
use berolina_play::job::Job;
use berolina_play::{PlayerPool, Referee, RunLog};
use berolina_records::{GameRecord, Ply, pgn};
use berolina_report::prose::{counted, whole};
use berolina_rules::{ByColor, Game, GameResult, Move, Position, Variant};
use berolina_stats::{Estimate, Mean};

use crate::Error;
use crate::explorer::Explorer;

/// The shallow searches that draw an opening need no more.
const DRAWING_HASH_MB: usize = 1;

/// All that a job needs to know of one game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Playout {
    /// The hash of its first position.
    pub(crate) start: u64,
    /// Its line, and then the drawn moves.
    pub(crate) moves: Box<[Move]>,
    /// The hash of the position after those.
    pub(crate) opening: u64,
    /// `None` after a forfeit.
    pub(crate) result: Option<GameResult>,
}

impl Playout {
    fn of(game: &GameRecord) -> Self {
        let moves: Box<[Move]> =
            game.plies()[..game.opening_plies()].iter().map(|ply| ply.mv).collect();
        let opening = moves.iter().fold(*game.start(), |position, &mv| position.play(mv)).hash();
        Self { start: game.start().hash(), moves, opening, result: game.result() }
    }

    /// A game of a simulation, in which `side` expects this score. A fifth of even games are drawn.
    #[cfg(test)]
    pub(crate) fn synthetic(side: berolina_rules::Color, score: f64, random: &mut Random) -> Self {
        let draws = 0.8 * score * (1.0 - score);
        let result = match random.unit() {
            luck if luck < draws => GameResult::Draw,
            luck if luck < score + draws / 2.0 => GameResult::win_for(side),
            _ => GameResult::win_for(!side),
        };
        Self { opening: random.next_u64(), result: Some(result), ..Self::default() }
    }

    fn follows(&self, line: &Game) -> bool {
        self.start == line.start().hash() && self.moves.starts_with(line.moves())
    }
}

/// One file of playouts in a run's folder.
pub(crate) struct Playouts<'a> {
    explorer: &'a Explorer,
    pool: PlayerPool,
    pub(crate) log: RunLog,
    path: PathBuf,
    seed: u64,
    games: Vec<Playout>,
    /// How many of the games the job has asked for.
    asked: usize,
}

/// A run of an explorer, at work.
#[derive(Clone, Copy)]
pub(crate) struct Session<'a> {
    pub(crate) job: &'a Job,
    pub(crate) explorer: &'a Explorer,
    pub(crate) threads: usize,
}

impl<'a> Session<'a> {
    /// Creates or resumes the file `name`, whose progress is reported as a `stage` of so many games.
    /// Files of different names draw independent openings.
    pub(crate) fn playouts(
        self,
        name: &str,
        variant: &Variant,
        (stage, total): (&'static str, u64),
    ) -> Result<Playouts<'a>, Error> {
        let Self { job, explorer, threads } = self;
        let mut referee = Referee::default();
        (referee.resign, referee.time_margin) =
            (explorer.resign, explorer.player.limit().usual_margin());
        let (players, start) = (slice::from_ref(&explorer.player), Game::new(variant.start()));
        let pool = PlayerPool::open(variant, players, referee, &start, threads, job.control())?;
        let (seed, mut games) = (named_seed(explorer.seed, name), Vec::new());
        let mut log = job.log(name, (variant, seed), |game| games.push(Playout::of(&game)))?;
        (log.stage, log.total, log.threads) = (stage, total, threads);
        Ok(Playouts { explorer, pool, log, path: job.file(name), seed, games, asked: 0 })
    }
}

impl Playouts<'_> {
    /// How many games the file holds.
    pub(crate) fn stored(&self) -> u64 {
        self.games.len() as u64
    }

    /// The next `count` games, which begin with `line(0)`, `line(1)` and so on.
    pub(crate) fn play(
        &mut self,
        count: usize,
        line: impl Fn(usize) -> Game + Sync,
    ) -> Result<&[Playout], Error> {
        let Self { explorer, pool, log, seed, games, .. } = self;
        let (first, end) = (self.asked, self.asked + count);
        let differs = |&index: &usize| !games[index].follows(&line(index - first));
        if let Some(index) = (first..end.min(games.len())).find(differs) {
            let cause = format!("game {} is not the one that this run would play", index + 1);
            return Err(berolina_io::Error::Damaged { path: self.path.clone(), cause }.into());
        }

        let Explorer { model, rule, .. } = explorer;
        let new_searcher = || Searcher::new(model, DRAWING_HASH_MB);
        let play = |searcher: &mut Searcher, index: u64, stop: &AtomicBool| {
            let mut game = line(index as usize - first);
            searcher.clear();
            rule.extend(&mut game, rule.plies, searcher, &mut Random::new(*seed, index), stop);
            pool.play(ByColor::new(0, 0), &game, stop)
        };
        log.play(games.len() as u64..end as u64, new_searcher, play, |game, _| {
            games.push(Playout::of(game));
            Ok::<_, Error>(ControlFlow::Continue(()))
        })?;
        self.asked = end;
        Ok(&self.games[first..end])
    }

    /// Closes the file, and counts its forfeits. It fails if those are most of the games.
    pub(crate) fn finish(self) -> Result<u64, Error> {
        self.log.check_forfeits()?;
        Ok(self.games.iter().filter(|game| game.result.is_none()).count() as u64)
    }
}

/// The mean of some games' points, each given with its [`opening`](Playout::opening). Games with one
/// opening are one piece of evidence, since at fixed nodes they are the same game.
pub(crate) fn score_by_opening(games: impl IntoIterator<Item = (u64, f64)>) -> Option<Estimate> {
    let mut openings = BTreeMap::<u64, Vec<f64>>::new();
    for (opening, points) in games {
        openings.entry(opening).or_default().push(points);
    }
    let mut mean = Mean::default();
    openings.into_values().for_each(|points| mean.add_unit(points));
    mean.share()
}

/// How many of the games, given by their openings, differ.
pub(crate) fn distinct_games(openings: impl IntoIterator<Item = u64>) -> u64 {
    openings.into_iter().collect::<HashSet<_>>().len() as u64
}

/// `400 fresh games`, and how many of them differ unless nearly all do.
pub(crate) fn fresh_games_in_words(games: u64, distinct: u64) -> String {
    let all = counted(games, "fresh game");
    if 10 * distinct >= 9 * games { all } else { format!("{all} ({} distinct)", whole(distinct)) }
}

/// The game that these moves make from `start`.
pub(crate) fn line_from(start: Position, moves: &[Move]) -> Game {
    let mut game = Game::new(start);
    moves.iter().for_each(|&mv| game.play(mv));
    game
}

/// Lines from one start as a PGN book, without those that are over or that end in an earlier one's
/// position. If that leaves none, the book holds the start alone.
pub(crate) fn book_of<'a>(
    variant: &Variant,
    start: Position,
    lines: impl IntoIterator<Item = &'a [Move]>,
) -> Vec<u8> {
    let mut ends = HashSet::new();
    let is_new = |moves: &&[Move]| {
        let line = line_from(start, moves);
        line.outcome().is_none() && ends.insert(line.position().hash())
    };
    let mut lines: Vec<&[Move]> = lines.into_iter().filter(is_new).collect();
    lines.resize(lines.len().max(1), &[]);
    let mut book = Vec::new();
    for (index, moves) in (0..).zip(lines) {
        let mut record = GameRecord::new(variant.clone(), start);
        moves.iter().for_each(|&mv| record.push(Ply::new(mv)));
        record.set_index(index);
        pgn::write(&mut book, &record).expect("memory can be written to");
    }
    book
}
