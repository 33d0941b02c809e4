//! What the measures need to know about one game.

use berolina_endings::{Tables, Verdict};
use berolina_records::{Ending, GameId, GameRecord, is_quiet};
use berolina_rules::{Bitboard, ByColor, Color, GameResult, Move, Position, Role, Score, Square};

use super::patterns::{Counts, PatternCounter};
use super::phase::{Material, material, phase};
use super::variety::LINE_PLIES;

/// A side leads when both players' scores give it this many centipawns.
pub(crate) const LEAD: i32 = 50;

/// The opening of a game from the usual start whose file does not say where its opening ends.
const ASSUMED_OPENING_PLIES: usize = 8;

/// The men on the board at one moment.
#[derive(Clone, Copy)]
pub(super) struct Snapshot {
    pub(super) material: Material,
    /// Each side's pawns, as that side sees the board.
    pawns: ByColor<Bitboard>,
}

/// A quiet position in which both sides have the same men.
#[derive(Clone, Copy)]
pub(super) struct LevelPosition {
    pub(super) counts: Counts,
    pub(super) phase: u8,
    pub(super) turn: Color,
}

/// A kind of move that is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    PawnMove,
    Promotion,
    Underpromotion,
    EnPassant,
    Castling,
}

/// One finished game, reduced to about a kilobyte.
pub(crate) struct Facts {
    pub(crate) result: GameResult,
    pub(crate) ending: Ending,
    pub(crate) plies: u32,
    pub(crate) start: Position,
    /// The first few moves.
    pub(crate) line: Vec<Move>,
    /// Equal for games that reach one position by the end of their openings.
    pub(super) opening: u64,
    /// Equal for games that are the same throughout. A game with no moves has none.
    pub(super) identity: Option<GameId>,
    /// Its place in its run.
    pub(crate) index: u64,
    /// How often the lead passed to the other side, if the players' scores are known.
    pub(crate) lead_changes: Option<u32>,
    /// Who did what, and onto which square as that side sees the board.
    pub(crate) events: Vec<(Color, Event, Square)>,
    /// Each set of material that stood on the board in a quiet position.
    pub(super) quiet_material: Vec<Snapshot>,
    /// Each pawn structure that stood there at equal material. Unlike armies have none.
    pub(super) level_positions: Vec<LevelPosition>,
    /// The mean of both players' first scores after the opening, in centipawns for White.
    pub(super) after_opening: Option<f64>,
    /// If it came down to king and pawn against king: who had the pawn, and whether that was a
    /// forced win.
    pub(crate) pawn_ending: Option<(Color, bool)>,
}

impl Facts {
    /// The facts of a game, unless it has no result or was forfeited.
    pub(super) fn of(game: &GameRecord, counter: Option<&mut PatternCounter>) -> Option<Self> {
        let result = game.result().filter(|_| !game.is_forfeit())?;
        let moves = || game.plies().iter().map(|ply| ply.mv);
        let opening_plies = match game.opening_plies() {
            0 if *game.start() == game.variant().start() => ASSUMED_OPENING_PLIES,
            known => known,
        };
        let (quiet_material, level_positions) = quiet_positions(game, counter);
        Some(Self {
            result,
            ending: game.ending(),
            plies: game.plies().len() as u32,
            start: *game.start(),
            line: moves().take(LINE_PLIES[LINE_PLIES.len() - 1]).collect(),
            opening: moves()
                .take(opening_plies)
                .fold(*game.start(), |position, mv| position.play(mv))
                .hash(),
            identity: (!game.plies().is_empty()).then(|| game.id()),
            index: game.index(),
            lead_changes: lead_changes(game),
            events: events(game),
            quiet_material,
            level_positions,
            after_opening: after_opening(game, opening_plies),
            pawn_ending: game.positions().find_map(|(position, _)| pawn_ending(&position)),
        })
    }

    pub(crate) fn white_score(&self) -> f64 {
        self.result.points(Color::White)
    }

    pub(crate) fn has(&self, wanted: Event) -> bool {
        self.events.iter().any(|&(_, event, _)| event == wanted)
    }
}

impl Snapshot {
    pub(super) fn of(position: &Position) -> Self {
        let pawns = |color| position.board().pieces(color, Role::Pawn).relative_to(color);
        Self { material: material(position), pawns: ByColor::from_fn(pawns) }
    }

    pub(super) fn surplus_on_rank(&self, rank: u8) -> f64 {
        self.surplus_on(Bitboard::rank(Color::White, rank))
    }

    pub(super) fn surplus_on_file(&self, file: u8) -> f64 {
        self.surplus_on(Bitboard::file(file))
    }

    fn surplus_on(&self, squares: Bitboard) -> f64 {
        let count = |color: Color| (self.pawns[color] & squares).count() as f64;
        count(Color::White) - count(Color::Black)
    }
}

fn events(game: &GameRecord) -> Vec<(Color, Event, Square)> {
    let mut events = Vec::new();
    for (position, ply) in game.positions() {
        let (mv, mover) = (ply.mv, position.turn());
        let kinds = [
            (Event::PawnMove, position.board().role_at(mv.from()) == Some(Role::Pawn)),
            (Event::Promotion, mv.promotion().is_some()),
            (Event::Underpromotion, mv.promotion().is_some_and(|role| role != Role::Queen)),
            (Event::EnPassant, mv.is_en_passant()),
            (Event::Castling, mv.is_castling()),
        ];
        let happened = kinds.into_iter().filter(|&(_, happened)| happened);
        events.extend(happened.map(|(event, _)| (mover, event, mv.to().relative_to(mover))));
    }
    events.shrink_to_fit();
    events
}

/// The first quiet position with each set of material, and with each pawn structure at equal
/// material. Counting each once keeps a shuffling ending from outweighing a whole game. The position
/// just after a capture is passed over, since the recapture may be a move away.
fn quiet_positions(
    game: &GameRecord,
    mut counter: Option<&mut PatternCounter>,
) -> (Vec<Snapshot>, Vec<LevelPosition>) {
    let (mut sets, mut level) = (Vec::<Snapshot>::new(), Vec::new());
    let (mut before, mut last_structure) = (material(game.start()), None);
    for (number, (position, ply)) in game.positions().enumerate() {
        let now = Snapshot::of(&position);
        let Snapshot { material, pawns } = now;
        let settled =
            std::mem::replace(&mut before, material) == material && is_quiet(&position, ply);
        if !settled || number < game.opening_plies() {
            continue;
        }
        if sets.last().is_none_or(|last| last.material != material) {
            sets.push(now);
        }
        let is_new = last_structure.replace((material, pawns)) != Some((material, pawns));
        if is_new
            && material[Color::White] == material[Color::Black]
            && let Some(counts) = counter.as_mut().and_then(|counter| counter.count(&position))
        {
            level.push(LevelPosition { counts, phase: phase(&material), turn: position.turn() });
        }
    }
    (sets, level)
}

/// Two scores in a row cancel any bias of a search towards the side to move.
fn after_opening(game: &GameRecord, opening_plies: usize) -> Option<f64> {
    let mut scores =
        game.positions().skip(opening_plies).map(|(position, ply)| match ply.score? {
            Score::Centipawns(centipawns) => {
                Some(position.turn().pick(1.0, -1.0) * f64::from(centipawns))
            }
            Score::Mate(_) => None,
        });
    Some((scores.next()?? + scores.next()??) / 2.0)
}

/// Asking both players keeps one search's slip from counting as two changes.
fn lead_changes(game: &GameRecord) -> Option<u32> {
    let favoured = |(position, ply): (Position, &berolina_records::Ply)| {
        let centipawns = match ply.score? {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(1..) => LEAD,
            Score::Mate(_) => -LEAD,
        };
        let side = if centipawns > 0 { position.turn() } else { !position.turn() };
        Some((centipawns.abs() >= LEAD).then_some(side))
    };
    let opinions: Vec<Option<Option<Color>>> = game.positions().map(favoured).collect();
    let scored = opinions.windows(2).filter_map(|both| both[0].zip(both[1]));
    let mut leaders: Vec<Color> =
        scored.clone().filter_map(|(one, other)| one.filter(|_| one == other)).collect();
    leaders.dedup();
    (scored.count() > 0).then_some(leaders.len().saturating_sub(1) as u32)
}

fn pawn_ending(position: &Position) -> Option<(Color, bool)> {
    let board = position.board();
    let pawn = board.by_role(Role::Pawn).first().filter(|_| board.occupied().count() == 3)?;
    Some((board.piece_at(pawn)?.color, Tables::probe_three_men(position)? != Verdict::Draw))
}
