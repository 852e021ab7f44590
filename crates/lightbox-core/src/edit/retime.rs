//! Edits that move keys and drawings in time.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::keys::named_keys;
use super::{Batch, KeysAt, Op};
use crate::document::{Handle, Key, check_drawing, one};
use crate::{Document, Id, Invalid, limits};

/// The drawing that starts at a frame.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawingAt {
    pub layer: Id,
    pub frame: u32,
}

/// Scales the times of keys and drawings about `pivot`, then moves them. A key takes the place of one that it
/// lands on; a drawing takes only that of a generated inbetween.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Retime {
    #[serde(default)]
    pub keys: Vec<KeysAt>,
    #[serde(default)]
    pub drawings: Vec<DrawingAt>,
    /// Frames later, or if negative, earlier.
    #[serde(default)]
    pub by: i32,
    #[serde(default = "one")]
    pub scale: f64,
    #[serde(default)]
    pub pivot: u32,
    /// Leaves the originals where they are.
    #[serde(default)]
    pub copy: bool,
    /// The document that the originals are in, for a paste after they have changed or gone.
    #[serde(skip)]
    pub clipboard: Option<Arc<Document>>,
}

impl Retime {
    pub fn landing(&self, frame: u32) -> Result<u32, Invalid> {
        let pivot = f64::from(self.pivot);
        let landing = (pivot + (f64::from(frame) - pivot) * self.scale).round() + f64::from(self.by);
        let is_inside = (0.0..f64::from(limits::FRAMES)).contains(&landing);
        Invalid::unless(
            is_inside,
            "by",
            format_args!("frame {frame} would go to {landing}, off the timeline"),
        )?;
        Ok(landing as u32)
    }

    fn move_keys(&self, source: &Document, batch: &mut Batch) -> Result<(), Invalid> {
        let (named, mut landed) = (named_keys(&source.pose_track, &self.keys)?, BTreeSet::new());
        if !self.copy && !named.is_empty() {
            batch.track_mut().retain(|id, key| !named.contains(&(id.clone(), key.frame)));
        }
        for (curve, frame) in &named {
            let (key, frame) =
                (*source.pose_track.key(curve, *frame).expect("it was found there"), self.landing(*frame)?);
            curve.check(&batch.document.armature)?;
            let clash = format_args!("two keys of {curve} would fall on frame {frame}");
            Invalid::unless(landed.insert((curve, frame)), "scale", clash)?;
            let scaled =
                |handle: Option<Handle>| handle.map(|own| Handle { slope: own.slope / self.scale, ..own });
            let key = Key { frame, arrive: scaled(key.arrive), leave: scaled(key.leave), ..key };
            key.check(curve.channel)?;
            batch.track_mut().put(curve, key);
        }
        Ok(())
    }

    fn move_drawings(&self, source: &Document, batch: &mut Batch) -> Result<(), Invalid> {
        let mut moving = std::collections::BTreeMap::new();
        Invalid::in_each("drawings", &self.drawings, |at @ DrawingAt { layer, frame }| {
            let drawing = source.layer(layer).and_then(|layer| layer.drawings.get(frame));
            let missing =
                || Invalid::new("", format_args!("no drawing of layer {layer:?} starts at frame {frame}"));
            moving.insert(at, drawing.ok_or_else(missing)?.clone());
            batch.layer_mut(layer).map(|layer| drop((!self.copy).then(|| layer.drawings.remove(frame))))
        })?;
        let mut landed = BTreeSet::new();
        for (DrawingAt { layer, frame }, mut drawing) in moving {
            let frame = self.landing(*frame)?;
            if self.copy {
                drawing = Arc::new(drawing.copy(batch.fresh_drawing_id()));
            }
            if self.clipboard.is_some() {
                check_drawing(&drawing, &batch.document)?;
            }
            let clash = format_args!("two drawings of {layer:?} would fall on frame {frame}");
            Invalid::unless(landed.insert((layer, frame)), "scale", clash)?;
            batch.put_drawing(layer, frame, drawing)?;
        }
        Ok(())
    }
}

impl Op for Retime {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(0.001..=1000.0, "scale", self.scale)?;
        let source = self.clipboard.clone().unwrap_or_else(|| Arc::new(batch.document.clone()));
        self.move_keys(&source, batch)?;
        self.move_drawings(&source, batch)
    }
}

/// Puts frames in before `at`, so that every later key, drawing and clip moves on, and a sound that starts later. A negative count takes out the
/// frames from `at` on, with their keys and the drawings that show only there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct InsertFrames {
    pub at: u32,
    pub count: i32,
}

impl Op for InsertFrames {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (&Self { at, count }, most) = (self, limits::FRAMES as i32);
        Invalid::bad_frame("at", at)?;
        Invalid::outside(-most..=most, "count", count)?;
        let gone = at..at.saturating_add_signed(-count);
        let moved = |frame: u32| if frame < at { frame } else { frame.saturating_add_signed(count).max(at) };

        let track = batch.track_mut();
        track.retain(|_, key| {
            let stays = !gone.contains(&key.frame);
            key.frame = moved(key.frame);
            stays
        });
        track.clips.retain_mut(|clip| {
            let (from, end) = (moved(clip.from), moved(clip.to + 1));
            (clip.from, clip.to) = (from, end.saturating_sub(1));
            from < end
        });
        let document = &mut batch.document;
        for layer in document.layers.iter_mut().filter(|layer| layer.drawings.range(at..).next().is_some()) {
            let drawings = &mut Arc::make_mut(layer).drawings;
            // Of those that fall on one frame, the last stays.
            *drawings = std::mem::take(drawings)
                .into_iter()
                .map(|(frame, drawing)| (moved(frame), drawing))
                .collect();
        }
        if let Some(sound) = document.sound.as_mut().filter(|sound| sound.start >= at as i32) {
            sound.start = moved(sound.start as u32).min(limits::FRAMES) as i32;
        }
        let frames = document.timing.frames.take();
        Invalid::outside(1..=limits::FRAMES, "count", document.frame_count())
            .map_err(|_| Invalid::new("count", "that would push work off the timeline"))?;
        document.timing.frames = frames.map(|frames| moved(frames).clamp(1, limits::FRAMES));
        Ok(())
    }
}
