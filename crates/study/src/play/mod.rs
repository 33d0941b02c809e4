//! Playing a study's batches into their files, and reading them back.

mod odds;
mod openings;
mod shards;

use std::path::{Path, PathBuf};

use berolina_job::{Control, RunFolder};
use berolina_records::{Book, GameRecord, GamesReader, Shard};
use berolina_selfplay::{Duel, SelfPlay};

use crate::Error;
use crate::design::{Batch, Design, Purpose};
use crate::engines::stored_weights;
use crate::measure::{Evidence, SampleBuilder};
use openings::NearBest;

/// One process's share of the playing.
pub(crate) struct Session<'a> {
    pub(crate) design: &'a Design,
    /// The book as each variant reads it, in the order of the design; none without a book.
    pub(crate) books: &'a [Book],
    pub(crate) folder: &'a RunFolder,
    pub(crate) shard: Shard,
    pub(crate) threads: usize,
}

impl Session<'_> {
    /// Plays every game of the shard that the folder lacks.
    pub(crate) fn play(&self, control: &Control) -> Result<(), Error> {
        let batches = self.design.batches();
        for (number, batch) in (1..).zip(&batches) {
            let control = control.part(&format!("{number}/{} {}", batches.len(), batch.label()));
            let whole = file(self.folder, batch);
            if self.shard == Shard::WHOLE {
                shards::absorb(&whole, batch.games, &control)?;
                self.play_batch(batch, whole, &control)?;
            } else if shards::stored_games(&whole) < batch.games {
                self.play_batch(batch, shards::file(&whole, self.shard), &control)?;
            }
        }
        Ok(())
    }

    fn play_batch(&self, batch: &Batch, path: PathBuf, control: &Control) -> Result<(), Error> {
        let Batch { variant, purpose, nodes, games } = *batch;
        let weights = stored_weights(variant, self.folder)?;
        let book = self.design.variants.iter().zip(self.books).find(|(other, _)| *other == variant);
        let openings = NearBest::new(self.design, batch, book.map(|(_, book)| book))?;
        let seed = batch.seed(self.design.seed);
        if purpose == Purpose::Doubling {
            let mut duel = Duel::new(variant, [&weights; 2], [2 * nodes, nodes], games / 2);
            (duel.seed, duel.shard, duel.threads) = (seed, self.shard, self.threads);
            duel.run(path, &openings, control)?;
        } else {
            let mut job = SelfPlay::new(variant, &weights, seed, games, nodes);
            (job.shard, job.threads) = (self.shard, self.threads);
            job.run(path, &openings, control)?;
        }
        Ok(())
    }
}

fn file(folder: &RunFolder, batch: &Batch) -> PathBuf {
    folder.file(format!("games/{}.games", batch.name()))
}

/// Reads the games that the folder holds, and counts the planned ones that it lacks.
pub(crate) fn read(
    design: &Design,
    folder: &RunFolder,
    control: &Control,
) -> Result<(Evidence, u64), Error> {
    let batches = design.batches();
    let planned = batches.iter().map(|batch| batch.games).sum();
    let (mut evidence, mut found) = (Evidence::default(), 0);
    for batch in &batches {
        let mut builder = SampleBuilder::new(batch.variant, Some(batch.nodes));
        for game in sound_games(&file(folder, batch), control).take(batch.games as usize) {
            builder.add(game);
            found += 1;
            control.progress("Measuring", found, planned);
            control.check()?;
        }
        let mut sample = builder.finish();
        sample.primary = batch.purpose == Purpose::Balance && batch.nodes == design.primary_nodes;
        match batch.purpose {
            Purpose::Balance => evidence.samples.push(sample),
            _ if sample.games.is_empty() => {}
            Purpose::Odds => evidence.odds.push(sample),
            Purpose::Doubling => evidence.doubling.push(sample),
            Purpose::FirstMoves => evidence.first_moves.push(sample),
        }
    }
    Ok((evidence, planned - found))
}

/// The games of a file up to its first fault, such as the half-written end that a kill leaves.
fn sound_games(path: &Path, control: &Control) -> impl Iterator<Item = GameRecord> {
    let warn =
        |error| control.warn(format!("{error}; the report leaves out the rest of this file"));
    let games = path.exists().then(|| GamesReader::open(path).map_err(warn).ok()).flatten();
    games.into_iter().flatten().map_while(move |game| game.map_err(warn).ok())
}
