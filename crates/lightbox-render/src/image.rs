use glam::UVec2;

/// sRGB pixels with straight alpha unless the view says otherwise, in rows from the top left. A pixel with no alpha is all zero.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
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
