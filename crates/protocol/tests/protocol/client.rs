//! The client, against engines that are a few lines of shell.

use std::fs;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use berolina_engine::Clock;
use berolina_protocol::{BestMove, Engine, EngineSettings, Failure, Protocol, Request, TrafficLog};
use berolina_rules::{Game, GameResult, Score, Variant};
use tempfile::NamedTempFile;

static NEVER: AtomicBool = AtomicBool::new(false);

const UCI: &str = "
    uci) echo 'option name UCI_Variant type combo default chess var chess var berolina'
         echo 'option name Ponder type check default false'
         echo 'option name Book type string default <empty>'
         echo 'option name Margin type spin default 7 min -5 max 50'; echo uciok;;
    isready) echo readyok;;";
const XBOARD: &str = r#"
    protover*) echo 'feature ping=1 usermove=1 memory=1 option="Margin -spin 7 -5 50" done=1';;
    ping*) echo "pong ${line#ping }";;"#;

/// An engine, and the game that it plays.
struct Mock {
    settings: EngineSettings,
    traffic: NamedTempFile,
    game: Game,
    request: Request,
}

impl Mock {
    /// `cases` are the arms of a shell's `case` on each line, and come before the usual ones.
    fn new(protocol: Protocol, cases: &str) -> Mock {
        let usual = if protocol == Protocol::Uci { UCI } else { XBOARD };
        let mut settings = EngineSettings::new(protocol, "sh");
        let script = format!("while read -r line; do case $line in {cases} {usual} esac; done");
        settings.args = vec!["-c".into(), script];
        let traffic = NamedTempFile::new().unwrap();
        settings.log = Some(TrafficLog::new(traffic.reopen().unwrap()));
        let mut request = Request::default();
        request.clock = Some(Clock::new(Duration::from_secs(60), Duration::ZERO, None));
        request.allowed = Some(Duration::from_secs(60));
        Mock { settings, traffic, game: Game::new(Variant::berolina().start()), request }
    }

    fn start(&self) -> Result<Engine, Failure> {
        let mut engine = Engine::start(&self.settings, &Variant::berolina(), &NEVER)?;
        engine.new_game(&self.game, &self.request, &NEVER)?;
        Ok(engine)
    }

    fn play(&mut self, text: &str) {
        self.game.play(self.game.position().parse_move(text).unwrap());
    }

    /// Has the engine move, and then ponder.
    fn ask(&mut self, engine: &mut Engine) -> Result<BestMove, Failure> {
        let answer = engine.go(&self.game, &self.request, &NEVER)?;
        self.game.play(answer.best);
        engine.ponder(&self.game, &self.request);
        Ok(answer)
    }

    /// What it has been sent, with `|` after each line.
    fn heard(&self) -> String {
        let traffic = fs::read_to_string(&self.traffic).unwrap();
        traffic
            .lines()
            .filter_map(|line| Some(line.split_once("] < ")?.1.to_owned() + "|"))
            .collect()
    }

    #[track_caller]
    fn assert_heard(&self, lines: &str) {
        assert!(self.heard().contains(lines), "{lines} is not in {}", self.heard());
    }
}

#[test]
fn an_xboard_engine_is_told_to_go_once_for_each_side_that_it_takes() {
    let cases = "go) echo move ${next:-e2c4}; next=b8c6;; 'usermove e7c5') echo move g1f3;;";
    let mut mock = Mock::new(Protocol::Xboard, cases);
    let mut engine = mock.start().unwrap();
    mock.ask(&mut engine).unwrap();
    mock.play("e7c5");
    mock.ask(&mut engine).unwrap();
    assert!(engine.is_reusable());
    assert_eq!(mock.ask(&mut engine).unwrap().best.to_string(), "b8c6");
    // Nothing has shown that it made that move on its own board.
    assert!(!engine.is_reusable());
    let clocks = "time 6000|otim 6000|";
    mock.assert_heard(&format!("ping 1|{clocks}go|{clocks}usermove e7c5|force|{clocks}go|"));
}

#[test]
fn an_engine_that_forgets_its_own_move_gets_the_game_again() {
    // Having refused the move, it plays for White once more, as Fairy-Stockfish does.
    let forgetful = "new) games=$((games + 1));;
        go) [ $games = 1 ] && echo move e2c4 || echo move g1f3;;
        'usermove e7c5') [ $games = 1 ] && printf 'Illegal move: e7c5\\nmove e2c4\\n';;";
    let stubborn = "go) echo move e2c4;; 'usermove e7c5') echo Illegal move: e7c5;;";
    let [forgiven, blamed] = [forgetful, stubborn].map(|cases| {
        let mut mock = Mock::new(Protocol::Xboard, cases);
        let mut engine = mock.start().unwrap();
        mock.ask(&mut engine).unwrap();
        mock.play("e7c5");
        let answer = mock.ask(&mut engine);
        mock.assert_heard("usermove e7c5|?|force|new|");
        mock.assert_heard("usermove e2c4|usermove e7c5|ping 2|");
        answer
    });
    assert_eq!(forgiven.unwrap().best.to_string(), "g1f3");
    assert!(matches!(blamed, Err(Failure::RefusedMove(_))), "{blamed:?}");
}

#[test]
fn an_engine_that_stops_reading_holds_up_nobody() {
    let cases = "uci) echo 'option name Book type string'; echo uciok; exec sleep 600;;";
    let mut mock = Mock::new(Protocol::Uci, cases);
    mock.settings.assume_variant = true;
    mock.settings.options.push(("Book".into(), "x".repeat(300_000)));
    mock.settings.startup_limit = Duration::from_secs(1);
    let failure = mock.start().unwrap_err();
    assert!(matches!(failure, Failure::Silent { awaited: "readyok", .. }), "{failure}");
}

#[test]
fn a_line_longer_than_the_pipe_arrives_whole() {
    let cases = "*Book*) [ ${#line} = 100026 ] || exit 1;;";
    let mut mock = Mock::new(Protocol::Uci, cases);
    mock.settings.options.push(("Book".into(), "x".repeat(100_000)));
    mock.start().unwrap();
}

#[test]
fn an_exit_is_seen_though_a_child_keeps_the_pipe() {
    for child in ["sleep 600", "while echo info depth 1; do sleep 0.01; done"] {
        let mut mock = Mock::new(Protocol::Uci, &format!("go*) ({child}) & exit 0;;"));
        let failure = mock.ask(&mut mock.start().unwrap()).unwrap_err();
        assert!(matches!(failure, Failure::Exited(_)), "{failure}");
    }
    let failure = Mock::new(Protocol::Uci, "uci) sleep 600 & exit 3;;").start().unwrap_err();
    assert!(matches!(&failure, Failure::Exited(status) if status.ends_with('3')), "{failure}");
}

#[test]
fn a_launcher_may_exit_and_leave_the_engine_running() {
    let mut mock = Mock::new(Protocol::Uci, "go*) sleep 0.1; echo bestmove e2c4;;");
    let engine = mock.settings.args.pop().unwrap();
    mock.settings.args.push(format!("exec 3<&0; (sleep 0.3; {engine}) <&3 & exit 0"));
    mock.ask(&mut mock.start().unwrap()).unwrap();
}

#[test]
fn a_refused_limit_stops_the_engine_before_its_first_game() {
    for refusal in ["Error (unknown command): $line", "Illegal move: $line"] {
        for command in ["sd", "level"] {
            let mut mock =
                Mock::new(Protocol::Xboard, &format!("{command}*) echo \"{refusal}\";;"));
            mock.request.depth = Some(2);
            let failure = mock.start().unwrap_err();
            assert!(
                matches!(&failure, Failure::Unsupported(it) if it.contains(command)),
                "{failure}"
            );
        }
    }
    // Without ping the refusal may come late, but it is still no fault in a game.
    let cases =
        "protover*) echo feature done=1;; level*) echo \"Error (unknown command): $line\";;";
    let mut mock = Mock::new(Protocol::Xboard, cases);
    let failure = mock.start().and_then(|mut engine| mock.ask(&mut engine)).unwrap_err();
    assert!(matches!(failure, Failure::Unsupported(_)), "{failure}");
}

#[test]
fn old_phrases_end_the_wait() {
    let outcome = |phrase: &str| {
        let mut mock = Mock::new(Protocol::Xboard, &format!("go) echo '{phrase}';;"));
        mock.ask(&mut mock.start().unwrap())
    };
    assert!(matches!(outcome("computer resigns"), Err(Failure::Resigned)));
    assert!(matches!(outcome("computer mates"), Err(Failure::Claimed(GameResult::WhiteWins))));
    assert_eq!(outcome("1. ... e2c4").unwrap().best.to_string(), "e2c4");
}

#[test]
fn an_engine_with_one_variant_is_not_told_it() {
    let listing_chess = "protover*) echo 'feature ping=1 variants=\"normal\" done=1';;";
    for (protocol, cases) in
        [(Protocol::Uci, "uci) echo uciok;;"), (Protocol::Xboard, listing_chess)]
    {
        let mut mock = Mock::new(protocol, cases);
        assert!(mock.start().unwrap_err().to_string().contains("assume_variant"));
        mock.settings.assume_variant = true;
        mock.start().unwrap();
        assert!(!mock.heard().contains("berolina"));
    }
}

#[test]
fn integer_options_are_listed_and_set_between_games() {
    for (protocol, line) in [
        (Protocol::Uci, "setoption name Margin value -5|isready|"),
        (Protocol::Xboard, "option Margin=-5|ping 2|"),
    ] {
        let mock = Mock::new(protocol, "");
        let mut engine = mock.start().unwrap();
        let [option] = &engine.integer_options()[..] else { panic!() };
        assert_eq!((&*option.name, option.default, option.min, option.max), ("Margin", 7, -5, 50));
        assert!(matches!(engine.set_option("margin", "51", &NEVER), Err(Failure::Option(_))));
        engine.set_option("margin", "-5", &NEVER).unwrap();
        mock.assert_heard(line);
    }
}

#[test]
fn pondering_ends_in_a_hit_a_miss_or_the_end_of_the_game() {
    let cases = "'go ponder'*) ;; stop) echo bestmove a1a1;;
        ponderhit) echo bestmove g1f3 ponder b8c6;;
        go*) echo bestmove ${next:-e2c4 ponder e7c5}; next='b1c3 ponder b8c6';;";
    let mut mock = Mock::new(Protocol::Uci, cases);
    mock.settings.ponder = true;
    mock.request.opponent_clock = Some(Clock::new(Duration::from_secs(9), Duration::ZERO, None));
    let mut engine = mock.start().unwrap();
    for reply in ["e7c5", "g8f6"] {
        mock.ask(&mut engine).unwrap();
        mock.play(reply);
    }
    assert_eq!(mock.ask(&mut engine).unwrap().best.to_string(), "b1c3");
    engine.end_game(None);
    mock.game = Game::new(Variant::berolina().start());
    engine.new_game(&mock.game, &mock.request, &NEVER).unwrap();
    mock.assert_heard("setoption name Ponder value true|");
    mock.assert_heard("moves e2c4 e7c5|go ponder wtime 60000 btime 9000|ponderhit|");
    mock.assert_heard("stop|position startpos moves e2c4 e7c5 g1f3 g8f6|go wtime");
    mock.assert_heard("btime 9000|stop|ucinewgame|");
    // The move that each stop yields is never taken for an answer.
    assert_eq!(mock.ask(&mut engine).unwrap().best.to_string(), "b1c3");
}

#[test]
fn an_engine_ponders_only_when_it_is_allowed_and_able() {
    let mut mock = Mock::new(Protocol::Uci, "go*) echo bestmove e2c4 ponder e7c5;;");
    mock.ask(&mut mock.start().unwrap()).unwrap();
    assert!(!mock.heard().to_lowercase().contains("ponder"));

    let mut unable = Mock::new(Protocol::Uci, "uci) echo uciok;;");
    unable.settings.ponder = true;
    assert!(unable.start().unwrap_err().to_string().contains("cannot ponder"));

    for (ponder, command) in [(false, "|easy|"), (true, "|hard|")] {
        let mut mock = Mock::new(Protocol::Xboard, "");
        mock.settings.ponder = ponder;
        mock.start().unwrap();
        mock.assert_heard(command);
    }
}

#[test]
fn several_lines_come_back_best_first() {
    let uci = "go*) echo info depth 1 multipv 1 score cp 5 pv g1f3
        echo info depth 2 multipv 1 score cp 40 pv e2c4 e7c5 a1a9 b1c3
        echo info depth 2 multipv 2 score cp -3 pv g1f3; echo bestmove e2c4;;";
    let xboard = "go) echo 1 5 0 9 b1c3; echo 2 -3 0 20 1. Nf3
        echo 2 40 0 30 4 0 0 e2c4 e7c5 '(book)'; echo move e2c4;;";
    for (protocol, cases) in [(Protocol::Uci, uci), (Protocol::Xboard, xboard)] {
        let mut mock = Mock::new(protocol, cases);
        let mut engine = mock.start().unwrap();
        mock.ask(&mut engine).unwrap();
        let lines = engine.lines();
        let seen: Vec<_> = lines.iter().map(|it| (it.score, it.depth, it.moves.len())).collect();
        let expected = [(Score::Centipawns(40), Some(2), 2), (Score::Centipawns(-3), Some(2), 1)];
        assert_eq!(seen, expected, "{protocol}");
    }
}

#[test]
fn a_score_from_pondering_counts_only_if_the_guess_was_right() {
    // The engine's line is e2c4 e7c5. What it prints when pondering, and then after the reply.
    let pondered = "echo 9 777 150 9000 g1f3";
    for (pondering, reply, thinking, expected) in [
        (pondered, "e7c5", "echo move g1f3", Some(777)),
        (pondered, "g8f6", "echo move b1c3", None),
        (":", "g8f6", "echo 9 777 150 9000 g1f3; echo move b1c3", None),
        (":", "g8f6", "echo 9 777 900 9000 g1f3; echo move g1f3", None),
        (":", "g8f6", "echo 9 777 900 9000; echo move b1c3", None),
        (":", "g8f6", "echo 1 9 0 5 b1c3; echo 2 15 900 40 b1c3; echo move b1c3", Some(15)),
        (pondered, "g8f6", "echo 2 15 0 40 b1c3; echo move b1c3", Some(15)),
        (":", "g8f6", "echo 2 15 0 40 b1c3; echo move b1c3", Some(15)),
        ("echo 9 777 150 9000 '(g8f6)' g1f3", "g8f6", "echo move g1f3", Some(777)),
        ("echo Hint: b8c6; echo 9 777 150 9000 g1f3", "e7c5", "echo move b1c3", None),
    ] {
        let cases = format!(
            "go) echo 3 20 0 90 e2c4 e7c5; echo move e2c4; {pondering};; usermove*) {thinking};;"
        );
        let mut mock = Mock::new(Protocol::Xboard, &cases);
        mock.settings.ponder = true;
        let mut engine = mock.start().unwrap();
        mock.ask(&mut engine).unwrap();
        mock.play(reply);
        let score = mock.ask(&mut engine).unwrap().score;
        assert_eq!(score, expected.map(Score::Centipawns), "{cases} {reply}");
    }
}
