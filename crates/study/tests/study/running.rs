use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use berolina_engine::{Limits, Searcher, Weights};
use berolina_io::{Control, Event};
use berolina_records::{GameRecord, GamesReader, Shard};
use berolina_rules::{Color, Game, Role, Variant};
use berolina_study::Error;
use berolina_study::balance::{Budget, EngineSource, Plan, Study};
use tempfile::tempdir;

pub(crate) fn tiny(games: u64) -> Plan {
    let mut plan = Plan::default();
    plan.set_nodes(&[30, 60]);
    plan.set_games(games);
    (plan.openings.depth, plan.engines) = (1, EngineSource::Material);
    plan
}

fn study(plan: &Plan) -> Study {
    Study::new(&[Variant::chess(), Variant::berolina()], plan, 1).unwrap()
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = PathBuf::from(path.file_name().unwrap());
        if path.is_dir() {
            found.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            found.insert(name, fs::read(&path).unwrap());
        }
    }
    found
}

#[track_caller]
fn assert_same(one: &Path, other: &Path) {
    let (one, other) = (files(one), files(other));
    assert!(one.keys().eq(other.keys()), "{:?}\n{:?}", one.keys(), other.keys());
    one.iter().for_each(|(name, bytes)| assert!(other[name] == *bytes, "{name:?} differs"));
}

pub(crate) fn games(folder: &Path, name: &str) -> Vec<GameRecord> {
    GamesReader::open(folder.join(format!("games/{name}.games")))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn threads_shards_and_extension_all_give_the_same_bytes() {
    let (quiet, scratch) = (Control::default(), tempdir().unwrap());
    let [whole, sharded, extended] =
        ["whole", "sharded", "extended"].map(|name| scratch.path().join(name));
    let mut full = study(&tiny(6));
    full.threads = 1;
    full.run(&whole, &quiet).unwrap();

    full.threads = 3;
    let shard = |index| full.play_shard(&sharded, Shard::new(index, 3).unwrap(), &quiet);
    assert!(matches!(shard(0), Err(Error::NotReady { .. })));
    full.provide_engines(&sharded, &quiet).unwrap();
    shard(2).and(shard(0)).unwrap();
    assert!(full.run(&sharded, &quiet).unwrap_err().to_string().contains("shard 1/3 is missing"));
    shard(1).unwrap();
    full.run(&sharded, &quiet).unwrap();
    assert_same(&whole, &sharded);

    let mut smaller = tiny(2);
    smaller.budgets.remove(0);
    Study::new(&[Variant::chess()], &smaller, 1).unwrap().run(&extended, &quiet).unwrap();
    full.run(&extended, &quiet).unwrap();
    assert_same(&whole, &extended);
}

#[test]
fn other_settings_are_refused_by_name() {
    let (quiet, scratch) = (Control::default(), tempdir().unwrap());
    study(&tiny(4)).set_up(scratch.path(), &quiet).unwrap();
    let refusal = |change: fn(&mut Plan)| {
        let mut plan = tiny(4);
        change(&mut plan);
        study(&plan).set_up(scratch.path(), &quiet).unwrap_err().to_string()
    };
    assert!(refusal(|plan| plan.margin = 0.1).contains("`margin` was 0.05 and is now 0.1"));
    assert!(refusal(|plan| plan.primary_nodes = Some(30)).contains("`primary_nodes`"));
    assert!(
        refusal(|plan| plan.set_games(2))
            .contains("`budgets.60` was 4 and is now 2; it may only grow")
    );
    assert!(
        refusal(|plan| plan.engines = EngineSource::Train).contains("`engines.berolina.source`")
    );
}

#[test]
fn an_interrupted_study_can_be_reported_as_unfinished() {
    let scratch = tempdir().unwrap();
    let (outer, steps) = (Control::default(), AtomicU64::new(0));
    let canceller = outer.clone();
    let control = outer.with_listener(move |event| {
        if matches!(event, Event::Progress { .. }) && steps.fetch_add(1, Ordering::Relaxed) == 6 {
            canceller.cancel();
        }
    });
    let study = study(&tiny(4));
    assert!(matches!(study.run(scratch.path(), &control), Err(Error::Cancelled(_))));
    let summary = Study::report_stored(scratch.path(), &Control::default()).unwrap();
    assert!((1..study.games() - 3).contains(&summary.missing_games));
    assert!(summary.to_string().contains("This study is unfinished"));
}

#[test]
fn a_folder_of_the_first_version_is_still_reported() {
    let scratch = tempdir().unwrap();
    fs::write(scratch.path().join("run.json"), include_str!("data/run-v1.json")).unwrap();
    Study::report_stored(scratch.path(), &Control::default()).unwrap();
    let read = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let mut written = read(&fs::read_to_string(scratch.path().join("summary.json")).unwrap());
    for sample in written["samples"].as_array_mut().unwrap() {
        let sample = sample.as_object_mut().unwrap();
        assert_eq!(sample.remove("start").unwrap(), "the usual start");
        assert_eq!(sample.remove("by_opening_rule").unwrap().as_array().unwrap().len(), 1);
    }
    let first = read(include_str!("data/summary-v1.json"));
    for key in ["version", "preview", "missing_games", "seed", "margin", "samples"] {
        assert_eq!(written[key], first[key], "{key}");
    }
}

#[test]
fn openings_are_varied_and_near_best_and_games_are_played_out() {
    let scratch = tempdir().unwrap();
    let mut plan = tiny(20);
    plan.set_nodes(&[30]);
    (plan.doubling.games, plan.openings.depth) = (0, 2);
    let variant = Variant::berolina();
    Study::new(std::slice::from_ref(&variant), &plan, 1)
        .unwrap()
        .run(scratch.path(), &Control::default())
        .unwrap();

    let (mut openings, mut searcher) =
        (HashSet::new(), Searcher::new(Weights::material(&variant), 1));
    let mut worst_losses = 0;
    for record in games(scratch.path(), "berolina.30") {
        let mut game = Game::new(*record.start());
        for (number, ply) in record.plies().iter().enumerate() {
            if number < record.opening_plies() {
                let mut score = |only: &[_]| {
                    let mut limits = Limits::depth(2);
                    limits.root_moves = only.to_vec();
                    searcher
                        .search(&game, &limits, &false.into(), &mut |_| {})
                        .score
                        .to_centipawns()
                };
                worst_losses += usize::from(score(&[]) - score(&[ply.mv]) >= 100);
            } else if number == record.opening_plies() {
                openings.insert(game.position().hash());
            }
            game.play(ply.mv);
        }
        assert_eq!(
            (record.opening_plies(), game.outcome().map(|outcome| outcome.result())),
            (8, record.result())
        );
    }
    assert_eq!(openings.len(), 20);
    assert!(worst_losses <= 2, "{worst_losses} of 160 opening moves gave a pawn away");

    let first_moves: HashSet<_> = games(scratch.path(), "berolina.first-moves-7")
        .iter()
        .map(|game| game.plies()[0].mv)
        .collect();
    assert_eq!(first_moves.len(), 30);
    for game in games(scratch.path(), "berolina.odds-30") {
        let counts = |color| Role::ALL.map(|role| game.start().board().pieces(color, role).count());
        assert_ne!(counts(Color::White), counts(Color::Black));
    }
}

#[test]
fn a_variants_own_budgets_can_be_added_later_and_give_it_a_trend() {
    let (quiet, scratch) = (Control::default(), tempdir().unwrap());
    let mut plan = tiny(4);
    plan.set_nodes(&[30]);
    study(&plan).run(scratch.path(), &quiet).unwrap();
    plan.variant_budgets
        .insert("Berolina Chess".into(), vec![Budget::new(30, 6), Budget::new(120, 2)]);
    let summary = study(&plan).run(scratch.path(), &quiet).unwrap();
    let sizes: Vec<_> =
        summary.samples.iter().map(|it| (&*it.variant, it.nodes.unwrap(), it.games)).collect();
    assert_eq!(sizes, [("chess", 30, 4), ("berolina", 30, 6), ("berolina", 120, 2)]);

    let [trend, ..] = &summary.trends[..] else { panic!("two budgets give a trend") };
    let [low, high] = [1, 2].map(|place| summary.samples[place].white_score.unwrap());
    assert_eq!(
        (&*trend.variant, trend.measure, trend.against_control),
        ("berolina", "white_score", None)
    );
    assert!((trend.per_doubling.value() - (high - low) / 2.0).abs() < 1e-12);
}

#[test]
fn extra_moves_are_two_of_whites_for_unlike_armies_and_their_own_kinds() {
    let scratch = tempdir().unwrap();
    let mut plan = tiny(2);
    plan.set_nodes(&[30]);
    (plan.odds.games, plan.doubling.games, plan.extra_moves.games) = (0, 0, 4);
    let names = ["chess", "berolina", "berolina-vs-chess", "chess-vs-berolina", "sergeant"];
    let variants = names.map(|name| Variant::parse(name, &[]).unwrap());
    let study = Study::new(&variants, &plan, 1).unwrap();
    assert_eq!(study.games(), 5 * 2 + 4 * 4);
    study.run(scratch.path(), &Control::default()).unwrap();

    for (name, variant) in names.iter().zip(&variants).take(4) {
        let usual = variant.start();
        let twice = |first| {
            let again = usual.play(first).pass().unwrap();
            again
                .legal_moves()
                .iter()
                .map(|&second| *again.play(second).board())
                .collect::<Vec<_>>()
        };
        let reachable: Vec<_> = usual.legal_moves().iter().copied().flat_map(twice).collect();
        let starts: Vec<_> = games(scratch.path(), &format!("{name}.extra-moves-30"))
            .iter()
            .map(|it| *it.start())
            .collect();
        assert!(
            starts.iter().all(|it| it.turn() == Color::White && reachable.contains(it.board()))
        );
        assert!(starts.iter().any(|it| it.board() != usual.board()));
    }
    let table = fs::read_to_string(scratch.path().join("armies-first-move.csv")).unwrap();
    assert!(table.contains("Elo of an extra move to the chess army"), "{table}");
}
