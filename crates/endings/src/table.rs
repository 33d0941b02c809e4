//! One ending's values, as a file holds them: in compressed blocks, each unpacked when first read.

use std::ops::Range;
use std::sync::OnceLock;

use berolina_rules::{ByColor, Color};
use rayon::prelude::*;
use zlib_rs::{DeflateConfig, InflateConfig, ReturnCode};

use crate::Material;
use crate::index::Index;
use crate::value::{DRAW, NONE, Row};

const MAGIC: &[u8; 8] = b"BRLT\r\n\x1a\n";
const VERSION: u16 = 1;
/// 64 KB, which takes a tenth of a millisecond to unpack.
const BLOCK_ROWS: usize = 1024;
/// zlib's levels, for a table that is written to disk and one that stays in memory.
pub(crate) const PACKED: i32 = 6;
pub(crate) const UNPACKED: i32 = 0;

/// Why some bytes are not the table that was asked for.
#[derive(Debug)]
pub(crate) enum Unreadable {
    Damaged(&'static str),
    Newer(u16),
}

pub(crate) struct EndingTable {
    index: Index,
    /// The rows of each side to move.
    rows: usize,
    /// The CRC-32 of the unpacked values, which does not depend on the compressor.
    checksum: u32,
    file: Vec<u8>,
    blocks: Vec<Block>,
}

struct Block {
    packed: Range<usize>,
    unpacked: OnceLock<Option<Box<[Row]>>>,
}

impl EndingTable {
    /// Packs the rows of a solved ending.
    pub(crate) fn new(index: &Index, values: ByColor<Vec<Row>>, level: i32) -> EndingTable {
        let mut rows = [&values[Color::White][..], &values[Color::Black][..]].concat();
        drop(values);
        let blocks = rows.par_chunks_mut(BLOCK_ROWS).enumerate().map(|(block, rows)| {
            fill_gaps(rows, |row| index.is_read((block * BLOCK_ROWS + row) % index.rows()));
            pack(rows.as_flattened(), level)
        });
        let blocks: Vec<Vec<u8>> = blocks.collect();

        let name = index.material().table_name();
        let mut file = MAGIC.to_vec();
        file.extend(VERSION.to_le_bytes());
        file.push(name.len() as u8);
        file.extend(name.as_bytes());
        file.extend(crc32fast::hash(rows.as_flattened()).to_le_bytes());
        for block in blocks {
            file.extend((block.len() as u32).to_le_bytes());
            file.extend(block);
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        EndingTable::from_file(index.material(), file)
            .expect("a table reads back as it was written")
    }

    /// Checks a file, without unpacking it.
    pub(crate) fn from_file(material: Material, file: Vec<u8>) -> Result<EndingTable, Unreadable> {
        const ALTERED: Unreadable = Unreadable::Damaged("it is cut short or its checksum is wrong");
        let rest = file.strip_prefix(MAGIC).ok_or(Unreadable::Damaged("it is not a table"))?;
        let (version, rest) = rest.split_first_chunk().ok_or(ALTERED)?;
        let (rest, sum) = rest.split_last_chunk().ok_or(ALTERED)?;
        let end = file.len() - sum.len();
        if crc32fast::hash(&file[..end]).to_le_bytes() != *sum {
            return Err(ALTERED);
        }
        match u16::from_le_bytes(*version) {
            ..=VERSION => {}
            newer => return Err(Unreadable::Newer(newer)),
        }
        let (&length, rest) = rest.split_first().ok_or(ALTERED)?;
        let (name, rest) = rest.split_at_checked(length.into()).ok_or(ALTERED)?;
        if name != material.table_name().as_bytes() {
            return Err(Unreadable::Damaged("it holds another ending"));
        }
        let (&checksum, mut rest) = rest.split_first_chunk().ok_or(ALTERED)?;

        let index = Index::new(material);
        let mut blocks = Vec::new();
        for _ in 0..(2 * index.rows()).div_ceil(BLOCK_ROWS) {
            let (&length, after) = rest.split_first_chunk().ok_or(ALTERED)?;
            rest = after.get(u32::from_le_bytes(length) as usize..).ok_or(ALTERED)?;
            let packed = end - after.len()..end - rest.len();
            blocks.push(Block { packed, unpacked: OnceLock::new() });
        }
        let checksum = u32::from_le_bytes(checksum);
        Ok(EndingTable { rows: index.rows(), index, checksum, file, blocks })
    }

    /// No table of this ending is longer, even if nothing in it could be compressed.
    pub(crate) fn max_file_length(material: Material) -> u64 {
        (3 * Index::new(material).rows() * size_of::<Row>()) as u64
    }

    pub(crate) fn file(&self) -> &[u8] {
        &self.file
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    pub(crate) fn checksum(&self) -> u32 {
        self.checksum
    }

    /// The values of a row, which mean nothing for illegal positions. A block that passed the
    /// checksum and yet does not unpack gives no values.
    #[inline]
    pub(crate) fn row(&self, turn: Color, row: usize) -> &Row {
        let number = turn.pick(0, self.rows) + row;
        let block = &self.blocks[number / BLOCK_ROWS];
        let rows = block.unpacked.get_or_init(|| unpack(&self.file[block.packed.clone()]));
        rows.as_ref().and_then(|rows| rows.get(number % BLOCK_ROWS)).unwrap_or(&[NONE; 64])
    }
}

/// Gives the entries that are never read whatever values compress best.
fn fill_gaps(rows: &mut [Row], is_read: impl Fn(usize) -> bool) {
    let mut last = DRAW;
    for (number, row) in rows.iter_mut().enumerate() {
        let is_read = is_read(number);
        for value in row {
            last = if is_read && *value != NONE { *value } else { last };
            *value = last;
        }
    }
}

fn pack(values: &[u8], level: i32) -> Vec<u8> {
    let mut buffer = vec![0; zlib_rs::compress_bound(values.len())];
    let config = DeflateConfig::new(level);
    let (packed, status) = zlib_rs::compress_slice(&mut buffer, values, config);
    assert_eq!(status, ReturnCode::Ok, "the buffer has room for any input");
    packed.to_vec()
}

fn unpack(packed: &[u8]) -> Option<Box<[Row]>> {
    let mut rows = vec![[NONE; 64]; BLOCK_ROWS];
    let (_, status) =
        zlib_rs::decompress_slice(rows.as_flattened_mut(), packed, InflateConfig::default());
    (status == ReturnCode::Ok).then(|| rows.into())
}
