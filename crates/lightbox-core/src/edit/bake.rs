//! Edits that turn poses into drawings.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};

use crate::document::{Armature, Drawing, Layer, LayerStyle, Role};
use crate::evaluate::{Frame, baked, committed};
use crate::{Id, Invalid};

/// Writes the poses of a layer into a new layer just above it, as ordinary drawings that the rig no longer
/// moves, and hides the source. Equal poses in a row become one held drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Bake {
    pub layer: Id,
    pub from: u32,
    /// Inclusive.
    pub to: u32,
    pub into: Id,
    #[serde(default)]
    pub on: BakeOn,
    /// Gives the new layer the source's own drawings before and after the range, so that those frames stay as
    /// they were. Otherwise it is empty before, and its last drawing holds.
    #[serde(default)]
    pub keep_rest: bool,
}

/// The frames that get a drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum BakeOn {
    /// As the layer plays.
    #[default]
    Step,
    /// Whatever the step.
    EveryFrame,
    /// The first, and those where a bone has a key or a drawing starts.
    Keys,
}

impl Op for Bake {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let index = batch.layer_index("layer", &self.layer)?;
        Invalid::unless(
            !batch.document.layers[index].style.view,
            "layer",
            "a view of the sheet does not move, so it cannot be baked",
        )?;
        batch.require_no_layer("into", &self.into)?;
        Invalid::bad_frame("from", self.from)?;
        Invalid::bad_frame("to", self.to)?;
        Invalid::unless(
            self.from <= self.to,
            "to",
            format_args!("must not be before `from` ({})", self.from),
        )?;
        let mut document = batch.document.clone();
        if self.on == BakeOn::EveryFrame {
            Arc::make_mut(&mut document.pose_track).step = None;
        }
        let source = &document.layers[index];
        let mut layer = Layer {
            style: LayerStyle { name: None, locked: false, hidden: false, ..source.style.clone() },
            ..Layer::new(self.into.clone())
        };
        let mut last_inputs = None;
        for number in self.from..=self.to {
            batch.progress.advance(1.0 / f64::from(self.to - self.from + 1))?;
            let Some((start, drawing)) = source.drawing_at(number) else { continue };
            let is_key = number == self.from
                || number == start
                || drawing.is_live() && document.pose_track.is_keyed(number);
            if self.on == BakeOn::Keys && !is_key {
                continue;
            }
            let (frame, role) =
                (Frame::new(&document, number), if is_key { drawing.role } else { Role::Inbetween });
            let inputs = Some((start, frame.state()));
            if inputs == std::mem::replace(&mut last_inputs, inputs.clone()) {
                continue;
            }
            let drawing = baked(drawing, &frame, drawing.id.clone());
            if layer.drawings.values().next_back().is_none_or(|held| held.marks != drawing.marks) {
                check_in_range(&drawing, &document.armature, number)?;
                layer
                    .drawings
                    .insert(number, Arc::new(Drawing { id: batch.fresh_drawing_id(), role, ..drawing }));
            }
        }
        if self.keep_rest {
            let resumed = source.drawing_at(self.to + 1).filter(|_| self.to + 1 < document.frame_count());
            let outside = source.drawings.iter().filter(|(frame, _)| !(self.from..=self.to).contains(frame));
            let outside = outside.map(|(&frame, drawing)| (frame, drawing));
            for (frame, drawing) in
                resumed.map(|(_, drawing)| (self.to + 1, drawing)).into_iter().chain(outside)
            {
                layer.drawings.insert(frame, Arc::new(drawing.copy(batch.fresh_drawing_id())));
            }
        }
        batch.layer_mut(&self.layer)?.style.hidden = true;
        batch.document.layers.insert(index + 1, Arc::new(layer));
        Ok(())
    }
}

/// Makes the layer's pose at `frame` a frozen drawing that starts there, in place of any that did. It keeps
/// its weights and takes that pose as its own bind pose, so `setFrozen` lets it be posed on from there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommitPose {
    pub layer: Id,
    pub frame: u32,
    /// If the clip has later keys, goes on with the rigged drawing from the next frame whose pose differs, so that
    /// those frames stay as they were.
    #[serde(default)]
    pub resume: bool,
}

impl Op for CommitPose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let id = batch.fresh_drawing_id();
        let shown = batch.drawing(&self.layer, self.frame)?.1.clone();
        let drawing = committed(&shown, &batch.frame(self.frame), id);
        check_in_range(&drawing, &batch.document.armature, self.frame)?;
        let span = batch.document.pose_track.span(self.frame);
        let is_animated_on = batch
            .document
            .pose_track
            .bone_curves()
            .any(|(_, keys)| span.keys(keys).last().is_some_and(|key| key.frame > self.frame));
        if self.resume && is_animated_on && shown.is_live() {
            let (document, layer) = (&batch.document, batch.layer_index("layer", &self.layer)?);
            let next = document.layers[layer].drawings.range(self.frame + 1..).next();
            let mut later = self.frame + 1..next.map_or(document.frame_count(), |(&start, _)| start);
            let state = Frame::new(document, self.frame).state();
            if let Some(frame) = later.find(|&frame| Frame::new(document, frame).state() != state) {
                let resumed = shown.copy(batch.fresh_drawing_id());
                batch.put_drawing(&self.layer, frame, Arc::new(resumed))?;
            }
        }
        batch.layer_mut(&self.layer)?.drawings.insert(self.frame, Arc::new(drawing));
        Ok(())
    }
}

/// Sets whether the pose track leaves alone the drawing that a layer shows at a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetFrozen {
    pub layer: Id,
    pub frame: u32,
    pub frozen: bool,
}

impl Op for SetFrozen {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let drawing = batch.drawing(&self.layer, self.frame)?.1;
        let held = if self.frozen { batch.frame(self.frame).posing(drawing).showing } else { Arc::default() };
        let drawing = batch.drawing_mut(&self.layer, self.frame)?;
        (drawing.frozen, drawing.held) = (self.frozen, held);
        Ok(())
    }
}

/// Scales that multiply down a chain of bones can carry art beyond what a document may hold.
pub(super) fn check_in_range(drawing: &Drawing, armature: &Armature, frame: u32) -> Result<(), Invalid> {
    drawing.anchors.values().try_for_each(|&at| Invalid::bad_point("layer", at))?;
    let failure =
        drawing.marks.par_iter().find_map_first(|mark| Some((&mark.id, mark.check(armature).err()?)));
    failure.map_or(Ok(()), |(mark, error)| {
        Err(Invalid::new("layer", format_args!("frame {frame} poses mark {mark:?} out of range: {error}")))
    })
}
