//! Every frame as a numbered PNG.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use lightbox_core::Document;
use lightbox_core::evaluate::Evaluator;
use lightbox_render::{View, cpu};
use rayon::prelude::*;

use super::png::encode;
use crate::{FileError, Problem};

/// The most pixels that wait to be encoded at once.
const PIXELS_IN_FLIGHT: usize = 1 << 26;

/// Writes `frames`, as `frame_0000.png` and on, into `folder`, in place of any such sequence there, and gives the count.
/// `progress` hears how many are done. The frames appear only once all are written.
pub fn png_frames(
    document: &Document,
    frames: Range<u32>,
    folder: &Path,
    scale: f64,
    progress: impl Fn(u32),
) -> Result<u32, FileError> {
    let view = View::whole(document.canvas.size(), scale).map_err(|error| FileError::new(folder, error))?;
    let is_new = !folder.exists();
    write_frames(document, frames, folder, view, progress).map_err(|error| {
        if is_new {
            // It is empty if it was made at all, and the first error is the one to report.
            let _ = fs::remove_dir(folder);
        }
        FileError::new(folder, Problem::Write(error))
    })
}

fn write_frames(
    document: &Document,
    all: Range<u32>,
    folder: &Path,
    view: View,
    progress: impl Fn(u32),
) -> io::Result<u32> {
    let count = all.len() as u32;
    let digits = (count - 1).to_string().len().max(4);
    let name = |frame: u32| format!("frame_{frame:0digits$}.png");
    fs::create_dir_all(folder)?;
    let earlier = earlier_frames(folder)?;
    let staging = tempfile::Builder::new().prefix(".lightbox-").tempdir_in(folder)?;

    let at_once =
        (PIXELS_IN_FLIGHT / view.size.element_product() as usize).clamp(1, rayon::current_num_threads());
    let mut canvases: Vec<cpu::Canvas> = std::iter::repeat_with(cpu::Canvas::default).take(at_once).collect();
    let mut evaluator = Evaluator::default();
    for first in (0..count).step_by(at_once) {
        let frames = first..count.min(first + at_once as u32);
        let lists: Vec<_> =
            frames.clone().map(|frame| (frame, evaluator.evaluate(document, all.start + frame))).collect();
        lists.into_par_iter().zip(&mut canvases).try_for_each(|((frame, list), canvas)| {
            canvas.draw(list, view.through(document.lens(all.start + frame)));
            encode(canvas.image(), fs::File::create(staging.path().join(name(frame)))?)
        })?;
        progress(frames.end);
    }
    earlier.iter().try_for_each(fs::remove_file)?;
    (0..count)
        .try_for_each(|frame| fs::rename(staging.path().join(name(frame)), folder.join(name(frame))))?;
    Ok(count)
}

/// The files of an earlier export. If it was longer, its last frames would otherwise play after this one's.
fn earlier_frames(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (entry, is_number) =
            (entry?, |text: &str| text.len() >= 4 && text.bytes().all(|byte| byte.is_ascii_digit()));
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.strip_prefix("frame_").and_then(|rest| rest.strip_suffix(".png")).is_some_and(is_number) {
            if entry.file_type()?.is_dir() {
                return Err(io::Error::other(format!("{name} is a folder")));
            }
            found.push(entry.path());
        }
    }
    Ok(found)
}
