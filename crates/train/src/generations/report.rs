//! The report of a training run.

use berolina_engine::Weights;
use berolina_fit::linear::Evidence;
use berolina_fit::linear::report::{explain, loss_chart};
use berolina_play::job::SUMMARY_FILE;
use berolina_report::prose::whole;
use berolina_report::{Cell, Page, Point, Table, XyChart};

use super::candidate::NetworkFit;
use super::test::MOST_ROUNDS;
use super::{Baseline, Generation, Plan, Summary, TestPlan};
use crate::{Elo, NETWORK_FILE, WEIGHTS_FILE};

/// A long run shows the loss curves of only its latest fits.
const LOSS_CHARTS: usize = 6;

pub(super) fn page(
    summary: &Summary,
    plan: &Plan,
    weights: &Weights,
    evidence: Option<&Evidence>,
    learnt: Option<&NetworkFit>,
) -> Page {
    let what = if plan.network.is_some() { "a network" } else { "weights" };
    let mut page = Page::new(format!("Training {what} for {}", summary.variant));
    overview(&mut page, summary, plan);
    if !summary.generations.is_empty() {
        generations(&mut page, summary, plan);
        loss(&mut page, summary);
    }
    if let Some(NetworkFit { network, linear, .. }) = learnt {
        berolina_fit::network::report::explain(&mut page, &weights.variant(), network, linear);
        page.paragraph("The rest of this page shows the linear weights of the same generation.");
    }
    explain(&mut page, weights, evidence);
    page
}

fn overview(page: &mut Page, summary: &Summary, plan: &Plan) {
    let Summary { generations, planned_generations, best_generation, strength, .. } = summary;
    let total = |count: fn(&Generation) -> u64| generations.iter().map(count).sum::<u64>();
    if generations.len() < *planned_generations as usize {
        page.warning("This run is not finished. If it has stopped, the same command continues it.");
    }
    if *best_generation == 0 {
        page.answer("No candidate has passed its test, so these are the starting weights.");
    } else {
        let what = if summary.has_network() { "network" } else { "weights" };
        page.answer(format!(
            "Training gained {strength} over the starting weights, at {} nodes a move. The result \
             is the {what} of generation {best_generation}.",
            plan.measure.nodes
        ));
    }
    if !generations.is_empty() {
        progress(page, summary, plan);
    }
    page.facts([
        ("Elo gained", format!("{:+.0}", strength.elo)),
        ("Generations", format!("{} of {planned_generations}", generations.len())),
        ("Candidates kept", total(|result| result.kept.into()).to_string()),
        ("Games of self-play", whole(total(|result| result.games))),
        ("Positions", whole(total(|result| result.positions))),
        ("Seed", summary.seed.to_string()),
    ]);
    let files = [("Weights", WEIGHTS_FILE), ("Figures", SUMMARY_FILE), ("Settings", "run.json")];
    page.links(plan.network.iter().map(|_| ("Network", NETWORK_FILE)).chain(files));
}

fn progress(page: &mut Page, summary: &Summary, plan: &Plan) {
    let opponent = match plan.measure.against {
        Baseline::Start => "the starting weights",
        Baseline::Previous => {
            "the one kept before it. The gains are added up, and a direct match often shows less"
        }
    };
    match plan.network {
        Some(_) => page.chart(elo_by_games(summary)),
        None => page.chart(elo_by_generation(summary)),
    };
    page.caption(format!(
        "Each kept candidate played {} fresh pairs of games against {opponent}. Bars are 95% \
         intervals. A generation whose candidate was rejected repeats the figure before it.",
        plan.measure.pairs
    ));
}

fn generations(page: &mut Page, summary: &Summary, plan: &Plan) {
    let TestPlan { pairs, nodes, los } = plan.test;
    let test = format!(
        "the candidate's lead over the best player so far, at {nodes} nodes a move. Rounds of {pairs} \
         pairs of games are played until it is clear, up to {MOST_ROUNDS}. It flatters the candidates that it chose."
    );
    let los = format!(
        "the likelihood of superiority, or how surely the test shows the candidate to be the \
         stronger. It must reach {}%. Borrowed weights must reach that themselves, to keep their \
         place against a candidate with a lower loss.",
        (1e4 * los).round() / 100.0
    );
    page.heading("Generations")
        .paragraph(
            "In each generation the best player so far plays itself, a candidate is fitted to the \
             games, and a test decides whether the candidate takes its place.",
        )
        .table(&generations_table(summary))
        .definitions([
            (
                "Elo over the start",
                "the best player's lead after that generation, from fresh games.",
            ),
            ("Candidate", "whether it passed the test."),
            ("Test Elo", &test),
            ("LOS", &los),
            (
                "Games, Nodes, Draws",
                "the games of self-play, their nodes a move, and the share drawn.",
            ),
            ("Positions fitted", "the quiet positions of this and recent generations' games."),
        ]);
}

fn elo_by_generation(summary: &Summary) -> XyChart {
    let points = summary.generations.iter().map(|result| {
        let (low, high) = result.strength.ends();
        Point::new(result.generation.into(), result.strength.elo).within(low, high)
    });
    XyChart::new("Elo by generation", "Generation", "Elo over the starting weights")
        .line("", std::iter::once(Point::new(0.0, 0.0)).chain(points))
}

fn elo_by_games(summary: &Summary) -> XyChart {
    let (mut games, mut linear, mut networks) = (0, vec![Point::new(0.0, 0.0)], Vec::new());
    for result in &summary.generations {
        games += result.games;
        let (low, high) = result.strength.ends();
        let line = if result.network.is_some() { &mut networks } else { &mut linear };
        line.push(Point::new(games as f64, result.strength.elo).within(low, high));
    }
    XyChart::new("Elo by games played", "Games of self-play", "Elo over the starting weights")
        .line("linear generations", linear)
        .line("network generations", networks)
}

fn generations_table(summary: &Summary) -> Table {
    let mut table = Table::new([
        "Generation",
        "Elo over the start",
        "Candidate",
        "Test Elo",
        "LOS",
        "Test pairs",
        "Games",
        "Nodes",
        "Draws",
        "Positions fitted",
    ]);
    let elo_cell = |elo: Elo| {
        let (low, high) = elo.ends();
        Cell::number(elo.elo, 0).within(low, high)
    };
    for result in &summary.generations {
        table.row([
            Cell::count(result.generation.into()),
            elo_cell(result.strength),
            Cell::text(match (result.kept, &result.network) {
                (true, None) => "kept",
                (false, None) => "rejected",
                (true, Some(_)) => "network, kept",
                (false, Some(_)) => "network, rejected",
            }),
            elo_cell(Elo::of(&result.test)),
            Cell::percent(result.test.estimate().map_or(f64::NAN, |test| test.los()), 1),
            Cell::count(result.test.pairs()),
            Cell::count(result.games),
            Cell::count(result.nodes),
            Cell::percent(result.draw_rate, 1),
            Cell::count(result.positions_fitted()),
        ]);
    }
    table
}

fn loss(page: &mut Page, summary: &Summary) {
    let skipped = summary.generations.len().saturating_sub(LOSS_CHARTS);
    let charts = summary.generations[skipped..].iter().map(|result| {
        let title = format!("Loss in generation {}", result.generation);
        match &result.network {
            Some(fit) => {
                berolina_fit::network::report::loss_chart(&format!("{title}: network"), fit)
            }
            None => loss_chart(&title, &result.fit),
        }
    });
    page.heading("Training and validation loss").charts(charts).caption(
        "The loss is the mean squared error of the predicted score, and an epoch is one pass over the \
         positions. Each fit is validated on games that it never sees. The games differ, so losses do \
         not compare between generations.",
    );
}
