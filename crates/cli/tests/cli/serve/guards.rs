//! What the server refuses.

use super::*;

#[test]
fn it_listens_on_loopback_and_answers_only_its_own_names_and_page() {
    let served = Served::start(&Sandbox::new(), "");
    // The address that it prints is the one that its socket reports.
    let port = served.host.strip_prefix("127.0.0.1:").unwrap();
    let status = |headers: &str| {
        let headers = headers.replace("PORT", port).replace('|', "\r\n");
        served.exchange(format!("GET /api/setup HTTP/1.0\r\n{headers}\r\n\r\n").as_bytes()).status
    };
    for accepted in [
        "Host: 127.0.0.1:PORT",
        "Host: localhost:PORT",
        "Host: localhost:PORT|Origin: http://localhost:PORT",
        "Host: LocalHost:PORT|Origin: HTTP://LOCALHOST:PORT",
    ] {
        assert_eq!(status(accepted), 200, "{accepted}");
    }
    for refused in [
        "Accept: */*",
        "Host: other.example:PORT",
        "Host: localhost.other.example:PORT",
        "Host: localhost",
        "Host: localhost:PORT|Host: other.example",
        "Host: localhost:PORT|Origin: http://other.example",
        "Host: localhost:PORT|Origin: http://localhost:1",
        "Host: localhost:PORT|Origin: https://localhost:PORT",
        "Host: localhost:PORT|Origin: null",
    ] {
        assert_eq!(status(refused), 403, "{refused}");
    }
    assert!(served.get("/").head.contains("default-src 'self'"));
}

#[test]
fn it_serves_no_file_outside_the_runs_that_it_was_given() {
    let sandbox = Sandbox::new();
    for run in ["runs/a b", "elsewhere"] {
        sandbox.write(&format!("{run}/run.json"), r#"{"job": "match"}"#);
        sandbox.write(&format!("{run}/report.html"), run);
    }
    sandbox.write("runs/notes.txt", "no part of a run");
    sandbox.write("runs/a b/.hidden", "");
    #[cfg(unix)]
    for (target, link) in
        [("elsewhere/report.html", "runs/a b/link.html"), ("elsewhere", "runs/link")]
    {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    let served = Served::start(&sandbox, "runs");
    assert_eq!(column(&served.get("/api/runs").json(), "/id"), "0/a b");

    let report = served.get("/runs/0/a%20b/report.html");
    assert!(report.head.contains("default-src 'none'"), "a report may not call the server");
    assert_eq!(report.text(), "runs/a b");
    let absolute = format!("/runs/0/a%20b/{}", sandbox.path("elsewhere/report.html").display());
    for path in [
        "/runs/0/../elsewhere/report.html",
        "/runs/0/a%20b/../../elsewhere/report.html",
        "/runs/0/a%20b/%2e%2e%2f%2e%2e%2felsewhere/report.html",
        "/runs/0/a%20b/link.html",
        "/runs/0/link/report.html",
        "/runs/0/a%20b/.hidden",
        "/runs/0/a%20b/",
        "/runs/0/notes.txt",
        "/runs/1/report.html",
        "/api/runs/0/../elsewhere",
        "/../elsewhere/report.html",
        &absolute.replace('\\', "/"),
    ] {
        assert_eq!(served.get(path).status, 404, "{path}");
    }
}

#[test]
fn head_gives_the_headers_of_get_and_no_body() {
    let served = Served::start(&Sandbox::new(), "");
    for path in ["/", "/main.js", "/api/setup"] {
        let (head, length) = (served.send("HEAD", path, b""), served.get(path).text().len());
        assert_eq!(head.status, 200, "{path}");
        assert!(head.head.contains(&format!("content-length: {length}\n")), "{}", head.head);
        assert_eq!(head.text(), "");
    }
    assert_eq!(served.send("DELETE", "/api/setup", b"").status, 405);
}

#[test]
fn headers_may_take_64_kib_and_no_more() {
    let served = Served::start(&Sandbox::new(), "");
    let padded = |bytes: usize| {
        let (host, padding) = (&served.host, "x".repeat(bytes));
        served
            .exchange(format!("GET / HTTP/1.0\r\nHost: {host}\r\nX: {padding}\r\n\r\n").as_bytes())
    };
    assert_eq!(padded(65_000).status, 200);
    for bytes in [65_536, 100_000] {
        padded(bytes).assert_refused(431, &["limit of 65536 bytes"]);
    }
}

#[test]
fn a_request_cannot_name_an_engine() {
    let served = Served::start(&Sandbox::new(), "");
    let request =
        json!({ "game": game("chess", START, ""), "level": 1, "seed": 1, "engine": "uci:./other" });
    served.post("move", request).assert_refused(400, &["unknown field `engine`"]);
}

#[test]
fn requests_past_a_limit_are_refused() {
    let served = Served::start(&Sandbox::new(), "");
    let head = format!("POST /api/import HTTP/1.1\r\nHost: {}\r\nConnection: close", served.host);
    let announced = format!("{head}\r\nContent-Length: 1048577\r\n\r\n");
    served.exchange(announced.as_bytes()).assert_refused(413, &["limit of 1048576 bytes"]);
    let unannounced =
        format!("{head}\r\nTransfer-Encoding: chunked\r\n\r\n100001\r\n{}", " ".repeat(0x100001));
    assert_eq!(served.exchange(unannounced.as_bytes()).status, 413);

    let long = game("chess", START, &"Nf3 Nf6 Ng1 Ng8 ".repeat(1001));
    served.post("position", long).assert_refused(400, &["limit of 4000 plies"]);
    let start = game("chess", START, "");
    served
        .post("analyse", json!({ "game": start, "lines": 6, "seconds": 1 }))
        .assert_refused(400, &["5 lines"]);
    served
        .post("analyse", json!({ "game": start, "lines": 1, "seconds": 601 }))
        .assert_refused(400, &["600 seconds"]);
    served
        .post("move", json!({ "game": start, "level": 0, "seed": 1 }))
        .assert_refused(400, &["1 to 8"]);
}

#[test]
fn a_fifth_search_is_refused_and_closing_a_connection_stops_its_search() {
    let served = Served::start(&Sandbox::new(), "");
    let search = || {
        served.post(
            "analyse",
            json!({ "game": game("berolina", START, ""), "lines": 1, "seconds": 600 }),
        )
    };
    let mut open: Vec<_> = (0..4).map(|_| search()).collect();
    assert!(open.iter().all(|response| response.status == 200));
    search().assert_refused(429, &["limit of 4 searches"]);

    for left in [3, 0] {
        open.truncate(left);
        eventually(|| (served.get("/api/searches").json()["running"] == left).then_some(()));
    }
    assert_eq!(search().status, 200);
}
