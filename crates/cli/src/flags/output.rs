//! `--out` and `--force`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use berolina_job::ContentHash;

use crate::console::Console;
use crate::exit::Usage;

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

    /// The folder given, or else `runs/NAME-HASH`, which this prints.
    ///
    /// Pass the `fingerprint` of the job's settings: the same command then finds its own run again,
    /// and a different one gets another folder.
    pub(crate) fn get(&self, name: &str, fingerprint: ContentHash, console: &Console) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            let folder = Path::new("runs").join(format!("{name}-{fingerprint:.6}"));
            console.note(format_args!("Writing to {}", folder.display()));
            folder
        })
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
    /// Refuses to replace `out` without the flag. Call it before the work, and then write the file
    /// with `berolina_job::write_atomically` or `AtomicFile`.
    pub(crate) fn check(&self, out: &Path) -> Result<()> {
        ensure!(!out.is_dir(), "{} is a folder, not a file", out.display());
        ensure!(self.force || !out.is_file(), "{} exists; --force replaces it", out.display());
        Ok(())
    }
}

/// Refuses to write records under a name that promises text.
pub(crate) fn check_name_of_records(out: &Path) -> Result<()> {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "pgn" || extension == "epd" {
        bail!(Usage::new(
            "this writes NAME.games, which `berolina records convert` turns into PGN or EPD"
        ));
    }
    Ok(())
}
