//! A one-channel picture: the coverage of a brush tip, or the heights of a paper.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Invalid, limits};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "TextureText", into = "TextureText")]
pub struct Texture {
    width: u32,
    height: u32,
    texels: Vec<u8>,
    /// Derived on first use: as a tip, and as a paper.
    mips: [OnceLock<Vec<Mip>>; 2],
}

/// One level of detail, laid out so that a bilinear sample costs one load.
#[derive(Clone, Debug)]
pub struct Mip {
    pub width: u32,
    pub height: u32,
    /// `(width + 1) * (height + 1)` words in rows. The word at (x, y) holds, from its lowest byte, the
    /// texels at (x - 1, y - 1), (x, y - 1), (x - 1, y) and (x, y).
    pub quads: Vec<u32>,
    /// How far from its middle a sample can be more than 0, where its longer side is 2. Only a tip has one.
    pub extent: f32,
}

impl Texture {
    /// `texels` runs in rows from the top left; 255 is full coverage, or the top of the paper.
    pub fn new(width: u32, height: u32, texels: Vec<u8>) -> Result<Self, Invalid> {
        Invalid::outside(1..=limits::TEXTURE_SIDE, "width", width)?;
        Invalid::outside(1..=limits::TEXTURE_SIDE, "height", height)?;
        let (needed, given) = ((width * height) as usize, texels.len());
        Invalid::unless(needed == given, "texels", format_args!("needs {needed} bytes, not {given}"))?;
        Ok(Self { width, height, texels, mips: Default::default() })
    }

    pub fn longer_side(&self) -> u32 {
        self.width.max(self.height)
    }

    /// The levels of a tip, finest first, with nothing beyond their edges.
    pub fn tip_mips(&self) -> &[Mip] {
        self.mips[0].get_or_init(|| self.build_mips(false))
    }

    /// The levels of a paper, finest first, repeating beyond their edges.
    pub fn paper_mips(&self) -> &[Mip] {
        self.mips[1].get_or_init(|| self.build_mips(true))
    }

    fn build_mips(&self, repeats: bool) -> Vec<Mip> {
        let shape = glam::Vec2::new(self.width as f32, self.height as f32) * 2.0 / self.longer_side() as f32;
        let mut mips = vec![Mip::new([self.width, self.height], shape, &self.texels, repeats)];
        let mut level = 1;
        while self.longer_side() >> level >= 2 {
            let (width, height) = ((self.width >> level).max(1), (self.height >> level).max(1));
            mips.push(Mip::new([width, height], shape, &self.shrunk(width, height), repeats));
            level += 1;
        }
        mips
    }

    /// The mean of the texels that fall in each cell of a coarser grid.
    fn shrunk(&self, width: u32, height: u32) -> Vec<u8> {
        let mut cells = vec![(0u32, 0u32); (width * height) as usize];
        for (index, &texel) in (0..).zip(&self.texels) {
            let (x, y) = (index % self.width * width / self.width, index / self.width * height / self.height);
            let (sum, count) = &mut cells[(y * width + x) as usize];
            *sum += u32::from(texel);
            *count += 1;
        }
        cells.into_iter().map(|(sum, count)| ((sum + count / 2) / count) as u8).collect()
    }
}

impl Mip {
    fn new([width, height]: [u32; 2], shape: glam::Vec2, texels: &[u8], repeats: bool) -> Self {
        let size = glam::UVec2::new(width, height).as_vec2();
        let corner = |index: u32| {
            ((glam::UVec2::new(index % width, index / width).as_vec2() + 0.5 - size / 2.0).abs() + 1.0) / size
                * shape
        };
        let extent = (0..)
            .zip(texels)
            .take_while(|_| !repeats)
            .filter(|(_, texel)| **texel > 0)
            .map(|(index, _)| corner(index).length_squared())
            .fold(0.0, f32::max)
            .sqrt();
        // Takes coordinates that are one too large, so that they stay unsigned.
        let texel = |x: u32, y: u32| {
            let inside = (1..=width).contains(&x) && (1..=height).contains(&y);
            let index = (y + height - 1) % height * width + (x + width - 1) % width;
            if inside || repeats { texels[index as usize] } else { 0 }
        };
        let quad =
            |x, y| u32::from_le_bytes([texel(x, y), texel(x + 1, y), texel(x, y + 1), texel(x + 1, y + 1)]);
        Self {
            width,
            height,
            extent,
            quads: (0..=height).flat_map(|y| (0..=width).map(move |x| quad(x, y))).collect(),
        }
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.texels == other.texels
    }
}

/// A one-channel picture.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TextureText {
    width: u32,
    height: u32,
    /// One byte a texel in rows from the top left, in base64. 255 is full coverage, or the top of the paper.
    texels: String,
}

impl TryFrom<TextureText> for Texture {
    type Error = Invalid;

    fn try_from(text: TextureText) -> Result<Self, Invalid> {
        let texels = STANDARD.decode(text.texels).map_err(|error| Invalid::new("texels", error))?;
        Self::new(text.width, text.height, texels)
    }
}

impl From<Texture> for TextureText {
    fn from(texture: Texture) -> Self {
        Self { width: texture.width, height: texture.height, texels: STANDARD.encode(texture.texels) }
    }
}
