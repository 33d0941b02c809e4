//! Two-byte codes for the (slot, count) pairs that occur in the data.
//!
//! A few thousand pairs cover any data set. With each pair's product worked out once per step, a
//! position's evaluation is a sum of table entries, and its gradient an addition to each.

use crate::Error;

/// Stands for one slot of the weights with one count.
pub(crate) type Code = u16;

/// The code that adds nothing, with which positions are padded.
pub(crate) const BLANK: Code = 0;

/// Counts from `-REACH` to `REACH - 1` have codes of their own; a larger one takes several.
const REACH: i32 = 64;

pub(crate) struct Dictionary {
    /// By slot and count; [`BLANK`] until the pair occurs.
    codes: Vec<[Code; 2 * REACH as usize]>,
    meanings: Vec<(u32, i32)>,
}

impl Dictionary {
    pub(crate) fn new(slots: usize) -> Self {
        Self { codes: vec![[BLANK; 2 * REACH as usize]; slots], meanings: vec![(0, 0)] }
    }

    /// Appends the code of a pair to `codes`.
    #[inline]
    pub(crate) fn encode(
        &mut self,
        slot: usize,
        mut count: i32,
        codes: &mut Vec<Code>,
    ) -> Result<(), Error> {
        while count != 0 {
            let part = count.clamp(-REACH, REACH - 1);
            let code = &mut self.codes[slot][(part + REACH) as usize];
            if *code == BLANK {
                *code = Code::try_from(self.meanings.len()).map_err(|_| Error::TooManyCounts)?;
                self.meanings.push((slot as u32, part));
            }
            codes.push(*code);
            count -= part;
        }
        Ok(())
    }

    /// The slot and count of each code in use, in the codes' order.
    pub(crate) fn meanings(&self) -> impl Iterator<Item = (usize, i32)> {
        self.meanings.iter().map(|&(slot, count)| (slot as usize, count))
    }
}
