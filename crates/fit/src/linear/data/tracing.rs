//! The counts of terms in each position of a game, as codes.

use std::ops::Range;

use berolina_engine::{Model, Tally, Weights};
use berolina_records::LabelledPosition;
use berolina_rules::{Cpu, Variant};

use super::block::{GROUP_LEN, Label, Taper};
use super::codes::{BLANK, Code, encode};
use super::dataset::Usage;
use super::differences::Differences;
use super::writer::{CHAIN, Encoded, Entry};
use crate::Error;
use crate::corpus::{GameKey, Place, TrainingGame};

/// The occurrences of so many positions fit in sixteen bits.
const MOST_POSITIONS_SUMMED: u32 = 512;

/// Some games, with the positions that the weights can judge.
pub(super) struct Sifted {
    positions: Vec<LabelledPosition>,
    pub(super) games: Vec<SiftedGame>,
}

impl Sifted {
    /// The model's evaluation of each held-out position, with its label.
    pub(super) fn evaluate_held_out(&self, model: &Model) -> Vec<(i32, Label)> {
        let games = self.games.iter().filter(|game| game.place.is_some_and(|it| it.held_out));
        let lines = games.flat_map(|game| &self.positions[game.positions.clone()]);
        let (positions, labels): (Vec<_>, Vec<_>) =
            lines.map(|line| (line.position, Label::new(line, 0))).unzip();
        model.evaluate_all(&positions).into_iter().zip(labels).collect()
    }
}

pub(super) struct SiftedGame {
    pub(super) key: GameKey,
    pub(super) positions: Range<usize>,
    /// The checks and known endings.
    pub(super) left_out: usize,
    /// Given later, to a game that has positions.
    pub(super) place: Option<Place>,
}

/// One thread's means of tracing. Each list has an entry for each slot.
pub(super) struct GameTracer {
    tally: Tally,
    variant: Variant,
    cpu: Cpu,
    differences: Differences,
    zeros: Vec<i8>,
    /// The counts of the last position, and how many are not zero.
    previous: Vec<i8>,
    previous_len: usize,
    /// Those of the last few positions, which are not yet in the usage.
    occurrences: Vec<u16>,
    positions_summed: u32,
    last_game: Vec<u64>,
    usage: Vec<Usage>,
}

impl GameTracer {
    pub(super) fn new(weights: &Weights) -> Self {
        let (tally, slots) = (Tally::new(weights), weights.all_values().len());
        let padded = tally.net().len();
        Self {
            tally,
            variant: weights.variant(),
            cpu: Cpu::detect(),
            differences: Differences::new(padded),
            zeros: vec![0; padded],
            previous: vec![0; padded],
            previous_len: 0,
            occurrences: vec![0; padded],
            positions_summed: 0,
            last_game: vec![0; slots],
            usage: vec![Usage::default(); slots],
        }
    }

    /// The usage of each slot in all the games traced.
    pub(super) fn usage(&mut self) -> &[Usage] {
        for (usage, sum) in self.usage.iter_mut().zip(&mut self.occurrences) {
            usage.occurrences += u64::from(std::mem::take(sum));
        }
        self.positions_summed = 0;
        &self.usage
    }

    pub(super) fn sift(&self, games: &[TrainingGame]) -> Result<Sifted, Error> {
        let mut positions = Vec::with_capacity(games.iter().map(TrainingGame::size).sum());
        let games = games.iter().map(|game| {
            let first = positions.len();
            game.append_to(&mut positions, &self.variant)?;
            let key = GameKey::of(&positions[first..]);
            let is_beyond_weights = |line: &mut LabelledPosition| {
                line.position.in_check() || !self.tally.judges(&line.position)
            };
            let left_out = positions.extract_if(first.., is_beyond_weights).count();
            Ok(SiftedGame { key, positions: first..positions.len(), left_out, place: None })
        });
        Ok(Sifted { games: games.collect::<Result<_, Error>>()?, positions })
    }

    /// The positions to fit, and those held out.
    pub(super) fn trace(&mut self, sifted: &Sifted) -> [Encoded; 2] {
        let mut parts = [Encoded::with_room_for(sifted.positions.len()), Encoded::default()];
        for game in &sifted.games {
            let Some(place) = game.place else { continue };
            let lines = &sifted.positions[game.positions.clone()];
            self.cpu.run_on(
                &mut *self,
                &mut parts[usize::from(place.held_out)],
                #[inline(always)]
                |this, encoded| this.trace_game(lines, place, encoded),
            );
        }
        parts
    }

    #[inline(always)]
    fn trace_game(&mut self, game: &[LabelledPosition], place: Place, encoded: &mut Encoded) {
        let Encoded { codes, entries } = encoded;
        self.previous.fill(0);
        self.previous_len = 0;
        for (index, line) in game.iter().enumerate() {
            let (taper, start) = (self.count(line), codes.len());
            self.encode_change(place, (game.len() - index) as i64, codes);
            let starts_chain = (place.positions_before + index as u64).is_multiple_of(CHAIN as u64);
            let whole = index == 0 || starts_chain || self.previous_len < codes.len() - start;
            if whole && index > 0 {
                codes.truncate(start);
                self.encode_whole(codes);
            }
            let end = codes.len().max(start + 1).next_multiple_of(GROUP_LEN);
            codes.extend_from_slice(&[BLANK; GROUP_LEN]);
            codes.truncate(end);
            let label = Label::new(line, place.game);
            entries.push(Entry { codes: start..end, whole, label, taper });
        }
    }

    #[inline(always)]
    fn count(&mut self, line: &LabelledPosition) -> Taper {
        if self.positions_summed == MOST_POSITIONS_SUMMED {
            self.usage();
        }
        let shares = self.tally.count(&line.position);
        for (sum, &count) in self.occurrences.iter_mut().zip(self.tally.gross()) {
            *sum += u16::from(count);
        }
        self.positions_summed += 1;
        Taper::new(shares)
    }

    /// Encodes the change from the last position. In the usage, the new counts are taken to last
    /// for all the positions `to_come`, until another change says otherwise.
    #[inline(always)]
    fn encode_change(&mut self, place: Place, to_come: i64, codes: &mut Vec<Code>) {
        let (net, previous, usage) =
            (self.tally.net(), &mut self.previous[..], &mut self.usage[..]);
        let (mut len, slots) = (self.previous_len, usage.len());
        for slot in self.differences.between(net, previous).iter().map(|&slot| usize::from(slot)) {
            let (new, old) = (net[slot], std::mem::replace(&mut previous[slot], net[slot]));
            encode(slot, new - old, slots, codes);
            len = len + usize::from(new != 0) - usize::from(old != 0);
            if !place.held_out {
                let (usage, growth) =
                    (&mut usage[slot], i64::from(new).pow(2) - i64::from(old).pow(2));
                usage.squares = usage.squares.wrapping_add_signed(growth * to_come);
                usage.games += u64::from(self.last_game[slot] != place.game);
                self.last_game[slot] = place.game;
            }
        }
        self.previous_len = len;
    }

    #[inline(always)]
    fn encode_whole(&mut self, codes: &mut Vec<Code>) {
        for &slot in self.differences.between(&self.previous, &self.zeros) {
            encode(slot.into(), self.previous[usize::from(slot)], self.usage.len(), codes);
        }
    }
}
