use std::fs;
use std::io::Write;

use berolina_io::{AtomicFile, ContentHash, write_atomically};
use tempfile::tempdir;

#[test]
fn the_old_file_stands_until_the_new_one_is_committed() {
    let scratch = tempdir().unwrap();
    let path = scratch.path().join("new/folder/file.txt");
    write_atomically(&path, "old").unwrap();

    let mut abandoned = AtomicFile::create(&path).unwrap();
    abandoned.write_all(b"half").unwrap();
    abandoned.flush().unwrap();
    drop(abandoned);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");

    write_atomically(&path, "new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_kept() {
    let scratch = tempdir().unwrap();
    let (file, link) = (scratch.path().join("file"), scratch.path().join("link"));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    write_atomically(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(file).unwrap(), "new");
}

#[test]
fn a_failed_write_names_the_file() {
    let scratch = tempdir().unwrap();
    let message = write_atomically(scratch.path(), "text").unwrap_err().to_string();
    assert!(message.starts_with(&format!("cannot write {}", scratch.path().display())));
}

#[test]
fn hashes_are_sha_256() {
    let published = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let hash = ContentHash::of("abc");
    assert_eq!(hash.to_string(), published);
    assert_eq!(format!("{hash:.8}"), "ba7816bf");
    assert_eq!(hash.to_u64(), 0xba78_16bf_8f01_cfea);

    let scratch = tempdir().unwrap();
    fs::write(scratch.path().join("abc"), "abc").unwrap();
    assert_eq!(ContentHash::of_file(scratch.path().join("abc")).unwrap(), hash);
}
