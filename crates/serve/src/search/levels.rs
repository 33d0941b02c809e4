//! The engine as an opponent, from a beginner's level to its full strength.

use berolina_io::Random;
use berolina_play::Limit;
use berolina_rules::Score;
use serde::Deserialize;
use serde_json::json;

use super::engine::{Engine, Line};
use super::job::{Feed, Job};
use crate::error::Refusal;
use crate::game::{GameSoFar, Step};
use crate::site::Site;

/// A shallow search alone still punishes every loose piece. So a weak level also misjudges its
/// moves, each by a random amount, and plays the one that then seems best.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) name: &'static str,
    /// None is the player's own limit.
    depth: Option<u32>,
    /// How many of the best moves it chooses among.
    candidates: usize,
    /// The most by which it overrates a move, in centipawns.
    error: usize,
}

pub(crate) const LEVELS: [Level; 8] = [
    Level { name: "Beginner", depth: Some(1), candidates: 40, error: 1000 },
    Level { name: "Novice", depth: Some(1), candidates: 20, error: 400 },
    Level { name: "Casual", depth: Some(2), candidates: 10, error: 220 },
    Level { name: "Steady", depth: Some(3), candidates: 6, error: 120 },
    Level { name: "Sharp", depth: Some(5), candidates: 4, error: 60 },
    Level { name: "Strong", depth: Some(7), candidates: 3, error: 25 },
    Level { name: "Fierce", depth: Some(11), candidates: 1, error: 0 },
    Level { name: "Full strength", depth: None, candidates: 1, error: 0 },
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChooseMove {
    game: GameSoFar,
    /// From 1.
    level: usize,
    /// The page draws one for each game.
    seed: u64,
}

impl Job for ChooseMove {
    fn check(&self) -> Result<(), Refusal> {
        if !(1..=LEVELS.len()).contains(&self.level) {
            return Err(Refusal::invalid(format_args!("levels go from 1 to {}", LEVELS.len())));
        }
        self.game.check_has_moves()
    }

    fn run(self, site: &Site, feed: &Feed) -> Result<(), Refusal> {
        let (GameSoFar { variant, game }, level) = (&self.game, LEVELS[self.level - 1]);
        let mut engine =
            Engine::start(site, variant, level.candidates, feed.control.cancel_flag())?;
        let limit = level.depth.map_or(engine.player.limit(), |depth| {
            let mut limit = Limit::move_time(Site::MOVE_TIME);
            limit.depth = Some(depth);
            limit
        });
        let lines = engine.search(game, limit, |_| {})?.lines;

        let mut random = Random::new(self.seed, game.moves().len() as u64);
        let merit = |line: &&Line| {
            // A line without a score is the engine's own choice.
            line.score.map_or(i32::MAX, |score: Score| {
                score.to_centipawns() + random.below(level.error + 1) as i32
            })
        };
        let chosen = lines.iter().max_by_key(merit).expect("a search gives a line");
        let step = Step::new(game.position(), chosen.moves[0]);
        feed.send(&json!({ "engine": engine.name(), "step": step }));
        Ok(())
    }
}
