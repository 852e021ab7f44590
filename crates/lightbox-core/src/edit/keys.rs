//! Edits of the pose track.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::animate::Ease;
use crate::document::Key;
use crate::{Id, Invalid, limits};

/// Keys bones at a frame. Only the channels that are named get a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyPose {
    pub frame: u32,
    /// The way toward the next key.
    #[serde(default)]
    pub ease: Ease,
    pub bones: BTreeMap<Id, BoneKey>,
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
}

impl Op for KeyPose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { frame, ease, .. } = *self;
        Invalid::bad_frame("frame", frame)?;
        let tracks = &mut Arc::make_mut(&mut batch.document.pose_track).bones;
        for (bone, key) in &self.bones {
            let id = batch.document.armature.require("bones", bone)?.id.clone();
            let pose = crate::document::BonePose {
                rotate: key.rotate.unwrap_or_default(),
                translate: key.translate.unwrap_or_default(),
                scale: key.scale.unwrap_or_default(),
            };
            pose.check().map_err(|error| error.within(bone).within("bones"))?;
            if *key == BoneKey::default() {
                continue;
            }
            let track = tracks.entry(id).or_default();
            if let Some(value) = key.rotate {
                Key { frame, value, ease }.put_in(&mut track.rotate);
            }
            for (value, channel) in [(key.translate, &mut track.translate), (key.scale, &mut track.scale)] {
                if let Some(value) = value {
                    Key { frame, value, ease }.put_in(channel);
                }
            }
        }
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
        Arc::make_mut(&mut batch.document.pose_track).step = self.interval;
        Ok(())
    }
}
