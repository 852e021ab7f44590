//! How unlike two marks are. A cost of 0 is the same mark in the same place.

use glam::{DVec2, Vec4};

use super::path::{Path, mean};
use crate::document::{Form, Paint};
use crate::geometry::turn_between;

const SAMPLES: usize = 25;
/// Marks that cost more than this to pair fade instead.
pub(super) const TOO_UNLIKE: f64 = 2.6;

/// The shape of a path, whatever its place and size.
pub(super) struct Shape<const COUNT: usize> {
    /// About their mean. Their squares sum to 1, unless the path is a dot.
    pub points: [DVec2; COUNT],
    center: DVec2,
    ends: [DVec2; 2],
    length: f64,
    is_closed: bool,
    ties: Option<[bool; 2]>,
}

/// A way to lay one path along another.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub cost: f64,
    pub is_reversed: bool,
    /// The sample of a closed path at which it is opened.
    pub start: usize,
    /// What turns the first onto the second: a unit vector.
    pub turn: DVec2,
}

impl Fit {
    /// Which of the second path's `count` samples goes with one of the first's.
    pub fn sample(&self, index: usize, count: usize) -> usize {
        let index = self.start + if self.is_reversed { count - 1 - index } else { index };
        if index < count { index } else { index - (count - 1) }
    }
}

impl<const COUNT: usize> Shape<COUNT> {
    pub fn of(path: &Path) -> Self {
        let samples = path.samples::<COUNT>();
        // A loop's last sample is its first, which would make its mean depend on where it starts.
        let center = mean(&samples[usize::from(path.is_closed)..]);
        let size = samples.iter().map(|point| point.distance_squared(center)).sum::<f64>().sqrt().max(1e-9);
        let points = samples.map(|point| (point - center) / size);
        Self {
            points,
            center,
            ends: path.ends(),
            length: path.length,
            is_closed: path.is_closed,
            ties: path.ties,
        }
    }

    /// The best fit in one direction. It likes a small turn, an end that stays where it is, and joined ends that stay joined.
    pub fn fit(&self, other: &Self, is_reversed: bool) -> Fit {
        let at = |start: usize| {
            let fit = Fit { cost: 0.0, is_reversed, start, turn: DVec2::X };
            let sum: DVec2 = (0..COUNT)
                .map(|index| turn_between(self.points[index], other.points[fit.sample(index, COUNT)]))
                .sum();
            let turn = sum.try_normalize().unwrap_or(DVec2::X);
            let unlike = if self.length.max(other.length) > 0.0 {
                (1.0 - sum.length_squared()).max(0.0).sqrt()
            } else {
                0.0
            };
            let swing = (1.0 - turn.x) / 2.0;
            Fit { cost: 1.2 * unlike + swing * (0.15 + 0.65 * swing), turn, ..fit }
        };
        let starts = 0..if other.is_closed { COUNT - 1 } else { 1 };
        let best = starts.map(at).min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("there is a start");
        let least_move = match other.is_closed {
            true => self.center.distance(other.center),
            false => (0..2)
                .map(|end| self.ends[end].distance(other.ends[end ^ usize::from(is_reversed)]))
                .fold(f64::INFINITY, f64::min),
        };
        let untied = self.ties.zip(other.ties).map_or(0, |(own, other)| {
            (0..2).filter(|&end| own[end] != other[end ^ usize::from(is_reversed)]).count()
        });
        Fit {
            cost: best.cost
                + 0.4 * untied as f64
                + 0.5 * (least_move / ((self.length + other.length) / 2.0 + 1.0)).min(1.0),
            ..best
        }
    }

    /// The better direction's, and then the other's.
    pub fn fits(&self, other: &Self) -> [Fit; 2] {
        let [along, against] = [false, true].map(|is_reversed| self.fit(other, is_reversed));
        if against.cost < along.cost { [against, along] } else { [along, against] }
    }
}

pub(super) struct Likeness {
    shape: Shape<SAMPLES>,
    color: Vec4,
    /// Nothing for a fill.
    width: Option<f64>,
}

/// What distances are measured against.
#[derive(Clone, Copy)]
pub(super) struct Scene {
    pub size: f64,
    /// How far the drawing as a whole moves.
    pub drift: DVec2,
}

impl Likeness {
    pub fn new(path: &Path, form: &Form) -> Self {
        let (color, width) = match form {
            Form::Stroke(stroke) => (stroke.color, Some(stroke.half_width(stroke.len() / 2))),
            Form::Fill(fill) => match &fill.paint {
                Paint::Flat(color) => (*color, None),
                Paint::Gradient(gradient) => (gradient.stops[0].1, None),
            },
        };
        Self { shape: Shape::of(path), color: color.to_unit(), width }
    }

    pub fn center(&self) -> DVec2 {
        self.shape.center
    }

    /// Never far above `TOO_UNLIKE`, so that an assignment loses nothing by the marks that it cannot pair.
    pub fn cost(&self, later: &Self, scene: Scene) -> f64 {
        let (own, other) = (&self.shape, &later.shape);
        let apart = |a: f64, b: f64| (a - b).abs() / (a + b + 1.0);
        let width = match (self.width, later.width) {
            (Some(a), Some(b)) => apart(a, b),
            (None, None) => 0.0,
            _ => return 2.0 * TOO_UNLIKE,
        };
        let moved = other.center - own.center;
        let moved =
            moved.length().min(moved.distance(scene.drift) + 0.1 * scene.drift.length().min(scene.size));
        let color = f64::from(self.color.distance(later.color));
        let mut cost =
            3.0 * moved / scene.size + 1.5 * apart(own.length, other.length) + 0.7 * color + 0.6 * width;
        cost += match own.is_closed && !other.is_closed {
            _ if cost > TOO_UNLIKE => 1.0,
            true => other.fits(own)[0].cost,
            false => own.fits(other)[0].cost,
        };
        cost += if own.is_closed == other.is_closed { 0.0 } else { 0.15 };
        cost.min(TOO_UNLIKE + (cost - TOO_UNLIKE) * 0.05)
    }
}
