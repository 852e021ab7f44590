use serde::{Deserialize, Serialize};

use super::{EmbeddedFile, Timing, is_default, is_one, one};
use crate::{Invalid, limits};

/// The sound track.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    /// What people see.
    pub name: String,
    /// The frame on which it begins. Below 0, its beginning is cut off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: i32,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub volume: f64,
    /// A WAV, MP3, Ogg Vorbis or FLAC file.
    pub audio: EmbeddedFile,
}

impl Sound {
    /// The sample that plays as a frame begins, at `rate` samples a second. It is below 0 before the sound does.
    pub fn sample_at(&self, frame: f64, timing: &Timing, rate: u32) -> i64 {
        ((frame - f64::from(self.start)) * f64::from(rate) / timing.fps).round() as i64
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::outside(-(limits::FRAMES as i32)..=limits::FRAMES as i32, "start", self.start)?;
        Invalid::outside(0.0..=4.0, "volume", self.volume)
    }
}
