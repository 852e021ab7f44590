//! The commands that build the armature and bind art to it.

use lightbox_core::Id;
use lightbox_core::animate::pose_at;
use lightbox_core::document::Bone;
use lightbox_core::edit::{
    AttachMarks, AutoBind, BindMarks, Edit, MirrorBones, MirrorWeights, PruneWeights, Reads, RemoveBone,
    SetBone, SetSkinning, Side, SplitBone, UnbindMarks,
};
use lightbox_core::evaluate::Stage;
use lightbox_core::rig::other_side;

use super::tools::{Target, Tool, anchors_at_joints, close_region};
use super::{Editor, Notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnRig {
    SplitBone,
    MirrorBones,
    DeleteBone,
    AutoBind,
    BindRigidly,
    Attach,
    Unbind,
    SelectUnbound,
    CloseRegion,
    Prune,
    MirrorWeights(Side),
    KeepVolume,
    ResetPose,
    TakeKeyedPose,
    AnchorJoints,
}

/// "1 bone", "2 bones".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

impl Editor {
    /// The picked bone, if it still exists.
    pub fn bone(&self) -> Option<&Bone> {
        self.document().armature.bone(self.picked_bone.as_ref()?)
    }

    /// The ticked bones that still exist, parents first.
    pub fn ticked(&self) -> Vec<Id> {
        let bones = self.document().armature.bones.iter().map(|bone| &bone.id);
        bones.filter(|id| self.ticked_bones.contains(id)).cloned().collect()
    }

    pub fn unbound_marks(&self) -> Vec<Id> {
        let marks = self.drawing().into_iter().flat_map(|drawing| &drawing.marks);
        marks.filter(|mark| mark.weights.is_none()).map(|mark| mark.id.clone()).collect()
    }

    /// The selected marks, or nothing for all of the drawing.
    pub fn marks_meant(&self) -> Option<Vec<Id>> {
        Some(self.selected()).filter(|selected| !selected.is_empty())
    }

    /// The x of the line that the picked bone's character is mirrored about.
    pub fn rig_axis(&self) -> f64 {
        let armature = &self.document().armature;
        let axis = self.bone().or(armature.bones.first()).and_then(|bone| {
            let paired = armature.bones.iter().filter(|other| armature.partner(&other.id) != &other.id);
            let root = |id: &Id| armature.lineage(id).last().map(|root| &root.id);
            let sided = [bone].into_iter().filter(|bone| other_side(&bone.id).is_some());
            armature.axis(
                &sided
                    .chain(paired.filter(|other| root(&other.id) == root(&bone.id)))
                    .next()
                    .unwrap_or(bone)
                    .id,
            )
        });
        axis.unwrap_or(f64::from(self.document().canvas.width) / 2.0)
    }

    /// A bone that has a partner keeps its side, and the partner takes the name too.
    pub fn rename_bone(&mut self, bone: Id, mut name: Id) {
        let partner =
            Some(self.document().armature.partner(&bone).clone()).filter(|partner| *partner != bone);
        if let Some(side) = [".L", ".R"].into_iter().find(|side| bone.as_str().ends_with(side))
            && partner.is_some()
            && other_side(&name).is_none()
        {
            name = name.with_suffix(side);
        }
        let names = Vec::from_iter(partner.zip(other_side(&name)).into_iter().chain([(bone, name)]));
        let rename = |(bone, name): &(Id, Id)| {
            SetBone { name: Some(name.clone()), ..SetBone::of(bone.clone()) }.into()
        };
        self.apply("Rename Bone", &Vec::from_iter(names.iter().map(rename)));
        names.into_iter().for_each(|(bone, name)| self.follow_name(&bone, name));
    }

    fn follow_name(&mut self, bone: &Id, name: Id) {
        if self.document().armature.bone(bone).is_none() {
            self.rename_in_test_pose(bone, &name);
            self.ticked_bones.extend(self.ticked_bones.contains(bone).then(|| name.clone()));
            self.picked_bone
                .iter_mut()
                .filter(|picked| *picked == bone)
                .for_each(|picked| *picked = name.clone());
        }
    }

    pub(super) fn can_rig(&self, action: OnRig) -> bool {
        let has_bones = !self.document().armature.bones.is_empty();
        let has_art = self.drawing().is_some_and(|drawing| !drawing.marks.is_empty());
        match action {
            OnRig::SplitBone | OnRig::MirrorBones | OnRig::DeleteBone => self.bone().is_some(),
            OnRig::BindRigidly => has_art && self.bone().is_some(),
            OnRig::SelectUnbound => has_bones && !self.unbound_marks().is_empty(),
            OnRig::CloseRegion => self.region.len() >= 3,
            OnRig::KeepVolume | OnRig::AnchorJoints => has_bones,
            OnRig::ResetPose => self.has_test_pose(),
            OnRig::TakeKeyedPose => self.document().pose_track.bone_curves().next().is_some(),
            _ => has_bones && has_art,
        }
    }

    pub(super) fn rig(&mut self, action: OnRig, label: &'static str) -> Result<(), String> {
        let document = self.document().clone();
        match (action, self.bone().cloned()) {
            (OnRig::SplitBone, Some(bone)) => {
                let into = Id::fresh(&format!("{} ", bone.id), 2, |id| document.armature.bone(id).is_some());
                self.apply(label, &[SplitBone { id: bone.id, into, at: None }.into()]);
            }
            (OnRig::MirrorBones, Some(bone)) => self.mirror_bones(&bone, label)?,
            (OnRig::DeleteBone, Some(bone)) => {
                self.apply(label, &[RemoveBone { id: bone.id }.into()]);
                self.picked_bone = bone.parent;
            }
            (OnRig::SelectUnbound, _) => {
                self.select(self.unbound_marks());
                self.use_tool(Tool::Select);
            }
            (OnRig::CloseRegion, _) => close_region(self)?,
            (OnRig::KeepVolume, _) => {
                self.apply(label, &[SetSkinning { keep_volume: !document.armature.keep_volume }.into()])
            }
            (OnRig::AnchorJoints, _) => self.apply(label, &anchors_at_joints(&document.armature)),
            (OnRig::ResetPose, _) => self.set_test_pose(Stage::default()),
            (OnRig::TakeKeyedPose, _) => {
                self.workspace = super::tools::Workspace::Rig;
                self.tool = if self.tool == Tool::Weights { Tool::Weights } else { Tool::Pose };
                self.set_test_pose(Stage {
                    unkeyed: true,
                    pose: pose_at(&document.pose_track, self.frame()),
                    ..Stage::default()
                });
            }
            _ => self.bind(action, label)?,
        }
        Ok(())
    }

    /// Mirrors the ticked bones, or else the picked one and all below it, about the head of the bone above.
    fn mirror_bones(&mut self, picked: &Bone, label: &str) -> Result<(), String> {
        let (armature, mut bones) = (self.document().armature.clone(), self.ticked());
        if bones.is_empty() {
            let below = armature
                .bones
                .iter()
                .filter(|bone| armature.lineage(&bone.id).any(|above| above.id == picked.id));
            bones = below.map(|bone| bone.id.clone()).collect();
        }
        let above = armature.lineage(&bones[0]).nth(1).and_then(|parent| armature.axis(&parent.id));
        let axis = above.unwrap_or(f64::from(self.document().canvas.width) / 2.0);
        let lies_on_axis = |bone: &Bone| {
            (bone.head.x - axis).abs().max((bone.tip.x - axis).abs()) < bone.segment().length() / 20.0
        };
        if let Some(bone) = bones.iter().filter_map(|id| armature.bone(id)).find(|bone| lies_on_axis(bone)) {
            return Err(format!(
                "“{}” lies on the middle line. Pick the first bone of an arm or a leg.",
                bone.id
            ));
        }
        self.apply(label, &[MirrorBones { bones: bones.clone(), axis }.into()]);
        for bone in bones.iter().filter_map(|id| armature.bone(id)) {
            self.follow_name(
                &bone.id,
                bone.id.with_suffix(if bone.segment().at(0.5).x < axis { ".L" } else { ".R" }),
            );
        }
        Ok(())
    }

    fn bind(&mut self, action: OnRig, label: &'static str) -> Result<(), String> {
        let (Target { layer, frame: shown, .. }, marks) = (Target::of(self)?, self.marks_meant());
        let count = marks.as_ref().map_or(self.drawing().map_or(0, |drawing| drawing.marks.len()), Vec::len);
        let (frame, locked, what) = (Some(shown), Vec::new(), counted(count, "mark"));
        let (edit, outcome): (Edit, String) = match (action, self.bone()) {
            (OnRig::AutoBind, _) => {
                let bones = Some(self.ticked()).filter(|ticked| !ticked.is_empty());
                let has_pieces = self.drawing().is_some_and(|drawing| {
                    drawing.marks.iter().any(|mark| mark.piece_of.is_some() && mark.weights.is_some())
                });
                let outcome = match has_pieces && bones.is_none() && marks.is_none() {
                    true => "Bound all but any cut parts. Select those to bind them afresh.".to_owned(),
                    false => format!("Bound {what}. Try the bend with the Pose tool."),
                };
                let edit = AutoBind { layer, bones, marks, frame, bind_pose: true, locked };
                self.apply_in_background(label, [edit.into()].into(), outcome);
                return Ok(());
            }
            (OnRig::BindRigidly, Some(bone)) => {
                // With no selection, the whole layer.
                let (frame, outcome) =
                    (frame.filter(|_| marks.is_some()), format!("Bound {what} to “{}”.", bone.id));
                (BindMarks { layer, frame, marks, bone: bone.id.clone(), weight: 1.0 }.into(), outcome)
            }
            (OnRig::Attach, _) => (
                AttachMarks { layer, frame: shown, marks, reads: Reads::All }.into(),
                "They now follow the nearest bound art, from where they lie in this pose.".to_owned(),
            ),
            (OnRig::Prune, _) => {
                let below = self.preferences.tools.prune_below;
                (
                    PruneWeights { layer, frame, marks, below, locked }.into(),
                    format!("Dropped the weights under {:.0}%.", below * 100.0),
                )
            }
            (OnRig::MirrorWeights(from), _) => (
                MirrorWeights { layer, frame, marks, axis: self.rig_axis(), from, locked }.into(),
                "Mirrored the weights.".to_owned(),
            ),
            _ => (UnbindMarks { layer, frame, marks }.into(), format!("Unbound {what}.")),
        };
        let before = self.document().clone();
        self.apply(label, &[edit]);
        let has_changed = !std::sync::Arc::ptr_eq(&before, self.document());
        self.notice.get_or_insert(Notice::Info(if has_changed {
            outcome
        } else {
            "That changed nothing.".to_owned()
        }));
        Ok(())
    }
}
