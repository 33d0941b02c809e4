//! Playing a tournament: the games that the log lacks, in the order of the schedule.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use berolina_io::{Cancelled, ContentHash, Control, Event};
use berolina_play::job::{Identity, Job};
use berolina_play::{
    LiveBoard, OpeningSource, Openings, PlayerPool, PlayerSpec, RunLog, all_cores,
};
use berolina_records::{GameLog, GameRecord};
use berolina_rules::Color;

use crate::broadcast::Broadcast;
use crate::files::{LOG_FILE, SPOOL_FILE};
use crate::publish::Publisher;
use crate::schedule::Fixture;
use crate::standings::Standings;
use crate::{Error, Summary, Tournament, tags, text};

const STATUS_INTERVAL: Duration = Duration::from_millis(500);
/// Later forfeits are only counted, so that a broken engine does not flood the screen.
const FORFEITS_ANNOUNCED: usize = 20;

/// A tournament whose book and players' files have been read.
pub struct Prepared<'a> {
    pub(crate) tournament: &'a Tournament,
    pub(crate) openings: Openings,
    pub(crate) identity: Identity,
    /// For a shard, what all shards of its match have in common.
    pub(crate) whole: Option<ContentHash>,
}

impl Prepared<'_> {
    /// A hash of the players and of all else that decides the games, apart from their number.
    pub fn fingerprint(&self) -> ContentHash {
        self.identity.fingerprint()
    }

    /// See [`Tournament::run`].
    pub fn run(&self, path: &Path, control: &Control) -> Result<Summary, Error> {
        let Self { tournament, openings, .. } = self;
        let Tournament { variant, threads, .. } = tournament;
        let identity = self.identity.clone().pinned(path, control)?;
        let names = distinct_names(&tournament.players);
        let named =
            |(player, name): (&PlayerSpec, &String)| identity.player(player).with_name(name);
        let players: Vec<_> = tournament.players.iter().zip(&names).map(named).collect();
        let mut referee = tournament.referee;
        referee.record_depths = true;
        // Before the folder is claimed, or mending a mistyped option would count as changing the run.
        let hardest = openings.hardest().unwrap_or_else(|| openings.get(0));
        let pool = PlayerPool::open(variant, &players, referee, &hardest, *threads, control)?
            .with_tables(&tournament.tables);
        let mut job = Job::open(path, identity.extendable(["players"]), control)?;
        let broadcast = Broadcast::new();
        broadcast.go_live(variant, &mut job);
        // The first two players tell this log from another match's, however the field grows.
        job.mark_logs(
            "first_two",
            [0, 1].map(|number| job.identity().get("players")[number].clone()),
        );
        let (control, ids) = (job.control(), tags::player_ids(&job.settings()?));
        let mut run = Run::new(self, &names, &job);
        let (mut log, stored) = run.resume()?;

        let mut outcome = Ok(());
        if !run.standings.is_finished() {
            job.check_search()?;
            log.spool_to(&job.file(SPOOL_FILE), |index| stored.contains(&index))?;
            warn_of_crowding(tournament, control);
            let schedule = run.standings.schedule().clone();
            let is_endless = 2 * schedule.rounds() == Tournament::MAX_GAMES;
            let total = if is_endless { 0 } else { schedule.games() };
            (log.total, log.threads) = (total, *threads);
            broadcast.update(&run.standings)?;
            outcome = log.play(
                schedule.fixtures().map(Fixture::index).filter(|index| !stored.contains(index)),
                || broadcast.take_board(),
                |board, index, stop| {
                    self.play(&pool, *board, (&names, &ids), Fixture::at(index), stop)
                },
                |game, log| {
                    let flow = run.record(game, log)?;
                    broadcast.update(&run.standings).map(|()| flow)
                },
            );
        }
        drop(pool);
        if matches!(outcome, Err(Error::Cancelled(_))) && run.publisher.is_quick() {
            job.refreshed(run.publisher.publish(log.log()));
        }
        outcome?;
        log.remove_spool(&job.file(SPOOL_FILE))?;
        run.publisher.publish(log.log()).map_err(|error| Error::Unpublished(Box::new(error)))
    }

    fn play(
        &self,
        pool: &PlayerPool,
        board: Option<&LiveBoard>,
        (names, ids): (&[String], &[String]),
        fixture: Fixture,
        stop: &AtomicBool,
    ) -> Result<GameRecord, Cancelled> {
        let numbers = fixture.players();
        let limits = numbers.map(|number| self.tournament.players[number].limit());
        let opening = self.openings.get(fixture.round);
        if let Some(board) = board {
            let players = Color::ALL.map(|color| names[numbers[color]].clone());
            board.begin(fixture.label(), players, *opening.start());
        }
        let played = pool.play_on(board, numbers.map(|number| (number, &[][..])), &opening, stop);
        board.inspect(|board| board.clear());
        let mut game = played?;
        game.set_tag("Round", fixture.label());
        self.whole.inspect(|hash| game.set_tag(tags::SHARD_TAG, format!("match {hash:.8}")));
        tags::tag_limits(&mut game, limits);
        if Color::ALL.iter().any(|&color| limits[color].is_timed()) {
            tags::tag_date(&mut game);
        }
        for color in Color::ALL {
            game.set_player(color, &names[numbers[color]]);
            game.set_tag(tags::id_tag(color), &ids[numbers[color]]);
            if let Some(introduction) = pool.introduction(numbers[color]) {
                game.set_tag(tags::engine_tag(color), &introduction.name);
            }
        }
        self.tournament.tags.iter().for_each(|(name, value)| game.set_tag(name, value));
        Ok(game)
    }
}

/// The players' names, with a number after each one that an earlier player has taken.
fn distinct_names(players: &[PlayerSpec]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in players.iter().map(PlayerSpec::name) {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        names.extend([name.to_owned()].into_iter().chain(numbered).find(|it| !names.contains(it)));
    }
    names
}

fn warn_of_crowding(tournament: &Tournament, control: &Control) {
    let at_once = tournament.schedule().games().min(tournament.threads as u64);
    let searchers = tournament.cores_a_game();
    if at_once.saturating_mul(searchers as u64) > all_cores() as u64 {
        let each =
            if searchers > 1 { format!(" of {searchers} threads each") } else { String::new() };
        control.warn(format!(
            "{at_once} games at once{each} on {} cores: players will wait for a core, and may lose on time",
            all_cores()
        ));
    }
}

/// All that is derived from the log as it grows.
struct Run<'a> {
    tournament: &'a Tournament,
    job: &'a Job,
    standings: Standings<'a>,
    publisher: Publisher<'a>,
    status_shown: Option<Instant>,
    forfeits_announced: usize,
}

impl<'a> Run<'a> {
    fn new(
        Prepared { tournament, openings, .. }: &'a Prepared<'a>,
        names: &'a [String],
        job: &'a Job,
    ) -> Self {
        Run {
            tournament,
            job,
            standings: Standings::new(tournament, names, openings.count()),
            publisher: Publisher::new(tournament, names, openings.count(), job),
            status_shown: None,
            forfeits_announced: 0,
        }
    }

    /// Opens the log, and gives the indices of the games that earlier runs left.
    fn resume(&mut self) -> Result<(RunLog, HashSet<u64>), Error> {
        let (schedule, path) = (self.tournament.schedule(), self.job.file(LOG_FILE));
        let (mut stored, mut sound) = (HashSet::new(), true);
        let mut log =
            self.job.log(LOG_FILE, (&self.tournament.variant, self.tournament.seed), |game| {
                sound &=
                    schedule.contains(Fixture::at(game.index())) && stored.insert(game.index());
                if sound {
                    self.standings.add(&game);
                    self.publisher.note(game.index());
                }
            })?;
        log.count_forfeits();
        if !sound {
            return Err(Error::StrangeGame(path));
        } else if !stored.is_empty() {
            let folder = self.job.path().display();
            self.job.control().note(format!("Found {} games in {folder}", stored.len()));
        }
        Ok((log, stored))
    }

    fn record(&mut self, game: &GameRecord, log: &GameLog) -> Result<ControlFlow<()>, Error> {
        let fixture = Fixture::at(game.index());
        self.publisher.note(game.index());
        if let Some(pairs) = self.standings.add(game) {
            let players = fixture.pairing.map(|number| &*self.standings.names()[number]);
            self.job.control().report(Event::Pairs { players, counts: pairs.counts() });
        }
        if self.standings.is_finished() {
            return Ok(ControlFlow::Break(()));
        }
        if self.tournament.sprt.is_some() && self.standings.are_nearly_all_capped() {
            return Err(Error::Settings(
                "the limit on length has stopped nine games in ten, so the test cannot advance; \
                 raise it, or use adjudication"
                    .into(),
            ));
        }
        if game.is_forfeit() && self.forfeits_announced < FORFEITS_ANNOUNCED {
            self.forfeits_announced += 1;
            let forfeit = self.standings.forfeits().last();
            forfeit.inspect(|forfeit| self.job.control().warn(forfeit.to_string()));
        }
        if self.status_shown.is_none_or(|shown| shown.elapsed() >= STATUS_INTERVAL) {
            self.job.control().status(text::status(&self.standings.summary()?));
            self.status_shown = Some(Instant::now());
        }
        if self.publisher.is_due() {
            self.job.refreshed(self.publisher.publish(log));
        }
        Ok(ControlFlow::Continue(()))
    }
}
