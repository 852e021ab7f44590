use std::io::{self, Write};
use std::path::Path;

use lightbox_render::Image;

use super::{Reel, Report, Staging};
use crate::{FileError, Problem, write_atomically};

/// Writes 8-bit sRGB with straight alpha.
pub fn png(image: &Image, path: &Path) -> Result<(), FileError> {
    let others = ["jpg", "jpeg", "gif", "webp", "svg", crate::EXTENSION];
    if path.extension().is_some_and(|ending| others.iter().any(|other| ending.eq_ignore_ascii_case(other))) {
        return Err(FileError::new(
            path,
            Problem::Write(io::Error::other("the picture is a PNG, so its name should end in .png")),
        ));
    }
    write_atomically(path, |file| encode(image, file))
}

pub(super) fn begin<W: Write>(size: glam::UVec2, writer: W) -> io::Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(writer, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    Ok(encoder.write_header()?)
}

pub fn encode(image: &Image, writer: impl Write) -> io::Result<()> {
    let mut writer = begin(image.size, writer)?;
    writer.write_image_data(image.bytes())?;
    Ok(writer.finish()?)
}

/// Writes `frame_0000.png` and on, in place of any such sequence there. If that was longer, its last frames would
/// otherwise play after this one's.
pub(super) fn sequence(reel: &Reel, staging: &mut Staging) -> Result<Report, Problem> {
    let is_number = |text: &str| text.len() >= 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    for entry in std::fs::read_dir(staging.folder())? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.strip_prefix("frame_").and_then(|rest| rest.strip_suffix(".png")).is_some_and(is_number) {
            staging.outdated.push(name.into());
        }
    }
    let digits = (reel.frames.len() - 1).to_string().len().max(4);
    let write = |frame, image: &Image| {
        Ok(staging.write(&format!("frame_{:0digits$}.png", frame - reel.frames.start), |file| {
            encode(image, file)
        })?)
    };
    reel.each(&reel.all(), 1.0, write, |_, ()| Ok(()))?;
    Ok(reel.report([]))
}
