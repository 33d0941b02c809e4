//! Replaces each search score by an average of those that followed it, as in TD(λ) (Sutton, 1988).
//!
//! A position's own score teaches little that the weights do not know, and its game's result is
//! mostly the noise of later blunders. The next few scores show what came of the position.

use berolina_records::LabelledPosition;

use crate::logistic::Logistic;

/// Scores are averaged as expected results, so that one huge score does not swamp the rest.
pub(super) const CURVE: Logistic = Logistic { k: 0.8 };
/// Keeps a certain result at a finite score, about 1,500 centipawns.
const DOUBT: f64 = 1e-3;

/// Each position takes the share `lookahead` of its score from the next, and the last from the result.
pub(super) fn look_ahead(game: &mut [LabelledPosition], lookahead: f64) {
    let Some(last) = game.last().filter(|_| lookahead > 0.0) else { return };
    let mut expected = last.result;
    for score in game.iter_mut().rev().filter_map(|position| position.score.as_mut()) {
        expected = lookahead * expected + (1.0 - lookahead) * CURVE.score(f64::from(*score));
        let bounded = expected.clamp(DOUBT, 1.0 - DOUBT);
        *score = (libm::log(bounded / (1.0 - bounded)) / CURVE.slope()).round() as i32;
    }
}

#[cfg(test)]
mod tests {
    use berolina_rules::Variant;

    use super::*;

    #[test]
    fn a_win_reaches_back_with_fading_weight() {
        let line = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1 | 0 | 1.0";
        let level = LabelledPosition::parse(&Variant::berolina(), line).unwrap();
        let scores = |lookahead| {
            let mut game = [(); 2].map(|()| level);
            look_ahead(&mut game, lookahead);
            game.map(|position| position.score)
        };
        // Expected results of 5/8 and 3/4 are odds of 5/3 and 3, at 500 × log10(odds).
        assert_eq!(scores(0.5), [Some(111), Some(239)]);
        assert_eq!(scores(0.0), [Some(0), Some(0)]);
    }
}
