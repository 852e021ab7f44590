//! Bilinear samples of a tip or a paper.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use lightbox_core::brush::Mip;

/// The values, from 0 to 255, at places that are counted in texels from half a texel outside the level's corner.
#[inline(always)]
pub(super) fn sample<S: Simd>(simd: S, mip: &Mip, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    let (width, height) = (mip.width as f32, mip.height as f32);
    let (x, y) = (x.max(0.0).min(width + 1.0), y.max(0.0).min(height + 1.0));
    let (column, row) = (x.floor().min(width), y.floor().min(height));
    let quads = gather(simd, &mip.quads, (row * (width + 1.0) + column).to_int());
    let (upper_left, upper_right): (f32x16<S>, f32x16<S>) =
        ((quads & 255).to_float(), (quads >> 8 & 255).to_float());
    let (lower_left, lower_right): (f32x16<S>, f32x16<S>) =
        ((quads >> 16 & 255).to_float(), (quads >> 24 & 255).to_float());
    let (across, down) = (x - column, y - row);
    let upper = upper_left + (upper_right - upper_left) * across;
    let lower = lower_left + (lower_right - lower_left) * across;
    upper + (lower - upper) * down
}

#[inline(always)]
fn gather<S: Simd>(simd: S, words: &[u32], indices: i32x16<S>) -> i32x16<S> {
    let last = words.len().checked_sub(1).expect("a level has texels") as u32;
    let (indices, mut gathered) = (indices.cast_unsigned().min(last).to_array(), [0; 16]);
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        for (gathered, indices) in gathered.as_chunks_mut::<8>().0.iter_mut().zip(indices.as_chunks::<8>().0)
        {
            // SAFETY: the processor has AVX2, and every index has just been clamped to `words`.
            #[expect(unsafe_code)]
            let own = unsafe {
                std::arch::x86_64::_mm256_i32gather_epi32::<4>(
                    words.as_ptr().cast(),
                    bytemuck::cast(*indices),
                )
            };
            *gathered = bytemuck::cast(own);
        }
        return i32x16::load_array(simd, gathered);
    }
    for (word, index) in gathered.iter_mut().zip(indices) {
        *word = words[index as usize] as i32;
    }
    i32x16::load_array(simd, gathered)
}
