//! Joins sheets into the picture, and quantises it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use glam::Vec4;
use lightbox_core::document::Blend;
use lightbox_core::evaluate::Sheet;

use super::block::{Block, Blocks, Lanes, Plane, saturate};

/// The pixels of one tile. Outside `touched` they are clear.
pub(super) struct Surface {
    pub touched: Blocks,
    /// Premultiplied red, green and blue, and the share of light that passes: one minus alpha.
    pub pixels: Plane<[Lanes; 4]>,
}

const CLEAR: [Lanes; 4] = [Lanes::ZERO, Lanes::ZERO, Lanes::ZERO, Lanes::ONE];

/// Premultiplied red, green and blue, and alpha.
type Pixels<S> = [f32x16<S>; 4];

impl Surface {
    pub fn new() -> Self {
        Self { touched: Blocks::default(), pixels: Plane::filled(CLEAR) }
    }

    /// Gives the block, and leaves it clear.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, block: Block) -> Pixels<S> {
        let [red, green, blue, through] = &self.pixels[block];
        let pixels = [red.load(simd), green.load(simd), blue.load(simd), 1.0 - through.load(simd)];
        self.pixels[block] = CLEAR;
        pixels
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, block: Block, [red, green, blue, alpha]: Pixels<S>) {
        for (channel, value) in self.pixels[block].iter_mut().zip([red, green, blue, 1.0 - alpha]) {
            channel.store(value);
        }
    }

    /// Blends `source` onto this surface, within this surface's alpha, and clears it.
    #[inline(always)]
    pub fn clip_in<S: Simd>(&mut self, simd: S, source: &mut Self, sheet: &Sheet) {
        for block in std::mem::take(&mut source.touched) {
            let blended = blend(source.take(simd, block), self.take(simd, block), sheet, true);
            self.put(block, blended);
        }
    }

    /// Blends `source` over this surface, whose untouched blocks stand for `background`, and clears it.
    #[inline(always)]
    pub fn lay_over<S: Simd>(&mut self, simd: S, source: &mut Self, sheet: &Sheet, background: Vec4) {
        let touched = std::mem::take(&mut source.touched);
        for block in touched {
            let under = if self.touched.has(block) { self.take(simd, block) } else { flat(simd, background) };
            self.put(block, blend(source.take(simd, block), under, sheet, false));
        }
        self.touched = self.touched.or(touched);
    }

    /// Writes the touched blocks into the rows of the tile, and clears them.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, rows: &mut [&mut [[u8; 4]]], premultiplied: bool) {
        for block in std::mem::take(&mut self.touched) {
            write_block(rows, block, quantize(self.take(simd, block), premultiplied).to_array());
        }
    }
}

/// The rows are cut short at the edges of the picture.
#[inline(always)]
pub(super) fn write_block(rows: &mut [&mut [[u8; 4]]], block: Block, words: [i32; 16]) {
    let (x, y) = block.corner();
    for (row, words) in rows.iter_mut().skip(y).zip(words.as_chunks::<4>().0) {
        let pixels = words.map(i32::to_le_bytes);
        match row.get_mut(x..x + 4) {
            Some(whole) => whole.copy_from_slice(&pixels),
            None => row.iter_mut().skip(x).zip(pixels).for_each(|(pixel, new)| *pixel = new),
        }
    }
}

#[inline(always)]
fn flat<S: Simd>(simd: S, straight: Vec4) -> Pixels<S> {
    let alpha = f32x16::splat(simd, straight.w);
    [alpha * straight.x, alpha * straight.y, alpha * straight.z, alpha]
}

/// Source-over, or source-atop when `clipped`, with the sheet's blend mode and opacity.
#[inline(always)]
fn blend<S: Simd>(source: Pixels<S>, mut under: Pixels<S>, sheet: &Sheet, clipped: bool) -> Pixels<S> {
    let (alpha, under_alpha) = (source[3] * sheet.opacity, under[3]);
    for (under, source) in under.iter_mut().zip(source).take(3) {
        let source = source * sheet.opacity;
        let mixed = match sheet.blend {
            Blend::Normal => source * under_alpha,
            Blend::Multiply => source * *under,
            Blend::Screen => source * under_alpha + *under * alpha - source * *under,
        };
        *under = *under * (1.0 - alpha) + mixed;
        if !clipped {
            *under += source * (1.0 - under_alpha);
        }
    }
    if !clipped {
        under[3] += alpha * (1.0 - under_alpha);
    }
    under
}

/// Red is in the lowest byte.
#[inline(always)]
fn quantize<S: Simd>([red, green, blue, alpha]: Pixels<S>, premultiplied: bool) -> i32x16<S> {
    let unmultiply = 1.0 / alpha.max(if premultiplied { 1.0 } else { 1e-6 });
    let alpha = byte(alpha);
    let word =
        byte(red * unmultiply) | byte(green * unmultiply) << 8 | byte(blue * unmultiply) << 16 | alpha << 24;
    alpha.simd_eq(0).select(alpha, word)
}

#[inline(always)]
fn byte<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    (saturate(value) * 255.0 + 0.5).to_int()
}
