//! Packs what some tiles need into the buffers that scene.wgsl declares.

use bytemuck::{Pod, Zeroable};

use lightbox_core::document::Paint;
use lightbox_core::evaluate::{DisplayList, Figure, Region, Stamps};
use lightbox_core::geometry::Rect;

use super::resident::{Resident, dab_words, pack_dabs};
use crate::binning::{Binned, Bins};
use crate::look::{Ink, Ramp, capsules, fringe};
use crate::view::Lens;
use crate::{Tiles, View};

const IS_REGION: u32 = 1;
const IS_PAINTED: u32 = 2;
const IS_MASKED: u32 = 4;
const IS_SHAPED: u32 = 8;
const IS_TINTED: u32 = 16;
const HAS_DETAILS: u32 = 32;
const IS_LINEAR: u32 = 64;
const IS_RADIAL: u32 = 128;
const IS_INFILL: u32 = 1 << 31;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Globals {
    background: [f32; 4],
    size: [u32; 2],
    tiles: u32,
    sheets: u32,
    run_count: u32,
    premultiplied: u32,
    padding: [u32; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Item {
    bounds: [f32; 4],
    color: [f32; 4],
    grain_repeats: [f32; 2],
    grain_strength: f32,
    softness: f32,
    flags: u32,
    sheet: u32,
    group: u32,
    points: u32,
    last_point: u32,
    extras: u32,
    extra_count: u32,
    tip: u32,
    tip_levels: u32,
    tip_reach: f32,
    tip_texel: f32,
    paper: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    bounds: [f32; 4],
    item: u32,
    source: u32,
    count: u32,
    placed: u32,
}

#[derive(Default)]
pub(super) struct Scene {
    pub globals: Globals,
    pub words: Vec<u32>,
    pub items: Vec<Item>,
    pub runs: Vec<Run>,
    /// How many vectors the placed dabs take.
    pub placed: usize,
}

/// One picture's worth of work, which may take several batches.
pub(super) struct Job<'a> {
    pub list: &'a DisplayList,
    pub view: &'a View,
    pub tiles: &'a Tiles,
    pub bins: &'a Bins<'a>,
}

impl Scene {
    /// Packs the tiles at `indices`, admitting their strokes to `resident`.
    pub fn pack(&mut self, job: &Job, indices: &[usize], resident: &mut Resident) {
        self.words.clear();
        self.items.clear();
        self.runs.clear();
        self.placed = 0;

        let mut needed = vec![(u32::MAX, 0); job.bins.items.len()];
        for entry in indices.iter().flat_map(|&tile| job.bins.entries(tile)) {
            let (first, end) = &mut needed[entry.item as usize];
            (*first, *end) = (entry.first_run.min(*first), entry.end_run.max(*end));
        }
        // For each binned item, its index here and what to add to the numbers of its runs.
        let mut moved = vec![(0, 0); needed.len()];
        for (index, &(first, end)) in needed.iter().enumerate().filter(|(_, (first, end))| first < end) {
            moved[index] = (self.items.len() as u32, (self.runs.len() as u32).wrapping_sub(first));
            self.add_item(&job.bins.items[index], first as usize..end as usize, job.view, resident);
        }

        let sheets = self.words.len() as u32;
        for (index, sheet) in job.list.sheets.iter().enumerate() {
            self.words.extend([sheet.opacity.to_bits(), sheet.blend as u32, job.list.base_of(index) as u32]);
        }
        let tiles = self.words.len() as u32;
        let mut start = tiles + 4 * indices.len() as u32;
        for &tile in indices {
            let (corner, end) = (job.tiles.corner(tile), start + 3 * job.bins.entries(tile).len() as u32);
            self.words.extend([corner.x, corner.y, std::mem::replace(&mut start, end), end]);
        }
        for entry in indices.iter().flat_map(|&tile| job.bins.entries(tile)) {
            let (item, shift) = moved[entry.item as usize];
            self.words.extend([item, entry.first_run.wrapping_add(shift), entry.end_run.wrapping_add(shift)]);
        }
        let (background, size) = (job.list.background.to_unit().into(), job.view.size.into());
        self.globals = Globals {
            background,
            size,
            tiles,
            sheets,
            run_count: self.runs.len() as u32,
            premultiplied: job.view.premultiplied.into(),
            padding: [0; 2],
        };
    }

    fn add_item(
        &mut self,
        binned: &Binned,
        runs: std::ops::Range<usize>,
        view: &View,
        resident: &mut Resident,
    ) {
        let (shape, index) = (binned.shape, self.items.len() as u32);
        let margin = fringe(shape);
        let in_picture = |bounds: Rect| {
            let Rect { min, max } = view.reach(bounds, margin);
            [min.x, min.y, max.x, max.y].map(|side| side as f32)
        };
        let mut item = Item {
            bounds: in_picture(shape.bounds),
            flags: flag(binned.painted, IS_PAINTED) | flag(binned.masked, IS_MASKED),
            sheet: binned.sheet,
            group: binned.group,
            points: self.words.len() as u32,
            ..Item::default()
        };
        let run = |run: usize, source, count, placed| Run {
            bounds: in_picture(shape.runs[run]),
            item: index,
            source,
            count,
            placed,
        };
        match &shape.figure {
            Figure::Stamps(stamps) => {
                let (walked, infill) = self.add_stamps(stamps, &mut item, view, resident);
                let detailed = item.flags & HAS_DETAILS != 0;

                for number in runs {
                    let (_, dabs, is_walked) = stamps.run(number);
                    let source =
                        if is_walked { walked } else { infill } + dabs.start as u32 * dab_words(detailed);
                    self.runs.push(run(
                        number,
                        source,
                        dabs.len() as u32 | flag(!is_walked, IS_INFILL),
                        self.placed as u32,
                    ));
                    self.placed += dabs.len() * if detailed { 5 } else { 1 };
                }
            }
            Figure::Region(region) => {
                self.add_region(region, &mut item, view);
                let chains = runs.map(|number| (number, region.chains[number]));
                self.runs
                    .extend(chains.map(|(number, [first, last])| {
                        run(number, item.points + 2 * first, last - first, 0)
                    }));
            }
        }
        self.items.push(item);
    }

    /// Gives where the walk's dabs start in the resident buffer, and where the in-fill starts in `words`.
    fn add_stamps(
        &mut self,
        stamps: &Stamps,
        item: &mut Item,
        view: &View,
        resident: &mut Resident,
    ) -> (u32, u32) {
        let (ink, lens, offsets) = (Ink::new(stamps, view), Lens::new(view), resident.admit(&stamps.walk));
        for (point, &density) in stamps.points.iter().zip(&stamps.density) {
            let (position, turn) =
                (view.transform.transform_point2(point.position).as_vec2(), lens.turn(point.turn));
            self.add_numbers(&[position.x, position.y, turn.x, turn.y, point.width * lens.scale, density]);
        }
        stamps.unstretch.iter().for_each(|matrix| self.add_numbers(&matrix.to_cols_array()));
        item.last_point = stamps.points.len() as u32 - 1;
        item.extras = self.words.len() as u32;
        for capsule in capsules(stamps) {
            self.add_numbers(bytemuck::cast_slice(&[capsule]));
            item.extra_count += 1;
        }
        (item.color, item.softness) = (ink.color.into(), ink.softness);
        item.flags |= flag(ink.shaped, IS_SHAPED)
            | flag(ink.tinted, IS_TINTED)
            | flag(stamps.walk.has_details(), HAS_DETAILS);
        if let Some(tip) = ink.tip {
            (item.tip, item.tip_levels) = (offsets.tip, tip.mips.len() as u32);
            (item.tip_reach, item.tip_texel) = (tip.reach, tip.texel);
        }
        if let Some(grain) = ink.grain {
            item.paper = offsets.paper + 3 * grain.level as u32;
            (item.grain_repeats, item.grain_strength) = (grain.repeats.into(), grain.strength);
        }
        let infill = self.words.len() as u32;
        pack_dabs(&stamps.infill, &mut self.words);
        (offsets.dabs, infill)
    }

    fn add_region(&mut self, region: &Region, item: &mut Item, view: &View) {
        for &point in &region.points {
            self.add_numbers(&view.transform.transform_point2(point).as_vec2().to_array());
        }
        item.flags |= IS_REGION;
        match &region.paint {
            Paint::Flat(color) => item.color = color.to_unit().into(),
            Paint::Gradient(gradient) => {
                let ramp = Ramp::new(gradient, view);
                item.flags |= if ramp.focus.is_some() { IS_RADIAL } else { IS_LINEAR };
                (item.color, item.extras) = (ramp.first.into(), self.words.len() as u32);
                item.extra_count = ramp.steps.len() as u32;
                self.add_numbers(&ramp.from_picture.to_cols_array().map(|number| number as f32));
                self.add_numbers(&ramp.focus.unwrap_or_default().as_vec2().to_array());
                self.add_numbers(bytemuck::cast_slice(&ramp.steps));
            }
        }
    }

    fn add_numbers(&mut self, numbers: &[f32]) {
        self.words.extend_from_slice(bytemuck::cast_slice(numbers));
    }
}

fn flag(condition: bool, bit: u32) -> u32 {
    if condition { bit } else { 0 }
}
