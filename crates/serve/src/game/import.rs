//! From pasted text or an opened file to a game.

use berolina_io::input::Input;
use berolina_records::pgn::{self, Entry, Reader, Remarks, TreeMove};
use berolina_records::{Ending, Error, ErrorKind, GameRecord, ReadOptions, parse_epd};
use berolina_rules::{Color, Game, GameResult, Variant};
use serde::{Deserialize, Serialize};

use super::evaluation::Evaluation;
use super::notes::Notes;
use super::position::{Step, check_length, unusable};
use super::tree::{Branch, GameTree};
use crate::error::Refusal;
use crate::site::Site;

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
    /// None if it cannot be read but the text has others. The last note then says why.
    game: Option<GameTree>,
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

    let (entries, mut notes) = entries(text)?;
    let entry =
        entries.get(wanted.index).ok_or_else(|| Refusal::invalid("there is no game here"))?;
    let game = match read_game(entry, &wanted.variant, site, &mut notes) {
        Ok(game) => Some(game),
        Err(cause) if entries.len() == 1 => return Err(Refusal::invalid(cause)),
        Err(cause) => {
            notes.push(cause);
            None
        }
    };
    Ok(Imported { game, games: entries.iter().map(label).collect(), notes })
}

/// The text's games, and the reader's notes.
fn entries(text: &[u8]) -> Result<(Vec<Entry>, Vec<String>), Refusal> {
    let mut reader =
        Reader::new(Input::new(text, NAME).map_err(Refusal::invalid)?.lines()).with_variations();
    let entries: Result<Vec<Entry>, Error> = reader.by_ref().take(MAX_GAMES + 1).collect();
    let entries = entries.map_err(|error| match error.kind() {
        ErrorKind::WrongType(_) => Refusal::invalid("this is neither a FEN nor PGN"),
        _ => Refusal::invalid(error),
    })?;
    if entries.len() > MAX_GAMES {
        return Err(Refusal::invalid(format_args!("{NAME}: past the limit of {MAX_GAMES} games")));
    }
    Ok((entries, reader.take_notes().iter().map(ToString::to_string).collect()))
}

fn read_game(
    entry: &Entry,
    variant: &Variant,
    site: &Site,
    notes: &mut Vec<String>,
) -> Result<GameTree, String> {
    annotated(entry, &replay(entry, variant, site, notes)?)
}

/// A game of a run, with its players' reports, as its PGN would give it.
pub(crate) fn stored(record: &GameRecord) -> Result<GameTree, Refusal> {
    let mut text = Vec::new();
    pgn::write(&mut text, record).map_err(Refusal::failed)?;
    let entry = entries(&text)?.0.pop().expect("one game was written");
    let mut game = annotated(&entry, record).map_err(Refusal::failed)?;
    // The writer's last comment repeats the ending.
    if let Some(last) = game.moves.last_mut() {
        last.notes.comment.clear();
    }
    Ok(game)
}

fn annotated(entry: &Entry, record: &GameRecord) -> Result<GameTree, String> {
    let moves = entry.tree(record).map_err(in_the_text)?;
    check_length(moves.len())?;
    let branch = |it: TreeMove| Branch {
        parent: it.parent,
        step: Step::new(&it.before, it.mv),
        notes: Notes::read(it),
    };
    let mut moves: Vec<_> = moves.into_iter().map(branch).collect();

    // The main line comes first.
    let (mut game, mut is_reviewed) = (Game::new(*record.start()), false);
    for (Branch { notes, .. }, ply) in moves.iter_mut().zip(record.plies()) {
        let score = ply.score.filter(|_| notes.has_report());
        notes.score = score.map(|it| Evaluation::of_score(it, game.position().turn()).text);
        game.play(ply.mv);
        // No command can hold a result, so a review's last verdict is not in the text.
        if is_reviewed && game.moves().len() == record.plies().len() && notes.evaluation.is_none() {
            notes.evaluation = game.outcome().map(|it| Evaluation::of_result(it.result()));
        }
        is_reviewed = notes.evaluation.is_some();
    }
    let Remarks { prose, data } = entry.first_remarks();
    Ok(GameTree { comment: prose, data, moves, ..without_moves(record) })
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
    let mut notes = vec![format!("A FEN does not name its rules, so it was read as {variant}.")];
    notes.extend(has_more.then(|| "The position was read, and not what follows it.".to_owned()));
    let game = without_moves(&GameRecord::new(variant.clone(), position));
    Ok(Imported { game: Some(game), games: Vec::new(), notes })
}

/// A game that names no variant is of the one on the board, or else of the server's own, or else is
/// chess, as the standard has it.
fn replay(
    entry: &Entry,
    on_the_board: &Variant,
    site: &Site,
    notes: &mut Vec<String>,
) -> Result<GameRecord, String> {
    let options = ReadOptions::default().with_pawns(&site.pawns);
    if entry.names_variant() {
        return entry.replay(&options).map_err(in_the_text);
    }
    let guesses = [on_the_board, &site.variant, &Variant::chess()];
    let mut failures = String::new();
    for (tried, &variant) in guesses.iter().enumerate() {
        if guesses[..tried].contains(&variant) {
            continue;
        }
        match entry.replay(&options.clone().with_variant(Some(variant.clone()))) {
            Ok(game) => {
                notes.extend((tried > 0).then(|| {
                    format!(
                        "The game names no variant and is not {on_the_board}, \
                         so it was read as {variant}."
                    )
                }));
                return Ok(game);
            }
            Err(error) => failures += &format!("\nAs {variant}: {error}."),
        }
    }
    Err(format!("The game names no variant.{failures}"))
}

fn in_the_text(error: Error) -> String {
    error.in_file(NAME).to_string()
}

fn label(entry: &Entry) -> String {
    let [white, black] = ["White", "Black"].map(|side| entry.tag(side).unwrap_or("?"));
    format!("{white} – {black}, {}", entry.result().map_or("*", GameResult::as_str))
}

fn without_moves(record: &GameRecord) -> GameTree {
    GameTree {
        variant: record.variant().clone(),
        start: Step::start(record.start()),
        comment: String::new(),
        data: String::new(),
        moves: Vec::new(),
        detail: record.detail().to_owned(),
        players: Color::ALL.map(|color| record.player(color).to_owned()),
        tags: record.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        result: record.result().map_or("*", GameResult::as_str).to_owned(),
        ending: match record.ending() {
            Ending::Unfinished | Ending::Unknown => String::new(),
            ending => ending.to_string(),
        },
    }
}
