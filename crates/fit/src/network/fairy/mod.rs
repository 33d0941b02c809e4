//! Teaching one of our models to a network of Fairy-Stockfish's shape.

mod file;
mod stack;

use std::path::Path;

use berolina_engine::{Model, Weights};
use berolina_io::{Control, InvalidSetting};
use rayon::prelude::*;

pub use file::FairyNetwork;
pub(crate) use stack::LayerStack;

use crate::network::checkpoint::Checkpoint;
use crate::network::dataset::{EVALUATED_AT_A_TIME, evaluations};
use crate::network::descent::Descent;
use crate::network::{Settings, Summary, Trainer, fit};
use crate::{Corpus, Error};

/// Fits a [`FairyNetwork`] to games and to a teacher's evaluation of their positions. Like a
/// [`Trainer`]'s, its result depends on the seed, and not on the threads or the processor.
#[derive(Debug)]
pub struct Distiller {
    trainer: Trainer,
    teacher: Model,
    teacher_share: f64,
}

impl Distiller {
    /// `teacher_share` of each target is the teacher's evaluation, and the rest is as the `settings`
    /// say. The first layer begins as the teacher's, if that is a network.
    pub fn new(
        teacher: &Model,
        teacher_share: f64,
        settings: &Settings,
        seed: u64,
        threads: usize,
    ) -> Result<Self, Error> {
        InvalidSetting::unless_within("teacher_share", teacher_share, 0.0..=1.0)?;
        let settings =
            Settings { hidden: Some(stack::FIRST), standalone: true, ..settings.clone() };
        let blank = Weights::material(&teacher.variant()).into();
        let trainer = Trainer::new(&blank, &settings, seed, threads)?;
        Ok(Self { trainer, teacher: teacher.clone(), teacher_share })
    }

    /// Reads the corpus and fits the network, with a `checkpoint` as for [`Trainer::fit`]. The step
    /// size falls to zero, and the last epoch is the result.
    pub fn fit(
        &self,
        corpus: Corpus,
        checkpoint: Option<&Path>,
        control: &Control,
    ) -> Result<(FairyNetwork, Summary), Error> {
        let (Trainer { setup, pool }, teacher) = (&self.trainer, &self.teacher);
        let mut data = self.trainer.read(corpus, control)?;
        pool.install(|| {
            for part in [&mut data.training, &mut data.validation] {
                part.samples.par_chunks_mut(EVALUATED_AT_A_TIME).try_for_each(|samples| {
                    for (index, centipawns) in evaluations(teacher, samples, &data.variant) {
                        samples[index].blend(centipawns, self.teacher_share as f32);
                    }
                    control.check()
                })?;
            }
            let identity = fit::identity(setup, teacher, &data) ^ self.teacher_share.to_bits();
            let mut descent = Descent::<LayerStack>::new(setup, teacher.network(), &data, control);
            let state = descent.run(
                (checkpoint, identity),
                |start| Ok(Checkpoint { history: vec![start.survey()?], ..Checkpoint::default() }),
                |state, _, _| state.best_epoch += 1,
            )?;
            let (matrix, tail) =
                (descent.parameters.quantized(), descent.parameters.quantized_tail());
            let network = FairyNetwork { layout: setup.blank.layout(), matrix, tail };
            Ok((network, Summary::new(setup, &data, &state)))
        })
    }
}
