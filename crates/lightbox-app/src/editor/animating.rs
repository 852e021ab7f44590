//! The commands that add drawings, key poses, and turn poses into drawings.

use lightbox_core::Id;
use lightbox_core::animate::Ease;
use lightbox_core::document::{Channel, CurveId, Role};
use lightbox_core::edit::{
    AddDrawing, Bake, BakeOn, CommitPose, Edit, Flip, Inbetween, InsertFrames, KeyChange, PastePose,
    RemoveDrawing, SavePose, SetDrawing, SetFrozen, SetKeys,
};

use super::tools::{Target, Tool};
use super::{Editor, Notice, Switch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnTime {
    Toggle(Switch),
    PreviousKey,
    NextKey,
    InsertFrame,
    RemoveFrame,
    NewClip,
    NewDrawing,
    DuplicateDrawing,
    DeleteDrawing,
    LongerHold,
    ShorterHold,
    Mark(Role),
    Inbetween,
    Commit,
    Freeze,
    Key,
    Ease(Ease),
    CopyPose,
    PastePose(Flip),
    SavePose,
}

impl Editor {
    pub(super) fn can_animate(&self, action: OnTime) -> bool {
        let has_bones = !self.document().armature.bones.is_empty();
        match action {
            OnTime::DuplicateDrawing | OnTime::DeleteDrawing | OnTime::LongerHold | OnTime::Mark(_) => {
                self.drawing().is_some()
            }
            OnTime::ShorterHold => self.hold().is_some_and(|(_, hold)| hold > 1),
            OnTime::Inbetween => self.tween_keys().is_some(),
            OnTime::Commit | OnTime::Freeze => self.drawing().is_some_and(|drawing| drawing.is_bound()),
            OnTime::Key => has_bones || self.tool == Tool::Camera,
            OnTime::CopyPose | OnTime::SavePose | OnTime::PastePose(_) => has_bones,
            OnTime::Ease(_) => !self.eases().is_empty(),
            _ => true,
        }
    }

    /// Where the drawing that shows starts, and how long it lasts.
    fn hold(&self) -> Option<(u32, u32)> {
        let (layer, frame) = (self.layer()?, self.frame());
        let (start, next) = (layer.drawing_at(frame)?.0, layer.drawings.range(frame + 1..).next());
        Some((start, next.map_or(self.timeline_length(), |(&next, _)| next) - start))
    }

    pub(super) fn animate(&mut self, action: OnTime, label: &'static str) -> Result<(), String> {
        let frame = self.frame();
        match action {
            OnTime::Toggle(switch) => self.toggle(switch),
            OnTime::PreviousKey | OnTime::NextKey => self.step_to_key(action == OnTime::NextKey),
            OnTime::InsertFrame => self.apply(label, &[InsertFrames { at: frame + 1, count: 1 }.into()]),
            OnTime::RemoveFrame => self.apply(label, &[InsertFrames { at: frame, count: -1 }.into()]),
            OnTime::NewClip => self.add_clip(label),
            OnTime::Ease(ease) => self.set_ease(ease),
            OnTime::Key if self.tool == Tool::Camera => {
                let keys = Channel::CAMERA.map(|channel| KeyChange::of(CurveId::camera(channel), frame));
                self.apply("Key Camera", &[SetKeys { keys: keys.into() }.into()]);
            }
            OnTime::Key => self.paste_pose(label, PastePose::at(frame)),
            OnTime::CopyPose => {
                self.time.copied_pose = Some(self.keyed_pose());
                self.notice = Some(Notice::Info("Copied the pose.".to_owned()));
            }
            // With nothing copied, a flip turns round the pose that shows.
            OnTime::PastePose(flip) => self.paste_pose(
                label,
                PastePose { flip, clipboard: self.time.copied_pose.clone(), ..PastePose::at(frame) },
            ),
            OnTime::SavePose => {
                let poses = &self.document().poses;
                let id = Id::fresh("Pose ", poses.len() + 1, |id| poses.contains_key(id));
                self.apply(label, &[SavePose { id: id.clone(), frame: Some(frame), name: None }.into()]);
                self.picked_pose = Some(id);
            }
            _ => self.change_drawings(action, label)?,
        }
        Ok(())
    }

    pub fn paste_pose(&mut self, label: &str, paste: PastePose) {
        let thaw = self.thaw_edits().into_iter().filter(|_| paste != PastePose::at(self.frame()));
        self.apply(label, &Vec::from_iter(thaw.chain([paste.clone().into()])));
        self.forget_test_pose();
    }

    fn change_drawings(&mut self, action: OnTime, label: &'static str) -> Result<(), String> {
        let (target, (start, hold)) = (Target::of(self)?, self.hold().unwrap_or((u32::MAX, 0)));
        let (layer, frame) = (target.layer.clone(), target.frame);
        let set = |role, hold| Edit::from(SetDrawing { layer: target.layer.clone(), frame, role, hold });
        match action {
            OnTime::NewDrawing | OnTime::DuplicateDrawing => {
                // On the first frame of a drawing, the new one comes on the next, and makes room for itself.
                let is_taken = start == frame && self.drawing().is_some_and(|drawing| !drawing.generated);
                let room = (is_taken && hold == 1).then(|| set(None, Some(2)));
                let (copy_of, frame) =
                    ((action == OnTime::DuplicateDrawing).then_some(frame), frame + u32::from(is_taken));
                self.apply(
                    label,
                    &target.edits(room.into_iter().chain([AddDrawing { layer, frame, copy_of }.into()])),
                );
                if self.notice.is_none() {
                    self.go_to(frame);
                }
            }
            OnTime::DeleteDrawing => self.apply(label, &[RemoveDrawing { layer, frame }.into()]),
            OnTime::LongerHold => self.apply(label, &[set(None, Some(hold + 1))]),
            OnTime::ShorterHold => {
                self.apply(label, &[set(None, Some(hold - 1))]);
                self.go_to(frame.min(start + hold - 2));
            }
            OnTime::Mark(role) => self.apply(label, &[set(Some(role), None)]),
            OnTime::Freeze => {
                let frozen = self.drawing().is_some_and(|drawing| !drawing.frozen);
                self.apply(label, &[SetFrozen { layer, frame, frozen }.into()]);
            }
            OnTime::Commit => {
                let key = self.has_test_pose().then(|| PastePose::at(frame).into());
                self.apply(
                    label,
                    &Vec::from_iter(
                        key.into_iter().chain([CommitPose { layer, frame, resume: true }.into()]),
                    ),
                );
                self.forget_test_pose();
                let next = self.layer().and_then(|layer| layer.drawings.range(frame + 1..).next());
                let text = match next.filter(|(_, drawing)| drawing.is_live()) {
                    Some((next, _)) => format!(
                        "Draw over it. The rigged drawing goes on at frame {next}; delete that to pose this one on."
                    ),
                    None => "Draw over it. Pose it on from any later frame.".to_owned(),
                };
                self.notice.get_or_insert(Notice::Info(text));
            }
            _ => self.inbetween_after(None),
        }
        Ok(())
    }

    /// Where the picked layer's drawings round this frame start; on its last, the two that end there.
    pub(super) fn tween_keys(&self) -> Option<[u32; 2]> {
        let (layer, frame) = (self.layer()?, self.frame());
        layer.keys_round(frame).or_else(|| layer.keys_round(layer.drawing_at(frame)?.0.checked_sub(1)?))
    }

    /// Draws the inbetweens round the frame that shows.
    pub(super) fn inbetween_after(&mut self, first: Option<Edit>) {
        let (Some(layer), options) = (self.layer(), &self.preferences.tools) else { return };
        let Some([mut from, mut to]) = self.tween_keys() else { return };
        // The inbetweens on both sides of a fixed one are drawn again.
        let is_fix = |frame: u32| layer.drawings[&frame].role == Role::Inbetween;
        let has_inbetweens = |&[from, to]: &[u32; 2]| layer.drawings.range(from + 1..to).next().is_some();
        while let Some([earlier, _]) = from
            .checked_sub(1)
            .filter(|_| is_fix(from))
            .and_then(|frame| layer.keys_round(frame))
            .filter(has_inbetweens)
        {
            from = earlier;
        }
        while let Some([_, later]) = layer.keys_round(to).filter(|_| is_fix(to)).filter(has_inbetweens) {
            to = later;
        }
        let (ease, every) = (Some(options.tween_ease), options.tween_every);
        let edit = Inbetween { layer: layer.id.clone(), from, to, ease, every: Some(every), armature: None };
        let outcome = match (to - from - 1) / every.max(1) {
            0 => "There is no room between the drawings. Lengthen the first one's hold.".to_owned(),
            _ => format!("Drew the inbetweens from frame {from} to frame {to}."),
        };
        self.apply_in_background("Inbetween", first.into_iter().chain([edit.into()]).collect(), outcome);
    }

    /// Bakes the picked layer, so that every frame outside the range stays as it is.
    pub fn bake(&mut self, [from, to]: [u32; 2], on: BakeOn) {
        let Some(layer) = self.layer() else { return };
        let into = self.fresh_layer_id(&format!("{} baked ", layer.name()), 1);
        let outcome = format!("Baked frames {from} to {to} into “{into}”, and hid “{}”.", layer.name());
        let edit = Bake { layer: layer.id.clone(), from, to, into: into.clone(), on, keep_rest: true };
        self.apply_in_background("Bake", [edit.into()].into(), outcome);
        self.pick_layer(into);
    }
}
