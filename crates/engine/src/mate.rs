//! An exact search for mates, as a problemist wants it: nothing is pruned, and every key is found.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use berolina_rules::{Game, MAX_MOVES, Move, Position};

pub(crate) const MAX_MATE_MOVES: u32 = 50;

const POLL_INTERVAL: u64 = 1024;

/// For each first move that mates in at most so many moves, its line against the longest defence.
/// The quickest come first. There is no answer if `stop` is set before the proof is complete.
///
/// ```
/// use berolina_engine::mate_keys;
/// use berolina_rules::{Game, Position, Variant};
///
/// let problem = Position::from_fen(&Variant::chess(), "kbK5/pp6/1P6/8/8/8/8/R7 w - -")?;
/// let lines = mate_keys(&Game::new(problem), 2, &false.into()).unwrap_or_default();
/// assert_eq!((lines.len(), problem.san(lines[0][0])), (1, "Ra6".to_owned()));
/// # Ok::<(), berolina_rules::FenError>(())
/// ```
pub fn mate_keys(game: &Game, moves: u32, stop: &AtomicBool) -> Option<Vec<Vec<Move>>> {
    let (root, moves, mut keys) = (game.position(), moves.min(MAX_MATE_MOVES), Vec::new());
    let must_stop = |_| stop.load(Relaxed);
    let mut solver = MateSolver::new(game, moves, &must_stop);
    if game.outcome().is_none() {
        solver.find_keys(root, &root.legal_moves(), moves, &mut keys).ok()?;
    }
    keys.into_iter().map(|key| solver.line_of(root, key).ok()).collect()
}

/// A first move that forces mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub(crate) mv: Move,
    /// The fewest moves to mate, this one included.
    pub(crate) moves: u32,
}

/// The search was told to stop. What it has proved so far is kept for the next call.
pub(crate) struct Interrupted;

/// Proves or disproves mates by one side. Stalemate counts where it wins, and no mate counts that the
/// fifty-move rule or a repetition of the game's positions would forestall.
pub(crate) struct MateSolver<'a> {
    /// The positions that have occurred twice, and so draw the game if they come again.
    repeated: Vec<u64>,
    /// A position's hash, and then the most moves that are too few and the fewest that are enough.
    proofs: Vec<(u64, u8, u8)>,
    /// By the moves that are left: what last mated, and what last defended.
    killers: [[Option<Move>; 2]; MAX_MATE_MOVES as usize + 1],
    pub(crate) nodes: u64,
    /// Is told the nodes from time to time.
    must_stop: &'a dyn Fn(u64) -> bool,
}

impl<'a> MateSolver<'a> {
    /// A solver for mates of up to so many moves, from the game's position or from later ones.
    pub(crate) fn new(game: &Game, moves: u32, must_stop: &'a dyn Fn(u64) -> bool) -> Self {
        let mut hashes: Vec<u64> = game.positions().iter().map(Position::hash).collect();
        hashes.sort_unstable();
        MateSolver {
            repeated: hashes.windows(2).filter(|it| it[0] == it[1]).map(|it| it[0]).collect(),
            proofs: vec![(0, 0, 0); 1 << (4 * moves).min(21)],
            killers: [[None; 2]; MAX_MATE_MOVES as usize + 1],
            nodes: 0,
            must_stop,
        }
    }

    /// Adds those of the `candidates` that mate within `moves` to `keys`, the quickest first.
    pub(crate) fn find_keys(
        &mut self,
        root: &Position,
        candidates: &[Move],
        moves: u32,
        keys: &mut Vec<Key>,
    ) -> Result<(), Interrupted> {
        for moves in 1..=moves {
            for &mv in candidates {
                let is_new = keys.iter().all(|key| key.mv != mv);
                if is_new && self.is_lost_within(&root.play(mv), moves - 1)? {
                    keys.push(Key { mv, moves });
                }
            }
        }
        Ok(())
    }

    pub(crate) fn line_of(&mut self, root: &Position, key: Key) -> Result<Vec<Move>, Interrupted> {
        let rest = self.line(&root.play(key.mv), 2 * key.moves - 2)?;
        Ok([key.mv].into_iter().chain(rest).collect())
    }

    /// The quickest mate against the longest defence, from a position with so many plies to go.
    pub(crate) fn line(&mut self, from: &Position, plies: u32) -> Result<Vec<Move>, Interrupted> {
        let (mut position, mut line) = (*from, Vec::new());
        for left in (0..plies).rev() {
            let mut chosen = None;
            for &mv in &position.legal_moves() {
                let next = position.play(mv);
                let keeps_distance = match left % 2 {
                    0 => self.is_lost_within(&next, left / 2)?,
                    _ => !self.mates_within(&next, left / 2)?,
                };
                if keeps_distance {
                    chosen = Some(mv);
                    break;
                }
            }
            let Some(mv) = chosen else { break };
            line.push(mv);
            position.play_in_place(mv);
        }
        Ok(line)
    }

    /// Whether the side to move mates in at most so many moves.
    fn mates_within(&mut self, position: &Position, moves: u32) -> Result<bool, Interrupted> {
        if moves == 0 || self.is_drawn(position) {
            return Ok(false);
        }
        if moves == 1 {
            return self.mates_at_once(position);
        }
        // The count matters only to a mate that might come too late.
        let clock = Some(position.halfmove_clock()).filter(|clock| clock + 2 * moves > 100);
        let key = position.hash() ^ clock.map_or(0, |clock| clock_key(clock + 1));
        let slot = key as usize % self.proofs.len();
        let stored = Some(self.proofs[slot]).filter(|&(known, ..)| known == key);
        let (_, too_few, enough) = stored.unwrap_or((key, 0, u8::MAX));
        if moves <= too_few.into() || moves >= enough.into() {
            return Ok(moves >= enough.into());
        }

        let mut mates = false;
        for mv in self.ordered(position, moves, true)? {
            if self.is_lost_within(&position.play(mv), moves - 1)? {
                (mates, self.killers[moves as usize][0]) = (true, Some(mv));
                break;
            }
        }
        self.proofs[slot] =
            if mates { (key, too_few, moves as u8) } else { (key, moves as u8, enough) };
        Ok(mates)
    }

    fn mates_at_once(&mut self, position: &Position) -> Result<bool, Interrupted> {
        let mut wins = |mv: Move| self.count_node().map(|()| position.play(mv).is_lost());
        for &mv in &position.legal_moves() {
            if wins(mv)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the side to move has lost, or the other mates in at most so many moves more.
    fn is_lost_within(&mut self, position: &Position, moves: u32) -> Result<bool, Interrupted> {
        if moves == 0 || self.is_drawn(position) || position.count_moves() == 0 {
            return Ok(position.is_lost());
        }
        for mv in self.ordered(position, moves, false)? {
            self.count_node()?;
            if !self.mates_within(&position.play(mv), moves)? {
                self.killers[moves as usize][1] = Some(mv);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_drawn(&self, position: &Position) -> bool {
        position.halfmove_clock() >= 100
            || position.is_insufficient_material()
            || self.repeated.contains(&position.hash())
    }

    /// The legal moves: the killer, and then those that leave the opponent the fewest replies.
    fn ordered(
        &mut self,
        position: &Position,
        moves: u32,
        attacks: bool,
    ) -> Result<impl Iterator<Item = Move> + use<>, Interrupted> {
        let killer = self.killers[moves as usize][usize::from(!attacks)];
        let mut ranked = ArrayVec::<(u16, Move), MAX_MOVES>::new();
        for &mv in &position.legal_moves() {
            // Against a mate in one nearly any move will do, so the order is not worth a move's cost.
            let replies = if attacks || moves > 1 {
                self.count_node()?;
                position.play(mv).count_moves() as u16
            } else {
                u16::from(!position.is_noisy(mv))
            };
            ranked.push((if Some(mv) == killer { 0 } else { 1 + replies }, mv));
        }
        ranked.sort_unstable_by_key(|&(rank, mv)| (rank, mv.to_bits()));
        Ok(ranked.into_iter().map(|(_, mv)| mv))
    }

    fn count_node(&mut self) -> Result<(), Interrupted> {
        self.nodes += 1;
        let stops = self.nodes.is_multiple_of(POLL_INTERVAL) && (self.must_stop)(self.nodes);
        if stops { Err(Interrupted) } else { Ok(()) }
    }
}

/// What tells a position's hash at one count of the fifty-move rule from that at another.
#[inline(always)]
pub(crate) fn clock_key(halfmove_clock: u32) -> u64 {
    u64::from(halfmove_clock).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
