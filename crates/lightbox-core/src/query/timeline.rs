//! The keys, clips and drawings of a document as plain data, for scripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::limbs;
use crate::document::{Drawing, Layer, PoseTrack, Role, is_default};
use crate::evaluate::Frame;
use crate::morph::Tween;
use crate::{Document, Id};

#[derive(Debug, Serialize)]
pub struct Timeline<'a> {
    pub frames: u32,
    pub fps: f64,
    #[serde(flatten)]
    pub track: &'a PoseTrack,
    /// The names in the pose library.
    pub poses: Vec<&'a Id>,
    pub layers: Vec<Exposure<'a>>,
}

#[derive(Debug, Serialize)]
pub struct Exposure<'a> {
    pub id: &'a Id,
    pub drawings: Vec<DrawingReport<'a>>,
}

#[derive(Debug, Serialize)]
pub struct DrawingReport<'a> {
    pub id: &'a Id,
    pub frame: u32,
    pub role: Role,
    #[serde(skip_serializing_if = "is_default")]
    pub frozen: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub generated: bool,
    /// The limbs that are too long or too short on its first frame, with their lengths over the true ones.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub strays: BTreeMap<&'a Id, f64>,
    /// Its marks, and those of the next drawing that they would turn into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Vec<[Vec<&'a Id>; 2]>>,
}

pub fn timeline(document: &Document, with_pairs: bool) -> Timeline<'_> {
    let layers = document.layers.iter().map(|layer| {
        let drawings = layer.drawings.iter().map(|(&frame, drawing)| DrawingReport {
            id: &drawing.id,
            frame,
            role: drawing.role,
            frozen: drawing.frozen,
            generated: drawing.generated,
            strays: strays(document, frame, drawing),
            pairs: (with_pairs && !drawing.generated).then(|| pairs(document, layer, frame)).flatten(),
        });
        Exposure { id: &layer.id, drawings: drawings.collect() }
    });
    Timeline {
        frames: document.frame_count(),
        fps: document.timing.fps,
        track: &document.pose_track,
        poses: document.poses.keys().collect(),
        layers: layers.collect(),
    }
}

/// See `DrawingReport::strays`.
pub fn strays<'a>(document: &'a Document, start: u32, drawing: &Drawing) -> BTreeMap<&'a Id, f64> {
    if document.armature.anchors.iter().all(|anchor| anchor.limb_from.is_none()) {
        return BTreeMap::new();
    }
    limbs(&Frame::new(document, start), drawing)
        .into_iter()
        .filter(|limb| limb.strays())
        .map(|limb| (limb.id, limb.ratio))
        .collect()
}

fn pairs<'a>(document: &Document, layer: &'a Arc<Layer>, frame: u32) -> Option<Vec<[Vec<&'a Id>; 2]>> {
    let frames = layer.keys_round(frame)?;
    let ids = |side: usize, marks: &[usize]| {
        marks.iter().map(|&mark| &layer.drawings[&frames[side]].marks[mark].id).collect()
    };
    let tween = Tween::new(document, layer, frames, None).ok()?;
    Some(tween.pairs().iter().map(|pair| [0, 1].map(|side| ids(side, &pair.marks[side]))).collect())
}
