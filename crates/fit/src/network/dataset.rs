//! Training data in memory, and its loading.

use berolina_engine::network::Baseline;
use berolina_engine::{Model, Weights};
use berolina_io::Control;
use berolina_rules::Variant;
use rayon::prelude::*;

use crate::Error;
use crate::corpus::{Census, GameKey, Games, Size, TrainingGame, take};
use crate::network::sample::Sample;
use crate::network::setup::Setup;

/// About this many positions are read while as many are packed.
const POSITIONS_AT_A_TIME: usize = 1 << 16;
/// The games that one thread packs at a time.
const GAMES_PER_TASK: usize = 32;

pub(crate) const EVALUATED_AT_A_TIME: usize = 4096;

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
    pub(crate) size: Size,
    /// A hash of the samples, in their order.
    pub(crate) digest: u64,
}

impl Part {
    /// The list grows by an eighth at a time, since doubling could be more than there is.
    fn extend(&mut self, more: Vec<Sample>) -> Result<(), Error> {
        if self.samples.spare_capacity_mut().len() < more.len() {
            self.samples.try_reserve_exact(more.len() + self.samples.len() / 8)?;
        }
        self.samples.extend(more);
        Ok(())
    }
}

struct PackedGame {
    key: GameKey,
    digest: u64,
    samples: Vec<Sample>,
    /// Checks and known endings, where no network is asked.
    left_out: usize,
}

impl Dataset {
    /// Packs the games for networks with the pawns and the base of the setup's.
    pub(crate) fn load(
        mut games: impl Games,
        setup: &Setup,
        control: &Control,
    ) -> Result<Dataset, Error> {
        let mut parts: [Part; 2] = Default::default();
        let mut census = Census::new(setup.settings.validation);
        let mut read = take(&mut games, POSITIONS_AT_A_TIME)?;
        while !read.is_empty() {
            census.proceed(read.len(), setup.working_bytes(), control)?;
            let (next, packed) =
                rayon::join(|| take(&mut games, POSITIONS_AT_A_TIME), || pack_all(read, setup));
            for game in packed? {
                if let Some(place) = census.place(game.key, game.samples.len(), game.left_out) {
                    let part = &mut parts[usize::from(place.held_out)];
                    part.extend(game.samples)?;
                    part.digest = berolina_io::derive_seed(part.digest, game.digest);
                }
            }
            read = next?;
        }
        census.proceed(0, setup.working_bytes(), control)?;
        let [mut training, mut validation] = parts;
        [training.size, validation.size] = census.finish(control)?;
        let (variant, base) = (setup.blank.variant().clone(), setup.blank.base().cloned());
        Ok(Dataset { variant, base, training, validation })
    }
}

/// The place of each sample with a model's evaluation of it, for the side to move.
pub(crate) fn evaluations(
    model: &Model,
    samples: &[Sample],
    variant: &Variant,
) -> Vec<(usize, i32)> {
    let position = |(index, sample): (_, &Sample)| Some((index, sample.position(variant)?));
    let (indices, positions): (Vec<_>, Vec<_>) =
        samples.iter().enumerate().filter_map(position).unzip();
    let for_white = model.evaluate_all(&positions).into_iter().zip(&positions);
    indices.into_iter().zip(for_white.map(|(score, it)| score * it.turn().pick(1, -1))).collect()
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Dataset of {} of {}", self.training.size, self.variant)
    }
}

/// Reports the first fault in the order of the games, whichever thread finds one first.
fn pack_all(games: Vec<TrainingGame>, setup: &Setup) -> Result<Vec<PackedGame>, Error> {
    let packed = games.into_par_iter().with_min_len(GAMES_PER_TASK).map_init(
        || Baseline::new(setup.blank.base()),
        |baseline, game| pack(&game, setup, baseline),
    );
    packed.collect::<Vec<_>>().into_iter().collect()
}

fn pack(
    game: &TrainingGame,
    setup: &Setup,
    baseline: &mut Baseline<'_>,
) -> Result<PackedGame, Error> {
    let mut lines = Vec::with_capacity(game.size());
    game.append_to(&mut lines, setup.blank.variant())?;
    let mut samples = Vec::with_capacity(lines.len());
    for line in lines.iter().filter(|line| !line.position.in_check()) {
        if let Some(base) = baseline.evaluate(&line.position) {
            let armies = setup.blank.armies_for(line.position.rules());
            samples.push(Sample::new(line, armies, base, setup.settings.score_share));
        }
    }
    let digest = samples.iter().fold(0, |hash, sample| sample.digest(hash));
    Ok(PackedGame {
        key: GameKey::of(&lines),
        digest,
        left_out: lines.len() - samples.len(),
        samples,
    })
}
