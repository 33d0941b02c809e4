//! The files of games that a folder stands for.

use std::fs;
use std::path::{Path, PathBuf};

use berolina_io::input::{MAX_SETTINGS_BYTES, read_text};

use crate::error::{Error, Result, about};

/// Marks a folder as a run's, and names its job.
const RUN_FILE: &str = "run.json";

const COMPRESSED: [&str; 4] = [".gz", ".zst", ".bz2", ".xz"];

/// The files that an input stands for. Anything but a folder stands for itself.
///
/// A run's folder stands for the games that its result rests on, without its tests, searches and
/// side experiments, which are played under other conditions. Any other folder stands for the
/// record files, PGN files and runs directly in it.
pub fn game_files(input: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let input = input.as_ref();
    if !input.is_dir() || berolina_io::input::is_standard_input(input) {
        return Ok(vec![input.to_owned()]);
    }
    about(input, || {
        let files = if is_run(input) { of_run(input)? } else { of_plain_folder(input)? };
        if files.is_empty() {
            return Err(Error::wrong_type("this folder holds no games"));
        }
        Ok(files)
    })
}

pub(crate) fn all_game_files(inputs: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    Ok(inputs.iter().map(game_files).collect::<Result<Vec<_>>>()?.concat())
}

fn is_run(folder: &Path) -> bool {
    folder.join(RUN_FILE).is_file()
}

fn of_plain_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        if is_run(&path) {
            files.extend(about(&path, || of_run(&path))?);
        } else if path.is_file() && [".games", ".pgn"].iter().any(|it| name(&path).ends_with(it)) {
            files.push(path);
        }
    }
    Ok(files)
}

fn of_run(folder: &Path) -> Result<Vec<PathBuf>> {
    #[derive(serde::Deserialize)]
    struct Run {
        job: String,
    }
    let path = folder.join(RUN_FILE);
    let Run { job } = serde_json::from_str(&read_text(&path, MAX_SETTINGS_BYTES)?)
        .map_err(|error| Error::unusable(format_args!("damaged: {error}")).in_file(&path))?;
    let mut files = Vec::new();
    find_logs(folder, &|place| is_main(&job, place), "", &mut files)?;
    Ok(files)
}

/// Whether the log at this place in a job's folder holds its main games.
fn is_main(job: &str, place: &str) -> bool {
    let file = place.rsplit('/').next().unwrap_or(place);
    match job {
        "match" => place == "match.games",
        "spsa" => place == "spsa.games",
        "train" => file == "selfplay.games" || file.starts_with("shard-"),
        "handicap" | "openings" => file.starts_with("fresh"),
        // A side experiment has its name before the nodes, as in `berolina.odds-30.games`.
        "study" => place.split('.').nth(1).is_some_and(|nodes| nodes.parse::<u64>().is_ok()),
        _ => true,
    }
}

/// Adds the wanted logs below `folder`, whose own place in the run is `prefix`.
fn find_logs(
    folder: &Path,
    wanted: &dyn Fn(&str) -> bool,
    prefix: &str,
    files: &mut Vec<PathBuf>,
) -> Result<()> {
    for path in entries(folder)? {
        let place = format!("{prefix}{}", name(&path));
        if !path.is_dir() {
            files.extend((place.ends_with(".games") && wanted(&place)).then_some(path));
        } else if !is_run(&path) && !path.is_symlink() {
            // A run within a run has only trained its players.
            find_logs(&path, wanted, &format!("{place}/"), files)?;
        }
    }
    Ok(())
}

/// What a folder holds, by name, without hidden files.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<PathBuf> = paths.collect::<Result<_>>()?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// A file's name in small letters, without the extension of any compression.
fn name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    COMPRESSED.iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).to_owned()
}
