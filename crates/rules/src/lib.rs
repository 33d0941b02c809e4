//! Positions, legal moves, outcomes, FEN and SAN.
