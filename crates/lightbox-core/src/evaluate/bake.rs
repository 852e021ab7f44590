//! Writes a pose down as a drawing.

use std::sync::Arc;

use super::Frame;
use crate::Id;
use crate::document::{Drawing, Mark};

/// The drawing as it shows at `frame`, as ordinary marks that no bone moves.
pub(crate) fn baked(drawing: &Drawing, frame: &Frame, id: Id) -> Drawing {
    written_down(drawing, frame, id, false)
}

/// Like `baked`, but it remembers its weights and its pose, so that it can be posed again.
pub(crate) fn committed(drawing: &Drawing, frame: &Frame, id: Id) -> Drawing {
    let bind_pose = if drawing.frozen { drawing.bind_pose.clone() } else { frame.pose.clone() };
    Drawing { bind_pose, ..written_down(drawing, frame, id, true) }
}

fn written_down(drawing: &Drawing, frame: &Frame, id: Id, keep_weights: bool) -> Drawing {
    let marks = frame.pose_marks(drawing, |mark, form| match &mark.weights {
        None => mark.clone(),
        Some(weights) => {
            Arc::new(Mark { form, weights: keep_weights.then(|| weights.clone()), ..Mark::clone(mark) })
        }
    });
    let anchors =
        frame.anchors_of(drawing).map(|anchor| (anchor.id.clone(), frame.anchor(anchor, Some(drawing))));
    Drawing { marks, frozen: true, anchors: anchors.collect(), ..Drawing::new(id) }
}
