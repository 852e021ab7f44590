use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::geometry::{Segment, lerp};
use crate::{Invalid, limits};

/// The pen at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PenPoint {
    pub position: DVec2,
    /// From 0 to 1.
    pub pressure: f64,
    /// Degrees from upright toward +x and toward +y.
    pub tilt: DVec2,
}

impl PenPoint {
    /// 0 for an upright pen and 1 for one that lies flat.
    #[inline]
    pub fn lean(&self) -> f64 {
        if self.tilt == DVec2::ZERO { 0.0 } else { (self.tilt.length() / 90.0).min(1.0) }
    }

    #[inline]
    pub fn toward(&self, other: &Self, t: f64) -> Self {
        Self {
            position: Segment(self.position, other.position).at(t),
            pressure: lerp(self.pressure, other.pressure, t),
            tilt: Segment(self.tilt, other.tilt).at(t),
        }
    }
}

/// The points of a stroke as they were drawn. They fix its dabs for good, so no edit changes them.
///
/// A place on the path is a *knot*: the index of a point, plus the fraction of the way to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeedPath {
    /// x, y and pressure.
    pub points: Vec<[f64; 3]>,
    /// One for each point, or none at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tilt: Vec<DVec2>,
}

#[expect(clippy::len_without_is_empty, reason = "a path has at least one point")]
impl SeedPath {
    /// The checked path of a tool, which an edit gives in its field `path`.
    pub(crate) fn of_path(points: &[[f64; 3]]) -> Result<Self, Invalid> {
        let path = Self { points: points.to_vec(), tilt: Vec::new() };
        path.check()
            .map_err(|error| Invalid { field: error.field.replacen("points", "path", 1), ..error })?;
        Ok(path)
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn last_knot(&self) -> f64 {
        (self.len() - 1) as f64
    }

    #[inline]
    pub fn point(&self, index: usize) -> PenPoint {
        let [x, y, pressure] = self.points[index];
        PenPoint {
            position: DVec2::new(x, y),
            pressure,
            tilt: self.tilt.get(index).copied().unwrap_or_default(),
        }
    }

    /// The index of the point at or before `knot`, and the fraction beyond it.
    pub fn split(&self, knot: f64) -> (usize, f64) {
        let index = (knot as usize).min(self.len() - 1);
        (index, knot - index as f64)
    }

    pub fn at(&self, knot: f64) -> PenPoint {
        let (index, t) = self.split(knot);
        self.between(index, t)
    }

    #[inline]
    pub(crate) fn between(&self, index: usize, t: f64) -> PenPoint {
        self.point(index).toward(&self.point((index + 1).min(self.len() - 1)), t)
    }

    /// From point `index` to the next; zero at the end.
    pub(crate) fn heading(&self, index: usize) -> DVec2 {
        self.point((index + 1).min(self.len() - 1)).position - self.point(index).position
    }

    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(!self.points.is_empty(), "points", "needs at least one point")?;
        Invalid::in_each("points", &self.points, |&[x, y, pressure]| {
            Invalid::bad_point("", DVec2::new(x, y))?;
            let in_range = (0.0..=1.0).contains(&pressure);
            Invalid::unless(in_range, "", format_args!("the pressure must be from 0 to 1, not {pressure}"))
        })?;
        let (tilts, points) = (self.tilt.len(), self.len());
        let one_each = tilts == 0 || tilts == points;
        Invalid::unless(one_each, "tilt", format_args!("has {tilts} entries for {points} points"))?;
        Invalid::in_each("tilt", &self.tilt, |tilt| {
            Invalid::unless(tilt.abs().cmple(DVec2::splat(90.0)).all(), "", "must be from -90 to 90 degrees")
        })?;
        let length: f64 = (0..points).map(|index| self.heading(index).length()).sum();
        let most = limits::STROKE_LENGTH;
        Invalid::unless(
            length <= most,
            "points",
            format_args!("the path is {length:.0} px long; the most is {most}"),
        )
    }
}
