//! The search on synthetic games, whose true scores are known. Run with `--nocapture` for figures.

use std::collections::{HashMap, HashSet};

use berolina_io::Random;
use berolina_play::sorted_moves;
use berolina_rules::{Color, Move, Position, Variant};

use crate::Error;
use crate::openings::figures::Figures;
use crate::openings::search::{Arena, Stage, grow, measure};
use crate::openings::tree::{Line, Tree};
use crate::openings::{MoveScore, Plan};
use crate::playouts::{Playout, line_from};

/// The engine proposes moves blindly, and White's true score is a function of the line.
struct World<F> {
    truth: F,
    /// The moves that are proposed first, where they are legal.
    favourites: &'static [&'static str],
    random: Random,
    /// Each fresh game's line and true score.
    fresh: Vec<(Vec<Move>, f64)>,
}

impl<F: Fn(&[Move]) -> f64> World<F> {
    fn new(seed: u64, truth: F) -> Self {
        Self { truth, favourites: &[], random: Random::new(seed, 0), fresh: Vec::new() }
    }

    fn search(&mut self, plan: &Plan) -> (Tree, Figures) {
        let seed = self.random.next_u64();
        let tree = grow(start(), plan, seed, self).unwrap();
        let figures = measure(&tree, plan, seed, self).unwrap();
        (tree, figures)
    }

    /// Whether the interval of a line's last move covers the mean true score of its fresh games.
    fn covers(&self, steps: &[MoveScore]) -> bool {
        let line = moves(&steps.iter().map(|step| &*step.mv).collect::<Vec<_>>().join(" "));
        let through = self.fresh.iter().filter(|(moves, _)| moves.starts_with(&line));
        let (count, sum) = through.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it.1));
        let (low, high) = steps[steps.len() - 1].white_score_interval;
        (low..=high).contains(&(sum / count))
    }
}

impl<F: Fn(&[Move]) -> f64> Arena for World<F> {
    fn propose(&mut self, position: &Position, count: usize) -> Result<Vec<(Move, i32)>, Error> {
        let mut moves = sorted_moves(position);
        if !self.favourites.is_empty() {
            moves.sort_by_cached_key(|mv| !self.favourites.contains(&&*mv.to_string()));
        }
        Ok(moves.into_iter().take(count).map(|mv| (mv, 0)).collect())
    }

    fn play(&mut self, stage: Stage, lines: &[Line]) -> Result<Vec<Playout>, Error> {
        let game = |line: &Line| {
            let score = (self.truth)(&line.moves);
            self.fresh.extend((stage == Stage::Fresh).then(|| (line.moves.clone(), score)));
            Playout::synthetic(Color::White, score, &mut self.random)
        };
        Ok(lines.iter().map(game).collect())
    }
}

fn start() -> Position {
    Variant::berolina().start()
}

fn moves(text: &str) -> Vec<Move> {
    let next = |position: &mut Position, word| {
        let mv = position.parse_move(word).unwrap();
        *position = position.play(mv);
        Some(mv)
    };
    text.split(' ').scan(start(), next).collect()
}

/// One first move scores 60%, and the others from 44% to 52%. Another looks better still, at 66%,
/// but one of Black's four replies holds it to 45%.
fn planted_searches(searches: u64) -> usize {
    let (best, trap) = (moves("d2f4"), moves("e2c4 g8f6"));
    let truth = |line: &[Move]| match line[0] {
        first if first == best[0] => 0.60,
        _ if line.starts_with(&trap) => 0.45,
        first if first == trap[0] && line.len() == 1 => (3.0 * 0.66 + 0.45) / 4.0,
        first if first == trap[0] => 0.66,
        first => 0.44 + 0.08 * Random::new(first.to_bits().into(), 0).unit(),
    };
    let found = (0..searches).filter(|&seed| {
        let mut world = World { favourites: &["g8f6"], ..World::new(seed, truth) };
        let (tree, figures) = world.search(&Plan { fresh_games: Some(1), ..Plan::default() });
        figures.branches(&tree)[0].moves[0].mv == "d2f4"
    });
    let found = found.count();
    println!("the planted move was named in {found} of {searches} searches");
    found
}

#[test]
fn a_planted_best_move_is_recovered_and_a_refuted_one_is_not() {
    assert!(planted_searches(40) >= 35);
}

#[test]
#[ignore = "takes ten seconds; it gives the figure in docs/statistics.md"]
fn a_planted_best_move_is_recovered_in_many_searches() {
    assert!(planted_searches(400) >= 375);
}

#[test]
fn the_main_line_has_each_sides_best_move() {
    let planted = moves("d2f4 g8f6 g1f3");
    let truth = |line: &[Move]| {
        let agreed = line.iter().zip(&planted).take_while(|(a, b)| a == b).count();
        [0.40, 0.85, 0.55, 0.70][agreed]
    };
    let mut world = World { favourites: &["g8f6", "g1f3"], ..World::new(1, truth) };
    let (tree, figures) = world.search(&Plan::default());
    let line = &figures.main_lines(&tree)[0].line;
    assert!(line.starts_with("1. d2f4 Nf6 2. Nf3"), "{line}");
}

/// With all moves alike the choice is pure luck, which is when its own games flatter it most.
#[test]
fn the_intervals_of_the_chosen_move_and_line_cover_the_truth() {
    const SEARCHES: u32 = 600;
    let plan = Plan { games: 160, fresh_games: Some(300), plies: 2, ..Plan::default() };
    let (mut first_moves, mut lines, mut mean) = (0, 0, 0.0);
    for seed in 0..SEARCHES {
        let mut world = World::new(seed.into(), |_: &[Move]| 0.53);
        let (tree, figures) = world.search(&plan);
        let main = figures.main_lines(&tree).swap_remove(0).moves;
        first_moves += u32::from(world.covers(&main[..1]));
        lines += u32::from(world.covers(&main));
        mean += main[0].white_score / f64::from(SEARCHES);
    }
    println!("of {SEARCHES}: {first_moves} first moves and {lines} lines covered; mean {mean:.4}");
    assert!([first_moves, lines].iter().all(|covered| (555..=590).contains(covered)));
    assert!((mean - 0.53).abs() < 0.006);
}

#[test]
fn move_orders_that_transpose_share_a_position_and_no_line_repeats_one() {
    let knights = moves("g1f3 g8f6 b1c3");
    let truth = |line: &[Move]| if [knights[0], knights[2]].contains(&line[0]) { 0.7 } else { 0.1 };
    let favourites = &["g1f3", "b1c3", "g8f6", "f3g1", "c3b1", "f6g8"];
    let mut world = World { favourites, ..World::new(1, truth) };
    let mut plan = Plan::default();
    plan.replies.count = 2;
    let (tree, figures) = world.search(&plan);

    let mut games = HashMap::<u64, u64>::new();
    for (line, _) in &world.fresh {
        let positions = line_from(start(), line).positions().iter().map(Position::hash).collect();
        let positions: HashSet<u64> = positions;
        assert_eq!(positions.len(), line.len() + 1);
        positions.into_iter().for_each(|hash| *games.entry(hash).or_default() += 1);
    }
    let (branches, joint) = (figures.branches(&tree), line_from(start(), &knights));
    let mut ways_in = 0;
    for branch in &branches {
        let position = Position::from_fen(&Variant::berolina(), &branch.fen).unwrap();
        for each in &branch.moves {
            let after = position.play(position.parse_move(&each.mv).unwrap()).hash();
            assert_eq!(each.games, games[&after]);
            ways_in += u32::from(after == joint.position().hash());
        }
    }
    assert!(ways_in >= 2);
    let leaves = figures.leaves(&tree);
    let ends = leaves.iter().map(|line| line_from(start(), line).position().hash());
    assert_eq!(ends.collect::<HashSet<_>>().len(), leaves.len());
}
