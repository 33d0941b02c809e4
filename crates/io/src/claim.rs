//! One writer for each output, from the start of the work to its end.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::atomic::{DRAFT_SUFFIX, behind_links};
use crate::{ContentHash, Error, Lock};

/// The right to write one file, which no other claim has until this is dropped.
///
/// The output itself may not exist yet, and will be replaced, so the lock is on a hidden file beside
/// it. The operating system holds the lock, so a killed process keeps nobody out.
#[derive(Debug)]
pub struct Claim {
    marker: PathBuf,
    _lock: Handle,
}

impl Claim {
    /// Claims the file at `path`, making its folder if need be.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let target = behind_links(path);
        let mut name = target.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if cfg!(any(windows, target_os = "macos")) {
            name = name.to_lowercase();
        }
        let marker = target.with_file_name(format!(".{:.16}{DRAFT_SUFFIX}", ContentHash::of(name)));
        let lock = lock(&marker).map_err(Error::io("write", path))?;
        Ok(Self { marker, _lock: lock.ok_or_else(|| Error::InUse { path: path.to_owned() })? })
    }
}

/// Gives `None` if the lock is taken.
fn lock(marker: &Path) -> io::Result<Option<Handle>> {
    fs::create_dir_all(marker.parent().unwrap_or(Path::new("")))?;
    let mut tries_left = 3;
    loop {
        let file = File::options().write(true).create(true).truncate(false).open(marker)?;
        if Lock::from(file.try_lock()) == Lock::Taken {
            return Ok(None);
        }
        // Its last holder may have removed the file between the opening and the locking. Some
        // network file systems never give a file the same identity twice, so the tries are few.
        let held = Handle::from_file(file)?;
        tries_left -= 1;
        if tries_left == 0 || Handle::from_path(marker).is_ok_and(|named| named == held) {
            return Ok(Some(held));
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.marker);
    }
}
