//! The document: an immutable tree whose unchanged parts are shared between versions.

mod anchor;
mod armature;
mod bone_uses;
mod bulk;
mod constraint;
mod constraint_order;
mod curve;
mod drawing;
mod driver;
mod driver_checks;
mod driver_uses;
mod fill;
mod fix;
mod lattice;
mod layer;
mod mark;
mod pose;
mod pose_track;
mod reference;
mod row;
mod seed;
mod showing;
mod sound;
mod stroke;
mod swap;
mod swatch;
mod validate;
mod weights;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use anchor::Anchor;
pub use armature::{Armature, Bone};
pub(crate) use bone_uses::drawings_where;
pub use constraint::{Aim, Constraint, CopyTransform, Ik, Parents, SplineChain, Spring};
pub use curve::{Channel, CurveId, Handle, Key};
pub use drawing::{Drawing, Pairing, Role};
pub use driver::{Axis, Dial, Driver, Input, Steps, Stop};
pub use fill::{Fill, Gradient, GradientShape, Paint};
pub use fix::Fix;
pub use lattice::Lattice;
pub use layer::{Blend, Layer, LayerStyle};
pub use mark::{Form, Mark};
pub use pose::{BonePose, Pose};
pub use pose_track::{Clip, PoseTrack, Span};
pub use reference::{EmbeddedFile, Reference};
pub use row::Row;
pub use seed::{PenPoint, SeedPath};
use serde::{Deserialize, Serialize};
pub use showing::Showing;
pub use sound::Sound;
pub use stroke::{Erasure, Placed, Stroke};
pub use swap::{Swap, SymbolId};
pub use swatch::Swatch;
pub(crate) use validate::check_drawing;
pub use weights::Weights;

use crate::brush::{Brush, Texture};
use crate::{Color, Id, Invalid, limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub canvas: Canvas,
    pub timing: Timing,
    /// Tips and papers that a new brush can name.
    pub textures: BTreeMap<Id, Arc<Texture>>,
    /// Presets that a new stroke can name.
    pub brushes: BTreeMap<Id, Arc<Brush>>,
    pub swatches: Vec<Swatch>,
    /// Bottom first.
    pub references: Vec<Reference>,
    /// Bottom first.
    pub layers: Vec<Arc<Layer>>,
    pub armature: Arc<Armature>,
    pub pose_track: Arc<PoseTrack>,
    /// The pose library.
    pub poses: Arc<BTreeMap<Id, Pose>>,
    pub sound: Option<Sound>,
}

impl Document {
    /// A document with only these marks, which must have no rigging or swatch.
    pub fn of_marks(marks: impl IntoIterator<Item = Mark>) -> Self {
        let drawing =
            Drawing { marks: marks.into_iter().map(Arc::new).collect(), ..Drawing::new("drawing".into()) };
        let layer = Layer { drawings: [(0, Arc::new(drawing))].into(), ..Layer::new("layer".into()) };
        Self { layers: vec![Arc::new(layer)], ..Self::default() }
    }

    pub fn layer(&self, id: &Id) -> Option<&Arc<Layer>> {
        self.layers.iter().find(|layer| layer.id == *id)
    }

    pub fn layer_index(&self, field: &str, id: &Id) -> Result<usize, Invalid> {
        let index = self.layers.iter().position(|layer| layer.id == *id);
        index.ok_or_else(|| Invalid::new(field, format_args!("there is no layer {id:?}")))
    }

    /// The document with one layer or view, which shows plainly.
    pub fn with_only(&self, layer: &Layer) -> Self {
        Self {
            layers: vec![Arc::new(Layer { style: LayerStyle::default(), ..layer.clone() })],
            ..self.clone()
        }
    }

    /// The layers that are not views of the sheet.
    pub fn art_layers(&self) -> &[Arc<Layer>] {
        &self.layers[..self.layers.partition_point(|layer| !layer.style.view)]
    }

    pub fn views(&self) -> &[Arc<Layer>] {
        &self.layers[self.art_layers().len()..]
    }

    pub fn require_view(&self, id: &Id) -> Result<&Arc<Layer>, Invalid> {
        let missing = || Invalid::new("view", format_args!("the sheet has no view {id:?}"));
        self.views().iter().find(|view| view.id == *id).ok_or_else(missing)
    }

    pub fn swatch(&self, id: &Id) -> Option<&Swatch> {
        self.swatches.iter().find(|swatch| swatch.id == *id)
    }

    /// How many frames play: the number that was set, or else enough to show every drawing and key.
    pub fn frame_count(&self) -> u32 {
        self.timing.frames.unwrap_or_else(|| {
            let drawings = self.layers.iter().filter_map(|layer| layer.drawings.keys().next_back().copied());
            let keys = self.pose_track.curves.values().filter_map(|keys| Some(keys.last()?.frame));
            drawings.chain(keys).chain(self.pose_track.clips.last().map(|clip| clip.to)).max().unwrap_or(0)
                + 1
        })
    }

    /// The frames of a clip, or with none, all that play.
    pub fn frames_of(&self, clip: Option<&Id>) -> Result<Range<u32>, Invalid> {
        clip.map_or(Ok(0..self.frame_count()), |id| self.pose_track.require_clip("", id).map(Clip::frames))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// Transparent when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background: Option<Color>,
}

impl Canvas {
    pub fn size(&self) -> glam::UVec2 {
        glam::UVec2::new(self.width, self.height)
    }

    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::outside(1..=limits::CANVAS_SIDE, "width", self.width)?;
        Invalid::outside(1..=limits::CANVAS_SIDE, "height", self.height)
    }
}

impl Default for Canvas {
    fn default() -> Self {
        Self { width: 1920, height: 1080, background: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timing {
    pub fps: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frames: Option<u32>,
}

impl Timing {
    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::outside(0.1..=1000.0, "fps", self.fps)?;
        Invalid::outside(1..=limits::FRAMES, "frames", self.frames.unwrap_or(1))
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self { fps: 24.0, frames: None }
    }
}

/// For `skip_serializing_if`: what is unused is absent from the file.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn one() -> f64 {
    1.0
}

pub(crate) fn is_one(value: &f64) -> bool {
    *value == 1.0
}
