use std::path::Path;

use image::imageops::FilterType;
use lightbox_core::brush::Texture;
use lightbox_core::limits::TEXTURE_SIDE;

use crate::{FileError, Problem};

/// A PNG or JPEG as a tip or a paper. Dark, opaque pixels paint; in a picture that is only white on
/// transparent, the opaque ones do. A picture that is too large is shrunk.
pub fn texture(path: &Path) -> Result<Texture, FileError> {
    let convert = || -> Result<Texture, Problem> {
        let mut picture = image::load_from_memory(&std::fs::read(path).map_err(Problem::Read)?)?;
        if picture.width().max(picture.height()) > TEXTURE_SIDE {
            picture = picture.resize(TEXTURE_SIDE, TEXTURE_SIDE, FilterType::Triangle);
        }
        let picture = picture.into_luma_alpha8();
        let is_white = picture.pixels().all(|pixel| pixel[0] == 255 || pixel[1] == 0);
        let darkness = |light: u8| if is_white { 255 } else { 255 - u32::from(light) };
        let texels =
            picture.pixels().map(|pixel| ((darkness(pixel[0]) * u32::from(pixel[1]) + 127) / 255) as u8);
        Ok(Texture::new(picture.width(), picture.height(), texels.collect())?)
    };
    convert().map_err(|problem| FileError::new(path, problem))
}
