//! The page that presents a pool of games as a rating list.

use berolina_report::{Cell, Page, Table};

use super::sections::{crosstable, lead, pairs, ratings_chart};
use crate::PoolResults;

pub(crate) fn rating_list(results: &PoolResults) -> Page {
    let PoolResults { answer, duel, ratings, pairings, sources, .. } = results;
    let mut page = Page::new("Rating list");
    page.answer(answer.join(" "));
    let games: u64 = pairings.iter().map(|pairing| pairing.games()).sum();
    let forfeits: u64 = ratings.players.iter().map(|player| player.forfeits).sum();
    let facts =
        [("Players", ratings.players.len() as u64), ("Games", games), ("Forfeits", forfeits)];
    page.facts(facts.map(|(name, count)| (name, count.to_string())));
    page.heading("Ratings").table(&ratings.table()).caption(ratings.remarks().join(" "));
    match duel {
        Some(duel) => lead(&mut page, duel),
        None => ratings_chart(&mut page, ratings),
    }
    if let Some(duel) = duel.as_ref().filter(|duel| duel.statistics.pairs.pairs() > 0) {
        pairs(&mut page, duel);
    }
    crosstable(&mut page, ratings, pairings);
    let mut table = Table::new(["File", "Games read"]);
    for (file, games) in sources {
        table.row([Cell::text(file.display().to_string()), Cell::count(*games)]);
    }
    page.heading("Sources").table(&table);
    page
}
