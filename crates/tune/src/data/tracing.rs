//! The counts of terms in each position of a game, as codes.

use berolina_engine::{Tally, Weights};
use berolina_records::LabelledPosition;
use berolina_rules::{Cpu, Variant};

use super::block::GROUP_LEN;
use super::codes::{BLANK, encode};
use super::writer::{CHAIN, Encoded, Entry};
use super::{Label, Taper, Usage};
use crate::{Error, Split, TrainingGame};

/// A game's sums are moved to [`Usage`] after this many positions, before they can overflow.
const MOST_POSITIONS_SUMMED: usize = 512;

/// The positions of a game that the weights can judge.
pub(super) struct SiftedGame {
    pub(super) key: u64,
    pub(super) positions: Vec<LabelledPosition>,
    /// The checks and known endings.
    pub(super) left_out: u64,
}

/// Where a game goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) held_out: bool,
    /// Its number in its part of the data, from 1.
    pub(super) game: u64,
    pub(super) positions_before: u64,
}

/// One thread's means of tracing. Each list has an entry for each slot.
pub(super) struct GameTracer {
    tally: Tally,
    variant: Variant,
    cpu: Cpu,
    previous: Vec<i8>,
    change: Vec<i8>,
    occurrences: Vec<u16>,
    squares: Vec<u32>,
    last_game: Vec<u64>,
    usage: Vec<Usage>,
}

impl GameTracer {
    pub(super) fn new(weights: &Weights) -> Self {
        let slots = weights.all_values().len();
        Self {
            tally: Tally::new(weights),
            variant: weights.variant(),
            cpu: Cpu::detect(),
            previous: vec![0; slots],
            change: vec![0; slots],
            occurrences: vec![0; slots],
            squares: vec![0; slots],
            last_game: vec![0; slots],
            usage: vec![Usage::default(); slots],
        }
    }

    /// The usage of each slot in all the games traced.
    pub(super) fn usage(&self) -> &[Usage] {
        &self.usage
    }

    pub(super) fn sift(&self, game: TrainingGame) -> Result<SiftedGame, Error> {
        let (kinds, mut positions) = (self.variant.kinds(), game.positions());
        for &LabelledPosition { ref position, result, .. } in &positions {
            if ![kinds, kinds.swapped()].contains(&position.kinds()) {
                return Err(Error::OtherPawns { weights: self.variant.to_string() });
            }
            if !(0.0..=1.0).contains(&result) {
                return Err(Error::Label { fen: position.fen(), result });
            }
        }
        let (key, all) = (Split::key(&positions), positions.len());
        positions.retain(|line| !line.position.in_check() && self.tally.judges(&line.position));
        Ok(SiftedGame { key, left_out: (all - positions.len()) as u64, positions })
    }

    pub(super) fn trace(&mut self, game: &[LabelledPosition], place: Place) -> Encoded {
        let mut encoded = Encoded::with_room_for(game.len());
        self.cpu.run_on(
            self,
            &mut encoded,
            #[inline(always)]
            |this, encoded| {
                for part in game.chunks(MOST_POSITIONS_SUMMED) {
                    for line in part {
                        this.trace_position(line, place, encoded);
                    }
                    this.update_usage(place);
                }
            },
        );
        encoded
    }

    #[inline(always)]
    fn trace_position(&mut self, line: &LabelledPosition, place: Place, encoded: &mut Encoded) {
        let taper = Taper::new(self.tally.count(&line.position));
        let net = self.tally.net();
        for (sum, &count) in self.occurrences.iter_mut().zip(self.tally.gross()) {
            *sum += u16::from(count);
        }
        for (sum, &count) in self.squares.iter_mut().zip(net) {
            *sum += u32::from(u16::from(count.unsigned_abs()).pow(2));
        }
        // How many more entries the change has than the whole.
        let mut excess = 0i16;
        for ((change, previous), &count) in self.change.iter_mut().zip(&mut self.previous).zip(net)
        {
            *change = count.wrapping_sub(std::mem::replace(previous, count));
            excess += i16::from(*change != 0) - i16::from(count != 0);
        }

        let Encoded { codes, entries } = encoded;
        let number = place.positions_before + entries.len() as u64;
        let whole = entries.is_empty() || number.is_multiple_of(CHAIN as u64) || excess >= 0;
        let start = codes.len();
        encode(if whole { net } else { &self.change }, codes);
        codes.resize(codes.len().max(start + 1).next_multiple_of(GROUP_LEN), BLANK);
        let label = Label::new(line, place.game);
        entries.push(Entry { codes: start..codes.len(), whole, label, taper });
    }

    #[inline(always)]
    fn update_usage(&mut self, place: Place) {
        for (usage, sum) in self.usage.iter_mut().zip(&mut self.occurrences) {
            usage.occurrences += u64::from(std::mem::take(sum));
        }
        if !place.held_out {
            let slots = self.usage.iter_mut().zip(&self.squares).zip(&mut self.last_game);
            for ((usage, &squares), last_game) in slots {
                let is_new = (squares > 0) & (*last_game != place.game);
                *last_game = if is_new { place.game } else { *last_game };
                usage.games += u64::from(is_new);
                usage.squares += u64::from(squares);
            }
        }
        self.squares.fill(0);
    }
}
