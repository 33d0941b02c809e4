//! Playing a study's batches into their files, and reading them back.

mod odds;
mod opener;
mod openings;

use std::path::Path;

use berolina_engine::Tables;
use berolina_io::{Control, Random};
use berolina_play::job::Job;
use berolina_play::{Duel, Limit, PlayerSpec, SelfPlay, ShardFiles};
use berolina_records::{Book, GameRecord, GamesReader, Shard};
use berolina_rules::{Position, Variant};

use crate::Error;
use crate::balance::design::{Batch, Design, Purpose};
use crate::balance::engines::Lineup;
use crate::balance::measure::{Evidence, Ranking, SampleBuilder};
use opener::Opener;
use openings::BatchOpenings;
pub(crate) use openings::{AFTER_EXTRA_MOVES, EVERY_MOVE};

/// One process's share of the playing.
pub(crate) struct Session<'a> {
    pub(crate) design: &'a Design,
    pub(crate) lineup: &'a Lineup,
    pub(crate) second_engine: &'a [(Variant, PlayerSpec)],
    /// The book as each variant reads it, in the order of the design; none without a book.
    pub(crate) books: &'a [Book],
    pub(crate) tables: &'a Tables,
    pub(crate) job: &'a Job,
    pub(crate) shard: Shard,
    pub(crate) threads: usize,
}

impl Session<'_> {
    /// Plays every game of the shard that the folder lacks.
    pub(crate) fn play(&self) -> Result<(), Error> {
        self.play_batches(&self.design.batches())?;
        if self.shard == Shard::WHOLE && self.design.baseline().is_some() {
            let mut evidence = Evidence::default();
            read_batches(&self.design.batches(), self.design, self.job, &mut evidence)?;
            self.play_batches(&confirmation(self.design, &evidence))?;
        }
        Ok(())
    }

    fn play_batches(&self, batches: &[Batch]) -> Result<(), Error> {
        for (number, batch) in (1..).zip(batches) {
            let control =
                self.job.control().part(&format!("{number}/{} {}", batches.len(), batch.label()));
            let files = files(self.job, batch);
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
        let Batch { variant, purpose, nodes, games, .. } = *batch;
        let (mut player, model) = self.lineup.player(variant, self.job)?;
        if purpose == Purpose::Replication {
            let second = self.second_engine.iter().rfind(|(its, _)| its == variant);
            let Some((_, second)) = second else { return Ok(()) };
            player = second.clone();
        }
        let at = |nodes| player.clone().with_limit(Limit::nodes(nodes));
        let book = self.design.variants.iter().zip(self.books).find(|(other, _)| *other == variant);
        let opener = self.opener(batch, &player, control)?;
        let openings =
            BatchOpenings::new(self.design, batch, book.map(|(_, book)| book), model, opener)?;
        let seed = batch.seed(self.design.seed);
        if purpose == Purpose::Doubling {
            let mut duel = Duel::between(variant, [2 * nodes, nodes].map(at), seed, games / 2);
            (duel.shard, duel.threads) = (self.shard, self.threads);
            duel.tables = self.tables.clone();
            duel.run(path, &openings, control)?;
        } else {
            let mut games = SelfPlay::by(variant, at(nodes), seed, games);
            (games.shard, games.threads) = (self.shard, self.threads);
            games.tables = self.tables.clone();
            games.run(path, &openings, control)?;
        }
        Ok(())
    }

    /// Who chooses the own plies of a batch's openings, if they have any: by default its `player`.
    fn opener(
        &self,
        batch: &Batch,
        player: &PlayerSpec,
        control: &Control,
    ) -> Result<Option<Opener>, Error> {
        if self.design.rules_for(batch.purpose).iter().all(|rule| rule.own == 0) {
            return Ok(None);
        }
        let (other, name) = self.lineup.opener(batch.variant, self.job).unzip();
        let own_limit = other.as_ref().map(PlayerSpec::limit).filter(|it| *it != Limit::default());
        let limit = own_limit.unwrap_or(Limit::nodes(batch.nodes));
        let opener = other.unwrap_or_else(|| player.clone()).with_limit(limit);
        Opener::start(batch.variant, (opener, name), self.threads, control).map(Some)
    }
}

fn files(job: &Job, batch: &Batch) -> ShardFiles {
    let whole = job.file(format!("games/{}.games", batch.name()));
    ShardFiles { folder: whole.with_extension("shards"), whole, prefix: "" }
}

/// A set-up position if an engine's games of the variant have any, since not every engine can take
/// one.
pub(crate) fn hardest_start(
    design: &Design,
    variant: &Variant,
    book: Option<&Book>,
    only_ordinary: bool,
) -> Result<Position, Error> {
    let sets_up = |purpose| !only_ordinary && design.variants_for(purpose).contains(&variant);
    if [Purpose::Odds, Purpose::ExtraMoves].into_iter().any(sets_up)
        || design.has_named_starts()
        || book.is_some_and(|it| it.first_set_up().is_some())
    {
        return Ok(odds::start(variant, &mut Random::new(design.seed, 0)));
    }
    design.start(variant)
}

/// Reads the games that the folder holds, and counts the planned ones that it lacks. Those of a
/// second engine count only once it has begun.
pub(crate) fn read(design: &Design, job: &Job) -> Result<(Evidence, u64), Error> {
    let mut batches = design.batches();
    let is_replica = |batch: &Batch| batch.purpose == Purpose::Replication;
    if !batches.iter().any(|batch| is_replica(batch) && files(job, batch).whole.exists()) {
        batches.retain(|batch| !is_replica(batch));
    }
    let mut evidence = Evidence::default();
    let mut missing = read_batches(&batches, design, job, &mut evidence)?;
    if missing == 0 {
        missing = read_batches(&confirmation(design, &evidence), design, job, &mut evidence)?;
    }
    Ok((evidence, missing))
}

/// The fresh games that the best change of a finished ranking calls for.
fn confirmation<'a>(design: &'a Design, evidence: &Evidence) -> Vec<Batch<'a>> {
    let ranking = Ranking::of(evidence, design.margin);
    let best = ranking.as_ref().and_then(Ranking::best);
    best.map(|best| design.confirmation(&best.entry)).unwrap_or_default()
}

/// Adds the batches' games to the evidence, and counts those that the folder lacks.
fn read_batches(
    batches: &[Batch],
    design: &Design,
    job: &Job,
    evidence: &mut Evidence,
) -> Result<u64, Error> {
    let (control, mut found) = (job.control(), 0);
    let planned = batches.iter().map(|batch| batch.games).sum();
    evidence.baseline = design.baseline().cloned();
    for batch in batches {
        let mut builder = SampleBuilder::new(batch.variant, Some(batch.nodes));
        let path = files(job, batch).whole;
        let (engine, games) = sound_games(&path, batch.seed(design.seed), control)?;
        for game in games.take(batch.games as usize) {
            builder.add(game);
            found += 1;
            control.progress("Measuring", found, planned);
            control.check()?;
        }
        let mut sample = builder.finish();
        (sample.engine, sample.start) = (engine, design.start_in_words(batch.variant)?);
        if let Some(start) = design.named_start(batch)? {
            (sample.start, sample.start_name) = (start.fen(), batch.start.map(str::to_owned));
        }
        sample.rules = design.rules_for(batch.purpose).iter().map(ToString::to_string).collect();
        sample.primary = batch.purpose == Purpose::Balance && batch.nodes == design.primary_nodes;
        match batch.purpose {
            Purpose::Balance if batch.start.is_some() => evidence.starts.push(sample),
            Purpose::Balance => evidence.samples.push(sample),
            _ if sample.games.is_empty() => {}
            Purpose::Odds => evidence.odds.push(sample),
            Purpose::Doubling => evidence.doubling.push(sample),
            Purpose::FirstMoves => evidence.first_moves.push(sample),
            Purpose::ExtraMoves => evidence.extra_moves.push(sample),
            Purpose::Replication => evidence.replication.push(sample),
            Purpose::Confirmation => evidence.confirmation.push(sample),
        }
    }
    Ok(planned - found)
}

/// The name of a file's outside engine, and its games up to the first fault, such as the half-written
/// end that a kill leaves.
fn sound_games(
    path: &Path,
    seed: u64,
    control: &Control,
) -> Result<(Option<String>, impl Iterator<Item = GameRecord>), Error> {
    let warn =
        |error| control.warn(format!("{error}; the report leaves out the rest of this file"));
    let games = path.exists().then(|| GamesReader::open(path).map_err(warn).ok()).flatten();
    // The seed comes from the study's seed and the batch's name.
    if games.as_ref().is_some_and(|games| games.header().seed() != seed) {
        let cause = "it holds the games of another study or experiment".to_owned();
        return Err(berolina_io::Error::Damaged { path: path.to_owned(), cause }.into());
    }
    let engine =
        games.as_ref().and_then(|games| games.header().setting("engine")).map(str::to_owned);
    Ok((engine, games.into_iter().flatten().map_while(move |game| game.map_err(warn).ok())))
}
