//! Files that are replaced whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::iter;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::Error;

pub(crate) const DRAFT_SUFFIX: &str = ".berolina-draft";

/// Replaces the file at `path` by `contents`, making its folder if need be.
pub fn write_atomically(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let path = path.as_ref();
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents.as_ref()).map_err(Error::io("write", path))?;
    file.commit()
}

/// Removes a file, unless there is none.
pub fn remove_if_present(path: impl AsRef<Path>) -> Result<(), Error> {
    match fs::remove_file(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.map_err(Error::io("remove", path.as_ref())),
    }
}

/// A buffered writer whose bytes take the place of the old file only on [`commit`](Self::commit).
///
/// After a crash, a full disk or a drop, the old file is as it was. The new one has its permissions.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    target: PathBuf,
    /// `None` when the target is a device or a pipe, which must be written to and not replaced.
    draft: Option<TempPath>,
}

impl AtomicFile {
    /// Starts a new version of the file at `path`, making its folder if need be.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::start(path).map_err(Error::io("write", path))
    }

    fn start(path: &Path) -> io::Result<Self> {
        if path.exists() && !path.is_file() {
            let writer = BufWriter::new(File::create(path)?);
            return Ok(Self { writer, target: path.to_owned(), draft: None });
        }
        let target = behind_links(path);
        // A rename is atomic only within one file system, so the draft lies beside its target.
        let folder = target.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let (file, draft) = draft_in(folder)?.into_parts();
        if let Ok(old) = target.metadata() {
            copy_access(&old, &file);
        }
        Ok(Self { writer: BufWriter::new(file), target, draft: Some(draft) })
    }

    /// Puts the new file on the disk and in the old one's place.
    pub fn commit(mut self) -> Result<(), Error> {
        let replace = || {
            self.writer.flush()?;
            let Some(draft) = self.draft else { return Ok(()) };
            self.writer.get_ref().sync_all()?;
            draft.persist(&self.target)?;
            sync_name(&self.target)
        };
        replace().map_err(Error::io("write", &self.target))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The file that a path leads to, even if a link on the way names one that does not exist yet.
pub(crate) fn behind_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let last = iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last();
    last.unwrap_or_default()
}

/// Gives a file another's owner, group and mode, as far as the user and the file system may.
#[cfg(unix)]
fn copy_access(old: &Metadata, new: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(new, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(new, None, Some(old.gid())));
    let _ = new.set_permissions(old.permissions());
}

/// Elsewhere a file takes its permissions from its folder.
#[cfg(not(unix))]
fn copy_access(_: &Metadata, _: &File) {}

/// Waits until a new or renamed file's name is on the disk, by syncing its folder.
pub fn sync_name(file: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    match File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all()) {
        // Windows and some network file systems cannot sync a folder.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// A new file under a temporary name.
pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Made by hand, the file has the usual permissions and not those of a secret.
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(".").suffix(DRAFT_SUFFIX).make_in(folder, create)
}

/// Whether this is a draft, such as a killed process leaves behind.
pub fn is_draft(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(DRAFT_SUFFIX.as_bytes())
}
