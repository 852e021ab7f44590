//! DragonBones 5.5: a skeleton file, and an atlas with its own.

use std::collections::BTreeSet;

use glam::DAffine2;
use lightbox_core::Progress;
use lightbox_core::document::Blend;
use serde_json::{Value, json};

use super::names::{distinct, file_stem};
use super::rig::keys::{changes, without_holds};
use super::rig::{self, Clip, Keys, Part, Rig, Transform, rounded};
use super::{Options, Report, Source, Staging};
use crate::Problem;

/// Runtimes find their numbers by 16-bit offsets, and past that go wrong with no error.
const MOST_NUMBERS: usize = 65_535;
/// The JavaScript runtimes keep things by name in plain objects, which have these already.
const RESERVED: [&str; 8] = [
    "",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "toLocaleString",
    "toString",
    "valueOf",
];

pub(super) fn write(
    source: Source,
    options: &Options,
    staging: &mut Staging,
    progress: &Progress,
) -> Result<Report, Problem> {
    let (mut rig, atlas) = dragonbones_rig(source, options, progress)?;
    let (armature, stem) = (Armature::new(&rig), file_stem(&rig.name));
    staging.json(&format!("{stem}_ske.json"), &armature.skeleton())?;
    let textures = rig.parts.iter().zip(&armature.parts).map(|(Part { region: [x, y, width, height], .. }, name)| json!({"name": name, "x": x, "y": y, "width": width, "height": height}));
    let [width, height] = rig.atlas.size;
    staging.json(&format!("{stem}_tex.json"), &json!({"name": armature.name, "imagePath": rig.atlas.image, "width": width, "height": height, "SubTexture": Vec::from_iter(textures)}))?;
    let renamed = rig.is_renamed(&armature.bones, &armature.clips);
    rig.notes
        .extend(renamed.then(|| "Names that the runtimes keep for themselves were numbered.".to_owned()));
    rig::finish(rig, &atlas, staging)
}

/// The rig that the files are made from, and its atlas.
pub fn dragonbones_rig(
    source: Source,
    options: &Options,
    progress: &Progress,
) -> Result<(Rig, lightbox_render::Image), Problem> {
    rig::build(source, options, "_tex.png", progress, check_limits)
}

fn check_limits(rig: &Rig) -> Result<(), String> {
    let weights = |part: &Part| part.weights.iter().map(Vec::len).sum::<usize>();
    let floats: usize = rig.parts.iter().map(|part| 4 * part.vertices.len() + 3 * weights(part)).sum();
    let integers: usize = rig
        .parts
        .iter()
        .map(|part| 6 + 3 * part.triangles.len() + part.vertices.len() + weights(part) + rig.bones.len())
        .sum();
    // A mesh's own counts are signed.
    let is_large = |part: &Part| 2 * weights(part).max(part.vertices.len()) > MOST_NUMBERS / 2;
    if floats.max(integers) > MOST_NUMBERS || rig.parts.iter().any(is_large) {
        return Err(format!("its {} parts are more than DragonBones can hold", rig.parts.len()));
    }
    rig.clips.iter().try_for_each(|clip| {
        let bones = clip
            .bones
            .iter()
            .flat_map(|(bone, keys)| timelines(keys, &rig.bones[*bone].rest))
            .map(|own| 2 * own.len())
            .sum::<usize>();
        let offsets = clip.offsets.iter().map(|(part, keys)| {
            2 * keys.len() * weights(&rig.parts[*part]).max(rig.parts[*part].vertices.len())
        });
        let others = clip.order.len() * (rig.parts.len() + 2)
            + clip.opacities.iter().map(|own| 4 * own.1.len()).sum::<usize>();
        let fits = bones + others + offsets.sum::<usize>() <= MOST_NUMBERS
            && clip.frames as usize <= MOST_NUMBERS / 2;
        if fits {
            Ok(())
        } else {
            Err(format!(
                "“{}” has more keys than DragonBones can hold in one animation; divide it into clips",
                clip.name
            ))
        }
    })
}

/// A bone's move, its turn and skew, and its scale, each against its rest.
fn timelines(keys: &Keys<Transform>, rest: &Transform) -> [Keys<[f64; 2]>; 3] {
    let own = |key: &Transform| {
        [
            [key.position[0] - rest.position[0], key.position[1] - rest.position[1]],
            [key.rotation - rest.rotation, key.skew],
            key.scale,
        ]
    };
    [0, 1, 2].map(|at| {
        without_holds(
            keys.iter().map(|(frame, key)| (*frame, own(key)[at].map(|own| rounded(own, 6)))).collect(),
        )
    })
}

fn matrix(matrix: DAffine2) -> [f64; 6] {
    matrix.to_cols_array().map(|own| rounded(own, 7))
}

/// A rig, with the names that DragonBones has for all in it.
struct Armature<'a> {
    rig: &'a Rig,
    name: String,
    /// The rig's, then its anchors, and then the one root that the format's editor needs.
    bones: Vec<String>,
    parts: Vec<String>,
    clips: Vec<String>,
}

impl<'a> Armature<'a> {
    fn new(rig: &'a Rig) -> Self {
        let bones = rig.joint_names().chain(["root"]);
        Self {
            rig,
            name: distinct([rig.name.as_str()].into_iter(), "", &RESERVED).remove(0),
            bones: distinct(bones, "", &RESERVED),
            parts: distinct(rig.parts.iter().map(|part| part.name.as_str()), "", &RESERVED),
            clips: distinct(rig.clips.iter().map(|clip| clip.name.as_str()), "", &RESERVED),
        }
    }

    fn skeleton(&self) -> Value {
        let (rig, root, rest) = (self.rig, &self.bones[self.bones.len() - 1], self.rig.rest_matrices());
        let bones =
            rig.bones.iter().map(|bone| (bone.parent, bone.rest.position, bone.rest.rotation, bone.length));
        let bones = bones.chain(rig.anchors.iter().map(|anchor| (Some(anchor.bone), anchor.position, 0.0, 0.0))).zip(&self.bones).map(|((parent, [x, y], turn, length), name)| {
            json!({"name": name, "parent": parent.map_or(root, |parent| &self.bones[parent]), "length": length, "transform": {"x": x, "y": y, "skX": turn, "skY": turn}})
        });
        let slots = rig.parts.iter().zip(&self.parts).map(|(part, name)| {
            let blend = if part.blend == Blend::Normal { "normal" } else if part.blend == Blend::Multiply { "multiply" } else { "screen" };
            json!({"name": name, "parent": root, "blendMode": blend, "displayIndex": display(part.opacity), "color": color(part.opacity)})
        });
        let skin = rig
            .parts
            .iter()
            .zip(&self.parts)
            .map(|(part, name)| json!({"name": name, "display": [mesh(part, name, &rest)]}));
        json!({
            "name": self.name, "version": "5.5", "compatibleVersion": "5.5", "frameRate": rig.fps,
            "armature": [{
                "type": "Armature", "name": self.name, "frameRate": rig.fps,
                "aabb": {"x": 0, "y": 0, "width": rig.size[0], "height": rig.size[1]},
                "bone": Vec::from_iter([json!({"name": root})].into_iter().chain(bones)),
                "slot": Vec::from_iter(slots),
                "skin": [{"slot": Vec::from_iter(skin)}],
                "animation": Vec::from_iter(rig.clips.iter().zip(&self.clips).map(|(clip, name)| self.animation(clip, name))),
                "defaultActions": [{"gotoAndPlay": self.clips[0]}],
            }],
        })
    }

    fn animation(&self, clip: &Clip, name: &str) -> Value {
        let (rig, count, tweens) = (self.rig, clip.frames, !self.rig.stepped);
        let bones = clip.bones.iter().map(|(bone, keys)| {
            let [moves, turns, scales] = timelines(keys, &rig.bones[*bone].rest);
            let pair = |[x, y]: [f64; 2]| json!({"x": x, "y": y});
            json!({
                "name": self.bones[*bone],
                "translateFrame": frames(moves, count, tweens, pair),
                "rotateFrame": frames(turns, count, tweens, |[rotate, skew]| json!({"rotate": rotate, "skew": skew})),
                "scaleFrame": frames(scales, count, tweens, pair),
            })
        });
        let slots = clip.opacities.iter().map(|(part, keys)| {
            let [displays, colors] = [display, color].map(|value| {
                frames(
                    changes(keys.iter().map(|key| (key.0, value(key.1)))),
                    count,
                    false,
                    |value| json!({"value": value}),
                )
            });
            json!({"name": self.parts[*part], "displayFrame": displays, "colorFrame": colors})
        });
        let offsets = clip.offsets.iter().map(|(part, keys)| {
            json!({"name": self.parts[*part], "slot": self.parts[*part], "frame": frames(keys.clone(), count, tweens, |offsets| json!({"vertices": offsets.as_flattened()}))})
        });
        // Each slot that moves, in their order, with how far.
        let order = frames(clip.order.clone(), count, false, |order| {
            let mut moves = Vec::from_iter(
                order
                    .into_iter()
                    .enumerate()
                    .map(|(place, part)| [part as i64, place as i64 - part as i64])
                    .filter(|own| own[1] != 0),
            );
            moves.sort();
            json!({"zOrder": moves.as_flattened()})
        });
        json!({
            "name": name, "duration": count, "playTimes": u8::from(!clip.loops), "zOrder": {"frame": order},
            "bone": Vec::from_iter(bones), "slot": Vec::from_iter(slots), "ffd": Vec::from_iter(offsets),
        })
    }
}

fn display(opacity: f64) -> Value {
    json!(if opacity > 0.0 { 0 } else { -1 })
}

fn color(opacity: f64) -> Value {
    json!({"aM": if opacity > 0.0 { (opacity * 100.0).round() } else { 100.0 }})
}

/// The last key holds: a runtime would otherwise tween from it to the first.
fn frames<T>(keys: Keys<T>, count: u32, tweens: bool, fields: impl Fn(T) -> Value) -> Vec<Value> {
    let ends = Vec::from_iter(keys.iter().skip(1).map(|key| Some(key.0)).chain([None]));
    let frame = |((start, value), end): ((u32, T), Option<u32>)| {
        let mut frame = fields(value);
        frame["duration"] = (end.unwrap_or(count) - start).into();
        if tweens && end.is_some() {
            frame["tweenEasing"] = 0.into();
        }
        frame
    };
    keys.into_iter().zip(ends).map(frame).collect()
}

/// Bones are counted from the root, which comes first.
fn mesh(part: &Part, name: &str, rest: &[DAffine2]) -> Value {
    let [left, top, width, height] = part.region.map(f64::from);
    let uvs = part
        .uvs
        .iter()
        .flat_map(|[x, y]| [(x - left) / width, (y - top) / height].map(|own| rounded(own, 6)));
    let mut mesh = json!({
        "type": "mesh", "name": name, "width": width, "height": height,
        "vertices": part.vertices.as_flattened(), "uvs": Vec::from_iter(uvs), "triangles": part.triangles.as_flattened(),
    });
    if !part.weights.is_empty() {
        let rows = part.weights.iter().flat_map(|row| {
            [json!(row.len())].into_iter().chain(row.iter().flat_map(|own| [json!(own.0 + 1), json!(own.1)]))
        });
        let bones = BTreeSet::from_iter(part.weights.iter().flatten().map(|own| own.0)).into_iter();
        mesh["weights"] = rows.collect();
        mesh["slotPose"] = json!(matrix(DAffine2::IDENTITY));
        mesh["bonePose"] = bones
            .flat_map(|bone| [json!(bone + 1)].into_iter().chain(matrix(rest[bone]).map(Value::from)))
            .collect();
    }
    mesh
}
