use std::fs;
use std::path::Path;

use berolina_engine::Weights;
use berolina_io::Control;
use berolina_play::{Duel, Error, Limit, Openings, PlayerSpec, RandomOpenings, SelfPlay, Summary};
use berolina_records::GamesReader;
use berolina_rules::Variant;
use tempfile::tempdir;

fn player(variant: &Variant, nodes: u64) -> PlayerSpec {
    PlayerSpec::builtin("plain", Weights::material(variant), Limit::nodes(nodes))
}

fn self_play(path: &Path, games: u64, nodes: u64, threads: usize) -> Result<Summary, Error> {
    let variant = Variant::parse("berolina-vs-sergeant", &[]).unwrap();
    let mut job = SelfPlay::by(&variant, player(&variant, nodes), 1, games);
    job.threads = threads;
    job.run(path, &Openings::random(&variant, 1, RandomOpenings::default()), &Control::default())
}

#[test]
fn threads_cuts_and_extensions_leave_the_bytes_as_they_are() {
    let scratch = tempdir().unwrap();
    let [whole, other] = ["whole", "other"].map(|name| scratch.path().join(name));
    let summary = self_play(&whole, 6, 100, 1).unwrap();
    let bytes = fs::read(&whole).unwrap();
    let games: Vec<_> = GamesReader::open(&whole).unwrap().map(Result::unwrap).collect();
    assert_eq!(summary.positions, games.iter().map(|game| game.plies().len() as u64).sum::<u64>());
    assert_eq!(summary.white_wins + summary.draws + summary.black_wins, 6);

    self_play(&other, 2, 100, 2).unwrap();
    assert_eq!(self_play(&other, 6, 100, 3).unwrap().resumed_games, 2);
    assert_eq!(fs::read(&other).unwrap(), bytes);
    for kept in [0, 5, bytes.len() / 2, bytes.len() - 1] {
        fs::write(&other, &bytes[..kept]).unwrap();
        assert_eq!(self_play(&other, 6, 100, 2).unwrap().nodes, summary.nodes);
        assert_eq!(fs::read(&other).unwrap(), bytes);
    }
}

#[test]
fn another_runs_file_is_refused_untouched() {
    let scratch = tempdir().unwrap();
    let path = scratch.path().join("run.games");
    self_play(&path, 2, 50, 1).unwrap();
    let bytes = fs::read(&path).unwrap();
    assert!(self_play(&path, 2, 60, 1).unwrap_err().to_string().contains("`nodes`"));
    assert!(matches!(self_play(&path, 1, 50, 1), Err(Error::FewerGames { stored: 2, .. })));
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn a_duel_is_level_between_twins_and_won_by_the_deeper_search() {
    let scratch = tempdir().unwrap();
    let variant = Variant::berolina();
    let openings = Openings::random(&variant, 1, RandomOpenings::default());
    let duel = |name, nodes: [u64; 2]| {
        let duel = Duel::between(&variant, nodes.map(|nodes| player(&variant, nodes)), 1, 6);
        duel.run(scratch.path().join(name), &openings, &Control::default()).unwrap()
    };
    assert_eq!(duel("twins", [100, 100]).counts(), [0, 0, 6, 0, 0]);
    let odds = duel("odds", [2000, 1]);
    assert!(odds.estimate().unwrap().elo() > 70.4, "{odds:?}");
    assert_eq!(duel("odds", [2000, 1]), odds);
}

#[test]
fn a_duel_counts_a_repeated_pair_once() {
    let (scratch, variant) = (tempdir().unwrap(), Variant::berolina());
    let mut settings = RandomOpenings::default();
    settings.plies = 0;
    let duel = Duel::between(&variant, [200, 50].map(|nodes| player(&variant, nodes)), 1, 3);
    let openings = Openings::random(&variant, 1, settings);
    let pairs = duel.run(scratch.path().join("duel"), &openings, &Control::default()).unwrap();
    assert_eq!(pairs.pairs(), 1);
}
