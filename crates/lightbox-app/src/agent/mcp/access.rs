//! The files that an agent may read and write.

use std::path::{Component, Path, PathBuf};

use lightbox_io::{FileError, Problem};

pub(super) struct Access {
    /// The document's, which paths are relative to.
    folder: PathBuf,
    allowed: Vec<PathBuf>,
}

/// With every link followed, as far as it exists. Nothing if the rest could lead anywhere but down.
fn resolved(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|own| own.symlink_metadata().is_ok())?;
    let (mut real, rest) = (existing.canonicalize().ok()?, path.strip_prefix(existing).ok()?);
    real.extend(rest);
    rest.components().all(|step| matches!(step, Component::Normal(_))).then_some(real)
}

impl Access {
    pub fn new(file: &Path, allowed: &[PathBuf]) -> Result<Self, FileError> {
        let real =
            |path: &Path| path.canonicalize().map_err(|error| FileError::new(path, Problem::Read(error)));
        let folder = real(file.parent().filter(|own| *own != "").unwrap_or(Path::new(".")))?;
        Ok(Self { folder, allowed: allowed.iter().map(|own| real(own)).collect::<Result<_, _>>()? })
    }

    pub fn to_read(&self, path: &Path) -> Result<PathBuf, String> {
        let real = resolved(&self.folder.join(path))
            .filter(|real| self.allowed.iter().chain([&self.folder]).any(|own| real.starts_with(own)));
        real.ok_or_else(|| {
            format!("{} lies outside the document's folder and those given with --allow", path.display())
        })
    }

    pub fn to_write(&self, path: &Path) -> Result<PathBuf, String> {
        let real = resolved(&self.folder.join(path))
            .filter(|real| self.allowed.iter().any(|own| real.starts_with(own)));
        real.ok_or_else(|| match &self.allowed[..] {
            [] => "this server may write only its document; the user can start it with --allow FOLDER"
                .to_owned(),
            allowed => {
                format!("{} lies outside the folders that may be written: {allowed:?}", path.display())
            }
        })
    }
}
