//! Writes a pose down as a drawing.

use std::sync::Arc;

use super::Frame;
use crate::Id;
use crate::document::{Drawing, Mark, Pose};

/// The drawing as it shows at `frame`, as ordinary marks that no bone moves.
pub(crate) fn baked(drawing: &Drawing, frame: &Frame, id: Id) -> Drawing {
    Drawing { id, marks: posed_marks(drawing, frame, false), frozen: true, bind_pose: Pose::new() }
}

/// Like `baked`, but it remembers its weights and its pose, so that it can be posed again.
pub(crate) fn committed(drawing: &Drawing, frame: &Frame, id: Id) -> Drawing {
    let bind_pose = if drawing.frozen { drawing.bind_pose.clone() } else { frame.pose.clone() };
    Drawing { id, marks: posed_marks(drawing, frame, true), frozen: true, bind_pose }
}

fn posed_marks(drawing: &Drawing, frame: &Frame, keep_weights: bool) -> Vec<Arc<Mark>> {
    frame.pose_marks(drawing, |mark, form| match &mark.weights {
        None => mark.clone(),
        Some(weights) => {
            Arc::new(Mark { form, weights: keep_weights.then(|| weights.clone()), ..Mark::clone(mark) })
        }
    })
}
