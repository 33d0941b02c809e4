//! The report of a training run.

use berolina_engine::Weights;
use berolina_plot::{Cell, Page, Point, Table, XyChart};
use berolina_tune::Evidence;
use berolina_tune::report::{explain, loss_chart};

use super::candidate::NetworkFit;
use super::{Baseline, Generation, Plan, Summary};
use crate::{Elo, NETWORK_FILE, SUMMARY_FILE, WEIGHTS_FILE};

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
        strength(&mut page, summary, plan);
        loss(&mut page, summary, plan);
    }
    if let Some(NetworkFit { network, linear, .. }) = learnt {
        berolina_network::report::explain(&mut page, &weights.variant(), network, linear);
        page.paragraph("The rest of this page shows the linear weights of the same generation.");
    }
    explain(&mut page, weights, evidence);
    page
}

fn overview(page: &mut Page, summary: &Summary, plan: &Plan) {
    let Summary { generations, planned_generations, best_generation, strength, .. } = summary;
    let total = |count: fn(&Generation) -> u64| generations.iter().map(count).sum::<u64>();
    if generations.len() < *planned_generations as usize {
        page.warning("This run is not finished. The same command continues it.");
    }
    if *best_generation == 0 {
        page.paragraph("No candidate has passed its test, so these are the starting weights.");
    } else {
        let method = match plan.measure.against {
            Baseline::Start => "",
            Baseline::Previous => {
                " That is the sum of the generations' gains; a direct match often shows less."
            }
        };
        let (what, is) = if summary.has_network() { ("network", "is") } else { ("weights", "are") };
        page.paragraph(format!(
            "The {what} of generation {best_generation} {is} {strength} over the starting \
             weights, at {} nodes a move.{method}",
            plan.measure.nodes
        ));
    }
    page.facts([
        ("Elo gained", format!("{:+.0}", strength.elo)),
        ("Generations", format!("{} of {planned_generations}", generations.len())),
        ("Candidates kept", total(|result| result.kept.into()).to_string()),
        ("Games of self-play", total(|result| result.games).to_string()),
        ("Positions", total(|result| result.positions).to_string()),
        ("Seed", summary.seed.to_string()),
    ]);
    let files = [("Weights", WEIGHTS_FILE), ("Figures", SUMMARY_FILE), ("Settings", "run.json")];
    page.links(plan.network.iter().map(|_| ("Network", NETWORK_FILE)).chain(files));
}

fn strength(page: &mut Page, summary: &Summary, plan: &Plan) {
    let points = summary.generations.iter().map(|result| {
        let (low, high) = interval(result.strength);
        Point::new(result.generation.into(), result.strength.elo).within(low, high)
    });
    let chart = XyChart::new("Elo by generation", "Generation", "Elo over the starting weights")
        .line("", std::iter::once(Point::new(0.0, 0.0)).chain(points));
    let opponent = match plan.measure.against {
        Baseline::Start => "the starting weights",
        Baseline::Previous => "the weights kept before it, and the gains are added up",
    };
    page.heading("Strength");
    match plan.network {
        Some(_) => page.charts([elo_by_games(summary), chart]),
        None => page.chart(chart),
    };
    page.caption(format!(
        "Each kept candidate played {} fresh pairs of games against {opponent}. Bars are 95% \
         intervals. A generation whose candidate was rejected repeats the figure before it.",
        plan.measure.pairs
    ));

    page.table(&generations_table(summary)).caption(format!(
        "A candidate is kept if it beats the weights kept last over {} pairs of games at {} nodes \
         a move, with a likelihood of superiority (LOS) of {}%. The test's Elo flatters the \
         candidates that it chose, so the chart does not use it.",
        plan.test.pairs,
        plan.test.nodes,
        (1e4 * plan.test.los).round() / 100.0
    ));
}

fn elo_by_games(summary: &Summary) -> XyChart {
    let (mut games, mut linear, mut networks) = (0, vec![Point::new(0.0, 0.0)], Vec::new());
    for result in &summary.generations {
        games += result.games;
        let (low, high) = interval(result.strength);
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
        "Games",
        "Nodes",
        "Draws",
        "Positions fitted",
        "Test Elo",
        "LOS",
        "Candidate",
        "Elo over the start",
    ]);
    let elo_cell = |elo: Elo| {
        let (low, high) = interval(elo);
        Cell::number(elo.elo, 0).within(low, high)
    };
    for result in &summary.generations {
        table.row([
            Cell::count(result.generation.into()),
            Cell::count(result.games),
            Cell::count(result.nodes),
            Cell::percent(result.draw_rate, 1),
            Cell::count(result.positions_fitted()),
            elo_cell(Elo::of(&result.test)),
            Cell::percent(result.test.estimate().map_or(f64::NAN, |test| test.los()), 1),
            Cell::text(match (result.kept, &result.network) {
                (true, None) => "kept",
                (false, None) => "rejected",
                (true, Some(_)) => "network, kept",
                (false, Some(_)) => "network, rejected",
            }),
            elo_cell(result.strength),
        ]);
    }
    table
}

fn interval(elo: Elo) -> (f64, f64) {
    (elo.elo_low.unwrap_or(f64::NEG_INFINITY), elo.elo_high.unwrap_or(f64::INFINITY))
}

fn loss(page: &mut Page, summary: &Summary, plan: &Plan) {
    let skipped = summary.generations.len().saturating_sub(LOSS_CHARTS);
    let charts = summary.generations[skipped..].iter().map(|result| {
        let title = format!("Loss in generation {}", result.generation);
        match &result.network {
            Some(fit) => berolina_network::report::loss_chart(&format!("{title}: network"), fit),
            None => loss_chart(&title, &result.fit),
        }
    });
    page.heading("Training and validation loss").charts(charts).caption(format!(
        "Each fit reads the games of up to {} generations, and is validated on games that it never \
         sees. The games differ, so losses do not compare between generations.",
        plan.network.as_ref().map_or(plan.selfplay.window, |it| it.window.min(plan.generations))
    ));
}
