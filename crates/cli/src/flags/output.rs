//! `--out` and `--force`: the one way out. Every output is checked here, before the work.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use berolina_io::{AtomicFile, Claim, ContentHash, Lock};
use berolina_play::job::{LOCK_FILE, REPORT_FILE, SUMMARY_FILE};

use crate::console::Console;
use crate::exit::Usage;

/// The extensions that promise a format: ours, then those of chess, data, pages and archives.
const FORMATS: &str = "games pgn epd fen toml net table html svg png csv tsv tab json jsonl ndjson \
    log book bullet nnue plain binpack abk ctg cbh cbv si4 si5 rtbw rtbz \
    yaml yml ini xml parquet feather arrow npy npz pt pth onnx safetensors h5 pkl db sqlite xls xlsx ods \
    c h cpp hpp rs py js htm md pdf doc docx rtf tex eps jpg jpeg gif bmp webp tif tiff \
    gz tgz zst bz2 xz lz4 zip 7z rar tar";

/// Our formats that are not plain text, and so not for a `.txt`.
const BINARY_FORMATS: [&str; 3] = ["games", "net", "png"];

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
        if let Some(out) = self.given().filter(|out| !out.is_dir() && is_format(&extension(out))) {
            let name = out.display();
            bail!(Usage::new(format!("{name} is named as a file, but this writes a folder")));
        }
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
    /// Checks that `out` may and can be written, in the format whose extension is `format`, and keeps
    /// other processes from it. Call it before the work, and then write the file with `write_atomically` or `AtomicFile`.
    pub(crate) fn check(&self, out: &Path, format: &str, console: &Console) -> Result<()> {
        check_name(out, format, console)?;
        claim(out, console)?;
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

/// Like [`Force::check`], for a file of games that grows as the work goes on.
pub(crate) fn check_game_log(out: &Path, console: &Console) -> Result<()> {
    check_name(out, "games", console)?;
    if out.exists() && !out.is_file() {
        bail!(Usage::new(format!(
            "{} is a device or a pipe, but a run must be able to read its games back; write a \
             file, which `berolina records export` can stream",
            out.display()
        )));
    }
    claim(out, console)
}

/// Makes this process the only one that writes `out`, unless it is a device or a pipe.
pub(super) fn claim(out: &Path, console: &Console) -> Result<()> {
    if out.exists() && !out.is_file() {
        return Ok(());
    }
    console.files.hold(Claim::new(out)?);
    // A run locks its logs, and for its results its folder.
    let is_locked =
        |path: &Path| File::open(path).is_ok_and(|it| Lock::from(it.try_lock()) == Lock::Taken);
    let is_result = RESULTS.iter().any(|result| out.ends_with(result));
    if is_locked(out) || (is_result && is_locked(&out.with_file_name(LOCK_FILE))) {
        bail!(berolina_io::Error::InUse { path: out.to_owned() });
    }
    Ok(())
}

pub(super) fn check_name(out: &Path, format: &str, console: &Console) -> Result<()> {
    let name = out.display();
    ensure!(
        out != Path::new("-"),
        Usage::new("`-` stands only for standard input; write to /dev/stdout")
    );
    ensure!(!out.is_dir(), "{name} is a folder, not a file");
    console.files.written(out)?;
    if !suits(&extension(out), format) {
        let hint =
            if format == "games" { ", which `berolina records convert` can convert" } else { "" };
        bail!(Usage::new(format!(
            "{name} promises another format; this writes NAME.{format}{hint}"
        )));
    }
    Ok(())
}

/// Whether a file of `format` keeps any promise that this extension makes.
fn suits(extension: &str, format: &str) -> bool {
    match extension {
        "txt" => !BINARY_FORMATS.contains(&format) && !["html", "svg"].contains(&format),
        "bin" => BINARY_FORMATS.contains(&format),
        "htm" => format == "html",
        _ => extension == format || !is_format(extension),
    }
}

fn is_format(extension: &str) -> bool {
    extension == "txt" || FORMATS.split_whitespace().any(|format| format == extension)
}

/// In small letters, and empty if there is none.
pub(crate) fn extension(out: &Path) -> String {
    out.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
