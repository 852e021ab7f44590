//! The check of a whole document. Edits keep a valid document valid, so only loading needs it.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Document, Drawing, Form, Layer};
use crate::{Id, Invalid};

impl Document {
    /// The first thing found that a document may not hold.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.canvas.check().map_err(|error| error.within("canvas"))?;
        self.timing.check().map_err(|error| error.within("timing"))?;
        for (id, brush) in &self.brushes {
            brush.settings.check().map_err(|error| error.within(id).within("presets"))?;
        }
        self.sound.iter().try_for_each(|sound| sound.check()).map_err(|error| error.within("sound"))?;
        self.armature.check_count()?;
        self.armature.check().map_err(|error| error.within("armature"))?;
        self.pose_track.check(&self.armature).map_err(|error| error.within("poseTrack"))?;
        for (id, pose) in self.poses.iter() {
            self.armature.check_pose(pose).map_err(|error| error.within(id).within("poses"))?;
        }
        Invalid::unless(
            self.layers.is_sorted_by_key(|layer| layer.style.view),
            "layers",
            "views must come last",
        )?;
        let (mut swatches, mut references) = (FxHashSet::default(), FxHashSet::default());
        Invalid::in_each("swatches", &self.swatches, |swatch| claim(&mut swatches, &swatch.id))?;
        Invalid::in_each("references", &self.references, |reference| {
            reference.view.iter().try_for_each(|view| self.require_view(view).map(drop))?;
            claim(&mut references, &reference.id).and(reference.check())
        })?;
        let (mut layers, mut drawings) = (FxHashSet::default(), FxHashSet::default());
        Invalid::in_each("layers", &self.layers, |layer| {
            claim(&mut layers, &layer.id)?;
            check_layer(layer, self, &mut drawings)
        })?;
        self.check_bulk(&Self::default())
    }
}

pub(super) fn claim<'a>(taken: &mut FxHashSet<&'a Id>, id: &'a Id) -> Result<(), Invalid> {
    Invalid::unless(taken.insert(id), "id", format_args!("{id:?} is used twice"))
}

fn check_layer<'a>(
    layer: &'a Layer,
    document: &Document,
    ids: &mut FxHashSet<&'a Id>,
) -> Result<(), Invalid> {
    layer.style.check().map_err(|error| error.within("style"))?;
    let is_still = layer.drawings.len() == 1 && layer.drawings.get(&0).is_some_and(|drawing| drawing.frozen);
    Invalid::unless(is_still || !layer.style.view, "drawings", "a view has one frozen drawing, at frame 0")?;
    Invalid::in_each("drawings", &layer.drawings, |(&frame, drawing)| {
        Invalid::bad_frame("frame", frame)?;
        claim(ids, &drawing.id)?;
        check_drawing(drawing, document)
    })
}

pub(crate) fn check_drawing(drawing: &Drawing, document: &Document) -> Result<(), Invalid> {
    document.armature.check_pose(&drawing.bind_pose).map_err(|error| error.within("bindPose"))?;
    Invalid::unless(
        drawing.held.stops.values().all(|weight| (0.0..=1.0).contains(weight)),
        "held.stops",
        "must be from 0 to 1",
    )?;
    for (anchor, &at) in &drawing.anchors {
        document.armature.require_anchor("anchors", anchor)?;
        Invalid::bad_point(anchor, at).map_err(|error| error.within("anchors"))?;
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
