//! Dabs are bounded, binned and stamped in runs.

use std::ops::Range;

use super::{Brush, Dab, Dabs};
use crate::document::Placed;
use crate::geometry::{Rect, Segment};

/// The dabs of a stroke, or the edges of a fill, in one run. The last run may be shorter.
pub const RUN: usize = 16;

/// The stretch of a stroke that one run of dabs covers, in terms that hold in every pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// A segment, and the fraction of the way along it.
    first: (u32, f64),
    last: (u32, f64),
    /// How far from the path the dabs paint, in bind space.
    reach: f32,
}

impl Span {
    pub fn of_runs(dabs: &Dabs, brush: &Brush) -> impl Iterator<Item = Self> {
        dabs.stretches(0).map(|places| Self::of(dabs, places, brush))
    }

    /// There must be a dab among `places`.
    pub fn of(dabs: &Dabs, places: Range<usize>, brush: &Brush) -> Self {
        let (radii, Dab { segment, t, .. }) = (brush.reach(), dabs.get(places.start));
        dabs.among(places).fold(Self { first: (segment, t), last: (segment, t), reach: 0.0 }, |span, dab| {
            let place = (dab.segment, dab.t);
            Self {
                first: if place < span.first { place } else { span.first },
                last: if place > span.last { place } else { span.last },
                reach: span.reach.max(dab.radius * radii + dab.offset.length()),
            }
        })
    }

    /// The box round the run when the control points are `points`, without antialiasing.
    #[inline]
    pub fn bounds(&self, points: &[Placed]) -> Rect {
        let next = |segment: u32| (segment as usize + 1).min(points.len() - 1);
        let at = |(segment, t): (u32, f64)| {
            Segment(points[segment as usize].position, points[next(segment)].position).at(t)
        };
        let mut bounds = Rect::around([at(self.first), at(self.last)]);
        let mut width = points[self.first.0 as usize].width.abs().max(points[next(self.last.0)].width.abs());
        for point in &points[self.first.0 as usize + 1..self.last.0 as usize + 1] {
            bounds = bounds.with(point.position);
            width = width.max(point.width.abs());
        }
        bounds.grown(f64::from(self.reach * width))
    }
}
