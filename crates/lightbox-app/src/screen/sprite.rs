use glam::UVec2;
use lightbox_render::Image;
use rayon::prelude::*;

/// A picture without the clear pixels at the ends of its rows, which are most of a character's.
pub(super) struct Sprite {
    pub size: UVec2,
    /// Where each starts, and its pixels.
    pub rows: Vec<(usize, Vec<[u8; 4]>)>,
}

impl Sprite {
    pub fn of(image: &Image) -> Self {
        const STRIDE: usize = 32;
        let trimmed = |row: &[[u8; 4]]| {
            let has_paint =
                |pixels: &[[u8; 4]]| pixels.as_flattened().iter().fold(0, |any, byte| any | byte) != 0;
            let start = row.chunks(STRIDE).position(has_paint).map_or(row.len(), |chunk| chunk * STRIDE);
            let clear = row[start..].rchunks(STRIDE).position(has_paint).unwrap_or(0) * STRIDE;
            (start, row[start..row.len() - clear].to_vec())
        };
        Self { size: image.size, rows: image.pixels.par_chunks(image.size.x as usize).map(trimmed).collect() }
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().map(|row| size_of_val(row) + 4 * row.1.len()).sum()
    }
}
