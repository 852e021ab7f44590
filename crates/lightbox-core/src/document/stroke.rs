use std::sync::Arc;

use glam::{DMat2, DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::SeedPath;
use crate::brush::Brush;
use crate::geometry::{Segment, Stretch};
use crate::{Color, Invalid, limits};

/// A path that a brush stamps.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub brush: Arc<Brush>,
    pub color: Color,
    pub seed: Arc<SeedPath>,
    /// Where on the seed path the control points lie, rising. The first and last give the range that this
    /// stroke covers, and every seed point between them is listed. Absent: the seed's own points.
    pub knots: Option<Arc<[f64]>>,
    /// Where the control points are now. Absent: on the seed path.
    pub placed: Option<Arc<[Placed]>>,
    pub erasures: Vec<Arc<Erasure>>,
}

/// The present position, turn and width of a control point. Written `[x, y, cos, sin, width]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(f64, f64, f32, f32, f32)", into = "(f64, f64, f32, f32, f32)")]
pub struct Placed {
    pub position: DVec2,
    /// Where the x axis of bind space now points, as a unit vector.
    pub turn: Vec2,
    /// The scale of the mark. Negative where it is mirrored.
    pub width: f32,
}

/// One pass of an eraser, in the bind space of the seed path that it masks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Erasure {
    /// x, y and radius.
    pub points: Vec<[f64; 3]>,
    pub hardness: f64,
    /// How the stroke was stretched then. The eraser was round in that stretched space.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub stretch: Stretch,
}

#[expect(clippy::len_without_is_empty, reason = "a stroke has at least one point")]
impl Stroke {
    pub fn new(brush: Arc<Brush>, color: Color, seed: Arc<SeedPath>) -> Self {
        Self { brush, color, seed, knots: None, placed: None, erasures: Vec::new() }
    }

    /// The number of control points.
    pub fn len(&self) -> usize {
        self.knots.as_ref().map_or(self.seed.len(), |knots| knots.len())
    }

    pub fn knot(&self, point: usize) -> f64 {
        self.knots.as_ref().map_or(point as f64, |knots| knots[point])
    }

    /// The control points as they lie now.
    pub fn points(&self) -> Arc<[Placed]> {
        match (&self.placed, &self.knots) {
            (Some(placed), _) => placed.clone(),
            (None, Some(knots)) => {
                knots.iter().map(|&knot| Placed::at(self.seed.at(knot).position)).collect()
            }
            (None, None) => self.seed.points.iter().map(|&[x, y, _]| Placed::at(DVec2::new(x, y))).collect(),
        }
    }

    /// How the segment from control point `point` is stretched in bind space, beyond the scale of the mark,
    /// when the control points are `points`.
    pub fn stretch(&self, points: &[Placed], point: usize) -> Stretch {
        let next = (point + 1).min(points.len() - 1);
        let step = self.seed.at(self.knot(next)).position - self.seed.at(self.knot(point)).position;
        let width = f64::from(points[point].width.abs() + points[next].width.abs()) / 2.0;
        Stretch::of(step, points[point].position.distance(points[next].position) / width)
    }

    /// Half the width of the mark at a control point, as it lies now, with scatter.
    pub fn half_width(&self, point: usize) -> f64 {
        let (pen, settings) = (self.seed.at(self.knot(point)), &self.brush.settings);
        let width = self.placed.as_ref().map_or(1.0, |placed| f64::from(placed[point].width.abs()));
        let radius = settings.diameter(pen.pressure, pen.lean()) / 2.0 * f64::from(self.brush.reach());
        (radius + settings.scatter * settings.size * std::f64::consts::FRAC_1_SQRT_2) * width
    }

    /// The greatest half width near a control point. A taper's thin end is judged by its neighbours.
    pub(crate) fn half_width_near(&self, point: usize) -> f64 {
        (point.saturating_sub(2)..self.len().min(point + 3))
            .map(|at| self.half_width(at))
            .fold(1e-6, f64::max)
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        if let Some(knots) = &self.knots {
            let in_range = knots.first().is_some_and(|&first| first >= 0.0)
                && knots.last().is_some_and(|&last| last <= self.seed.last_knot());
            Invalid::unless(in_range, "knots", "must lie on the seed path")?;
            let skips_none = knots.is_sorted_by(|a, b| a < b && *b <= a.floor() + 1.0);
            Invalid::unless(skips_none, "knots", "must rise, and include every seed point that they pass")?;
        }
        if let Some(placed) = &self.placed {
            let (given, needed) = (placed.len(), self.len());
            Invalid::unless(
                given == needed,
                "placed",
                format_args!("has {given} entries for {needed} points"),
            )?;
            Invalid::in_each("placed", placed.iter(), |point| {
                Invalid::bad_point("", point.position)?;
                Invalid::unless(point.turn.is_normalized(), "", "the turn must be a unit vector")?;
                Invalid::outside(-limits::SCALE..=limits::SCALE, "[4]", f64::from(point.width))
            })?;
        }
        Invalid::in_each("erasures", &self.erasures, |erasure| erasure.check())
    }
}

impl Placed {
    /// Unturned and unscaled.
    #[inline]
    pub fn at(position: DVec2) -> Self {
        Self { position, turn: Vec2::X, width: 1.0 }
    }

    /// Takes an offset in bind space to the same offset here.
    pub fn frame(&self) -> DMat2 {
        let (turn, width) = (self.turn.as_dvec2(), f64::from(self.width));
        DMat2::from_cols(turn * width.abs(), turn.perp() * width)
    }

    /// The point `t` of the way to `next`, turned and scaled as a dab there would be.
    pub fn toward(&self, next: &Self, t: f64) -> Self {
        let turn = self.turn + (next.turn - self.turn) * t as f32;
        let width = self.width.abs() + (next.width.abs() - self.width.abs()) * t as f32;
        Self {
            position: Segment(self.position, next.position).at(t),
            turn: if turn == self.turn { turn } else { turn.try_normalize().unwrap_or(self.turn) },
            width: width.copysign(self.width),
        }
    }
}

impl From<(f64, f64, f32, f32, f32)> for Placed {
    fn from((x, y, cos, sin, width): (f64, f64, f32, f32, f32)) -> Self {
        Self { position: DVec2::new(x, y), turn: Vec2::new(cos, sin), width }
    }
}

impl From<Placed> for (f64, f64, f32, f32, f32) {
    fn from(Placed { position, turn, width }: Placed) -> Self {
        (position.x, position.y, turn.x, turn.y, width)
    }
}

impl Erasure {
    /// How far inside the half-erased edge a point of bind space lies; negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        let (stretch, half) = (self.stretch.matrix(), (1.0 + self.hardness) / 2.0);
        let depths = self.capsules().map(|(line, [from, to])| {
            let line = Segment(stretch * (line.0 - point), stretch * (line.1 - point));
            (from + (to - from) * line.project(DVec2::ZERO)) * half - line.distance(DVec2::ZERO)
        });
        depths.fold(f64::NEG_INFINITY, f64::max)
    }

    /// Each stretch of the path with its two radii. A single point gives one of no length.
    pub fn capsules(&self) -> impl Iterator<Item = (Segment, [f64; 2])> {
        (0..self.points.len().max(2) - 1).map(|index| {
            let [x0, y0, r0] = self.points[index];
            let [x1, y1, r1] = self.points[(index + 1).min(self.points.len() - 1)];
            (Segment(DVec2::new(x0, y0), DVec2::new(x1, y1)), [r0, r1])
        })
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(!self.points.is_empty(), "points", "needs at least one point")?;
        Invalid::outside(0.0..=1.0, "hardness", self.hardness)?;
        Invalid::outside(Stretch::FACTORS.0..=Stretch::FACTORS.1, "stretch.factor", self.stretch.factor)?;
        Invalid::unless(self.stretch.along.is_normalized(), "stretch.along", "must be a unit vector")?;
        Invalid::in_each("points", &self.points, |&[x, y, radius]| {
            Invalid::bad_point("", DVec2::new(x, y))?;
            Invalid::outside(0.0..=limits::COORDINATE, "[2]", radius)
        })
    }
}
