//! From labelled positions to a [`Dataset`].

use berolina_engine::Weights;
use berolina_job::Control;
use berolina_records::LabelledPosition;
use rayon::prelude::*;

use super::tracing::{GameTracer, TracedGame};
use super::writer::BlockWriter;
use super::{Dataset, Dictionary, Label, Part, Usage};
use crate::Error;

/// The positions of one game, which are held out or fitted together.
pub(crate) type Game = Vec<LabelledPosition>;

/// About this many positions are read, traced and stored at a time.
const BATCH_POSITIONS: usize = 4096;

/// More tracers than this would only wait for the one reader.
const MAX_TRACERS: usize = 8;

/// Reads, traces and stores at once, each stage working on a different batch of games.
pub(crate) fn build(
    mut games: impl Iterator<Item = Result<Game, Error>> + Send,
    weights: &Weights,
    validation: f64,
    control: &Control,
) -> Result<Dataset, Error> {
    let mut store = Store::new(weights.all_values().len(), validation);
    let threads = rayon::current_num_threads().min(MAX_TRACERS);
    let mut tracers: Vec<_> = (0..threads).map(|_| GameTracer::new(weights)).collect();
    let mut read = next_batch(&mut games)?;
    let mut traced = Vec::new();
    while !(read.is_empty() && traced.is_empty()) {
        control.check()?;
        control.progress("Reading positions", store.seen, 0);
        let ((next_read, stored), next_traced) = rayon::join(
            || rayon::join(|| next_batch(&mut games), || store.add_all(&traced)),
            || trace_all(&read, &mut tracers),
        );
        (_, traced, read) = (stored?, next_traced?, next_read?);
    }
    for tracer in &tracers {
        for (usage, occurrences) in store.usage.iter_mut().zip(tracer.occurrences()) {
            usage.occurrences += occurrences;
        }
    }
    store.finish(weights, control)
}

fn trace_all(games: &[Game], tracers: &mut [GameTracer]) -> Result<Vec<TracedGame>, Error> {
    let shares = games.par_chunks(games.len().div_ceil(tracers.len()).max(1)).zip(tracers);
    let traced =
        shares.flat_map_iter(|(games, tracer)| games.iter().map(|game| tracer.trace(game)));
    traced.collect::<Vec<_>>().into_iter().collect()
}

fn next_batch(games: &mut impl Iterator<Item = Result<Game, Error>>) -> Result<Vec<Game>, Error> {
    let (mut batch, mut size) = (Vec::new(), 0);
    while size < BATCH_POSITIONS {
        let Some(game) = games.next().transpose()? else { break };
        size += game.len() + 1;
        batch.push(game);
    }
    Ok(batch)
}

struct Store {
    dictionary: Dictionary,
    usage: Vec<Usage>,
    training: (Part, BlockWriter),
    validation: (Part, BlockWriter),
    validation_share: f64,
    seen: u64,
}

impl Store {
    fn new(slots: usize, validation_share: f64) -> Self {
        Self {
            dictionary: Dictionary::new(slots),
            usage: vec![Usage::default(); slots],
            training: (Part::default(), BlockWriter::new(slots)),
            validation: (Part::default(), BlockWriter::new(slots)),
            validation_share,
            seen: 0,
        }
    }

    fn add_all(&mut self, games: &[TracedGame]) -> Result<(), Error> {
        games.iter().try_for_each(|game| self.add(game))
    }

    /// Chosen by content, so that weights fitted earlier have not seen a held-out game either. The
    /// first two games go one each way, so that a handful of games still has both parts.
    fn holds_out(&self, game: &TracedGame) -> bool {
        match (self.training.0.games, self.validation.0.games) {
            (0, _) => false,
            (_, 0) => self.validation_share > 0.0,
            _ => (game.fingerprint as f64) < self.validation_share * u64::MAX as f64,
        }
    }

    fn add(&mut self, game: &TracedGame) -> Result<(), Error> {
        self.seen += game.len() + game.left_out;
        if game.len() == 0 {
            return Ok(());
        }
        let held_out = self.holds_out(game);
        let (part, writer) = if held_out { &mut self.validation } else { &mut self.training };
        part.games += 1;
        part.positions += game.len();
        for (counts, label, taper) in game.positions() {
            if !held_out {
                counts.iter().for_each(|&(slot, count)| self.usage[slot].add(count, part.games));
            }
            let label = Label { game: part.games as u16, ..label };
            writer.push(counts, label, taper, &mut self.dictionary)?;
        }
        Ok(())
    }

    fn finish(self, weights: &Weights, control: &Control) -> Result<Dataset, Error> {
        let [training, validation] = [self.training, self.validation]
            .map(|(part, writer)| Part { blocks: writer.finish(), ..part });
        let left_out = self.seen - training.positions - validation.positions;
        if training.positions == 0 {
            return Err(Error::NoPositions { left_out });
        }
        if left_out > 0 {
            control.note(format!("Positions left out, being checks or known endings: {left_out}"));
        }
        let Self { dictionary, usage, .. } = self;
        Ok(Dataset { variant: weights.variant(), dictionary, training, validation, usage })
    }
}
