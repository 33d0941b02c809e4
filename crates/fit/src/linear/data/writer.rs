//! Turns positions that arrive game by game into blocks that each mix several games.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use berolina_io::Random;
use rayon::prelude::*;

use super::block::{Block, Counts, GROUP_LEN, Groups, Label, Taper};
use super::codes::{Code, LANES};
use super::tiles::{Columns, Tiler};
use crate::linear::avx512::Avx512;

/// This many positions in a row stay together, the first of them stored whole. Longer chains would
/// be smaller, but would make each batch less varied.
pub(super) const CHAIN: usize = 16;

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

pub(super) struct BlockWriter<'a> {
    avx512: Option<Avx512>,
    slots: usize,
    /// Set by the first writer to make tiles.
    columns: &'a OnceLock<Arc<Columns>>,
    blocks: Vec<Block>,
    waiting: Encoded,
}

impl<'a> BlockWriter<'a> {
    pub(super) fn new(
        avx512: Option<Avx512>,
        slots: usize,
        columns: &'a OnceLock<Arc<Columns>>,
    ) -> Self {
        Self { avx512, slots, columns, blocks: Vec::new(), waiting: Encoded::default() }
    }

    pub(super) fn push(&mut self, more: &Encoded) {
        let mut left = &more.entries[..];
        while let Some(first) = left.first() {
            let Encoded { codes, entries } = &mut self.waiting;
            let (part, rest) = left.split_at(left.len().min(WINDOW - entries.len()));
            let (from, to) = (first.codes.start, codes.len());
            let moved = |codes: &Range<usize>| codes.start - from + to..codes.end - from + to;
            entries.extend(part.iter().map(|entry| Entry { codes: moved(&entry.codes), ..*entry }));
            codes.extend_from_slice(&more.codes[from..part[part.len() - 1].codes.end]);
            if entries.len() == WINDOW {
                self.flush();
            }
            left = rest;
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
        let columns = self.avx512.map(|avx512| {
            &**self.columns.get_or_init(|| Arc::new(Columns::new(avx512, self.slots, codes)))
        });
        let blocks = positions.par_chunks(LANES).with_min_len(32);
        let tiler = || columns.map(|columns| (columns.avx512, Tiler::new(columns)));
        self.blocks.par_extend(blocks.map_init(tiler, |tiler, positions| {
            let rows = positions.iter().map(|position| &codes[position.codes.clone()]);
            let counts = match tiler {
                Some((avx512, tiler)) => Counts::Tiles(avx512.run(
                    #[inline(always)]
                    || tiler.tile(rows),
                )),
                None => Counts::Codes(groups(rows)),
            };
            block(positions, counts)
        }));
        entries.clear();
        codes.clear();
    }
}

fn groups<'a>(rows: impl Iterator<Item = &'a [Code]> + Clone) -> Groups {
    let len = rows.clone().map(|codes| codes.len() / GROUP_LEN).sum();
    let (mut groups, mut owners) = (Vec::with_capacity(len), Vec::with_capacity(len));
    for (lane, codes) in (0..).zip(rows) {
        groups.extend_from_slice(codes.as_chunks().0);
        owners.resize(groups.len(), lane);
    }
    Groups { groups: groups.into(), owners: owners.into() }
}

fn block(positions: &[&Entry], counts: Counts) -> Block {
    Block {
        counts,
        len: positions.len(),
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
