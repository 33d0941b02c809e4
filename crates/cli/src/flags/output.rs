//! `--out` and `--force`: the one way out. Every output is checked here, before the work.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use berolina_io::{AtomicFile, ContentHash};
use berolina_play::job::{REPORT_FILE, SUMMARY_FILE};

use crate::console::Console;
use crate::exit::Usage;

/// The extensions that promise a format.
const FORMATS: [&str; 16] = [
    "games", "pgn", "epd", "toml", "net", "html", "svg", "png", "csv", "json", "jsonl", "gz",
    "zst", "bz2", "xz", "zip",
];

/// The files that runs replace in their folders.
const RESULTS: [&str; 6] =
    [SUMMARY_FILE, REPORT_FILE, "games.pgn", "games.html", "weights.toml", "weights.net"];

/// For a command that writes a folder.
#[derive(clap::Args)]
pub(crate) struct OutFolder {
    /// The run's folder; the same command resumes it [default: under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl OutFolder {
    /// The folder, if the flag names one.
    pub(crate) fn given(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// The folder given, or else `runs/NAME-HASH`, which this prints. The same settings then find
    /// their own run again, and different ones get another folder.
    ///
    /// No input may be one of the results that a run writes there.
    pub(crate) fn get(&self, name: &str, hash: ContentHash, console: &Console) -> Result<PathBuf> {
        let folder = self.out.clone().unwrap_or_else(|| {
            let folder = Path::new("runs").join(format!("{name}-{hash:.6}"));
            console.note(format_args!("Writing to {}", folder.display()));
            folder
        });
        RESULTS.iter().try_for_each(|file| console.files.written(&folder.join(file)))?;
        Ok(folder)
    }
}

/// For a command that writes a file and cannot resume.
#[derive(clap::Args)]
pub(crate) struct Force {
    /// Replace the output file if it exists
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Checks that `out` may and can be written, in the format whose extension is `format`. Call it
    /// before the work, and then write the file with `write_atomically` or `AtomicFile`.
    pub(crate) fn check(&self, out: &Path, format: &str, console: &Console) -> Result<()> {
        check_name(out, format, console)?;
        ensure!(self.force || !out.is_file(), "{} exists; --force replaces it", out.display());
        // Opening a pipe would end its reader's input.
        if out.is_file() || !out.exists() {
            AtomicFile::create(out)?;
        }
        Ok(())
    }

    /// Like [`check`](Self::check), where the caller takes the format from the name.
    pub(crate) fn check_as_named(&self, out: &Path, console: &Console) -> Result<()> {
        self.check(out, &extension(out), console)
    }
}

/// Like [`Force::check`], for a file that grows as the work goes on.
pub(crate) fn check_appendable(out: &Path, format: &str, console: &Console) -> Result<()> {
    check_name(out, format, console)?;
    if format == "games" && out.exists() && !out.is_file() {
        bail!(Usage::new(format!(
            "{} is a device or a pipe, but a run must be able to read its games back; write a \
             file, which `berolina records export` can stream",
            out.display()
        )));
    }
    Ok(())
}

fn check_name(out: &Path, format: &str, console: &Console) -> Result<()> {
    let name = out.display();
    ensure!(
        out != Path::new("-"),
        Usage::new("`-` stands only for standard input; write to /dev/stdout")
    );
    ensure!(!out.is_dir(), "{name} is a folder, not a file");
    console.files.written(out)?;
    let extension = extension(out);
    if extension != format && FORMATS.contains(&&*extension) {
        let hint =
            if format == "games" { ", which `berolina records convert` can convert" } else { "" };
        bail!(Usage::new(format!(
            "{name} promises another format; this writes NAME.{format}{hint}"
        )));
    }
    Ok(())
}

fn extension(out: &Path) -> String {
    out.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
