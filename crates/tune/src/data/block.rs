//! Positions stored in blocks that the fit reads from end to end.

use berolina_job::derive_seed;

use super::dictionary::{BLANK, Code};

/// The positions in a block.
pub(crate) const LANES: usize = 64;

/// Each position's codes are padded to a multiple of this, so that loops over them unroll.
pub(crate) const STRIDE: usize = 4;

/// The positions mixed together before they are cut into blocks: several hundred games.
const WINDOW: usize = 1024 * LANES;

/// What a position is known by, apart from its terms.
#[derive(Clone, Copy, Default)]
pub(crate) struct Label {
    /// White's result, in units of [`Label::WIN`].
    pub(crate) result: u16,
    /// The search's score for White, or [`Label::NO_SCORE`].
    pub(crate) score: i16,
    /// The game's number, wrapped; resampling treats games that share one as a single game.
    pub(crate) game: u16,
}

impl Label {
    pub(crate) const WIN: u16 = 1 << 15;
    pub(crate) const NO_SCORE: i16 = i16::MIN;

    pub(crate) fn result(self) -> f64 {
        f64::from(self.result) / f64::from(Self::WIN)
    }

    pub(crate) fn score(self) -> Option<i32> {
        (self.score != Self::NO_SCORE).then_some(i32::from(self.score))
    }
}

/// How much a position's middlegame and endgame sums count, in units of [`Taper::WHOLE`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Taper {
    pub(crate) mg: u16,
    pub(crate) eg: u16,
}

impl Taper {
    /// A multiple of the engine's 24 phases times 64 scales, so that its shares are kept exactly.
    pub(crate) const WHOLE: u16 = 24 * 64 * 16;

    pub(crate) fn new((mg, eg): (f64, f64)) -> Self {
        let fixed = |share: f64| (share * f64::from(Self::WHOLE) + 0.5) as u16;
        Self { mg: fixed(mg), eg: fixed(eg) }
    }
}

/// Up to [`LANES`] positions, padded to one number of codes so that no loop's end is a surprise.
pub(crate) struct Block {
    codes: Box<[Code]>,
    width: usize,
    labels: [Label; LANES],
    pub(crate) mg_share: [u16; LANES],
    pub(crate) eg_share: [u16; LANES],
}

impl Block {
    pub(crate) fn len(&self) -> usize {
        self.codes.len() / self.width
    }

    pub(crate) fn labels(&self) -> &[Label] {
        &self.labels[..self.len()]
    }

    /// Each position's codes.
    #[inline(always)]
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[[Code; STRIDE]]> {
        self.codes.as_chunks().0.chunks_exact(self.width / STRIDE)
    }
}

/// Turns positions that arrive game by game into blocks that each mix many games.
#[derive(Default)]
pub(crate) struct BlockWriter {
    blocks: Vec<Block>,
    waiting: Vec<Waiting>,
    codes: Vec<Code>,
}

struct Waiting {
    start: usize,
    len: usize,
    label: Label,
    taper: Taper,
}

impl BlockWriter {
    pub(crate) fn push(&mut self, codes: &[Code], label: Label, taper: Taper) {
        self.waiting.push(Waiting { start: self.codes.len(), len: codes.len(), label, taper });
        self.codes.extend_from_slice(codes);
        if self.waiting.len() == WINDOW {
            self.flush();
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Block> {
        self.flush();
        self.blocks
    }

    fn flush(&mut self) {
        let padded = |position: &Waiting| position.len.max(1).next_multiple_of(STRIDE);
        self.waiting.sort_by_cached_key(|position| {
            (padded(position), derive_seed(0, position.start as u64))
        });
        for positions in self.waiting.chunks(LANES) {
            let width = positions.iter().map(padded).max().unwrap_or(STRIDE);
            let mut block = Block {
                codes: vec![BLANK; width * positions.len()].into(),
                width,
                labels: [Label::default(); LANES],
                mg_share: [0; LANES],
                eg_share: [0; LANES],
            };
            for (lane, position) in positions.iter().enumerate() {
                block.codes[lane * width..][..position.len]
                    .copy_from_slice(&self.codes[position.start..][..position.len]);
                block.labels[lane] = position.label;
                block.mg_share[lane] = position.taper.mg;
                block.eg_share[lane] = position.taper.eg;
            }
            self.blocks.push(block);
        }
        self.waiting.clear();
        self.codes.clear();
    }
}
