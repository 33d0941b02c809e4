//! A whole game, evaluated move by move, with its mistakes marked.

use std::time::Duration;

use berolina_play::Limit;
use berolina_rules::{Game, Move};
use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::job::{Feed, Job};
use crate::error::Refusal;
use crate::game::{Evaluation, GameSoFar, Judgement, Step};
use crate::site::Site;

const DEPTH: u32 = 12;
const MOVE_TIME: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Review {
    game: GameSoFar,
}

/// The verdict on the position after so many plies, and on the move that led there.
#[derive(Serialize)]
struct Reviewed {
    ply: usize,
    evaluation: Evaluation,
    judgement: Option<Judgement>,
    /// What a marked move should have been.
    better: Option<Step>,
}

impl Job for Review {
    fn run(self, site: &Site, feed: &Feed) -> Result<(), Refusal> {
        let GameSoFar { variant, game: whole } = &self.game;
        let mut engine = Engine::start(site, variant, 1, feed.control.cancel_flag())?;
        let mut game = Game::new(*whole.start());
        let (mut before, mut best) = assess(&mut engine, &game, whole.moves().is_empty())?;
        feed.send(&Reviewed { ply: 0, evaluation: before.clone(), judgement: None, better: None });

        for (ply, &played) in (1..).zip(whole.moves()) {
            feed.control.check().map_err(Refusal::failed)?;
            let position = *game.position();
            game.play(played);
            let (after, reply) = assess(&mut engine, &game, ply == whole.moves().len())?;
            let loss = before.share(position.turn()) - after.share(position.turn());
            // The engine's own choice is no mistake, even if it then looks worse.
            let judgement = Judgement::of(loss).filter(|_| best != Some(played));
            let better = judgement.and(best).map(|mv| Step::new(&position, mv));
            feed.send(&Reviewed { ply, evaluation: after.clone(), judgement, better });
            (before, best) = (after, reply);
        }
        Ok(())
    }
}

/// A position's worth and its best move. A draw by rule counts only where the game stopped.
fn assess(
    engine: &mut Engine<'_>,
    game: &Game,
    is_last: bool,
) -> Result<(Evaluation, Option<Move>), Refusal> {
    if let Some(outcome) = game.outcome().filter(|_| is_last) {
        return Ok((Evaluation::of_result(outcome.result()), None));
    }
    let mut limit = Limit::move_time(MOVE_TIME);
    limit.depth = Some(DEPTH);
    let best = &engine.search(game, limit, |_| {})?.lines[0];
    let unscored =
        || Refusal::failed(format_args!("{} gives no score to review by", engine.name()));
    let score = best.score.ok_or_else(unscored)?;
    Ok((Evaluation::of_score(score, game.position().turn()), Some(best.moves[0])))
}
