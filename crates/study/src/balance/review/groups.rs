//! Sorting games from files into groups that may be pooled.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use berolina_records::{GameRecord, Header};
use berolina_report::prose::{counted, series};
use berolina_rules::{Color, Variant};

use crate::balance::measure::{Evidence, Sample, SampleBuilder};
use crate::balance::play::{AFTER_EXTRA_MOVES, EVERY_MOVE};

/// What must be equal for games to be pooled.
#[derive(Clone, PartialEq)]
struct Conditions {
    variant: Variant,
    /// The players' limits in words; empty if the file does not say.
    limit: String,
    start: Start,
    /// The name of an outside engine that played itself.
    engine: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Usual,
    /// The usual start, with first moves assigned evenly and not chosen.
    EveryMove,
    /// The usual start with men taken off.
    Odds,
    /// The usual start, after White has had some moves without a reply.
    ExtraMoves,
    SetUp,
}

impl Start {
    fn is_experiment(self) -> bool {
        matches!(self, Self::Odds | Self::EveryMove | Self::ExtraMoves)
    }
}

impl Conditions {
    fn of(game: &GameRecord, header: Option<&Header>) -> Self {
        let setting = |name| header.and_then(|header| header.setting(name));
        let tags = ["TimeControl", "Limit"]
            .into_iter()
            .flat_map(|tag| ["", "White", "Black"].map(|side| game.tag(&format!("{side}{tag}"))));
        let nodes = setting("nodes").map(|nodes| format!("{nodes} nodes"));
        let settings = ["limit", "first.limit", "second.limit"].map(setting);
        let limits = tags.chain(settings).flatten().map(str::to_owned).chain(nodes);
        // Sorted, so that both games of a pair at time odds are alike.
        let mut limits: Vec<_> = limits.filter(|limit| limit != "-" && limit != "?").collect();
        limits.sort_unstable();
        limits.dedup();

        let (start, usual) = (game.start().board(), game.variant().start());
        let is_at_home = |square| start.piece_at(square) == usual.board().piece_at(square);
        let began = |words| setting("openings").is_some_and(|it| it.starts_with(words));
        let start = match start == usual.board() {
            _ if began(AFTER_EXTRA_MOVES) => Start::ExtraMoves,
            true if began(EVERY_MOVE) => Start::EveryMove,
            true => Start::Usual,
            false if start.occupied().into_iter().all(is_at_home) => Start::Odds,
            false => Start::SetUp,
        };
        let engine = setting("engine").map(str::to_owned);
        Self { variant: game.variant().clone(), limit: limits.join(" and "), start, engine }
    }

    fn nodes(&self) -> Option<u64> {
        self.limit.strip_suffix(" nodes")?.parse().ok()
    }

    fn describe(&self, sample: &Sample) -> String {
        let start = match self.start {
            Start::Usual => "from the usual start",
            Start::EveryMove => "with assigned first moves",
            Start::Odds => "at material odds",
            Start::ExtraMoves => "with extra moves for White",
            Start::SetUp => "from set-up positions",
        };
        let limit =
            if self.limit.is_empty() { String::new() } else { format!(" ({})", self.limit) };
        let engine = self.engine.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        let games = counted(sample.games.len() as u64, "game");
        format!("{games} of {}{engine} {start}{limit}", self.variant)
    }
}

/// The games read so far.
#[derive(Default)]
pub(super) struct Groups {
    groups: Vec<(Conditions, SampleBuilder)>,
    /// The weights of each variant's self-play by the built-in engine, where its files say.
    engines: BTreeMap<String, BTreeSet<String>>,
    /// Whether any game's file names neither an engine nor weights.
    has_unnamed: bool,
    /// Whether any game had two different players.
    pub(super) between_rivals: bool,
}

impl Groups {
    pub(super) fn add(&mut self, game: GameRecord, header: Option<&Header>) {
        self.between_rivals |= game.player(Color::White) != game.player(Color::Black);
        let weights =
            header.and_then(|it| it.setting("weights")).map(|it| format!("the weights {it:.8}"));
        let conditions = Conditions::of(&game, header);
        self.has_unnamed |= weights.is_none() && conditions.engine.is_none();
        self.engines.entry(game.variant().to_string()).or_default().extend(weights);
        let place = self.groups.iter().position(|(other, _)| *other == conditions);
        let place = place.unwrap_or_else(|| {
            let builder = SampleBuilder::new(game.variant(), conditions.nodes());
            self.groups.push((conditions, builder));
            self.groups.len() - 1
        });
        self.groups[place].1.add(game);
    }

    /// The samples, and a sentence on the games that were kept out of them.
    ///
    /// The engine with the most games is the first. A variant's primary sample is its largest group
    /// of ordinary games by that engine. Beside it stand those that differ from it only in their
    /// nodes, and the first that differs in its engine.
    pub(super) fn finish(self) -> (Evidence, Vec<String>) {
        let groups: Vec<_> =
            self.groups.into_iter().map(|(it, games)| (it, games.finish())).collect();
        let games_by = |engine: &Option<String>| -> usize {
            groups.iter().filter(|(it, _)| it.engine == *engine).map(|(_, it)| it.games.len()).sum()
        };
        let primary_of = |variant: &Variant| {
            let alike = groups.iter().filter(|(other, _)| other.variant == *variant);
            let rank = |(it, sample): &&(Conditions, Sample)| {
                let engine = (Reverse(games_by(&it.engine)), it.engine.clone());
                (it.start.is_experiment(), engine, Reverse((sample.games.len(), sample.nodes)))
            };
            alike.min_by_key(rank).map(|(conditions, _)| conditions.clone())
        };
        let primaries: Vec<_> = groups.iter().map(|(it, _)| primary_of(&it.variant)).collect();

        let (mut evidence, mut apart) = (Evidence::default(), Vec::new());
        for (variant, engines) in self.engines.into_iter().filter(|(_, engines)| engines.len() > 1)
        {
            apart.push(format!(
                "The games of {variant} were played by different engines, {}, so no figure describes \
                 any one of them.",
                series(engines)
            ));
        }
        for ((conditions, mut sample), primary) in groups.into_iter().zip(primaries) {
            let primary = primary.expect("each group is one of its variant's");
            let games = conditions.describe(&sample);
            let unnamed =
                self.has_unnamed.then(|| "the player whom the files do not name".to_owned());
            (sample.primary, sample.engine) =
                (conditions == primary, conditions.engine.clone().or(unnamed));
            let is_a_budget = sample.nodes.is_some() || conditions.limit.is_empty();
            let (same_start, same_engine) =
                (conditions.start == primary.start, conditions.engine == primary.engine);
            let lacks_it =
                |samples: &[Sample]| samples.iter().all(|it| it.variant != sample.variant);
            let is_second = |first: &Sample| first.engine == sample.engine;

            if sample.primary
                || same_start && same_engine && is_a_budget && sample.nodes != primary.nodes()
            {
                if conditions.start.is_experiment() {
                    apart.push(format!(
                        "The {games} say nothing of the game as it is usually played."
                    ));
                }
                evidence.samples.push(sample);
            } else if same_start
                && !same_engine
                && lacks_it(&evidence.replication)
                && evidence.replication.first().is_none_or(is_second)
            {
                apart.push(format!("Used only as a second engine's: {games}."));
                evidence.replication.push(sample);
            } else if conditions.start == Start::Odds
                && same_engine
                && sample.variant.is_symmetric()
                && lacks_it(&evidence.odds)
            {
                apart.push(format!("Used only for piece values: {games}."));
                evidence.odds.push(sample);
            } else if conditions.start == Start::ExtraMoves
                && same_engine
                && lacks_it(&evidence.extra_moves)
            {
                apart.push(format!("Used only for the worth of a move: {games}."));
                evidence.extra_moves.push(sample);
            } else {
                apart.push(format!("Left out, since unlike games are not pooled: {games}."));
            }
        }
        (evidence, apart)
    }
}
