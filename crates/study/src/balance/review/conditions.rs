//! What must be equal for games to be pooled, and the split of one file's games by it.

use std::collections::{BTreeMap, HashSet};

use berolina_io::ContentHash;
use berolina_records::GameRecord;
use berolina_report::prose::{counted, series};
use berolina_rules::{Color, Position, Variant};

use super::run::Run;
use crate::balance::measure::{SampleBuilder, USUAL_START, start_in_words};
use crate::balance::opening;
use crate::balance::play::{AFTER_EXTRA_MOVES, EVERY_MOVE};

/// So many starts in a file are a book, and so many players a crowd. So many games from one of
/// fewer starts are a sample of their own.
pub(super) const MANY: usize = 30;

#[derive(Clone, PartialEq)]
pub(super) struct Conditions {
    pub(super) variant: Variant,
    /// The players' limits in words; empty if the file does not say.
    pub(super) limit: String,
    pub(super) kind: Kind,
    /// Where the games start, in words that differ whenever the starts do.
    pub(super) start: String,
    /// How the first moves were chosen, in words; empty if the file does not say.
    pub(super) openings: String,
    pub(super) players: String,
    pub(super) engine: Option<String>,
    pub(super) adjudication: String,
}

/// What games are good for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Ordinary,
    /// The first moves were assigned evenly, and not chosen.
    EveryMove,
    /// Various men were taken off the usual start.
    Odds,
    /// White had some moves without a reply.
    ExtraMoves,
}

impl Conditions {
    pub(super) fn nodes(&self) -> Option<u64> {
        nodes(&self.limit)
    }

    /// All but the variant, the start, the nodes and the weights, which differ with the variant.
    pub(super) fn method(&self) -> String {
        let Self { limit, openings, engine, adjudication, .. } = self;
        format!("{:?}", (self.nodes().is_none().then_some(limit), openings, engine, adjudication))
    }

    /// So many games under these conditions, in words.
    pub(super) fn describe(&self, games: usize) -> String {
        let Self { variant, start, engine, .. } = self;
        let engine = engine.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
        let known: Vec<_> =
            [&*self.limit, &self.openings].into_iter().filter(|it| !it.is_empty()).collect();
        let known =
            if known.is_empty() { String::new() } else { format!(" ({})", known.join("; ")) };
        format!("{} of {variant}{engine} from {start}{known}", counted(games as u64, "game"))
    }

    /// What sets them apart from those of the same variant, such as `start and players`.
    pub(super) fn differences(&self, other: &Self) -> String {
        let differences = [
            ("start", self.start != other.start),
            ("opening rule", self.openings != other.openings),
            ("limit", self.limit != other.limit),
            ("players", self.players != other.players),
            ("adjudication", self.adjudication != other.adjudication),
        ];
        series(differences.into_iter().filter(|it| it.1).map(|it| it.0.to_owned()))
    }
}

fn nodes(limit: &str) -> Option<u64> {
    limit.strip_suffix(" nodes")?.parse().ok()
}

/// What a game says for itself: its variant, its limit, and the name of a player who had both sides.
#[derive(PartialEq)]
pub(super) struct Label(Variant, String, Option<String>);

impl Label {
    pub(super) fn of(game: &GameRecord, run: &Run) -> Self {
        let tags = ["TimeControl", "Limit"]
            .into_iter()
            .flat_map(|tag| ["", "White", "Black"].map(|side| game.tag(&format!("{side}{tag}"))));
        let limits = tags.flatten().chain(run.limits.iter().map(String::as_str));
        // Sorted, so that both games of a pair at time odds are alike.
        let mut limits: Vec<_> = limits.filter(|&limit| limit != "-" && limit != "?").collect();
        limits.sort_unstable();
        limits.dedup();
        let [white, black] = Color::ALL.map(|color| game.player(color));
        Self(game.variant().clone(), limits.join(" and "), (white == black).then(|| white.into()))
    }
}

/// The games of one file that have one [`Label`].
pub(super) struct Part {
    pub(super) label: Label,
    games: SampleBuilder,
    /// How many more games each player had as White than as Black.
    pub(super) surplus_of_whites: BTreeMap<String, i64>,
    longest_opening: usize,
}

impl Part {
    pub(super) fn new(label: Label) -> Self {
        let games = SampleBuilder::new(&label.0, nodes(&label.1));
        Self { label, games, surplus_of_whites: BTreeMap::new(), longest_opening: 0 }
    }

    pub(super) fn add(&mut self, game: GameRecord) {
        for color in Color::ALL {
            let player = game.player(color).to_owned();
            *self.surplus_of_whites.entry(player).or_default() += color.pick(1, -1);
        }
        self.longest_opening = self.longest_opening.max(game.opening_plies());
        self.games.add(game);
    }

    /// The games by their conditions. What the run does not say is judged from the games.
    pub(super) fn split(self, run: &Run) -> Vec<(Conditions, SampleBuilder)> {
        let Self { label: Label(variant, limit, _), games, surplus_of_whites, .. } = self;
        let (source, rule) = opening::split_start(&run.openings);
        let is_book = run.openings.starts_with("book ");
        let openings = match self.longest_opening {
            _ if is_book => run.openings.clone(),
            plies @ 1.. if rule.is_empty() => format!("openings of up to {plies} plies"),
            _ => rule.to_owned(),
        };
        let players = match surplus_of_whites.len() {
            ..MANY if run.players.is_empty() => format!("{:?}", surplus_of_whites.keys()),
            _ => run.players.clone(),
        };
        let starts = if source.starts_with(AFTER_EXTRA_MOVES) {
            vec![(Kind::ExtraMoves, "starts with extra moves for White".to_owned(), games)]
        } else if source.starts_with(EVERY_MOVE) {
            vec![(Kind::EveryMove, source.to_owned(), games)]
        } else if is_book {
            let start = match &Vec::from_iter(count_starts(&games).into_values())[..] {
                [(only, _)] if start_in_words(&variant, only) != USUAL_START => only.fen(),
                _ => "a book".to_owned(),
            };
            vec![(Kind::Ordinary, start, games)]
        } else {
            split_by_start(&variant, games)
        };
        let with_conditions = |(kind, start, games)| {
            let conditions = Conditions {
                variant: variant.clone(),
                limit: limit.clone(),
                kind,
                start,
                openings: openings.clone(),
                players: players.clone(),
                engine: run.engine.clone(),
                adjudication: run.adjudication.clone(),
            };
            (conditions, games)
        };
        starts.into_iter().map(with_conditions).collect()
    }
}

/// Each start and its number of games, by its hash.
fn count_starts(games: &SampleBuilder) -> BTreeMap<u64, (Position, usize)> {
    let mut starts = BTreeMap::new();
    games.starts().for_each(|start| starts.entry(start.hash()).or_insert((*start, 0)).1 += 1);
    starts
}

/// The usual start and each much-played one apart, and the rest together as a book.
fn split_by_start(
    variant: &Variant,
    mut games: SampleBuilder,
) -> Vec<(Kind, String, SampleBuilder)> {
    let (starts, usual) = (count_starts(&games), variant.start());
    let arrays: HashSet<_> =
        (0..variant.start_count()).map(|it| variant.drawn_start(it).hash()).collect();
    if starts.len() > 1 && starts.keys().all(|start| arrays.contains(start)) {
        return vec![(Kind::Ordinary, USUAL_START.to_owned(), games)];
    }
    let are_few = starts.len() < MANY;
    let (mut alone, mut starts): (BTreeMap<_, _>, BTreeMap<_, _>) = (starts.into_iter())
        .partition(|&(hash, (_, games))| hash == usual.hash() || are_few && games >= MANY);
    if starts.len() == 1 {
        alone.extend(starts.pop_first());
    }
    let apart = |(_, (start, _))| {
        (Kind::Ordinary, start_in_words(variant, &start), games.split_off(&start))
    };
    let mut parts: Vec<_> = alone.into_iter().map(apart).collect();

    let is_at_odds = |(start, _): &(Position, usize)| {
        let is_at_home = |square| start.board().piece_at(square) == usual.board().piece_at(square);
        start.board().occupied().into_iter().all(is_at_home)
    };
    if starts.is_empty() {
        return parts;
    } else if starts.values().all(is_at_odds) {
        parts.push((Kind::Odds, "various material odds".to_owned(), games));
    } else {
        let hash = ContentHash::of_parts(starts.keys().map(|hash| hash.to_le_bytes()));
        let start = format!("the set {hash:.6} of {}", counted(starts.len() as u64, "position"));
        parts.push((Kind::Ordinary, start, games));
    }
    parts
}
