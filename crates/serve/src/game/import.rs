//! From pasted text or an opened file to a game.

use berolina_input::Input;
use berolina_records::pgn::{Entry, Reader};
use berolina_records::text::Lines;
use berolina_records::{Ending, Error, ErrorKind, GameRecord, ReadOptions, parse_epd};
use berolina_rules::{Color, GameResult, Variant};
use serde::{Deserialize, Serialize};

use super::tree::{Branch, GameTree};
use super::{Step, check_length, unusable};
use crate::Site;
use crate::error::Refusal;

/// What messages call the text.
const NAME: &str = "PGN";
/// The most games that the page offers to choose from.
const MAX_GAMES: usize = 5000;
/// The limit on a compressed file, once it is unpacked.
const MAX_TEXT_BYTES: usize = 4 << 20;
const FEN_FIELDS: usize = 6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wanted {
    /// The variant of a position, and of a game that names none.
    variant: Variant,
    /// Which of the text's games, from 0.
    index: usize,
}

#[derive(Serialize)]
pub(crate) struct Imported {
    game: GameTree,
    /// A label for each of the text's games.
    games: Vec<String>,
    notes: Vec<String>,
}

pub(crate) fn import(site: &Site, wanted: &Wanted, text: &[u8]) -> Result<Imported, Refusal> {
    let lines = Input::new(text, NAME).and_then(|input| input.read_text(MAX_TEXT_BYTES));
    let lines = lines.map_err(Refusal::invalid)?;
    if starts_as_a_fen(&lines) {
        return position(&wanted.variant, lines.trim());
    }

    let mut reader =
        Reader::new(Lines::new(text, NAME).map_err(Refusal::invalid)?).with_variations();
    let entries: Result<Vec<Entry>, Error> = reader.by_ref().take(MAX_GAMES + 1).collect();
    let entries = entries.map_err(|error| match error.kind() {
        ErrorKind::WrongType(_) => Refusal::invalid("this is neither a FEN nor PGN"),
        _ => Refusal::invalid(error),
    })?;
    if entries.len() > MAX_GAMES {
        return Err(Refusal::invalid(format_args!("{NAME}: past the limit of {MAX_GAMES} games")));
    }
    let entry =
        entries.get(wanted.index).ok_or_else(|| Refusal::invalid("there is no game here"))?;
    let mut notes: Vec<_> = reader.take_notes().iter().map(ToString::to_string).collect();
    let record = replay(entry, &wanted.variant, site, &mut notes)?;

    let moves = entry.tree(&record).map_err(in_the_text)?;
    check_length(moves.len()).map_err(Refusal::invalid)?;
    let moves = moves.into_iter().map(|it| Branch {
        parent: it.parent,
        step: Step::new(&it.before, it.mv),
        comment: it.comment,
        judgement: None,
    });
    let games = entries.iter().map(label).collect();
    Ok(Imported { game: tree(&record, moves.collect()), games, notes })
}

/// No PGN starts with a slash in its first word, but for a result or a remark.
fn starts_as_a_fen(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.contains('/') && !word.contains(['[', '{', ';', '%', '#', '-', '.'])
}

fn position(variant: &Variant, text: &str) -> Result<Imported, Refusal> {
    let position = parse_epd(variant, text.lines().next().unwrap_or_default());
    let position = position.map_err(|error| Refusal::invalid(unusable(error)))?;
    let has_more = text.split_whitespace().count() > FEN_FIELDS;
    let note = has_more.then(|| "The position was read, and not what follows it.".to_owned());
    let game = tree(&GameRecord::new(variant.clone(), position), Vec::new());
    Ok(Imported { game, games: Vec::new(), notes: Vec::from_iter(note) })
}

/// A game that names no variant is of the one on the board, or else is chess, as the standard has it.
fn replay(
    entry: &Entry,
    variant: &Variant,
    site: &Site,
    notes: &mut Vec<String>,
) -> Result<GameRecord, Refusal> {
    let options = ReadOptions::default().with_pawns(&site.pawns).with_comments(true);
    let replay_as = |it: &Variant| entry.replay(&options.clone().with_variant(Some(it.clone())));
    let chess = Variant::chess();
    if entry.names_variant() {
        return entry.replay(&options).map_err(in_the_text);
    } else if *variant == chess {
        return replay_as(&chess).map_err(in_the_text);
    }
    match (replay_as(variant), replay_as(&chess)) {
        (Ok(game), _) => Ok(game),
        (_, Ok(game)) => {
            notes.push(format!(
                "The game names no variant and is not {variant}, so it was read as chess."
            ));
            Ok(game)
        }
        (Err(as_variant), Err(as_chess)) => Err(Refusal::invalid(format_args!(
            "the game names no variant.\nAs {variant}: {as_variant}.\nAs chess: {as_chess}"
        ))),
    }
}

fn in_the_text(error: Error) -> Refusal {
    Refusal::invalid(error.in_file(NAME))
}

fn label(entry: &Entry) -> String {
    let [white, black] = ["White", "Black"].map(|side| entry.tag(side).unwrap_or("?"));
    format!("{white} – {black}, {}", entry.result().map_or("*", GameResult::as_str))
}

fn tree(record: &GameRecord, moves: Vec<Branch>) -> GameTree {
    let opening_remark = record.comments().find(|(plies, _)| *plies == 0);
    GameTree {
        variant: record.variant().clone(),
        start: Step::start(record.start()),
        comment: opening_remark.map(|(_, text)| text.to_owned()).unwrap_or_default(),
        moves,
        players: Color::ALL.map(|color| record.player(color).to_owned()),
        tags: record.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        result: record.result().map_or("*", GameResult::as_str).to_owned(),
        ending: match record.ending() {
            Ending::Unfinished | Ending::Unknown => String::new(),
            ending => ending.to_string(),
        },
    }
}
