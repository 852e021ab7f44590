//! The samples of a drag, as a dense, smooth path on the canvas.

use glam::DVec2;
use lightbox_core::document::PenPoint;

use crate::editor::Viewport;
use crate::pen::Sample;

/// A turn whose cosine is below this is a corner that the hand meant, and stays sharp.
const CORNER: f64 = 0.25;
/// How far the path may stray from the curve through the samples, in screen pixels.
const FLATNESS: f64 = 0.03;

pub(super) struct Trail {
    pub samples: Vec<PenPoint>,
    /// The size of a screen pixel on the canvas.
    pub pixel: f64,
}

impl Trail {
    pub fn new(sample: Sample, viewport: &Viewport) -> Self {
        let mut trail = Self { samples: Vec::new(), pixel: viewport.zoom().recip() };
        trail.add(sample, viewport);
        trail
    }

    pub fn add(&mut self, sample: Sample, viewport: &Viewport) {
        let tilt = viewport.to_screen().matrix2.inverse() * sample.tilt * viewport.zoom();
        let point = PenPoint {
            position: viewport.to_canvas(sample.position),
            pressure: sample.pressure.unwrap_or(1.0).clamp(0.0, 1.0),
            tilt: tilt.clamp_length_max(90.0),
        };
        if self.samples.last() != Some(&point) {
            self.samples.push(point);
        }
    }
}

/// A curve through each of `samples`, rounded so that files stay short. `pixel` is as in a `Trail`.
pub(super) fn curve_through(samples: &[PenPoint], pixel: f64) -> Vec<PenPoint> {
    let mut path = vec![samples[0]];
    for (index, ends) in samples.windows(2).enumerate() {
        let chord = ends[1].position - ends[0].position;
        let before = index.checked_sub(1).map(|before| ends[0].position - samples[before].position);
        let after = samples.get(index + 2).map(|after| after.position - ends[1].position);
        let [leaving, arriving] = [before, after].map(|neighbour| tangent(chord, neighbour) - chord);
        let bulge = (leaving.length() + arriving.length()) / 8.0;
        let steps = (bulge / (FLATNESS * pixel)).sqrt().ceil().clamp(1.0, 64.0);
        path.extend((1..=steps as u32).map(|step| {
            // A cubic Hermite curve, as its offset from the chord.
            let t = f64::from(step) / steps;
            let straight = ends[0].toward(&ends[1], t);
            PenPoint {
                position: straight.position + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t),
                ..straight
            }
        }));
    }
    let grid = if pixel < 0.5 { 1e4 } else { 1e2 };
    for point in &mut path {
        point.position = (point.position * grid).round() / grid;
        point.pressure = (point.pressure * 1e4).round() / 1e4;
        point.tilt = (point.tilt * 10.0).round() / 10.0;
    }
    path
}

/// The curve's velocity at the end of `chord` where `neighbour` joins it.
fn tangent(chord: DVec2, neighbour: Option<DVec2>) -> DVec2 {
    let (own, other) = (chord.normalize_or_zero(), neighbour.unwrap_or(chord));
    if own.dot(other.normalize_or_zero()) < CORNER {
        return chord;
    }
    // Each direction counts by its own length, so that a tiny step's jitter cannot bend a long one.
    (chord + other).normalize_or_zero() * chord.length()
}
