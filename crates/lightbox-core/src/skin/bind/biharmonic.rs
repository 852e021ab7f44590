//! Bounded biharmonic weights (Jacobson, Baran, Popović and Sorkine, 2011): the weight of a bone has the least
//! squared Laplacian of all that are 1 on it, 0 on the other bones, and from 0 to 1 between.
//!
//! As in the paper, each bone is solved alone and the sums are scaled to 1 afterward.

use faer::linalg::solvers::Solve;
use faer::sparse::{SparseColMat, Triplet};
use faer::{Mat, Side};

use crate::geometry::Triangles;

/// The bounds that hold settle within this many rounds, or so nearly that clamping does the rest.
const MOST_ROUNDS: usize = 24;
/// A weight that falls this near a bound counts as on it.
const NEAR: f64 = 1e-5;

/// The matrix `L M⁻¹ L` of the cotangent Laplacian `L` and the lumped masses `M`, as a list for each row.
pub(super) struct Energy(Vec<Vec<(usize, f64)>>);

impl Energy {
    pub fn of(mesh: &Triangles) -> Self {
        fn add(row: &mut Vec<(usize, f64)>, column: usize, value: f64) {
            match row.iter_mut().find(|entry| entry.0 == column) {
                Some(entry) => entry.1 += value,
                None => row.push((column, value)),
            }
        }
        let count = mesh.points.len();
        let (mut laplacian, mut masses) = (vec![Vec::new(); count], vec![0.0; count]);
        for (index, corners) in mesh.corners.iter().enumerate() {
            let points = mesh.triangle(index);
            for at in 0..3 {
                let (next, last) = ((at + 1) % 3, (at + 2) % 3);
                let (a, b) = (points[next] - points[at], points[last] - points[at]);
                // A sliver would make the matrix too stiff to factor.
                let twice_area =
                    a.perp_dot(b).max(1e-3 * a.length_squared().max(b.length_squared())).max(1e-12);
                let pull = a.dot(b) / twice_area / 2.0;
                masses[corners[at]] += twice_area / 6.0;
                for (from, to) in [(corners[next], corners[last]), (corners[last], corners[next])] {
                    add(&mut laplacian[from], to, -pull);
                    add(&mut laplacian[from], from, pull);
                }
            }
        }
        let squared = |own: &Vec<(usize, f64)>| {
            let mut row = Vec::new();
            for &(via, first) in own {
                laplacian[via]
                    .iter()
                    .for_each(|&(to, second)| add(&mut row, to, first * second / masses[via]));
            }
            row
        };
        Self(laplacian.iter().map(squared).collect())
    }

    /// The weight at each vertex. `given` holds those that are fixed, which every piece of the mesh must have.
    /// `start` is the least without bounds.
    ///
    /// This is the primal-dual active set method: solve with some vertices held at a bound, hold those that
    /// overshoot, and let go of those that the energy pulls inward.
    pub fn bounded(&self, given: &[Option<f64>], start: Vec<f64>) -> Vec<f64> {
        let (mut weights, mut held) = (start, given.to_vec());
        for _ in 0..MOST_ROUNDS {
            let slope = |vertex: usize| {
                self.0[vertex].iter().map(|&(other, value)| value * weights[other]).sum::<f64>()
            };
            let is_pulled = |vertex: usize, inward: f64| {
                let own = self.0[vertex].iter().find(|entry| entry.0 == vertex).map_or(0.0, |entry| entry.1);
                -slope(vertex) * inward > own * NEAR
            };
            let next = |vertex: usize| match held[vertex] {
                bound if given[vertex].is_some() => bound,
                Some(bound) => Some(bound).filter(|bound| !is_pulled(vertex, 1.0 - 2.0 * bound)),
                None if weights[vertex] < NEAR / 2.0 => Some(0.0),
                None => (weights[vertex] > 1.0 - NEAR / 2.0).then_some(1.0),
            };
            let next: Vec<_> = (0..weights.len()).map(next).collect();
            if next == held {
                break;
            }
            held = next;
            let Some(mut solved) = self.unbounded(&[&held]) else { break };
            weights = solved.remove(0);
        }
        weights.into_iter().map(|weight| weight.clamp(0.0, 1.0)).collect()
    }

    /// The least for each list of given values. All lists must give the same vertices. Nothing if the mesh is
    /// too degenerate to solve on.
    pub fn unbounded(&self, lists: &[&[Option<f64>]]) -> Option<Vec<Vec<f64>>> {
        let free: Vec<usize> = (0..self.0.len()).filter(|&vertex| lists[0][vertex].is_none()).collect();
        let mut places = vec![None; self.0.len()];
        free.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = Some(place));
        let (mut entries, mut sides) = (Vec::new(), Mat::<f64>::zeros(free.len(), lists.len()));
        for (row, &vertex) in free.iter().enumerate() {
            for &(other, value) in &self.0[vertex] {
                match places[other] {
                    Some(column) if column < row => {}
                    Some(column) => entries.push(Triplet::new(
                        column,
                        row,
                        value * if column == row { 1.0 + 1e-13 } else { 1.0 },
                    )),
                    None => (0..lists.len())
                        .for_each(|list| sides[(row, list)] -= value * lists[list][other].unwrap_or(0.0)),
                }
            }
        }
        if !free.is_empty() {
            let matrix = SparseColMat::try_new_from_triplets(free.len(), free.len(), &entries).ok()?;
            matrix.sp_cholesky(Side::Lower).ok()?.solve_in_place(&mut sides);
        }
        let solution = |(list, given): (usize, &&[Option<f64>])| {
            given
                .iter()
                .zip(&places)
                .map(|(given, place)| place.map_or(given.unwrap_or(0.0), |row| sides[(row, list)]))
                .collect()
        };
        Some(lists.iter().enumerate().map(solution).collect())
    }
}
