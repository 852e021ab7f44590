//! The pose library, and keying a whole pose.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, KeyChange, Op};
use crate::document::{BonePose, Channel, CurveId, Pose};
use crate::{Id, Invalid};

/// Puts the pose at a frame into the library, in place of any of that name; or renames one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SavePose {
    pub id: Id,
    /// Give this, or `name`.
    pub frame: Option<u32>,
    /// Its new id.
    pub name: Option<Id>,
}

fn saved<'a>(batch: &'a Batch, field: &str, id: &Id) -> Result<&'a Pose, Invalid> {
    batch.document.poses.get(id).ok_or_else(|| Invalid::new(field, format_args!("there is no pose {id:?}")))
}

impl Op for SavePose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let pose = match self.frame {
            Some(frame) => batch.stage.keyed(&batch.document, frame),
            None => saved(batch, "id", &self.id)?.clone(),
        };
        let (poses, name) =
            (Arc::make_mut(&mut batch.document.poses), self.name.as_ref().unwrap_or(&self.id));
        poses.remove(&self.id);
        Invalid::unless(
            poses.insert(name.clone(), pose).is_none(),
            "name",
            format_args!("there is already a pose {name:?}"),
        )
    }
}

/// Takes a pose out of the library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemovePose {
    pub id: Id,
}

impl Op for RemovePose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        saved(batch, "id", &self.id)?;
        Arc::make_mut(&mut batch.document.poses).remove(&self.id);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Flip {
    #[default]
    None,
    /// Each bone takes the mirror image of its partner's pose, for a character seen from the front.
    Mirror,
    /// Each bone takes its partner's pose as it is, for a character seen from the side.
    Swap,
}

/// Keys a pose on a frame: each bone's turn, and those of its other channels that are animated or not at rest.
/// The pose of a frame has its dials too. A channel that had no key in the clip also gets keys at rest, on the clip's first frame and at the bone's other keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PastePose {
    pub frame: u32,
    /// From the library. When this and `fromFrame` are left out, it is the pose that shows at `frame`.
    pub pose: Option<Id>,
    pub from_frame: Option<u32>,
    #[serde(default)]
    pub flip: Flip,
    /// The bones that get keys. All when left out.
    pub bones: Option<Vec<Id>>,
    /// A pose that was copied earlier.
    #[serde(skip)]
    pub clipboard: Option<Pose>,
}

impl PastePose {
    /// For the dials that are animated or not at rest, and the symbols that the stage has chosen.
    fn dial_keys(&self, batch: &Batch) -> Vec<KeyChange> {
        let (document, shown, mut keys) =
            (&batch.document, batch.frame(self.from_frame.unwrap_or(self.frame)), Vec::new());
        for (driver, reading) in document
            .armature
            .drivers
            .iter()
            .zip(&shown.readings)
            .filter(|(driver, _)| driver.dial().is_some())
        {
            for (axis, curve) in
                Channel::DIAL.map(|channel| CurveId::bone(&driver.id, channel)).into_iter().enumerate()
            {
                if !document.pose_track.span(self.frame).keys(document.pose_track.keys(&curve)).is_empty()
                    || reading[axis] != driver.rest()[axis]
                {
                    keys.extend(KeyChange::from_rest(document, curve, self.frame, reading[axis]));
                }
            }
        }
        for (swap, symbol) in &batch.stage.symbols {
            let place = document.armature.swap(swap).and_then(|own| own.require("", symbol).ok());
            keys.extend(place.into_iter().flat_map(|place| {
                KeyChange::from_rest(document, CurveId::bone(swap, Channel::Symbol), self.frame, place as f64)
            }));
        }
        keys
    }

    /// Keys the pose that shows.
    pub fn at(frame: u32) -> Self {
        Self { frame, pose: None, from_frame: None, flip: Flip::None, bones: None, clipboard: None }
    }
}

impl Op for PastePose {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        let (armature, track) = (batch.document.armature.clone(), batch.document.pose_track.clone());
        Invalid::in_each("bones", self.bones.iter().flatten(), |bone| armature.require("", bone).map(drop))?;
        let pose = match (&self.pose, self.from_frame) {
            (Some(_), Some(_)) => return Err(Invalid::new("pose", "cannot be given with `fromFrame`")),
            (Some(id), _) => saved(batch, "pose", id)?.clone(),
            (_, frame) => self
                .clipboard
                .clone()
                .unwrap_or_else(|| batch.stage.keyed(&batch.document, frame.unwrap_or(self.frame))),
        };
        let mut changes = Vec::new();
        for bone in armature
            .bones
            .iter()
            .map(|bone| &bone.id)
            .filter(|id| self.bones.as_ref().is_none_or(|ids| ids.contains(id)))
        {
            let source = if self.flip == Flip::None { bone } else { armature.partner(bone) };
            let mut own: BonePose = pose.get(source).copied().unwrap_or_default();
            if self.flip == Flip::Mirror {
                (own.rotate, own.translate.x) = (0.0 - own.rotate, 0.0 - own.translate.x);
            }
            for channel in Channel::BONE {
                let curve = CurveId::bone(bone, channel);
                let is_animated = !track.span(self.frame).keys(track.keys(&curve)).is_empty();
                if channel == Channel::Rotate && armature.lattice_of(bone).is_none()
                    || is_animated
                    || own[channel] != channel.rest()
                {
                    changes.extend(KeyChange::from_rest(&batch.document, curve, self.frame, own[channel]));
                }
            }
        }
        if self.pose.is_none() && self.clipboard.is_none() && self.bones.is_none() {
            changes.extend(self.dial_keys(batch));
        }
        changes.iter().try_for_each(|change| change.apply(batch))
    }
}
