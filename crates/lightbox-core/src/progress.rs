//! Lets another thread watch a long edit or export, and stop it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Invalid;

#[derive(Debug, Default)]
pub struct Progress {
    done: Mutex<f64>,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1.
    pub fn done(&self) -> f64 {
        self.done.lock().map_or(0.0, |done| done.min(1.0))
    }

    /// Makes the work fail at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Counts a further `share` of the whole as done.
    pub fn advance(&self, share: f64) -> Result<(), Invalid> {
        self.done.lock().into_iter().for_each(|mut done| *done += share);
        Invalid::unless(!self.is_cancelled(), "", "cancelled")
    }
}
