//! One animated number: what it belongs to, and its keys.

use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Armature, is_default};
use crate::animate::Ease;
use crate::{Id, Invalid, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Channel {
    Rotate,
    X,
    Y,
    Along,
    Across,
    PanX,
    PanY,
    Zoom,
    Roll,
    Mix,
    Bend,
    Parent,
    Value,
    ValueY,
    Depth,
    Symbol,
}

impl Channel {
    pub const BONE: [Self; 5] = [Self::Rotate, Self::X, Self::Y, Self::Along, Self::Across];
    pub const CAMERA: [Self; 4] = [Self::PanX, Self::PanY, Self::Zoom, Self::Roll];

    pub const CONSTRAINT: [Self; 3] = [Self::Mix, Self::Bend, Self::Parent];

    pub const DIAL: [Self; 2] = [Self::Value, Self::ValueY];

    /// Whether it changes only at its keys, whatever their ease.
    pub fn holds(self) -> bool {
        matches!(self, Self::Depth | Self::Symbol)
    }

    /// Its value with no key, unless a constraint or a dial has a setting for it. A symbol of -1 is left to the drivers.
    pub fn rest(self) -> f64 {
        f64::from(matches!(self, Self::Along | Self::Across | Self::Zoom)) - f64::from(self == Self::Symbol)
    }

    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Rotate | Self::Roll => -limits::ANGLE..=limits::ANGLE,
            Self::X | Self::Y | Self::PanX | Self::PanY | Self::Value | Self::ValueY => {
                -limits::COORDINATE..=limits::COORDINATE
            }
            Self::Along | Self::Across => -limits::SCALE..=limits::SCALE,
            Self::Mix => 0.0..=1.0,
            Self::Depth => -limits::DEPTH..=limits::DEPTH,
            Self::Symbol => -1.0..=1e4,
            Self::Bend => -1.0..=1.0,
            Self::Parent => 0.0..=1e4,
            Self::Zoom => limits::CAMERA_ZOOM.recip()..=limits::CAMERA_ZOOM,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CurveId {
    /// The bone, constraint, dial or swap, or nothing for the camera.
    pub of: Option<Id>,
    pub channel: Channel,
}

impl CurveId {
    pub fn bone(bone: &Id, channel: Channel) -> Self {
        Self { of: Some(bone.clone()), channel }
    }

    pub fn camera(channel: Channel) -> Self {
        Self { of: None, channel }
    }

    /// Its value where it has no key.
    pub fn rest(&self, armature: &Armature) -> f64 {
        let setting = self.of.as_ref().and_then(|id| match self.channel {
            Channel::Value | Channel::ValueY => {
                Some(armature.driver(id)?.rest()[usize::from(self.channel == Channel::ValueY)])
            }
            Channel::Mix | Channel::Bend | Channel::Parent => {
                Some(armature.constraint(id)?.setting(self.channel))
            }
            _ => None,
        });
        setting.unwrap_or(self.channel.rest())
    }

    pub(crate) fn check(&self, armature: &Armature) -> Result<(), Invalid> {
        match (&self.of, Channel::CAMERA.contains(&self.channel)) {
            (Some(id), _) if Channel::CONSTRAINT.contains(&self.channel) => {
                armature.require_constraint("of", id).map(drop)
            }
            (Some(id), _) if Channel::DIAL.contains(&self.channel) => {
                let dial = armature.require_driver("of", id)?.dial();
                let dial = dial.ok_or_else(|| {
                    Invalid::new("of", format_args!("{id:?} reads a joint, and only a dial is keyed"))
                })?;
                Invalid::unless(
                    self.channel == Channel::Value || dial.is_pad(),
                    "channel",
                    "only a pad has a y",
                )
            }
            (Some(id), _) if self.channel == Channel::Symbol => armature.require_swap("of", id).map(drop),
            (Some(bone), false) => armature.require("of", bone).map(drop),
            (None, true) => Ok(()),
            (None, false) => {
                Err(Invalid::new("of", "must name a bone, constraint, dial or swap for this channel"))
            }
            (Some(_), true) => Err(Invalid::new("of", "must be left out for a channel of the camera")),
        }
    }
}

impl fmt::Display for CurveId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.of {
            Some(bone) => write!(formatter, "{bone:?}"),
            None => formatter.write_str("the camera"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub frame: u32,
    pub value: f64,
    /// The way toward the next key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ease: Ease,
    /// In place of what the ease of the key before gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrive: Option<Handle>,
    /// In place of what `ease` gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leave: Option<Handle>,
}

/// One side of a key on a Bézier curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Handle {
    /// The change of the value in one frame.
    pub slope: f64,
    /// Its length, as a share of the time to the neighbouring key.
    #[serde(default = "third")]
    pub reach: f64,
}

fn third() -> f64 {
    1.0 / 3.0
}

impl Handle {
    pub const REACHES: RangeInclusive<f64> = 0.01..=1.0;

    pub fn of(slope: f64) -> Self {
        Self { slope, reach: third() }
    }
}

impl Key {
    pub fn new(frame: u32, value: f64, ease: Ease) -> Self {
        Self { frame, value, ease, arrive: None, leave: None }
    }

    pub(crate) fn check(&self, channel: Channel) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        Invalid::outside(channel.range(), "value", self.value)?;
        [("arrive", self.arrive), ("leave", self.leave)].into_iter().try_for_each(|(side, handle)| {
            let Some(Handle { slope, reach }) = handle else { return Ok(()) };
            let checked = Invalid::outside(-1e12..=1e12, "slope", slope);
            checked.and(Invalid::outside(Handle::REACHES, "reach", reach)).map_err(|error| error.within(side))
        })
    }
}
