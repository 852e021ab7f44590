//! Wakes an idle window when another program writes its file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(500);

/// The file, and what keeps its thread alive.
#[derive(Default)]
pub(super) struct Watcher(Option<(PathBuf, Sender<()>)>);

impl Watcher {
    pub fn follow(&mut self, context: &egui::Context, path: Option<&Path>) {
        if self.0.as_ref().map(|own| own.0.as_path()) == path {
            return;
        }
        self.0 = path.map(|path| {
            let ((sender, dropped), context, own) = (channel(), context.clone(), path.to_owned());
            let written = move || own.metadata().and_then(|own| own.modified()).ok();
            let mut last = written();
            std::thread::spawn(move || {
                while dropped.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut last, written()) != last {
                        context.request_repaint();
                    }
                }
            });
            (path.to_owned(), sender)
        });
    }
}
