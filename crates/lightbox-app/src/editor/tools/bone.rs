//! Drawing a bone, and moving joints. Both work in the bind pose.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::Bone;
use lightbox_core::edit::{AddBone, Edit, SetBone};

use super::pose::{TAP, bone_near};
use crate::editor::Editor;

/// How near a press must be to a joint, in points.
const JOINT_REACH: f64 = 12.0;
/// A shorter drag than this many points draws no bone.
const SHORTEST: f64 = 8.0;

/// The end of a bone that a press would take. Where several meet, it is a tip, and the picked bone's if it can be.
pub fn joint_near(editor: &Editor, point: DVec2, tips_only: bool) -> Option<(&Bone, DVec2)> {
    let bones =
        editor.bone().into_iter().chain(&editor.document().armature.bones).filter(|bone| editor.offers(bone));
    let heads = bones.clone().filter(|_| !tips_only).map(|bone| (bone, bone.head));
    let ends = bones.map(|bone| (bone, bone.tip)).chain(heads);
    let nearest = ends.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
    nearest.filter(|(_, end)| end.distance(point) <= editor.viewport.canvas_length(JOINT_REACH))
}

fn tidy(point: DVec2) -> DVec2 {
    (point * 100.0).round() / 100.0
}

pub struct NewBone {
    edit: AddBone,
    start: DVec2,
    shortest: f64,
}

impl NewBone {
    /// Its parent is the bone whose tip or body it starts on, or else the picked bone.
    pub(super) fn begin(editor: &Editor, start: DVec2) -> Self {
        let (armature, joint) = (&editor.document().armature, joint_near(editor, start, true));
        let parent = joint.map(|(bone, _)| bone).or_else(|| bone_near(editor, start)).or(editor.bone());
        let (id, head) = (
            Id::fresh("Bone ", armature.bones.len() + 1, |id| armature.bone(id).is_some()),
            joint.or_else(|| joint_near(editor, start, false)).map_or(tidy(start), |(_, end)| end),
        );
        let edit = AddBone { id, parent: parent.map(|bone| bone.id.clone()), head, tip: head };
        Self { edit, start, shortest: editor.viewport.canvas_length(SHORTEST) }
    }

    pub(super) fn move_to(&mut self, point: DVec2) {
        self.edit.tip = if point.distance(self.start) < self.shortest { self.edit.head } else { tidy(point) };
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        Vec::from_iter((self.edit.tip != self.edit.head).then(|| self.edit.clone().into()))
    }

    /// A tap picks the bone there, or none, so that the next bone is a root.
    pub(super) fn finish(self, editor: &mut Editor) {
        let is_tap = self.edit.tip == self.edit.head;
        editor.picked_bone = if is_tap {
            bone_near(editor, self.start).map(|bone| bone.id.clone())
        } else {
            Some(self.edit.id)
        };
    }
}

pub struct JointDrag {
    /// Each bone as it was, with how much of the drag its head and its tip take along each axis.
    moving: Vec<(Bone, [DVec2; 2])>,
    start: DVec2,
    moved: Option<DVec2>,
    slack: f64,
}

impl JointDrag {
    /// Takes every end that lies at a joint, or both joints of a bone. With Shift, only that one bone's.
    pub(super) fn begin(editor: &mut Editor, start: DVec2) -> Option<Self> {
        let held = joint_near(editor, start, false).map(|(bone, end)| (bone, vec![end]));
        let held = held.or_else(|| bone_near(editor, start).map(|bone| (bone, vec![bone.head, bone.tip])));
        let (armature, is_alone) = (&editor.document().armature, editor.held.shift);
        let drag = held.as_ref().map(|(held, joints)| {
            let takes = |bone: &Bone, end: DVec2| (!is_alone || bone.id == held.id) && joints.contains(&end);
            let shares = |bone: &Bone| {
                let partner =
                    armature.bone(armature.partner(&bone.id)).filter(|_| editor.preferences.tools.rig_mirror);
                let ends: [fn(&Bone) -> DVec2; 2] = [|bone| bone.head, |bone| bone.tip];
                ends.map(|end| match partner {
                    _ if takes(bone, end(bone)) || bone.control && takes(bone, bone.head) => DVec2::ONE,
                    Some(partner) if takes(partner, end(partner)) => DVec2::new(-1.0, 1.0),
                    _ => DVec2::ZERO,
                })
            };
            let moving = armature
                .bones
                .iter()
                .map(|bone| (bone.clone(), shares(bone)))
                .filter(|(_, shares)| *shares != [DVec2::ZERO; 2]);
            Self { moving: moving.collect(), start, moved: None, slack: editor.viewport.canvas_length(TAP) }
        });
        editor.picked_bone = held.map(|(bone, _)| bone.id.clone());
        drag
    }

    pub(super) fn move_to(&mut self, point: DVec2) {
        if self.moved.is_some() || point.distance(self.start) >= self.slack {
            self.moved = Some(tidy(point - self.start));
        }
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        let edit = |(bone, [head, tip]): &(Bone, [DVec2; 2])| {
            let moved = self.moved?;
            Some(
                SetBone {
                    head: Some(bone.head + moved * head),
                    tip: Some(bone.tip + moved * tip),
                    ..SetBone::of(bone.id.clone())
                }
                .into(),
            )
        };
        self.moving.iter().filter_map(edit).collect()
    }
}
