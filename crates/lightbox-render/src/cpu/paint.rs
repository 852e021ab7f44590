//! Turns a group's coverage into paint, behind what its sheet already has.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, Vec4};

use super::blend::Surface;
use super::block::{Block, Lanes, Plane, saturate};
use super::open::Open;
use super::stamp::{Coverage, Sums};
use super::texture::sample;
use crate::look::{Grain, Ramp};

/// A pixel that lets less than this through is opaque, and nothing behind it need be drawn.
const OPAQUE: f32 = 1.0 / 768.0;

/// How the coverage of a group is painted.
pub(super) struct Painter<'a> {
    /// Straight colour and opacity.
    pub color: Vec4,
    pub ramp: Option<Ramp>,
    pub grain: Option<&'a Grain<'a>>,
    pub tinted: bool,
    pub masked: bool,
    /// Where the tile lies in the picture.
    pub corner: DVec2,
}

impl Painter<'_> {
    /// Notes the share of each pixel that is covered so far, which pieces nearer the front have painted.
    #[inline(always)]
    pub fn note_painted<S: Simd>(&self, simd: S, coverage: &Coverage, painted: &mut Plane<Lanes>) {
        for block in coverage.touched {
            painted[block].store(self.covered(simd, coverage, block));
        }
    }

    /// Paints a flat colour, and leaves the coverage as new.
    #[inline(always)]
    pub fn paint_plain<S: Simd>(
        &self,
        simd: S,
        coverage: &mut Coverage,
        sheet: &mut Surface,
        open: &mut Open,
    ) {
        let color = [
            f32x16::splat(simd, self.color.x),
            f32x16::splat(simd, self.color.y),
            f32x16::splat(simd, self.color.z),
        ];
        sheet.touched = sheet.touched.or(coverage.touched);
        open.expect(coverage.touched);
        for block in std::mem::take(&mut coverage.touched) {
            let alpha = (1.0 - coverage.keep[block].load(simd)) * self.color.w;
            coverage.keep[block] = Lanes::ONE;
            open.narrow(block, put_behind(simd, &mut sheet.pixels[block], color, alpha));
        }
    }

    /// Like `paint_plain`, for any paint. `painted` is what `note_painted` noted, and is left all zero.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &self,
        simd: S,
        coverage: &mut Coverage,
        mut painted: Option<&mut Plane<Lanes>>,
        sheet: &mut Surface,
        open: &mut Open,
    ) {
        sheet.touched = sheet.touched.or(coverage.touched);
        open.expect(coverage.touched);
        for block in std::mem::take(&mut coverage.touched) {
            let [red, green, blue, opacity] = self.colors(simd, &coverage.sums[block], block);
            let mut alpha = self.covered(simd, coverage, block) * opacity;
            if let Some(painted) = &mut painted {
                let done = std::mem::replace(&mut painted[block], Lanes::ZERO).load(simd) * opacity;
                alpha = saturate((alpha - done) / (1.0 - done).max(1e-6));
            }
            coverage.keep[block] = Lanes::ONE;
            if self.grain.is_some() || self.tinted || self.masked {
                coverage.sums[block] = Sums::NONE;
            }
            open.narrow(block, put_behind(simd, &mut sheet.pixels[block], [red, green, blue], alpha));
        }
    }

    #[inline(always)]
    fn covered<S: Simd>(&self, simd: S, coverage: &Coverage, block: Block) -> f32x16<S> {
        let (mut covered, sums) = (1.0 - coverage.keep[block].load(simd), &coverage.sums[block]);
        if let Some(grain) = self.grain {
            let weight = sums.bind[2].load(simd).max(1e-20);
            let u = sums.bind[0].load(simd) / weight * grain.repeats.x;
            let v = sums.bind[1].load(simd) / weight * grain.repeats.y;
            let (x, y) = (
                (u - u.floor()) * grain.mip.width as f32 + 0.5,
                (v - v.floor()) * grain.mip.height as f32 + 0.5,
            );
            let height = sample(simd, grain.mip, x, y) * (1.0 / 255.0);
            // A light touch marks only the peaks of the paper; a heavy one reaches into most of the valleys.
            let caught = saturate((height + covered * 0.8 - 1.0) * 2.2 + 0.5) * (covered * 3.0).min(1.0);
            covered += (caught - covered) * grain.strength;
        }
        if self.masked {
            covered *= sums.strongest[1].load(simd) / sums.strongest[0].load(simd).max(1e-20);
        }
        covered
    }

    #[inline(always)]
    fn colors<S: Simd>(&self, simd: S, sums: &Sums, block: Block) -> [f32x16<S>; 4] {
        let flat = self.ramp.as_ref().map_or(self.color, |ramp| ramp.first);
        let mut color = [f32x16::splat(simd, 0.0); 4];
        for (channel, flat) in color.iter_mut().zip(flat.to_array()) {
            *channel += flat;
        }
        if let Some(ramp) = &self.ramp {
            let offset = self.offsets(ramp, block).load(simd);
            for step in &ramp.steps {
                let share = saturate((offset - step.start) * step.rate);
                for (channel, change) in color.iter_mut().zip(step.change) {
                    *channel += share * change;
                }
            }
            color[3] = saturate(color[3]);
        } else if self.tinted {
            let weight = sums.tint[3].load(simd).max(1e-20);
            for (channel, sum) in color.iter_mut().zip(&sums.tint).take(3) {
                *channel = sum.load(simd) / weight;
            }
        }
        color
    }

    #[inline(always)]
    fn offsets(&self, ramp: &Ramp, block: Block) -> Lanes {
        let (x, y) = block.corner();
        let mut offsets = Lanes::ZERO;
        for (lane, offset) in offsets.0.iter_mut().enumerate() {
            let pixel = DVec2::new((x + lane % 4) as f64, (y + lane / 4) as f64) + 0.5 + self.corner;
            let point = ramp.from_picture.transform_point2(pixel);
            *offset = ramp.focus.map_or(point.x, |focus| {
                // The share of the way from the focus to the unit circle.
                let (toward, room) = (point.dot(focus), 1.0 - focus.length_squared());
                (toward + (toward * toward + point.length_squared() * room).sqrt()) / room
            }) as f32;
        }
        offsets
    }
}

/// Gives a bit for each pixel that is still open.
#[inline(always)]
fn put_behind<S: Simd>(simd: S, pixels: &mut [Lanes; 4], color: [f32x16<S>; 3], alpha: f32x16<S>) -> u32 {
    let through = pixels[3].load(simd);
    let share = through * alpha;
    for (channel, color) in pixels.iter_mut().zip(color) {
        channel.store(channel.load(simd) + share * color);
    }
    let through = through - share;
    let opaque = through.simd_lt(OPAQUE);
    pixels[3].store(opaque.select(f32x16::splat(simd, 0.0), through));
    !opaque.to_bitmask() as u32 & 0xffff
}
