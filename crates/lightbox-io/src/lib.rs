//! Files: documents, scripts, imports and exports. A failure here leaves every file as it was.

mod disk;
mod error;
pub mod export;
pub mod format;
pub mod import;
pub mod recovery;
mod script;

use std::path::Path;

pub use disk::{read_text, write_atomically};
pub use error::{FileError, Problem};
use lightbox_core::Document;
pub use script::{read_script, read_script_with};

/// The extension of a document, without its dot.
pub const EXTENSION: &str = "lightbox";

pub fn load(path: &Path) -> Result<Document, FileError> {
    format::read(&read_text(path)?).map_err(|problem| FileError::new(path, problem))
}

/// The file holds either all of the old document or all of the new, whatever goes wrong. The old one stays beside
/// it, with `.bak` added to its name.
pub fn save(document: &Document, path: &Path) -> Result<(), FileError> {
    write_atomically(path, |file| {
        format::write(document, &mut *file).and_then(|()| file.flush())?;
        // There may be no old file. Nor may a copy that cannot be made stand in the way of new work.
        let _ = disk::keep_copy(path);
        Ok(())
    })
}
