//! Dragging a bone, or the art that it owns.

use glam::{DMat2, DVec2};
use lightbox_core::document::{Bone, BonePose};
use lightbox_core::geometry::degrees_of;
use lightbox_core::skin::Beneath;
use lightbox_core::{Id, limits};

use super::Tool;
use crate::editor::{Editor, Held};

/// How near a press must be to a bone, to a root's square, and to art, in points.
const BONE_REACH: f64 = 14.0;
const SQUARE_REACH: f64 = 11.0;
const ART_REACH: f64 = 6.0;
/// A press that moves less than this many points is a tap, which only picks the bone.
pub(super) const TAP: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    Turn,
    Move,
    Stretch,
}

fn nearest(editor: &Editor, reach: f64, distance: impl Fn(&Bone) -> f64) -> Option<&Bone> {
    let bones = editor.document().armature.bones.iter().map(|bone| (bone, distance(bone)));
    let near = bones.filter(|(_, distance)| *distance <= editor.viewport.canvas_length(reach));
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
}

/// A joint is the tip of one bone and the head of the next. It gives the first, which has the lever there.
pub fn bone_near(editor: &Editor, point: DVec2) -> Option<&Bone> {
    let skeleton = editor.posed().skeleton;
    nearest(editor, BONE_REACH, |bone| {
        let segment = skeleton.segment(bone);
        segment.distance(point)
            + (editor.viewport.canvas_length(BONE_REACH / 2.0) - segment.0.distance(point)).max(0.0)
    })
}

/// The bone that a press at `point` would take hold of, and how.
pub fn grip_at(editor: &Editor, point: DVec2) -> Option<(&Bone, Grip)> {
    let frame = editor.posed();
    let grip = match editor.held {
        Held { ctrl: true, .. } => Grip::Move,
        Held { shift: true, .. } => Grip::Stretch,
        _ => Grip::Turn,
    };
    let to_square = |bone: &Bone| {
        if bone.parent.is_none() { frame.skeleton.segment(bone).0.distance(point) } else { f64::INFINITY }
    };
    let owner = || {
        let layers = frame.document.layers.iter().filter(|layer| editor.shows(layer));
        let drawings = layers.filter_map(|layer| frame.drawing(layer)).filter(|drawing| !drawing.frozen);
        let beneath = Beneath::new(&frame, drawings.map(|drawing| &**drawing));
        editor
            .document()
            .armature
            .bone(beneath.top(point, editor.viewport.canvas_length(ART_REACH))?.strongest()?)
    };
    let root = nearest(editor, SQUARE_REACH, to_square).map(|bone| (bone, Grip::Move));
    root.or_else(|| bone_near(editor, point).or_else(owner).map(|bone| (bone, grip)))
}

pub struct PoseDrag {
    pub bone: Id,
    grip: Grip,
    /// The bone's pose at the press.
    from: BonePose,
    head: DVec2,
    /// From an offset on the canvas to one in the parent's bind axes.
    to_parent: DMat2,
    start: DVec2,
    last: DVec2,
    /// Degrees swept round the head so far, unwrapped.
    swept: f64,
    /// How far the pointer must move before the drag counts; 0 once it has.
    slack: f64,
}

impl PoseDrag {
    /// Nothing for a press beside every bone and all bound art.
    pub(super) fn begin(editor: &mut Editor, start: DVec2) -> Result<Option<Self>, String> {
        if editor.document().armature.bones.is_empty() {
            return Err("There are no bones yet. Draw some with Add Bone, in Rig.".to_owned());
        }
        let drag = grip_at(editor, start).map(|(bone, grip)| {
            let posed = editor.posed();
            let parent = posed.skeleton.parent_motion(bone);
            Self {
                bone: bone.id.clone(),
                grip,
                from: posed.pose.get(&bone.id).copied().unwrap_or_default(),
                head: posed.skeleton.segment(bone).0,
                to_parent: parent.turn.transpose() / parent.width.max(1e-6),
                start,
                last: start,
                swept: 0.0,
                slack: editor.viewport.canvas_length(TAP),
            }
        });
        if drag.is_some() || editor.tool == Tool::Pose {
            editor.picked_bone = drag.as_ref().map(|drag| drag.bone.clone());
        }
        Ok(drag)
    }

    pub(super) fn move_to(&mut self, editor: &mut Editor, point: DVec2) {
        if point.distance(self.start) < self.slack {
            return;
        }
        let (before, now) = (self.to_parent * (self.last - self.head), self.to_parent * (point - self.head));
        self.swept += degrees_of(DVec2::new(before.dot(now), before.perp_dot(now)));
        (self.last, self.slack) = (point, 0.0);
        let mut pose = self.from;
        match self.grip {
            Grip::Turn => pose.rotate = ((pose.rotate + self.swept) * 100.0).round() / 100.0,
            Grip::Move => pose.translate += self.to_parent * (point - self.start),
            Grip::Stretch => {
                let factor = point.distance(self.head) / self.start.distance(self.head).max(1e-6);
                pose.scale.x = (pose.scale.x * factor).clamp(-limits::SCALE, limits::SCALE);
            }
        }
        editor.preview_pose(&self.bone, self.grip, pose);
    }
}
