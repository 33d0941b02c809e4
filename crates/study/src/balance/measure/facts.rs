//! What the measures need to know about one game.

use berolina_endings::{Tables, Verdict};
use berolina_records::{Ending, GameId, GameRecord, Ply, is_quiet};
use berolina_rules::{Bitboard, ByColor, Color, GameResult, Move, Position, Role, Score, Square};

use super::patterns::{Counts, PatternCounter};
use super::phase::{Material, material, phase};
use super::variety::LINE_PLIES;

/// A side leads when both players' scores give it this many centipawns.
pub(crate) const LEAD: i32 = 50;

/// The opening of a game from the usual start whose file does not say where its opening ends.
const ASSUMED_OPENING_PLIES: usize = 8;

/// The men on the board at one moment.
#[derive(Clone, Copy, PartialEq)]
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
        let moves = game.plies().iter().map(|ply| ply.mv);
        let opening_plies = match game.opening_plies() {
            0 if *game.start() == game.variant().start() => ASSUMED_OPENING_PLIES,
            known => known,
        };
        let mut position = *game.start();
        let (mut opening, mut ending) = (position.hash(), None);
        let (mut events, mut quiet) = (Vec::new(), QuietPositions::new(&position, counter));
        for (number, ply) in game.plies().iter().enumerate() {
            add_events(&mut events, &position, ply.mv);
            quiet.visit(&position, ply, number < game.opening_plies());
            ending = ending.or_else(|| pawn_ending(&position));
            position.play_in_place(ply.mv);
            if number < opening_plies {
                opening = position.hash();
            }
        }
        events.shrink_to_fit();
        Some(Self {
            result,
            ending: game.ending(),
            plies: game.plies().len() as u32,
            start: *game.start(),
            line: moves.take(LINE_PLIES[LINE_PLIES.len() - 1]).collect(),
            opening,
            identity: (!game.plies().is_empty()).then(|| game.id()),
            index: game.index(),
            lead_changes: lead_changes(game),
            events,
            quiet_material: quiet.sets,
            level_positions: quiet.level,
            after_opening: after_opening(game, opening_plies),
            pawn_ending: ending,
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
        Self { material: material(position), pawns: pawns(position) }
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

fn add_events(events: &mut Vec<(Color, Event, Square)>, position: &Position, mv: Move) {
    let mover = position.turn();
    let mut add = |event| events.push((mover, event, mv.to().relative_to(mover)));
    if mv.is_castling() {
        add(Event::Castling);
    } else if position.board().role_at(mv.from()) == Some(Role::Pawn) {
        add(Event::PawnMove);
        let kinds = [
            (Event::Promotion, mv.promotion().is_some()),
            (Event::Underpromotion, mv.promotion().is_some_and(|role| role != Role::Queen)),
            (Event::EnPassant, mv.is_en_passant()),
        ];
        kinds.into_iter().filter(|&(_, happened)| happened).for_each(|(event, _)| add(event));
    }
}

/// The first quiet position with each set of material, and with each pawn structure at equal
/// material. Counting each once keeps a shuffling ending from outweighing a whole game. The position
/// just after a capture is passed over, since the recapture may be a move away.
struct QuietPositions<'a> {
    sets: Vec<Snapshot>,
    level: Vec<LevelPosition>,
    counter: Option<&'a mut PatternCounter>,
    material: Material,
    /// Whether the last move changed the material.
    is_stale: bool,
    last: Option<Snapshot>,
}

impl<'a> QuietPositions<'a> {
    fn new(start: &Position, counter: Option<&'a mut PatternCounter>) -> Self {
        let (sets, level, material) = (Vec::new(), Vec::new(), material(start));
        Self { sets, level, counter, material, is_stale: false, last: None }
    }

    /// Takes each position of a game in turn, with the move that was played there.
    fn visit(&mut self, position: &Position, ply: &Ply, is_opening: bool) {
        if std::mem::replace(&mut self.is_stale, position.is_noisy(ply.mv)) {
            self.material = material(position);
            return;
        } else if is_opening || !is_quiet(position, ply) {
            return;
        }
        let (material, turn) = (self.material, position.turn());
        let now = Snapshot { material, pawns: pawns(position) };
        if self.sets.last().is_none_or(|last| last.material != material) {
            self.sets.push(now);
        }
        if self.last.replace(now) != Some(now)
            && material[Color::White] == material[Color::Black]
            && let Some(counts) = self.counter.as_mut().and_then(|counter| counter.count(position))
        {
            self.level.push(LevelPosition { counts, phase: phase(&material), turn });
        }
    }
}

fn pawns(position: &Position) -> ByColor<Bitboard> {
    ByColor::from_fn(|color| position.board().pieces(color, Role::Pawn).relative_to(color))
}

/// Each move's score, with the side that gave it.
fn scores(game: &GameRecord) -> impl Iterator<Item = (Color, Option<Score>)> {
    let first = game.start().turn();
    [first, !first].into_iter().cycle().zip(game.plies().iter().map(|ply| ply.score))
}

/// Two scores in a row cancel any bias of a search towards the side to move.
fn after_opening(game: &GameRecord, opening_plies: usize) -> Option<f64> {
    let mut scores = scores(game).skip(opening_plies).map(|(mover, score)| match score? {
        Score::Centipawns(centipawns) => Some(mover.pick(1.0, -1.0) * f64::from(centipawns)),
        Score::Mate(_) => None,
    });
    Some((scores.next()?? + scores.next()??) / 2.0)
}

/// Asking both players keeps one search's slip from counting as two changes.
fn lead_changes(game: &GameRecord) -> Option<u32> {
    let favoured = |(mover, score): (Color, Option<Score>)| {
        let centipawns = match score? {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(1..) => LEAD,
            Score::Mate(_) => -LEAD,
        };
        let side = if centipawns > 0 { mover } else { !mover };
        Some((centipawns.abs() >= LEAD).then_some(side))
    };
    let opinions: Vec<Option<Option<Color>>> = scores(game).map(favoured).collect();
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
