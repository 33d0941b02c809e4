use std::fs;

use berolina_records::{GameLog, GamesReader, Header, Shard};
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
    assert_eq!(log.games(), 2);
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

#[test]
#[cfg(unix)]
fn a_log_that_loses_its_file_says_so() {
    let games = run(&header(1), 2);
    let losses: [fn(&std::path::Path); 4] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::rename(path, path.with_extension("old")).unwrap(),
        |path| fs::write(path, "").unwrap(),
        |path| {
            fs::copy(path, path.with_extension("new")).unwrap();
            fs::rename(path.with_extension("new"), path).unwrap();
        },
    ];
    for lose in losses {
        let folder = Folder::new();
        let mut log = GameLog::open(folder.path("a.games"), &header(1), drop).unwrap();
        log.append(&games[0]).unwrap();
        lose(&folder.path("a.games"));
        assert_refused(log.append(&games[1]), &["a.games", "removed, replaced or changed"]);
        assert_refused(log.sync(), &["a.games", "removed, replaced or changed"]);
    }
}

#[test]
fn a_log_is_read_by_its_owner_and_by_others_while_it_grows() {
    let games = run(&header(1), 4);
    let folder = Folder::new();
    let mut log = GameLog::open(folder.path("a.games"), &header(1), drop).unwrap();
    for count in 1..=games.len() {
        log.append(&games[count - 1]).unwrap();
        let [one, other] = [(); 2].map(|()| log.read_back().unwrap().map(Result::unwrap));
        let outsider = GamesReader::open(folder.path("a.games")).unwrap().map(Result::unwrap);
        for read in [one.collect::<Vec<_>>(), other.collect(), outsider.collect()] {
            assert_eq!(read, games[..count]);
        }
    }
    assert!(log.is_locked());
}

#[test]
fn a_run_appends_only_to_an_ordinary_unpacked_file() {
    let folder = Folder::new();
    let packed = gzip(&to_binary(&header(1), &run(&header(1), 2)));
    let path = folder.file("a.games", &packed);
    assert_refused(GameLog::open(&path, &header(1), drop), &["a.games", "compressed"]);
    assert_eq!(fs::read(path).unwrap(), packed);
    for path in [folder.path(""), "-".into()] {
        assert_refused(GameLog::open(path, &header(1), drop), &["not an ordinary file"]);
    }
}
