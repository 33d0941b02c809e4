//! Turns positions that arrive game by game into blocks that each mix several games.

use std::ops::Range;

use berolina_job::Random;
use rayon::prelude::*;

use super::block::GROUP_LEN;
use super::{Block, Code, LANES, Label, Taper};

/// This many positions in a row stay together, the first of them stored whole. Longer chains would
/// be smaller, but would make each batch less varied.
pub(crate) const CHAIN: usize = 16;

/// The positions whose chains are shuffled together: several hundred games.
const WINDOW: usize = 1024 * LANES;

/// Positions in a row, as codes.
#[derive(Default)]
pub(super) struct Encoded {
    pub(super) codes: Vec<Code>,
    pub(super) entries: Vec<Entry>,
}

impl Encoded {
    pub(super) fn with_room_for(positions: usize) -> Self {
        Self { codes: Vec::with_capacity(64 * positions), entries: Vec::with_capacity(positions) }
    }
}

/// One position.
pub(super) struct Entry {
    /// A whole number of groups.
    pub(super) codes: Range<usize>,
    /// Whether the codes are its counts, and not their change from the position before.
    pub(super) whole: bool,
    pub(super) label: Label,
    pub(super) taper: Taper,
}

#[derive(Default)]
pub(super) struct BlockWriter {
    blocks: Vec<Block>,
    waiting: Encoded,
}

impl BlockWriter {
    pub(super) fn push(&mut self, game: &Encoded) {
        for entry in &game.entries {
            let Encoded { codes, entries } = &mut self.waiting;
            let start = codes.len();
            codes.extend_from_slice(&game.codes[entry.codes.clone()]);
            entries.push(Entry { codes: start..codes.len(), ..*entry });
            if entries.len() == WINDOW {
                self.flush();
            }
        }
    }

    pub(super) fn finish(mut self) -> Vec<Block> {
        self.flush();
        self.blocks
    }

    fn flush(&mut self) {
        let Encoded { codes, entries } = &mut self.waiting;
        let (chains, rest) = entries.as_chunks::<CHAIN>();
        let mut chains: Vec<_> = chains.iter().collect();
        Random::new(0, self.blocks.len() as u64).shuffle(&mut chains);
        let positions: Vec<&Entry> = chains.into_iter().flatten().chain(rest).collect();
        self.blocks
            .par_extend(positions.par_chunks(LANES).map(|positions| block(positions, codes)));
        entries.clear();
        codes.clear();
    }
}

fn block(positions: &[&Entry], codes: &[Code]) -> Block {
    let len = positions.iter().map(|position| position.codes.len() / GROUP_LEN).sum();
    let (mut groups, mut owners) = (Vec::with_capacity(len), Vec::with_capacity(len));
    for (lane, position) in (0..).zip(positions) {
        groups.extend_from_slice(codes[position.codes.clone()].as_chunks().0);
        owners.resize(groups.len(), lane);
    }
    Block {
        groups: groups.into(),
        owners: owners.into(),
        whole: lanes(positions, |position| position.whole),
        mg_share: lanes(positions, |position| position.taper.mg),
        eg_share: lanes(positions, |position| position.taper.eg),
        labels: lanes(positions, |position| position.label),
    }
}

fn lanes<T: Default>(positions: &[&Entry], field: impl Fn(&Entry) -> T) -> [T; LANES] {
    std::array::from_fn(|lane| {
        positions.get(lane).map(|position| field(position)).unwrap_or_default()
    })
}
