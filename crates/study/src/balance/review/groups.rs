//! Sorting games from files into groups that may be pooled, and giving each group its use.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use berolina_records::{GameRecord, Header};
use berolina_report::prose::{counted, percent};
use berolina_rules::{Color, Variant};

use super::conditions::{Conditions, Kind, Label, MANY, Part};
use super::run::Run;
use crate::balance::measure::{Evidence, Sample, SampleBuilder};
use crate::balance::opening;

/// The colours were shared unevenly if more than one game in so many lacks a return game.
const UNEVEN_COLOURS: u64 = 5;

/// The games under some conditions, from any number of files.
struct Group {
    conditions: Conditions,
    games: SampleBuilder,
    /// How many more games each player had as White than as Black, in those files.
    surplus_of_whites: BTreeMap<String, i64>,
    /// The shards that were read, by their run and its number of shards.
    shards: BTreeMap<(String, u32), BTreeSet<u32>>,
    has_unfinished_run: bool,
}

impl Group {
    fn finish(self) -> (Conditions, Sample) {
        let Self { conditions, games, surplus_of_whites, shards, has_unfinished_run } = self;
        let mut sample = games.finish();
        (sample.start, sample.method) = (conditions.start.clone(), conditions.method());
        if !conditions.openings.is_empty() {
            sample.rules = opening::rules_in(&conditions.openings);
        }

        let planned: u64 = shards.keys().map(|&(_, count)| u64::from(count)).sum();
        let missing = planned - shards.values().map(|read| read.len() as u64).sum::<u64>();
        if missing > 0 {
            sample
                .provisos
                .push(format!("with {missing} of {} missing", counted(planned, "shard")));
        }
        sample.provisos.extend(has_unfinished_run.then(|| "from a run that is unfinished".into()));
        let unreturned = surplus_of_whites.values().map(|it| it.unsigned_abs()).sum::<u64>() / 2;
        if surplus_of_whites.len() < MANY && UNEVEN_COLOURS * unreturned > sample.games.len() as u64
        {
            sample.provisos.push("with the colours shared unevenly among the players".to_owned());
        }
        (conditions, sample)
    }
}

/// The games read so far.
#[derive(Default)]
pub(super) struct Groups {
    groups: Vec<Group>,
    /// The file that is being read, its run, and its games so far.
    file: Option<(Option<PathBuf>, Run, Vec<Part>)>,
    /// Whether any game's file names neither an engine nor weights.
    has_unnamed: bool,
    /// Whether any game had two different players.
    pub(super) between_rivals: bool,
}

impl Groups {
    pub(super) fn add(&mut self, game: GameRecord, path: Option<&Path>, header: Option<&Header>) {
        if self.file.as_ref().is_some_and(|(open, ..)| open.as_deref() != path) {
            self.close_file();
        }
        let open = || (path.map(Path::to_owned), Run::of(path, header), Vec::new());
        let (_, run, parts) = self.file.get_or_insert_with(open);
        self.between_rivals |= game.player(Color::White) != game.player(Color::Black);
        self.has_unnamed |= !run.is_builtin && run.engine.is_none();
        let label = Label::of(&game, run);
        let place = parts.iter().position(|part| part.label == label).unwrap_or_else(|| {
            parts.push(Part::new(label));
            parts.len() - 1
        });
        parts[place].add(game);
    }

    fn close_file(&mut self) {
        let Some((_, run, parts)) = self.file.take() else { return };
        for part in parts {
            let surplus_of_whites = part.surplus_of_whites.clone();
            for (conditions, games) in part.split(&run) {
                let group = self.pool(conditions, games);
                group.has_unfinished_run |= run.is_unfinished;
                for (player, surplus) in &surplus_of_whites {
                    *group.surplus_of_whites.entry(player.clone()).or_default() += surplus;
                }
                if let Some((shard, whole)) = &run.shard {
                    let read = group.shards.entry((whole.clone(), shard.count())).or_default();
                    read.insert(shard.index());
                }
            }
        }
    }

    fn pool(&mut self, conditions: Conditions, games: SampleBuilder) -> &mut Group {
        if let Some(place) = self.groups.iter().position(|it| it.conditions == conditions) {
            self.groups[place].games.append(games);
            return &mut self.groups[place];
        }
        let (surplus_of_whites, shards, has_unfinished_run) = Default::default();
        self.groups.push(Group {
            conditions,
            games,
            surplus_of_whites,
            shards,
            has_unfinished_run,
        });
        self.groups.last_mut().expect("it was just added")
    }

    /// The samples, and a sentence on each group that is not among them.
    ///
    /// The engine with the most games is the first. A variant's primary sample is its largest group
    /// of ordinary games by that engine. Beside it stand those that differ from it only in their
    /// nodes, and the first that differs only in its engine and its limit.
    pub(super) fn finish(mut self) -> (Evidence, Vec<String>) {
        self.close_file();
        let groups: Vec<_> = self.groups.into_iter().map(Group::finish).collect();
        let games_by = |engine: &Option<String>| -> usize {
            groups.iter().filter(|(it, _)| it.engine == *engine).map(|(_, it)| it.games.len()).sum()
        };
        let primary_of = |variant: &Variant| {
            let alike = groups.iter().filter(|(other, _)| other.variant == *variant);
            let rank = |(it, sample): &&(Conditions, Sample)| {
                let engine = (Reverse(games_by(&it.engine)), it.engine.clone());
                (it.kind != Kind::Ordinary, engine, Reverse((sample.games.len(), sample.nodes)))
            };
            alike.min_by_key(rank).map(|(conditions, _)| conditions.clone())
        };
        let primaries: Vec<_> = groups.iter().map(|(it, _)| primary_of(&it.variant)).collect();

        let (mut evidence, mut apart) = (Evidence::default(), Vec::new());
        let unnamed = self.has_unnamed.then(|| "the player whom the files do not name".to_owned());
        for ((conditions, mut sample), primary) in groups.into_iter().zip(primaries) {
            let primary = primary.expect("each group is one of its variant's");
            sample.primary = conditions == primary;
            sample.engine = conditions.engine.clone().or(unnamed.clone());
            apart.extend(put_to_use(&mut evidence, sample, &conditions, &primary));
        }
        (evidence, apart)
    }
}

/// Adds a sample to the evidence where it can serve, and says so unless it is an ordinary one.
fn put_to_use(
    evidence: &mut Evidence,
    sample: Sample,
    conditions: &Conditions,
    primary: &Conditions,
) -> Option<String> {
    let games = conditions.describe(sample.games.len());
    let but_for_limit = Conditions { limit: primary.limit.clone(), ..conditions.clone() };
    let (players, engine) = (primary.players.clone(), primary.engine.clone());
    let but_for_player = Conditions { players, engine, ..but_for_limit.clone() };
    let is_a_budget =
        (sample.nodes.is_some() || conditions.limit.is_empty()) && sample.nodes != primary.nodes();
    let same_players = conditions.players == primary.players;
    let lacks_it = |samples: &[Sample]| samples.iter().all(|it| it.variant != sample.variant);

    if sample.primary || but_for_limit == *primary && is_a_budget {
        evidence.samples.push(sample);
        (conditions.kind != Kind::Ordinary)
            .then(|| format!("The {games} say nothing of the game as it is usually played."))
    } else if but_for_player == *primary
        && conditions.engine != primary.engine
        && lacks_it(&evidence.replication)
        && evidence.replication.first().is_none_or(|first| first.engine == sample.engine)
    {
        evidence.replication.push(sample);
        Some(format!("Used only as a second engine's: {games}."))
    } else if conditions.kind == Kind::Odds
        && same_players
        && sample.variant.is_symmetric()
        && lacks_it(&evidence.odds)
    {
        evidence.odds.push(sample);
        Some(format!("Used only for piece values: {games}."))
    } else if conditions.kind == Kind::ExtraMoves && same_players && lacks_it(&evidence.extra_moves)
    {
        evidence.extra_moves.push(sample);
        Some(format!("Used only for the worth of a move: {games}."))
    } else {
        let score = sample.white_score().map(|it| format!(", and White scored {}", percent(it)));
        Some(format!(
            "Left out, since unlike games are not pooled: {games}. They differ in their {}{}.",
            conditions.differences(primary),
            score.unwrap_or_default(),
        ))
    }
}
