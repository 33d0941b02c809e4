//! Playing a study's batches into their files, and reading them back.

mod odds;
mod openings;

use std::path::Path;

use berolina_engine::Tables;
use berolina_job::{Control, Random, RunFolder};
use berolina_records::{Book, GameRecord, GamesReader, Shard};
use berolina_rules::{Position, Variant};
use berolina_selfplay::{Duel, Limit, SelfPlay, ShardFiles};

use crate::Error;
use crate::design::{Batch, Design, Purpose};
use crate::engines::Engines;
use crate::measure::{Evidence, SampleBuilder};
pub(crate) use openings::EVERY_MOVE;
use openings::NearBest;

/// One process's share of the playing.
pub(crate) struct Session<'a> {
    pub(crate) design: &'a Design,
    pub(crate) engines: &'a Engines,
    /// The book as each variant reads it, in the order of the design; none without a book.
    pub(crate) books: &'a [Book],
    pub(crate) tables: &'a Tables,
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
            let files = files(self.folder, batch);
            if self.shard == Shard::WHOLE {
                files.absorb(batch.games, &control)?;
            } else if files.merged_games() >= batch.games {
                continue;
            }
            self.play_batch(batch, &files.file(self.shard), &control)?;
        }
        Ok(())
    }

    fn play_batch(&self, batch: &Batch, path: &Path, control: &Control) -> Result<(), Error> {
        let Batch { variant, purpose, nodes, games } = *batch;
        let (player, model) = self.engines.player(variant, &self.design.variants, self.folder)?;
        let at = |nodes| player.clone().with_limit(Limit::nodes(nodes));
        let book = self.design.variants.iter().zip(self.books).find(|(other, _)| *other == variant);
        let openings = NearBest::new(self.design, batch, book.map(|(_, book)| book), model)?;
        let seed = batch.seed(self.design.seed);
        if purpose == Purpose::Doubling {
            let mut duel = Duel::between(variant, [2 * nodes, nodes].map(at), games / 2);
            (duel.seed, duel.shard, duel.threads) = (seed, self.shard, self.threads);
            duel.tables = self.tables.clone();
            duel.run(path, &openings, control)?;
        } else {
            let mut job = SelfPlay::by(variant, at(nodes), seed, games);
            (job.shard, job.threads) = (self.shard, self.threads);
            job.tables = self.tables.clone();
            job.run(path, &openings, control)?;
        }
        Ok(())
    }
}

fn files(folder: &RunFolder, batch: &Batch) -> ShardFiles {
    let whole = folder.file(format!("games/{}.games", batch.name()));
    ShardFiles { folder: whole.with_extension("shards"), whole, prefix: "" }
}

/// A set-up position if the variant's games have any, since not every engine can take one.
pub(crate) fn hardest_start(
    design: &Design,
    variant: &Variant,
    book: Option<&Book>,
) -> Result<Position, Error> {
    let at_odds = |batch: &Batch| batch.variant == variant && batch.purpose == Purpose::Odds;
    if design.batches().iter().any(at_odds) || book.is_some_and(|it| it.first_set_up().is_some()) {
        return Ok(odds::start(variant, &mut Random::new(design.seed, 0)));
    }
    design.start(variant)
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
        let path = files(folder, batch).whole;
        for game in sound_games(&path, batch.seed(design.seed), control)?.take(batch.games as usize)
        {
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
fn sound_games(
    path: &Path,
    seed: u64,
    control: &Control,
) -> Result<impl Iterator<Item = GameRecord>, Error> {
    let warn =
        |error| control.warn(format!("{error}; the report leaves out the rest of this file"));
    let games = path.exists().then(|| GamesReader::open(path).map_err(warn).ok()).flatten();
    // The seed comes from the study's seed and the batch's name.
    if games.as_ref().is_some_and(|games| games.header().seed() != seed) {
        let cause = "it holds the games of another study or experiment".to_owned();
        return Err(berolina_job::Error::Damaged { path: path.to_owned(), cause }.into());
    }
    Ok(games.into_iter().flatten().map_while(move |game| game.map_err(warn).ok()))
}
