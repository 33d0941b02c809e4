//! What the first move is worth between unlike armies, and why that may differ from its worth
//! between like ones.

use berolina_rules::{Color, Variant};
use berolina_stats::{Estimate, elo_from_score, score_from_elo};

use super::{Armies, Evidence, Sample};
use crate::balance::distinct;

/// The moves that White makes beforehand in the games of `extra_moves`.
pub(crate) const EXTRA_MOVES: u8 = 2;

/// One figure in both kinds of game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnlikeAndLike {
    /// The mean of the two colour orders.
    pub(crate) unlike: Estimate,
    /// The mean of the variants in which each of the two armies meets its own kind.
    pub(crate) like: Estimate,
}

/// The first move between two unlike armies, at the primary budget.
pub(crate) struct FirstMove {
    pub(crate) armies: Armies,
    /// White's edge in Elo. On this scale the gap between the armies does not flatten it.
    pub(crate) elo: UnlikeAndLike,
    /// White's score.
    pub(crate) score: UnlikeAndLike,
    /// What White would score between these armies if its edge in Elo were that between like ones.
    pub(crate) flattened: Estimate,
    /// The players' own score for White as the opening ends, in centipawns, if it was recorded.
    pub(crate) after_opening: Option<UnlikeAndLike>,
    /// For each of the two armies, the Elo that it gains from one extra move, if that was played.
    pub(crate) extra_move: [Option<UnlikeAndLike>; 2],
}

impl UnlikeAndLike {
    pub(crate) fn difference(&self) -> Estimate {
        self.unlike.minus(&self.like)
    }

    pub(crate) fn map(&self, scale: fn(f64) -> f64) -> Self {
        Self { unlike: self.unlike.map(scale), like: self.like.map(scale) }
    }
}

impl FirstMove {
    /// There is none unless some army also met its own kind at that budget.
    pub(super) fn of(armies: &Armies, evidence: &Evidence) -> Option<Self> {
        let unlike = [armies.variant.clone(), armies.variant.swapped()];
        let like = Color::ALL.map(|color| armies.variant.with_army_of(color));
        let own = find(&evidence.samples, &armies.variant, armies.nodes)?;
        let figure = |of: &dyn Fn(&Sample) -> Option<Estimate>| {
            let [unlike, like] = [&unlike, &like].map(|variants| {
                let samples =
                    variants.iter().filter_map(|it| find(&evidence.samples, it, armies.nodes));
                let samples =
                    samples.filter(|it| !it.variant.is_symmetric() || it.is_played_like(own));
                mean(samples.map(of).collect::<Option<Vec<_>>>()?)
            });
            Some(UnlikeAndLike { unlike: unlike?, like: like? })
        };
        let extra_move = |variant: &Variant| {
            let extra = evidence.extra_moves.iter().find(|sample| sample.variant == *variant)?;
            let gain = white_elo(extra)?.minus(&white_elo(find(
                &evidence.samples,
                variant,
                extra.nodes,
            )?)?);
            Some(gain.map(|elo| elo / f64::from(EXTRA_MOVES)))
        };

        let elo = figure(&white_elo)?;
        let gap = elo_from_score(armies.score().value());
        Some(Self {
            armies: armies.clone(),
            elo,
            score: figure(&Sample::white_score)?,
            flattened: elo
                .like
                .map(|edge| (score_from_elo(edge + gap) + score_from_elo(edge - gap)) / 2.0),
            after_opening: figure(&|sample| sample.mean(|game| game.after_opening).average()),
            extra_move: [0, 1].map(|army| {
                Some(UnlikeAndLike {
                    unlike: extra_move(&unlike[army])?,
                    like: extra_move(&like[army])?,
                })
            }),
        })
    }
}

/// The variants that the games of `extra_moves` need: unlike armies, and each against its own kind.
pub(crate) fn needs_extra_moves(variant: &Variant, all: &[Variant]) -> bool {
    let unlike = all.iter().filter(|other| !other.is_symmetric());
    let pawns = distinct(unlike.flat_map(|other| Color::ALL.map(|color| other.pawn(color))));
    pawns.contains(&variant.pawn(Color::White))
}

fn find<'a>(samples: &'a [Sample], variant: &Variant, nodes: Option<u64>) -> Option<&'a Sample> {
    samples.iter().find(|it| it.variant == *variant && it.nodes == nodes && !it.games.is_empty())
}

fn white_elo(sample: &Sample) -> Option<Estimate> {
    Some(sample.white_score()?.map(elo_from_score))
}

fn mean(estimates: Vec<Estimate>) -> Option<Estimate> {
    let count = estimates.len() as f64;
    Some(estimates.into_iter().reduce(|sum, next| sum.plus(&next))?.map(|sum| sum / count))
}
