//! A row for each game, from which readers can work out the main figures for themselves.

use std::fmt::Write;

use crate::balance::measure::Evidence;

/// The ordinary games of the first engine and of the second. Every field is a number, a variant's
/// name or a fixed word, so none needs quoting.
pub(super) fn games_csv(evidence: &Evidence) -> String {
    let mut csv = String::from("Variant,Nodes,Engine,Game,Opening,Points,Plies,Ending,Rule\n");
    for (engine, samples) in [(1, &evidence.samples), (2, &evidence.replication)] {
        for sample in samples {
            let nodes = sample.nodes.map(|nodes| nodes.to_string()).unwrap_or_default();
            let (variant, units) = (&sample.variant, sample.unit_of_each_game());
            for (game, unit) in sample.games.iter().zip(units) {
                let (index, points, plies, ending) =
                    (game.index, game.white_score(), game.plies, game.ending.name());
                let rule = sample.rule_of(game);
                let _ = writeln!(
                    csv,
                    "{variant},{nodes},{engine},{index},{unit},{points},{plies},{ending},{rule}"
                );
            }
        }
    }
    csv
}
