//! Lists, for each tile, the runs that may touch it, in painting order.

use std::ops::Range;

use crate::look::builds_up_alone;
use lightbox_core::evaluate::{DisplayList, Figure, Item, Shape};
use lightbox_core::geometry::Rect;
use rayon::prelude::*;

use crate::look::{WIDEST_FRINGE, fringe};
use crate::{TILE, Tiles, View};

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
    /// Where the box of its first run is, among those of its task.
    first_box: u32,
}

/// The left, top, right and bottom of the squares of 4 x 4 pixels in which a box holds the centre of a pixel. The last two are just beyond.
pub(crate) type Squares = [u16; 4];

#[inline]
pub(crate) fn squares(pixels: Rect) -> Squares {
    let corners = glam::DVec4::from((pixels.min + 0.5, pixels.max + 3.5)) * 0.25;
    // Adding so much leaves a whole number in the low bits, which is faster than a cast.
    (corners.max(glam::DVec4::ZERO).min(glam::DVec4::splat(65_000.0)) * 65_536.0 + (1u64 << 52) as f64)
        .to_array()
        .map(|own| (own.to_bits() >> 16) as u16)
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
    /// For each task, the box of each run of its items.
    boxes: Vec<Vec<Squares>>,
    /// Where each tile's entries start, and where the last tile's end.
    starts: Vec<u32>,
}

impl<'a> Bins<'a> {
    pub fn new(list: &'a DisplayList, view: &View, tiles: &Tiles) -> Self {
        let mut items = items_near(list, view, tiles);
        (1..items.len()).for_each(|at| items[at].group += items[at - 1].group);
        let bin = |(task, items): (usize, &[Binned])| bin_items(items, task * ITEMS_PER_TASK, view, tiles);
        let (found, boxes): (Vec<_>, _) = items.par_chunks(ITEMS_PER_TASK).enumerate().map(bin).unzip();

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
        Self { items, entries, boxes, starts }
    }

    /// One for each of the entry's runs; for a region, one for all.
    #[inline]
    pub fn boxes(&self, entry: &Entry) -> &[Squares] {
        &self.boxes[entry.item as usize / ITEMS_PER_TASK][entry.first_box as usize..]
    }

    pub fn entries(&self, tile: usize) -> &[Entry] {
        &self.entries[self.starts[tile] as usize..self.starts[tile + 1] as usize]
    }

    #[inline]
    pub fn item(&self, entry: &Entry) -> &Binned<'a> {
        &self.items[entry.item as usize]
    }
}

/// `group` is 1 where a group starts, and otherwise 0.
fn items_near<'a>(list: &'a DisplayList, view: &View, tiles: &Tiles) -> Vec<Binned<'a>> {
    let Some((min, max)) = tiles.extent() else { return Vec::new() };
    let extent = Rect { min: min.as_dvec2(), max: max.as_dvec2() };
    let is_erased =
        |shape: &Shape| matches!(&shape.figure, Figure::Stamps(stamps) if !stamps.erasures.is_empty());
    // Art that is scaled beyond what a number holds has no box, and so is left out here.
    let is_near = |shape: &Shape| view.reach(shape.bounds, WIDEST_FRINGE).overlaps(extent);
    let near = |sheet: u32, members: &'a [Item]| {
        let masked = members.iter().any(|item| is_erased(&item.shape));
        let is_plain = |item: &Item| matches!(&item.shape.figure, Figure::Stamps(stamps) if builds_up_alone(stamps, view));
        let skips_painted = members[0].painted && !masked && is_plain(&members[0]);
        let near =
            members.iter().filter(move |item| !(item.painted && skips_painted) && is_near(&item.shape));
        near.enumerate().map(move |(place, item)| Binned {
            shape: &item.shape,
            sheet,
            group: u32::from(place == 0),
            painted: item.painted,
            masked,
        })
    };
    let mut tasks = Vec::new();
    for (index, sheet) in (0..).zip(&list.sheets) {
        let mut rest = &sheet.items[..];
        while !rest.is_empty() {
            let joining = rest.iter().skip(ITEMS_PER_TASK).take_while(|item| item.joins).count();
            tasks.extend(
                rest.split_off(..rest.len().min(ITEMS_PER_TASK + joining)).map(|items| (index, items)),
            );
        }
    }
    let few = list.sheets.iter().map(|sheet| sheet.items.len()).sum::<usize>() < ITEMS_PER_TASK;
    let tasks = tasks.into_par_iter().with_min_len(if few { usize::MAX } else { 1 });
    tasks
        .flat_map_iter(|(sheet, items)| {
            items.chunk_by(|_, next| next.joins).flat_map(move |members| near(sheet, members))
        })
        .collect()
}

fn bin_items(
    items: &[Binned],
    first_item: usize,
    view: &View,
    tiles: &Tiles,
) -> (Vec<(u32, Entry)>, Vec<Squares>) {
    let (mut found, mut boxes) =
        (Vec::<(u32, Entry)>::with_capacity(6 * items.len()), Vec::with_capacity(16 * items.len()));
    let (mut latest, grid) = (vec![u32::MAX; tiles.grid().element_product() as usize], tiles.grid());
    for (item, Binned { shape, .. }) in (first_item as u32..).zip(items) {
        let fringe = fringe(shape);
        let mut add = |bounds: Rect, first_run: u32, end_run: u32| {
            let own = squares(view.reach(bounds, fringe));
            let [left, top, right, bottom] = own.map(u32::from);
            let (first_box, side) = (boxes.len() as u32, TILE / 4);
            boxes.push(own);
            let span = [
                left / side,
                top / side,
                right.div_ceil(side).min(grid.x),
                bottom.div_ceil(side).min(grid.y),
            ];

            for row in span[1]..span[3] {
                for tile in (row * grid.x + span[0]..row * grid.x + span[2]).map(|tile| tile as usize) {
                    match found.get_mut(latest[tile] as usize) {
                        Some((_, entry)) if entry.item == item => entry.end_run = end_run,
                        _ if tiles.has(tile) => {
                            latest[tile] = found.len() as u32;
                            found.push((tile as u32, Entry { item, first_run, end_run, first_box }));
                        }
                        _ => {}
                    }
                }
            }
        };
        match shape.figure {
            Figure::Stamps(_) => (0..).zip(&shape.runs).for_each(|(run, &bounds)| add(bounds, run, run + 1)),
            Figure::Region(_) => add(shape.bounds, 0, shape.runs.len() as u32),
        }
    }
    (found, boxes)
}
