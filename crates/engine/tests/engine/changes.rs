//! What the engine knows of endings must follow the rules.

use std::sync::atomic::AtomicBool;

use berolina_engine::{Limits, Model, Score, Searcher, Weights};
use berolina_rules::Game;

use crate::{position, variant};

fn search(name: &str, fen: &str) -> Score {
    let mut searcher = Searcher::new(Weights::builtin(&variant(name)), 1);
    let (game, stop) = (Game::new(position(name, fen)), AtomicBool::new(false));
    searcher.search(&game, &Limits::depth(10), &stop, &mut |_| {}).score
}

#[test]
fn stalemate_is_sought_where_it_wins() {
    // With three men and with more: the pawn on a4 is blocked.
    for fen in ["7k/7P/8/6K1/8/8/8/8 w - -", "7k/7P/8/6K1/p7/P7/8/8 w - -"] {
        assert_eq!(search("chess+stalemate-wins", fen), Score::Mate(1), "{fen}");
    }
    assert_eq!(search("chess", "7k/7P/8/6K1/8/8/8/8 w - -"), Score::Centipawns(0));
}

#[test]
fn a_bare_king_can_win_by_stalemate() {
    let fen = "8/8/8/8/8/8/p2K4/k7 w - -";
    assert_eq!(search("chess+stalemate-wins", fen), Score::Mate(1));
    let after = position("chess+stalemate-wins", "8/8/8/8/8/8/p1K5/k7 b - -");
    assert!(Weights::builtin(&variant("chess+stalemate-wins")).evaluate(&after) > 1000);
}

#[test]
fn a_torpedo_outruns_the_king() {
    // The king is inside the square of the pawn.
    let fen = "8/8/8/4k3/P7/8/8/7K w - -";
    assert_eq!(search("chess", fen), Score::Centipawns(0));
    assert!(matches!(search("chess+torpedo", fen), Score::Mate(1..)));
}

#[test]
fn a_pawn_that_can_step_aside_is_not_held_by_the_orthodox_table() {
    // A rook's pawn draws, unless it can leave its file.
    let fen = "k7/8/1K6/P7/8/8/8/8 w - -";
    assert_eq!(search("chess", fen), Score::Centipawns(0));
    assert!(search("chess+sideways", fen).to_centipawns() > 500);
}

#[test]
fn a_changed_variant_borrows_the_network_of_its_pawns_and_says_so() {
    let model = Model::default_for(&variant("berolina+back"));
    assert!(model.fits(&variant("berolina+back")));
    assert_eq!(model.borrowing(), Some("berolina+back borrows the network of berolina"));
    let linear = berolina_engine::Weights::builtin(&model.variant());
    assert_eq!(linear.borrowing(), Some("berolina+back borrows the weights of berolina"));
    let print = |name| Model::default_for(&variant(name)).fingerprint();
    assert_ne!(print("berolina+back"), print("berolina"));
    assert_ne!(print("berolina+stalemate-wins"), print("berolina"));
}
