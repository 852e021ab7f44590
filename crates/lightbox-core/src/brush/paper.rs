//! The built-in paper. Saved documents depend on these exact heights.

use std::sync::{Arc, LazyLock};

use super::Texture;
use super::noise::Noise;
use crate::geometry::lerp;

const SIDE: u32 = 256;
/// Cells across the paper, and weight, of each octave. Each count divides no other, so that their
/// lattices do not line up into a weave.
const OCTAVES: [(u32, f64); 4] = [(256, 0.6), (149, 1.0), (83, 0.7), (29, 0.25)];

pub(super) static BUILT_IN: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let height = |texel: u32| -> f64 {
        OCTAVES.iter().map(|&(cells, weight)| weight * value_noise(texel % SIDE, texel / SIDE, cells)).sum()
    };
    // Ranking spreads the heights evenly, so that a threshold covers the share of paper that it names.
    let mut ranked: Vec<(f64, u32)> = (0..SIDE * SIDE).map(|texel| (height(texel), texel)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut heights = vec![0; ranked.len()];
    for (rank, &(_, texel)) in ranked.iter().enumerate() {
        heights[texel as usize] = (rank * 256 / ranked.len()) as u8;
    }
    Arc::new(Texture::new(SIDE, SIDE, heights).expect("the paper's size matches its texels"))
});

/// Smooth noise that tiles with the paper.
fn value_noise(x: u32, y: u32, cells: u32) -> f64 {
    let place = |texel: u32| (texel * cells / SIDE, f64::from(texel * cells % SIDE) / f64::from(SIDE));
    let ((column, across), (row, down)) = (place(x), place(y));
    let corner = |right: u32, below: u32| {
        Noise::of(&[(column + right) % cells, (row + below) % cells, cells].map(f64::from)).unit(0)
    };
    lerp(lerp(corner(0, 0), corner(1, 0), across), lerp(corner(0, 1), corner(1, 1), across), down)
}
