//! The weights of the art that lies under a place on the canvas.

use std::sync::OnceLock;

use glam::DVec2;
use rayon::prelude::*;

use super::crook::{Crook, even_out};
use super::refine::{segment_ends, subdivided};
use crate::Id;
use crate::document::{Drawing, Form, Mark, Row, Weights};
use crate::evaluate::Frame;
use crate::geometry::contour::{self, Contour};
use crate::geometry::{Rect, Segment, mean_value_shares, nearest_on};

/// The most pixels between the points of a new mark.
pub(super) const STEP: f64 = 4.0;
/// From one point of a new mark to the next, weights that differ by more than this belong to another part.
const JUMP: f64 = 0.5;
/// A mark may pass from one rigid part to the next within this share of a bone's length from their joint.
pub(super) const JOINT_REACH: f64 = 0.5;

/// Bound marks as they show, bottom first.
pub struct Beneath<'a> {
    marks: Vec<Shown<'a>>,
    frame: &'a Frame<'a>,
}

struct Shown<'a> {
    weights: &'a Weights,
    /// Where it lies in the bind pose, if that is how it is stored.
    rest: Option<&'a Form>,
    form: Form,
    bounds: Rect,
    /// Its points, and where the segment from each leads, once they have been needed.
    outline: OnceLock<(Vec<DVec2>, Vec<usize>)>,
}

impl<'a> Beneath<'a> {
    /// The marks of `drawings` that have weights, and that tools reach.
    pub fn new(frame: &'a Frame, drawings: impl IntoIterator<Item = &'a Drawing>) -> Self {
        let shown = |drawing: &'a Drawing| {
            let is_at_rest = drawing.is_at_rest();
            frame.reached(drawing).into_iter().map(move |(mark, form)| (mark, form, is_at_rest))
        };
        let marks = drawings.into_iter().filter(|drawing| drawing.is_bound()).flat_map(shown);
        let marks = marks.filter_map(|(mark, form, is_at_rest)| {
            Some(Shown {
                weights: mark.weights.as_ref()?,
                rest: is_at_rest.then_some(&mark.form),
                bounds: form.bounds(),
                form,
                outline: OnceLock::new(),
            })
        });
        Self { marks: marks.collect(), frame }
    }

    /// The weights of the top mark that comes within `reach` of the point.
    pub fn top(&self, point: DVec2, reach: f64) -> Option<Row<'a>> {
        self.within(point, reach).next()
    }

    /// The weights of the top mark that covers the point, or else of the nearest.
    pub(crate) fn nearest(&self, point: DVec2) -> Option<Row<'a>> {
        self.best(point, |_| true, |_| true)
    }

    fn within(&self, point: DVec2, reach: f64) -> impl Iterator<Item = Row<'a>> {
        let near = self.marks.iter().rev().filter(move |mark| mark.bounds.distance(point) <= reach);
        near.map(move |mark| mark.at(point, self.frame))
            .filter(move |found| found.0 <= reach)
            .map(|found| found.1)
    }

    /// The weights of the top mark that covers the point, or else the nearest mark, of those that `suits` takes.
    /// Away from the point, only marks that `may_suit` are tried.
    fn best(
        &self,
        point: DVec2,
        may_suit: impl Fn(&Weights) -> bool,
        suits: impl Fn(&Row) -> bool,
    ) -> Option<Row<'a>> {
        self.within(point, 0.0).find(&suits).or_else(|| {
            let marks = self
                .marks
                .iter()
                .filter(|mark| may_suit(mark.weights))
                .map(|mark| (mark.bounds.distance(point), mark));
            let marks: Vec<_> = marks.collect();
            // Starting with the likeliest rules out most of the rest by their boxes.
            let (likeliest, mut best) =
                (marks.iter().min_by(|a, b| a.0.total_cmp(&b.0)), (f64::INFINITY, None));
            for &(least, mark) in likeliest.into_iter().chain(&marks) {
                if let Some(found) = (least < best.0)
                    .then(|| mark.at(point, self.frame))
                    .filter(|found| found.0 < best.0 && suits(&found.1))
                {
                    best = (found.0, Some(found.1));
                }
            }
            best.1
        })
    }

    /// The mark, which lies as it shows, with points to bend at and the weights of the art under each. Nothing
    /// if there is no bound art.
    ///
    /// It keeps to the part that most of it lies on, so one that strays over the edge of an arm is not torn.
    pub(crate) fn weigh(&self, mark: &Mark) -> Option<Mark> {
        let dense = subdivided(&Mark { weights: None, ..mark.clone() }, STEP);
        let points = dense.form.positions();
        let mut rows: Vec<Row> =
            points.par_iter().map(|&point| self.nearest(point)).collect::<Option<_>>()?;
        let part = rows.iter().filter_map(|row| Some((row.strongest()?, 1.0))).collect::<Row>().strongest();
        let mut first = 0;
        for length in dense.form.run_lengths() {
            self.keep_whole(&mut rows[first..first + length], &points[first..first + length], part);
            first += length;
        }
        let crook = Crook { frame: self.frame, points: &points };
        if let Form::Stroke(_) = dense.form {
            crook.uncrumple(&mut rows);
        }
        crook.keep_within(
            &mut rows,
            self.marks.iter().filter_map(|mark| Some((mark.weights, [mark.rest?, &mark.form]))),
        );
        let weights = Weights::of_rows(&rows);
        let form = if weights.is_uniform() { mark.form.clone() } else { dense.form };
        Some(Mark { form, weights: Some(weights), ..dense })
    }

    /// Walks both ways from the middle of the longest stretch on `part`, and takes no weights that jump.
    fn keep_whole(&self, rows: &mut [Row<'a>], points: &[DVec2], part: Option<&Id>) {
        let places: Vec<usize> = (0..rows.len()).collect();
        let stretches = places.chunk_by(|&a, &b| rows[a].strongest() == rows[b].strongest());
        let longest = stretches.max_by_key(|stretch| (rows[stretch[0]].strongest() == part, stretch.len()));
        let start = longest.map_or(0, |stretch| stretch[stretch.len() / 2]);
        let steps =
            (start + 1..rows.len()).map(|at| (at - 1, at)).chain((0..start).rev().map(|at| (at + 1, at)));
        for (before, at) in steps {
            let last = rows[before].clone();
            let follows =
                |row: &Row| last.unlikeness(row) <= JUMP || self.is_at_joint(&last, row, points[at]);
            if !follows(&rows[at]) {
                let part = last.strongest();
                let shares_part = |weights: &Weights| part.is_some_and(|part| weights.bones().contains(part));
                rows[at] = self.best(points[at], shares_part, follows).unwrap_or_else(|| last.clone());
            }
        }
        // The nearest line changes from point to point, and its weights with it.
        (0..2).for_each(|_| even_out(rows, 1));
    }

    fn is_at_joint(&self, a: &Row, b: &Row, point: DVec2) -> bool {
        let joins = |child: Option<&Id>, parent: Option<&Id>| {
            let child = child
                .and_then(|id| self.frame.document.armature.bone(id))
                .filter(|child| child.parent.as_ref() == parent);
            let bone = child.map(|child| self.frame.skeleton.segment(child));
            bone.is_some_and(|bone| bone.0.distance(point) <= bone.length() * JOINT_REACH)
        };
        joins(a.strongest(), b.strongest()) || joins(b.strongest(), a.strongest())
    }
}

impl<'a> Shown<'a> {
    /// How far the mark's paint lies from the point, and its weights there.
    fn at(&self, point: DVec2, frame: &Frame) -> (f64, Row<'a>) {
        let (points, ends) = self.outline.get_or_init(|| (self.form.positions(), segment_ends(&self.form)));
        let segments = ends.iter().enumerate().map(|(from, &to)| Segment(points[from], points[to]));
        let place = nearest_on(segments, point).expect("a mark has points");
        let on_border = || self.weights.at(place.index).toward(&self.weights.at(ends[place.index]), place.t);
        match &self.form {
            Form::Stroke(stroke) => ((place.distance - stroke.half_width(place.index)).max(0.0), on_border()),
            Form::Fill(fill) if contour::contains(&fill.contours, point) => {
                let row = row_inside(&fill.contours, self.weights, point).unwrap_or_else(on_border);
                (0.0, toward_bones(row, point, place.distance, frame))
            }
            Form::Fill(_) => (place.distance, on_border()),
        }
    }
}

/// A fill has weights only on its border. A point that lies `depth` inside goes the more to the nearest of those
/// bones the nearer that is, and wholly to a bone that it lies on, as it would if it were bound with the rest.
fn toward_bones<'a>(row: Row<'a>, point: DVec2, depth: f64, frame: &Frame) -> Row<'a> {
    let distance = |id: &Id| {
        frame.document.armature.bone(id).map_or(0.0, |bone| frame.skeleton.segment(bone).distance(point))
            + 1e-6
    };
    let least = row.iter().map(|(bone, _)| distance(bone)).fold(f64::INFINITY, f64::min);
    let power = 8.0 * depth / (depth + least);
    let weights = row.iter().map(|(bone, weight)| (bone, weight * libm::pow(least / distance(bone), power)));
    weights.filter(|(_, weight)| *weight > 1e-4).collect::<Row>().normalized().unwrap_or(row)
}

/// The weights inside a fill, from those of its border. Nothing on the border itself.
pub(crate) fn row_inside<'a>(region: &[Contour], weights: &'a Weights, point: DVec2) -> Option<Row<'a>> {
    if weights.is_uniform() {
        return Some(weights.at(0));
    }
    let shares = mean_value_shares(region, point)?;
    let weight =
        |bone: usize| shares.iter().enumerate().map(|(at, share)| share * weights.row(at)[bone]).sum();
    weights.bones().iter().enumerate().map(|(bone, id)| (id, weight(bone))).collect::<Row>().normalized()
}
