//! The files that people read. Each is derived afresh from the log, so they cannot disagree.

use std::ops::Range;
use std::time::{Duration, Instant};

use berolina_io::AtomicFile;
use berolina_play::job::{Job, REPORT_FILE};
use berolina_records::{GameLog, GameRecord, pgn, view};
use berolina_rules::Color;

use crate::files::{PGN_FILE, SAMPLE_FILE};
use crate::sample::Sample;
use crate::schedule::Fixture;
use crate::standings::Standings;
use crate::{Error, Summary, Tournament, report};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(10);
/// Spacing the writes by this many times their cost keeps them to 1% of one core.
const REST_FACTOR: u32 = 100;
/// An interrupted run brings its files up to date only if it has few enough games to exit promptly.
const QUICK_GAMES: usize = 10_000;

pub(crate) struct Publisher<'a> {
    tournament: &'a Tournament,
    names: &'a [String],
    openings: Option<usize>,
    job: &'a Job,
    /// The parts of the log that are in schedule order: one, unless players were added.
    stretches: Vec<Range<usize>>,
    last_index: Option<u64>,
    due: Instant,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(
        tournament: &'a Tournament,
        names: &'a [String],
        openings: Option<usize>,
        job: &'a Job,
    ) -> Self {
        let due = Instant::now() + SHORTEST_INTERVAL;
        Self { tournament, names, openings, job, stretches: Vec::new(), last_index: None, due }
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

    /// Writes each file that can be written, and gives the first failure.
    pub(crate) fn publish(&mut self, log: &GameLog) -> Result<Summary, Error> {
        let started = Instant::now();
        let outcome = self.write(log);
        self.due = Instant::now() + SHORTEST_INTERVAL.max(started.elapsed() * REST_FACTOR);
        outcome
    }

    fn write(&self, log: &GameLog) -> Result<Summary, Error> {
        let mut standings = Standings::new(self.tournament, self.names, self.openings);
        let path = self.job.file(PGN_FILE);
        let mut file = AtomicFile::create(&path);
        let mut sample = Sample::new(self.names.len());
        self.for_each_game(log, |mut game| {
            // The log has the names of the day, and players and events may since have been renamed.
            let players = Fixture::at(game.index()).players();
            Color::ALL
                .into_iter()
                .for_each(|color| game.set_player(color, &self.names[players[color]]));
            self.tournament.tags.iter().for_each(|(name, value)| game.set_tag(name, value));
            if let Ok(Err(error)) = file.as_mut().map(|file| pgn::write(file, &game)) {
                file = Err(berolina_io::Error::io("write", &path)(error));
            }
            standings.add(&game);
            sample.offer(game);
            Ok(())
        })?;
        let games = file.and_then(AtomicFile::commit);

        let (summary, sample) = (standings.summary()?, sample.games);
        let replay = view::page_with_report("Sample games", &sample, REPORT_FILE);
        let replay = self.job.write(SAMPLE_FILE, replay);
        let page = report::page(self.tournament, &standings, &summary, &sample);
        self.job.publish(&page, &[], &summary)?;
        games.and(replay)?;
        Ok(summary)
    }

    fn games(&self) -> usize {
        self.stretches.last().map_or(0, |stretch| stretch.end)
    }

    /// Streams the games in schedule order, by merging the stretches.
    fn for_each_game(
        &self,
        log: &GameLog,
        mut visit: impl FnMut(GameRecord) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut queues = Vec::new();
        for stretch in &self.stretches {
            let reader = log.read_back()?;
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
