//! The players of a job, running. Keeping them between games saves starting a process or making a
//! hash table for each.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use berolina_engine::Tables;
use berolina_io::{Cancelled, Control};
use berolina_protocol::{Engine, IntegerOption};
use berolina_records::{Ending, Fault, GameRecord};
use berolina_rules::{ByColor, Color, Game, Variant};

use crate::builtin::BuiltinPlayer;
use crate::outside::OutsidePlayer;
use crate::pauses::Pauses;
use crate::player::Player;
use crate::ponder::PonderingPlayer;
use crate::referee::Pairing;
use crate::{Error, LiveBoard, PlayerSpec, Referee};

/// Bounds the processes and memory of a large tournament, while a small one never restarts a player.
const IDLE_PER_THREAD: usize = 4;
/// A machine that keeps stalling must still finish its games.
const MOST_REPLAYS: usize = 3;

/// What an outside engine said of itself as it started.
#[derive(Clone, Debug)]
pub struct Introduction {
    /// Its own name, or else its player's.
    pub name: String,
    /// The options that take a whole number.
    pub options: Vec<IntegerOption>,
}

/// Plays games between some players, on any number of threads at once.
pub struct PlayerPool {
    variant: Variant,
    players: Vec<PlayerSpec>,
    referee: Referee,
    tables: Tables,
    control: Control,
    /// One for each player; `None` for a built-in one.
    introductions: Vec<Option<Introduction>>,
    /// Each with its player's number, the longest idle first.
    idle: Mutex<VecDeque<(usize, Instance)>>,
    most_idle: usize,
    /// Only where a pause could cost a game.
    pauses: Option<Pauses>,
}

enum Instance {
    Builtin(Box<dyn Player + Send>),
    Outside(Box<OutsidePlayer>),
}

/// One side of a game: a player's number, and values for some of its options.
pub type Side<'a> = (usize, &'a [(String, i32)]);

impl PlayerPool {
    /// Starts each outside engine and takes it to the brink of a game from `opening`, so that
    /// whatever it lacks is an error now and not a string of forfeits.
    pub fn open(
        variant: &Variant,
        players: &[PlayerSpec],
        referee: Referee,
        opening: &Game,
        threads: usize,
        control: &Control,
    ) -> Result<Self, Error> {
        let mut idle = VecDeque::new();
        let mut introduce = |(number, player): (usize, &PlayerSpec)| {
            player.check(variant)?;
            let Some(engine) = player.program() else { return Ok(None) };
            let mut outside = Box::new(OutsidePlayer::new(engine, &player.name, variant, control));
            outside.prepare(opening, &player.limit).map_err(|failure| player.blame(failure))?;
            let introduction = Introduction {
                name: outside.engine().and_then(Engine::name).unwrap_or(&player.name).to_owned(),
                options: outside.engine().map(Engine::integer_options).unwrap_or_default(),
            };
            idle.push_back((number, Instance::Outside(outside)));
            Ok(Some(introduction))
        };
        let introductions =
            players.iter().enumerate().map(&mut introduce).collect::<Result<_, Error>>()?;
        let waits = players.iter().any(|it| it.limit.is_timed() || it.program().is_some());
        let pauses = waits.then(Pauses::watch).transpose();
        let pauses = pauses.map_err(|e| Error::Threads { threads: 1, cause: e.to_string() })?;
        let (idle, most_idle) = (Mutex::new(idle), IDLE_PER_THREAD * threads.max(1));
        let tables = Tables::default();
        Ok(Self {
            variant: variant.clone(),
            players: players.to_vec(),
            referee,
            tables,
            control: control.clone(),
            introductions,
            idle,
            most_idle,
            pauses,
        })
    }

    /// Has these endgame tables end the games, and the built-in players probe them.
    #[must_use]
    pub fn with_tables(self, tables: &Tables) -> Self {
        Self { tables: tables.clone(), ..self }
    }

    /// What the player with this number said of itself, if it is an outside engine.
    pub fn introduction(&self, number: usize) -> Option<&Introduction> {
        self.introductions[number].as_ref()
    }

    /// Plays a game between the players with these numbers, who may be the same one.
    pub fn play(
        &self,
        numbers: ByColor<usize>,
        opening: &Game,
        stop: &AtomicBool,
    ) -> Result<GameRecord, Cancelled> {
        self.play_on(None, numbers.map(|number| (number, &[][..])), opening, stop)
    }

    /// Like [`play`](Self::play), with a board on which a spectator can follow the game, and with
    /// options for each side. Those must be valid, and every game of the pool must set the same ones.
    pub fn play_on(
        &self,
        board: Option<&LiveBoard>,
        sides: ByColor<Side<'_>>,
        opening: &Game,
        stop: &AtomicBool,
    ) -> Result<GameRecord, Cancelled> {
        let paused = || self.pauses.as_ref().map_or(Duration::ZERO, Pauses::total);
        for _ in 0..MOST_REPLAYS {
            let before = paused();
            let game = self.play_once(self.referee, board, sides, opening, stop)?;
            let pause = paused() - before;
            if !self.is_spoilt(&game, sides, pause) {
                return Ok(game);
            }
            self.control.warn(format!(
                "this program stood still for {:.1} s, so a game is played again",
                pause.as_secs_f64()
            ));
        }
        self.play_once(self.referee, board, sides, opening, stop)
    }

    /// Has one player add so many plies to a game, or fewer if the game ends or the player fails.
    pub fn extend(
        &self,
        number: usize,
        game: &Game,
        plies: usize,
        stop: &AtomicBool,
    ) -> Result<GameRecord, Cancelled> {
        let referee = Referee { max_plies: Some(game.moves().len() + plies), ..self.referee };
        self.play_once(referee, None, ByColor::from_fn(|_| (number, &[][..])), game, stop)
    }

    /// Whether a pause may have caused the game's forfeit, or took a good part of a player's time.
    fn is_spoilt(&self, game: &GameRecord, sides: ByColor<Side<'_>>, pause: Duration) -> bool {
        let limits = Color::ALL.map(|color| self.players[sides[color].0].limit);
        let times = limits.iter().flat_map(|it| [it.clock.map(|tc| tc.base()), it.move_time]);
        let is_late = matches!(game.ending(), Ending::Fault(_, Fault::Time | Fault::Silent));
        !pause.is_zero() && (is_late || times.flatten().any(|time| pause > time / 4))
    }

    fn play_once(
        &self,
        mut referee: Referee,
        board: Option<&LiveBoard>,
        sides: ByColor<Side<'_>>,
        opening: &Game,
        stop: &AtomicBool,
    ) -> Result<GameRecord, Cancelled> {
        let [white_side, black_side] = Color::ALL.map(|color| sides[color]);
        let [white_spec, black_spec] = [white_side, black_side].map(|side| &self.players[side.0]);
        // Only a job that keeps each search's depth wants its time too.
        referee.record_times |=
            referee.record_depths && (white_spec.limit.is_timed() || black_spec.limit.is_timed());
        let mut white = self.take(white_side);
        let is_alone = white_side == black_side && white_spec.can_play_itself();
        let mut black = (!is_alone).then(|| self.take(black_side));
        let pairing = Pairing {
            variant: &self.variant,
            opening: opening.clone(),
            players: [&mut white].into_iter().chain(&mut black).map(Instance::player).collect(),
            limits: ByColor::new(white_spec.limit, black_spec.limit),
            tables: &self.tables,
            board,
        };
        let played = referee.play(pairing, stop);
        black.into_iter().for_each(|black| self.put_back(black_side, black));
        self.put_back(white_side, white);
        // The signal that cancels a run may have killed an engine, which is no forfeit.
        self.control.check()?;
        played
    }

    fn take(&self, (number, values): Side<'_>) -> Instance {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|(waiting, _)| *waiting == number);
        let waiting = place.and_then(|place| idle.remove(place)).map(|(_, instance)| instance);
        drop(idle);
        let mut instance = waiting.unwrap_or_else(|| self.create(number, values));
        if let Instance::Outside(player) = &mut instance {
            player.set_options(values);
        }
        instance
    }

    fn put_back(&self, (number, values): Side<'_>, instance: Instance) {
        // A searcher's constants are fixed when it is made.
        if !values.is_empty() && matches!(instance, Instance::Builtin(_)) {
            return;
        }
        let mut idle = self.idle();
        idle.push_back((number, instance));
        let dismissed = (idle.len() > self.most_idle).then(|| idle.pop_front());
        // Quitting takes time, so let go of the lock first.
        drop(idle);
        drop(dismissed);
    }

    fn create(&self, number: usize, values: &[(String, i32)]) -> Instance {
        let spec = self.players[number].clone().with_values(values);
        if let Some(engine) = spec.program() {
            let player = OutsidePlayer::new(engine, &spec.name, &self.variant, &self.control);
            return Instance::Outside(Box::new(player));
        }
        let mut searcher = spec.searcher(spec.limit.suitable_hash_mb()).expect("it has no program");
        searcher.set_tables(&self.tables);
        Instance::Builtin(match BuiltinPlayer(searcher) {
            player if spec.ponders() => Box::new(PonderingPlayer::new(player)),
            player => Box::new(player),
        })
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(usize, Instance)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PlayerSpec {
    /// Checks that the player can play on from `opening`, which starts an outside engine.
    pub fn try_out(
        &self,
        variant: &Variant,
        opening: &Game,
        control: &Control,
    ) -> Result<Option<Introduction>, Error> {
        let players = std::slice::from_ref(self);
        let pool = PlayerPool::open(variant, players, Referee::default(), opening, 1, control)?;
        Ok(pool.introduction(0).cloned())
    }
}

impl Instance {
    fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Builtin(player) => &mut **player,
            Self::Outside(player) => &mut **player,
        }
    }
}
