//! Players between games. Keeping them saves starting a process or making a table for each game.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use berolina_job::Control;
use berolina_protocol::EngineSettings;
use berolina_rules::Game;
use berolina_selfplay::{BuiltinPlayer, Player};

use crate::entrant::Brain;
use crate::outside::OutsidePlayer;
use crate::{Error, Tournament};

/// Bounds the processes and memory of a large tournament, while a small one never restarts a player.
const IDLE_PER_THREAD: usize = 4;

pub(crate) type Instance = Box<dyn Player + Send>;

pub(crate) struct Lobby<'a> {
    tournament: &'a Tournament,
    names: &'a [String],
    control: &'a Control,
    /// Each with its player's number, the longest idle first.
    idle: Mutex<VecDeque<(usize, Instance)>>,
}

impl<'a> Lobby<'a> {
    /// Starts each outside engine and takes it to the brink of a game, so that whatever it lacks
    /// is an error now and not a string of forfeits.
    pub(crate) fn open(
        tournament: &'a Tournament,
        names: &'a [String],
        hardest_opening: &Game,
        control: &'a Control,
    ) -> Result<Lobby<'a>, Error> {
        let lobby = Lobby { tournament, names, control, idle: Mutex::default() };
        for (number, entrant) in tournament.players.iter().enumerate() {
            let Brain::Outside(engine) = &entrant.brain else { continue };
            let mut player = lobby.outside_player(number, engine);
            player
                .prepare(hardest_opening, &entrant.limit)
                .map_err(|e| entrant.blame(engine, e))?;
            lobby.put_back(number, Box::new(player));
        }
        Ok(lobby)
    }

    pub(crate) fn take(&self, number: usize) -> Instance {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|(waiting, _)| *waiting == number);
        let waiting = place.and_then(|place| idle.remove(place));
        drop(idle);
        waiting.map_or_else(|| self.create(number), |(_, instance)| instance)
    }

    pub(crate) fn put_back(&self, number: usize, instance: Instance) {
        let mut idle = self.idle();
        idle.push_back((number, instance));
        let crowded = idle.len() > IDLE_PER_THREAD * self.tournament.threads;
        let dismissed = crowded.then(|| idle.pop_front());
        // Quitting takes time, so let go of the lock first.
        drop(idle);
        drop(dismissed);
    }

    fn create(&self, number: usize) -> Instance {
        let entrant = &self.tournament.players[number];
        match &entrant.brain {
            Brain::Outside(engine) => Box::new(self.outside_player(number, engine)),
            Brain::Builtin { weights, hash_mb, threads } => {
                let mut player = match hash_mb {
                    Some(megabytes) => BuiltinPlayer::new(weights, *megabytes),
                    None => BuiltinPlayer::for_limit(weights, &entrant.limit),
                };
                player.searcher_mut().set_threads(*threads);
                Box::new(player)
            }
        }
    }

    fn outside_player(&self, number: usize, engine: &EngineSettings) -> OutsidePlayer {
        let mut engine = engine.clone();
        engine.label.clone_from(&self.names[number]);
        OutsidePlayer::new(engine, &self.tournament.variant, self.control)
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(usize, Instance)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
