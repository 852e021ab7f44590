//! Dabs in bind space and textures, which are uploaded once and stay on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use lightbox_core::brush::{Brush, Dabs, Mip, Walk};

/// What the resident buffer holds, by the address of its source.
#[derive(Default)]
pub(super) struct Resident {
    offsets: HashMap<usize, u32>,
    /// Keeps those addresses from being used again. A walk holds its brush's textures.
    walks: Vec<Arc<Walk>>,
    /// Words that are on the GPU.
    pub uploaded: usize,
    /// Words that follow those, and are yet to go.
    pub pending: Vec<u32>,
}

/// Where a stroke's resident parts start, in words.
pub(super) struct Offsets {
    pub dabs: u32,
    pub tip: u32,
    pub paper: u32,
}

impl Resident {
    pub fn words(&self) -> usize {
        self.uploaded + self.pending.len()
    }

    pub fn admit(&mut self, walk: &Arc<Walk>) -> Offsets {
        let known = self.offsets.len();
        let brush: &Brush = &walk.brush;
        let offsets = Offsets {
            dabs: self.offset_of(Arc::as_ptr(walk) as usize, |words, _| pack_dabs(&walk.dabs, words)),
            tip: brush.tip.as_ref().map_or(0, |tip| self.admit_mips(tip.tip_mips())),
            paper: brush.grain().map_or(0, |paper| self.admit_mips(paper.paper_mips())),
        };
        if self.offsets.len() > known {
            self.walks.push(walk.clone());
        }
        offsets
    }

    fn admit_mips(&mut self, mips: &[Mip]) -> u32 {
        self.offset_of(mips.as_ptr() as usize, |words, start| {
            let mut quads = start + 3 * mips.len() as u32;
            for mip in mips {
                words.extend([mip.width, mip.height, quads]);
                quads += mip.quads.len() as u32;
            }
            words.extend(mips.iter().flat_map(|mip| &mip.quads));
        })
    }

    fn offset_of(&mut self, address: usize, pack: impl FnOnce(&mut Vec<u32>, u32)) -> u32 {
        let start = self.words() as u32;
        *self.offsets.entry(address).or_insert_with(|| {
            pack(&mut self.pending, start);
            start
        })
    }
}

/// Words in one packed dab.
pub(super) fn dab_words(detailed: bool) -> u32 {
    if detailed { 13 } else { 6 }
}

pub(super) fn pack_dabs(dabs: &Dabs, words: &mut Vec<u32>) {
    for (index, dab) in dabs.iter().enumerate() {
        words.push(dab.segment);
        words.extend([dab.t as f32, dab.offset.x, dab.offset.y, dab.radius, dab.flow].map(f32::to_bits));
        if let Some(detail) = dabs.details.get(index) {
            let (center, axis) = (detail.center, detail.axis);
            words.extend(
                [center.x, center.y, axis.x, axis.y, detail.roundness, detail.priority].map(f32::to_bits),
            );
            words.push(u32::from_le_bytes(detail.color.0));
        }
    }
}
