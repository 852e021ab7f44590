//! Weights averaged over a neighbourhood, across marks, so that a line and its fill are smoothed alike.

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;

use super::refine::segment_ends;
use crate::document::{Mark, Row};
use crate::geometry::{Rect, Segment};

pub(crate) struct Blur<'a> {
    cell: f64,
    sums: FxHashMap<I64Vec2, Row<'a>>,
}

impl<'a> Blur<'a> {
    /// Holds for points within `zone`, where the marks are stored. Each length of line counts equally, and
    /// reaches about two cells.
    pub fn new(marks: impl Iterator<Item = &'a Mark>, zone: Rect, cell: f64) -> Self {
        let (zone, mut sums) = (zone.grown(3.0 * cell), FxHashMap::<_, Row>::default());
        for (mark, weights) in marks.filter_map(|mark| Some((mark, mark.weights.as_ref()?))) {
            let points = mark.form.positions();
            for (from, to) in segment_ends(&mark.form).into_iter().enumerate() {
                let segment = Segment(points[from], points[to]);
                let steps = if segment.bounds().overlaps(zone) {
                    (segment.length() / cell * 2.0).ceil().min(1e4)
                } else {
                    0.0
                };
                for t in (0..steps as u32).map(|step| (f64::from(step) + 0.5) / steps) {
                    let (row, place) = (weights.at(from).toward(&weights.at(to), t), segment.at(t) / cell);
                    for corner in
                        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| place.floor() + step)
                    {
                        let share = (1.0 - (corner - place).abs()).element_product();
                        sums.entry(corner.as_i64vec2())
                            .or_default()
                            .add(&row, share * segment.length() / steps);
                    }
                }
            }
        }
        Self { cell, sums }
    }

    /// Read through a quadratic B-spline. Nothing far from all bound art.
    pub fn at(&self, point: DVec2) -> Option<Row<'a>> {
        let spline = |x: f64| if x < 0.5 { 0.75 - x * x } else { (1.5 - x) * (1.5 - x) / 2.0 };
        let (place, mut row) = (point / self.cell, Row::default());
        for corner in
            (0..9).map(|at| place.round() + DVec2::new(f64::from(at % 3 - 1), f64::from(at / 3 - 1)))
        {
            if let Some(sum) = self.sums.get(&corner.as_i64vec2()) {
                row.add(sum, (corner - place).abs().map(spline).element_product());
            }
        }
        row.normalized()
    }
}
