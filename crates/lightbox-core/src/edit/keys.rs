//! Edits of the pose track.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::animate::Ease;
use crate::document::{BonePose, Channel, CurveId, Handle, Key, PoseTrack};
use crate::{Id, Invalid, limits};

/// Keys bones, dials and symbols at a frame. Only the channels that are named get a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyPose {
    pub frame: u32,
    /// The way toward the next key.
    #[serde(default)]
    pub ease: Ease,
    #[serde(default)]
    pub bones: BTreeMap<Id, BoneKey>,
    /// By driver.
    #[serde(default)]
    pub dials: BTreeMap<Id, super::Reading>,
    /// By swap: the symbol that shows from this frame on, or `null` to leave that to the drivers.
    #[serde(default)]
    pub symbols: BTreeMap<Id, Option<Id>>,
}

/// Offsets from the bind pose, about the bone's head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BoneKey {
    /// Degrees clockwise, unwrapped: 720 is two turns.
    pub rotate: Option<f64>,
    /// In canvas axes as they lie in the bind pose.
    #[schemars(with = "Option<[f64; 2]>")]
    pub translate: Option<DVec2>,
    /// Along the bone and across it. A negative factor mirrors the bone and all below it.
    #[schemars(with = "Option<[f64; 2]>")]
    pub scale: Option<DVec2>,
    /// What is added to its depth, and to that of all the bones below it, from this frame on.
    pub depth: Option<f64>,
}

impl BoneKey {
    /// A pose with these channels in place of its own.
    pub(super) fn over(&self, pose: BonePose) -> BonePose {
        BonePose {
            rotate: self.rotate.unwrap_or(pose.rotate),
            translate: self.translate.unwrap_or(pose.translate),
            scale: self.scale.unwrap_or(pose.scale),
        }
    }
}

impl From<BonePose> for BoneKey {
    fn from(BonePose { rotate, translate, scale }: BonePose) -> Self {
        Self { rotate: Some(rotate), translate: Some(translate), scale: Some(scale), depth: None }
    }
}

impl Op for KeyPose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        let put = |batch: &mut Batch, of: &Id, channel, value| {
            KeyChange {
                value: Some(value),
                ease: Some(self.ease),
                ..KeyChange::of(CurveId::bone(of, channel), self.frame)
            }
            .apply(batch)
            .map_err(|error| Invalid::new(of, error.problem))
        };
        for (dial, &reading) in &self.dials {
            let count = if let super::Reading::Pad(_) = reading { 2 } else { 1 };
            (0..count)
                .try_for_each(|axis| put(batch, dial, Channel::DIAL[axis], DVec2::from(reading)[axis]))
                .map_err(|error| error.within("dials"))?;
        }
        for (swap, symbol) in &self.symbols {
            let own = batch.document.armature.require_swap("symbols", swap)?;
            let place = symbol.as_ref().map(|symbol| own.require("symbols", symbol)).transpose()?;
            put(batch, swap, Channel::Symbol, place.map_or(Channel::Symbol.rest(), |place| place as f64))?;
        }
        for (bone, key @ &BoneKey { rotate, translate, scale, depth }) in &self.bones {
            batch.document.armature.require("bones", bone)?;
            depth
                .into_iter()
                .try_for_each(|depth| put(batch, bone, Channel::Depth, depth))
                .map_err(|error| error.within("bones"))?;
            let pose = key.over(BonePose::default());
            pose.check().map_err(|error| error.within(bone).within("bones"))?;
            let named = [
                rotate.is_some(),
                translate.is_some(),
                translate.is_some(),
                scale.is_some(),
                scale.is_some(),
            ];
            for (channel, _) in Channel::BONE.into_iter().zip(named).filter(|(_, named)| *named) {
                batch
                    .track_mut()
                    .put(&CurveId::bone(bone, channel), Key::new(self.frame, pose[channel], self.ease));
            }
        }
        Ok(())
    }
}

/// Adds or changes keys of single channels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetKeys {
    pub keys: Vec<KeyChange>,
}

/// What is left out stays as it is. A new key takes the value that shows, and the ease of the key before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct KeyChange {
    /// The bone, constraint, dial or swap. Left out for the camera.
    pub of: Option<Id>,
    pub channel: Channel,
    pub frame: u32,
    pub value: Option<f64>,
    /// Takes the handles off the way to the next key.
    pub ease: Option<Ease>,
    pub arrive: Option<Handle>,
    pub leave: Option<Handle>,
}

impl KeyChange {
    pub fn of(CurveId { of, channel }: CurveId, frame: u32) -> Self {
        Self { of, channel, frame, value: None, ease: None, arrive: None, leave: None }
    }

    /// Keys a value. A lone key would hold on every frame, so a channel's first key in a clip comes with keys at
    /// rest on the clip's first frame, and unless it holds, wherever the bone has other keys.
    pub fn from_rest(
        document: &crate::Document,
        curve: CurveId,
        frame: u32,
        value: f64,
    ) -> impl Iterator<Item = Self> + use<> {
        let track = &document.pose_track;
        let span = track.span(frame);
        let mut rest = BTreeSet::new();
        if span.keys(track.keys(&curve)).is_empty() {
            let others = track
                .curves_of(curve.of.as_ref())
                .filter(|_| !curve.channel.holds())
                .flat_map(|(_, keys)| span.keys(keys));
            rest.extend(others.map(|key| key.frame).chain([span.start(frame)]));
        }
        let (rest, at_rest) = (rest.into_iter(), curve.rest(&document.armature));
        let keys = rest.map(move |frame| (frame, at_rest)).chain([(frame, value)]);
        keys.map(move |(frame, value)| Self { value: Some(value), ..Self::of(curve.clone(), frame) })
    }

    pub(super) fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (frame, curve) = (self.frame, CurveId { of: self.of.clone(), channel: self.channel });
        curve.check(&batch.document.armature)?;
        let shown = batch.document.value(&curve, frame);
        let track = batch.track_mut();
        let keys = track.span(frame).keys(track.keys(&curve));
        let (before, after) = keys.split_at(keys.partition_point(|key| key.frame <= frame));
        let old =
            before.last().copied().filter(|key| key.frame == frame).unwrap_or_else(|| {
                Key::new(frame, shown, before.last().map_or(Ease::default(), |key| key.ease))
            });
        let next =
            after.first().or(keys.first()).copied().filter(|next| next.frame != frame && self.ease.is_some());
        let key = Key {
            frame,
            value: self.value.unwrap_or(old.value),
            ease: if self.channel.holds() { Ease::Hold } else { self.ease.unwrap_or(old.ease) },
            arrive: self.arrive.or(old.arrive),
            leave: self.leave.or(old.leave.filter(|_| self.ease.is_none())),
        };
        key.check(self.channel)?;
        next.map(|next| Key { arrive: None, ..next })
            .into_iter()
            .chain([key])
            .for_each(|key| track.put(&curve, key));
        Ok(())
    }
}

impl Op for SetKeys {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::in_each("keys", &self.keys, |change| change.apply(batch))
    }
}

/// The keys on a frame: all of them, or those of one bone, of one channel, or of both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct KeysAt {
    pub of: Option<Id>,
    pub channel: Option<Channel>,
    pub frame: u32,
}

pub(super) fn named_keys(track: &PoseTrack, names: &[KeysAt]) -> Result<BTreeSet<(CurveId, u32)>, Invalid> {
    let mut found = BTreeSet::new();
    Invalid::in_each("keys", names, |&KeysAt { ref of, channel, frame }| {
        let curves: Vec<&CurveId> = match of {
            Some(bone) => track.curves_of(Some(bone)).map(|(id, _)| id).collect(),
            None => track.curves.keys().collect(),
        };
        let is_meant = |id: &&CurveId| {
            channel.is_none_or(|channel| channel == id.channel) && track.key(id, frame).is_some()
        };
        let keys: Vec<_> = curves.into_iter().filter(is_meant).map(|id| (id.clone(), frame)).collect();
        Invalid::unless(!keys.is_empty(), "", format_args!("there is no such key on frame {frame}"))?;
        found.extend(keys);
        Ok(())
    })?;
    Ok(found)
}

/// Deletes keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveKeys {
    pub keys: Vec<KeysAt>,
}

impl Op for RemoveKeys {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let named = named_keys(&batch.document.pose_track, &self.keys)?;
        batch.track_mut().retain(|id, key| !named.contains(&(id.clone(), key.frame)));
        Ok(())
    }
}

/// Shows a new pose only every so many frames. The count restarts at each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetStep {
    /// `null` removes the step.
    #[serde(deserialize_with = "Option::deserialize")]
    pub interval: Option<u32>,
}

impl Op for SetStep {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(1..=limits::FRAMES, "interval", self.interval.unwrap_or(1))?;
        batch.track_mut().step = self.interval;
        Ok(())
    }
}
