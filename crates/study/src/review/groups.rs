//! Sorting games from files into groups that may be pooled.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use berolina_records::{GameRecord, Header};
use berolina_rules::{Color, Variant};

use crate::measure::{Evidence, Sample, SampleBuilder};
use crate::play::EVERY_MOVE;
use crate::report::text::{counted, series};

/// What must be equal for games to be pooled.
#[derive(Clone, PartialEq)]
struct Conditions {
    variant: Variant,
    /// The players' limits in words; empty if the file does not say.
    limit: String,
    start: Start,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Usual,
    /// The usual start, with first moves assigned evenly and not chosen.
    EveryMove,
    /// The usual start with men taken off.
    Odds,
    SetUp,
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
        let start = match start == usual.board() {
            true if setting("openings").is_some_and(|it| it.starts_with(EVERY_MOVE)) => {
                Start::EveryMove
            }
            true => Start::Usual,
            false if start.occupied().into_iter().all(is_at_home) => Start::Odds,
            false => Start::SetUp,
        };
        Self { variant: game.variant().clone(), limit: limits.join(" and "), start }
    }

    fn nodes(&self) -> Option<u64> {
        self.limit.strip_suffix(" nodes")?.parse().ok()
    }

    fn describe(&self, sample: &Sample) -> String {
        let start = match self.start {
            Start::Usual => "from the usual start",
            Start::EveryMove => "with assigned first moves",
            Start::Odds => "at material odds",
            Start::SetUp => "from set-up positions",
        };
        let limit =
            if self.limit.is_empty() { String::new() } else { format!(" ({})", self.limit) };
        format!("{} of {} {start}{limit}", counted(sample.games.len() as u64, "game"), self.variant)
    }
}

/// The games read so far.
#[derive(Default)]
pub(super) struct Groups {
    groups: Vec<(Conditions, SampleBuilder)>,
    /// Who played each variant's self-play, where its files say.
    engines: BTreeMap<String, BTreeSet<String>>,
    /// Whether any game had two different players.
    pub(super) between_rivals: bool,
}

impl Groups {
    pub(super) fn add(&mut self, game: GameRecord, header: Option<&Header>) {
        self.between_rivals |= game.player(Color::White) != game.player(Color::Black);
        let weights = || Some(format!("the weights {:.8}", header?.setting("weights")?));
        let engine = header.and_then(|it| it.setting("engine")).map(str::to_owned).or_else(weights);
        self.engines.entry(game.variant().to_string()).or_default().extend(engine);
        let conditions = Conditions::of(&game, header);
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
    /// A variant's primary sample is its largest group of ordinary games. Beside it stand those
    /// that differ from it only in their nodes.
    pub(super) fn finish(self) -> (Evidence, Vec<String>) {
        let groups: Vec<_> =
            self.groups.into_iter().map(|(it, games)| (it, games.finish())).collect();
        let primary_of = |variant: &Variant| {
            let alike = groups.iter().filter(|(other, _)| other.variant == *variant);
            let is_experiment = |start| matches!(start, Start::Odds | Start::EveryMove);
            let rank = |(conditions, sample): &&(Conditions, Sample)| {
                (is_experiment(conditions.start), Reverse((sample.games.len(), sample.nodes)))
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
            sample.primary = conditions == primary;
            let is_a_budget = sample.nodes.is_some() || conditions.limit.is_empty();
            let has_own_row = is_a_budget && sample.nodes != primary.nodes();
            if sample.primary || conditions.start == primary.start && has_own_row {
                if matches!(conditions.start, Start::Odds | Start::EveryMove) {
                    apart.push(format!(
                        "The {games} say nothing of the game as it is usually played."
                    ));
                }
                evidence.samples.push(sample);
            } else if conditions.start == Start::Odds
                && sample.variant.is_symmetric()
                && evidence.odds.iter().all(|other| other.variant != sample.variant)
            {
                apart.push(format!("Used only for piece values: {games}."));
                evidence.odds.push(sample);
            } else {
                apart.push(format!("Left out, since unlike games are not pooled: {games}."));
            }
        }
        (evidence, apart)
    }
}
