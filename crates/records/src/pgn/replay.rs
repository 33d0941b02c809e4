//! Turns the text of a game into a checked record.

use berolina_rules::{Color, Game, Position, Variant};

use super::tags::{UNKNOWN_ROSTER, is_derived, known, pawn_tag, player_tag};
use super::token::NULL_MOVES;
use super::{Entry, comment, phrases};
use crate::error::{Error, Result};
use crate::{Ending, GameRecord, Ply, ReadOptions, pawn_text};

impl Entry {
    /// The variant that the tags name, or else the one in `options`, or else orthodox chess.
    pub(crate) fn variant(&self, options: &ReadOptions) -> Result<Variant> {
        let Some((name, line)) = self.variant_tag() else {
            return Ok(options.variant.clone().unwrap_or_else(Variant::chess));
        };
        let mut pawns = options.pawns.clone();
        if let Some(variant) = &options.variant {
            pawns.extend(Color::ALL.map(|color| variant.pawn(color).clone()));
        }
        for (text, line) in
            Color::ALL.into_iter().filter_map(|color| self.tag_and_line(pawn_tag(color)))
        {
            pawns.push(pawn_text::parse(text).map_err(|error| error.at_line(line))?);
        }
        Variant::parse(name, &pawns).map_err(|error| Error::invalid(error).at_line(line))
    }

    /// Plays the moves, and reads scores, depths, times and the reason for the result.
    pub fn replay(&self, options: &ReadOptions) -> Result<GameRecord> {
        let variant = self.variant(options)?;
        let guessed = !self.names_variant() && options.variant.is_none();
        let hint = if guessed {
            "; the game names no variant and was read as chess, so try `--variant`"
        } else {
            ""
        };
        let start = match self.tag_and_line("FEN").filter(|(fen, _)| !fen.is_empty()) {
            None => variant.start(),
            Some((fen, line)) => Position::from_fen(&variant, fen).map_err(|error| {
                Error::invalid(format_args!("the FEN tag: {error}{hint}")).at_line(line)
            })?,
        };

        let mut record = GameRecord::new(variant, start);
        let mut game = Game::new(start);
        let mut plies = Vec::with_capacity(self.moves().len());
        for text in self.commented_moves() {
            let position = game.position();
            let mv = position.parse_move(text.word).map_err(|error| {
                let (game, side, number) =
                    (self.index + 1, position.turn(), position.fullmove_number());
                let cause = if NULL_MOVES.contains(&text.word) {
                    format!("{} is a null move, not a move that the rules allow", text.word)
                } else {
                    format!("{error}{hint}")
                };
                Error::invalid(format_args!("game {game}, {side}'s move {number}: {cause}"))
                    .at_line(text.line)
            })?;
            game.play(mv);
            plies.push(Ply::new(mv));
        }
        let after_moves = || self.commented_moves().map(|text| text.comment);
        let comments = [self.first_comment()].into_iter().chain(after_moves());
        comment::read(comments, start.turn(), &mut plies);
        let prose = |text| if options.comments { comment::prose(text) } else { String::new() };
        record.add_comment(prose(self.first_comment()));
        for (ply, comment) in plies.into_iter().zip(after_moves()) {
            record.push(ply);
            record.add_comment(prose(comment));
        }
        record.set_opening_plies(self.book_plies());
        record.finish(self.result, self.ending(&game)?);
        self.copy_tags(&mut record);
        Ok(record)
    }

    /// Whether a tag says which variant it is.
    pub fn names_variant(&self) -> bool {
        self.variant_tag().is_some()
    }

    /// Whether the tags are as this program writes them. Its scores are as the players gave them.
    pub(crate) fn is_our_own(&self) -> bool {
        let after_roster = self.tags().nth(7).map(|(name, _)| name);
        after_roster == Some("Variant") && self.tag("PlyCount").is_some()
    }

    fn variant_tag(&self) -> Option<(&str, u64)> {
        // Lichess puts "From Position" here, which says nothing about the rules.
        self.tag_and_line("Variant")
            .filter(|&(name, _)| known(Some(name)).is_some() && name != "From Position")
    }

    fn copy_tags(&self, record: &mut GameRecord) {
        record.set_index(self.index);
        record.set_detail(self.tag("EndDetail").unwrap_or_default());
        for color in Color::ALL {
            record.set_player(color, known(self.tag(player_tag(color))).unwrap_or_default());
        }
        for (name, value) in self.tags() {
            let is_implied = UNKNOWN_ROSTER.contains(&(name, value))
                || (name == "Round" && value == record.round());
            if !is_implied && !is_derived(name) {
                record.set_tag(name, value);
            }
        }
    }

    /// How many of the first moves are marked as a book's.
    pub(crate) fn book_plies(&self) -> usize {
        self.commented_moves().take_while(|text| comment::is_book(text.comment)).count()
    }

    /// Why the tags or the last comment say that a game with a result ended.
    pub(crate) fn stated_ending(&self, turn: Color) -> Option<Ending> {
        let stated = self.tag("EndReason").and_then(Ending::named);
        stated.filter(|it| !matches!(it, Ending::Unfinished | Ending::LengthLimit)).or_else(|| {
            let termination = self.tag("Termination").unwrap_or_default();
            phrases::ending(comment::remarks(self.last_comment()), termination, self.result?, turn)
        })
    }

    fn ending(&self, game: &Game) -> Result<Ending> {
        let own_tag = self.tag("EndReason");
        let stated = own_tag.and_then(Ending::named);
        let Some(result) = self.result else {
            return Ok(stated
                .filter(|&ending| ending == Ending::LengthLimit)
                .unwrap_or(Ending::Unfinished));
        };
        match (game.outcome(), self.stated_ending(game.position().turn())) {
            (_, Some(fault @ Ending::Fault(..))) if own_tag.is_some() => Ok(fault),
            (Some(outcome), _) if outcome.result() == result => Ok(outcome.into()),
            // A draw that needs a claim elsewhere may be played on, but these end any game.
            (Some(outcome), _) if game.position().count_moves() == 0 => {
                let cause = format!(
                    "game {} has the result {result}, but on the board: {outcome}",
                    self.index + 1
                );
                Err(Error::invalid(cause).at_line(self.line))
            }
            (_, stated) => Ok(stated.unwrap_or(Ending::Unknown)),
        }
    }
}
