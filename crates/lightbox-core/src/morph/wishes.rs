//! A least-squares problem over points, in time that grows with their number however tangled they are.
//!
//! Factoring wishes that cross from line to line fills the matrix in. Where there are many, only their diagonal is
//! factored, and that factor preconditions a fixed number of conjugate gradient steps on the whole problem.

use faer::linalg::solvers::Solve;
use faer::sparse::{SparseColMat, Triplet};
use faer::{Mat, Side};
use glam::DVec2;

const STEPS: usize = 48;

/// That a sum of points, each times its factor, be `lack`. Unused terms have a factor of 0.
pub(super) struct Wish {
    pub terms: [(usize, f64); 3],
    pub lack: DVec2,
    pub weight: f64,
    pub is_factored: bool,
}

impl Wish {
    fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        self.terms.into_iter().filter(|term| term.1 != 0.0)
    }
}

/// The `count` points that suit the wishes best. Nothing if they do not settle every point.
pub(super) fn best_points(count: usize, wishes: &[Wish]) -> Option<Vec<DVec2>> {
    let mut entries = Vec::with_capacity(3 * wishes.len());
    for wish in wishes {
        for (row, own) in wish.terms() {
            let lower = wish.terms().filter(|&(column, _)| column == row || column < row && wish.is_factored);
            entries.extend(lower.map(|(column, other)| Triplet::new(row, column, own * other * wish.weight)));
        }
    }
    let factor =
        SparseColMat::try_new_from_triplets(count, count, &entries).ok()?.sp_cholesky(Side::Lower).ok()?;
    let solved = |pulls: &[DVec2]| {
        let mut sides = Mat::from_fn(count, 2, |point, axis| pulls[point][axis]);
        factor.solve_in_place(&mut sides);
        Vec::from_iter((0..count).map(|point| DVec2::new(sides[(point, 0)], sides[(point, 1)])))
    };
    let pulls = |lack: &dyn Fn(&Wish) -> DVec2| {
        let mut pulls = vec![DVec2::ZERO; count];
        for wish in wishes {
            let pull = lack(wish) * wish.weight;
            wish.terms.iter().for_each(|&(point, factor)| pulls[point] += pull * factor);
        }
        pulls
    };
    let mut left = pulls(&|wish| wish.lack);
    if wishes.iter().all(|wish| wish.is_factored) {
        return Some(solved(&left));
    }
    let dot = |a: &[DVec2], b: &[DVec2]| {
        a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f64>().max(f64::MIN_POSITIVE)
    };
    let (mut points, mut way, mut before) =
        (vec![DVec2::ZERO; count], vec![DVec2::ZERO; count], f64::INFINITY);
    for _ in 0..STEPS {
        let rough = solved(&left);
        let size = dot(&rough, &left);
        way.iter_mut().zip(rough).for_each(|(way, rough)| *way = rough + *way * (size / before));
        let eased = pulls(&|wish| wish.terms.iter().map(|&(point, factor)| way[point] * factor).sum());
        let step = size / dot(&way, &eased);
        for point in 0..count {
            points[point] += way[point] * step;
            left[point] -= eased[point] * step;
        }
        before = size;
    }
    Some(points)
}
