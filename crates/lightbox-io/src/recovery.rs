//! Copies of unsaved work, kept apart from the user's files until the window closes properly.
//!
//! Each window has a folder with a lock file, which it holds while it lives. A folder whose lock is free was
//! left by a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use lightbox_core::Document;
use serde::{Deserialize, Serialize};

use crate::{FileError, Problem, format, load, write_atomically};

const LOCK: &str = "lock";
const WORK: &str = "work.lightbox";
const NOTE: &str = "note.json";

/// What the work was called, and where it would have been saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub name: String,
    pub path: Option<PathBuf>,
}

type Work = Option<(Arc<Document>, Origin)>;

/// Writes on a thread of its own, so that it never disturbs a gesture. Dropping it writes the latest work
/// at once, or if there is none, deletes the folder.
pub struct Autosave {
    sender: Option<Sender<Work>>,
    writer: Option<JoinHandle<()>>,
    folder: PathBuf,
    _lock: File,
}

impl Autosave {
    /// The copy is never more than `delay` behind, plus the time that it takes to write.
    pub fn start(
        root: &Path,
        delay: Duration,
        on_failure: impl Fn(FileError) + Send + 'static,
    ) -> Result<Self, FileError> {
        let prepare = || -> io::Result<_> {
            fs::create_dir_all(root)?;
            let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
            let lock = File::create(folder.join(LOCK))?;
            lock.lock()?;
            Ok((folder, lock))
        };
        let (folder, lock) = prepare().map_err(|error| FileError::new(root, Problem::Write(error)))?;
        let ((sender, receiver), own) = (channel(), folder.clone());
        let writer = std::thread::spawn(move || write_behind(&receiver, &own, delay, on_failure));
        Ok(Self { sender: Some(sender), writer: Some(writer), folder, _lock: lock })
    }

    /// Takes the work that is unsaved, or nothing when all is saved.
    pub fn keep(&self, work: Work) {
        // The writer lives as long as its sender.
        self.sender.iter().for_each(|sender| drop(sender.send(work.clone())));
    }

    /// Takes over what a crash left, so that the work has a copy at every moment.
    pub fn adopt(&self, orphan: Orphan) -> Result<(Document, Origin), FileError> {
        let document = load(&orphan.folder.join(WORK))?;
        write(&self.folder, &document, &orphan.origin)?;
        let origin = orphan.origin.clone();
        orphan.discard();
        Ok((document, origin))
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.sender = None;
        if self.writer.take().is_some_and(|writer| writer.join().is_ok()) && !self.folder.join(WORK).exists()
        {
            // What cannot be deleted holds no work, and the next start clears it.
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}

fn write_behind(receiver: &Receiver<Work>, folder: &Path, delay: Duration, on_failure: impl Fn(FileError)) {
    while let Ok(mut work) = receiver.recv() {
        let due = Instant::now() + delay;
        while work.is_some() {
            match receiver.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(newer) => work = newer,
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => break,
            }
        }
        match work {
            Some((document, origin)) => write(folder, &document, &origin).unwrap_or_else(&on_failure),
            // Most often there is no copy to delete.
            None => drop(fs::remove_file(folder.join(WORK))),
        }
    }
}

fn write(folder: &Path, document: &Document, origin: &Origin) -> Result<(), FileError> {
    // A path that is not Unicode has no JSON form. The work then comes back untitled.
    let origin =
        Origin { path: origin.path.clone().filter(|path| path.to_str().is_some()), ..origin.clone() };
    write_atomically(&folder.join(WORK), |file| format::write(document, file))?;
    write_atomically(&folder.join(NOTE), |file| Ok(serde_json::to_writer(file, &origin)?))
}

/// Unsaved work that a crash left. No other window is offered it while this is held.
pub struct Orphan {
    pub origin: Origin,
    pub written: SystemTime,
    folder: PathBuf,
    _lock: File,
}

impl Orphan {
    pub fn discard(self) {
        // What cannot be deleted is offered again.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// The newest last.
pub fn orphans(root: &Path) -> Vec<Orphan> {
    let find = |folder: PathBuf| {
        let lock = File::open(folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok())?;
        let origin = fs::read(folder.join(NOTE)).ok().and_then(|note| serde_json::from_slice(&note).ok());
        let written = fs::metadata(folder.join(WORK)).and_then(|work| work.modified());
        let origin = origin.unwrap_or(Origin { name: "Untitled".to_owned(), path: None });
        let orphan = |written| Orphan { origin, written, folder, _lock: lock };
        match written {
            Ok(written) => Some(orphan(written)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                orphan(SystemTime::UNIX_EPOCH).discard();
                None
            }
            Err(_) => None,
        }
    };
    let mut found: Vec<_> =
        fs::read_dir(root).into_iter().flatten().flatten().filter_map(|entry| find(entry.path())).collect();
    found.sort_by_key(|orphan| orphan.written);
    found
}
