//! Spaces dabs along a stroke's seed path.
//!
//! The walk always starts at the head of the seed path and looks only behind itself. So a cut piece keeps
//! the whole stroke's spacing phase, and a growing stroke keeps the dabs that it already has.

use std::ops::Range;
use std::sync::Arc;

use super::dynamics::Touch;
use super::{Brush, Dabs, Span};
use crate::Color;
use crate::document::{PenPoint, SeedPath, Stroke};
use crate::geometry::lerp;

/// The least step between dabs, in pixels.
pub(crate) const LEAST_GAP: f64 = 0.5;

/// A stroke's dabs in bind space. They depend on neither its pose nor its placement.
#[derive(Debug)]
pub struct Walk {
    pub brush: Arc<Brush>,
    pub dabs: Dabs,
    /// One for each run of `dabs`.
    pub(crate) spans: Vec<Span>,
    /// The length in bind space from each control point to the next.
    pub(crate) lengths: Vec<f64>,
    pub seed: Arc<SeedPath>,
    knots: Option<Arc<[f64]>>,
    color: Color,
    detailed: bool,
    /// How far along the seed path each of its points lies.
    seed_arcs: Vec<f64>,
    /// How far along the seed path each control point lies.
    arcs: Vec<f64>,
    /// How far along the seed path each of its dabs lies, and where the next would.
    stations: Vec<f64>,
}

impl Walk {
    /// The dabs have details if the brush needs them or `detailed` asks for them.
    pub fn new(stroke: &Stroke, detailed: bool) -> Self {
        let (seed, brush) = (&stroke.seed, &stroke.brush);
        let seed_arcs = measure(seed, brush);
        let arc_of = |knot: f64| {
            let (index, t) = seed.split(knot);
            seed_arcs.get(index + 1).map_or(seed_arcs[index], |&next| lerp(seed_arcs[index], next, t))
        };
        let arcs = (0..stroke.len()).map(|point| arc_of(stroke.knot(point))).collect();
        let position = |point: usize| seed.at(stroke.knot(point)).position;
        let mut walk = Self {
            brush: brush.clone(),
            dabs: Dabs::default(),
            spans: Vec::new(),
            lengths: (1..stroke.len()).map(|point| position(point - 1).distance(position(point))).collect(),
            seed: seed.clone(),
            knots: stroke.knots.clone(),
            color: stroke.color,
            detailed: detailed || brush.is_shaped() || brush.is_tinted() || brush.grain().is_some(),
            seed_arcs,
            arcs,
            stations: Vec::new(),
        };
        walk.stations = walk.find_stations();
        let mut dabs = Dabs::with_capacity(walk.stations.iter().filter(|&&arc| walk.owns(arc)).count());
        let mut cursor = Cursor::default();
        for &arc in walk.stations.iter().filter(|&&arc| walk.owns(arc)) {
            walk.stamp(arc, &mut cursor, &mut dabs);
        }
        walk.spans = Span::of_runs(&dabs, brush).collect();
        walk.dabs = dabs;
        walk
    }

    /// Adds the dabs that lie on `segment` at odd multiples of `1 / 2^level` of the way from each dab to
    /// the next. Like all dabs, they are fixed in bind space.
    pub(crate) fn add_infill(&self, segment: usize, level: u32, into: &mut Dabs) {
        let span: Range<f64> = self.arcs[segment]..self.arcs[segment + 1];
        let first = self.stations.partition_point(|&arc| arc <= span.start).saturating_sub(1);
        let seed = self.seed_arcs.partition_point(|&arc| arc <= span.start).saturating_sub(1);
        let mut cursor = Cursor { seed, control: segment };
        let parts = 1u32 << level;
        for pair in self.stations[first..].windows(2).take_while(|pair| pair[0] < span.end) {
            let places =
                (1..parts).step_by(2).map(|part| lerp(pair[0], pair[1], f64::from(part) / f64::from(parts)));
            for arc in places.filter(|arc| span.contains(arc)) {
                self.stamp(arc, &mut cursor, into);
            }
        }
    }

    pub fn has_details(&self) -> bool {
        self.detailed
    }

    /// How many dabs the whole seed path has, of which this piece may have only some.
    pub(crate) fn whole_count(&self) -> usize {
        self.stations.len() - 1
    }

    /// Whether anything besides this walk still holds its seed path.
    pub(crate) fn has_owner(&self) -> bool {
        Arc::strong_count(&self.seed) > 1
    }

    pub(crate) fn bytes(&self) -> usize {
        let numbers = self.lengths.len() + self.seed_arcs.len() + self.arcs.len() + self.stations.len();
        size_of::<Self>() + self.dabs.bytes() + numbers * 8
    }

    fn find_stations(&self) -> Vec<f64> {
        let (settings, end) = (&self.brush.settings, self.seed_arcs[self.seed_arcs.len() - 1]);
        let (mut stations, mut arc, mut index) = (vec![0.0], 0.0, 0);
        while arc <= end {
            let pen = self.pen_at(arc, &mut index);
            arc += (settings.spacing
                * settings.diameter(pen.pressure, pen.lean())
                * settings.roundness_at(pen.pressure, pen.lean()))
            .max(LEAST_GAP);
            stations.push(arc);
        }
        stations
    }

    /// A dab on a cut belongs to the piece that starts there.
    fn owns(&self, arc: f64) -> bool {
        let (start, end) = (self.arcs[0], self.arcs[self.arcs.len() - 1]);
        let ends_the_seed =
            self.knots.as_ref().is_none_or(|knots| knots[knots.len() - 1] == self.seed.last_knot());
        arc >= start && (arc < end || arc == end && ends_the_seed)
    }

    fn pen_at(&self, arc: f64, index: &mut usize) -> PenPoint {
        let t = advance(&self.seed_arcs, arc, index);
        self.seed.between(*index, t)
    }

    fn stamp(&self, arc: f64, cursor: &mut Cursor, into: &mut Dabs) {
        let touch = Touch::new(&self.brush, self.pen_at(arc, &mut cursor.seed), arc);
        let t = advance(&self.arcs, arc, &mut cursor.control);
        into.push(touch.dab(cursor.control, t));
        if self.detailed {
            into.details.push(touch.detail(self.seed.heading(cursor.seed), self.color));
        }
    }
}

/// The segments of the seed path and of the control points that the walk has reached.
#[derive(Default)]
struct Cursor {
    seed: usize,
    control: usize,
}

/// Moves `index` on to the segment that holds `arc`, and gives how far along that segment it lies.
#[inline]
fn advance(arcs: &[f64], arc: f64, index: &mut usize) -> f64 {
    while *index + 2 < arcs.len() && arcs[*index + 1] <= arc {
        *index += 1;
    }
    match arcs.get(*index + 1) {
        Some(&next) if next > arcs[*index] => (arc - arcs[*index]) / (next - arcs[*index]),
        _ => 0.0,
    }
}

/// The running length of the path. Where the dab swells faster than the pen moves, the swelling counts
/// instead, so that pressing on one spot grows a dot.
fn measure(seed: &SeedPath, brush: &Brush) -> Vec<f64> {
    let mut total = 0.0;
    let mut last: Option<(PenPoint, f64)> = None;
    let step = |index: usize| {
        let pen = seed.point(index);
        let radius = brush.settings.diameter(pen.pressure, pen.lean()) / 2.0;
        if let Some((before, radius_before)) = last.replace((pen, radius)) {
            total += before.position.distance(pen.position).max((radius - radius_before).abs());
        }
        total
    };
    (0..seed.len()).map(step).collect()
}
