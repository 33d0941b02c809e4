use std::collections::HashSet;

use crate::harness::Sandbox;

#[test]
fn a_book_is_distinct_repeatable_and_playable() {
    let sandbox = Sandbox::new();
    sandbox.run("book --count 50 --plies 2 --threads 1 --out a.epd");
    sandbox.run("book --count 50 --plies 2 --threads 2 --out b.epd");
    let book = sandbox.text("a.epd");
    assert_eq!(book, sandbox.text("b.epd"));
    assert_eq!(book.lines().collect::<HashSet<_>>().len(), 50);
    sandbox.run("selfplay --games 2 --nodes 20 --book a.epd --out a.games");
}

#[test]
fn an_old_book_is_replaced_only_by_force_and_only_by_a_whole_one() {
    let sandbox = Sandbox::new();
    sandbox.write("a.epd", "precious");
    sandbox.fails("book --count 3 --out a.epd", &["a.epd", "--force"]);
    sandbox.fails("book --count 3 --plies 0 --force --out a.epd", &["only 1 distinct"]);
    assert_eq!(sandbox.text("a.epd"), "precious");
    sandbox.run("book --count 3 --force --out a.epd");
    assert_eq!(sandbox.text("a.epd").lines().count(), 3);
}

#[test]
fn true_epd_has_four_fields_and_reads_as_the_same_book() {
    let sandbox = Sandbox::new();
    for (name, flag) in [("fen", ""), ("epd", ""), ("txt", "--epd")] {
        sandbox.run(&format!("book --count 2 {flag} --out a.{name}"));
        sandbox.run(&format!("selfplay --games 2 --nodes 9 --book a.{name} --out {name}.games"));
    }
    sandbox.assert_same("a.epd", "a.txt");
    sandbox.misused("book --count 2 --epd --out b.fen", &["b.fen"]);
    assert!(sandbox.text("a.fen").lines().all(|line| line.split(' ').count() == 6));
    let text = sandbox.text("a.epd");
    assert!(text.lines().all(|line| line.split(' ').nth(4) == Some("hmvc") && line.ends_with(';')));
    assert_eq!(sandbox.bytes("epd.games"), sandbox.bytes("fen.games"));
}
