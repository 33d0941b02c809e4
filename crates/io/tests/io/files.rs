use std::fs;
use std::io::Write;

use berolina_io::{AtomicFile, Claim, ContentHash, write_atomically};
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
    std::os::unix::fs::symlink("file", &link).unwrap();
    write_atomically(&link, "old").unwrap();
    write_atomically(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(file).unwrap(), "new");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = tempdir().unwrap();
    let path = scratch.path().join("file");
    for mode in [0o600, 0o664, 0o444] {
        write_atomically(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        write_atomically(&path, "new").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_claim_keeps_out_a_second_under_any_name_and_leaves_nothing() {
    let scratch = tempdir().unwrap();
    let claim = |name| Claim::new(&scratch.path().join(name));
    let first = claim("a/file").unwrap();
    write_atomically(scratch.path().join("a/file"), "replaced meanwhile").unwrap();
    assert!(claim("a/../a/file").unwrap_err().to_string().contains("in use by another process"));
    claim("a/other").unwrap();
    drop(first);
    claim("a/file").unwrap();
    assert_eq!(fs::read_dir(scratch.path().join("a")).unwrap().count(), 1);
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
