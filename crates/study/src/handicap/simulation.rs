//! The search on synthetic games, whose true scores are known. Run with `--nocapture` for figures.

use std::path::Path;

use berolina_io::Random;
use berolina_rules::{ByColor, Color, GameResult, Role, Variant};
use berolina_stats::score_from_elo;

use crate::Error;
use crate::handicap::handicap::{Armies, Handicap};
use crate::handicap::search::{Arena, Outcome, Stage, find};
use crate::handicap::{Plan, list, usual};
use crate::playouts::Playout;

const FIRST_MOVE_ELO: f64 = 10.0;

struct World<'a> {
    handicaps: &'a [Handicap],
    /// Army A's lead with each handicap's men, in Elo.
    leads: Vec<f64>,
    random: Random,
}

impl World<'_> {
    fn score_as(&self, handicap: usize, color: Color) -> f64 {
        let first = if self.handicaps[handicap].moves_first(color) { 1.0 } else { -1.0 };
        score_from_elo(self.leads[handicap] + first * FIRST_MOVE_ELO)
    }

    fn score(&self, handicap: usize) -> f64 {
        (self.score_as(handicap, Color::White) + self.score_as(handicap, Color::Black)) / 2.0
    }

    fn game(&mut self, handicap: usize, color: Color) -> Playout {
        Playout::synthetic(color, self.score_as(handicap, color), &mut self.random)
    }

    /// The outcome, its true score, and whether its interval covers that.
    fn search(&mut self, plan: &Plan, seed: u64) -> (Outcome, f64, bool) {
        let outcome = find((armies().base.board(), self.handicaps), plan, seed, self).unwrap();
        let truth = self.score(outcome.chosen.handicap);
        let (low, high) = outcome.chosen.score(&Color::ALL).1.interval().unwrap();
        (outcome, truth, (low..=high).contains(&truth))
    }
}

impl Arena for World<'_> {
    fn play(&mut self, _: Stage, pairs: &[usize]) -> Result<ByColor<Vec<Playout>>, Error> {
        Ok(ByColor::from_fn(|color| pairs.iter().map(|&it| self.game(it, color)).collect()))
    }
}

fn armies() -> Armies {
    let variant = Variant::parse("berolina-vs-chess", &[]).unwrap();
    Armies::new(&variant, variant.start())
}

fn single_pawns() -> Vec<Handicap> {
    let text: String = ('a'..='h').map(|file| format!("chess gives its {file}-pawn\n")).collect();
    list::parse(&armies(), &text, Path::new("")).unwrap().0
}

/// Armies that differ by `gap` Elo. Each pawn is worth anything from 10 to 150 Elo, the pieces are
/// worth less than the search expects, and the men's worths do not quite add up.
fn random_leads(handicaps: &[Handicap], gap: f64, seed: u64) -> Vec<f64> {
    let base = *armies().base.board();
    let luck = |key: u64| Random::new(seed, key).unit() - 0.5;
    let lead = |handicap: &Handicap| {
        let gone = base.occupied() & !handicap.starts[Color::White].board().occupied();
        let worths = gone.into_iter().map(|square| {
            let piece = base.piece_at(square).unwrap();
            let usual = match piece.role {
                Role::Pawn => 80.0,
                Role::Rook => 450.0,
                Role::Queen => 900.0,
                _ => 310.0,
            };
            piece.color.pick(-1.0, 1.0) * (usual + 140.0 * luck(square.index() as u64))
        });
        gap + worths.sum::<f64>() + if gone.several() { 80.0 * luck(gone.0) } else { 0.0 }
    };
    handicaps.iter().map(lead).collect()
}

#[test]
fn a_planted_even_handicap_is_recovered() {
    let handicaps = single_pawns();
    let found = (0..40).filter(|&seed| {
        let planted = seed as usize % 8;
        let mut leads = vec![-40.0, 35.0, -90.0, -100.0, -45.0, 60.0, -35.0, -70.0];
        leads[planted] = 0.0;
        let mut world = World { handicaps: &handicaps, leads, random: Random::new(seed, 0) };
        let (outcome, ..) = world.search(&Plan::default(), seed);
        outcome.chosen.handicap == planted
    });
    let found = found.count();
    println!("the planted handicap was named in {found} of 40 searches");
    assert!(found >= 34);
}

#[test]
fn the_games_go_to_the_nearest_two() {
    let handicaps = single_pawns();
    let leads = vec![0.0, 35.0, -200.0, -200.0, -200.0, 200.0, 200.0, 200.0];
    let mut world = World { handicaps: &handicaps, leads, random: Random::new(1, 0) };
    let plan = Plan::default();
    let games = world.search(&plan, 1).0.games;
    assert!(games[..2].iter().all(|&games| games > plan.games / 3), "{games:?}");
}

#[test]
fn a_first_choice_that_misses_is_set_against_a_runner_up() {
    // Two games cannot find the nearer, and neither is even.
    let handicaps = &single_pawns()[..2];
    let plan = Plan { games: 2, fresh_games: Some(2000), ..Plan::default() };
    let mut runner_up_won = Vec::new();
    for (leads, nearer) in [([60.0, -150.0], 0), ([-150.0, 60.0], 1)] {
        let mut world = World { handicaps, leads: leads.into(), random: Random::new(1, 0) };
        let Outcome { chosen, rejected, .. } = world.search(&plan, 1).0;
        assert_eq!((chosen.handicap, rejected.unwrap().handicap), (nearer, 1 - nearer));
        runner_up_won.push(chosen.is_runner_up);
    }
    assert_ne!(runner_up_won[0], runner_up_won[1]);
}

#[test]
fn of_two_measured_handicaps_the_one_that_scored_nearer_is_named() {
    let handicaps = single_pawns();
    let plan = Plan { games: 400, fresh_games: Some(200), ..Plan::default() };
    let mut choices = 0;
    for seed in 0..100 {
        let leads = vec![25.0, 30.0, -25.0, -30.0, 35.0, -35.0, 40.0, -40.0];
        let mut world = World { handicaps: &handicaps, leads, random: Random::new(seed, 0) };
        let Outcome { chosen, rejected: Some(rejected), .. } = world.search(&plan, seed).0 else {
            continue;
        };
        let misses = [chosen, rejected].map(|it| (it.score(&Color::ALL).1.value() - 0.5).abs());
        assert!(misses.is_sorted(), "seed {seed}: {misses:?}");
        choices += 1;
    }
    assert!(choices > 50);
}

#[test]
fn repeated_games_narrow_no_interval() {
    /// Army A wins every game, of which each colour has only one.
    struct Repeating;
    impl Arena for Repeating {
        fn play(&mut self, _: Stage, pairs: &[usize]) -> Result<ByColor<Vec<Playout>>, Error> {
            let won = |color| Playout {
                opening: color as u64,
                result: Some(GameResult::win_for(color)),
                ..Playout::default()
            };
            Ok(ByColor::from_fn(|color| vec![won(color); pairs.len()]))
        }
    }
    let (base, handicaps) = (*armies().base.board(), &single_pawns()[..1]);
    let [short, long] = [2, 2000].map(|games| {
        let plan = Plan { games, ..Plan::default() };
        let Outcome { chosen, belief, .. } =
            find((&base, handicaps), &plan, 1, &mut Repeating).unwrap();
        (chosen.distinct_games(), chosen.score(&Color::ALL).1.interval(), belief.lead(0).variance)
    });
    assert_eq!((short.0, short), (2, long));
}

/// How many of some default searches among the usual handicaps end within three points of even.
fn near_even(gap: f64, searches: u64) -> usize {
    let handicaps = usual::handicaps(&armies());
    let (mut misses, mut covered, mut second_attempts) = (Vec::new(), 0, 0);
    for seed in 0..searches {
        let leads = random_leads(&handicaps, gap, seed);
        let mut world = World { handicaps: &handicaps, leads, random: Random::new(seed, 99) };
        let (outcome, truth, is_covered) = world.search(&Plan::default(), seed);
        misses.push(100.0 * (truth - 0.5).abs());
        covered += u32::from(is_covered);
        second_attempts += u32::from(outcome.rejected.is_some());
    }
    let near = misses.iter().filter(|&&miss| miss < 3.0).count();
    let typical = (misses.iter().map(|miss| miss * miss).sum::<f64>() / searches as f64).sqrt();
    println!(
        "gap {gap} Elo, {searches} searches among {}: {near} within 3 points, root mean square miss \
         {typical:.2} points, {second_attempts} runners-up, {covered} covered",
        handicaps.len()
    );
    near
}

#[test]
fn the_usual_handicaps_even_either_army() {
    assert!(near_even(-105.0, 10) + near_even(300.0, 10) >= 18);
}

#[test]
#[ignore = "takes half a minute; it gives the figures in docs/statistics.md"]
fn the_usual_handicaps_even_either_army_in_many_worlds() {
    assert!(near_even(-105.0, 400) >= 380);
    assert!(near_even(300.0, 400) >= 360);
}

/// The worst case has every handicap a little off, so that only luck lets one pass.
#[test]
fn the_interval_of_the_chosen_handicap_covers_the_truth() {
    const SEARCHES: u64 = 1000;
    let handicaps = single_pawns();
    let plan = Plan { games: 128, fresh_games: Some(200), tolerance: 0.05, ..Plan::default() };
    for (name, leads) in [
        ("spread about even", [-70.0, -50.0, -30.0, -10.0, 10.0, 30.0, 50.0, 70.0]),
        ("all 70 Elo off", [-70.0, 70.0, -70.0, 70.0, -70.0, 70.0, -70.0, 70.0]),
    ] {
        let mut world =
            World { handicaps: &handicaps, leads: leads.into(), random: Random::new(1, 0) };
        let (mut covered, mut second_attempts) = (0, 0);
        for seed in 0..SEARCHES {
            let (outcome, _, is_covered) = world.search(&plan, seed);
            covered += u64::from(is_covered);
            second_attempts += u64::from(outcome.rejected.is_some());
        }
        println!("{name}: {covered} of {SEARCHES} covered, with {second_attempts} runners-up");
        assert!((935..=990).contains(&covered) && second_attempts > 100);
    }
}
