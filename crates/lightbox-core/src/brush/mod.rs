//! Brushes, and the walk that turns a path into dabs in bind space.

mod curve;
mod dabs;
mod dynamics;
mod noise;
mod paper;
mod run;
mod settings;
mod texture;
pub mod tips;
mod walk;

use std::sync::Arc;

pub use curve::{Curve, Curves, PenCurves};
pub use dabs::{DabRun, Dabs, Offsets};
pub use dynamics::{Dab, DabDetail};
pub use run::RUN;
pub(crate) use run::Span;
pub use settings::{Aim, BrushSettings, SETTINGS, Setting};
pub use texture::{Mip, Texture};
pub(crate) use walk::LEAST_GAP;
pub use walk::Walk;

/// All that decides a stroke's mark besides its path and colour. A stroke keeps its own, so editing a
/// preset never changes old art.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    pub settings: BrushSettings,
    /// The picture of one dab. Without it the dab is a disc.
    pub tip: Option<Arc<Texture>>,
    /// The heights of the paper. Without it, grain uses the built-in paper.
    pub paper: Option<Arc<Texture>>,
}

impl Brush {
    pub fn new(settings: BrushSettings) -> Self {
        Self { settings, tip: None, paper: None }
    }

    /// The paper that shows through this brush, if any does.
    pub fn grain(&self) -> Option<&Arc<Texture>> {
        (self.settings.grain > 0.0).then(|| self.paper.as_ref().unwrap_or(&paper::BUILT_IN))
    }

    /// Whether a dab is anything but a disc.
    pub fn is_shaped(&self) -> bool {
        self.tip.is_some() || self.settings.roundness < 1.0 || !self.settings.curves.roundness.is_empty()
    }

    /// Whether dabs differ in colour.
    pub fn is_tinted(&self) -> bool {
        let settings = &self.settings;
        settings.hue_jitter > 0.0 || settings.saturation_jitter > 0.0 || settings.value_jitter > 0.0
    }

    /// How many radii from its centre a dab can reach: a tip has corners, and fades over half a texel.
    pub fn reach(&self) -> f32 {
        self.tip.as_ref().map_or(1.0, |tip| std::f32::consts::SQRT_2 * (1.0 + 1.0 / tip.longer_side() as f32))
    }
}
