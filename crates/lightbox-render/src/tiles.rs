use glam::{DVec2, UVec2};
use lightbox_core::geometry::Rect;

/// Pixels along one side of a tile: the unit of binning, of threading and of redrawing.
pub const TILE: u32 = 64;

/// A set of the tiles of one picture.
#[derive(Clone, Debug)]
pub struct Tiles {
    size: UVec2,
    grid: UVec2,
    /// For each tile, the box round the pixels that it is in the set for. It is empty for a tile that is not.
    chosen: Vec<Rect>,
}

impl Tiles {
    /// Every tile of a picture of `size`, or none.
    pub(crate) fn new(size: UVec2, all: bool) -> Self {
        let grid = size.map(|side| side.div_ceil(TILE));
        Self {
            size,
            grid,
            chosen: vec![
                if all {
                    Rect { min: DVec2::ZERO, max: (grid * TILE).as_dvec2() }
                } else {
                    Rect::EMPTY
                };
                (grid.x * grid.y) as usize
            ],
        }
    }

    pub fn len(&self) -> usize {
        self.indices().count()
    }

    pub fn is_empty(&self) -> bool {
        self.indices().next().is_none()
    }

    /// The least and greatest corners, in pixels, of the box round the set.
    pub fn extent(&self) -> Option<(UVec2, UVec2)> {
        let corners = self.indices().map(|index| (self.corner(index), self.corner(index) + TILE));
        corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map(|(min, max)| (min, max.min(self.size)))
    }

    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.chosen.len()).filter(|&index| self.has(index))
    }

    pub(crate) fn has(&self, index: usize) -> bool {
        self.chosen[index].min.x != f64::INFINITY
    }

    /// The part of the picture that a tile is in the set for. It may reach beyond the tile.
    pub(crate) fn pixels(&self, index: usize) -> Rect {
        self.chosen[index]
    }

    pub(crate) fn grid(&self) -> UVec2 {
        self.grid
    }

    /// The top left pixel of a tile.
    pub(crate) fn corner(&self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.grid.x, index as u32 / self.grid.x) * TILE
    }

    pub(crate) fn add(&mut self, pixels: Rect) {
        let grid = self.grid;
        if !pixels.overlaps(Rect { min: DVec2::ZERO, max: (grid * TILE).as_dvec2() }) {
            return;
        }
        // The casts send what lies left of or above the picture to 0.
        let (first, last) = (pixels.min.as_uvec2() / TILE, pixels.max.as_uvec2() / TILE);
        for row in first.y..grid.y.min(last.y + 1) {
            for column in first.x..grid.x.min(last.x + 1) {
                let chosen = &mut self.chosen[(row * grid.x + column) as usize];
                *chosen = chosen.union(pixels);
            }
        }
    }
}
