//! Teaching one of our models to a network of Fairy-Stockfish's shape.

mod file;
mod lessons;
mod stack;

use std::path::Path;

use berolina_engine::{Model, Weights};
use berolina_io::{Control, derive_seed};

pub use file::FairyNetwork;
pub use lessons::Lessons;
pub(crate) use stack::LayerStack;

use crate::network::checkpoint::Checkpoint;
use crate::network::descent::Descent;
use crate::network::{Settings, Summary, Trainer, fit};
use crate::{Corpus, Error};

/// Fits a [`FairyNetwork`] to games and to a teacher's evaluation of their positions. Like a
/// [`Trainer`]'s, its result depends on the seed, and not on the threads or the processor.
#[derive(Debug)]
pub struct Distiller {
    trainer: Trainer,
    teacher: Model,
    lessons: Lessons,
}

impl Distiller {
    /// What the `lessons` leave of each target is as the `settings` say. The first layer begins as the
    /// teacher's, if that is a network.
    pub fn new(
        teacher: &Model,
        lessons: Lessons,
        settings: &Settings,
        seed: u64,
        threads: usize,
    ) -> Result<Self, Error> {
        lessons.check()?;
        let settings =
            Settings { hidden: Some(stack::FIRST), standalone: true, ..settings.clone() };
        let blank = Weights::material(&teacher.variant()).into();
        let trainer = Trainer::new(&blank, &settings, seed, threads)?;
        Ok(Self { trainer, teacher: teacher.clone(), lessons })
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
            self.lessons.add_to(&mut data, (teacher, setup), control)?;
            let Lessons { teacher_share, neighbours } = self.lessons;
            let identity = fit::identity(setup, teacher, &data) ^ teacher_share.to_bits();
            let identity = derive_seed(identity, neighbours as u64);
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
