//! `berolina distill`.

use std::process::Command;

use berolina_engine::Model;
use berolina_protocol::FairyVariant;
use berolina_records::{GameRecord, GamesReader};
use berolina_rules::{Color, Position, Role};

use crate::changes::fairy_stockfish;
use crate::harness::{Sandbox, assert_contains};

const SMALL: &str =
    "games = 60\nnodes = 20\nepochs = 8\nneighbours = 1\nbatch = 256\nteacher_games = [20]";

/// A network's file, read as `docs/fairy-stockfish.md` describes it.
struct Nnue {
    bytes: Vec<u8>,
    /// Where the first layer's biases begin.
    start: usize,
    /// The letters of White's and Black's men of each plane but the kings'.
    planes: Vec<[char; 2]>,
}

impl Nnue {
    /// `kinds` has White's and Black's letter for each kind, with `-` where that side has none.
    fn new(bytes: Vec<u8>, kinds: &str) -> Nnue {
        assert_eq!(bytes[..8], [0x20, 0x2F, 0xF3, 0x7A, 0x72, 0x3E, 0x10, 0x3C]);
        let start = 16 + u32::from_le_bytes(bytes[8..12].try_into().unwrap()) as usize;
        let pair = |it: &str| [0, 1].map(|side| it.as_bytes()[side].into());
        let file = Nnue { bytes, start, planes: kinds.split(' ').map(pair).collect() };
        assert_eq!(file.bytes.len(), file.stack(8));
        file
    }

    fn features(&self) -> usize {
        64 * 64 * (2 * self.planes.len() + 1)
    }

    fn stack(&self, number: usize) -> usize {
        let first_layer = 1024 * (1 + self.features()) + 32 * self.features();
        self.start + first_layer + number * (4 + 16 * 1028 + 32 * 36 + 36)
    }

    fn short(&self, at: usize) -> i32 {
        i16::from_le_bytes([self.bytes[at], self.bytes[at + 1]]).into()
    }

    fn word(&self, at: usize) -> i32 {
        i32::from_le_bytes(self.bytes[at..at + 4].try_into().unwrap())
    }

    /// For the side to move, in units of which 208 are a pawn.
    fn evaluate(&self, position: &Position) -> i32 {
        let board = position.board();
        let bucket = (board.occupied().count() - 1) / 4;
        let (mut neurons, mut linear) = (Vec::new(), 0);
        for (viewer, sign) in [(position.turn(), 1), (!position.turn(), -1)] {
            let king = position.king(viewer).relative_to(viewer).index();
            let feature = |square: berolina_rules::Square| {
                let man = board.piece_at(square).unwrap();
                let kind = self.planes.iter().position(|it| it[man.color as usize] == man.letter());
                let plane = match man.role {
                    Role::King => 2 * self.planes.len(),
                    _ => 2 * kind.unwrap() + usize::from(man.color != viewer),
                };
                king * self.features() / 64 + 64 * plane + square.relative_to(viewer).index()
            };
            let features: Vec<_> = board.occupied().into_iter().map(feature).collect();
            let rows = || features.iter().map(|it| 1 + it).chain([0]);
            let neuron = |n: usize| {
                rows().map(|row| self.short(self.start + 1024 * row + 2 * n)).sum::<i32>()
            };
            neurons.extend((0..512).map(|n| neuron(n).clamp(0, 127)));
            let terms = self.start + 1024 * (1 + self.features()) + 4 * bucket;
            linear += sign * features.iter().map(|it| self.word(terms + 32 * it)).sum::<i32>();
        }
        let mut at = self.stack(bucket) + 4;
        for (outputs, width) in [(16, 1024), (32, 32), (1, 32)] {
            let sum = |output: usize| {
                let weights = &self.bytes[at + 4 * outputs + output * width..];
                let products =
                    neurons.iter().zip(weights).map(|(it, &by)| it * i32::from(by as i8));
                let sum = self.word(at + 4 * output) + products.sum::<i32>();
                if outputs > 1 { (sum >> 6).clamp(0, 127) } else { sum }
            };
            neurons = (0..outputs).map(sum).collect();
            at += outputs * (4 + width);
        }
        (linear / 2 + neurons[0]) / 16
    }
}

/// Runs a small distillation, and gives its network and a thousand positions of its games.
fn distilled(sandbox: &Sandbox, flags: &str, kinds: &str) -> (Nnue, Vec<Position>, String) {
    sandbox.write("small.toml", SMALL);
    sandbox.write("graz.toml", sandbox.run("preset pawn-graz").stdout);
    let summary = sandbox.json(&format!("distill --config small.toml {flags} --out run"));
    let games = GamesReader::open(sandbox.path("run/selfplay.games")).unwrap().map(Result::unwrap);
    let of_game = |game: GameRecord| game.positions().map(|it| it.0).collect::<Vec<_>>();
    let positions = games.flat_map(of_game).filter(|it| !it.in_check()).step_by(3).take(1000);
    let file = summary["network"].as_str().unwrap().to_owned();
    (Nnue::new(sandbox.bytes(&file), kinds), positions.collect(), file)
}

#[test]
fn the_written_network_evaluates_as_its_teacher_does() {
    for (name, kinds) in
        [("berolina", "Nn Bb Rr Qq Pp"), ("berolina-vs-chess", "-p Nn Bb Rr Qq P-")]
    {
        let sandbox = Sandbox::new();
        let (network, positions, file) = distilled(&sandbox, &format!("--variant {name}"), kinds);
        assert_eq!(file, format!("run/{name}.nnue"));
        assert_contains(&sandbox.text("run/variants.ini"), &[&format!("[{name}:chess]")]);

        let teacher = Model::default_for(&berolina_rules::Variant::parse(name, &[]).unwrap());
        let expected = |units: f64| 1.0 / (1.0 + (-units).exp());
        let (mut error, mut variance) = (0.0, 0.0);
        for position in positions.iter().step_by(5) {
            let for_mover = teacher.evaluate(position) * position.turn().pick(1, -1);
            let taught = expected(f64::from(for_mover) / 217.0);
            error += (expected(f64::from(network.evaluate(position)) / 600.0) - taught).powi(2);
            variance += (taught - 0.5).powi(2);
        }
        assert!(error < 0.1 * variance, "{name}: {error} of {variance}");
    }
}

#[test]
fn a_summary_of_version_1_is_read() {
    let stored = include_str!("data/distill-summary-v1.json");
    let summary: berolina::distill::Summary = serde_json::from_str(stored).unwrap();
    assert_eq!((summary.version, summary.games_played), (1, 200_000));
}

#[test]
fn a_run_repeats_from_its_seed_and_from_its_games() {
    let sandbox = Sandbox::new();
    let line = "distill --games 8 --nodes 9 --epochs 1";
    let hash = |line: &str| sandbox.json(line)["sha256"].clone();
    let first = hash(&format!("{line} --threads 1 --out a"));
    assert_eq!(hash("distill --from a/selfplay.games --epochs 1 --threads 3 --out b"), first);
    // A finished run is not fitted again, unless its network is not the one that it wrote.
    assert!(!sandbox.run(&format!("{line} --out a")).stderr.contains("Fitting"));
    sandbox.write("a/berolina.nnue", "another");
    assert_eq!(hash(&format!("{line} --out a")), first);
    sandbox.fails(&format!("{line} --seed 2 --out a"), &["seed"]);
    let other_games = "distill --from a/selfplay.games --variant chess+back --out c";
    sandbox.fails(other_games, &["games of chess+back", "selfplay.games has berolina"]);
    assert!(!sandbox.path("c").exists(), "no teacher is trained for them");
}

#[test]
#[ignore = "needs FAIRY_STOCKFISH, the path of a recent build"]
fn fairy_stockfish_evaluates_the_file_as_we_do() {
    for (flags, kinds) in [
        ("--variant berolina", "Nn Bb Rr Qq Pp"),
        ("--variant chess+torpedo", "Pp Nn Bb Rr Qq"),
        ("--pawn graz.toml", "Nn Bb Rr Qq Pp"),
        ("--variant berolina-vs-chess", "-p Nn Bb Rr Qq P-"),
        ("--variant sergeant-vs-berolina", "Nn Bb Rr Qq P- -p"),
    ] {
        let sandbox = Sandbox::new();
        let (network, positions, _) = distilled(&sandbox, flags, kinds);
        let printed = sandbox.run(&format!("distill --config small.toml {flags} --out run")).stdout;
        let header =
            GamesReader::open(sandbox.path("run/selfplay.games")).unwrap().header().clone();
        let fairy = FairyVariant::new(header.variant());
        let set_up = printed.lines().filter(|line| line.starts_with("setoption")).map(String::from);
        let questions = positions.iter().map(|it| format!("position fen {}\neval", fairy.fen(it)));
        sandbox.write("script", set_up.chain(questions).collect::<Vec<_>>().join("\n") + "\n");

        let mut engine = Command::new(fairy_stockfish());
        engine
            .current_dir(sandbox.path(""))
            .stdin(std::fs::File::open(sandbox.path("script")).unwrap());
        let output = String::from_utf8(engine.output().unwrap().stdout).unwrap();
        let answers = output.lines().filter_map(|line| line.strip_prefix("NNUE evaluation "));
        let answers =
            answers.filter_map(|line| line.split_whitespace().next()?.parse::<f64>().ok());
        let answers: Vec<_> = answers.collect();
        assert_eq!((answers.len(), positions.len()), (1000, 1000), "{flags}");
        for (position, pawns) in positions.iter().zip(answers) {
            let sign = if position.turn() == Color::White { 1.0 } else { -1.0 };
            // It prints two decimals.
            let ours = sign * f64::from(network.evaluate(position)) / 208.0;
            assert!((ours - pawns).abs() < 0.00501, "{flags}: {ours} and {pawns} in {position:?}");
        }
    }
}
