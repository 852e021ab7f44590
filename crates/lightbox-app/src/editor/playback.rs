use std::collections::VecDeque;
use std::ops::Range;

/// Plays by the clock, so a slow picture costs frames and never makes time drift.
pub struct Playback {
    first_frame: u32,
    /// When the first frame was shown, in seconds.
    start: Option<f64>,
    /// The pictures of the last second: when each was shown, and how many frames had passed by then.
    shown: VecDeque<(f64, u64)>,
}

impl Playback {
    pub fn from_frame(first_frame: u32) -> Self {
        Self { first_frame, start: None, shown: VecDeque::new() }
    }

    /// Nothing once it has run off the end, which it never does if it `loops`.
    pub(super) fn frame_at(&mut self, now: f64, fps: f64, frames: Range<u32>, loops: bool) -> Option<u32> {
        let elapsed = ((now - *self.start.get_or_insert(now)) * fps) as u64;
        if self.shown.back().is_none_or(|last| last.1 != elapsed) {
            self.shown.push_back((now, elapsed));
        }
        while self.shown.len() > 2 && self.shown[0].0 < now - 1.0 {
            self.shown.pop_front();
        }
        let (place, count) =
            (u64::from(self.first_frame.saturating_sub(frames.start)) + elapsed, frames.len() as u64);
        (loops || place < count).then(|| frames.start + (place % count) as u32)
    }

    /// The time that is due, in frames with their fraction.
    pub fn time(&self, now: f64, fps: f64, frames: Range<u32>) -> f64 {
        let place = f64::from(self.first_frame.saturating_sub(frames.start))
            + self.start.map_or(0.0, |start| (now - start) * fps);
        f64::from(frames.start) + place % frames.len() as f64
    }

    /// How many pictures a second are really shown, where `fps` are due.
    pub fn rate(&self, fps: f64) -> Option<f64> {
        let passed = self.shown.back()?.1 - self.shown.front()?.1;
        (passed > 0).then(|| fps * (self.shown.len() - 1) as f64 / passed as f64)
    }

    /// Seconds from `now` until the next frame is due.
    pub fn wait(&self, now: f64, fps: f64) -> f64 {
        self.start.map_or(0.0, |start| (1.0 - ((now - start) * fps).fract()) / fps)
    }
}
