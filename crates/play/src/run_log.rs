//! The one resume loop. A file of games is a run's record of progress, and this plays what it lacks.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use berolina_io::{Cancelled, Control, Event};
use berolina_records::{GameLog, GameRecord, GamesReader, Header};
use berolina_rules::Color;
use serde_json::{Map, Value};

use crate::Error;
use crate::forfeits::Forfeits;
use crate::job::{Differences, Identity};
use crate::parallel::run_in_order;
use crate::spool::Spool;

/// The header with which to open the file at `path`, and the differences that forbid more games if
/// another search played it. `identity` holds the texts that the `bare` header lacks.
pub(crate) fn header_for(
    path: &Path,
    bare: Header,
    identity: &Identity,
) -> Result<(Header, Differences), Error> {
    let texts = identity.values.iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
    let signed = bare.with_signature(berolina_engine::search_signature());
    let wanted = texts.fold(signed, |header, (name, text)| header.with_setting(name, text));
    // What has no sound header is for `GameLog` to create, mend or refuse.
    let Some((header, stored)) = stored_settings(path) else {
        return Ok((wanted, Differences::default()));
    };
    let mut identity = identity.clone();
    identity.values = by_name(&wanted);
    match identity.resume(&stored) {
        Ok((_, outdated)) => Ok((header, outdated)),
        Err(differences) => Err(Error::OtherRun { path: path.to_owned(), differences }),
    }
}

/// The header of a file of games, if it is sound, and all that it says as settings.
pub(crate) fn stored_settings(path: &Path) -> Option<(Header, Value)> {
    let reader = path.is_file().then(|| GamesReader::open(path).ok())??;
    Some((reader.header().clone(), by_name(reader.header()).into()))
}

fn by_name(header: &Header) -> Map<String, Value> {
    let pawns = serde_json::to_value(header.variant()).expect("a variant has a JSON form");
    let fixed = [
        ("variant", header.variant().to_string().into()),
        ("pawns", pawns.to_string().into()),
        ("seed", header.seed().into()),
        ("shard", header.shard().to_string().into()),
        ("search_signature", header.signature().into()),
    ];
    let others = header.settings().map(|(name, value)| (name, value.into()));
    fixed.into_iter().chain(others).map(|(name, value)| (name.to_owned(), value)).collect()
}

/// An open file of games, locked against other processes.
pub struct RunLog {
    log: GameLog,
    path: PathBuf,
    header: Header,
    outdated: Differences,
    control: Control,
    spool: Option<Spool>,
    /// `None` if forfeits count as results.
    forfeits: Option<Forfeits>,
    /// The name under which progress is reported.
    pub stage: &'static str,
    /// The games of the stage that lie in other files.
    pub elsewhere: u64,
    /// The games that the stage is to have, or 0 if that is not known.
    pub total: u64,
    /// How many games to play at once.
    pub threads: usize,
}

impl RunLog {
    /// Creates the file, or resumes it and hands each of its games to `stored`.
    pub(crate) fn open(
        path: &Path,
        header: Header,
        identity: &Identity,
        control: &Control,
        mut stored: impl FnMut(GameRecord),
    ) -> Result<Self, Error> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(berolina_io::Error::io("create", folder))?;
        }
        let (header, outdated) = header_for(path, header, identity)?;
        let mut forfeits = Forfeits::default();
        let log = GameLog::open(path, &header, |game| {
            forfeits.add(&game);
            stored(game);
        })?;
        if !log.is_locked() {
            control.warn(
                "this file system has no locks, so nothing keeps a second process off the output",
            );
        }
        Ok(Self {
            log,
            path: path.to_owned(),
            header,
            outdated,
            control: control.clone(),
            spool: None,
            forfeits: Some(forfeits),
            stage: "Playing",
            elsewhere: 0,
            total: 0,
            threads: 1,
        })
    }

    /// Lets a forfeit stand as a result, as a match does. Otherwise such a game is stored without
    /// one, and repeated forfeits stop the run.
    pub fn count_forfeits(&mut self) {
        self.forfeits = None;
    }

    /// Keeps each game at `path` from the moment it ends, for games that could not be played again.
    pub fn spool_to(&mut self, path: &Path, is_logged: impl Fn(u64) -> bool) -> Result<(), Error> {
        self.spool = Some(Spool::open(path, &self.header, is_logged)?);
        Ok(())
    }

    /// The file.
    pub fn log(&self) -> &GameLog {
        &self.log
    }

    /// Plays the games with these indices, stores them in that order, and hands each to `played`,
    /// which may end the run. Each thread keeps a state from `new_state`.
    pub fn play<S, E>(
        &mut self,
        indices: impl Iterator<Item = u64>,
        new_state: impl Fn() -> S + Sync,
        play: impl Fn(&mut S, u64, &AtomicBool) -> Result<GameRecord, Cancelled> + Sync,
        mut played: impl FnMut(&GameRecord, &GameLog) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E>
    where
        E: Send + From<Error>,
    {
        let mut indices = indices.peekable();
        if indices.peek().is_none() {
            return Ok(());
        } else if !self.outdated.is_empty() {
            let (path, differences) = (self.path.clone(), self.outdated.clone());
            return Err(Error::OtherRun { path, differences }.into());
        }
        let Self {
            ref mut log,
            ref spool,
            ref mut forfeits,
            ref control,
            stage,
            elsewhere,
            total,
            threads,
            ..
        } = *self;
        control.progress(stage, elsewhere + log.games(), total);
        let (spool, voids_forfeits) = (spool.as_ref(), forfeits.is_some());
        let work = |state: &mut S, index, stop: &AtomicBool| {
            let mut play = || {
                let mut game = play(state, index, stop)?;
                game.set_index(index);
                if voids_forfeits && game.is_forfeit() {
                    game.finish(None, game.ending());
                }
                Ok(game)
            };
            Ok(match spool {
                Some(spool) => spool.get_or_play(index, play),
                None => play(),
            }?)
        };
        let store = |index, game: GameRecord| {
            log.append(&game).map_err(Error::from)?;
            let (result, ending, forfeit) =
                (game.result(), game.ending().name(), game.is_forfeit());
            let players = Color::ALL.map(|color| game.player(color));
            control.report(Event::Game { index, players, result, ending, forfeit });
            let flow = played(&game, log)?;
            control.progress(stage, elsewhere + log.games(), total);
            if let Some(forfeits) = forfeits {
                forfeits.add(&game);
                forfeits.check_latest(index, control)?;
            }
            Ok(flow)
        };
        let outcome = run_in_order(indices, threads, control, new_state, work, store);
        let synced = self.log.sync().map_err(Error::from);
        outcome.and(synced.map_err(E::from))
    }

    /// Fails if most of the file's games are forfeits that do not count. Call it once it is whole.
    pub fn check_forfeits(&self) -> Result<(), Error> {
        self.forfeits.as_ref().map_or(Ok(()), Forfeits::check_all)
    }

    /// Deletes the spool at `path`, this run's or one that a killed run left, once the log is whole.
    pub fn remove_spool(&mut self, path: &Path) -> Result<(), Error> {
        self.spool = None;
        Ok(berolina_io::remove_if_present(path)?)
    }
}
