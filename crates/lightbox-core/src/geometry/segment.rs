use glam::DVec2;

use super::Rect;

/// A straight line between two points, which may coincide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment(pub DVec2, pub DVec2);

impl Segment {
    #[inline]
    pub fn at(self, t: f64) -> DVec2 {
        self.0 + (self.1 - self.0) * t
    }

    pub fn length(self) -> f64 {
        self.0.distance(self.1)
    }

    /// Even points from the start, at most `step` apart, without the end.
    pub fn steps(self, step: f64) -> impl Iterator<Item = DVec2> {
        let steps = (self.length() / step).ceil().clamp(1.0, 1e6);
        (0..steps as u32).map(move |index| self.at(f64::from(index) / steps))
    }

    pub fn bounds(self) -> Rect {
        Rect::around([self.0, self.1])
    }

    /// How far along, from 0 to 1, the point nearest `point` lies. A zero length gives 0.
    pub fn project(self, point: DVec2) -> f64 {
        let along = self.1 - self.0;
        let squared = along.length_squared();
        if squared > 0.0 { ((point - self.0).dot(along) / squared).clamp(0.0, 1.0) } else { 0.0 }
    }

    pub fn distance(self, point: DVec2) -> f64 {
        self.at(self.project(point)).distance(point)
    }

    /// How far along this segment `other` crosses it. Parallel segments never cross.
    pub fn crossing(self, other: Self) -> Option<f64> {
        let (along, across, between) = (self.1 - self.0, other.1 - other.0, other.0 - self.0);
        let area = along.perp_dot(across);
        let (t, s) = (between.perp_dot(across) / area, between.perp_dot(along) / area);
        ((0.0..=1.0).contains(&t) && (0.0..=1.0).contains(&s)).then_some(t)
    }

    /// The least distance between the two segments.
    pub fn gap(self, other: Self) -> f64 {
        if self.crossing(other).is_some() {
            return 0.0;
        }
        let ends =
            [self.distance(other.0), self.distance(other.1), other.distance(self.0), other.distance(self.1)];
        ends.into_iter().fold(f64::INFINITY, f64::min)
    }
}

/// The place on a list of segments that lies nearest some point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    pub index: usize,
    pub t: f64,
    pub distance: f64,
}

/// The first of the places nearest `point`, or nothing when there is no segment.
pub fn nearest_on(segments: impl IntoIterator<Item = Segment>, point: DVec2) -> Option<Nearest> {
    let places = segments.into_iter().enumerate().map(|(index, segment)| {
        let t = segment.project(point);
        (index, t, segment.at(t).distance_squared(point))
    });
    let (index, t, squared) = places.reduce(|best, next| if next.2 < best.2 { next } else { best })?;
    Some(Nearest { index, t, distance: squared.sqrt() })
}
