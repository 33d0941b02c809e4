//! Fairy-Stockfish's network file. `docs/fairy-stockfish.md` describes it.

use std::fmt;

use berolina_engine::network::Layout;
use berolina_engine::network::inputs::{self, BUCKETS, INPUTS_PER_KIND};
use berolina_rules::{Color, Role, Square};

use super::stack::{
    FIRST, LINEAR_WEIGHTS, OUTPUT_BIASES, OUTPUT_WEIGHTS, SECOND, SECOND_BIASES, THIRD_BIASES,
    THIRD_WEIGHTS, WEIGHT_ONE,
};
use crate::network::tile::COLUMNS;

const VERSION: u32 = 0x7AF3_2F20;
/// What its reader expects before the first layer, and before each stack of the others.
const FIRST_LAYER_HASH: u32 = 0x5F23_48B8;
const STACK_HASH: u32 = 0x6333_76CA;

/// A network of Fairy-Stockfish's shape.
pub struct FairyNetwork {
    pub(super) layout: Layout,
    /// Rows with a column for each first neuron: the inputs, the biases, and the second layer.
    pub(super) matrix: Vec<i16>,
    pub(super) tail: Vec<[i32; COLUMNS]>,
}

impl FairyNetwork {
    /// The contents of its `.nnue` file. `native_pawn` is the colour of the army, if any, whose pawn
    /// is Fairy-Stockfish's own and no custom piece.
    pub fn to_bytes(&self, native_pawn: Option<Color>, description: &str) -> Vec<u8> {
        let header = [VERSION, FIRST_LAYER_HASH ^ STACK_HASH, description.len() as u32];
        let mut bytes: Vec<u8> = header.into_iter().flat_map(u32::to_le_bytes).collect();
        bytes.extend(description.as_bytes());

        let features = self.features(native_pawn);
        let rows = features.iter().map(|&(king, input)| self.layout.first_row(king) + input);
        bytes.extend(FIRST_LAYER_HASH.to_le_bytes());
        for row in [self.layout.bias_row()].into_iter().chain(rows) {
            bytes.extend(self.row(row).iter().flat_map(|weight| weight.to_le_bytes()));
        }
        for &(_, input) in &features {
            let weight = self.tail[LINEAR_WEIGHTS + input / COLUMNS][input % COLUMNS];
            bytes.extend([weight.to_le_bytes(); BUCKETS].as_flattened());
        }
        (0..BUCKETS).for_each(|bucket| self.write_stack(bucket, &mut bytes));
        bytes
    }

    fn row(&self, row: usize) -> &[i16] {
        &self.matrix[row * FIRST..][..FIRST]
    }

    /// For each of its features, in their order, the square of the viewer's king and our input.
    fn features(&self, native_pawn: Option<Color>) -> Vec<(Square, usize)> {
        let armies = if self.layout.inputs() > inputs::input_count(1) { 2 } else { 1 };
        let (native, custom): (Vec<_>, Vec<_>) =
            (0..armies).partition(|&army| native_pawn == Some(Color::ALL[army]));
        let pawn = |army| inputs::kind(army, Role::Pawn);
        let pieces =
            [Role::Knight, Role::Bishop, Role::Rook, Role::Queen].map(|it| inputs::kind(0, it));
        let kinds: Vec<_> = native
            .into_iter()
            .map(pawn)
            .chain(pieces)
            .chain(custom.into_iter().map(pawn))
            .collect();

        let of_king = |king: Square| {
            let men =
                kinds.iter().flat_map(|kind| kind * INPUTS_PER_KIND..(kind + 1) * INPUTS_PER_KIND);
            // Both kings share one plane, in which every square but the viewer's is the enemy's.
            let first = inputs::kind(0, Role::King) * INPUTS_PER_KIND;
            let kings =
                Square::all().map(move |at| first + 64 * usize::from(at != king) + at.index());
            let mirror = usize::from(inputs::view(Color::White, king));
            men.chain(kings).map(move |input| (king, input ^ mirror))
        };
        Square::all().flat_map(of_king).collect()
    }

    fn write_stack(&self, bucket: usize, bytes: &mut Vec<u8>) {
        // It rounds each sum down, which half a step more turns into rounding to the nearest.
        let biases = |row: usize, count| {
            self.tail[row]
                .into_iter()
                .take(count)
                .flat_map(|it| (it + WEIGHT_ONE / 2).to_le_bytes())
        };
        bytes.extend(STACK_HASH.to_le_bytes());
        bytes.extend(biases(SECOND_BIASES, SECOND));
        for row in (0..SECOND).flat_map(|neuron| [neuron, SECOND + neuron]) {
            bytes.extend(self.row(self.layout.bias_row() + 1 + row).iter().map(|&it| it as u8));
        }
        bytes.extend(biases(THIRD_BIASES, COLUMNS));
        for neuron in 0..COLUMNS {
            bytes.extend(self.tail[THIRD_WEIGHTS..][..SECOND].iter().map(|row| row[neuron] as u8));
            // Each row is padded to 32 inputs.
            bytes.extend([0; COLUMNS - SECOND]);
        }
        bytes.extend(self.tail[OUTPUT_BIASES][bucket].to_le_bytes());
        bytes.extend(self.tail[OUTPUT_WEIGHTS + bucket].map(|weight| weight as u8));
    }
}

impl fmt::Debug for FairyNetwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}
