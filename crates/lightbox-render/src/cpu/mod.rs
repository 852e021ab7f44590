//! The CPU back end: tiles across threads, and blocks of 4 x 4 pixels across vector lanes.
//!
//! Every pixel goes through the same correctly rounded operations in the same order, whatever the thread,
//! the vector width or the block it falls in. So there is no fused multiply-add and no approximate
//! reciprocal here, and work is skipped only where it would change nothing.
//!
//! The kernel's functions are all `inline(always)`, so that each is compiled for the instruction set
//! that `dispatch!` chose.

mod blend;
mod block;
mod fill;
mod open;
mod paint;
mod place;
mod prefetch;
mod stamp;
mod texture;
mod tile;

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use lightbox_core::evaluate::DisplayList;
use lightbox_core::geometry::Rect;
use rayon::prelude::*;
use tile::{Scratch, Tile};

use crate::binning::Bins;
use crate::damage::Shown;
use crate::{Image, TILE, Tiles, View};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch::new());
}

/// Draws one picture.
pub fn render(list: DisplayList, view: View) -> Image {
    let mut canvas = Canvas::default();
    canvas.draw(list, view);
    canvas.image
}

/// A picture that is kept up to date by redrawing only the tiles that change.
pub struct Canvas {
    image: Image,
    shown: Shown,
    level: Level,
}

impl Default for Canvas {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Canvas {
    fn with_level(level: Level) -> Self {
        Self { image: Image::default(), shown: Shown::default(), level }
    }

    /// One canvas for each vector width that this processor has, widest first.
    pub fn for_each_vector_width() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let narrower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
        #[cfg(not(target_arch = "x86_64"))]
        let narrower = [None];
        let levels = [best].into_iter().chain(narrower.into_iter().flatten()).chain([Level::baseline()]);
        levels.map(Self::with_level).collect()
    }

    /// The instruction set in use and the number of threads, in words.
    pub fn adapter(&self) -> String {
        let level = format!("{:?}", self.level);
        let set = level.split('(').next().unwrap_or_default().to_uppercase();
        format!("CPU, {set}, {} threads", rayon::current_num_threads())
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Makes the next `draw` redo every pixel.
    pub fn forget(&mut self) {
        self.shown.forget();
    }

    /// Brings the picture up to date, and gives the tiles that changed.
    pub fn draw(&mut self, list: DisplayList, view: View) -> Tiles {
        if self.image.size != view.size {
            self.image = Image::clear(view.size);
        }
        let Some(by) = self.shown.scroll(view) else { return self.redraw(list, view, &[]) };
        let bared = self.image.scroll(by);
        self.redraw(list, view, &bared);
        Tiles::new(view.size, true)
    }

    fn redraw(&mut self, list: DisplayList, view: View, bared: &[Rect]) -> Tiles {
        let (mut tiles, list) = self.shown.replace(list, view);
        bared.iter().for_each(|&pixels| tiles.add(pixels));
        let Some((min, max)) = tiles.extent() else { return tiles };
        let bins = Bins::new(list, &view, &tiles);
        let (width, columns, level) = (view.size.x as usize, tiles.grid().x as usize, self.level);
        let background = tile::background_pixel(list.background, &view);
        let bands = self.image.pixels[min.y as usize * width..max.y as usize * width]
            .par_chunks_mut(width * TILE as usize);
        bands.enumerate().for_each(|(band, pixels)| {
            let first = ((min.y / TILE) as usize + band) * columns;
            let is_busy = |column: usize| !bins.entries(first + column).is_empty();
            let mut busy: Vec<_> = (0..columns)
                .filter(|&column| is_busy(column))
                .map(|column| (first + column, Vec::with_capacity(64)))
                .collect();
            for row in pixels.chunks_mut(width) {
                let mut busy = busy.iter_mut();
                for (column, part) in row.chunks_mut(TILE as usize).enumerate() {
                    if is_busy(column) {
                        busy.next().expect("one for each busy column").1.push(part);
                    } else if tiles.has(first + column) {
                        part.fill(background);
                    }
                }
            }
            busy.into_par_iter().with_max_len(1).for_each(|(index, mut rows)| {
                let tile = Tile {
                    list,
                    bins: &bins,
                    view: &view,
                    entries: bins.entries(index),
                    corner: tiles.corner(index).as_dvec2(),
                    first_square: (tiles.corner(index) / 4).as_u16vec2().into(),
                    stale: tiles.pixels(index),
                };
                SCRATCH
                    .with_borrow_mut(|scratch| dispatch!(level, simd => tile.draw(simd, scratch, &mut rows)));
            });
        });
        tiles
    }
}
