//! Dragging the camera's frame.

use glam::DVec2;
use lightbox_core::animate::Camera;
use lightbox_core::document::{Channel, CurveId};
use lightbox_core::edit::Edit;
use lightbox_core::geometry::{Rect, degrees_between};

use super::pose::TAP;
use super::{Grip, Workspace};
use crate::editor::Editor;

/// In points: how near a press must be to a handle, and how far inside the frame the knob lies.
const REACH: f64 = 16.0;
const KNOB: f64 = 32.0;

/// The corners of what the camera sees and the knob that rolls it, on the canvas.
pub fn camera_frame(editor: &Editor) -> Option<([DVec2; 4], DVec2)> {
    let camera = editor.camera().or((editor.tool == super::Tool::Camera).then(Camera::default));
    let size = editor.document().canvas.size();
    let to_canvas = camera
        .filter(|_| editor.workspace != Workspace::Rig && editor.lens().is_none())?
        .transform(size)
        .inverse();
    let corners = Rect { min: DVec2::ZERO, max: size.as_dvec2() }
        .corners()
        .map(|corner| to_canvas.transform_point2(corner));
    let down = (corners[3] - corners[0]).normalize_or_zero();
    Some((corners, corners[0].midpoint(corners[1]) + down * editor.viewport.canvas_length(KNOB)))
}

/// Keys the channels in which `to` differs from `from`.
pub fn camera_keys(editor: &Editor, from: Camera, to: Camera) -> Edit {
    let values = Channel::CAMERA
        .into_iter()
        .zip(to.values())
        .zip(from.values())
        .filter(|((_, now), before)| now != before);
    let within = |channel: Channel, value: f64| value.clamp(*channel.range().start(), *channel.range().end());
    editor.keying(values.map(|((channel, value), _)| (CurveId::camera(channel), within(channel, value))))
}

pub struct CameraDrag {
    grip: Grip,
    from: Camera,
    center: DVec2,
    start: DVec2,
    pub(super) edit: Option<Edit>,
}

impl CameraDrag {
    pub(super) fn begin(editor: &Editor, start: DVec2) -> Self {
        let ((corners, knob), from) =
            (camera_frame(editor).unwrap_or_default(), editor.camera().unwrap_or_default());
        let is_near = |handle: &DVec2| handle.distance(start) <= editor.viewport.canvas_length(REACH);
        let grip = if is_near(&knob) {
            Grip::Turn
        } else if corners.iter().any(is_near) {
            Grip::Stretch
        } else {
            Grip::Move
        };
        Self { grip, from, center: corners[0].midpoint(corners[2]), start, edit: None }
    }

    pub(super) fn move_to(&mut self, editor: &Editor, point: DVec2) {
        if self.edit.is_none() && point.distance(self.start) < editor.viewport.canvas_length(TAP) {
            return;
        }
        let (before, now, mut camera) = (self.start - self.center, point - self.center, self.from);
        match self.grip {
            Grip::Move | Grip::Pull => camera.pan += (now - before).round(),
            Grip::Stretch => camera.zoom *= before.length() / now.length().max(1e-6),
            Grip::Turn => camera.roll += (degrees_between(before, now) * 10.0).round() / 10.0,
        }
        self.edit = Some(camera_keys(editor, self.from, camera));
    }
}
