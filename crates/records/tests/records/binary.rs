use std::path::PathBuf;

use berolina_io::Control;
use berolina_records::{
    Error, ErrorKind, GameRecord, GamesReader, Header, Keep, Shard, merge, recover,
};
use berolina_rules::Variant;

use crate::support::*;

/// Written from the tables in `docs/formats.md` by a separate program.
const VERSION_1: &[u8] = include_bytes!("data/version-1.games");
const VERSION_1_PGN: &str = include_str!("data/version-1.pgn");

fn read(bytes: &[u8]) -> Result<Vec<GameRecord>, Error> {
    GamesReader::new(bytes, "test.games")?.collect()
}

#[test]
fn the_first_version_is_read_and_differs_only_in_its_number() {
    let reader = GamesReader::new(VERSION_1, "sample").unwrap();
    let header = Header::new(Variant::berolina(), 7)
        .with_signature(123_456_789)
        .with_shard("1/2".parse().unwrap())
        .with_setting("nodes", 5000);
    assert_eq!(reader.header(), &header);
    let games: Vec<_> = reader.map(Result::unwrap).collect();
    assert_eq!(games[0].nodes(), 15_000);
    // Black's moves after comments have had their numbers since the sample was written.
    let words = |pgn: &str| -> Vec<String> {
        let is_black_s_number = |word: &&str| word.ends_with("...");
        pgn.split_whitespace().filter(|word| !is_black_s_number(word)).map(String::from).collect()
    };
    assert_eq!(words(&to_pgn(&games)), words(VERSION_1_PGN));
    assert_eq!(to_binary(&header, &games), [&VERSION_1[..8], &[2, 0], &VERSION_1[10..]].concat());
    assert_eq!(to_pgn(&from_pgn(VERSION_1_PGN).unwrap()), to_pgn(&games));
}

#[test]
fn a_ply_takes_at_most_five_bytes() {
    let games: Vec<_> =
        (0..50).map(|index| random_game(&Variant::berolina(), 1, index, 60)).collect();
    let plies: usize = games.iter().map(|game| game.plies().len()).sum();
    assert!(to_binary(&header(1), &games).len() <= 5 * plies);
}

#[test]
fn other_files_are_named() {
    assert_refused(read(b""), &["test.games", "empty"]);
    assert_refused(read(XBOARD.as_bytes()), &["not a record file"]);
    assert_refused(read(b"\x1F\x8B\x08\0\0\0\0\0\0\0"), &["gzip"]);
    assert_refused(read(b"BRLG\n\x1A\n\x01\0\0\0"), &["text mode"]);
    assert_refused(
        read(&[&VERSION_1[..8], &[3, 0], &VERSION_1[10..]].concat()),
        &["version 3", "newer"],
    );
}

#[test]
fn a_change_to_any_byte_is_placed_and_spares_the_other_games() {
    let games = run(&header(1), 3);
    let bytes = to_binary(&header(1), &games);
    let starts = [0, 1, 2].map(|count| to_binary(&header(1), &games[..count]).len());
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        let Some(victim) = starts.iter().rposition(|&start| start <= at) else {
            assert!(read(&damaged).is_err(), "byte {at} of the header");
            continue;
        };
        let mut found: Vec<_> = GamesReader::new(&damaged[..], "a").unwrap().collect();
        let error = found.remove(victim).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Damaged(_)), "byte {at}: {error}");
        assert_says(error, &[&format!("game {} at byte offset {}:", victim + 1, starts[victim])]);
        let mut others = games.clone();
        others.remove(victim);
        assert_eq!(found.into_iter().map(Result::unwrap).collect::<Vec<_>>(), others);
    }
}

#[test]
fn recovery_keeps_all_sound_games_or_those_before_the_damage() {
    let games = run(&header(1), 6);
    let start = |count: usize| to_binary(&header(1), &games[..count]).len();
    let mut bytes = to_binary(&header(1), &games);
    bytes.pop();
    bytes.drain(start(1) + 20..start(2) + 20);
    let folder = Folder::new();
    let path = folder.file("a.games", bytes);
    for (keep, kept, damaged) in [(Keep::All, &[0, 3, 4][..], 2), (Keep::BeforeDamage, &[0], 1)] {
        let mut saved = Vec::new();
        let recovery = recover(&path, keep, &mut saved, &Control::default()).unwrap();
        assert_eq!((recovery.games, recovery.damaged), (kept.len() as u64, damaged));
        let kept: Vec<_> = kept.iter().map(|&index| games[index].clone()).collect();
        assert_eq!(saved, to_binary(&header(1), &kept));
    }
}

fn shard_file(folder: &Folder, seed: u64, shard: &str, games: u64) -> PathBuf {
    let header = header(seed).with_shard(shard.parse().unwrap());
    let name = format!("{seed}-{}-{games}.games", shard.replace('/', "of"));
    folder.file(&name, to_binary(&header, &run(&header, games)))
}

fn merged(paths: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    merge(paths, &mut bytes, &Control::default()).map(|_| bytes)
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    let folder = Folder::new();
    for games in [0, 2, 9, 10] {
        let paths = ["2/3", "0/3", "1/3"].map(|shard| shard_file(&folder, 1, shard, games));
        assert_eq!(merged(&paths).unwrap(), to_binary(&header(1), &run(&header(1), games)));
    }
}

#[test]
fn merging_refuses_gaps_duplicates_and_strangers() {
    let folder = Folder::new();
    let with = |seed, shard, games| {
        merged(&[shard_file(&folder, 1, "0/2", 8), shard_file(&folder, seed, shard, games)])
    };
    assert_refused(merged(&[shard_file(&folder, 1, "0/2", 8)]), &["gap", "shard 1/2 is missing"]);
    assert_refused(with(1, "1/2", 4), &["1-1of2-4.games", "gap", "index 5"]);
    assert_refused(with(1, "0/2", 6), &["duplicate", "1-0of2-8.games", "1-0of2-6.games"]);
    assert_refused(with(2, "1/2", 8), &["2-1of2-8.games", "the seed is 2 here, not 1"]);
    assert_refused(with(1, "1/3", 8), &["shard 1/3", "one of 2"]);

    let mut games = run(&header(1), 3);
    games.remove(1);
    assert_refused(
        merged(&[folder.file("holed", to_binary(&header(1), &games))]),
        &["gap", "index 1"],
    );
}

#[test]
fn a_shard_is_counted_from_zero() {
    for text in ["2/2", "0/0", "1", "-1/2", "a/b"] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
}

#[test]
fn a_tablebase_ending_is_stored_as_an_adjudication_with_its_reason() {
    use berolina_records::Ending;
    use berolina_rules::GameResult;

    let ended = |ending, detail| {
        let mut game = random_game(&Variant::berolina(), 1, 0, 4);
        game.finish(Some(GameResult::Draw), ending);
        game.set_detail(detail);
        vec![game]
    };
    for (detail, stored) in [("", "tablebase"), ("KRvKP", "tablebase: KRvKP")] {
        let games = ended(Ending::Tablebase, detail);
        let bytes = to_binary(&header(1), &games);
        assert_eq!(bytes, to_binary(&header(1), &ended(Ending::Adjudication, stored)));
        assert_eq!(read(&bytes).unwrap(), games);
        assert_eq!(from_pgn(to_pgn(&games)).unwrap()[0].ending(), Ending::Tablebase);
    }
}

#[test]
fn the_second_version_holds_rule_changes() {
    let sample = include_bytes!("data/version-2.games");
    let reader = GamesReader::new(&sample[..], "sample").unwrap();
    let header = reader.header().clone();
    assert_eq!(header.variant().to_string(), "crab-vs-chess+stalemate-wins+960");
    let games: Vec<_> = reader.map(Result::unwrap).collect();
    let pgn = to_pgn(&games);
    assert!(
        pgn.contains("1. O-O Kb8 2. d4e4 *") && pgn.contains("true changes=sideways\"]"),
        "{pgn}"
    );
    assert_eq!(to_binary(&header, &from_pgn(&pgn).unwrap()), sample);
}

#[test]
fn files_joined_by_cat_are_named_as_such() {
    let one = to_binary(&header(1), &run(&header(1), 2));
    assert_refused(read(&one.repeat(2)), &["game 3", "another record file starts here"]);
}
