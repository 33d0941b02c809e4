//! The same games in other forms, or with spoilt scores, must give the weights of the sound ones.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use berolina_engine::{Limits, Model, Searcher, Weights};
use berolina_fit::linear::Tuner;
use berolina_fit::{Corpus, network};
use berolina_io::{ContentHash, Control, Random};
use berolina_records::{Ending, GameRecord, LabelledPosition, Ply, ReadOptions, pgn};
use berolina_rules::{Color, Game, GameResult, Score, Variant};
use tempfile::TempDir;

use crate::support::*;

/// Games at a hundred nodes a move, each between `a` and `b`, who take turns at being White.
/// Three lines or fewer would not be known for a game.
static GAMES: LazyLock<Vec<GameRecord>> = LazyLock::new(|| {
    (0..120).map(play).filter(|game| game.quiet_positions().count() > 3).collect()
});

fn play(index: u64) -> GameRecord {
    let variant = Variant::berolina();
    let start = *walk(&variant, &mut Random::new(11, index), 9).last().unwrap();
    let (mut game, mut record) = (Game::new(start), GameRecord::new(variant.clone(), start));
    let mut searcher = Searcher::new(Weights::builtin(&variant), 1);
    let mut result = GameResult::Draw;
    while game.outcome().is_none() {
        let found =
            searcher.search(&game, &Limits::nodes(100), &AtomicBool::new(false), &mut |_| {});
        let (mut ply, turn) = (Ply::new(found.best_move.unwrap()), game.position().turn());
        ply.score = Some(found.score);
        record.push(ply);
        game.play(ply.mv);
        if found.score.to_centipawns() > 800 {
            result = turn.pick(GameResult::WhiteWins, GameResult::BlackWins);
            break;
        }
    }
    record.set_player(Color::White, ["a", "b"][index as usize % 2]);
    record.set_player(Color::Black, ["b", "a"][index as usize % 2]);
    record.finish(Some(result), Ending::Unfinished);
    record
}

fn lines() -> Vec<LabelledPosition> {
    GAMES.iter().flat_map(GameRecord::quiet_positions).collect()
}

fn shuffled(mut lines: Vec<LabelledPosition>, seed: u64) -> Vec<LabelledPosition> {
    Random::new(seed, 0).shuffle(&mut lines);
    lines
}

/// The lines with each score replaced, given its place.
fn rescored(score: impl Fn(usize, i32) -> Option<i32>) -> Vec<LabelledPosition> {
    let mut lines = lines();
    for (place, line) in lines.iter_mut().enumerate() {
        line.score = score(place, line.score.unwrap());
    }
    lines
}

struct Files(TempDir, AtomicU32);

impl Files {
    fn new() -> Self {
        Self(TempDir::new().unwrap(), AtomicU32::new(0))
    }

    fn write(&self, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(self.1.fetch_add(1, Ordering::Relaxed).to_string());
        std::fs::write(&path, contents).unwrap();
        path
    }

    fn labelled(&self, lines: &[LabelledPosition]) -> PathBuf {
        let text = |line: &LabelledPosition| {
            format!("{line} {}\n", line.score.map(|it| it.to_string()).unwrap_or_default())
        };
        self.write(lines.iter().map(text).collect::<String>())
    }

    /// The games, with the opposite score wherever `is_reversed` says so of a player and a colour.
    fn pgn(&self, is_reversed: impl Fn(&str, Color) -> bool) -> PathBuf {
        let mut text = Vec::new();
        for game in GAMES.iter() {
            let mut copy = GameRecord::new(game.variant().clone(), *game.start());
            Color::ALL.iter().for_each(|&color| copy.set_player(color, game.player(color)));
            for (position, &(mut ply)) in game.positions() {
                if is_reversed(game.player(position.turn()), position.turn()) {
                    ply.score = ply.score.map(|score| match score {
                        Score::Centipawns(score) => Score::Centipawns(-score),
                        Score::Mate(moves) => Score::Mate(-moves),
                    });
                }
                copy.push(ply);
            }
            copy.finish(game.result(), game.ending());
            pgn::write(&mut text, &copy).unwrap();
        }
        self.write(text)
    }
}

/// The positions read, and hashes of the weights and of the network that they give.
fn fitted_with(paths: &[PathBuf], lookahead: f64) -> (u64, [ContentHash; 2]) {
    let (start, control) = (Weights::material(&Variant::berolina()), Control::default());
    let options = ReadOptions::default().with_variant(Some(Variant::berolina()));
    let linear = settings(|s| (s.epochs, s.validation, s.lookahead) = (2, 0.0, lookahead));
    let tuner = Tuner::new(&start, &linear, 1, 1).unwrap();
    let data = tuner.read(paths, &options, &control).unwrap();
    let weights = Model::from(tuner.fit(&data, &control).unwrap().weights());

    let mut small = network::Settings::default();
    (small.hidden, small.epochs, small.validation, small.lookahead) = (Some(32), 1, 0.0, lookahead);
    let trainer = network::Trainer::new(&start.into(), &small, 1, 1).unwrap();
    let samples = trainer.read(Corpus::open(paths, &options).unwrap(), &control).unwrap();
    let network = trainer.fit(&samples, None, &control).unwrap().network;
    (data.positions(), [weights.fingerprint(), network.fingerprint()])
}

fn fitted(paths: &[PathBuf]) -> (u64, [ContentHash; 2]) {
    fitted_with(paths, 0.75)
}

#[test]
fn positions_in_the_order_of_play_give_the_weights_of_their_games() {
    let files = Files::new();
    let (games, ordered) = ([files.pgn(|_, _| false)], [files.labelled(&lines())]);
    assert_eq!(fitted(&ordered), fitted(&games));
    assert_ne!(fitted(&ordered), fitted_with(&ordered, 0.0));

    let mixed = [files.labelled(&shuffled(lines(), 1))];
    assert_eq!(fitted(&mixed), fitted_with(&mixed, 0.0));
}

#[test]
fn a_label_counts_once_in_any_order_and_format() {
    let (files, all) = (Files::new(), lines());
    let (part, whole, games) = (&all[..2000], files.labelled(&all), files.pgn(|_, _| false));
    let once = fitted(std::slice::from_ref(&whole));
    assert_eq!(fitted(&[whole.clone(), files.labelled(part)]), once);
    assert_eq!(fitted(&[games, whole.clone()]), once);
    assert_eq!(fitted(&[files.labelled(&shuffled(part.to_vec(), 1)), whole]).0, once.0);
    assert_eq!(fitted(&[files.labelled(&shuffled(all.repeat(2), 2))]).0, once.0);
}

#[test]
fn a_bare_position_counts_as_often_as_one_file_has_it() {
    let files = Files::new();
    let text = "4k3/4p3/8/8/8/8/4P3/4K3 b - - [1.0]\n".repeat(1200);
    assert_eq!(fitted(&[files.write(&text), files.write(&text)]).0, 1200);
}

#[test]
fn scores_that_mean_nothing_count_as_absent() {
    let files = Files::new();
    let fit =
        |score: &dyn Fn(usize, i32) -> Option<i32>| fitted(&[files.labelled(&rescored(score))]);
    let unscored = fit(&|_, _| None);
    assert_ne!(fit(&|_, score| Some(score)), unscored);
    assert_eq!(fit(&|_, _| Some(0)), unscored);
    assert_eq!(fit(&|_, _| Some(100)), unscored);
    assert_eq!(fit(&|place, _| Some((place * 37 % 601) as i32 - 300)), unscored, "noise");
    assert_eq!(fit(&|_, score| Some(score / 100)), unscored, "whole pawns");

    for marker in [32_002, -32_768, 9999, 0] {
        let marked = |place: usize, score| if place.is_multiple_of(5) { marker } else { score };
        let absent = fit(&|place, score| Some(marked(place, score)).filter(|&it| it != marker));
        assert_eq!(fit(&|place, score| Some(marked(place, score))), absent, "{marker}");
    }
}

#[test]
fn a_frequent_score_that_the_results_bear_out_is_kept() {
    let files = Files::new();
    let capped = rescored(|_, score| Some(score.clamp(-400, 400)));
    let without = rescored(|_, score| Some(score).filter(|score| score.abs() < 400));
    assert_ne!(fitted(&[files.labelled(&capped)]), fitted(&[files.labelled(&without)]));
}

#[test]
fn scores_from_the_wrong_side_are_turned() {
    let files = Files::new();
    let sound = fitted(&[files.pgn(|_, _| false)]);
    assert_eq!(fitted(&[files.pgn(|_, color| color == Color::Black)]), sound, "all for White");
    assert_eq!(fitted(&[files.pgn(|name, color| (name, color) == ("a", Color::Black))]), sound);
    assert_eq!(fitted(&[files.pgn(|_, _| true)]), sound, "all for the opponent");
}
