//! The weight brush.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Armature, Mark, PenPoint, Row, SeedPath, one};
use crate::geometry::{Grid, Rect, Segment, SegmentIndex, lerp, smoothstep};
use crate::skin::Posing;
use crate::skin::{Balance, Blur, Lever, Severed, refined, segment_ends};
use crate::{Id, Invalid, limits};

/// The brush has its full strength within this share of its radius.
const CORE: f64 = 0.3;
/// Smoothing averages over cells of this share of the radius.
const BLUR: f64 = 0.4;
/// A line within this share of the radius of a mirror image is touched much as the nearest is.
const SAME_LINE: f64 = 0.02;
/// Faint weights that smoothing brings in are dropped.
const FAINTEST: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum PaintMode {
    #[default]
    Add,
    Subtract,
    /// Evens out the weights of all bones.
    Smooth,
    /// Brings the weight to `value`.
    Replace,
}

/// Passes a soft brush over the weights of one bone. The other bones make up the difference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PaintWeights {
    pub layer: Id,
    pub frame: u32,
    pub bone: Id,
    pub mode: PaintMode,
    /// `[x, y, pressure]`, over the art as posed at `frame` before this edit.
    pub path: Vec<[f64; 3]>,
    pub radius: f64,
    /// From 0 to 1. At 1, and full pressure, one pass does all that the mode can on the path.
    pub strength: f64,
    /// For `replace`.
    #[serde(default = "one")]
    pub value: f64,
    /// Bones whose weights stay, besides those that the armature has locked.
    #[serde(default)]
    pub locked: Vec<Id>,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    /// The x of a line in the bind pose. Each point across it is painted as the point nearest its mirror image
    /// is, for the bone's partner.
    pub mirror: Option<f64>,
    /// Lines under the brush get points this far apart. When left out, only those get points that are so sparse
    /// that the brush could miss them.
    pub spacing: Option<f64>,
}

impl Op for PaintWeights {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(0.01..=limits::COORDINATE, "radius", self.radius)?;
        Invalid::outside(0.0..=1.0, "strength", self.strength)?;
        Invalid::outside(0.0..=1.0, "value", self.value)?;
        Invalid::outside(0.1..=limits::COORDINATE, "spacing", self.spacing.unwrap_or(1.0))?;
        Invalid::bad_point("mirror", DVec2::X * self.mirror.unwrap_or(0.0))?;
        let (path, armature) = (SeedPath::of_path(&self.path)?, batch.document.armature.clone());
        let balance = Balance::new(&armature, &self.locked)?;
        match self.mode {
            PaintMode::Smooth => armature.require("bone", &self.bone).map(drop)?,
            _ => balance.require_free("bone", &self.bone)?,
        }
        let partner =
            armature.require_deforming("", armature.partner(&self.bone)).map_or(&self.bone, |bone| &bone.id);
        let levers = [balance.lever(&self.bone), balance.lever(partner)];
        let steps = (0..path.len()).map(|at| [path.point(at.saturating_sub(1)), path.point(at)]).collect();
        let mut pass = Pass {
            edit: self,
            steps,
            posing: Posing::default(),
            armature: &armature,
            severed: Severed::default(),
        };
        batch.rework(&self.layer, Some(self.frame), self.marks.as_deref(), |frame, drawing, chosen| {
            pass.posing = frame.posing(drawing);
            pass.severed = self.mirror.map(|_| Severed::of(drawing, &armature)).unwrap_or_default();
            drawing.marks = pass.painted(&drawing.marks, chosen, &balance, &levers);
            Ok(())
        })
    }
}

struct Pass<'a> {
    edit: &'a PaintWeights,
    steps: Vec<[PenPoint; 2]>,
    posing: Posing,
    armature: &'a Armature,
    severed: Severed<'a>,
}

/// A mark, and how strongly each of its points is touched, by the brush and by its mirror image.
type Touched = (Mark, Vec<[f64; 2]>);

impl Pass<'_> {
    fn painted(
        &self,
        marks: &[Arc<Mark>],
        chosen: &[bool],
        balance: &Balance,
        levers: &[Lever; 2],
    ) -> Vec<Arc<Mark>> {
        let touch = |(mark, &chosen): (&Arc<Mark>, &bool)| chosen.then(|| self.touched(mark)).flatten();
        let mut touched: Vec<Option<Touched>> = marks.par_iter().zip(chosen).map(touch).collect();
        if let Some(axis) = self.edit.mirror {
            self.add_mirrored(axis, marks, chosen, &mut touched);
        }
        let blur = (self.edit.mode == PaintMode::Smooth).then(|| {
            // A part that lies beside these in the bind pose, and is now posed away, does not count.
            let near = marks.iter().zip(&touched).filter(|(_, touched)| touched.is_some());
            Blur::new(near.map(|(mark, _)| &**mark), zone(&touched), self.edit.radius * BLUR)
        });
        let repaint = |(old, touched): (&Arc<Mark>, &Option<Touched>)| match touched {
            Some((mark, touches))
                if mark.weights.is_some()
                    || matches!(self.edit.mode, PaintMode::Add | PaintMode::Replace) =>
            {
                let rows =
                    mark.rows().zip(touches).zip(mark.form.positions()).map(|((row, &touch), point)| {
                        match &blur {
                            Some(blur) => smoothed(row, blur, point, touch[0].max(touch[1]), balance),
                            None => self.pulled(row, touch, levers),
                        }
                    });
                let rows: Vec<Row> = rows.collect();
                let is_same = rows.iter().zip(mark.rows()).all(|(new, old)| new.unlikeness(&old) < 1e-12);
                if is_same { old.clone() } else { Arc::new(mark.with_rows(&rows)) }
            }
            _ => old.clone(),
        };
        marks.par_iter().zip(&touched).map(repaint).collect()
    }

    fn pulled<'a>(&self, row: Row<'a>, touch: [f64; 2], levers: &[Lever<'a>; 2]) -> Row<'a> {
        let value = match self.edit.mode {
            PaintMode::Replace => self.edit.value,
            mode => f64::from(mode == PaintMode::Add),
        };
        let (mut row, firmer) = (levers[0].or_root(row), usize::from(touch[1] > touch[0]));
        if touch == [0.0; 2] {
            return row;
        }
        if levers[0].bone != levers[1].bone {
            row = levers[1 - firmer].pull(&row, value, touch[1 - firmer]);
        }
        levers[firmer].pull(&row, value, touch[firmer])
    }

    /// Nothing if the brush misses the mark.
    fn touched(&self, mark: &Mark) -> Option<Touched> {
        let (radius, shown) = (self.edit.radius, self.shown(mark));
        let reach = Rect::around(shown.iter().copied()).grown(radius);
        let line = |[from, to]: &[PenPoint; 2]| Segment(from.position, to.position);
        let steps = self.steps.iter().filter(|step| line(step).bounds().overlaps(reach));
        let steps = Vec::from_iter(steps.map(|step| (step, line(step).bounds().grown(radius))));
        let near = |area: Rect| steps.iter().filter(move |own| own.1.overlaps(area)).map(|own| own.0);
        if steps.is_empty() {
            return None;
        }
        let dense = refined(mark, |[from, to], stored| {
            self.cuts(stored, || {
                let own = Segment(shown[from], shown[to]);
                near(own.bounds()).any(|step| line(step).gap(own) < radius)
            })
        });
        let touch = |point: DVec2| {
            let touches = near(Rect { min: point, max: point }).map(|step| {
                let t = line(step).project(point);
                let squared = line(step).at(t).distance_squared(point) / (radius * radius);
                let near =
                    if squared < 1.0 { smoothstep((1.0 - squared.sqrt()) / (1.0 - CORE)) } else { 0.0 };
                near * lerp(step[0].pressure, step[1].pressure, t)
            });
            [touches.fold(0.0, f64::max) * self.edit.strength, 0.0]
        };
        let shown = if dense.form.point_count() == shown.len() { shown } else { self.shown(&dense) };
        let touches: Vec<_> = shown.into_iter().map(touch).collect();
        touches.iter().any(|touch| touch[0] > 0.0).then_some((dense, touches))
    }

    fn shown(&self, mark: &Mark) -> Vec<DVec2> {
        self.posing.form(mark).positions()
    }

    fn cuts(&self, segment: Segment, is_touched: impl FnOnce() -> bool) -> Vec<f64> {
        let (radius, spacing) = (self.edit.radius, self.edit.spacing);
        let is_sparse =
            segment.length() > spacing.map_or(2.0 * radius, |spacing| spacing * 1.5) && is_touched();
        let steps = if is_sparse {
            (segment.length() / spacing.unwrap_or(radius / 4.0)).ceil().min(1024.0)
        } else {
            1.0
        };
        (1..steps as u32).map(|step| f64::from(step) / steps).collect()
    }

    fn add_mirrored(&self, axis: f64, marks: &[Arc<Mark>], chosen: &[bool], touched: &mut [Option<Touched>]) {
        let (radius, flip) = (self.edit.radius, |point: DVec2| point.with_x(2.0 * axis - point.x));
        let zone = zone(touched).grown(radius);
        if touched.iter().all(Option::is_none) {
            return;
        }
        let segments = |(mark, touched): (&Arc<Mark>, &Option<Touched>)| {
            let form = touched.as_ref().map_or(&mark.form, |(dense, _)| &dense.form);
            let (points, touch) =
                (form.positions(), |at: usize| touched.as_ref().map_or(0.0, |(_, touches)| touches[at][0]));
            let part = self.severed.part_with(mark);
            let all = segment_ends(form)
                .into_iter()
                .enumerate()
                .map(|(from, to)| (Segment(points[from], points[to]), ([from, to].map(touch), part)));
            all.filter(|(segment, _)| segment.bounds().overlaps(zone)).collect::<Vec<_>>()
        };
        let sources: Vec<_> = marks.par_iter().zip(&*touched).flat_map_iter(segments).collect();
        // Far from all that is touched, the search would be slowest and find nothing.
        let scale = (2.0 / radius).min(1000.0 / zone.size().max_element());
        let (mut near, on_grid) = (Grid::new(zone.size() * scale), |point: DVec2| (point - zone.min) * scale);
        let lines =
            Vec::from_iter(sources.iter().filter(|(_, (touches, _))| *touches != [0.0; 2]).map(|own| own.0));
        let mark_near = || {
            lines.iter().for_each(|line| {
                near.add_band(Segment(on_grid(line.0), on_grid(line.1)), radius * scale + 3.0)
            })
        };
        let (sources, ()) = rayon::join(|| SegmentIndex::new(sources), mark_near);
        // A cut arm lies along the flank, and takes only what the other arm does.
        let mirrored = |point: DVec2, part: Option<usize>| {
            let point = Some(flip(point)).filter(|&point| near.is_wall(on_grid(point)))?;
            let (segment, ([from, to], _)) =
                sources.near_enough(point, SAME_LINE * radius..radius, |own| own.1 == part)?;
            Some(
                lerp(*from, *to, segment.project(point))
                    * smoothstep(2.0 - 2.0 * segment.distance(point) / radius),
            )
        };
        let across = Rect { min: flip(zone.max).with_y(zone.min.y), max: flip(zone.min).with_y(zone.max.y) };
        let marks = marks
            .par_iter()
            .zip(chosen)
            .zip(touched)
            .filter(|((mark, chosen), _)| **chosen && mark.form.may_reach(across));
        marks.for_each(|((mark, _), touched)| {
            let base = touched.as_ref().map_or(&**mark, |(dense, _)| dense);
            let dense = refined(base, |_, stored| {
                self.cuts(stored, || {
                    stored.steps(radius / 2.0).any(|point| near.is_wall(on_grid(flip(point))))
                })
            });
            let part = self.severed.part_across(mark, self.armature);
            let has_grown = dense.form.point_count() > base.form.point_count();
            let own = touched.take().and_then(|own| if has_grown { self.touched(&dense) } else { Some(own) });
            let (dense, mut touches) =
                own.unwrap_or_else(|| (dense.clone(), vec![[0.0; 2]; dense.form.point_count()]));
            touches
                .iter_mut()
                .zip(dense.form.positions())
                .for_each(|(touch, point)| touch[1] = mirrored(point, part).unwrap_or(0.0));
            *touched = touches.iter().any(|touch| *touch != [0.0; 2]).then_some((dense, touches));
        });
    }
}

/// The box round the touched points, where they are stored.
fn zone(touched: &[Option<Touched>]) -> Rect {
    let points =
        touched.iter().flatten().flat_map(|(mark, touches)| mark.form.positions().into_iter().zip(touches));
    Rect::around(points.filter(|(_, touch)| **touch != [0.0; 2]).map(|(point, _)| point))
}

fn smoothed<'a, 'b: 'a>(
    row: Row<'a>,
    blur: &Blur<'b>,
    point: DVec2,
    touch: f64,
    balance: &Balance,
) -> Row<'a> {
    let Some(mean) = (touch > 0.0).then(|| blur.at(point)).flatten() else { return row };
    let even = row.toward(&mean, touch);
    balance.replace(&row, &even.iter().filter(|&(_, weight)| weight > FAINTEST).collect())
}
