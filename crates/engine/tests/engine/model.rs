use std::path::Path;

use berolina_engine::{Model, SearchConstant, Weights};

use crate::variant;

#[test]
fn the_fingerprint_follows_play_and_not_notes() {
    let weights = Weights::builtin(&variant("berolina"));
    let model = Model::from(&weights);

    let mut noted = weights.clone();
    noted.origin_mut().insert("note".into(), "changes nothing".into());
    assert_eq!(Model::from(&noted).fingerprint(), model.fingerprint());
    assert_ne!(Model::from(&noted).release_fingerprint(), model.release_fingerprint());

    let mut changed = weights.clone();
    changed.all_values_mut()[0].eg += 1;
    let mut searching = model.clone();
    searching.set_constant(SearchConstant::by_name("null_base").unwrap(), 123).unwrap();
    for other in [changed.into(), searching, model.adapted_to(&variant("chess"))] {
        assert_ne!(other.fingerprint(), model.fingerprint());
    }
    assert_eq!(model.linear(), Some(&weights), "a clone's constants are its own");
}

#[test]
fn a_source_is_a_keyword_or_a_file() {
    let chess = variant("chess");
    let material = Model::load(Path::new("material"), Some(&chess)).unwrap();
    assert_eq!(material, Weights::material(&chess).into());

    let file = Path::new("tests/engine/data/weights-1.toml");
    assert!(!Model::is_keyword(file) && Model::load(file, Some(&chess)).is_ok());
    let error = Model::load(Path::new("absent.toml"), None).unwrap_err();
    assert!(error.to_string().contains("absent.toml"), "{error}");
}
