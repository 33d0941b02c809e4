use std::fs;
use std::path::Path;

use berolina_endings::{Error, Material, Tables, generate};
use berolina_io::{Control, Event};
use berolina_rules::Variant;

fn fill(folder: &Path, variant: &Variant) -> Vec<String> {
    let generated = generate(folder, variant, 3, &Control::default()).unwrap();
    generated.solved.iter().map(|material| material.table_name()).collect()
}

#[test]
fn variants_share_the_tables_without_pawns() {
    let folder = tempfile::tempdir().unwrap();
    let [chess, berolina] = [Variant::chess(), Variant::berolina()];
    assert_eq!(fill(folder.path(), &chess).len(), 5);
    let before = Tables::open(folder.path(), [&chess]).unwrap();
    assert_eq!(fill(folder.path(), &berolina), ["KPvK.berolina"]);
    assert!(fill(folder.path(), &Variant::parse("chess-vs-berolina", &[]).unwrap()).is_empty());

    assert_eq!(Tables::open(folder.path(), [&chess]).unwrap().fingerprint(), before.fingerprint());
    assert_ne!(Tables::open(folder.path(), [&chess, &berolina]).unwrap(), before);
}

#[test]
fn an_interrupted_run_goes_on() {
    let (folder, variant) = (tempfile::tempdir().unwrap(), Variant::berolina());
    let outer = Control::default();
    let canceller = outer.clone();
    let control = outer.with_listener(move |event| {
        if let Event::Progress { done: 4, .. } = event {
            canceller.cancel();
        }
    });
    assert!(matches!(generate(folder.path(), &variant, 3, &control), Err(Error::Cancelled(_))));
    assert_eq!(fill(folder.path(), &variant), ["KPvK.berolina"]);
}

#[test]
fn a_missing_or_damaged_table_is_named_and_made_again() {
    let (scratch, variant) = (tempfile::tempdir().unwrap(), Variant::chess());
    let folder = &scratch.path().join("my tables");
    let refusal = || Tables::open(folder, [&variant]).unwrap_err().to_string();
    assert!(refusal().contains("is missing; make it with `berolina endgame --men 4"));

    fill(folder, &variant);
    let file = folder.join("KRvK.table");
    let sound = fs::read(&file).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for (bytes, cause) in [
        (None, "missing"),
        (Some(flipped), "checksum"),
        (Some(sound[..sound.len() - 1].to_vec()), "cut short"),
        (Some(sound[..9].to_vec()), "cut short"),
        (Some(Vec::new()), "not a table"),
        (Some(fs::read(folder.join("KQvK.table")).unwrap()), "another ending"),
    ] {
        bytes.map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes)).unwrap();
        let message = refusal();
        for part in ["KRvK.table", cause, "--men 3 --variant chess --tables "] {
            assert!(message.contains(part), "{message}");
        }
        assert_eq!(fill(folder, &variant), ["KRvK"]);
        assert_eq!(fs::read(&file).unwrap(), sound);
    }
}

#[test]
fn a_newer_table_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (file, newer) = (folder.path().join("KQvK.table"), b"BRLT\r\n\x1a\n\x02\x00and more");
    let newer = [&newer[..], &crc32fast::hash(newer).to_le_bytes()].concat();
    fs::write(&file, &newer).unwrap();
    let error = generate(folder.path(), &Variant::chess(), 3, &Control::default()).unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
    assert_eq!(fs::read(file).unwrap(), newer);
}

#[test]
fn the_first_version_is_read() {
    let (folder, variant) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/endings/data"), Variant::chess());
    let material = Material::parse("KQvK", &variant).unwrap();
    let stored = Tables::open_ending(folder, &variant, material).unwrap();
    berolina_endings::verify(&stored, &variant, material, &Control::default()).unwrap();
    // Runs record the fingerprint, so it must not change.
    assert_eq!(stored, Tables::solve(material, &Control::default()).unwrap());
}
