//! Which games to play: first to grow the tree, and then to measure it. Nothing here plays a game.

use berolina_io::{Random, named_seed};
use berolina_rules::{Color, Move, Position};

use crate::Error;
use crate::openings::Plan;
use crate::openings::figures::Figures;
use crate::openings::tree::{Line, ROOT, Tree};
use crate::playouts::Playout;

/// A position gets moves of its own once it has had so many games.
const GAMES_TO_GROW: u64 = 32;
/// The share of the fresh games that all first moves divide evenly.
const EVEN_SHARE: f64 = 0.3;
/// Of the rest, each first move gets this much of what the one ranked above it gets.
const DECAY: f64 = 0.6;

/// What some games are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Search,
    Fresh,
}

/// Where moves are proposed and games are played.
pub(crate) trait Arena {
    /// The `count` likeliest moves of a position that has some, each with the centipawns that it
    /// seems to lose.
    fn propose(&mut self, position: &Position, count: usize) -> Result<Vec<(Move, i32)>, Error>;

    /// A game from each line.
    fn play(&mut self, stage: Stage, lines: &[Line]) -> Result<Vec<Playout>, Error>;
}

/// Grows the tree. No round depends on how many are to follow, so a longer search begins with the
/// games of a shorter one.
pub(crate) fn grow(
    start: Position,
    plan: &Plan,
    seed: u64,
    arena: &mut impl Arena,
) -> Result<Tree, Error> {
    let (mut tree, seed) = (Tree::new(start), named_seed(seed, "search"));
    tree.grow(ROOT, arena.propose(&start, start.legal_moves().len())?);
    for done in (0..plan.games).step_by(plan.batch as usize) {
        let mut lines = Vec::new();
        for index in done..plan.games.min(done + plan.batch) {
            let random = &mut Random::new(seed, index);
            let mut line = descend(&tree, Line::empty(), plan, random);
            while is_ready_to_grow(&tree, &line, plan) {
                let moves = arena.propose(&tree.node(line.end()).position, plan.replies.count)?;
                let margin = i32::from(plan.replies.margin);
                tree.grow(line.end(), moves.into_iter().filter(|&(_, loss)| loss <= margin));
                line = descend(&tree, line, plan, random);
            }
            lines.push(line);
        }
        for (line, game) in lines.iter().zip(arena.play(Stage::Search, &lines)?) {
            game.result.into_iter().for_each(|it| tree.learn(line, it.points(Color::White)));
        }
    }
    Ok(tree)
}

fn is_ready_to_grow(tree: &Tree, line: &Line, plan: &Plan) -> bool {
    let end = tree.node(line.end());
    !end.is_grown()
        && end.games >= GAMES_TO_GROW
        && line.moves.len() < plan.plies
        && end.position.outcome().is_none()
}

/// Continues a line to the end of the tree.
fn descend(tree: &Tree, mut line: Line, plan: &Plan, random: &mut Random) -> Line {
    while line.moves.len() < plan.plies
        && let Some(edge) = tree.draw(&line, random)
    {
        line = line.then(edge);
    }
    line
}

/// Plays the fresh games. The tree no longer learns, so no result affects which are played: the
/// first moves get fixed shares by their rank, and later moves are drawn as in the search.
pub(crate) fn measure(
    tree: &Tree,
    plan: &Plan,
    seed: u64,
    arena: &mut impl Arena,
) -> Result<Figures, Error> {
    let (first_moves, seed) = (tree.ranked(ROOT), named_seed(seed, "fresh"));
    let mut schedule = Schedule::new(first_moves.len());
    let line = |index| {
        let first = Line::empty().then(first_moves[schedule.next_rank()]);
        descend(tree, first, plan, &mut Random::new(seed, index))
    };
    let lines: Vec<Line> = (0..plan.fresh_games()).map(line).collect();
    Ok(Figures::new(&lines, &arena.play(Stage::Fresh, &lines)?))
}

/// Deals out games so that each rank has its share at every moment, the best first.
struct Schedule {
    /// For each rank, its share and its games so far.
    ranks: Vec<(f64, f64)>,
}

impl Schedule {
    fn new(moves: usize) -> Self {
        let share = |rank: usize| {
            let by_rank = (1.0 - DECAY) * libm::pow(DECAY, rank as f64);
            EVEN_SHARE / moves as f64 + (1.0 - EVEN_SHARE) * by_rank
        };
        Self { ranks: (0..moves).map(|rank| (share(rank), 0.0)).collect() }
    }

    fn next_rank(&mut self) -> usize {
        let served = |rank: usize| self.ranks[rank].1 / self.ranks[rank].0;
        let neediest = (0..self.ranks.len()).min_by(|&a, &b| served(a).total_cmp(&served(b)));
        let rank = neediest.expect("the start has a move");
        self.ranks[rank].1 += 1.0;
        rank
    }
}
