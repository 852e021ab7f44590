//! PNG and JPEG files, as their authors see them.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader};
use lightbox_core::document::EmbeddedFile;
use lightbox_render::Image;

use crate::disk::read_as;
use crate::{FileError, Problem};

/// Turned as its camera noted, and shrunk to at most `longest` pixels a side.
pub(super) fn decode(bytes: &[u8], longest: u32) -> Result<DynamicImage, Problem> {
    let mut decoder =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Problem::Read)?.into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(if picture.width().max(picture.height()) > longest {
        picture.thumbnail(longest, longest)
    } else {
        picture
    })
}

/// The bytes of a file that is known to decode.
pub fn image_file(path: &Path) -> Result<EmbeddedFile, FileError> {
    read_as(path, |bytes| decode(&bytes, u32::MAX).map(|_| EmbeddedFile(bytes.into())))
}

/// The pixels of a reference, at most `longest` a side.
pub fn pixels(file: &EmbeddedFile, longest: u32) -> Result<Image, Problem> {
    let picture = decode(&file.0, longest)?.into_rgba8();
    Ok(Image { size: picture.dimensions().into(), pixels: picture.as_chunks().0.to_vec() })
}
