//! Files as their first versions were written.

use berolina_train::{Summary, spsa};

#[test]
fn a_training_summary_of_version_1_is_read() {
    let summary: Summary = serde_json::from_str(include_str!("samples/train-v1.json")).unwrap();
    assert_eq!((summary.version, summary.best_generation), (1, 1));
    assert_eq!(summary.generations[0].test.counts(), [1, 0, 9, 4, 86]);
    assert_eq!((summary.strength.elo_low, summary.strength.elo_high), (Some(375.5), None));
}

#[test]
fn an_spsa_summary_of_version_1_is_read() {
    let summary: spsa::Summary =
        serde_json::from_str(include_str!("samples/spsa-v1.json")).unwrap();
    assert_eq!((summary.version, summary.constants[0].tuned), (1, 84));
    assert_eq!(summary.gain.unwrap().elo, 44.8);
}
