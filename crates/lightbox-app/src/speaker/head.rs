//! Where in the sound track the device is reading.

use std::ops::Range;
use std::sync::Arc;

use crate::editor::{Editor, Switch, Tape};

/// In seconds: the least that is heard of a frame which is stepped to, how long that takes to fade in and out, and how
/// far the sound may stray from the picture before it is put back.
const SNIPPET: f64 = 0.08;
const RAMP: f64 = 0.004;
const MOST_DRIFT: f64 = 0.1;

#[derive(Default)]
pub struct Head {
    tape: Option<Arc<Tape>>,
    volume: f32,
    /// In the tape's samples. It is silent outside this stretch, and outside the tape.
    stretch: Range<f64>,
    at: f64,
    loops: bool,
    is_playing: bool,
    /// The frame that showed last.
    frame: Option<u32>,
}

impl Head {
    /// Gives whether there is something new to hear, or playback goes on.
    pub fn follow(&mut self, editor: &Editor, now: f64) -> bool {
        let (document, was_playing) =
            (editor.document(), std::mem::replace(&mut self.is_playing, editor.playback.is_some()));
        let has_stepped = self.frame.replace(editor.frame()).is_some_and(|last| last != editor.frame());
        self.tape = editor.tape().cloned();
        let (Some(sound), Some(rate)) = (&document.sound, self.tape.as_ref().map(|tape| tape.samples.rate))
        else {
            return false;
        };
        let (sample, second) =
            (|frame: f64| sound.sample_at(frame, &document.timing, rate) as f64, f64::from(rate));
        self.volume = sound.volume as f32;
        match &editor.playback {
            Some(playback) => {
                let (frames, due) =
                    (editor.playing(), sample(playback.time(now, document.timing.fps, editor.playing())));
                (self.stretch, self.loops) =
                    (sample(frames.start.into())..sample(frames.end.into()), editor.is_on(Switch::Loop));
                let drift = (self.at - due).abs();
                if !was_playing
                    || drift.min((self.stretch.end - self.stretch.start - drift).abs()) > MOST_DRIFT * second
                {
                    self.at = due;
                }
            }
            None if was_playing => self.stretch = 0.0..0.0,
            None if has_stepped => {
                let [from, to] = [0, 1].map(|next| sample((editor.frame() + next).into()));
                (self.stretch, self.at, self.loops) = (from..to.max(from + SNIPPET * second), from, false);
            }
            None => {}
        }
        self.is_playing || has_stepped && !was_playing
    }

    /// Writes the next samples for a device with so many channels, at `rate` a second.
    pub fn fill(&mut self, out: &mut [f32], channels: usize, rate: u32) {
        out.fill(0.0);
        let Some(samples) = self.tape.as_ref().map(|tape| &tape.samples).filter(|_| !self.stretch.is_empty())
        else {
            return;
        };
        let (step, ramp) = (f64::from(samples.rate) / f64::from(rate), RAMP * f64::from(samples.rate));
        let read = |at: f64, side: usize| {
            samples
                .pairs
                .get(at as usize)
                .filter(|_| at >= 0.0)
                .map_or(0.0, |pair| f32::from(pair[side]) / 32768.0)
        };
        for out in out.chunks_mut(channels) {
            if self.loops && self.at >= self.stretch.end {
                self.at -= self.stretch.end - self.stretch.start;
            }
            let gain = ((self.at - self.stretch.start).min(self.stretch.end - self.at) / ramp).clamp(0.0, 1.0)
                as f32
                * self.volume;
            let (before, t) = (self.at.floor(), (self.at - self.at.floor()) as f32);
            for (side, out) in out.iter_mut().take(2).enumerate() {
                *out =
                    ((read(before, side) * (1.0 - t) + read(before + 1.0, side) * t) * gain).clamp(-1.0, 1.0);
            }
            self.at += step;
        }
    }
}
