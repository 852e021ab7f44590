//! From a set of cells to smooth contours.

use glam::{DVec2, IVec2};

use super::grid::Grid;
use crate::geometry::Segment;
use crate::geometry::contour::Contour;

/// Outlines run clockwise and holes against them. They stray from the smoothed border by at most `tolerance`.
pub(crate) fn trace(grid: &Grid, tolerance: f64, is_inside: impl Fn(usize) -> bool) -> Vec<Contour> {
    let size = IVec2::new(grid.width as i32, grid.height as i32);
    let index = |cell: IVec2| (cell.y * size.x + cell.x) as usize;
    let has = |cell: IVec2| cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all() && is_inside(index(cell));
    let (mut top_is_traced, mut contours) = (vec![false; grid.width * grid.height], Vec::new());
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        if !has(start) || has(start - IVec2::Y) || top_is_traced[index(start)] {
            continue;
        }
        // Walk along the sides of cells, with the inside on the right.
        let (mut cell, mut heading, mut border) = (start, IVec2::X, Vec::new());
        loop {
            let outward = -heading.perp();
            top_is_traced[index(cell)] |= heading == IVec2::X;
            border.push(cell.as_dvec2() + 0.5 + outward.as_dvec2() * 0.5);
            (cell, heading) = match (has(cell + heading), has(cell + heading + outward)) {
                (false, _) => (cell, heading.perp()),
                (true, false) => (cell + heading, heading),
                (true, true) => (cell + heading + outward, outward),
            };
            if (cell, heading) == (start, IVec2::X) {
                break;
            }
        }
        let contour = simplified(&smoothed(&border, size.as_dvec2()), tolerance);
        if contour.len() >= 3 {
            contours.push(contour);
        }
    }
    contours
}

/// Evens out the steps. Points on the edge of the grid go a little beyond it, so that its corners are filled.
fn smoothed(border: &[DVec2], size: DVec2) -> Vec<DVec2> {
    let beyond = |point: DVec2| {
        DVec2::select(
            point.cmpge(size),
            DVec2::ONE,
            DVec2::select(point.cmple(DVec2::ZERO), -DVec2::ONE, DVec2::ZERO),
        )
    };
    let mean = |at: usize| {
        (0..5).map(|step| border[(at + 2 * border.len() + step - 2) % border.len()]).sum::<DVec2>() / 5.0
    };
    let point = |at: usize| {
        if beyond(border[at]) == DVec2::ZERO { mean(at) } else { border[at] + beyond(border[at]) }
    };
    (0..=border.len()).map(|at| point(at % border.len())).collect()
}

/// Douglas and Peucker's simplification. The result leaves out the last point, which in a loop is the first again.
pub(crate) fn simplified(points: &[DVec2], tolerance: f64) -> Contour {
    let (mut kept, mut pending) = (Vec::new(), vec![(0, points.len() - 1)]);
    while let Some((from, to)) = pending.pop() {
        let strays = (from + 1..to).map(|at| (at, Segment(points[from], points[to]).distance(points[at])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, distance)| distance > tolerance) {
            Some((farthest, _)) => pending.extend([(farthest, to), (from, farthest)]),
            None => kept.push(points[from]),
        }
    }
    kept
}
