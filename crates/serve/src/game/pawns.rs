//! How a pawn moves, in words and diagrams. The diagrams come from legal moves in trial positions.

use berolina_rules::{Board, Color, Move, Piece, Position, Role, Square, Variant};
use serde::Serialize;

const NO_EN_PASSANT: &str = "In this game it never gets to take en passant.";

#[derive(Serialize)]
pub(super) struct Lesson {
    /// The sentence on its steps and captures.
    moves: String,
    marks: Vec<Mark>,
    /// Its double step, and whatever else it can do.
    more: String,
    en_passant: String,
    /// An example of that, or nothing.
    en_passant_marks: Vec<Mark>,
}

/// Something to draw, and its place as the pawn sees it.
#[derive(Serialize)]
struct Mark {
    kind: &'static str,
    right: i8,
    ahead: i8,
}

impl Lesson {
    pub(super) fn of(variant: &Variant, color: Color) -> Self {
        let trials = Trials(color.pick(variant, &variant.swapped()).clone());
        let [home, centre] = ["d2", "d4"].map(square);
        let targets = |from: Square, distance| {
            let moves = trials.moves(from, None).into_iter().map(Move::to);
            moves.filter(move |to| to.distance(from) == distance)
        };
        let can_take = |&prey: &Square| {
            prey.distance(centre) == 1
                && trials.moves(centre, Some(prey)).iter().any(|mv| mv.to() == prey)
        };
        let steps = marks("step", centre, targets(centre, 1));
        let captures = marks("capture", centre, Square::all().filter(can_take));
        let double_steps = marks("double-step", home, targets(home, 2));

        let (description, example) = (describe(variant, color), trials.en_passant());
        let (moves, more) = description.split_at(description.find(". ").map_or(0, |end| end + 1));
        Self {
            moves: moves.to_owned(),
            marks: [captures, steps, double_steps].into_iter().flatten().collect(),
            more: more.trim_start().to_owned(),
            en_passant: describe_en_passant(example, color),
            en_passant_marks: example.map_or_else(Vec::new, |[double_step, capture]| {
                let kinds = ["enemy-origin", "enemy", "capture"];
                let squares = [double_step.from(), double_step.to(), capture.to()];
                let mark = |(kind, to)| marks(kind, capture.from(), [to]);
                kinds.into_iter().zip(squares).flat_map(mark).collect()
            }),
        }
    }
}

/// Positions in which the pawn is White's, with the kings out of the way.
struct Trials(Variant);

impl Trials {
    fn position(&self, pawn: Square, enemy: Option<Square>, turn: Color) -> Option<Position> {
        let mut board = Board::EMPTY;
        let mut put = |at, color, role| board.set(at, Some(Piece { color, role }));
        put(square("h1"), Color::White, Role::King);
        put(square("h8"), Color::Black, Role::King);
        put(pawn, Color::White, Role::Pawn);
        enemy.into_iter().for_each(|at| put(at, Color::Black, Role::Pawn));
        Position::from_board(&self.0, &board, turn).ok()
    }

    fn moves(&self, pawn: Square, enemy: Option<Square>) -> Vec<Move> {
        self.position(pawn, enemy, Color::White).map_or_else(Vec::new, |it| moves_from(&it, pawn))
    }

    /// A double step of the enemy's, and the capture that answers it.
    fn en_passant(&self) -> Option<[Move; 2]> {
        let enemy = square("e7");
        Square::all().filter(|&pawn| pawn.distance(enemy) > 0).find_map(|pawn| {
            let before = self.position(pawn, Some(enemy), Color::Black)?;
            moves_from(&before, enemy).into_iter().find_map(|step| {
                let mut replies = moves_from(&before.play(step), pawn).into_iter();
                Some([step, replies.find(|mv| mv.is_en_passant())?])
            })
        })
    }
}

fn moves_from(position: &Position, from: Square) -> Vec<Move> {
    position.legal_moves().iter().copied().filter(|mv| mv.from() == from).collect()
}

fn square(name: &str) -> Square {
    Square::from_name(name).expect("it names a square")
}

fn marks(kind: &'static str, from: Square, squares: impl IntoIterator<Item = Square>) -> Vec<Mark> {
    let mark = |to: Square| Mark {
        kind,
        right: to.file() as i8 - from.file() as i8,
        ahead: to.rank() as i8 - from.rank() as i8,
    };
    squares.into_iter().map(mark).collect()
}

fn describe_en_passant(example: Option<[Move; 2]>, color: Color) -> String {
    let Some([step, capture]) = example else { return NO_EN_PASSANT.to_owned() };
    let [origin, end, from, to] =
        [step.from(), step.to(), capture.from(), capture.to()].map(|it| it.relative_to(color));
    format!(
        "En passant: if an enemy pawn’s double step passes over a square that it attacks, it may \
         at once capture that pawn by moving there. So after {origin}–{end}, a pawn on {from} \
         takes it by going to {to}."
    )
}

/// The rules' own words, with the pawn's name as the page's lists have it: `Berolina Plus`.
pub(super) fn describe(variant: &Variant, color: Color) -> String {
    let pawn = variant.pawn(color);
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let title = pawn.name().split('-').map(capitalised).collect::<Vec<_>>().join(" ");
    let [name, title] = [pawn.name(), &title].map(|word| format!("The {word} "));
    variant.rules().pawn(color).description(pawn).replacen(&name, &title, 1)
}
