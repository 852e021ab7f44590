//! The rig format. Units are pixels with y down, and degrees clockwise. Numbers that stand for bones or parts are places in
//! their lists.

use glam::{DAffine2, DMat2, DVec2};
use lightbox_core::document::{Blend, SymbolId};
use lightbox_core::geometry::{degrees_between, degrees_of, nearest_turn, turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A character as textured meshes on bones, with its animation sampled into keys.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rig {
    /// Always `lightbox-rig`.
    pub format: String,
    pub version: u32,
    pub name: String,
    /// Of the canvas, whose top left corner is the origin.
    pub size: [u32; 2],
    pub fps: f64,
    /// Whether keys hold until the next. Otherwise numbers run evenly from one to the next.
    pub stepped: bool,
    pub atlas: Atlas,
    /// Each after its parent.
    pub bones: Vec<Bone>,
    /// From the back to the front in the bind pose.
    pub parts: Vec<Part>,
    pub swaps: Vec<Swap>,
    pub anchors: Vec<Anchor>,
    pub clips: Vec<Clip>,
    /// All that was approximated or lost.
    pub notes: Vec<String>,
}

/// The one picture that holds every part's texture: an sRGB PNG with straight alpha, in the same folder.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Atlas {
    pub image: String,
    pub size: [u32; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// Along its own x axis.
    pub length: f64,
    /// In the bind pose.
    pub rest: Transform,
}

/// From a bone's own space to its parent's. Its x axis is `scale[0]` long and points `rotation` from +x. Its y axis is
/// `scale[1]` long and points `rotation + skew` from +y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transform {
    pub position: [f64; 2],
    pub rotation: f64,
    pub scale: [f64; 2],
    pub skew: f64,
}

/// A texture on a mesh. A vertex shows at the sum, over its weights, of where each bone takes it from the bind pose.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// Unique in the rig.
    pub name: String,
    pub layer: String,
    pub blend: Blend,
    /// In the bind pose. At 0 it does not show.
    pub opacity: f64,
    /// The symbol that it is a part of.
    pub symbol: Option<SymbolId>,
    /// The left, top, width and height of its texture in the atlas.
    pub region: [u32; 4],
    /// In the bind pose.
    pub vertices: Vec<[f64; 2]>,
    /// For each vertex, its place in the atlas, in pixels.
    pub uvs: Vec<[f64; 2]>,
    pub triangles: Vec<[usize; 3]>,
    /// For each vertex, up to four bones with their weights. Empty for a part that no bone moves.
    pub weights: Vec<Vec<(usize, f64)>>,
}

/// Symbols of which one shows at a time. Clips choose among them by the opacity of their parts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Swap {
    pub name: String,
    pub symbols: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    pub name: String,
    pub bone: usize,
    /// In the bone's own space.
    pub position: [f64; 2],
}

/// Frames and their values, rising from frame 0. In a loop, a key after the last frame leads back to the first.
pub type Keys<T> = Vec<(u32, T)>;

/// What is not at rest in some clip has keys in all of them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub name: String,
    pub frames: u32,
    pub loops: bool,
    /// By bone.
    pub bones: Vec<(usize, Keys<Transform>)>,
    /// All the parts, from the back to the front. These keys always hold.
    pub order: Keys<Vec<usize>>,
    /// By part. These keys always hold.
    pub opacities: Vec<(usize, Keys<f64>)>,
    /// By part: what is added to each vertex before the bones move it.
    pub offsets: Vec<(usize, Keys<Vec<[f64; 2]>>)>,
}

/// To so many decimal places, which keeps files short.
pub fn rounded(value: f64, places: i32) -> f64 {
    (value * 10f64.powi(places)).round() / 10f64.powi(places) + 0.0
}

impl Transform {
    /// With its rotation within half a turn of `near`.
    pub fn of(matrix: DAffine2, near: f64) -> Self {
        let (DMat2 { x_axis, y_axis }, side) = (matrix.matrix2, 1f64.copysign(matrix.matrix2.determinant()));
        Self {
            position: matrix.translation.to_array().map(|own| rounded(own, 4)),
            rotation: rounded(nearest_turn(degrees_of(x_axis), near), 4),
            scale: [x_axis.length(), y_axis.length() * side].map(|own| rounded(own, 6)),
            skew: rounded(degrees_between(x_axis.perp(), y_axis * side), 4),
        }
    }

    pub fn matrix(&self) -> DAffine2 {
        DAffine2::from_cols(
            turn(self.rotation) * self.scale[0],
            turn(self.rotation + self.skew).perp() * self.scale[1],
            DVec2::from(self.position),
        )
    }
}

impl Rig {
    /// From each bone's own space to the canvas, in the bind pose.
    pub fn rest_matrices(&self) -> Vec<DAffine2> {
        self.bones.iter().fold(Vec::new(), |mut all, bone| {
            all.push(bone.parent.map_or(DAffine2::IDENTITY, |parent| all[parent]) * bone.rest.matrix());
            all
        })
    }

    /// Whether a format has another name for any bone or clip.
    pub(in crate::export) fn is_renamed(&self, bones: &[String], clips: &[String]) -> bool {
        let own = self.bones.iter().map(|bone| &bone.name).zip(bones);
        own.chain(self.clips.iter().map(|clip| &clip.name).zip(clips)).any(|(own, other)| own != other)
    }

    /// The names of the bones, and then of the anchors.
    pub(in crate::export) fn joint_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.bones
            .iter()
            .map(|bone| bone.name.as_str())
            .chain(self.anchors.iter().map(|anchor| anchor.name.as_str()))
    }
}
