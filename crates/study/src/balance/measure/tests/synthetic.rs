//! Games whose results are drawn from a planted truth.

use berolina_io::Random;
use berolina_records::{Ending, GameRecord, Ply};
use berolina_rules::{Color, GameResult, Position, Role, Variant};
use berolina_stats::{Estimate, elo_from_score, score_from_elo};

use crate::balance::measure::phase::material;
use crate::balance::measure::{Sample, SampleBuilder};

/// The planted worth of a pawn, knight, bishop, rook and queen, and of having White, in Elo.
pub(super) const WORTHS: [f64; 5] = [60.0, 180.0, 195.0, 300.0, 540.0];
pub(super) const FIRST_MOVE: f64 = 40.0;

pub(super) fn variant(name: &str) -> Variant {
    Variant::parse(name, &[]).unwrap()
}

pub(super) fn sample(variant: &Variant, games: impl IntoIterator<Item = GameRecord>) -> Sample {
    let mut builder = SampleBuilder::new(variant, None);
    games.into_iter().for_each(|game| builder.add(game));
    let mut sample = builder.finish();
    sample.primary = true;
    sample
}

/// Random quiet moves, and a result drawn so that White expects the score of this lead.
pub(super) fn synthetic(
    variant: &Variant,
    start: Position,
    plies: usize,
    elo: f64,
    random: &mut Random,
) -> GameRecord {
    let (mut game, mut position) = (GameRecord::new(variant.clone(), start), start);
    for _ in 0..plies {
        let quiet: Vec<_> =
            position.legal_moves().iter().copied().filter(|&mv| !position.is_noisy(mv)).collect();
        let Some(&mv) = random.choose(&quiet) else { break };
        game.push(Ply::new(mv));
        position = position.play(mv);
    }
    game.finish(Some(result(elo, random)), Ending::Unknown);
    game
}

/// A level game is drawn three times in ten.
pub(super) fn result(elo: f64, random: &mut Random) -> GameResult {
    let score = score_from_elo(elo);
    let draws = 1.2 * score * (1.0 - score);
    match random.unit() {
        lot if lot < draws => GameResult::Draw,
        lot if lot < score + draws / 2.0 => GameResult::WhiteWins,
        _ => GameResult::BlackWins,
    }
}

/// Draws every result anew, for White's lead in each game. That repeats a trial at little cost.
pub(super) fn replay(sample: &mut Sample, leads: &[f64], random: &mut Random) {
    let mut drawn = std::collections::HashMap::new();
    let units = sample.unit_of_each_game();
    for ((game, &lead), unit) in sample.games.iter_mut().zip(leads).zip(units) {
        game.result = *drawn.entry(unit).or_insert_with(|| result(lead, random));
    }
}

/// The usual start, from which each man but the kings is missing with the chance for his role.
pub(super) fn thinned(
    variant: &Variant,
    chance: impl Fn(Role) -> f64,
    random: &mut Random,
) -> Position {
    let mut board = *variant.start().board();
    for square in board.occupied() & !board.by_role(Role::King) {
        if random.unit() < chance(board.role_at(square).unwrap()) {
            board.set(square, None);
        }
    }
    Position::from_board(variant, &board, Color::White).unwrap_or_else(|_| variant.start())
}

/// White's surplus of a role, by its place among them.
pub(super) fn surplus(position: &Position, role: usize) -> f64 {
    let men = material(position);
    f64::from(men[Color::White][role]) - f64::from(men[Color::Black][role])
}

/// Games from starts with random men missing. `pawns` is the planted worth of White's and of
/// Black's pawn.
pub(super) fn planted_values(
    variant: &Variant,
    pawns: [f64; 2],
    games: usize,
    random: &mut Random,
) -> Sample {
    let game = |_| {
        let start = thinned(variant, |_| 1.0 / 6.0, random);
        let count = |color: Color| f64::from(material(&start)[color][0]);
        let pieces: f64 = (1..5).map(|role| WORTHS[role] * surplus(&start, role)).sum();
        let lead =
            FIRST_MOVE + pieces + pawns[0] * count(Color::White) - pawns[1] * count(Color::Black);
        synthetic(variant, start, 2, lead, random)
    };
    sample(variant, (0..games).map(game))
}

pub(super) fn planted_lead(
    variant: &Variant,
    elo: f64,
    games: usize,
    random: &mut Random,
) -> Sample {
    let start = variant.start();
    sample(variant, (0..games).map(|_| synthetic(variant, start, 4, elo, random)))
}

/// Games that three rules take turns to open, for [`replay_by_rule`]. Each is entered twice, so an
/// interval that took the copies for two games would be too narrow.
pub(super) fn by_three_rules(variant: &Variant, distinct: usize, random: &mut Random) -> Sample {
    let games: Vec<_> =
        (0..distinct).map(|_| synthetic(variant, variant.start(), 6, 0.0, random)).collect();
    let mut sample = sample(variant, games.iter().chain(&games).cloned());
    sample.rules = ["first", "second", "third"].map(str::to_owned).into();
    let units = sample.unit_of_each_game();
    sample.games.iter_mut().zip(units).for_each(|(game, unit)| game.index = unit as u64);
    sample
}

/// Draws every result anew, for White's true score under each rule.
pub(super) fn replay_by_rule(sample: &mut Sample, scores: [f64; 3], random: &mut Random) {
    let leads = scores.map(elo_from_score);
    let results: Vec<_> =
        (0..sample.units().len()).map(|unit| result(leads[unit % 3], random)).collect();
    sample.games.iter_mut().for_each(|game| game.result = results[game.index as usize]);
}

/// Games from these starts, each played twice, and White's lead in each. The copies share their
/// result, so an interval that took them for two games would be too narrow.
pub(super) fn from_starts(
    variant: &Variant,
    starts: &[Position],
    lead: impl Fn(&Position) -> f64,
    random: &mut Random,
) -> (Sample, Vec<f64>) {
    let games =
        starts.iter().flat_map(|start| vec![synthetic(variant, *start, 1, lead(start), random); 2]);
    let sample = sample(variant, games);
    let leads = sample.games.iter().map(|game| lead(&game.start)).collect();
    (sample, leads)
}

pub(super) fn covers(estimate: Option<Estimate>, truth: f64) -> bool {
    estimate
        .and_then(|estimate| estimate.interval())
        .is_some_and(|(low, high)| (low..=high).contains(&truth))
}

#[track_caller]
pub(super) fn assert_near(estimate: Option<Estimate>, truth: f64, tolerance: f64) {
    assert!((estimate.unwrap().value() - truth).abs() < tolerance, "{estimate:?} is not {truth}");
}

#[track_caller]
pub(super) fn assert_coverage(what: &str, covered: &[bool]) {
    let rate = covered.iter().filter(|&&covered| covered).count() as f64 / covered.len() as f64;
    println!("{what}: {rate:.3} of {} intervals cover the truth", covered.len());
    assert!((0.92..0.98).contains(&rate), "{what}: {rate}");
}

/// Estimates of planted figures over many trials.
#[derive(Default)]
pub(super) struct Trials(Vec<(f64, Vec<Estimate>)>);

impl Trials {
    /// Adds one trial's estimates, each with its truth, in the same order every time.
    pub(super) fn add(&mut self, found: impl IntoIterator<Item = (Estimate, f64)>) {
        for (place, (estimate, truth)) in found.into_iter().enumerate() {
            match self.0.get_mut(place) {
                Some((_, estimates)) => estimates.push(estimate),
                None => self.0.push((truth, vec![estimate])),
            }
        }
    }

    /// Each figure's mean lies within `tolerance` of its truth, and the intervals cover as claimed.
    #[track_caller]
    pub(super) fn assert_recovered(&self, what: &str, tolerance: f64) {
        let mean = |estimates: &[Estimate]| {
            estimates.iter().map(Estimate::value).sum::<f64>() / estimates.len() as f64
        };
        let means: Vec<_> =
            self.0.iter().map(|(truth, estimates)| (*truth, mean(estimates))).collect();
        println!("{what}: planted, and the mean found {means:.3?}");
        assert!(means.iter().all(|(truth, mean)| (mean - truth).abs() < tolerance), "{means:?}");
        let covered =
            self.0.iter().flat_map(|(truth, all)| all.iter().map(|it| covers(Some(*it), *truth)));
        assert_coverage(what, &covered.collect::<Vec<_>>());
    }
}
