//! Finds the tiles in which one picture differs from the last.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2};

use lightbox_core::evaluate::{DisplayList, Figure, Item, Shape, Sheet, Stamps};
use lightbox_core::geometry::Rect;
use rayon::prelude::*;

use crate::look::{capsules, fringe};
use crate::{Tiles, View};

/// What a picture shows.
#[derive(Default)]
pub(crate) struct Shown(Option<(DisplayList, View)>);

impl Shown {
    /// If `view` is the last one moved by whole pixels, gives how far, and takes the picture to have been moved too.
    pub fn scroll(&mut self, view: View) -> Option<IVec2> {
        let old = &mut self.0.as_mut()?.1;
        let by = view.transform.translation - old.transform.translation;
        let moved =
            View { transform: DAffine2 { translation: view.transform.translation, ..old.transform }, ..*old };
        let scrolls = moved == view
            && by != DVec2::ZERO
            && by == by.round()
            && by.abs().cmplt(view.size.as_dvec2()).all();
        scrolls.then(|| {
            *old = view;
            by.as_ivec2()
        })
    }

    /// The tiles to redraw so that the picture shows `list`, which it is then taken to do.
    pub fn replace(&mut self, list: DisplayList, view: View) -> (Tiles, &DisplayList) {
        let tiles = match &self.0 {
            Some((old, old_view)) if *old_view == view && same_sheets(old, &list) => {
                let mut damage = Damage { tiles: Tiles::new(view.size, false), view };
                old.sheets
                    .iter()
                    .zip(&list.sheets)
                    .for_each(|(old, new)| damage.compare_items(&old.items, &new.items));
                damage.tiles
            }
            _ => Tiles::new(view.size, true),
        };
        self.forget();
        (tiles, &self.0.insert((list, view)).0)
    }

    /// Takes the picture to show nothing. Freeing the shapes of a large one is worth sharing out.
    pub fn forget(&mut self) {
        for sheet in self.0.take().into_iter().flat_map(|(list, _)| list.sheets) {
            sheet.items.into_par_iter().with_min_len(512).for_each(drop);
        }
    }
}

fn same_sheets(old: &DisplayList, new: &DisplayList) -> bool {
    let style = |sheet: &Sheet| (sheet.opacity, sheet.blend, sheet.clip);
    old.background == new.background && old.sheets.iter().map(style).eq(new.sheets.iter().map(style))
}

fn same_item(old: &Item, new: &Item) -> bool {
    Arc::ptr_eq(&old.shape, &new.shape) && (old.joins, old.painted) == (new.joins, new.painted)
}

struct Damage {
    tiles: Tiles,
    view: View,
}

impl Damage {
    /// Pairs the items from the back, then from the front, then by place. Any pairing that keeps their order is
    /// right; a better one only redraws less.
    fn compare_items(&mut self, old: &[Item], new: &[Item]) {
        let behind =
            old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| same_item(old, new)).count();
        let (old, new) = (&old[..old.len() - behind], &new[..new.len() - behind]);
        for place in 0..old.len().max(new.len()) {
            match (old.get(place), new.get(place)) {
                (Some(old), Some(new)) if same_item(old, new) => {}
                (Some(old), Some(new)) if (old.joins, old.painted) == (new.joins, new.painted) => {
                    self.compare_shapes(&old.shape, &new.shape)
                }
                (old, new) => old.into_iter().chain(new).for_each(|item| self.add(&item.shape, 0)),
            }
        }
    }

    fn compare_shapes(&mut self, old: &Shape, new: &Shape) {
        if let (Figure::Stamps(a), Figure::Stamps(b)) = (&old.figure, &new.figure)
            && Arc::ptr_eq(&a.walk, &b.walk)
            && (a.color, &a.points) == (b.color, &b.points)
            && a.erasures.is_empty() == b.erasures.is_empty()
        {
            if !a.erasures.is_empty() {
                self.compare_erasures(a, b, new);
            }
            return;
        }
        let kept = common_dabs(old, new);
        self.add(old, kept);
        self.add(new, kept);
    }

    /// Adds the runs that lie under the erasures in which two otherwise equal strokes differ. `shape` is
    /// the new one's.
    fn compare_erasures(&mut self, old: &Stamps, new: &Stamps, shape: &Shape) {
        let fringe = fringe(shape);
        let common = capsules(old).zip(capsules(new)).take_while(|(a, b)| a == b).count();
        let corners = capsules(old).skip(common).chain(capsules(new).skip(common)).flat_map(|capsule| {
            let [left, top, right, bottom] = capsule.bounds.map(f64::from);
            [DVec2::new(left, top), DVec2::new(right, bottom)]
        });
        let changed = Rect::around(corners);
        let thinnest = new.points.iter().map(|point| point.width.abs()).fold(f32::MAX, f32::min);
        let pixel = (self.view.scale() * f64::from(thinnest)).recip();
        for (dabs, places, _) in (0..shape.runs.len()).map(|run| new.run(run)) {
            // A pixel's place in bind space is a mean over the run, so it lies in the box round all of it.
            let reached =
                dabs.among(places.clone()).zip(&dabs.details[places.clone()]).map(|(dab, detail)| {
                    let squeeze = new.unstretch[dab.segment as usize].determinant().max(1.0);
                    let reach = (f64::from(dab.radius * new.walk.brush.reach()) + fringe * pixel)
                        * f64::from(squeeze);
                    Rect::around([detail.center.as_dvec2()]).grown(reach + 3.0 * pixel)
                });
            if reached.fold(Rect::EMPTY, Rect::union).overlaps(changed) {
                self.tiles.add(self.view.reach(new.bounds_of(dabs, places), fringe));
            }
        }
    }

    /// Adds all of the shape but its first `kept` dabs.
    fn add(&mut self, shape: &Shape, kept: usize) {
        let mut add = |bounds| self.tiles.add(self.view.reach(bounds, fringe(shape)));
        match &shape.figure {
            Figure::Stamps(stamps) if kept > 0 => {
                for (dabs, first) in [(&stamps.walk.dabs, kept), (&stamps.infill, 0)] {
                    dabs.stretches(first).for_each(|places| add(stamps.bounds_of(dabs, places)));
                }
            }
            Figure::Stamps(_) => shape.runs.iter().copied().for_each(add),
            Figure::Region(_) => add(shape.bounds),
        }
    }
}

/// How many dabs at the start of two shapes are the same: all but the last few of a stroke that
/// is being drawn.
fn common_dabs(old: &Shape, new: &Shape) -> usize {
    let (Figure::Stamps(a), Figure::Stamps(b)) = (&old.figure, &new.figure) else { return 0 };
    if a.color != b.color || a.walk.brush != b.walk.brush || !a.erasures.is_empty() || !b.erasures.is_empty()
    {
        return 0;
    }
    let placed = |stamps: &Stamps, point: usize| (stamps.points[point], stamps.density[point]);
    let points = (0..a.points.len().min(b.points.len()))
        .take_while(|&point| placed(a, point) == placed(b, point))
        .count();
    let (a, b) = (&a.walk.dabs, &b.walk.dabs);
    let is_common = |&at: &usize| {
        a.get(at) == b.get(at)
            && a.details.get(at) == b.details.get(at)
            && a.get(at).segment as usize + 1 < points
    };
    (0..a.count().min(b.count())).take_while(is_common).count()
}
