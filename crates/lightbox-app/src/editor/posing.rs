//! Posing a bone: as a key in Animate, and elsewhere as a test pose, which is no part of the document.

use std::sync::Arc;

use lightbox_core::animate::Ease;
use lightbox_core::document::{BonePose, Key};
use lightbox_core::edit::{BoneKey, Edit, KeyPose};
use lightbox_core::evaluate::{Frame, Stage};
use lightbox_core::{Document, Id};

use super::Editor;
use super::tools::{Grip, Workspace};

#[derive(Default)]
pub(super) struct Trial {
    stage: Stage,
    /// While a drag changes it.
    preview: Option<Stage>,
    /// What it was before each change, and the document then. Undo takes these back first.
    earlier: Vec<(Stage, Arc<Document>)>,
}

impl Editor {
    /// What poses the art that the canvas shows.
    pub fn stage(&self) -> Stage {
        let trial = self.trial.preview.as_ref().unwrap_or(&self.trial.stage);
        match self.workspace {
            Workspace::Rig if self.tool.needs_bind_pose() => Stage { unkeyed: true, ..Stage::default() },
            Workspace::Rig => Stage { unkeyed: true, ..trial.clone() },
            _ => trial.clone(),
        }
    }

    /// The frame as the canvas shows it.
    pub fn posed(&self) -> Frame<'_> {
        Frame::staged(self.document(), self.frame(), &self.stage())
    }

    pub fn has_test_pose(&self) -> bool {
        !self.trial.stage.pose.is_empty()
    }

    /// Shows a bone in a new pose, of which `grip` has changed one channel. `finish_pose` keeps it.
    pub fn preview_pose(&mut self, bone: &Id, grip: Grip, pose: BonePose) {
        if self.workspace == Workspace::Animate {
            return self.preview(&self.key_edits(bone, grip, pose));
        }
        let mut stage = Stage { unkeyed: true, ..self.trial.stage.clone() };
        stage.pose.insert(bone.clone(), pose);
        self.trial.preview = Some(stage);
    }

    pub fn finish_pose(&mut self) {
        self.session.commit("Pose");
        if let Some(stage) = self.trial.preview.take() {
            self.set_test_pose(stage);
        }
    }

    pub(super) fn discard_pose(&mut self) {
        self.trial.preview = None;
    }

    pub(super) fn set_test_pose(&mut self, stage: Stage) {
        let before = std::mem::replace(&mut self.trial.stage, stage);
        self.trial.earlier.push((before, self.session.history.document().clone()));
    }

    pub(super) fn forget_test_pose(&mut self) {
        self.trial = Trial::default();
    }

    /// Whether the last thing done was a test pose.
    pub fn can_undo_test_pose(&self) -> bool {
        self.trial.earlier.last().is_some_and(|(_, then)| Arc::ptr_eq(then, self.session.history.document()))
    }

    pub(super) fn undo_test_pose(&mut self) {
        self.trial.stage = self.trial.earlier.pop().map(|(stage, _)| stage).unwrap_or_default();
    }

    /// Keeps a bone's test pose with it under a new name.
    pub(super) fn rename_in_test_pose(&mut self, bone: &Id, name: &Id) {
        let pose = self.trial.stage.pose.get(bone).copied();
        self.trial.stage.pose.extend(pose.map(|pose| (name.clone(), pose)));
    }

    fn key_edits(&self, bone: &Id, grip: Grip, pose: BonePose) -> Vec<Edit> {
        fn channel<T>(keys: &[Key<T>], frame: u32) -> (bool, Ease) {
            (
                keys.is_empty(),
                keys.iter().rfind(|key| key.frame <= frame).map_or(Ease::default(), |key| key.ease),
            )
        }
        let (frame, tracks) = (self.frame(), &self.session.history.document().pose_track.bones);
        let track = tracks.get(bone).cloned().unwrap_or_default();
        let (is_first, ease) = match grip {
            Grip::Turn => channel(&track.rotate, frame),
            Grip::Move => channel(&track.translate, frame),
            Grip::Stretch => channel(&track.scale, frame),
        };
        let key = |frame, ease, pose: BonePose| {
            let key = BoneKey {
                rotate: (grip == Grip::Turn).then_some(pose.rotate),
                translate: (grip == Grip::Move).then_some(pose.translate),
                scale: (grip == Grip::Stretch).then_some(pose.scale),
            };
            KeyPose { frame, ease, bones: [(bone.clone(), key)].into() }.into()
        };
        // A lone key holds on every frame, so the first one on a later frame keeps the bind pose on frame 0.
        let rest = (is_first && frame > 0).then(|| key(0, Ease::default(), BonePose::default()));
        rest.into_iter().chain([key(frame, ease, pose)]).collect()
    }
}
