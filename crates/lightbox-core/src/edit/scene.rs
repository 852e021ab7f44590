//! Edits of the canvas and the timing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Canvas, Timing};
use crate::{Color, Invalid};

/// Sets the size of the picture. The art stays where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetCanvas {
    pub width: u32,
    pub height: u32,
    /// Transparent when left out.
    pub background: Option<Color>,
}

impl Op for SetCanvas {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { width, height, background } = *self;
        batch.document.canvas = Canvas { width, height, background };
        batch.document.canvas.check()
    }
}

/// Sets the frame rate and how many frames play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetTiming {
    pub fps: f64,
    pub frames: u32,
}

impl Op for SetTiming {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.timing = Timing { fps: self.fps, frames: Some(self.frames) };
        batch.document.timing.check()
    }
}
