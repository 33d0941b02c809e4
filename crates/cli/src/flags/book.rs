//! `--book`.

use std::path::PathBuf;

use anyhow::Result;
use berolina_records::Book;
use berolina_rules::Variant;

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct BookFlag {
    /// Openings as EPD, PGN or lists of moves [default: random moves]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookFlag {
    /// The book, if there is one, and its path.
    pub(crate) fn load(
        &self,
        configured: Option<PathBuf>,
        variant: &Variant,
        console: &Console,
    ) -> Result<Option<(Book, PathBuf)>> {
        let Some(path) = self.book.clone().or(configured) else { return Ok(None) };
        let book = Book::read(&path, variant)?;
        book.notes().iter().for_each(|note| console.warn(note));
        Ok(Some((book, path)))
    }
}
