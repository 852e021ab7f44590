//! Files that are written aside, and put in their places only once all are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub(super) struct Staging {
    folder: PathBuf,
    /// The name of the one file, for a format that has just that.
    file: Option<PathBuf>,
    /// Files of an earlier export that this one does away with.
    pub outdated: Vec<PathBuf>,
    aside: TempDir,
    /// Dropped after `aside`, which lies in them.
    made: MadeFolders,
}

/// Those that did not exist, innermost first. They go again if they stay empty.
struct MadeFolders(Vec<PathBuf>);

impl Drop for MadeFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

impl Staging {
    pub fn new(path: &Path, is_folder: bool) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (folder, file) = match (is_folder, path.parent(), path.file_name()) {
            (false, Some(folder), Some(file)) => (folder.to_owned(), Some(file.into())),
            (true, ..) if !path.is_file() => (path, None),
            _ => {
                return Err(io::Error::other(if is_folder {
                    "it is a file, and this format needs a folder"
                } else {
                    "it names no file"
                }));
            }
        };
        let made =
            MadeFolders(folder.ancestors().take_while(|own| !own.exists()).map(Path::to_owned).collect());
        fs::create_dir_all(&folder)?;
        let aside = tempfile::Builder::new().prefix(".lightbox-").tempdir_in(&folder)?;
        ["new", "old"].into_iter().try_for_each(|own| fs::create_dir(aside.path().join(own)))?;
        let staging = Self { folder, file, outdated: Vec::new(), aside, made };
        staging.file.iter().try_for_each(|file| staging.check_replaceable(file)).map(|()| staging)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where the one file is written.
    pub fn only(&self) -> PathBuf {
        self.aside.path().join("new").join(self.file.as_ref().expect("the format has one file"))
    }

    /// A place for a file that is no part of the result.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.aside.path().join(name)
    }

    /// `name` must be that of a file, with no folder in it.
    pub fn write(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(self.aside.path().join("new").join(name))?);
        write(&mut file).and_then(|()| file.flush())
    }

    pub fn json(&self, name: &str, value: &impl serde::Serialize) -> io::Result<()> {
        self.write(name, |file| Ok(serde_json::to_writer(file, value)?))
    }

    fn check_replaceable(&self, name: &Path) -> io::Result<()> {
        let reason = crate::disk::reason_to_spare(&self.folder.join(name));
        reason.map_or(Ok(()), |reason| Err(io::Error::other(format!("{} {reason}", name.display()))))
    }

    /// If any file cannot be moved, those that were go back.
    pub fn commit(mut self) -> io::Result<()> {
        let [new, old] = ["new", "old"].map(|own| self.aside.path().join(own));
        let names = fs::read_dir(&new)?
            .map(|entry| Ok(PathBuf::from(entry?.file_name())))
            .collect::<io::Result<Vec<_>>>()?;
        let leaving = std::collections::BTreeSet::from_iter(
            names.iter().chain(&self.outdated).filter(|name| self.folder.join(name).exists()),
        );
        leaving.iter().try_for_each(|name| self.check_replaceable(name))?;
        let out = leaving.into_iter().map(|name| (self.folder.join(name), old.join(name)));
        let moves =
            Vec::from_iter(out.chain(names.iter().map(|name| (new.join(name), self.folder.join(name)))));
        for (done, (from, to)) in moves.iter().enumerate() {
            fs::rename(from, to).inspect_err(|_| {
                moves[..done].iter().rev().for_each(|(from, to)| _ = fs::rename(to, from))
            })?;
        }
        self.made.0.clear();
        Ok(())
    }
}
