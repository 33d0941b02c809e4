//! Results in words and plain tables, for the terminal and the report alike.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use berolina_stats::Verdict;

use crate::{Forfeit, PairStatistics, Pairing, RatedPlayer, Ratings, SprtState, Summary};

/// Live standings must fit on a screen, or they cannot be redrawn.
const STATUS_LINES: usize = 16;

/// The standings while games are being played.
pub(crate) fn status(summary: &Summary) -> String {
    let text = summary.duel.as_ref().map_or_else(|| table(&summary.ratings), Pairing::to_string);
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

/// A whole number of Elo, with no minus sign on zero.
fn whole(elo: f64) -> String {
    format!("{:+.0}", elo.round() + 0.0)
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Summary { variant, games, distinct_games, .. } = self;
        writeln!(f, "{games} games of {variant}, {distinct_games} distinct")?;
        match &self.duel {
            Some(duel) => write!(f, "{duel}")?,
            None => write!(f, "{}", self.ratings)?,
        }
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

impl Display for Pairing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Pairing { first, second, wins, draws, losses, statistics } = self;
        let (first, second) = (printable(first), printable(second));
        write!(f, "{first} against {second}: +{wins} ={draws} -{losses}")?;
        if let Some(score) = self.score() {
            write!(f, " ({:.1}%)", 100.0 * score)?;
        }
        write!(f, "\n{statistics}")
    }
}

impl Pairing {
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

impl Display for PairStatistics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Pairs (LL, LD, DD or WL, WD, WW): {:?}", self.pairs.counts())?;
        match self.pairs.estimate() {
            None => writeln!(f, "No whole pair, so no estimate")?,
            Some(estimate) if estimate.caveat().is_some() => writeln!(f, "Logistic: {estimate}")?,
            Some(estimate) => writeln!(
                f,
                "Logistic: {estimate} (95%). Normalized: {:+.1} ± {:.1}. LOS {:.1}%",
                estimate.nelo(),
                estimate.nelo_ci95(),
                100.0 * estimate.los()
            )?,
        }
        self.sprt.map_or(Ok(()), |state| writeln!(f, "{state}"))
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
        let verb = if self.lost { "loses to" } else { "draws with the lone king of" };
        f.write_str(&printable(&format!(
            "round {round}: {player} {verb} {opponent} by {fault}: {detail}"
        )))
    }
}

impl Display for Ratings {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", table(self))?;
        self.remarks().iter().try_for_each(|remark| writeln!(f, "{}", printable(remark)))
    }
}

fn table(ratings: &Ratings) -> String {
    let width = ratings
        .players
        .iter()
        .map(|player| player.name.chars().count())
        .fold(6, usize::max)
        .min(60);
    let mut text = format!("   # {:width$}   Games   Points  Score  Draws  Elo\n", "Player");
    for (rank, player) in (1..).zip(&ratings.players) {
        let RatedPlayer { name, games, points, draws, .. } = player;
        let (score, draws) =
            (100.0 * player.score(), 100.0 * *draws as f64 / (*games).max(1) as f64);
        let (name, rating) = (printable(name), ratings.rating_of(player));
        text += &format!(
            "{rank:4} {name:width$} {games:7} {points:8.1} {score:5.1}% {draws:5.1}%  {rating}\n"
        );
    }
    text
}

impl Ratings {
    /// The rating with its interval, or why there is none.
    pub(crate) fn rating_of(&self, player: &RatedPlayer) -> String {
        let Some((elo, reach)) = player.elo.zip(player.elo_ci95) else {
            return player.unrated.unwrap_or_default().into();
        };
        let rating = match &self.anchor {
            Some(anchor) if *anchor == player.name => format!("{} (anchor)", whole(elo)),
            _ => format!("{} ± {reach:.0}", whole(elo)),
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
            remarks.push(match self.white_advantage.zip(self.white_advantage_ci95) {
                Some((elo, reach)) => {
                    format!("White's advantage: {} ± {reach:.0} Elo.", whole(elo))
                }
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
