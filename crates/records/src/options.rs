//! What a reader cannot learn from the file.

use berolina_rules::{Pawn, Variant};

/// How to read files that do not say everything themselves.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(crate) variant: Option<Variant>,
    pub(crate) pawns: Vec<Pawn>,
    pub(crate) skip_bad: bool,
    pub(crate) side_to_move: bool,
    pub(crate) comments: bool,
}

impl ReadOptions {
    /// The variant of games that name none. Without one, they are orthodox chess.
    #[must_use]
    pub fn with_variant(self, variant: Option<Variant>) -> Self {
        Self { variant, ..self }
    }

    /// The variant given to [`with_variant`](Self::with_variant).
    pub fn variant(&self) -> Option<&Variant> {
        self.variant.as_ref()
    }

    /// The user's own pawns, for games that name one without defining it.
    #[must_use]
    pub fn with_pawns(self, pawns: &[Pawn]) -> Self {
        Self { pawns: pawns.to_vec(), ..self }
    }

    /// Passes over each game or labelled position that cannot be read, and counts it in a note.
    /// A file that cannot be opened or unpacked, or is of the wrong type, is still an error.
    #[must_use]
    pub fn with_skip_bad(self, skip_bad: bool) -> Self {
        Self { skip_bad, ..self }
    }

    /// Takes the results and scores of labelled positions to be for the side to move, and turns
    /// them into White's. c-chess-cli's `FEN,score,result` needs this.
    #[must_use]
    pub fn with_side_to_move(self, side_to_move: bool) -> Self {
        Self { side_to_move, ..self }
    }

    /// The value given to [`with_side_to_move`](Self::with_side_to_move).
    pub fn side_to_move(&self) -> bool {
        self.side_to_move
    }

    /// Keeps the prose of PGN as each game's [`comments`](crate::GameRecord::comments).
    #[must_use]
    pub fn with_comments(self, comments: bool) -> Self {
        Self { comments, ..self }
    }
}
