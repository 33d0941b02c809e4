//! How a small budget of nodes is best spent in games that a network learns from.

use berolina_engine::Model;
use berolina_play::Limit;

/// For each depth from 2, the budgets that a network's search to it costs on average.
const BUDGETS: [std::ops::Range<u64>; 3] = [100..170, 170..300, 300..500];
/// No move takes more than so many budgets.
const MOST_BUDGETS: u64 = 20;

/// A few hundred nodes are too few where men can be taken, and wasted elsewhere. A fixed depth that
/// costs the same on average plays about 100 Elo better.
pub(crate) fn self_play_limit(player: &Model, nodes: u64) -> Limit {
    let depth = (2..).zip(BUDGETS).find(|(_, budgets)| budgets.contains(&nodes));
    let Some((depth, _)) = depth.filter(|_| player.network().is_some()) else {
        return Limit::nodes(nodes);
    };
    let mut limit = Limit::depth(depth);
    limit.nodes = Some(MOST_BUDGETS * nodes);
    limit
}

#[cfg(test)]
mod tests {
    use berolina_engine::{Network, Weights};
    use berolina_rules::Variant;

    use super::*;

    #[test]
    fn only_a_network_on_a_small_budget_plays_to_a_depth() {
        let variant = Variant::berolina();
        let network = Network::zero(&variant, None, 32).unwrap().into();
        let limits = [99, 125, 200, 499, 500].map(|it| self_play_limit(&network, it).to_string());
        let by_depth = ["2500 nodes, depth 2", "4000 nodes, depth 3", "9980 nodes, depth 4"];
        assert_eq!(limits[1..4], by_depth);
        assert_eq!([&limits[0], &limits[4]], ["99 nodes", "500 nodes"]);
        assert_eq!(self_play_limit(&Weights::material(&variant).into(), 125), Limit::nodes(125));
    }
}
