//! Finds the paint in pictures, and lays them out on one.

use etagere::{AllocatorOptions, AtlasAllocator, size2};
use glam::UVec2;
use lightbox_render::Image;

/// A box of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Area {
    pub fn end(self) -> UVec2 {
        self.corner + self.size
    }

    pub fn union(self, other: Self) -> Self {
        let corner = self.corner.min(other.corner);
        Self { corner, size: self.end().max(other.end()) - corner }
    }

    /// The box round all that is not clear.
    pub fn of_paint(image: &Image) -> Option<Self> {
        let rows = image.pixels.chunks(image.size.x as usize).zip(0..).filter_map(|(row, y)| {
            let (first, last) =
                (row.iter().position(|pixel| pixel[3] > 0)?, row.iter().rposition(|pixel| pixel[3] > 0)?);
            Some(Self { corner: UVec2::new(first as u32, y), size: UVec2::new((last + 1 - first) as u32, 1) })
        });
        rows.reduce(Self::union)
    }

    pub fn rows(self, image: &Image) -> impl Iterator<Item = &[[u8; 4]]> {
        let rows = image
            .pixels
            .chunks(image.size.x as usize)
            .skip(self.corner.y as usize)
            .take(self.size.y as usize);
        rows.map(move |row| &row[self.corner.x as usize..self.end().x as usize])
    }

    pub fn cut(self, image: &Image) -> Image {
        Image { size: self.size, pixels: self.rows(image).flatten().copied().collect() }
    }
}

pub(super) fn paste(page: &mut Image, picture: &Image, corner: UVec2) {
    let rows = page.pixels.chunks_mut(page.size.x as usize).skip(corner.y as usize);
    rows.zip(picture.pixels.chunks(picture.size.x as usize))
        .for_each(|(row, own)| row[corner.x as usize..][..own.len()].copy_from_slice(own));
}

/// Where each picture's corner lies, and the size of the whole.
pub(super) struct Placing {
    pub corners: Vec<UVec2>,
    pub size: UVec2,
}

impl Placing {
    fn of(corners: Vec<UVec2>, sizes: &[UVec2], padding: u32) -> Self {
        let size = corners
            .iter()
            .zip(sizes)
            .map(|(corner, size)| corner + size + padding)
            .fold(UVec2::ONE, UVec2::max);
        Self { corners, size }
    }

    /// About square, with `padding` between the pictures and round them. Nothing if they do not fit in `most` a side.
    pub fn packed(sizes: &[UVec2], padding: u32, most: u32) -> Option<Self> {
        let mut order = Vec::from_iter(0..sizes.len());
        order.sort_by_key(|&at| std::cmp::Reverse(sizes[at].y));
        let area: f64 = sizes.iter().map(|&size| (size + padding).as_dvec2().element_product()).sum();
        let (room, widest) = (most - padding, sizes.iter().map(|size| size.x + padding).max().unwrap_or(1));
        let attempt = |width: u32| {
            let mut allocator =
                AtlasAllocator::with_options(size2(width as i32, room as i32), &AllocatorOptions::default());
            let mut corners = vec![UVec2::ZERO; sizes.len()];
            for &at in &order {
                let (size, own) = ((sizes[at] + padding).as_ivec2(), &mut corners[at]);
                *own = allocator.allocate(size2(size.x, size.y)).map(|found| {
                    UVec2::new(found.rectangle.min.x as u32, found.rectangle.min.y as u32) + padding
                })?;
            }
            Some(Self::of(corners, sizes, padding))
        };
        let widths = [1.0, 1.1, 1.25, 1.5, f64::INFINITY]
            .map(|factor| ((area.sqrt() * factor) as u32).max(widest).min(room));
        widths.into_iter().filter_map(attempt).min_by_key(|own| own.size.element_sum())
    }

    /// Equal cells in reading order, each with its picture at the top left.
    pub fn grid(sizes: &[UVec2], padding: u32, most: u32) -> Option<Self> {
        let (cell, count) = (sizes.iter().copied().fold(UVec2::ONE, UVec2::max), sizes.len() as u32);
        let room = (most - padding) / (cell + padding);
        let square = (f64::from(count) * f64::from(cell.y) / f64::from(cell.x)).sqrt().ceil() as u32;
        let columns = (count <= room.element_product())
            .then(|| square.max(count.div_ceil(room.y.max(1))).min(room.x).min(count).max(1))?;
        let corners =
            (0..count).map(|at| UVec2::new(at % columns, at / columns) * (cell + padding) + padding);
        Some(Self::of(corners.collect(), &vec![cell; sizes.len()], padding))
    }
}

/// Gives clear pixels beside paint its colour, so that an engine which filters straight alpha draws no dark fringe.
pub(super) fn bleed(image: &mut Image) {
    let (width, count) = (image.size.x as usize, image.pixels.len());
    for at in 0..count {
        if image.pixels[at][3] == 0 {
            let beside = [at.wrapping_sub(width), at, at + width]
                .into_iter()
                .flat_map(|row| [row.wrapping_sub(1), row, row.wrapping_add(1)]);
            let painted = beside
                .filter_map(|other| image.pixels.get(other).copied())
                .filter(|pixel| pixel[3] > 0)
                .max_by_key(|pixel| pixel[3]);
            painted.into_iter().for_each(|[red, green, blue, _]| image.pixels[at] = [red, green, blue, 0]);
        }
    }
}
