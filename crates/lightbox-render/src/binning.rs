//! Lists, for each tile, the runs that may touch it, in painting order.

use std::ops::Range;

use crate::look::builds_up_alone;
use lightbox_core::evaluate::{DisplayList, Figure, Item, Shape};
use lightbox_core::geometry::Rect;
use rayon::prelude::*;

use crate::look::{WIDEST_FRINGE, fringe};
use crate::{Tiles, View};

/// Items binned by one task. Fewer than this in all are not worth waking a thread for.
const ITEMS_PER_TASK: usize = 256;

/// An item of the display list that lies near a tile to be drawn.
pub(crate) struct Binned<'a> {
    pub shape: &'a Shape,
    pub sheet: u32,
    /// The same for all items of a coverage group, and for no others.
    pub group: u32,
    pub painted: bool,
    /// Whether any stroke of its group has erasures.
    pub masked: bool,
}

/// The runs of one item that may touch one tile. For a region, every run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub item: u32,
    pub first_run: u32,
    pub end_run: u32,
}

impl Entry {
    pub fn runs(&self) -> Range<usize> {
        self.first_run as usize..self.end_run as usize
    }
}

pub(crate) struct Bins<'a> {
    /// Sheets bottom first, and within each, front first.
    pub items: Vec<Binned<'a>>,
    entries: Vec<Entry>,
    /// Where each tile's entries start, and where the last tile's end.
    starts: Vec<u32>,
}

impl<'a> Bins<'a> {
    pub fn new(list: &'a DisplayList, view: &View, tiles: &Tiles) -> Self {
        let items = items_near(list, view, tiles);
        let bin = |(task, items): (usize, &[Binned])| bin_items(items, task * ITEMS_PER_TASK, view, tiles);
        let found: Vec<Vec<(u32, Entry)>> = items.par_chunks(ITEMS_PER_TASK).enumerate().map(bin).collect();

        // A counting sort by tile, which keeps the painting order.
        let mut starts = vec![0; tiles.grid().element_product() as usize + 1];
        found.iter().flatten().for_each(|&(tile, _)| starts[tile as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut entries = vec![Entry::default(); total as usize];
        for &(tile, entry) in found.iter().flatten().rev() {
            starts[tile as usize] -= 1;
            entries[starts[tile as usize] as usize] = entry;
        }
        Self { items, entries, starts }
    }

    pub fn entries(&self, tile: usize) -> &[Entry] {
        &self.entries[self.starts[tile] as usize..self.starts[tile + 1] as usize]
    }

    #[inline]
    pub fn item(&self, entry: &Entry) -> &Binned<'a> {
        &self.items[entry.item as usize]
    }
}

fn items_near<'a>(list: &'a DisplayList, view: &View, tiles: &Tiles) -> Vec<Binned<'a>> {
    let Some((min, max)) = tiles.extent() else { return Vec::new() };
    let extent = Rect { min: min.as_dvec2(), max: max.as_dvec2() };
    let is_erased =
        |shape: &Shape| matches!(&shape.figure, Figure::Stamps(stamps) if !stamps.erasures.is_empty());
    // Art that is scaled beyond what a number holds has no box, and so is left out here.
    let is_near = |shape: &Shape| view.reach(shape.bounds, WIDEST_FRINGE).overlaps(extent);
    let groups = (0..).zip(&list.sheets).flat_map(|(index, sheet)| {
        sheet.items.chunk_by(|_, next| next.joins).map(move |group| (index, group))
    });
    let mut items = Vec::new();
    for (group, (sheet, members)) in (0..).zip(groups) {
        let masked = members.iter().any(|item| is_erased(&item.shape));
        let is_plain = |item: &Item| matches!(&item.shape.figure, Figure::Stamps(stamps) if builds_up_alone(stamps, view));
        let skips_painted = members[0].painted && !masked && is_plain(&members[0]);
        let near = members.iter().filter(|item| !(item.painted && skips_painted) && is_near(&item.shape));
        items.extend(near.map(|item| Binned {
            shape: &item.shape,
            sheet,
            group,
            painted: item.painted,
            masked,
        }));
    }
    items
}

fn bin_items(items: &[Binned], first_item: usize, view: &View, tiles: &Tiles) -> Vec<(u32, Entry)> {
    let mut found: Vec<(u32, Entry)> = Vec::new();
    let mut latest = vec![u32::MAX; tiles.grid().element_product() as usize];
    for (item, Binned { shape, .. }) in (first_item as u32..).zip(items) {
        let fringe = fringe(shape);
        let mut add = |bounds: Rect, first_run: u32, end_run: u32| {
            Tiles::under(tiles.grid(), view.reach(bounds, fringe), |tile| {
                match found.get_mut(latest[tile] as usize) {
                    Some((_, entry)) if entry.item == item => entry.end_run = end_run,
                    _ if tiles.has(tile) => {
                        latest[tile] = found.len() as u32;
                        found.push((tile as u32, Entry { item, first_run, end_run }));
                    }
                    _ => {}
                }
            });
        };
        match shape.figure {
            Figure::Stamps(_) => (0..).zip(&shape.runs).for_each(|(run, &bounds)| add(bounds, run, run + 1)),
            Figure::Region(_) => add(shape.bounds, 0, shape.runs.len() as u32),
        }
    }
    found
}
