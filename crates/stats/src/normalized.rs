//! A lead measured in standard deviations of one game.

use crate::elo::NORMALIZED_ELO_SCALE;
use crate::{Estimate, Mean};

/// The normalized Elo of one side's scores in single games, or `None` if they do not vary. The
/// games come in independent units, such as openings.
///
/// It is the score's distance from ½, divided by the standard deviation of one game. Draws narrow
/// that deviation, so it compares leads between games that are drawn at different rates. The
/// interval is the delta method's, and allows for the error of the deviation too.
///
/// ```
/// use berolina_stats::normalized_elo;
///
/// // A score of 75% with a deviation of 0.25 is one deviation above level, or 800 / ln 10.
/// let lead = normalized_elo(&[[1.0], [0.5], [1.0], [0.5]]).expect("the scores vary");
/// assert_eq!(lead.value().round(), 347.0);
/// ```
pub fn normalized_elo(units: &[impl AsRef<[f64]>]) -> Option<Estimate> {
    let scores = || units.iter().flat_map(|unit| unit.as_ref().iter().copied());
    let first = scores().next()?;
    scores().find(|&score| score != first)?;
    let games = scores().count() as f64;
    let mean = scores().sum::<f64>() / games;
    let deviation = (scores().map(|it| (it - mean) * (it - mean)).sum::<f64>() / games).sqrt();
    let lead = (mean - 0.5) / deviation;

    // Each game's pull on the lead, through the mean and through the deviation. The pulls sum to 0.
    let pull = |score: &f64| {
        let z = (score - mean) / deviation;
        z - lead * (z * z - 1.0) / 2.0
    };
    let mut pulls = Mean::default();
    units.iter().for_each(|unit| pulls.add_unit(unit.as_ref().iter().map(pull)));
    Some(pulls.average()?.map(|pull| NORMALIZED_ELO_SCALE * (lead + pull)))
}
