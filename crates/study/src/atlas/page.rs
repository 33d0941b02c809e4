//! The page itself.

use std::sync::atomic::{AtomicU64, Ordering};

use berolina_endings::{Error, Material, Tables};
use berolina_io::Control;
use berolina_report::{CategoryChart, Cell, Diagram, HeatMap, Page, Table};
use berolina_rules::{Board, Color, GameResult, Pawn, Variant};
use rayon::prelude::*;

use crate::atlas::chapter::{Chapter, Trial};
use crate::atlas::contrast::Example;
use crate::atlas::maxims::MAXIMS;

/// A rule of thumb fails for a pawn if it is right this much less often than with the first pawn.
const TOLERANCE: f64 = 0.05;
const CONTRASTS_SHOWN: usize = 3;

/// The atlas of these pawns, made on the threads of rayon's current pool. The tables must hold each
/// pawn's own variant. The first pawn is the one that the others are compared with.
///
/// # Panics
///
/// If there is no pawn.
pub fn page(tables: &Tables, pawns: &[Pawn], control: &Control) -> Result<Page, Error> {
    let variants: Vec<Variant> = pawns.iter().cloned().map(Variant::symmetric).collect();
    let mut endings = Material::all(&variants[0], tables.men().max(3));
    endings.retain(|material| material.pawns() > 0);

    let done = AtomicU64::new(0);
    let chapters = endings.par_iter().map(|material| {
        control.check()?;
        let chapter = Chapter::new(tables, &material.to_string(), &variants)?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        control.progress("Comparing endings", done, endings.len() as u64);
        Ok(chapter)
    });
    let atlas = Atlas { pawns, chapters: chapters.collect::<Result<_, Error>>()? };

    let mut page = Page::new("An atlas of endings");
    atlas.write_overview(&mut page);
    atlas.write_maxims(&mut page);
    atlas.chapters.iter().for_each(|chapter| atlas.write_chapter(chapter, &mut page));
    Ok(page)
}

struct Atlas<'a> {
    pawns: &'a [Pawn],
    chapters: Vec<Chapter>,
}

impl Atlas<'_> {
    fn write_overview(&self, page: &mut Page) {
        let trials = self.trials();
        let failed = trials.iter().filter(|trial| !self.failures(trial).is_empty()).count();
        let most_changed =
            self.chapters.iter().max_by(|a, b| a.contrasts.share().total_cmp(&b.contrasts.share()));
        if let Some(Chapter { name, contrasts, .. }) = most_changed {
            page.answer(format!(
                "Of {} rules of thumb from orthodox endings, {failed} fail with another pawn. The \
                 pawn matters most in {name}, where it changes the result of {:.0}% of the \
                 positions. Every figure here is exact, with best play by both sides.",
                trials.len(),
                100.0 * contrasts.share(),
            ));
        }
        page.charts(Color::ALL.map(|turn| self.draws_chart(turn)));
        page.caption(
            "A name lists White's men and then Black's, so in KRvKP Black has the pawn. Every legal \
             position counts once, however unlikely it is in a game.",
        );

        let censuses = self.chapters.iter().flat_map(|chapter| {
            self.named(&chapter.censuses).map(|(pawn, it)| (it.longest_mate(), &chapter.name, pawn))
        });
        if let Some((moves, ending, pawn)) = censuses.max() {
            let effect = match moves {
                ..=50 => "changes no result if its count starts at zero",
                _ => "may draw some of the longest wins",
            };
            page.paragraph(format!(
                "The longest mate takes {moves} moves, in {ending} with the {pawn} pawn, so the \
                 fifty-move rule {effect}."
            ));
        }
    }

    fn draws_chart(&self, turn: Color) -> CategoryChart {
        let title = format!("Positions drawn, {turn} to move");
        let mut chart = CategoryChart::new(title, "Share drawn").percent();
        for chapter in &self.chapters {
            for (pawn, census) in self.named(&chapter.censuses) {
                chart =
                    chart.value(&chapter.name, pawn, census.to_move[turn].share(GameResult::Draw));
            }
        }
        chart
    }

    fn write_maxims(&self, page: &mut Page) {
        let names = self.pawns.iter().map(Pawn::name);
        let columns = ["Rule"].into_iter().chain(names).chain(["Fails for", "An exception", ""]);
        let mut table = Table::new(columns);
        for trial in self.trials() {
            let (maxim, failures) = (trial.maxim, self.failures(trial));
            let positions = format!("{}; {} to move.", maxim.positions, maxim.turn);
            let mut row = vec![Cell::text(maxim.saying).noted(positions)];
            row.extend(trial.shares().map(|share| Cell::percent(share, 1)));
            row.push(if failures.is_empty() { "none".into() } else { failures.join(", ").into() });
            if let Some(example) = trial.exception().filter(|_| !failures.is_empty()) {
                row.push(picture(&example.board, example.turn));
                row.push(caption(self.disagreement(example), &example.board, example.turn));
            }
            table.row(row);
        }
        page.heading("Rules of thumb").paragraph(format!(
            "Each rule promises a result in some positions, and the table says how often it is \
             right. It fails for a pawn if that share is more than {:.0} points below the {} pawn's.",
            100.0 * TOLERANCE,
            self.pawns[0].name(),
        ));
        page.table(&table);
    }

    fn write_chapter(&self, chapter: &Chapter, page: &mut Page) {
        page.heading(&chapter.name).table(&self.counts_table(chapter));

        let maps = self.named(&chapter.censuses).map(|(pawn, census)| {
            let shares = census.draw_shares[Color::White].map(|share| 100.0 * share);
            HeatMap::new(format!("{}, {pawn}", chapter.name), shares).limit(100.0)
        });
        page.charts(maps).caption(format!(
            "Percent drawn with White to move, by the square of {}'s pawn.",
            chapter.censuses[0].mapped.color
        ));

        let contrasts = chapter.contrasts.commonest_first();
        if !contrasts.is_empty() {
            let names = self.pawns.iter().map(Pawn::name);
            let mut table =
                Table::new(["Example", ""].into_iter().chain(names).chain(["Positions like it"]));
            for contrast in contrasts.into_iter().take(CONTRASTS_SHOWN) {
                let Example { board, turn, .. } = &contrast.example;
                let position =
                    [picture(board, *turn), caption(format!("{turn} to move"), board, *turn)];
                let results = results(&contrast.example).map(Cell::text);
                table.row(
                    position.into_iter().chain(results).chain([Cell::count(contrast.positions)]),
                );
            }
            page.paragraph(format!(
                "The result changes with the pawn in {:.2}% of the positions that are legal with \
                 every pawn. These are the commonest ways.",
                100.0 * chapter.contrasts.share()
            ));
            page.table(&table);
        }
        page.folded_table("The longest mates, and a mutual zugzwang", &self.gallery(chapter));
    }

    fn counts_table(&self, chapter: &Chapter) -> Table {
        let shares =
            Color::ALL.into_iter().flat_map(|turn| Color::ALL.map(|winner| (turn, winner)));
        let can_win = |winner| chapter.censuses.iter().any(|it| it.longest[winner].is_some());
        let shares: Vec<(Color, Color)> = shares.filter(|&(_, winner)| can_win(winner)).collect();
        let columns = shares.iter().map(|(turn, winner)| format!("{winner} wins, {turn} to move"));
        let last = ["Longest mate", "Mutual zugzwangs"].map(String::from);
        let mut table = Table::new(["Pawn".to_owned()].into_iter().chain(columns).chain(last));
        for (pawn, census) in self.named(&chapter.censuses) {
            let mut row = vec![Cell::text(pawn)];
            row.extend(shares.iter().map(|&(turn, winner)| {
                Cell::percent(census.to_move[turn].share(GameResult::win_for(winner)), 1)
            }));
            row.extend(
                [census.longest_mate().into(), census.zugzwangs.len() as u64].map(Cell::count),
            );
            table.row(row);
        }
        table
    }

    fn gallery(&self, chapter: &Chapter) -> Table {
        let mut table = Table::new(["Pawn", "Longest mate", "", "Mutual zugzwang", ""]);
        for (pawn, census) in self.named(&chapter.censuses) {
            let Some((board, turn, verdict)) = census.longest_mate_position() else { continue };
            let example = Example { board, turn, verdicts: vec![verdict] };
            let text = format!("{turn} to move: {}", results(&example).collect::<String>());
            let mut row = vec![pawn.into(), picture(&board, turn), caption(text, &board, turn)];
            if let Some(board) = census.zugzwangs.get(census.zugzwangs.len() / 2) {
                let text = "Each side would rather pass".to_owned();
                row.extend([picture(board, Color::White), caption(text, board, Color::White)]);
            }
            table.row(row);
        }
        table
    }

    /// The first pawn's result in an example, and that of the first pawn which has another.
    fn disagreement(&self, example: &Example) -> String {
        let result = |pawn: usize| example.verdicts[pawn].result(example.turn);
        let other = (0..self.pawns.len()).find(|&pawn| result(pawn) != result(0)).unwrap_or(0);
        let results: Vec<String> = results(example).collect();
        [0, other].map(|pawn| format!("{}: {}", self.pawns[pawn].name(), results[pawn])).join("; ")
    }

    /// The trials, in the order in which the rules are listed.
    fn trials(&self) -> Vec<&Trial> {
        let mut trials: Vec<&Trial> = self.chapters.iter().flat_map(|it| &it.trials).collect();
        trials.sort_by_key(|trial| MAXIMS.iter().position(|it| it.saying == trial.maxim.saying));
        trials
    }

    /// The names of the pawns for which a rule fails.
    fn failures(&self, trial: &Trial) -> Vec<&str> {
        let shares: Vec<f64> = trial.shares().collect();
        let failing = self.pawns.iter().zip(&shares).filter(|&(_, &it)| it < shares[0] - TOLERANCE);
        failing.map(|(pawn, _)| pawn.name()).collect()
    }

    fn named<'a, T>(&'a self, by_pawn: &'a [T]) -> impl Iterator<Item = (&'a str, &'a T)> {
        self.pawns.iter().map(Pawn::name).zip(by_pawn)
    }
}

/// An example's result with each pawn, in words.
fn results(example: &Example) -> impl Iterator<Item = String> {
    example.verdicts.iter().map(|verdict| {
        match verdict.result(example.turn).winner().zip(verdict.mate_in()) {
            Some((winner, moves)) => format!("{winner} mates in {moves}"),
            None => "draw".to_owned(),
        }
    })
}

fn fen(board: &Board, turn: Color) -> String {
    format!("{} {} - -", board.placement(), turn.pick('w', 'b'))
}

fn picture(board: &Board, turn: Color) -> Cell {
    let fen = fen(board, turn);
    Cell::picture(Diagram::new(&fen, &fen))
}

fn caption(text: String, board: &Board, turn: Color) -> Cell {
    Cell::text(text).noted(fen(board, turn))
}
