//! `--book`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use berolina_records::Book;
use berolina_rules::Variant;

use crate::config::{Config, Configurable};
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct BookFlag {
    /// Openings as EPD, PGN or lists of moves [default: none]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl Configurable for BookFlag {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let configured = config.key::<PathBuf>("book")?.map(|book| config.input(book));
        self.book = self.book.take().or(configured.transpose()?);
        Ok(())
    }
}

impl BookFlag {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.book.as_deref()
    }

    pub(crate) fn load(&self, variant: &Variant, console: &Console) -> Result<Option<Book>> {
        let book = self.path().map(|path| Book::read(path, variant)).transpose()?;
        book.iter().flat_map(Book::notes).for_each(|note| console.warn(note));
        Ok(book)
    }
}
