//! An outside engine as a player: started when needed, and ended at its first fault.

use std::sync::atomic::AtomicBool;

use berolina_io::Control;
use berolina_protocol::{Engine, EngineSettings, Failure, Request};
use berolina_records::{Fault, GameRecord, Ply};
use berolina_rules::{Color, Game, Variant};

use crate::Limit;
use crate::player::{Forfeit, Player, Reply, Turn};

pub(crate) struct OutsidePlayer {
    settings: EngineSettings,
    variant: Variant,
    control: Control,
    /// Present only while it is known to be idle and sound.
    engine: Option<Engine>,
}

impl OutsidePlayer {
    pub(crate) fn new(
        settings: &EngineSettings,
        name: &str,
        variant: &Variant,
        control: &Control,
    ) -> Self {
        let mut settings = settings.clone();
        settings.label = name.to_owned();
        Self { settings, variant: variant.clone(), control: control.clone(), engine: None }
    }

    /// Gets an engine ready to play on from `opening`.
    pub(crate) fn prepare(&mut self, opening: &Game, limit: &Limit) -> Result<(), Failure> {
        let cancel = self.control.cancel_flag();
        let limits = Request::from(*limit);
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

    /// The running engine, once [`prepare`](Self::prepare) has succeeded.
    pub(crate) fn engine(&self) -> Option<&Engine> {
        self.engine.as_ref()
    }

    /// Changes options for the games to come. An engine that cannot take them is started afresh.
    pub(crate) fn set_options(&mut self, values: &[(String, i32)]) {
        for (name, value) in values {
            let (options, value) = (&mut self.settings.options, value.to_string());
            let cancel = self.control.cancel_flag();
            self.engine.take_if(|engine| engine.set_option(name, &value, cancel).is_err());
            options.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
            options.push((name.clone(), value));
        }
    }

    fn think(
        &mut self,
        game: &Game,
        request: &Request,
        stop: &AtomicBool,
    ) -> Result<Reply, Failure> {
        let mut engine =
            self.engine.take().expect("a player is asked to move only once it is ready");
        let answer = engine.go(game, request, stop)?;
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
        let request = request(turn, turn.game.position().turn());
        self.think(turn.game, &request, turn.stop).unwrap_or_else(|failure| match failure {
            Failure::Resigned => Reply::Resign,
            Failure::Claimed(result) => Reply::Claim(result),
            failure => Reply::Forfeit(forfeit(failure)),
        })
    }

    fn ponder(&mut self, turn: &Turn<'_>) {
        if let Some(engine) = &mut self.engine {
            engine.ponder(turn.game, &request(turn, !turn.game.position().turn()));
        }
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

fn request(turn: &Turn<'_>, player: Color) -> Request {
    let mut request = Request::from(*turn.limit);
    [request.clock, request.opponent_clock] =
        [player, !player].map(|color| turn.clocks[color].map(Into::into));
    request.allowed = turn.allowed;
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
