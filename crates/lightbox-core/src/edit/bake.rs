//! Edits that turn poses into drawings.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Armature, Drawing, Layer, LayerStyle};
use crate::evaluate::{Frame, baked, committed};
use crate::{Id, Invalid};

/// Writes the poses of a layer into a new layer just above it, as ordinary drawings that the rig no longer
/// moves, and hides the source. Equal poses in a row become one held drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bake {
    pub layer: Id,
    pub from: u32,
    /// Inclusive.
    pub to: u32,
    pub into: Id,
}

impl Op for Bake {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let index = batch.layer_index("layer", &self.layer)?;
        batch.require_no_layer("into", &self.into)?;
        Invalid::bad_frame("from", self.from)?;
        Invalid::bad_frame("to", self.to)?;
        Invalid::unless(
            self.from <= self.to,
            "to",
            format_args!("must not be before `from` ({})", self.from),
        )?;
        let document = batch.document.clone();
        let source = &document.layers[index];
        let mut layer = Layer {
            style: LayerStyle { name: None, locked: false, hidden: false, ..source.style.clone() },
            ..Layer::new(self.into.clone())
        };
        let mut last_inputs = None;
        for number in self.from..=self.to {
            let frame = Frame::new(&document, number);
            let Some((start, drawing)) = source.drawing_at(number) else { continue };
            let inputs = Some((start, frame.pose.clone()));
            if inputs == std::mem::replace(&mut last_inputs, inputs.clone()) {
                continue;
            }
            let drawing = baked(drawing, &frame, drawing.id.clone());
            if layer.drawings.values().next_back().is_none_or(|held| held.marks != drawing.marks) {
                check_in_range(&drawing, &document.armature, number)?;
                layer.drawings.insert(number, Arc::new(Drawing { id: batch.fresh_drawing_id(), ..drawing }));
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
}

impl Op for CommitPose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let id = batch.fresh_drawing_id();
        let (_, shown) = batch.drawing(&self.layer, self.frame)?;
        let drawing = committed(shown, &batch.frame(self.frame), id);
        check_in_range(&drawing, &batch.document.armature, self.frame)?;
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
        batch.drawing_mut(&self.layer, self.frame)?.frozen = self.frozen;
        Ok(())
    }
}

/// Scales that multiply down a chain of bones can carry art beyond what a document may hold.
fn check_in_range(drawing: &Drawing, armature: &Armature, frame: u32) -> Result<(), Invalid> {
    let failure =
        drawing.marks.par_iter().find_map_first(|mark| Some((&mark.id, mark.check(armature).err()?)));
    failure.map_or(Ok(()), |(mark, error)| {
        Err(Invalid::new("layer", format_args!("frame {frame} poses mark {mark:?} out of range: {error}")))
    })
}
