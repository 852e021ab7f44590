//! The pixels of a sheet that are not yet opaque. Nothing behind the others need be drawn.

use fearless_simd::prelude::*;
use glam::{IVec4, Vec4};

use super::block::{Block, Blocks, Plane};
use super::place::PlacedRun;

pub(super) struct Open {
    /// The blocks with no open pixel.
    pub hidden: Blocks,
    /// For each block, the box round the centres of its open pixels: left, right, top and bottom.
    boxes: Plane<[f32; 4]>,
    /// The blocks whose boxes may have shrunk.
    narrowed: Blocks,
}

/// For a bit for each column of a block, the centres of the first and the last that are set; and the same for rows.
static SPANS: [[[f32; 4]; 16]; 2] = {
    let (mut spans, mut bits) = ([[[0.0; 4]; 16]; 2], 1usize);
    while bits < 16 {
        let (first, last) = (bits.trailing_zeros() as f32 + 0.5, bits.ilog2() as f32 + 0.5);
        (spans[0][bits], spans[1][bits]) = ([first, last, 0.0, 0.0], [0.0, 0.0, first, last]);
        bits += 1;
    }
    spans
};

impl Open {
    pub fn new() -> Self {
        Self { hidden: Blocks::default(), boxes: Plane::filled([0.0; 4]), narrowed: Blocks::ALL }
    }

    /// Starts a sheet, of which only `wanted` is to be drawn.
    #[inline(always)]
    pub fn reset(&mut self, wanted: Blocks) {
        self.hidden = Blocks::ALL.and_not(wanted);
        for block in std::mem::take(&mut self.narrowed) {
            self.set_box(block, 15, 15);
        }
    }

    /// To be called before any of these blocks is narrowed.
    #[inline(always)]
    pub fn expect(&mut self, blocks: Blocks) {
        self.narrowed = self.narrowed.or(blocks);
    }

    /// `pixels` has a bit for each pixel of the block that is still open.
    #[inline(always)]
    pub fn narrow(&mut self, block: Block, pixels: u32) {
        self.hidden.add_if(block, pixels == 0);
        let (halves, pairs) = (pixels | pixels >> 8, pixels | pixels >> 2);
        // The product moves the first bit of each row to bits 12 to 15.
        let rows = (((pairs | pairs >> 1) & 0x1111) * 0x1248) >> 12;
        self.set_box(block, halves | halves >> 4, rows);
    }

    #[inline(always)]
    fn set_box(&mut self, block: Block, columns: u32, rows: u32) {
        let (left, top) = block.corner();
        let within = Vec4::from(SPANS[0][columns as usize & 15]) + Vec4::from(SPANS[1][rows as usize & 15]);
        self.boxes[block] =
            (within + IVec4::new(left as i32, left as i32, top as i32, top as i32).as_vec4()).into();
    }

    /// One bit for each dab that reaches the box round the block's open pixels.
    #[inline(always)]
    pub fn dabs_on<S: Simd>(&self, simd: S, run: &PlacedRun, block: Block) -> u32 {
        let ([left, right, top, bottom], [x, y, reach]) =
            (&self.boxes[block], [run.x.load(simd), run.y.load(simd), run.reach.load(simd)]);
        let (dx, dy) = (x - x.max(*left).min(*right), y - y.max(*top).min(*bottom));
        (dx * dx + dy * dy).simd_lt(reach * reach).to_bitmask() as u32
    }
}
