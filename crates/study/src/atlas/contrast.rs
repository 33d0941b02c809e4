//! Positions whose result changes with the pawn.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use berolina_endings::{KingMap, Verdict};
use berolina_rules::{Bitboard, Board, Color, GameResult, Role, attacks};

/// One position, with its verdict for each pawn.
#[derive(Clone)]
pub(crate) struct Example {
    pub(crate) board: Board,
    pub(crate) turn: Color,
    pub(crate) verdicts: Vec<Verdict>,
}

/// The positions that have one particular result for each pawn.
pub(crate) struct Contrast {
    pub(crate) positions: u64,
    pub(crate) example: Example,
    /// How much the example has to teach: whether the king to move stands clear of the enemy's men,
    /// and then the length of its quickest mate with any pawn.
    interest: (bool, Option<u8>),
}

/// Sorts positions by their results with each pawn, leaving out those on which all pawns agree.
#[derive(Default)]
pub(crate) struct Contrasts {
    by_results: BTreeMap<Vec<u8>, Contrast>,
    /// The positions that are legal with every pawn.
    pub(crate) compared: u64,
}

impl Contrasts {
    /// Takes in some positions of one placement, given its map for each pawn.
    pub(crate) fn add(&mut self, maps: &[KingMap], turn: Color, kings: Bitboard) {
        let in_all = |set: &dyn Fn(&KingMap) -> Bitboard| {
            maps.iter().fold(kings, |common, map| common & set(map))
        };
        let legal = in_all(&|map| map.legal(turn));
        self.compared += maps[0].count(legal);
        let results = [GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins];
        let differing = results
            .into_iter()
            .fold(legal, |rest, result| rest & !in_all(&|map| map.ending_in(result, turn)));

        let Some(white_king) = maps[0].squares_of(Color::White, Role::King).first() else { return };
        let prey = Role::ALL.into_iter().flat_map(|role| maps[0].squares_of(!turn, role)).collect();
        let (mut verdicts, mut results) = (Vec::new(), Vec::new());
        for king in differing {
            verdicts.clear();
            verdicts.extend(maps.iter().filter_map(|map| map.verdict(king, turn)));
            results.clear();
            results.extend(verdicts.iter().map(|verdict| verdict.result(turn) as u8));
            let is_calm = !attacks::king(turn.pick(white_king, king)).meets(prey);
            let interest = (is_calm, verdicts.iter().filter_map(|verdict| verdict.plies()).min());
            let example =
                || Example { board: maps[0].board(king), turn, verdicts: verdicts.clone() };
            let positions = maps[0].count(Bitboard::of(king));
            if let Some(known) = self.by_results.get_mut(&results) {
                known.positions += positions;
                if interest > known.interest {
                    (known.example, known.interest) = (example(), interest);
                }
            } else {
                let contrast = Contrast { positions, example: example(), interest };
                self.by_results.insert(results.clone(), contrast);
            }
        }
    }

    pub(crate) fn commonest_first(&self) -> Vec<&Contrast> {
        let mut contrasts: Vec<&Contrast> = self.by_results.values().collect();
        contrasts.sort_by_key(|contrast| Reverse(contrast.positions));
        contrasts
    }

    /// The share of the compared positions whose result changes with the pawn.
    pub(crate) fn share(&self) -> f64 {
        self.by_results.values().map(|it| it.positions).sum::<u64>() as f64 / self.compared as f64
    }
}
