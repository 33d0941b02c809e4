//! Training data in memory, and its loading.

use crate::corpus::{Split, TrainingGame};
use crate::linear::Error as DataError;
use berolina_engine::network::Baseline;
use berolina_engine::{Network, Weights};
use berolina_io::Control;
use berolina_records::LabelledPosition;
use berolina_rules::Variant;
use rayon::prelude::*;

use crate::network::sample::Sample;
use crate::network::{Error, Settings};

/// About this many positions are read while as many are packed.
const POSITIONS_AT_A_TIME: usize = 1 << 17;
/// The games that one thread packs at a time.
const GAMES_PER_TASK: usize = 128;

/// Positions ready to be fitted, at 32 bytes each, with some games held out for validation.
///
/// It holds the linear base's evaluations, so it serves only networks with that base.
pub struct Dataset {
    pub(crate) variant: Variant,
    pub(crate) base: Option<Weights>,
    pub(crate) training: Part,
    pub(crate) validation: Part,
}

#[derive(Default)]
pub(crate) struct Part {
    pub(crate) samples: Vec<Sample>,
    pub(crate) games: u64,
    /// A hash of the samples, in their order.
    pub(crate) digest: u64,
}

struct PackedGame {
    key: u64,
    digest: u64,
    samples: Vec<Sample>,
    /// Checks and known endings, where no network is asked.
    left_out: usize,
}

impl Dataset {
    /// The number of positions to fit.
    pub fn positions(&self) -> u64 {
        self.training.samples.len() as u64
    }

    /// The number of positions held out.
    pub fn validation_positions(&self) -> u64 {
        self.validation.samples.len() as u64
    }

    /// Packs the games for networks with the pawns and the base of `network`.
    pub(crate) fn load(
        mut games: impl Iterator<Item = Result<TrainingGame, DataError>> + Send,
        network: &Network,
        settings: &Settings,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let (mut training, mut validation) = (Part::default(), Part::default());
        let (mut split, mut left_out) = (Split::new(settings.validation), 0);
        let mut read = next_games(&mut games)?;
        while !read.is_empty() {
            control.check()?;
            let (next, packed) =
                rayon::join(|| next_games(&mut games), || pack_all(read, network, settings));
            for game in packed? {
                left_out += game.left_out as u64;
                if !game.samples.is_empty() {
                    let part =
                        if split.holds_out(game.key) { &mut validation } else { &mut training };
                    part.samples.extend(game.samples);
                    part.games += 1;
                    part.digest = berolina_io::derive_seed(part.digest, game.digest);
                }
            }
            let kept = training.samples.len() + validation.samples.len();
            control.progress("Reading positions", kept as u64 + left_out, 0);
            read = next?;
        }
        if training.samples.is_empty() {
            return Err(DataError::NoPositions { left_out }.into());
        }
        if left_out > 0 {
            control.note(format!("Positions left out, being checks or known endings: {left_out}"));
        }
        let (variant, base) = (network.variant().clone(), network.base().cloned());
        Ok(Dataset { variant, base, training, validation })
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Dataset of {} positions of {}", self.positions(), self.variant)
    }
}

fn next_games(
    games: &mut impl Iterator<Item = Result<TrainingGame, DataError>>,
) -> Result<Vec<TrainingGame>, DataError> {
    let (mut read, mut size) = (Vec::new(), 0);
    while size < POSITIONS_AT_A_TIME
        && let Some(game) = games.next().transpose()?
    {
        size += game.size() + 1;
        read.push(game);
    }
    Ok(read)
}

/// Reports the first fault in the order of the games, whichever thread finds one first.
fn pack_all(
    games: Vec<TrainingGame>,
    network: &Network,
    settings: &Settings,
) -> Result<Vec<PackedGame>, DataError> {
    let packed = games.into_par_iter().with_min_len(GAMES_PER_TASK).map_init(
        || Baseline::new(network.base()),
        |baseline, game| pack(&game.positions(), network, baseline, settings.score_share),
    );
    packed.collect::<Vec<_>>().into_iter().collect()
}

fn pack(
    game: &[LabelledPosition],
    network: &Network,
    baseline: &mut Baseline<'_>,
    score_share: f64,
) -> Result<PackedGame, DataError> {
    let rules = network.variant().rules();
    let mut samples = Vec::with_capacity(game.len());
    for labelled @ &LabelledPosition { ref position, result, .. } in game {
        if !rules.same_but_for_colours(position.rules()) {
            return Err(DataError::OtherPawns { weights: network.variant().to_string() });
        }
        if !(0.0..=1.0).contains(&result) {
            return Err(DataError::Label { fen: position.fen(), result });
        }
        if !position.in_check()
            && let Some(base) = baseline.evaluate(position)
        {
            let armies = network.armies_for(position.rules());
            samples.push(Sample::new(labelled, armies, base, score_share));
        }
    }
    let digest = samples.iter().fold(0, |hash, sample| sample.digest(hash));
    Ok(PackedGame { key: Split::key(game), digest, left_out: game.len() - samples.len(), samples })
}
