//! One game, from its opening to its end.

mod adjudication;
mod mating_material;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use berolina_engine::Tables;
use berolina_io::{Cancelled, InvalidSetting};
use berolina_records::{Ending, Fault, GameRecord, Ply};
use berolina_rules::{ByColor, Color, Game, GameResult, Variant};
use serde::Deserialize;

use crate::clock::Clock;
use crate::player::{Forfeit, Player, Reply, Turn};
use crate::{Limit, LiveBoard, Seconds};
use adjudication::Adjudicator;
pub use adjudication::{DrawRule, ResignRule};
use mating_material::could_ever_mate;

/// The conditions of play. By default a game ends only by the rules of chess or by a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Referee {
    /// How far a player may overstep its time without losing.
    #[serde(rename = "margin", deserialize_with = "Seconds::duration")]
    pub time_margin: Duration,
    /// When to call a game won.
    pub resign: Option<ResignRule>,
    /// When to call a game drawn.
    pub draw: Option<DrawRule>,
    /// The length, opening included, at which a game is stopped with no result.
    pub max_plies: Option<usize>,
    /// Whether to record how long moves took. The same game then no longer gives the same bytes.
    #[serde(skip)]
    pub record_times: bool,
    /// Whether to record the depth of each search, which adds a byte to the three or four of a ply.
    #[serde(skip)]
    pub record_depths: bool,
}

/// A game that is about to be played.
pub(crate) struct Pairing<'a> {
    pub(crate) variant: &'a Variant,
    pub(crate) opening: Game,
    /// White's player, and then Black's unless that is the same one.
    pub(crate) players: Vec<&'a mut dyn Player>,
    pub(crate) limits: ByColor<Limit>,
    /// They end the game as soon as they know its result.
    pub(crate) tables: &'a Tables,
    /// Where a spectator follows it.
    pub(crate) board: Option<&'a LiveBoard>,
}

impl Referee {
    /// Finds the first setting that cannot be used.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        match self.max_plies {
            Some(0) => Err(InvalidSetting::new("max_plies", "must be at least 1")),
            _ => Ok(()),
        }
    }

    /// Plays a game on from its opening. It fails only if `stop` is set before the game is over.
    pub(crate) fn play<'a>(
        &'a self,
        pairing: Pairing<'a>,
        stop: &'a AtomicBool,
    ) -> Result<GameRecord, Cancelled> {
        GameInPlay::new(self, pairing, stop).play()
    }
}

/// A game in progress.
struct GameInPlay<'a> {
    referee: &'a Referee,
    tables: &'a Tables,
    board: Option<&'a LiveBoard>,
    players: Vec<&'a mut dyn Player>,
    limits: ByColor<Limit>,
    clocks: ByColor<Option<Clock>>,
    game: Game,
    record: GameRecord,
    adjudicator: Adjudicator,
    nodes: u64,
    stop: &'a AtomicBool,
}

type Verdict = (Option<GameResult>, Ending);

impl<'a> GameInPlay<'a> {
    fn new(referee: &'a Referee, pairing: Pairing<'a>, stop: &'a AtomicBool) -> Self {
        let Pairing { variant, opening, players, limits, tables, board } = pairing;
        let mut record = GameRecord::new(variant.clone(), *opening.start());
        opening.moves().iter().for_each(|&mv| record.push(Ply::new(mv)));
        record.set_opening_plies(opening.moves().len());
        let clocks = ByColor::from_fn(|color| {
            let plies = opening.moves().len() + usize::from(color == opening.start().turn());
            limits[color].clock.map(|control| Clock::new(control, (plies / 2) as u32))
        });
        let adjudicator = Adjudicator::new(referee.resign, referee.draw);
        Self {
            referee,
            tables,
            board,
            players,
            limits,
            clocks,
            game: opening,
            record,
            adjudicator,
            nodes: 0,
            stop,
        }
    }

    fn play(mut self) -> Result<GameRecord, Cancelled> {
        let mut verdict = self.begin().or_else(|| self.verdict_of_the_board());
        let (result, ending) = loop {
            // A stopped player may have answered anything, so this comes before the verdict.
            if self.stop.load(Ordering::Relaxed) {
                return Err(Cancelled);
            }
            match verdict {
                Some(verdict) => break verdict,
                None => verdict = self.take_turn(),
            }
        };
        self.record.set_nodes(self.nodes);
        self.record.finish(result, ending);
        self.players.iter_mut().for_each(|player| player.end_game(&self.record));
        Ok(self.record)
    }

    fn begin(&mut self) -> Option<Verdict> {
        let mut seats = Color::ALL.into_iter().zip(&mut self.players);
        let (color, forfeit) = seats.find_map(|(color, player)| {
            Some((color, player.begin_game(&self.game, &self.limits[color]).err()?))
        })?;
        Some(self.forfeit(color, forfeit))
    }

    fn take_turn(&mut self) -> Option<Verdict> {
        let mover = self.game.position().turn();
        self.board.inspect(|board| board.note(&self.record, mover, self.clocks));
        let limit = &self.limits[mover];
        let times = [self.clocks[mover].map(|clock| clock.remaining), limit.move_time];
        let allowed = times.into_iter().flatten().min();
        let allowed = allowed.map(|time| time.saturating_add(self.referee.time_margin));
        let turn = Turn { game: &self.game, limit, clocks: self.clocks, allowed, stop: self.stop };

        let seat = mover.pick(0, self.players.len() - 1);
        let started = Instant::now();
        match self.players[seat].choose(&turn) {
            Reply::Move { ply, nodes } => {
                self.nodes = self.nodes.saturating_add(nodes);
                let time = ply.time.unwrap_or_else(|| started.elapsed());
                match self.fault_in(&ply, time, allowed) {
                    Some(forfeit) => Some(self.forfeit(mover, forfeit)),
                    None => self.make_move(mover, ply, time),
                }
            }
            Reply::Claim(result) if result.winner() != Some(!mover) => {
                let forfeit = Forfeit::new(Fault::FalseClaim, format!("claimed {result}"));
                Some(self.forfeit(mover, forfeit))
            }
            Reply::Resign | Reply::Claim(_) => {
                Some((Some(GameResult::win_for(!mover)), Ending::Resignation))
            }
            Reply::Forfeit(forfeit) => Some(self.forfeit(mover, forfeit)),
        }
    }

    fn fault_in(&self, ply: &Ply, time: Duration, allowed: Option<Duration>) -> Option<Forfeit> {
        if let Some(allowed) = allowed.filter(|&allowed| time > allowed) {
            let detail = format!("took {} ms of {}", time.as_millis(), allowed.as_millis());
            return Some(Forfeit::new(Fault::Time, detail));
        }
        let legal = self.game.position().is_legal(ply.mv);
        (!legal).then(|| Forfeit::new(Fault::IllegalMove, ply.mv.to_string()))
    }

    fn make_move(&mut self, mover: Color, mut ply: Ply, time: Duration) -> Option<Verdict> {
        if let Some(clock) = &mut self.clocks[mover] {
            clock.charge(time);
        }
        ply.time = self.referee.record_times.then_some(time);
        ply.depth = ply.depth.filter(|_| self.referee.record_depths);
        self.game.play(ply.mv);
        let plies = self.game.moves().len();
        let adjudicated = self.adjudicator.judge(self.game.position(), ply.score);
        self.record.push(ply);

        let too_long = self.referee.max_plies.is_some_and(|most| plies >= most);
        let verdict = self
            .verdict_of_the_board()
            .or(adjudicated.map(|result| (Some(result), Ending::Adjudication)))
            .or(too_long.then_some((None, Ending::LengthLimit)));
        if verdict.is_none() && self.players.len() == 2 {
            let Self { game, clocks, stop, .. } = self;
            let turn =
                Turn { game, limit: &self.limits[mover], clocks: *clocks, allowed: None, stop };
            self.players[mover.pick(0, 1)].ponder(&turn);
        }
        verdict
    }

    fn verdict_of_the_board(&self) -> Option<Verdict> {
        let by_rule = self.game.outcome().map(|outcome| (Some(outcome.result()), outcome.into()));
        let solved = || self.tables.adjudicate(self.game.position());
        by_rule.or_else(|| solved().map(|result| (Some(result), Ending::Tablebase)))
    }

    fn forfeit(&mut self, culprit: Color, Forfeit { fault, detail }: Forfeit) -> Verdict {
        if !detail.is_empty() {
            self.record.set_detail(&detail);
        }
        let drawn = fault == Fault::Time && !could_ever_mate(self.game.position(), !culprit);
        let result = if drawn { GameResult::Draw } else { GameResult::win_for(!culprit) };
        (Some(result), Ending::Fault(culprit, fault))
    }
}
