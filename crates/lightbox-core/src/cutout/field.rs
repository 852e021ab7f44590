//! How the art of a cut-out moves, at places all over it.

use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;

use crate::Id;
use crate::document::{Form, Mark};
use crate::geometry::{Segment, contour, mean_value_shares};
use crate::skin::segment_ends;

/// Two places within so many cells of each other lie on the same triangles.
const NEAR: f64 = 1.5;
/// The most places inside one fill.
const MOST_INSIDE: f64 = 4000.0;

/// Values by name. One that is left out is zero.
#[derive(Clone, Default)]
pub(super) struct Sparse<T>(pub Vec<(Id, T)>);

impl<T: Copy + Default + std::ops::AddAssign + std::ops::Mul<f64, Output = T>> Sparse<T> {
    pub fn get(&self, id: &Id) -> T {
        self.0.iter().find(|own| own.0 == *id).map(|own| own.1).unwrap_or_default()
    }

    fn add(&mut self, id: &Id, value: T) {
        match self.0.iter_mut().find(|own| own.0 == *id) {
            Some(own) => own.1 += value,
            None => self.0.push((id.clone(), value)),
        }
    }

    fn blend<'a>(parts: impl Iterator<Item = (&'a Self, f64)>) -> Self
    where
        T: 'a,
    {
        let mut sum = Self::default();
        parts.for_each(|(part, share)| part.0.iter().for_each(|(id, value)| sum.add(id, *value * share)));
        sum
    }

    /// Each value of either, less the other's.
    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = T> + 'a {
        self.0.iter().chain(&other.0).map(|(id, _)| {
            let mut difference = self.get(id);
            difference += other.get(id) * -1.0;
            difference
        })
    }
}

#[derive(Clone)]
pub(super) struct Sample {
    pub at: DVec2,
    /// By bone.
    pub weights: Sparse<f64>,
    /// By stop.
    pub shifts: Sparse<DVec2>,
}

impl Sample {
    /// The shares must sum to 1.
    fn blend<'a>(at: DVec2, parts: impl Iterator<Item = (&'a Self, f64)> + Clone) -> Self {
        let (weights, shifts) = (
            parts.clone().map(|(own, share)| (&own.weights, share)),
            parts.map(|(own, share)| (&own.shifts, share)),
        );
        Self { at, weights: Sparse::blend(weights), shifts: Sparse::blend(shifts) }
    }
}

/// Along the mark, and if it is a fill, inside it.
pub(super) fn samples(mark: &Mark, cell: f64) -> Vec<Sample> {
    let own = mark.form.positions().into_iter().zip(mark.rows()).enumerate().map(|(point, (at, row))| {
        let shifts =
            mark.fixes.iter().filter_map(|fix| Some((fix.stop.clone(), fix.shifts.get(point)?.truncate())));
        Sample {
            at,
            weights: Sparse(row.iter().map(|(bone, weight)| (bone.clone(), weight)).collect()),
            shifts: Sparse(shifts.collect()),
        }
    });
    let (own, mut samples) = (Vec::from_iter(own), Vec::<Sample>::new());
    for (from, to) in segment_ends(&mark.form).into_iter().enumerate() {
        let segment = Segment(own[from].at, own[to].at);
        let steps = (segment.length() / cell * 2.0).ceil().clamp(1.0, 1e4);
        for t in (0..steps as u32).map(|step| f64::from(step) / steps) {
            if from == to || samples.last().is_none_or(|last| last.at.distance(segment.at(t)) > cell / 4.0) {
                samples
                    .push(Sample::blend(segment.at(t), [(&own[from], 1.0 - t), (&own[to], t)].into_iter()));
            }
        }
    }
    if let Form::Fill(fill) = &mark.form {
        let bounds = mark.form.bounds();
        let step = cell
            .max((bounds.size().element_product() / MOST_INSIDE).sqrt())
            .max(bounds.size().max_element() / MOST_INSIDE);
        let counts = (bounds.size() / step).as_uvec2() + 1;
        let places = (0..counts.element_product())
            .map(|at| bounds.min + (DVec2::new((at % counts.x).into(), (at / counts.x).into()) + 0.5) * step);
        let inside = places.filter(|&at| contour::contains(&fill.contours, at));
        samples.extend(inside.filter_map(|at| {
            Some(Sample::blend(at, own.iter().zip(mean_value_shares(&fill.contours, at)?)))
        }));
    }
    samples
}

pub(super) struct Field {
    cell: f64,
    cells: FxHashMap<I64Vec2, Vec<Sample>>,
}

impl Field {
    pub fn new(cell: f64) -> Self {
        Self { cell, cells: FxHashMap::default() }
    }

    /// A cell keeps only samples that lie somewhat apart.
    pub fn extend(&mut self, samples: Vec<Sample>) {
        for sample in samples {
            let own = self.cells.entry((sample.at / self.cell).floor().as_i64vec2()).or_default();
            if own.iter().all(|other| other.at.distance(sample.at) > self.cell / 4.0) {
                own.push(sample);
            }
        }
    }

    fn within(&self, at: DVec2, cells: f64) -> impl Iterator<Item = &Sample> + Clone {
        let [min, max] = [-cells, cells].map(|reach| (at / self.cell + reach).floor().as_i64vec2());
        let near = (min.y..=max.y)
            .flat_map(move |y| (min.x..=max.x).filter_map(move |x| self.cells.get(&I64Vec2::new(x, y))))
            .flatten();
        near.filter(move |sample| sample.at.distance(at) <= cells * self.cell)
    }

    /// Whether any of the samples lies near this art, and how many of those move otherwise than it.
    pub fn meets(&self, samples: &[Sample]) -> (bool, usize) {
        let pairs = samples.iter().filter_map(|own| {
            let nearest = self
                .within(own.at, NEAR)
                .min_by(|a, b| a.at.distance_squared(own.at).total_cmp(&b.at.distance_squared(own.at)))?;
            let distance = nearest.at.distance(own.at);
            let mut weights = own.weights.differences(&nearest.weights);
            Some(
                weights.any(|apart| apart.abs() > 0.25 + 0.5 * distance / (NEAR * self.cell))
                    || own
                        .shifts
                        .differences(&nearest.shifts)
                        .any(|apart| apart.length() > 1.5 + 0.3 * distance),
            )
        });
        pairs.fold((false, 0), |(_, clashes), clash| (true, clashes + usize::from(clash)))
    }

    /// A mean of the nearest samples.
    pub fn at(&self, at: DVec2) -> Sample {
        let reach = std::iter::successors(Some(0.5), |reach| Some(reach * 1.5))
            .find(|&reach| self.within(at, reach).next().is_some())
            .expect("a mark has a sample");
        let near = Vec::from_iter(
            self.within(at, reach + 0.5)
                .map(|own| (own, (own.at.distance_squared(at) + self.cell * self.cell / 16.0).powi(-2))),
        );
        let total: f64 = near.iter().map(|own| own.1).sum();
        Sample::blend(at, near.iter().map(|&(own, share)| (own, share / total)))
    }

    /// Whether all of it has the same weights, and no shifts.
    pub fn is_rigid(&self) -> bool {
        let mut all = self.cells.values().flatten();
        let first = all.clone().next();
        all.all(|own| {
            own.shifts.0.iter().all(|shift| shift.1 == DVec2::ZERO)
                && first.is_some_and(|first| {
                    own.weights.differences(&first.weights).all(|apart| apart.abs() < 1e-9)
                })
        })
    }
}
