//! Walls on a grid of unit cells.

use glam::DVec2;

pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
    walls: Vec<bool>,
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
        let (size, steps) = (
            DVec2::new(self.width as f64, self.height as f64),
            (from.distance(to) * 2.0).ceil().clamp(1.0, 1e6),
        );
        for point in (0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps)) {
            if point.cmpge(DVec2::ZERO).all() && point.cmplt(size).all() {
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
