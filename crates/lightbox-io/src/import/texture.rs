//! Brush tips and papers.

use std::path::Path;

use image::{DynamicImage, GrayAlphaImage, RgbaImage};
use lightbox_core::Invalid;
use lightbox_core::brush::Texture;
use lightbox_core::limits::TEXTURE_SIDE;

use super::picture::decode;
use crate::FileError;
use crate::disk::read_as;

/// A PNG, a JPEG or a GIMP brush as a tip or a paper. Dark, opaque pixels paint; in a picture that is only
/// white on transparent, the opaque ones do. A picture that is too large is shrunk.
pub fn texture(path: &Path) -> Result<Texture, FileError> {
    read_as(path, |bytes| {
        let is_gimp = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gbr"));
        let picture =
            if is_gimp { gimp_brush(&bytes)? } else { decode(&bytes, TEXTURE_SIDE)? }.into_luma_alpha8();
        let is_white = picture.pixels().all(|pixel| pixel[0] == 255 || pixel[1] == 0);
        let darkness = |light: u8| if is_white { 255 } else { 255 - u32::from(light) };
        let texels =
            picture.pixels().map(|pixel| ((darkness(pixel[0]) * u32::from(pixel[1]) + 127) / 255) as u8);
        Ok(Texture::new(picture.width(), picture.height(), texels.collect())?)
    })
}

/// A `.gbr` starts with big-endian words: the size of its header, its version, width, height and bytes a
/// pixel. After the header come either coverages or RGBA pixels.
fn gimp_brush(bytes: &[u8]) -> Result<DynamicImage, Invalid> {
    let bad = |why: &str| Invalid::new("", format_args!("not a GIMP brush that can be read: {why}"));
    let words = bytes.as_chunks::<4>().0.first_chunk::<5>().ok_or_else(|| bad("it is cut short"))?;
    let [header, version, width, height, depth] = words.map(u32::from_be_bytes);
    if !(1..=2).contains(&version)
        || ![1, 4].contains(&depth)
        || width.max(height) > 10_000
        || width.min(height) == 0
    {
        return Err(bad("its version, size or depth is unknown"));
    }
    let data = bytes.get(header as usize..).and_then(|rest| rest.get(..(width * height * depth) as usize));
    let picture = data.and_then(|data| match depth {
        1 => {
            GrayAlphaImage::from_raw(width, height, data.iter().flat_map(|&coverage| [0, coverage]).collect())
                .map(DynamicImage::from)
        }
        _ => RgbaImage::from_raw(width, height, data.to_vec()).map(DynamicImage::from),
    });
    let picture = picture.ok_or_else(|| bad("it is cut short"))?;
    Ok(if width.max(height) > TEXTURE_SIDE { picture.thumbnail(TEXTURE_SIDE, TEXTURE_SIDE) } else { picture })
}
