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

/// The file holds either all of the old document or all of the new, whatever goes wrong.
pub fn save(document: &Document, path: &Path) -> Result<(), FileError> {
    write_atomically(path, |file| format::write(document, file))
}
