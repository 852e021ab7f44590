//! Where a stroke's ink lies, for the tools that must find it.

use glam::DVec2;

use crate::document::Stroke;
use crate::geometry::lerp;

/// The most pixels between spots.
const STEP: f64 = 2.0;

/// A place on the centre line of a stroke.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// A control point's index, plus the fraction of the way to the next.
    pub along: f64,
    pub position: DVec2,
    /// Out to where the dab is half covered.
    pub radius: f64,
    /// How far inside an erasure the centre lies, in bind space; negative outside all.
    pub erased_by: f64,
}

/// Close spots along the whole of a stroke.
pub struct Ink(pub Vec<Spot>);

impl Ink {
    pub fn of(stroke: &Stroke) -> Self {
        let (points, settings) = (stroke.points(), &stroke.brush.settings);
        let spot = |point: usize, t: f64| {
            let next = (point + 1).min(points.len() - 1);
            let (here, pen) = (
                points[point].toward(&points[next], t),
                stroke.seed.at(lerp(stroke.knot(point), stroke.knot(next), t)),
            );
            let radius = settings.diameter(pen.pressure, pen.lean()) * (1.0 + settings.hardness) / 4.0
                * f64::from(here.width.abs());
            let depths = stroke.erasures.iter().map(|erasure| erasure.depth(pen.position));
            Spot {
                along: point as f64 + t,
                position: here.position,
                radius,
                erased_by: depths.fold(f64::NEG_INFINITY, f64::max),
            }
        };
        let between = (1..points.len()).flat_map(|next| {
            let steps =
                (points[next - 1].position.distance(points[next].position) / STEP).ceil().clamp(1.0, 4096.0);
            (0..steps as u32).map(move |step| spot(next - 1, f64::from(step) / steps))
        });
        Self(between.chain([spot(points.len() - 1, 0.0)]).collect())
    }

    /// The spots that are not erased.
    pub fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.0.iter().filter(|spot| spot.erased_by < 0.0)
    }

    /// Each pair of neighbouring spots that are not erased.
    pub fn steps(&self) -> impl Iterator<Item = &[Spot; 2]> {
        self.0.array_windows().filter(|[from, to]| from.erased_by < 0.0 && to.erased_by < 0.0)
    }
}
