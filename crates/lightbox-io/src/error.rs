use std::path::{Path, PathBuf};

use lightbox_core::Invalid;
use lightbox_core::edit::{EditError, ScriptError};

use crate::format::VERSION;

/// A problem, and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub problem: Problem,
}

impl FileError {
    pub fn new(path: &Path, problem: impl Into<Problem>) -> Self {
        Self { path: path.to_owned(), problem: problem.into() }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("cannot be read: {0}")]
    Read(std::io::Error),
    #[error("cannot be written: {0}")]
    Write(std::io::Error),
    #[error("not a Lightbox document: {0}")]
    NotADocument(String),
    #[error(
        "saved in format version {0}, and this Lightbox reads version {VERSION}; open it in a newer release"
    )]
    Version(u64),
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("not an SVG that can be read: {0}")]
    Svg(#[from] usvg::Error),
    #[error("not a PNG or JPEG that can be read: {0}")]
    Image(#[from] image::ImageError),
    #[error("not a WAV, MP3, Ogg Vorbis or FLAC file that can be read: {0}")]
    Sound(String),
    #[error("not lip-sync timing that can be read: {0}")]
    Timing(String),
    #[error("cannot be exported: {0}")]
    Export(String),
    #[error("the export was cancelled")]
    Cancelled,
    #[error(transparent)]
    View(#[from] lightbox_render::ViewError),
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Write(error)
    }
}
