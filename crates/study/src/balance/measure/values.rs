//! What each piece is worth, by regression of the result on the material.

use berolina_rules::{Color, Role, Variant};
use berolina_stats::Estimate;

use super::balance::unorthodox_first;
use super::facts::Snapshot;
use super::model::{Model, Observation};
use super::phase::phase;
use super::{Facts, Phase, Sample};
use crate::balance::distinct;

/// Knight, bishop, rook and queen.
const PIECES: [Feature; 4] =
    [Feature::Surplus(1), Feature::Surplus(2), Feature::Surplus(3), Feature::Surplus(4)];

/// The piece values of one pair of armies, in either colour order.
pub(crate) struct PieceValues {
    /// Black's pawn here is the unit.
    pub(crate) armies: Variant,
    pub(crate) nodes: Option<u64>,
    pub(crate) phase: Phase,
    /// The games that reached the phase.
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

/// A pawn's worth on each rank, or on each file.
pub(crate) struct PawnValues {
    pub(crate) variant: Variant,
    pub(crate) phase: Phase,
    /// The rank or the file, counted from 0, and the Elo of a pawn there. It is never empty.
    pub(crate) places: Vec<(u8, Estimate)>,
    /// The p-value of the claim that they are all worth the same.
    pub(crate) p_equal: Option<f64>,
}

/// One set of material, and how its game ended.
struct Seen {
    men: Snapshot,
    /// Who had the army that is White in [`PieceValues::armies`].
    first_army: Color,
    score: f64,
    /// The game's place among those observed.
    game: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    /// White's edge with level material.
    FirstMove,
    /// The first army's edge apart from the number of its pawns.
    Army,
    /// The surplus of a piece, or of pawns where the armies are alike, by its place in `Role::ALL`.
    Surplus(usize),
    /// The pawns of the first army or of the second, where they differ.
    Pawns { first: bool },
    /// The surplus of pawns on a rank, which each side counts from its own.
    OnRank(u8),
    /// The surplus of pawns on a file.
    OnFile(u8),
}

impl Observation for Seen {
    type Feature = Feature;

    fn amount(&self, feature: Feature) -> f64 {
        let count = |color: Color, role: usize| {
            color.pick(1.0, -1.0) * f64::from(self.men.material[color][role])
        };
        match feature {
            Feature::FirstMove => 1.0,
            Feature::Army => self.first_army.pick(1.0, -1.0),
            Feature::Surplus(role) => count(Color::White, role) + count(Color::Black, role),
            Feature::Pawns { first: true } => count(self.first_army, 0),
            Feature::Pawns { first: false } => count(!self.first_army, 0),
            Feature::OnRank(rank) => self.men.surplus_on_rank(rank),
            Feature::OnFile(file) => self.men.surplus_on_file(file),
        }
    }

    fn score(&self) -> f64 {
        self.score
    }
}

impl Feature {
    fn piece(self, armies: &Variant) -> Option<String> {
        match self {
            Self::Surplus(role) => Some(Role::ALL[role].name().to_owned()),
            Self::Pawns { first } => Some(format!(
                "{} pawn",
                armies.pawn(if first { Color::White } else { Color::Black }).name()
            )),
            _ => None,
        }
    }
}

/// The sets of material in the games of one pair of armies, ready to be fitted in several ways.
pub(super) struct Observed {
    pub(super) armies: Variant,
    nodes: Option<u64>,
    has_both_orders: bool,
    games: u64,
    units: Vec<Vec<Seen>>,
}

impl Observed {
    /// The primary samples. The two colour orders of unlike armies are pooled.
    pub(super) fn in_primaries(samples: &[Sample]) -> Vec<Self> {
        let primaries = || samples.iter().filter(|it| it.primary && !it.games.is_empty());
        let family = |armies: Variant| {
            let members = primaries().filter(|it| unorthodox_first(&it.variant) == armies);
            Self::in_play(&members.collect::<Vec<_>>())
        };
        let families = distinct(primaries().map(|sample| unorthodox_first(&sample.variant)));
        families.into_iter().map(family).collect()
    }

    /// The quiet positions of one sample, or of its two colour orders.
    pub(super) fn in_play(samples: &[&Sample]) -> Self {
        Self::new(samples, |game| game.quiet_material.clone())
    }

    /// The material that each game was given, which the players had no part in choosing.
    pub(super) fn at_odds(sample: &Sample) -> Self {
        Self::new(&[sample], |game| vec![Snapshot::of(&game.start)])
    }

    fn new(samples: &[&Sample], sets: impl Fn(&Facts) -> Vec<Snapshot>) -> Self {
        let armies = unorthodox_first(&samples[0].variant);
        let (mut units, mut games) = (Vec::new(), 0);
        for sample in samples {
            let first_army = if sample.variant == armies { Color::White } else { Color::Black };
            let mut observe = |facts: &Facts| {
                let (score, game) = (facts.white_score(), games);
                games += 1;
                sets(facts).into_iter().map(move |men| Seen { men, first_army, score, game })
            };
            units.extend(sample.units().map(|unit| unit.flat_map(&mut observe).collect()));
        }
        let (nodes, has_both_orders) = (samples[0].nodes, samples.len() > 1);
        Self { armies, nodes, has_both_orders, games: games as u64, units }
    }

    /// The values in one phase, from its positions alone.
    pub(super) fn piece_values(&self, within: Phase) -> PieceValues {
        let mut fixed = if self.armies.is_symmetric() {
            vec![Feature::Surplus(0)]
        } else {
            vec![Feature::Pawns { first: false }, Feature::Pawns { first: true }]
        };
        fixed.push(Feature::FirstMove);
        fixed.extend(self.has_both_orders.then_some(Feature::Army));
        let model = Model { subject: Feature::Surplus(0), fixed, optional: PIECES.into() };

        let worths = model.fit(&self.units, |seen| seen.is_in(within)).map(|fitted| {
            let fit = &fitted.fit;
            let worth = |(index, feature): (usize, &Feature)| {
                let pawns = fit.ratio(index, 0).filter(|_| fit.elo(0).value() > 0.0);
                let pawns =
                    if index == 0 { pawns.map(|_| Estimate::new(1.0, None)) } else { pawns };
                Some(Worth { piece: feature.piece(&self.armies)?, elo: fit.elo(index), pawns })
            };
            fitted.features.iter().enumerate().filter_map(worth).collect()
        });
        PieceValues {
            armies: self.armies.clone(),
            nodes: self.nodes,
            phase: within,
            games: self.games_in(within),
            worths: worths.unwrap_or_default(),
        }
    }

    fn games_in(&self, within: Phase) -> u64 {
        let seen = self.units.iter().flatten().filter(|seen| seen.is_in(within));
        let mut games: Vec<usize> = seen.map(|seen| seen.game).collect();
        games.dedup();
        if within == Phase::WHOLE_GAME { self.games } else { games.len() as u64 }
    }

    pub(super) fn pawns_by_rank(&self, within: Phase) -> Option<PawnValues> {
        self.pawns_by(1..7, Feature::OnRank, within)
    }

    pub(super) fn pawns_by_file(&self) -> Option<PawnValues> {
        self.pawns_by(0..8, Feature::OnFile, Phase::WHOLE_GAME)
    }

    fn pawns_by(
        &self,
        places: std::ops::Range<u8>,
        feature: fn(u8) -> Feature,
        within: Phase,
    ) -> Option<PawnValues> {
        if !self.armies.is_symmetric() {
            return None;
        }
        let optional = places.clone().map(feature).chain(PIECES).collect();
        let model =
            Model { subject: Feature::Surplus(0), fixed: vec![Feature::FirstMove], optional };
        let fitted = model.fit(&self.units, |seen| seen.is_in(within))?;
        let columns: Vec<_> = places.clone().filter_map(|it| fitted.place(feature(it))).collect();
        (!columns.is_empty()).then(|| PawnValues {
            variant: self.armies.clone(),
            phase: within,
            places: places.filter_map(|it| Some((it, fitted.elo(feature(it))?))).collect(),
            p_equal: fitted.fit.p_value_of_equality(&columns),
        })
    }
}

impl Seen {
    fn is_in(&self, within: Phase) -> bool {
        within.contains(phase(&self.men.material))
    }
}

impl PieceValues {
    pub(crate) fn worth(&self, piece: &str) -> Option<&Worth> {
        self.worths.iter().find(|worth| worth.piece == piece)
    }
}
