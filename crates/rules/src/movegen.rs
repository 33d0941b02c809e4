//! Legal move generation. One generator serves lists, counts and the search's two stages.

use crate::Color::{Black, White};
use crate::move_sets::MoveSets;
use crate::{
    Bitboard, Change, Color, Direction, Move, MoveList, PawnKind, Position, Role, Square, attacks,
};

/// Receives moves a set at a time, so that counting them needs no loop.
trait Sink {
    fn piece_moves(&mut self, mover: Role, from: Square, targets: Bitboard);
    /// Each pawn came from its target's index minus `offset`.
    fn pawn_moves(&mut self, offset: isize, targets: Bitboard);
    fn promotions(&mut self, offset: isize, targets: Bitboard);
    fn single(&mut self, mover: Role, mv: Move);
}

struct Count(usize);

impl Sink for Count {
    #[inline(always)]
    fn piece_moves(&mut self, _: Role, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawn_moves(&mut self, _: isize, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn promotions(&mut self, _: isize, targets: Bitboard) {
        self.0 += Role::PROMOTIONS.len() * targets.count();
    }

    #[inline(always)]
    fn single(&mut self, _: Role, _: Move) {
        self.0 += 1;
    }
}

impl Sink for MoveSets {
    #[inline(always)]
    fn piece_moves(&mut self, mover: Role, from: Square, targets: Bitboard) {
        self.add_piece(mover, from, targets);
    }

    #[inline(always)]
    fn pawn_moves(&mut self, offset: isize, targets: Bitboard) {
        self.add_pawns(offset, targets);
    }

    #[inline(always)]
    fn promotions(&mut self, offset: isize, targets: Bitboard) {
        if targets.any() {
            self.add_promotions(offset, targets);
        }
    }

    #[inline(always)]
    fn single(&mut self, mover: Role, mv: Move) {
        self.add_one(mover, mv);
    }
}

/// The squares that the moves start from.
struct Origins(Bitboard);

impl Sink for Origins {
    #[inline(always)]
    fn piece_moves(&mut self, _: Role, from: Square, targets: Bitboard) {
        self.0 |= Bitboard::of(from).only_if(targets.any());
    }

    #[inline(always)]
    fn pawn_moves(&mut self, offset: isize, targets: Bitboard) {
        self.0 |= Bitboard(targets.0.rotate_right(offset.rem_euclid(64) as u32));
    }

    #[inline(always)]
    fn promotions(&mut self, offset: isize, targets: Bitboard) {
        self.pawn_moves(offset, targets);
    }

    #[inline(always)]
    fn single(&mut self, _: Role, mv: Move) {
        self.0 |= Bitboard::of(mv.from());
    }
}

/// Which moves to generate. Noisy moves capture or promote, and quiet ones do neither.
#[derive(Clone, Copy)]
struct Wanted {
    noisy: bool,
    quiet: bool,
}

const EVERY_MOVE: Wanted = Wanted { noisy: true, quiet: true };

impl Position {
    /// Every legal move.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut list = MoveList::default();
        self.for_each_move(|mv| list.0.push(mv));
        list
    }

    /// The number of legal moves, found without listing them.
    #[inline(always)]
    pub fn count_moves(&self) -> usize {
        let mut count = Count(0);
        // Counting is all that perft does, so each colour has its own copy.
        match self.turn() {
            White => self.generate(White, EVERY_MOVE, &mut count),
            Black => self.generate(Black, EVERY_MOVE, &mut count),
        }
        count.0
    }

    /// Visits every legal move.
    #[inline(always)]
    pub fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        self.list(
            EVERY_MOVE,
            #[inline(always)]
            |_, mv| visit(mv),
        );
    }

    /// Visits the legal captures and promotions, each with its [`mover`](Position::mover).
    #[inline(always)]
    pub fn for_each_noisy_move(&self, visit: impl FnMut(Role, Move)) {
        self.list(Wanted { noisy: true, quiet: false }, visit);
    }

    /// Visits the other legal moves, likewise.
    #[inline(always)]
    pub fn for_each_quiet_move(&self, visit: impl FnMut(Role, Move)) {
        self.list(Wanted { noisy: false, quiet: true }, visit);
    }

    /// The legal move with these [bits](Move::to_bits), if there is one.
    #[inline(always)]
    pub fn move_from_bits(&self, bits: u16) -> Option<Move> {
        let mv = Move::from_bits(bits)?;
        self.is_legal(mv).then_some(mv)
    }

    /// Whether a move, perhaps from another position, is legal here.
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, board, from, to) = (self.turn(), self.board(), mv.from(), mv.to());
        let Some(role) = board.role_at(from) else { return false };
        if mv.is_castling() {
            return self.find_castling(|legal| legal == mv).is_some();
        }
        if !board.by_color(us).contains(from) || board.by_color(us).contains(to) {
            return false;
        }
        if mv.is_en_passant() {
            let right = self.en_passant.filter(|right| right.skipped == to);
            return right.is_some_and(|right| self.en_passant_takers(right).contains(from));
        }
        if mv.promotion().is_some() != (role == Role::Pawn && to.relative_to(us).rank() == 7) {
            return false;
        }
        let reach = match role {
            Role::King => {
                let without_king = board.occupied() ^ Bitboard::of(from);
                return attacks::king(from).contains(to)
                    && self.attackers(!us, to, without_king).is_empty();
            }
            Role::Pawn => {
                let (kind, pawn, empty) =
                    (self.pawn_kind(us), Bitboard::of(from), !board.occupied());
                (kind.steps(us, pawn) | kind.other_steps(us, pawn)) & empty
                    | kind.double_steps(us, pawn, empty)
                    | kind.attacks(us, pawn) & board.by_color(!us)
            }
            _ => attacks::piece(role, from, board.occupied()),
        };
        (reach & self.check_answers(us) & self.pin_line(us, from)).contains(to)
    }

    /// The men of one role that can legally move to `to`, other than by castling or en passant.
    #[inline(always)]
    pub(crate) fn origins(&self, role: Role, to: Square) -> Bitboard {
        let (us, board) = (self.turn(), self.board());
        let landing = Bitboard::of(to) & !board.by_color(us);
        let target = landing & self.check_answers(us);
        let mut origins = Origins(Bitboard::EMPTY);
        match role {
            Role::Pawn => self.all_pawn_moves(us, EVERY_MOVE, target, &mut origins),
            Role::King => origins.piece_moves(role, self.king(us), self.king_steps(us, landing)),
            _ => {
                for from in attacks::piece(role, to, board.occupied()) & board.pieces(us, role) {
                    origins.piece_moves(role, from, target & self.pin_line(us, from));
                }
            }
        }
        origins.0
    }

    #[inline(always)]
    fn list(&self, wanted: Wanted, visit: impl FnMut(Role, Move)) {
        let mut sets = MoveSets::new();
        self.generate(self.turn(), wanted, &mut sets);
        sets.for_each(visit);
    }

    #[inline(always)]
    fn generate(&self, us: Color, wanted: Wanted, sink: &mut impl Sink) {
        let (board, occupied) = (self.board(), self.board().occupied());
        let landing = board.by_color(!us).only_if(wanted.noisy) | (!occupied).only_if(wanted.quiet);
        let answers = self.check_answers(us);
        let (ours, targets) = (board.by_color(us), landing & answers);

        self.all_pawn_moves(us, wanted, answers, sink);
        if let Some(right) = self.en_passant.filter(|_| wanted.noisy) {
            for from in self.en_passant_takers(right) {
                sink.single(Role::Pawn, Move::taking_en_passant(from, right.skipped));
            }
        }
        for from in ours & board.by_role(Role::Knight) & !self.pinned() {
            sink.piece_moves(Role::Knight, from, attacks::knight(from) & targets);
        }
        let slider = |from| board.role_at(from).unwrap_or(Role::Queen);
        for from in ours & board.diagonal_sliders() {
            let reach = attacks::bishop(from, occupied);
            sink.piece_moves(slider(from), from, reach & targets & self.pin_line(us, from));
        }
        for from in ours & board.straight_sliders() {
            let reach = attacks::rook(from, occupied);
            sink.piece_moves(slider(from), from, reach & targets & self.pin_line(us, from));
        }

        sink.piece_moves(Role::King, self.king(us), self.king_steps(us, landing));
        if wanted.quiet {
            self.for_each_castling(
                us,
                #[inline(always)]
                |mv| sink.single(Role::King, mv),
            );
        }
    }

    /// The pawns' moves that land among `answers`, en passant aside.
    #[inline(always)]
    fn all_pawn_moves(&self, us: Color, wanted: Wanted, answers: Bitboard, sink: &mut impl Sink) {
        // A copy for each colour, and for the usual pawns, turns shifts and directions into constants.
        const BEROLINA: PawnKind = PawnKind::BEROLINA;
        const CHESS: PawnKind = PawnKind::CHESS;
        match (us, self.pawn_kind(us)) {
            (White, BEROLINA) => self.pawn_moves(White, BEROLINA, wanted, answers, sink),
            (Black, BEROLINA) => self.pawn_moves(Black, BEROLINA, wanted, answers, sink),
            (White, CHESS) => self.pawn_moves(White, CHESS, wanted, answers, sink),
            (Black, CHESS) => self.pawn_moves(Black, CHESS, wanted, answers, sink),
            (White, kind) => self.pawn_moves(White, kind, wanted, answers, sink),
            (Black, kind) => self.pawn_moves(Black, kind, wanted, answers, sink),
        }
    }

    #[inline(always)]
    fn pawn_moves(
        &self,
        us: Color,
        kind: PawnKind,
        wanted: Wanted,
        answers: Bitboard,
        sink: &mut impl Sink,
    ) {
        let moves = PawnMoves { position: self, us, kind, wanted, answers };
        let king = self.king(us);
        let (rising, falling) = (attacks::rising_diagonal(king), attacks::falling_diagonal(king));
        let rank = Bitboard::rank(Color::White, king.rank());

        moves.along(Direction::Forward, 0, Bitboard::file(king.file()), sink);
        moves.along(Direction::Diagonal, 1, us.pick(rising, falling), sink);
        moves.along(Direction::Diagonal, -1, us.pick(falling, rising), sink);
        moves.along(Direction::Sideways, 1, rank, sink);
        moves.along(Direction::Sideways, -1, rank, sink);
        if wanted.quiet && kind.changes().has(Change::Back) {
            moves.back(Direction::Forward, 0, Bitboard::file(king.file()), sink);
            moves.back(Direction::Diagonal, 1, us.pick(falling, rising), sink);
            moves.back(Direction::Diagonal, -1, us.pick(rising, falling), sink);
        }
    }

    /// The squares among `landing` that the king can step to in safety.
    #[inline(always)]
    fn king_steps(&self, us: Color, landing: Bitboard) -> Bitboard {
        let (board, king) = (self.board(), self.king(us));
        let steps = attacks::king(king) & landing;
        if steps.is_empty() {
            return steps;
        }
        let (theirs, approaches) = (board.by_color(!us), attacks::approaches(king));
        let without_king = board.occupied() ^ board.pieces(us, Role::King);
        let mut attacked = attacks::king(self.king(!us))
            | self.pawn_kind(!us).attacks(!us, board.pieces(!us, Role::Pawn));
        for from in theirs & board.by_role(Role::Knight) & approaches.knight {
            attacked |= attacks::knight(from);
        }
        for from in theirs & board.diagonal_sliders() & approaches.diagonal {
            attacked |= attacks::bishop(from, without_king);
        }
        for from in theirs & board.straight_sliders() & approaches.straight {
            attacked |= attacks::rook(from, without_king);
        }
        steps & !attacked
    }

    /// Where a piece other than the king must land so as not to leave it in check.
    #[inline(always)]
    fn check_answers(&self, us: Color) -> Bitboard {
        match self.checkers().first() {
            None => Bitboard::ALL,
            Some(_) if self.checkers().several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(us), checker) | self.checkers(),
        }
    }

    /// Where the piece on `from` may go without uncovering its king.
    #[inline(always)]
    fn pin_line(&self, us: Color, from: Square) -> Bitboard {
        if self.pinned().contains(from) {
            attacks::ray_through(self.king(us), from)
        } else {
            Bitboard::ALL
        }
    }
}

/// What the headings of a side's pawns share.
struct PawnMoves<'a> {
    position: &'a Position,
    us: Color,
    kind: PawnKind,
    wanted: Wanted,
    answers: Bitboard,
}

impl PawnMoves<'_> {
    /// All pawns' moves in one heading, `files` to the east. `king_line` is the line through the
    /// king in that heading: pawns pinned on it may still move.
    #[inline(always)]
    fn along(&self, direction: Direction, files: isize, king_line: Bitboard, sink: &mut impl Sink) {
        let (us, board, Wanted { noisy, quiet }) = (self.us, self.position.board(), self.wanted);
        let kind = self.kind;
        let advances = direction != Direction::Sideways;
        let steps = if advances {
            kind.step_set().has(direction)
        } else {
            kind.changes().has(Change::Sideways)
        };
        let captures = kind.capture_set().has(direction);
        if !(steps || captures && noisy) {
            return;
        }
        let offset = files + if advances { us.pick(8, -8) } else { 0 };
        let shift = |set: Bitboard| eastwards(if advances { set.forward(us) } else { set }, files);

        let pawns = self.free_along(king_line);
        let stepped = (shift(pawns) & !board.occupied()).only_if(steps);
        let taken = (shift(pawns) & board.by_color(!us)).only_if(captures);
        let last_rank = Bitboard::rank(us, 7);
        let targets = stepped.only_if(quiet) | taken.only_if(noisy);
        sink.pawn_moves(offset, targets & self.answers & !last_rank);
        if noisy && advances {
            sink.promotions(offset, (stepped | taken) & self.answers & last_rank);
        }
        if advances && kind.double_step_set().has(direction) {
            let halfway = stepped & kind.double_step_ranks(us).forward(us);
            let twice = shift(halfway) & !board.occupied() & self.answers;
            if quiet {
                sink.pawn_moves(2 * offset, twice & !last_rank);
            }
            if noisy && kind.changes().has(Change::Torpedo) {
                sink.promotions(2 * offset, twice & last_rank);
            }
        }
    }

    /// Like [`along`](Self::along), for steps backwards.
    #[inline(always)]
    fn back(&self, direction: Direction, files: isize, king_line: Bitboard, sink: &mut impl Sink) {
        if self.kind.step_set().has(direction) {
            let behind = eastwards(self.free_along(king_line).forward(!self.us), files);
            let closed = self.position.board().occupied() | Bitboard::rank(self.us, 0);
            sink.pawn_moves(files + self.us.pick(-8, 8), behind & !closed & self.answers);
        }
    }

    #[inline(always)]
    fn free_along(&self, king_line: Bitboard) -> Bitboard {
        self.position.board().pieces(self.us, Role::Pawn) & (!self.position.pinned() | king_line)
    }
}

#[inline(always)]
fn eastwards(squares: Bitboard, files: isize) -> Bitboard {
    match files {
        0 => squares,
        1 => squares.east(),
        _ => squares.west(),
    }
}
