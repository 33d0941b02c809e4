//! One input of a merge.

use std::path::Path;

use crate::binary::GamesReader;
use crate::error::Error;

pub(super) type OpenShard<'a> = (&'a Path, GamesReader);

pub(super) fn mismatch(path: &Path, cause: String) -> Error {
    Error::unusable(cause).in_file(path)
}
