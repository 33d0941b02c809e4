//! What each pawn structure is worth in games.
//!
//! Material is held equal by using only positions in which both sides have the same men, so no
//! model of the piece values can leak into a structure's worth. The phase is held equal by giving
//! White's edge a value of its own in each quarter of the game.

use berolina_rules::{Color, Variant};
use berolina_stats::{Estimate, score_from_elo};
use rayon::prelude::*;

use super::facts::LevelPosition;
use super::model::{Model, Observation};
use super::patterns::{PATTERNS, Pattern};
use super::{Facts, Phase, Sample};

/// The structures of one variant.
pub(crate) struct Structures {
    pub(crate) variant: Variant,
    /// One for each of the patterns, in their order.
    pub(crate) effects: Vec<Effect>,
}

/// The change in a side's expected score, from a level one, for one more of a structure than the
/// opponent has. An estimate is missing where the structure was too rare.
pub(crate) struct Effect {
    pub(crate) pattern: &'static Pattern,
    /// The games in which one side had more of it at equal material.
    pub(crate) games: u64,
    /// With material and phase held equal.
    pub(crate) score: Option<Estimate>,
    /// The same within each of [`Phase::HALVES`].
    pub(crate) by_half: [Option<Estimate>; 2],
    /// With all the other structures held equal too.
    pub(crate) adjusted: Option<Estimate>,
}

struct Seen {
    position: LevelPosition,
    score: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    /// White's edge within a phase.
    Edge(Phase),
    /// The side that has just made a structure is never to move, which would count against it.
    BlackToMove,
    /// White's surplus of a pattern, by its place among them.
    Pattern(usize),
}

impl Observation for Seen {
    type Feature = Feature;

    fn amount(&self, feature: Feature) -> f64 {
        match feature {
            Feature::Edge(phase) => phase.contains(self.position.phase).into(),
            Feature::BlackToMove => (self.position.turn == Color::Black).into(),
            Feature::Pattern(place) => self.position.counts[place].into(),
        }
    }

    fn score(&self) -> f64 {
        self.score
    }
}

impl Structures {
    pub(super) fn of(sample: &Sample) -> Self {
        let observe = |game: &Facts| {
            let score = game.white_score();
            game.level_positions.clone().into_iter().map(move |position| Seen { position, score })
        };
        let units: Vec<Vec<Seen>> =
            sample.units().map(|games| games.flat_map(observe).collect()).collect();
        let controls =
            || Phase::QUARTERS.map(Feature::Edge).into_iter().chain([Feature::BlackToMove]);
        let patterns = || (0..PATTERNS.len()).map(Feature::Pattern);

        let alone = |subject: Feature, within: Phase| {
            let model = Model { subject, fixed: vec![subject], optional: controls().collect() };
            in_score(model.fit(&units, |seen| within.contains(seen.position.phase))?.elo(subject))
        };
        let optional = controls().chain(patterns()).collect();
        let together = Model { subject: Feature::Pattern(0), fixed: Vec::new(), optional };

        let effect = |(place, pattern)| {
            let feature = Feature::Pattern(place);
            let has_it =
                |game: &&Facts| game.level_positions.iter().any(|it| it.counts[place] != 0);
            Effect {
                pattern,
                games: sample.games.iter().filter(has_it).count() as u64,
                score: alone(feature, Phase::WHOLE_GAME),
                by_half: Phase::HALVES.map(|half| alone(feature, half)),
                adjusted: None,
            }
        };
        let (together, mut effects): (_, Vec<_>) = rayon::join(
            || together.fit(&units, |_| true),
            || PATTERNS.par_iter().enumerate().map(effect).collect(),
        );
        for (effect, feature) in effects.iter_mut().zip(patterns()) {
            effect.adjusted = together.as_ref().and_then(|fitted| in_score(fitted.elo(feature)));
        }
        Self { variant: sample.variant.clone(), effects }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.effects.iter().all(|effect| effect.score.is_none())
    }
}

fn in_score(elo: Option<Estimate>) -> Option<Estimate> {
    Some(elo.filter(|elo| elo.interval().is_some())?.map(|elo| score_from_elo(elo) - 0.5))
}
