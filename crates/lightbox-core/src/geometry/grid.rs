//! Walls on a grid of unit cells.

use glam::DVec2;

use super::Segment;
use super::contour::{Contour, edges};

pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
    pub walls: Vec<bool>,
}

impl Grid {
    pub fn new(size: DVec2) -> Self {
        let (width, height) = (size.x.ceil() as usize, size.y.ceil() as usize);
        Self { width, height, walls: vec![false; width * height] }
    }

    /// The nearest cell.
    pub fn cell_at(&self, point: DVec2) -> usize {
        (point.y as usize).min(self.height - 1) * self.width + (point.x as usize).min(self.width - 1)
    }

    pub fn covers(&self, point: DVec2) -> bool {
        point.min_element() >= 0.0 && point.x < self.width as f64 && point.y < self.height as f64
    }

    pub fn is_wall(&self, point: DVec2) -> bool {
        self.covers(point) && self.walls[self.cell_at(point)]
    }

    /// Walls what a disc sweeps along a line, after its start.
    pub fn add_band(&mut self, line: Segment, radius: f64) {
        Segment(line.1, line.0).steps(radius * 0.75).for_each(|center| self.add_wall(center, radius));
    }

    /// Walls the cells whose centres lie in a region.
    pub fn add_region(&mut self, region: &[Contour]) {
        let mut crossings = Vec::new();
        for edge in region.iter().flat_map(|contour| edges(contour)) {
            let [top, bottom] = [edge.0.y.min(edge.1.y), edge.0.y.max(edge.1.y)]
                .map(|y| (y.round() as usize).min(self.height));
            crossings.extend((top..bottom).map(|row| {
                let x = edge.at((row as f64 + 0.5 - edge.0.y) / (edge.1.y - edge.0.y)).x;
                (
                    row * self.width + (x.round() as usize).min(self.width),
                    if edge.1.y > edge.0.y { 1 } else { -1 },
                )
            }));
        }
        crossings.sort_unstable();
        let mut winding = 0;
        for pair in crossings.windows(2) {
            winding += pair[0].1;
            if winding != 0 {
                self.walls[pair[0].0..pair[1].0].fill(true);
            }
        }
    }

    /// Walls the cells whose centres lie in a disc.
    pub fn add_wall(&mut self, center: DVec2, radius: f64) {
        for row in
            (center.y - radius).round() as usize..((center.y + radius).round() as usize).min(self.height)
        {
            let down = row as f64 + 0.5 - center.y;
            let half = (radius * radius - down * down).max(0.0).sqrt();
            let [left, right] = [center.x - half, center.x + half]
                .map(|x| row * self.width + (x.round() as usize).min(self.width));
            self.walls[left..right].fill(true);
        }
    }

    /// Walls a chain of cells that touch at least at their corners, which paint cannot pass.
    pub fn add_line(&mut self, from: DVec2, to: DVec2) {
        let steps = (from.distance(to) * 2.0).ceil().clamp(1.0, 1e6);
        for point in (0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps)) {
            if self.covers(point) {
                let cell = self.cell_at(point);
                self.walls[cell] = true;
            }
        }
    }

    /// The cells that share a side with this one.
    #[inline]
    pub fn beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        let column = cell % self.width;
        let sides = [
            (column > 0, cell.wrapping_sub(1)),
            (column + 1 < self.width, cell + 1),
            (cell >= self.width, cell.wrapping_sub(self.width)),
            (cell + self.width < self.walls.len(), cell + self.width),
        ];
        sides.into_iter().filter_map(|(exists, next)| exists.then_some(next))
    }

    /// The square of cells within `reach` of this one.
    pub fn around(&self, cell: usize, reach: usize) -> impl Iterator<Item = usize> {
        let span = move |at: usize, count: usize| at.saturating_sub(reach)..count.min(at + reach + 1);
        span(cell / self.width, self.height).flat_map(move |row| {
            span(cell % self.width, self.width).map(move |column| row * self.width + column)
        })
    }

    /// Each cell's distance to the nearest wall, along straight and diagonal steps: at most 8% too long.
    pub fn distances(&self) -> Vec<f32> {
        let mut distances: Vec<f32> = self.walls.iter().map(|&wall| if wall { 0.0 } else { 1e6 }).collect();
        // One sweep from the top left, and the same sweep over the grid turned half round.
        for _ in 0..2 {
            let mut above = vec![1e6f32; self.width + 2];
            for row in distances.chunks_mut(self.width) {
                let mut left = 1e6f32;
                for (distance, above) in row.iter_mut().zip(above.windows(3)) {
                    let from_above = (above[1] + 1.0).min(above[0].min(above[2]) + std::f32::consts::SQRT_2);
                    left = distance.min(from_above).min(left + 1.0);
                    *distance = left;
                }
                above[1..=self.width].copy_from_slice(row);
            }
            distances.reverse();
        }
        distances
    }
}
