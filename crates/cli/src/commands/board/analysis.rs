//! The best lines of a position, by any player, and all from White's side.

use std::fmt::Write;

use anyhow::Result;
use berolina_engine::{Limits, Score, Tables};
use berolina_io::Control;
use berolina_play::{Limit, PlayerSpec};
use berolina_protocol::{Engine, EngineSettings, Failure, Request};
use berolina_rules::{Color, Game, Move, Position, Variant};
use serde_json::{Value, json};

const HASH_MB: usize = 16;

/// What a search found.
pub(super) struct Analysis {
    /// The name that an outside engine gave itself.
    engine: Option<String>,
    nodes: u64,
    lines: Vec<Line>,
}

struct Line {
    /// From the mover's side. An outside engine may give a move alone.
    score: Option<Score>,
    depth: Option<u32>,
    moves: Vec<Move>,
}

pub(super) fn search(
    game: &Game,
    variant: &Variant,
    player: &PlayerSpec,
    tables: &Tables,
    count: usize,
    control: &Control,
) -> Result<Analysis> {
    let mut analysis = match (player.program(), player.searcher(HASH_MB)) {
        (Some(engine), _) => ask(engine, game, variant, player.limit(), count, control)
            .map_err(|failure| player.blame(failure))?,
        (None, searcher) => {
            let mut searcher = searcher.expect("a player without a program is built in");
            searcher.set_multi_pv(count);
            searcher.set_tables(tables);
            let limits = Limits::from(player.limit());
            let found = searcher.search(game, &limits, control.cancel_flag(), &mut |_| {});
            let lines = found.lines.into_iter();
            let lines = lines.map(|it| Line {
                score: Some(it.score),
                depth: Some(it.depth),
                moves: it.line,
            });
            Analysis { engine: None, nodes: found.nodes, lines: lines.collect() }
        }
    };
    control.check()?;
    analysis.lines.truncate(count);
    Ok(analysis)
}

fn ask(
    settings: &EngineSettings,
    game: &Game,
    variant: &Variant,
    limit: Limit,
    count: usize,
    control: &Control,
) -> Result<Analysis, Failure> {
    let (mut settings, cancel) = (settings.clone(), control.cancel_flag());
    settings.options.extend((count > 1).then(|| ("MultiPV".to_owned(), count.to_string())));
    let mut request = Request::from(limit);
    let time = limit.move_time.or(limit.clock.map(|clock| clock.base()));
    request.allowed = time.map(|time| time + settings.silence_limit);

    let mut engine = Engine::start(&settings, variant, cancel)?;
    engine.new_game(game, &request, cancel)?;
    let answer = engine.go(game, &request, cancel)?;
    let lines = engine.lines().into_iter().filter(|line| !line.moves.is_empty());
    let mut lines: Vec<_> =
        lines.map(|it| Line { score: Some(it.score), depth: it.depth, moves: it.moves }).collect();
    if lines.first().is_none_or(|best| best.moves[0] != answer.best) {
        // It changed its mind after its last whole line.
        lines.retain(|line| line.moves[0] != answer.best);
        lines
            .insert(0, Line { score: answer.score, depth: answer.depth, moves: vec![answer.best] });
    }
    let name = engine.name().map(|name| name.replace(char::is_control, " "));
    engine.quit();
    Ok(Analysis { engine: name, nodes: answer.nodes, lines })
}

impl Analysis {
    pub(super) fn describe(
        &self,
        start: &Position,
        json: &mut Value,
        text: &mut String,
    ) -> Result<()> {
        if let Some(engine) = &self.engine {
            write!(text, "\nEngine   {engine}")?;
            json["engine"] = engine.as_str().into();
        }
        let (sign, nodes) = (start.turn().pick(1, -1), self.nodes);
        let mut lines = Vec::new();
        for Line { score, depth, moves } in &self.lines {
            let (centipawns, mate_in) = match *score {
                Some(Score::Centipawns(centipawns)) => (Some(sign * centipawns), None),
                Some(Score::Mate(moves)) => (None, Some(sign * moves)),
                None => (None, None),
            };
            let score = score.map_or("No score".to_owned(), |score| for_white(score, start.turn()));
            let at_depth = depth.map(|depth| format!(" at depth {depth}")).unwrap_or_default();
            writeln!(text, "\nSearch   {score}{at_depth}, {nodes} nodes")?;
            writeln!(text, "Line     {}", start.san_line(moves).join(" "))?;
            lines.push(json!({
                "centipawns": centipawns,
                "mate_in": mate_in,
                "depth": depth,
                "nodes": nodes,
                "line": moves.iter().map(Move::to_string).collect::<Vec<_>>(),
            }));
        }
        (json["search"], json["lines"]) = (lines.first().cloned().into(), lines.into());
        Ok(())
    }
}

/// The mover's score, from White's side. A mate's distance in plies depends on whose move it is, so
/// only its sign may change.
fn for_white(score: Score, mover: Color) -> String {
    let score = match score {
        Score::Centipawns(centipawns) => {
            Score::Centipawns(mover.pick(1, -1) * centipawns).to_string()
        }
        Score::Mate(moves) => {
            let sign = if (moves > 0) == (mover == Color::White) { '+' } else { '-' };
            format!("{sign}{}", &score.to_string()[1..])
        }
    };
    score + " for White"
}
