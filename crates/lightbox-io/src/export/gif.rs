//! Animated GIF, with a palette for each frame.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use lightbox_render::Image;
use quantette::deps::palette::Srgb;
use quantette::{ImageRef, PaletteSize, Pipeline};

use super::{Reel, Report, Staging};
use crate::Problem;

/// In hundredths of a second. Browsers slow a shorter delay down to a tenth.
const SHORTEST: u32 = 2;

pub(super) fn write(reel: &Reel, staging: &mut Staging) -> Result<Report, Problem> {
    // Each frame starts at its own time, rounded, so the delays never drift.
    let time =
        |frame: u32| (f64::from(frame - reel.frames.start) * 100.0 / reel.document.timing.fps).round() as u32;
    let (mut kept, end) = (vec![reel.frames.start], time(reel.frames.end).max(SHORTEST));
    for frame in reel.frames.clone() {
        if time(frame) >= time(kept[kept.len() - 1]) + SHORTEST && time(frame) + SHORTEST <= end {
            kept.push(frame);
        }
    }
    let [width, height] = reel.view.size.to_array().map(|side| side as u16);
    let mut encoder = gif::Encoder::new(BufWriter::new(File::create(staging.only())?), width, height, &[])
        .map_err(io::Error::other)?;
    if reel.loops {
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    }
    let (mut ends, mut has_soft_edges) = (kept[1..].iter().map(|&frame| time(frame)), false);
    let encode = |_, image: &Image| {
        Ok((indexed(image), image.pixels.iter().any(|pixel| (1..255).contains(&pixel[3]))))
    };
    reel.each(&kept, 1.0, encode, |frame, (picture, is_soft)| {
        has_soft_edges |= is_soft;
        let delay = (ends.next().unwrap_or(end) - time(frame)) as u16;
        Ok(encoder.write_lzw_pre_encoded_frame(&gif::Frame { delay, ..picture }).map_err(io::Error::other)?)
    })?;
    encoder.into_inner().map_err(io::Error::other)?.flush()?;
    let dropped = reel.frames.len() - kept.len();
    let notes = [
        (dropped > 0).then(|| format!("A GIF shows at most 50 frames a second, so {dropped} were left out. Its length is the same.")),
        has_soft_edges.then(|| "A GIF's pixels are opaque or clear, so soft edges are cut at half. Give it a background, or use APNG.".to_owned()),
    ];
    Ok(reel.report(notes.into_iter().flatten()))
}

/// Not dithered: that would make still paint crawl from frame to frame.
fn indexed(image: &Image) -> gif::Frame<'static> {
    let shows = |pixel: &[u8; 4]| pixel[3] >= 128;
    let colors = Vec::from_iter(
        image
            .pixels
            .iter()
            .filter(|pixel| shows(pixel))
            .map(|&[red, green, blue, _]| Srgb::new(red, green, blue)),
    );
    let pipeline = Pipeline::new().palette_size(PaletteSize::from_u8_clamped(255)).ditherer(None).dedup(true);
    let found = pipeline
        .input_image(ImageRef::new(colors.len() as u32, 1, &colors).expect("it is one row"))
        .output_srgb8_indexed_image();
    let (clear, mut indices) = (found.palette().len() as u8, found.indices().iter().copied());
    let buffer =
        image.pixels.iter().map(|pixel| if shows(pixel) { indices.next().unwrap_or(clear) } else { clear });
    let mut frame = gif::Frame {
        width: image.size.x as u16,
        height: image.size.y as u16,
        buffer: buffer.collect(),
        palette: Some(
            found
                .palette()
                .iter()
                .flat_map(|color| [color.red, color.green, color.blue])
                .chain([0; 3])
                .collect(),
        ),
        transparent: Some(clear),
        dispose: gif::DisposalMethod::Background,
        ..gif::Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
