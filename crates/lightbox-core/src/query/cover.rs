//! The cells of a grid that marks cover.

use glam::DVec2;

use super::Ink;
use crate::document::Form;
use crate::geometry::contour::{Contour, edges};
use crate::geometry::{Grid, Rect, Segment, trace};

pub(crate) struct Cover {
    pub grid: Grid,
    origin: DVec2,
    /// Cells to a pixel.
    pub scale: f64,
}

impl Cover {
    pub fn new(bounds: Rect, scale: f64) -> Self {
        Self { grid: Grid::new(bounds.size() * scale), origin: bounds.min, scale }
    }

    /// The same grid, with the cells that `is_covered` picks.
    pub fn with(&self, is_covered: impl FnMut(usize) -> bool) -> Self {
        Self {
            grid: Grid { walls: (0..self.grid.walls.len()).map(is_covered).collect(), ..self.grid },
            ..*self
        }
    }

    pub fn has(&self, cell: usize) -> bool {
        self.grid.walls[cell]
    }

    pub fn holds(&self, point: DVec2) -> bool {
        self.grid.is_wall(self.to_grid(point))
    }

    pub fn count(&self) -> usize {
        self.grid.walls.iter().filter(|&&wall| wall).count()
    }

    pub fn to_grid(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.scale
    }

    pub fn contours(&self) -> Vec<Contour> {
        let mut contours = trace(&self.grid, 0.5, |cell| self.has(cell));
        contours.iter_mut().flatten().for_each(|point| *point = *point / self.scale + self.origin);
        contours
    }

    pub fn add_region(&mut self, region: &[Contour]) -> Vec<Contour> {
        let region = Vec::from_iter(
            region.iter().map(|contour| Vec::from_iter(contour.iter().map(|&point| self.to_grid(point)))),
        );
        self.grid.add_region(&region);
        region
    }

    pub fn paint(&mut self, form: &Form) {
        const THINNEST: f64 = 1.2;
        match form {
            Form::Stroke(stroke) => {
                for spots in Ink::of(stroke).0.split(|spot| spot.erased_by >= 0.0) {
                    let mut last: Option<(DVec2, f64)> = None;
                    for (at, spot) in spots.iter().enumerate() {
                        let (center, radius) =
                            (self.to_grid(spot.position), (spot.radius * self.scale).max(THINNEST));
                        // Discs this close leave no scallops.
                        if at + 1 == spots.len()
                            || last.is_none_or(|(last, own)| {
                                last.distance_squared(center) > radius || (own - radius).abs() > 0.5
                            })
                        {
                            self.grid.add_band(
                                Segment(last.replace((center, radius)).map_or(center, |last| last.0), center),
                                radius,
                            );
                        }
                    }
                }
            }
            Form::Fill(fill) => {
                let region = self.add_region(&fill.contours);
                region
                    .iter()
                    .flat_map(|contour| edges(contour))
                    .for_each(|edge| self.grid.add_band(edge, THINNEST));
            }
        }
    }

    /// With all that lies within so many pixels of it.
    pub fn grown(&self, reach: f64) -> Self {
        let distances = self.grid.distances();
        self.with(|cell| f64::from(distances[cell]) <= reach * self.scale)
    }

    /// With the spaces that it encloses, but for openings of a few cells.
    pub fn solid(&self) -> Self {
        let (seal, mut outside) = (2.0 / self.scale, self.with(|_| false));
        let sealed = self.grown(seal);
        outside.flood(0, |cell| !sealed.has(cell));
        let outside = outside.grown(seal);
        self.with(|cell| self.has(cell) || !outside.has(cell))
    }

    /// Covers the `open` cells that are joined to one, and gives them.
    fn flood(&mut self, seed: usize, open: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut cells, mut next) = (vec![seed], 0);
        self.grid.walls[seed] = true;
        while let Some(&cell) = cells.get(next) {
            let known = cells.len();
            cells.extend(self.grid.beside(cell).filter(|&other| !self.has(other) && open(other)));
            cells[known..].iter().for_each(|&other| self.grid.walls[other] = true);
            next += 1;
        }
        cells
    }

    /// How far each cell lies inside it, in cells.
    pub fn depths(&self) -> Vec<f32> {
        self.with(|cell| !self.has(cell)).grid.distances()
    }

    /// Its separate patches in which a disc of so many pixels' radius fits.
    pub fn patches(&self, radius: f64) -> Vec<Self> {
        let (depths, mut seen, mut patches) = (self.depths(), self.with(|_| false), Vec::new());
        for seed in (0..depths.len()).filter(|&cell| f64::from(depths[cell]) > (radius * self.scale).max(1.0))
        {
            if !seen.has(seed) {
                let mut patch = self.with(|_| false);
                seen.flood(seed, |cell| self.has(cell))
                    .into_iter()
                    .for_each(|cell| patch.grid.walls[cell] = true);
                patches.push(patch);
            }
        }
        patches
    }
}
