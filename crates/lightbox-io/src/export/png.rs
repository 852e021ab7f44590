use std::io::{self, Write};
use std::path::Path;

use lightbox_render::Image;

use crate::{FileError, write_atomically};

/// Writes 8-bit sRGB with straight alpha.
pub fn png(image: &Image, path: &Path) -> Result<(), FileError> {
    let others = ["jpg", "jpeg", "gif", "webp", "svg", crate::EXTENSION];
    if path.extension().is_some_and(|ending| others.iter().any(|other| ending.eq_ignore_ascii_case(other))) {
        return Err(FileError::new(
            path,
            crate::Problem::Write(io::Error::other("the picture is a PNG, so its name should end in .png")),
        ));
    }
    write_atomically(path, |file| encode(image, file))
}

pub(super) fn encode(image: &Image, writer: impl Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(writer, image.size.x, image.size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.bytes())?;
    Ok(writer.finish()?)
}
