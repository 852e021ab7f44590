//! The check of a whole document. Edits keep a valid document valid, so only loading needs it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Document, Drawing, Form, Layer};
use crate::{Id, Invalid, limits};

impl Document {
    /// The first thing found that a document may not hold.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.canvas.check().map_err(|error| error.within("canvas"))?;
        self.timing.check().map_err(|error| error.within("timing"))?;
        for (id, brush) in &self.brushes {
            brush.settings.check().map_err(|error| error.within(id).within("presets"))?;
        }
        self.armature.check().map_err(|error| error.within("armature"))?;
        self.check_pose_track().map_err(|error| error.within("poseTrack"))?;
        let (mut swatches, mut references) = (FxHashSet::default(), FxHashSet::default());
        Invalid::in_each("swatches", &self.swatches, |swatch| claim(&mut swatches, &swatch.id))?;
        Invalid::in_each("references", &self.references, |reference| {
            claim(&mut references, &reference.id).and(reference.check())
        })?;
        let (mut layers, mut drawings) = (FxHashSet::default(), FxHashSet::default());
        Invalid::in_each("layers", &self.layers, |layer| {
            claim(&mut layers, &layer.id)?;
            check_layer(layer, self, &mut drawings)
        })
    }

    fn check_pose_track(&self) -> Result<(), Invalid> {
        Invalid::outside(1..=limits::FRAMES, "step", self.pose_track.step.unwrap_or(1))?;
        self.pose_track.bones.iter().try_for_each(|(bone, track)| {
            self.armature.require("bones", bone)?;
            track.check().map_err(|error| error.within(bone).within("bones"))
        })
    }
}

fn claim<'a>(taken: &mut FxHashSet<&'a Id>, id: &'a Id) -> Result<(), Invalid> {
    Invalid::unless(taken.insert(id), "id", format_args!("{id:?} is used twice"))
}

fn check_layer<'a>(
    layer: &'a Layer,
    document: &Document,
    ids: &mut FxHashSet<&'a Id>,
) -> Result<(), Invalid> {
    layer.style.check().map_err(|error| error.within("style"))?;
    Invalid::in_each("drawings", &layer.drawings, |(&frame, drawing)| {
        Invalid::bad_frame("frame", frame)?;
        claim(ids, &drawing.id)?;
        check_drawing(drawing, document)
    })
}

fn check_drawing(drawing: &Arc<Drawing>, document: &Document) -> Result<(), Invalid> {
    for (bone, pose) in &drawing.bind_pose {
        document.armature.require("bindPose", bone)?;
        pose.check().map_err(|error| error.within(bone).within("bindPose"))?;
    }
    let checked: Vec<_> = (drawing.marks.par_iter())
        .map(|mark| {
            if let Form::Stroke(stroke) = &mark.form {
                stroke.brush.settings.check().map_err(|error| error.within("brush"))?;
                stroke.seed.check().map_err(|error| error.within("seed"))?;
            }
            if let Some(id) = &mark.swatch {
                Invalid::unless(
                    document.swatch(id).is_some(),
                    "swatch",
                    format_args!("there is no swatch {id:?}"),
                )?;
            }
            mark.check(&document.armature)
        })
        .collect();
    let mut ids = FxHashSet::default();
    Invalid::in_each("marks", drawing.marks.iter().zip(checked), |(mark, checked)| {
        claim(&mut ids, &mark.id).and(checked)
    })
}
