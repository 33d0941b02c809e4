//! The tree, and what the search's games say of its moves.
//!
//! Each position is one node, however it is reached, so move orders that transpose share their
//! games. A line never returns to a position that it has been in.

use std::collections::HashMap;
use std::f64::consts::TAU;

use berolina_io::Random;
use berolina_rules::{Move, Position};

/// The number of the start.
pub(crate) const ROOT: usize = 0;

/// Before its own games, a move is taken to score as its position does, less this for each
/// centipawn that the engine thinks it loses, up to a limit.
const SCORE_PER_CENTIPAWN: f64 = 0.0007;
const GREATEST_LOSS: i32 = 500;
/// That guess counts for so many games.
const PRIOR_GAMES: f64 = 60.0;
/// The variance of one game's score.
const VARIANCE: f64 = 0.2;

pub(crate) struct Tree {
    nodes: Vec<Node>,
    by_hash: HashMap<u64, usize>,
}

pub(crate) struct Node {
    pub(crate) position: Position,
    /// The search's games through the position.
    pub(crate) games: u64,
    white_points: f64,
    /// None until the node is grown.
    edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) mv: Move,
    /// The node that the move leads to.
    pub(crate) to: usize,
    /// How many centipawns below its best move the engine scores this one.
    loss: i32,
}

/// A way down the tree.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) moves: Vec<Move>,
    /// The root, and the node after each move.
    pub(crate) nodes: Vec<usize>,
}

impl Line {
    pub(crate) fn empty() -> Self {
        Self { moves: Vec::new(), nodes: vec![ROOT] }
    }

    pub(crate) fn end(&self) -> usize {
        self.nodes[self.moves.len()]
    }

    #[must_use]
    pub(crate) fn then(mut self, edge: Edge) -> Self {
        self.moves.push(edge.mv);
        self.nodes.push(edge.to);
        self
    }

    pub(crate) fn may_take(&self, edge: &Edge) -> bool {
        !self.nodes.contains(&edge.to)
    }
}

impl Node {
    pub(crate) fn is_grown(&self) -> bool {
        !self.edges.is_empty()
    }
}

impl Tree {
    pub(crate) fn new(start: Position) -> Self {
        let mut tree = Self { nodes: Vec::new(), by_hash: HashMap::new() };
        tree.node_of(start);
        tree
    }

    pub(crate) fn node(&self, number: usize) -> &Node {
        &self.nodes[number]
    }

    fn node_of(&mut self, position: Position) -> usize {
        *self.by_hash.entry(position.hash()).or_insert_with(|| {
            self.nodes.push(Node { position, games: 0, white_points: 0.0, edges: Vec::new() });
            self.nodes.len() - 1
        })
    }

    /// Gives a node its moves, each with the centipawns that it loses.
    pub(crate) fn grow(&mut self, node: usize, moves: impl IntoIterator<Item = (Move, i32)>) {
        for (mv, loss) in moves {
            let to = self.node_of(self.nodes[node].position.play(mv));
            self.nodes[node].edges.push(Edge { mv, to, loss: loss.min(GREATEST_LOSS) });
        }
    }

    /// Takes in one of the search's games.
    pub(crate) fn learn(&mut self, line: &Line, white_points: f64) {
        for &node in &line.nodes {
            self.nodes[node].games += 1;
            self.nodes[node].white_points += white_points;
        }
    }

    /// A move that continues the line, drawn with the probability that it is the best one. This is
    /// Thompson's sampling.
    pub(crate) fn draw(&self, line: &Line, random: &mut Random) -> Option<Edge> {
        let edges = self.nodes[line.end()].edges.iter().filter(|edge| line.may_take(edge));
        let sampled = edges.map(|&edge| {
            let (mean, variance) = self.belief(line.end(), edge);
            (mean + variance.sqrt() * standard_normal(random), edge)
        });
        sampled.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
    }

    /// A node's moves, the best first.
    pub(crate) fn ranked(&self, node: usize) -> Vec<Edge> {
        let mut edges = self.nodes[node].edges.clone();
        edges.sort_by(|&a, &b| self.belief(node, b).0.total_cmp(&self.belief(node, a).0));
        edges
    }

    /// The mean and variance of a move's score for the side that makes it.
    fn belief(&self, node: usize, edge: Edge) -> (f64, f64) {
        let mover = self.nodes[node].position.turn();
        let shrunk = |node: &Node, guess: f64| {
            let games = node.games as f64;
            let points = mover.pick(node.white_points, games - node.white_points);
            (points + PRIOR_GAMES * guess) / (games + PRIOR_GAMES)
        };
        let guess = shrunk(&self.nodes[node], 0.5) - SCORE_PER_CENTIPAWN * f64::from(edge.loss);
        let after = &self.nodes[edge.to];
        (shrunk(after, guess), VARIANCE / (after.games as f64 + PRIOR_GAMES))
    }
}

/// By Box and Muller's method.
fn standard_normal(random: &mut Random) -> f64 {
    (-2.0 * libm::log(1.0 - random.unit())).sqrt() * libm::cos(TAU * random.unit())
}
