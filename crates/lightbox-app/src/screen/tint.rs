//! Lays tinted skins and the art on paper. All colours are premultiplied.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::UVec2;
use lightbox_core::Color;
use lightbox_render::Image;
use rayon::prelude::*;

use super::sprite::Sprite;

/// For what comes after, and what came before. Red and blue differ to colour-blind eyes too.
pub const TINTS: [Color; 2] = [Color([0x12, 0x8c, 0xe6, 0xff]), Color([0xe8, 0x3c, 0x30, 0xff])];

#[derive(Clone)]
pub(super) struct Skin {
    pub image: Arc<Sprite>,
    pub is_before: bool,
    pub strength: f32,
}

impl PartialEq for Skin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
            && (self.is_before, self.strength) == (other.is_before, other.strength)
    }
}

/// `a * b / 255`, rounded, on the two bytes that lie in the low halves of each 16 bits of `a`.
#[inline(always)]
fn scaled_pair(a: u32, b: u32) -> u32 {
    let product = (a & 0x00ff_00ff) * b + 0x0080_0080;
    ((product + ((product >> 8) & 0x00ff_00ff)) >> 8) & 0x00ff_00ff
}

#[inline(always)]
fn scaled(pixel: u32, factor: u32) -> u32 {
    scaled_pair(pixel, factor) | scaled_pair(pixel >> 8, factor) << 8
}

#[derive(Clone, Copy)]
pub(super) enum Art<'a> {
    Whole(&'a Image),
    Kept(&'a Sprite),
}

/// Part of a row: the x where it starts, and its pixels.
type Run<Pixels> = (usize, Pixels);

/// Puts what `paint` makes of each pixel of `source` over `target`.
#[inline(always)]
fn lay(target: &mut Run<&mut [[u8; 4]]>, source: Run<&[[u8; 4]]>, paint: impl Fn(u32) -> u32) {
    let start = target.0.max(source.0);
    let (Some(target), Some(source)) =
        (target.1.get_mut(start - target.0..), source.1.get(start - source.0..))
    else {
        return;
    };
    for (target, &source) in target.iter_mut().zip(source) {
        let over = paint(u32::from_le_bytes(source));
        *target = over.wrapping_add(scaled(u32::from_le_bytes(*target), 255 - (over >> 24))).to_le_bytes();
    }
}

#[inline(always)]
fn compose_row(mut row: Run<&mut [[u8; 4]]>, y: usize, skins: &[Skin], art: Option<(Art, bool)>) {
    let (art, is_under) = match art {
        Some((Art::Whole(image), is_under)) => ((0, &image.pixels[y * image.size.x as usize..]), is_under),
        Some((Art::Kept(sprite), is_under)) => ((sprite.rows[y].0, &sprite.rows[y].1[..]), is_under),
        None => ((0, &[][..]), false),
    };
    if is_under {
        lay(&mut row, art, |pixel| pixel);
    }
    for Skin { image, is_before, strength } in skins {
        let (tint, strength) =
            (u32::from_le_bytes(TINTS[usize::from(*is_before)].0), (strength.clamp(0.0, 1.0) * 256.0) as u32);
        // Light paint counts for less, so that lines read through fills.
        let ink = |pixel: u32| {
            (pixel >> 24)
                .saturating_sub(((pixel & 0xff) + (pixel >> 7 & 0x1fe) + (pixel >> 16 & 0xff)) * 3 / 16)
        };
        lay(&mut row, (image.rows[y].0, &image.rows[y].1), |pixel| {
            scaled(tint, (ink(pixel) * strength) >> 8)
        });
    }
    if !is_under {
        lay(&mut row, art, |pixel| pixel);
    }
}

/// Redoes the part of `target` between two corners. The art comes with whether the skins lie over it.
pub(super) fn compose(
    target: &mut Image,
    (min, max): (UVec2, UVec2),
    paper: Color,
    skins: &[Skin],
    art: Option<(Art, bool)>,
) {
    if target.size != skins[0].image.size {
        *target = Image::clear(skins[0].image.size);
    }
    let (min, max, level) = (min.as_usizevec2(), max.as_usizevec2(), Level::new());
    let rows = target.pixels.par_chunks_mut(target.size.x as usize).enumerate().take(max.y).skip(min.y);
    rows.with_min_len(16).for_each(|(y, row)| {
        let row = &mut row[min.x..max.x];
        row.fill(paper.0);
        dispatch!(level, _simd => compose_row((min.x, row), y, skins, art));
    });
}
