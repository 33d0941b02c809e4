//! Labelled positions name no game, so each run of lines that could be one game is taken for one.

use berolina_records::LabelledPosition;
use berolina_rules::{Color, Position, Role};

/// Fewer lines than this may look like a game by chance.
pub(super) const SHORTEST_GAME: usize = 4;

/// Between two quiet positions of a game, fewer men than this move on average.
const USUAL_MOVERS: f64 = 2.0;

/// Each castling moves one man more than another move does.
const CASTLINGS: u32 = 2;

/// Within a game the result stays, the moves go on, and neither men nor pawns grow in number.
pub(super) fn could_follow(earlier: &LabelledPosition, later: &LabelledPosition) -> bool {
    let is_a_result = |line: &LabelledPosition| (2.0 * line.result).fract() == 0.0;
    if is_a_result(earlier) && is_a_result(later) && earlier.result != later.result {
        return false;
    }
    let (earlier, later) = (&earlier.position, &later.position);
    let [from, to] =
        [earlier, later].map(|it| 2 * u64::from(it.fullmove_number()) + it.turn().pick(0, 1));
    // A file without move numbers has 1 throughout.
    let is_in_time = earlier.fullmove_number().max(later.fullmove_number()) <= 1
        || to > from && u64::from(movers(earlier, later).saturating_sub(CASTLINGS)) <= to - from;
    let (before, after) = (earlier.board(), later.board());
    is_in_time
        && later.hash() != earlier.hash()
        && after.by_role(Role::Pawn).count() <= before.by_role(Role::Pawn).count()
        && Color::ALL.iter().all(|&it| after.by_color(it).count() <= before.by_color(it).count())
}

/// The men that stand where none of their side stood.
fn movers(earlier: &Position, later: &Position) -> u32 {
    let arrivals = |color| later.board().by_color(color) & !earlier.board().by_color(color);
    (arrivals(Color::White) | arrivals(Color::Black)).count() as u32
}

/// The look-ahead for a run: none unless it is a game in the order of play, in which most men stand
/// where they stood a line before. A sample of a game gets less, so that it reaches no further.
pub(super) fn lookahead_for(run: &[LabelledPosition], lookahead: f64) -> f64 {
    if run.len() < SHORTEST_GAME || run.iter().any(|line| line.result != run[0].result) {
        return 0.0;
    }
    let (mut moved, mut men) = (0.0, 0.0);
    for (earlier, later) in run.iter().zip(&run[1..]) {
        moved += f64::from(movers(&earlier.position, &later.position));
        men += later.position.board().occupied().count() as f64;
    }
    let mean = moved / (run.len() - 1) as f64;
    if 3.0 * moved > men { 0.0 } else { libm::pow(lookahead, (mean / USUAL_MOVERS).max(1.0)) }
}
