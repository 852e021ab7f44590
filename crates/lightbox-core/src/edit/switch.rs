//! Edits that hand bones from a constraint to keys, or back, without moving them. On a step, a switch is keyed
//! where the pose that shows begins.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, KeyChange, Op};
use crate::animate::{Ease, Spline, stepped};
use crate::document::{BonePose, Channel, Constraint, CurveId, Handle, Key};
use crate::evaluate::Frame;
use crate::geometry::{degrees_between, length_through, nearest_turn};
use crate::rig::{Motion, bend_of, unsoftened};
use crate::{Document, Id, Invalid};

/// Keys values on a frame, so that every earlier frame of the clip stays as it is.
fn key_from(batch: &mut Batch, frame: u32, values: Vec<(CurveId, f64)>) -> Result<(), Invalid> {
    let old = batch.document.clone();
    let (track, span) = (&old.pose_track, old.pose_track.span(frame));
    let earlier = Vec::from_iter((span.start(frame)..frame).filter(|&frame| stepped(track, frame) == frame));
    for (curve, value) in
        values.into_iter().filter(|(curve, value)| (old.value(curve, frame) - value).abs() > 1e-9)
    {
        let spline = Spline::new(curve.channel, track.keys(&curve), &span);
        let slope = |frame: u32, way: f64| {
            let at = |steps: f64| spline.at(f64::from(frame) + way * steps * 1e-3);
            Some(Handle::of(way * (4.0 * at(1.0) - 3.0 * at(0.0) - at(2.0)) / 2e-3))
        };
        let put = |batch: &mut Batch, change: KeyChange| {
            KeyChange { value: Some(old.value(&curve, change.frame)), ..change }.apply(batch)
        };
        if let (Some(&first), Some(&last)) = (earlier.first(), earlier.last()) {
            // The part of a cubic before the last of those frames is the cubic with its slopes at both ends.
            let before = spline.keys.iter().rfind(|key| key.frame < last).map_or(first, |key| key.frame);
            let is_level = (before..=last).all(|frame| old.value(&curve, frame) == old.value(&curve, last));
            let [leave, arrive] =
                [slope(before, 1.0), slope(last, -1.0)].map(|handle| handle.filter(|_| !is_level));
            put(batch, KeyChange { leave, ..KeyChange::of(curve.clone(), before) })?;
            put(batch, KeyChange { arrive, ease: Some(Ease::Hold), ..KeyChange::of(curve.clone(), last) })?;
        }
        let ease = match Channel::CONSTRAINT.contains(&curve.channel) {
            true => Ease::Hold,
            false => {
                spline.keys.iter().rfind(|key| key.frame <= frame).map_or(Ease::default(), |key| key.ease)
            }
        };
        KeyChange { value: Some(value), ease: Some(ease), ..KeyChange::of(curve.clone(), frame) }
            .apply(batch)?;
        // Any other curve gets a key wherever it has changed.
        while let Some(&frame) = earlier
            .iter()
            .find(|&&frame| (batch.document.value(&curve, frame) - old.value(&curve, frame)).abs() > 1e-5)
        {
            put(batch, KeyChange::of(curve.clone(), frame))?;
        }
    }
    Ok(())
}

fn channels(bone: &Id, pose: BonePose) -> impl Iterator<Item = (CurveId, f64)> {
    Channel::BONE.into_iter().map(move |channel| (CurveId::bone(bone, channel), pose[channel]))
}

/// Springs act afterward, on whatever poses the bones.
fn unsprung(document: &Document) -> Document {
    let mut document = document.clone();
    let springs = document.armature.constraints.iter().filter(|own| matches!(own, Constraint::Spring(_)));
    Vec::from_iter(springs.map(|own| own.id().clone())).iter().for_each(|id| document.remove_constraint(id));
    document
}

/// Turns an IK constraint on or off from a frame, and keys its target or its bones so that nothing moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SwitchIk {
    pub id: Id,
    pub frame: u32,
    pub on: bool,
}

impl Op for SwitchIk {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        let (document, frame) = (unsprung(&batch.document), stepped(&batch.document.pose_track, self.frame));
        let constraint = document.armature.require_constraint("id", &self.id)?;
        let Constraint::Ik(ik) = constraint else {
            return Err(Invalid::new("id", "is not an IK constraint"));
        };
        let (shown, armature) = (Frame::new(&document, self.frame), &document.armature);
        let Frame { pose, skeleton, .. } = &shown;
        let own = |bone: &Id| pose.get(bone).copied().unwrap_or_default();
        let mut values = Vec::from_iter(
            constraint.bones().into_iter().flat_map(|bone| channels(bone, shown.undriven(bone, own(bone)))),
        );
        values.push((CurveId::bone(&self.id, Channel::Mix), self.on.into()));
        if self.on {
            let bones = ik.bones.iter().filter_map(|id| armature.bone(id)).map(|bone| skeleton.segment(bone));
            let joints = Vec::from_iter(
                bones.clone().map(|bone| bone.0).chain(bones.clone().next_back().map(|bone| bone.1)),
            );
            let (chord, length) = (joints[joints.len() - 1] - joints[0], length_through(&joints));
            let goal = joints[0]
                + chord.normalize_or_zero()
                    * unsoftened(chord.length(), length, if ik.stretch { 0.0 } else { ik.softness });
            let target = armature.require("target", &ik.target)?;
            let (parent, heading) =
                (skeleton.parent_motion(target), |bone: &Id| skeleton.motion(bone).turn.x_axis);
            let turn = ik
                .foot
                .as_ref()
                .map_or(0.0, |foot| degrees_between(heading(&target.id), heading(foot)) * parent.hand());
            let placed = BonePose {
                translate: parent.translate_to(target.head, goal),
                rotate: own(&target.id).rotate + turn,
                ..own(&target.id)
            };
            values.extend(
                channels(&target.id, shown.undriven(&target.id, placed))
                    .chain([(CurveId::bone(&self.id, Channel::Bend), bend_of(armature, pose, &ik.bones))]),
            );
        }
        key_from(batch, frame, values)
    }
}

/// Hands a bone that has a parent constraint to another bone from a frame, and keys it so that it stays where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SwitchParent {
    pub id: Id,
    pub frame: u32,
    /// It joins the constraint's list if it is not there. Left out, the bone goes back to its own parent.
    pub to: Option<Id>,
}

impl Document {
    /// The bone that carries another at a frame: its parent, unless a constraint has handed it to another.
    pub fn carrier<'a>(&'a self, bone: &'a crate::document::Bone, frame: u32) -> Option<&'a Id> {
        let chosen = self.armature.constraints.iter().rev().find_map(|constraint| match constraint {
            Constraint::Parent(own) if own.bone == bone.id => {
                let place =
                    self.value(&CurveId::bone(&own.id, Channel::Parent), stepped(&self.pose_track, frame));
                own.parents.get((place.round() as usize).checked_sub(1)?)
            }
            _ => None,
        });
        chosen.or(bone.parent.as_ref())
    }
}

impl Op for SwitchParent {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        let (document, number) = (unsprung(&batch.document), stepped(&batch.document.pose_track, self.frame));
        let Constraint::Parent(mut own) = document.armature.require_constraint("id", &self.id)?.clone()
        else {
            return Err(Invalid::new("id", "is not a parent constraint"));
        };
        own.parents.extend(self.to.clone().filter(|to| !own.parents.contains(to)));
        own.apply(batch).map_err(|error| Invalid::new("to", error.problem))?;
        let (frame, bone) = (Frame::new(&document, self.frame), document.armature.require("id", &own.bone)?);
        let carrier =
            self.to.as_ref().or(bone.parent.as_ref()).map_or(&Motion::NONE, |id| frame.skeleton.motion(id));
        let pose = carrier.rehung(
            bone,
            &frame.pose.get(&bone.id).copied().unwrap_or_default(),
            frame.skeleton.parent_motion(bone),
        );
        let pose = frame.undriven(&bone.id, pose);
        let pose = BonePose {
            rotate: nearest_turn(
                pose.rotate,
                document.value(&CurveId::bone(&bone.id, Channel::Rotate), number),
            ),
            ..pose
        };
        let place = own
            .parents
            .iter()
            .position(|parent| Some(parent) == self.to.as_ref())
            .map_or(0.0, |at| at as f64 + 1.0);
        key_from(
            batch,
            number,
            channels(&bone.id, pose).chain([(CurveId::bone(&self.id, Channel::Parent), place)]).collect(),
        )
    }
}

/// Keys what a constraint does to its bones on every frame of a clip, and turns it off there. So it does for any other
/// that poses those bones, or that hangs from a spring among them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BakeConstraint {
    pub id: Id,
    /// All frames when left out.
    pub clip: Option<Id>,
}

impl Op for BakeConstraint {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let document = batch.document.clone();
        let (armature, track) = (&document.armature, &document.pose_track);
        let mut bones = BTreeSet::from_iter(armature.require_constraint("id", &self.id)?.bones());
        let mut baked = BTreeSet::new();
        // Other constraints do not see a spring's swing, but they would see its keys.
        let sees = |own: &Constraint, bones: &BTreeSet<&Id>, baked: &BTreeSet<&Id>| {
            let has_spring =
                baked.iter().any(|id| matches!(armature.constraint(id), Some(Constraint::Spring(_))));
            let mut above =
                own.bones().into_iter().chain(own.targets()).flat_map(|bone| armature.lineage(bone));
            own.bones().iter().any(|bone| bones.contains(bone))
                || has_spring && above.any(|bone| bones.contains(&bone.id))
        };
        while let Some(next) =
            armature.constraints.iter().find(|own| !baked.contains(own.id()) && sees(own, &bones, &baked))
        {
            baked.insert(next.id());
            bones.extend(next.bones());
        }
        let frames = document.frames_of(self.clip.as_ref()).map_err(|error| error.within("clip"))?;
        let poses = Vec::from_iter(
            frames
                .clone()
                .filter(|&frame| stepped(track, frame) == frame)
                .map(|frame| (frame, Frame::new(&document, frame))),
        );
        for curve in bones.iter().flat_map(|bone| Channel::BONE.map(|channel| CurveId::bone(bone, channel))) {
            let own = |frame: &Frame| {
                let own = |bone| frame.undriven(bone, frame.pose.get(bone).copied().unwrap_or_default());
                curve.of.as_ref().map(own).unwrap_or_default()[curve.channel]
            };
            if poses.iter().any(|(frame, pose)| own(pose) != document.value(&curve, *frame)) {
                poses.iter().for_each(|(frame, pose)| {
                    batch.track_mut().put(&curve, Key::new(*frame, own(pose), Ease::Linear))
                });
            }
        }
        for curve in baked.into_iter().map(|id| CurveId::bone(id, Channel::Mix)) {
            batch.track_mut().retain(|id, key| *id != curve || !frames.contains(&key.frame));
            let starts = frames.clone().filter(|&frame| frame == track.span(frame).start(frame));
            starts.for_each(|frame| batch.track_mut().put(&curve, Key::new(frame, 0.0, Ease::Hold)));
        }
        Ok(())
    }
}
