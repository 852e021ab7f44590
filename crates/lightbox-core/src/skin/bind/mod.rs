//! Automatic weights that follow the shape of the art.

mod biharmonic;
mod domain;
mod silhouette;

use biharmonic::Energy;
use domain::Domain;
use glam::DVec2;
use rayon::prelude::*;
use silhouette::Silhouette;

use super::refine::refined;
use crate::document::{Form, Mark, Row};
use crate::geometry::Segment;
use crate::{Id, Invalid};

/// So much is taken off every weight, so that a bone's reach ends.
const FAINTEST: f64 = 0.004;
/// Weights are whole numbers of this many parts, which keeps files short.
const PARTS: f64 = 1e5;
/// Where weights change, control points lie no farther apart than this share of the median bone.
const STEP_BY_LENGTH: f64 = 0.04;
const MOST_CUTS: f64 = 4096.0;

/// Weights as a function of position alone, so that lines, fills and holes that meet stay together.
pub(crate) struct WeightField {
    domain: Domain,
    /// For each bone that has any weight: at each vertex, that weight and its gradient.
    bones: Vec<(Id, Vec<(f64, DVec2)>)>,
    step: f64,
}

impl WeightField {
    /// Spreads at least one bone through at least one form. `advance` is given each share of the work as it is
    /// done, and stops it by failing.
    pub fn new(
        forms: &[&Form],
        bones: &[(&Id, Segment)],
        advance: impl Fn(f64) -> Result<(), Invalid> + Sync,
    ) -> Result<Self, Invalid> {
        let too_thin = || Invalid::new("", "the art is too thin or too small to spread weights through");
        let segments: Vec<Segment> = bones.iter().map(|bone| bone.1).collect();
        let silhouette = Silhouette::new(forms, &segments);
        advance(0.25)?;
        let domain = Domain::new(&silhouette, &segments).ok_or_else(too_thin)?;
        let (energy, leaders) = (Energy::of(&domain.mesh), domain.leaders());
        let pinned: Vec<usize> = (0..bones.len()).filter(|&bone| domain.pins.contains(&Some(bone))).collect();
        let given = |&bone: &usize| -> Vec<Option<f64>> {
            let vertices = domain.pins.iter().zip(&leaders);
            vertices
                .map(|(pin, leader)| pin.map(|pin| f64::from(pin == bone)).or(leader.map(|_| 0.0)))
                .collect()
        };
        let given: Vec<_> = pinned.iter().map(given).collect();
        let starts =
            energy.unbounded(&given.iter().map(Vec::as_slice).collect::<Vec<_>>()).ok_or_else(too_thin)?;
        advance(0.15)?;
        let solve = |((&bone, given), start): ((&usize, &Vec<Option<f64>>), Vec<f64>)| {
            let weights = energy.bounded(given, start);
            let weights: Vec<f64> =
                leaders.iter().enumerate().map(|(own, leader)| weights[leader.unwrap_or(own)]).collect();
            advance(0.6 / pinned.len() as f64)
                .map(|()| (bones[bone].0.clone(), with_gradients(&domain, &weights)))
        };
        let solved =
            pinned.par_iter().zip(&given).zip(starts).with_max_len(1).map(solve).collect::<Result<_, _>>()?;
        let mut lengths: Vec<f64> = pinned.iter().map(|&bone| segments[bone].length()).collect();
        lengths.sort_by(f64::total_cmp);
        let step = (lengths[lengths.len() / 2] * STEP_BY_LENGTH).max(domain.side / 4.0);
        Ok(Self { domain, bones: solved, step })
    }

    /// Adding half of each corner's gradient to its weight makes the field all but smooth across triangles, so
    /// that a bent line shows no corners.
    pub fn row_at(&self, point: DVec2) -> Row<'_> {
        let triangle = self.domain.triangle_at(point);
        let (corners, points) = (self.domain.mesh.corners[triangle], self.domain.mesh.triangle(triangle));
        let areas = [0, 1, 2]
            .map(|at| (points[(at + 1) % 3] - point).perp_dot(points[(at + 2) % 3] - point).max(0.0));
        let shares = areas.map(|area| (area + 1e-12) / (areas.iter().sum::<f64>() + 3e-12));
        let inside: DVec2 = (0..3).map(|at| points[at] * shares[at]).sum();
        let weight = |field: &[(f64, DVec2)]| -> f64 {
            let corner =
                |at: usize| field[corners[at]].0 + field[corners[at]].1.dot(inside - points[at]) / 2.0;
            (0..3).map(|at| corner(at) * shares[at]).sum()
        };
        let raw: Row = self.bones.iter().map(|(bone, field)| (bone, weight(field))).collect();
        let raw = raw.normalized().unwrap_or_else(|| Row::of(&self.bones[0].0));
        let row = raw
            .iter()
            .map(|(bone, weight)| (bone, weight - FAINTEST))
            .collect::<Row>()
            .normalized()
            .unwrap_or(raw);
        let mut parts: Row = row.iter().map(|(bone, weight)| (bone, (weight * PARTS).round())).collect();
        let missing = PARTS - parts.share(|_| true);
        parts.extend(row.strongest().map(|bone| (bone, missing)));
        parts.iter().map(|(bone, parts)| (bone, parts / PARTS)).collect()
    }

    /// The mark with points added where it is too sparse to bend.
    pub fn refine(&self, mark: &Mark) -> Mark {
        refined(mark, |_, segment| self.cuts(segment))
    }

    /// Even steps along the segment, less those where the weights are the same on both sides.
    fn cuts(&self, segment: Segment) -> Vec<f64> {
        // Stopping short of a whole step keeps a second bind from cutting the same segments again.
        let steps = (segment.length() / self.step - 1e-6).ceil().min(MOST_CUTS);
        if steps < 2.0 {
            return Vec::new();
        }
        let places = (0..=steps as u32).map(|step| f64::from(step) / steps);
        let samples: Vec<_> = places.map(|t| (t, self.row_at(segment.at(t)))).collect();
        let changing =
            samples.windows(3).filter(|three| three[0].1 != three[1].1 || three[1].1 != three[2].1);
        changing.map(|three| three[1].0).collect()
    }
}

/// A vertex's gradient is the mean of its triangles', by area. A weight that is on a bound is level there.
fn with_gradients(Domain { mesh, .. }: &Domain, weights: &[f64]) -> Vec<(f64, DVec2)> {
    let mut sums = vec![(DVec2::ZERO, 1e-12); weights.len()];
    for (triangle, corners) in mesh.corners.iter().enumerate() {
        let [a, b, c] = mesh.triangle(triangle);
        let rises = [1, 2].map(|at| weights[corners[at]] - weights[corners[0]]);
        let (gradient, area) =
            ((a - c).perp() * rises[0] + (b - a).perp() * rises[1], (b - a).perp_dot(c - a));
        corners.iter().for_each(|&corner| sums[corner] = (sums[corner].0 + gradient, sums[corner].1 + area));
    }
    let vertex = |(&weight, (sum, area)): (&f64, (DVec2, f64))| {
        (weight, if weight > 0.0 && weight < 1.0 { sum / area } else { DVec2::ZERO })
    };
    weights.iter().zip(sums).map(vertex).collect()
}
