//! What pieces, pawns and structures are worth, as data.

use berolina_stats::Estimate;
use serde::Serialize;

use crate::balance::measure::{PawnValues, Phase, PieceValues, Structures};
use crate::balance::report::file_name;

/// The worth of one piece.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PieceValue {
    /// The variant's name. Where the armies differ, it stands for both colour orders.
    pub variant: String,
    /// `play` for the quiet positions of ordinary games, or `odds`.
    pub source: &'static str,
    /// `pawn`, `knight` and so on. Where the armies differ, a pawn has its name in front.
    pub piece: String,
    /// Its worth in Elo.
    pub elo: Estimate,
    /// Its worth in pawns, unless the pawn's own worth is too uncertain.
    pub pawns: Option<Estimate>,
}

/// The worth of one piece in one phase of the game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PhaseValue {
    /// The worth. Its unit is the pawn of the same phase.
    #[serde(flatten)]
    pub value: PieceValue,
    /// The lowest and highest phase, which is 24 with all pieces on the board and 0 with none.
    pub phase: (u8, u8),
}

/// The worth of a pawn on one rank in ordinary play, or on one file at odds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PawnValue {
    /// The variant's name.
    pub variant: String,
    /// The rank from 2 to 7, as the pawn's own side counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u8>,
    /// The file, from `a` to `h`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The lowest and highest phase.
    pub phase: (u8, u8),
    /// Its worth in Elo.
    pub elo: Estimate,
}

/// What one more of a pawn structure does to a side's expected score, from a level game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StructureValue {
    /// The variant's name.
    pub variant: String,
    /// The term of the evaluation, some of whose cases are counted.
    pub term: &'static str,
    /// Those cases in words, such as `passed pawn`.
    pub structure: &'static str,
    /// The games in which one side had more of it at equal material.
    pub games: u64,
    /// The change as a share, with material and phase held equal.
    pub score_change: Estimate,
    /// The same with the other structures held equal too, if the games can fix that.
    pub adjusted_score_change: Option<Estimate>,
}

pub(super) fn pieces(
    source: &'static str,
    values: &PieceValues,
) -> impl Iterator<Item = PieceValue> {
    values.worths.iter().map(move |worth| PieceValue {
        variant: values.armies.to_string(),
        source,
        piece: worth.piece.clone(),
        elo: worth.elo,
        pawns: worth.pawns,
    })
}

pub(super) fn by_phase(
    source: &'static str,
    values: &PieceValues,
) -> impl Iterator<Item = PhaseValue> {
    pieces(source, values).map(|value| PhaseValue { value, phase: ends(values.phase) })
}

pub(super) fn by_rank(values: &PawnValues) -> impl Iterator<Item = PawnValue> {
    values.places.iter().map(|&(rank, elo)| PawnValue { rank: Some(rank + 1), ..pawn(values, elo) })
}

pub(super) fn by_file(values: &PawnValues) -> impl Iterator<Item = PawnValue> {
    values
        .places
        .iter()
        .map(|&(file, elo)| PawnValue { file: Some(file_name(file)), ..pawn(values, elo) })
}

pub(super) fn structures(structures: &Structures) -> impl Iterator<Item = StructureValue> {
    structures.effects.iter().filter_map(|effect| {
        Some(StructureValue {
            variant: structures.variant.to_string(),
            term: effect.pattern.term,
            structure: effect.pattern.name,
            games: effect.games,
            score_change: effect.score?,
            adjusted_score_change: effect.adjusted,
        })
    })
}

fn pawn(values: &PawnValues, elo: Estimate) -> PawnValue {
    PawnValue {
        variant: values.variant.to_string(),
        rank: None,
        file: None,
        phase: ends(values.phase),
        elo,
    }
}

fn ends(phase: Phase) -> (u8, u8) {
    (phase.low, phase.high)
}
