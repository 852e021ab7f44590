//! Animated PNG. Each frame is compressed as a PNG of its own, in parallel, and its data is then put in a chunk of the whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use lightbox_render::Image;
use png::chunk;

use super::{Reel, Report, Staging};
use crate::Problem;

pub(super) fn write(reel: &Reel, staging: &mut Staging) -> Result<Report, Problem> {
    let (size, [frames, seconds], mut file) =
        (reel.view.size, reel.rate(), BufWriter::new(File::create(staging.only())?));
    let (mut writer, mut sequence) = (super::png::begin(size, &mut file)?, (0u32..).map(u32::to_be_bytes));
    let mut put = |name, parts: &[&[u8]]| writer.write_chunk(name, &parts.concat()).map_err(io::Error::from);
    put(chunk::acTL, &[&(reel.frames.len() as u32).to_be_bytes(), &u32::from(!reel.loops).to_be_bytes()])?;
    reel.each(
        &reel.all(),
        1.0,
        |_, image| Ok(compressed(image)?),
        |frame, data| {
            let mut next = || sequence.next().unwrap_or_default();
            // Its size, its place, its delay, and that it replaces the last frame.
            put(
                chunk::fcTL,
                &[
                    &next(),
                    &size.x.to_be_bytes(),
                    &size.y.to_be_bytes(),
                    &[0; 8],
                    &seconds.to_be_bytes(),
                    &frames.to_be_bytes(),
                    &[0; 2],
                ],
            )?;
            Ok(if frame == reel.frames.start {
                put(chunk::IDAT, &[&data])
            } else {
                put(chunk::fdAT, &[&next(), &data])
            }?)
        },
    )?;
    writer.finish().map_err(io::Error::from)?;
    file.flush()?;
    Ok(reel.report([]))
}

/// What the picture's IDAT chunks hold.
fn compressed(image: &Image) -> io::Result<Vec<u8>> {
    let (mut whole, mut data) = (Vec::new(), Vec::new());
    super::png::encode(image, &mut whole)?;
    // After the signature, each chunk is its length, its name, its data and a checksum.
    let mut rest = &whole[8..];
    while let Some((length, chunk)) = rest.split_first_chunk() {
        let (name, own) = chunk[..4 + u32::from_be_bytes(*length) as usize].split_at(4);
        data.extend_from_slice(if name == chunk::IDAT.0 { own } else { &[] });
        rest = &chunk[own.len() + 8..];
    }
    Ok(data)
}
