//! Draws one tile: each sheet front to back, then the sheets bottom to top.

use fearless_simd::Simd;
use glam::{DVec2, Vec4};
use lightbox_core::Color;
use lightbox_core::document::Paint;
use lightbox_core::evaluate::{DisplayList, Figure, Stamps};
use lightbox_core::geometry::Rect;

use super::blend::{Surface, write_block};
use super::block::{Blocks, Lanes, Plane};
use super::fill::Winding;
use super::open::Open;
use super::paint::Painter;
use super::place::PlacedRun;
use super::prefetch::{fetch_run, look_ahead};
use super::stamp::{BATCH, Batch, Coverage};
use crate::View;
use crate::binning::{Bins, Entry, squares};
use crate::look::{Capsule, Ink, Ramp, capsules};
use crate::view::Lens;

/// One thread's working memory. Drawing a tile leaves it as it was found.
pub(super) struct Scratch {
    runs: Box<[PlacedRun; BATCH]>,
    coverage: Coverage,
    winding: Winding,
    painted: Plane<Lanes>,
    capsules: Vec<Capsule>,
    /// The sheet being painted.
    sheet: Surface,
    open: Open,
    /// The last unclipped sheet, which waits for those that are clipped to it.
    base: Surface,
    picture: Surface,
}

impl Scratch {
    pub fn new() -> Self {
        Self {
            runs: Box::new(std::array::from_fn(|_| PlacedRun::new())),
            coverage: Coverage::new(),
            winding: Winding::new(),
            painted: Plane::filled(Lanes::ZERO),
            capsules: Vec::new(),
            sheet: Surface::new(),
            open: Open::new(),
            base: Surface::new(),
            picture: Surface::new(),
        }
    }
}

pub(super) fn background_pixel(background: Color, view: &View) -> [u8; 4] {
    let color = background.to_unit();
    if view.premultiplied || color.w == 0.0 {
        Color::from_unit(color.with_w(1.0) * color.w).0
    } else {
        background.0
    }
}

pub(super) struct Tile<'a> {
    pub list: &'a DisplayList,
    pub bins: &'a Bins<'a>,
    pub view: &'a View,
    pub entries: &'a [Entry],
    pub corner: DVec2,
    pub first_square: [u16; 2],
    /// The part of the picture that needs drawing.
    pub stale: Rect,
}

impl Tile<'_> {
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, scratch: &mut Scratch, rows: &mut [&mut [[u8; 4]]]) {
        let (bins, sheets, background) = (self.bins, &self.list.sheets, self.list.background.to_unit());
        let lens = Lens::new(self.view);
        let stale = Blocks::under(squares(self.stale), self.first_square);
        let mut base = None;
        for entries in self.entries.chunk_by(|a, b| bins.item(a).sheet == bins.item(b).sheet) {
            let index = bins.item(&entries[0]).sheet as usize;
            if sheets[index].clip && base != Some(self.list.base_of(index)) {
                continue;
            }
            scratch.open.reset(stale);
            let mut ahead = entries;
            for group in entries.chunk_by(|a, b| bins.item(a).group == bins.item(b).group) {
                ahead = &ahead[group.len()..];
                look_ahead(bins, ahead);
                self.draw_group(simd, scratch, group, &lens);
                if scratch.open.hidden == Blocks::ALL {
                    break;
                }
            }
            if sheets[index].clip {
                scratch.base.clip_in(simd, &mut scratch.sheet, &sheets[index]);
                continue;
            }
            if let Some(finished) = base.replace(index) {
                scratch.picture.lay_over(simd, &mut scratch.base, &sheets[finished], background);
            }
            std::mem::swap(&mut scratch.base, &mut scratch.sheet);
        }
        if let Some(finished) = base {
            scratch.picture.lay_over(simd, &mut scratch.base, &sheets[finished], background);
        }
        let bare = i32::from_le_bytes(background_pixel(self.list.background, self.view));
        for block in stale.and_not(scratch.picture.touched) {
            write_block(rows, block, [bare; 16]);
        }
        scratch.picture.finish(simd, rows, self.view.premultiplied);
    }

    #[inline(always)]
    fn draw_group<S: Simd>(&self, simd: S, scratch: &mut Scratch, group: &[Entry], lens: &Lens) {
        let (painted, own) = group.split_at(group.partition_point(|entry| self.bins.item(entry).painted));
        let shows = |entry: &Entry| {
            let count = if let Figure::Stamps(_) = self.bins.item(entry).shape.figure {
                entry.runs().len()
            } else {
                1
            };
            self.bins.boxes(entry)[..count]
                .iter()
                .any(|&own| !Blocks::under(own, self.first_square).and_not(scratch.open.hidden).is_empty())
        };
        let Some(first) = own.first().filter(|_| own.iter().any(shows)).map(|entry| self.bins.item(entry))
        else {
            return;
        };
        let (ink, color, ramp) = match &first.shape.figure {
            Figure::Stamps(stamps) => {
                let ink = Ink::new(stamps, self.view);
                let color = ink.color;
                (Some(ink), color, None)
            }
            Figure::Region(region) => match &region.paint {
                Paint::Flat(color) => (None, color.to_unit(), None),
                Paint::Gradient(gradient) => (None, Vec4::ZERO, Some(Ramp::new(gradient, self.view))),
            },
        };
        let (grain, tinted) = ink.as_ref().map_or((None, false), |ink| (ink.grain.as_ref(), ink.tinted));
        let painter = Painter { color, ramp, grain, tinted, masked: first.masked, corner: self.corner };
        for (entries, is_painted) in [(painted, true), (own, false)] {
            if entries.is_empty() {
                continue;
            }
            for entry in entries {
                let shape = self.bins.item(entry).shape;
                match (&shape.figure, &ink) {
                    (Figure::Stamps(stamps), Some(ink)) => {
                        self.stamp(simd, scratch, entry, (stamps, ink), lens)
                    }
                    (Figure::Region(region), None) => {
                        let under = Blocks::under(self.bins.boxes(entry)[0], self.first_square);
                        scratch.winding.add((shape, region), under, self.view, self.corner);
                    }
                    _ => unreachable!("the shapes of a group have the same paint"),
                }
            }
            if ink.is_none() {
                scratch.winding.resolve(&mut scratch.coverage, scratch.open.hidden);
            }
            if is_painted {
                painter.note_painted(simd, &scratch.coverage, &mut scratch.painted);
            }
        }
        if ink.is_none() {
            scratch.winding.clear();
        }
        let Scratch { coverage, sheet, open, .. } = scratch;
        if painted.is_empty() && painter.ramp.is_none() && grain.is_none() && !tinted && !first.masked {
            painter.paint_plain(simd, coverage, sheet, open);
        } else {
            painter.paint(simd, coverage, (!painted.is_empty()).then_some(&mut scratch.painted), sheet, open);
        }
    }

    #[inline(always)]
    fn stamp<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        entry: &Entry,
        (stamps, ink): (&Stamps, &Ink),
        lens: &Lens,
    ) {
        let item = self.bins.item(entry);
        let is_plain = !ink.shaped && !ink.tinted && ink.grain.is_none() && !item.masked;
        if item.masked {
            scratch.capsules.clear();
            scratch.capsules.extend(capsules(stamps));
        }
        let mut boxes = entry.runs().zip(self.bins.boxes(entry));
        while boxes.len() > 0 {
            let (mut runs, mut blocks, mut count) = ([0; BATCH], [Blocks::default(); BATCH], 0);
            for (run, &own) in boxes.by_ref().take(BATCH) {
                (runs[count], blocks[count]) =
                    (run, Blocks::under(own, self.first_square).and_not(scratch.open.hidden));
                count += usize::from(!blocks[count].is_empty());
            }
            runs[..count].iter().skip(1).for_each(|&run| fetch_run(stamps, run));
            for (placed, &run) in scratch.runs.iter_mut().zip(&runs[..count]) {
                placed.pose(stamps, run);
            }
            for (placed, &run) in scratch.runs.iter_mut().zip(&runs[..count]) {
                placed.place(simd, stamps, run, ink, (self.view, lens), self.corner);
            }
            let batch = Batch { runs: &scratch.runs, blocks: &blocks[..count], open: &scratch.open };
            if is_plain {
                scratch.coverage.stamp_plain(simd, &batch);
            } else {
                scratch.coverage.stamp_rich(simd, &batch, ink, item.masked.then_some(&scratch.capsules));
            }
        }
    }
}
