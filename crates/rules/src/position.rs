use std::fmt;

use crate::castling::CastlingRights;
use crate::{
    Bitboard, Board, Change, Color, Move, PawnKind, Piece, Role, Rules, Square, attacks, zobrist,
};

/// A right to capture en passant. After a diagonal double step, neither square implies the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EnPassant {
    pub(crate) skipped: Square,
    pub(crate) pawn: Square,
}

/// A legal position, without its history. It is small: [`play`](Position::play) returns a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    board: Board,
    hash: u64,
    pawn_hash: u64,
    checkers: Bitboard,
    pinned: Bitboard,
    rules: Rules,
    turn: Color,
    pub(crate) castling: CastlingRights,
    /// Present only if the capture is legal.
    pub(crate) en_passant: Option<EnPassant>,
    pub(crate) halfmove_clock: u16,
    pub(crate) fullmove_number: u16,
}

impl Position {
    /// The usual starting position.
    pub const START_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

    /// Derives the hashes, checks and pins of a board that has both kings.
    pub(crate) fn assemble(
        rules: Rules,
        board: &Board,
        turn: Color,
        castling: CastlingRights,
    ) -> Position {
        let mut position = Position {
            board: *board,
            hash: zobrist::castling(castling) ^ turn.pick(0, zobrist::BLACK_TO_MOVE),
            pawn_hash: 0,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            rules,
            turn,
            castling,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        };
        for square in board.occupied() {
            if let Some(Piece { color, role }) = board.piece_at(square) {
                position.toggle_hashes(color, role, square);
            }
        }
        position.find_checks_and_pins(turn);
        position
    }

    /// Where the pieces stand.
    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The rules of the game.
    #[inline(always)]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// How one side's pawns move.
    #[inline(always)]
    pub fn pawn_kind(&self, color: Color) -> PawnKind {
        self.rules.pawn(color)
    }

    /// The square of one side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.board.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// The pieces of the side to move that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// A Zobrist hash of all that the repetition rule compares.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// A Zobrist hash of the pawns alone.
    #[inline(always)]
    pub fn pawn_hash(&self) -> u64 {
        self.pawn_hash
    }

    /// The half-moves since the last capture, or pawn's move that cannot be undone.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move to be played, from 1.
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number.into()
    }

    /// Whether either side keeps a right to castle.
    pub fn has_castling_rights(&self) -> bool {
        self.castling != CastlingRights::default()
    }

    /// The square of the pawn that can be taken en passant.
    #[inline(always)]
    pub fn en_passant_pawn(&self) -> Option<Square> {
        self.en_passant.map(|right| right.pawn)
    }

    /// What a legal move moves: the king in castling, and the pawn in a promotion.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Role {
        self.board.role_at(mv.from()).unwrap_or(Role::King)
    }

    /// What a legal move captures.
    #[inline(always)]
    pub fn captured(&self, mv: Move) -> Option<Role> {
        if mv.is_special() {
            return mv.is_en_passant().then_some(Role::Pawn);
        }
        self.board.role_at(mv.to())
    }

    /// Whether a legal move captures or promotes.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.captured(mv).is_some() || mv.promotion().is_some()
    }

    /// The pieces of `color` that attack `target`, were only `occupied` in the sliders' way.
    #[inline(always)]
    pub fn attackers(&self, color: Color, target: Square, occupied: Bitboard) -> Bitboard {
        let board = &self.board;
        let pawns = self.rules.pawn(color).attackers_of(color, target);
        board.by_color(color)
            & (pawns & board.by_role(Role::Pawn)
                | attacks::knight(target) & board.by_role(Role::Knight)
                | attacks::king(target) & board.by_role(Role::King)
                | attacks::bishop(target, occupied) & board.diagonal_sliders()
                | attacks::rook(target, occupied) & board.straight_sliders())
    }

    /// Whether only kings remain, with one minor piece or with bishops all on one square colour.
    /// Where stalemate wins, any man is enough.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        let board = &self.board;
        if (board.by_role(Role::Pawn) | board.straight_sliders()).any() {
            return false;
        }
        if self.rules.has(Change::StalemateWins) {
            return board.occupied() == board.by_role(Role::King);
        }
        let (knights, bishops) = (board.by_role(Role::Knight), board.by_role(Role::Bishop));
        let one_colour = !bishops.meets(Bitboard::DARK) || !bishops.meets(!Bitboard::DARK);
        !(knights | bishops).several() || knights.is_empty() && one_colour
    }

    /// The position after `mv`, which must be legal here; otherwise the result is meaningless.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: Move) -> Position {
        let mut next = *self;
        next.play_in_place(mv);
        next
    }

    /// Like [`play`](Position::play), without the copy.
    #[inline(always)]
    pub fn play_in_place(&mut self, mv: Move) {
        let (us, role) = (self.turn, self.mover(mv));
        let old_right = self.hand_over();
        if role == Role::King && mv.is_castling() {
            self.castle(us, mv);
        } else {
            self.move_man(us, role, mv, old_right);
        }
        let rights = self.castling.after(us, role, mv);
        if rights != self.castling {
            self.hash ^= zobrist::castling(self.castling) ^ zobrist::castling(rights);
            self.castling = rights;
        }
        self.find_checks_and_pins(!us);
    }

    #[inline(always)]
    fn move_man(&mut self, us: Color, role: Role, mv: Move, old_right: Option<EnPassant>) {
        let (from, to) = (mv.from(), mv.to());
        if let Some(victim) = self.board.role_at(to) {
            self.remove(!us, victim, to);
            self.halfmove_clock = 0;
        }
        self.remove(us, role, from);
        self.put(us, mv.promotion().unwrap_or(role), to);
        if role != Role::Pawn {
            return;
        }
        let kind = self.rules.pawn(us);
        if !kind.can_return() || !can_be_undone(kind, mv) {
            self.halfmove_clock = 0;
        }
        if from.rank().abs_diff(to.rank()) == 2 && mv.promotion().is_none() {
            let skipped = Square::from_index((from.index() + to.index()) / 2);
            self.offer_en_passant(EnPassant { skipped, pawn: to });
        } else if let Some(right) = old_right.filter(|_| mv.is_en_passant()) {
            self.remove(!us, Role::Pawn, right.pawn);
        }
    }

    /// Both men leave before either lands, since each may take the other's square.
    #[inline(always)]
    fn castle(&mut self, us: Color, mv: Move) {
        let castling = mv.as_castling();
        self.remove(us, Role::King, castling.king);
        self.remove(us, Role::Rook, castling.rook);
        self.put(us, Role::King, castling.king_to());
        self.put(us, Role::Rook, castling.rook_to());
    }

    /// The position with the other side to move, as after a null move; none when in check.
    #[inline(always)]
    pub fn pass(&self) -> Option<Position> {
        if self.in_check() {
            return None;
        }
        let mut next = *self;
        next.hand_over();
        next.find_checks_and_pins(next.turn);
        Some(next)
    }

    /// The same position with the board turned over and the armies' colours exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Position {
        let flip = |square: Square| square.relative_to(Color::Black);
        let mut board = Board::EMPTY;
        for square in Square::all() {
            let piece = self.board.piece_at(square);
            board.set(flip(square), piece.map(|piece| Piece { color: !piece.color, ..piece }));
        }
        let rights = CastlingRights(self.castling.0.swap_bytes());
        let mut mirrored = Position::assemble(self.rules.swapped(), &board, !self.turn, rights);
        if let Some(EnPassant { skipped, pawn }) = self.en_passant {
            mirrored.offer_en_passant(EnPassant { skipped: flip(skipped), pawn: flip(pawn) });
        }
        mirrored.halfmove_clock = self.halfmove_clock;
        mirrored.fullmove_number = self.fullmove_number;
        mirrored
    }

    /// Gives the turn to the other side, and returns the en passant right that lapses.
    #[inline(always)]
    fn hand_over(&mut self) -> Option<EnPassant> {
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(self.turn.pick(0, 1));
        self.turn = !self.turn;
        self.hash ^= zobrist::BLACK_TO_MOVE;
        let lapsed = self.en_passant.take()?;
        self.hash ^= zobrist::en_passant(lapsed.skipped, lapsed.pawn);
        Some(lapsed)
    }

    /// Records the right if the side to move can use it.
    #[inline(always)]
    pub(crate) fn offer_en_passant(&mut self, right: EnPassant) {
        let posts = self.rules.pawn(self.turn).attackers_of(self.turn, right.skipped);
        if posts.meets(self.board.pieces(self.turn, Role::Pawn))
            && self.en_passant_takers(right).any()
        {
            self.en_passant = Some(right);
            self.hash ^= zobrist::en_passant(right.skipped, right.pawn);
        }
    }

    /// The pawns of the side to move that can legally use `right`.
    #[inline(never)]
    pub(crate) fn en_passant_takers(&self, right: EnPassant) -> Bitboard {
        let (us, kind) = (self.turn, self.rules.pawn(self.turn));
        let (skipped, victim) = (Bitboard::of(right.skipped), Bitboard::of(right.pawn));
        let candidates = kind.attackers_of(us, right.skipped) & self.board.pieces(us, Role::Pawn);
        let mut takers = Bitboard::EMPTY;
        for from in candidates.only_if(kind.takes_en_passant()) {
            // Two pawns leave their squares at once, so the cached pins do not decide this.
            let occupied = self.board.occupied() ^ Bitboard::of(from) ^ victim | skipped;
            let checkers = self.attackers(!us, self.king(us), occupied) & !victim;
            takers |= Bitboard::of(from).only_if(checkers.is_empty());
        }
        takers
    }

    #[inline(always)]
    fn put(&mut self, color: Color, role: Role, square: Square) {
        self.board.put(color, role, square);
        self.toggle_hashes(color, role, square);
    }

    #[inline(always)]
    fn remove(&mut self, color: Color, role: Role, square: Square) {
        self.board.remove(color, role, square);
        self.toggle_hashes(color, role, square);
    }

    #[inline(always)]
    fn toggle_hashes(&mut self, color: Color, role: Role, square: Square) {
        let key = zobrist::piece(color, role, square);
        self.hash ^= key;
        self.pawn_hash ^= if role == Role::Pawn { key } else { 0 };
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self, us: Color) {
        let (board, king) = (&self.board, self.king(us));
        let theirs = board.by_color(!us);
        let pawns = self.rules.pawn(!us).attackers_of(!us, king) & board.by_role(Role::Pawn);
        let mut checkers = theirs & (pawns | attacks::knight(king) & board.by_role(Role::Knight));
        let mut pinned = Bitboard::EMPTY;

        let diagonals = attacks::rising_diagonal(king) | attacks::falling_diagonal(king);
        let straights = Bitboard::file(king.file()) | Bitboard::rank(Color::White, king.rank());
        let aligned = diagonals & board.diagonal_sliders() | straights & board.straight_sliders();
        for slider in theirs & aligned {
            let screen = attacks::between(king, slider) & board.occupied();
            checkers |= Bitboard::of(slider).only_if(screen.is_empty());
            pinned |= screen.only_if(!screen.several());
        }
        self.pinned = pinned & board.by_color(us);
        self.checkers = checkers;
    }
}

/// Whether a pawn that can return could take back this move, were it no plain capture.
#[inline(never)]
fn can_be_undone(kind: PawnKind, mv: Move) -> bool {
    let is_step = mv.promotion().is_none() && !mv.is_en_passant();
    is_step && (kind.changes().has(Change::Back) || mv.from().rank() == mv.to().rank())
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").field("fen", &self.fen()).field("rules", &self.rules).finish()
    }
}
