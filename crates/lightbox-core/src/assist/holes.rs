//! Where a part has no art in the bind pose, though its body goes on there under another part.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::fit::{fit, is_copy};
use crate::Id;
use crate::document::{Drawing, Form, Layer, Mark};
use crate::evaluate::Frame;
use crate::geometry::Rect;
use crate::geometry::contour::{Contour, hull, signed_area};
use crate::query::Cover;
use crate::rig::Motion;
use crate::skin::{LAP, moved};

/// A mark is a bone's art if that has so much of its weight, or the most.
const SHARE: f64 = 0.3;
const MOST_CELLS: f64 = 1e5;
/// A hole is at least so many pixels in radius, and this share of its part's.
const THINNEST: [f64; 2] = [2.5, 0.12];
/// With more of its border outlined than this, a space is a bay that was meant.
const MOST_OUTLINED: f64 = 0.6;
/// The error of a fit past which a view shows something else.
const WORST_FIT: f64 = 0.08;

/// A mark as it shows. Those of higher layers have an infinite depth.
pub(super) struct Shown<'a> {
    pub mark: &'a Arc<Mark>,
    pub form: Form,
    pub bounds: Rect,
    pub depth: f64,
    /// The bones whose art it is, the strongest first.
    pub bones: Vec<&'a Id>,
}

fn bones_of(mark: &Mark) -> Vec<&Id> {
    let mean = mark.weights.as_ref().map(|weights| weights.mean()).unwrap_or_default();
    let others = mean.iter().filter(|&(bone, weight)| weight >= SHARE && Some(bone) != mean.strongest());
    mean.strongest().into_iter().chain(others.map(|own| own.0)).collect()
}

/// The marks of a drawing, and of the layers above its own.
pub(super) fn shown<'a>(frame: &Frame<'a>, layer: &Layer, drawing: &'a Drawing) -> Vec<Shown<'a>> {
    let above = frame
        .document
        .layers
        .iter()
        .skip_while(|other| other.id != layer.id)
        .skip(1)
        .filter(|other| !other.style.hidden);
    let drawings = [(drawing, 0.0)]
        .into_iter()
        .chain(above.filter_map(|other| Some((&**frame.drawing(other)?, f64::INFINITY))));
    let marks = drawings.flat_map(|(drawing, lift)| {
        let posing = frame.posing(drawing);
        let show = |(mark, form): (&'a Arc<Mark>, Form)| Shown {
            mark,
            bounds: form.bounds(),
            form,
            depth: posing.depth(mark) + lift,
            bones: bones_of(mark),
        };
        frame.reached(drawing).into_par_iter().map(show).collect::<Vec<_>>()
    });
    marks.collect()
}

impl Shown<'_> {
    fn is_of(&self, part: &[Id]) -> bool {
        self.depth.is_finite() && self.bones.first().is_some_and(|bone| part.contains(bone))
    }
}

/// Each bone, with those that it shares marks with.
fn parts(marks: &[Shown]) -> BTreeSet<Vec<Id>> {
    let mut parts = BTreeMap::<&Id, BTreeSet<&Id>>::new();
    for own in marks.iter().filter(|own| own.depth.is_finite()) {
        own.bones.iter().for_each(|bone| parts.entry(bone).or_default().extend(&own.bones));
    }
    let is_widest =
        |part: &&BTreeSet<&Id>| parts.values().all(|other| other == *part || !other.is_superset(part));
    parts.values().filter(is_widest).map(|part| part.iter().map(|&bone| bone.clone()).collect()).collect()
}

fn is_fill(form: &&Form) -> bool {
    matches!(form, Form::Fill(_))
}

fn painted<'a>(grid: &Cover, forms: impl IntoIterator<Item = &'a Form>) -> Cover {
    let mut cover = grid.with(|_| false);
    forms.into_iter().for_each(|form| cover.paint(form));
    cover
}

fn hull_of<'a>(grid: &Cover, forms: impl IntoIterator<Item = &'a Form>) -> Cover {
    let mut cover = grid.with(|_| false);
    cover.add_region(&[hull(forms.into_iter().flat_map(Form::positions).collect())]);
    cover
}

/// An empty grid with room round `bounds`.
pub(super) fn grid_over(bounds: Rect) -> Cover {
    let scale = (MOST_CELLS / bounds.grown(4.0 * LAP).size().element_product()).sqrt().min(1.5);
    Cover::new(bounds.grown(4.0 * LAP + 4.0 / scale), scale)
}

/// What is inside some art: its fills, or if it is not coloured in, all that its lines enclose. And whether it is.
fn inside(grid: &Cover, forms: &[&Form]) -> (Cover, bool) {
    let fills = painted(grid, forms.iter().copied().filter(is_fill));
    if 5 * fills.count() > hull_of(grid, forms.iter().copied()).count() {
        (fills, true)
    } else {
        (painted(grid, forms.iter().copied()).solid(), false)
    }
}

/// What hides a part's art, near `bounds`. A part that is only lines hides all within their hull.
pub(super) fn front(grid: &Cover, bounds: Rect, marks: &[Shown], part: &[Id]) -> Cover {
    let depth = marks.iter().filter(|own| own.is_of(part)).map(|own| own.depth).fold(f64::INFINITY, f64::min);
    let others = marks.iter().filter(|other| other.depth >= depth && !other.is_of(part));
    let filled = BTreeSet::from_iter(
        others
            .clone()
            .filter(|own| is_fill(&&own.form))
            .flat_map(|own| own.mark.weights.iter().flat_map(|own| own.bones())),
    );
    let (mut cover, mut lines) = (grid.with(|_| false), BTreeMap::<&Id, (Rect, Vec<&Form>)>::new());
    for other in others {
        match other.bones.first().filter(|part| !filled.contains(*part)) {
            Some(part) => {
                let own = lines.entry(part).or_insert((Rect::EMPTY, Vec::new()));
                own.0 = own.0.union(other.bounds);
                own.1.push(&other.form);
            }
            None if other.bounds.overlaps(bounds) => cover.paint(&other.form),
            None => {}
        }
    }
    for (_, forms) in lines.into_values().filter(|own| own.0.overlaps(bounds)) {
        cover.add_region(&[hull(forms.into_iter().flat_map(Form::positions).collect())]);
    }
    cover
}

/// All of it lies in the bind pose.
pub(crate) struct Hole {
    /// The bones of its part, and the one of them that has most of the art.
    pub part: Vec<Id>,
    pub bone: Id,
    /// The marks of its part.
    pub art: Vec<Arc<Mark>>,
    pub outline: Contour,
    /// How far new marks go, under the old, and the part of that in which lines lie over the old and are still hidden.
    pub reach: Contour,
    pub hidden: Option<Contour>,
    /// The view whose part fits best, and the marks that only it has, laid over the rig.
    pub lent: Option<(Id, Vec<Mark>)>,
}

/// `marks` lie in the bind pose.
pub(super) fn holes(marks: &[Shown], views: &[Arc<Layer>]) -> Vec<Hole> {
    let mut found: Vec<Hole> =
        Vec::from_iter(parts(marks)).par_iter().flat_map_iter(|part| holes_of(marks, views, part)).collect();
    found.sort_by(|a, b| signed_area(&b.outline).total_cmp(&signed_area(&a.outline)));
    // Two parts that share a fill both find its hole.
    let mut holes: Vec<Hole> = Vec::new();
    for hole in found {
        let is_known = |other: &Hole| {
            other.art.iter().any(|mark| hole.art.iter().any(|own| Arc::ptr_eq(own, mark)))
                && !crate::geometry::contour::intersection(
                    std::slice::from_ref(&other.outline),
                    std::slice::from_ref(&hole.outline),
                )
                .is_empty()
        };
        if !holes.iter().any(is_known) {
            holes.push(hole);
        }
    }
    holes
}

fn holes_of(marks: &[Shown], views: &[Arc<Layer>], part: &[Id]) -> Vec<Hole> {
    let own = Vec::from_iter(marks.iter().filter(|mark| mark.is_of(part)));
    let Some(largest) =
        own.iter().max_by(|a, b| a.bounds.size().length().total_cmp(&b.bounds.size().length()))
    else {
        return Vec::new();
    };
    let (forms, lent) = (Vec::from_iter(own.iter().map(|own| &own.form)), lent(marks, &own, part, views));
    let lent_forms = Vec::from_iter(
        lent.iter().filter(|lent| lent.is_part).flat_map(|lent| &lent.marks).map(|mark| &mark.form),
    );
    let bounds = forms.iter().chain(&lent_forms).map(|form| form.bounds()).fold(Rect::EMPTY, Rect::union);
    let grid = grid_over(bounds);
    let (art, is_coloured) = inside(&grid, &forms);
    let (hull, on_sheet) = (
        hull_of(&grid, forms.iter().copied().filter(|form| !is_coloured || is_fill(form))),
        inside(&grid, &lent_forms).0,
    );
    // An outline that closes has no hole, whatever its shape.
    let may_be_open = is_coloured || 2 * art.count() < hull.count();
    let missing = grid.with(|cell| (may_be_open && hull.has(cell) || on_sheet.has(cell)) && !art.has(cell));
    let radius =
        THINNEST[0].max(THINNEST[1] * f64::from(art.depths().into_iter().fold(0.0, f32::max)) / grid.scale);
    if missing.depths().into_iter().all(|depth| f64::from(depth) <= radius * grid.scale) {
        return Vec::new();
    }
    let hidden = front(&grid, bounds, marks, part);
    let mut patches = grid.with(|cell| missing.has(cell) && hidden.has(cell)).patches(radius);
    if is_coloured && !patches.is_empty() {
        let lines = painted(&grid, forms.iter().copied().filter(|form| !is_fill(form)));
        patches.retain(|patch| {
            let border = Vec::from_iter(
                (0..grid.grid.walls.len())
                    .filter(|&cell| patch.has(cell) && grid.grid.beside(cell).any(|next| art.has(next))),
            );
            border.iter().filter(|&&cell| lines.has(cell)).count() as f64
                <= MOST_OUTLINED * border.len() as f64
        });
    }
    let outline = |cover: &Cover| crate::geometry::contour::largest(&cover.contours()).cloned();
    let width = line_width(forms.iter().copied()).unwrap_or(LAP);
    let hole = |patch: Cover| {
        let (near, far, under) =
            (patch.grown(LAP), patch.grown(3.0 * LAP + 2.0 / grid.scale), hidden.depths());
        let hidden =
            grid.with(|cell| far.has(cell) && f64::from(under[cell]) > (width + 1.0) * grid.scale + 1.0);
        let is_new = |mark: &&Mark| {
            !own.iter().any(|own| is_copy(own.mark, mark) && erasures(own.mark) == erasures(mark))
        };
        Some(Hole {
            part: part.to_vec(),
            bone: largest.bones[0].clone(),
            art: own.iter().map(|own| own.mark.clone()).collect(),
            outline: outline(&patch)?,
            reach: outline(
                &grid.with(|cell| near.has(cell) || hidden.has(cell) || far.has(cell) && art.has(cell)),
            )?,
            hidden: outline(&hidden),
            lent: lent
                .as_ref()
                .map(|lent| (lent.view.clone(), lent.marks.iter().filter(is_new).cloned().collect())),
        })
    };
    patches.into_iter().filter_map(hole).collect()
}

/// Half the width of the median stroke.
fn line_width<'a>(forms: impl Iterator<Item = &'a Form>) -> Option<f64> {
    let half = |form: &Form| {
        if let Form::Stroke(stroke) = form { Some(stroke.half_width(stroke.len() / 2)) } else { None }
    };
    let mut widths = Vec::from_iter(forms.filter_map(half).filter(|&width| width > 0.0));
    widths.sort_by(f64::total_cmp);
    widths.get(widths.len() / 2).copied()
}

fn erasures(mark: &Mark) -> usize {
    if let Form::Stroke(stroke) = &mark.form { stroke.erasures.len() } else { 0 }
}

struct Lent {
    view: Id,
    marks: Vec<Mark>,
    /// Whether they are one part, and not a whole view that is uncut.
    is_part: bool,
}

fn lent(all: &[Shown], own: &[&Shown], bones: &[Id], views: &[Arc<Layer>]) -> Option<Lent> {
    let part = Vec::from_iter(own.iter().map(|own| (&**own.mark, &own.form)));
    let fits = views.iter().filter_map(|view| {
        let drawing = view.drawings.get(&0)?;
        let is_part = drawing.is_bound();
        let marks = Vec::from_iter(
            drawing
                .marks
                .iter()
                .map(|mark| &**mark)
                .filter(|mark| !is_part || mark.part().is_some_and(|part| bones.contains(part))),
        );
        let whole = (!is_part)
            .then(|| Vec::from_iter(all.iter().filter(|own| own.depth.is_finite()).map(|own| &own.form)));
        Some((fit(&marks, &part, whole.as_deref())?, marks, view, is_part))
    });
    let (fit, marks, view, is_part) =
        fits.filter(|own| own.0.error < WORST_FIT).min_by(|a, b| a.0.error.total_cmp(&b.0.error))?;
    let mut motion = Motion::of_similarity(fit.transform);
    // A small view is often drawn with the same pen, so its lines take the weight of those that they continue.
    let widths =
        line_width(own.iter().map(|own| &own.form)).zip(line_width(marks.iter().map(|mark| &mark.form)));
    motion.width = widths
        .filter(|_| !fit.is_copy)
        .map_or(motion.width, |(own, other)| (own / other).clamp(motion.width / 4.0, motion.width * 4.0));
    let laid = |mark: &Mark| Mark {
        swatch: mark.swatch.clone(),
        ..Mark::new(mark.id.clone(), moved(&mark.form, &motion))
    };
    Some(Lent { view: view.id.clone(), marks: marks.into_iter().map(laid).collect(), is_part })
}
