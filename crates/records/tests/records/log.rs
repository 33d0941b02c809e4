use std::fs;

use berolina_records::{GameLog, Header, Shard};
use berolina_rules::Variant;

use crate::support::*;

#[test]
fn a_run_cut_at_any_byte_resumes_to_the_same_bytes() {
    let games = run(&header(1), 2);
    let whole = to_binary(&header(1), &games);
    let ends = [1, 2].map(|count| to_binary(&header(1), &games[..count]).len());
    let folder = Folder::new();
    for cut in 0..=whole.len() {
        let path = folder.file("a.games", &whole[..cut]);
        let mut stored = Vec::new();
        let mut log = GameLog::open(&path, &header(1), |game| stored.push(game)).unwrap();
        assert_eq!(stored, games[..ends.iter().filter(|&&end| end <= cut).count()], "cut at {cut}");
        games[stored.len()..].iter().for_each(|game| log.append(game).unwrap());
        assert_eq!(log.games(), 2);
        drop(log);
        assert_eq!(fs::read(&path).unwrap(), whole, "cut at {cut}");
    }
}

#[test]
fn zeros_left_by_a_power_cut_are_dropped() {
    let whole = to_binary(&header(1), &run(&header(1), 2));
    let folder = Folder::new();
    let path = folder.file("a.games", [&whole[..], &[0; 4096]].concat());
    let log = GameLog::open(&path, &header(1), drop).unwrap();
    assert_eq!((log.games(), log.dropped_bytes()), (2, 4096));
    drop(log);
    assert_eq!(fs::read(&path).unwrap(), whole);
}

#[test]
fn a_file_that_is_not_this_run_s_to_change_is_left_alone() {
    let games = run(&header(1), 3);
    let whole = to_binary(&header(1), &games);
    let mut damaged = whole.clone();
    // The first game now claims to run past the end of the file, as a half-written one would.
    damaged[to_binary(&header(1), &[]).len() + 1] = 0x7F;
    let sergeant = Header::new(Variant::parse("sergeant", &[]).unwrap(), 1);
    let folder = Folder::new();
    for (bytes, wanted, phrase) in [
        (&whole[..], header(2), "the seed is 1 here, not 2"),
        (&whole, header(1).with_setting("nodes", 200), "`nodes` is 100 here, not 200"),
        (&whole, header(1).with_setting("book", "x"), "`book` is unset here, not x"),
        (&whole, header(1).with_signature(43), "search signature is 42 here, not 43"),
        (&whole, header(1).with_shard(Shard::new(0, 2).unwrap()), "shard is 0/1 here, not 0/2"),
        (&whole, sergeant, "variant is berolina here, not sergeant"),
        (&damaged, header(1), "game 1 at byte offset"),
        (b"my notes", header(1), "not a record file"),
    ] {
        let path = folder.file("a.games", bytes);
        assert_refused(GameLog::open(&path, &wanted, drop), &["a.games", phrase]);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn only_one_writer_at_a_time() {
    let folder = Folder::new();
    let open = || GameLog::open(folder.path("a.games"), &header(1), drop);
    let first = open().unwrap();
    assert_refused(open(), &["another process"]);
    drop(first);
    assert!(open().is_ok());
}
