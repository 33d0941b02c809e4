//! `berolina serve`, asked over HTTP. `crates/serve/tests/browser` has the tests of its page.

mod games;
mod guards;
mod rules;
mod searches;
mod watching;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use berolina_rules::{Position, Variant};
use serde_json::{Value, json};

use crate::harness::Sandbox;

const START: &str = Position::START_FEN;
const PATIENCE: Duration = Duration::from_secs(30);

/// A program that runs until this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Served {
    _program: Running,
    /// Its address and port.
    host: String,
}

struct Response {
    status: u16,
    head: String,
    body: BufReader<TcpStream>,
}

impl Served {
    fn start(sandbox: &Sandbox, flags: &str) -> Self {
        let mut command = sandbox.command(&format!("serve --port 0 {flags}"));
        let mut program =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Running).unwrap();
        let address = BufReader::new(program.0.stdout.take().unwrap()).lines().next();
        let address = address.expect("it prints its address").unwrap();
        let host = address.trim_start_matches("http://").trim_end_matches('/').to_owned();
        Self { _program: program, host }
    }

    fn exchange(&self, request: &[u8]) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // The server may refuse a request before all of it is sent.
        let _ = stream.write_all(request);
        let mut body = BufReader::new(stream);
        let lines = body.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        Response { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body }
    }

    /// In HTTP/1.0, whose responses have no chunks and end with the connection.
    fn send(&self, method: &str, path: &str, body: &[u8]) -> Response {
        let (host, length) = (&self.host, body.len());
        let head =
            format!("{method} {path} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n");
        self.exchange(&[head.as_bytes(), body].concat())
    }

    fn get(&self, path: &str) -> Response {
        self.send("GET", path, b"")
    }

    fn post(&self, name: &str, body: Value) -> Response {
        self.send("POST", &format!("/api/{name}"), body.to_string().as_bytes())
    }
}

impl Response {
    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }

    #[track_caller]
    fn lines(self) -> Vec<Value> {
        let (status, text) = (self.status, self.text());
        assert_eq!(status, 200, "{text}");
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The only object, or the last of a search.
    #[track_caller]
    fn json(self) -> Value {
        self.lines().pop().unwrap()
    }

    #[track_caller]
    fn assert_refused(self, status: u16, phrases: &[&str]) {
        let (found, text) = (self.status, self.text());
        assert_eq!(found, status, "{text}");
        crate::harness::assert_contains(&text, phrases);
    }
}

fn game(variant: &str, fen: &str, moves: &str) -> Value {
    let moves: Vec<_> = moves.split_whitespace().collect();
    json!({ "variant": Variant::parse(variant, &[]).unwrap(), "fen": fen, "moves": moves })
}

/// The value at a JSON pointer in each item of a list, joined by spaces.
fn column(list: &Value, pointer: &str) -> String {
    let cells = list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap());
    cells
        .map(|cell| cell.as_str().map_or(cell.to_string(), str::to_owned))
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(started.elapsed() < PATIENCE, "it never happened"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn mistakes_are_named_before_the_server_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "");
    sandbox.fails("serve a.pgn --port 0", &["a.pgn is a file"]);
    sandbox.fails("serve --engine uci:./missing --port 0", &["missing"]);
    sandbox.fails("serve --tables nowhere --port 0", &["nowhere"]);
    sandbox.misused("serve --engine material --weights builtin --port 0", &["give one"]);
    let served = Served::start(&sandbox, "");
    let port = served.host.rsplit(':').next().unwrap();
    sandbox.fails(&format!("serve --port {port}"), &[port, "--port 0"]);
}

#[test]
fn every_script_that_the_page_imports_is_served() {
    let served = Served::start(&Sandbox::new(), "");
    let (mut unread, mut seen) = (vec!["/main.js".to_owned()], Vec::new());
    while let Some(path) = unread.pop() {
        let response = served.get(&path);
        assert!(response.status == 200 && response.head.contains("text/javascript"), "{path}");
        let folder = &path[..=path.rfind('/').unwrap()];
        for line in response.text().lines().filter(|line| line.ends_with(".js\";")) {
            let target = line.split('"').nth(1).unwrap();
            let target = target
                .strip_prefix("..")
                .map_or(format!("{folder}{}", &target[2..]), str::to_owned);
            if !seen.contains(&target) {
                seen.push(target.clone());
                unread.push(target);
            }
        }
    }
    assert!(seen.contains(&"/shared/board.js".to_owned()), "{seen:?}");
}
