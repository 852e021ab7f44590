use glam::{IVec2, UVec2};
use lightbox_core::geometry::Rect;

/// sRGB pixels with straight alpha unless the view says otherwise, in rows from the top left. A pixel with no alpha is all zero.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Moves the pixels by less than its size, and gives the strips that are left with wrong ones.
    pub(crate) fn scroll(&mut self, by: IVec2) -> Vec<Rect> {
        let (places, count) = (by.y as isize * self.size.x as isize + by.x as isize, self.pixels.len());
        let (from, to) = (places.min(0).unsigned_abs(), places.max(0).unsigned_abs());
        self.pixels.copy_within(from..count - to, to);
        let strip = |axis: usize| {
            let (mut strip, by) =
                (Rect { min: glam::DVec2::ZERO, max: self.size.as_dvec2() }, f64::from(by[axis]));
            if by > 0.0 {
                strip.max[axis] = by
            } else {
                strip.min[axis] = strip.max[axis] + by
            }
            strip
        };
        (0..2).filter(|&axis| by[axis] != 0).map(strip).collect()
    }

    pub fn clear(size: UVec2) -> Self {
        Self { size, pixels: bytemuck::zeroed_vec(size.x as usize * size.y as usize) }
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "an image of {} x {} pixels", self.size.x, self.size.y)
    }
}
