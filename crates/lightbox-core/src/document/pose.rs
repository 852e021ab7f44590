use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Channel;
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
    pub fn toward(mut self, other: &Self, t: f64) -> Self {
        Channel::BONE
            .into_iter()
            .for_each(|channel| self[channel] = crate::geometry::lerp(self[channel], other[channel], t));
        self
    }

    /// With a driver's offset on top.
    pub fn plus(self, offset: &Self) -> Self {
        Self {
            rotate: self.rotate + offset.rotate,
            translate: self.translate + offset.translate,
            scale: self.scale * offset.scale,
        }
    }

    /// Undoes `plus`, except along an axis that the offset squashes flat.
    pub fn minus(self, offset: &Self) -> Self {
        let scale = self.scale / offset.scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
        Self { rotate: self.rotate - offset.rotate, translate: self.translate - offset.translate, scale }
    }

    /// Whether `check` would pass.
    #[inline]
    pub(crate) fn is_sound(&self) -> bool {
        Channel::BONE.into_iter().all(|channel| channel.range().contains(&self[channel]))
    }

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

/// Takes one of `Channel::BONE`.
impl Index<Channel> for BonePose {
    type Output = f64;

    fn index(&self, channel: Channel) -> &f64 {
        [&self.rotate, &self.translate.x, &self.translate.y, &self.scale.x, &self.scale.y][channel as usize]
    }
}

impl IndexMut<Channel> for BonePose {
    fn index_mut(&mut self, channel: Channel) -> &mut f64 {
        match channel {
            Channel::Rotate => &mut self.rotate,
            Channel::X | Channel::Y => &mut self.translate[channel as usize - 1],
            _ => &mut self.scale[channel as usize - 3],
        }
    }
}
