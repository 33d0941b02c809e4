//! What the teacher adds to the games: its evaluation of their positions, and of others near them.
//!
//! A search evaluates far more positions than a game holds, most of them after a poor move or a
//! capture. The teacher can label those for far less than a game's position costs.

use berolina_engine::Model;
use berolina_engine::network::Baseline;
use berolina_io::{Control, InvalidSetting, Random, named_seed};
use berolina_records::LabelledPosition;
use berolina_rules::{Position, Variant};
use rayon::prelude::*;

use crate::network::dataset::{Dataset, EVALUATED_AT_A_TIME, evaluations};
use crate::network::sample::Sample;
use crate::network::setup::Setup;
use crate::{Error, memory};

/// A neighbour is at most so many plies from its game.
const MOST_PLIES: usize = 3;

/// How much a student learns from its teacher's evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Lessons {
    /// The teacher's share of the target, in a game's position.
    pub teacher_share: f64,
    /// For each of those, the positions a few random moves on, which the teacher alone labels.
    pub neighbours: usize,
}

impl Lessons {
    /// Finds the first setting that cannot be used.
    pub fn check(self) -> Result<(), InvalidSetting> {
        InvalidSetting::unless_within("teacher_share", self.teacher_share, 0.0..=1.0)?;
        InvalidSetting::unless_within("neighbours", self.neighbours, 0..=100)
    }

    pub(super) fn add_to(
        self,
        data: &mut Dataset,
        (teacher, setup): (&Model, &Setup),
        control: &Control,
    ) -> Result<(), Error> {
        let (samples, variant) = (&mut data.training.samples, &data.variant);
        let blend = |samples: &mut [Sample], share: f64| {
            for (index, centipawns) in evaluations(teacher, samples, variant) {
                samples[index].blend(centipawns, share as f32);
            }
            control.check()
        };
        let played = samples.len();
        samples.try_reserve_exact(played * self.neighbours)?;
        memory::check_room(setup.working_bytes())?;
        (0..self.neighbours).for_each(|_| samples.extend_from_within(..played));
        let (played, neighbours) = samples.split_at_mut(played);
        for part in [played, &mut data.validation.samples] {
            part.par_chunks_mut(EVALUATED_AT_A_TIME)
                .try_for_each(|samples| blend(samples, self.teacher_share))?;
        }
        control.progress("Labelling positions", 0, 0);
        let seed = named_seed(setup.seed, "neighbours");
        neighbours.par_chunks_mut(EVALUATED_AT_A_TIME).enumerate().try_for_each(
            |(chunk, samples)| {
                let mut random = Random::new(seed, chunk as u64);
                for sample in samples.iter_mut() {
                    *sample = neighbour(sample, variant, setup, &mut random).unwrap_or(*sample);
                }
                blend(samples, 1.0)
            },
        )?;
        Ok(())
    }
}

/// The last position of a short random line that a network would be asked about.
fn neighbour(
    sample: &Sample,
    variant: &Variant,
    setup: &Setup,
    random: &mut Random,
) -> Option<Sample> {
    let (start, plies) = (sample.position(variant)?, 1 + random.below(MOST_PLIES));
    let line = std::iter::successors(Some(start), |it| random_step(it, random));
    let is_asked = |it: &Position| !it.in_check() && Baseline::new(None).evaluate(it).is_some();
    let position = line.take(1 + plies).filter(is_asked).last()?;
    let armies = setup.blank.armies_for(position.rules());
    Some(Sample::new(&LabelledPosition::new(position, 0.5, None), armies, 0, 0.0))
}

/// One step in three is a capture or a promotion, if there is one.
fn random_step(position: &Position, random: &mut Random) -> Option<Position> {
    let mut noisy = Vec::new();
    if random.below(3) == 0 {
        position.for_each_noisy_move(|_, mv| noisy.push(mv));
    }
    let mv = random.choose(&noisy).copied();
    Some(position.play(mv.or_else(|| random.choose(&position.legal_moves()).copied())?))
}
