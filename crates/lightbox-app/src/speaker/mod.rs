//! Plays the sound track as the editor plays or scrubs. The picture keeps the time and the sound follows it, so with no
//! device all else is the same.

#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system.rs")]
mod device;
mod head;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use head::Head;

use crate::editor::{Editor, Notice};

/// The device is let go once it has been silent this long.
const IDLE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Speaker {
    head: Arc<Mutex<Head>>,
    /// Wakes the thread that holds the device, and hears why that could not be opened.
    line: Option<(Sender<()>, Receiver<String>)>,
}

impl Speaker {
    /// `now` is on the clock that the editor plays by.
    pub fn follow(&mut self, editor: &mut Editor, now: f64) {
        if !self.head.lock().unwrap_or_else(PoisonError::into_inner).follow(editor, now) {
            return;
        }
        let (wake, problems) = self.line.get_or_insert_with(|| {
            let ((wake, calls), (report, problems), head) = (channel(), channel(), self.head.clone());
            std::thread::spawn(move || hold_device(&head, &calls, &report));
            (wake, problems)
        });
        _ = wake.send(());
        if let Ok(problem) = problems.try_recv() {
            editor.notice.get_or_insert(Notice::Info(format!(
                "There is no sound device, so this plays silently ({problem})."
            )));
        }
    }
}

/// Only the first failure is reported. The device is tried again after each silence.
fn hold_device(head: &Arc<Mutex<Head>>, calls: &Receiver<()>, report: &Sender<String>) {
    let mut report = Some(report);
    while calls.recv().is_ok() {
        let head = head.clone();
        let stream = device::open(move |out: &mut [f32], channels, rate| {
            head.lock().unwrap_or_else(PoisonError::into_inner).fill(out, channels, rate)
        });
        if let Some((error, report)) = stream.as_ref().err().and_then(|error| Some((error, report.take()?))) {
            _ = report.send(error.to_string());
        }
        while calls.recv_timeout(IDLE).is_ok() {}
    }
}
