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
use berolina_io::RunFolder;
use berolina_io::{Control, Random, named_seed};
use berolina_records::{GameRecord, Ply, pgn};
use berolina_rules::{ByColor, Game, GameResult, Move, Position, Variant};
use berolina_stats::{Estimate, Mean};

use crate::{
    Error, LogSettings, OpeningRule, PinnedPlayer, PlayerPool, Referee, ResignRule, RunLog,
};

/// The shallow searches that draw an opening need no more.
const DRAWING_HASH_MB: usize = 1;

/// What all the playouts of one run have in common.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the types say what the fields are")]
pub struct Conditions<'a> {
    pub job: &'a str,
    pub folder: &'a RunFolder,
    pub player: &'a PinnedPlayer,
    pub resign: Option<ResignRule>,
    /// The moves drawn after each line, which make its games differ.
    pub rule: OpeningRule,
    pub seed: u64,
    pub threads: usize,
}

impl Conditions<'_> {
    /// How the games are played, in sentences for a report. `engine` is an outside engine's name.
    pub fn in_words(&self, engine: Option<&str>) -> String {
        let (limit, evaluation) = (self.player.spec.limit, self.player.evaluation());
        let builtin = format!("built-in engine with {evaluation}");
        let (player, drawer) = match engine {
            Some(name) => (name.to_owned(), format!("the {builtin}")),
            None => (format!("The {builtin}"), "it".to_owned()),
        };
        let OpeningRule { plies, margin, depth } = self.rule;
        let resignation = self.resign.map_or(String::new(), |ResignRule { score, moves }| {
            format!(" A game was won once both sides had seen a lead of {score} centipawns for {moves} moves.")
        });
        format!(
            "{player} played both sides, with a limit of {limit}. So that the games differ, {plies} \
             plies of each opening were drawn by lot from the moves that {drawer} scored within \
             {margin} centipawns of the best, at depth {depth}.{resignation}"
        )
    }
}

/// All that a job needs to know of one game.
#[derive(Clone, Debug, Default)]
pub struct Playout {
    /// The hash of its first position.
    pub start: u64,
    /// Its line, and then the drawn moves.
    pub moves: Box<[Move]>,
    /// The hash of the position after those.
    pub opening: u64,
    /// `None` after a forfeit.
    pub result: Option<GameResult>,
}

impl Playout {
    fn of(game: &GameRecord) -> Self {
        let moves: Box<[Move]> =
            game.plies()[..game.opening_plies()].iter().map(|ply| ply.mv).collect();
        let opening = moves.iter().fold(*game.start(), |position, &mv| position.play(mv)).hash();
        Self { start: game.start().hash(), moves, opening, result: game.result() }
    }

    fn follows(&self, line: &Game) -> bool {
        self.start == line.start().hash() && self.moves.starts_with(line.moves())
    }
}

/// One file of playouts in a run's folder.
pub struct Playouts<'a> {
    conditions: Conditions<'a>,
    pool: PlayerPool<'a>,
    log: RunLog<'a>,
    path: PathBuf,
    seed: u64,
    games: Vec<Playout>,
    /// How many of the games the job has asked for.
    asked: usize,
}

impl<'a> Playouts<'a> {
    /// Creates or resumes the file `name`. Files of different names draw independent openings.
    pub fn open(
        conditions: Conditions<'a>,
        name: &str,
        variant: &'a Variant,
        control: &'a Control,
    ) -> Result<Self, Error> {
        let Conditions { job, folder, player, resign, threads, .. } = conditions;
        let time_margin = player.spec.limit.usual_margin();
        let referee = Referee { resign, time_margin, ..Referee::default() };
        let (players, start) = (slice::from_ref(&player.spec), Game::new(variant.start()));
        let pool = PlayerPool::open(variant, players, referee, &start, threads, control)?;
        let (path, seed) = (folder.file(name), named_seed(conditions.seed, name));
        let settings = LogSettings::of_folder(folder, job, folder.settings(), variant, seed);
        let mut games = Vec::new();
        let mut log = RunLog::open(&path, &settings, control, |it| games.push(Playout::of(&it)))?;
        log.threads = threads;
        Ok(Self { conditions, pool, log, path, seed, games, asked: 0 })
    }

    /// Reports progress under the name `stage`, towards `total` games.
    #[must_use]
    pub fn reporting(mut self, stage: &'static str, total: u64) -> Self {
        (self.log.stage, self.log.total) = (stage, total);
        self
    }

    /// How many games the file holds.
    pub fn stored(&self) -> u64 {
        self.games.len() as u64
    }

    /// The next `count` games, which begin with `line(0)`, `line(1)` and so on.
    pub fn play(
        &mut self,
        count: usize,
        line: impl Fn(usize) -> Game + Sync,
    ) -> Result<&[Playout], Error> {
        let Self { conditions, pool, log, seed, games, .. } = self;
        let (first, end) = (self.asked, self.asked + count);
        let differs = |&index: &usize| !games[index].follows(&line(index - first));
        if let Some(index) = (first..end.min(games.len())).find(differs) {
            let cause = format!("game {} is not the one that this run would play", index + 1);
            return Err(berolina_io::Error::Damaged { path: self.path.clone(), cause }.into());
        }

        let Conditions { player, rule, .. } = *conditions;
        let new_searcher = || Searcher::with_model(player.model(), DRAWING_HASH_MB);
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
    pub fn finish(self) -> Result<u64, Error> {
        self.log.check_forfeits()?;
        Ok(self.games.iter().filter(|game| game.result.is_none()).count() as u64)
    }
}

/// The mean of some games' points, each given with its [`opening`](Playout::opening). Games with one
/// opening are one piece of evidence, since at fixed nodes they are the same game.
pub fn score_by_opening(games: impl IntoIterator<Item = (u64, f64)>) -> Option<Estimate> {
    let mut openings = BTreeMap::<u64, Vec<f64>>::new();
    for (opening, points) in games {
        openings.entry(opening).or_default().push(points);
    }
    let mut mean = Mean::default();
    openings.into_values().for_each(|points| mean.add_unit(points));
    mean.share()
}

/// The game that these moves make from `start`.
pub fn line_from(start: Position, moves: &[Move]) -> Game {
    let mut game = Game::new(start);
    moves.iter().for_each(|&mv| game.play(mv));
    game
}

/// Lines from one start as a PGN book, without those that are over or that end in an earlier one's
/// position. If that leaves none, the book holds the start alone.
pub fn book_of<'a>(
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
