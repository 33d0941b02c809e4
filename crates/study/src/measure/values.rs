//! What each piece is worth, by regression of the result on the material.

use berolina_rules::{Color, GameResult, Role, Variant};
use berolina_stats::{Estimate, Regression};

use super::balance::unorthodox_first;
use super::facts::{Material, material};
use super::{Facts, Sample};

/// A piece gets a value only if it was out of balance in this many independent units, and as many
/// were decisive. With fewer, the errors themselves cannot be trusted.
const FEWEST_UNITS: usize = 15;

/// Knight, bishop, rook and queen: their places in [`Material`] and in [`Role::ALL`].
const PIECES: [usize; 4] = [1, 2, 3, 4];

/// The piece values of one pair of armies, in either colour order.
pub(crate) struct PieceValues {
    /// Black's pawn here is the unit.
    pub(crate) armies: Variant,
    pub(crate) games: u64,
    /// The unit pawn first. It is empty if the games cannot fix even that.
    pub(crate) worths: Vec<Worth>,
}

pub(crate) struct Worth {
    pub(crate) piece: String,
    pub(crate) elo: Estimate,
    /// `None` unless the unit pawn is clearly worth something.
    pub(crate) pawns: Option<Estimate>,
}

/// One set of material, and how its game ended.
#[derive(Clone, Copy)]
struct Observation {
    material: Material,
    /// Who had the army that is White in [`PieceValues::armies`].
    first_army: Color,
    result: GameResult,
}

/// A term of the model, as White sees it.
#[derive(Clone, Copy, PartialEq)]
enum Feature {
    /// White's edge with level material.
    FirstMove,
    /// The first army's edge apart from the number of its pawns.
    Army,
    /// The surplus of a piece, or of pawns where the armies are alike.
    Surplus(usize),
    /// The pawns of the first army or of the second, where they differ.
    Pawns { first: bool },
}

impl Feature {
    fn of(self, observation: &Observation) -> f64 {
        let count = |color: Color, role: usize| {
            color.pick(1.0, -1.0) * f64::from(observation.material[color][role])
        };
        match self {
            Self::FirstMove => 1.0,
            Self::Army => observation.first_army.pick(1.0, -1.0),
            Self::Surplus(role) => count(Color::White, role) + count(Color::Black, role),
            Self::Pawns { first: true } => count(observation.first_army, 0),
            Self::Pawns { first: false } => count(!observation.first_army, 0),
        }
    }

    fn piece(self, armies: &Variant) -> Option<String> {
        match self {
            Self::FirstMove | Self::Army => None,
            Self::Surplus(role) => Some(Role::ALL[role].name().to_owned()),
            Self::Pawns { first } => Some(format!(
                "{} pawn",
                armies.pawn(if first { Color::White } else { Color::Black }).name()
            )),
        }
    }
}

impl PieceValues {
    /// From the quiet positions of the primary samples. The two colour orders of unlike armies are
    /// pooled.
    pub(super) fn in_play(samples: &[Sample]) -> Vec<Self> {
        let mut families: Vec<(Variant, Vec<&Sample>)> = Vec::new();
        for sample in samples.iter().filter(|sample| sample.primary && !sample.games.is_empty()) {
            let armies = unorthodox_first(&sample.variant);
            match families.iter_mut().find(|(known, _)| *known == armies) {
                Some((_, members)) => members.push(sample),
                None => families.push((armies, vec![sample])),
            }
        }
        let fit = |(armies, members): (_, Vec<_>)| {
            Self::fit(armies, &members, |game| game.quiet_material.clone())
        };
        families.into_iter().map(fit).collect()
    }

    /// From the material that each game was given, which the players had no part in choosing.
    pub(super) fn at_odds(sample: &Sample) -> Self {
        Self::fit(sample.variant.clone(), &[sample], |game| vec![material(&game.start)])
    }

    fn fit(armies: Variant, samples: &[&Sample], sets: impl Fn(&Facts) -> Vec<Material>) -> Self {
        let mut units: Vec<Vec<Observation>> = Vec::new();
        for sample in samples {
            let first_army = if sample.variant == armies { Color::White } else { Color::Black };
            let observe = |game: &Facts| {
                let result = game.result;
                sets(game).into_iter().map(move |material| Observation {
                    material,
                    first_army,
                    result,
                })
            };
            units.extend(sample.units().map(|games| games.flat_map(observe).collect()));
        }
        let mut fixed = if armies.is_symmetric() {
            vec![Feature::Surplus(0)]
        } else {
            vec![Feature::Pawns { first: false }, Feature::Pawns { first: true }]
        };
        fixed.push(Feature::FirstMove);
        fixed.extend((samples.len() > 1).then_some(Feature::Army));

        let is_common =
            |&role: &usize| common(&units, |seen| Feature::Surplus(role).of(seen) != 0.0);
        let mut pieces: Vec<usize> = PIECES.into_iter().filter(is_common).collect();
        // A piece that decided every game it was seen in has no finite value. The heaviest is the
        // likeliest.
        let worths = loop {
            match worths(&armies, &units, &fixed, &pieces) {
                Some(worths) => break worths,
                None if pieces.pop().is_none() => break Vec::new(),
                None => {}
            }
        };
        Self { armies, games: samples.iter().map(|sample| sample.games.len() as u64).sum(), worths }
    }

    pub(crate) fn worth(&self, piece: &str) -> Option<&Worth> {
        self.worths.iter().find(|worth| worth.piece == piece)
    }
}

fn common(units: &[Vec<Observation>], test: impl Fn(&Observation) -> bool) -> bool {
    units.iter().filter(|unit| unit.iter().any(&test)).count() >= FEWEST_UNITS
}

/// Fits the `fixed` features and the `pieces`, on the observations in which all other pieces are
/// level.
fn worths(
    armies: &Variant,
    units: &[Vec<Observation>],
    fixed: &[Feature],
    pieces: &[usize],
) -> Option<Vec<Worth>> {
    let usable = |seen: &Observation| {
        PIECES.iter().all(|role| pieces.contains(role) || Feature::Surplus(*role).of(seen) == 0.0)
    };
    let pawns_differ = |seen: &Observation| usable(seen) && Feature::Surplus(0).of(seen) != 0.0;
    if !common(units, pawns_differ)
        || !common(units, |seen| usable(seen) && seen.result != GameResult::Draw)
    {
        return None;
    }
    let features: Vec<_> =
        fixed.iter().copied().chain(pieces.iter().map(|&role| Feature::Surplus(role))).collect();
    let mut regression = Regression::new(features.len());
    for unit in units {
        regression.add_unit(unit.iter().filter(|seen| usable(seen)).map(|seen| {
            let row: Vec<f64> = features.iter().map(|feature| feature.of(seen)).collect();
            (row, seen.result.points(Color::White))
        }));
    }
    let fit = regression.fit().ok()?;
    let worth = |(index, feature): (usize, &Feature)| {
        let pawns = fit.ratio(index, 0).filter(|_| fit.elo(0).value() > 0.0);
        let pawns = if index == 0 { pawns.map(|_| Estimate::new(1.0, None)) } else { pawns };
        Some(Worth { piece: feature.piece(armies)?, elo: fit.elo(index), pawns })
    };
    Some(features.iter().enumerate().filter_map(worth).collect())
}
