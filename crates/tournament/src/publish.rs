//! The files that people read. Each is derived afresh from the log, so they cannot disagree.

use std::ops::Range;
use std::time::{Duration, Instant};

use berolina_job::{AtomicFile, RunFolder};
use berolina_records::{Ending, GameRecord, GamesReader, pgn};
use berolina_rules::Color;

use crate::schedule::Fixture;
use crate::standings::Standings;
use crate::{Error, Summary, Tournament, report};

pub(crate) const LOG_FILE: &str = "match.games";
pub(crate) const PGN_FILE: &str = "games.pgn";
pub(crate) const SAMPLE_FILE: &str = "games.html";
pub(crate) const SUMMARY_FILE: &str = "summary.json";
const REPORT_FILE: &str = "report.html";

/// The sample is this many games from the start, and as many forfeits.
const SAMPLE_GAMES: usize = 20;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(10);
/// Spacing the writes by this many times their cost keeps them to 1% of one core.
const REST_FACTOR: u32 = 100;
/// An interrupted run brings its files up to date only if it has few enough games to exit promptly.
const QUICK_GAMES: usize = 10_000;

pub(crate) struct Publisher<'a> {
    tournament: &'a Tournament,
    names: &'a [String],
    folder: &'a RunFolder,
    /// The parts of the log that are in schedule order: one, unless players were added.
    stretches: Vec<Range<usize>>,
    last_index: Option<u64>,
    due: Instant,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(
        tournament: &'a Tournament,
        names: &'a [String],
        folder: &'a RunFolder,
    ) -> Self {
        let due = Instant::now() + SHORTEST_INTERVAL;
        Self { tournament, names, folder, stretches: Vec::new(), last_index: None, due }
    }

    /// Takes note of the log's next game.
    pub(crate) fn note(&mut self, index: u64) {
        let games = self.games();
        match self.stretches.last_mut() {
            Some(stretch) if self.last_index < Some(index) => stretch.end += 1,
            _ => self.stretches.push(games..games + 1),
        }
        self.last_index = Some(index);
    }

    pub(crate) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub(crate) fn is_quick(&self) -> bool {
        self.games() <= QUICK_GAMES
    }

    pub(crate) fn publish(&mut self) -> Result<Summary, Error> {
        let started = Instant::now();
        let mut standings = Standings::new(self.tournament, self.names);
        let path = self.folder.file(PGN_FILE);
        let mut file = AtomicFile::create(&path)?;
        let mut sample = Vec::new();
        self.for_each_game(|mut game| {
            // The log has the names of the day, and a player may since have been renamed.
            let players = Fixture::at(game.index()).players();
            Color::ALL
                .into_iter()
                .for_each(|color| game.set_player(color, &self.names[players[color]]));
            pgn::write(&mut file, &game).map_err(berolina_job::Error::io("write", &path))?;
            standings.add(&game);
            let forfeited = matches!(game.ending(), Ending::Fault(..));
            if sample.len() < SAMPLE_GAMES
                || forfeited && standings.forfeits().len() <= SAMPLE_GAMES
            {
                sample.push(game);
            }
            Ok(())
        })?;
        file.commit()?;

        let summary = standings.summary()?;
        self.folder.write(SAMPLE_FILE, berolina_records::view::page("Sample games", &sample))?;
        let page = report::page(self.tournament, &standings, &summary, &sample);
        self.folder.write(REPORT_FILE, page.to_html()?)?;
        self.folder.write_json(SUMMARY_FILE, &summary)?;
        self.due = Instant::now() + SHORTEST_INTERVAL.max(started.elapsed() * REST_FACTOR);
        Ok(summary)
    }

    fn games(&self) -> usize {
        self.stretches.last().map_or(0, |stretch| stretch.end)
    }

    /// Streams the games in schedule order, by merging the stretches.
    fn for_each_game(
        &self,
        mut visit: impl FnMut(GameRecord) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut queues = Vec::new();
        for stretch in &self.stretches {
            let reader = GamesReader::open(self.folder.file(LOG_FILE))?;
            queues.push(reader.skip(stretch.start).take(stretch.len()).peekable());
        }
        loop {
            // An error has no index, so it sorts first.
            let heads = queues.iter_mut().filter_map(|queue| {
                Some((queue.peek()?.as_ref().ok().map(GameRecord::index), queue))
            });
            match heads.min_by_key(|(index, _)| *index).and_then(|(_, queue)| queue.next()) {
                Some(game) => visit(game?)?,
                None => return Ok(()),
            }
        }
    }
}
