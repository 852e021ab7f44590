//! The commands that set up a constraint on the picked bone in one go, with the targets that it needs.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::animate::stepped;
use lightbox_core::document::{
    Aim, Bone, Channel, Constraint, CopyTransform, CurveId, Ik, Parents, Pose, SplineChain, Spring,
};
use lightbox_core::edit::{AddBone, Edit, SetBone};
use lightbox_core::rig::bend_of;

use super::tools::{Tool, Workspace};
use super::{Editor, Notice};

const MOST_HANDLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnConstraint {
    Ik,
    Aim,
    Copy,
    Parent,
    Spline,
    Spring,
    Pin,
}

/// A name, and the stiffness, damping and gravity.
pub const SPRING_PRESETS: [(&str, [f64; 3]); 5] = [
    ("Tail", [2.0, 0.4, 0.0]),
    ("Hair", [1.4, 0.45, 500.0]),
    ("Cloth", [0.9, 0.7, 900.0]),
    ("Antenna", [3.5, 0.1, 0.0]),
    ("Jiggle", [6.0, 0.15, 0.0]),
];

impl Editor {
    pub fn constraint(&self) -> Option<&Constraint> {
        self.document().armature.constraint(self.picked_constraint.as_ref()?)
    }

    /// One of a constraint's channels, as the canvas shows it.
    pub fn setting(&self, constraint: &Constraint, channel: Channel) -> f64 {
        let (document, curve) = (self.document(), CurveId::bone(constraint.id(), channel));
        if self.stage().unkeyed {
            constraint.setting(channel)
        } else {
            document.value(&curve, stepped(&document.pose_track, self.frame()))
        }
    }

    pub(super) fn constrain(&mut self, action: OnConstraint, label: &str) -> Result<(), String> {
        let (armature, Some(bone)) = (self.document().armature.clone(), self.bone().cloned()) else {
            return Ok(());
        };
        let only_child = |bone: &Bone| {
            let children = Vec::from_iter(armature.art_children(&bone.id));
            if let [child] = children[..] { Some(child) } else { None }
        };
        let named = |suffix: &str, is_taken: &dyn Fn(&Id) -> bool| {
            Id::unique(&format!("{}{suffix}", bone.id), is_taken)
        };
        let id = |suffix: &str| named(suffix, &|id| armature.constraint(id).is_some());
        let mut edits: Vec<Edit> = Vec::new();
        let mut control = |suffix: &str, head: DVec2, parent: Option<Id>| {
            let (id, tip) = (
                named(suffix, &|id| armature.bone(id).is_some()),
                head + DVec2::X * (bone.segment().length() / 3.0).round(),
            );
            edits.extend([
                AddBone { id: id.clone(), parent, head, tip }.into(),
                SetBone { control: Some(true), ..SetBone::of(id.clone()) }.into(),
            ]);
            id
        };
        let (onward, mix) =
            (Vec::from_iter(std::iter::successors(Some(&bone), |bone| only_child(bone))), 1.0);
        let ids = || onward.iter().map(|bone| bone.id.clone()).collect();
        let constraint = match action {
            OnConstraint::Pin => {
                if !self.pinned.remove(&bone.id) {
                    self.pinned.insert(bone.id);
                }
                return Ok(());
            }
            OnConstraint::Ik => {
                let bones = armature.limb(&bone.id);
                if bones.len() < 2 {
                    return Err(
                        "Pick the lower bone of the limb, such as the shin or the forearm.".to_owned()
                    );
                }
                let (bend, foot) =
                    (bend_of(&armature, &Pose::new(), &bones), only_child(&bone).map(|foot| foot.id.clone()));
                let target = control(" target", bone.tip, None);
                Constraint::Ik(Ik {
                    id: id(" IK"),
                    bones,
                    target,
                    bend,
                    pole: None,
                    softness: 0.0,
                    stretch: false,
                    foot,
                    mix,
                })
            }
            OnConstraint::Aim => {
                let target = control(" target", bone.segment().at(1.6), None);
                Constraint::Aim(Aim { id: id(" aim"), bone: bone.id.clone(), target, offset: 0.0, mix })
            }
            OnConstraint::Copy => {
                let other = self
                    .ticked()
                    .into_iter()
                    .filter(|other| *other != bone.id)
                    .find_map(|other| armature.bone(&other));
                let (target, offset) = other.map_or_else(
                    || (control(" target", bone.head, None), DVec2::ZERO),
                    |other| (other.id.clone(), bone.head - other.head),
                );
                let bone = bone.id.clone();
                Constraint::Copy(CopyTransform {
                    id: id(" copy"),
                    bone,
                    target,
                    position: 0.0,
                    rotation: 1.0,
                    scale: 0.0,
                    offset,
                    turn_offset: 0.0,
                    scale_offset: 1.0,
                    mix,
                })
            }
            OnConstraint::Parent => Constraint::Parent(Parents {
                id: id(" parent"),
                bone: bone.id.clone(),
                parents: Vec::new(),
                mix,
            }),
            OnConstraint::Spline => {
                let count = onward.len().min(MOST_HANDLES);
                let handle = |at: usize| {
                    control(
                        &format!(" handle {at}"),
                        onward[at * onward.len() / count - 1].tip,
                        bone.parent.clone(),
                    )
                };
                Constraint::Spline(SplineChain {
                    id: id(" spline"),
                    bones: ids(),
                    handles: (1..=count).map(handle).collect(),
                    stretch: false,
                    mix,
                })
            }
            OnConstraint::Spring => Constraint::Spring(Spring::new(id(" spring"), ids())),
        };
        self.picked_constraint = Some(constraint.id().clone());
        edits.push(constraint.edit());
        self.apply(label, &edits);
        self.forget_test_pose();
        self.use_tool(Tool::Pose);
        if action == OnConstraint::Spring
            || action == OnConstraint::Parent && self.workspace == Workspace::Rig
        {
            let text = if action == OnConstraint::Spring {
                "Play to see it swing. It can be tuned as it plays."
            } else {
                "In Animate, choose what carries it on each frame."
            };
            self.notice.get_or_insert(Notice::Info(text.to_owned()));
        }
        Ok(())
    }
}
