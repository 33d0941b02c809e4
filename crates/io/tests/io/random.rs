use std::collections::HashSet;

use berolina_io::{Random, derive_seed, named_seed};

/// Stored runs depend on these numbers. They come from a separate program in Python.
#[test]
fn the_numbers_never_change() {
    assert_eq!(derive_seed(1, 2), 13608149317741381227);
    assert_eq!(named_seed(1, "openings"), 7559612897513325264);

    let mut random = Random::new(1, 2);
    assert_eq!(random.next_u64(), 15206381843255793302);
    assert_eq!(random.below(1000), 766);
    assert_eq!(random.unit(), 0.35039108261621943);
    let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
    random.shuffle(&mut items);
    assert_eq!(items, [0, 2, 3, 4, 6, 7, 1, 5]);
}

#[test]
fn neighbouring_seeds_share_no_items() {
    let seeds = (0..100).flat_map(|seed| (0..100).map(move |index| derive_seed(seed, index)));
    assert_eq!(seeds.collect::<HashSet<_>>().len(), 10_000);
}
