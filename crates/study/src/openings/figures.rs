//! The tree as the fresh games measure it.

use std::collections::{HashMap, HashSet, VecDeque};

use berolina_rules::{Color, GameResult, Move, Position};

use crate::openings::tree::{Edge, Line, ROOT, Tree};
use crate::openings::{Branch, MainLine, MoveScore};
use crate::playouts::{Playout, distinct_games, line_from, score_by_opening};

const MAIN_LINES: usize = 5;
/// A main line ends before a move with fewer fresh games than this.
const GAMES_IN_A_MAIN_LINE: usize = 30;

/// The fresh games that have a result.
pub(crate) struct Figures {
    /// For each node, the opening and the result of each game through it, by any order of moves.
    games: HashMap<usize, Vec<(u64, GameResult)>>,
    /// Each pair of nodes that a game went between.
    played: HashSet<(usize, usize)>,
}

impl Figures {
    pub(crate) fn new(lines: &[Line], games: &[Playout]) -> Self {
        let mut figures = Self { games: HashMap::new(), played: HashSet::new() };
        for (line, game) in lines.iter().zip(games) {
            let Some(result) = game.result else { continue };
            for step in line.nodes.windows(2) {
                figures.played.insert((step[0], step[1]));
                figures.games.entry(step[1]).or_default().push((game.opening, result));
            }
        }
        figures
    }

    /// The moves that were played in a node, in the search's order.
    fn edges(&self, tree: &Tree, node: usize) -> impl Iterator<Item = Edge> {
        tree.ranked(node).into_iter().filter(move |edge| self.played.contains(&(node, edge.to)))
    }

    fn score(&self, tree: &Tree, node: usize, edge: Edge) -> MoveScore {
        let games = &self.games[&edge.to];
        let count = |result| games.iter().filter(|game| game.1 == result).count() as u64;
        let points = games.iter().map(|&(opening, result)| (opening, result.points(Color::White)));
        let score = score_by_opening(points).expect("a move that was played has a game");
        let interval = match tree.node(edge.to).position.outcome() {
            // A move that ends the game leaves nothing to luck.
            Some(_) => (score.value(), score.value()),
            None => score.interval().unwrap_or((0.0, 1.0)),
        };
        MoveScore {
            mv: edge.mv.to_string(),
            san: tree.node(node).position.san(edge.mv),
            games: games.len() as u64,
            distinct_games: distinct_games(games.iter().map(|game| game.0)),
            white_wins: count(GameResult::WhiteWins),
            draws: count(GameResult::Draw),
            black_wins: count(GameResult::BlackWins),
            white_score: score.value(),
            white_score_interval: interval,
            search_games: tree.node(edge.to).games,
        }
    }

    /// One line to each position, as short as can be and then as highly ranked.
    fn lines(&self, tree: &Tree) -> Vec<Line> {
        let (mut lines, mut seen) = (Vec::new(), HashSet::from([ROOT]));
        let mut queue = VecDeque::from([Line::empty()]);
        while let Some(line) = queue.pop_front() {
            let unseen = self.edges(tree, line.end()).filter(|edge| seen.insert(edge.to));
            queue.extend(unseen.map(|edge| line.clone().then(edge)));
            lines.push(line);
        }
        lines
    }

    /// The positions in which moves were played, from the start on.
    pub(crate) fn branches(&self, tree: &Tree) -> Vec<Branch> {
        let branch = |line: &Line| {
            let (text, fen) = written(tree, &line.moves);
            let moves = self.edges(tree, line.end()).map(|edge| self.score(tree, line.end(), edge));
            Branch { fen, line: text, moves: moves.collect() }
        };
        self.lines(tree).iter().map(branch).filter(|branch| !branch.moves.is_empty()).collect()
    }

    /// A line to each position in which the tree ends, the most played first.
    pub(crate) fn leaves(&self, tree: &Tree) -> Vec<Vec<Move>> {
        let mut leaves = self.lines(tree);
        leaves.retain(|line| self.edges(tree, line.end()).next().is_none());
        leaves.sort_by_key(|line| std::cmp::Reverse(self.games.get(&line.end()).map(Vec::len)));
        leaves.into_iter().map(|line| line.moves).collect()
    }

    /// The best first moves, each followed by the search's best moves while they have games enough.
    pub(crate) fn main_lines(&self, tree: &Tree) -> Vec<MainLine> {
        let follow = |first: Edge| {
            let (mut line, mut moves) = (Line::empty(), Vec::new());
            let mut next = Some(first);
            while let Some(edge) = next {
                moves.push(self.score(tree, line.end(), edge));
                line = line.then(edge);
                next = self.edges(tree, edge.to).find(|edge| line.may_take(edge));
                next = next.filter(|edge| self.games[&edge.to].len() >= GAMES_IN_A_MAIN_LINE);
            }
            let (line, fen) = written(tree, &line.moves);
            MainLine { line, fen, moves }
        };
        self.edges(tree, ROOT).take(MAIN_LINES).map(follow).collect()
    }
}

/// A line as `1. e2c4 Nf6 2. Nc3`, and the FEN after it.
fn written(tree: &Tree, moves: &[Move]) -> (String, String) {
    let game = line_from(tree.node(ROOT).position, moves);
    let word = |(ply, (position, &mv)): (usize, (&Position, &Move))| match position.turn() {
        Color::Black if ply > 0 => position.san(mv),
        _ => numbered(position, &position.san(mv)),
    };
    let words: Vec<String> = game.positions().iter().zip(moves).enumerate().map(word).collect();
    (words.join(" "), game.position().fen())
}

/// `1. e2c4`, or `1... Nf6`.
pub(crate) fn numbered(position: &Position, san: &str) -> String {
    format!("{}{} {san}", position.fullmove_number(), position.turn().pick(".", "..."))
}
