//! An ending's counts, as text, JSON and maps.

use anyhow::Result;
use berolina_endings::{Census, Material, Tables};
use berolina_report::{Chart, HeatMap};
use berolina_rules::{Color, GameResult, Position, Role, Variant};
use serde_json::{Value, json};

use super::board;

const KING_AND_PAWN: &str = "KPvK";

pub(super) struct Ending {
    name: String,
    variant: Variant,
    census: Census,
    /// `KPvK` without tables gives the counts alone.
    is_brief: bool,
}

impl Ending {
    pub(super) fn new(
        tables: &Tables,
        material: Material,
        variant: &Variant,
        from_folder: bool,
    ) -> Result<Ending> {
        let name = material.to_string();
        let is_brief = name == KING_AND_PAWN && !from_folder;
        Ok(Ending { name, variant: variant.clone(), census: tables.census(material)?, is_brief })
    }

    pub(super) fn json(&self) -> Value {
        let [white, black] = Color::ALL.map(|turn| {
            let counts = self.census.to_move[turn];
            let mut json = json!({ "legal": counts.legal, "white_wins": counts.white_wins });
            if !self.is_brief {
                json["black_wins"] = counts.black_wins.into();
            }
            json
        });
        let mut json = json!({
            "pawn": self.pawn(),
            "white_to_move": white,
            "black_to_move": black,
            "longest_mate": self.census.longest_mate(),
        });
        if !self.is_brief {
            json["ending"] = self.name.clone().into();
            json["longest_mate_fen"] = self.longest_mate_fen().into();
            json["zugzwangs"] = self.zugzwang_fens().into();
        }
        json
    }

    pub(super) fn text(&self) -> String {
        let mut text = match (self.name.as_str(), self.census.mapped.role) {
            (KING_AND_PAWN, _) => format!("King and {} pawn against king\n", self.pawn()),
            (name, Role::Pawn) => format!("{name} in {}\n", self.variant),
            (name, _) => format!("{name}\n"),
        };
        for turn in Color::ALL {
            text += &self.text_with(turn);
        }
        if !self.is_brief {
            if let Some(fen) = self.longest_mate_fen() {
                text += &format!("\nThe longest mate: {fen}");
            }
            text += &format!("\nMutual zugzwangs: {}", self.census.zugzwangs.len());
            if let Some(fen) = self.zugzwang_fens().first() {
                text += &format!(", such as {fen}");
            }
        }
        text
    }

    fn text_with(&self, turn: Color) -> String {
        let counts = self.census.to_move[turn];
        let percent = |result| format!("{:.1}%", 100.0 * counts.share(result));
        let mut text = format!(
            "\n{turn} to move: White wins {} of {} placements ({})",
            counts.white_wins,
            counts.legal,
            percent(GameResult::WhiteWins)
        );
        if counts.black_wins > 0 {
            text +=
                &format!(", and Black {} ({})", counts.black_wins, percent(GameResult::BlackWins));
        }
        let mapped = match self.census.mapped.role {
            Role::King => "black king",
            _ if self.name == "KPvKP" => "white pawn",
            _ => "pawn",
        };
        text += &format!(
            "\nThe longest mate takes {} moves. Percent drawn, by the {mapped}'s square:\n",
            self.census.longest_by_turn[turn]
        );
        text + &board(|square| match self.census.draw_shares[turn][square.index()] {
            share if share.is_nan() => ".".to_owned(),
            share => format!("{:.0}", 100.0 * share),
        })
    }

    /// The percent drawn on each square, for each side to move.
    pub(super) fn maps(&self) -> [Chart; 2] {
        let subject = match (self.name.as_str(), self.census.mapped.role) {
            (KING_AND_PAWN, _) => self.pawn().to_owned(),
            (name, Role::Pawn) => format!("{} {name}", self.pawn()),
            (name, _) => name.to_owned(),
        };
        Color::ALL.map(|turn| {
            let percents = self.census.draw_shares[turn].map(|share| 100.0 * share);
            HeatMap::new(format!("Drawn: {subject}, {turn} to move"), percents).limit(100.0).into()
        })
    }

    fn pawn(&self) -> &str {
        self.variant.pawn(self.census.mapped.color).name()
    }

    fn longest_mate_fen(&self) -> Option<String> {
        let (board, turn, _) = self.census.longest_mate_position()?;
        Some(Position::from_board(&self.variant, &board, turn).ok()?.fen())
    }

    fn zugzwang_fens(&self) -> Vec<String> {
        let boards = self.census.zugzwangs.iter();
        let positions = boards.flat_map(|it| Position::from_board(&self.variant, it, Color::White));
        positions.map(|position| position.fen()).collect()
    }
}
