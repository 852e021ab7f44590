//! Writes a pose down as a drawing.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Frame;
use crate::Id;
use crate::document::{Drawing, Mark};

/// The drawing as it shows at `frame`, as ordinary marks that no bone moves, in the order in which they are painted.
pub(crate) fn baked(drawing: &Drawing, frame: &Frame, id: Id) -> Drawing {
    let posing = frame.posing(drawing);
    let parts = frame.pose_marks(drawing, |mark, form| {
        let depths = posing.depths(mark);
        let split = posing.split(mark, &depths);
        (mark.clone(), Vec::from_iter(split.bones().map(|bone| depths[bone]).zip(split.forms(form))))
    });
    let (mut marks, mut taken) =
        (Vec::new(), FxHashSet::from_iter(drawing.marks.iter().map(|mark| mark.id.clone())));
    for (mark, pieces) in parts {
        let is_cut = pieces.len() > 1;
        for (number, (depth, form)) in (1..).zip(pieces) {
            let swatch = mark.swatch.clone().filter(|_| form.color() == mark.form.color());
            let plain = Mark { piece_of: mark.piece_of.clone(), swatch, ..Mark::new(mark.id.clone(), form) };
            let plain = if is_cut { mark.piece(plain, number, &mut taken) } else { plain };
            marks.push((depth, if mark.is_rigged() { Arc::new(plain) } else { mark.clone() }));
        }
    }
    marks.sort_by(|a, b| a.0.total_cmp(&b.0));
    frozen(drawing, frame, id, marks.into_iter().map(|(_, mark)| mark).collect())
}

/// Like `baked`, but it remembers its weights, fixes, symbols and pose, so that it can be posed again.
pub(crate) fn committed(drawing: &Drawing, frame: &Frame, id: Id) -> Drawing {
    let posing = frame.posing(drawing);
    let write_down = |mark: &Arc<Mark>| match mark.weights.is_some() && !drawing.frozen {
        true => {
            let fixes = mark.fixes_through(|point| posing.matrix(mark, point));
            Arc::new(posing.unfixed(Mark { form: posing.form(mark), fixes, ..Mark::clone(mark) }))
        }
        false => mark.clone(),
    };
    let bind_pose = if drawing.frozen { drawing.bind_pose.clone() } else { frame.pose.clone() };
    Drawing {
        bind_pose,
        held: posing.showing.clone(),
        ..frozen(drawing, frame, id, drawing.marks.par_iter().map(write_down).collect())
    }
}

fn frozen(drawing: &Drawing, frame: &Frame, id: Id, marks: Vec<Arc<Mark>>) -> Drawing {
    let anchors =
        frame.anchors_of(drawing).map(|anchor| (anchor.id.clone(), frame.anchor(anchor, Some(drawing))));
    Drawing { marks, frozen: true, anchors: anchors.collect(), ..Drawing::new(id) }
}
