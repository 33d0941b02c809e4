//! Playing a tournament: the games that the log lacks, in the order of the schedule.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use berolina_engine::search_signature;
use berolina_job::{Cancelled, Control, RunFolder, Settings};
use berolina_records::{Ending, GameLog, GameRecord, Header};
use berolina_rules::{ByColor, Color};
use berolina_selfplay::{Limit, Openings, Seat, all_cores, run_in_order};

use crate::entrant::distinct_names;
use crate::lobby::Lobby;
use crate::publish::{LOG_FILE, Publisher};
use crate::schedule::Fixture;
use crate::spool::Spool;
use crate::standings::Standings;
use crate::{Entrant, Error, Summary, Tournament, text};

const STATUS_INTERVAL: Duration = Duration::from_millis(500);
/// Later forfeits are only counted, so that a broken engine does not flood the screen.
const FORFEITS_ANNOUNCED: usize = 20;

pub(crate) fn run(
    tournament: &Tournament,
    path: &Path,
    control: &Control,
) -> Result<Summary, Error> {
    let names = distinct_names(&tournament.players);
    let repertoire = tournament.repertoire(control)?;
    let settings = tournament.settings(&repertoire.openings)?.extendable("players");
    // Before the folder is claimed, or mending a mistyped option would count as changing the run.
    let lobby = Lobby::open(tournament, &names, &repertoire.hardest, control)?;
    let folder = RunFolder::open(path, "match", &settings)?;

    let header = header(tournament, &settings)?;
    let mut run = Run::resume(tournament, &names, &folder, &header, control)?;
    let spool = Spool::open(&folder, &header, &run.stored)?;
    warn_of_flaws(tournament, &repertoire.openings, control);
    let table = Table { tournament, names: &names, lobby, openings: &repertoire.openings };
    let outcome = run.play_the_rest(&table, &spool);
    drop(table);
    let outcome = outcome.and(run.log.sync().map_err(Error::from));
    if matches!(outcome, Err(Error::Cancelled(_))) && run.publisher.is_quick() {
        run.publisher.publish()?;
    }
    outcome?;
    spool.remove()?;
    let summary = run.publisher.publish()?;
    if let Some(warning) = text::repetition_warning(&summary) {
        control.warn(warning);
    }
    Ok(summary)
}

fn header(tournament: &Tournament, settings: &Settings) -> Result<Header, Error> {
    // The first two players tell this log from another match's, however the field grows.
    let first_two = tournament.players.iter().take(2).map(|player| Ok(player.identity()?.0));
    let first_two = first_two.collect::<Result<Vec<_>, Error>>()?;
    let identity = settings.clone().with("first_two", first_two).fingerprint();
    Ok(Header::new(tournament.variant.clone(), tournament.seed)
        .with_signature(search_signature())
        .with_setting("match", format!("{identity:.16}")))
}

fn warn_of_flaws(tournament: &Tournament, openings: &Openings, control: &Control) {
    let rounds = tournament.schedule().rounds();
    if let Some(count) = openings.count().filter(|&count| (count as u64) < rounds) {
        let pairs =
            if tournament.sprt.is_some() { "an SPRT".into() } else { format!("{rounds} pairs") };
        control.warn(format!(
            "only {count} openings for {pairs}: they will be reused, and at a fixed depth or node count the same games repeat"
        ));
    }
    let at_once = tournament.schedule().games().min(tournament.threads as u64);
    let searchers = tournament.players.iter().map(Entrant::threads).max().unwrap_or(1);
    if at_once.saturating_mul(searchers as u64) > all_cores() as u64 {
        let each =
            if searchers > 1 { format!(" of {searchers} threads each") } else { String::new() };
        control.warn(format!(
            "{at_once} games at once{each} on {} cores: players will wait for a core, and may lose on time",
            all_cores()
        ));
    }
}

/// What every thread needs to play a game.
struct Table<'a> {
    tournament: &'a Tournament,
    names: &'a [String],
    lobby: Lobby<'a>,
    openings: &'a Openings,
}

impl Table<'_> {
    fn play(&self, fixture: Fixture, stop: &AtomicBool) -> Result<GameRecord, Cancelled> {
        let Tournament { variant, players, referee, .. } = self.tournament;
        let numbers = fixture.players();
        let limits = numbers.map(|number| players[number].limit);
        let mut referee = *referee;
        referee.record_depths = true;
        referee.record_times |= Color::ALL.iter().any(|&color| limits[color].is_timed());

        let [mut white, mut black] = Color::ALL.map(|color| self.lobby.take(numbers[color]));
        let played = referee.play(
            variant,
            self.openings.get(fixture.round),
            Seat::new(&mut *white, limits[Color::White]),
            Seat::new(&mut *black, limits[Color::Black]),
            stop,
        );
        self.lobby.put_back(numbers[Color::White], white);
        self.lobby.put_back(numbers[Color::Black], black);

        let mut game = played?;
        game.set_index(fixture.index());
        game.set_tag("Round", fixture.label());
        Color::ALL
            .into_iter()
            .for_each(|color| game.set_player(color, &self.names[numbers[color]]));
        tag_limits(&mut game, limits);
        Ok(game)
    }
}

/// `TimeControl` for a clock and `Limit` for the rest, or a tag for each side where they differ.
fn tag_limits(game: &mut GameRecord, limits: ByColor<Limit>) {
    let clocks = limits.map(|limit| limit.clock.map(|clock| clock.to_string()));
    let others = limits.map(|mut limit| {
        limit.clock = None;
        (limit != Limit::default()).then(|| limit.to_string())
    });
    for (tag, values) in [("TimeControl", clocks), ("Limit", others)] {
        match (&values[Color::White], &values[Color::Black]) {
            (None, None) => {}
            (Some(white), Some(black)) if white == black => game.set_tag(tag, white),
            (white, black) => {
                game.set_tag(format!("White{tag}"), white.as_deref().unwrap_or("-"));
                game.set_tag(format!("Black{tag}"), black.as_deref().unwrap_or("-"));
            }
        }
    }
}

/// The calling thread's part: the log, and all that is derived from it.
struct Run<'a> {
    log: GameLog,
    /// The indices of the games that earlier runs left.
    stored: HashSet<u64>,
    standings: Standings<'a>,
    publisher: Publisher<'a>,
    control: &'a Control,
    status_shown: Option<Instant>,
    forfeits_announced: usize,
}

impl<'a> Run<'a> {
    fn resume(
        tournament: &'a Tournament,
        names: &'a [String],
        folder: &'a RunFolder,
        header: &Header,
        control: &'a Control,
    ) -> Result<Run<'a>, Error> {
        let (schedule, path) = (tournament.schedule(), folder.file(LOG_FILE));
        let mut standings = Standings::new(tournament, names);
        let mut publisher = Publisher::new(tournament, names, folder);
        let (mut stored, mut sound) = (HashSet::new(), true);
        let log = GameLog::open(&path, header, |game| {
            sound &= schedule.contains(Fixture::at(game.index())) && stored.insert(game.index());
            if sound {
                standings.add(&game);
                publisher.note(game.index());
            }
        })?;
        if !sound {
            return Err(Error::StrangeGame(path));
        }
        if !stored.is_empty() {
            control.note(format!("Found {} games in {}", stored.len(), folder.path().display()));
        }
        Ok(Run {
            log,
            stored,
            standings,
            publisher,
            control,
            status_shown: None,
            forfeits_announced: 0,
        })
    }

    fn play_the_rest(&mut self, table: &Table<'_>, spool: &Spool) -> Result<(), Error> {
        if self.standings.is_finished() {
            return Ok(());
        }
        let (schedule, stored) = (table.tournament.schedule(), std::mem::take(&mut self.stored));
        let open_ended = table.tournament.games == Tournament::MAX_GAMES;
        let total = if open_ended { 0 } else { schedule.games() };
        self.control.progress("Playing", self.log.games(), total);
        let control = self.control;
        let play = |index, stop: &AtomicBool| {
            let game = table.play(Fixture::at(index), stop)?;
            // The signal that cancels a run may have killed an engine, which is no forfeit.
            control.check()?;
            Ok(game)
        };
        run_in_order(
            schedule.fixtures().map(Fixture::index).filter(|index| !stored.contains(index)),
            table.tournament.threads,
            control,
            || (),
            |(), index, stop| spool.get_or_play(index, || play(index, stop)),
            |_, game| self.record(&game, total),
        )
    }

    fn record(&mut self, game: &GameRecord, total: u64) -> Result<ControlFlow<()>, Error> {
        self.log.append(game)?;
        self.publisher.note(game.index());
        self.standings.add(game);
        if self.standings.is_finished() {
            return Ok(ControlFlow::Break(()));
        }
        if matches!(game.ending(), Ending::Fault(..))
            && self.forfeits_announced < FORFEITS_ANNOUNCED
        {
            self.forfeits_announced += 1;
            self.standings
                .forfeits()
                .last()
                .inspect(|forfeit| self.control.warn(forfeit.to_string()));
        }
        if self.status_shown.is_none_or(|shown| shown.elapsed() >= STATUS_INTERVAL) {
            self.control.status(text::status(&self.standings.summary()?));
            self.status_shown = Some(Instant::now());
        }
        self.control.progress("Playing", self.log.games(), total);
        if self.publisher.is_due() {
            self.publisher.publish()?;
        }
        Ok(ControlFlow::Continue(()))
    }
}
