//! An outside engine as a player: started when needed, and ended at its first fault.

use std::sync::atomic::AtomicBool;

use berolina_engine::Clock;
use berolina_job::Control;
use berolina_protocol::{Engine, EngineSettings, Failure, Request};
use berolina_records::{Fault, GameRecord, Ply};
use berolina_rules::{Game, Variant};
use berolina_selfplay::{Forfeit, Limit, Player, Reply, Turn};

pub(crate) struct OutsidePlayer {
    settings: EngineSettings,
    variant: Variant,
    control: Control,
    /// Present only while it is known to be idle and sound.
    engine: Option<Engine>,
}

impl OutsidePlayer {
    pub(crate) fn new(settings: EngineSettings, variant: &Variant, control: &Control) -> Self {
        Self { settings, variant: variant.clone(), control: control.clone(), engine: None }
    }

    /// Gets an engine ready to play on from `opening`.
    pub(crate) fn prepare(&mut self, opening: &Game, limit: &Limit) -> Result<(), Failure> {
        let cancel = self.control.cancel_flag();
        let mut limits = request(limit);
        limits.clock = limit
            .clock
            .map(|control| Clock::new(control.base(), control.increment(), control.moves()));
        let begin = |mut engine: Engine| engine.new_game(opening, &limits, cancel).map(|()| engine);
        // A process that died or hung after its last game has not failed in this one.
        let reused = match self.engine.take() {
            Some(engine) if engine.is_reusable() => begin(engine).ok(),
            Some(engine) => {
                engine.quit();
                None
            }
            None => None,
        };
        self.engine = Some(match reused {
            Some(engine) => engine,
            None => begin(Engine::start(&self.settings, &self.variant, cancel)?)?,
        });
        Ok(())
    }

    fn think(
        &mut self,
        game: &Game,
        request: &Request,
        stop: &AtomicBool,
    ) -> Result<Reply, Failure> {
        let mut engine =
            self.engine.take().expect("a player is asked to move only once it is ready");
        let answer = engine.think(game, request, stop)?;
        self.engine = Some(engine);
        let mut ply = Ply::new(answer.best);
        ply.score = answer.score;
        ply.depth = answer.depth.map(|depth| depth.try_into().unwrap_or(u8::MAX));
        ply.time = Some(answer.elapsed);
        Ok(Reply::Move { ply, nodes: answer.nodes })
    }
}

impl Player for OutsidePlayer {
    fn begin_game(&mut self, opening: &Game, limit: &Limit) -> Result<(), Forfeit> {
        self.prepare(opening, limit).map_err(forfeit)
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Reply {
        let mover = turn.game.position().turn();
        let clocks = turn.clocks.map(|clock| {
            let berolina_selfplay::Clock { remaining, increment, moves_to_go, .. } = clock?;
            Some(Clock::new(remaining, increment, moves_to_go))
        });
        let mut request = request(turn.limit);
        (request.clock, request.opponent_clock) = (clocks[mover], clocks[!mover]);
        request.allowed = turn.allowed;
        self.think(turn.game, &request, turn.stop).unwrap_or_else(|failure| match failure {
            Failure::Resigned => Reply::Resign,
            Failure::Claimed(result) => Reply::Claim(result),
            failure => Reply::Forfeit(forfeit(failure)),
        })
    }

    fn end_game(&mut self, record: &GameRecord) {
        if let Some(engine) = &mut self.engine {
            engine.end_game(record.result());
        }
    }
}

impl Drop for OutsidePlayer {
    fn drop(&mut self) {
        if let Some(engine) = self.engine.take().filter(|_| !self.control.is_cancelled()) {
            engine.quit();
        }
    }
}

fn request(limit: &Limit) -> Request {
    let mut request = Request::default();
    (request.nodes, request.depth, request.move_time) = (limit.nodes, limit.depth, limit.move_time);
    request
}

fn forfeit(failure: Failure) -> Forfeit {
    let fault = match failure {
        Failure::Late(_) => Fault::Time,
        Failure::IllegalMove(_) => Fault::IllegalMove,
        Failure::RefusedMove(_) => Fault::FalseClaim,
        Failure::Silent { .. } => Fault::Silent,
        _ => Fault::Exited,
    };
    Forfeit::new(fault, failure.to_string())
}
