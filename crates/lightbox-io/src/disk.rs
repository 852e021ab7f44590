//! Reading and writing whole files.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{FileError, Problem};

/// The text of a UTF-8 file.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    std::fs::read_to_string(path).map_err(|error| FileError::new(path, Problem::Read(error)))
}

/// What `parse` makes of a file's bytes. Its problem is given the file's name.
pub(crate) fn read_as<T>(
    path: &Path,
    parse: impl FnOnce(Vec<u8>) -> Result<T, Problem>,
) -> Result<T, FileError> {
    std::fs::read(path)
        .map_err(Problem::Read)
        .and_then(parse)
        .map_err(|problem| FileError::new(path, problem))
}

/// Why a file must not be replaced, though renaming another over it would succeed.
pub(crate) fn reason_to_spare(path: &Path) -> Option<&'static str> {
    let old = path.metadata().ok()?;
    if old.is_file() {
        old.permissions().readonly().then_some("is read-only")
    } else {
        Some("is not an ordinary file")
    }
}

/// Windows editors start a UTF-8 file with this mark, which JSON parsers refuse.
pub(crate) fn without_byte_order_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Writes a new file beside `path`, and puts it in the old one's place only once it is whole and on disk.
/// A link is followed, not replaced.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    let attempt = || {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(reason) = reason_to_spare(&target) {
            return Err(io::Error::other(format!("it {reason}")));
        }
        let mut file = BufWriter::with_capacity(1 << 18, AtomicWriteFile::open(target)?);
        write(&mut file)?;
        file.into_inner()?.commit()
    };
    attempt().map_err(|error| FileError::new(path, Problem::Write(error)))
}

/// Gives a file that is about to be replaced a second name, or where the file system has no links, copies it.
pub(crate) fn keep_copy(path: &Path) -> io::Result<()> {
    let file = path.canonicalize()?;
    let copy = file.with_added_extension("bak");
    if copy.symlink_metadata().is_ok() {
        std::fs::remove_file(&copy)?;
    }
    std::fs::hard_link(&file, &copy).or_else(|_| std::fs::copy(&file, &copy).map(drop))
}
