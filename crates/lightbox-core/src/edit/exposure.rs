//! Edits that add and remove drawings, and set how long they hold.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Drawing, Role};
use crate::{Id, Invalid, limits};

/// Starts a drawing at a frame where none starts, or only a generated inbetween.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddDrawing {
    pub layer: Id,
    pub frame: u32,
    /// Makes it a copy of the drawing that shows at this frame. It is empty when left out.
    pub copy_of: Option<u32>,
}

impl Op for AddDrawing {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let id = batch.fresh_drawing_id();
        let drawing = match self.copy_of {
            Some(frame) => Drawing { role: Role::Key, ..batch.drawing(&self.layer, frame)?.1.copy(id) },
            None => Drawing::new(id),
        };
        batch.put_drawing(&self.layer, self.frame, Arc::new(drawing))
    }
}

/// Changes the drawing that shows at a frame. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetDrawing {
    pub layer: Id,
    pub frame: u32,
    /// Once it has been given a role, the inbetweener never replaces it.
    pub role: Option<Role>,
    /// How many frames it shows for. The layer's later drawings in the clip move to suit.
    pub hold: Option<u32>,
}

impl Op for SetDrawing {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (start, _) = batch.drawing(&self.layer, self.frame)?;
        if let Some(role) = self.role {
            let drawing = batch.drawing_mut(&self.layer, start)?;
            (drawing.role, drawing.generated) = (role, false);
        }
        let Some(hold) = self.hold else { return Ok(()) };
        Invalid::outside(1..=limits::FRAMES - start, "hold", hold)?;
        let end = batch.document.pose_track.span(start).frames.end;
        let drawings = &mut batch.layer_mut(&self.layer)?.drawings;
        let later: Vec<_> = drawings.extract_if(start + 1..end, |_, _| true).collect();
        let next = later.first().map_or(0, |next| next.0);
        for (frame, drawing) in later {
            let frame = frame - next + start + hold;
            Invalid::unless(
                frame < end,
                "hold",
                "a drawing would be pushed into the next clip; lengthen this one first",
            )?;
            batch.put_drawing(&self.layer, frame, drawing)?;
        }
        batch.play_as_far_as(start + hold - 1);
        Ok(())
    }
}

/// Deletes the drawing that shows at a frame. The one before holds in its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveDrawing {
    pub layer: Id,
    pub frame: u32,
}

impl Op for RemoveDrawing {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (start, _) = batch.drawing(&self.layer, self.frame)?;
        batch.layer_mut(&self.layer)?.drawings.remove(&start);
        Ok(())
    }
}
