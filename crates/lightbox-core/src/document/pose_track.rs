use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::animate::Ease;
use crate::{Id, Invalid, limits};

/// A bone's offset from the bind pose, about its head.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BonePose {
    /// Degrees, unwrapped: 720 is two turns.
    pub rotate: f64,
    /// In canvas axes as they lie in the bind pose.
    pub translate: DVec2,
    /// Along the bone and across it.
    pub scale: DVec2,
}

impl BonePose {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::outside(-limits::ANGLE..=limits::ANGLE, "rotate", self.rotate)?;
        Invalid::bad_point("translate", self.translate)?;
        Invalid::in_each("scale", self.scale.to_array(), |factor| {
            Invalid::outside(-limits::SCALE..=limits::SCALE, "", factor)
        })
    }
}

impl Default for BonePose {
    fn default() -> Self {
        Self { rotate: 0.0, translate: DVec2::ZERO, scale: DVec2::ONE }
    }
}

/// The bones that are away from the bind pose.
pub type Pose = BTreeMap<Id, BonePose>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PoseTrack {
    /// Shows a new pose only every so many frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub bones: BTreeMap<Id, BoneTrack>,
}

/// The keys of one bone. Each channel is in rising order of frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoneTrack {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rotate: Vec<Key<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub translate: Vec<Key<DVec2>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scale: Vec<Key<DVec2>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key<T> {
    pub frame: u32,
    pub value: T,
    /// The way toward the next key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ease: Ease,
}

impl<T> Key<T> {
    /// Puts the key into a channel, in place of any at its frame.
    pub(crate) fn put_in(self, channel: &mut Vec<Self>) {
        match channel.binary_search_by_key(&self.frame, |key| key.frame) {
            Ok(index) => channel[index] = self,
            Err(index) => channel.insert(index, self),
        }
    }
}

impl BoneTrack {
    /// The frame of every key, in no order and with repeats.
    pub fn key_frames(&self) -> impl Iterator<Item = u32> {
        let vectors = self.translate.iter().chain(&self.scale).map(|key| key.frame);
        self.rotate.iter().map(|key| key.frame).chain(vectors)
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        fn channel<T: Copy>(
            name: &str,
            keys: &[Key<T>],
            pose: impl Fn(T) -> BonePose,
        ) -> Result<(), Invalid> {
            Invalid::unless(keys.is_sorted_by(|a, b| a.frame < b.frame), name, "the frames must rise")?;
            Invalid::in_each(name, keys, |key| {
                Invalid::bad_frame("frame", key.frame)?;
                pose(key.value).check().map_err(|error| Invalid::new("value", error.problem))
            })
        }
        channel("rotate", &self.rotate, |rotate| BonePose { rotate, ..BonePose::default() })?;
        channel("translate", &self.translate, |translate| BonePose { translate, ..BonePose::default() })?;
        channel("scale", &self.scale, |scale| BonePose { scale, ..BonePose::default() })
    }
}

impl PoseTrack {
    /// The frame of every key, in no order and with repeats.
    pub fn key_frames(&self) -> impl Iterator<Item = u32> {
        self.bones.values().flat_map(BoneTrack::key_frames)
    }
}
