//! Turns positions that arrive game by game into blocks that each mix several games.

use std::ops::Range;

use berolina_job::Random;

use super::block::Group;
use super::dictionary::BLANK;
use super::{Block, Code, Dictionary, LANES, Label, Taper};
use crate::Error;

/// This many positions in a row stay together, the first of them stored whole. Longer chains would
/// be smaller, but would make each batch less varied.
const CHAIN: usize = 16;

/// The positions whose chains are shuffled together: several hundred games.
const WINDOW: usize = 1024 * LANES;

const GROUP_LEN: usize = size_of::<Group>() / size_of::<Code>();

pub(super) struct BlockWriter {
    blocks: Vec<Block>,
    waiting: Vec<Waiting>,
    codes: Vec<Code>,
    previous: Vec<(usize, i32)>,
    /// By slot, and all zero between positions.
    differences: Vec<i32>,
    change: Vec<(usize, i32)>,
}

struct Waiting {
    codes: Range<usize>,
    whole: bool,
    label: Label,
    taper: Taper,
}

impl BlockWriter {
    pub(super) fn new(slots: usize) -> Self {
        let (blocks, waiting, codes, previous, change) = Default::default();
        Self { blocks, waiting, codes, previous, differences: vec![0; slots], change }
    }

    pub(super) fn push(
        &mut self,
        counts: &[(usize, i32)],
        label: Label,
        taper: Taper,
        dictionary: &mut Dictionary,
    ) -> Result<(), Error> {
        self.find_change(counts);
        let whole = self.waiting.len().is_multiple_of(CHAIN) || counts.len() <= self.change.len();
        let start = self.codes.len();
        for &(slot, count) in if whole { counts } else { &self.change } {
            dictionary.encode(slot, count, &mut self.codes)?;
        }
        let end = self.codes.len().max(start + 1).next_multiple_of(GROUP_LEN);
        self.codes.resize(end, BLANK);
        self.waiting.push(Waiting { codes: start..end, whole, label, taper });
        if self.waiting.len() == WINDOW {
            self.flush();
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Vec<Block> {
        self.flush();
        self.blocks
    }

    /// Sets `change` to the counts less the previous position's.
    fn find_change(&mut self, counts: &[(usize, i32)]) {
        counts.iter().for_each(|&(slot, count)| self.differences[slot] = count);
        self.previous.iter().for_each(|&(slot, count)| self.differences[slot] -= count);
        // Writing every entry, and keeping only some, avoids a branch that cannot be predicted.
        self.change.resize(counts.len() + self.previous.len(), (0, 0));
        let mut kept = 0;
        for &(slot, _) in counts.iter().chain(&self.previous) {
            let difference = std::mem::take(&mut self.differences[slot]);
            self.change[kept] = (slot, difference);
            kept += usize::from(difference != 0);
        }
        self.change.truncate(kept);
        counts.clone_into(&mut self.previous);
    }

    fn flush(&mut self) {
        let (chains, rest) = self.waiting.as_chunks::<CHAIN>();
        let mut chains: Vec<_> = chains.iter().collect();
        Random::new(0, self.blocks.len() as u64).shuffle(&mut chains);
        let positions: Vec<&Waiting> = chains.into_iter().flatten().chain(rest).collect();
        self.blocks.extend(positions.chunks(LANES).map(|positions| block(positions, &self.codes)));
        self.waiting.clear();
        self.codes.clear();
    }
}

fn block(positions: &[&Waiting], codes: &[Code]) -> Block {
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

fn lanes<T: Default>(positions: &[&Waiting], field: impl Fn(&Waiting) -> T) -> [T; LANES] {
    std::array::from_fn(|lane| {
        positions.get(lane).map(|position| field(position)).unwrap_or_default()
    })
}
