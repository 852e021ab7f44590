//! The document as it lies in a file. Numbers stand for what is shared: they index the tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use lightbox_core::brush::{BrushSettings, Texture};
use lightbox_core::document::{
    Armature, Canvas, Erasure, Fix, Gradient, LayerStyle, Pairing, Placed, Pose, PoseTrack, Reference, Role,
    SeedPath, Showing, Sound, Swatch, SymbolId, Timing, Weights, is_default,
};
use lightbox_core::geometry::contour::Contour;
use lightbox_core::{Color, Id};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct StoredDocument {
    pub format: String,
    pub version: u64,
    pub canvas: Canvas,
    pub timing: Timing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub armature: Arc<Armature>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pose_track: Arc<PoseTrack>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub poses: Arc<BTreeMap<Id, Pose>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub presets: BTreeMap<Id, usize>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub named_textures: BTreeMap<Id, usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub swatches: Vec<Swatch>,
    pub layers: Vec<StoredLayer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sound: Option<Sound>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub brushes: Vec<StoredBrush>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<Arc<Texture>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seeds: Vec<Arc<SeedPath>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredBrush {
    pub settings: BrushSettings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tip: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paper: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredLayer {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: LayerStyle,
    pub drawings: Vec<StoredDrawing>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct StoredDrawing {
    pub id: Id,
    pub frame: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub frozen: bool,
    #[serde(default, skip_serializing_if = "Pose::is_empty")]
    pub bind_pose: Pose,
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: Arc<Showing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    #[serde(default, skip_serializing_if = "is_default")]
    pub generated: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub anchors: BTreeMap<Id, DVec2>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairings: Vec<Pairing>,
    pub marks: Vec<StoredMark>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct StoredMark {
    pub id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece_of: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swatch: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke: Option<StoredStroke>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<StoredFill>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<Weights>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub latent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<SymbolId>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredStroke {
    pub brush: usize,
    pub color: Color,
    pub seed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knots: Option<Arc<[f64]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placed: Option<Arc<[Placed]>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub erasures: Vec<Arc<Erasure>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredFill {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradient: Option<Arc<Gradient>>,
    pub contours: Arc<[Contour]>,
}
