//! Variants and named starts set against a baseline: which evens the game best?

use berolina_rules::Variant;
use berolina_stats::Estimate;

use super::{Evidence, Sample};

/// The figures of one variant, from one start.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) variant: Variant,
    pub(crate) start_name: Option<String>,
    pub(crate) name: String,
    pub(crate) games: u64,
    pub(crate) white_score: Estimate,
    pub(crate) draw_rate: Estimate,
}

impl Entry {
    fn of(sample: &Sample) -> Option<Self> {
        let (variant, start_name) = (sample.variant.clone(), sample.start_name.clone());
        Some(Self {
            name: start_name
                .as_ref()
                .map_or(variant.to_string(), |it| format!("{variant} from {it}")),
            variant,
            start_name,
            games: sample.games.len() as u64,
            white_score: sample.white_score()?,
            draw_rate: sample.draw_rate()?,
        })
    }

    fn unevenness(&self) -> f64 {
        (self.white_score.value() - 0.5).abs()
    }
}

/// An entry against the baseline.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub(crate) entry: Entry,
    pub(crate) white_score: Estimate,
    pub(crate) draw_rate: Estimate,
    /// Whether the draw rate rose by more than the margin.
    is_drawish: bool,
    /// Whether it is clearly nearer to an even score, and no opening rule clearly says otherwise.
    is_evener: bool,
}

impl Change {
    /// The intervals allow for `among` such changes.
    fn of(sample: &Sample, baseline: &Sample, margin: f64, among: usize) -> Option<Self> {
        let (entry, base) = (Entry::of(sample)?, Entry::of(baseline)?);
        let white_score = entry.white_score.minus(&base.white_score).among(among);
        let draw_rate = entry.draw_rate.minus(&base.draw_rate).among(among);

        let edge = (base.white_score.value() - 0.5).signum();
        let is_clearly_positive = |it: Estimate| it.interval().is_some_and(|(low, _)| low > 0.0);
        let shrinks_the_edge = is_clearly_positive(white_score.map(|change| -edge * change));
        // A change may overshoot, and give the other side a larger edge.
        let sum = entry.white_score.plus(&base.white_score).among(among);
        let stops_in_time = is_clearly_positive(sum.map(|sum| edge * (sum - 1.0)));
        let is_belied = (sample.points_by_rule().zip(baseline.points_by_rule()))
            .filter_map(|(own, base)| Some(own.share()?.minus(&base.share()?)))
            .any(|change| is_clearly_positive(change.map(|change| edge * change)));
        Some(Self {
            is_drawish: draw_rate.value() > margin,
            is_evener: shrinks_the_edge && stops_in_time && !is_belied,
            entry,
            white_score,
            draw_rate,
        })
    }

    /// Whether it is shown to even the game, while it keeps draws rare.
    pub(crate) fn evens(&self) -> bool {
        self.is_evener && !self.is_drawish
    }
}

pub(crate) struct Ranking {
    pub(crate) baseline: Entry,
    pub(crate) nodes: Option<u64>,
    /// The most even first, and the drawish ones last.
    pub(crate) changes: Vec<Change>,
    /// The best one against the baseline, in fresh games of both. Having been chosen as the best,
    /// it looks better in the first games than it is.
    pub(crate) confirmation: Option<Change>,
}

impl Ranking {
    /// There is none without finished games of the baseline.
    pub(crate) fn of(evidence: &Evidence, margin: f64) -> Option<Self> {
        let variant = evidence.baseline.as_ref()?;
        let baseline = evidence.budgets_of(variant).find(|sample| sample.primary)?;
        let is_rival = |it: &&Sample| {
            it.variant != *variant && it.nodes == baseline.nodes && it.is_played_like(baseline)
        };
        let rivals: Vec<_> =
            evidence.samples.iter().filter(is_rival).chain(&evidence.starts).collect();
        let mut changes: Vec<_> =
            rivals.iter().filter_map(|it| Change::of(it, baseline, margin, rivals.len())).collect();
        changes.sort_by(|one, other| {
            let by_evenness = one.entry.unevenness().total_cmp(&other.entry.unevenness());
            one.is_drawish.cmp(&other.is_drawish).then(by_evenness)
        });
        let confirmation = match &evidence.confirmation[..] {
            [best, baseline] => Change::of(best, baseline, margin, 1),
            _ => None,
        };
        Some(Self { baseline: Entry::of(baseline)?, nodes: baseline.nodes, changes, confirmation })
    }

    /// The first change, if it came nearer to an even score than the baseline and kept draws rare.
    pub(crate) fn best(&self) -> Option<&Change> {
        let is_better = |it: &&Change| it.entry.unevenness() < self.baseline.unevenness();
        self.changes.first().filter(|it| !it.is_drawish).filter(is_better)
    }
}
