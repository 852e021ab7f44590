//! Which place on one path goes with each place on another, so that corners meet corners.

use glam::DVec2;

use super::likeness::Shape;
use super::path::Path;
use crate::geometry::lerp;

const SAMPLES: usize = 97;
/// How many samples of each path one step of the alignment may take.
const STEPS: [[usize; 2]; 5] = [[1, 1], [1, 2], [2, 1], [1, 3], [3, 1]];

pub(super) struct Warp {
    /// Shares of the first path and of the second as it is laid along the first, both rising from 0 to 1.
    knots: Vec<[f64; 2]>,
    is_reversed: bool,
    /// The share at which a closed second path is opened.
    start: f64,
}

impl Warp {
    pub fn even() -> Self {
        Self { knots: vec![[0.0; 2], [1.0; 2]], is_reversed: false, start: 0.0 }
    }

    /// Dynamic time warping, on the headings and places of the two once they are turned and scaled to agree.
    /// `direction` is given whether the better fit runs against the second path, and says whether this one does.
    pub fn new(own: &Path, other: &Path, direction: impl FnOnce(bool) -> bool) -> Self {
        let (own, other) = (Shape::<SAMPLES>::of(own), Shape::<SAMPLES>::of(other));
        let fits = own.fits(&other);
        let fit = fits[usize::from(direction(fits[0].is_reversed) != fits[0].is_reversed)];
        let radius = (SAMPLES as f64).sqrt();
        let points: [[DVec2; SAMPLES]; 2] = [
            own.points.map(|point| fit.turn.rotate(point) * radius),
            std::array::from_fn(|index| other.points[fit.sample(index, SAMPLES)] * radius),
        ];
        let headings = points.map(|points| {
            std::array::from_fn::<_, SAMPLES, _>(|at| {
                (points[(at + 1).min(SAMPLES - 1)] - points[at.saturating_sub(1)]).normalize_or_zero()
            })
        });
        let mut best = vec![[(f64::INFINITY, 0); SAMPLES]; SAMPLES];
        best[0][0].0 = 0.0;
        for (i, j) in (1..SAMPLES).flat_map(|i| (1..SAMPLES).map(move |j| (i, j))) {
            let unlike = headings[0][i].distance_squared(headings[1][j]) / 2.0
                + points[0][i].distance_squared(points[1][j]);
            for (step, [di, dj]) in STEPS.into_iter().enumerate().filter(|(_, [di, dj])| *di <= i && *dj <= j)
            {
                let cost =
                    best[i - di][j - dj].0 + unlike * (di + dj) as f64 + 0.25 * di.abs_diff(dj).pow(2) as f64;
                if cost < best[i][j].0 {
                    best[i][j] = (cost, step);
                }
            }
        }
        let back =
            |&[i, j]: &[usize; 2]| (i > 0).then(|| STEPS[best[i][j].1]).map(|[di, dj]| [i - di, j - dj]);
        let share = |sample: usize| sample as f64 / (SAMPLES - 1) as f64;
        let mut knots: Vec<_> =
            std::iter::successors(Some([SAMPLES - 1; 2]), back).map(|knot| knot.map(share)).collect();
        knots.reverse();
        Self { knots, is_reversed: fit.is_reversed, start: share(fit.start) }
    }

    fn across(&self, side: usize, share: f64) -> f64 {
        let index = self.knots.partition_point(|knot| knot[side] <= share).clamp(1, self.knots.len() - 1);
        let (from, to) = (self.knots[index - 1], self.knots[index]);
        lerp(from[1 - side], to[1 - side], (share - from[side]) / (to[side] - from[side]))
    }

    /// From the first path to the second.
    pub fn forth(&self, share: f64) -> f64 {
        let laid = self.across(0, share);
        let share = self.start + if self.is_reversed { 1.0 - laid } else { laid };
        if share > 1.0 { share - 1.0 } else { share }
    }

    pub fn back(&self, share: f64) -> f64 {
        let laid = share - self.start + f64::from(share < self.start);
        self.across(1, if self.is_reversed { 1.0 - laid } else { laid })
    }
}
