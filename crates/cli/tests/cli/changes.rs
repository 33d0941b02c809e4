//! Rule changes, through the commands.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

use berolina_io::Random;
use berolina_protocol::FairyVariant;
use berolina_records::{GameRecord, GamesReader};
use berolina_rules::{Change, Pawn, PawnKind, Variant, perft};
use serde_json::json;

use crate::harness::{Sandbox, assert_contains};
use crate::tournament::ENGINE;

fn games(sandbox: &Sandbox, file: &str) -> Vec<GameRecord> {
    GamesReader::open(sandbox.path(file)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn the_rules_are_printed_for_people_and_for_fairy_stockfish() {
    let sandbox = Sandbox::new();
    let words = sandbox.run("rules --variant berolina-vs-chess+torpedo+no-castling").stdout;
    assert_contains(
        &words,
        &["White: The berolina pawn steps diag", "any rank", "Neither side may"],
    );

    let line = "rules --variant berolina+back+stalemate-wins --format fairy-stockfish";
    let (section, answer) = (sandbox.run(line).stdout, sandbox.json(line));
    assert!(section.starts_with("[berolina+back+stalemate-wins:chess]\n"), "{section}");
    assert_contains(
        &section,
        &["p:fmFbmFfceWifmnA", "stalemateValue = loss", "*2 *3 *4 *5 *6 *7 *8"],
    );
    assert_eq!(
        (&answer["name"], &answer["text"]),
        (&json!("berolina+back+stalemate-wins"), &json!(section))
    );
    sandbox.misused("rules --variant berolina-plus+sideways", &["two meanings"]);
}

#[test]
fn games_name_their_rules_and_are_not_mixed_with_others() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --variant berolina+torpedo+960 --games 12 --nodes 30 --out a.games");
    let played = games(&sandbox, "a.games");
    assert_eq!(played.iter().map(|game| game.start().fen()).collect::<BTreeSet<_>>().len(), 12);
    sandbox.run("records convert a.games a.pgn");
    sandbox.run("records convert a.pgn again.games");
    let ids = |games: Vec<GameRecord>| games.iter().map(GameRecord::id).collect::<Vec<_>>();
    assert_eq!(ids(games(&sandbox, "again.games")), ids(played));

    sandbox.run("selfplay --games 4 --nodes 30 --out plain.games");
    sandbox.fails("tune a.games plain.games --out w.toml", &["berolina+torpedo+960"]);
    sandbox.fails(
        "match builtin material --games 2 --nodes 9 --book a.pgn",
        &["berolina+torpedo+960"],
    );
}

#[test]
fn our_engine_plays_changed_rules_in_both_protocols() {
    for variant in ["berolina+sideways+back+960", "chess+960", "sergeant+torpedo+stalemate-wins"] {
        let players = format!("'uci:{ENGINE},name=uci' 'xboard:{ENGINE},name=xboard'");
        let line = format!("match {players} --variant {variant} --games 4 --depth 2 --hash 1");
        let summary = Sandbox::new().json(&line);
        assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(4), &json!([])), "{variant}");
    }
}

#[test]
fn tables_are_refused_for_pawns_that_can_return() {
    let sandbox = Sandbox::new();
    sandbox.fails("endgame --men 3 --variant chess+back --tables t", &["sideways or back"]);
    sandbox.fails("endgame KPvK --variant berolina+sideways", &["sideways or back"]);
}

pub(crate) fn fairy_stockfish() -> String {
    std::env::var("FAIRY_STOCKFISH").expect("FAIRY_STOCKFISH names the program")
}

#[test]
#[ignore = "needs FAIRY_STOCKFISH, the path of a recent build"]
fn fairy_stockfish_counts_our_moves_for_every_pawn_and_change() {
    let (sandbox, kinds) = (Sandbox::new(), PawnKind::all().collect::<Vec<_>>());
    let mut disagreements = Vec::new();
    for (index, &kind) in kinds.iter().enumerate() {
        let own = Pawn::new("first", kind).unwrap();
        let other = Pawn::new("second", kinds[(7 * index + 3) % kinds.len()]).unwrap();
        let plain = [Variant::symmetric(own.clone()), Variant::new(own, other)];
        let changed = plain.iter().flat_map(|it| it.with([Change::ALL[index % 8]]).ok());
        for variant in plain.iter().cloned().chain(changed) {
            let (fairy, mut random) = (FairyVariant::new(&variant), Random::new(1, index as u64));
            sandbox.write("variants.ini", fairy.section());
            let mut script = format!(
                "setoption name VariantPath value {}\nsetoption name UCI_Variant value {}\n\
                 setoption name UCI_Chess960 value {}\n",
                sandbox.path("variants.ini").display(),
                fairy.name(),
                variant.start_count() > 1,
            );
            let (mut position, mut tried) =
                (variant.drawn_start(random.below(960) as u64), Vec::new());
            for ply in 0..90 {
                if ply % 10 == 0 {
                    script += &format!("position fen {}\ngo perft 3\n", fairy.fen(&position));
                    tried.push(position);
                }
                let Some(&mv) = random.choose(&position.legal_moves()) else { break };
                position.play_in_place(mv);
            }
            let mut engine = Command::new(fairy_stockfish());
            let mut engine = engine.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            engine.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
            let output = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
            let counts: Vec<_> =
                output.lines().filter_map(|line| line.strip_prefix("Nodes searched: ")).collect();
            assert_eq!(counts.len(), tried.len(), "{output}");
            for (position, count) in tried.iter().zip(counts) {
                if perft(position, 3).to_string() != count {
                    disagreements.push(format!("{}{} {count}", fairy.section(), position.fen()));
                }
            }
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
}

#[test]
#[ignore = "needs FAIRY_STOCKFISH, the path of a recent build"]
fn fairy_stockfish_plays_each_change_with_no_set_up() {
    let changed = Change::ALL.map(|change| format!("berolina+{change}"));
    for variant in changed.iter().map(String::as_str).chain(["sergeant-vs-berolina-plus+960"]) {
        for protocol in ["uci", "xboard"] {
            let players = format!("builtin '{protocol}:{}'", fairy_stockfish());
            let line = format!("match {players} --variant {variant} --games 4 --depth 3 --hash 1");
            let summary = Sandbox::new().json(&line);
            assert_eq!(
                (&summary["games"], &summary["forfeits"]),
                (&json!(4), &json!([])),
                "{line}"
            );
        }
    }
}

#[test]
#[ignore = "needs FAIRY_STOCKFISH, the path of a recent build"]
fn fairy_stockfish_never_plays_with_a_wrong_network_or_definition() {
    let sandbox = Sandbox::new();
    sandbox.write("graz.toml", sandbox.run("preset pawn-graz").stdout);
    sandbox.write("old.ini", "[own-graz:chess]\n");
    sandbox.write("own-graz-cut.nnue", "part of a network");
    for (option, cause) in [
        ("EvalFile=x.nnue", "begin with `own-graz`"),
        ("EvalFile=own-graz+torpedo.nnue", "named for graz+torpedo"),
        ("EvalFile=own-graz.nnue", "cannot load the network"),
        ("EvalFile=own-graz-cut.nnue", "cannot load the network"),
        ("VariantPath=old.ini", "other rules for own-graz"),
    ] {
        for protocol in ["uci", "xboard"] {
            let player = format!("'{protocol}:{},option.{option}'", fairy_stockfish());
            sandbox.fails(
                &format!("match builtin {player} --pawn graz.toml --depth 1 --games 2"),
                &[cause],
            );
        }
    }
}

#[test]
fn a_study_says_which_rules_it_played() {
    let sandbox = Sandbox::new();
    let variant = "berolina+sideways+stalemate-wins+960";
    sandbox.run(&format!("selfplay --variant {variant} --games 20 --nodes 20 --out a.games"));
    let answer = sandbox.run("study --from a.games --out s").stdout;
    assert_contains(&answer, &[variant, "step along its rank", "stalemate wins", "not solved"]);
    for job in ["handicap", "openings"] {
        sandbox.misused(&format!("{job} --variant chess+960 --games 2"), &["one of the arrays"]);
    }
}
