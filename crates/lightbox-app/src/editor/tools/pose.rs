//! Dragging a bone, or the art that it owns.

use std::sync::Arc;

use glam::{DMat2, DVec2};
use lightbox_core::document::{Armature, Bone, Channel, Constraint, Pose};
use lightbox_core::geometry::{Segment, degrees_between};
use lightbox_core::rig::{Motion, Skeleton, pull};
use lightbox_core::skin::Beneath;
use lightbox_core::{Id, limits};

use super::Tool;
use crate::editor::{Editor, Held};

/// How near a press must be to a bone, to a root's square, and to art, in points.
const BONE_REACH: f64 = 14.0;
const SQUARE_REACH: f64 = 11.0;
const ART_REACH: f64 = 6.0;
/// Bones that a press misses by amounts within so many points of each other lie on one another there.
const OVERLAP: f64 = 5.0;
/// A press that moves less than this many points is a tap, which only picks the bone.
pub(super) const TAP: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    Turn,
    Move,
    Stretch,
    /// Its whole limb follows.
    Pull,
}

fn nearest(editor: &Editor, reach: f64, distance: impl Fn(&Bone) -> f64) -> Option<&Bone> {
    let bones = editor
        .document()
        .armature
        .bones
        .iter()
        .filter(|bone| editor.offers(bone))
        .map(|bone| (bone, distance(bone)));
    let near = bones.filter(|(_, distance)| *distance <= editor.viewport.canvas_length(reach));
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
}

/// The bones that lie on one another at a point, the likeliest first. A joint is the tip of one bone and the head of the
/// next. It gives the first, which has the lever there.
fn bones_at(editor: &Editor, point: DVec2) -> Vec<&Bone> {
    let (frame, length) = (editor.posed(), |points| editor.viewport.canvas_length(points));
    let miss = |bone: &Bone| {
        let segment = frame.skeleton.segment(bone);
        segment.distance(point) + (length(BONE_REACH / 2.0) - segment.0.distance(point)).max(0.0)
    };
    let rank = |bone: &Bone| {
        // The nearer is meant, or else the limb.
        let depth = frame.showing.depth(&bone.id);
        let favour = 3.0 * depth / (1.0 + depth.abs())
            + 0.5 * frame.document.armature.lineage(&bone.id).take(4).count() as f64;
        miss(bone) - length(favour)
    };
    let Some(first) = nearest(editor, BONE_REACH, rank) else { return Vec::new() };
    let is_joined = |bone: &Bone| {
        bone.parent.as_ref() == Some(&first.id) && bone.head == first.tip
            || first.parent.as_ref() == Some(&bone.id) && bone.tip == first.head
    };
    let lies_along =
        |bone: &&Bone| editor.offers(bone) && !is_joined(bone) && miss(bone) <= miss(first) + length(OVERLAP);
    let mut bones = Vec::from_iter(editor.document().armature.bones.iter().filter(lies_along));
    bones.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    bones
}

pub fn bone_near(editor: &Editor, point: DVec2) -> Option<&Bone> {
    bones_at(editor, point).first().copied()
}

/// Whether the bone has a handle that moves it: a root does, a lattice's point, and a control that a constraint reads.
pub fn has_square(armature: &Armature, bone: &Bone) -> bool {
    bone.parent.is_none()
        || armature.lattice_of(&bone.id).is_some()
        || bone.control && armature.constraints.iter().any(|own| own.targets().contains(&&bone.id))
}

/// The bone that a press at `point` would take hold of, and how. Of bones that lie on one another, the picked one is meant.
pub fn grip_at(editor: &Editor, point: DVec2) -> Option<(&Bone, Grip)> {
    let frame = editor.posed();
    let grip = match editor.held {
        Held { ctrl: true, .. } => Grip::Move,
        Held { shift: true, .. } => Grip::Stretch,
        Held { alt, .. } if editor.tool == Tool::Pose && alt != editor.preferences.tools.pulls => Grip::Pull,
        _ => Grip::Turn,
    };
    let to_square = |bone: &Bone| {
        if has_square(&frame.document.armature, bone) {
            frame.skeleton.segment(bone).0.distance(point)
        } else {
            f64::INFINITY
        }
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
    let stack = bones_at(editor, point);
    let near =
        stack.iter().find(|bone| Some(&bone.id) == editor.picked_bone.as_ref()).or(stack.first()).copied();
    let held = root.or_else(|| near.or_else(owner).map(|bone| (bone, grip)));
    held.map(|(bone, grip)| {
        (bone, if frame.document.armature.lattice_of(&bone.id).is_some() { Grip::Move } else { grip })
    })
}

pub struct PoseDrag {
    pub bone: Id,
    grip: Grip,
    /// The pose at the press, before constraints.
    from: Pose,
    segment: Segment,
    /// From an offset on the canvas to one in the parent's bind axes.
    to_parent: DMat2,
    start: DVec2,
    last: DVec2,
    /// Degrees swept round the head so far, unwrapped.
    swept: f64,
    /// How far the pointer must move before the drag counts; 0 once it has.
    slack: f64,
    /// The bone that a tap picks, if it is on the picked one and others lie there too.
    behind: Option<Id>,
}

/// A bone that a constraint wholly poses is moved by that constraint's nearest target.
fn target_for<'a>(editor: &'a Editor, bone: &Bone, point: DVec2) -> Option<&'a Bone> {
    let (armature, skeleton) = (&editor.document().armature, editor.posed().skeleton);
    let poses = |own: &&Constraint| {
        matches!(own, Constraint::Ik(_) | Constraint::Aim(_) | Constraint::Spline(_))
            && own.bones().contains(&&bone.id)
            && editor.setting(own, Channel::Mix) == 1.0
    };
    let constraint = armature.constraints.iter().rfind(poses)?;
    let targets = constraint.targets().into_iter().take(if matches!(constraint, Constraint::Ik(_)) {
        1
    } else {
        usize::MAX
    });
    let distance = |target: &Bone| skeleton.segment(target).0.distance(point);
    targets.filter_map(|id| armature.bone(id)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

impl PoseDrag {
    /// Nothing for a press beside every bone and all bound art.
    pub(super) fn begin(editor: &mut Editor, start: DVec2) -> Result<Option<Self>, String> {
        if editor.document().armature.bones.is_empty() {
            return Err("There are no bones yet. Draw some with Add Bone, in Rig.".to_owned());
        }
        let held = grip_at(editor, start);
        let stack = bones_at(editor, start);
        let place = stack.iter().position(|bone| {
            Some(&bone.id) == editor.picked_bone.as_ref() && held.is_some_and(|own| own.0.id == bone.id)
        });
        let behind = place.map(|place| stack[(place + 1) % stack.len()].id.clone());
        let drag = held.map(|(bone, grip)| {
            let target = target_for(editor, bone, start).filter(|_| matches!(grip, Grip::Turn | Grip::Pull));
            let ((bone, grip), posed) =
                (target.map_or((bone, grip), |target| (target, Grip::Move)), editor.posed());
            let carrier = if editor.stage().unkeyed {
                bone.parent.as_ref()
            } else {
                posed.document.carrier(bone, posed.number)
            };
            let parent = carrier.map_or(&Motion::NONE, |id| posed.skeleton.motion(id));
            Self {
                bone: bone.id.clone(),
                grip,
                from: editor.keyed_pose(),
                segment: posed.skeleton.segment(bone),
                to_parent: parent.turn.transpose() / parent.width.max(1e-6),
                start,
                last: start,
                swept: 0.0,
                slack: editor.viewport.canvas_length(TAP),
                behind,
            }
        });
        let (bone, armature) = (held.map(|(bone, _)| bone.id.clone()), editor.document().armature.clone());
        if let Some(bone) = bone.as_ref().and_then(|id| armature.bone(id)) {
            let read =
                armature.constraints.iter().find(|own| bone.control && own.targets().contains(&&bone.id));
            editor.picked_constraint = read.map(|own| own.id().clone()).or(editor.picked_constraint.take());
            let copies = |own: &&Constraint| matches!(own, Constraint::Copy(copy) if copy.bone == bone.id && copy.rotation * editor.setting(own, Channel::Mix) == 1.0);
            if let Some(copy) =
                armature.constraints.iter().find(copies).filter(|_| {
                    drag.as_ref().is_some_and(|drag| matches!(drag.grip, Grip::Turn | Grip::Pull))
                })
            {
                editor.picked_bone = Some(bone.id.clone());
                return Err(format!(
                    "It copies the turn of “{}”. Turn that, or lower the mix.",
                    copy.targets()[0]
                ));
            }
        }
        if drag.is_some() || editor.tool == Tool::Pose {
            editor.picked_bone = bone;
        }
        Ok(drag)
    }

    pub(super) fn finish(self, editor: &mut Editor) {
        if self.slack > 0.0 && self.behind.is_some() {
            editor.picked_bone = self.behind;
        }
        editor.finish_pose();
    }

    pub(super) fn move_to(&mut self, editor: &mut Editor, point: DVec2) {
        if point.distance(self.start) < self.slack {
            return;
        }
        let (head, armature) = (self.segment.0, editor.document().armature.clone());
        self.swept += degrees_between(self.to_parent * (self.last - head), self.to_parent * (point - head));
        (self.last, self.slack) = (point, 0.0);
        let (mut pose, mut bones) = (self.from.clone(), vec![self.bone.clone()]);
        let own = pose.entry(self.bone.clone()).or_default();
        match self.grip {
            Grip::Turn => own.rotate = ((own.rotate + self.swept) * 100.0).round() / 100.0,
            Grip::Move => own.translate += self.to_parent * (point - self.start),
            Grip::Stretch => {
                let factor = point.distance(head) / self.start.distance(head).max(1e-6);
                own.scale.x = (own.scale.x * factor).clamp(-limits::SCALE, limits::SCALE);
            }
            Grip::Pull => {
                bones = armature.limb(&self.bone);
                let tip = armature
                    .bone(&self.bone)
                    .map_or(self.segment, |bone| Skeleton::solve(&armature, &pose).segment(bone))
                    .1;
                pose = pull(&armature, &pose, &bones, tip + point - self.start);
            }
        }
        let mut grips = Vec::from_iter(bones.iter().map(|bone| (bone.clone(), self.grip)));
        for pin in editor.pinned.iter().filter_map(|id| armature.bone(id)) {
            let limb = armature.limb(&pin.id);
            if limb.iter().all(|bone| !bones.contains(bone))
                && armature.lineage(&pin.id).any(|above| bones.contains(&above.id))
            {
                pose = held_in_place(&armature, [&self.from, &pose], &limb);
                grips.extend(limb.into_iter().map(|bone| (bone, Grip::Turn)));
            }
        }
        editor.preview_pose(&Vec::from_iter(
            grips
                .into_iter()
                .map(|(bone, grip)| (bone.clone(), grip, pose.get(&bone).copied().unwrap_or_default())),
        ));
    }
}

/// The later pose, with a limb's end where the earlier has it. The last of three or more bones is a foot, and keeps its angle.
fn held_in_place(armature: &Arc<Armature>, [earlier, later]: [&Pose; 2], limb: &[Id]) -> Pose {
    let ((chain, foot), before) =
        (limb.split_at(limb.len() - usize::from(limb.len() > 2)), Skeleton::solve(armature, earlier));
    let Some(end) = armature.bone(&chain[chain.len() - 1]) else { return later.clone() };
    let mut pose = pull(armature, later, chain, before.segment(end).1);
    for foot in foot {
        let after = Skeleton::solve(armature, &pose);
        let lack = degrees_between(after.motion(foot).turn.x_axis, before.motion(foot).turn.x_axis);
        pose.entry(foot.clone()).or_default().rotate += lack * after.motion(&end.id).hand();
    }
    pose
}
