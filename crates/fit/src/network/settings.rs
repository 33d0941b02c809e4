//! What a user may choose about a network and its fit.

use berolina_engine::network::CENTIPAWNS_PER_UNIT;
use berolina_engine::network::{HIDDEN_STEP, KingBuckets, MAX_HIDDEN};
use berolina_io::InvalidSetting;
use serde::{Deserialize, Serialize};

const DECAY_AT_A_MILLION: f64 = 5.0;
const MAX_DECAY: f64 = 10.0;

/// How to fit a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The number of hidden neurons, a multiple of 32. By default a new network has 128, and one
    /// that is continued keeps its own. A network can grow but not shrink.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<usize>,
    /// The regions of its own king for which each side has separate inputs: 1, 2, 4, 8, 16 or 32. By
    /// default a new network has 1, and one that is continued keeps its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub king_buckets: Option<usize>,
    /// Whether the network learns the whole evaluation, rather than a correction to the starting
    /// model's linear weights. That searches faster, but needs many more games.
    pub standalone: bool,
    /// The passes over the data.
    pub epochs: u32,
    /// The positions in each step.
    pub batch: usize,
    /// AdamW's first step size. It falls to zero in a straight line.
    pub learning_rate: f64,
    /// How strongly AdamW pulls weights towards those of the starting network, or else zero. By
    /// default it is stronger the fewer positions there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_decay: Option<f64>,
    /// The share of the neurons that each position does without while it is fitted.
    pub dropout: f64,
    /// How much of a position's target comes from its search score, if it has one, rather than
    /// from the game's result: 0 to 1.
    pub score_share: f64,
    /// How much of a search score is replaced by the scores that followed it in its game: 0 to 1.
    pub lookahead: f64,
    /// The share of games held out for validation.
    pub validation: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hidden: None,
            king_buckets: None,
            standalone: false,
            epochs: 10,
            batch: 8192,
            learning_rate: 0.003,
            weight_decay: None,
            dropout: 0.2,
            score_share: 0.9,
            lookahead: 0.75,
            validation: 0.02,
        }
    }
}

impl Settings {
    /// The K of the curve `1 / (1 + 10^(-K·centipawns/400))` that every network is fitted with.
    pub const K: f64 = 400.0 / std::f64::consts::LN_10 / CENTIPAWNS_PER_UNIT as f64;

    /// The weight decay for so many positions. AdamW measures decay against the noise of a batch's
    /// gradient, so the same pull needs more of it in larger batches.
    pub(crate) fn decay_for(&self, positions: usize) -> f64 {
        let scarcity =
            libm::pow(1e6 / positions as f64, 0.75) * (self.batch as f64 / 8192.0).sqrt();
        self.weight_decay.unwrap_or((DECAY_AT_A_MILLION * scarcity).min(MAX_DECAY))
    }

    /// Fails if a value is out of range. The error names it as a key of `table`, if there is one.
    pub fn check(&self, table: &str) -> Result<(), InvalidSetting> {
        self.check_values().map_err(|error| {
            let key = format!("{table}.{}", error.key());
            InvalidSetting::new(key.trim_start_matches('.'), error.problem())
        })
    }

    fn check_values(&self) -> Result<(), InvalidSetting> {
        if let Some(hidden) = self.hidden {
            let step = HIDDEN_STEP;
            InvalidSetting::unless_within("hidden", hidden, step..=MAX_HIDDEN)?;
            if !hidden.is_multiple_of(step) {
                let problem = format!("must be a multiple of {step}, not {hidden}");
                return Err(InvalidSetting::new("hidden", problem));
            }
        }
        if let Some(count) = self.king_buckets.filter(|&count| KingBuckets::new(count).is_none()) {
            let problem = format!("must be one of {:?}, not {count}", KingBuckets::COUNTS);
            return Err(InvalidSetting::new("king_buckets", problem));
        }
        InvalidSetting::unless_within("epochs", self.epochs, 1..=100_000)?;
        InvalidSetting::unless_within("batch", self.batch, 16..=131_072)?;
        InvalidSetting::unless_within("learning_rate", self.learning_rate, 1e-6..=0.1)?;
        InvalidSetting::unless_within(
            "weight_decay",
            self.weight_decay.unwrap_or(0.0),
            0.0..=MAX_DECAY,
        )?;
        InvalidSetting::unless_within("dropout", self.dropout, 0.0..=0.9)?;
        InvalidSetting::unless_within("score_share", self.score_share, 0.0..=1.0)?;
        InvalidSetting::unless_within("lookahead", self.lookahead, 0.0..=1.0)?;
        InvalidSetting::unless_within("validation", self.validation, 0.0..=0.5)
    }
}
