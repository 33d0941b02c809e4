//! The best lines of a position, as they deepen.

use std::time::Duration;

use berolina_play::Limit;
use berolina_rules::Position;
use serde::{Deserialize, Serialize};

use super::engine::{Engine, Findings};
use super::job::{Feed, Job};
use crate::error::Refusal;
use crate::game::{Evaluation, GameSoFar, Step};
use crate::site::Site;

const MAX_LINES: usize = 5;
const MAX_SECONDS: u64 = 600;
const PLIES_SHOWN: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Analyse {
    game: GameSoFar,
    lines: usize,
    seconds: u64,
}

#[derive(Serialize)]
struct Analysis<'a> {
    engine: &'a str,
    depth: Option<u32>,
    nodes: u64,
    lines: Vec<ShownLine>,
}

#[derive(Serialize)]
struct ShownLine {
    evaluation: Option<Evaluation>,
    steps: Vec<Step>,
}

impl Job for Analyse {
    fn check(&self) -> Result<(), Refusal> {
        if !(1..=MAX_LINES).contains(&self.lines) || !(1..=MAX_SECONDS).contains(&self.seconds) {
            let limits = format!("1 to {MAX_LINES} lines, and 1 to {MAX_SECONDS} seconds");
            return Err(Refusal::invalid(format_args!("the limits of an analysis are {limits}")));
        }
        self.game.check_has_moves()
    }

    fn run(self, site: &Site, feed: &Feed) -> Result<(), Refusal> {
        let GameSoFar { variant, game } = &self.game;
        let mut engine = Engine::start(site, variant, self.lines, feed.control.cancel_flag())?;
        let (name, position, feed) = (engine.name().to_owned(), *game.position(), feed.clone());
        let send = move |findings: &Findings| feed.send(&Analysis::new(&name, &position, findings));

        let (send_so_far, mut shown) = (send.clone(), Vec::new());
        let limit = Limit::move_time(Duration::from_secs(self.seconds));
        send(&engine.search(game, limit, move |findings| {
            // An outside engine prints much that changes no line.
            if findings.lines != shown {
                shown.clone_from(&findings.lines);
                send_so_far(findings);
            }
        })?);
        Ok(())
    }
}

impl<'a> Analysis<'a> {
    fn new(engine: &'a str, position: &Position, Findings { nodes, lines }: &Findings) -> Self {
        let shown = lines.iter().map(|line| ShownLine {
            evaluation: line.score.map(|score| Evaluation::of_score(score, position.turn())),
            steps: Step::line(position, &line.moves[..line.moves.len().min(PLIES_SHOWN)]),
        });
        let depth = lines.first().and_then(|line| line.depth);
        Self { engine, depth, nodes: *nodes, lines: shown.collect() }
    }
}
