//! Files that are replaced whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Error;

const DRAFT_EXTENSION: &str = "berolina-draft";

/// Replaces the file at `path` by `contents`, making its folder if need be.
pub fn write_atomically(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let path = path.as_ref();
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents.as_ref()).map_err(Error::io("write", path))?;
    file.commit()
}

/// A buffered writer whose bytes take the place of the old file only on [`commit`](Self::commit).
///
/// After a crash, a full disk or a drop, the old file is as it was.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    target: PathBuf,
    /// `None` when the target is a device or a pipe, which must be written to and not replaced.
    draft: Option<PathBuf>,
}

impl AtomicFile {
    /// Starts a new version of the file at `path`, making its folder if need be.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::start(path).map_err(Error::io("write", path))
    }

    fn start(path: &Path) -> io::Result<Self> {
        let (target, draft) = match fs::metadata(path) {
            Ok(old) if !old.is_file() => (path.to_owned(), None),
            Ok(_) if path.is_symlink() => {
                let target = path.canonicalize()?;
                let draft = draft_beside(&target);
                (target, Some(draft))
            }
            _ => {
                path.parent().map(fs::create_dir_all).transpose()?;
                (path.to_owned(), Some(draft_beside(path)))
            }
        };
        let writer = BufWriter::new(File::create(draft.as_ref().unwrap_or(&target))?);
        Ok(Self { writer, target, draft })
    }

    /// Puts the new file on the disk and in the old one's place.
    pub fn commit(mut self) -> Result<(), Error> {
        self.replace_target().map_err(Error::io("write", &self.target))
    }

    fn replace_target(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some(draft) = &self.draft {
            self.writer.get_ref().sync_all()?;
            fs::rename(draft, &self.target)?;
            self.draft = None;
        }
        Ok(())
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

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            // A draft that cannot be removed is only litter.
            let _ = fs::remove_file(draft);
        }
    }
}

/// A name in the target's own folder, since a rename is atomic only within one file system.
fn draft_beside(target: &Path) -> PathBuf {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let mut name = OsString::from(".");
    name.push(target.file_name().unwrap_or_default());
    name.push(format!(".{}-{number}.{DRAFT_EXTENSION}", std::process::id()));
    target.with_file_name(name)
}

/// Whether this is a draft, such as a killed process leaves behind.
pub(crate) fn is_draft(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == DRAFT_EXTENSION)
}
