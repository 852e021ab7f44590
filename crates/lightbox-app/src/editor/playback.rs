/// Plays in a loop by the clock, so a slow picture costs frames and never makes time drift.
pub struct Playback {
    first_frame: u32,
    /// When the first frame was shown, in seconds.
    start: Option<f64>,
}

impl Playback {
    pub fn from_frame(first_frame: u32) -> Self {
        Self { first_frame, start: None }
    }

    pub(super) fn frame_at(&mut self, now: f64, fps: f64, frames: u32) -> u32 {
        let elapsed = (now - *self.start.get_or_insert(now)) * fps;
        ((u64::from(self.first_frame) + elapsed as u64) % u64::from(frames)) as u32
    }

    /// Seconds from `now` until the next frame is due.
    pub fn wait(&self, now: f64, fps: f64) -> f64 {
        self.start.map_or(0.0, |start| (1.0 - ((now - start) * fps).fract()) / fps)
    }
}
