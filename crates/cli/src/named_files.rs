//! The files that a command reads and writes, so that no output can take an input's place.

use std::fmt;
use std::path::{Path, PathBuf, absolute};
use std::sync::{Mutex, PoisonError};

use berolina_io::Claim;
use berolina_records::game_files;
use clap::ArgMatches;
use same_file::Handle;

/// The arguments that name outputs. Any other path on a command line counts as an input, so that a
/// new flag is protected from the start.
const OUTPUT_ARGUMENTS: [&str; 4] = ["out", "report", "log", "atlas"];

/// One file has two uses that cannot go together.
#[derive(Debug)]
pub(crate) struct Clash(String);

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Clash {}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Written,
}

/// Each file is checked against those named before it, so their order does not matter.
#[derive(Default)]
pub(crate) struct NamedFiles {
    uses: Mutex<Vec<(PathBuf, Use)>>,
    claims: Mutex<Vec<Claim>>,
}

impl NamedFiles {
    /// Takes note of the inputs on a command line, and of the games in its folders.
    pub(crate) fn read_arguments(&self, matches: &ArgMatches) -> Result<(), Clash> {
        let ids = matches.ids().map(|id| id.as_str()).filter(|id| !OUTPUT_ARGUMENTS.contains(id));
        for id in ids {
            for path in matches.try_get_many::<PathBuf>(id).into_iter().flatten().flatten() {
                let games = if id == "tables" { None } else { game_files(path).ok() };
                games.unwrap_or(vec![path.clone()]).iter().try_for_each(|file| self.read(file))?;
            }
        }
        matches.subcommand().map_or(Ok(()), |(_, matches)| self.read_arguments(matches))
    }

    /// Takes note of an input.
    pub(crate) fn read(&self, path: &Path) -> Result<(), Clash> {
        if handle(path).is_some_and(|file| Handle::stdout().is_ok_and(|stdout| stdout == file)) {
            return Err(Clash(format!("{} is an input, and standard output too", path.display())));
        }
        self.add(path, Use::Read)
    }

    /// Takes note of an output.
    pub(crate) fn written(&self, path: &Path) -> Result<(), Clash> {
        self.add(path, Use::Written)
    }

    /// Keeps an output's claim until the command ends.
    pub(crate) fn hold(&self, claim: Claim) {
        self.claims.lock().unwrap_or_else(PoisonError::into_inner).push(claim);
    }

    fn add(&self, path: &Path, used: Use) -> Result<(), Clash> {
        let mut named = self.uses.lock().unwrap_or_else(PoisonError::into_inner);
        for (other, other_use) in named.iter() {
            let (name, other_name) = (path.display(), other.display());
            if [used, *other_use].contains(&Use::Written) && is_same(path, other) {
                let also =
                    if path == other { String::new() } else { format!(", also as {other_name}") };
                return Err(Clash(format!("{name} is named twice{also}, and would be lost")));
            } else if [path, other] == [Path::new("-"); 2] {
                return Err(Clash(
                    "standard input is named twice, and can be read only once".into(),
                ));
            }
        }
        named.push((path.to_owned(), used));
        Ok(())
    }
}

/// The file behind a path, through any link. Pipes are left unopened.
fn handle(path: &Path) -> Option<Handle> {
    match path == Path::new("-") {
        true => {
            Handle::stdin().ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
        }
        false => path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    // Two outputs may not exist yet.
    let place = |path: &Path| {
        let path = absolute(path).ok().filter(|path| !path.exists())?;
        let folder = path.parent()?;
        Some(folder.canonicalize().unwrap_or(folder.to_owned()).join(path.file_name()?))
    };
    handle(one).is_some_and(|file| Some(file) == handle(other))
        || place(one).is_some_and(|path| Some(path) == place(other))
}
