//! The user's own list of handicaps: one on each line, in the words of the report or as a FEN.

use std::path::Path;

use berolina_io::toml_text::nearest;
use berolina_rules::{Bitboard, Color, Role, Setup, Square};

use crate::Error;
use crate::handicap::handicap::{Armies, Gift, Handicap, read_fen};

const MAX_HANDICAPS: usize = 1000;
const MAX_LINE: usize = 500;
const FILLERS: [&str; 6] = ["and", "its", "the", "plus", "both", "nothing"];
const WORDS: [&str; 7] = ["pawn", "knight", "bishop", "rook", "queen", "move", "for"];

/// The handicaps of a list, and a warning for each line that repeats an earlier one.
pub(crate) fn parse(
    armies: &Armies,
    text: &str,
    path: &Path,
) -> Result<(Vec<Handicap>, Vec<String>), Error> {
    let (mut handicaps, mut warnings) = (Vec::<Handicap>::new(), Vec::new());
    let lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or(line).trim()));
    for (count, (number, line)) in lines.filter(|(_, line)| !line.is_empty()).enumerate() {
        let handicap = if count == MAX_HANDICAPS {
            Err(format!("the list has more than the limit of {MAX_HANDICAPS} handicaps"))
        } else if line.chars().count() > MAX_LINE {
            Err(format!("the line is longer than the limit of {MAX_LINE} characters"))
        } else {
            labelled(armies, &line.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let handicap =
            handicap.map_err(|cause| Error::List { path: path.to_owned(), line: number, cause })?;
        match handicaps.iter().find(|earlier| earlier.starts == handicap.starts) {
            Some(Handicap { name, .. }) => warnings.push(format!(
                "{}: line {number} repeats the handicap `{name}`, which is tried once",
                path.display()
            )),
            None => handicaps.push(handicap),
        }
    }
    if handicaps.is_empty() {
        return Err(Error::EmptyList { path: path.to_owned(), example: example(armies) });
    }
    Ok((handicaps, warnings))
}

fn example(armies: &Armies) -> String {
    format!("{} gives its f-pawn and the move", armies.name(Color::Black))
}

/// A handicap, perhaps after a name and a colon.
fn labelled(armies: &Armies, line: &str) -> Result<Handicap, String> {
    let (label, text) = line.rsplit_once(':').unwrap_or(("", line));
    let mut handicap = if text.matches('/').count() > 1 {
        let position = read_fen(&armies.variants[Color::White], text)?;
        armies.handicap(position.fen(), Setup::of(&position), None)?
    } else {
        in_words(armies, text)?
    };
    if !label.trim().is_empty() {
        label.trim().replace(char::is_control, " ").clone_into(&mut handicap.name);
    }
    Ok(handicap)
}

fn in_words(armies: &Armies, text: &str) -> Result<Handicap, String> {
    let text = text.to_lowercase().replace('’', "'").replace(['‐', '‑', '–'], "-");
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-'".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.trim_matches('-').is_empty()).collect();
    if matches!(words[..], ["none"] | ["no", "handicap"]) {
        return armies.trade(Color::White, Gift::default(), Gift::default());
    }
    let Some(verb) = words.iter().position(|word| matches!(*word, "gives" | "give")) else {
        return Err(format!("this is neither a FEN nor a handicap like `{}`", example(armies)));
    };
    let (giver, rest) = (army(armies, &words[..verb])?, &words[verb + 1..]);
    let (given, returned) = match rest.iter().position(|&word| word == "for") {
        Some(at) => (&rest[..at], gift(armies, !giver, &rest[at + 1..], "for")?),
        None => (rest, Gift::default()),
    };
    armies.trade(giver, gift(armies, giver, given, "gives")?, returned)
}

fn army(armies: &Armies, words: &[&str]) -> Result<Color, String> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let bare = words.iter().filter(|word| !matches!(**word, "the" | "army")).copied();
    let names = [words.concat(), bare.collect()].map(|name| letters(&name));
    let is_named = |name: &str| names.contains(&letters(name));
    let by_pawn = Color::ALL.into_iter().find(|&army| is_named(armies.name(army)));
    by_pawn.or(Color::ALL.into_iter().find(|army| is_named(&army.to_string()))).ok_or_else(|| {
        let [one, other] = Color::ALL.map(|army| armies.name(army));
        format!("the army that gives must be `{one}` or `{other}`, not `{}`", words.join(" "))
    })
}

/// What the words after `keyword` take from an army.
fn gift(armies: &Armies, army: Color, words: &[&str], keyword: &str) -> Result<Gift, String> {
    if words.is_empty() {
        return Err(format!("nothing follows `{keyword}`"));
    }
    let mut gift = Gift::default();
    // The files of `c- and f-pawns`, and the wing of `queen's knight`, wait for their noun.
    let (mut files, mut wing) = (Vec::new(), None);
    for (place, whole) in words.iter().enumerate() {
        let next = words.get(place + 1);
        if *whole == "a" && files.is_empty() && next.is_some_and(|next| role(next).is_some()) {
            continue;
        }
        for word in whole.split('-').filter(|word| !word.is_empty() && !FILLERS.contains(word)) {
            let men = match (word, word.as_bytes(), role(word)) {
                ("move", ..) => {
                    gift.the_move = true;
                    continue;
                }
                ("queen's" | "king's", ..) => {
                    wing = Some(word);
                    continue;
                }
                (_, &[file @ b'a'..=b'h'], _) => {
                    files.push(file - b'a');
                    continue;
                }
                (.., Some(role)) => {
                    files.extend(wing.take().map(|wing| home_file(wing, role)));
                    by_role(armies, army, role, &std::mem::take(&mut files), word.ends_with('s'))?
                }
                _ => vec![by_square(armies, army, word)?],
            };
            for square in men {
                if gift.men.contains(square) {
                    return Err(format!("the man on {square} is given twice"));
                }
                gift.men |= Bitboard::of(square);
            }
        }
    }
    if !files.is_empty() || wing.is_some() {
        return Err("a file or a wing needs a man after it, as in `f-pawn`".into());
    } else if gift.men.contains(armies.base.king(army)) {
        return Err("a king cannot be given".into());
    }
    Ok(gift)
}

fn role(word: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|role| role.name() == word.trim_end_matches('s'))
}

fn home_file(wing: &str, role: Role) -> u8 {
    let from_edge = [Role::Rook, Role::Knight, Role::Bishop].iter().position(|&it| it == role);
    let from_edge = from_edge.unwrap_or(3) as u8;
    if wing == "king's" { 7 - from_edge } else { from_edge }
}

/// With no file, a piece is the one nearest the a-file, as in the traditional odds.
fn by_role(
    armies: &Armies,
    army: Color,
    role: Role,
    files: &[u8],
    is_plural: bool,
) -> Result<Vec<Square>, String> {
    let (name, noun) = (armies.name(army), role.name());
    let on_file = |&file: &u8| {
        let (men, letter) = (armies.men(army, role, Some(file)), char::from(b'a' + file));
        match men.first() {
            None => Err(format!("{name} has no {letter}-{noun}")),
            Some(_) if men.several() => {
                Err(format!("{name} has several {letter}-{noun}s; name one by its square"))
            }
            Some(square) => Ok(square),
        }
    };
    let mut all: Vec<Square> = armies.men(army, role, None).into_iter().collect();
    all.sort_by_key(|square| square.file());
    match files {
        [_, ..] => files.iter().map(on_file).collect(),
        [] if all.is_empty() => Err(format!("{name} has no {noun}")),
        [] if role == Role::Pawn => Err("a pawn needs its file, as in `f-pawn` or `a-pawn`".into()),
        [] if is_plural => Ok(all),
        [] => Ok(vec![all[0]]),
    }
}

/// `f7` or `Pf7`. Since a handicap follows its army, the square may be that of either colour.
fn by_square(armies: &Armies, army: Color, word: &str) -> Result<Square, String> {
    let mut letters = word.chars();
    let lettered = letters.next().and_then(|it| Role::from_letter(it.to_ascii_uppercase()));
    let (role, square) = match (Square::from_name(word), Square::from_name(letters.as_str())) {
        (Some(square), _) => (None, square),
        (None, Some(square)) if lettered.is_some() => (lettered, square),
        _ => {
            let hint =
                nearest(word, WORDS).filter(|&near| near != word && word.starts_with(&near[..1]));
            let hint = hint.map_or("write men such as `f-pawn`, `knight` or `f7`".into(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(format!("`{word}` is not a man, a square or `the move`; {hint}"));
        }
    };
    let board = armies.base.board();
    let men = role.map_or(board.by_color(army), |role| board.pieces(army, role));
    let found = [square, square.relative_to(Color::Black)].into_iter().find(|&it| men.contains(it));
    let noun = role.map_or("man", Role::name);
    found.ok_or_else(|| format!("{} has no {noun} on {square}", armies.name(army)))
}

#[cfg(test)]
mod tests {
    use berolina_rules::Variant;

    use super::*;
    use crate::handicap::usual;

    fn armies(name: &str) -> Armies {
        let variant = Variant::parse(name, &[]).unwrap();
        Armies::new(&variant, variant.start())
    }

    fn one(line: &str) -> Result<Handicap, String> {
        let list = parse(&armies("berolina-vs-chess"), line, Path::new("list.txt"));
        list.map(|(mut handicaps, _)| handicaps.remove(0)).map_err(|error| error.to_string())
    }

    fn fens(line: &str) -> [String; 2] {
        Color::ALL.map(|color| one(line).unwrap().starts[color].fen())
    }

    #[test]
    fn a_handicap_follows_its_army() {
        let with_the_move = [
            "rnbqkbnr/ppppp1pp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPP1PP/RNBQKBNR b KQkq - 0 1",
        ];
        assert_eq!(fens("chess gives its f-pawn and the move"), with_the_move);
        let exchange = [
            "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQk - 0 1",
            "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kkq - 0 1",
        ];
        assert_eq!(fens("chess gives a rook for a knight"), exchange);
        assert_eq!(fens(exchange[0]), exchange);
    }

    #[test]
    fn one_handicap_has_many_spellings() {
        for line in [
            "Black gives c7, f7 & g8",
            "- The chess army gives its c- and f-pawns and the king’s knight.",
            "CHESS\tgive  f2 + c pawn + Ng8   # as White has them",
            "berolina gives nothing for g-knight c-pawn f-pawn",
        ] {
            let expected = "rnbqkb1r/pp1pp1pp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
            assert_eq!(fens(line)[0], expected, "{line}");
        }
        assert_eq!(one("black gives f7 g8").unwrap().name, "chess gives its g-knight and f-pawn");
        assert_eq!(one("chess gives a–pawn").unwrap().name, "chess gives its a-pawn");
        assert_eq!(one("Plan B: none").unwrap().name, "Plan B");
    }

    #[test]
    fn every_name_in_a_report_can_be_put_in_a_list() {
        for armies in ["berolina-plus-vs-berolina", "chess"].map(armies) {
            for handicap in usual::handicaps(&armies) {
                assert_eq!(labelled(&armies, &handicap.name).unwrap().starts, handicap.starts);
            }
        }
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (line, cause) in [
            ("f7", "neither a FEN nor a handicap like `chess gives its f-pawn and the move`"),
            ("sergeant gives f7", "must be `berolina` or `chess`, not `sergeant`"),
            ("chess gives", "nothing follows `gives`"),
            ("chess gives a pawn", "a pawn needs its file"),
            ("chess gives f", "needs a man after it"),
            ("chess gives knigth", "did you mean `knight`?"),
            ("chess gives two pawns", "`two` is not a man, a square or `the move`; write men"),
            ("chess gives e4", "chess has no man on e4"),
            ("chess gives Nf8", "chess has no knight on f8"),
            ("chess gives its c-knight", "chess has no c-knight"),
            ("chess gives f7 and the f-pawn", "f7 is given twice"),
            ("chess gives e8", "a king cannot be given"),
            ("chess gives the move for the move", "both given and returned"),
            ("4k3/8/8/8/8/8/8/4K3 w - -", "over before it begins"),
            ("4k3/8/8/8/8/8/8/K3R3 b - -", "with berolina as Black, White is in check"),
            ("4k3/8/8/8/8/8/8/R7 w - -", "White has no king"),
        ] {
            let error = one(&format!("# mine\n\n{line}")).unwrap_err();
            assert!(error.starts_with("list.txt: line 3: ") && error.contains(cause), "{error}");
        }
        assert!(one("# nothing").unwrap_err().contains("the list has no handicaps"));
        assert!(one(&"none\n".repeat(1001)).unwrap_err().contains("line 1001: the list has more"));
    }
}
