//! Dragging a bone, which keys it at the present frame.

use glam::{DMat2, DVec2};
use lightbox_core::animate::Ease;
use lightbox_core::document::{Bone, BonePose, BoneTrack, Key};
use lightbox_core::edit::{BoneKey, Edit, KeyPose};
use lightbox_core::evaluate::Frame;
use lightbox_core::geometry::degrees_of;
use lightbox_core::{Id, limits};

use crate::editor::{Editor, Held};
use crate::pen::Sample;

/// How near a press must be to a bone, and to a root's square, in points.
const BONE_REACH: f64 = 14.0;
const SQUARE_REACH: f64 = 11.0;
/// A press that moves less than this many points is a tap, which only picks the bone.
const TAP: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    Turn,
    Move,
    Stretch,
}

/// The bone that a press at `screen` would take hold of, and how.
pub fn grip_at(editor: &Editor, screen: DVec2) -> Option<(&Bone, Grip)> {
    let (document, viewport) = (editor.document(), &editor.viewport);
    let (point, skeleton) = (viewport.to_canvas(screen), Frame::new(document, editor.frame()).skeleton);
    let nearest = |reach: f64, distance: &dyn Fn(&Bone) -> f64| {
        let bones = document.armature.bones.iter().map(|bone| (bone, distance(bone)));
        let near = bones.filter(|(_, distance)| *distance <= viewport.canvas_length(reach));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
    };
    let to_square = |bone: &Bone| {
        if bone.parent.is_none() { skeleton.segment(bone).0.distance(point) } else { f64::INFINITY }
    };
    let grip = match editor.held {
        Held { ctrl: true, .. } => Grip::Move,
        Held { shift: true, .. } => Grip::Stretch,
        _ => Grip::Turn,
    };
    // A joint is the tip of one bone and the head of the next. It turns the first, which has the lever there.
    let to_body = |bone: &Bone| {
        let segment = skeleton.segment(bone);
        segment.distance(point)
            + (viewport.canvas_length(BONE_REACH / 2.0) - segment.0.distance(point)).max(0.0)
    };
    let root = nearest(SQUARE_REACH, &to_square).map(|bone| (bone, Grip::Move));
    root.or_else(|| nearest(BONE_REACH, &to_body).map(|bone| (bone, grip)))
}

pub struct PoseDrag {
    pub bone: Id,
    pub grip: Grip,
    frame: u32,
    /// The bone's keys and pose at the press.
    track: BoneTrack,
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
    /// Nothing for a press beside every bone.
    pub(super) fn begin(editor: &mut Editor, sample: Sample) -> Result<Option<Self>, String> {
        let (document, frame) = (editor.document(), editor.frame());
        if document.armature.bones.is_empty() {
            return Err(
                "This document has no bones. Add them with a script: see docs/scripting.md.".to_owned()
            );
        }
        let drag = grip_at(editor, sample.position).map(|(bone, grip)| {
            let (posed, start) = (Frame::new(document, frame), editor.viewport.to_canvas(sample.position));
            let parent = posed.skeleton.parent_motion(bone);
            Self {
                bone: bone.id.clone(),
                grip,
                frame,
                track: document.pose_track.bones.get(&bone.id).cloned().unwrap_or_default(),
                from: posed.pose.get(&bone.id).copied().unwrap_or_default(),
                head: posed.skeleton.segment(bone).0,
                to_parent: parent.turn.transpose() / parent.width.max(1e-6),
                start,
                last: start,
                swept: 0.0,
                slack: editor.viewport.canvas_length(TAP),
            }
        });
        editor.picked_bone = drag.as_ref().map(|drag| drag.bone.clone());
        Ok(drag)
    }

    pub(super) fn move_to(&mut self, point: DVec2) {
        if point.distance(self.start) >= self.slack {
            let (before, now) =
                (self.to_parent * (self.last - self.head), self.to_parent * (point - self.head));
            self.swept += degrees_of(DVec2::new(before.dot(now), before.perp_dot(now)));
            (self.last, self.slack) = (point, 0.0);
        }
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        if self.slack > 0.0 {
            return Vec::new();
        }
        let mut pose = self.from;
        let (is_first, ease) = match self.grip {
            Grip::Turn => {
                pose.rotate = ((pose.rotate + self.swept) * 100.0).round() / 100.0;
                self.channel(&self.track.rotate)
            }
            Grip::Move => {
                pose.translate += self.to_parent * (self.last - self.start);
                self.channel(&self.track.translate)
            }
            Grip::Stretch => {
                let factor = self.last.distance(self.head) / self.start.distance(self.head).max(1e-6);
                pose.scale.x = (pose.scale.x * factor).clamp(-limits::SCALE, limits::SCALE);
                self.channel(&self.track.scale)
            }
        };
        // A lone key holds on every frame, so the first one on a later frame keeps the bind pose on frame 0.
        let rest = (is_first && self.frame > 0).then(|| self.key(0, Ease::default(), BonePose::default()));
        rest.into_iter().chain([self.key(self.frame, ease, pose)]).collect()
    }

    /// Whether the channel has no key yet, and the ease that its movement has at this frame.
    fn channel<T>(&self, keys: &[Key<T>]) -> (bool, Ease) {
        (
            keys.is_empty(),
            keys.iter().rfind(|key| key.frame <= self.frame).map_or(Ease::default(), |key| key.ease),
        )
    }

    fn key(&self, frame: u32, ease: Ease, pose: BonePose) -> Edit {
        let key = BoneKey {
            rotate: (self.grip == Grip::Turn).then_some(pose.rotate),
            translate: (self.grip == Grip::Move).then_some(pose.translate),
            scale: (self.grip == Grip::Stretch).then_some(pose.scale),
        };
        KeyPose { frame, ease, bones: [(self.bone.clone(), key)].into() }.into()
    }
}
