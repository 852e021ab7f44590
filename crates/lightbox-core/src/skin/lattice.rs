//! How a lattice bends the art of its part.

use glam::{DAffine2, DVec2};

use crate::Id;
use crate::document::{Armature, Lattice, Pose};
use crate::rig::Skeleton;

/// A lattice whose points have moved.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Warp {
    pub bones: Vec<Id>,
    /// From where art is stored to the grid, in cells.
    to_grid: DAffine2,
    /// How far each point has moved, where art is stored. Row by row.
    offsets: Vec<Vec<DVec2>>,
}

impl Warp {
    /// For art that is stored in the pose `start`. Nothing if no point has moved since.
    pub fn new(lattice: &Lattice, armature: &Armature, start: &Pose, now: &Pose) -> Option<Self> {
        let at = |pose: &Pose, point: &Id| pose.get(point).map_or(DVec2::ZERO, |own| own.translate);
        lattice.points.iter().flatten().find(|point| at(now, point) != at(start, point))?;
        let stored = if start.is_empty() {
            DAffine2::IDENTITY
        } else {
            Skeleton::solve(armature, start).motion(&lattice.bones[0]).transform
        };
        let cells = DVec2::new(lattice.points[0].len() as f64, lattice.points.len() as f64) - 1.0;
        let to_grid = DAffine2::from_scale(cells / (lattice.max - lattice.min))
            * DAffine2::from_translation(-lattice.min)
            * stored.inverse();
        let row = |row: &Vec<Id>| {
            row.iter().map(|point| stored.matrix2 * (at(now, point) - at(start, point))).collect()
        };
        to_grid.is_finite().then(|| Self {
            bones: lattice.bones.clone(),
            to_grid,
            offsets: lattice.points.iter().map(row).collect(),
        })
    }

    /// How far it moves a point. Beyond the grid, art goes as the nearest edge does.
    pub fn offset(&self, point: DVec2) -> DVec2 {
        let place = self.to_grid.transform_point2(point);
        along(self.offsets.len(), place.y, |row| {
            along(self.offsets[row].len(), place.x, |column| self.offsets[row][column])
        })
    }
}

/// A Catmull-Rom spline through values at 0, 1, and so on. It leaves its ends along the chords, so an even stretch stays even.
fn along(count: usize, place: f64, value: impl Fn(usize) -> DVec2) -> DVec2 {
    let place = place.clamp(0.0, count as f64 - 1.0);
    let cell = (place as usize).min(count - 2);
    let (t, from, to) = (place - cell as f64, value(cell), value(cell + 1));
    let chord = to - from;
    let leave = if cell > 0 { (to - value(cell - 1)) / 2.0 } else { chord };
    let arrive = if cell + 2 < count { (value(cell + 2) - from) / 2.0 } else { chord };
    from + chord * t + ((leave - chord) * (1.0 - t) - (arrive - chord) * t) * t * (1.0 - t)
}
