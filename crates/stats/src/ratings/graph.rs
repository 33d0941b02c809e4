//! Which ratings have a finite maximum-likelihood estimate: a question about who took points from
//! whom.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Game;

/// The distinct (scorer, opponent, +1 if the scorer had White and −1 if not).
fn scoring_edges(games: &[Game]) -> BTreeSet<(usize, usize, i64)> {
    let mut edges = BTreeSet::new();
    for game in games {
        if game.white_score > 0.0 {
            edges.insert((game.white, game.black, 1));
        }
        if game.white_score < 1.0 {
            edges.insert((game.black, game.white, -1));
        }
    }
    edges
}

/// Splits the players so that two share a part when each took points from the other, perhaps
/// through third players. Exactly then is their rating difference finite. The largest part comes
/// first. In the games, each player goes by its `node`, which several may share.
pub(super) fn strong_components(node: &[usize], games: &[Game]) -> Vec<Vec<usize>> {
    let players = node.len();
    let mut scored_against = vec![Vec::new(); players];
    let mut conceded_to = vec![Vec::new(); players];
    for (scorer, opponent, _) in scoring_edges(games) {
        scored_against[scorer].push(opponent);
        conceded_to[opponent].push(scorer);
    }
    let mut placed = vec![false; players];
    let mut components = Vec::new();
    while let Some(first) = placed.iter().position(|&placed| !placed) {
        let [below, above] = [&scored_against, &conceded_to].map(|it| reachable(it, node[first]));
        let members: Vec<_> =
            (0..players).filter(|&it| below[node[it]] && above[node[it]]).collect();
        members.iter().for_each(|&member| placed[member] = true);
        components.push(members);
    }
    components.sort_by_key(|members| Reverse(members.len()));
    components
}

fn reachable(neighbours: &[Vec<usize>], start: usize) -> Vec<bool> {
    let mut seen = vec![false; neighbours.len()];
    let mut pending = vec![start];
    while let Some(player) = pending.pop() {
        if !std::mem::replace(&mut seen[player], true) {
            pending.extend(neighbours[player].iter().filter(|&&next| !seen[next]));
        }
    }
    seen
}

/// White's advantage can grow without any loss of likelihood unless some cycle of scorers has more
/// Black than White among them, and can shrink likewise unless some cycle has more White than
/// Black.
pub(super) fn advantage_is_finite(players: usize, games: &[Game]) -> bool {
    let edges: Vec<_> = scoring_edges(games).into_iter().collect();
    // Bellman and Ford: distances still fall after `players` rounds only around a negative cycle.
    // Nor does any path without one sink below `-players`, which is usually seen far sooner.
    let has_negative_cycle = |sign: i64| {
        let mut distance = vec![0; players];
        for _ in 0..=players {
            let mut fell = false;
            for &(from, to, colour) in &edges {
                if distance[from] + sign * colour < distance[to] {
                    distance[to] = distance[from] + sign * colour;
                    fell = true;
                }
            }
            if !fell || distance.iter().any(|&distance| distance < -(players as i64)) {
                return fell;
            }
        }
        true
    };
    has_negative_cycle(1) && has_negative_cycle(-1)
}
