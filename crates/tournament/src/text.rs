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

/// The standings while games are being played.
pub(crate) fn status(summary: &Summary) -> String {
    let text =
        summary.duel.as_ref().map_or_else(|| summary.ratings.table().to_text(), Pairing::to_string);
    let mut lines: Vec<String> = text.lines().take(STATUS_LINES).map(str::to_owned).collect();
    if !summary.forfeits.is_empty() {
        lines.push(format!("Forfeits: {}", summary.forfeits.len()));
    }
    lines.join("\n")
}

pub(crate) fn repetition_warning(summary: &Summary) -> Option<String> {
    let Summary { games, distinct_games, .. } = summary;
    (distinct_games < games).then(|| {
        format!("only {distinct_games} distinct games among {games}: repeats make every interval too narrow")
    })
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
fn likelihood(chance: f64) -> String {
    match 100.0 * chance {
        ..0.1 => "under 0.1%".into(),
        percent @ ..=99.9 => format!("{percent:.1}%"),
        _ => "over 99.9%".into(),
    }
}

fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

impl Summary {
    /// Who is strongest, by how much and how surely, in a few sentences.
    pub(crate) fn answer(&self) -> Vec<String> {
        let (best, next) = match (&self.duel, &self.ratings.players[..]) {
            (Some(duel), _) => return duel.answer(),
            (None, [best, next, ..]) if self.games > 0 => (best, next),
            (None, _) => return vec!["No game has ended yet.".into()],
        };
        let (players, percent) = (self.ratings.players.len(), 100.0 * best.score());
        let mut sentences = vec![format!(
            "{} stands first of {players} players, with a score of {percent:.1}%, and {} second.",
            best.name, next.name
        )];
        let is_theirs = |pairing: &&Pairing| {
            [best, next].iter().all(|it| it.name == pairing.first || it.name == pairing.second)
        };
        let direct = self
            .pairings
            .iter()
            .find(is_theirs)
            .and_then(|it| it.statistics.lead_of(&it.first, &it.second));
        sentences.extend(direct.map(|[lead, _]| format!("Between the two, {lead}")));
        sentences
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.duel {
            Some(duel) => write!(f, "{duel}")?,
            None => write!(f, "{}\n{}", lines(&self.answer()), self.ratings)?,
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
        self.duel.iter().try_for_each(|duel| writeln!(f, "{duel}"))?;
        self.ratings.fmt(f)
    }
}

fn lines(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| printable(sentence) + "\n").collect()
}

impl Display for Pairing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", lines(&self.answer()), lines(&[self.record()]))?;
        f.write_str(&lines(&self.statistics.details()))
    }
}

impl Pairing {
    /// Who is stronger, by how much and how surely.
    pub(crate) fn answer(&self) -> Vec<String> {
        let Pairing { first, second, wins, losses, statistics, .. } = self;
        let Some(lead) = statistics.lead_of(first, second) else {
            return vec!["No pair of games is complete, so there is no estimate yet.".into()];
        };
        let winner = [(wins, first), (losses, second)].into_iter().find(|it| *it.0 == self.games());
        let sweep = winner.filter(|_| self.games() > 2);
        let sweep = sweep.map(|(games, name)| format!("{name} won all {games} games."));
        sweep.into_iter().chain(lead).chain(statistics.sprt.map(|it| it.answer(first))).collect()
    }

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
    /// A sentence on the size of the lead and one on its likelihood, both from the leader's side.
    fn lead_of(&self, first: &str, second: &str) -> Option<[String; 2]> {
        let (elo, interval, chance) = (self.elo?, self.elo_interval?, self.superiority?);
        let (leader, other, elo, interval, chance) = if elo > -0.05 {
            (first, second, elo, interval, chance)
        } else {
            (second, first, -elo, interval.reversed(), 1.0 - chance)
        };
        let is_clear = interval.ends().0 > 0.0;
        let verb = if is_clear { "is stronger than" } else { "is not clearly stronger than" };
        Some([
            format!("{leader} {verb} {other}: {}.", interval.describe(elo)),
            format!(
                "The likelihood that {leader} is the stronger (LOS) is {}.",
                likelihood(chance)
            ),
        ])
    }

    /// The figures behind the answer, from the first player's side.
    pub(crate) fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(estimate) = self.pairs.estimate() {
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

impl SprtState {
    fn answer(&self, first: &str) -> String {
        let ((elo0, elo1), model) = (self.test.hypotheses(), self.elo_model);
        let (outcome, [taken, left]) = match self.verdict {
            Verdict::H1 => ("passed", [elo1, elo0]),
            Verdict::H0 => ("failed", [elo0, elo1]),
            Verdict::Open => return "The sequential test needs more games.".into(),
        };
        format!(
            "{first} {outcome} the sequential test: the games favour a lead of {taken} over one of {left} {model} Elo."
        )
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
        let mut table =
            Table::new(["Player", "Elo (95% interval)", "Games", "Points", "Score", "Draws"]);
        for player in &self.players {
            table.row([
                Cell::text(&player.name),
                Cell::text(self.rating_of(player)),
                Cell::count(player.games),
                Cell::number(player.points, 1),
                Cell::percent(player.points / player.games as f64, 1),
                Cell::percent(player.draws as f64 / player.games as f64, 1),
            ]);
        }
        table
    }

    /// The rating with its interval, or why there is none.
    fn rating_of(&self, player: &RatedPlayer) -> String {
        let Some((elo, interval)) = player.elo.zip(player.elo_interval) else {
            return player.unrated.unwrap_or_default().into();
        };
        let rating = match &self.anchor {
            Some(anchor) if *anchor == player.name => format!("{elo:+} (anchor)"),
            _ => format!("{} ({interval})", interval.figure(elo)),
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
            let origin = self.anchor.as_ref().map_or("the average", |anchor| anchor);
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
