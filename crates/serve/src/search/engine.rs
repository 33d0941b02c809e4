//! One way to ask the built-in engine and an outside one.

use std::sync::atomic::AtomicBool;

use berolina_engine::{Limits, SearchInfo, Searcher};
use berolina_play::{Limit, PlayerSpec};
use berolina_protocol::{Engine as Process, EngineSettings, Failure, Request, Variation};
use berolina_rules::{Game, Move, Score, Variant};

use crate::error::Refusal;
use crate::site::Site;

/// Every search makes its own table, and a larger one would delay the first line.
const HASH_MB: usize = 16;

pub(super) struct Engine<'a> {
    pub(super) player: PlayerSpec,
    backend: Backend,
    lines: usize,
    stop: &'a AtomicBool,
}

enum Backend {
    Builtin(Box<Searcher>),
    Outside(Box<Process>),
}

/// What a search has found so far.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub(super) nodes: u64,
    /// The best first.
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Line {
    /// From the mover's side. An outside engine may give a move alone.
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u32>,
    /// Never empty.
    pub(super) moves: Vec<Move>,
}

impl<'a> Engine<'a> {
    /// The site's engine for a variant, set to find so many lines if it can.
    pub(super) fn start(
        site: &Site,
        variant: &Variant,
        lines: usize,
        stop: &'a AtomicBool,
    ) -> Result<Self, Refusal> {
        let player = site.player_for(variant);
        let backend = match (player.program(), player.searcher(HASH_MB)) {
            (Some(settings), _) => {
                let engine = start_outside(settings, variant, lines, stop);
                Backend::Outside(engine.map_err(|it| Refusal::failed(player.blame(it)))?.into())
            }
            (None, searcher) => {
                let mut searcher = searcher.expect("a player without a program is built in");
                searcher.set_multi_pv(lines);
                searcher.set_tables(&site.tables);
                Backend::Builtin(searcher.into())
            }
        };
        Ok(Self { player, backend, lines, stop })
    }

    pub(super) fn name(&self) -> &str {
        match &self.backend {
            Backend::Outside(engine) => engine.name().unwrap_or(self.player.name()),
            Backend::Builtin(_) => self.player.name(),
        }
    }

    /// Searches a position that has a legal move. The result has at least one line.
    pub(super) fn search(
        &mut self,
        game: &Game,
        limit: Limit,
        mut report: impl FnMut(&Findings) + Send + 'static,
    ) -> Result<Findings, Refusal> {
        let Self { player, backend, lines, stop } = self;
        let wanted = game.position().legal_moves().len().min(*lines);
        let engine = match backend {
            Backend::Outside(engine) => engine,
            Backend::Builtin(searcher) => {
                let mut findings = Findings::default();
                let found = searcher.search(game, &Limits::from(limit), stop, &mut |info| {
                    findings.lines.truncate(info.rank - 1);
                    findings.lines.push(info.into());
                    findings.nodes = info.nodes;
                    if info.rank == wanted {
                        report(&findings);
                    }
                });
                let best = found.best_move.expect("the position has a legal move");
                let findings = Findings {
                    nodes: found.nodes,
                    lines: found.lines.iter().map(Line::from).collect(),
                };
                return Ok(findings.led_by(best, Some(found.score), Some(found.depth)));
            }
        };

        let mut request = Request::from(limit);
        let time = limit.move_time.or(limit.clock.map(|clock| clock.base()));
        request.allowed = time.zip(player.program()).map(|(time, it)| time + it.silence_limit);
        let report = move |lines, nodes| report(&Findings::outside(lines, wanted, nodes));
        let answer = engine.new_game(game, &request, stop);
        let answer = answer.and_then(|()| engine.go_with_info(game, &request, stop, report));
        let answer = answer.map_err(|failure| Refusal::failed(player.blame(failure)))?;
        let findings = Findings::outside(engine.lines(), wanted, answer.nodes);
        Ok(findings.led_by(answer.best, answer.score, answer.depth))
    }
}

fn start_outside(
    settings: &EngineSettings,
    variant: &Variant,
    lines: usize,
    stop: &AtomicBool,
) -> Result<Process, Failure> {
    let mut engine = Process::start(settings, variant, stop)?;
    let options = engine.integer_options();
    if let Some(option) = options.iter().find(|it| it.name.eq_ignore_ascii_case("MultiPV")) {
        engine.set_option(&option.name, &option.max.min(lines as i64).to_string(), stop)?;
    }
    Ok(engine)
}

impl Findings {
    fn outside(lines: Vec<Variation>, wanted: usize, nodes: u64) -> Self {
        let lines = lines.into_iter().filter(|line| !line.moves.is_empty()).take(wanted);
        let lines =
            lines.map(|it| Line { score: Some(it.score), depth: it.depth, moves: it.moves });
        Self { nodes, lines: lines.collect() }
    }

    /// An engine may change its mind after its last whole line.
    fn led_by(mut self, best: Move, score: Option<Score>, depth: Option<u32>) -> Self {
        if self.lines.first().is_none_or(|line| line.moves[0] != best) {
            let count = self.lines.len().max(1);
            self.lines.retain(|line| line.moves[0] != best);
            self.lines.insert(0, Line { score, depth, moves: vec![best] });
            self.lines.truncate(count);
        }
        self
    }
}

impl From<&SearchInfo> for Line {
    fn from(info: &SearchInfo) -> Self {
        Self { score: Some(info.score), depth: Some(info.depth), moves: info.line.clone() }
    }
}
