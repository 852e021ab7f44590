//! Bilinear samples of a tip or a paper.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use lightbox_core::brush::Mip;

/// The values, from 0 to 1, at coordinates where the level runs from 0 to 1 each way.
#[inline(always)]
pub(super) fn sample<S: Simd>(simd: S, mip: &Mip, u: f32x16<S>, v: f32x16<S>) -> f32x16<S> {
    let (width, height) = (mip.width as f32, mip.height as f32);
    let (x, y) = ((u * width + 0.5).max(0.0).min(width + 1.0), (v * height + 0.5).max(0.0).min(height + 1.0));
    let (column, row) = (x.floor().min(width), y.floor().min(height));
    let indices: i32x16<S> = (row * (width + 1.0) + column).to_int();
    let mut quads = [0; 16];
    for (quad, &index) in quads.iter_mut().zip(indices.as_array()) {
        *quad = mip.quads[(index as usize).min(mip.quads.len() - 1)] as i32;
    }
    let quads = i32x16::load_array(simd, quads);
    let (upper_left, upper_right): (f32x16<S>, f32x16<S>) =
        ((quads & 255).to_float(), (quads >> 8 & 255).to_float());
    let (lower_left, lower_right): (f32x16<S>, f32x16<S>) =
        ((quads >> 16 & 255).to_float(), (quads >> 24 & 255).to_float());
    let (across, down) = (x - column, y - row);
    let upper = upper_left + (upper_right - upper_left) * across;
    let lower = lower_left + (lower_right - lower_left) * across;
    (upper + (lower - upper) * down) * (1.0 / 255.0)
}
