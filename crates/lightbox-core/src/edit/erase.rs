//! The partial eraser. What it takes from a mark is recorded in that mark's bind space, so it stays
//! erased in every pose and bites nothing else.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op, trim};
use crate::document::{Erasure, Fill, Form, Mark, Placed, SeedPath, Stroke, one};
use crate::geometry::contour::{self, Contour};
use crate::geometry::{Rect, Segment, Stretch, lerp, nearest_on};
use crate::query::{Ink, Rub};
use crate::rig::Skeleton;
use crate::skin::{self, Posing, blended_transform, fill_piece, row_inside};
use crate::{Id, Invalid, limits};

/// Antialiasing reaches this far beyond a stroke's dabs, in pixels.
const FRINGE: f64 = 1.5;
/// A blend that leaves less than this share of an area squeezes it.
const SQUEEZED: f64 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum EraseMode {
    /// The parts of strokes and fills that lie under the eraser.
    #[default]
    Partial,
    /// All of each stroke that it touches.
    Whole,
    /// Each stroke that it touches, as far as the next crossing either way.
    Trim,
}

/// Rubs along a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Erase {
    pub layer: Id,
    pub frame: u32,
    /// `[x, y, pressure]`, over the art as posed at `frame`.
    pub path: Vec<[f64; 3]>,
    /// The diameter at full pressure.
    pub size: f64,
    /// The share of the radius that is wholly erased. A fill is cut sharply, halfway through the rest.
    #[serde(default = "one")]
    pub hardness: f64,
    #[serde(default)]
    pub mode: EraseMode,
}

impl Op for Erase {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(0.01..=limits::BRUSH_SIZE, "size", self.size)?;
        Invalid::outside(0.0..=1.0, "hardness", self.hardness)?;
        SeedPath::of_path(&self.path)?;
        let points = self.path.iter().map(|&[x, y, pressure]| [x, y, pressure * self.size / 2.0]).collect();
        let pass = Erasure { points, hardness: self.hardness, stretch: Stretch::NONE };
        let (_, drawing) = batch.drawing(&self.layer, self.frame)?;
        let posing = batch.frame(self.frame).posing(drawing);
        if self.mode != EraseMode::Partial {
            let path: Vec<DVec2> = self.path.iter().map(|&[x, y, _]| DVec2::new(x, y)).collect();
            let remove = if self.mode == EraseMode::Whole { trim::without_touched } else { trim::trimmed };
            let posed: Vec<_> = drawing
                .marks
                .par_iter()
                .map(|mark| posing.reaches(mark).then(|| posing.form(mark)))
                .collect();
            let marks = remove(&drawing.marks, &posed, &Rub::new(&path, self.size / 2.0));
            batch.drawing_mut(&self.layer, self.frame)?.marks = marks;
            return Ok(());
        }

        let reach =
            Rect::around(pass.capsules().flat_map(|(line, _)| [line.0, line.1])).grown(self.size / 2.0);
        let erase = |mark: &Arc<Mark>| match (&mark.form, posing.form(mark)) {
            (_, posed) if !posed.may_reach(reach.grown(FRINGE)) || !posing.reaches(mark) => {
                Some(mark.clone())
            }
            (Form::Stroke(stroke), Form::Stroke(posed)) => {
                Some(erase_stroke(mark, stroke, &posed, &pass, reach))
                    .filter(|erased| Arc::ptr_eq(erased, mark) || !is_gone(erased))
            }
            (_, Form::Fill(posed)) => {
                erase_fill(mark, &posing, &unposed_capsules(mark, &posed, posing.skeleton.as_deref(), &pass))
            }
            _ => Some(mark.clone()),
        };
        let marks: Vec<Arc<Mark>> = drawing.marks.par_iter().filter_map(erase).collect();
        batch.drawing_mut(&self.layer, self.frame)?.marks = marks;
        Ok(())
    }
}

/// Masks the stroke with each stretch of the pass that touches it as posed.
fn erase_stroke(mark: &Arc<Mark>, stroke: &Stroke, posed: &Stroke, pass: &Erasure, reach: Rect) -> Arc<Mark> {
    let points = posed.points();
    let next = |point: usize| (point + 1).min(points.len() - 1);
    let body = |point: usize| {
        let half_width = posed.half_width(point).max(posed.half_width(next(point))) + FRINGE;
        (point, Segment(points[point].position, points[next(point)].position), half_width)
    };
    let near: Vec<_> = (0..points.len().max(2) - 1)
        .map(body)
        .filter(|(_, segment, half_width)| segment.bounds().grown(*half_width).overlaps(reach))
        .collect();
    if near.is_empty() {
        return mark.clone();
    }
    let mut erasures: Vec<Erasure> = Vec::new();
    for (line, radii) in pass.capsules() {
        let radius = radii[0].max(radii[1]);
        let touched: Vec<_> =
            near.iter().filter(|(_, segment, half)| segment.gap(line) <= half + radius).collect();
        // A bent stroke can pass under the eraser twice, from places that lie far apart in bind space.
        for part in touched.chunk_by(|a, b| a.0 + 1 == b.0) {
            let to_bind = |t: f64| {
                let place = nearest_on(part.iter().map(|body| body.1), line.at(t))?;
                let point = part[place.index].0;
                let here = points[point].toward(&points[next(point)], place.t);
                let seed = stroke.seed.at(lerp(stroke.knot(point), stroke.knot(next(point)), place.t));
                let stretch = stroke.stretch(&points, point);
                Some((
                    unplace(&here, stretch, seed.position, line.at(t), lerp(radii[0], radii[1], t))?,
                    stretch,
                ))
            };
            let steps = if posed.placed.is_some() {
                (line.length() / radius.max(1.0)).ceil().clamp(1.0, 256.0)
            } else {
                1.0
            };
            let mapped: Vec<_> =
                (0..=steps as u32).filter_map(|step| to_bind(f64::from(step) / steps)).collect();
            for ends in mapped.windows(2) {
                let ((from, stretch), (to, _)) = (ends[0], ends[1]);
                match erasures.iter_mut().rev().take(4).find(|erasure| continues(erasure, from, stretch)) {
                    Some(erasure) => erasure.points.push(to),
                    None => {
                        erasures.push(Erasure { points: vec![from, to], hardness: pass.hardness, stretch })
                    }
                }
            }
        }
    }
    if erasures.is_empty() {
        return mark.clone();
    }
    let erasures = stroke.erasures.iter().cloned().chain(erasures.into_iter().map(Arc::new)).collect();
    Arc::new(Mark { form: Form::Stroke(Stroke { erasures, ..stroke.clone() }), ..Mark::clone(mark) })
}

/// Whether the sharp erasures of a stroke hide all of it.
fn is_gone(mark: &Mark) -> bool {
    let Form::Stroke(stroke) = &mark.form else { return false };
    let unplaced = Stroke { placed: None, ..stroke.clone() };
    let is_sharp = |erasure: &Arc<Erasure>| erasure.hardness == 1.0 && erasure.stretch == Stretch::NONE;
    let widest = (0..stroke.len()).map(|point| unplaced.half_width(point)).fold(0.0, f64::max);
    let ends_are_gone = [0, stroke.len() - 1].into_iter().all(|point| {
        stroke.erasures.iter().any(|erasure| erasure.depth(stroke.seed.at(stroke.knot(point)).position) > 0.0)
    });
    ends_are_gone
        && stroke.erasures.iter().all(is_sharp)
        && Ink::of(&unplaced).0.iter().all(|spot| spot.erased_by > widest + FRINGE)
}

fn continues(erasure: &Erasure, from: [f64; 3], stretch: Stretch) -> bool {
    let meets = |end: &[f64; 3]| end.iter().zip(from).all(|(a, b)| (a - b).abs() < 1e-6);
    erasure.points.last().is_some_and(meets) && erasure.stretch.matrix().abs_diff_eq(stretch.matrix(), 0.02)
}

/// A disc in world space, taken to the bind space of a stroke that lies at `here` and was seeded at `seed`.
fn unplace(here: &Placed, stretch: Stretch, seed: DVec2, center: DVec2, radius: f64) -> Option<[f64; 3]> {
    let width = f64::from(here.width.abs());
    (width > 1e-3).then(|| {
        let bind = seed + (here.frame() * stretch.matrix()).inverse() * (center - here.position);
        let bind = bind.clamp(DVec2::splat(-limits::COORDINATE), DVec2::splat(limits::COORDINATE));
        [bind.x, bind.y, radius / width]
    })
}

/// The outline of each stretch of the pass, taken back to where the fill is stored by the transform that
/// the fill has under it.
fn unposed_capsules(mark: &Mark, posed: &Fill, skeleton: Option<&Skeleton>, pass: &Erasure) -> Vec<Contour> {
    let outline = posed.contours.concat();
    let bounds = Rect::around(outline.iter().copied());
    let is_near =
        |(line, radii): &(Segment, [f64; 2])| line.bounds().grown(radii[0].max(radii[1])).overlaps(bounds);
    let unposed = |(line, radii): (Segment, [f64; 2])| {
        let capsule = contour::capsule(line, radii.map(|radius| radius * (1.0 + pass.hardness) / 2.0));
        let (Some(weights), Some(skeleton)) = (&mark.weights, skeleton) else { return Some(capsule) };
        let middle = line.at(0.5);
        let inside =
            contour::contains(&posed.contours, middle).then(|| row_inside(&posed.contours, weights, middle));
        let nearest = || {
            Some(weights.at(nearest_on(outline.iter().map(|&point| Segment(point, point)), middle)?.index))
        };
        let row = inside.flatten().or_else(nearest)?;
        let (mut transform, alone) =
            (blended_transform(&row, skeleton), skeleton.motion(row.strongest()?).transform);
        // A bent joint is squeezed, and undoing that would draw the eraser out into a slit across the limb.
        if (skin::LEAST_AREA..SQUEEZED)
            .contains(&(transform.matrix2.determinant() / alone.matrix2.determinant()))
        {
            let translation = middle - alone.matrix2 * transform.inverse().transform_point2(middle);
            transform = glam::DAffine2::from_mat2_translation(alone.matrix2, translation);
        } else if (transform.matrix2.determinant() / alone.matrix2.determinant()).abs() < skin::LEAST_AREA {
            transform = alone;
        }
        let determinant = transform.matrix2.determinant();
        let mut capsule: Contour =
            capsule.into_iter().map(|point| transform.inverse().transform_point2(point)).collect();
        if determinant < 0.0 {
            capsule.reverse();
        }
        (determinant.abs() > 1e-6).then_some(capsule)
    };
    pass.capsules().filter(is_near).filter_map(unposed).collect()
}

/// A fill's inside has no bind space of its own, so its mask is cut into its outline. Nothing is left of
/// one that is wholly erased.
fn erase_fill(mark: &Arc<Mark>, posing: &Posing, taken: &[Contour]) -> Option<Arc<Mark>> {
    if taken.is_empty() {
        return Some(mark.clone());
    }
    let shaped = Mark { form: posing.shaped(mark).unwrap_or_else(|| mark.form.clone()), ..Mark::clone(mark) };
    let Form::Fill(fill) = &shaped.form else { return Some(mark.clone()) };
    let taken = contour::nonzero(taken);
    if contour::area(&contour::intersection(&fill.contours, &taken)) < 1e-6 {
        return Some(mark.clone());
    }
    let left = contour::difference(&fill.contours, &taken);
    (!left.is_empty()).then(|| Arc::new(posing.unshaped(fill_piece(&shaped, fill, left))))
}
