//! What a log needs of the operating system: one writer, any number of readers.

pub(super) use platform::{is_same_file, open_for_one_writer, read_at};

const LOCKED: &str = "another process is writing this file";

fn options() -> std::fs::OpenOptions {
    let mut options = std::fs::File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{FileExt, MetadataExt};
    use std::path::Path;

    use berolina_io::Lock;

    use crate::error::{Error, Result};

    /// The lock is advisory, so it is no obstacle to a reader.
    pub(crate) fn open_for_one_writer(path: &Path) -> Result<(File, Lock)> {
        let file = super::options().open(path)?;
        match file.try_lock().into() {
            Lock::Taken => Err(Error::unusable(super::LOCKED)),
            lock => Ok((file, lock)),
        }
    }

    pub(crate) fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
        (one.dev(), one.ino()) == (other.dev(), other.ino())
    }

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.read_at(buffer, offset)
    }
}

#[cfg(windows)]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::fs::{FileExt, OpenOptionsExt};
    use std::path::Path;

    use berolina_io::Lock;

    use crate::error::{Error, Result};

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    /// `LockFileEx` would refuse every reader too, so the share mode keeps out writers instead.
    pub(crate) fn open_for_one_writer(path: &Path) -> Result<(File, Lock)> {
        match super::options().share_mode(FILE_SHARE_READ).open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                Err(Error::unusable(super::LOCKED))
            }
            file => Ok((file?, Lock::Held)),
        }
    }

    /// That share mode also lets nobody remove or rename the file.
    pub(crate) fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
        true
    }

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.seek_read(buffer, offset)
    }
}
