//! Results in words and plain tables, for the terminal and the report alike.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use berolina_records::Ending;
use berolina_report::{Cell, Table};
use berolina_stats::{Interval, Verdict};

use crate::{
    Forfeit, PairStatistics, Pairing, PoolResults, RatedPlayer, Ratings, SprtState, Summary,
};

/// Live standings must fit on a screen, or they cannot be redrawn.
const STATUS_LINES: usize = 16;
/// A sentence names so many of a list, and counts the rest.
const NAMED: usize = 4;

/// The standings while games are being played.
pub(crate) fn status(summary: &Summary) -> String {
    let text = match &summary.duel {
        Some(duel) => format!("{}\n{duel}", lines(&summary.answer)),
        None => summary.ratings.table().to_text(),
    };
    let mut lines: Vec<String> = text.lines().take(STATUS_LINES).map(str::to_owned).collect();
    if !summary.forfeits.is_empty() {
        lines.push(format!("Forfeits: {}", summary.forfeits.len()));
    }
    lines.join("\n")
}

pub(crate) fn length_warning(summary: &Summary) -> Option<String> {
    let games =
        counted(*summary.endings.get(Ending::LengthLimit.name())?, "game was", "games were");
    Some(format!(
        "{games} stopped by the limit on length. Such a game has no result, and its pair is left out."
    ))
}

/// Each player's count of each kind of fault.
pub(crate) fn fault_counts(forfeits: &[Forfeit]) -> BTreeMap<(&str, &str), u64> {
    let mut counts = BTreeMap::new();
    for forfeit in forfeits {
        *counts.entry((forfeit.player.as_str(), forfeit.fault)).or_default() += 1;
    }
    counts
}

/// A name comes from a file, and must not be able to move the cursor or break a line.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// A chance as a percentage that never rounds to certainty.
pub(crate) fn likelihood(chance: f64) -> String {
    match 100.0 * chance {
        ..0.1 => "under 0.1%".into(),
        percent @ ..=99.9 => format!("{percent:.1}%"),
        _ => "over 99.9%".into(),
    }
}

pub(crate) fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// The first few items, and how many more there are.
pub(crate) fn listed(items: impl ExactSizeIterator<Item: ToString>) -> String {
    let more = items.len().saturating_sub(NAMED);
    let named = items.take(NAMED).map(|item| item.to_string());
    named.chain((more > 0).then(|| format!("and {more} more"))).collect::<Vec<_>>().join(", ")
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", lines(&self.answer))?;
        match &self.duel {
            Some(duel) => write!(f, "{duel}")?,
            None => write!(f, "{}", self.ratings)?,
        }
        let Summary { variant, games, distinct_games, .. } = self;
        writeln!(f, "{games} games of {variant}, {distinct_games} distinct")?;
        for (player, engine) in &self.engines {
            writeln!(f, "{}", printable(&format!("{player} calls itself {engine}")))?;
        }
        write!(f, "{}", lines(&Vec::from_iter(length_warning(self))))?;
        if self.forfeits.is_empty() {
            return writeln!(f, "Forfeits: none");
        }
        writeln!(f, "Forfeits, counted in the results above:")?;
        for ((player, fault), count) in fault_counts(&self.forfeits) {
            writeln!(f, "  {}: {count} by {fault}", printable(player))?;
        }
        Ok(())
    }
}

impl Display for PoolResults {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", lines(&self.answer))?;
        self.duel.iter().try_for_each(|duel| writeln!(f, "{duel}"))?;
        self.ratings.fmt(f)
    }
}

fn lines(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| printable(sentence) + "\n").collect()
}

impl Display for Pairing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&lines(&[self.record()]))?;
        f.write_str(&lines(&self.statistics.details()))
    }
}

impl Pairing {
    /// The wins, draws and losses, and whose they are.
    pub(crate) fn record(&self) -> String {
        let score = self.score().map(|score| format!(" ({:.1}%)", 100.0 * score));
        format!(
            "{first} against {}: {}, {} and {} for {first}{}",
            self.second,
            counted(self.wins, "win", "wins"),
            counted(self.draws, "draw", "draws"),
            counted(self.losses, "loss", "losses"),
            score.unwrap_or_default(),
            first = self.first,
        )
    }

    pub(crate) fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub(crate) fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }
}

impl PairStatistics {
    /// The figures behind the answer, from the first player's side.
    pub(crate) fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(estimate) = self.estimate() {
            lines.push(format!("Pairs (LL, LD, DD or WL, WD, WW): {:?}", self.pairs.counts()));
            if estimate.caveat().is_none() {
                let interval = Interval::around(estimate.nelo(), estimate.nelo_ci95());
                lines.push(format!("Normalized: {}", interval.describe(estimate.nelo())));
            }
        }
        lines.extend(self.sprt.map(|state| state.to_string()));
        lines
    }
}

impl Display for PairStatistics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.elo, self.elo_interval, self.superiority) {
            (Some(elo), Some(interval), Some(chance)) => {
                writeln!(f, "The first player's lead: {}", interval.describe(elo))?;
                writeln!(f, "Likelihood of superiority (LOS): {}", likelihood(chance))?;
            }
            _ => writeln!(f, "No whole pair, so no estimate")?,
        }
        f.write_str(&lines(&self.details()))
    }
}

impl Display for SprtState {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let SprtState { llr, elo_model, test, .. } = self;
        let ((elo0, elo1), (low, high)) = (test.hypotheses(), test.llr_bounds());
        let verdict = match self.verdict {
            Verdict::Open => "open".into(),
            accepted => format!("{accepted} accepted"),
        };
        write!(
            f,
            "SPRT [{elo0}, {elo1}] in {elo_model} Elo: LLR {llr:.2} ({low:.2}, {high:.2}), {verdict}"
        )
    }
}

impl Display for Forfeit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Forfeit { round, player, opponent, fault, detail, .. } = self;
        let (verb, reason) =
            if self.lost { ("loses to", "") } else { ("draws with", ", who cannot mate,") };
        f.write_str(&printable(&format!(
            "round {round}: {player} {verb} {opponent}{reason} by {fault}: {detail}"
        )))
    }
}

impl Display for Ratings {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.table().to_text())?;
        self.remarks().iter().try_for_each(|remark| writeln!(f, "{}", printable(remark)))
    }
}

impl Ratings {
    pub(crate) fn table(&self) -> Table {
        let any_forfeit = self.players.iter().any(|player| player.forfeits > 0);
        let columns = ["Player", "Elo (95% interval)", "Games", "Points", "Score", "Draws"];
        let mut table = Table::new(columns.into_iter().chain(any_forfeit.then_some("Forfeits")));
        for player in &self.players {
            let cells = [
                Cell::text(&player.name),
                Cell::text(self.rating_of(player)),
                Cell::count(player.games),
                Cell::number(player.points, 1),
                Cell::percent(player.points / player.games as f64, 1),
                Cell::percent(player.draws as f64 / player.games as f64, 1),
            ];
            table.row(cells.into_iter().chain(any_forfeit.then(|| Cell::count(player.forfeits))));
        }
        table
    }

    /// The rating with its interval, or why there is none.
    fn rating_of(&self, player: &RatedPlayer) -> String {
        let rating = match (player.elo, player.elo_interval) {
            (Some(elo), _) if self.anchors.contains(&player.name) => format!("{elo:+} (anchor)"),
            (Some(elo), Some(interval)) => format!("{} ({interval})", interval.figure(elo)),
            (None, Some(bound)) => bound.to_string(),
            (_, None) => player.unrated.unwrap_or_default().into(),
        };
        match player.group {
            Some(group) if self.groups > 1 => format!("{rating} in group {group}"),
            _ => rating,
        }
    }

    /// How to read the table.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.groups > 0 {
            let origin = match &self.anchors[..] {
                [] => "the average",
                [anchor] => anchor,
                _ => "the anchors, whose ratings are taken as exact",
            };
            remarks.push(format!(
                "Ratings are logistic Elo, with 95% intervals for the gap to {origin}."
            ));
            remarks.push(match self.white_advantage.zip(self.white_advantage_interval) {
                Some((elo, interval)) => format!("White's advantage: {}.", interval.describe(elo)),
                None => "These games cannot show White's advantage, so it is taken as zero.".into(),
            });
        }
        if self.groups > 1 {
            remarks.push(format!(
                "The players form {} unconnected groups, which never met or in which one took every point. Compare ratings only within a group.",
                self.groups
            ));
        }
        if self.players.iter().any(|player| player.unrated.is_some()) {
            remarks.push(
                "No finite rating fits a perfect score, no points, or a player unconnected to the rest.".into(),
            );
        }
        remarks
    }
}
