//! Commands in any order, with any arguments, neither panic nor hang.

use berolina_protocol::{Server, parse_everything};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const COMMANDS: &str = "uci,isready,ucinewgame,position startpos moves,position fen,go,go wtime,go movetime,\
    go movestogo 1 wtime,go mate,stop,setoption name,setoption name MultiPV value,new,force,usermove,undo,remove,\
    level,st,sd,nps,time,analyze,exit,?,setboard,variant,ping,option,feature,feature option=\",info score,Error,1";
const WORDS: &str = "0,1,-1,4294967295,18446744073709551615,1e308,NaN,0:30,e2c4,e2e4,sergeant,value,moves,mate,\
    \",=,-spin,é,7k/8/6K1/8/8/8/8/R7 w - - 99 90";

fn script() -> impl Strategy<Value = String> {
    let one_of = |list: &'static str| prop::sample::select(list.split(',').collect::<Vec<_>>());
    let line = (one_of(COMMANDS), prop::collection::vec(one_of(WORDS), 0..4));
    let line = line.prop_map(|(command, words)| format!("{command} {}\n", words.join(" ")));
    prop::collection::vec(line, 0..25).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_engine_survives_and_still_answers(script in script()) {
        parse_everything(script.as_bytes());
        for (first, last, answer) in [("uci", "uci", "uciok"), ("xboard", "ping 77", "pong 77")] {
            let mut server = Server::new();
            server.set_option("Hash", "1").unwrap();
            let mut output = Vec::new();
            server.run(format!("{first}\n{script}{last}\n").as_bytes(), &mut output).unwrap();
            let output = String::from_utf8(output).unwrap();
            prop_assert_eq!(output.lines().last(), Some(answer));
        }
    }
}
