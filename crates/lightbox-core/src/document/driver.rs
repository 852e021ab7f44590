//! A number, and what follows it: drawn fixes and poses at its stops, and depths and symbols by steps.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Pose, is_default};
use crate::Id;

/// Its *reading* is a point, whose y is 0 unless it is a pad.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Driver {
    pub id: Id,
    pub input: Input,
    /// Rising by x, then y.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stops: Vec<Stop>,
    /// By bone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub depths: BTreeMap<Id, Steps<f64>>,
    /// By swap.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub symbols: BTreeMap<Id, Steps<Id>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Input {
    /// The bone's solved turn from the bind pose, against its parent.
    Joint(Id),
    Dial(Dial),
}

/// A number that is keyed, or if it has a range along y too, a pad.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dial {
    pub min: DVec2,
    pub max: DVec2,
    /// Where the window shows its control on the canvas.
    pub at: DVec2,
}

impl Dial {
    pub fn is_pad(&self) -> bool {
        self.min.y < self.max.y
    }
}

/// A reading at which marks have been redrawn, or bones posed. Marks name it in their fixes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// Unique in the document.
    pub id: Id,
    pub at: DVec2,
    /// What is added to these bones' keys.
    #[serde(default, skip_serializing_if = "Pose::is_empty")]
    pub bones: Pose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Axis {
    #[default]
    X,
    Y,
}

/// A step function of a reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Steps<T> {
    #[serde(default, skip_serializing_if = "is_default")]
    pub axis: Axis,
    /// Each holds from its reading on. They rise.
    pub steps: Vec<(f64, T)>,
}

impl<T> Steps<T> {
    /// Nothing below the first step.
    pub fn at(&self, reading: DVec2) -> Option<&T> {
        self.steps.iter().rfind(|step| step.0 <= reading[self.axis as usize]).map(|step| &step.1)
    }
}

impl Driver {
    pub fn joint(&self) -> Option<&Id> {
        if let Input::Joint(bone) = &self.input { Some(bone) } else { None }
    }

    pub fn dial(&self) -> Option<&Dial> {
        if let Input::Dial(dial) = &self.input { Some(dial) } else { None }
    }

    /// The nearest reading that it can have.
    pub fn clamped(&self, reading: DVec2) -> DVec2 {
        self.dial().map_or(reading.with_y(0.0), |dial| reading.clamp(dial.min, dial.max))
    }

    /// Its reading in the bind pose, where no stop has any effect.
    pub fn rest(&self) -> DVec2 {
        self.clamped(DVec2::ZERO)
    }

    /// Whether any stop poses a bone.
    pub fn poses(&self) -> bool {
        self.stops.iter().any(|stop| !stop.bones.is_empty())
    }

    /// Along which axes a reading is away from rest.
    pub(crate) fn axes_of(&self, reading: DVec2) -> [bool; 2] {
        reading.cmpne(self.rest()).into()
    }

    /// The stops that count at a reading, and how much. Each is 1 at itself and falls evenly to 0 at its neighbours and
    /// at rest; the outermost holds beyond itself. On a pad, the stops along each axis do so apart and add up, and
    /// those off both axes correct that sum.
    pub fn blend(&self, reading: DVec2) -> impl Iterator<Item = (&Stop, f64)> {
        let share = move |stop: &Stop, axis: usize| {
            let peers = self.stops.iter().filter(|peer| self.axes_of(peer.at) == self.axes_of(stop.at));
            let (own, now) = (stop.at[axis], reading[axis]);
            let places = peers.map(|peer| peer.at[axis]).chain([self.rest()[axis]]);
            let shares = places
                .filter(|place| (place - own) * (now - own) > 0.0)
                .map(|place| (place - now) / (place - own));
            shares.fold(1.0, f64::min).max(0.0)
        };
        let weight = move |stop: &Stop| {
            (0..2).filter(|&axis| self.axes_of(stop.at)[axis]).map(|axis| share(stop, axis)).product::<f64>()
        };
        self.stops.iter().map(move |stop| (stop, weight(stop))).filter(|&(_, weight)| weight > 0.0)
    }
}
