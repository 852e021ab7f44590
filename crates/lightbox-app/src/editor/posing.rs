//! Posing a bone: as a key in Animate with auto-key on, and otherwise as a test pose, which is no part of the document.

use std::sync::Arc;

use glam::DVec2;
use lightbox_core::document::{BonePose, Channel, CurveId, Dial, Driver, Layer, Pose, Swap};
use lightbox_core::edit::{AddDrawing, DrivePose, Edit, KeyChange, SetFrozen, SetKeys};
use lightbox_core::evaluate::{Frame, Stage};
use lightbox_core::{Document, Id};

use super::tools::{Gesture, Grip, Workspace};
use super::{Editor, Notice, Switch};

#[derive(Default)]
pub(super) struct Trial {
    stage: Stage,
    /// While a drag changes it.
    preview: Option<Stage>,
    /// What it was before each change, and the document then. Undo takes these back first.
    earlier: Vec<(Stage, Arc<Document>)>,
    /// Likewise for Redo.
    later: Vec<(Stage, Arc<Document>)>,
}

impl Editor {
    /// What poses the art that the canvas shows.
    pub fn stage(&self) -> Stage {
        let trial = self.trial.preview.as_ref().unwrap_or(&self.trial.stage);
        let mut stage = match self.workspace {
            Workspace::Rig if self.tool.needs_bind_pose() => Stage::bind_pose(),
            Workspace::Rig => Stage { unkeyed: true, ..trial.clone() },
            _ => trial.clone(),
        };
        if let Some(focus) = self.focus() {
            stage = focus.staged(&self.document().armature, stage).unwrap_or_default();
        }
        if self.is_wet() {
            let layer = self.layer().and_then(|layer| self.session.history.document().layer(&layer.id));
            stage.wet = layer
                .and_then(|layer| layer.drawing_at(self.frame()))
                .map(|(_, drawing)| (drawing.id.clone(), drawing.marks.len()));
        }
        stage
    }

    /// Whether a mark is being drawn. It finds its weights, its depth and its focus only when the pen lifts.
    pub(super) fn is_wet(&self) -> bool {
        matches!(self.gesture(), Some(Gesture::Sweep(sweep)) if sweep.draws())
    }

    /// Makes the pose that Rig shows last in Draw, even if that is the bind pose.
    pub(super) fn keep_rig_pose(&mut self) {
        self.trial.stage = Stage { unconstrained: false, ..self.stage() };
    }

    /// Shows a dial at a reading, as `preview_pose` shows a bone.
    pub fn preview_dial(&mut self, driver: &Driver, reading: DVec2) {
        if self.is_keying() {
            let axes = 0..1 + usize::from(driver.dial().is_some_and(Dial::is_pad));
            return self.preview_keys(Some(
                self.keying(axes.map(|axis| (CurveId::bone(&driver.id, Channel::DIAL[axis]), reading[axis]))),
            ));
        }
        self.trying().readings.insert(driver.id.clone(), reading);
    }

    /// Shows a symbol, by a key or as a test. With none, that is left to the drivers.
    pub fn choose_symbol(&mut self, swap: &Swap, place: Option<usize>) {
        self.picked_swap = Some(swap.id.clone());
        if self.is_keying() {
            let value = place.map_or(Channel::Symbol.rest(), |place| place as f64);
            self.finish_gesture();
            self.preview_keys(Some(self.keying([(CurveId::bone(&swap.id, Channel::Symbol), value)])));
            return self.session.commit("Key Symbol");
        }
        let symbols = &mut self.trying().symbols;
        symbols.remove(&swap.id);
        symbols.extend(place.map(|place| (swap.id.clone(), swap.symbols[place].clone())));
        self.finish_pose();
        if self.workspace == Workspace::Rig && self.tool.needs_bind_pose() {
            self.tool = super::tools::Tool::Pose;
        }
    }

    /// The test pose that is being changed, as it was before this change.
    fn trying(&mut self) -> &mut Stage {
        self.trial
            .preview
            .insert(Stage { unkeyed: self.workspace != Workspace::Animate, ..self.trial.stage.clone() })
    }

    /// The frame as the canvas shows it.
    pub fn posed(&self) -> Frame<'_> {
        Frame::staged(self.document(), self.frame(), &self.stage())
    }

    pub fn has_test_pose(&self) -> bool {
        let Stage { pose, readings, symbols, .. } = &self.trial.stage;
        !(pose.is_empty() && readings.is_empty() && symbols.is_empty())
    }

    /// The pose before any constraint acts, which is what the Pose tool changes.
    pub fn keyed_pose(&self) -> Pose {
        self.stage().keyed(self.document(), self.frame())
    }

    /// Shows bones in new poses, of which each grip has changed its channels. `finish_pose` keeps them.
    pub fn preview_pose(&mut self, changes: &[(Id, Grip, BonePose)]) {
        if let Some((_, stop)) =
            self.focused_stop().and_then(|id| self.session.history.document().armature.stop(id))
        {
            let (keyed, of) =
                (self.keyed_pose(), |pose: &Pose, bone| pose.get(bone).copied().unwrap_or_default());
            let bones = changes.iter().map(|(bone, _, pose)| {
                (bone.clone(), of(&stop.bones, bone).plus(&pose.minus(&of(&keyed, bone))).into())
            });
            return self.preview(&[DrivePose { stop: stop.id.clone(), bones: bones.collect() }.into()]);
        }
        if self.workspace == Workspace::Animate {
            self.preview_keys(self.is_on(Switch::AutoKey).then(|| self.key_edit(changes)));
            if self.is_on(Switch::AutoKey) {
                return;
            }
        }
        self.trying().pose.extend(changes.iter().map(|(bone, _, pose)| (bone.clone(), *pose)));
    }

    /// Shows keys on a drawing that follows them, or says that this one does not.
    pub(super) fn preview_keys(&mut self, keys: Option<Edit>) {
        self.preview(&Vec::from_iter(self.thaw_edits().into_iter().chain(keys)));
        if self.drawing().is_some_and(|drawing| drawing.frozen) {
            self.notice.get_or_insert(Notice::Info(
                "This drawing is baked or committed, so it stays as drawn. The key moves only rigged drawings.".to_owned(),
            ));
        }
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
        self.trial.later.clear();
        self.trial.earlier.push((before, self.session.history.document().clone()));
    }

    pub(super) fn forget_test_pose(&mut self) {
        self.trial = Trial::default();
    }

    /// Whether the last thing done was a test pose.
    pub fn can_undo_test_pose(&self) -> bool {
        self.trial.earlier.last().is_some_and(|(_, then)| Arc::ptr_eq(then, self.session.history.document()))
    }

    pub fn can_redo_test_pose(&self) -> bool {
        self.trial.later.last().is_some_and(|(_, then)| Arc::ptr_eq(then, self.session.history.document()))
    }

    /// Undoes or redoes one change.
    pub(super) fn step_test_pose(&mut self, back: bool) {
        let Trial { stage, earlier, later, .. } = &mut self.trial;
        let (from, to) = if back { (earlier, later) } else { (later, earlier) };
        to.extend(from.pop().map(|(other, document)| (std::mem::replace(stage, other), document)));
    }

    /// Keeps a bone's test pose with it under a new name.
    pub(super) fn rename_in_test_pose(&mut self, bone: &Id, name: &Id) {
        let pose = self.trial.stage.pose.get(bone).copied();
        self.trial.stage.pose.extend(pose.map(|pose| (name.clone(), pose)));
    }

    pub(super) fn rename_symbol_in_test_pose(&mut self, swap: &Id, name: Id) {
        self.trial.stage.symbols.entry(swap.clone()).and_modify(|own| *own = name);
    }

    fn key_edit(&self, changes: &[(Id, Grip, BonePose)]) -> Edit {
        self.keying(changes.iter().flat_map(|(bone, grip, pose)| {
            let channels: &[Channel] = match grip {
                Grip::Turn | Grip::Pull => &[Channel::Rotate],
                Grip::Move => &[Channel::X, Channel::Y],
                Grip::Stretch => &[Channel::Along, Channel::Across],
            };
            channels.iter().map(move |&channel| (CurveId::bone(bone, channel), pose[channel]))
        }))
    }

    /// The edit that keys values on the frame that shows.
    pub fn keying(&self, values: impl IntoIterator<Item = (CurveId, f64)>) -> Edit {
        let document = self.session.history.document();
        let keys = values
            .into_iter()
            .flat_map(|(curve, value)| KeyChange::from_rest(document, curve, self.frame(), value));
        SetKeys { keys: keys.collect() }.into()
    }

    /// The same for one value that changes at once, and not by degrees.
    pub fn hold_keying(&self, curve: CurveId, value: f64) -> Edit {
        let keys = KeyChange::from_rest(self.document(), curve, self.frame(), value);
        SetKeys {
            keys: keys
                .map(|key| KeyChange { ease: Some(lightbox_core::animate::Ease::Hold), ..key })
                .collect(),
        }
        .into()
    }

    /// A committed drawing is posed on, from a later frame of its hold, as a copy that the bones move.
    pub(super) fn thaw_edits(&self) -> Vec<Edit> {
        let (layer, frame) =
            (self.layer().and_then(|layer| self.session.history.document().layer(&layer.id)), self.frame());
        let is_committed = |layer: &&Arc<Layer>| {
            !layer.style.view
                && !layer.style.locked
                && layer
                    .drawing_at(frame)
                    .is_some_and(|(start, drawing)| start < frame && drawing.frozen && drawing.is_bound())
        };
        let Some(layer) = layer.filter(is_committed).map(|layer| layer.id.clone()) else { return Vec::new() };
        vec![
            AddDrawing { layer: layer.clone(), frame, copy_of: Some(frame) }.into(),
            SetFrozen { layer, frame, frozen: false }.into(),
        ]
    }
}
