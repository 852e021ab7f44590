//! A tile is 16 x 16 blocks, and a block is 4 x 4 pixels: one vector.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16};

use crate::binning::Squares;

/// Blocks along one side of a tile.
pub(super) const SIDE: usize = 16;

/// One number for each pixel of a block, in rows, or for each dab of a run.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes(pub [f32; 16]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; 16]);
    pub const ONE: Self = Self([1.0; 16]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: f32x16<S>) {
        vector.store_array(&mut self.0);
    }
}

/// A block of a tile.
#[derive(Clone, Copy)]
pub(super) struct Block(u8);

impl Block {
    #[inline(always)]
    pub fn new(column: usize, row: usize) -> Self {
        Self((row * SIDE + column) as u8)
    }

    /// Its top left pixel within the tile.
    #[inline(always)]
    pub fn corner(self) -> (usize, usize) {
        (usize::from(self.0) % SIDE * 4, usize::from(self.0) / SIDE * 4)
    }

    /// The x and y of its pixels' centres within the tile.
    #[inline(always)]
    pub fn centers<S: Simd>(self, simd: S) -> [f32x16<S>; 2] {
        /// For each column or row of blocks.
        static CENTERS: [([f32; 4], Lanes); SIDE] = {
            let (mut centers, mut at) = ([([0.0; 4], Lanes::ZERO); SIDE], 0);
            while at < SIDE * 16 {
                let (block, lane) = (at / 16, at % 16);
                centers[block].0[lane % 4] = (block * 4 + lane % 4) as f32 + 0.5;
                centers[block].1.0[lane] = (block * 4 + lane / 4) as f32 + 0.5;
                at += 1;
            }
            centers
        };
        let (column, row) = (usize::from(self.0) % SIDE, usize::from(self.0) / SIDE);
        [f32x16::block_splat(f32x4::load_array_ref(simd, &CENTERS[column].0)), CENTERS[row].1.load(simd)]
    }
}

/// One `T` for each block of a tile.
pub(super) struct Plane<T>(Box<[T; SIDE * SIDE]>);

impl<T: Copy> Plane<T> {
    pub fn filled(value: T) -> Self {
        Self(Box::new([value; SIDE * SIDE]))
    }
}

impl<T> Index<Block> for Plane<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, block: Block) -> &T {
        &self.0[usize::from(block.0)]
    }
}

impl<T> IndexMut<Block> for Plane<T> {
    #[inline(always)]
    fn index_mut(&mut self, block: Block) -> &mut T {
        &mut self.0[usize::from(block.0)]
    }
}

/// A set of the blocks of a tile, one bit each.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Blocks([u64; 4]);

impl Blocks {
    pub const ALL: Self = Self([u64::MAX; 4]);

    /// The blocks among some squares of the picture, for the tile whose first square is `corner`.
    #[inline(always)]
    pub fn under([left, top, right, bottom]: Squares, corner: [u16; 2]) -> Self {
        /// The first so many rows.
        const ROWS: [Blocks; SIDE + 1] = {
            let (mut rows, mut row) = ([Blocks([0; 4]); SIDE + 1], 0);
            while row < SIDE {
                rows[row + 1] = rows[row];
                rows[row + 1].0[row / 4] |= 0xffff << (row % 4 * SIDE);
                row += 1;
            }
            rows
        };
        let within = |square: u16, axis: usize| usize::from(square.saturating_sub(corner[axis])).min(SIDE);
        let columns = ((1u64 << within(right, 0)) - 1) & !((1 << within(left, 0)) - 1);
        Self(
            ROWS[within(bottom, 1)]
                .and_not(ROWS[within(top, 1)])
                .0
                .map(|rows| rows & (columns * 0x0001_0001_0001_0001)),
        )
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub fn has(self, block: Block) -> bool {
        self.0[usize::from(block.0 >> 6)] >> (block.0 & 63) & 1 == 1
    }

    #[inline(always)]
    pub fn add_if(&mut self, block: Block, condition: bool) {
        self.0[usize::from(block.0 >> 6)] |= u64::from(condition) << (block.0 & 63);
    }

    #[inline(always)]
    pub fn and_not(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl IntoIterator for Blocks {
    type Item = Block;
    type IntoIter = BlockIter;

    #[inline(always)]
    fn into_iter(self) -> BlockIter {
        let [a, b, c, d] = self.0.map(u128::from);
        let (upper, lower) = (a | b << 64, c | d << 64);
        if upper == 0 {
            BlockIter { bits: lower, rest: 0, base: 128 }
        } else {
            BlockIter { bits: upper, rest: lower, base: 0 }
        }
    }
}

pub(super) struct BlockIter {
    bits: u128,
    rest: u128,
    base: u8,
}

impl Iterator for BlockIter {
    type Item = Block;

    #[inline(always)]
    fn next(&mut self) -> Option<Block> {
        if self.bits == 0 {
            *self = Self { bits: self.rest, rest: 0, base: 128 };
        }
        let bit = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
        self.bits &= self.bits - 1;
        Some(Block(self.base + bit as u8))
    }
}

#[inline(always)]
pub(super) fn saturate<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    value.max(0.0).min(1.0)
}
