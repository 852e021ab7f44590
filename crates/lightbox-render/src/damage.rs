//! Finds the tiles in which one picture differs from the last.

use std::sync::Arc;

use lightbox_core::evaluate::{DisplayList, Figure, Item, Shape, Sheet, Stamps};

use crate::look::fringe;
use crate::{Tiles, View};

/// What a picture shows.
#[derive(Default)]
pub(crate) struct Shown(Option<(DisplayList, View)>);

impl Shown {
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
        (tiles, &self.0.insert((list, view)).0)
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
                (Some(old), Some(new)) => {
                    let kept = if (old.joins, old.painted) == (new.joins, new.painted) {
                        common_runs(&old.shape, &new.shape)
                    } else {
                        0
                    };
                    self.add(&old.shape, kept);
                    self.add(&new.shape, kept);
                }
                (old, new) => old.or(new).into_iter().for_each(|item| self.add(&item.shape, 0)),
            }
        }
    }

    fn add(&mut self, shape: &Shape, first_run: usize) {
        let runs = match shape.figure {
            Figure::Stamps(_) => &shape.runs[first_run..],
            Figure::Region(_) => std::slice::from_ref(&shape.bounds),
        };
        runs.iter().for_each(|&run| self.tiles.add(self.view.reach(run, fringe(shape))));
    }
}

/// How many runs at the start of two shapes paint the same pixels: all but the last few of a stroke that
/// is being drawn.
fn common_runs(old: &Shape, new: &Shape) -> usize {
    let (Figure::Stamps(a), Figure::Stamps(b)) = (&old.figure, &new.figure) else { return 0 };
    if a.color != b.color || a.walk.brush != b.walk.brush || a.erasures != b.erasures {
        return 0;
    }
    let placed = |stamps: &Stamps, point: usize| (stamps.points[point], stamps.density[point]);
    let points = (0..a.points.len().min(b.points.len()))
        .take_while(|&point| placed(a, point) == placed(b, point))
        .count();
    let is_common = |&run: &usize| {
        a.run(run) == b.run(run) && a.run(run).0.iter().all(|dab| dab.segment as usize + 1 < points)
    };
    (0..old.runs.len().min(new.runs.len())).take_while(is_common).count()
}
