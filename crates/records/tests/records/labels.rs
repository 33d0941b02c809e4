use berolina_io::input::Input;
use berolina_records::{Error, LabelReader, LabelledPosition};
use berolina_rules::Variant;

use crate::support::*;

/// What follows the position, the label, and the score.
const FORMS: [(&str, f64, Option<i32>); 13] = [
    (" 0 1 [0.55]", 0.55, None),
    (" 0 1; [1-0]", 1.0, None),
    (" c9 \"1/2-1/2\";", 0.5, None),
    (" 0 1 | 35 | 1.0", 1.0, Some(35)),
    (" 0 1|-35|0", 0.0, Some(-35)),
    (" 0 1 [0.0] -120", 0.0, Some(-120)),
    (" 0 1 [0,5]", 0.5, None),
    (" [1]", 1.0, None),
    (" 0-1", 0.0, None),
    (" 0 1 1", 1.0, None),
    (" 0 1,0.5", 0.5, None),
    (" 0 1 | 1/2-1/2", 0.5, None),
    (" id \"a;[0.0]\"; ce 20; c9 \"1-0\";", 1.0, Some(-20)),
];

fn reader(bytes: &[u8], side_to_move: bool) -> LabelReader<&[u8]> {
    LabelReader::new(
        Input::new(bytes, "data.epd").unwrap().lines(),
        &Variant::berolina(),
        side_to_move,
    )
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<LabelledPosition>, Error> {
    reader(bytes.as_ref(), false).collect()
}

#[test]
fn every_form_however_saved_is_read_from_white_s_side() {
    let clean: String = FORMS.iter().map(|(label, ..)| format!("{F}{label}\n")).collect();
    let expected = FORMS.map(|(_, result, score)| (format!("{F} 0 1"), result, score));
    for (form, bytes) in typed_forms(&clean) {
        let found: Vec<_> =
            read(bytes).unwrap().iter().map(|p| (p.position.fen(), p.result, p.score)).collect();
        assert_eq!(found, expected, "{form}");
    }
}

#[test]
fn a_missing_or_senseless_label_names_its_line() {
    for (label, cause) in [
        (" 0 1", "no label"),
        (" 1", "no label"),
        (" 0 1 [NaN]", "`NaN` is not a label"),
        (" 0 1 [inf]", "not a label"),
        (" 0 1 [1.5]", "not a label"),
        (" 0 1 [-1]", "not a label"),
        (" 0 1 [*]", "not a label"),
        (" 0 1,0,1", "only a label"),
        (" 0 1 [0.5", "lacks its `]`"),
        (" 0 1 | 0.35 | 1.0", "centipawns"),
        (" 0 1 | 1.0 | 35", "centipawns"),
    ] {
        assert_refused(read(format!("{F} [1.0]\n\n{F}{label}\n")), &["data.epd: line 3", cause]);
    }
}

#[test]
fn titles_are_skipped_only_at_the_top() {
    let text = format!("fen,result\n{F},1.0\n, | ;\n");
    let mut titled = reader(text.as_bytes(), false);
    assert_eq!(titled.by_ref().map(Result::unwrap).count(), 1);
    assert_says(&titled.take_notes()[0], &["line 1: skipped `fen,result`"]);
    assert_refused(read(text.repeat(2)), &["line 4"]);
    assert_refused(read(format!("1.0,{F}\n")), &["line 1", "first column"]);
    assert_refused(read("words\n"), &["no labelled position"]);
}

#[test]
fn quiet_positions_leave_out_openings_checks_captures_promotions_and_mates() {
    let games = from_pgn(
        "[FEN \"4k3/1P5p/8/7n/8/8/8/R3K2R w - - 0 1\"]
         1. Kd1 {book} h7g6 {-3.00} 2. Rxh5 {+9.00} Kd7 3. Ra4 {+9.50} Ke7 {-M20}
         4. b7a8=N Kd7 {-9.00} 5. Ra7+ {+9.99} Kc6 {-9.00} 1-0",
    );
    let quiet: Vec<_> = games.unwrap()[0].quiet_positions().collect();
    let found: Vec<_> = quiet.iter().map(|p| (p.position.fullmove_number(), p.score)).collect();
    assert_eq!(found, [(1, Some(300)), (2, None), (3, Some(950)), (4, Some(900)), (5, Some(999))]);
    assert_eq!(quiet[0].to_string(), "4k3/1P5p/8/7n/8/8/8/R2K3R b - - 1 1 [1.0]");
}

#[test]
fn labels_from_the_side_to_move_are_turned_to_white_s() {
    let white = F.replace(" b ", " w ");
    let text = format!(
        "{F} [0.25] 35\n{white} [0.25] 35\n{F} ce 20; c9 \"1-0\";\n\
         {F} 0 1,35,2\n{white} 0 1,-35,0\n{F} 0 1,0,1\n{F} 0 1,-32765,0\n"
    );
    let lines = reader(text.as_bytes(), true).map(Result::unwrap);
    let expected = [
        (0.75, Some(-35)),
        (0.25, Some(35)),
        (0.0, Some(-20)),
        (0.0, Some(-35)),
        (0.0, Some(-35)),
        (0.5, Some(0)),
        (1.0, None),
    ];
    assert_eq!(lines.map(|line| (line.result, line.score)).collect::<Vec<_>>(), expected);
    assert_refused(read(&text), &["line 4", "c-chess-cli", "--side-to-move"]);
    let odd = reader(format!("{F},35,0.5").as_bytes(), true).next().unwrap();
    assert_refused(odd, &["`0.5`", "2 a win"]);
}

#[test]
fn a_forfeit_gives_no_labels() {
    let games = from_pgn("1. e2c4 Nf6 {Black resigns} 1-0 1. e2c4 Nf6 {Black loses on time} 1-0");
    let labels: Vec<_> =
        games.unwrap().iter().map(|game| (game.label(), game.quiet_positions().count())).collect();
    assert_eq!(labels, [(Some(1.0), 2), (None, 0)]);
}
