use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Armature;
use crate::{Id, Invalid};

/// A grid that bends a part in bind space, before the bones move it. Its points are control bones, so they are keyed,
/// driven and kept in poses as any other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    pub id: Id,
    /// It bends art by the share of its weight that these have.
    pub bones: Vec<Id>,
    /// The corners of the grid in the bind pose.
    pub min: DVec2,
    pub max: DVec2,
    /// Row by row from the top, each from the left.
    pub points: Vec<Vec<Id>>,
}

impl Lattice {
    /// How many points a side can have.
    pub const SIDES: std::ops::RangeInclusive<usize> = 2..=12;

    pub(crate) fn check(&self, armature: &Armature) -> Result<(), Invalid> {
        Invalid::unless(!self.bones.is_empty(), "bones", "needs at least one bone")?;
        self.bones
            .iter()
            .chain(self.points.iter().flatten())
            .try_for_each(|bone| armature.require("bones", bone).map(drop))?;
        Invalid::bad_point("min", self.min).and(Invalid::bad_point("max", self.max))?;
        Invalid::unless(self.min.cmplt(self.max).all(), "max", "must lie right of `min` and below it")?;
        Invalid::outside(Self::SIDES, "rows", self.points.len())?;
        Invalid::outside(Self::SIDES, "columns", self.points[0].len())?;
        Invalid::unless(
            self.points.iter().all(|row| row.len() == self.points[0].len()),
            "points",
            "the rows must be equally long",
        )
    }
}

impl Armature {
    /// The lattice that has this bone as one of its points.
    pub fn lattice_of(&self, bone: &Id) -> Option<&Lattice> {
        self.lattices.iter().find(|lattice| lattice.points.iter().any(|row| row.contains(bone)))
    }
}
