//! The closed spline that cuts a part. It is tapped out node by node, or drawn in one go.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::PenPoint;
use lightbox_core::edit::CutPart;
use lightbox_core::geometry::Rect;
use lightbox_core::geometry::contour::{Contour, contains};

use super::trail::curve_through;
use super::{Target, stabilise};
use crate::editor::{Editor, counted};

/// How near a press must be to a node, and how far apart the nodes of a drawn region lie, in points.
const NODE_REACH: f64 = 10.0;
const DRAWN_STEP: f64 = 6.0;

pub struct RegionDrag {
    /// The nodes as they were, for a cancel.
    pub(super) before: Vec<DVec2>,
    /// The node that is held.
    node: usize,
    path: Vec<PenPoint>,
}

impl RegionDrag {
    pub(super) fn begin(editor: &mut Editor, at: DVec2) -> Self {
        let (before, reach) = (editor.region.clone(), editor.viewport.canvas_length(NODE_REACH));
        let node = before.iter().position(|node| node.distance(at) <= reach).unwrap_or(before.len());
        editor.region.extend((node == before.len()).then_some(at));
        Self { before, node, path: vec![PenPoint { position: at, ..PenPoint::default() }] }
    }

    fn is_tap(&self, editor: &Editor) -> bool {
        Rect::around(self.path.iter().map(|point| point.position)).size().max_element()
            < editor.viewport.canvas_length(NODE_REACH / 2.0)
    }

    /// A drag moves a node, unless there was none: then it draws the region.
    pub(super) fn move_to(&mut self, editor: &mut Editor, position: DVec2) {
        self.path.push(PenPoint { position, ..PenPoint::default() });
        if self.is_tap(editor) {
            return;
        }
        if self.before.is_empty() {
            let nodes = stabilise::thinned(&self.path, editor.viewport.canvas_length(DRAWN_STEP));
            editor.region = nodes.iter().map(|node| node.position).collect();
        } else {
            editor.region[self.node] = position;
        }
    }

    /// A drawn region closes when the pen lifts, and a tapped one at a tap on its first node.
    pub(super) fn finish(self, editor: &mut Editor) {
        let is_drawn = self.before.is_empty() && editor.region.len() > 5;
        if is_drawn || self.node == 0 && self.before.len() >= 3 && self.is_tap(editor) {
            close_region(editor).unwrap_or_else(|reason| editor.refuse(reason));
        } else if self.before.is_empty() {
            editor.region.truncate(1);
        }
    }
}

/// The closed curve through the nodes. It is smooth, except where it turns sharply.
pub fn region_outline(editor: &Editor) -> Contour {
    let nodes = &editor.region;
    let Some(&first) = nodes.first().filter(|_| nodes.len() >= 3) else { return nodes.clone() };
    let pen = |&position: &DVec2| PenPoint { position, ..PenPoint::default() };
    let ring: Vec<PenPoint> = nodes.iter().chain([&first]).map(pen).collect();
    let mut outline: Contour =
        curve_through(&ring, editor.viewport.zoom().recip()).iter().map(|point| point.position).collect();
    outline.pop();
    outline
}

/// The bones that the part would go to: the ticked ones, or those that lie mostly inside, or the picked one.
pub fn region_bones(editor: &Editor) -> Vec<Id> {
    let region = [region_outline(editor)];
    let inside = editor.document().armature.bones.iter().filter(|bone| {
        // A view does not lie over the bones.
        !bone.control
            && editor.view().is_none()
            && (0..5)
                .filter(|&step| contains(&region, bone.segment().at(0.1 + 0.2 * f64::from(step))))
                .count()
                >= 3
    });
    let choices = [
        editor.ticked(),
        inside.map(|bone| bone.id.clone()).collect(),
        Vec::from_iter(editor.bone().map(|bone| bone.id.clone())),
    ];
    choices.into_iter().find(|bones| !bones.is_empty()).unwrap_or_default()
}

pub(in crate::editor) fn close_region(editor: &mut Editor) -> Result<(), String> {
    let (Target { layer, frame, .. }, bones) = (Target::of(editor)?, region_bones(editor));
    let outcome = match &bones[..] {
        [] => {
            return Err(
                "No bone lies in the region. Pick the part's bone in the list, then press Cut.".to_owned()
            );
        }
        [bone] => format!("Cut a part for “{bone}”."),
        [first, rest @ ..] => format!("Cut a part for “{first}” and {}.", counted(rest.len(), "more bone")),
    };
    let edit = CutPart { layer, frame, marks: editor.marks_meant(), region: region_outline(editor), bones };
    editor.region.clear();
    editor.apply_in_background("Cut Part", [edit.into()].into(), outcome);
    Ok(())
}
