//! A block's counts as two sparse matrices, laid out for byte permutes and dot products.
//!
//! One matrix has a row for each position and gives evaluations. The other is its transpose, and
//! gives the gradient. So both are sums of looked-up values, and nothing has to be scattered.
//!
//! An entry is one byte: six bits choose a column in a *window* of [`WINDOW`], the next negates its
//! value and the top one doubles it. A *tile* holds up to [`DEPTH`] entries of one window for each
//! row of a *slice* of [`ROWS`], which fills a vector. This is sliced ELLPACK, except that a mask
//! stands in for the padding, because memory could not supply it fast enough. The entries of a
//! nearly empty tile are cheaper to add one by one, and are kept apart as *strays*.
//!
//! | item | bytes |
//! |---|---|
//! | block | a list for each slice of positions, strays, a list for all the transpose, strays, 64 of slack |
//! | list | the number of tiles (4), and the tiles |
//! | tile | a mask of the places in use (8), its window or in the transpose its slice (1), its entries |
//! | strays | their number (4), and for each its column (2), lane (1) and count (1) |

use std::cmp::Reverse;

use super::codes::{BLANK, COUNTS, Code, LANES, decode};
use crate::linear::avx512::{Avx512, Vector};

pub(crate) const WINDOW: usize = 64;
pub(crate) const ROWS: usize = 16;
const DEPTH: usize = 4;

/// A tile costs about as much as so many strays.
const MOST_STRAYS: u32 = 8;

const NEGATED: u8 = 0x40;
const DOUBLED: u8 = 0x80;

const VECTOR: usize = size_of::<Vector>();
const HEAD: usize = size_of::<u64>() + 1;

/// What all the tiles of a dataset share: the order of the slots as columns.
///
/// The commonest come first, so that the rows of a tile are about equally long.
pub(crate) struct Columns {
    pub(crate) avx512: Avx512,
    /// The slot of each column.
    pub(crate) slots: Vec<usize>,
    meanings: Vec<Meaning>,
}

/// A code as an entry.
#[derive(Clone, Copy, Default)]
struct Meaning {
    column: u16,
    count: i8,
    top_bits: u8,
}

impl Columns {
    /// Orders the slots by how often they count in a sample. Any order gives the same sums.
    pub(super) fn new(avx512: Avx512, slots: usize, sample: &[Code]) -> Self {
        let mut entries = vec![0u32; slots];
        for &code in sample.iter().filter(|&&code| code != BLANK) {
            entries[decode(code, slots).0] += 1;
        }
        let mut order: Vec<usize> = (0..slots).collect();
        order.sort_by_key(|&slot| Reverse(entries[slot]));

        let mut column_of = vec![0; slots];
        (0..).zip(&order).for_each(|(column, &slot)| column_of[slot] = column);
        let meanings = (1..=COUNTS.len() * slots).map(|code| {
            let (slot, count) = decode(code as Code, slots);
            let top_bits = u8::from(count < 0) * NEGATED + u8::from(count.abs() == 2) * DOUBLED;
            Meaning { column: column_of[slot], count: count as i8, top_bits }
        });
        let meanings = [Meaning::default()].into_iter().chain(meanings).collect();
        Self { avx512, slots: order, meanings }
    }
}

/// Both matrices of one block.
pub(crate) struct Tiles {
    bytes: Box<[u8]>,
    transpose: usize,
    /// The sum of each position's counts, less its strays'.
    pub(crate) totals: [i16; LANES],
}

impl Tiles {
    /// The lists of the matrix with a row for each position.
    #[inline(always)]
    pub(crate) fn by_position(&self) -> Cursor<'_> {
        Cursor(&self.bytes)
    }

    /// The list of the matrix with a row for each of the [`Columns`].
    #[inline(always)]
    pub(crate) fn by_column(&self) -> Cursor<'_> {
        Cursor(&self.bytes[self.transpose..])
    }
}

/// A place among a block's lists.
pub(crate) struct Cursor<'a>(&'a [u8]);

pub(crate) struct Tile<'a> {
    /// Bit `DEPTH * row + place` is set if the tile's `row` has an entry in that place.
    pub(crate) mask: u64,
    /// Its window, or in the transpose its slice.
    pub(crate) number: usize,
    /// An entry for each bit of the mask, and then bytes that mean nothing.
    pub(crate) entries: &'a Vector,
}

pub(crate) struct Stray {
    pub(crate) column: usize,
    pub(crate) lane: usize,
    pub(crate) count: i64,
}

impl Stray {
    #[inline(always)]
    fn to_bytes(column: usize, lane: usize, entry: u8) -> [u8; 4] {
        let count = [1, -1, 2, -2i8][usize::from(entry / NEGATED)];
        [column as u8, (column >> 8) as u8, lane as u8, count as u8]
    }

    #[inline(always)]
    fn from_bytes(&[low, high, lane, count]: &[u8; 4]) -> Self {
        let column = u16::from_le_bytes([low, high]).into();
        Self { column, lane: usize::from(lane) % LANES, count: (count as i8).into() }
    }
}

impl<'a> Cursor<'a> {
    /// Starts the next list, and returns how many tiles it has.
    #[inline(always)]
    pub(crate) fn list(&mut self) -> u32 {
        let (count, rest) = self.0.split_first_chunk().expect("a list starts here");
        self.0 = rest;
        u32::from_le_bytes(*count)
    }

    #[inline(always)]
    pub(crate) fn tile(&mut self) -> Tile<'a> {
        let bytes: &[u8; HEAD + VECTOR] = self.0.first_chunk().expect("slack follows the last");
        let mask = u64::from_le_bytes(*bytes.first_chunk().expect("the head starts with it"));
        self.0 = &self.0[HEAD + mask.count_ones() as usize..];
        let entries = bytes.last_chunk().expect("they follow the head");
        Tile { mask, number: usize::from(bytes[HEAD - 1]), entries }
    }

    /// The strays, which follow a matrix's lists.
    #[inline(always)]
    pub(crate) fn strays(mut self) -> impl Iterator<Item = Stray> + use<'a> {
        let count = self.list() as usize;
        self.0.as_chunks().0[..count].iter().map(Stray::from_bytes)
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

/// Makes [`Tiles`], and keeps its buffers from one block to the next.
pub(super) struct Tiler<'a> {
    columns: &'a Columns,
    /// Its windows stand one below the other.
    by_position: PaddedMatrix,
    by_column: PaddedMatrix,
    bytes: Vec<u8>,
    strays: Vec<[u8; 4]>,
}

impl<'a> Tiler<'a> {
    pub(super) fn new(columns: &'a Columns) -> Self {
        let matrix = || PaddedMatrix::new(columns.slots.len().next_multiple_of(WINDOW));
        Self {
            columns,
            by_position: matrix(),
            by_column: matrix(),
            bytes: Vec::new(),
            strays: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn tile<'b>(&mut self, positions: impl Iterator<Item = &'b [Code]>) -> Tiles {
        let Self { columns, by_position, by_column, bytes, strays } = self;
        let mut totals = [0; LANES];
        for ((lane, codes), total) in positions.enumerate().zip(&mut totals) {
            for &code in codes.iter().take_while(|&&code| code != BLANK) {
                let Meaning { column, count, top_bits } = columns.meanings[usize::from(code)];
                let column = usize::from(column);
                by_position
                    .push(column / WINDOW * LANES + lane, top_bits | (column % WINDOW) as u8);
                by_column.push(column, top_bits | lane as u8);
                *total += i16::from(count);
            }
        }

        bytes.clear();
        let slices = by_column.slices();
        for first in 0..LANES / ROWS {
            let slices = (first..slices).step_by(LANES / ROWS);
            by_position.take_list(columns.avx512, slices, bytes, |window, row, entry| {
                let (column, lane) =
                    (window * WINDOW + usize::from(entry) % WINDOW, first * ROWS + row);
                let stray = Stray::to_bytes(column, lane, entry);
                totals[lane] -= Stray::from_bytes(&stray).count as i16;
                strays.push(stray);
            });
        }
        take_strays(strays, bytes);
        let transpose = bytes.len();
        by_column.take_list(columns.avx512, 0..slices, bytes, |slice, row, entry| {
            strays.push(Stray::to_bytes(slice * ROWS + row, usize::from(entry) % LANES, entry));
        });
        take_strays(strays, bytes);
        bytes.extend([0; VECTOR]);
        Tiles { bytes: bytes[..].into(), transpose, totals }
    }
}

fn take_strays(strays: &mut Vec<[u8; 4]>, out: &mut Vec<u8>) {
    out.extend((strays.len() as u32).to_le_bytes());
    out.extend_from_slice(strays.as_flattened());
    strays.clear();
}

/// A matrix under construction: each slice's first tile, then each slice's second, and so on.
struct PaddedMatrix {
    /// A tile's entries, and which of them are in use.
    tiles: Vec<[Vector; 2]>,
    lengths: Vec<u32>,
    /// The slices that [`Self::take_list`] has yet to finish, with their numbers in the list.
    unfinished: Vec<(usize, u8)>,
}

impl PaddedMatrix {
    fn new(rows: usize) -> Self {
        Self { tiles: Vec::new(), lengths: vec![0; rows], unfinished: Vec::new() }
    }

    #[inline(always)]
    fn slices(&self) -> usize {
        self.lengths.len() / ROWS
    }

    #[inline(always)]
    fn push(&mut self, row: usize, entry: u8) {
        let length = self.lengths[row] as usize;
        self.lengths[row] += 1;
        let tile = length / DEPTH * self.slices() + row / ROWS;
        if tile >= self.tiles.len() {
            self.tiles.resize(tile + 1, [[0; VECTOR]; 2]);
        }
        let ([entries, used], place) = (&mut self.tiles[tile], row % ROWS * DEPTH + length % DEPTH);
        (entries[place], used[place]) = (entry, u8::MAX);
    }

    /// Moves the tiles of these slices to a list. The slices take turns, so that a sum is seldom
    /// needed again while it is still being added up. Each `stray` is given its slice's number in the list, its
    /// row in the slice and its entry.
    #[inline(always)]
    fn take_list(
        &mut self,
        avx512: Avx512,
        slices: impl Iterator<Item = usize>,
        out: &mut Vec<u8>,
        mut stray: impl FnMut(usize, usize, u8),
    ) {
        let (start, mut count, layer) = (out.len(), 0u32, self.slices());
        out.extend(count.to_le_bytes());
        for (slice, number) in slices.zip(0..) {
            self.lengths[slice * ROWS..][..ROWS].fill(0);
            self.unfinished.push((slice, number));
        }
        while !self.unfinished.is_empty() {
            let mut kept = 0;
            for at in 0..self.unfinished.len() {
                let (tile, number) = self.unfinished[at];
                let Some([entries, used]) = self.tiles.get_mut(tile) else { continue };
                let (mask, entries) = avx512.compress(entries, used);
                *used = [0; VECTOR];
                if mask.count_ones() > MOST_STRAYS {
                    let end = out.len() + HEAD + mask.count_ones() as usize;
                    out.extend_from_slice(&mask.to_le_bytes());
                    out.push(number);
                    out.extend_from_slice(&entries);
                    out.truncate(end);
                    count += 1;
                } else {
                    let mut left = mask;
                    for &entry in &entries[..mask.count_ones() as usize] {
                        stray(number.into(), left.trailing_zeros() as usize / DEPTH, entry);
                        left &= left - 1;
                    }
                }
                self.unfinished[kept] = (tile + layer, number);
                kept += usize::from(mask != 0);
            }
            self.unfinished.truncate(kept);
        }
        out[start..][..size_of::<u32>()].copy_from_slice(&count.to_le_bytes());
    }
}
