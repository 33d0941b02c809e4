use berolina_engine::network::Layout;
use berolina_engine::{
    Bench, Model, Network, NetworkError, Score, SearchConstant, WdlModel, Weights, bench_model,
};
use berolina_rules::Cpu;

use crate::{position, variant};

/// Small weights with no meaning, which still give each position its own value.
fn patterned(name: &str) -> Network {
    let variant = variant(name);
    let count = Layout::new(&variant, 32).unwrap().rows() * 32;
    let values: Vec<i16> = (0..count).map(|index| (index * index % 61) as i16 - 30).collect();
    Network::new(
        &variant,
        Some(&Weights::material(&variant)),
        Layout::new(&variant, 32).unwrap(),
        &values,
    )
    .unwrap()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_file_keeps_pawns_origin_and_constants() {
    let mut network = patterned("berolina-vs-chess");
    network.origin_mut().insert("games".into(), "12 \"long\" ones".into());
    network.wdl_mut().margin[3] = 77;
    let mut model = Model::from(network);
    let fingerprint = model.fingerprint();
    model.set_constant(SearchConstant::by_name("null_base").unwrap(), 123).unwrap();
    assert_ne!(model.fingerprint(), fingerprint);
    assert_eq!(Model::from(Network::from_bytes(&model.to_bytes()).unwrap()), model);
    assert!(model.fits(&variant("chess-vs-berolina")) && !model.fits(&variant("chess")));
}

#[test]
fn a_damaged_or_foreign_file_is_refused() {
    let bytes = patterned("berolina").to_bytes();
    for place in (8..bytes.len()).step_by(997) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1;
        assert_eq!(Network::from_bytes(&flipped), Err(NetworkError::Checksum));
        assert_eq!(Network::from_bytes(&bytes[..place]), Err(NetworkError::Checksum));
    }
    assert_eq!(Network::from_bytes(&bytes[1..]), Err(NetworkError::Foreign));

    let edited = |place: usize, byte: u8| {
        let mut bytes = bytes.clone();
        bytes[place] = byte;
        Network::from_bytes(&with_checksum(bytes)).unwrap_err().to_string()
    };
    assert_eq!(edited(8, 3), "the network has format 3, which needs a newer program");
    assert!(edited(15, 9).contains("header is invalid: it runs past the end"));
    assert!(edited(bytes.len() - 5, 9).contains("its limit is ±128"));
}

#[test]
fn loading_names_the_file_at_fault() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = patterned("berolina").to_bytes();
    let load = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        Model::load(&folder.path().join(name), None).map_err(|error| error.to_string())
    };
    assert_eq!(load("any.name", &bytes), Ok(patterned("berolina").into()));
    assert!(
        load("cut.net", &bytes[..999]).unwrap_err().contains("cut.net: the network is damaged")
    );
    let foreign = load("other.net", &bytes[bytes.len() / 2..]).unwrap_err();
    assert!(foreign.contains("other.net: this is not a Berolina network"), "{foreign}");
    let known = load("other.nnue", b"\x20\x2F\xF3\x7A\0\0\0\0").unwrap_err();
    assert!(known.contains("other.nnue: this is an NNUE network of Stockfish"), "{known}");
}

#[test]
fn every_instruction_set_searches_the_same_tree() {
    let model = Model::from(patterned("berolina"));
    let nodes: Vec<u64> = Cpu::available().map(|cpu| bench_model(&model, 6, cpu).nodes).collect();
    assert!(nodes.iter().all(|&count| count == nodes[0]), "{nodes:?}");
    let base = Model::from(Weights::material(&variant("berolina")));
    assert_ne!(bench_model(&base, 6, Cpu::detect()).nodes, nodes[0]);
}

#[test]
fn chances_follow_the_two_curves() {
    let wdl = WdlModel { margin: [100; 8], spread: [100.try_into().unwrap(); 8] };
    let kings = position("berolina", "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1");
    // 1 / (1 + e) is 0.269, and 1 / (1 + e²) is 0.119.
    assert_eq!(wdl.chances(&kings, Score::Centipawns(0)), [269, 462, 269]);
    assert_eq!(wdl.chances(&kings, Score::Centipawns(-100)), [119, 381, 500]);
    assert_eq!(wdl.chances(&kings, Score::Mate(3)), [1000, 0, 0]);
    assert_eq!(wdl.chances(&kings, Score::Mate(0)), [0, 0, 1000]);
}

/// The file and the evaluations were made by a separate program, from `docs/network.md` alone.
#[test]
fn a_file_of_version_1_evaluates_as_the_manual_says() {
    let model = Model::from(Network::from_bytes(include_bytes!("data/network-1.net")).unwrap());
    assert_eq!(model.constant(SearchConstant::by_name("null_base").unwrap()), 123);
    for (fen, for_white) in [
        ("r1bk1b1r/ppp1ppp1/2n2np1/5p2/5P2/2NP1N2/PPP2PPP/R1B1KB1R w KQ - 0 6", 123),
        ("4n3/1p1k2p1/3b2p1/rP1NP3/3B4/pR5P/1P5P/2R3K1 b - - 4 27", 5),
    ] {
        assert_eq!(model.evaluate(&position("berolina", fen)), for_white);
    }
}

#[test]
fn a_file_of_version_2_names_its_rule_changes() {
    let model = Model::from(Network::from_bytes(include_bytes!("data/network-2.net")).unwrap());
    assert!(model.fits(&variant("berolina+torpedo+960")) && !model.fits(&variant("berolina")));
    let fen = "4n3/1p1k2p1/3b2p1/rP1NP3/3B4/pR5P/1P5P/2R3K1 b - - 4 27";
    assert_eq!(model.evaluate(&position("berolina+torpedo+960", fen)), 5);
    assert_eq!(model.to_bytes()[8], 2);
    assert_eq!(Model::from(Network::from_bytes(&model.to_bytes()).unwrap()), model);
}

#[test]
fn the_shipped_networks_fit_their_variants_and_their_allowance() {
    let load = |name| Model::load("network".as_ref(), Some(&variant(name)));
    let mut bytes = 0;
    for name in Network::shipped_variants() {
        let model = load(name).unwrap();
        assert!(model.fits(&variant(name)) && model.borrowing().is_none(), "{name}");
        assert_eq!(Model::default_for(&variant(name)), model);
        bytes += model.to_bytes().len();
    }
    assert!((1..=8_000_000).contains(&bytes));

    let error = load("sergeant-vs-chess").unwrap_err().to_string();
    assert!(error.starts_with("no network is built in for sergeant-vs-chess"), "{error}");
    assert!(Model::default_for(&variant("sergeant-vs-chess")).linear().is_some());
}

/// What `berolina bench --weights network` prints. Any change to the network's play changes it.
#[test]
fn the_shipped_network_has_its_signature() {
    let model = Model::default_for(&variant("berolina"));
    assert_eq!(bench_model(&model, Bench::DEPTH, Cpu::detect()).nodes, 861_649);
}
